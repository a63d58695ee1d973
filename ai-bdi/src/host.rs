//! What the game provides: actions, internal actions, and somewhere to print.

use std::fmt;

use crate::{Error, Failure, Performative, Source, Term};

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

/// A change to the society that a script asks for. See [`Host::permit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request<'a> {
    /// `.create_agent` or `.clone`: add an agent with this name.
    Create(&'a str),
    /// `.kill_agent`: remove this agent.
    Kill(AgentId),
    /// `.stopMAS`: pause every agent.
    Stop,
}

/// The world that agents act in. `()` is a host in which every action succeeds and every request is
/// permitted.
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

    /// Decides whether a script may create or remove an agent, or stop them all. If not, its step
    /// fails. The change is made before the current [`step`](crate::Society::step) returns, or
    /// after the delay that the script gives. The default refuses, so that a script cannot add or
    /// remove agents that the game keeps track of.
    fn permit(&mut self, agent: AgentId, request: Request<'_>) -> bool {
        false
    }

    /// Finds the file that a running script names in `.create_agent` or `.include`, and the files
    /// that this includes. `from` is the name of the file that asks.
    ///
    /// # Errors
    ///
    /// Why the file cannot be had, which fails the script's step. The default has no files.
    fn load(&mut self, path: &str, from: &str) -> Result<Source, String> {
        Err("the host does not implement `Host::load`".into())
    }
}

impl Host for () {
    fn permit(&mut self, _: AgentId, _: Request<'_>) -> bool {
        true
    }
}

/// What a [`Call`] can do to the agent.
pub(crate) trait Caller {
    fn id(&self) -> AgentId;
    fn now(&self) -> u64;
    fn find(&self, name: &str) -> Option<AgentId>;
    fn answer(&mut self, arg: &Term, value: &Term) -> bool;
    fn send(&mut self, to: AgentId, kind: Performative, content: Term) -> Result<(), Error>;
}

/// A call of one of the host's internal actions.
pub struct Call<'a> {
    pub(crate) caller: &'a mut dyn Caller,
    pub(crate) name: &'a Term,
    pub(crate) index: usize,
    pub(crate) args: &'a [Term],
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
        self.args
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
