//! Finding stuck units, from their positions and deliveries alone.

use ai_navigation::Point;
use anyhow::{Result, ensure};

use super::{Colony, DT};

/// A unit has moved on once it is this many cells from where it was. Jostling, or pacing in one of
/// the foreman's pens, covers less.
const RANGE: f32 = 4.0;

/// Watches a colony for units that stay in one place, or that walk and never deliver.
#[derive(Clone, Debug)]
pub struct Watchdog {
    stays: Vec<Stay>,
    longest_stay: u32,
}

#[derive(Clone, Copy, Debug)]
struct Stay {
    position: Point,
    ticks: u32,
}

impl Watchdog {
    /// The most seconds that a unit may stay in one place without delivering. The foreman pens a
    /// unit for 25, and a sleep takes up to 15.
    pub const MAX_STAY: f32 = 60.0;
    /// The most seconds that a unit may go without a delivery. Only a longer run can break this.
    pub const MAX_WAIT: f32 = 240.0;

    /// Starts to watch.
    pub fn new(colony: &Colony) -> Self {
        let stay = |unit| Stay { position: colony.position(unit), ticks: 0 };
        Self { stays: (0..colony.units.len() as u32).map(stay).collect(), longest_stay: 0 }
    }

    /// The longest that any unit has stayed in one place, in seconds.
    pub fn longest_stay(&self) -> f32 {
        self.longest_stay as f32 * DT
    }

    /// Looks at every unit. Call it after each tick.
    ///
    /// # Errors
    /// Names the first unit that is past either limit.
    pub fn check(&mut self, colony: &Colony) -> Result<()> {
        for (number, (unit, stay)) in colony.units.iter().zip(&mut self.stays).enumerate() {
            let position = colony.world.position(unit.state.body);
            // A depot may be so near a mine that a unit can work without moving on.
            let has_delivered = unit.state.since_delivery == 0.0;
            if has_delivered || (position - stay.position).norm() > RANGE {
                *stay = Stay { position, ticks: 0 };
            }
            stay.ticks += 1;
            self.longest_stay = self.longest_stay.max(stay.ticks);
            let stayed = stay.ticks as f32 * DT;
            let waited = unit.state.since_delivery;
            ensure!(
                stayed <= Self::MAX_STAY,
                "unit {number} is stuck: it has been near {position} for {stayed:.0} s"
            );
            ensure!(
                waited <= Self::MAX_WAIT,
                "unit {number} is stuck: it has delivered nothing for {waited:.0} s"
            );
        }
        Ok(())
    }
}
