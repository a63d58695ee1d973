//! Stepping an agent through a fuzzy machine.

use super::agent::members;
use super::{Acting, Agent, Machine, State, Transition};
use crate::{Name, Numbered, Reading, time};

/// The game's side of a fuzzy machine: it supplies the inputs `I` and runs the hooks of the states
/// `S`. It is borrowed for one call, so it can hold references to the frame's data.
///
/// A closure `|input| f32` is a handler with no hooks.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<S, I> {
    /// An input's value, in any unit. It is read once for each reading that uses it, so cache an
    /// expensive one. NaN gives a degree of 0.
    fn read(&mut self, input: I) -> f32;

    /// A state has become active.
    fn enter(&mut self, state: S) {}

    /// A state is no longer active. Exits come before entries.
    fn exit(&mut self, state: S) {}

    /// Called on each tick for every active state, which should act in proportion to `degree`.
    fn update(&mut self, state: S, degree: f32, dt: f32) {}
}

impl<S, I, F: FnMut(I) -> f32> Handler<S, I> for F {
    #[inline]
    fn read(&mut self, input: I) -> f32 {
        self(input)
    }
}

impl<S: Numbered, I: Name> Machine<S, I> {
    /// A new agent, which enters the first state with a degree of 1.
    pub fn start(&self, handler: &mut impl Handler<S, I>) -> Agent<S> {
        let first = self.states[0].name;
        let mut agent = Agent { degrees: S::ZEROS, active: 1 << first.index(), strongest: first };
        agent.set_degree(first, 1.0);
        handler.enter(first);
        agent
    }

    /// Advances an agent by `dt` seconds, in the [four steps](super). A negative or NaN `dt` counts as 0.
    #[inline]
    pub fn tick(&self, agent: &mut Agent<S>, dt: f32, handler: &mut impl Handler<S, I>) {
        let dt = time::step(dt);
        if !self.undeclared.is_empty() {
            self.absorb_undeclared(agent);
        }
        let targets =
            self.target_degrees(agent, dt, &mut |input| handler.read(input), |_, _, _| {});
        let mut degrees = agent.degrees;
        for (at, degree) in degrees.as_mut().iter_mut().enumerate() {
            let rise = self.rise.as_ref()[at] * dt;
            let fall = self.fall.as_ref()[at] * dt;
            *degree = approach(*degree, targets.as_ref()[at], rise, fall);
        }
        agent.degrees = degrees;
        let before = agent.active;
        self.select(agent);
        for state in members(before & !agent.active) {
            handler.exit(state);
        }
        for state in members(agent.active & !before) {
            handler.enter(state);
        }
        for (state, degree) in agent.active() {
            handler.update(state, degree, dt);
        }
    }

    /// Leaves every active state, as when the character dies.
    pub fn stop(&self, agent: Agent<S>, handler: &mut impl Handler<S, I>) {
        for state in members(agent.active) {
            handler.exit(state);
        }
    }

    /// Passes the degree of the states that this machine lacks to its first.
    pub(super) fn absorb_undeclared(&self, agent: &mut Agent<S>) {
        let first = self.states[0].name;
        for &removed in &self.undeclared {
            agent.set_degree(first, agent.degree(first) + agent.degree(removed));
            agent.set_degree(removed, 0.0);
            if agent.strongest == removed {
                agent.strongest = first;
            }
        }
    }

    /// The degrees after readings and flows, and before limits. `moved` is told of each flow.
    #[inline(always)]
    pub(super) fn target_degrees(
        &self,
        agent: &Agent<S>,
        dt: f32,
        read: &mut impl FnMut(I) -> f32,
        mut moved: impl FnMut(S, S, f32),
    ) -> S::Numbers {
        // Adding whole arrays keeps the sums in registers; writing at a state's index would not.
        let add = |sums: &mut S::Numbers, amount: f32, shares: &S::Numbers| {
            for (sum, share) in sums.as_mut().iter_mut().zip(shares.as_ref()) {
                *sum += amount * share;
            }
        };
        let mut targets = S::ZEROS;
        let unit_vectors = &self.unit_vectors[..S::ALL.len()];
        for state in &self.states {
            let mut own = state.source(agent, read);
            if !state.transitions.is_empty() {
                let mut shares = S::ZEROS;
                let mut total = 0.0;
                for transition in &state.transitions {
                    let share = transition.max_share(dt) * minimum(&transition.when, read);
                    add(&mut shares, share, &unit_vectors[transition.to.index()]);
                    total += share;
                }
                let scale = own / greater(total, 1.0);
                add(&mut targets, scale, &shares);
                for &to in S::ALL {
                    moved(state.name, to, scale * shares.as_ref()[to.index()]);
                }
                own *= 1.0 - lesser(total, 1.0);
            }
            add(&mut targets, own, &unit_vectors[state.name.index()]);
        }
        targets
    }

    /// Decides, with hysteresis, which state is strongest and which are active.
    #[inline(always)]
    pub(super) fn select(&self, agent: &mut Agent<S>) {
        let settings = &self.settings;
        let degrees = agent.degrees.as_ref();
        let held = agent.degree(agent.strongest);
        let top = degrees.iter().copied().fold(0.0, greater);
        if top > held + settings.margin || (held == 0.0 && top > 0.0) {
            agent.strongest = S::ALL[degrees.iter().position(|&d| d == top).unwrap_or(0)];
        }
        let reaching = |level: f32| {
            let bit = |(at, &degree): (usize, &f32)| u32::from(degree >= level) << at;
            degrees.iter().enumerate().map(bit).fold(0, |bits, bit| bits | bit)
        };
        agent.active = match settings.acting {
            Acting::All => reaching(settings.enter) | agent.active & reaching(settings.exit),
            Acting::Strongest => 1 << agent.strongest.index(),
        };
    }
}

impl<S: Numbered, I: Name> State<S, I> {
    /// Its degree before anything flows.
    #[inline(always)]
    pub(super) fn source(&self, agent: &Agent<S>, read: &mut impl FnMut(I) -> f32) -> f32 {
        if self.degree.is_empty() {
            agent.degree(self.name)
        } else {
            self.weight * minimum(&self.degree, read)
        }
    }
}

impl<S: Name, I: Name> Transition<S, I> {
    /// The share that it moves in a tick when its condition is 1.
    #[inline(always)]
    pub(super) fn max_share(&self, dt: f32) -> f32 {
        // An infinite rate times no time is NaN, for which `lesser` gives 1.
        self.weight * lesser(self.rate * dt, 1.0)
    }
}

#[inline(always)]
fn minimum<I: Name>(readings: &[Reading<I>], read: &mut impl FnMut(I) -> f32) -> f32 {
    if let [only] = readings {
        return only.at(read(only.input));
    }
    readings.iter().fold(1.0, |minimum, reading| lesser(reading.at(read(reading.input)), minimum))
}

/// A degree moved towards `target` by at most `rise` or `fall`. An infinite rate times no time is
/// NaN, which is no limit either.
#[inline(always)]
pub(super) fn approach(degree: f32, target: f32, rise: f32, fall: f32) -> f32 {
    let degree = lesser(greater(degree - fall, lesser(degree + rise, target)), 1.0);
    // A degree that fades for ever would become subnormal, which some processors are slow at.
    if degree > 1e-20 { degree } else { 0.0 }
}

/// Unlike `f32::min`, this is one instruction. It gives `b` if either is NaN.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
