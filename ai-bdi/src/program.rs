//! A program, compiled once and shared by the agents that run it.

use std::fmt;
use std::sync::Arc;

use crate::plan::Plan;
use crate::term::{DEFAULT_NAMESPACE, Trigger};
use crate::{ParseError, Term};

/// The text of an AgentSpeak file that a program includes or an agent asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Source {
    /// The file's name. It appears in errors, and is passed to the loader with each file that this one
    /// includes.
    pub file: String,
    /// The contents.
    pub text: String,
}

/// A compiled AgentSpeak program: initial beliefs, rules, initial goals and a plan library. It is
/// immutable, and cloning it only copies a reference-counted pointer.
#[doc(alias = "script", alias = "plan library", alias = "asl")]
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Code>);

impl Program {
    /// Compiles `text`. No file is opened: `file` only appears in errors.
    ///
    /// ```
    /// let error = ai_bdi::Program::parse("ant.asl", "!eat.\n+!eat <- bite(").unwrap_err();
    /// assert_eq!((error.file.as_str(), error.line), ("ant.asl", 2));
    /// ```
    ///
    /// # Errors
    ///
    /// A [`ParseError`] for the first syntax error or unsupported feature, or for a text over 4 MiB.
    pub fn parse(file: &str, text: &str) -> Result<Self, ParseError> {
        Self::parse_with(file, text, &[])
    }

    /// Compiles a program that can call the host's own internal actions, which are run by
    /// [`Host::internal`](crate::Host::internal). Each name in `internal` contains a dot, as in
    /// `world.distance`. A call of any other name is a compile error. [`Call`](crate::Call) has an
    /// example.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with(file: &str, text: &str, internal: &[&str]) -> Result<Self, ParseError> {
        Self::parse_including(file, text, internal, |_, _| {
            Err("the host compiled this file without `Program::parse_including`".into())
        })
    }

    /// Compiles a program that may include other files, as in `{ include("moves.asl") }`.
    ///
    /// `load` gets the path as it is written and the name of the file that holds the directive. The
    /// program keeps the text of each file, so a save needs no other files.
    ///
    /// ```
    /// # use ai_bdi::{Program, Source};
    /// let text = r#"{ include("moves.asl") } !flee."#;
    /// let program = Program::parse_including("ant.asl", text, &[], |path, _from| match path {
    ///     "moves.asl" => Ok(Source { file: path.into(), text: "+!flee <- run.".into() }),
    ///     _ => Err("there is no such file".into()),
    /// });
    /// assert!(program.is_ok());
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse), in any of the files; an error from `load`; a file that
    /// includes itself; or more than 4 MiB of text in all.
    pub fn parse_including(
        file: &str,
        text: &str,
        internal: &[&str],
        mut load: impl FnMut(&str, &str) -> Result<Source, String>,
    ) -> Result<Self, ParseError> {
        let source = Source { file: file.into(), text: text.into() };
        let code = crate::parse::program(source, internal, DEFAULT_NAMESPACE, &mut load)?;
        Ok(Self(Arc::new(code)))
    }

    /// The file name that the program was compiled with.
    pub fn file(&self) -> &str {
        &self.0.source.file
    }

    /// The source text.
    pub fn source(&self) -> &str {
        &self.0.source.text
    }

    /// The files that it includes, directly or through others, in the order in which they were read.
    pub fn included(&self) -> impl Iterator<Item = &Source> {
        self.0.included.iter().map(|source| &**source)
    }
}

/// Programs are equal if they were compiled from the same names, texts and internal actions.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        let a = &self.0;
        let b = &other.0;
        Arc::ptr_eq(a, b)
            || (a.source == b.source && a.included == b.included && a.internal == b.internal)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.file()).finish()
    }
}

pub(crate) struct Code {
    pub source: Arc<Source>,
    /// In the order in which they were loaded.
    pub included: Vec<Arc<Source>>,
    /// The host's internal actions, as atoms.
    pub internal: Vec<Term>,
    /// Beliefs and rules, in source order.
    pub beliefs: Vec<Clause>,
    pub goals: Vec<Clause>,
    pub plans: Vec<Plan>,
    /// Whether a context may ask for the agent's desires or intentions.
    pub introspects: bool,
    /// Whether it has a plan for `^!goal`, `+jag_sleeping` or `+jag_awaking`, for which the
    /// reasoning cycle must do more.
    pub observes_itself: bool,
    /// For each kind of event.
    index: [Index; Trigger::ALL.len()],
}

#[derive(Default)]
struct Index {
    /// Sorted by key. Each list is in source order, and includes the plans of `any`.
    named: Vec<(u64, Vec<u32>)>,
    /// The plans whose trigger is a variable, or is in a namespace that is one.
    any: Vec<u32>,
}

/// An initial belief or goal, or a rule. A belief with variables is a rule whose body is `true`.
pub(crate) struct Clause {
    pub head: Term,
    pub body: Option<Term>,
    /// Its arguments are all different variables, so any goal of its name and arity matches.
    pub takes_any: bool,
    pub vars: u32,
    pub source: Arc<Source>,
    pub line: u32,
}

impl Code {
    pub fn new(source: Arc<Source>, internal: &[&str]) -> Self {
        Self {
            source,
            included: Vec::new(),
            internal: internal.iter().map(|name| Term::atom(name)).collect(),
            beliefs: Vec::new(),
            goals: Vec::new(),
            plans: Vec::new(),
            introspects: false,
            observes_itself: false,
            index: Default::default(),
        }
    }

    /// The names of the host's internal actions.
    pub fn internal_names(&self) -> Vec<&str> {
        self.internal.iter().map(Term::name).collect()
    }

    pub fn add_plan(&mut self, plan: Plan) {
        let Index { named, any } = &mut self.index[plan.trigger as usize];
        let id = self.plans.len() as u32;
        self.observes_itself |= plan.trigger == Trigger::GoalState
            || ["jag_sleeping", "jag_awaking"].contains(&plan.head.name());
        if let Some(key) = plan.head.key() {
            let position =
                named.binary_search_by_key(&key, |entry| entry.0).unwrap_or_else(|position| {
                    named.insert(position, (key, any.clone()));
                    position
                });
            named[position].1.push(id);
        } else {
            for entry in named {
                entry.1.push(id);
            }
            any.push(id);
        }
        self.plans.push(plan);
    }

    /// The plans for events of this kind, name and arity, in source order.
    #[inline]
    pub fn candidates(&self, trigger: Trigger, subject: &Term) -> &[u32] {
        let Index { named, any } = &self.index[trigger as usize];
        let key = subject.key().unwrap_or_default();
        let position = match named.len() {
            0..=8 => named.iter().position(|entry| entry.0 == key),
            _ => named.binary_search_by_key(&key, |entry| entry.0).ok(),
        };
        position.map_or(any, |position| &named[position].1)
    }
}
