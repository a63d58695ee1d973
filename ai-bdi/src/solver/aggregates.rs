//! Gathers the solutions of the formula in a negation, or in an aggregate such as `.findall`.

use super::Context;
use super::evaluate::Evaluator;
use crate::Term;
use crate::bindings::{Bindings, Renamer};
use crate::error::Fault;
use crate::term::{Aggregate, MAX_SIZE, Op};

/// The solutions so far of one negation or aggregate. The field names are part of the save format.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Collector {
    /// The term to copy from each solution, if any, and the base of its variables.
    template: Option<(Term, u32)>,
    /// Whether one solution is enough.
    pub stops_at_first: bool,
    /// The heights of the stacks of choice points and of values, its own choice point included.
    pub choices: u32,
    pub values: u32,
    /// The number of slots that existed before the formula started.
    kept: u32,
    /// The number of slots that the copies need. Variables introduced by a solution are renamed to
    /// new slots, because backtracking frees the original ones.
    end: u32,
    count: u64,
    /// The total size of `found`, in term nodes.
    size: u64,
    found: Vec<Term>,
}

/// The indices of the formula and the result among the arguments of a negation or an aggregate.
pub(super) struct ArgumentPositions {
    pub formula: usize,
    pub result: usize,
}

pub(super) fn argument_positions(op: Op) -> ArgumentPositions {
    match op {
        Op::Not | Op::Aggregate(Aggregate::Count) => ArgumentPositions { formula: 0, result: 1 },
        Op::Aggregate(Aggregate::Eval) => ArgumentPositions { formula: 1, result: 0 },
        _ => ArgumentPositions { formula: 1, result: 2 },
    }
}

impl Collector {
    #[inline]
    pub fn new(call: &Term, base: u32, kept: u32, choices: u32, values: u32) -> Self {
        Self {
            template: (call.args().len() == 3).then(|| (call.args()[0].clone(), base)),
            stops_at_first: matches!(
                call.op(),
                Op::Not | Op::Aggregate(Aggregate::Eval | Aggregate::First)
            ),
            choices,
            values,
            kept,
            end: kept,
            count: 0,
            size: 0,
            found: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Records the current solution.
    #[inline]
    pub fn add<'c>(&mut self, context: &mut impl Context<'c>) {
        self.count = self.count.saturating_add(1);
        let Some((template, base)) = &self.template else { return };
        let mut names = Renamer::new(self.kept, self.end);
        let item = if template.extent().calls {
            let value = Evaluator::new(context).resolve(template, *base);
            context.env().copy(&value, 0, &mut names)
        } else {
            context.env().copy(template, *base, &mut names)
        };
        self.end = names.end();
        self.size = self.size.saturating_add(item.size());
        if self.size > MAX_SIZE.into() {
            context.env().stop(Fault::limit(MAX_SIZE, "parts in a term"));
        }
        self.found.push(item);
    }

    /// Returns the aggregate's result, or `None` if it has none. The formula's bindings must
    /// already be undone.
    pub fn finish(self, aggregate: Aggregate, env: &mut Bindings) -> Option<Term> {
        env.reserve(self.end.saturating_sub(self.kept).min(MAX_SIZE));
        env.spend(self.size.min(MAX_SIZE.into()) / 4);
        let mut found = self.found.into_iter();
        let result = match aggregate {
            Aggregate::Count => Term::number(self.count as f64),
            Aggregate::Eval if self.count > 0 => Term::TRUE,
            Aggregate::Eval => Term::FALSE,
            Aggregate::FindAll => Term::list_onto(found, Term::NIL),
            Aggregate::SetOf => Term::set_onto(found, Term::NIL),
            Aggregate::Min => found.min()?,
            Aggregate::Max => found.max()?,
            Aggregate::First => {
                let value = found.next().filter(|value| value.as_number().is_some());
                if value.is_none() {
                    let message = "the rule of a registered function gives no number";
                    env.stop(Fault::new("arithmetic_error", message));
                }
                value?
            }
        };
        Some(env.within_limits(result))
    }
}
