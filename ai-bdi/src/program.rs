//! A program, compiled once and shared by the agents that run it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::term::Trigger;
use crate::{ParseError, Term};

/// The step after a plan's last.
pub(crate) const END: u32 = u32::MAX;

/// An AgentSpeak file, checked and compiled. A clone shares it.
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Code>);

impl Program {
    /// Compiles `text`. `file` is only for messages.
    pub fn parse(file: &str, text: &str) -> Result<Self, ParseError> {
        Self::parse_with(file, text, &[])
    }

    /// Compiles a program that may call the host's own internal actions, which go to
    /// [`Host::internal`](crate::Host::internal). Each name has a point in it, as in
    /// `world.distance`. Calling any other is a mistake here, and not when the step is reached.
    pub fn parse_with(file: &str, text: &str, internal: &[&str]) -> Result<Self, ParseError> {
        crate::parse::program(file, text, internal).map(|code| Self(Arc::new(code)))
    }

    /// The name that it was compiled under.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The text that it was compiled from.
    pub fn source(&self) -> &str {
        &self.0.source
    }
}

/// Programs are equal if they were compiled from the same name, text and internal actions.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        Arc::ptr_eq(a, b) || (a.file == b.file && a.source == b.source && a.internal == b.internal)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.file()).finish()
    }
}

pub(crate) struct Code {
    pub file: String,
    pub source: String,
    /// The host's internal actions, as atoms.
    pub internal: Vec<Term>,
    /// Beliefs and rules, in source order.
    pub beliefs: Vec<Clause>,
    pub goals: Vec<Clause>,
    pub plans: Vec<Plan>,
    /// Whether it may ask for the agent's desires.
    pub introspects: bool,
    /// For each kind of event.
    index: [Index; 6],
}

#[derive(Default)]
struct Index {
    /// Sorted by key. Each list is in source order, and includes the plans of `any`.
    named: Vec<(u64, Vec<u32>)>,
    /// The plans whose trigger is a variable.
    any: Vec<u32>,
}

/// An initial belief or goal, or a rule. A belief with variables is a rule whose body is `true`.
pub(crate) struct Clause {
    pub head: Term,
    pub body: Option<Term>,
    /// Its arguments are all different variables, so any goal of its name and arity matches.
    pub takes_any: bool,
    pub vars: u32,
    pub line: u32,
}

pub(crate) struct Plan {
    pub label: Option<String>,
    pub atomic: bool,
    pub trigger: Trigger,
    pub head: Term,
    pub context: Option<Term>,
    pub context_text: Range<usize>,
    pub steps: Vec<Step>,
    pub first: u32,
    /// Of the variables, by slot.
    pub names: Vec<String>,
    pub line: u32,
}

/// What takes one cycle.
pub(crate) struct Step {
    pub deed: Deed,
    pub term: Term,
    pub next: u32,
    /// Where `if`, `for` and `while` go when their condition holds, if not to `next`.
    pub inner: Option<u32>,
    pub line: u32,
    pub text: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Deed {
    /// An action, an internal action or a constraint.
    Do,
    Achieve,
    /// `!!`
    Spawn,
    Test,
    /// With `apart`, the event begins a new intention.
    Add {
        apart: bool,
        last: bool,
    },
    Remove {
        apart: bool,
    },
    Replace,
    If,
    For,
    While,
}

impl Code {
    pub fn new(file: &str, source: &str, internal: &[&str]) -> Self {
        Self {
            file: file.into(),
            source: source.into(),
            internal: internal.iter().map(|name| Term::atom(name)).collect(),
            beliefs: Vec::new(),
            goals: Vec::new(),
            plans: Vec::new(),
            introspects: source.contains(".desire"),
            index: Default::default(),
        }
    }

    pub fn add_plan(&mut self, plan: Plan) {
        let (Index { named, any }, id) =
            (&mut self.index[plan.trigger as usize], self.plans.len() as u32);
        if let Some(key) = plan.head.key() {
            let place = named.binary_search_by_key(&key, |entry| entry.0).unwrap_or_else(|place| {
                named.insert(place, (key, any.clone()));
                place
            });
            named[place].1.push(id);
        } else {
            named.iter_mut().for_each(|entry| entry.1.push(id));
            any.push(id);
        }
        self.plans.push(plan);
    }

    /// The plans for events of this kind, name and arity, in source order.
    #[inline]
    pub fn candidates(&self, trigger: Trigger, subject: &Term) -> &[u32] {
        let Index { named, any } = &self.index[trigger as usize];
        let key = subject.key().unwrap_or_default();
        named.binary_search_by_key(&key, |entry| entry.0).map_or(any, |place| &named[place].1)
    }
}
