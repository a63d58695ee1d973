//! Parses quoted code: a trigger, plan, plan body or rule written in braces, which becomes a term.
//!
//! The four forms can start with the same tokens, so the parser looks ahead to the closing brace to
//! tell them apart.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::Term;
use crate::plan::unlabelled;
use crate::term::Op;

impl Parser<'_> {
    pub(super) fn quotation(&mut self) -> Parsed<Term> {
        self.expect("{")?;
        let first_span = self.spans.len();
        let term = if self.contains_any(&[":-"]) {
            let head = self.subject()?;
            self.expect(":-")?;
            Term::operator(Op::Rule, [head, self.formula()?])
        } else if self.next_is_plan() {
            self.plan_or_event()?
        } else {
            Term::operator(Op::Body, self.block()?)
        };
        // Quoted steps are data, and not steps of the enclosing plan.
        self.spans.truncate(first_span);
        self.expect("}")?;
        self.within_limits(term)
    }

    /// Whether one of `symbols` occurs before the closing brace, outside nested brackets.
    fn contains_any(&self, symbols: &[&str]) -> bool {
        self.top_level_tokens(self.next).any(|text| symbols.contains(&text))
    }

    /// Whether the braces enclose a plan or a trigger. The ambiguous `{+b}` is parsed as a trigger,
    /// which is also accepted where a body is expected.
    fn next_is_plan(&self) -> bool {
        let second = self.peek_ahead(1);
        let has_subject = matches!(second.kind, Kind::Word | Kind::Variable)
            || ["~", "::"].contains(&second.text);
        match self.peek().text {
            "@" | "^" => true,
            "+" | "-" => {
                ["!", "?"].contains(&second.text)
                    || self.contains_any(&[":", "<-"])
                    || has_subject && !self.contains_any(&[";", "|&|", "|||"])
            }
            _ => false,
        }
    }

    /// Parses a plan. If it has no label, context or body, returns only its trigger.
    pub(super) fn plan_or_event(&mut self) -> Parsed<Term> {
        let draft = self.plan()?;
        let term = draft.to_term();
        let is_event =
            draft.label == unlabelled() && draft.context_text.is_empty() && draft.body.is_empty();
        Ok(if is_event { term.args()[1].clone() } else { term })
    }
}
