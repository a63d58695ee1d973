//! Finding paths: a request, its progress within a budget, and its outcome.

mod astar;
mod funnel;
mod heuristic;
mod open;
mod refraction;
#[cfg(feature = "serde")]
mod saved;
mod waypoints;

use ai_pathing::{Explanation, Technique};

use self::astar::{AStar, Step, Task};
use self::waypoints::Waypoints;
use crate::mesh::{Layer, PolygonId};
use crate::query::Spot;
use crate::{Filter, NavMesh, Outcome, Point, Revision, unlimited};

/// The most nodes of one search, which take about 400 MB.
const MAX_NODES: usize = 1 << 22;

/// After this many restarts because of edits, a search ignores its budget and finishes.
const MAX_RESTARTS: u8 = 3;

/// The options of one path request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// The agent size, and the areas' costs.
    pub filter: Filter,
    /// If the goal cannot be reached, whether to return [`Outcome::Partial`] with a path to the
    /// reachable point nearest to it. Default false.
    pub partial: bool,
    /// Whether to add waypoints where the ground bends, so that straight lines between the waypoints
    /// stay near it. Without them a path has only its corners, which is enough for an agent that moves
    /// with [`NavMesh::move_along`]. Default true.
    pub follow_height: bool,
    /// How far the start and the goal may be from the mesh, in world units. Default: the agent's
    /// height plus its radius.
    pub reach: Option<f32>,
    /// A goal that costs more than this counts as unreachable, and the search looks no farther.
    /// Default: no limit.
    pub max_cost: Option<f32>,
}

impl Default for Query {
    fn default() -> Self {
        Filter::default().into()
    }
}

impl From<Filter> for Query {
    fn from(filter: Filter) -> Self {
        Self { filter, partial: false, follow_height: true, reach: None, max_cost: None }
    }
}

/// Finds shortest paths on a [`NavMesh`], and holds the scratch space for that. Reuse one for many
/// agents: once warm, it allocates nothing.
///
/// Paths are any-angle, and the shortest that the mesh allows when seen from above. Where areas differ
/// in cost they are close to the cheapest. Both ends are first moved onto the mesh. An end with no
/// ground in reach is reported as blocked if it is within the mesh's horizontal bounds, and otherwise
/// as outside.
///
/// ```
/// # use ai_navmesh::*;
/// # let mut level = Geometry::new();
/// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
/// # level.add_box([8.0, 0.0, 0.0], [9.0, 3.0, 15.0], GROUND)?;
/// # let mesh = NavMesh::bake(&level, &Settings::default())?;
/// let mut search = Search::new();
/// search.begin([2.0, 0.0, 2.0], [18.0, 0.0, 2.0], &Query::default());
/// let path = loop {
///     match search.run(&mesh, &mut 2) { // two polygons a frame
///         Outcome::OutOfBudget(_) => continue,
///         outcome => break outcome.found().unwrap().to_owned(),
///     }
/// };
/// assert!(path.cost > 30.0); // around the wall
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Search {
    progress: Progress,
    /// `None` until the scratch space holds the search that `progress` describes.
    state: Option<State>,
    astar: AStar,
    waypoints: Waypoints,
    /// The polygons that an exhausted search entered, sorted.
    entered: Vec<PolygonId>,
}

/// All that a search needs in order to go on. The search is deterministic, so a clone or a loaded
/// save repeats its steps in place of copying its nodes.
#[derive(Clone, Copy, Debug)]
struct Progress {
    start: [f32; 3],
    goal: [f32; 3],
    query: Query,
    /// The mesh that the steps were taken on, if the search has been run.
    revision: Option<Revision>,
    steps: u32,
    restarts: u8,
    is_finished: bool,
}

impl Default for Progress {
    fn default() -> Self {
        let nowhere = [f32::NAN; 3];
        Self {
            start: nowhere,
            goal: nowhere,
            query: Query::default(),
            revision: None,
            steps: 0,
            restarts: 0,
            is_finished: false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum State {
    Searching(Ends),
    /// The path ends at this vertex.
    Found {
        vertex: u32,
        is_partial: bool,
    },
    OutOfNodes(u32),
    Failed(Failure),
}

#[derive(Clone, Copy, Debug)]
struct Ends {
    start: Spot,
    goal: Spot,
    /// Whether `goal` stands in for one that cannot be reached.
    is_partial: bool,
}

#[derive(Clone, Copy, Debug)]
enum Failure {
    StartOutside,
    StartBlocked,
    GoalOutside,
    GoalBlocked,
    OtherIsland,
    Exhausted,
}

impl Clone for Search {
    fn clone(&self) -> Self {
        Self { progress: self.progress, ..Self::default() }
    }
}

impl Search {
    /// Empty scratch space.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds a path at once: [`begin`](Self::begin), and [`run`](Self::run) with no limit.
    pub fn find(
        &mut self,
        mesh: &NavMesh,
        start: impl Into<[f32; 3]>,
        goal: impl Into<[f32; 3]>,
        query: &Query,
    ) -> Outcome<'_, Point> {
        self.begin(start, goal, query);
        self.run(mesh, &mut unlimited())
    }

    /// The cost of the path to the goal, without its waypoints, or `None` if there is no path. With
    /// [`Query::max_cost`] this suits hearing: a sound that carries 10 m needs a search of 10 m.
    pub fn distance(
        &mut self,
        mesh: &NavMesh,
        start: impl Into<[f32; 3]>,
        goal: impl Into<[f32; 3]>,
        query: &Query,
    ) -> Option<f32> {
        self.begin(start, goal, &Query { partial: false, ..*query });
        match self.advance(mesh, &mut unlimited()) {
            State::Found { vertex, .. } => Some(self.astar.tree.get(vertex).cost),
            _ => None,
        }
    }

    /// Drops the search in hand and takes a new request. No work is done until it is run.
    pub fn begin(&mut self, start: impl Into<[f32; 3]>, goal: impl Into<[f32; 3]>, query: &Query) {
        self.progress = Progress {
            start: start.into(),
            goal: goal.into(),
            query: *query,
            ..Progress::default()
        };
        self.state = None;
    }

    /// Works on the request, at one unit of budget for each polygon that it expands.
    ///
    /// The mesh may be edited between calls; the search then starts again. So that constant edits
    /// cannot starve it, the third such restart runs to the end whatever the budget.
    pub fn run(&mut self, mesh: &NavMesh, budget: &mut u32) -> Outcome<'_, Point> {
        let state = self.advance(mesh, budget);
        let query = &self.progress.query;
        let Some(layer) = mesh.layer(query.filter.agent()) else { return Outcome::StartOutside };
        // The end of an unfinished path is a vertex that the search itself must not see.
        let vertices = self.astar.tree.vertices.len();
        let end = match state {
            State::Searching(ends) => self.astar.most_promising(task(layer, query, ends)),
            State::Found { vertex, .. } | State::OutOfNodes(vertex) => vertex,
            State::Failed(Failure::StartOutside) => return Outcome::StartOutside,
            State::Failed(Failure::StartBlocked) => return Outcome::StartBlocked,
            State::Failed(Failure::GoalOutside) => return Outcome::GoalOutside,
            State::Failed(Failure::GoalBlocked) => return Outcome::GoalBlocked,
            State::Failed(Failure::OtherIsland | Failure::Exhausted) => {
                return Outcome::Unreachable;
            }
        };
        self.waypoints.build(layer, &self.astar, end, query);
        self.astar.tree.vertices.truncate(vertices);
        let path = self.waypoints.path();
        match state {
            State::Searching(_) => Outcome::OutOfBudget(path),
            State::OutOfNodes(_) => Outcome::OutOfNodes(path),
            State::Found { is_partial: true, .. } => Outcome::Partial(path),
            _ if path.points.len() == 1 => Outcome::AlreadyThere(path),
            _ => Outcome::Found(path),
        }
    }

    /// How the last answer was reached.
    pub fn explain(&self) -> Explanation {
        let (technique, reason) = match self.state {
            None => (Technique::Inspection, "the request has not been run"),
            Some(State::Failed(Failure::StartOutside | Failure::StartBlocked)) => {
                (Technique::Inspection, "no ground is within reach of the start")
            }
            Some(State::Failed(Failure::GoalOutside | Failure::GoalBlocked)) => {
                (Technique::Inspection, "no allowed ground is within reach of the goal")
            }
            Some(State::Failed(Failure::OtherIsland)) => {
                (Technique::Inspection, "no ground or link leads to the goal's island")
            }
            Some(State::Failed(Failure::Exhausted)) => {
                (Technique::AStar, "only the filter or the cost limit separates the ends")
            }
            Some(
                State::Found { is_partial: true, .. }
                | State::Searching(Ends { is_partial: true, .. }),
            ) => (Technique::AStar, "the nearest reachable point stands in for the goal"),
            Some(_) => (Technique::AStar, "the ends are connected"),
        };
        Explanation { technique, reason, expanded: self.progress.steps }
    }

    /// The portals that the last run reached, as pairs of ends, for drawing. There are none if `mesh`
    /// is not the one that was searched.
    pub fn visited(&self, mesh: &NavMesh) -> impl Iterator<Item = [Point; 2]> {
        let has_nodes = self.state.is_some() && self.progress.revision == Some(mesh.revision());
        let layer = mesh.layer(self.progress.query.filter.agent()).filter(|_| has_nodes);
        layer.into_iter().flat_map(|layer| {
            self.astar.nodes.iter().map(|node| {
                [node.funnel.left, node.funnel.right]
                    .map(|tip| layer.lift(node.polygon, self.astar.tree.get(tip).at))
            })
        })
    }

    /// Takes steps until the search ends or the budget does.
    fn advance(&mut self, mesh: &NavMesh, budget: &mut u32) -> State {
        let progress = &mut self.progress;
        if progress.revision != Some(mesh.revision()) {
            let was_interrupted = progress.steps > 0 && !progress.is_finished;
            progress.restarts = progress.restarts.saturating_add(was_interrupted.into());
            progress.revision = Some(mesh.revision());
            progress.steps = 0;
            self.state = None;
        }
        let Some(layer) = mesh.layer(progress.query.filter.agent()) else {
            return *self.state.insert(State::Failed(Failure::StartOutside));
        };
        let mut state = match self.state {
            Some(state) => state,
            None => {
                let mut repeated = std::mem::take(&mut self.progress.steps);
                let state = self.locate_ends(layer);
                self.take_steps(layer, state, &mut repeated)
            }
        };
        state = self.take_steps(layer, state, budget);
        if self.progress.restarts >= MAX_RESTARTS {
            state = self.take_steps(layer, state, &mut unlimited());
        }
        self.progress.is_finished = !matches!(state, State::Searching(_));
        *self.state.insert(state)
    }

    fn locate_ends(&mut self, layer: &Layer) -> State {
        self.astar.nodes.clear();
        let Progress { start, goal, query, .. } = &self.progress;
        let reach = query.reach.unwrap_or(layer.size.default_reach());
        let is_within = |point: [f32; 3]| {
            point[1].is_finite() && layer.bounds.contains([point[0], layer.bounds.min.y, point[2]])
        };
        let Some(start) = layer.standing_at(*start, reach, &query.filter) else {
            return State::Failed(if is_within(*start) {
                Failure::StartBlocked
            } else {
                Failure::StartOutside
            });
        };
        let island = layer.island(start.polygon);
        let failure = match layer.nearest_allowed(*goal, reach, &query.filter) {
            Some(goal) if layer.islands.connects(island, layer.island(goal.polygon)) => {
                return self.search_between(layer, Ends { start, goal, is_partial: false });
            }
            Some(_) => Failure::OtherIsland,
            None if is_within(*goal) => Failure::GoalBlocked,
            None => Failure::GoalOutside,
        };
        if query.partial {
            let reachable = layer.islands.reachable_from(island);
            let accepts = |id| {
                reachable.contains(layer.island(id)) && query.filter.allows(layer.polygon(id).area)
            };
            if let Some(goal) = layer.nearest(*goal, f32::INFINITY, &accepts) {
                return self.search_between(layer, Ends { start, goal, is_partial: true });
            }
        }
        State::Failed(failure)
    }

    fn search_between(&mut self, layer: &Layer, ends: Ends) -> State {
        self.astar.begin(task(layer, &self.progress.query, ends), ends.start);
        State::Searching(ends)
    }

    fn take_steps(&mut self, layer: &Layer, mut state: State, budget: &mut u32) -> State {
        while let State::Searching(ends) = state
            && *budget > 0
        {
            let task = task(layer, &self.progress.query, ends);
            let mut step = Step::Searching;
            let mut steps = 0;
            while matches!(step, Step::Searching)
                && steps < *budget
                && self.astar.nodes.len() < MAX_NODES
            {
                step = self.astar.step(task);
                steps += 1;
            }
            *budget -= steps;
            self.progress.steps = self.progress.steps.saturating_add(steps);
            state = match step {
                Step::Searching if self.astar.nodes.len() >= MAX_NODES => {
                    State::OutOfNodes(self.astar.most_promising(task))
                }
                Step::Searching => state,
                Step::Found(vertex) => {
                    if !task.filter.is_uniform() {
                        self.astar.refract(task, vertex);
                    }
                    State::Found { vertex, is_partial: ends.is_partial }
                }
                Step::Exhausted if self.progress.query.partial => {
                    self.settle_for_nearest(layer, ends)
                }
                Step::Exhausted => State::Failed(Failure::Exhausted),
            };
        }
        state
    }

    /// After the filter or the cost limit has stopped a search: the path to the nearest point to the
    /// goal in any polygon that was entered.
    fn settle_for_nearest(&mut self, layer: &Layer, ends: Ends) -> State {
        let task = task(layer, &self.progress.query, ends);
        self.entered.clear();
        self.entered.extend(self.astar.nodes.iter().map(|node| node.polygon));
        self.entered.sort_unstable();
        let accepts = |id| self.entered.binary_search(&id).is_ok();
        let nearest = layer.nearest(self.progress.goal, f32::INFINITY, &accepts);
        State::Found {
            vertex: self.astar.cheapest_to(task, nearest.unwrap_or(ends.start)),
            is_partial: true,
        }
    }
}

fn task<'a>(layer: &'a Layer, query: &'a Query, ends: Ends) -> Task<'a> {
    Task {
        layer,
        filter: &query.filter,
        goal: ends.goal,
        max_cost: query.max_cost.unwrap_or(f32::INFINITY),
        // A detour through a dead end can pay if the ground there is cheaper, and a partial path may end in one.
        skips_dead_ends: query.filter.is_uniform()
            && !(query.partial && (query.filter.excludes_any() || query.max_cost.is_some())),
    }
}

/// A [`Queue`](crate::Queue) shares one budget among many agents' requests:
///
/// ```
/// # use ai_navmesh::*;
/// # let mut level = Geometry::new();
/// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
/// # let mesh = NavMesh::bake(&level, &Settings::default())?;
/// let mut queue = Queue::<NavMesh>::new();
/// queue.request(7, [2.0, 0.0, 2.0], [18.0, 0.0, 2.0], Query::default());
/// queue.work(&mesh, &mut 1000); // once a tick
/// let (agent, outcome) = queue.finished().next().unwrap();
/// assert_eq!((agent, outcome.found().unwrap().cost), (7, 16.0));
/// # Ok::<(), Error>(())
/// ```
impl ai_pathing::Map for NavMesh {
    type Place = Point;
    type Settings = Query;
    type Search = Search;

    fn begin(&self, (start, goal, query): &(Point, Point, Query), search: &mut Search) {
        search.begin(*start, *goal, query);
    }

    fn resume<'s>(
        &self,
        _: &(Point, Point, Query),
        search: &'s mut Search,
        budget: &mut u32,
    ) -> Outcome<'s, Point> {
        search.run(self, budget)
    }
}
