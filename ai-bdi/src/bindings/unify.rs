//! Unification. It is not symmetric: the annotations on the left must be among those on the right.
//! A failure may leave bindings, for the caller to undo.

use super::Bindings;
use crate::Term;
use crate::term::{DEFAULT_NAMESPACE, Node, Op, Repr};

/// A term and its base.
pub(super) type Placed<'t> = (&'t Term, u32);

fn mentions(term: &Term, slot: u32) -> bool {
    match &term.0 {
        _ if term.is_ground() => false,
        Repr::Var(found) => *found == u64::from(slot),
        Repr::Node(node) => node.args.iter().chain([&node.annots]).any(|part| mentions(part, slot)),
        _ => term.items().chain([term.end()]).any(|part| mentions(part, slot)),
    }
}

impl Bindings {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unify(&mut self, a: &Term, a_base: u32, b: &Term, b_base: u32) -> bool {
        let (free, value) = match (self.peek(a, a_base), self.peek(b, b_base)) {
            (Err(free), Ok(value)) | (Ok(value), Err(free)) => (free, value.scalar()),
            (Ok(Term(Repr::Number(a))), Ok(Term(Repr::Number(b))))
            | (Ok(Term(Repr::Short(a))), Ok(Term(Repr::Short(b)))) => return a == b,
            _ => (0, None),
        };
        let Some(value) = value else { return self.unify_any(a, a_base, b, b_base) };
        self.set(free, value);
        true
    }

    /// Calls a rule whose head is its first variables in order, which needs no unifying: adds its
    /// `vars` slots, with the arguments in them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pass(&mut self, args: &[Term], base: u32, vars: u32) -> bool {
        for arg in args {
            let scalar = self.peek(arg, base).ok().and_then(Term::scalar);
            let value = scalar.unwrap_or_else(|| self.apply(arg, base));
            self.slots.push(Some(value));
        }
        self.reserve(vars.saturating_sub(args.len() as u32));
        self.spend(args.len() as u64 / 4)
    }

    /// The term or the value of the variable, or the unbound slot that it leads to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn peek<'t>(&'t self, term: &'t Term, base: u32) -> Result<&'t Term, u32> {
        if let Repr::Var(slot) = term.0 { self.dereference(base, slot) } else { Ok(term) }
    }

    /// [`Self::unify`], without its fast path for numbers and atoms.
    #[inline(never)]
    fn unify_any(&mut self, a: &Term, a_base: u32, b: &Term, b_base: u32) -> bool {
        match (self.peek(a, a_base), self.peek(b, b_base)) {
            (Err(one), Err(other)) => self.link(one, other),
            (Err(free), _) => self.bind(free, b, b_base),
            (_, Err(free)) => self.bind(free, a, a_base),
            (Ok(left), Ok(right)) => {
                let left = a.is_var().then(|| left.clone());
                let right = b.is_var().then(|| right.clone());
                let (a, a_base) = left.as_ref().map_or((a, a_base), |value| (value, 0));
                let (b, b_base) = right.as_ref().map_or((b, b_base), |value| (value, 0));
                self.unify_parts(a, a_base, b, b_base)
            }
        }
    }

    /// The newer slot leads to the older, which outlives it.
    #[inline]
    fn link(&mut self, one: u32, other: u32) -> bool {
        if one != other {
            self.set(one.max(other), Term::var(one.min(other)));
        }
        true
    }

    fn bind(&mut self, free: u32, term: &Term, base: u32) -> bool {
        let value = self.apply(term, base);
        if !value.is_ground() && (!self.spend(value.size() / 4) || mentions(&value, free)) {
            return false;
        }
        self.set(free, value);
        self.can_continue()
    }

    /// Neither is a variable.
    fn unify_parts(&mut self, a: &Term, a_base: u32, b: &Term, b_base: u32) -> bool {
        let is_compound = |term: &Term| matches!(term.0, Repr::Node(_) | Repr::Cons(_));
        if !is_compound(a) && !is_compound(b) {
            return a == b && self.spend(a.size() / 16);
        }
        if !self.enter(1) {
            return false;
        }
        let is_pending = |term: &Term| term.is_pattern() || term.op().is_expression();
        let unified = if is_pending(a) || is_pending(b) {
            let a = self.apply(a, a_base);
            let b = self.apply(b, b_base);
            match (a.op(), b.op()) {
                (Op::Scoped, _) | (_, Op::Scoped) => self.unify_scoped(&a, &b),
                (Op::Marked, _) => self.unify_marked(&a, &b) && self.unify_annots((&a, 0), (&b, 0)),
                (_, Op::Marked) => self.unify_marked(&b, &a) && self.unify_annots((&a, 0), (&b, 0)),
                _ if is_pending(&a) || is_pending(&b) => self.unify_bare((&a, 0), (&b, 0)),
                _ => self.unify_parts(&a, 0, &b, 0),
            }
        } else if a.op() == Op::Body && b.op() == Op::Body {
            self.unify_bodies((a, a_base), (b, b_base))
        } else if a.is_list() {
            self.unify_lists(a, a_base, b, b_base)
        } else {
            self.unify_bare((a, a_base), (b, b_base)) && self.unify_annots((a, a_base), (b, b_base))
        };
        self.leave(1);
        unified && self.can_continue()
    }

    fn unify_lists(&mut self, mut a: &Term, a_base: u32, mut b: &Term, b_base: u32) -> bool {
        while let (Repr::Cons(left), Repr::Cons(right)) = (&a.0, &b.0) {
            if !(self.spend(1) && self.unify(&left.head, a_base, &right.head, b_base)) {
                return false;
            }
            a = &left.tail;
            b = &right.tail;
        }
        match (&a.0, &b.0) {
            (Repr::Var(slot), Repr::Cons(_)) if self.dereference(a_base, *slot).is_ok() => {
                // The list may continue through many variables: gather it, and loop again.
                let whole = self.apply(a, a_base);
                self.unify(&whole, 0, b, b_base)
            }
            (Repr::Cons(_), Repr::Var(slot)) if self.dereference(b_base, *slot).is_ok() => {
                let whole = self.apply(b, b_base);
                self.unify(a, a_base, &whole, 0)
            }
            (Repr::Var(_), _) | (_, Repr::Var(_)) => self.unify(a, a_base, b, b_base),
            _ => a == b,
        }
    }

    /// Unifies the namespaces, and then the literals without them.
    fn unify_scoped(&mut self, a: &Term, b: &Term) -> bool {
        let [left, right] = [a, b].map(|term| match (term.op(), term.args()) {
            (Op::Scoped, [namespace, literal]) => [namespace.clone(), literal.clone()],
            _ => [Term::atom(term.namespace()), term.in_namespace(DEFAULT_NAMESPACE)],
        });
        self.unify(&left[0], 0, &right[0], 0) && self.unify(&left[1], 0, &right[1], 0)
    }

    /// Unifies two plan bodies step by step. A variable as the last step takes all that is left of
    /// the other body, as in `{First; Rest}`.
    fn unify_bodies(&mut self, (a, a_base): Placed<'_>, (b, b_base): Placed<'_>) -> bool {
        let mut left = a.args();
        let mut right = b.args();
        while self.spend(1) {
            match (left, right) {
                ([one], [other]) if one.is_var() && other.is_var() => {
                    return self.unify(one, a_base, other, b_base);
                }
                ([rest], _) if rest.is_var() => {
                    return self.unify(rest, a_base, &b.with_args(right.iter().cloned()), b_base);
                }
                (_, [rest]) if rest.is_var() => {
                    return self.unify(&a.with_args(left.iter().cloned()), a_base, rest, b_base);
                }
                ([one, ..], [other, ..]) if self.unify(one, a_base, other, b_base) => {
                    left = &left[1..];
                    right = &right[1..];
                }
                _ => return left.is_empty() && right.is_empty(),
            }
        }
        false
    }

    /// The unbound variable of `X[a]` or `~X` takes the other term without those marks.
    fn unify_marked(&mut self, marked: &Term, other: &Term) -> bool {
        let negated = other.is_negated() && !marked.is_negated();
        let bare = match other.as_node() {
            _ if marked.is_negated() && !other.is_negated() => return false,
            Some(node) if node.op == Op::Marked => node.args[0].clone(),
            Some(node) => node.with(negated, Term::NIL),
            None => other.clone(),
        };
        self.unify(&marked.args()[0], 0, &bare, 0)
    }

    /// Names and arguments, whatever the annotations.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn unify_bare(&mut self, (a, a_base): Placed<'_>, (b, b_base): Placed<'_>) -> bool {
        let is_atom = |node: &Node| node.args.is_empty() && !node.negated && node.op == Op::Plain;
        match (&a.0, &b.0) {
            (Repr::Node(a), Repr::Node(b)) => {
                let left = &a.args[..];
                let right = &b.args[..];
                if !a.is_like(b) || (left.len() > 4 && !self.spend(left.len() as u64 / 4)) {
                    return false;
                }
                for (a, b) in left.iter().zip(right) {
                    if !self.unify(a, a_base, b, b_base) {
                        return false;
                    }
                }
                true
            }
            (Repr::Node(node), _) => is_atom(node) && node.name == *b,
            (_, Repr::Node(node)) => is_atom(node) && node.name == *a,
            _ => a == b,
        }
    }
}
