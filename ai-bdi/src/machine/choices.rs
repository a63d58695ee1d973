//! The stacks of a proof: the goals that are left, and the other ways to prove them.

use super::Machine;
use crate::Term;
use crate::bindings::Mark;
use crate::intention::Range;

/// No task is left: the formula is proved.
pub(super) const PROVED: u32 = u32::MAX;

/// A goal, and the place of the task that follows it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task<'a> {
    /// None for a goal that was made as the program ran. It is kept in the slot `base`, which
    /// backtracking frees.
    pub code: Option<&'a Term>,
    pub base: u32,
    pub next: u32,
}

/// What came of a goal is a task too, which fits in two registers where an enum would not.
impl Task<'_> {
    pub const FAILED: Self = Self { code: None, base: u32::MAX, next: PROVED };

    /// The goal holds, and the task at `next` follows.
    #[inline(always)]
    pub fn done(next: u32) -> Self {
        Self { code: None, base: u32::MAX - 1, next }
    }

    #[inline(always)]
    pub fn is_done(self) -> bool {
        self.base == u32::MAX - 1
    }

    #[inline(always)]
    pub fn has_failed(self) -> bool {
        self.base == u32::MAX
    }
}

/// Values that a term is to be unified with, one solution each.
#[derive(Clone, Debug)]
pub(super) enum Values {
    /// A list.
    Items(Term),
    Range(Range),
    /// So many draws, from a list or from 0 to 1.
    Draws(Option<Term>, u32),
}

/// The next belief to try, and the next way for its annotations to match.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    pub table: u32,
    pub place: u32,
    pub skip: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Way {
    Goal,
    Beliefs(Cursor),
    /// The last of [`Stacks::values`].
    Values,
}

/// Another way to prove a task, and the state to try it from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice<'a> {
    pub task: Task<'a>,
    pub way: Way,
    pub mark: Mark,
    pub tasks: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stacks<'a> {
    pub tasks: Vec<Task<'a>>,
    pub choices: Vec<Choice<'a>>,
    pub values: Vec<Values>,
}

impl<'a> Stacks<'a> {
    /// Empty stacks that borrow nothing. Collecting in place keeps their memory.
    pub fn recycled(self) -> Stacks<'static> {
        Stacks {
            tasks: self.tasks.into_iter().map_while(|_| None).collect(),
            choices: self.choices.into_iter().map_while(|_| None).collect(),
            values: self.values,
        }
    }

    /// The task at a place. The last is taken off, unless a choice will come back to it.
    #[inline(always)]
    pub fn take_task(&mut self, index: u32) -> Task<'a> {
        let task = self.tasks[index as usize];
        if index as usize + 1 == self.tasks.len()
            && self.choices.last().is_none_or(|choice| choice.tasks <= index)
        {
            self.tasks.pop();
        }
        task
    }

    #[inline(always)]
    pub fn keep(&mut self, task: Task<'a>, way: Way, mark: Mark) {
        self.choices.push(Choice { task, way, mark, tasks: self.tasks.len() as u32 });
    }
}

impl Machine<'_> {
    /// Unifies the term with the next of the values that it matches.
    pub(super) fn unify_next(&mut self, term: &Term, values: &mut Values) -> bool {
        let mark = self.env.mark();
        while self.env.spend(1) {
            let value = match values {
                Values::Range(range) => range.next(),
                Values::Items(list) => {
                    let split = list.split().map(|(head, tail)| (head.clone(), tail.clone()));
                    split.map(|(head, tail)| {
                        *list = tail;
                        head
                    })
                }
                Values::Draws(_, 0) => None,
                Values::Draws(options, left) => {
                    *left -= 1;
                    self.draw_from(options.as_ref())
                }
            };
            match value {
                None => break,
                Some(value) if self.env.unify(term, 0, &value, 0) => return true,
                Some(_) => self.env.undo(mark),
            }
        }
        false
    }
}
