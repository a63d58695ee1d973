//! How terms are laid out in memory.

use std::sync::Arc;

use smallvec::SmallVec;

use super::name::Text;
use super::{Op, Term};

/// How deeply a term can nest. The length of a list does not count.
pub(crate) const MAX_DEPTH: u8 = 250;
/// How many parts a term can have.
pub(crate) const MAX_SIZE: u32 = 1_000_000;

pub(crate) type Args = SmallVec<[Term; 4]>;

/// Every variant holds one word, so that a term travels in two registers.
#[derive(Clone)]
pub(crate) enum Repr {
    /// The empty list.
    Nil,
    /// A slot, counted from a base that travels beside the term.
    Var(u64),
    /// The bits of an `f64`: never `-0.0`, and only one NaN.
    Number(u64),
    /// An atom that fits in a word. Each name has one form, so equal names are equal terms.
    Short(u64),
    Long(Arc<Text>),
    Text(Arc<Text>),
    Cons(Arc<Cons>),
    Node(Arc<Node>),
}

/// What is known of a term without walking it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub size: u32,
    pub depth: u8,
    /// It holds a variable.
    pub open: bool,
    /// It holds an expression.
    pub lazy: bool,
    /// It holds a function, which may need more than bindings to evaluate.
    pub calls: bool,
}

impl Extent {
    pub const LEAF: Self = Self { size: 1, depth: 0, open: false, lazy: false, calls: false };

    #[inline]
    pub fn holding(self, part: Self) -> Self {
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
#[derive(Debug)]
pub(crate) struct Node {
    /// An atom.
    pub name: Term,
    pub key: u64,
    pub op: Op,
    pub negated: bool,
    pub extent: Extent,
    pub args: Args,
    /// A list.
    pub annots: Term,
}

impl Node {
    #[inline(always)]
    pub fn is_like(&self, other: &Self) -> bool {
        // The name and arity decide the operator, unless the host built a plain term of that name.
        self.key == other.key
            && self.name == other.name
            && matches!(self.op, Op::Plain) == matches!(other.op, Op::Plain)
    }

    /// Whether only its name and arguments need to change, and it holds on to little.
    #[inline(always)]
    pub fn is_reusable(&self) -> bool {
        self.op == Op::Plain && self.annots.is_nil() && self.extent.size < 32
    }

    pub fn with(&self, negated: bool, annots: Term) -> Term {
        Term::node(self.name.clone(), self.op, negated, self.args.clone(), annots)
    }
}
