//! Evaluates the functions in a term.

use smallvec::SmallVec;

use super::Context;
use crate::Term;
use crate::term::{Aggregate, Args, Op, Repr};

/// The evaluated arguments of a call. Six inline entries avoid an allocation for nearly every
/// action.
pub(crate) type Operands = SmallVec<[Term; 6]>;

/// Evaluates functions. `.count(F)` and registered rules need a proof, and the solver must not
/// recurse, so each such call is replaced with a new variable and the query that binds it is
/// deferred.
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

    /// Returns the conjunction of the deferred queries and `goal`, or `None` if there are no
    /// queries.
    pub fn prepend_queries(self, goal: Term) -> Option<Term> {
        let has_queries = self.has_queries();
        let join = |rest, query| Term::operator(Op::And, [query, rest]);
        has_queries
            .then(|| self.context.env().within_limits(self.queries.into_iter().rfold(goal, join)))
    }

    fn new_variable(&mut self) -> Term {
        Term::var(self.context.env().reserve(1))
    }

    /// Evaluates the functions in a term whose bindings have already been substituted.
    pub fn functions(&mut self, term: &Term) -> Term {
        if !term.extent().calls || !self.context.env().enter(2) {
            return term.clone();
        }
        let result = match (&term.0, term.op()) {
            // The functions in a formula are evaluated when it is proved.
            (_, Op::And | Op::Or | Op::Not | Op::Aggregate(_)) => term.clone(),
            (_, Op::CountOf | Op::RuleValue) => self.defer_query(term),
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

    /// Queues the query that computes `call`, and returns the variable that will hold its value.
    #[inline(never)]
    fn defer_query(&mut self, call: &Term) -> Term {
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
