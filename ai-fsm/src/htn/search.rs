//! Depth-first decomposition with chronological backtracking.
//!
//! The search uses explicit stacks, so that it can pause at any step and recursion in a domain cannot
//! overflow the call stack.

use super::{Rules, Subtask};
use crate::planning::model::{Failure, Model};
use crate::planning::{Outcome, Plan, Snapshot, Unmet};

/// One use of a method in a plan.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Decomposition {
    pub method: u16,
    /// The steps of the plan that it produced are `first_step..end_step`.
    pub first_step: u32,
    end_step: u32,
    /// The number of decompositions nested inside it, which follow it in the record.
    descendants: u32,
}

/// Whether the record `new` uses a preferred method at its first difference from `old`. Tasks that
/// were finished before step `progress` of the old plan are left out: a better way to do what is
/// already done is no reason to start again.
pub(crate) fn is_preferred(new: &[Decomposition], old: &[Decomposition], progress: usize) -> bool {
    let mut new = new.iter();
    let mut old = old.iter();
    while let (Some(candidate), Some(current)) = (new.next(), old.next()) {
        if (current.first_step as usize) < progress && current.end_step as usize <= progress {
            new = new.as_slice().get(candidate.descendants as usize..).unwrap_or_default().iter();
            old = old.as_slice().get(current.descendants as usize..).unwrap_or_default().iter();
        } else if candidate.method != current.method {
            return candidate.method < current.method;
        }
    }
    false
}

/// The next subtask to process: its index in the method of one decomposition.
#[derive(Clone, Copy, Debug)]
struct Cursor {
    decomposition: usize,
    subtask: usize,
}

/// A choice point. There is one for each decomposition of the partial plan, at the same index.
#[derive(Clone, Copy, Debug)]
struct Choice {
    task: usize,
    /// Where to continue once the task is done. `None` for the root.
    caller: Option<Cursor>,
    /// The length of the trail before the task.
    trail: usize,
}

/// What the next step does.
#[derive(Clone, Copy, Debug, Default)]
enum Next {
    #[default]
    Begin,
    /// Tries this method for a task.
    Method(Choice, usize),
    Subtask(Cursor),
}

/// Whose precondition failed.
#[derive(Clone, Copy, Debug)]
enum Owner {
    Action(usize),
    Method(usize),
}

/// The memory of an HTN search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Engine {
    next: Next,
    steps_taken: u32,
    values: Vec<i32>,
    /// The old value of each variable that was written, for undoing effects.
    trail: Vec<(usize, i32)>,
    choices: Vec<Choice>,
    /// The first failure of each action and method, in order, for explanations.
    failures: Vec<(Owner, Failure)>,
    /// For each action and then each method, whether it is in `failures`.
    has_failed: Vec<bool>,
}

impl Engine {
    pub fn reset(&mut self) {
        self.next = Next::Begin;
        self.steps_taken = 0;
        self.failures.clear();
    }

    /// Does one unit of work. [`Outcome::OutOfBudget`] means that there is more to do.
    #[inline]
    pub fn step(
        &mut self,
        model: &Model,
        rules: &Rules,
        start: &Snapshot,
        plan: &mut Plan,
    ) -> Outcome {
        if self.steps_taken == model.settings.max_nodes {
            return Outcome::OutOfNodes;
        }
        self.steps_taken += 1;
        match self.next {
            Next::Begin => {
                self.values.clone_from(&start.values);
                self.trail.clear();
                self.choices.clear();
                self.has_failed.clear();
                self.has_failed.resize(model.operators.len() + rules.methods.len(), false);
                self.open_task(rules, plan.goal.into(), None);
            }
            Next::Method(choice, method) if method == rules.tasks[choice.task].end => {
                return self.backtrack(plan);
            }
            Next::Method(choice, method) => {
                if let Some(failure) =
                    rules.methods[method].requirement.failure(&self.values, &start.guards)
                {
                    self.note(model, Owner::Method(method), failure);
                    self.next = Next::Method(choice, method + 1);
                } else {
                    let first_step = plan.steps.len() as u32;
                    self.next =
                        Next::Subtask(Cursor { decomposition: self.choices.len(), subtask: 0 });
                    self.choices.push(choice);
                    plan.methods.push(Decomposition {
                        method: method as u16,
                        first_step,
                        end_step: 0,
                        descendants: 0,
                    });
                }
            }
            Next::Subtask(cursor) => return self.process(model, rules, start, plan, cursor),
        }
        Outcome::OutOfBudget
    }

    fn open_task(&mut self, rules: &Rules, task: usize, caller: Option<Cursor>) {
        self.next =
            Next::Method(Choice { task, caller, trail: self.trail.len() }, rules.tasks[task].start);
    }

    fn process(
        &mut self,
        model: &Model,
        rules: &Rules,
        start: &Snapshot,
        plan: &mut Plan,
        cursor: Cursor,
    ) -> Outcome {
        let method = &rules.methods[usize::from(plan.methods[cursor.decomposition].method)];
        let following = Cursor { subtask: cursor.subtask + 1, ..cursor };
        match method.subtasks.get(cursor.subtask) {
            Some(&Subtask::Task(task)) => self.open_task(rules, task, Some(following)),
            Some(&Subtask::Action(step)) => {
                let action = usize::from(step);
                let operator = &model.operators[action];
                let disabled = start.costs[action].is_none().then_some(Failure::Disabled);
                if let Some(failure) =
                    operator.requirement.failure(&self.values, &start.guards).or(disabled)
                {
                    self.note(model, Owner::Action(action), failure);
                    return self.backtrack(plan);
                }
                self.trail.extend(
                    operator
                        .updates
                        .iter()
                        .map(|update| (update.variable, self.values[update.variable])),
                );
                operator.apply(&mut self.values);
                plan.steps.push(step);
                self.next = Next::Subtask(following);
            }
            None => {
                let descendants = (plan.methods.len() - cursor.decomposition - 1) as u32;
                let finished = &mut plan.methods[cursor.decomposition];
                finished.end_step = plan.steps.len() as u32;
                finished.descendants = descendants;
                let Some(caller) = self.choices[cursor.decomposition].caller else {
                    return Outcome::Found;
                };
                self.next = Next::Subtask(caller);
            }
        }
        Outcome::OutOfBudget
    }

    /// Undoes everything since the latest choice, and moves on to that task's next method.
    fn backtrack(&mut self, plan: &mut Plan) -> Outcome {
        let (Some(choice), Some(used)) = (self.choices.pop(), plan.methods.pop()) else {
            return Outcome::NoPlan;
        };
        for (variable, old) in self.trail.drain(choice.trail..).rev() {
            self.values[variable] = old;
        }
        plan.steps.truncate(used.first_step as usize);
        self.next = Next::Method(choice, usize::from(used.method) + 1);
        Outcome::OutOfBudget
    }

    fn note(&mut self, model: &Model, owner: Owner, failure: Failure) {
        let index = match owner {
            Owner::Action(action) => action,
            Owner::Method(method) => model.operators.len() + method,
        };
        if !std::mem::replace(&mut self.has_failed[index], true) {
            self.failures.push((owner, failure));
        }
    }

    pub fn unmet(&self, model: &Model, rules: &Rules) -> Vec<Unmet> {
        let describe = |&(owner, failure): &(Owner, Failure)| match owner {
            Owner::Action(action) => Unmet::new(model, &model.operators[action].name, failure),
            Owner::Method(method) => Unmet::new(model, &rules.methods[method].name, failure),
        };
        self.failures.iter().map(describe).collect()
    }
}
