//! The two stacks of a proof: pending goals (tasks) and choice points.
//!
//! Each stack has two parts. The upper, live part borrows its goals from the program, which is
//! fast. The lower, frozen part holds what was on the stack when the proof last paused, and refers
//! to goals by index so that it can be saved. A pause freezes only the live part, so its cost does
//! not grow with the depth of the proof.

use rustc_hash::FxHashMap;

use crate::Term;
use crate::beliefs::Beliefs;
use crate::bindings::Mark;

/// In [`Task::next`]: no task is left, so the formula is proved.
pub(super) const PROVED: u32 = u32::MAX;
/// In [`Task::next`]: the innermost negation or aggregate has a solution.
pub(super) const COLLECT: u32 = u32::MAX - 1;

/// A goal and its continuation: `next` is the stack index of the task that follows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task<'p> {
    /// The goal, or `None` if it was built at run time. Such a goal is stored in the slot `base`,
    /// which backtracking frees.
    pub code: Option<&'p Term>,
    pub base: u32,
    pub next: u32,
}

/// Success and failure are encoded as tasks with a sentinel `base`. A task fits in two registers,
/// where an enum around it would not.
impl Task<'_> {
    pub const FAILED: Self = Self { code: None, base: u32::MAX, next: PROVED };

    /// The result of a goal that succeeded: continue with the task at `next`.
    #[inline(always)]
    pub fn done(next: u32) -> Self {
        Self { code: None, base: u32::MAX - 1, next }
    }

    #[inline(always)]
    pub fn done_if(holds: bool, next: u32) -> Self {
        if holds { Self::done(next) } else { Self::FAILED }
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

/// Where to resume in a belief table: the next belief, and how many matches of its annotations to
/// skip.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cursor {
    #[cfg_attr(feature = "serde", serde(rename = "place"))]
    pub position: u32,
    pub skip: u32,
    /// Whether the goal's first argument is known to have no index key.
    pub is_unindexed: bool,
}

impl Cursor {
    pub const START: Self = Self { position: 0, skip: 0, is_unindexed: false };
}

/// What remains to try at a choice point. `T` identifies a belief table: by index while the proof
/// runs, and by key while it is paused, because indices change when a save is loaded.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Alternative<T> {
    /// Prove the choice point's own task.
    Goal,
    Beliefs(T, Cursor),
    /// This table and all that follow it, for a goal that is a variable.
    Tables(T),
    /// The remaining values on top of `State::values`.
    Values,
    /// The formula of the innermost negation or aggregate has no more solutions.
    Exhausted,
}

/// A choice point: an alternative, with the bindings mark and task stack height to restore first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice<'p> {
    pub task: Task<'p>,
    pub alternative: Alternative<u32>,
    pub mark: Mark,
    pub tasks: u32,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct FrozenTask {
    /// A position among the paused proof's goals.
    code: Option<u32>,
    base: u32,
    next: u32,
}

impl FrozenTask {
    fn thaw(self, goals: &[Term]) -> Task<'_> {
        let code = self.code.and_then(|position| goals.get(position as usize));
        Task { code, base: self.base, next: self.next }
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct FrozenChoice {
    task: FrozenTask,
    alternative: Alternative<u64>,
    mark: Mark,
    tasks: u32,
}

/// The frozen, lower parts of the stacks.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Frozen {
    tasks: Vec<FrozenTask>,
    choices: Vec<FrozenChoice>,
}

impl Frozen {
    #[inline]
    pub fn clear(&mut self) {
        self.tasks.clear();
        self.choices.clear();
    }

    #[cold]
    pub fn pop_choice<'p>(&mut self, goals: &'p [Term], beliefs: &Beliefs) -> Option<Choice<'p>> {
        let FrozenChoice { task, alternative, mark, tasks } = self.choices.pop()?;
        let alternative = match alternative {
            Alternative::Beliefs(key, cursor) => Alternative::Beliefs(
                beliefs.table(key).map_or(u32::MAX, |table| table as u32),
                cursor,
            ),
            Alternative::Tables(key) => {
                Alternative::Tables(beliefs.tables.partition_point(|table| table.key < key) as u32)
            }
            Alternative::Goal => Alternative::Goal,
            Alternative::Values => Alternative::Values,
            Alternative::Exhausted => Alternative::Exhausted,
        };
        Some(Choice { task: task.thaw(goals), alternative, mark, tasks })
    }
}

/// The live, upper parts of the stacks.
#[derive(Debug, Default)]
pub(super) struct Stacks<'p> {
    tasks: Vec<Task<'p>>,
    pub choices: Vec<Choice<'p>>,
    /// The number of frozen tasks.
    frozen_count: u32,
}

impl<'p> Stacks<'p> {
    /// Empties the stacks and erases their lifetime. The standard library collects a vector's own
    /// iterator in place, so the allocations are reused without `unsafe`.
    #[inline]
    pub fn recycled(self) -> Stacks<'static> {
        Stacks {
            tasks: self.tasks.into_iter().map_while(|_| None).collect(),
            choices: self.choices.into_iter().map_while(|_| None).collect(),
            frozen_count: 0,
        }
    }

    pub fn set_frozen_base(&mut self, frozen: &Frozen) {
        self.frozen_count = frozen.tasks.len() as u32;
    }

    #[inline(always)]
    pub fn task_count(&self) -> u32 {
        self.frozen_count + self.tasks.len() as u32
    }

    #[inline(always)]
    pub fn choice_count(&self, frozen: &Frozen) -> u32 {
        (frozen.choices.len() + self.choices.len()) as u32
    }

    /// Returns the task's position.
    #[inline(always)]
    pub fn push_task(&mut self, task: Task<'p>) -> u32 {
        self.tasks.push(task);
        self.task_count() - 1
    }

    /// Returns the task at `index`. The top task is popped unless a choice point still needs it, so
    /// deterministic recursion does not grow the stack.
    #[inline(always)]
    pub fn take_task(&mut self, index: u32, frozen: &Frozen, goals: &'p [Term]) -> Task<'p> {
        let Some(&task) = self.tasks.get(index.wrapping_sub(self.frozen_count) as usize) else {
            return frozen.tasks.get(index as usize).map_or(Task::FAILED, |task| task.thaw(goals));
        };
        if index + 1 == self.task_count()
            && self.choices.last().is_none_or(|choice| choice.tasks <= index)
        {
            self.tasks.pop();
        }
        task
    }

    #[inline(always)]
    pub fn truncate_tasks(&mut self, count: u32, frozen: &mut Frozen) {
        if count < self.frozen_count {
            frozen.tasks.truncate(count as usize);
            self.frozen_count = count;
        }
        self.tasks.truncate((count - self.frozen_count) as usize);
    }

    /// Removes all but the first `count` choice points.
    pub fn cut(&mut self, count: u32, frozen: &mut Frozen) {
        frozen.choices.truncate(count as usize);
        self.choices.truncate(count as usize - frozen.choices.len());
    }

    #[inline(always)]
    pub fn push_choice(&mut self, task: Task<'p>, alternative: Alternative<u32>, mark: Mark) {
        self.choices.push(Choice { task, alternative, mark, tasks: self.task_count() });
    }

    /// Moves the live parts into `frozen`. Returns the goals that must be appended to `goals`.
    pub fn freeze(&mut self, frozen: &mut Frozen, goals: &[Term], beliefs: &Beliefs) -> Vec<Term> {
        // Goals are numbered by value, so that a save does not depend on addresses. The lookup by
        // address is only a cache that avoids most of the hashing.
        let mut by_value: FxHashMap<&Term, u32> = goals.iter().zip(0..).collect();
        let mut by_address: FxHashMap<*const Term, u32> = FxHashMap::default();
        let mut new_goals = Vec::new();
        let mut freeze = |task: Task<'p>| {
            let code = task.code.map(|goal| {
                *by_address.entry(goal).or_insert_with(|| {
                    *by_value.entry(goal).or_insert_with(|| {
                        new_goals.push(goal.clone());
                        (goals.len() + new_goals.len() - 1) as u32
                    })
                })
            });
            FrozenTask { code, base: task.base, next: task.next }
        };
        frozen.tasks.extend(self.tasks.drain(..).map(&mut freeze));
        let key =
            |table: u32| beliefs.tables.get(table as usize).map_or(u64::MAX, |table| table.key);
        for Choice { task, alternative, mark, tasks } in self.choices.drain(..) {
            let alternative = match alternative {
                Alternative::Beliefs(table, cursor) => Alternative::Beliefs(key(table), cursor),
                Alternative::Tables(table) => Alternative::Tables(key(table)),
                Alternative::Goal => Alternative::Goal,
                Alternative::Values => Alternative::Values,
                Alternative::Exhausted => Alternative::Exhausted,
            };
            frozen.choices.push(FrozenChoice { task: freeze(task), alternative, mark, tasks });
        }
        new_goals
    }
}
