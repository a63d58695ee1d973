//! The ways in which the interpreter builds terms and takes them apart.

use std::sync::Arc;

use super::layout::{Cons, Extent};
use super::{Args, MAX_DEPTH, Node, Op, Repr, Term, mix};

impl Term {
    pub(crate) const NIL: Self = Self(Repr::Nil);

    #[inline]
    pub(crate) fn var(slot: u32) -> Self {
        Self(Repr::Var(slot.into()))
    }

    /// A term that nests too deeply keeps its extent, by which it is refused, but not its parts.
    /// So nothing that walks or frees a term can overflow the stack.
    #[inline]
    pub(crate) fn node(
        name: Self,
        op: Op,
        negated: bool,
        mut args: Args,
        mut annots: Self,
    ) -> Self {
        let mut extent = Extent { lazy: op.is_expression(), calls: op.is_call(), ..Extent::LEAF };
        if !annots.is_nil() {
            extent = extent.holding(annots.extent());
        } else if args.is_empty() && op == Op::Plain && !negated {
            return name;
        }
        for arg in &args {
            match arg.0 {
                Repr::Number(_) | Repr::Short(_) => {
                    extent.size = extent.size.saturating_add(1);
                    extent.depth = extent.depth.max(1);
                }
                _ => extent = extent.holding(arg.extent()),
            }
        }
        if op.is_quotation() {
            extent.lazy = false;
            extent.calls = false;
        }
        if extent.depth > MAX_DEPTH {
            args.fill(Self::NIL);
            annots = Self::NIL;
        }
        let key = name.key_with(args.len(), negated);
        Self(Repr::Node(Arc::new(Node { name, key, op, negated, extent, args, annots })))
    }

    /// A structure that the syntax defines.
    pub(crate) fn operator(op: Op, args: impl IntoIterator<Item = Self>) -> Self {
        Self::node(
            Self::atom(&op.internal_name()),
            op,
            false,
            args.into_iter().collect(),
            Self::NIL,
        )
    }

    /// The same kind of structure with other arguments.
    pub(crate) fn with_args(&self, args: impl IntoIterator<Item = Self>) -> Self {
        let name = self.as_node().map_or(self, |node| &node.name).clone();
        let args = args.into_iter().collect();
        Self::node(name, self.op(), self.is_negated(), args, self.annots().clone())
    }

    /// The term with `change` applied to each of its direct parts.
    pub(crate) fn map_parts(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        match &self.0 {
            Repr::Node(node) => {
                let args = node.args.iter().map(&mut *change).collect();
                Self::node(node.name.clone(), node.op, node.negated, args, change(&node.annots))
            }
            Repr::Cons(_) => {
                let items: Args = self.items().map(&mut *change).collect();
                Self::list_onto(items.into_iter(), change(self.end()))
            }
            _ => self.clone(),
        }
    }

    /// The term with `base` added to each variable. Nothing in it is evaluated.
    pub(crate) fn shifted(&self, base: u32) -> Self {
        match self.0 {
            _ if self.is_ground() => self.clone(),
            Repr::Var(slot) => Self::var((slot as u32).saturating_add(base)),
            _ => self.map_parts(&mut |part| part.shifted(base)),
        }
    }

    /// Whether it may stand for literals of more than one name.
    #[inline]
    pub(crate) fn is_pattern(&self) -> bool {
        self.is_var() || matches!(self.op(), Op::Marked | Op::Scoped)
    }

    /// The argument of the annotation `name(Value)`.
    pub(crate) fn find_annotation<'t>(annotations: &'t Self, name: &str) -> Option<&'t Self> {
        annotations.items().find(|annotation| annotation.name() == name)?.args().first()
    }

    pub(crate) fn cons(head: Self, tail: Self) -> Self {
        let extent = match &tail.0 {
            Repr::Nil | Repr::Cons(_) => tail.extent(),
            _ => Extent::LEAF.holding(tail.extent()),
        };
        let extent = extent.holding(head.extent());
        let (head, tail) =
            if extent.depth > MAX_DEPTH { (Self::NIL, Self::NIL) } else { (head, tail) };
        Self(Repr::Cons(Arc::new(Cons { head, tail, extent })))
    }

    pub(crate) fn list_onto(items: impl DoubleEndedIterator<Item = Self>, tail: Self) -> Self {
        items.rev().fold(tail, |tail, head| Self::cons(head, tail))
    }

    /// A sorted list without repeats, as annotations are kept.
    pub(crate) fn set_onto(items: impl Iterator<Item = Self>, tail: Self) -> Self {
        let mut items: Args = items.collect();
        items.sort();
        items.dedup();
        Self::list_onto(items.into_iter(), tail)
    }

    #[inline(always)]
    pub(crate) fn extent(&self) -> Extent {
        match &self.0 {
            Repr::Node(node) => node.extent,
            Repr::Cons(cell) => cell.extent,
            Repr::Var(_) => Extent { open: true, ..Extent::LEAF },
            Repr::Text(text) => Extent {
                size: u32::try_from(1 + text.text.len() / 8).unwrap_or(u32::MAX),
                ..Extent::LEAF
            },
            _ => Extent::LEAF,
        }
    }

    #[inline]
    pub(crate) fn size(&self) -> u64 {
        self.extent().size.into()
    }

    #[inline]
    pub(crate) fn as_node(&self) -> Option<&Node> {
        if let Repr::Node(node) = &self.0 { Some(node) } else { None }
    }

    #[inline]
    pub(crate) fn op(&self) -> Op {
        self.as_node().map_or(Op::Plain, |node| node.op)
    }

    #[inline]
    pub(crate) fn is_nil(&self) -> bool {
        matches!(self.0, Repr::Nil)
    }

    #[inline]
    pub(crate) fn is_var(&self) -> bool {
        matches!(self.0, Repr::Var(_))
    }

    #[inline]
    pub(crate) fn is_atom(&self) -> bool {
        matches!(self.0, Repr::Short(_) | Repr::Long(_))
    }

    /// Whether all of it is in its two words.
    #[inline(always)]
    pub(crate) fn is_small(&self) -> bool {
        matches!(self.0, Repr::Nil | Repr::Var(_) | Repr::Number(_) | Repr::Short(_))
    }

    /// A clone, if the term is a number or a short atom.
    #[inline(always)]
    pub(crate) fn scalar(&self) -> Option<Self> {
        match self.0 {
            Repr::Number(bits) => Some(Self(Repr::Number(bits))),
            Repr::Short(word) => Some(Self(Repr::Short(word))),
            _ => None,
        }
    }

    /// Drops the term, without a call if it owns nothing.
    #[inline(always)]
    pub(crate) fn discard(self) {
        if self.is_small() { std::mem::forget(self) } else { drop(self) }
    }

    /// The head and the tail of a list.
    #[inline]
    pub(crate) fn split(&self) -> Option<(&Self, &Self)> {
        if let Repr::Cons(cell) = &self.0 { Some((&cell.head, &cell.tail)) } else { None }
    }

    /// Without its annotations.
    pub(crate) fn bare(&self) -> Self {
        if self.annots().is_nil() { self.clone() } else { self.with_annots(Self::NIL) }
    }

    #[inline]
    pub(crate) fn is_list(&self) -> bool {
        matches!(self.0, Repr::Nil | Repr::Cons(_))
    }

    pub(crate) fn as_string(&self) -> Option<&str> {
        if let Repr::Text(text) = &self.0 { Some(&text.text) } else { None }
    }

    /// What an atom or a plain structure is indexed under.
    #[inline]
    pub(crate) fn key(&self) -> Option<u64> {
        match &self.0 {
            Repr::Short(_) | Repr::Long(_) => Some(self.key_with(0, false)),
            Repr::Node(node) if node.op == Op::Plain => Some(node.key),
            _ => None,
        }
    }

    /// Whether it is an atom or a plain structure without annotations, and far from any limit.
    #[inline(always)]
    pub(crate) fn is_simple(&self) -> bool {
        self.as_node().map_or(self.is_atom(), |node| {
            node.op == Op::Plain && node.annots.is_nil() && node.extent.size < 1000
        })
    }

    /// The items of a list, up to its tail.
    pub(crate) fn items(&self) -> impl Iterator<Item = &Self> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || {
            let Repr::Cons(cell) = &rest.0 else { return None };
            rest = &cell.tail;
            Some(&cell.head)
        })
    }

    /// What follows the last item of a list.
    pub(crate) fn end(&self) -> &Self {
        let mut rest = self;
        while let Repr::Cons(cell) = &rest.0 {
            rest = &cell.tail;
        }
        rest
    }

    #[inline]
    pub(crate) fn annots(&self) -> &Self {
        static NONE: Term = Term::NIL;
        self.as_node().map_or(&NONE, |node| &node.annots)
    }

    /// The same atom or structure with other annotations.
    pub(crate) fn with_annots(&self, annots: Self) -> Self {
        match &self.0 {
            Repr::Short(_) | Repr::Long(_) => {
                Self::node(self.clone(), Op::Plain, false, Args::new(), annots)
            }
            Repr::Node(node) => node.with(node.negated, annots),
            _ => self.clone(),
        }
    }

    #[inline]
    pub(crate) fn is_source(&self) -> bool {
        self.as_node()
            .is_some_and(|node| node.name == Self::SOURCE && node.args.len() == 1 && !node.negated)
    }

    /// Equal terms have equal digests, and annotations do not count.
    #[inline(always)]
    pub(crate) fn digest(&self) -> u64 {
        match &self.0 {
            Repr::Number(bits) => *bits,
            Repr::Short(_) | Repr::Long(_) => self.key_with(0, false),
            _ => self.digest_parts(),
        }
    }

    #[inline(never)]
    fn digest_parts(&self) -> u64 {
        match &self.0 {
            Repr::Text(text) => text.hash,
            Repr::Node(node) => {
                let mut hash = node.key;
                for arg in &node.args {
                    hash = mix(hash, arg.digest());
                }
                hash
            }
            _ => self.items().fold(1, |hash, item| mix(hash, item.digest())),
        }
    }

    /// One more than the highest variable.
    pub(crate) fn var_count(&self) -> u32 {
        match &self.0 {
            _ if !self.extent().open => 0,
            Repr::Var(slot) => (*slot as u32).saturating_add(1),
            Repr::Node(node) => {
                node.args.iter().map(Self::var_count).fold(node.annots.var_count(), u32::max)
            }
            _ => self.items().map(Self::var_count).fold(self.end().var_count(), u32::max),
        }
    }
}
