//! The state of one agent in a machine.

use arrayvec::ArrayVec;

use super::{Leaves, MAX_DEPTH};
use crate::Name;
use crate::name::ByName;
use crate::time::Timer;

/// The state of one agent in a [`Machine`](super::Machine), in 16 bytes. Get one from
/// [`Machine::start`](super::Machine::start).
///
/// History, the stack, parallel regions and the timeouts of parent states use the heap, from the
/// first time that the agent needs them.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent<S>(pub(super) Store<S>);

/// An enum, so that the timer and the pointer share their 8 bytes. Both variants begin with the
/// innermost state of the first region.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Store<S> {
    Inline(S, Timer),
    Extended(S, Box<Memory<S>>),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "S: Name")
)]
pub(super) struct Memory<S> {
    /// The timers of the first region.
    pub timers: Timers,
    /// The other active regions.
    pub regions: Vec<(ByName<S>, Timers)>,
    pub stack: ArrayVec<ByName<S>, MAX_DEPTH>,
    /// Each parent that records its history, with the child that was last active.
    pub history: Vec<(ByName<S>, ByName<S>)>,
}

/// How long the states of one region have been active. Regions have equal copies of the timers of
/// the ancestors that they share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Timers {
    pub leaf: Timer,
    /// By depth. These run only in a machine where a parent has a timeout.
    pub parents: [Timer; MAX_DEPTH],
}

impl Timers {
    /// Restarts the timers of the leaf and of the states from depth `kept` down.
    #[inline]
    pub fn restart(&mut self, kept: usize) {
        self.leaf = Timer::ZERO;
        self.parents[kept..].fill(Timer::ZERO);
    }
}

impl<S: Name> Agent<S> {
    /// The innermost active state. With parallel regions, that of the first region.
    #[inline]
    pub fn state(&self) -> S {
        let (Store::Inline(state, _) | Store::Extended(state, _)) = self.0;
        state
    }

    /// The innermost active state of each parallel region, in order of declaration. Outside a
    /// parallel state there is only one.
    #[doc(alias = "configuration")]
    pub fn states(&self) -> impl Iterator<Item = S> + '_ {
        let others = self.memory().into_iter().flat_map(|memory| &memory.regions);
        [self.state()].into_iter().chain(others.map(|region| region.0.0))
    }

    /// The seconds for which it has been in [`state`](Self::state).
    pub fn seconds(&self) -> f32 {
        self.elapsed(0, None).seconds()
    }

    /// The states that it has pushed, oldest first.
    pub fn stack(&self) -> impl DoubleEndedIterator<Item = S> + '_ {
        self.memory().into_iter().flat_map(|memory| &memory.stack).map(|state| state.0)
    }

    pub(super) fn leaves(&self) -> Leaves<S> {
        self.states().collect()
    }

    #[inline]
    pub(super) fn has_regions(&self) -> bool {
        self.memory().is_some_and(|memory| !memory.regions.is_empty())
    }

    #[inline]
    pub(super) fn memory(&self) -> Option<&Memory<S>> {
        match &self.0 {
            Store::Inline(..) => None,
            Store::Extended(_, memory) => Some(memory),
        }
    }

    /// The heap part, which is allocated on first use.
    pub(super) fn memory_mut(&mut self) -> &mut Memory<S> {
        match self.0 {
            Store::Extended(_, ref mut memory) => memory,
            Store::Inline(state, _) => {
                let memory = Memory {
                    timers: self.timers(0),
                    regions: Vec::new(),
                    stack: ArrayVec::new(),
                    history: Vec::new(),
                };
                self.0 = Store::Extended(state, Box::new(memory));
                self.memory_mut()
            }
        }
    }

    pub(super) fn timers(&self, region: usize) -> Timers {
        match &self.0 {
            &Store::Inline(_, leaf) => Timers { leaf, ..Timers::default() },
            Store::Extended(_, memory) => *memory.region_timers(region),
        }
    }

    /// How long a region's parent at `depth` has been active, or its leaf if `depth` is `None`.
    #[inline]
    pub(super) fn elapsed(&self, region: usize, depth: Option<usize>) -> Timer {
        match (&self.0, depth) {
            (&Store::Inline(_, leaf), None) => leaf,
            (Store::Inline(..), Some(_)) => Timer::ZERO,
            (Store::Extended(_, memory), None) => memory.region_timers(region).leaf,
            (Store::Extended(_, memory), Some(depth)) => {
                memory.region_timers(region).parents[depth]
            }
        }
    }

    #[inline]
    pub(super) fn advance(&mut self, dt: Timer, times_parents: bool) {
        if let (Store::Inline(_, leaf), false) = (&mut self.0, times_parents) {
            *leaf = leaf.plus(dt);
        } else {
            self.memory_mut().advance(dt, times_parents);
        }
    }

    /// Moves the first region to `leaf`. The outermost `kept` states keep their timers.
    #[inline]
    pub(super) fn move_to(&mut self, leaf: S, kept: usize) {
        match &mut self.0 {
            Store::Inline(state, timer) => {
                *state = leaf;
                *timer = Timer::ZERO;
            }
            Store::Extended(state, memory) => {
                *state = leaf;
                memory.timers.restart(kept);
            }
        }
    }

    /// Replaces the regions in the range `old` with `leaves`, which all get `timers`.
    pub(super) fn replace_regions(
        &mut self,
        old: std::ops::Range<usize>,
        leaves: &[S],
        timers: Timers,
    ) {
        let first = ByName(self.state());
        let memory = self.memory_mut();
        // The first region joins the list for a moment, so that it needs no special case.
        memory.regions.insert(0, (first, memory.timers));
        memory.regions.drain(old.clone());
        for (offset, &leaf) in leaves.iter().enumerate() {
            memory.regions.insert(old.start + offset, (ByName(leaf), timers));
        }
        let (first, timers) = memory.regions.remove(0);
        self.set_region(0, first.0, timers);
    }

    /// Overwrites an existing region.
    pub(super) fn set_region(&mut self, region: usize, leaf: S, timers: Timers) {
        match (&mut self.0, region) {
            (Store::Inline(..), _) => self.0 = Store::Inline(leaf, timers.leaf),
            (Store::Extended(state, memory), 0) => {
                *state = leaf;
                memory.timers = timers;
            }
            (Store::Extended(_, memory), _) => memory.regions[region - 1] = (ByName(leaf), timers),
        }
    }

    pub(super) fn record_history(&mut self, parent: S, child: S) {
        let history = &mut self.memory_mut().history;
        history.retain(|entry| entry.0.0 != parent);
        history.push((ByName(parent), ByName(child)));
    }

    pub(super) fn last_child(&self, parent: S) -> Option<S> {
        self.memory()?.history.iter().find(|entry| entry.0.0 == parent).map(|entry| entry.1.0)
    }
}

impl<S> Memory<S> {
    #[inline]
    fn region_timers(&self, region: usize) -> &Timers {
        if region == 0 { &self.timers } else { &self.regions[region - 1].1 }
    }

    fn advance(&mut self, dt: Timer, times_parents: bool) {
        let others = self.regions.iter_mut().map(|region| &mut region.1);
        for timers in [&mut self.timers].into_iter().chain(others) {
            timers.leaf = timers.leaf.plus(dt);
            if times_parents {
                timers.parents = timers.parents.map(|timer| timer.plus(dt));
            }
        }
    }
}
