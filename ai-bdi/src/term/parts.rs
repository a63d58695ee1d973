//! How terms are laid out, and the ways in which the interpreter takes them apart.

use std::sync::Arc;

use smallvec::SmallVec;

use super::name::{hash_text, mix};
use super::{Name, Op, Term};

/// How deeply a term can nest. The length of a list does not count.
pub(crate) const MAX_DEPTH: u8 = 250;
/// How many parts a term can have.
pub(crate) const MAX_SIZE: u32 = 1_000_000;

pub(crate) type Args = SmallVec<[Term; 4]>;

#[derive(Clone)]
pub(crate) enum Repr {
    Atom(Name),
    /// The empty list.
    Nil,
    /// A slot, counted from a base that travels beside the term.
    Var(u32),
    /// Never `-0.0`, and only one NaN.
    Number(f64),
    Text(Arc<String>),
    Cons(Arc<Cons>),
    Node(Arc<Node>),
}

/// What is known of a term without walking it.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub size: u32,
    pub depth: u8,
    /// It holds a variable.
    pub open: bool,
    /// It holds an expression.
    pub lazy: bool,
    /// It holds a function, which may need more than bindings to work out.
    pub calls: bool,
}

impl Extent {
    const LEAF: Self = Self { size: 1, depth: 0, open: false, lazy: false, calls: false };

    #[inline]
    fn holding(self, part: Self) -> Self {
        Self {
            size: self.size.saturating_add(part.size),
            depth: self.depth.max(part.depth.saturating_add(1)),
            open: self.open | part.open,
            lazy: self.lazy | part.lazy,
            calls: self.calls | part.calls,
        }
    }

    /// Whether bindings leave the term as it is.
    #[inline]
    pub fn is_constant(self) -> bool {
        !(self.open | self.lazy)
    }

    #[inline]
    pub fn fits(self) -> bool {
        self.depth <= MAX_DEPTH && self.size <= MAX_SIZE
    }
}

pub(crate) struct Cons {
    pub head: Term,
    pub tail: Term,
    pub extent: Extent,
}

impl Drop for Cons {
    /// Frees the tail in a loop, where the default would recurse once an item.
    fn drop(&mut self) {
        let mut tail = std::mem::replace(&mut self.tail, Term::NIL);
        while let Repr::Cons(cell) = tail.0 {
            let Some(mut cell) = Arc::into_inner(cell) else { break };
            tail = std::mem::replace(&mut cell.tail, Term::NIL);
        }
    }
}

/// A structure, an operator with its operands, or an atom with annotations or a `~`.
pub(crate) struct Node {
    pub name: Name,
    pub key: u64,
    pub op: Op,
    pub negated: bool,
    pub extent: Extent,
    pub args: Args,
    /// A list.
    pub notes: Term,
}

impl Node {
    #[inline]
    pub fn is_like(&self, other: &Self) -> bool {
        self.key == other.key && self.name == other.name && self.op == other.op
    }

    pub fn with(&self, negated: bool, notes: Term) -> Term {
        Term::node(self.name.clone(), self.op, negated, self.args.clone(), notes)
    }
}

impl Term {
    pub(crate) const NIL: Self = Self(Repr::Nil);

    pub(crate) fn var(slot: u32) -> Self {
        Self(Repr::Var(slot))
    }

    /// A term that nests too deeply keeps its extent, by which it is refused, but not its parts.
    /// So nothing that walks or frees a term can overflow the stack.
    #[inline]
    pub(crate) fn node(name: Name, op: Op, negated: bool, mut args: Args, mut notes: Self) -> Self {
        let calls = matches!(op, Op::Function(_));
        let mut extent = Extent { lazy: op.is_expression(), calls, ..Extent::LEAF };
        if !notes.is_nil() {
            extent = extent.holding(notes.extent());
        } else if args.is_empty() && op == Op::Plain && !negated {
            return Self(Repr::Atom(name));
        }
        extent = args.iter().fold(extent, |extent, arg| extent.holding(arg.extent()));
        if extent.depth > MAX_DEPTH {
            args.fill(Self::NIL);
            notes = Self::NIL;
        }
        let key = name.key(args.len(), negated);
        Self(Repr::Node(Arc::new(Node { name, key, op, negated, extent, args, notes })))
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

    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        match &self.0 {
            Repr::Node(node) => node.extent,
            Repr::Cons(cell) => cell.extent,
            Repr::Var(_) => Extent { open: true, ..Extent::LEAF },
            Repr::Text(text) => Extent {
                size: u32::try_from(1 + text.len() / 8).unwrap_or(u32::MAX),
                ..Extent::LEAF
            },
            _ => Extent::LEAF,
        }
    }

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

    pub(crate) fn is_var(&self) -> bool {
        matches!(self.0, Repr::Var(_))
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.0, Repr::Nil | Repr::Cons(_))
    }

    pub(crate) fn as_string(&self) -> Option<&str> {
        if let Repr::Text(text) = &self.0 { Some(text) } else { None }
    }

    /// What an atom or a plain structure is filed under.
    #[inline]
    pub(crate) fn key(&self) -> Option<u64> {
        match &self.0 {
            Repr::Atom(name) => Some(name.key(0, false)),
            Repr::Node(node) if node.op == Op::Plain => Some(node.key),
            _ => None,
        }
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
    pub(crate) fn notes(&self) -> &Self {
        static NONE: Term = Term::NIL;
        self.as_node().map_or(&NONE, |node| &node.notes)
    }

    /// The same atom or structure with other annotations.
    pub(crate) fn with_notes(&self, notes: Self) -> Self {
        match &self.0 {
            Repr::Atom(name) => Self::node(name.clone(), Op::Plain, false, Args::new(), notes),
            Repr::Node(node) => node.with(node.negated, notes),
            _ => self.clone(),
        }
    }

    pub(crate) fn is_source(&self) -> bool {
        self.as_node().is_some_and(|node| node.name == Name::SOURCE && node.args.len() == 1)
    }

    /// Equal terms have equal hashes.
    pub(crate) fn hash(&self) -> u64 {
        match &self.0 {
            Repr::Atom(name) => name.key(0, false),
            Repr::Nil | Repr::Var(_) => 0,
            Repr::Number(value) => value.to_bits(),
            Repr::Text(text) => hash_text(text),
            Repr::Cons(_) => self.items().fold(1, |hash, item| mix(hash, item.hash())),
            Repr::Node(node) => node.args.iter().fold(node.key, |hash, arg| mix(hash, arg.hash())),
        }
    }

    /// One more than the highest variable.
    pub(crate) fn var_count(&self) -> u32 {
        match &self.0 {
            _ if !self.extent().open => 0,
            Repr::Var(slot) => slot.saturating_add(1),
            Repr::Node(node) => {
                node.args.iter().map(Self::var_count).fold(node.notes.var_count(), u32::max)
            }
            _ => self.items().map(Self::var_count).fold(self.end().var_count(), u32::max),
        }
    }
}
