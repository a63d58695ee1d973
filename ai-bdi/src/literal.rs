//! The form in which beliefs, goals and messages leave the plan that made them.

use crate::Term;
use crate::term::{MAX_DEPTH, MAX_SIZE, Op};

/// An atom or a structure that stands alone: its variables are its own, counted from 0.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Literal {
    /// Without annotations, so that a source can be added without copying it.
    pub term: Term,
    /// The annotations, as a sorted list. Most literals have only a source, which is then kept as
    /// its bare name.
    pub packed: Term,
    pub vars: u32,
}

/// `source(name)`.
pub(crate) fn source(name: &Term) -> Term {
    Term::node(Term::SOURCE, Op::Plain, false, [name.clone()].into_iter().collect(), Term::NIL)
}

/// The name in `[source(name)]`.
#[inline]
pub(crate) fn sole_source(notes: &Term) -> Option<&Term> {
    let (note, rest) = notes.split()?;
    (rest.is_nil() && note.is_source() && note.notes().is_nil()).then(|| &note.args()[0])
}

/// The annotations of a list, and more.
pub(crate) fn union(notes: &Term, more: impl Iterator<Item = Term>) -> Term {
    Term::set_onto(notes.items().cloned().chain(more), notes.end().clone())
}

/// The annotations that pass a test.
pub(crate) fn only(notes: &Term, keep: impl Fn(&Term) -> bool) -> Term {
    Term::list(notes.items().filter(|note| keep(note)).cloned())
}

pub(crate) fn has(notes: &Term, note: &Term) -> bool {
    notes.items().any(|known| known == note)
}

impl Literal {
    /// `term` has no annotations, and `notes` is a list.
    pub fn of(term: Term, notes: &Term, vars: u32) -> Self {
        Self {
            term,
            packed: sole_source(notes).filter(|name| name.is_atom()).unwrap_or(notes).clone(),
            vars,
        }
    }

    /// Takes the source with this name, unless the term has one.
    #[inline]
    pub fn new(term: Term, vars: u32, name: Term) -> Self {
        if term.notes().is_nil() {
            Self { term, packed: name, vars }
        } else {
            Self::annotated(&term, vars, &name)
        }
    }

    fn annotated(term: &Term, vars: u32, name: &Term) -> Self {
        let more = (!term.annotations().any(Term::is_source)).then(|| source(name));
        Self::of(term.bare(), &union(term.notes(), more.into_iter()), vars)
    }

    /// What was heard from `sender`. The sources that it had become annotations of the new one.
    #[inline]
    pub fn heard(term: Term, vars: u32, sender: Term) -> Self {
        if term.notes().is_nil() {
            Self { term, packed: sender, vars }
        } else {
            Self::passed_on(&term, vars, &sender)
        }
    }

    pub fn passed_on(term: &Term, vars: u32, sender: &Term) -> Self {
        let sender = source(sender).with_notes(only(term.notes(), Term::is_source));
        let others = only(term.notes(), |note| !note.is_source());
        Self::of(term.bare(), &union(&others, [sender].into_iter()), vars)
    }

    /// The annotations, as a list.
    pub fn notes(&self) -> Term {
        if self.packed.is_atom() { Term::list([source(&self.packed)]) } else { self.packed.clone() }
    }

    /// Whether it has the source with this name.
    #[inline]
    pub fn is_from(&self, name: &Term) -> bool {
        self.packed == *name
            || self.packed.items().any(|note| note.is_source() && note.args()[0] == *name)
    }

    pub fn whole(&self) -> Term {
        self.term.with_notes(self.notes())
    }

    #[inline]
    pub fn size(&self) -> u64 {
        self.term.size() + self.packed.size()
    }

    /// Whether it is within the limits of a term, once it is joined to its annotations.
    #[inline]
    pub fn fits(&self) -> bool {
        let (term, notes) = (self.term.extent(), self.packed.extent());
        u64::from(term.size) + u64::from(notes.size) + 2 <= MAX_SIZE.into()
            && notes.depth < MAX_DEPTH
            && term.depth <= MAX_DEPTH
    }
}
