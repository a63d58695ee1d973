//! A plan, and the compiler that turns its body from a term into steps that each name the next.

use std::ops::Range;
use std::sync::Arc;

use crate::term::{Op, StepKind, Trigger};
use crate::{Source, Term};

/// The step after a plan's last.
pub(crate) const END: u32 = u32::MAX;

/// Where a step is written. The range is empty for a plan that was made at run time.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub line: u32,
    pub text: Range<usize>,
}

/// The label of a plan that was written without one.
pub(crate) fn unlabelled() -> Term {
    Term::atom("")
}

/// A plan before it is compiled.
pub(crate) struct Draft {
    pub label: Term,
    pub trigger: Trigger,
    pub head: Term,
    pub context: Term,
    pub context_text: Range<usize>,
    pub body: Vec<Term>,
    /// Of the steps, each before the steps inside it. Those that are missing get the plan's line.
    pub spans: Vec<Span>,
    /// Of the variables, by slot.
    pub names: Vec<String>,
    pub source: Arc<Source>,
    pub line: u32,
}

/// The steps of a body. Any other term is a body of one step.
pub(crate) fn steps_of(body: &Term) -> &[Term] {
    if body.op() == Op::Body { body.args() } else { std::slice::from_ref(body) }
}

impl Draft {
    /// A plan with no label, context or body.
    pub fn new(trigger: Trigger, head: Term, source: Arc<Source>, line: u32) -> Self {
        Self {
            label: unlabelled(),
            trigger,
            head,
            context: Term::TRUE,
            context_text: 0..0,
            body: Vec::new(),
            spans: Vec::new(),
            names: Vec::new(),
            source,
            line,
        }
    }

    /// The plan that a plan term or an event term stands for. The term must be self-contained. Variables
    /// past the end of `names` are named by number.
    pub fn from_term(term: &Term, mut names: Vec<String>, file: &str, line: u32) -> Option<Self> {
        let event = if term.op() == Op::Plan { &term.args()[1] } else { term };
        let Op::Event(trigger) = event.op() else { return None };
        let head = event.args().first().filter(|head| head.key().is_some() || head.is_pattern())?;
        names.extend((names.len()..term.var_count() as usize).map(|slot| format!("_{slot}")));
        let source = Arc::new(Source { file: file.into(), text: String::new() });
        let mut draft = Self { names, ..Self::new(trigger, head.clone(), source, line) };
        if let (Op::Plan, [label, _, context, body]) = (term.op(), term.args()) {
            draft.label = if label.key().is_some() { label.clone() } else { unlabelled() };
            draft.context = context.clone();
            draft.body = steps_of(body).to_vec();
        }
        Some(draft)
    }

    pub fn to_term(&self) -> Term {
        let event = Term::operator(Op::Event(self.trigger), [self.head.clone()]);
        let body = Term::operator(Op::Body, self.body.iter().cloned());
        Term::operator(Op::Plan, [self.label.clone(), event, self.context.clone(), body])
    }

    pub fn compile(self) -> Plan {
        let term = self.to_term();
        let mut compiler =
            Compiler { steps: Vec::new(), spans: self.spans.into_iter(), line: self.line };
        let mut first = compiler.block(&self.body).first;
        // A leading `true` is the way to write no step at all.
        if self.body.first() == Some(&Term::TRUE) {
            first = compiler.steps[0].next;
        }
        Plan {
            atomic: self.label.annotations().any(|annot| annot.as_text() == Some("atomic")),
            term,
            trigger: self.trigger,
            head: self.head,
            context: Some(self.context).filter(|context| *context != Term::TRUE),
            context_text: self.context_text,
            steps: compiler.steps,
            first,
            names: self.names,
            source: self.source,
            line: self.line,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    /// The whole plan, for scripts that read plans.
    pub term: Term,
    pub atomic: bool,
    pub trigger: Trigger,
    pub head: Term,
    pub context: Option<Term>,
    pub context_text: Range<usize>,
    /// Saves refer to steps by position, so the order in which they are compiled must not change.
    pub steps: Vec<Step>,
    pub first: u32,
    /// Of the variables, by slot.
    pub names: Vec<String>,
    pub source: Arc<Source>,
    pub line: u32,
}

impl Plan {
    pub fn label(&self) -> &Term {
        &self.term.args()[0]
    }

    /// Whether its trigger has this kind, and could have the subject's name and arity.
    pub fn is_for(&self, trigger: Trigger, subject: &Term) -> bool {
        self.trigger == trigger
            && match (self.head.op(), self.head.args()) {
                (Op::Scoped, [_, literal]) if !literal.is_pattern() => {
                    literal.name() == subject.functor()
                        && literal.args().len() == subject.args().len()
                }
                _ => self.head.is_pattern() || self.head.key() == subject.key(),
            }
    }

    /// The body that is left to run from a step on.
    pub fn rest(&self, from: u32) -> Term {
        let step = |index: u32| self.steps.get(index as usize);
        let steps = std::iter::successors(step(from), |last| step(last.after));
        let steps = steps.take_while(|step| step.kind != StepKind::Join);
        Term::operator(Op::Body, steps.map(|step| step.statement.clone()))
    }
}

/// What takes one cycle.
#[derive(Debug)]
pub(crate) struct Step {
    pub kind: StepKind,
    /// The goal, belief, action or condition. For a fork, the list of its branches' first steps.
    pub term: Term,
    pub next: u32,
    /// Where `if`, `for` and `while` go when their condition holds, if not to `next`.
    pub inner: Option<u32>,
    /// The step as it is in the body, with any steps inside it.
    pub statement: Term,
    /// The step after that whole statement.
    after: u32,
    pub span: Span,
}

/// A link that is yet to be pointed at the step that follows.
enum Exit {
    Next(usize),
    After(usize),
}

struct Block {
    first: u32,
    exits: Vec<Exit>,
}

struct Compiler {
    steps: Vec<Step>,
    spans: std::vec::IntoIter<Span>,
    line: u32,
}

impl Compiler {
    fn link(&mut self, exits: Vec<Exit>, to: u32) {
        for exit in exits {
            match exit {
                Exit::Next(step) => self.steps[step].next = to,
                Exit::After(step) => self.steps[step].after = to,
            }
        }
    }

    fn block(&mut self, statements: &[Term]) -> Block {
        let mut block = Block { first: END, exits: Vec::new() };
        for statement in statements {
            let here = self.steps.len() as u32;
            let exits = self.statement(statement);
            self.link(std::mem::replace(&mut block.exits, exits), here);
            block.first = block.first.min(here);
        }
        block
    }

    /// Adds a step that is written in the source.
    fn push(&mut self, kind: StepKind, term: &Term, statement: &Term) -> usize {
        let span = self.spans.next().unwrap_or(Span { line: self.line, text: 0..0 });
        self.push_at(span, kind, term, statement)
    }

    fn push_at(&mut self, span: Span, kind: StepKind, term: &Term, statement: &Term) -> usize {
        let term = term.clone();
        let statement = statement.clone();
        self.steps.push(Step { kind, term, next: END, inner: None, statement, after: END, span });
        self.steps.len() - 1
    }

    fn statement(&mut self, statement: &Term) -> Vec<Exit> {
        let step = match (statement.op(), statement.args()) {
            (Op::Step(StepKind::If), _) => return self.conditional(statement),
            (Op::Step(kind @ (StepKind::ForkAll | StepKind::ForkAny)), _) => {
                self.fork(kind, statement)
            }
            (Op::Step(kind), [condition, body]) => {
                let test = self.push(kind, condition, statement);
                let inner = self.block(steps_of(body));
                self.link(inner.exits, test as u32);
                self.steps[test].inner =
                    Some(if inner.first == END { test as u32 } else { inner.first });
                test
            }
            (Op::Step(kind), [term]) => self.push(kind, term, statement),
            _ => self.push(StepKind::Do, statement, statement),
        };
        vec![Exit::Next(step), Exit::After(step)]
    }

    fn conditional(&mut self, statement: &Term) -> Vec<Exit> {
        let mut exits = Vec::new();
        let mut rest = statement.args();
        while let [condition, body, more @ ..] = rest {
            let test = self.push(StepKind::If, condition, statement);
            exits.push(Exit::After(test));
            let inner = self.block(steps_of(body));
            exits.extend(inner.exits);
            if inner.first != END {
                self.steps[test].inner = Some(inner.first);
            } else if !more.is_empty() {
                // An empty branch needs a step of its own from which to leave.
                let span = self.steps[test].span.clone();
                let empty = self.push_at(span, StepKind::Do, &Term::TRUE, &Term::TRUE);
                self.steps[test].inner = Some(empty as u32);
                exits.extend([Exit::Next(empty), Exit::After(empty)]);
            }
            let following = self.steps.len() as u32;
            if let [otherwise] = more {
                exits.extend(self.block(steps_of(otherwise)).exits);
            }
            if more.len() > 1 || self.steps.len() as u32 > following {
                self.steps[test].next = following;
            } else {
                exits.push(Exit::Next(test));
            }
            rest = more;
        }
        exits
    }

    fn fork(&mut self, kind: StepKind, statement: &Term) -> usize {
        let fork = self.push(kind, &Term::NIL, statement);
        let mut starts = Vec::new();
        for branch in statement.args() {
            starts.push(self.steps.len() as u32);
            let block = self.block(steps_of(branch));
            let span = self.steps[fork].span.clone();
            let join = self.push_at(span, StepKind::Join, &Term::TRUE, &Term::TRUE);
            self.link(block.exits, join as u32);
        }
        self.steps[fork].term = Term::list(starts);
        fork
    }
}
