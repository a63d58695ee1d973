//! Snapshots for rollback, and a checksum of the state.

use std::sync::Arc;

use ai_steering::crowd::Crowd;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Navigation;
use crate::agent::{Footing, position_of};
use crate::geometry::{flat, height};
use crate::map::World;
use crate::navigation::State;
use crate::step::Scratch;
use crate::walker::Motion;

/// A world at one moment, for rollback. It copies the agents, and shares the map and the routes.
#[derive(Clone, Debug)]
pub struct Snapshot<const D: usize = 2> {
    map: Arc<World>,
    crowd: Crowd,
    footings: Vec<Footing>,
    state: State<D>,
}

/// A clone is as cheap as a [`Snapshot`].
impl<const D: usize> Clone for Navigation<D> {
    fn clone(&self) -> Self {
        let Snapshot { map, crowd, footings, state } = self.snapshot();
        Self { map, crowd, footings, state, scratch: Scratch::default() }
    }
}

impl<const D: usize> Navigation<D> {
    /// The world as it is now. This is cheap enough for every frame, whatever the size of the map.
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
    #[doc(alias = "rollback")]
    pub fn snapshot(&self) -> Snapshot<D> {
        Snapshot {
            map: self.map.clone(),
            crowd: self.crowd.clone(),
            footings: self.footings.clone(),
            state: self.state.clone(),
        }
    }

    /// Rolls back to a snapshot, including the map. From there the same calls give the same results.
    pub fn restore(&mut self, snapshot: &Snapshot<D>) {
        self.map.clone_from(&snapshot.map);
        self.crowd.clone_from(&snapshot.crowd);
        self.footings.clone_from(&snapshot.footings);
        self.state.clone_from(&snapshot.state);
    }

    /// A hash of the map's edits and of each agent's body, status, aim point and route. It is the same
    /// on every platform, so peers in lockstep can compare it to detect a desync.
    pub fn checksum(&self) -> u64 {
        let mut hash = self.map.history() ^ self.state.steps ^ u64::from(self.state.debt) << 32;
        for walker in self.state.walkers.iter().flatten() {
            let Some(body) = self.crowd.get(walker.id.0) else { continue };
            let position = position_of(body, &self.footings, walker.id.slot());
            let aim = match walker.motion {
                Motion::Halt => position,
                Motion::Toward(aim) | Motion::Finish(aim) => aim,
                Motion::Enter(_, aim) | Motion::Manual(_, aim) => aim,
            };
            let goal = walker.trip.map_or(aim, |trip| trip.goal);
            let cost = walker.trip.map_or(0.0, |_| walker.route.path.cost as f32);
            let pairs = [
                body.position.into(),
                body.velocity.into(),
                flat(aim).into(),
                flat(goal).into(),
                [body.radius, body.speed],
                [cost, walker.id.slot() as f32],
                [walker.status as u8 as f32, walker.waypoint as f32],
                [height(position), height(goal)],
            ];
            // Adding zero gives -0 the bits of 0.
            let bytes = pairs.map(|pair: [f32; 2]| pair.map(|x| (x + 0.0).to_le_bytes()));
            let used = if D == 2 { &bytes[..bytes.len() - 1] } else { &bytes[..] };
            hash = xxh3_64_with_seed(used.as_flattened().as_flattened(), hash);
        }
        hash
    }
}
