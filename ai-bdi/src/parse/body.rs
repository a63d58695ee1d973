//! Parses plan bodies. Each step becomes one term, and its source location is added to
//! `Parser::spans`.

use super::lexer::{Kind, Token};
use super::{Parsed, Parser};
use crate::plan::Span;
use crate::term::{Op, StepKind};
use crate::{Term, stdlib};

/// The statements that end in a braced block, after which the semicolon is optional.
const BLOCK_KEYWORDS: [&str; 3] = ["if", "for", "while"];

impl Parser<'_> {
    /// Parses a sequence of steps, up to the end of the plan or a closing bracket.
    pub(super) fn block(&mut self) -> Parsed<Vec<Term>> {
        let mut steps = Vec::new();
        while ![".", "}", ")", ""].contains(&self.peek().text) {
            let is_braced = BLOCK_KEYWORDS.contains(&self.peek().text);
            if is_braced {
                steps.push(self.control_statement()?);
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
        Span { line: start.line, text: self.range_from(start) }
    }

    fn braced_block(&mut self) -> Parsed<Term> {
        self.expect("{")?;
        let steps = self.nested(Self::block)?;
        if self.eat("}") {
            Ok(Term::operator(Op::Body, steps))
        } else {
            self.expected("`;` or `}`")
        }
    }

    /// Parses `if`, `for` or `while`. The term's arguments alternate between conditions and bodies;
    /// a final `else` adds a body without a condition.
    fn control_statement(&mut self) -> Parsed<Term> {
        // The caller has checked that the keyword is one of `BLOCK_KEYWORDS`.
        let kind = StepKind::of(self.peek().text).unwrap_or(StepKind::If);
        let mut args = Vec::new();
        loop {
            let start = self.take();
            self.expect("(")?;
            args.push(self.formula()?);
            self.expect(")")?;
            self.spans.push(self.span(start));
            args.push(self.braced_block()?);
            if kind == StepKind::If && self.eat("else") {
                if self.next_is("if") {
                    continue;
                }
                args.push(self.braced_block()?);
            } else if kind == StepKind::If && self.next_is("elif") {
                continue;
            }
            return self.within_limits(Term::operator(Op::Step(kind), args));
        }
    }

    /// Parses branches joined by `|||` or by `|&|`, which has higher precedence. If there is only
    /// one branch, returns its steps without a fork.
    fn fork(&mut self, kind: StepKind) -> Parsed<Vec<Term>> {
        let start = self.peek();
        let first_span = self.spans.len();
        let branch = |parser: &mut Self| match kind {
            StepKind::ForkAny => parser.fork(StepKind::ForkAll),
            _ => parser.group(),
        };
        let first = branch(self)?;
        if !self.next_is(kind.name()) {
            return Ok(first);
        }
        let mut branches = vec![Term::operator(Op::Body, first)];
        while self.eat(kind.name()) {
            branches.push(Term::operator(Op::Body, branch(self)?));
        }
        // Spans are in pre-order, so the fork's span goes before those of its branches.
        self.spans.insert(first_span, self.span(start));
        Ok(vec![self.within_limits(Term::operator(Op::Step(kind), branches))?])
    }

    /// Parses one step, or a sequence of steps in parentheses.
    fn group(&mut self) -> Parsed<Vec<Term>> {
        if !self.next_is_group() {
            return Ok(vec![self.simple_step()?]);
        }
        self.take();
        let steps = self.nested(Self::block)?;
        self.expect(")")?;
        Ok(steps)
    }

    /// Whether the next parentheses enclose steps, as in `(a; b)`, and not arithmetic or a formula.
    /// They do if they start with syntax that only a step has, or contain a step separator.
    fn next_is_group(&self) -> bool {
        let is_open = |count: &usize| self.peek_ahead(*count).text == "(";
        let depth = (0..super::MAX_NESTING as usize).take_while(is_open).count();
        let first = self.peek_ahead(depth).text;
        let second = self.peek_ahead(depth + 1);
        // `(-b)` removes a belief, but `(-X)` and `(-math.pi)` are arithmetic.
        let changes_belief = ["+", "-"].contains(&first)
            && (["+", "-", "<", ">", "~", "{", "::"].contains(&second.text)
                || second.kind == Kind::Word && !second.text.contains('.'));
        let has_separator = |level| {
            self.top_level_tokens(self.next + level).any(|text| [";", "|&|", "|||"].contains(&text))
        };
        depth > 0
            && (["!", "!!", "?"].contains(&first)
                || BLOCK_KEYWORDS.contains(&first)
                || changes_belief
                || (1..=depth).any(has_separator))
    }

    /// Parses a goal, a belief change, an action or a formula.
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
            // `+<b` means the same as `+b`, so this guard consumes the `<` and falls through.
            "+" if !self.eat("<") && self.eat(">") => StepKind::AddLast,
            "+" => StepKind::Add,
            "-" if self.eat("+") => StepKind::Replace,
            "-" if self.eat("-") => StepKind::RemoveApart,
            "-" => StepKind::Remove,
            _ => StepKind::Do,
        };
        self.step = (kind == StepKind::Do).then_some(self.next);
        let term = match kind {
            StepKind::Do | StepKind::Test => self.formula()?,
            StepKind::Add | StepKind::AddLast | StepKind::Remove if self.next_is("{") => {
                self.nested(Self::quotation)?
            }
            _ => self.subject()?,
        };
        let is_value = term.key().is_none() && term.op() == Op::Plain && !term.is_var();
        if is_value || term.op().is_expression() {
            let term = term.brief_with(&self.names);
            return Err((start.at, format!("`{term}` is a value, and cannot be a step")));
        }
        if leftmost_op(&term) != term.op() && stdlib::is_step_only(leftmost_op(&term)) {
            return Err((start.at, format!("`{}` must be a step of its own", start.text)));
        }
        self.spans.push(self.span(start));
        Ok(if kind == StepKind::Do { term } else { Term::operator(Op::Step(kind), [term]) })
    }
}

/// Returns the operator of a formula's leftmost operand.
fn leftmost_op(term: &Term) -> Op {
    match term.op() {
        Op::And | Op::Or | Op::Relation(_) => leftmost_op(&term.args()[0]),
        op => op,
    }
}
