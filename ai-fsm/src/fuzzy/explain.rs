//! An agent's degrees, and how the next tick would change them.

use std::fmt;

use super::{Agent, Machine};
use crate::reading::unit;
use crate::{Name, Numbered, time};

/// The degree of one state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing<S> {
    /// Which state.
    pub state: S,
    /// Its degree now.
    pub degree: f32,
    /// The degree that its readings give, if it has any.
    pub read: Option<f32>,
    /// The degree that the next tick would give it, before the limits `rise` and `fall`.
    pub wanted: f32,
    /// Whether it is active.
    pub active: bool,
}

/// The degree that flows from one state to another in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow<S> {
    /// The state that loses it.
    pub from: S,
    /// The state that gains it.
    pub to: S,
    /// How much the next tick would move.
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
    /// What a tick of `dt` seconds would do, given the inputs. Changes nothing.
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
            flows.extend((amount > 0.0).then_some(Flow { from, to, amount }));
        });
        let states = self.states.iter().map(|state| Standing {
            state: state.name,
            degree: agent.degree(state.name),
            read: (!state.degree.is_empty()).then(|| state.source(&agent, &mut read)),
            wanted: unit(wanted.as_ref()[state.name.index()]),
            active: agent.active().any(|(active, _)| active == state.name),
        });
        Explanation { strongest: agent.strongest, states: states.collect(), flows }
    }
}
