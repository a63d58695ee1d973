//! Snapshots for rollback, and a checksum of the state.

use std::sync::Arc;

use ai_steering::crowd::Crowd;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Navigation;
use crate::map::World;
use crate::navigation::State;
use crate::step::Scratch;
use crate::walker::Motion;

/// A world at one moment. It copies the agents, and shares the map and the routes.
#[derive(Clone, Debug)]
pub struct Snapshot {
    map: Arc<World>,
    crowd: Crowd,
    state: State,
}

/// A clone is as cheap as a [`Snapshot`].
impl Clone for Navigation {
    fn clone(&self) -> Self {
        let Snapshot { map, crowd, state } = self.snapshot();
        Self { map, crowd, state, scratch: Scratch::default() }
    }
}

impl Navigation {
    /// The world as it is now. It is cheap enough to take in every frame, whatever the size of the map.
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Navigation};
    ///
    /// let mut world = Navigation::new(Grid::new(20, 20)?)?;
    /// let agent = world.add(Agent::new([2.0, 2.0], 0.4, 3.0))?;
    /// world.set_target(agent, [15.0, 9.0])?;
    /// let before = world.snapshot();
    /// world.step(1.0);
    /// let checksum = world.checksum();
    ///
    /// world.restore(&before);
    /// world.step(1.0);
    /// assert_eq!(world.checksum(), checksum);
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { map: self.map.clone(), crowd: self.crowd.clone(), state: self.state.clone() }
    }

    /// Goes back to a snapshot, map and all. From there the same calls give the same bits.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.map.clone_from(&snapshot.map);
        self.crowd.clone_from(&snapshot.crowd);
        self.state.clone_from(&snapshot.state);
    }

    /// A hash of the map's edits and of each agent's body, status, aim and route. It is the same on
    /// every platform, so peers in lockstep can compare it to find out that they have diverged.
    pub fn checksum(&self) -> u64 {
        let mut hash = self.map.history ^ self.state.steps ^ u64::from(self.state.debt) << 32;
        for walker in self.state.walkers.iter().flatten() {
            let Some(body) = self.crowd.get(walker.id.0) else { continue };
            let aim = match walker.motion {
                Motion::Halt => body.position,
                Motion::Toward(aim) | Motion::Finish(aim) => aim,
                Motion::Enter(_, aim) | Motion::Manual(_, aim) => aim,
            };
            let end = walker.trip.map_or(aim, |trip| trip.goal);
            let cost = walker.trip.map_or(0.0, |_| walker.route.path.cost as f32);
            let numbers = [
                body.position.into(),
                body.velocity.into(),
                aim.into(),
                end.into(),
                [body.radius, body.speed],
                [cost, walker.id.slot() as f32],
                [walker.status as u8 as f32, walker.waypoint as f32],
            ];
            // Adding zero makes the bits of -0 those of 0.
            let bytes = numbers.map(|pair: [f32; 2]| pair.map(|x| (x + 0.0).to_le_bytes()));
            hash = xxh3_64_with_seed(bytes.as_flattened().as_flattened(), hash);
        }
        hash
    }
}
