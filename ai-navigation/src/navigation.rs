//! The world of agents: adding and changing them, and reading their state.

use std::collections::VecDeque;
use std::sync::Arc;

use ai_steering::crowd::{self, Crowd};

use crate::agent::{Footing, position_of};
use crate::changes::Change;
use crate::error::{check_point, require};
use crate::geometry::{cast, distance, flat, lift};
use crate::ground::Ground;
use crate::group::Group;
use crate::map::World;
use crate::passages::Passage;
use crate::places::Places;
use crate::step::Scratch;
use crate::walker::{Motion, Walker};
use crate::{Agent, AgentId, Avoidance, Error, Event, IntoMap, Point, Status, Vector};

/// The settings of a [`Navigation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// The pathfinding budget of one step, in work units of about one search node each; at least 1.
    /// The default, 12,000, takes two or three milliseconds when all of it is used. A step's last
    /// search may exceed the budget, and the following steps then do less.
    pub search_budget: u32,
    /// The seed that breaks ties over which agent gives way. The default is 0.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { search_budget: 12_000, seed: 0 }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        require(self.search_budget > 0, "search_budget", 0.0, "at least 1")
    }
}

/// A map and the agents on it. Each [`step`](Self::step) does their pathfinding, path following and
/// local avoidance. The [crate's front page](crate) has an example.
///
/// `D` is the number of coordinates of a point, and follows from the map. `Navigation` is a world on
/// a grid or among polygons. `Navigation<3>` is a world on a navigation mesh, with y up (feature
/// `navmesh`).
#[derive(Debug)]
#[doc(alias = "NavMeshAgent", alias = "DetourCrowd", alias = "NavigationServer")]
pub struct Navigation<const D: usize = 2> {
    pub(crate) map: Arc<World>,
    /// The agents' bodies, on the ground plane.
    pub(crate) crowd: Crowd,
    /// By slot in 3D, and empty in 2D.
    pub(crate) footings: Vec<Footing>,
    pub(crate) state: State<D>,
    pub(crate) scratch: Scratch<D>,
}

/// Everything that changes from step to step, apart from the bodies. It is part of the save format.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct State<const D: usize> {
    pub settings: Settings,
    /// By slot.
    pub walkers: Vec<Option<Walker<D>>>,
    /// The slots of the agents that need a route now.
    pub urgent: VecDeque<u32>,
    /// The slots of the agents whose route is usable, but may no longer be the best.
    pub refresh: VecDeque<u32>,
    /// The work by which earlier steps exceeded the search budget.
    pub debt: u32,
    pub steps: u64,
    /// The edits since the last step.
    pub changes: Vec<Change>,
    /// Whether the walls have been edited since the crowd was last given them.
    pub has_new_walls: bool,
    /// The steps left until the grid hierarchies are repaired.
    pub repair_steps: u8,
    /// The steps for which searches have waited for that repair.
    pub repair_wait: u8,
    pub places: Vec<Places<D>>,
    pub groups: Vec<Group>,
    pub passages: Vec<Passage<D>>,
    pub events: Vec<Event<D>>,
    /// Events of calls between steps, which the next step reports.
    pub pending: Vec<Event<D>>,
}

impl<const D: usize> State<D> {
    #[inline]
    pub fn walker(&self, id: AgentId) -> Option<&Walker<D>> {
        self.walkers.get(id.slot())?.as_ref().filter(|walker| walker.id == id)
    }

    #[inline]
    pub fn walker_mut(&mut self, id: AgentId) -> Result<&mut Walker<D>, Error> {
        match self.walkers.get_mut(id.slot()) {
            Some(Some(walker)) if walker.id == id => Ok(walker),
            _ => Err(Error::Gone(id)),
        }
    }
}

impl<const D: usize> Navigation<D> {
    /// A world with no agents, on a [`Grid`](crate::Grid), a [`Scene`](crate::Scene), a
    /// [`Map`](crate::Map) or a navigation mesh. The map's links keep their ids.
    ///
    /// # Errors
    /// [`Error::Steering`] if a 2D map lies too far from the origin, and [`Error::Limit`] if it has
    /// over 1,024 links.
    pub fn new(map: impl IntoMap<D>) -> Result<Self, Error> {
        Self::with_settings(map, Settings::default())
    }

    /// [`new`](Self::new) with settings.
    ///
    /// ```
    /// use ai_navigation::{Grid, Navigation, Settings};
    ///
    /// let settings = Settings { search_budget: 4_000, ..Settings::default() };
    /// let world = Navigation::with_settings(Grid::new(64, 64)?, settings)?;
    /// assert!(world.is_empty());
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`new`](Self::new), and [`Error::Number`] if the search budget is 0.
    pub fn with_settings(map: impl IntoMap<D>, settings: Settings) -> Result<Self, Error> {
        settings.validate()?;
        let map = map.into_world()?.0;
        let mut crowd = Crowd::new(settings.seed);
        if let Some(plane) = map.plane() {
            crowd.set_obstacles(plane.walls.clone());
        }
        Ok(Self {
            map: map.into(),
            crowd,
            footings: Vec::new(),
            state: State { settings, ..State::default() },
            scratch: Scratch::default(),
        })
    }

    /// The current settings.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// Changes [`Settings::search_budget`]. Zero counts as 1.
    pub fn set_search_budget(&mut self, budget: u32) {
        self.state.settings.search_budget = budget.max(1);
    }

    /// Adds an idle agent. One that is in a wall or off the map is moved to the nearest position
    /// where it fits.
    ///
    /// On a 2D map, the first agent of each size and profile builds the search data for its kind. On
    /// a large map, do that during a loading screen.
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Navigation, Status};
    ///
    /// let mut world = Navigation::new(Grid::from_fn(10, 10, |x, _| x > 0)?)?;
    /// let id = world.add(Agent::new([0.9, 5.0], 0.4, 3.0))?; // in the wall
    /// assert!(world.position(id).unwrap().x > 1.39);
    /// assert_eq!(world.status(id), Some(Status::Idle));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] or [`Error::Steering`] names a field that is out of range, or too large for
    /// the map. [`Error::Unknown`] if the profile is not of this world, [`Error::NotAMesh`] for a 3D
    /// setting on a 2D map, and [`Error::Limit`] past 256 combinations of size and profile.
    pub fn add(&mut self, mut agent: Agent<D>) -> Result<AgentId, Error> {
        agent.validate()?;
        let layer = self.layer_for(&agent)?;
        agent.position = self.map.ground(layer, agent.radius, None).place(agent.position);
        self.give_walls_to_crowd();
        let id = AgentId(self.crowd.add(agent.body())?);
        let walker = Walker::new(id, layer, &agent);
        let avoidance = Avoidance { priority: walker.crowd_priority(), ..agent.avoidance };
        self.crowd.set_settings(id.0, avoidance)?;
        if self.state.walkers.len() <= id.slot() {
            self.state.walkers.resize(id.slot() + 1, None);
        }
        self.state.walkers[id.slot()] = Some(walker);
        if D == 3 {
            let Agent { height, link_speed, .. } = agent;
            self.footings.resize(self.state.walkers.len(), Footing::default());
            self.footings[id.slot()] = Footing { height, link_speed, ..Footing::default() };
            self.teleport(id, agent.position)?;
        }
        Ok(id)
    }

    /// Removes an agent and returns it, or `None` if it was removed before.
    pub fn remove(&mut self, id: AgentId) -> Option<Agent<D>> {
        let agent = self.get(id)?;
        self.crowd.remove(id.0);
        self.state.walkers[id.slot()] = None;
        Some(agent)
    }

    /// Changes an agent's settings. It keeps its target.
    ///
    /// ```
    /// # use ai_navigation::{Agent, Grid, Navigation};
    /// # let mut world = Navigation::new(Grid::new(10, 10)?)?;
    /// let id = world.add(Agent::new([5.0, 5.0], 0.4, 3.0))?;
    /// let agent = world.get(id).unwrap();
    /// world.set(id, Agent { radius: 0.8, ..agent })?;
    /// assert_eq!(world.get(id).unwrap().radius, 0.8);
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and those of [`add`](Self::add).
    pub fn set(&mut self, id: AgentId, agent: Agent<D>) -> Result<(), Error> {
        agent.validate()?;
        let old = *self.body(id)?;
        let old_position = position_of(&old, &self.footings, id.slot());
        let layer = self.layer_for(&agent)?;
        let crowd::Agent { position, velocity, goal, .. } = old;
        self.crowd.set(id.0, crowd::Agent { position, velocity, goal, ..agent.body() })?;

        let walker = self.state.walker_mut(id)?;
        let has_new_layer = walker.layer != layer;
        if has_new_layer {
            walker.layer = layer;
            walker.drop_trip();
        }
        walker.profile = agent.profile;
        walker.priority = agent.avoidance.priority;
        walker.manual_links = agent.manual_links;
        let avoidance = Avoidance { priority: walker.crowd_priority(), ..agent.avoidance };
        self.crowd.set_settings(id.0, avoidance)?;
        if let Some(footing) = self.footings.get_mut(id.slot()) {
            footing.height = agent.height;
            footing.link_speed = agent.link_speed;
            // Each agent size has polygons of its own.
            if has_new_layer {
                self.teleport(id, old_position)?;
            }
        }
        self.keep_on_route(id);
        if agent.position == old_position { Ok(()) } else { self.set_position(id, agent.position) }
    }

    /// Changes an agent's preferred speed, in units a second. It is capped at the agent's top speed.
    /// This is cheap enough to call every tick.
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and [`Error::Number`] if `speed` is negative or NaN.
    #[inline]
    pub fn set_speed(&mut self, id: AgentId, speed: f32) -> Result<(), Error> {
        let body = *self.body(id)?;
        require(speed >= 0.0, "speed", speed, "zero or more")?;
        let speed = if speed < 1e-6 { 0.0 } else { speed.min(body.max_speed) };
        if speed != body.speed {
            self.crowd.set(id.0, crowd::Agent { speed, ..body })?;
            self.keep_on_route(id);
        }
        Ok(())
    }

    /// Repeats a body's order, since a change of speed cancels it in the crowd. The body would
    /// otherwise treat a point on its route as a final goal, and could come to rest near it.
    #[inline]
    fn keep_on_route(&mut self, id: AgentId) {
        let motion = self.state.walker(id).map(|walker| walker.motion);
        if matches!(motion, Some(Motion::Toward(_) | Motion::Enter(..))) {
            self.command(id.slot());
        }
    }

    /// Teleports an agent, or reports where your physics has moved it. The agent keeps its target.
    ///
    /// A move of more than two radii plus a tenth of a second at top speed is a teleport: the agent
    /// replans, or stays there if it is idle. After a shorter move it keeps its route, and an idle
    /// agent steps back as it does after a push (see [`displace`](Self::displace)). On a navigation
    /// mesh the position is snapped to the mesh, except while the agent is [at a link](Status::AtLink).
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and [`Error::Number`] or [`Error::Steering`] if the
    /// position is NaN or too far from the origin.
    #[doc(alias = "teleport", alias = "warp")]
    pub fn set_position(
        &mut self,
        id: AgentId,
        position: impl Into<[f32; D]>,
    ) -> Result<(), Error> {
        let old = *self.body(id)?;
        let mut position = Point::from(position.into());
        check_point("position", position)?;
        let is_crossing = self.state.walker_mut(id)?.is_crossing();
        let old_position = position_of(&old, &self.footings, id.slot());
        let longest_step = 2.0 * old.radius + 0.1 * old.max_speed;
        let mut is_jump = distance(position, old_position) > longest_step;
        if let Some(ground) = self.ground_of(id) {
            if D == 3 && !is_crossing {
                // An engine's bodies are often centred above their feet, which is no teleport.
                position = ground.place(position);
                is_jump = distance(position, old_position) > longest_step;
            } else if D == 2 && is_jump {
                position = ground.place(position);
            }
        }
        self.give_walls_to_crowd();
        self.teleport(id, position)?;
        if is_jump || is_crossing {
            self.crowd.set_goal(id.0, flat(position))?;
        }
        if is_jump && !is_crossing {
            self.state.walker_mut(id)?.drop_trip();
        }
        Ok(())
    }

    /// [`set_position`](Self::set_position) for a move that the agent should not undo, such as by a
    /// conveyor, a moving platform or knockback. An idle agent stays where it is put.
    ///
    /// # Errors
    /// Those of [`set_position`](Self::set_position).
    pub fn displace(&mut self, id: AgentId, position: impl Into<[f32; D]>) -> Result<(), Error> {
        let old = *self.body(id)?;
        self.set_position(id, position)?;
        let new = *self.body(id)?;
        // A teleport has moved the resting place already.
        if self.state.walker_mut(id)?.motion == Motion::Halt && new.goal == old.goal {
            self.crowd.set_goal(id.0, old.goal + (new.position - old.position))?;
        }
        Ok(())
    }

    /// Moves an agent directly, as for a player's keys. The agent slides along walls, follows the floor
    /// of a navigation mesh, and turns to face the way that it is sent. In 3D the offset's y is
    /// ignored. An agent that has a target keeps it.
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Navigation};
    ///
    /// let mut world = Navigation::new(Grid::from_fn(10, 10, |x, _| x != 5)?)?;
    /// let player = world.add(Agent::new([4.0, 2.0], 0.4, 3.0))?;
    /// world.move_by(player, [3.0, 3.0])?;
    /// let position = world.position(player).unwrap();
    /// assert!(position.x < 4.7 && position.y > 4.9);
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`set_position`](Self::set_position).
    #[doc(alias = "move_and_slide")]
    pub fn move_by(&mut self, id: AgentId, offset: impl Into<[f32; D]>) -> Result<(), Error> {
        let offset = Point::from(offset.into());
        check_point("offset", offset)?;
        let offset = flat(offset).coords;
        let from = self.position(id).ok_or(Error::Gone(id))?;
        let to = self.ground_of(id).map_or(from, |ground| ground.slide(from, flat(from) + offset));
        self.displace(id, to)?;
        Ok(self.crowd.set_facing(id.0, offset)?)
    }

    /// An agent's current settings and position, or `None` if it was removed.
    pub fn get(&self, id: AgentId) -> Option<Agent<D>> {
        let walker = self.state.walker(id)?;
        let body = self.crowd.get(id.0)?;
        let footing = self.footings.get(id.slot());
        Some(Agent {
            position: position_of(body, &self.footings, id.slot()),
            radius: body.radius,
            speed: body.speed,
            max_speed: body.max_speed,
            horizon: body.horizon,
            profile: walker.profile,
            manual_links: walker.manual_links,
            avoidance: Avoidance { priority: walker.priority, ..*self.crowd.settings(id.0)? },
            height: footing.and_then(|footing| footing.height),
            link_speed: footing.and_then(|footing| footing.link_speed),
        })
    }

    /// An agent's position, or `None` if it was removed.
    #[inline]
    pub fn position(&self, id: AgentId) -> Option<Point<D>> {
        self.crowd.get(id.0).map(|body| position_of(body, &self.footings, id.slot()))
    }

    /// An agent's velocity in the last step, in units a second, or `None` if it was removed.
    #[inline]
    pub fn velocity(&self, id: AgentId) -> Option<Vector<D>> {
        let body = self.crowd.get(id.0)?;
        let velocity: Point<D> = match D {
            2 => lift(body.velocity.into(), 0.0),
            _ => cast(Point::from(self.footings[id.slot()].velocity)),
        };
        Some(velocity.coords)
    }

    /// The horizontal unit vector along which an agent faces, or `None` if it was removed.
    pub fn facing(&self, id: AgentId) -> Option<Vector<D>> {
        self.crowd.facing(id.0).map(|facing| lift::<D>(facing.into(), 0.0).coords)
    }

    /// Turns an agent to face along a vector, until it next walks. In 3D the vector's y is ignored.
    /// A zero vector changes nothing.
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and [`Error::Steering`] if the vector is not finite.
    pub fn set_facing(&mut self, id: AgentId, facing: impl Into<[f32; D]>) -> Result<(), Error> {
        self.body(id)?;
        Ok(self.crowd.set_facing(id.0, flat(Point::from(facing.into())))?)
    }

    /// An agent's status, or `None` if it was removed.
    #[inline]
    pub fn status(&self, id: AgentId) -> Option<Status> {
        self.state.walker(id).map(|walker| walker.status)
    }

    /// The corners of its path that an agent has yet to pass. There are none while it is idle, waits
    /// for a route or follows a flow field.
    #[doc(alias = "path", alias = "corners")]
    pub fn route(&self, id: AgentId) -> &[Point<D>] {
        let Some(walker) = self.state.walker(id) else { return &[] };
        let Some(trip) = walker.trip else { return &[] };
        if let Motion::Finish(end) = &walker.motion {
            return std::slice::from_ref(end);
        }
        let points = &walker.route.path.points;
        &points[(trip.follower.leg() + 1).min(points.len().saturating_sub(1))..]
    }

    /// Every agent with its position, in the order of their [slots](AgentId::slot).
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, Point<D>)> {
        let agents = self.crowd.iter();
        agents.map(|(id, body)| (AgentId(id), position_of(body, &self.footings, id.slot())))
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.crowd.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.crowd.is_empty()
    }

    /// The events of the last step.
    pub fn events(&self) -> &[Event<D>] {
        &self.state.events
    }

    /// Whether a path leads from an agent to a point. The answer comes from the map's connected
    /// components, with no search.
    ///
    /// `None` if the agent was removed, or if only a search can tell: on a grid when the agent is
    /// wider than a cell, and on a navigation mesh when only a forbidden area could be in the way.
    #[doc(alias = "reachable")]
    pub fn can_reach(&self, id: AgentId, point: impl Into<[f32; D]>) -> Option<bool> {
        self.ground_of(id)?.reaches(self.position(id)?, Point::from(point.into()))
    }

    /// The position nearest to `point` where an agent of this radius fits, if there is one.
    #[doc(alias = "nearest_point", alias = "sample_position")]
    pub fn nearest_fit(&self, point: impl Into<[f32; D]>, radius: f32) -> Option<Point<D>> {
        self.map.nearest_fit(Point::from(point.into()), radius)
    }

    #[inline]
    pub(crate) fn body(&self, id: AgentId) -> Result<&crowd::Agent, Error> {
        match self.crowd.get(id.0) {
            Some(body) => Ok(body),
            None => Err(Error::Gone(id)),
        }
    }

    /// The map as an agent sees it.
    #[inline]
    pub(crate) fn ground_of(&self, id: AgentId) -> Option<Ground<'_, D>> {
        let layer = self.state.walker(id)?.layer;
        let radius = self.crowd.get(id.0)?.radius;
        Some(self.map.ground(layer, radius, self.footings.get(id.slot())))
    }

    /// Moves a body, and changes nothing about its route.
    pub(crate) fn teleport(&mut self, id: AgentId, position: Point<D>) -> Result<(), Error> {
        #[cfg(feature = "navmesh")]
        if let Some(world) = self.on_mesh() {
            return world.teleport_on_mesh(id, cast(position));
        }
        Ok(self.crowd.teleport(id.0, flat(position))?)
    }

    pub(crate) fn give_walls_to_crowd(&mut self) {
        if std::mem::take(&mut self.state.has_new_walls)
            && let Some(plane) = self.map.plane()
        {
            self.crowd.set_obstacles(plane.walls.clone());
        }
    }

    fn layer_for(&mut self, agent: &Agent<D>) -> Result<u16, Error> {
        match self.map.find_layer(agent)? {
            Some(layer) => Ok(layer),
            None => Arc::make_mut(&mut self.map).add_layer_for(agent),
        }
    }
}
