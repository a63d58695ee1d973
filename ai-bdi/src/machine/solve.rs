//! Proves formulas from beliefs and rules, depth first, on stacks of its own.

use std::borrow::Cow;

use super::Machine;
use crate::Term;
use crate::beliefs::FACT;
use crate::bindings::Mark;
use crate::error::Fault;
use crate::intention::Range;
use crate::term::{Name, Op, Repr};

/// No task is left: the formula is proved.
const PROVED: u32 = u32::MAX;
/// How many variables, open goals and open choices one proof can hold.
const MAX_PROOF: usize = 500_000;

/// A goal, and the task that follows it. Goals are borrowed from the program unless a variable
/// stood for them.
#[derive(Clone, Debug)]
struct Task<'a> {
    goal: Cow<'a, Term>,
    base: u32,
    next: u32,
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
struct Cursor {
    table: u32,
    place: u32,
    skip: u32,
}

/// Another way to prove a task.
#[derive(Clone, Debug)]
enum Way {
    Goal,
    Beliefs(Cursor),
    Values(Values),
}

#[derive(Clone, Debug)]
struct Choice<'a> {
    task: Task<'a>,
    way: Way,
    mark: Mark,
    tasks: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stacks<'a> {
    tasks: Vec<Task<'a>>,
    choices: Vec<Choice<'a>>,
}

impl Stacks<'_> {
    /// Empty stacks that borrow nothing. Collecting in place keeps their memory.
    #[inline]
    pub fn recycled(self) -> Stacks<'static> {
        Stacks {
            tasks: self.tasks.into_iter().map_while(|_| None).collect(),
            choices: self.choices.into_iter().map_while(|_| None).collect(),
        }
    }
}

enum Progress<'a> {
    Prove(Task<'a>),
    Proceed(u32),
    Fail,
}

#[inline]
pub(super) fn operand<'a>(goal: &Cow<'a, Term>, index: usize) -> Cow<'a, Term> {
    match goal {
        Cow::Borrowed(goal) => Cow::Borrowed(&goal.args()[index]),
        Cow::Owned(goal) => Cow::Owned(goal.args()[index].clone()),
    }
}

impl<'a> Machine<'a> {
    /// Whether the formula holds. If so, its first solution is left bound.
    #[inline]
    pub(super) fn holds(&mut self, goal: Cow<'a, Term>, base: u32) -> bool {
        match goal.op() {
            Op::Relation(relation) => self.relates(relation, goal.args(), base),
            _ => self.solve(goal, base, &mut |_| false),
        }
    }

    /// Calls `more` on each solution until it returns false, and says whether that happened.
    pub(super) fn solve(
        &mut self,
        goal: Cow<'a, Term>,
        base: u32,
        more: &mut dyn FnMut(&mut Self) -> bool,
    ) -> bool {
        if !self.env.enter(5) {
            return false;
        }
        let (mark, tasks, floor) =
            (self.env.mark(), self.stacks.tasks.len(), self.stacks.choices.len());
        let mut progress = Progress::Prove(Task { goal, base, next: PROVED });
        let stopped = loop {
            progress = match progress {
                _ if !self.env.spend(1) => break false,
                Progress::Prove(task) => self.prove(task),
                Progress::Proceed(PROVED) if more(self) => Progress::Fail,
                Progress::Proceed(PROVED) => break true,
                Progress::Proceed(next) => {
                    let task = self.take_task(next);
                    self.prove(task)
                }
                Progress::Fail if self.stacks.choices.len() == floor => break false,
                Progress::Fail => self.retry(),
            };
        };
        self.stacks.tasks.truncate(tasks);
        self.stacks.choices.truncate(floor);
        self.env.leave(5);
        if !stopped {
            self.env.undo(mark);
        }
        stopped
    }

    #[inline]
    fn take_task(&mut self, index: u32) -> Task<'a> {
        let Stacks { tasks, choices } = &mut self.stacks;
        let is_needed = choices.last().is_some_and(|choice| choice.tasks > index);
        match is_needed || index as usize + 1 < tasks.len() {
            true => tasks[index as usize].clone(),
            false => tasks.swap_remove(index as usize),
        }
    }

    #[inline]
    fn keep_choice(&mut self, task: Task<'a>, way: Way, mark: Mark) {
        let tasks = self.stacks.tasks.len() as u32;
        self.stacks.choices.push(Choice { task, way, mark, tasks });
    }

    #[inline]
    fn retry(&mut self) -> Progress<'a> {
        let Some(Choice { task, way, mark, tasks }) = self.stacks.choices.pop() else {
            return Progress::Fail;
        };
        self.env.undo(mark);
        self.stacks.tasks.truncate(tasks as usize);
        match way {
            Way::Goal => Progress::Prove(task),
            Way::Beliefs(cursor) => self.try_beliefs(task, cursor),
            Way::Values(values) => self.try_values(task, values),
        }
    }

    #[inline]
    fn prove(&mut self, mut task: Task<'a>) -> Progress<'a> {
        let (base, next) = (task.base, task.next);
        let verdict = |holds| if holds { Progress::Proceed(next) } else { Progress::Fail };
        match task.goal.op() {
            Op::And => {
                let (left, goal) = (operand(&task.goal, 0), operand(&task.goal, 1));
                let right = Task { goal, base, next };
                if let Op::Relation(relation) = left.op() {
                    let holds = self.relates(relation, left.args(), base);
                    return if holds { Progress::Prove(right) } else { Progress::Fail };
                }
                self.stacks.tasks.push(right);
                Progress::Prove(Task { goal: left, base, next: self.stacks.tasks.len() as u32 - 1 })
            }
            Op::Or => {
                let right = Task { goal: operand(&task.goal, 1), base, next };
                self.keep_choice(right, Way::Goal, self.env.mark());
                Progress::Prove(Task { goal: operand(&task.goal, 0), base, next })
            }
            Op::Not => {
                let mark = self.env.mark();
                let holds = self.holds(operand(&task.goal, 0), base);
                self.env.undo(mark);
                verdict(!holds)
            }
            Op::Relation(relation) => verdict(self.relates(relation, task.goal.args(), base)),
            Op::Host => verdict(self.call_host(&task.goal, base)),
            Op::Action(action) => match self.perform(action, &task.goal, base) {
                Ok(super::actions::Effect::Holds(holds)) => verdict(holds),
                Ok(super::actions::Effect::Each(term, values)) => {
                    self.try_values(Task { goal: Cow::Owned(term), base: 0, next }, values)
                }
                Err(fault) => {
                    self.excuse(fault);
                    Progress::Fail
                }
            },
            Op::Plain | Op::Marked => {
                if task.goal.extent().lazy || task.goal.key().is_none() {
                    task = Task { goal: Cow::Owned(self.resolve(&task.goal, base)), base: 0, next };
                }
                let table = match (&task.goal.0, task.goal.key()) {
                    (Repr::Atom(Name::TRUE), _) => return Progress::Proceed(next),
                    (Repr::Atom(Name::FALSE), _) => None,
                    (_, Some(key)) => self.mind.beliefs.table(key),
                    _ if task.goal.is_var() || task.goal.op() == Op::Marked => Some(0),
                    (Repr::Node(_), _) => return Progress::Prove(task),
                    _ => None,
                };
                let start = |table| Cursor { table: table as u32, place: 0, skip: 0 };
                table.map_or(Progress::Fail, |table| self.try_beliefs(task, start(table)))
            }
            Op::Control(_) | Op::Event(_) | Op::Arithmetic(_) | Op::Function(_) => {
                self.env.stop(Fault::wrong("a query", "a formula", &task.goal));
                Progress::Fail
            }
        }
    }

    #[inline]
    fn try_beliefs(&mut self, task: Task<'a>, mut at: Cursor) -> Progress<'a> {
        let (mark, code) = (self.env.mark(), self.code());
        // A variable asks for every belief, and annotations may match in several ways.
        let (any, annotated) = (task.goal.key().is_none(), !task.goal.notes().is_nil());
        while let Some(table) = self.mind.beliefs.tables.get(at.table as usize) {
            let Some(belief) = table.entries.get(at.place as usize) else {
                if !any {
                    break;
                }
                at = Cursor { table: at.table + 1, place: 0, skip: 0 };
                continue;
            };
            if !self.env.spend(1) {
                break;
            }
            let base = self.env.reserve(belief.literal.vars);
            let following = Cursor { place: at.place + 1, skip: 0, ..at };
            if !self.env.matches((&task.goal, task.base), &belief.literal, base, at.skip) {
                self.env.undo(mark);
                at = following;
                continue;
            }
            let (rule, next) = (belief.rule, task.next);
            if annotated && belief.literal.notes.items().nth(1).is_some() {
                self.keep_choice(task, Way::Beliefs(Cursor { skip: at.skip + 1, ..at }), mark);
            } else if any || (following.place as usize) < table.entries.len() {
                self.keep_choice(task, Way::Beliefs(following), mark);
            }
            if rule == FACT {
                return Progress::Proceed(next);
            }
            if base as usize + self.stacks.tasks.len() + self.stacks.choices.len() > MAX_PROOF {
                self.env.stop(Fault::limit(MAX_PROOF, "variables and open goals in a proof"));
            }
            return match &code.beliefs[rule as usize].body {
                Some(body) => Progress::Prove(Task { goal: Cow::Borrowed(body), base, next }),
                None => Progress::Proceed(next),
            };
        }
        Progress::Fail
    }

    fn try_values(&mut self, task: Task<'a>, mut values: Values) -> Progress<'a> {
        let (mark, next) = (self.env.mark(), task.next);
        if !self.unify_next(&task.goal, &mut values) {
            return Progress::Fail;
        }
        self.keep_choice(task, Way::Values(values), mark);
        Progress::Proceed(next)
    }

    /// Unifies the term with the next of the values that it matches.
    pub(super) fn unify_next(&mut self, term: &Term, values: &mut Values) -> bool {
        let mark = self.env.mark();
        while self.env.spend(1) {
            let value = match values {
                Values::Range(range) => range.next(),
                Values::Items(Term(Repr::Cons(cell))) => {
                    let head = cell.head.clone();
                    *values = Values::Items(cell.tail.clone());
                    Some(head)
                }
                Values::Items(_) | Values::Draws(_, 0) => None,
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
