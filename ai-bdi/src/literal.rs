//! The form in which beliefs, goals and messages leave the plan that made them.

use crate::Term;
use crate::term::{MAX_DEPTH, MAX_SIZE, Op};

/// A self-contained atom or structure. *Self-contained* means that its variables are numbered from 0,
/// and do not refer to the bindings of any plan or proof.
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
pub(crate) fn sole_source(annots: &Term) -> Option<&Term> {
    let (annot, rest) = annots.split()?;
    (rest.is_nil() && annot.is_source() && annot.annots().is_nil()).then(|| &annot.args()[0])
}

/// The annotations of a list, and more.
pub(crate) fn union(annots: &Term, more: impl Iterator<Item = Term>) -> Term {
    Term::set_onto(annots.items().cloned().chain(more), annots.end().clone())
}

/// The annotations that pass a test.
pub(crate) fn only(annots: &Term, keep: impl Fn(&Term) -> bool) -> Term {
    Term::list(annots.items().filter(|annot| keep(annot)).cloned())
}

pub(crate) fn has(annots: &Term, annot: &Term) -> bool {
    annots.items().any(|known| known == annot)
}

impl Literal {
    /// `term` has no annotations, and `annots` is a list.
    pub fn of(term: Term, annots: &Term, vars: u32) -> Self {
        Self {
            term,
            packed: sole_source(annots).filter(|name| name.is_atom()).unwrap_or(annots).clone(),
            vars,
        }
    }

    /// Takes the source with this name, unless the term has one.
    #[inline]
    pub fn new(term: Term, vars: u32, name: Term) -> Self {
        if term.annots().is_nil() {
            Self { term, packed: name, vars }
        } else {
            Self::annotated(&term, vars, &name)
        }
    }

    fn annotated(term: &Term, vars: u32, name: &Term) -> Self {
        let more = (!term.annotations().any(Term::is_source)).then(|| source(name));
        Self::of(term.bare(), &union(term.annots(), more.into_iter()), vars)
    }

    /// A literal that was received from `sender`. Its earlier sources become annotations of the new one.
    #[inline]
    pub fn received(term: Term, vars: u32, sender: Term) -> Self {
        if term.annots().is_nil() {
            Self { term, packed: sender, vars }
        } else {
            Self::forwarded(&term, vars, &sender)
        }
    }

    /// [`Self::received`], with the annotation `signal`.
    pub fn signalled(term: Term, vars: u32, sender: Term) -> Self {
        let signal = Term::atom("signal");
        if !term.annots().is_nil() {
            return Self::received(term.annotated(signal), vars, sender);
        }
        Self { term, packed: Term::cons(signal, Term::cons(source(&sender), Term::NIL)), vars }
    }

    pub fn forwarded(term: &Term, vars: u32, sender: &Term) -> Self {
        let sender = source(sender).with_annots(only(term.annots(), Term::is_source));
        let others = only(term.annots(), |annot| !annot.is_source());
        Self::of(term.bare(), &union(&others, [sender].into_iter()), vars)
    }

    /// The annotations, as a list.
    pub fn annots(&self) -> Term {
        if self.packed.is_atom() { Term::list([source(&self.packed)]) } else { self.packed.clone() }
    }

    /// Whether it has the source with this name.
    #[inline]
    pub fn is_from(&self, name: &Term) -> bool {
        self.packed == *name
            || self.packed.items().any(|annot| annot.is_source() && annot.args()[0] == *name)
    }

    pub fn whole(&self) -> Term {
        self.term.with_annots(self.annots())
    }

    #[inline]
    pub fn size(&self) -> u64 {
        self.term.size() + self.packed.size()
    }

    /// Whether it is within the limits of a term, once it is joined to its annotations.
    #[inline]
    pub fn fits(&self) -> bool {
        let term = self.term.extent();
        let annots = self.packed.extent();
        u64::from(term.size) + u64::from(annots.size) + 2 <= MAX_SIZE.into()
            && annots.depth < MAX_DEPTH
            && term.depth <= MAX_DEPTH
    }
}
