//! Beliefs, rules, initial goals and plans.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::Term;
use crate::plan::{Draft, unlabelled};
use crate::program::Clause;
use crate::term::{DEFAULT_NAMESPACE, Op, Repr, Trigger};

/// What a file consists of, apart from directives.
pub(super) enum Item {
    /// A belief or a rule.
    Belief(Clause),
    Goal(Clause),
    Plan(Draft),
}

impl Parser<'_> {
    pub(super) fn item(&mut self) -> Parsed<Item> {
        self.names.clear();
        self.spans.clear();
        let start = self.peek();
        if ["@", "+", "-", "^"].contains(&start.text) {
            let mut draft = self.plan()?;
            if !self.eat(".") {
                return self.expected(if draft.body.is_empty() {
                    "`<-` or `.`"
                } else {
                    "`;` or `.`"
                });
            }
            draft.names = std::mem::take(&mut self.names);
            return Ok(Item::Plan(draft));
        }
        let item = if self.eat("!") {
            let head = self.head("a goal")?;
            Item::Goal(self.finished(head, None, start.line))
        } else {
            let head = self.head("a belief, a rule, a goal or a plan")?;
            // Jason gives this rule a meaning, so ignoring it would choose other plans in silence.
            if head.name() == "select__option" && head.args().len() == 4 {
                return Err((
                    start.at,
                    "choosing plans by `select__option` is not supported".into(),
                ));
            }
            let body = if self.eat(":-") { Some(self.formula()?) } else { None };
            Item::Belief(match body {
                None if head.is_ground() => self.finished(head, None, start.line),
                _ => self.rule(&head, body, start.line)?,
            })
        };
        self.expect(".").map(|()| item)
    }

    pub(super) fn finished(&self, head: Term, body: Option<Term>, line: u32) -> Clause {
        let takes_any = (0..).zip(head.args()).all(|(slot, arg)| *arg == Term::var(slot));
        let source = self.source.clone();
        Clause { head, body, takes_any, vars: self.names.len() as u32, source, line }
    }

    fn head(&mut self, what: &str) -> Parsed<Term> {
        let start = self.next;
        if self.peek().kind == Kind::Word || self.sees("~") || self.sees("::") {
            let head = self.literal()?;
            if head.key().is_some() {
                return Ok(head);
            }
        }
        self.next = start;
        self.expected(what)
    }

    /// Arithmetic in a rule's head needs the bindings of its body, so it moves to the body's end.
    fn rule(&mut self, head: &Term, body: Option<Term>, line: u32) -> Parsed<Clause> {
        let mut goals: Vec<Term> = body.into_iter().collect();
        let head = self.without_arithmetic(head, &mut goals)?;
        let last = goals.pop().unwrap_or_else(|| Term::atom("true"));
        let body =
            goals.into_iter().try_rfold(last, |rest, goal| self.operator("&", [goal, rest]))?;
        Ok(self.finished(head, Some(body), line))
    }

    fn without_arithmetic(&mut self, term: &Term, goals: &mut Vec<Term>) -> Parsed<Term> {
        let mut all = |terms: &mut dyn Iterator<Item = &Term>| {
            terms.map(|part| self.without_arithmetic(part, goals)).collect::<Parsed<Vec<_>>>()
        };
        Ok(match &term.0 {
            _ if !term.extent().lazy => term.clone(),
            Repr::Node(node) if node.op.is_expression() => {
                let value = self.variable("_")?;
                goals.push(self.operator("=", [value.clone(), term.clone()])?);
                value
            }
            Repr::Node(node) => {
                let args = all(&mut node.args.iter())?.into();
                let annots = self.without_arithmetic(&node.annots, goals)?;
                Term::node(node.name.clone(), node.op, node.negated, args, annots)
            }
            _ => Term::list_onto(all(&mut term.items())?.into_iter(), term.end().clone()),
        })
    }

    fn trigger(&mut self) -> Parsed<Trigger> {
        let start = self.peek();
        if !["+", "-", "^"].contains(&start.text) {
            return self.expected("`+`, `-` or `^`");
        }
        let mut sign = self.take().text.to_string();
        if self.sees("!") || self.sees("?") {
            sign += self.take().text;
        }
        let trigger = Trigger::ALL.into_iter().find(|trigger| trigger.sign() == sign);
        trigger.ok_or_else(|| (start.at, "a goal-state event is written `^!goal`".into()))
    }

    /// A literal, or a variable that stands for one.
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

    /// What follows `@`: a name, annotations, or both. In a plan term it may be a variable.
    fn label(&mut self) -> Parsed<Term> {
        let name = match self.peek().kind {
            Kind::Variable if self.nesting > 0 => return self.literal(),
            Kind::Word => Term::atom(self.take().text).in_namespace(&self.namespace),
            _ => unlabelled(),
        };
        if name != unlabelled() && !self.sees("[") {
            return Ok(name);
        }
        Ok(name.with_annots(self.as_data(|parser| parser.list(true))?))
    }

    /// A plan, up to its full stop. The names of its variables stay in the parser.
    pub(super) fn plan(&mut self) -> Parsed<Draft> {
        let label = if self.eat("@") { self.label()? } else { unlabelled() };
        let line = self.peek().line;
        let trigger = self.trigger()?;
        let head = self.subject()?;
        let mut draft = Draft { label, ..Draft::new(trigger, head, self.source.clone(), line) };
        if self.eat(":") {
            let start = self.peek();
            draft.context = self.formula()?;
            draft.context_text = self.since(start);
        }
        let first_span = self.spans.len();
        if self.eat("<-") {
            draft.body = self.block()?;
        }
        draft.spans = self.spans.split_off(first_span);
        self.within_limits(draft.to_term()).map(|_| draft)
    }
}
