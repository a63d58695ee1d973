//! The key under which a goal is looked up in the index of first arguments.

use super::Bindings;
use crate::Term;
use crate::beliefs::{ANY, MAX_INDEXED_SIZE, index_key};
use crate::term::{Op, Repr, mix};

impl Bindings {
    /// The key of a goal's first argument, or [`ANY`] if that has no complete value.
    #[inline]
    pub fn first_argument_key(&self, goal: &Term, base: u32) -> u32 {
        let digest = goal.args().first().and_then(|first| match self.peek(first, base) {
            Ok(value @ Term(Repr::Number(_) | Repr::Short(_))) => Some(value.digest()),
            Ok(_) => self.digest(first, base, &mut { MAX_INDEXED_SIZE }),
            Err(_) => None,
        });
        digest.map_or(ANY, index_key)
    }

    /// What [`Term::digest`] gives once the bindings are substituted, if that takes at most `room` parts.
    fn digest(&self, term: &Term, base: u32, room: &mut u64) -> Option<u64> {
        let base_of_value = if term.is_var() { 0 } else { base };
        let value = self.peek(term, base).ok()?;
        if value.extent().is_constant() {
            *room = room.checked_sub(value.size())?;
            return Some(value.digest());
        }
        *room = room.checked_sub(1)?;
        let mut fold = |hash, part| Some(mix(hash, self.digest(part, base_of_value, room)?));
        match &value.0 {
            Repr::Node(node) if node.op == Op::Plain => {
                node.args.iter().try_fold(node.key, &mut fold)
            }
            Repr::Cons(_) if value.size() <= MAX_INDEXED_SIZE && value.end().is_nil() => {
                value.items().try_fold(1, &mut fold)
            }
            _ => None,
        }
    }
}
