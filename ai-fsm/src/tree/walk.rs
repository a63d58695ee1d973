//! What each kind of node does on a tick.

use rand::{Rng, RngExt};

use super::agent::Mark;
use super::{Duration, Handler, Kind, Slot, children};
use crate::Status::{self, Failure, Running, Success};
use crate::draw::Draw;
use crate::time::Timer;
use crate::{Blackboard, HasBlackboard, Key, Leaf, Operand, Type, Value};

/// One tick of one agent.
pub(super) struct Walk<'a, A, G, B, H, R: ?Sized, T> {
    pub slots: &'a [Slot<A, G, B>],
    pub marks: &'a mut [Mark],
    /// Timers. A counter is stored as a whole number of seconds.
    pub registers: &'a mut [Timer],
    pub dt: f32,
    pub handler: &'a mut H,
    pub rng: &'a mut R,
    pub trace: T,
    /// A running branch whose higher-priority siblings are being tried. Its actions are halted as
    /// soon as one of those starts an action. The siblings are idle, so there is never a second one.
    pub challenged: Option<usize>,
}

/// Halts the actions in the subtree at `at`, and clears its progress.
pub(super) fn reset<A: Leaf, G: Leaf, B: Blackboard>(
    slots: &[Slot<A, G, B>],
    marks: &mut [Mark],
    at: usize,
    handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
) {
    halt(slots, marks, at, handler);
    marks[at..slots[at].end.into()].fill(Mark::Idle);
}

/// Halts the actions in the subtree at `at`, but keeps its progress.
fn halt<A: Leaf, G: Leaf, B: Blackboard>(
    slots: &[Slot<A, G, B>],
    marks: &mut [Mark],
    at: usize,
    handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
) {
    let subtree = at..slots[at].end.into();
    for (slot, mark) in slots[subtree.clone()].iter().zip(&mut marks[subtree]) {
        let action = match (*mark, &slot.kind) {
            (Mark::Running, Kind::Do(action)) => *action,
            (Mark::Running, Kind::DoWith(action, bindings)) => {
                bindings.apply(*action, handler.blackboard())
            }
            _ => continue,
        };
        *mark = Mark::Halted;
        handler.halt(action);
    }
}

impl<A, G, B, H, R, T> Walk<'_, A, G, B, H, R, T>
where
    A: Leaf,
    G: Leaf,
    B: Blackboard,
    H: Handler<A, G> + HasBlackboard<B>,
    R: Rng + ?Sized,
    T: FnMut(usize, Status),
{
    /// Ticks a node. It is inlined into the loop of the parent, so common leaves cost no call.
    #[inline(always)]
    pub fn node(&mut self, at: usize) -> Status {
        let slots = self.slots;
        let status = match &slots[at].kind {
            Kind::Check(guard) => self.handler.check(*guard).into(),
            Kind::Do(action) => self.act(at, *action),
            Kind::Sequence => self.series::<false>(at, Success),
            Kind::Selector => self.series::<false>(at, Failure),
            Kind::ReactiveSequence => self.series::<true>(at, Success),
            Kind::ReactiveSelector => self.series::<true>(at, Failure),
            // The first test is a constant, which removes this arm from trees without a blackboard.
            Kind::Compare(comparison) if !B::FIELDS.is_empty() => {
                comparison.holds(self.handler.blackboard()).into()
            }
            _ => self.uncommon_node(at),
        };
        self.marks[at] = if status == Running { Mark::Running } else { Mark::Idle };
        (self.trace)(at, status);
        status
    }

    /// [`node`](Self::node) as a call, for the parents that are too rare to deserve a copy of it.
    #[inline(never)]
    fn child(&mut self, at: usize) -> Status {
        self.node(at)
    }

    #[inline(always)]
    fn act(&mut self, at: usize, action: A) -> Status {
        if self.marks[at] != Mark::Running {
            if let Some(challenged) = self.challenged.take() {
                halt(self.slots, self.marks, challenged, self.handler);
            }
            self.handler.start(action);
        }
        self.handler.act(action, self.dt)
    }

    #[inline(always)]
    fn running_child(&self, at: usize) -> Option<usize> {
        if self.marks[at] == Mark::Idle {
            return None;
        }
        children(self.slots, at).find(|&child| self.marks[child] != Mark::Idle)
    }

    /// A sequence or a selector. It moves on to the next child while children return `proceed`.
    fn series<const REACTIVE: bool>(&mut self, at: usize, proceed: Status) -> Status {
        let mut next = at + 1;
        let end = usize::from(self.slots[at].end);
        if let Some(running) = self.running_child(at) {
            if REACTIVE && running != next {
                let status = self.reevaluate(at, running, proceed);
                if status != proceed {
                    return status;
                }
            }
            next = running;
        }
        while next < end {
            let status = self.node(next);
            if status != proceed {
                return status;
            }
            next = self.slots[next].end.into();
        }
        proceed
    }

    /// Ticks the children before the running one. One that does not return `proceed` replaces it.
    #[inline(always)]
    fn reevaluate(&mut self, at: usize, running: usize, proceed: Status) -> Status {
        let mut status = proceed;
        self.challenged = Some(running);
        for child in children(self.slots, at).take_while(|&child| child < running) {
            if proceed == Failure || self.slots[child].is_condition {
                status = self.node(child);
                if status != proceed {
                    reset(self.slots, self.marks, running, self.handler);
                    break;
                }
            }
        }
        self.challenged = None;
        status
    }

    #[inline(never)]
    fn uncommon_node(&mut self, at: usize) -> Status {
        let slots = self.slots;
        match slots[at].kind {
            Kind::DoWith(action, bindings) => {
                let action = bindings.apply(action, self.handler.blackboard());
                self.act(at, action)
            }
            Kind::CheckWith(guard, bindings) => {
                let guard = bindings.apply(guard, self.handler.blackboard());
                self.handler.check(guard).into()
            }
            Kind::Set(key, operand) => {
                let blackboard = self.handler.blackboard();
                blackboard.set(key, operand.value(blackboard));
                Success
            }
            Kind::Add(key, operand) => self.add(key, operand),
            Kind::ResetCooldown(_) => {
                *self.register(at) = Timer::ZERO;
                Success
            }
            Kind::Wait(seconds) => wait(self.count_up(at, seconds)),
            Kind::WaitFor(time) => wait(self.count_down(at, time)),
            Kind::Timeout(seconds) => {
                let has_expired = self.count_up(at, seconds);
                self.timeout(at, has_expired)
            }
            Kind::TimeoutAfter(time) => {
                let has_expired = self.count_down(at, time);
                self.timeout(at, has_expired)
            }
            Kind::Cooldown(seconds) => self.cooldown(at, Duration::Fixed(seconds)),
            Kind::CooldownFor(time, _) => self.cooldown(at, time),
            Kind::Repeat(times) => self.repeat(at, times, Success),
            Kind::Retry(times) => self.repeat(at, times, Failure),
            Kind::Parallel(needed) => self.parallel(at, needed.into()),
            Kind::Random => self.random(at),
            Kind::ResumingSequence => self.resuming_sequence(at),
            Kind::UtilitySelector(margin) => self.utility_selector(at, margin),
            ref decorator => match (decorator, self.child(at + 1)) {
                (_, Running) | (Kind::Forever, _) => Running,
                (Kind::UntilSuccess, Failure) | (Kind::UntilFailure, Success) => Running,
                (Kind::Invert, status) => (status == Failure).into(),
                (Kind::Succeed | Kind::UntilFailure, _) => Success,
                (Kind::Fail, _) => Failure,
                (_, status) => status,
            },
        }
    }

    fn register(&mut self, at: usize) -> &mut Timer {
        &mut self.registers[usize::from(self.slots[at].register)]
    }

    fn add(&mut self, key: Key<B>, operand: Operand<B>) -> Status {
        let blackboard = self.handler.blackboard();
        let sum = blackboard.get(key).number() + operand.value(blackboard).number();
        let sum = match key.ty() {
            Type::Int => Value::Int(sum as i32),
            _ => Value::Float((sum as f32).clamp(f32::MIN, f32::MAX)),
        };
        blackboard.set(key, sum);
        Success
    }

    /// Advances a fixed timer, and says whether it has expired. It stores the elapsed time, so that
    /// a hot reload of `seconds` takes effect at once.
    fn count_up(&mut self, at: usize, seconds: f32) -> bool {
        let is_starting = self.marks[at] == Mark::Idle;
        let dt = Timer::new(self.dt);
        let elapsed = self.register(at);
        *elapsed = if is_starting { Timer::ZERO } else { elapsed.plus(dt) };
        *elapsed >= Timer::deadline(seconds)
    }

    /// Advances a variable timer, and says whether it has expired. It stores the remaining time, so
    /// that it needs only one register.
    fn count_down(&mut self, at: usize, time: Duration<B>) -> bool {
        let remaining = *self.register(at);
        // A running node has time left, unless a migration has just marked it as running.
        let is_starting = self.marks[at] == Mark::Idle || remaining == Timer::ZERO;
        let remaining =
            if is_starting { self.sample(time) } else { remaining.minus(Timer::new(self.dt)) };
        *self.register(at) = remaining;
        remaining == Timer::ZERO
    }

    fn sample(&mut self, time: Duration<B>) -> Timer {
        Timer::deadline(match time {
            Duration::Fixed(seconds) => seconds,
            Duration::Between(min, max) => min + (max - min) * self.rng.random::<f32>(),
            Duration::Key(key) => self.handler.blackboard().get(key).number() as f32,
        })
    }

    fn timeout(&mut self, at: usize, has_expired: bool) -> Status {
        if !has_expired {
            return self.child(at + 1);
        }
        reset(self.slots, self.marks, at, self.handler);
        Failure
    }

    fn cooldown(&mut self, at: usize, time: Duration<B>) -> Status {
        // A child that is already running may finish, even if a shared timer has started meanwhile.
        if self.marks[at] == Mark::Idle && *self.register(at) > Timer::ZERO {
            return Failure;
        }
        let status = self.child(at + 1);
        if status == Success {
            *self.register(at) = self.sample(time);
        }
        status
    }

    /// Runs the child again after each `counted` result, until there have been `times` of them.
    fn repeat(&mut self, at: usize, times: u16, counted: Status) -> Status {
        if self.marks[at] == Mark::Idle {
            *self.register(at) = Timer::ZERO;
        }
        let status = self.child(at + 1);
        if status != counted {
            return status;
        }
        let count = self.register(at);
        *count = count.plus(Timer::new(1));
        if *count < Timer::new(times) { Running } else { status }
    }

    fn parallel(&mut self, at: usize, needed: usize) -> Status {
        let slots = self.slots;
        let count = |mark| children(slots, at).filter(|&child| self.marks[child] == mark).count();
        let mut successes = count(Mark::Succeeded);
        let mut failures = count(Mark::Failed);
        let allowed_failures = children(slots, at).count() - needed;
        for child in children(slots, at) {
            let has_ended = matches!(self.marks[child], Mark::Succeeded | Mark::Failed);
            if has_ended || successes >= needed || failures > allowed_failures {
                continue;
            }
            match self.child(child) {
                Success => {
                    successes += 1;
                    self.marks[child] = Mark::Succeeded;
                }
                Failure => {
                    failures += 1;
                    self.marks[child] = Mark::Failed;
                }
                Running => {}
            }
        }
        if successes < needed && failures <= allowed_failures {
            return Running;
        }
        reset(slots, self.marks, at, self.handler);
        (successes >= needed).into()
    }

    fn random(&mut self, at: usize) -> Status {
        let chosen = self.running_child(at).or_else(|| {
            let mut draw = Draw::new();
            for child in children(self.slots, at) {
                draw.offer(child, self.slots[child].weight.unwrap_or(0.0), self.rng);
            }
            draw.drawn
        });
        chosen.map_or(Failure, |child| self.child(child))
    }

    /// The register holds the offset of the child that was last running. An interruption clears the
    /// marks but not the register.
    fn resuming_sequence(&mut self, at: usize) -> Status {
        let remembered = at + self.register(at).seconds().min(super::MAX_NODES as f32) as usize;
        let first = self.running_child(at).unwrap_or(remembered);
        let mut status = Success;
        for child in children(self.slots, at).filter(|&child| child >= first) {
            status = self.child(child);
            if status == Running {
                *self.register(at) = Timer::new((child - at) as u16);
                return Running;
            }
            if status == Failure {
                break;
            }
        }
        *self.register(at) = Timer::ZERO;
        status
    }

    /// Children that have failed on this tick are marked, so that none is tried twice even if an
    /// action changes the scores.
    fn utility_selector(&mut self, at: usize, margin: f32) -> Status {
        let mut running = self.running_child(at);
        let mut status = Failure;
        while let Some(best) = self.best_untried_child(at, running, margin) {
            if running == Some(best) {
                running = None;
                status = self.child(best);
            } else if let Some(running) = running {
                self.challenged = Some(running);
                status = self.child(best);
                self.challenged = None;
            } else {
                status = self.child(best);
            }
            if status != Failure {
                break;
            }
            self.marks[best] = Mark::Failed;
        }
        if let Some(replaced) = running {
            reset(self.slots, self.marks, replaced, self.handler);
        }
        for child in children(self.slots, at) {
            if self.marks[child] == Mark::Failed {
                self.marks[child] = Mark::Idle;
            }
        }
        status
    }

    /// A tie goes to the running child, and otherwise to the earlier one.
    fn best_untried_child(
        &mut self,
        at: usize,
        running: Option<usize>,
        margin: f32,
    ) -> Option<usize> {
        let blackboard = self.handler.blackboard();
        let mut best = None;
        for child in children(self.slots, at).filter(|&child| self.marks[child] != Mark::Failed) {
            let Kind::Score(score) = &self.slots[child].kind else { continue };
            let is_running = running == Some(child);
            let score = score.value(blackboard) + if is_running { margin } else { 0.0 };
            if best.is_none_or(|(_, top)| score > top || (is_running && score == top)) {
                best = Some((child, score));
            }
        }
        best.map(|(child, _)| child)
    }
}

fn wait(has_expired: bool) -> Status {
    if has_expired { Success } else { Running }
}
