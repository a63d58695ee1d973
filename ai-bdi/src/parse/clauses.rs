//! Beliefs, rules, initial goals and plans.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::Term;
use crate::program::{Clause, Code, END, Plan};
use crate::term::{Op, Repr, Trigger};

impl Parser<'_> {
    pub(super) fn clause(&mut self, code: &mut Code) -> Parsed<()> {
        self.names.clear();
        let start = self.peek();
        match start.text {
            "{" => {
                self.take();
                let name = self.peek().text;
                return self.mistake(match self.peek().kind {
                    Kind::Word => format!("directives (`{{ {name} … }}`) are not supported"),
                    _ => "plans within plans (`{ … }`) are not supported".into(),
                });
            }
            "@" | "+" | "-" => return self.plan().map(|plan| code.add_plan(plan)),
            "!" => {
                self.take();
                let head = self.head("a goal")?;
                code.goals.push(self.finished(head, None, start.line));
            }
            _ => {
                let head = self.head("a belief, a rule, a goal or a plan")?;
                let body = if self.eat(":-") { Some(self.formula()?) } else { None };
                if body.is_none() && head.is_ground() {
                    code.beliefs.push(self.finished(head, None, start.line));
                } else {
                    let rule = self.rule(&head, body, start.line)?;
                    code.beliefs.push(rule);
                }
            }
        }
        self.expect(".")
    }

    fn finished(&self, head: Term, body: Option<Term>, line: u32) -> Clause {
        let takes_any = (0..).zip(head.args()).all(|(slot, arg)| *arg == Term::var(slot));
        Clause { head, body, takes_any, vars: self.names.len() as u32, line }
    }

    fn head(&mut self, what: &str) -> Parsed<Term> {
        let start = self.next;
        if self.peek().kind == Kind::Word || self.sees("~") {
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
                let notes = self.without_arithmetic(&node.notes, goals)?;
                Term::node(node.name.clone(), node.op, node.negated, args, notes)
            }
            _ => Term::list_onto(all(&mut term.items())?.into_iter(), term.end().clone()),
        })
    }

    pub(super) fn trigger(&mut self) -> Parsed<(Trigger, Term)> {
        if !self.sees("+") && !self.sees("-") {
            return self.expected("`+` or `-`");
        }
        let removal = usize::from(self.take().text == "-");
        let kind = if self.eat("!") { 2 } else { 4 * usize::from(self.eat("?")) };
        Ok((Trigger::ALL[kind + removal], self.subject()?))
    }

    /// A literal, or a variable that stands for one.
    pub(super) fn subject(&mut self) -> Parsed<Term> {
        if self.sees("{") {
            return self.mistake("plan terms (`{ … }`) are not supported");
        }
        let start = self.peek();
        let literal = self.nested(Self::literal)?;
        match literal.op() {
            Op::Plain | Op::Marked => Ok(literal),
            _ => Err((start.at, format!("`{}` cannot be a belief or a goal", start.text))),
        }
    }

    fn plan(&mut self) -> Parsed<Plan> {
        let (mut label, mut atomic) = (None, false);
        if self.eat("@") {
            label = (self.peek().kind == Kind::Word).then(|| self.take().text.into());
            if label.is_none() || self.sees("[") {
                atomic = self.list(true)?.items().any(|note| note.as_text() == Some("atomic"));
            }
        }
        let line = self.peek().line;
        let (trigger, head) = self.trigger()?;
        let (mut context, mut context_text) = (None, 0..0);
        if self.eat(":") {
            let start = self.peek();
            context = Some(self.formula()?).filter(|context| *context != Term::atom("true"));
            context_text = self.since(start);
        }
        let (mut steps, mut first) = (Vec::new(), END);
        let has_body = self.eat("<-");
        if has_body {
            first = self.body(&mut steps)?;
        }
        if !self.eat(".") {
            return self.expected(if has_body { "`;` or `.`" } else { "`<-` or `.`" });
        }
        let names = std::mem::take(&mut self.names);
        Ok(Plan { label, atomic, trigger, head, context, context_text, steps, first, names, line })
    }
}
