//! The world of agents, and what a game reads from it.

use std::collections::VecDeque;
use std::sync::Arc;

use ai_steering::crowd::{self, Crowd};

use crate::edits::Change;
use crate::error::{check_point, require};
use crate::group::Group;
use crate::map::{Layer, Terrain, World, distance};
use crate::passages::Passage;
use crate::places::Places;
use crate::step::Scratch;
use crate::walker::{Motion, Walker};
use crate::{Agent, AgentId, Avoidance, Error, Event, Grid, Map, Point, Status, Vector};

/// The options of a [`Navigation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// The pathfinding work of one step, in nodes of a search; at least 1. The default, 12,000, takes
    /// two or three milliseconds when it is all needed. The last search may overdraw it, and the next
    /// steps then do less.
    pub search_budget: u32,
    /// Breaks ties over which agent gives way. The default is 0.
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

/// A map and the agents on it. See the [crate's front page](crate) for an example.
///
/// Each method that takes an [`AgentId`] and returns a `Result` fails with [`Error::Gone`] if the agent
/// was removed, and with an error that names the value if one is out of range.
#[derive(Debug)]
pub struct Navigation {
    pub(crate) map: Arc<World>,
    pub(crate) crowd: Crowd,
    pub(crate) state: State,
    pub(crate) scratch: Scratch,
}

/// Everything that changes from step to step, apart from the bodies.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct State {
    pub settings: Settings,
    /// By slot.
    pub walkers: Vec<Option<Walker>>,
    /// The slots of those who need a route now, and of those who would like a better one.
    pub urgent: VecDeque<u32>,
    pub refresh: VecDeque<u32>,
    /// The search budget that earlier steps have overdrawn.
    pub debt: u32,
    pub steps: u64,
    /// The edits since the last step.
    pub changes: Vec<Change>,
    /// Whether the crowd has yet to be given the edited walls.
    pub has_new_walls: bool,
    /// The steps until the hierarchies are repaired, and how long searches have waited for that.
    pub repair_steps: u8,
    pub repair_wait: u8,
    pub places: Vec<Places>,
    pub groups: Vec<Group>,
    pub passages: Vec<Passage>,
    pub events: Vec<Event>,
    /// Events of calls between steps, which the next step reports.
    pub pending: Vec<Event>,
}

impl State {
    #[inline]
    pub fn walker(&self, id: AgentId) -> Option<&Walker> {
        self.walkers.get(id.slot())?.as_ref().filter(|walker| walker.id == id)
    }

    #[inline]
    pub fn walker_mut(&mut self, id: AgentId) -> Result<&mut Walker, Error> {
        let walker = self.walkers.get_mut(id.slot()).and_then(Option::as_mut);
        walker.filter(|walker| walker.id == id).ok_or(Error::Gone(id))
    }
}

impl Navigation {
    /// A world with no agents, on a [`Grid`] or a [`Scene`](crate::Scene). The map's links keep their ids.
    ///
    /// # Errors
    /// If the map lies too far from the origin, or has too many links.
    pub fn new(map: impl Into<Map>) -> Result<Self, Error> {
        Self::with_settings(map, Settings::default())
    }

    /// [`new`](Self::new) with options.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if a setting is out of range.
    pub fn with_settings(map: impl Into<Map>, settings: Settings) -> Result<Self, Error> {
        settings.validate()?;
        let map = World::new(map.into())?;
        let mut crowd = Crowd::new(settings.seed);
        crowd.set_obstacles(map.walls.clone());
        let state = State { settings, ..State::default() };
        Ok(Self { map: map.into(), crowd, state, scratch: Scratch::default() })
    }

    /// The options in force.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// Changes [`Settings::search_budget`]. Zero counts as 1.
    pub fn set_search_budget(&mut self, budget: u32) {
        self.state.settings.search_budget = budget.max(1);
    }

    /// Adds an idle agent. One that is in a wall or off the map is put where it fits.
    ///
    /// The first agent of a new size or profile builds a view of the map for it, which on a large map
    /// is work for a loading screen.
    pub fn add(&mut self, mut agent: Agent) -> Result<AgentId, Error> {
        agent.validate()?;
        let layer = self.layer_for(&agent)?;
        agent.position = self.placed(agent.position, agent.radius);
        self.give_walls_to_crowd();
        let id = AgentId(self.crowd.add(agent.body())?);
        let walker = Walker::new(id, layer, &agent);
        let avoidance = Avoidance { priority: walker.crowd_priority(), ..agent.avoidance };
        self.crowd.set_settings(id.0, avoidance)?;
        if self.state.walkers.len() <= id.slot() {
            self.state.walkers.resize(id.slot() + 1, None);
        }
        self.state.walkers[id.slot()] = Some(walker);
        Ok(id)
    }

    /// Takes an agent out, if it is there.
    pub fn remove(&mut self, id: AgentId) -> Option<Agent> {
        let agent = self.get(id)?;
        self.crowd.remove(id.0);
        self.state.walkers[id.slot()] = None;
        Some(agent)
    }

    /// Changes an agent, which keeps its target.
    pub fn set(&mut self, id: AgentId, agent: Agent) -> Result<(), Error> {
        agent.validate()?;
        let old = *self.body(id)?;
        let layer = self.layer_for(&agent)?;
        let crowd::Agent { position, velocity, goal, .. } = old;
        self.crowd.set(id.0, crowd::Agent { position, velocity, goal, ..agent.body() })?;
        let walker = self.state.walker_mut(id)?;
        if std::mem::replace(&mut walker.layer, layer) != layer {
            walker.drop_trip();
        }
        walker.profile = agent.profile;
        walker.priority = agent.avoidance.priority;
        walker.manual_links = agent.manual_links;
        let avoidance = Avoidance { priority: walker.crowd_priority(), ..agent.avoidance };
        self.crowd.set_settings(id.0, avoidance)?;
        self.keep_on_route(id);
        if agent.position == old.position { Ok(()) } else { self.set_position(id, agent.position) }
    }

    /// Changes the speed at which an agent prefers to walk. It is capped at the agent's top speed.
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

    /// Repeats a body's order after a change of speed, which ends the order in a crowd. The body would
    /// otherwise take a point on its route for a goal, and could come to rest near it.
    #[inline]
    fn keep_on_route(&mut self, id: AgentId) {
        let motion = self.state.walker(id).map(|walker| walker.motion);
        if matches!(motion, Some(Motion::Toward(_) | Motion::Enter(..))) {
            self.command(id.slot());
        }
    }

    /// Puts an agent somewhere else: a teleport, or where your physics has moved it. It keeps its
    /// target, and an idle agent stays where it is put.
    pub fn set_position(
        &mut self,
        id: AgentId,
        position: impl Into<[f32; 2]>,
    ) -> Result<(), Error> {
        let old = *self.body(id)?;
        let position = Point::from(position.into());
        check_point("position", position)?;
        let is_jump = distance(position, old.position) > 2.0 * old.radius + 0.1 * old.max_speed;
        let position = if is_jump { self.placed(position, old.radius) } else { position };
        self.give_walls_to_crowd();
        self.crowd.teleport(id.0, position)?;
        let walker = self.state.walker_mut(id)?;
        if is_jump || walker.is_crossing() {
            self.crowd.set_goal(id.0, position)?;
            if !walker.is_crossing() {
                walker.drop_trip();
            }
        }
        Ok(())
    }

    /// An agent as it is now, if it is there.
    pub fn get(&self, id: AgentId) -> Option<Agent> {
        let walker = self.state.walker(id)?;
        let crowd::Agent { position, radius, speed, max_speed, horizon, .. } =
            *self.crowd.get(id.0)?;
        Some(Agent {
            position,
            radius,
            speed,
            max_speed,
            horizon,
            profile: walker.profile,
            manual_links: walker.manual_links,
            avoidance: Avoidance { priority: walker.priority, ..*self.crowd.settings(id.0)? },
        })
    }

    /// Where an agent is.
    #[inline]
    pub fn position(&self, id: AgentId) -> Option<Point> {
        self.crowd.get(id.0).map(|body| body.position)
    }

    /// How an agent moved in the last step, in units a second.
    #[inline]
    pub fn velocity(&self, id: AgentId) -> Option<Vector> {
        self.crowd.get(id.0).map(|body| body.velocity)
    }

    /// The unit vector along which an agent faces.
    pub fn facing(&self, id: AgentId) -> Option<Vector> {
        self.crowd.facing(id.0)
    }

    /// Turns an agent to face along a vector, until it walks.
    pub fn set_facing(&mut self, id: AgentId, facing: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.body(id)?;
        Ok(self.crowd.set_facing(id.0, facing)?)
    }

    /// How an agent is getting on.
    #[inline]
    pub fn status(&self, id: AgentId) -> Option<Status> {
        self.state.walker(id).map(|walker| walker.status)
    }

    /// The corners that an agent has yet to pass. There are none while it is idle, waits for a route
    /// or follows a flow field.
    pub fn route(&self, id: AgentId) -> &[Point] {
        let corners = self.state.walker(id).and_then(|walker| {
            if let (Motion::Finish(end), Some(_)) = (&walker.motion, walker.trip) {
                return Some(std::slice::from_ref(end));
            }
            let points = &walker.route.path.points;
            points.get((walker.trip?.follower.leg() + 1).min(points.len().saturating_sub(1))..)
        });
        corners.unwrap_or_default()
    }

    /// Every agent with its position, by [slot](AgentId::slot).
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, Point)> {
        self.crowd.iter().map(|(id, body)| (AgentId(id), body.position))
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.crowd.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.crowd.is_empty()
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }

    /// Whether no wall or obstacle is between two points. Agents and areas do not block sight.
    pub fn line_of_sight(&self, a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> bool {
        let [a, b] = [a.into(), b.into()].map(Point::from);
        distance(a, b).is_finite() && !self.map.is_solid(a) && self.map.walls.cast(a, b).is_none()
    }

    /// Whether a path leads from an agent to a point, answered from the map's connected regions with no
    /// search. `None` if the agent is gone, or is wider than a cell of a grid, where only a search can tell.
    pub fn can_reach(&self, id: AgentId, point: impl Into<[f32; 2]>) -> Option<bool> {
        let [from, to] = [self.position(id)?, point.into().into()];
        match &self.map.layers[usize::from(self.state.walker(id)?.layer)] {
            Layer::Grid(layer) if layer.size > 1 => None,
            Layer::Grid(layer) => {
                let [from, to] = [from, to].map(|at| layer.goal_anchor(&self.map.walls, at));
                layer.grid.reaches(from, to)
            }
            Layer::Polygons(layer) => Some(!self.map.is_solid(to) && layer.reaches(from, to)),
        }
    }

    /// A label that is the same for points between which an agent can walk, and holds until the map is
    /// edited. To weigh many targets often, keep their labels and compare them with the agent's own.
    ///
    /// `None` for a point deep in a wall, and unless the map is a grid and the agent one cell wide.
    /// A one-way link may lead from one region into another: see [`can_reach`](Self::can_reach).
    pub fn region(&self, id: AgentId, point: impl Into<[f32; 2]>) -> Option<u32> {
        match &self.map.layers[usize::from(self.state.walker(id)?.layer)] {
            Layer::Grid(layer) if layer.size == 1 => {
                layer.grid.region(layer.goal_anchor(&self.map.walls, point.into().into()))
            }
            _ => None,
        }
    }

    /// The position nearest to `point` where an agent of this radius fits, if there is one.
    pub fn nearest_fit(&self, point: impl Into<[f32; 2]>, radius: f32) -> Option<Point> {
        self.map.nearest_fit(point.into().into(), radius)
    }

    /// The true walls, for ray casts of your own.
    pub fn walls(&self) -> &ai_steering::Obstacles {
        &self.map.walls
    }

    /// The grid with its edited cells, if the map is one. Obstacles, areas and links are not in it.
    pub fn grid(&self) -> Option<&Grid> {
        match &self.map.terrain {
            Terrain::Grid(grid) => Some(grid),
            Terrain::Polygons { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn body(&self, id: AgentId) -> Result<&crowd::Agent, Error> {
        self.crowd.get(id.0).ok_or(Error::Gone(id))
    }

    pub(crate) fn give_walls_to_crowd(&mut self) {
        if std::mem::take(&mut self.state.has_new_walls) {
            self.crowd.set_obstacles(self.map.walls.clone());
        }
    }

    fn layer_for(&mut self, agent: &Agent) -> Result<u16, Error> {
        match self.map.classify(agent.radius, agent.profile)? {
            (_, Some(layer)) => Ok(layer),
            (class, None) => Arc::make_mut(&mut self.map).add_layer(class),
        }
    }

    pub(crate) fn placed(&self, position: Point, radius: f32) -> Point {
        let fit = self.map.is_solid(position).then(|| self.map.nearest_fit(position, radius));
        fit.flatten().unwrap_or(position)
    }
}
