//! Parses the top-level clauses of a file: beliefs, rules, initial goals and plans.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::Term;
use crate::plan::{Draft, unlabelled};
use crate::program::Clause;
use crate::term::{DEFAULT_NAMESPACE, Op, Repr, Trigger};

/// One top-level clause.
pub(super) enum Item {
    /// A belief or a rule.
    Belief(Clause),
    Goal(Clause),
    Plan(Draft),
}

impl Parser<'_> {
    /// Parses one clause, including its final period.
    pub(super) fn item(&mut self) -> Parsed<Item> {
        self.names.clear();
        self.spans.clear();
        let start = self.peek();
        if ["@", "+", "-", "^"].contains(&start.text) {
            let mut draft = self.plan()?;
            if !self.eat(".") {
                let expected = if draft.body.is_empty() { "`<-` or `.`" } else { "`;` or `.`" };
                return self.expected(expected);
            }
            draft.names = std::mem::take(&mut self.names);
            return Ok(Item::Plan(draft));
        }
        let item = if self.eat("!") {
            let head = self.head("a goal")?;
            Item::Goal(self.clause(head, None, start.line))
        } else {
            let head = self.head("a belief, a rule, a goal or a plan")?;
            // In Jason this rule overrides plan selection. Ignoring it would silently select
            // different plans.
            if head.name() == "select__option" && head.args().len() == 4 {
                return Err((
                    start.at,
                    "choosing plans by `select__option` is not supported".into(),
                ));
            }
            let body = if self.eat(":-") { Some(self.formula()?) } else { None };
            Item::Belief(match body {
                None if head.is_ground() => self.clause(head, None, start.line),
                _ => self.rule(&head, body, start.line)?,
            })
        };
        self.expect(".")?;
        Ok(item)
    }

    /// Builds a clause that uses the variables parsed so far.
    pub(super) fn clause(&self, head: Term, body: Option<Term>, line: u32) -> Clause {
        // A head whose arguments are distinct variables matches any call, so the prover can skip
        // unification.
        let takes_any = (0..).zip(head.args()).all(|(slot, arg)| *arg == Term::var(slot));
        let source = self.source.clone();
        Clause { head, body, takes_any, vars: self.names.len() as u32, source, line }
    }

    /// Parses the literal that starts a clause. `what` describes it in the error message.
    fn head(&mut self, what: &str) -> Parsed<Term> {
        let start = self.next;
        if self.peek().kind == Kind::Word || self.next_is("~") || self.next_is("::") {
            let head = self.literal()?;
            if head.key().is_some() {
                return Ok(head);
            }
        }
        self.next = start;
        self.expected(what)
    }

    /// Builds a rule. Arithmetic in the head needs the body's bindings, so it is moved to the end
    /// of the body: `f(X + 1) :- g(X)` becomes `f(V) :- g(X) & V = X + 1`.
    fn rule(&mut self, head: &Term, body: Option<Term>, line: u32) -> Parsed<Clause> {
        let mut goals: Vec<Term> = body.into_iter().collect();
        let head = self.hoist_arithmetic(head, &mut goals)?;
        let last = goals.pop().unwrap_or_else(|| Term::atom("true"));
        let body =
            goals.into_iter().try_rfold(last, |rest, goal| self.operator("&", [goal, rest]))?;
        Ok(self.clause(head, Some(body), line))
    }

    /// Replaces each expression in `term` with a new variable, and appends the unification that
    /// binds the variable to `goals`.
    fn hoist_arithmetic(&mut self, term: &Term, goals: &mut Vec<Term>) -> Parsed<Term> {
        let mut hoist_all = |terms: &mut dyn Iterator<Item = &Term>| {
            terms.map(|part| self.hoist_arithmetic(part, goals)).collect::<Parsed<Vec<_>>>()
        };
        Ok(match &term.0 {
            _ if !term.extent().lazy => term.clone(),
            Repr::Node(node) if node.op.is_expression() => {
                let value = self.variable("_")?;
                goals.push(self.operator("=", [value.clone(), term.clone()])?);
                value
            }
            Repr::Node(node) => {
                let args = hoist_all(&mut node.args.iter())?.into();
                let annots = self.hoist_arithmetic(&node.annots, goals)?;
                Term::node(node.name.clone(), node.op, node.negated, args, annots)
            }
            _ => Term::list_onto(hoist_all(&mut term.items())?.into_iter(), term.end().clone()),
        })
    }

    fn trigger(&mut self) -> Parsed<Trigger> {
        let start = self.peek();
        if !["+", "-", "^"].contains(&start.text) {
            return self.expected("`+`, `-` or `^`");
        }
        let mut sign = self.take().text.to_string();
        if self.next_is("!") || self.next_is("?") {
            sign += self.take().text;
        }
        let trigger = Trigger::ALL.into_iter().find(|trigger| trigger.sign() == sign);
        trigger.ok_or_else(|| (start.at, "a goal-state event is written `^!goal`".into()))
    }

    /// Parses the literal of a trigger, goal or belief change. It may be a variable.
    pub(super) fn subject(&mut self) -> Parsed<Term> {
        let start = self.peek();
        let literal = self.nested(Self::literal)?;
        match literal.op() {
            Op::Plain | Op::Marked
                if literal.is_pattern() && self.namespace != DEFAULT_NAMESPACE =>
            {
                Ok(Term::scoped(Term::atom(&self.namespace), literal))
            }
            Op::Plain | Op::Marked | Op::Scoped => Ok(literal),
            _ => Err((start.at, format!("`{}` cannot be a belief or a goal", start.text))),
        }
    }

    /// Parses the label after `@`: a name, annotations, or both. In a quoted plan it may be a
    /// variable.
    fn label(&mut self) -> Parsed<Term> {
        let name = match self.peek().kind {
            Kind::Variable if self.nesting > 0 => return self.literal(),
            Kind::Word => Term::atom(self.take().text).in_namespace(&self.namespace),
            _ => unlabelled(),
        };
        if name != unlabelled() && !self.next_is("[") {
            return Ok(name);
        }
        Ok(name.with_annots(self.as_data(|parser| parser.list(true))?))
    }

    /// Parses a plan without its final period. The variable names stay in `self.names`.
    pub(super) fn plan(&mut self) -> Parsed<Draft> {
        let label = if self.eat("@") { self.label()? } else { unlabelled() };
        let line = self.peek().line;
        let trigger = self.trigger()?;
        let head = self.subject()?;
        let mut draft = Draft { label, ..Draft::new(trigger, head, self.source.clone(), line) };
        if self.eat(":") {
            let start = self.peek();
            draft.context = self.formula()?;
            draft.context_text = self.range_from(start);
        }
        let first_span = self.spans.len();
        if self.eat("<-") {
            draft.body = self.block()?;
        }
        draft.spans = self.spans.split_off(first_span);
        self.within_limits(draft.to_term())?;
        Ok(draft)
    }
}
