//! Evaluates the functions in a term.

use smallvec::SmallVec;

use super::Context;
use crate::Term;
use crate::term::{Aggregate, Args, Op, Repr};

/// The evaluated arguments of a call. Few actions take so many that they need the heap.
pub(crate) type Operands = SmallVec<[Term; 6]>;

/// `.count(F)` and rules that are registered as functions need a proof. So that the solver need not
/// recurse, each is replaced by a new variable, and the query that binds it is set aside.
pub(super) struct Evaluator<'e, C> {
    context: &'e mut C,
    queries: Vec<Term>,
}

impl<'e, 'c, C: Context<'c>> Evaluator<'e, C> {
    #[inline]
    pub fn new(context: &'e mut C) -> Self {
        Self { context, queries: Vec::new() }
    }

    /// The term with its bindings substituted, and its arithmetic and functions evaluated.
    #[inline]
    pub fn resolve(&mut self, term: &Term, base: u32) -> Term {
        let applied = self.context.env().apply(term, base);
        if applied.extent().calls { self.functions(&applied) } else { applied }
    }

    #[inline]
    pub fn resolve_all(&mut self, terms: &[Term], base: u32, values: &mut Operands) {
        for term in terms {
            values.push(self.resolve(term, base));
        }
    }

    pub fn has_queries(&self) -> bool {
        !self.queries.is_empty()
    }

    /// The queries that were set aside, if any, and then `goal`, as one formula.
    pub fn before(self, goal: Term) -> Option<Term> {
        let has_queries = self.has_queries();
        let join = |rest, query| Term::operator(Op::And, [query, rest]);
        has_queries
            .then(|| self.context.env().within_limits(self.queries.into_iter().rfold(goal, join)))
    }

    fn new_variable(&mut self) -> Term {
        Term::var(self.context.env().reserve(1))
    }

    /// Replaces the functions in a term that has had its bindings substituted.
    pub fn functions(&mut self, term: &Term) -> Term {
        if !term.extent().calls || !self.context.env().enter(2) {
            return term.clone();
        }
        let result = match (&term.0, term.op()) {
            // The functions in a formula are evaluated when it is proved.
            (_, Op::And | Op::Or | Op::Not | Op::Aggregate(_)) => term.clone(),
            (_, Op::CountOf | Op::RuleValue) => self.set_aside(term),
            (Repr::Node(node), op) => {
                let args: Args = node.args.iter().map(|arg| self.functions(arg)).collect();
                self.context.env().spend(args.len() as u64);
                let is_pending = |arg: &Term| arg.is_var() || arg.op().is_expression();
                let is_ready = matches!(op, Op::Function(_)) && !args.iter().any(is_pending);
                let value = if is_ready { self.context.function(node, &args) } else { None };
                value.unwrap_or_else(|| {
                    let annots = self.functions(&node.annots);
                    self.context.env().rebuild(node, args, annots)
                })
            }
            _ => {
                self.context.env().spend(term.items().count() as u64);
                term.map_parts(&mut |item| self.functions(item))
            }
        };
        self.context.env().leave(2);
        self.context.env().within_limits(result)
    }

    #[inline(never)]
    fn set_aside(&mut self, call: &Term) -> Term {
        let goal = &call.args()[0];
        let value = self.new_variable();
        let query = if call.op() == Op::CountOf {
            Term::operator(Op::Aggregate(Aggregate::Count), [goal.clone(), value.clone()])
        } else {
            let result = self.new_variable();
            let goal = goal.with_args(goal.args().iter().chain([&result]).cloned());
            Term::operator(Op::Aggregate(Aggregate::First), [result, goal, value.clone()])
        };
        self.queries.push(query);
        value
    }
}
