//! The relational operators.

use std::cmp::Ordering;

use crate::Term;
use crate::bindings::Bindings;
use crate::error::Fault;
use crate::term::{Op, Relation};

#[cfg_attr(not(debug_assertions), inline(always))]
fn satisfies(relation: Relation, order: Ordering) -> bool {
    match relation {
        Relation::Less => order.is_lt(),
        Relation::AtMost => order.is_le(),
        Relation::Greater => order.is_gt(),
        Relation::AtLeast => order.is_ge(),
        Relation::Unequal => order.is_ne(),
        _ => order.is_eq(),
    }
}

/// Decides a numeric comparison, an equality of atoms or a unification without functions, without
/// building a term. Returns `None` for any other relation, which needs [`holds`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn try_fast_path(
    env: &mut Bindings,
    relation: Relation,
    formula: &Term,
    base: u32,
) -> Option<bool> {
    let [left, right] = formula.args() else { return Some(false) };
    env.spend(formula.size() / 4);
    match relation {
        Relation::Unify if !formula.extent().calls => Some(unifies(env, left, right, base)),
        Relation::Unify | Relation::Parts => None,
        Relation::Equal | Relation::Unequal if env.peek(left, base).is_ok_and(Term::is_atom) => {
            let right = env.peek(right, base).ok().filter(|right| right.is_atom())?;
            Some((env.peek(left, base) == Ok(right)) == (relation == Relation::Equal))
        }
        _ => {
            Some(satisfies(relation, env.number(left, base).partial_cmp(&env.number(right, base))?))
        }
    }
}

/// Unifies two terms, and undoes any partial bindings on failure.
#[inline(never)]
fn unifies(env: &mut Bindings, left: &Term, right: &Term, base: u32) -> bool {
    let mark = env.mark();
    let unified = env.unify(left, base, right, base) && env.can_continue();
    if !unified {
        env.undo(mark);
    }
    unified
}

/// Decides a relation between two evaluated terms.
pub(super) fn holds(env: &mut Bindings, relation: Relation, left: &Term, right: &Term) -> bool {
    env.spend((left.size() + right.size()) / 4);
    match relation {
        Relation::Unify => unifies(env, left, right, 0),
        Relation::Parts => univ(env, left, right),
        _ if left.op().is_expression() || right.op().is_expression() => {
            env.stop(Fault::new("arithmetic_error", "a variable in the arithmetic has no value"));
            false
        }
        _ => satisfies(relation, left.cmp(right)),
    }
}

/// The `=..` operator (Prolog's "univ"), in either direction: `Literal =.. [Namespace, Name,
/// Arguments, Annotations]`, where the namespace is optional, and `Plan =.. [Label, Trigger,
/// Context, Body]`.
fn univ(env: &mut Bindings, whole: &Term, parts: &Term) -> bool {
    let given: Vec<&Term> = parts.items().collect();
    if whole.op() == Op::Plan {
        return unifies(env, &Term::list(whole.args().iter().cloned()), parts, 0);
    }
    if whole.key().is_some() {
        let name = with_sign_of(whole, Term::atom(whole.functor()));
        let args = Term::list(whole.args().iter().cloned());
        let all = [Term::atom(whole.namespace()), name, args, whole.annots().clone()];
        let all =
            env.within_limits(Term::list(all.into_iter().skip(usize::from(given.len() == 3))));
        return unifies(env, &all, parts, 0);
    }
    let built = match given[..] {
        [_, event, _, _] if matches!(event.op(), Op::Event(_)) => {
            Some(Term::operator(Op::Plan, given.into_iter().cloned()))
        }
        [namespace, name, args, annots] => build_literal(name, &[args, annots]).map(|literal| {
            namespace.as_text().map_or(literal.clone(), |namespace| literal.in_namespace(namespace))
        }),
        [name, ref lists @ ..] => build_literal(name, lists),
        [] => None,
    };
    built.is_some_and(|built| {
        let built = env.within_limits(built);
        unifies(env, whole, &built, 0)
    })
}

fn with_sign_of(model: &Term, term: Term) -> Term {
    if model.is_negated() { term.negated() } else { term }
}

/// Builds a literal from its name and optional lists of arguments and annotations.
fn build_literal(name: &Term, lists: &[&Term]) -> Option<Term> {
    let text = name.as_string().or(name.key().map(|_| name.name()))?;
    if text.len() > 255 || lists.iter().any(|list| !list.end().is_nil()) {
        return None;
    }
    let items =
        |position: usize| lists.get(position).into_iter().flat_map(|list| list.items().cloned());
    let bare = Term::structure(text, items(0));
    // The caller's limit check reports an oversized term.
    if !bare.extent().fits() {
        return Some(bare);
    }
    Some(with_sign_of(name, bare.with_annots(Term::set_onto(items(1), Term::NIL))))
}
