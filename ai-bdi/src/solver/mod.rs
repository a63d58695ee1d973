//! The solver: proves formulas from beliefs and rules by SLD resolution, as Prolog does.
//!
//! It never recurses. The goals that are left and the choice points are on explicit stacks, and so
//! are negations and aggregates such as `.findall`. A proof can therefore pause between any two
//! goals, be saved, and resume later.
//!
//! The solver is independent of plans, intentions and the standard library, and reaches the agent
//! only through [`Context`].
//!
//! Terms use structure sharing: a rule's body is never copied. A goal is paired with a `base`, the
//! offset that is added to its variable numbers to give their slots in the bindings. Work is counted
//! in fuel, which each goal and each unification spends.
//!
//! Inlining is forced only without debug assertions, because in an unoptimised build it would enlarge
//! the stack frames of the functions that recurse over terms.

mod aggregates;
mod evaluate;
mod prover;
mod relations;
mod stacks;
mod values;

use aggregates::Collector;
use evaluate::Evaluator;
pub(crate) use evaluate::Operands;
use prover::{Outcome, Prover};
use stacks::{Frozen, Stacks};
pub(crate) use values::{Range, Solutions, Values};

use crate::Term;
use crate::beliefs::Beliefs;
use crate::bindings::{Bindings, Mark, Slots, Suspended};
use crate::program::Clause;
use crate::term::{Node, Op};

/// The minimum work that a proof may do before it pauses, even if the turn's budget is spent.
/// Nearly all proofs are shorter than this, so they never pay the cost of pausing.
const MIN_SLICE: i64 = 256;

/// The solver's interface to an agent.
pub(crate) trait Context<'c> {
    fn env(&mut self) -> &mut Bindings;
    fn env_and_beliefs(&mut self) -> (&mut Bindings, &Beliefs);
    /// The clauses of the agent's program, to which its rules refer.
    fn clauses(&self) -> &'c [Clause];
    /// Runs an internal action whose arguments have been evaluated.
    fn perform(&mut self, call: &Term, args: &[Term]) -> Solutions;
    /// Evaluates a function. `None` means that execution has been stopped with a fault.
    fn function(&mut self, call: &Node, args: &[Term]) -> Option<Term>;
    /// Returns a random item of the list `options`, or a random number from 0 to 1.
    fn draw(&mut self, options: Option<&Term>) -> Option<Term>;
    /// Replaces each collection handle in the term with the collection's contents.
    fn contents(&mut self, term: Term) -> Term;
}

/// The owned part of a proof's state, which can be saved.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    frozen: Frozen,
    /// The remaining values of each choice point that enumerates values.
    values: Vec<Values>,
    /// The negations and aggregates that are being proved, outermost first.
    collectors: Vec<Collector>,
    /// For a `for` loop, the bindings of each solution so far.
    solutions: Vec<Slots>,
}

/// A paused proof. The agent's beliefs must not change until it has ended.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Proof {
    /// The goals to which the frozen stacks refer.
    goals: Vec<Term>,
    state: State,
    bindings: Suspended,
    /// The mark to which the bindings are undone if the proof fails.
    start: Mark,
}

/// Runs proofs, and owns the buffers that they reuse.
///
/// To resume a proof, put it in `resuming` and repeat the operation that began it: the first proof
/// that the operation asks for then continues from where it paused.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    stacks: Stacks<'static>,
    state: State,
    /// Whether the next proof pauses when the agent's turn is used up. Later proofs of the same
    /// operation cannot, as repeating the operation would repeat the earlier ones.
    pub may_pause: bool,
    pub resuming: Option<Box<Proof>>,
    /// The proof that has just paused. The work has then been stopped with `Fault::PAUSED`.
    pub paused: Option<Box<Proof>>,
}

impl Solver {
    /// Proves a formula. On success, the bindings of its first solution remain.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn holds<'c>(&mut self, context: &mut impl Context<'c>, goal: &Term) -> bool {
        if let Op::Relation(relation) = goal.op()
            && let Some(holds) = relations::try_fast_path(context.env(), relation, goal, 0)
        {
            return holds;
        }
        self.solve(context, goal, false)
    }

    /// Returns a snapshot of the variable slots for each solution of the formula.
    pub fn solutions<'c>(&mut self, context: &mut impl Context<'c>, goal: &Term) -> Vec<Slots> {
        self.solve(context, goal, true);
        std::mem::take(&mut self.state.solutions)
    }

    /// The term with its bindings substituted, and its arithmetic and functions evaluated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn resolve<'c>(&mut self, context: &mut impl Context<'c>, term: &Term) -> Term {
        let applied = context.env().apply(term, 0);
        if applied.extent().calls { self.evaluate(context, &applied) } else { applied }
    }

    /// Evaluates the functions in a term, including those that need a proof.
    fn evaluate<'c>(&mut self, context: &mut impl Context<'c>, term: &Term) -> Term {
        let mark = context.env().mark();
        let mut evaluator = Evaluator::new(context);
        let mut value = evaluator.functions(term);
        if let Some(queries) = evaluator.prepend_queries(Term::TRUE) {
            if self.solve(context, &queries, false) {
                value = Evaluator::new(context).resolve(&value, 0);
            }
            context.env().undo(mark);
        }
        value
    }

    /// Starts a proof of `goal`, or resumes the one in `self.resuming`. With `all`, it records
    /// every solution instead of stopping at the first. Returns `false` if the proof fails or
    /// pauses.
    #[inline(never)]
    fn solve<'c>(&mut self, context: &mut impl Context<'c>, goal: &Term, all: bool) -> bool {
        let env = context.env();
        if !env.can_continue() {
            return false;
        }
        let may_pause = std::mem::take(&mut self.may_pause);
        let mut start = env.mark();
        let mut goals = Vec::new();
        let mut slots_before = None;
        if let Some(proof) = self.resuming.take() {
            slots_before = Some(env.resume(proof.bindings));
            self.state = proof.state;
            goals = proof.goals;
            start = proof.start;
        }
        // Fuel counts down, so a threshold of 0 means that the proof runs to the work limit.
        let pause_at = if may_pause {
            env.fuel_at_end_of_turn().min(env.fuel() - MIN_SLICE).max(0)
        } else {
            0
        };
        let mut prover = Prover {
            clauses: context.clauses(),
            context,
            stacks: std::mem::take(&mut self.stacks),
            state: &mut self.state,
            frozen_goals: &goals,
            pause_at,
            snapshot_slots: all.then_some(start.slots),
        };
        let outcome = prover.run(slots_before.is_none().then_some(goal));
        let new_goals = if outcome == Outcome::Paused { prover.freeze() } else { Vec::new() };
        self.stacks = prover.stacks.recycled();
        let env = context.env();
        if outcome == Outcome::Paused {
            goals.extend(new_goals);
            let bindings = env.suspend(slots_before.unwrap_or_else(|| env.slots_at(start)));
            let state = std::mem::take(&mut self.state);
            self.paused = Some(Box::new(Proof { goals, state, bindings, start }));
            return false;
        }
        self.state.frozen.clear();
        self.state.values.clear();
        self.state.collectors.clear();
        if outcome == Outcome::Failed {
            env.undo(start);
        }
        outcome == Outcome::Proved
    }
}
