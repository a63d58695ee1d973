//! Proves formulas from beliefs and rules, depth first, without recursing for each goal.

use std::borrow::Cow;

use super::Machine;
use super::actions::Effect;
use super::choices::{Choice, Cursor, PROVED, Task, Values, Way};
use crate::Term;
use crate::error::Fault;
use crate::program::Clause;
use crate::term::{FALSE, Op, Repr, TRUE};

/// How many variables, open goals and open choices one proof can hold.
const MAX_PROOF: usize = 500_000;

#[inline]
pub(super) fn operand<'a>(goal: &Cow<'a, Term>, index: usize) -> Cow<'a, Term> {
    match goal {
        Cow::Borrowed(goal) => Cow::Borrowed(&goal.args()[index]),
        Cow::Owned(goal) => Cow::Owned(goal.args()[index].clone()),
    }
}

impl<'a> Machine<'a> {
    /// Whether the formula holds. If so, its first solution is left bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn holds(&mut self, goal: Cow<'a, Term>, base: u32) -> bool {
        match goal.op() {
            Op::Relation(relation) => self.relates(relation, &goal, base),
            _ => self.solve(goal, base, &mut |_| false),
        }
    }

    /// Calls `more` on each solution until it returns false, and says whether that happened.
    /// A goal that is owned has base 0.
    pub(super) fn solve(
        &mut self,
        goal: Cow<'a, Term>,
        base: u32,
        more: &mut dyn FnMut(&mut Self) -> bool,
    ) -> bool {
        if !self.env.enter(5) {
            return false;
        }
        if !std::mem::replace(&mut self.has_stacks, true) {
            *self.stacks = std::mem::take(&mut self.scratch.stacks);
        }
        let (mark, floor) = (self.env.mark(), self.stacks.choices.len());
        let (tasks, values) = (self.stacks.tasks.len(), self.stacks.values.len());
        let mut task = self.task(goal, base, PROVED);
        let stopped = loop {
            if !self.env.spend(1) {
                break false;
            }
            if task.is_done() && task.next != PROVED {
                task = self.stacks.take_task(task.next);
            } else if task.is_done() && !more(self) {
                break true;
            } else if task.is_done() || task.has_failed() {
                if self.stacks.choices.len() == floor {
                    break false;
                }
                task = self.retry();
                continue;
            }
            task = self.prove(task);
        };
        self.stacks.tasks.truncate(tasks);
        self.stacks.choices.truncate(floor);
        self.stacks.values.truncate(values);
        self.env.leave(5);
        if !stopped {
            self.env.undo(mark);
        }
        stopped
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn task(&mut self, goal: Cow<'a, Term>, base: u32, next: u32) -> Task<'a> {
        match goal {
            Cow::Borrowed(goal) => Task { code: Some(goal), base, next },
            Cow::Owned(goal) => Task { code: None, base: self.env.hold(goal), next },
        }
    }

    /// A task's goal and its base.
    fn goal(&self, task: Task<'a>) -> (Cow<'a, Term>, u32) {
        match task.code {
            Some(goal) => (Cow::Borrowed(goal), task.base),
            None => {
                (Cow::Owned(self.env.slots[task.base as usize].clone().unwrap_or(Term::NIL)), 0)
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn retry(&mut self) -> Task<'a> {
        let Some(Choice { task, way, mark, tasks }) = self.stacks.choices.pop() else {
            return Task::FAILED;
        };
        self.env.undo(mark);
        self.stacks.tasks.truncate(tasks as usize);
        match (way, task.code) {
            (Way::Goal, _) => task,
            (Way::Beliefs(at), Some(goal)) => self.try_beliefs(task, (goal, task.base), at),
            (Way::Beliefs(at), None) => self.try_beliefs_slowly(task, at),
            (Way::Values, _) => self
                .stacks
                .values
                .pop()
                .map_or(Task::FAILED, |values| self.try_values(task, values)),
        }
    }

    /// The commonest goals, as they stand in a program. [`Self::prove_any`] would do the same.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prove(&mut self, task: Task<'a>) -> Task<'a> {
        let (Some(mut goal), Task { base, mut next, .. }) = (task.code, task) else {
            return self.prove_any(task);
        };
        while let Some(node) = goal.as_node() {
            match (node.op, &node.args[..]) {
                (Op::And, [left, right]) => {
                    if let Op::Relation(relation) = left.op() {
                        if !self.relates(relation, left, base) {
                            return Task::FAILED;
                        }
                        goal = right;
                    } else {
                        self.stacks.tasks.push(Task { code: Some(right), base, next });
                        (goal, next) = (left, self.stacks.tasks.len() as u32 - 1);
                    }
                }
                (Op::Relation(relation), _) if self.relates(relation, goal, base) => {
                    return Task::done(next);
                }
                (Op::Relation(_), _) => return Task::FAILED,
                (Op::Plain, _) if !node.extent.lazy => {
                    let Some(table) = self.mind.beliefs.table(node.key) else {
                        return Task::FAILED;
                    };
                    let at = Cursor { table: table as u32, place: 0, skip: 0 };
                    return self.try_beliefs(
                        Task { code: Some(goal), base, next },
                        (goal, base),
                        at,
                    );
                }
                _ => break,
            }
        }
        self.prove_any(Task { code: Some(goal), base, next })
    }

    #[inline(never)]
    fn prove_any(&mut self, task: Task<'a>) -> Task<'a> {
        let ((goal, base), next) = (self.goal(task), task.next);
        let verdict = |holds| if holds { Task::done(next) } else { Task::FAILED };
        match goal.op() {
            Op::And => {
                let right = self.task(operand(&goal, 1), base, next);
                self.stacks.tasks.push(right);
                self.task(operand(&goal, 0), base, self.stacks.tasks.len() as u32 - 1)
            }
            Op::Or => {
                let right = self.task(operand(&goal, 1), base, next);
                self.stacks.keep(right, Way::Goal, self.env.mark());
                self.task(operand(&goal, 0), base, next)
            }
            Op::Not => {
                let mark = self.env.mark();
                let holds = self.holds(operand(&goal, 0), base);
                self.env.undo(mark);
                verdict(!holds)
            }
            Op::Relation(relation) => verdict(self.relates(relation, &goal, base)),
            Op::Host => verdict(self.call_host(&goal, base)),
            Op::Action(action) => match self.perform(action, &goal, base) {
                Ok(Effect::Holds(holds)) => verdict(holds),
                Ok(Effect::Each(term, values)) => {
                    let task = self.task(Cow::Owned(term), 0, next);
                    self.try_values(task, values)
                }
                Err(fault) => {
                    self.excuse(fault);
                    Task::FAILED
                }
            },
            Op::Plain | Op::Marked => {
                let goal =
                    if goal.is_atom() { goal } else { Cow::Owned(self.resolve(&goal, base)) };
                let table = match (&goal.0, goal.key()) {
                    (Repr::Short(TRUE), _) => return Task::done(next),
                    (Repr::Short(FALSE), _) => None,
                    (_, Some(key)) => self.mind.beliefs.table(key),
                    _ if goal.is_var() || goal.op() == Op::Marked => Some(0),
                    (Repr::Node(_), _) => {
                        return self.task(goal, 0, next);
                    }
                    _ => None,
                };
                let Some(table) = table else { return Task::FAILED };
                let task = self.task(goal, 0, next);
                self.try_beliefs_slowly(task, Cursor { table: table as u32, place: 0, skip: 0 })
            }
            Op::Control(_) | Op::Event(_) | Op::Arithmetic(_) | Op::Function(_) => {
                self.env.stop(Fault::wrong("a query", "a formula", &goal));
                Task::FAILED
            }
        }
    }

    /// For any goal. One that is a variable asks for every belief.
    #[inline(never)]
    fn try_beliefs_slowly(&mut self, task: Task<'a>, mut at: Cursor) -> Task<'a> {
        let (goal, base) = self.goal(task);
        if goal.key().is_none() && at.place == 0 && at.skip == 0 {
            let tables = (0..).zip(&self.mind.beliefs.tables).skip(at.table as usize);
            let mut filled =
                tables.filter(|(_, table)| !table.entries.is_empty()).map(|(table, _)| table);
            at.table = filled.next().unwrap_or(at.table);
            if let Some(table) = filled.next() {
                self.stacks.keep(task, Way::Beliefs(Cursor { table, ..at }), self.env.mark());
            }
        }
        self.try_beliefs(task, (&goal, base), at)
    }

    /// Finds the next belief or rule of one table that matches.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_beliefs(&mut self, task: Task<'a>, goal: (&Term, u32), mut at: Cursor) -> Task<'a> {
        let Some(table) = self.mind.beliefs.tables.get(at.table as usize) else {
            return Task::FAILED;
        };
        let (mark, clauses) = (self.env.mark(), &self.code.beliefs);
        while let Some(belief) = table.entries.get(at.place as usize)
            && self.env.spend(1)
        {
            let (base, rule) = (mark.slots, clauses.get(belief.rule as usize));
            let following = Cursor { place: at.place + 1, skip: 0, ..at };
            let matches = if rule.is_some_and(|rule| rule.takes_any) && goal.0.is_simple() {
                self.env.pass(goal.0.args(), goal.1, belief.literal.vars)
            } else {
                self.env.reserve(belief.literal.vars);
                self.env.matches(goal, &belief.literal, base, at.skip)
            };
            if !matches {
                self.env.undo(mark);
                at = following;
                continue;
            }
            // Annotations may match in several ways.
            if !belief.literal.packed.is_atom() && !goal.0.notes().is_nil() {
                self.stacks.keep(task, Way::Beliefs(Cursor { skip: at.skip + 1, ..at }), mark);
            } else if (following.place as usize) < table.entries.len() {
                self.stacks.keep(task, Way::Beliefs(following), mark);
            }
            let Some(Clause { body: Some(body), .. }) = rule else { return Task::done(task.next) };
            if base as usize + self.stacks.tasks.len() + self.stacks.choices.len() > MAX_PROOF {
                self.env.stop(Fault::limit(MAX_PROOF, "variables and open goals in a proof"));
            }
            return Task { code: Some(body), base, next: task.next };
        }
        Task::FAILED
    }

    fn try_values(&mut self, task: Task<'a>, mut values: Values) -> Task<'a> {
        let mark = self.env.mark();
        if !self.unify_next(&self.goal(task).0, &mut values) {
            return Task::FAILED;
        }
        self.stacks.values.push(values);
        self.stacks.keep(task, Way::Values, mark);
        Task::done(task.next)
    }
}
