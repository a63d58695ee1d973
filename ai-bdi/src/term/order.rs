//! Equality, and the order that `<` and `.sort` use.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Op, Repr, Term, namespace};

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Number(a), Repr::Number(b)) | (Repr::Short(a), Repr::Short(b)) => a == b,
            (Repr::Nil, Repr::Nil) => true,
            (Repr::Number(_) | Repr::Short(_) | Repr::Nil, _) => false,
            (Repr::Node(a), Repr::Node(b)) if Arc::ptr_eq(a, b) => true,
            _ => self.has_same_parts(other),
        }
    }
}

impl Hash for Term {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest().rotate_left(32));
    }
}

impl Eq for Term {}

impl Term {
    fn has_same_parts(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Node(a), Repr::Node(b)) => {
                a.is_like(b) && a.args[..] == b.args[..] && a.annots == b.annots
            }
            (Repr::Var(a), Repr::Var(b)) => a == b,
            (Repr::Long(a), Repr::Long(b)) | (Repr::Text(a), Repr::Text(b)) => a == b,
            (Repr::Cons(_), Repr::Cons(_)) => {
                self.items().eq(other.items()) && self.end() == other.end()
            }
            _ => false,
        }
    }

    fn rank(&self) -> u8 {
        match self.0 {
            Repr::Number(_) => 0,
            Repr::Text(_) => 1,
            Repr::Nil | Repr::Cons(_) => 2,
            Repr::Short(_) | Repr::Long(_) | Repr::Node(_) => 3,
            Repr::Var(_) => 4,
        }
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Number(a), Repr::Number(b)) => f64::from_bits(*a).total_cmp(&f64::from_bits(*b)),
            _ if self.rank() != other.rank() => self.rank().cmp(&other.rank()),
            (Repr::Text(a), Repr::Text(b)) => a.text.cmp(&b.text),
            (Repr::Var(a), Repr::Var(b)) => a.cmp(b),
            (Repr::Nil, Repr::Nil) => Ordering::Equal,
            (Repr::Nil, _) => Ordering::Less,
            (_, Repr::Nil) => Ordering::Greater,
            (Repr::Cons(_), _) => compare_lists(self, other),
            _ => compare_names(self, other)
                .then_with(|| self.is_negated().cmp(&other.is_negated()))
                .then_with(|| self.args().cmp(other.args()))
                .then_with(|| self.annots().cmp(other.annots()))
                .then_with(|| (self.op() == Op::Plain).cmp(&(other.op() == Op::Plain))),
        }
    }
}

/// Item by item, in a loop so that a long list needs no stack.
fn compare_lists(mut left: &Term, mut right: &Term) -> Ordering {
    while let (Repr::Cons(a), Repr::Cons(b)) = (&left.0, &right.0) {
        let order = a.head.cmp(&b.head);
        if order.is_ne() {
            return order;
        }
        left = &a.tail;
        right = &b.tail;
    }
    left.cmp(right)
}

/// By namespace, and then by functor.
fn compare_names(left: &Term, right: &Term) -> Ordering {
    if let (Some(a), Some(b)) = (left.as_node(), right.as_node())
        && a.name == b.name
    {
        return Ordering::Equal;
    }
    let left = left.name();
    let right = right.name();
    namespace::split(left).cmp(&namespace::split(right)).then_with(|| left.cmp(right))
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
