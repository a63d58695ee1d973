//! The prover's main loop: depth-first search with chronological backtracking, as in Prolog.
//!
//! The current [`Task`] is a goal plus a link to its continuation, the goals that follow it.
//! Proving a goal returns the next task. Where a goal has other solutions, the prover pushes a
//! choice point; on failure it pops the latest choice point, undoes the bindings made since, and
//! tries the alternative.
//!
//! Negations and aggregates run in the same loop. Their formula gets the continuation [`COLLECT`],
//! which records a solution and then fails, to force the next one.

use std::borrow::Cow;

use super::aggregates::{Collector, argument_positions};
use super::evaluate::{Evaluator, Operands};
use super::stacks::{Alternative, COLLECT, Choice, Cursor, PROVED, Stacks, Task};
use super::{Context, Solutions, State, Values, relations};
use crate::Term;
use crate::beliefs::{ANY, FACT};
use crate::error::Fault;
use crate::program::Clause;
use crate::term::{FALSE, Op, Relation, Repr, TRUE};

/// The maximum total of variables, open goals and choice points in one proof.
const MAX_PROOF_SIZE: u32 = 500_000;
/// Up to this table size, a linear scan is faster than hashing the goal's first argument.
const MAX_UNINDEXED_ENTRIES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Proved,
    Failed,
    Paused,
}

/// Runs a proof until it ends or pauses.
pub(super) struct Prover<'p, 's, C> {
    pub context: &'s mut C,
    pub clauses: &'p [Clause],
    pub stacks: Stacks<'p>,
    pub state: &'s mut State,
    pub frozen_goals: &'p [Term],
    /// The proof pauses when the fuel falls below this.
    pub pause_at: i64,
    /// If all solutions are wanted, the number of slots to record for each.
    pub snapshot_slots: Option<u32>,
}

/// Returns an argument of a goal, without cloning it if the goal is borrowed from the program.
#[inline]
fn operand<'p>(goal: &Cow<'p, Term>, index: usize) -> Cow<'p, Term> {
    match goal {
        Cow::Borrowed(goal) => Cow::Borrowed(&goal.args()[index]),
        Cow::Owned(goal) => Cow::Owned(goal.args()[index].clone()),
    }
}

/// Whether a term contains a function that needs a proof: `.count` or a registered rule.
fn needs_proof(term: &Term) -> bool {
    term.extent().calls
        && (matches!(term.op(), Op::CountOf | Op::RuleValue)
            || term.args().iter().chain(term.items()).chain(term.annotations()).any(needs_proof))
}

impl<'p, 'c, C: Context<'c>> Prover<'p, '_, C> {
    /// Proves `goal`, or resumes from the frozen stacks if it is `None`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(&mut self, goal: Option<&'p Term>) -> Outcome {
        self.stacks.set_frozen_base(&self.state.frozen);
        let mut task =
            goal.map_or(Task::FAILED, |goal| Task { code: Some(goal), base: 0, next: PROVED });
        loop {
            let env = self.context.env();
            env.spend(1);
            if env.fuel() < self.pause_at {
                if !env.can_continue() {
                    return Outcome::Failed;
                }
                // The proof resumes by backtracking to this point.
                self.stacks.push_choice(task, Alternative::Goal, env.mark());
                return Outcome::Paused;
            }
            if task.is_done() {
                task = match (task.next, self.snapshot_slots) {
                    (PROVED, None) => return Outcome::Proved,
                    (PROVED, Some(kept)) => {
                        self.state.solutions.push(env.snapshot(kept.min(MAX_PROOF_SIZE)));
                        Task::FAILED
                    }
                    (COLLECT, _) => self.collect(),
                    (next, _) => self.stacks.take_task(next, &self.state.frozen, self.frozen_goals),
                };
            }
            if task.has_failed() {
                let Some(choice) = self.stacks.choices.pop().or_else(|| {
                    self.state
                        .frozen
                        .pop_choice(self.frozen_goals, self.context.env_and_beliefs().1)
                }) else {
                    return Outcome::Failed;
                };
                task = self.backtrack(choice);
            } else {
                task = self.prove(task);
            }
        }
    }

    /// Converts the stacks to their owned form. Returns the goals to append to the frozen goals.
    pub fn freeze(&mut self) -> Vec<Term> {
        let beliefs = self.context.env_and_beliefs().1;
        self.stacks.freeze(&mut self.state.frozen, self.frozen_goals, beliefs)
    }

    /// Builds a task. An owned goal must have base 0, and is stored in a new slot.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn task(&mut self, goal: Cow<'p, Term>, base: u32, next: u32) -> Task<'p> {
        match goal {
            Cow::Borrowed(goal) => Task { code: Some(goal), base, next },
            Cow::Owned(goal) => Task { code: None, base: self.context.env().hold(goal), next },
        }
    }

    /// Returns a task's goal and the base of its variables.
    #[inline]
    fn goal(&mut self, task: Task<'p>) -> (Cow<'p, Term>, u32) {
        match task.code {
            Some(goal) => (Cow::Borrowed(goal), task.base),
            None => {
                let held = self.context.env().slots.get(task.base as usize).cloned();
                (Cow::Owned(held.flatten().unwrap_or(Term::FALSE)), 0)
            }
        }
    }

    #[inline]
    fn push_choice(&mut self, task: Task<'p>, alternative: Alternative<u32>) {
        self.stacks.push_choice(task, alternative, self.context.env().mark());
    }

    /// Restores the state that a choice point recorded, and tries its alternative.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn backtrack(&mut self, Choice { task, alternative, mark, tasks }: Choice<'p>) -> Task<'p> {
        self.context.env().undo(mark);
        self.stacks.truncate_tasks(tasks, &mut self.state.frozen);
        match (alternative, task.code) {
            (Alternative::Goal, _) => task,
            (Alternative::Beliefs(table, at), Some(goal)) => {
                self.try_beliefs(task, (goal, task.base), table, at)
            }
            (Alternative::Beliefs(table, at), None) => {
                self.try_beliefs_out_of_line(task, table, at)
            }
            (Alternative::Tables(first), _) => self.try_tables(task, first),
            (Alternative::Values, _) => match self.state.values.pop() {
                Some(values) => self.try_values(task, values),
                None => Task::FAILED,
            },
            (Alternative::Exhausted, _) => self.finish_collecting(task),
        }
    }

    /// Proves one goal. This is the fast path for conjunctions, simple relations and plain literals
    /// in the program's code; [`Self::prove_general`] gives the same results for any goal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prove(&mut self, task: Task<'p>) -> Task<'p> {
        let Task { code: Some(mut goal), base, mut next } = task else {
            return self.prove_general(task);
        };
        while let Some(node) = goal.as_node() {
            match (node.op, &node.args[..]) {
                (Op::And, [left, right]) => {
                    if let Op::Relation(relation) = left.op()
                        && let Some(holds) =
                            relations::try_fast_path(self.context.env(), relation, left, base)
                    {
                        if !holds {
                            return Task::FAILED;
                        }
                        goal = right;
                    } else {
                        next = self.stacks.push_task(Task { code: Some(right), base, next });
                        goal = left;
                    }
                }
                (Op::Relation(relation), _) => {
                    match relations::try_fast_path(self.context.env(), relation, goal, base) {
                        Some(holds) => return Task::done_if(holds, next),
                        None => break,
                    }
                }
                (Op::Plain, _) if !node.extent.lazy => {
                    let Some(table) = self.context.env_and_beliefs().1.table(node.key) else {
                        return Task::FAILED;
                    };
                    let task = Task { code: Some(goal), base, next };
                    return self.try_beliefs(task, (goal, base), table as u32, Cursor::START);
                }
                _ => break,
            }
        }
        self.prove_general(Task { code: Some(goal), base, next })
    }

    /// Proves a goal of any kind.
    #[inline(never)]
    fn prove_general(&mut self, task: Task<'p>) -> Task<'p> {
        let (goal, base) = self.goal(task);
        let next = task.next;
        match goal.op() {
            Op::And => {
                let right = self.task(operand(&goal, 1), base, next);
                let next = self.stacks.push_task(right);
                self.task(operand(&goal, 0), base, next)
            }
            Op::Or => {
                let right = self.task(operand(&goal, 1), base, next);
                self.push_choice(right, Alternative::Goal);
                self.task(operand(&goal, 0), base, next)
            }
            Op::Not | Op::Aggregate(_) => self.begin_collecting(task, &goal, base),
            Op::Relation(_) | Op::Host | Op::Action(_) => self.call(&goal, base, next),
            Op::Plain if !goal.extent().lazy && !goal.is_var() => self.look_up(task, &goal),
            Op::Plain | Op::Marked | Op::Scoped => {
                let mut evaluator = Evaluator::new(self.context);
                let goal = evaluator.resolve(&goal, base);
                let formula = evaluator.prepend_queries(goal.clone());
                let is_literal = formula.is_none() && (goal.op() == Op::Plain || goal.is_pattern());
                let task = self.task(Cow::Owned(formula.unwrap_or_else(|| goal.clone())), 0, next);
                if is_literal { self.look_up(task, &goal) } else { task }
            }
            _ => {
                self.context.env().stop(Fault::wrong("a query", "a formula", &goal));
                Task::FAILED
            }
        }
    }

    /// Evaluates the arguments of a relation or an internal action, and runs it.
    fn call(&mut self, goal: &Term, base: u32, next: u32) -> Task<'p> {
        let mut evaluator = Evaluator::new(self.context);
        let mut args = Operands::new();
        evaluator.resolve_all(goal.args(), base, &mut args);
        // Prove the arguments' deferred queries first, and then retry the call.
        if evaluator.has_queries() {
            let formula = evaluator.prepend_queries(goal.with_args(args));
            return self.task(Cow::Owned(formula.unwrap_or(Term::FALSE)), 0, next);
        }
        if !self.context.env().can_continue() {
            return Task::FAILED;
        }
        if let Op::Relation(relation) = goal.op() {
            let mut operands = [args[0].clone(), args[1].clone()];
            if !matches!(relation, Relation::Unify | Relation::Parts) {
                operands = operands.map(|operand| self.context.contents(operand));
            }
            let holds = relations::holds(self.context.env(), relation, &operands[0], &operands[1]);
            return Task::done_if(holds, next);
        }
        match self.context.perform(goal, &args) {
            Solutions::Holds(holds) => Task::done_if(holds, next),
            Solutions::Each(term, values) => {
                let task = self.task(Cow::Owned(term), 0, next);
                self.try_values(task, values)
            }
        }
    }

    /// Unifies the task's term with the next matching value, leaving a choice point for the rest.
    fn try_values(&mut self, task: Task<'p>, mut values: Values) -> Task<'p> {
        let mark = self.context.env().mark();
        let (term, _) = self.goal(task);
        let found = values.unify_next(self.context, &term, self.pause_at);
        // `None` means that the fuel ran low, and the choice point is where the proof resumes.
        if found != Some(false) {
            self.state.values.push(values);
            self.stacks.push_choice(task, Alternative::Values, mark);
        }
        Task::done_if(found == Some(true), task.next)
    }

    /// Starts proving the formula inside a negation or an aggregate.
    fn begin_collecting(&mut self, task: Task<'p>, call: &Cow<'p, Term>, base: u32) -> Task<'p> {
        if let [template, formula, result] = call.args()
            && needs_proof(template)
        {
            // The template needs a proof for each solution, so append `Value = Template` to the
            // formula and collect `Value` instead.
            let value = Term::var(self.context.env().reserve(1));
            let last = Term::operator(
                Op::Relation(Relation::Unify),
                [value.clone(), template.shifted(base)],
            );
            let formula = Term::operator(Op::And, [formula.shifted(base), last]);
            let call = self.context.env().within_limits(call.with_args([
                value,
                formula,
                result.shifted(base),
            ]));
            return self.task(Cow::Owned(call), 0, task.next);
        }
        self.push_choice(task, Alternative::Exhausted);
        let kept = self.context.env().mark().slots;
        let choices = self.stacks.choice_count(&self.state.frozen);
        let values = self.state.values.len() as u32;
        self.state.collectors.push(Collector::new(call, base, kept, choices, values));
        self.task(operand(call, argument_positions(call.op()).formula), base, COLLECT)
    }

    /// Records a solution of the innermost negation or aggregate, and backtracks.
    #[inline]
    fn collect(&mut self) -> Task<'p> {
        if let Some(collector) = self.state.collectors.last_mut() {
            collector.add(self.context);
            if collector.stops_at_first {
                self.stacks.cut(collector.choices, &mut self.state.frozen);
                self.state.values.truncate(collector.values as usize);
            }
        }
        Task::FAILED
    }

    /// Ends a negation or an aggregate whose formula has no more solutions.
    #[inline(never)]
    fn finish_collecting(&mut self, task: Task<'p>) -> Task<'p> {
        let Some(collector) = self.state.collectors.pop() else { return Task::FAILED };
        let (call, base) = self.goal(task);
        let Op::Aggregate(aggregate) = call.op() else {
            return Task::done_if(collector.is_empty(), task.next);
        };
        let env = self.context.env();
        let Some(value) = collector.finish(aggregate, env) else { return Task::FAILED };
        let result = &call.args()[argument_positions(call.op()).result];
        if !result.extent().calls {
            return Task::done_if(env.unify(result, base, &value, 0), task.next);
        }
        let goal = Term::operator(Op::Relation(Relation::Unify), [result.shifted(base), value]);
        let goal = env.within_limits(goal);
        self.task(Cow::Owned(goal), 0, task.next)
    }

    /// Proves a fully evaluated literal from the belief base.
    fn look_up(&mut self, task: Task<'p>, goal: &Term) -> Task<'p> {
        let table = match (&goal.0, goal.key()) {
            (Repr::Short(TRUE), _) => return Task::done(task.next),
            (Repr::Short(FALSE), _) => None,
            (_, Some(key)) => self.context.env_and_beliefs().1.table(key),
            _ if goal.is_pattern() => return self.try_tables(task, 0),
            _ => None,
        };
        table.map_or(Task::FAILED, |table| {
            self.try_beliefs_out_of_line(task, table as u32, Cursor::START)
        })
    }

    /// Proves a goal that is a variable, by trying every belief table from `first` onwards.
    #[inline(never)]
    fn try_tables(&mut self, task: Task<'p>, first: u32) -> Task<'p> {
        let tables = (0..).zip(&self.context.env_and_beliefs().1.tables).skip(first as usize);
        let mut filled =
            tables.filter(|(_, table)| !table.entries().is_empty()).map(|(position, _)| position);
        let Some(table) = filled.next() else { return Task::FAILED };
        if let Some(following) = filled.next() {
            self.push_choice(task, Alternative::Tables(following));
        }
        self.try_beliefs_out_of_line(task, table, Cursor::START)
    }

    /// [`Self::try_beliefs`] for the slow paths, which share this one copy of the inlined code.
    #[inline(never)]
    fn try_beliefs_out_of_line(&mut self, task: Task<'p>, table: u32, at: Cursor) -> Task<'p> {
        let (goal, base) = self.goal(task);
        self.try_beliefs(task, (&goal, base), table, at)
    }

    /// Resolves `goal` (a term and its base) against the next matching belief or rule in one table,
    /// starting at `at`. Leaves a choice point if there are more candidates.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_beliefs(
        &mut self,
        task: Task<'p>,
        goal: (&Term, u32),
        table_index: u32,
        at: Cursor,
    ) -> Task<'p> {
        let (env, beliefs) = self.context.env_and_beliefs();
        let Some(table) = beliefs.tables.get(table_index as usize) else { return Task::FAILED };
        let mark = env.mark();
        let base = mark.slots;
        let is_indexed = table.entries().len() > MAX_UNINDEXED_ENTRIES && goal.0.op() == Op::Plain;
        let first = if is_indexed && !at.is_unindexed {
            env.first_argument_key(goal.0, goal.1)
        } else {
            ANY
        };
        let alternative = |position: usize, skip| {
            Alternative::Beliefs(
                table_index,
                Cursor { position: position as u32, skip, is_unindexed: first == ANY },
            )
        };
        let mut skip = at.skip;
        let mut candidate = table.next_match(at.position as usize, first);
        while let Some(position) = candidate {
            let belief = &table.entries()[position];
            let rule =
                if belief.rule == FACT { None } else { self.clauses.get(belief.rule as usize) };
            env.spend(1);
            let matches = if rule.is_some_and(|rule| rule.takes_any) && goal.0.is_simple() {
                env.pass(goal.0.args(), goal.1, belief.literal.vars)
            } else {
                env.reserve(belief.literal.vars);
                env.matches(goal, &belief.literal, base, skip)
            };
            candidate = table.next_match(position + 1, first);
            if !matches {
                env.undo(mark);
                skip = 0;
                if env.fuel() < self.pause_at {
                    // The main loop pauses or stops, and a resumed proof backtracks to here.
                    self.stacks.push_choice(task, alternative(position + 1, 0), mark);
                    break;
                }
                continue;
            }
            // Annotations can match in several ways, so retry the same belief, skipping one more
            // match.
            if !belief.literal.packed.is_atom() && !goal.0.annots().is_nil() {
                self.stacks.push_choice(task, alternative(position, skip.saturating_add(1)), mark);
            } else if let Some(following) = candidate {
                self.stacks.push_choice(task, alternative(following, 0), mark);
            }
            if belief.rule == FACT {
                return Task::done(task.next);
            }
            if base + self.stacks.task_count() + self.stacks.choice_count(&self.state.frozen)
                > MAX_PROOF_SIZE
            {
                env.stop(Fault::limit(MAX_PROOF_SIZE, "variables and open goals in a proof"));
            }
            if let Some(Clause { body: Some(body), .. }) = rule {
                return Task { code: Some(body), base, next: task.next };
            }
            return match beliefs.learned_body(belief) {
                Some(body) => {
                    env.spend(body.size());
                    Task { code: None, base: env.hold(body.shifted(base)), next: task.next }
                }
                _ => Task::done(task.next),
            };
        }
        Task::FAILED
    }
}
