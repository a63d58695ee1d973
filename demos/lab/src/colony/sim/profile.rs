//! Where a tick's time goes. Nothing here is saved, or changes the game.

use std::cell::Cell;

ai_fsm::names! {
    /// A part of a tick.
    pub enum Phase {
        /// Commands, with any change to the walls.
        Orders,
        /// The fuzzy rules.
        Mood,
        /// Scoring jobs.
        Choice,
        /// The task queues.
        Tasks,
        /// Finding routes, following them and avoiding each other.
        Navigation,
    }
}

/// Milliseconds, by [`Phase`].
pub type Laps = [f32; 5];

/// Times the phases of each tick, once it has been lent a clock.
#[derive(Debug, Default)]
pub struct Profile {
    /// Gives seconds since any moment.
    pub clock: Cell<Option<fn() -> f64>>,
    /// The milliseconds of each [`Phase`] of the last tick.
    pub laps: Laps,
    mark: f64,
}

impl Profile {
    pub(super) fn start(&mut self) {
        self.mark = self.clock.get().map_or(0.0, |now| now());
    }

    pub(super) fn lap(&mut self, phase: Phase) {
        let began = self.mark;
        self.start();
        self.laps[phase as usize] = ((self.mark - began) * 1e3) as f32;
    }
}
