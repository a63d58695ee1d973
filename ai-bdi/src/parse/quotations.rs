//! Code as a term, in braces: a trigger, a plan, a plan's body or a rule.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::Term;
use crate::plan::unlabelled;
use crate::term::Op;

impl Parser<'_> {
    pub(super) fn quotation(&mut self) -> Parsed<Term> {
        self.expect("{")?;
        let first_span = self.spans.len();
        let term = if self.holds_any(&[":-"]) {
            let head = self.subject()?;
            self.expect(":-")?;
            Term::operator(Op::Rule, [head, self.formula()?])
        } else if self.sees_plan() {
            self.plan_or_event()?
        } else {
            Term::operator(Op::Body, self.block()?)
        };
        // Its steps are not steps of the plan that it is written in.
        self.spans.truncate(first_span);
        self.expect("}")?;
        self.within_limits(term)
    }

    fn holds_any(&self, signs: &[&str]) -> bool {
        self.until_closed(self.next).any(|text| signs.contains(&text))
    }

    /// Whether the braces hold a plan or a trigger. `{+b}` is read as a trigger, which also serves
    /// where a body is expected.
    fn sees_plan(&self) -> bool {
        let second = self.ahead(1);
        let has_subject = matches!(second.kind, Kind::Word | Kind::Variable)
            || ["~", "::"].contains(&second.text);
        match self.peek().text {
            "@" | "^" => true,
            "+" | "-" => {
                ["!", "?"].contains(&second.text)
                    || self.holds_any(&[":", "<-"])
                    || has_subject && !self.holds_any(&[";", "|&|", "|||"])
            }
            _ => false,
        }
    }

    /// A plan, or an event if there is nothing but a trigger.
    pub(super) fn plan_or_event(&mut self) -> Parsed<Term> {
        let draft = self.plan()?;
        let term = draft.to_term();
        let is_event =
            draft.label == unlabelled() && draft.context_text.is_empty() && draft.body.is_empty();
        Ok(if is_event { term.args()[1].clone() } else { term })
    }
}
