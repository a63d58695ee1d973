//! Every option's score, and what it is made of.

use std::fmt;

use super::{Action, Agent, Chooser, Handler};
use crate::Name;
use crate::name::failed_guard;

/// The contribution of one consideration to a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term<I> {
    /// The input that the consideration reads.
    pub input: I,
    /// That input's value.
    pub value: f32,
    /// The contribution: the weight times the reading.
    pub adds: f32,
}

/// An option, which is an action and a target, with the breakdown of its score.
#[derive(Clone, Debug, PartialEq)]
pub struct Scored<A, I, G, T> {
    /// The action.
    pub action: A,
    /// The target.
    pub target: T,
    /// The sum of `base`, `terms` and `expected`.
    pub score: f32,
    /// The action's base.
    pub base: f32,
    /// The contributions of the considerations.
    pub terms: Vec<Term<I>>,
    /// The expected utility of the outcomes.
    pub expected: f32,
    /// The guard that vetoes the option, if any, with that guard's value.
    pub veto: Option<(G, bool)>,
    /// Whether this is the agent's current choice.
    pub running: bool,
}

/// The scores of all an agent's options.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<A, I, G, T> {
    /// From the best to the worst, and then those that are vetoed.
    pub options: Vec<Scored<A, I, G, T>>,
}

impl<A: Name, I: Name, G: Name, T: fmt::Debug> fmt::Display for Scored<A, I, G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.action.name())?;
        if size_of::<T>() > 0 {
            write!(f, " {:?}", self.target)?;
        }
        if let Some((guard, holds)) = self.veto {
            return write!(f, ": vetoed, as {} is {holds}", guard.name());
        }
        write!(f, ": {:.2}", self.score)?;
        let terms = self.terms.iter().map(|term| (term.input.name(), term.adds));
        let parts =
            [("base", self.base)].into_iter().chain(terms).chain([("outcomes", self.expected)]);
        for (name, adds) in parts.filter(|part| part.1 != 0.0) {
            write!(f, ", {name} {adds:+.2}")?;
        }
        f.write_str(if self.running { " (running)" } else { "" })
    }
}

impl<A: Name, I: Name, G: Name, T: fmt::Debug> fmt::Display for Explanation<A, I, G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.options.iter().map(Scored::to_string).collect();
        f.write_str(&if lines.is_empty() { "no options".into() } else { lines.join("\n") })
    }
}

impl<A: Name, I: Name, G: Name> Chooser<A, I, G> {
    /// Scores every option and reports the parts of each score, without changing the agent.
    ///
    /// ```
    /// use ai_fsm::Reading;
    /// use ai_fsm::utility::{Action, Agent, Chooser, Settings};
    ///
    /// ai_fsm::names! { enum Act { Eat, Rest } enum Input { Hunger } }
    /// let eat = Action::new(Act::Eat).factor(0.8, Reading::of(Input::Hunger));
    /// let actions = [eat, Action::new(Act::Rest).base(0.3)];
    /// let chooser: Chooser<Act, Input> = Chooser::new(actions, Settings::default())?;
    /// let explanation = chooser.explain(&Agent::new(), &|_| 0.5);
    /// assert_eq!(explanation.to_string(), "Eat: 0.40, Hunger +0.40\nRest: 0.30, base +0.30");
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    pub fn explain<H: Handler<A, I, G>>(
        &self,
        agent: &Agent<A, H::Target>,
        handler: &H,
    ) -> Explanation<A, I, G, H::Target> {
        let scored = |action: &Action<A, I, G>, target| {
            let read = |input| handler.read(input, target);
            let terms = action.factors.iter().map(|factor| {
                let input = factor.reading.input;
                let value = read(input);
                Term { input, value, adds: factor.weight * factor.reading.at(value) }
            });
            Scored {
                action: action.name,
                target,
                score: action.score(&read),
                base: action.base,
                terms: terms.collect(),
                expected: action.expected(&read),
                veto: failed_guard(action.when, action.unless, |guard| {
                    handler.check(guard, target)
                }),
                running: agent.choice() == Some((action.name, target)),
            }
        };
        let mut options = Vec::new();
        for action in &self.actions {
            options.extend(handler.targets(action.name).map(|target| scored(action, target)));
        }
        options.sort_by(|a, b| {
            a.veto.is_some().cmp(&b.veto.is_some()).then(b.score.total_cmp(&a.score))
        });
        Explanation { options }
    }
}
