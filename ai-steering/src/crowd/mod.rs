//! Crowd simulation in 2D: discs of any size move to their goals with local collision avoidance.
//!
//! The algorithm is optimal reciprocal collision avoidance, or ORCA (van den Berg, Guy, Lin and
//! Manocha, "Reciprocal n-Body Collision Avoidance", 2011), the successor of reciprocal velocity
//! obstacles (RVO). Each neighbour rules out a half-plane of velocities that would lead to a
//! collision. A small linear program then finds the permitted velocity closest to the agent's
//! preferred velocity.
//!
//! ORCA alone deadlocks in symmetric or dense scenes, and jitters at a shared goal. A [`Crowd`]
//! adds four rules:
//!
//! 1. **Detour** around a nearby obstacle, by the corner with the shorter estimated path.
//! 2. **Keep right** of oncoming traffic, and follow the agents ahead, which forms lanes.
//! 3. **Yield** to agents with right of way. A blocked agent pushes past those that must yield.
//! 4. **Rest** at the goal, or when permanently blocked, and then move only if pushed.
//!
//! Avoidance is local. To get around a long wall, an agent needs the waypoints of a path.
//!
//! ```
//! use ai_steering::crowd::{Agent, Crowd, Status};
//!
//! let mut crowd = Crowd::default();
//! for [x, y] in [[9.0, 0.0], [0.0, 9.0], [-9.0, 0.0], [0.0, -9.0]] {
//!     crowd.add(Agent::new([x, y], 0.5, 1.5).going_to([-x, -y]))?;
//! }
//! crowd.step(20.0);
//! assert!(crowd.iter().all(|(id, _)| crowd.status(id) == Some(Status::Arrived)));
//! # Ok::<(), ai_steering::Error>(())
//! ```

mod agent;
mod clearance;
mod contacts;
mod detour;
mod explanation;
mod fence;
mod groups;
mod member;
mod neighbours;
mod orca;
mod pile;
mod plan;
mod preferred;
mod rest;
#[cfg(feature = "serde")]
mod saved;
mod sense;
mod solve;
mod step;
mod substeps;
mod threads;

pub use agent::{Agent, Settings, Status};
pub use explanation::Explanation;
pub use fence::{Fence, MAX_FENCES};
pub use orca::avoiding_velocity;
pub use solve::HalfPlane;

use self::fence::Fences;
use self::member::{Journey, Member, VerticalSpan};
use self::rest::ON_TARGET;
use crate::error::{finite, in_world, require, size_or_zero};
use crate::ids::Ids;
use crate::obstacles::nearest_free;
use crate::vector::{direction, length};
use crate::{Error, Id, Instructions, Obstacles, Point, Tile, Vector};

/// The number of nearest neighbours that an agent avoids.
pub const NEIGHBOURS: usize = 10;

/// The speed limit of a pushed agent, as a multiple of its maximum speed.
const MAX_PUSH_SPEED: f32 = 1.25;

/// A crowd of up to 2²⁶ agents. Agents have stable ids, and anything may be changed between steps.
///
/// See the [module's example](self).
#[doc(alias = "ORCA", alias = "RVO", alias = "local avoidance")]
#[derive(Debug, Default)]
pub struct Crowd {
    seed: u64,
    ids: Ids,
    members: Vec<Member>,
    obstacles: Obstacles,
    instructions: Instructions,
    /// Whether any agent has ever had a vertical span. If not, a step skips the tests of height.
    has_spans: bool,
    /// Indexed by [`Id::slot`]. It ends at the last slot that has ever had fences.
    fences: Vec<Fences>,
    scratch: step::Scratch,
}

/// A clone copies no scratch space, and `clone_from` reuses its own, which suits rollback.
impl Clone for Crowd {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { seed, ids, members, obstacles, instructions, has_spans, fences, scratch: _ } =
            source;
        self.seed = *seed;
        self.ids.clone_from(ids);
        self.members.clone_from(members);
        self.obstacles.clone_from(obstacles);
        self.instructions = *instructions;
        self.has_spans = *has_spans;
        self.fences.clone_from(fences);
    }
}

impl Crowd {
    /// Creates an empty crowd. The seed breaks ties in right of way.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Adds an agent. An agent inside an obstacle is moved just outside it.
    ///
    /// # Errors
    /// Those of [`Agent::validate`], and [`Error::Limit`] if the crowd is full.
    pub fn add(&mut self, mut agent: Agent) -> Result<Id, Error> {
        agent.validate()?;
        let id = self.ids.add()?;
        agent.position = self.obstacles.eject(agent.position, agent.radius);
        self.members.push(Member::new(agent, target_of(&agent, &self.obstacles)));
        Ok(id)
    }

    /// Removes an agent and returns it, or returns `None` if it was already removed.
    pub fn remove(&mut self, id: Id) -> Option<Agent> {
        let index = self.ids.remove(id)?;
        if let Some(fences) = self.fences.get_mut(id.slot()) {
            *fences = Fences::default();
        }
        Some(self.members.swap_remove(index).agent)
    }

    /// Replaces an agent, and keeps its [`Settings`]. A resting agent wakes up if its goal changes.
    ///
    /// # Errors
    /// Those of [`Agent::validate`], and [`Error::Gone`] if the agent was removed.
    pub fn set(&mut self, id: Id, agent: Agent) -> Result<(), Error> {
        agent.validate()?;
        let (member, obstacles) = self.member_mut(id)?;
        let old = std::mem::replace(&mut member.agent, agent);
        if agent.position != old.position {
            member.agent.position = obstacles.eject(agent.position, agent.radius);
            member.remainder = Vector::zeros();
        }
        if agent.goal != old.goal || agent.speed != old.speed {
            member.ordered_speed = None;
        }
        if agent.goal != old.goal || agent.radius != old.radius {
            member.retarget(target_of(&member.agent, obstacles));
        }
        Ok(())
    }

    /// Sends an agent to `goal` at its preferred speed. This is cheap enough to call in every step.
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and [`Error::Number`] if `goal` is not within 1e12
    /// of zero.
    #[doc(alias = "set_target", alias = "set_destination")]
    pub fn set_goal(&mut self, id: Id, goal: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.order(id, goal.into().into(), None)
    }

    /// Sends an agent toward a waypoint at `speed`, limited to its maximum speed. Agents do not
    /// gather around a waypoint as they do around a goal.
    ///
    /// The speed applies until the agent's next order, and [`Agent::speed`] is unchanged.
    ///
    /// # Errors
    /// As for [`set_goal`](Self::set_goal), and [`Error::Number`] unless `speed` is 0 or from 1e-6
    /// to 1e6.
    #[doc(alias = "waypoint")]
    #[inline]
    pub fn head_for(
        &mut self,
        id: Id,
        point: impl Into<[f32; 2]>,
        speed: f32,
    ) -> Result<(), Error> {
        size_or_zero("speed", speed)?;
        self.order(id, point.into().into(), Some(speed))
    }

    /// Stops an agent as soon as its acceleration limit allows. If the agent is pushed aside, it
    /// returns to where it stopped. Repeated calls have no further effect.
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed.
    #[doc(alias = "stop")]
    #[inline]
    pub fn halt(&mut self, id: Id) -> Result<(), Error> {
        let (member, obstacles) = self.member_mut(id)?;
        member.ordered_speed = None;
        if !member.journey.is_halted {
            member.agent.goal = member.agent.position + member.braking_distance();
            member.target = target_of(&member.agent, obstacles);
            member.journey = Journey { is_halted: true, ..Journey::new(member.distance()) };
            member.stall = 0.0;
            member.turn = 0.0;
        }
        Ok(())
    }

    /// Moves an agent to `position`. The agent keeps its goal, so an idle agent walks back unless
    /// you also give it a new goal.
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and [`Error::Number`] if `position` is out of
    /// range.
    #[doc(alias = "warp", alias = "set_position")]
    pub fn teleport(&mut self, id: Id, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let old = *self.get(id).ok_or(Error::Gone(id))?;
        self.set(id, Agent { position: position.into().into(), ..old })?;
        let (member, _) = self.member_mut(id)?;
        // A short move is the game's physics catching up, so it must not reset the agent's
        // progress.
        let expected = length(old.velocity) * 0.1 + 2.0 * old.radius;
        if length(member.agent.position - old.position) > expected {
            member.journey = Journey::new(member.distance());
            member.stall = 0.0;
            member.escape = None;
        }
        Ok(())
    }

    /// Changes an agent's layers, priority, acceleration limit and turn rate.
    ///
    /// ```
    /// use ai_steering::crowd::{Agent, Crowd, Settings};
    ///
    /// let mut crowd = Crowd::default();
    /// let below = crowd.add(Agent::new([0.0, 0.0], 0.5, 1.5))?;
    /// let above = crowd.add(Agent::new([-3.0, 0.0], 0.5, 1.5).going_to([3.0, 0.0]))?;
    /// crowd.set_settings(above, Settings { layers: 2, avoids: 2, ..Settings::default() })?;
    /// crowd.step(2.0);
    /// let [below, above] = [below, above].map(|id| crowd.get(id).unwrap().position);
    /// assert!((above - below).norm() < 0.01);
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Settings::validate`], and [`Error::Gone`] if the agent was removed.
    pub fn set_settings(&mut self, id: Id, settings: Settings) -> Result<(), Error> {
        settings.validate()?;
        self.member_mut(id)?.0.settings = settings;
        Ok(())
    }

    /// An agent's settings, or `None` if it was removed.
    pub fn settings(&self, id: Id) -> Option<&Settings> {
        self.member(id).map(|member| &member.settings)
    }

    /// Sets the range of heights that an agent occupies, as `[bottom, top]` in world units.
    ///
    /// Agents whose spans do not overlap ignore each other, so one crowd can fill a building with
    /// several storeys. An agent starts with `None`, which overlaps every span. This takes constant
    /// time, so call it in every step for an agent on stairs. Obstacles apply at every height.
    ///
    /// ```
    /// use ai_steering::crowd::{Agent, Crowd};
    ///
    /// let mut crowd = Crowd::default();
    /// let downstairs = crowd.add(Agent::new([0.0, 0.0], 0.5, 1.5))?;
    /// let upstairs = crowd.add(Agent::new([-3.0, 0.0], 0.5, 1.5).going_to([3.0, 0.0]))?;
    /// crowd.set_vertical_span(downstairs, Some([0.0, 1.8]))?;
    /// crowd.set_vertical_span(upstairs, Some([3.0, 4.8]))?;
    /// crowd.step(2.0);
    /// assert!(crowd.get(upstairs).unwrap().position.coords.norm() < 0.01);
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed. [`Error::Number`] if a height is not within 1e12
    /// of zero, or `top` is not above `bottom`.
    #[doc(alias = "height", alias = "elevation", alias = "floor", alias = "storey")]
    #[inline]
    pub fn set_vertical_span(&mut self, id: Id, span: Option<[f32; 2]>) -> Result<(), Error> {
        let mut checked = VerticalSpan::default();
        if let Some([bottom, top]) = span {
            in_world("a vertical span", &[bottom, top])?;
            require(top > bottom, "the top of a vertical span", top, "above its bottom")?;
            checked = VerticalSpan { bottom, top };
        }
        self.member_mut(id)?.0.span = checked;
        self.has_spans |= span.is_some();
        Ok(())
    }

    /// The agent's [vertical span](Self::set_vertical_span). Returns `None` if the agent has no
    /// span or was removed.
    pub fn vertical_span(&self, id: Id) -> Option<[f32; 2]> {
        self.member(id)?.span.bounds()
    }

    /// Replaces the walls that apply to this agent only, such as the edges of a navigation mesh
    /// around it. They stay until the next call.
    ///
    /// The agent avoids a fence as it avoids an obstacle, and contacts push it along the fence.
    /// A fence limits the agent's centre, so move it in from the real wall by the radius. An agent
    /// that is already behind a fence goes no further. Fences do not hold an agent that is
    /// leaving a pile of overlapping agents, so clamp positions if the limit must be exact.
    ///
    /// ```
    /// use ai_steering::crowd::{Agent, Crowd, Fence};
    ///
    /// let mut crowd = Crowd::default();
    /// let id = crowd.add(Agent::new([0.0, 0.0], 0.5, 1.5).going_to([9.0, 0.0]))?;
    /// crowd.set_fences(id, &[Fence { point: [2.0, 0.0].into(), normal: [-1.0, 0.0].into() }])?;
    /// crowd.step(10.0);
    /// assert!((crowd.get(id).unwrap().position.x - 2.0).abs() < 0.01);
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and [`Error::Limit`] for more than [`MAX_FENCES`].
    /// [`Error::Number`] if a point is not within 1e12 of zero, or a normal is not a unit vector.
    #[inline]
    pub fn set_fences(&mut self, id: Id, fences: &[Fence]) -> Result<(), Error> {
        self.member(id).ok_or(Error::Gone(id))?;
        let fences = Fences::new(fences)?;
        if self.fences.len() <= id.slot() {
            self.fences.resize(id.slot() + 1, Fences::default());
        }
        self.fences[id.slot()] = fences;
        Ok(())
    }

    /// The agent's [fences](Self::set_fences). The slice is empty if the agent was removed.
    #[inline]
    pub fn fences(&self, id: Id) -> &[Fence] {
        self.member(id).and(self.fences.get(id.slot())).map_or(&[], Fences::as_slice)
    }

    /// The unit vector along which an agent faces, or `None` if it was removed. The facing follows
    /// the velocity at the agent's [`turn_rate`](Settings::turn_rate).
    pub fn facing(&self, id: Id) -> Option<Vector> {
        self.member(id).map(|member| member.facing)
    }

    /// Sets an agent's facing immediately. A zero vector changes nothing.
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and [`Error::Number`] if `facing` is not finite.
    pub fn set_facing(&mut self, id: Id, facing: impl Into<[f32; 2]>) -> Result<(), Error> {
        let facing = facing.into();
        finite("facing", &facing)?;
        let (member, _) = self.member_mut(id)?;
        member.facing = direction(facing.into()).unwrap_or(member.facing);
        Ok(())
    }

    /// An agent, or `None` if it was removed.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&Agent> {
        self.member(id).map(|member| &member.agent)
    }

    /// An agent's status, or `None` if it was removed.
    #[inline]
    pub fn status(&self, id: Id) -> Option<Status> {
        self.member(id).map(Member::status)
    }

    /// Every agent, in order of [slot](Id::slot).
    pub fn iter(&self) -> impl Iterator<Item = (Id, &Agent)> {
        self.ids.iter().map(|(id, index)| (id, &self.members[index].agent))
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether the crowd has no agents.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// The obstacles that the agents avoid and never cross.
    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    /// Replaces the obstacles. Agents inside an obstacle are moved just outside it.
    pub fn set_obstacles(&mut self, obstacles: Obstacles) {
        self.obstacles = obstacles;
        self.refit_all();
    }

    /// Makes some of the obstacles' [`Tiles`](crate::Tiles) solid or open. Agents that end up in a
    /// wall are moved to the nearest open tile. Each call visits every agent, so pass a whole wall
    /// at once.
    ///
    /// # Errors
    /// [`Error::NoTiles`] if the obstacles have no tile map, and [`Error::OffMap`] for a tile
    /// outside it.
    pub fn set_tiles<T: Into<[i32; 2]>>(
        &mut self,
        tiles: impl IntoIterator<Item = T, IntoIter: Clone>,
        kind: Tile,
    ) -> Result<(), Error> {
        let map = self.obstacles.tiles_mut().ok_or(Error::NoTiles)?;
        let tiles = tiles.into_iter();
        for tile in tiles.clone() {
            map.checked(tile.into())?;
        }
        for tile in tiles {
            map.set(tile, kind)?;
        }
        self.refit_all();
        Ok(())
    }

    /// Selects the SIMD level. It affects only speed.
    pub fn set_instructions(&mut self, instructions: Instructions) {
        self.instructions = instructions;
    }

    #[inline]
    fn order(&mut self, id: Id, goal: Point, speed: Option<f32>) -> Result<(), Error> {
        in_world("goal", goal.coords.as_slice())?;
        let (member, obstacles) = self.member_mut(id)?;
        // The agent may be resting in a group around this point, which has now become a waypoint.
        let old_speed = std::mem::replace(&mut member.ordered_speed, speed);
        if old_speed.is_none() && speed.is_some() {
            member.journey.leash = member.journey.leash.map(|_| ON_TARGET * member.agent.radius);
        }
        member.journey.is_halted = false;
        if goal != member.agent.goal {
            member.agent.goal = goal;
            member.retarget(target_of(&member.agent, obstacles));
        }
        Ok(())
    }

    /// Moves every agent and every target out of the obstacles.
    fn refit_all(&mut self) {
        for member in &mut self.members {
            member.clearance = Default::default();
            let agent = &mut member.agent;
            agent.position = self.obstacles.eject(agent.position, agent.radius);
            member.retarget(target_of(&member.agent, &self.obstacles));
        }
    }

    #[inline]
    fn member(&self, id: Id) -> Option<&Member> {
        self.ids.index_of(id).map(|index| &self.members[index])
    }

    #[inline]
    fn member_mut(&mut self, id: Id) -> Result<(&mut Member, &Obstacles), Error> {
        let index = self.ids.index_of(id).ok_or(Error::Gone(id))?;
        Ok((&mut self.members[index], &self.obstacles))
    }
}

/// The reachable position nearest to an agent's goal. A fixed agent's goal is not adjusted.
fn target_of(agent: &Agent, obstacles: &Obstacles) -> Point {
    if agent.max_speed == 0.0 {
        return agent.goal;
    }
    nearest_free(obstacles, agent.goal, agent.radius, agent.position).unwrap_or(agent.goal)
}
