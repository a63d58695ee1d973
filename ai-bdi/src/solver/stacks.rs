//! The stacks of a proof: the goals that are left, and the other ways to prove them.
//!
//! Each stack has two parts. The upper part borrows its goals from the program, which is fast. The
//! lower part, which was there when the proof last paused, refers to them by number. A pause moves
//! only the upper part down, so its cost does not grow with the depth of the proof.

use rustc_hash::FxHashMap;

use crate::Term;
use crate::beliefs::Beliefs;
use crate::bindings::Mark;

/// In [`Task::next`]: no task is left, so the formula is proved.
pub(super) const PROVED: u32 = u32::MAX;
/// In [`Task::next`]: the innermost negation or aggregate has a solution.
pub(super) const COLLECT: u32 = u32::MAX - 1;

/// A goal, and the position of the task that follows it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task<'p> {
    /// None for a goal that was made as the program ran. It is kept in the slot `base`, which
    /// backtracking frees.
    pub code: Option<&'p Term>,
    pub base: u32,
    pub next: u32,
}

/// The outcome of a goal is a task too, which fits in two registers where an enum would not.
impl Task<'_> {
    pub const FAILED: Self = Self { code: None, base: u32::MAX, next: PROVED };

    /// The goal holds, and the task at `next` follows.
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

/// The next belief to try, and the next way for its annotations to match.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cursor {
    #[cfg_attr(feature = "serde", serde(rename = "place"))]
    pub position: u32,
    pub skip: u32,
    /// The goal's first argument is known to have no key.
    pub is_unindexed: bool,
}

impl Cursor {
    pub const START: Self = Self { position: 0, skip: 0, is_unindexed: false };
}

/// What is left to try at a choice point. `T` names a table of beliefs: by position while the proof
/// runs, and by key while it is paused, as positions do not survive a save.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Alternative<T> {
    /// The task itself.
    Goal,
    Beliefs(T, Cursor),
    /// This table and all that follow it, for a goal that is a variable.
    Tables(T),
    /// The last of the proof's lists of values.
    Values,
    /// The formula of the innermost negation or aggregate has no more solutions.
    Exhausted,
}

/// Another way to prove a task, and the state to try it from.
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

/// The lower parts of the stacks.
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

/// The upper parts of the stacks.
#[derive(Debug, Default)]
pub(super) struct Stacks<'p> {
    tasks: Vec<Task<'p>>,
    pub choices: Vec<Choice<'p>>,
    /// The number of frozen tasks.
    floor: u32,
}

impl<'p> Stacks<'p> {
    /// Empty stacks that borrow nothing. Collecting in place keeps their memory.
    #[inline]
    pub fn recycled(self) -> Stacks<'static> {
        Stacks {
            tasks: self.tasks.into_iter().map_while(|_| None).collect(),
            choices: self.choices.into_iter().map_while(|_| None).collect(),
            floor: 0,
        }
    }

    pub fn stand_on(&mut self, frozen: &Frozen) {
        self.floor = frozen.tasks.len() as u32;
    }

    #[inline(always)]
    pub fn task_count(&self) -> u32 {
        self.floor + self.tasks.len() as u32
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

    /// The task at a position. The last is taken off, unless a choice point will come back to it.
    #[inline(always)]
    pub fn take_task(&mut self, index: u32, frozen: &Frozen, goals: &'p [Term]) -> Task<'p> {
        let Some(&task) = self.tasks.get(index.wrapping_sub(self.floor) as usize) else {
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
        if count < self.floor {
            frozen.tasks.truncate(count as usize);
            self.floor = count;
        }
        self.tasks.truncate((count - self.floor) as usize);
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

    /// Moves the upper parts down. Returns the goals that must be appended to `goals`.
    pub fn freeze(&mut self, frozen: &mut Frozen, goals: &[Term], beliefs: &Beliefs) -> Vec<Term> {
        // Goals are numbered by value, so that a save does not depend on addresses. Looking at the
        // address first only spares most of the hashing.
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
