//! Unification. It is not symmetric: the annotations on the left must be among those on the right.
//! A failure may leave bindings, for the caller to undo.

use smallvec::SmallVec;

use super::Bindings;
use crate::Term;
use crate::literal::Literal;
use crate::term::{Node, Op, Repr};

/// A term and its base.
type Placed<'t> = (&'t Term, u32);

fn mentions(term: &Term, slot: u32) -> bool {
    match &term.0 {
        _ if term.is_ground() => false,
        Repr::Var(found) => *found == slot,
        Repr::Node(node) => node.args.iter().chain([&node.notes]).any(|part| mentions(part, slot)),
        _ => term.items().chain([term.end()]).any(|part| mentions(part, slot)),
    }
}

/// Whether two annotations of a query ask for the same thing, as in `[source(A),source(B)]`.
fn are_twins(a: &Term, b: &Term) -> bool {
    let is_open = |term: &Term| !term.is_ground() && term.args().iter().all(Term::is_var);
    is_open(a) && is_open(b) && a.key() == b.key()
}

impl Bindings {
    #[inline]
    pub fn unify(&mut self, a: &Term, a_base: u32, b: &Term, b_base: u32) -> bool {
        match (&a.0, &b.0) {
            (Repr::Number(a), Repr::Number(b)) => a.to_bits() == b.to_bits(),
            (Repr::Var(slot), _) => match self.walk(a_base + slot) {
                Err(free) => self.bind(free, b, b_base),
                Ok(value) => self.unify_value(&value.clone(), 0, b, b_base),
            },
            _ => self.unify_value(a, a_base, b, b_base),
        }
    }

    /// `a` is not a variable.
    #[inline]
    fn unify_value(&mut self, a: &Term, a_base: u32, b: &Term, b_base: u32) -> bool {
        let Repr::Var(slot) = &b.0 else { return self.unify_parts(a, a_base, b, b_base) };
        match self.walk(b_base + slot) {
            Err(free) => self.bind(free, a, a_base),
            Ok(value) => self.unify_parts(a, a_base, &value.clone(), 0),
        }
    }

    #[inline]
    fn bind(&mut self, free: u32, term: &Term, base: u32) -> bool {
        match &term.0 {
            Repr::Number(value) => self.set(free, Term(Repr::Number(*value))),
            _ if term.extent().is_constant() => self.set(free, term.clone()),
            _ => return self.bind_open(free, term, base),
        }
        true
    }

    fn bind_open(&mut self, free: u32, term: &Term, base: u32) -> bool {
        match self.apply(term, base) {
            Term(Repr::Var(other)) if other == free => {}
            Term(Repr::Var(other)) => self.set(free.max(other), Term::var(free.min(other))),
            value if mentions(&value, free) => return false,
            value => self.set(free, value),
        }
        self.is_sound()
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
        let is_pending = |term: &Term| term.op() == Op::Marked || term.op().is_expression();
        let unified = if is_pending(a) || is_pending(b) {
            let (a, b) = (self.apply(a, a_base), self.apply(b, b_base));
            match (a.op(), b.op()) {
                (Op::Marked, _) => self.unify_marked(&a, &b) && self.unify_notes((&a, 0), (&b, 0)),
                (_, Op::Marked) => self.unify_marked(&b, &a) && self.unify_notes((&a, 0), (&b, 0)),
                _ => self.unify_bare((&a, 0), (&b, 0)),
            }
        } else if a.is_list() {
            self.unify_lists(a, a_base, b, b_base)
        } else {
            self.unify_bare((a, a_base), (b, b_base)) && self.unify_notes((a, a_base), (b, b_base))
        };
        self.leave(1);
        unified && self.is_sound()
    }

    fn unify_lists(&mut self, mut a: &Term, a_base: u32, mut b: &Term, b_base: u32) -> bool {
        while let (Repr::Cons(left), Repr::Cons(right)) = (&a.0, &b.0) {
            if !(self.spend(1) && self.unify(&left.head, a_base, &right.head, b_base)) {
                return false;
            }
            (a, b) = (&left.tail, &right.tail);
        }
        match (&a.0, &b.0) {
            (Repr::Var(slot), Repr::Cons(_)) if self.walk(a_base + slot).is_ok() => {
                // The list may go on through many variables: gather it, and loop again.
                let whole = self.apply(a, a_base);
                self.unify(&whole, 0, b, b_base)
            }
            (Repr::Cons(_), Repr::Var(slot)) if self.walk(b_base + slot).is_ok() => {
                let whole = self.apply(b, b_base);
                self.unify(a, a_base, &whole, 0)
            }
            (Repr::Var(_), _) | (_, Repr::Var(_)) => self.unify(a, a_base, b, b_base),
            _ => a == b,
        }
    }

    /// The free variable of `X[a]` or `~X` takes the other term without those marks.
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
    #[inline]
    fn unify_bare(&mut self, (a, a_base): Placed<'_>, (b, b_base): Placed<'_>) -> bool {
        let is_atom = |node: &Node| node.args.is_empty() && !node.negated && node.op == Op::Plain;
        match (&a.0, &b.0) {
            (Repr::Node(a), Repr::Node(b)) => {
                let (left, right) = (&a.args[..], &b.args[..]);
                a.is_like(b)
                    && self.spend(left.len() as u64 / 4)
                    && left.iter().zip(right).all(|(a, b)| self.unify(a, a_base, b, b_base))
            }
            (Repr::Node(node), Repr::Atom(name)) | (Repr::Atom(name), Repr::Node(node)) => {
                is_atom(node) && node.name == *name
            }
            _ => a == b,
        }
    }

    #[inline]
    fn unify_notes(&mut self, (a, a_base): Placed<'_>, (b, b_base): Placed<'_>) -> bool {
        a.notes().is_nil() || self.among((a.notes(), a_base), (b.notes(), b_base), &mut 0)
    }

    /// Matches a query or a trigger with a belief or an event. The annotations may match in several
    /// ways, of which the first `skip` are passed over.
    #[inline]
    pub fn matches(
        &mut self,
        pattern: Placed<'_>,
        literal: &Literal,
        base: u32,
        skip: u32,
    ) -> bool {
        let notes = pattern.0.notes();
        let same = if pattern.0.is_var() {
            return self.unify(pattern.0, pattern.1, &literal.whole(), base);
        } else if pattern.0.op() == Op::Marked {
            let bare = pattern.0.with_notes(Term::NIL);
            self.unify(&bare, pattern.1, &literal.term, base)
        } else {
            self.unify_bare(pattern, (&literal.term, base))
        };
        same && (notes.is_nil()
            || self.among((notes, pattern.1), (&literal.notes, base), &mut { skip }))
    }

    /// Whether each of `wanted` matches a different one of `notes`. A tail takes the rest.
    fn among(&mut self, wanted: Placed<'_>, notes: Placed<'_>, skip: &mut u32) -> bool {
        self.assign(wanted, notes, &mut SmallVec::new(), 0, skip)
    }

    fn assign(
        &mut self,
        (wanted, base): Placed<'_>,
        notes: Placed<'_>,
        used: &mut SmallVec<[usize; 4]>,
        from: usize,
        skip: &mut u32,
    ) -> bool {
        let Repr::Cons(cell) = &wanted.0 else {
            if wanted.is_nil() {
                return skip.checked_sub(1).map(|fewer| *skip = fewer).is_none();
            }
            let rest = notes.0.items().enumerate().filter(|(place, _)| !used.contains(place));
            let rest = Term::list(rest.map(|(_, note)| note.clone()));
            return *skip == 0
                && self.spend(rest.size())
                && self.unify(wanted, base, &rest, notes.1);
        };
        if !self.enter(2) {
            return false;
        }
        let (mark, mut found) = (self.mark(), false);
        let twin_follows = cell.tail.items().next().is_some_and(|next| are_twins(&cell.head, next));
        for (place, note) in notes.0.items().enumerate() {
            if !self.spend(1) || found {
                break;
            }
            if place >= from
                && !used.contains(&place)
                && self.unify(&cell.head, base, note, notes.1)
            {
                used.push(place);
                let from = if twin_follows { place } else { 0 };
                found = self.assign((&cell.tail, base), notes, used, from, skip);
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
