//! A plan's body, as steps that each name the next.

use super::lexer::Token;
use super::{Parsed, Parser};
use crate::Term;
use crate::program::{Deed, END, Step};
use crate::term::Op;

/// Where a block begins, and the steps from which control leaves it.
struct Block {
    first: u32,
    exits: Vec<usize>,
}

fn link(steps: &mut [Step], exits: Vec<usize>, to: u32) {
    exits.into_iter().for_each(|exit| steps[exit].next = to);
}

impl Parser<'_> {
    /// Returns the first step.
    pub(super) fn body(&mut self, steps: &mut Vec<Step>) -> Parsed<u32> {
        let first = self.block(steps)?.first;
        // A leading `true` is the way to write no step at all.
        Ok(match steps.first() {
            Some(step) if step.deed == Deed::Do && step.term == Term::atom("true") => step.next,
            _ => first,
        })
    }

    fn block(&mut self, steps: &mut Vec<Step>) -> Parsed<Block> {
        let mut block = Block { first: END, exits: Vec::new() };
        while !self.sees(".") && !self.sees("}") {
            let (here, braced) =
                (steps.len() as u32, ["if", "for", "while"].contains(&self.peek().text));
            let exits = if braced { self.statement(steps)? } else { self.simple_step(steps)? };
            link(steps, std::mem::replace(&mut block.exits, exits), here);
            block.first = block.first.min(here);
            if !self.eat(";") && !braced {
                break;
            }
        }
        Ok(block)
    }

    fn push(&self, steps: &mut Vec<Step>, deed: Deed, term: Term, start: Token<'_>) -> usize {
        let text = self.since(start);
        steps.push(Step { deed, term, next: END, inner: None, line: start.line, text });
        steps.len() - 1
    }

    fn braces(&mut self, steps: &mut Vec<Step>) -> Parsed<Block> {
        self.expect("{")?;
        let block = self.nested(|parser| parser.block(steps))?;
        if self.eat("}") { Ok(block) } else { self.expected("`;` or `}`") }
    }

    /// `if`, `for` or `while`. Returns its exits.
    fn statement(&mut self, steps: &mut Vec<Step>) -> Parsed<Vec<usize>> {
        let mut exits = Vec::new();
        loop {
            let start = self.take();
            self.expect("(")?;
            let condition = self.formula()?;
            self.expect(")")?;
            let deed = match start.text {
                "for" => Deed::For,
                "while" => Deed::While,
                _ => Deed::If,
            };
            let test = self.push(steps, deed, condition, start);
            let inner = self.braces(steps)?;
            steps[test].inner = (inner.first != END).then_some(inner.first);
            if deed != Deed::If {
                link(steps, inner.exits, test as u32);
                steps[test].inner.get_or_insert(test as u32);
                return Ok(vec![test]);
            }
            exits.extend(inner.exits);
            let more = self.sees("elif") || self.sees("else");
            if more && steps[test].inner.is_none() {
                // An empty branch needs a step of its own from which to leave.
                steps[test].inner = Some(steps.len() as u32);
                exits.push(self.push(steps, Deed::Do, Term::atom("true"), start));
            }
            let following = steps.len() as u32;
            if self.sees("elif") || (self.eat("else") && self.sees("if")) {
                steps[test].next = following;
                continue;
            }
            let otherwise = if more { self.braces(steps)?.exits } else { Vec::new() };
            match otherwise.is_empty() {
                true => exits.push(test),
                false => steps[test].next = following,
            }
            exits.extend(otherwise);
            return Ok(exits);
        }
    }

    fn simple_step(&mut self, steps: &mut Vec<Step>) -> Parsed<Vec<usize>> {
        let start = self.peek();
        if ["!", "!!", "?", "+", "-"].contains(&start.text) {
            self.take();
        }
        let deed = match start.text {
            "!" => Deed::Achieve,
            "!!" => Deed::Spawn,
            "?" => Deed::Test,
            "+" if self.eat("+") => Deed::Add { apart: true, last: false },
            "+" => Deed::Add { apart: false, last: !self.eat("<") && self.eat(">") },
            "-" if self.eat("+") => Deed::Replace,
            "-" => Deed::Remove { apart: self.eat("-") },
            _ => Deed::Do,
        };
        self.step = Some(self.next).filter(|_| deed == Deed::Do);
        let term = match deed {
            Deed::Do | Deed::Test => self.formula()?,
            _ => self.subject()?,
        };
        let is_value = term.key().is_none() && term.op() == Op::Plain && !term.is_var();
        if is_value || term.op().is_expression() {
            let term = term.brief_with(&self.names);
            return Err((start.at, format!("`{term}` is a value, and cannot be a step")));
        }
        if start.text.contains('.')
            && let Some(Op::Control(_)) = leftmost(&term).filter(|op| *op != term.op())
        {
            return Err((start.at, format!("`{}` must be a step of its own", start.text)));
        }
        Ok(vec![self.push(steps, deed, term, start)])
    }
}

/// What a formula begins with.
fn leftmost(term: &Term) -> Option<Op> {
    match term.op() {
        Op::And | Op::Or | Op::Relation(_) => leftmost(term.args().first()?),
        op => Some(op),
    }
}
