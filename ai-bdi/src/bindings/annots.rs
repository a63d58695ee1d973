//! Matching annotations: each that is asked for must be a different one of those that are there.

use smallvec::SmallVec;

use super::Bindings;
use super::unify::Placed;
use crate::Term;
use crate::literal::{Literal, sole_source};
use crate::term::{Op, Repr};

/// Whether two annotations of a query ask for the same thing, as in `[source(A),source(B)]`.
fn are_duplicates(a: &Term, b: &Term) -> bool {
    let is_open = |term: &Term| !term.is_ground() && term.args().iter().all(Term::is_var);
    is_open(a) && is_open(b) && a.key() == b.key()
}

impl Bindings {
    #[inline]
    pub(super) fn unify_annots(
        &mut self,
        (a, a_base): Placed<'_>,
        (b, b_base): Placed<'_>,
    ) -> bool {
        if b.annots().end().is_var() && a.annots().end().is_nil() {
            return self.absorb((a.annots(), a_base), (b.annots(), b_base));
        }
        a.annots().is_nil() || self.among((a.annots(), a_base), (b.annots(), b_base), &mut 0)
    }

    /// Matches annotations with a list that has a tail, which takes those that match no item.
    fn absorb(&mut self, (annots, base): Placed<'_>, (open, open_base): Placed<'_>) -> bool {
        let mut unused: Vec<&Term> = open.items().collect();
        let mut rest = Vec::new();
        for annot in annots.items() {
            let mark = self.mark();
            let found = unused.iter().position(|item| {
                self.undo(mark);
                self.spend(1) && self.unify(annot, base, item, open_base)
            });
            if let Some(position) = found {
                unused.remove(position);
            } else {
                self.undo(mark);
                rest.push(annot.clone());
            }
        }
        self.unify(&Term::list(rest), base, open.end(), open_base)
    }

    /// Matches a query or a trigger with a belief or an event. The annotations may match in several
    /// ways, of which the first `skip` are skipped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn matches(
        &mut self,
        pattern: Placed<'_>,
        literal: &Literal,
        base: u32,
        skip: u32,
    ) -> bool {
        match pattern.0.as_node() {
            Some(node) if node.op == Op::Plain && node.annots.is_nil() => {
                self.unify_bare(pattern, (&literal.term, base))
            }
            None if pattern.0.is_atom() => *pattern.0 == literal.term,
            _ => self.matches_any(pattern, literal, base, skip),
        }
    }

    #[inline(never)]
    fn matches_any(
        &mut self,
        pattern: Placed<'_>,
        literal: &Literal,
        base: u32,
        mut skip: u32,
    ) -> bool {
        let annots = pattern.0.annots();
        let same = if pattern.0.is_var() || pattern.0.op() == Op::Scoped {
            return skip == 0 && self.unify(pattern.0, pattern.1, &literal.whole(), base);
        } else if pattern.0.op() == Op::Marked {
            self.unify(&pattern.0.bare(), pattern.1, &literal.term, base)
        } else {
            self.unify_bare(pattern, (&literal.term, base))
        };
        same && match sole_source(annots).filter(|_| literal.packed.is_atom()) {
            Some(name) => skip == 0 && self.unify(name, pattern.1, &literal.packed, 0),
            None => {
                annots.is_nil()
                    || self.among((annots, pattern.1), (&literal.annots(), base), &mut skip)
            }
        }
    }

    /// Whether each of `wanted` matches a different one of `annots`. A tail takes the rest.
    fn among(&mut self, wanted: Placed<'_>, annots: Placed<'_>, skip: &mut u32) -> bool {
        self.assign(wanted, annots, &mut SmallVec::new(), 0, skip)
    }

    fn assign(
        &mut self,
        (wanted, base): Placed<'_>,
        annots: Placed<'_>,
        used: &mut SmallVec<[usize; 4]>,
        from: usize,
        skip: &mut u32,
    ) -> bool {
        let Repr::Cons(cell) = &wanted.0 else {
            if wanted.is_nil() {
                return skip.checked_sub(1).map(|fewer| *skip = fewer).is_none();
            }
            let rest =
                annots.0.items().enumerate().filter(|(position, _)| !used.contains(position));
            let rest = Term::list(rest.map(|(_, annot)| annot.clone()));
            return *skip == 0
                && self.spend(rest.size())
                && self.unify(wanted, base, &rest, annots.1);
        };
        if !self.enter(2) {
            return false;
        }
        let mark = self.mark();
        let mut found = false;
        let twin_follows =
            cell.tail.items().next().is_some_and(|next| are_duplicates(&cell.head, next));
        for (position, annot) in annots.0.items().enumerate() {
            if !self.spend(1) || found {
                break;
            }
            if position >= from
                && !used.contains(&position)
                && self.unify(&cell.head, base, annot, annots.1)
            {
                used.push(position);
                let from = if twin_follows { position } else { 0 };
                found = self.assign((&cell.tail, base), annots, used, from, skip);
                used.pop();
            }
            if !found {
                self.undo(mark);
            }
        }
        self.leave(2);
        found
    }
}
