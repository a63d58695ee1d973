//! The solutions of an internal action.

use super::Context;
use crate::Term;

/// The result of an internal action.
pub(crate) enum Solutions {
    /// One solution or none.
    Holds(bool),
    /// One solution for each value that unifies with the term.
    Each(Term, Values),
}

impl Solutions {
    /// Binds the first solution, if there is one.
    pub fn take_first<'c>(self, context: &mut impl Context<'c>) -> bool {
        match self {
            Self::Holds(holds) => holds,
            Self::Each(term, mut values) => values.unify_next(context, &term, 0) == Some(true),
        }
    }
}

/// A lazy sequence of candidate values, which can be saved in a paused proof.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Values {
    /// A list.
    Items(Term),
    Range(Range),
    /// Random draws from a list, or from 0 to 1, and the number of draws that remain.
    Draws(Option<Term>, u32),
}

impl Values {
    /// Unifies the term with the next matching value, and returns whether there was one. Returns
    /// `None` if the fuel falls below `pause_at` first.
    pub(super) fn unify_next<'c>(
        &mut self,
        context: &mut impl Context<'c>,
        term: &Term,
        pause_at: i64,
    ) -> Option<bool> {
        let mark = context.env().mark();
        while let Some(value) = self.next(context) {
            let env = context.env();
            if env.spend(1) && env.unify(term, 0, &value, 0) {
                return Some(true);
            }
            env.undo(mark);
            if env.fuel() < pause_at {
                return None;
            }
        }
        Some(false)
    }

    fn next<'c>(&mut self, context: &mut impl Context<'c>) -> Option<Term> {
        match self {
            Self::Range(range) => range.next(),
            Self::Items(list) => {
                let (head, tail) = list.split()?;
                let head = head.clone();
                *list = tail.clone();
                Some(head)
            }
            Self::Draws(options, left) => {
                *left = left.checked_sub(1)?;
                context.draw(options.as_ref())
            }
        }
    }
}

/// The numbers of a `.range`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Range {
    pub next: i64,
    pub last: i64,
    pub step: i64,
}

impl Range {
    /// Whether iterating would yield `value`. The step must not be 0.
    pub fn includes(&self, value: i64) -> bool {
        let bounds = if self.step < 0 { self.last..=self.next } else { self.next..=self.last };
        bounds.contains(&value) && (value - self.next) % self.step == 0
    }
}

impl Iterator for Range {
    type Item = Term;

    fn next(&mut self) -> Option<Term> {
        let in_range = if self.step < 0 { self.next >= self.last } else { self.next <= self.last };
        let value = in_range.then_some(self.next)?;
        self.next = value.saturating_add(self.step);
        Some(Term::number(value as f64))
    }
}
