//! The values of variables, and the work that may still be spent.
//!
//! A term in a program or a belief counts its variables from 0, and travels with the `base` slot
//! at which they were placed, so using it copies nothing. A value in a slot has base 0.

mod copy;
mod notes;
mod numbers;
mod unify;

use std::cell::Cell;
use std::sync::Arc;

pub(crate) use copy::Renamer;

use crate::Term;
use crate::error::{Fallible, Fault};
use crate::term::{MAX_DEPTH, MAX_SIZE, Node, Repr};

pub(crate) type Slots = Vec<Option<Term>>;

/// How deeply the interpreter may recurse, which keeps it within a small stack.
const MAX_RECURSION: u32 = 600;
/// Taken from the fuel by a fault, so that one test stops all work for either cause.
const STOP: i64 = 1 << 60;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bindings {
    pub slots: Slots,
    /// The slots that have been bound, in order.
    trail: Vec<u32>,
    fuel: Cell<i64>,
    /// The fuel that there was at first.
    tank: u32,
    recursion: u32,
    fault: Option<Box<Fault>>,
    /// Structures to write over, unless something else still holds them.
    spare_nodes: Vec<Arc<Node>>,
}

/// A state to go back to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    trail: u32,
    pub slots: u32,
}

/// `truncate`, without a call for each number and short atom.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn shorten(slots: &mut Slots, length: usize) {
    while slots.len() > length {
        slots.pop().flatten().into_iter().for_each(Term::discard);
    }
}

impl Bindings {
    /// Begins a piece of work, and returns what the last one spent.
    #[inline]
    pub fn refuel(&mut self, work: u32) -> u64 {
        let spent = i64::from(self.tank) - self.fuel.replace(work.into()).max(0);
        self.tank = work;
        if self.fault.is_some() {
            self.fault = None;
        }
        spent as u64
    }

    /// False once the work has run out or there is a fault.
    #[inline]
    pub fn spend(&self, work: u64) -> bool {
        self.fuel.set(self.fuel.get() - work as i64);
        self.is_sound()
    }

    #[inline]
    pub fn is_sound(&self) -> bool {
        self.fuel.get() >= 0
    }

    /// Stops the work in hand. The first fault stands.
    #[cold]
    pub fn stop(&mut self, fault: Box<Fault>) {
        if self.is_sound() {
            self.fault = Some(fault);
            self.fuel.set(self.fuel.get() - STOP);
        }
    }

    /// Takes the fault, if there is one. Work can then go on, unless it has run out.
    #[inline]
    pub fn check(&mut self) -> Fallible<()> {
        if self.is_sound() { Ok(()) } else { Err(self.take_fault()) }
    }

    #[cold]
    fn take_fault(&mut self) -> Box<Fault> {
        let fault = self.fault.take().inspect(|_| self.fuel.set(self.fuel.get() + STOP));
        fault.unwrap_or_else(|| Fault::limit(self.tank, "units of work at once"))
    }

    /// Recurses by `cost` levels. If it returns true, [`Self::leave`] must follow.
    #[inline]
    pub fn enter(&mut self, cost: u32) -> bool {
        if self.recursion + cost > MAX_RECURSION {
            self.stop(Fault::new(Fault::LIMIT, "terms or queries nest too deeply"));
        }
        let sound = self.spend(1);
        self.recursion += if sound { cost } else { 0 };
        sound
    }

    #[inline]
    pub fn leave(&mut self, cost: u32) {
        self.recursion -= cost;
    }

    /// The term, if it is within the limits.
    #[inline]
    pub fn fitting(&mut self, term: Term) -> Term {
        if term.extent().fits() {
            return term;
        }
        self.stop(match term.extent().depth > MAX_DEPTH {
            true => Fault::limit(MAX_DEPTH, "levels in a term"),
            false => Fault::limit(MAX_SIZE, "parts in a term"),
        });
        Term::NIL
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { trail: self.trail.len() as u32, slots: self.slots.len() as u32 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn undo(&mut self, mark: Mark) {
        for slot in self.trail.get(mark.trail as usize..).unwrap_or_default() {
            self.slots[*slot as usize].take().into_iter().for_each(Term::discard);
        }
        self.trail.truncate(mark.trail as usize);
        shorten(&mut self.slots, mark.slots as usize);
    }

    /// Adds free slots, and returns the first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reserve(&mut self, count: u32) -> u32 {
        let base = self.slots.len();
        if count > 0 {
            self.spend((count / 4).into());
            self.slots.extend((0..count).map(|_| None));
        }
        base as u32
    }

    /// Keeps a term in a new slot.
    pub fn hold(&mut self, term: Term) -> u32 {
        self.slots.push(Some(term));
        self.slots.len() as u32 - 1
    }

    /// Exchanges the slots with those of a running plan.
    #[inline]
    pub fn swap(&mut self, slots: &mut Slots) {
        self.trail.clear();
        std::mem::swap(&mut self.slots, slots);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.trail.clear();
        shorten(&mut self.slots, 0);
    }

    /// The value of a slot, or the free slot that it leads to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn walk(&self, base: u32, offset: u64) -> Result<&Term, u32> {
        let slot = base + offset as u32;
        match &self.slots[slot as usize] {
            None => Err(slot),
            Some(Term(Repr::Var(next))) => self.walk_on(*next as u32),
            Some(value) => Ok(value),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn walk_on(&self, mut slot: u32) -> Result<&Term, u32> {
        loop {
            match &self.slots[slot as usize] {
                Some(Term(Repr::Var(next))) if self.spend(1) => slot = *next as u32,
                None | Some(Term(Repr::Var(_))) => return Err(slot),
                Some(value) => return Ok(value),
            }
        }
    }

    /// The slot is free, so there is nothing to drop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set(&mut self, slot: u32, value: Term) {
        std::mem::forget(self.slots[slot as usize].replace(value));
        self.trail.push(slot);
    }
}
