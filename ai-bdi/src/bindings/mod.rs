//! Variable bindings with a trail for backtracking, and the fuel that limits work.
//!
//! As in Prolog's structure sharing (Boyer and Moore, 1972), a term in a program or a belief numbers its
//! variables from 0, and is paired with the `base` slot at which they were allocated, so using it copies
//! nothing. A value in a slot has base 0.

mod annots;
mod copy;
mod digest;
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
    /// The fuel that there was at the last refuelling.
    fuel_at_refuel: u32,
    /// The most work that one operation may take, pauses included.
    limit: u32,
    /// The work that is left of the agent's turn, as of the last refuelling.
    pub turn: i64,
    recursion: u32,
    fault: Option<Box<Fault>>,
    /// Structures to write over, unless something else still holds them.
    spare_nodes: Vec<Arc<Node>>,
}

/// A state to go back to.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Mark {
    trail: u32,
    pub slots: u32,
}

/// The bindings of a paused proof, and the work that it may still take.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Suspended {
    slots: Slots,
    trail: Vec<u32>,
    fuel: u32,
}

/// `truncate`, without a call for each number and short atom.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn truncate_slots(slots: &mut Slots, length: usize) {
    while slots.len() > length {
        if let Some(Some(term)) = slots.pop() {
            term.discard();
        }
    }
}

impl Bindings {
    /// Begins a piece of work, and returns what the last one spent.
    #[inline]
    pub fn refuel(&mut self, work: u32) -> u64 {
        if self.fault.is_some() {
            self.take_fault();
        }
        let spent = i64::from(self.fuel_at_refuel) - self.fuel.replace(work.into()).max(0);
        self.fuel_at_refuel = work;
        self.limit = work;
        self.turn -= spent;
        spent as u64
    }

    /// Fuels new bindings for their first piece of work.
    #[inline]
    pub fn set_limit(&mut self, work: u32) {
        if self.limit != work {
            self.refuel(work);
        }
    }

    #[inline]
    pub fn fuel(&self) -> i64 {
        self.fuel.get()
    }

    /// The fuel at which the agent's turn is used up.
    #[inline]
    pub fn fuel_at_end_of_turn(&self) -> i64 {
        i64::from(self.fuel_at_refuel) - self.turn
    }

    /// The slots as they were at `mark`.
    pub fn slots_at(&self, mark: Mark) -> Slots {
        let mut slots: Slots = self.slots.iter().take(mark.slots as usize).cloned().collect();
        for slot in self.trail.iter().skip(mark.trail as usize) {
            if let Some(value) = slots.get_mut(*slot as usize) {
                *value = None;
            }
        }
        slots
    }

    /// Sets the bindings aside, puts `slots` in their place, and stops the work in progress.
    pub fn suspend(&mut self, slots: Slots) -> Suspended {
        let fuel = self.fuel.get().max(0) as u32;
        self.stop(Fault::new(Fault::PAUSED, ""));
        let slots = std::mem::replace(&mut self.slots, slots);
        Suspended { slots, trail: std::mem::take(&mut self.trail), fuel }
    }

    /// Restores suspended bindings again, and returns the slots that they replace.
    pub fn resume(&mut self, suspended: Suspended) -> Slots {
        let fuel = suspended.fuel.min(self.limit);
        self.fuel_at_refuel = fuel;
        self.fuel.set(fuel.into());
        self.trail = suspended.trail;
        std::mem::replace(&mut self.slots, suspended.slots)
    }

    /// A self-contained term, with new slots for its variables.
    pub fn import(&mut self, term: &Term) -> Term {
        if term.is_ground() {
            return term.clone();
        }
        self.spend(term.size());
        term.shifted(self.reserve(term.var_count()))
    }

    /// False once the work has run out or there is a fault.
    #[inline]
    pub fn spend(&self, work: u64) -> bool {
        self.fuel.set(self.fuel.get() - work as i64);
        self.can_continue()
    }

    #[inline]
    pub fn can_continue(&self) -> bool {
        self.fuel.get() >= 0
    }

    /// Stops the work in progress. The first fault stands.
    #[cold]
    pub fn stop(&mut self, fault: Box<Fault>) {
        if self.can_continue() {
            self.fault = Some(fault);
            self.fuel.set(self.fuel.get() - STOP);
        }
    }

    /// Takes the fault, if there is one. Work can then continue, unless it has run out.
    #[inline]
    pub fn check(&mut self) -> Fallible<()> {
        if self.can_continue() { Ok(()) } else { Err(self.take_fault()) }
    }

    #[cold]
    fn take_fault(&mut self) -> Box<Fault> {
        let fault = self.fault.take().inspect(|_| self.fuel.set(self.fuel.get() + STOP));
        fault.unwrap_or_else(|| Fault::limit(self.limit, "units of work at once"))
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
    pub fn within_limits(&mut self, term: Term) -> Term {
        if term.extent().fits() {
            return term;
        }
        self.stop(if term.extent().depth > MAX_DEPTH {
            Fault::limit(MAX_DEPTH, "levels in a term")
        } else {
            Fault::limit(MAX_SIZE, "parts in a term")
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
            if let Some(value) = self.slots.get_mut(*slot as usize).and_then(Option::take) {
                value.discard();
            }
        }
        self.trail.truncate(mark.trail as usize);
        truncate_slots(&mut self.slots, mark.slots as usize);
    }

    /// Adds unbound slots, and returns the first.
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
        truncate_slots(&mut self.slots, 0);
    }

    /// The value of a slot, or the unbound slot that it leads to. Only a damaged save can name a slot
    /// that does not exist, and that slot is then always free.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn dereference(&self, base: u32, offset: u64) -> Result<&Term, u32> {
        let slot = base.wrapping_add(offset as u32);
        match self.slots.get(slot as usize) {
            None | Some(None) => Err(slot),
            Some(Some(Term(Repr::Var(next)))) => self.dereference_slot(*next as u32),
            Some(Some(value)) => Ok(value),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn dereference_slot(&self, mut slot: u32) -> Result<&Term, u32> {
        loop {
            match self.slots.get(slot as usize).and_then(Option::as_ref) {
                Some(Term(Repr::Var(next))) if self.spend(1) => slot = *next as u32,
                None | Some(Term(Repr::Var(_))) => return Err(slot),
                Some(value) => return Ok(value),
            }
        }
    }

    /// The slot is free, so there is nothing to drop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set(&mut self, slot: u32, value: Term) {
        if let Some(position) = self.slots.get_mut(slot as usize) {
            std::mem::forget(position.replace(value));
        }
        self.trail.push(slot);
    }
}
