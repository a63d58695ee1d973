//! The agents' environment: the actions, internal actions and output that the game provides.

use std::fmt;

use crate::{Error, Failure, Performative, Source, Term};

/// Identifies an agent in a [`Society`](crate::Society). Ids have generations, so the id of a removed
/// agent never refers to a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AgentId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl AgentId {
    /// A small index for the host's own tables. The index of a removed agent is reused by a later one.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

/// Identifies one execution of an action, for [`Society::finish`](crate::Society::finish).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ActionId {
    pub(crate) agent: AgentId,
    pub(crate) ticket: u64,
}

impl ActionId {
    /// The agent that started the action.
    pub fn agent(self) -> AgentId {
        self.agent
    }
}

/// The status of an action when [`Host::act`] returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The action succeeded. The plan continues in the next cycle.
    Done,
    /// The action failed. The plan fails with `error(action_failed)`.
    Failed,
    /// The action takes time. Its intention waits for [`Society::finish`](crate::Society::finish),
    /// while the agent's other intentions continue.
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

/// The environment in which agents act, which the game implements. Every method has a default. `()` is
/// a host in which every action succeeds and every request is permitted.
///
/// The [crate's page](crate) has an example with actions, and [`Call`] has one with an internal action.
#[doc(alias = "environment")]
#[allow(unused_variables)]
pub trait Host {
    /// Starts an environment action, such as `crawl(3,4)`: a plan step whose name has no dot. By
    /// default every action succeeds at once.
    fn act(&mut self, agent: AgentId, action: &Term, id: ActionId) -> Outcome {
        Outcome::Done
    }

    /// Runs one of the internal actions that were declared to
    /// [`Program::parse_with`](crate::Program::parse_with), and returns whether it succeeds. An internal
    /// action takes no game time, so plan contexts and rules can call it too.
    ///
    /// # Errors
    ///
    /// Return a message if the script has misused the action. The step then fails with
    /// `wrong_arguments`.
    fn internal(&mut self, call: &mut Call<'_>) -> Result<bool, String> {
        Ok(false)
    }

    /// Receives the text of a `.print`. By default the text is discarded.
    fn print(&mut self, agent: &str, text: &str) {}

    /// Called when a failure that no plan handled has ended an intention, or when the agent has reached
    /// a limit. The agent's other intentions continue. By default the report is only counted in
    /// [`Counts::faults`](crate::Counts::faults), so implement this to see errors in scripts.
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
    /// Return a message if the file cannot be read. The script's step then fails. The default always
    /// returns an error.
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

/// A call of one of the host's internal actions, as passed to [`Host::internal`].
///
/// ```
/// use ai_bdi::{Call, Host, Program, Settings, Society};
///
/// struct World;
/// impl Host for World {
///     fn internal(&mut self, call: &mut Call<'_>) -> Result<bool, String> {
///         let distance = (call.number(0)? - call.number(1)?).abs();
///         Ok(call.unify(2, distance))
///     }
/// }
/// let text = "!g. +!g : world.distance(2,9,D) <- +gap(D).";
/// let program = Program::parse_with("a.asl", text, &["world.distance"])?;
/// let mut society = Society::new(1, Settings::default())?;
/// let agent = society.add("a", &program)?;
/// society.step(&mut World, 10);
/// assert_eq!(society.beliefs(agent).next().unwrap().to_string(), "gap(7)[source(self)]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Call<'a> {
    pub(crate) caller: &'a mut dyn Caller,
    pub(crate) name: &'a Term,
    pub(crate) index: usize,
    pub(crate) args: &'a [Term],
}

impl Call<'_> {
    /// The calling agent.
    pub fn agent(&self) -> AgentId {
        self.caller.id()
    }

    /// The action's name, such as `world.distance`.
    pub fn name(&self) -> &str {
        self.name.name()
    }

    /// The index of the name in the list that was given to
    /// [`Program::parse_with`](crate::Program::parse_with).
    pub fn index(&self) -> usize {
        self.index
    }

    /// The arguments, with the bindings that their variables had at the call.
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

    /// The argument at `index`, counted from 0, as a number.
    ///
    /// # Errors
    ///
    /// A message for the script's author if the argument is missing or is not a finite number.
    pub fn number(&self, index: usize) -> Result<f64, String> {
        let value = self.args.get(index).and_then(Term::as_number);
        value.filter(|value| value.is_finite()).ok_or_else(|| self.wrong(index, "a number"))
    }

    /// The text of the argument at `index`, counted from 0.
    ///
    /// # Errors
    ///
    /// A message for the script's author if the argument is missing or is not an atom or a string.
    pub fn text(&self, index: usize) -> Result<&str, String> {
        self.args.get(index).and_then(Term::as_text).ok_or_else(|| self.wrong(index, "a name"))
    }

    /// Unifies the argument at `index` with `value`, which is how an action returns a result. Returns
    /// false if they do not unify, or if the argument is missing.
    pub fn unify(&mut self, index: usize, value: impl Into<Term>) -> bool {
        self.args.get(index).is_some_and(|arg| self.caller.answer(arg, &value.into()))
    }

    /// Looks up an agent by name.
    pub fn find(&self, name: &str) -> Option<AgentId> {
        self.caller.find(name)
    }

    /// The virtual time, in milliseconds.
    pub fn now(&self) -> u64 {
        self.caller.now()
    }

    /// Sends a message from the calling agent.
    ///
    /// # Errors
    ///
    /// Those of [`Society::send`](crate::Society::send).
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
