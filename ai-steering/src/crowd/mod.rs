//! Crowds in the plane: discs of any size that reach their goals without touching.
//!
//! Each agent takes the velocity nearest to the one it wants that optimal reciprocal collision
//! avoidance (ORCA) allows. On top of that, agents break symmetric deadlocks by themselves, idle
//! ones make way and step back, and a group with one goal settles round it. Avoidance is local:
//! to get round a long wall, give an agent the corners of a path.
//!
//! ```
//! use ai_steering::crowd::{Agent, Crowd, Status};
//!
//! let mut crowd = Crowd::default();
//! for [x, y] in [[9.0, 0.0], [0.0, 9.0], [-9.0, 0.0], [0.0, -9.0]] {
//!     crowd.add(Agent::new([x, y], 0.5, 1.5).going_to([-x, -y]))?;
//! }
//! (0..600).for_each(|_| crowd.step(1.0 / 30.0));
//! assert!(crowd.iter().all(|(id, _)| crowd.status(id) == Some(Status::Arrived)));
//! # Ok::<(), ai_steering::Error>(())
//! ```

mod agent;
mod contacts;
mod groups;
mod intent;
mod orca;
mod plan;
mod sense;
mod solve;
mod step;

use std::fmt;

pub use agent::{Agent, Status};
pub use orca::avoiding_velocity;
pub use solve::HalfPlane;

use self::agent::Member;
use crate::error::{in_world, size_or_zero};
use crate::ids::Ids;
use crate::vector::length;
use crate::{Error, Id, Instructions, Obstacles, Vector};

/// How many of its nearest neighbours an agent avoids.
pub const NEIGHBOURS: usize = 10;

/// Up to 2²⁶ agents under stable ids. Anything may be changed between steps.
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    seed: u64,
    ids: Ids,
    members: Vec<Member>,
    obstacles: Obstacles,
    instructions: Instructions,
    scratch: step::Scratch,
}

impl Crowd {
    /// An empty crowd. The seed decides how each agent tries to get out of a jam.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Adds an agent. One that is inside an obstacle is put just outside it.
    pub fn add(&mut self, agent: Agent) -> Result<Id, Error> {
        agent.validate()?;
        let id = self.ids.add()?;
        self.members.push(Member::new(self.ejected(agent)));
        Ok(id)
    }

    /// Takes an agent out, if it is there.
    pub fn remove(&mut self, id: Id) -> Option<Agent> {
        self.ids.remove(id).map(|place| self.members.swap_remove(place).agent)
    }

    /// Replaces an agent. It stays arrived only if its goal is the same.
    pub fn set(&mut self, id: Id, agent: Agent) -> Result<(), Error> {
        agent.validate()?;
        let place = self.ids.place(id).ok_or(Error::Gone(id))?;
        let old = self.members[place];
        let agent = if agent.position == old.agent.position { agent } else { self.ejected(agent) };
        // A goal that is nudged every step, as when following, must not wipe out a stall.
        self.members[place] = if agent.goal == old.agent.goal {
            Member { agent, ..old }
        } else if length(agent.goal - old.agent.goal) < agent.radius {
            Member { agent, rest: Member::new(agent).rest, jostled: 0.0, ..old }
        } else {
            Member::new(agent)
        };
        Ok(())
    }

    /// Sends an agent somewhere. To stop it, give its own position.
    pub fn set_goal(&mut self, id: Id, goal: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.set(id, self.get(id).ok_or(Error::Gone(id))?.going_to(goal))
    }

    /// Aims an agent at a point on its route, at `speed` or else its top speed. Call it as often as
    /// you like: unlike [`set_goal`](Self::set_goal), it leaves the agent its memory of being held
    /// up, which is what gets it through a jam. Along a wall it queues behind those who go its way,
    /// and does not press them to the wall.
    #[inline]
    pub fn head_for(
        &mut self,
        id: Id,
        point: impl Into<[f32; 2]>,
        speed: f32,
    ) -> Result<(), Error> {
        let point = point.into();
        in_world("goal", &point).and(size_or_zero("speed", speed))?;
        let member = &mut self.members[self.ids.place(id).ok_or(Error::Gone(id))?];
        (member.agent.goal, member.agent.speed) = (point.into(), speed.min(member.agent.max_speed));
        (member.rest, member.jostled, member.led) = (None, 0.0, true);
        Ok(())
    }

    /// Stops an agent where it is. It then stands idle and makes way, and further calls do nothing.
    #[inline]
    pub fn halt(&mut self, id: Id) -> Result<(), Error> {
        let member = &mut self.members[self.ids.place(id).ok_or(Error::Gone(id))?];
        if member.rest.is_none() {
            *member = Member::new(member.agent.going_to(member.agent.position));
        }
        Ok(())
    }

    /// Puts an agent somewhere else. It keeps its goal, so an idle agent walks back unless it is
    /// also given a new one.
    pub fn teleport(&mut self, id: Id, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let agent = *self.get(id).ok_or(Error::Gone(id))?;
        self.set(id, Agent { position: position.into().into(), ..agent })?;
        if let Some(member) = self.ids.place(id).map(|place| &mut self.members[place])
            && length(member.agent.position - agent.position) > 2.0 * agent.radius
        {
            *member = Member::new(member.agent);
        }
        Ok(())
    }

    /// An agent, if it is there.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&Agent> {
        self.ids.place(id).map(|place| &self.members[place].agent)
    }

    /// How an agent is getting on, if it is there.
    pub fn status(&self, id: Id) -> Option<Status> {
        self.ids.place(id).map(|place| self.members[place].status())
    }

    /// Every agent, by [slot](Id::slot).
    pub fn iter(&self) -> impl Iterator<Item = (Id, &Agent)> {
        self.ids.iter().map(|(id, place)| (id, &self.members[place].agent))
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// What the agents walk round and never cross.
    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    /// Replaces the obstacles. Agents that are inside one are put just outside it.
    pub fn set_obstacles(&mut self, obstacles: Obstacles) {
        self.obstacles = obstacles;
        self.eject_all();
    }

    /// Makes some of the obstacles' [`Tiles`](crate::Tiles) solid or open. Agents that are then in
    /// a wall are put on the nearest open tile. Each call that builds looks at every agent, so give
    /// a whole wall at once.
    pub fn set_tiles<T: Into<[i32; 2]>>(
        &mut self,
        tiles: impl IntoIterator<Item = T, IntoIter: Clone>,
        solid: bool,
    ) -> Result<(), Error> {
        let none = Error::TooFew { what: "map of tiles in the obstacles", least: 1 };
        let (map, mut tiles) = (self.obstacles.tiles_mut().ok_or(none)?, tiles.into_iter());
        tiles.clone().try_for_each(|tile| map.checked(tile.into()).map(drop))?;
        tiles.try_for_each(|tile| map.set(tile, crate::Tile::solid_if(solid)))?;
        if solid {
            self.eject_all();
        }
        Ok(())
    }

    /// Chooses the vector instructions, which changes only the speed.
    pub fn set_instructions(&mut self, instructions: Instructions) {
        self.instructions = instructions;
    }

    fn eject_all(&mut self) {
        for place in 0..self.len() {
            self.members[place].agent = self.ejected(self.members[place].agent);
        }
    }

    fn ejected(&self, agent: Agent) -> Agent {
        Agent { position: self.obstacles.eject(agent.position, agent.radius), ..agent }
    }
}

/// Why an agent moves as it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// How it is getting on.
    pub status: Status,
    /// The velocity that it would like, with any turn to get out of a jam.
    pub wanted: Vector,
    /// The nearest that the planes allow, before it is pushed by anyone.
    pub chosen: Vector,
    /// Those that it heeds, nearest first.
    pub neighbours: Vec<Id>,
    /// The velocities that obstacles leave it.
    pub obstacle_planes: Vec<HalfPlane>,
    /// The velocities that neighbours leave it. Idle ones that it pushes past have no plane.
    pub agent_planes: Vec<HalfPlane>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let barring = |planes: &[HalfPlane]| {
            planes.iter().filter(|plane| plane.shortfall(self.wanted) > 0.0).count()
        };
        let (agents, surfaces) = (barring(&self.agent_planes), barring(&self.obstacle_planes));
        let (status, wanted, chosen) = (self.status, length(self.wanted), length(self.chosen));
        write!(f, "{status:?}: wants speed {wanted:.2} and takes {chosen:.2}; ")?;
        write!(f, "in the way: {agents} of {} agents, {surfaces} surfaces", self.neighbours.len())
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Crowd, Error, Id, Ids, Member, Obstacles};
    use crate::error::{in_world, require};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved {
        V1 { seed: u64, members: Vec<(Id, Member)>, vacant: Vec<Id>, obstacles: Obstacles },
    }

    impl Serialize for Crowd {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let members = (0..self.len()).map(|i| (self.ids.at(i), self.members[i])).collect();
            let (vacant, obstacles) = (self.ids.vacant(), self.obstacles.clone());
            Saved::V1 { seed: self.seed, members, vacant, obstacles }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Crowd {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            load(Saved::deserialize(deserializer)?).map_err(S::Error::custom)
        }
    }

    fn load(Saved::V1 { seed, members, vacant, obstacles }: Saved) -> Result<Crowd, Error> {
        let (ids, members): (Vec<Id>, Vec<Member>) = members.into_iter().unzip();
        for Member { agent, rest, stall, held, jostled, .. } in &members {
            agent.validate()?;
            in_world("rest", rest.unwrap_or_default().coords.as_slice())?;
            for (name, &share) in [("stall", stall), ("held", held), ("jostled", jostled)] {
                require((0.0..=1.0).contains(&share), name, share, "from 0 to 1")?;
            }
        }
        Ok(Crowd { ids: Ids::restore(&ids, &vacant)?, members, obstacles, ..Crowd::new(seed) })
    }
}
