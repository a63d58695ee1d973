//! Equality, and the order that `<` and `.sort` use.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{Repr, Term};

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Number(a), Repr::Number(b)) | (Repr::Short(a), Repr::Short(b)) => a == b,
            (Repr::Nil, Repr::Nil) => true,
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
                a.is_like(b) && a.args[..] == b.args[..] && a.notes == b.notes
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
            Repr::Short(_) | Repr::Long(_) | Repr::Node(_) => 3 + u8::from(self.is_negated()),
            Repr::Var(_) => 5,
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
            (Repr::Nil | Repr::Cons(_), _) => (self.items().count().cmp(&other.items().count()))
                .then_with(|| self.items().cmp(other.items()))
                .then_with(|| self.end().cmp(other.end())),
            _ => (self.name().cmp(other.name()))
                .then_with(|| self.args().len().cmp(&other.args().len()))
                .then_with(|| self.args().cmp(other.args()))
                .then_with(|| self.notes().cmp(other.notes()))
                .then_with(|| {
                    (self.op() == super::Op::Plain).cmp(&(other.op() == super::Op::Plain))
                }),
        }
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
