//! Terms with the values of their variables substituted.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Bindings, Slots};
use crate::Term;
use crate::term::{Args, Extent, Node, Op, Repr};

/// New numbers for the unbound variables of a term that moves to other slots.
pub(crate) struct Renamer {
    /// Slots below this keep their numbers.
    keep: u32,
    /// The first new number.
    first: u32,
    /// The slots that have been given one.
    pub seen: SmallVec<[u32; 4]>,
}

impl Renamer {
    #[inline]
    pub fn new(keep: u32, first: u32) -> Self {
        Self { keep, first, seen: SmallVec::new() }
    }

    /// One more than the highest new number.
    #[inline]
    pub fn end(&self) -> u32 {
        self.first + self.seen.len() as u32
    }

    fn rename(&mut self, slot: u32) -> u32 {
        if slot < self.keep {
            return slot;
        }
        let position = self.seen.iter().position(|seen| *seen == slot).unwrap_or_else(|| {
            self.seen.push(slot);
            self.seen.len() - 1
        });
        self.first + position as u32
    }
}

impl Bindings {
    /// The term with base 0, its bindings substituted, and its operators evaluated where they can be.
    #[inline]
    pub fn apply(&mut self, term: &Term, base: u32) -> Term {
        self.copy(term, base, &mut Renamer::new(u32::MAX, 0))
    }

    /// The term with its bindings substituted, made self-contained.
    pub fn export(&mut self, term: &Term) -> Term {
        self.copy(term, 0, &mut Renamer::new(0, 0))
    }

    /// [`Self::apply`], renaming the variables that stay free.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn copy(&mut self, term: &Term, base: u32, names: &mut Renamer) -> Term {
        let scalar = match &term.0 {
            Repr::Var(slot) => self.dereference(base, *slot).ok().and_then(Term::scalar),
            Repr::Node(node) if node.op.is_expression() => {
                let value = self.number(term, base);
                (!value.is_nan() && self.spend(term.size() / 4)).then(|| value.into())
            }
            _ => term.scalar(),
        };
        scalar.unwrap_or_else(|| self.copy_any(term, base, names))
    }

    fn copy_any(&mut self, term: &Term, base: u32, names: &mut Renamer) -> Term {
        match &term.0 {
            Repr::Var(slot) => match self.dereference(base, *slot) {
                Ok(value) if value.extent().is_constant() => value.clone(),
                Ok(value) => self.copy_parts(&value.clone(), 0, names),
                Err(free) => {
                    self.spend(names.seen.len() as u64 / 16);
                    Term::var(names.rename(free))
                }
            },
            _ if term.extent().is_constant() => term.clone(),
            _ => self.copy_parts(term, base, names),
        }
    }

    fn copy_parts(&mut self, term: &Term, base: u32, names: &mut Renamer) -> Term {
        if !self.enter(1) {
            return Term::NIL;
        }
        let copy = match term.as_node() {
            Some(node) => self.copy_node(node, base, names),
            None => self.copy_list(term, base, names),
        };
        self.leave(1);
        self.within_limits(copy)
    }

    /// [`Self::copy`], into the memory of a goal that has ended if there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn copy_goal(&mut self, term: &Term, base: u32, names: &mut Renamer) -> Term {
        if let Some(node) = term.as_node()
            && node.op == Op::Plain
            && !node.extent.is_constant()
            && node.annots.is_nil()
            && self.recursion < super::MAX_RECURSION
            && let Some(mut spare) = self.spare_nodes.pop()
            && let Some(copy) = Arc::get_mut(&mut spare)
        {
            // The same work as a new structure takes, so that no result depends on the spares.
            self.spend(1 + node.args.len() as u64);
            while let Some(old) = copy.args.pop() {
                old.discard();
            }
            let mut extent = Extent::LEAF;
            self.recursion += 1;
            for arg in &node.args {
                let arg = self.copy(arg, base, names);
                extent = extent.holding(arg.extent());
                copy.args.push(arg);
            }
            self.recursion -= 1;
            if copy.name != node.name {
                copy.name = node.name.clone();
            }
            copy.key = node.key;
            copy.negated = node.negated;
            copy.extent = extent;
            let copy = Term(Repr::Node(spare));
            return if extent.fits() { copy } else { self.within_limits(copy) };
        }
        self.copy(term, base, names)
    }

    /// Drops a goal that has ended, or keeps its memory for the next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn retire(&mut self, goal: Term) {
        match goal.0 {
            Repr::Node(node) if self.spare_nodes.len() < 16 && node.is_reusable() => {
                self.spare_nodes.push(node)
            }
            other => Term(other).discard(),
        }
    }

    #[inline(never)]
    fn copy_node(&mut self, node: &Node, base: u32, names: &mut Renamer) -> Term {
        let mut args = Args::new();
        self.spend(node.args.len() as u64);
        for arg in &node.args {
            args.push(self.copy(arg, base, names));
        }
        let annots = if node.annots.extent().is_constant() {
            node.annots.clone()
        } else {
            let annots = self.copy(&node.annots, base, names);
            self.merged(&annots, &Term::NIL)
        };
        self.rebuild(node, args, annots)
    }

    /// The annotations of both lists, with the tail of the first.
    fn merged(&mut self, annots: &Term, more: &Term) -> Term {
        self.spend(annots.size() + more.size());
        let tail = if annots.end().is_var() { annots.end().clone() } else { Term::NIL };
        Term::set_onto(annots.items().chain(more.items()).cloned(), tail)
    }

    /// A structure like `node`, or its value if its new arguments give it one.
    #[inline]
    pub fn rebuild(&mut self, node: &Node, args: Args, annots: Term) -> Term {
        match node.op {
            Op::Arithmetic(_) | Op::Unary(_) => {
                if let Some(value) = self.operate(node, &args) {
                    return value.into();
                }
            }
            Op::Scoped => return Term::scoped(args[0].clone(), args[1].clone()),
            Op::Marked if args[0].op() == Op::Rule => {
                let [head, body] = args[0].args() else { return Term::NIL };
                let head = head.with_annots(self.merged(&annots, head.annots()));
                return args[0].with_args([head, body.clone()]);
            }
            Op::Marked if args[0].key().is_some() => {
                let marked = args[0].with_annots(self.merged(&annots, args[0].annots()));
                return if node.negated { marked.negated() } else { marked };
            }
            Op::Marked if !args[0].is_var() => return args[0].clone(),
            _ => {}
        }
        Term::node(node.name.clone(), node.op, node.negated, args, annots)
    }

    /// Loops along the tail, so that a long list needs no stack.
    #[inline(never)]
    fn copy_list(&mut self, list: &Term, mut base: u32, names: &mut Renamer) -> Term {
        let mut items = Args::new();
        let mut rest = list.clone();
        while self.spend(1) {
            rest = match &rest.0 {
                Repr::Cons(cell) if !cell.extent.is_constant() => {
                    items.push(self.copy(&cell.head, base, names));
                    cell.tail.clone()
                }
                Repr::Var(slot) => match self.dereference(base, *slot) {
                    Ok(value) => {
                        base = 0;
                        value.clone()
                    }
                    Err(_) => break,
                },
                _ => break,
            };
        }
        Term::list_onto(items.into_iter(), self.copy(&rest, base, names))
    }

    /// The first `kept` slots, made to stand without the rest.
    pub fn snapshot(&mut self, kept: u32) -> Slots {
        self.snapshot_apart(kept, 0)
    }

    /// [`Self::snapshot`], with `gap` unbound slots after those that are kept.
    pub fn snapshot_apart(&mut self, kept: u32, gap: u32) -> Slots {
        let mut names = Renamer::new(kept, kept + gap);
        let mut slots = Slots::with_capacity(kept as usize);
        self.spend(kept.into());
        for slot in 0..kept {
            let is_bound = self.slots.get(slot as usize).is_some_and(Option::is_some);
            slots.push(is_bound.then(|| self.copy(&Term::var(slot), 0, &mut names)));
        }
        slots.resize(names.end() as usize, None);
        slots
    }

    /// Drops the slots past `kept` that a query needed, keeping what it found.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn keep_solution(&mut self, kept: u32) {
        if self.slots.len() > kept as usize {
            self.shrink(kept);
        }
    }

    fn shrink(&mut self, kept: u32) {
        self.trail.clear();
        let own = &self.slots[..kept as usize];
        if own.iter().flatten().all(Term::is_ground) {
            super::truncate_slots(&mut self.slots, kept as usize);
        } else {
            self.slots = self.snapshot(kept);
        }
    }
}
