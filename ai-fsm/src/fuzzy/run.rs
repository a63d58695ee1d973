//! Stepping an agent through a fuzzy machine.

use super::agent::states_in;
use super::{Acting, Agent, MAX_DENSE_STATES, Machine, State, Transition};
use crate::{Name, Numbered, Reading, time};

/// The game's side of a fuzzy machine: it supplies the inputs `I` and runs the hooks of the states
/// `S`. The handler is borrowed for one call, so it can hold references to the frame's data.
///
/// A closure `|input| f32` is a handler with no hooks.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<S, I> {
    /// The value of an input, in any unit. It is called once for each reading that uses the input, so
    /// cache an expensive value. NaN gives a degree of 0.
    fn read(&mut self, input: I) -> f32;

    /// Called when a state becomes active.
    fn enter(&mut self, state: S) {}

    /// Called when a state becomes inactive. On each tick, all exits come before all entries.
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
    /// Creates an agent, and enters the first state with a degree of 1.
    pub fn start(&self, handler: &mut impl Handler<S, I>) -> Agent<S> {
        let first = self.states[0].name;
        let mut agent = Agent { degrees: S::ZEROS, active: 1 << first.index(), strongest: first };
        agent.set_degree(first, 1.0);
        handler.enter(first);
        agent
    }

    /// Advances an agent by `dt` seconds, in the four steps that the [module's page](super) describes
    /// with an example. A negative or NaN `dt` counts as 0.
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
        for state in states_in(before & !agent.active) {
            handler.exit(state);
        }
        for state in states_in(agent.active & !before) {
            handler.enter(state);
        }
        for (state, degree) in agent.active() {
            handler.update(state, degree, dt);
        }
    }

    /// Exits every active state, for example when the character dies.
    pub fn stop(&self, agent: Agent<S>, handler: &mut impl Handler<S, I>) {
        for state in states_in(agent.active) {
            handler.exit(state);
        }
    }

    /// Moves the degree of each state that this machine does not declare to its first state.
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

    /// The degrees after readings and flows, and before the rate limits. `on_flow` receives the
    /// source, the destination and the amount of each flow.
    #[inline(always)]
    pub(super) fn target_degrees(
        &self,
        agent: &Agent<S>,
        dt: f32,
        read: &mut impl FnMut(I) -> f32,
        mut on_flow: impl FnMut(S, S, f32),
    ) -> S::Numbers {
        let is_dense = S::ALL.len() <= MAX_DENSE_STATES;
        let unit_vectors = &self.unit_vectors[..S::ALL.len()];
        let add_to_state = |sums: &mut S::Numbers, state: S, amount: f32| {
            if is_dense {
                add_scaled(sums.as_mut(), amount, unit_vectors[state.index()].as_ref());
            } else {
                sums.as_mut()[state.index()] += amount;
            }
        };
        let mut targets = S::ZEROS;
        // The fraction of the current state's degree that goes to each state. It is all zeros
        // between states.
        let mut shares = S::ZEROS;
        for state in &self.states {
            let mut degree = state.source_degree(agent, read);
            if !state.transitions.is_empty() {
                let mut total = 0.0;
                for transition in &state.transitions {
                    let share = transition.max_share(dt) * minimum(&transition.when, read);
                    add_to_state(&mut shares, transition.to, share);
                    total += share;
                }
                // Shares that add up to more than 1 are normalised.
                let scale = degree / greater(total, 1.0);
                if is_dense {
                    add_scaled(targets.as_mut(), scale, shares.as_ref());
                    for &to in S::ALL {
                        on_flow(state.name, to, scale * shares.as_ref()[to.index()]);
                    }
                    shares = S::ZEROS;
                } else {
                    for &Transition { to, .. } in &state.transitions {
                        let amount = scale * std::mem::take(&mut shares.as_mut()[to.index()]);
                        add_to_state(&mut targets, to, amount);
                        on_flow(state.name, to, amount);
                    }
                }
                degree *= 1.0 - lesser(total, 1.0);
            }
            add_to_state(&mut targets, state.name, degree);
        }
        targets
    }

    /// Decides, with hysteresis, which state is strongest and which are active.
    #[inline(always)]
    pub(super) fn select(&self, agent: &mut Agent<S>) {
        let settings = &self.settings;
        let degrees = agent.degrees.as_ref();
        let current = agent.degree(agent.strongest);
        let highest = degrees.iter().copied().fold(0.0, greater);
        if highest > current + settings.margin || (current == 0.0 && highest > 0.0) {
            agent.strongest = S::ALL[degrees.iter().position(|&d| d == highest).unwrap_or(0)];
        }
        let states_at_least = |threshold: f32| {
            let mut bits = 0;
            for (index, &degree) in degrees.iter().enumerate() {
                bits |= u32::from(degree >= threshold) << index;
            }
            bits
        };
        agent.active = match settings.acting {
            Acting::All => {
                states_at_least(settings.enter) | (agent.active & states_at_least(settings.exit))
            }
            Acting::Strongest => 1 << agent.strongest.index(),
        };
    }
}

impl<S: Numbered, I: Name> State<S, I> {
    /// The state's degree before any transition is applied.
    #[inline(always)]
    pub(super) fn source_degree(&self, agent: &Agent<S>, read: &mut impl FnMut(I) -> f32) -> f32 {
        if self.degree.is_empty() {
            agent.degree(self.name)
        } else {
            self.weight * minimum(&self.degree, read)
        }
    }
}

impl<S: Name, I: Name> Transition<S, I> {
    /// The fraction of the source's degree that is moved in a tick when the condition is 1.
    #[inline(always)]
    pub(super) fn max_share(&self, dt: f32) -> f32 {
        // An infinite rate times no time is NaN, for which `lesser` gives 1.
        self.weight * lesser(self.rate * dt, 1.0)
    }
}

/// Adds `scale` times each of `values` to the matching element of `sums`.
#[inline(always)]
fn add_scaled(sums: &mut [f32], scale: f32, values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += scale * value;
    }
}

/// The fuzzy AND of some readings: their minimum, or 1 if there are none.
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

/// The counterpart of [`lesser`].
#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
