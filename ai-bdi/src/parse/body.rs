//! A plan's body, as a term for each statement.

use super::lexer::{Kind, Token};
use super::{Parsed, Parser};
use crate::plan::Span;
use crate::term::{Op, StepKind};
use crate::{Term, stdlib};

const BRACED: [&str; 3] = ["if", "for", "while"];

impl Parser<'_> {
    /// Statements, up to the end of the plan or a closing bracket.
    pub(super) fn block(&mut self) -> Parsed<Vec<Term>> {
        let mut steps = Vec::new();
        while ![".", "}", ")", ""].contains(&self.peek().text) {
            let is_braced = BRACED.contains(&self.peek().text);
            if is_braced {
                steps.push(self.statement()?);
            } else {
                steps.extend(self.fork(StepKind::ForkAny)?);
            }
            if !self.eat(";") && !is_braced {
                break;
            }
        }
        Ok(steps)
    }

    fn span(&self, start: Token<'_>) -> Span {
        Span { line: start.line, text: self.since(start) }
    }

    fn braces(&mut self) -> Parsed<Term> {
        self.expect("{")?;
        let steps = self.nested(Self::block)?;
        if self.eat("}") {
            Ok(Term::operator(Op::Body, steps))
        } else {
            self.expected("`;` or `}`")
        }
    }

    /// `if`, `for` or `while`.
    fn statement(&mut self) -> Parsed<Term> {
        let kind = StepKind::of(self.peek().text).unwrap_or(StepKind::If);
        let mut args = Vec::new();
        loop {
            let start = self.take();
            self.expect("(")?;
            args.push(self.formula()?);
            self.expect(")")?;
            self.spans.push(self.span(start));
            args.push(self.braces()?);
            if kind == StepKind::If && self.eat("else") {
                if self.sees("if") {
                    continue;
                }
                args.push(self.braces()?);
            } else if kind == StepKind::If && self.sees("elif") {
                continue;
            }
            return self.within_limits(Term::operator(Op::Step(kind), args));
        }
    }

    /// Branches joined by `|||` or by `|&|`, which binds more tightly. A single branch is returned
    /// as its steps.
    fn fork(&mut self, kind: StepKind) -> Parsed<Vec<Term>> {
        let start = self.peek();
        let first_span = self.spans.len();
        let branch = |parser: &mut Self| match kind {
            StepKind::ForkAny => parser.fork(StepKind::ForkAll),
            _ => parser.group(),
        };
        let first = branch(self)?;
        if !self.sees(kind.name()) {
            return Ok(first);
        }
        let mut branches = vec![Term::operator(Op::Body, first)];
        while self.eat(kind.name()) {
            branches.push(Term::operator(Op::Body, branch(self)?));
        }
        self.spans.insert(first_span, self.span(start));
        Ok(vec![self.within_limits(Term::operator(Op::Step(kind), branches))?])
    }

    /// One step, or steps in parentheses.
    fn group(&mut self) -> Parsed<Vec<Term>> {
        if !self.sees_group() {
            return Ok(vec![self.simple_step()?]);
        }
        self.take();
        let steps = self.nested(Self::block)?;
        self.expect(")").map(|()| steps)
    }

    /// Whether the next tokens open parentheses that hold steps, and not a formula.
    fn sees_group(&self) -> bool {
        let is_open = |count: &usize| self.ahead(*count).text == "(";
        let depth = (0..super::MAX_NESTING as usize).take_while(is_open).count();
        let first = self.ahead(depth).text;
        let second = self.ahead(depth + 1);
        let changes_belief = ["+", "-"].contains(&first)
            && (["+", "-", "<", ">", "~", "{", "::"].contains(&second.text)
                || second.kind == Kind::Word && !second.text.contains('.'));
        let has_separator = |level| {
            self.until_closed(self.next + level).any(|text| [";", "|&|", "|||"].contains(&text))
        };
        depth > 0
            && (["!", "!!", "?"].contains(&first)
                || BRACED.contains(&first)
                || changes_belief
                || (1..=depth).any(has_separator))
    }

    fn simple_step(&mut self) -> Parsed<Term> {
        let start = self.peek();
        if ["!", "!!", "?", "+", "-"].contains(&start.text) {
            self.take();
        }
        let kind = match start.text {
            "!" => StepKind::Achieve,
            "!!" => StepKind::Spawn,
            "?" => StepKind::Test,
            "+" if self.eat("+") => StepKind::AddApart,
            "+" if !self.eat("<") && self.eat(">") => StepKind::AddLast,
            "+" => StepKind::Add,
            "-" if self.eat("+") => StepKind::Replace,
            "-" if self.eat("-") => StepKind::RemoveApart,
            "-" => StepKind::Remove,
            _ => StepKind::Do,
        };
        self.step = Some(self.next).filter(|_| kind == StepKind::Do);
        let term = match kind {
            StepKind::Do | StepKind::Test => self.formula()?,
            StepKind::Add | StepKind::AddLast | StepKind::Remove if self.sees("{") => {
                self.nested(Self::quotation)?
            }
            _ => self.subject()?,
        };
        let is_value = term.key().is_none() && term.op() == Op::Plain && !term.is_var();
        if is_value || term.op().is_expression() {
            let term = term.brief_with(&self.names);
            return Err((start.at, format!("`{term}` is a value, and cannot be a step")));
        }
        if leftmost(&term) != term.op() && stdlib::is_step_only(leftmost(&term)) {
            return Err((start.at, format!("`{}` must be a step of its own", start.text)));
        }
        self.spans.push(self.span(start));
        Ok(if kind == StepKind::Do { term } else { Term::operator(Op::Step(kind), [term]) })
    }
}

/// What a formula begins with.
fn leftmost(term: &Term) -> Op {
    match term.op() {
        Op::And | Op::Or | Op::Relation(_) => leftmost(&term.args()[0]),
        op => op,
    }
}
