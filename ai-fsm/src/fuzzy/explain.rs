//! An agent's degrees, and how the next tick would change them.

use std::fmt;

use super::{Agent, Machine};
use crate::reading::unit;
use crate::{Name, Numbered, time};

/// The membership of one state, now and after the next tick.
#[doc(alias = "membership")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing<S> {
    /// The state.
    pub state: S,
    /// The current degree.
    pub degree: f32,
    /// The degree that the state's readings give, if it has any.
    pub read: Option<f32>,
    /// The target degree of the next tick, before the rate limits `rise` and `fall`.
    pub wanted: f32,
    /// Whether the state is active.
    pub active: bool,
}

/// The degree that flows from one state to another in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow<S> {
    /// The source state.
    pub from: S,
    /// The destination state.
    pub to: S,
    /// The degree that the next tick would move.
    pub amount: f32,
}

/// An agent's degrees, and what the next tick would do to them.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<S> {
    /// The strongest state.
    pub strongest: S,
    /// Every state, in the order of their declaration.
    pub states: Vec<Standing<S>>,
    /// The flows that are above 0.
    pub flows: Vec<Flow<S>>,
}

impl<S: Name> fmt::Display for Explanation<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "mostly {}", self.strongest.name())?;
        for Standing { state, degree, wanted, active, .. } in &self.states {
            let note = if *active { ", active" } else { "" };
            write!(f, "\n  {} {degree:.2}, going to {wanted:.2}{note}", state.name())?;
        }
        for Flow { from, to, amount } in &self.flows {
            write!(f, "\n  {} → {} {amount:.3}", from.name(), to.name())?;
        }
        Ok(())
    }
}

impl<S: Numbered, I: Name> Machine<S, I> {
    /// Reports what a tick of `dt` seconds would do with these inputs, without changing the agent.
    ///
    /// ```
    /// use ai_fsm::fuzzy::{Machine, Settings, State, Transition};
    ///
    /// ai_fsm::names! { enum Mood { Angry, Calm } }
    /// let angry = State::new(Mood::Angry, [Transition::to(Mood::Calm).at_rate(0.5)]);
    /// let states = [angry, State::new(Mood::Calm, [])];
    /// let machine = Machine::<Mood, ai_fsm::Never>::new(states, Settings::default())?;
    /// let explanation = machine.explain(&machine.start(&mut |_| 0.0), 1.0, |_| 0.0);
    /// assert!(explanation.to_string().ends_with("Angry → Calm 0.500"));
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    pub fn explain(
        &self,
        agent: &Agent<S>,
        dt: f32,
        mut read: impl FnMut(I) -> f32,
    ) -> Explanation<S> {
        let mut agent = *agent;
        let mut flows = Vec::new();
        self.absorb_undeclared(&mut agent);
        let wanted = self.target_degrees(&agent, time::step(dt), &mut read, |from, to, amount| {
            if amount > 0.0 {
                flows.push(Flow { from, to, amount });
            }
        });
        let states = self.states.iter().map(|state| Standing {
            state: state.name,
            degree: agent.degree(state.name),
            read: (!state.degree.is_empty()).then(|| state.source_degree(&agent, &mut read)),
            wanted: unit(wanted.as_ref()[state.name.index()]),
            active: agent.active().any(|(active, _)| active == state.name),
        });
        Explanation { strongest: agent.strongest, states: states.collect(), flows }
    }
}
