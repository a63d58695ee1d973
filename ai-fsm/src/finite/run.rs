//! Stepping an agent through a machine.

use rand::Rng;

use super::{Agent, Change, Event, Handler, MAX_DEPTH, Machine, Raise, Rule, Target, Verdict};
use crate::draw::Draw;
use crate::name::{ByName, obstacle};
use crate::{Name, time};

/// One call on one agent.
struct Run<'a, S: Name, E: Name, G: Name, H: Handler<S, E, G>, R: ?Sized> {
    machine: &'a Machine<S, E, G>,
    agent: &'a mut Agent<S>,
    handler: &'a mut H,
    rng: &'a mut R,
    events: &'a mut Raise<H::Event>,
    last: Option<(S, S, &'a Rule<S, E, G>)>,
}

impl<S: Name, E: Name, G: Name> Machine<S, E, G> {
    /// A new agent, which enters the first state. `rng` is used only by weighted transitions.
    pub fn start(
        &self,
        handler: &mut impl Handler<S, E, G>,
        rng: &mut (impl Rng + ?Sized),
    ) -> Agent<S> {
        let mut agent = Agent { state: self.states[0].name, seconds: 0.0, memory: None };
        self.run(&mut agent, handler, rng, |run| run.enter(0, run.agent.state, None));
        agent
    }

    /// Lets `dt` seconds pass, takes at most one transition that waits for no event, and calls
    /// [`Handler::update`]. Gives the last change made. A negative or NaN `dt` counts as 0.
    #[inline]
    pub fn tick(
        &self,
        agent: &mut Agent<S>,
        dt: f32,
        handler: &mut impl Handler<S, E, G>,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Change<S, E, G>> {
        let dt = time::step(dt);
        let later = |seconds: &mut f32| *seconds = time::later(*seconds, dt);
        self.run(agent, handler, rng, |run| {
            run.settle();
            later(&mut run.agent.seconds);
            if self.times_parents {
                run.agent.memory().seconds.iter_mut().for_each(later);
            }
            run.dispatch(None);
            run.drain();
            for &state in &self.node(run.agent.state).path {
                run.handler.update(state, dt, run.events);
            }
        })
    }

    /// Handles an event by trying the rules one by one.
    #[inline(never)]
    pub(super) fn search<H: Handler<S, E, G>>(
        &self,
        agent: &mut Agent<S>,
        event: &H::Event,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Change<S, E, G>> {
        self.run(agent, handler, rng, |run| {
            run.settle();
            run.dispatch(Some(event));
        })
    }

    /// Handles the events that hooks have raised.
    #[cold]
    pub(super) fn follow_up<H: Handler<S, E, G>>(
        &self,
        agent: &mut Agent<S>,
        events: &mut Raise<H::Event>,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Change<S, E, G>> {
        Run { machine: self, agent, handler, rng, events, last: None }.finish()
    }

    /// Leaves every active state, as when the character dies. Events raised meanwhile are dropped.
    pub fn stop(&self, agent: Agent<S>, handler: &mut impl Handler<S, E, G>) {
        for &state in self.node(agent.state).path.iter().rev() {
            handler.exit(state, &mut Raise::new());
        }
    }

    /// Moves an agent over from the `old` machine that this one replaces: into the state of the
    /// same name, or else the first. Only the states that differ are left and entered.
    ///
    /// An agent that is simply run on the new machine ends in the same state, but the exit hooks of
    /// states that are gone are not called.
    pub fn adopt(
        &self,
        old: &Self,
        agent: &mut Agent<S>,
        handler: &mut impl Handler<S, E, G>,
        rng: &mut (impl Rng + ?Sized),
    ) {
        let (before, target) = (&old.node(agent.state).path, self.or_first(agent.state));
        let shared = before.iter().zip(&self.node(target).path).take_while(|(a, b)| a == b).count();
        self.run(agent, handler, rng, |run| {
            before[shared..].iter().rev().for_each(|&state| run.handler.exit(state, run.events));
            run.enter(shared, target, None);
        });
    }

    fn or_first(&self, state: S) -> S {
        if self.node(state).path.is_empty() { self.states[0].name } else { state }
    }

    #[inline]
    fn run<H: Handler<S, E, G>, R: Rng + ?Sized>(
        &self,
        agent: &mut Agent<S>,
        handler: &mut H,
        rng: &mut R,
        work: impl FnOnce(&mut Run<'_, S, E, G, H, R>),
    ) -> Option<Change<S, E, G>> {
        let events = &mut Raise::new();
        let mut run = Run { machine: self, agent, handler, rng, events, last: None };
        work(&mut run);
        run.finish()
    }
}

impl<S: Name, E: Name, G: Name> Rule<S, E, G> {
    /// Whether the agent may take this rule, or the first thing that stops it.
    #[inline]
    pub(super) fn verdict(&self, agent: &Agent<S>, holds: impl FnMut(G) -> bool) -> Verdict<G> {
        let transition = &self.transition;
        if transition.after > 0.0 {
            let outer = agent.memory.as_ref().map_or(0.0, |memory| memory.seconds[self.depth]);
            let active = if self.owner == agent.state { agent.seconds } else { outer };
            if !time::is_up(active, transition.after) {
                return Verdict::Early(transition.after - active);
            }
        }
        match transition.target {
            Target::Pop if agent.stack().count() == 0 => return Verdict::StackEmpty,
            Target::Push(_) if agent.stack().count() == MAX_DEPTH => return Verdict::StackFull,
            _ => {}
        }
        match obstacle(transition.when, transition.unless, holds) {
            Some((guard, false)) => Verdict::Lacks(guard),
            Some((guard, true)) => Verdict::Barred(guard),
            None => Verdict::Allowed,
        }
    }
}

impl<'a, S: Name, E: Name, G: Name, H: Handler<S, E, G>, R: Rng + ?Sized> Run<'a, S, E, G, H, R> {
    /// Finds a leaf for an agent whose state, after a swap of machines, is gone or has children.
    #[inline]
    fn settle(&mut self) {
        let node = self.machine.node(self.agent.state);
        if !node.is_leaf {
            self.enter(node.path.len(), self.machine.or_first(self.agent.state), None);
        }
    }

    #[inline]
    fn finish(mut self) -> Option<Change<S, E, G>> {
        self.drain();
        self.last.map(|(from, to, rule)| Change { from, to, transition: rule.transition })
    }

    #[inline]
    fn drain(&mut self) {
        while let Some(event) = self.events.next() {
            self.dispatch(Some(&event));
        }
    }

    #[inline(always)]
    fn dispatch(&mut self, event: Option<&H::Event>) {
        let Some(rule) = self.choose(event) else { return };
        let from = self.agent.state;
        let target = match rule.transition.target {
            Target::To(target) => Some(target),
            Target::Push(target) => {
                self.agent.memory().stack.push(ByName(from));
                Some(target)
            }
            Target::Pop => self.agent.memory().stack.pop().map(|top| self.machine.or_first(top.0)),
            Target::Stay => None,
        };
        if let Some(target) = target {
            let shared = self.exit(target);
            self.enter(shared, target, event);
        }
        let to = self.agent.state;
        self.handler.changed(&Change { from, to, transition: rule.transition }, event);
        self.last = Some((from, to, rule));
    }

    #[inline(always)]
    fn choose(&mut self, event: Option<&H::Event>) -> Option<&'a Rule<S, E, G>> {
        let mut draw = Draw::<&Rule<S, E, G>>::new();
        for rule in self.machine.rules(self.agent.state, event.map(Event::kind)) {
            let weight = rule.transition.weight;
            let outside_draw =
                draw.drawn.is_some_and(|d| d.owner != rule.owner || weight.is_none());
            let holds = |guard: G| self.handler.check(guard, event);
            if outside_draw || rule.verdict(self.agent, holds) != Verdict::Allowed {
                continue;
            }
            let Some(weight) = weight else { return Some(rule) };
            draw.offer(rule, weight, self.rng);
        }
        draw.drawn
    }

    /// Leaves the active states that are not round `target`, and says how many remain.
    #[inline(always)]
    fn exit(&mut self, target: S) -> usize {
        let (active, wanted) =
            (&self.machine.node(self.agent.state).path, &self.machine.node(target).path);
        let shared = active.iter().zip(wanted).take_while(|&(a, b)| a == b && *b != target).count();
        for depth in (shared..active.len()).rev() {
            self.handler.exit(active[depth], self.events);
            if depth > 0 && self.machine.node(active[depth - 1]).history {
                self.agent.remember(active[depth - 1], active[depth]);
            }
        }
        shared
    }

    /// Enters the states round `target` from depth `shared` on, then `target`, and on to a leaf.
    #[inline(always)]
    fn enter(&mut self, shared: usize, mut target: S, event: Option<&H::Event>) {
        while let Some(first) = self.machine.node(target).first_child {
            let is_child =
                |&child: &S| self.machine.node(child).path.iter().nth_back(1) == Some(&target);
            let remembered =
                self.agent.recall(target).filter(|_| self.machine.node(target).history);
            target = remembered.filter(is_child).unwrap_or(first);
        }
        let entered = &self.machine.node(target).path[shared..];
        self.agent.state = target;
        if !entered.is_empty() {
            self.agent.seconds = 0.0;
        }
        if let Some(memory) = &mut self.agent.memory {
            memory.seconds[shared..].fill(0.0);
        }
        entered.iter().for_each(|&state| self.handler.enter(state, event, self.events));
    }
}
