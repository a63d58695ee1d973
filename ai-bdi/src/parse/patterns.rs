//! Plan patterns for declarative goals, such as `{ begin dg(on(X,Y)) } … { end }`.
//!
//! They are from Hübner, Bordini and Wooldridge, "Programming Declarative Goals Using Plan
//! Patterns" (2006). Each rewrites the plans that it encloses, and adds some more.

use super::Parser;
use super::clauses::Item;
use crate::plan::{Draft, Span};
use crate::term::{Op, StepKind, Trigger};
use crate::{Term, stdlib};

/// Whether the term is a supported pattern with valid arguments.
pub(super) fn is_known(pattern: &Term) -> bool {
    let [goal, rest @ ..] = pattern.args() else { return false };
    goal.key().is_some()
        && match (pattern.name(), rest) {
            ("dg" | "bdg" | "ebdg" | "bc" | "mg", []) => true,
            ("bc" | "mg", [inner]) => is_known(inner),
            ("smc" | "rc", [belief]) => belief.key().is_some(),
            _ => false,
        }
}

fn step(kind: StepKind, term: &Term) -> Term {
    Term::operator(Op::Step(kind), [term.clone()])
}

fn action(name: &str, arg: &Term) -> Term {
    let op = stdlib::op(name, 1).unwrap_or(Op::Plain);
    Term::node(Term::atom(name), op, false, [arg.clone()].into_iter().collect(), Term::NIL)
}

/// A conservative unification test, in which every variable matches anything.
fn may_unify(a: &Term, b: &Term) -> bool {
    let args_may_unify = || a.args().iter().zip(b.args()).all(|(a, b)| may_unify(a, b));
    a.is_var()
        || b.is_var()
        || a.is_list() && b.is_list()
        || a == b
        || a.key().is_some() && a.key() == b.key() && args_may_unify()
}

/// The expansion of one pattern over the clauses that it encloses. `parser` supplies the names of
/// the pattern's variables.
pub(super) struct Expansion<'e, 'p> {
    pub parser: &'e Parser<'p>,
    pub line: u32,
    pub items: &'e mut Vec<Item>,
}

impl Expansion<'_, '_> {
    fn plan(&self, trigger: Trigger, head: &Term, context: Term, body: &[Term]) -> Item {
        let draft = Draft::new(trigger, head.clone(), self.parser.source.clone(), self.line);
        Item::Plan(Draft {
            context,
            body: body.to_vec(),
            names: self.parser.names.clone(),
            ..draft
        })
    }

    fn append(&mut self, trigger: Trigger, head: &Term, body: &[Term]) {
        self.items.push(self.plan(trigger, head, Term::TRUE, body));
    }

    /// Iterates over the enclosed plans that can achieve `goal`.
    fn plans_for(&mut self, goal: &Term) -> impl Iterator<Item = &mut Draft> {
        self.items.iter_mut().filter_map(move |item| match item {
            Item::Plan(draft)
                if draft.trigger == Trigger::Achieve && may_unify(&draft.head, goal) =>
            {
                Some(draft)
            }
            _ => None,
        })
    }

    /// Expands a pattern for which [`is_known`] holds.
    pub fn apply(&mut self, pattern: &Term) {
        let args = pattern.args();
        let goal = &args[0].in_namespace(&self.parser.namespace);
        let second = args.get(1).map(|belief| belief.in_namespace(&self.parser.namespace));
        let inner = |name| Term::structure(name, [goal.clone()]);
        let retry = [step(StepKind::Achieve, goal)];
        match (pattern.name(), second) {
            ("dg", _) => self.declarative(goal),
            ("ebdg", _) => self.exclusive(goal),
            // Backtracking: try again after a failure.
            ("bdg", _) => {
                self.declarative(goal);
                self.append(Trigger::AchieveFailed, goal, &retry);
            }
            // Blind commitment: try again even if no plan applies.
            ("bc", _) => {
                self.apply(args.get(1).unwrap_or(&inner("bdg")));
                self.append(Trigger::Achieve, goal, &retry);
            }
            // Maintenance: achieve the goal whenever it stops being believed.
            ("mg", _) => {
                self.apply(args.get(1).unwrap_or(&inner("bc")));
                let body = (!goal.is_ground()).then_some(Term::TRUE);
                self.items.push(Item::Belief(self.parser.clause(goal.clone(), body, self.line)));
                self.append(Trigger::Removed, goal, &retry);
            }
            // Single-minded commitment: give up when the failure condition is believed.
            ("smc", Some(failure)) => {
                self.apply(&inner("bc"));
                self.append(Trigger::Added, &failure, &[action(".fail_goal", goal)]);
            }
            // Relativised commitment: stop when the motivation is no longer believed.
            ("rc", Some(motivation)) => {
                self.apply(&inner("bc"));
                self.append(Trigger::Removed, &motivation, &[action(".succeed_goal", goal)]);
            }
            _ => {}
        }
    }

    /// The declarative goal pattern (`dg`): the goal succeeds if and only if it is believed. Each
    /// plan ends by testing the goal, and the goal succeeds early if the belief arrives.
    fn declarative(&mut self, goal: &Term) {
        for draft in self.plans_for(goal) {
            draft.body.push(step(StepKind::Test, &draft.head));
        }
        // Two empty plans come first, for a goal that is already believed or already intended.
        let contexts = [goal.clone(), action(".intend", goal)];
        let guards = contexts.map(|context| self.plan(Trigger::Achieve, goal, context, &[]));
        self.items.splice(..0, guards);
        self.append(Trigger::Added, goal, &[action(".succeed_goal", goal)]);
    }

    /// The exclusive backtracking pattern (`ebdg`): a declarative goal that tries each plan at most
    /// once. The belief `p__f(N,Goal)` records that plan `N` has been tried.
    fn exclusive(&mut self, goal: &Term) {
        for (number, draft) in (1..).zip(self.plans_for(goal)) {
            let tried = Term::structure("p__f", [Term::from(number), draft.head.clone()]);
            let untried = Term::operator(Op::Not, [tried.clone()]);
            draft.context = Term::operator(Op::And, [untried, draft.context.clone()]);
            draft.body.insert(0, step(StepKind::Add, &tried));
            draft.spans.insert(0, Span { line: draft.line, text: 0..0 });
            draft.body.push(step(StepKind::Test, &draft.head));
        }
        self.items.insert(0, self.plan(Trigger::Achieve, goal, goal.clone(), &[]));
        self.append(Trigger::AchieveFailed, goal, &[step(StepKind::Achieve, goal)]);
        // A new variable, which matches any plan number.
        let any = Term::var(self.parser.names.len() as u32);
        let forget = action(".abolish", &Term::structure("p__f", [any, goal.clone()]));
        let first = self.items.len();
        self.append(Trigger::Added, goal, &[forget.clone(), action(".succeed_goal", goal)]);
        self.append(Trigger::Removed, goal, &[forget]);
        for item in &mut self.items[first..] {
            if let Item::Plan(draft) = item {
                draft.names.push("_".into());
            }
        }
    }
}
