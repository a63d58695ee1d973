//! What the game provides: actions, internal actions, and somewhere to print.

use std::fmt;

use crate::machine::Caller;
use crate::term::Args;
use crate::{Error, Failure, Performative, Term};

/// Names an agent. The id of a removed agent names no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AgentId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl AgentId {
    /// A small number for the host's own tables. A later agent takes over that of a removed one.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

/// Names one run of an action, for [`Society::finish`](crate::Society::finish).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ActionId {
    pub(crate) agent: AgentId,
    pub(crate) ticket: u64,
}

impl ActionId {
    /// Who asked for it.
    pub fn agent(self) -> AgentId {
        self.agent
    }
}

/// How an action stands when [`Host::act`] returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The plan goes on in the next cycle.
    Done,
    /// The plan fails with `error(action_failed)`.
    Failed,
    /// The intention waits for [`Society::finish`](crate::Society::finish). The agent's other
    /// intentions go on.
    Running,
}

/// The world that agents act in. `()` is a host in which every action succeeds.
#[allow(unused_variables)]
pub trait Host {
    /// Begins an action, such as `crawl(3,4)`: a step with no point in its name.
    fn act(&mut self, agent: AgentId, action: &Term, id: ActionId) -> Outcome {
        Outcome::Done
    }

    /// Runs one of the internal actions named to
    /// [`Program::parse_with`](crate::Program::parse_with), and says whether it holds. It takes no
    /// time, so contexts and rules can call it too. An `Err` is a mistake in the script.
    fn internal(&mut self, call: &mut Call<'_>) -> Result<bool, String> {
        Ok(false)
    }

    /// Shows a `.print`.
    fn print(&mut self, agent: &str, text: &str) {}

    /// Hears that an intention has died of a failure that no plan handled, or that the agent met a
    /// limit. Its other intentions go on.
    fn fault(&mut self, agent: AgentId, failure: &Failure) {}
}

impl Host for () {}

/// A call of one of the host's internal actions.
pub struct Call<'a> {
    pub(crate) caller: &'a mut dyn Caller,
    pub(crate) name: &'a Term,
    pub(crate) index: usize,
    pub(crate) args: Args,
}

impl Call<'_> {
    /// Who calls.
    pub fn agent(&self) -> AgentId {
        self.caller.id()
    }

    /// Such as `world.distance`.
    pub fn name(&self) -> &str {
        self.name.name()
    }

    /// The place of the name among those given to
    /// [`Program::parse_with`](crate::Program::parse_with).
    pub fn index(&self) -> usize {
        self.index
    }

    /// The arguments, with the values that their variables had at the call.
    pub fn args(&self) -> &[Term] {
        &self.args
    }

    fn wrong(&self, index: usize, kind: &str) -> String {
        let found = match self.args.get(index) {
            None => "is missing".into(),
            Some(arg) if arg.is_var() => "has no value".into(),
            Some(arg) => format!("is `{}`", arg.brief()),
        };
        format!("argument {} of `{}` must be {kind}, but {found}", index + 1, self.name())
    }

    /// An argument that must be a finite number, counted from 0.
    pub fn number(&self, index: usize) -> Result<f64, String> {
        let value = self.args.get(index).and_then(Term::as_number);
        value.filter(|value| value.is_finite()).ok_or_else(|| self.wrong(index, "a number"))
    }

    /// An argument that must be an atom or a string, counted from 0.
    pub fn text(&self, index: usize) -> Result<&str, String> {
        self.args.get(index).and_then(Term::as_text).ok_or_else(|| self.wrong(index, "a name"))
    }

    /// Hands a result back through an argument. False if it has another value or is missing.
    pub fn unify(&mut self, index: usize, value: impl Into<Term>) -> bool {
        self.args.get(index).is_some_and(|arg| self.caller.answer(arg, &value.into()))
    }

    /// The living agent with this name.
    pub fn find(&self, name: &str) -> Option<AgentId> {
        self.caller.find(name)
    }

    /// The virtual time, in milliseconds.
    pub fn now(&self) -> u64 {
        self.caller.now()
    }

    /// Sends a message from the calling agent.
    pub fn send(
        &mut self,
        to: AgentId,
        performative: Performative,
        content: Term,
    ) -> Result<(), Error> {
        self.caller.send(to, performative, content)
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.name()).field(&self.args()).finish()
    }
}
