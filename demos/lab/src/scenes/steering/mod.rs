//! The scenes of `ai-steering`.

mod behaviours;
mod crowd;
pub(super) mod draw;
mod flock;
mod flock_3d;
mod formations;
mod repertoire;

pub use behaviours::ENTRY as BEHAVIOURS;
pub use crowd::ENTRY as CROWD;
pub use flock::ENTRY as FLOCK;
pub use flock_3d::ENTRY as FLOCK_3D;
pub use formations::ENTRY as FORMATIONS;

/// The length of a step in these scenes, in seconds.
pub(super) const DT: f32 = 1.0 / 60.0;

/// Turns the time between frames into whole steps.
#[derive(Default)]
pub(super) struct Pace(f32);

impl Pace {
    pub fn steps(&mut self, dt: f32) -> usize {
        self.0 += dt / DT;
        let whole = self.0.floor();
        self.0 -= whole;
        whole as usize
    }
}
