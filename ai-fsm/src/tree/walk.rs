//! What each kind of node does on a tick.

use rand::Rng;

use super::agent::Mark;
use super::{Handler, Kind, Slot, children};
use crate::Status::{self, Failure, Running, Success};
use crate::draw::Draw;
use crate::{Name, time};

/// One tick of one agent.
pub(super) struct Run<'a, A, G, H, R: ?Sized, T> {
    pub slots: &'a [Slot<A, G>],
    pub marks: &'a mut [Mark],
    pub numbers: &'a mut [f32],
    pub dt: f32,
    pub handler: &'a mut H,
    pub rng: &'a mut R,
    pub trace: T,
    /// A running branch whose earlier siblings are being tried. Those are not running, so there is
    /// never a second.
    pub threatened: Option<usize>,
}

/// Halts the actions under a node and at it, and forgets how far it had come.
pub(super) fn reset<A: Name, G>(
    slots: &[Slot<A, G>],
    marks: &mut [Mark],
    at: usize,
    handler: &mut impl Handler<A, G>,
) {
    halt(slots, marks, at, handler);
    marks[at..slots[at].end.into()].fill(Mark::Idle);
}

/// Halts the actions under a node and at it.
fn halt<A: Name, G>(
    slots: &[Slot<A, G>],
    marks: &mut [Mark],
    at: usize,
    handler: &mut impl Handler<A, G>,
) {
    let range = at..slots[at].end.into();
    for (slot, mark) in slots[range.clone()].iter().zip(&mut marks[range]) {
        if let (Mark::Running, Kind::Do(action)) = (*mark, &slot.kind) {
            *mark = Mark::Halted;
            handler.halt(*action);
        }
    }
}

impl<A: Name, G: Name, H: Handler<A, G>, R: Rng + ?Sized, T: FnMut(usize, Status)>
    Run<'_, A, G, H, R, T>
{
    /// Leaves are dealt with here, in their parent's loop, which saves a call for each.
    #[inline(always)]
    pub fn node(&mut self, at: usize) -> Status {
        let status = match self.slots[at].kind {
            Kind::Check(guard) => self.handler.check(guard).into(),
            Kind::Do(action) => {
                if self.marks[at] != Mark::Running {
                    if let Some(rival) = self.threatened.take() {
                        halt(self.slots, self.marks, rival, self.handler);
                    }
                    self.handler.start(action);
                }
                self.handler.act(action, self.dt)
            }
            Kind::Sequence => self.series::<false>(at, Success),
            Kind::Selector => self.series::<false>(at, Failure),
            Kind::ReactiveSequence => self.series::<true>(at, Success),
            Kind::ReactiveSelector => self.series::<true>(at, Failure),
            _ => self.other(at),
        };
        self.marks[at] = if status == Running { Mark::Running } else { Mark::Idle };
        (self.trace)(at, status);
        status
    }

    #[inline(always)]
    fn running_child(&self, at: usize) -> Option<usize> {
        if self.marks[at] == Mark::Idle {
            return None;
        }
        children(self.slots, at).find(|&child| self.marks[child] != Mark::Idle)
    }

    /// A sequence or a selector: it goes on to the next child while they give `onward`.
    fn series<const REACTIVE: bool>(&mut self, at: usize, onward: Status) -> Status {
        let (mut next, end) = (at + 1, usize::from(self.slots[at].end));
        if let Some(running) = self.running_child(at) {
            if REACTIVE && running != next {
                let status = self.reconsider(at, running, onward);
                if status != onward {
                    return status;
                }
            }
            next = running;
        }
        while next < end {
            let status = self.node(next);
            if status != onward {
                return status;
            }
            next = self.slots[next].end.into();
        }
        onward
    }

    /// Tries the children before the running one again. One that does not give `onward` replaces it.
    #[inline(always)]
    fn reconsider(&mut self, at: usize, running: usize, onward: Status) -> Status {
        let mut status = onward;
        self.threatened = Some(running);
        for child in children(self.slots, at).take_while(|&child| child < running) {
            if onward == Failure || self.slots[child].is_condition {
                status = self.node(child);
                if status != onward {
                    reset(self.slots, self.marks, running, self.handler);
                    break;
                }
            }
        }
        self.threatened = None;
        status
    }

    fn parallel(&mut self, at: usize, need: usize) -> Status {
        let slots = self.slots;
        let tally = |mark| children(slots, at).filter(|&child| self.marks[child] == mark).count();
        let (mut won, mut lost) = (tally(Mark::Succeeded), tally(Mark::Failed));
        let spare = children(slots, at).count() - need;
        for child in children(slots, at) {
            let ended = matches!(self.marks[child], Mark::Succeeded | Mark::Failed);
            if won < need && lost <= spare && !ended {
                match self.step(child) {
                    Success => (won, self.marks[child]) = (won + 1, Mark::Succeeded),
                    Failure => (lost, self.marks[child]) = (lost + 1, Mark::Failed),
                    Running => {}
                }
            }
        }
        if won < need && lost <= spare {
            return Running;
        }
        reset(slots, self.marks, at, self.handler);
        (won >= need).into()
    }

    fn random(&mut self, at: usize) -> Status {
        let chosen = self.running_child(at).or_else(|| {
            let mut draw = Draw::new();
            for child in children(self.slots, at) {
                draw.offer(child, self.slots[child].weight.unwrap_or(0.0), self.rng);
            }
            draw.drawn
        });
        chosen.map_or(Failure, |child| self.step(child))
    }

    /// [`node`](Self::node), as a call.
    #[inline(never)]
    fn step(&mut self, at: usize) -> Status {
        self.node(at)
    }

    /// The nodes that are rarer than sequences and selectors.
    #[inline(never)]
    fn other(&mut self, at: usize) -> Status {
        let Slot { kind, number, .. } = self.slots[at];
        let (number, is_new) = (usize::from(number), self.marks[at] == Mark::Idle);
        match kind {
            Kind::Parallel(need) => return self.parallel(at, need.into()),
            Kind::Random => return self.random(at),
            Kind::Wait(due) | Kind::Timeout(due) => {
                let timer = &mut self.numbers[number];
                *timer = if is_new { 0.0 } else { time::later(*timer, self.dt) };
                let is_wait = matches!(kind, Kind::Wait(_));
                if time::is_up(*timer, due) {
                    reset(self.slots, self.marks, at, self.handler);
                    return is_wait.into();
                } else if is_wait {
                    return Running;
                }
            }
            Kind::Cooldown(due) if !time::is_up(due - self.numbers[number], due) => return Failure,
            Kind::Repeat(_) | Kind::Retry(_) if is_new => self.numbers[number] = 0.0,
            _ => {}
        }
        match (kind, self.step(at + 1)) {
            (_, Running) | (Kind::Forever, _) => Running,
            (Kind::UntilSuccess, Failure) | (Kind::UntilFailure, Success) => Running,
            (Kind::Invert, status) => (status == Failure).into(),
            (Kind::Succeed | Kind::UntilFailure, _) => Success,
            (Kind::Fail, _) => Failure,
            (Kind::Repeat(times), status @ Success) | (Kind::Retry(times), status @ Failure) => {
                self.numbers[number] += 1.0;
                if self.numbers[number] < times.into() { Running } else { status }
            }
            (Kind::Cooldown(seconds), Success) => {
                self.numbers[number] = seconds;
                Success
            }
            (_, status) => status,
        }
    }
}
