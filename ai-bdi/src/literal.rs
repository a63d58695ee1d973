//! The form in which beliefs, goals and messages leave the plan that made them.

use crate::Term;

/// An atom or a structure that stands alone: its variables are its own, counted from 0.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Literal {
    /// Without annotations, so that a source can be added without copying it.
    pub term: Term,
    /// The annotations, as a sorted list.
    pub notes: Term,
    pub vars: u32,
}

/// `[source(name)]`.
pub(crate) fn source(name: &str) -> Term {
    Term::list([Term::structure("source", [Term::atom(name)])])
}

/// The annotations of both lists.
pub(crate) fn union(notes: &Term, more: &Term) -> Term {
    Term::set_onto(notes.items().chain(more.items()).cloned(), notes.end().clone())
}

/// The annotations that pass a test.
pub(crate) fn only(notes: &Term, keep: impl Fn(&Term) -> bool) -> Term {
    Term::list(notes.items().filter(|note| keep(note)).cloned())
}

pub(crate) fn has(notes: &Term, note: &Term) -> bool {
    notes.items().any(|known| known == note)
}

impl Literal {
    /// Takes `source` unless the term names one itself.
    #[inline]
    pub fn new(term: Term, vars: u32, source: &Term) -> Self {
        if term.notes().is_nil() {
            return Self { term, notes: source.clone(), vars };
        }
        let named = term.annotations().any(Term::is_source);
        let notes = if named { term.notes().clone() } else { union(term.notes(), source) };
        Self { term: term.with_notes(Term::NIL), notes, vars }
    }

    /// What was heard from `sender`. The sources that it had become annotations of the new one.
    #[inline]
    pub fn heard(term: Term, vars: u32, sender: &Term) -> Self {
        if !term.annotations().any(Term::is_source) {
            return Self::new(term, vars, sender);
        }
        let earlier = only(term.notes(), Term::is_source);
        let sender = Term::list(sender.items().map(|source| source.with_notes(earlier.clone())));
        let notes = union(&only(term.notes(), |note| !note.is_source()), &sender);
        Self { term: term.with_notes(Term::NIL), notes, vars }
    }

    pub fn whole(&self) -> Term {
        self.term.with_notes(self.notes.clone())
    }

    pub fn size(&self) -> u64 {
        self.term.size() + self.notes.size()
    }

    /// Whether it is within the limits of a term, once it is joined to its annotations.
    pub fn fits(&self) -> bool {
        self.size() <= crate::term::MAX_SIZE.into()
            && self.notes.extent().depth < crate::term::MAX_DEPTH
            && self.term.extent().fits()
    }
}
