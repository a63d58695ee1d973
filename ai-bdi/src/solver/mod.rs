//! The solver: proves formulas from beliefs and rules by SLD resolution, as Prolog does.
//!
//! It never recurses. The goals that are left and the choice points are on explicit stacks, and so
//! are negations and aggregates such as `.findall`. A proof can therefore pause between any two
//! goals, be saved, and resume later.
//!
//! It knows nothing of plans, intentions or the standard library, and reaches the agent only through
//! [`Context`].
//!
//! Inlining is forced only without debug assertions: unoptimised, it would swell the stack frames of
//! the functions that recurse over terms.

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

/// The work that a proof may do before it pauses, however little is left of the turn. Short proofs,
/// which are nearly all, thus never pay for a pause.
const MIN_SLICE: i64 = 256;

/// What the solver needs of an agent.
pub(crate) trait Context<'c> {
    fn env(&mut self) -> &mut Bindings;
    fn env_and_beliefs(&mut self) -> (&mut Bindings, &Beliefs);
    /// The clauses of the agent's program, to which its rules refer.
    fn clauses(&self) -> &'c [Clause];
    /// Runs an internal action whose arguments have been evaluated.
    fn perform(&mut self, call: &Term, args: &[Term]) -> Solutions;
    /// The value of a function. Without one, the work has been stopped with a fault.
    fn function(&mut self, call: &Node, args: &[Term]) -> Option<Term>;
    /// A random item of a list, or a number from 0 to 1.
    fn draw(&mut self, options: Option<&Term>) -> Option<Term>;
    /// The term with each collection replaced by its contents.
    fn contents(&mut self, term: Term) -> Term;
}

/// The part of a proof that borrows nothing.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    frozen: Frozen,
    /// For each choice point that enumerates values, those that are left.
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
    /// The bindings to go back to if it fails.
    start: Mark,
}

/// Holds the memory that proofs reuse.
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
    /// Whether the formula holds. If so, its first solution is left bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn holds<'c>(&mut self, context: &mut impl Context<'c>, goal: &Term) -> bool {
        if let Op::Relation(relation) = goal.op()
            && let Some(holds) = relations::try_fast_path(context.env(), relation, goal, 0)
        {
            return holds;
        }
        self.solve(context, goal, false)
    }

    /// The slots as each solution of the formula leaves them.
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

    fn evaluate<'c>(&mut self, context: &mut impl Context<'c>, term: &Term) -> Term {
        let mark = context.env().mark();
        let mut evaluator = Evaluator::new(context);
        let mut value = evaluator.functions(term);
        if let Some(queries) = evaluator.before(Term::TRUE) {
            if self.solve(context, &queries, false) {
                value = Evaluator::new(context).resolve(&value, 0);
            }
            context.env().undo(mark);
        }
        value
    }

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
            keeps_all: all.then_some(start.slots),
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
