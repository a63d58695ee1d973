//! A path query on a scene: locate its ends in the mesh, and connect them by a straight line, by
//! hub labels or by A*.

mod astar;
mod heuristic;
mod nearest;
mod path;

use self::astar::{AStar, Kind, Problem};
use self::heuristic::Heuristic;
use self::nearest::Nearest;
use self::path::{PathBuffer, Step};
use super::lattice::distance;
use super::marks::Marks;
use super::mesh::{Cone, Location};
use super::visibility_graph::SceneLabels;
use super::{Point, Scene};
use crate::hubs::{Access, LabelQuery};
use crate::outcome::Status;
use crate::{Explanation, Map, Outcome, Technique, unlimited};

/// The settings of one query on a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// Whether to return a partial path if the goal is unreachable, inside an obstacle or outside
    /// the boundary. Useful for a player's click. Default: `false`.
    ///
    /// The outcome is then [`Outcome::Partial`]. The path ends at the reachable point that is
    /// nearest to the goal; of several such points, at the cheapest to reach.
    #[doc(alias("partial path"))]
    pub or_nearest: bool,
}

/// What a clone or a save keeps of a search. The rest of its state follows from this and the scene.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Query {
    pub start: Point,
    pub goals: Vec<Point>,
    pub settings: Settings,
    /// The budget that the search has used.
    pub spent: u32,
}

/// A free location at which a path can end, and the world point that the path reports for it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Target {
    location: Location,
    point: Point,
}

/// Identifies a state of the scene, so that a search can detect edits.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Version {
    layout: u64,
    link_edges: u64,
}

/// A query's endpoints, resolved on one version of the scene.
#[derive(Clone, Copy, Debug)]
struct Plan {
    version: Version,
    start: Location,
    /// The status of a path that reaches a target: `Found`, or `Partial` for substitute targets.
    status: Status<Point>,
    /// Whether the state of the A* search belongs to this plan.
    is_searching: bool,
}

/// The state and scratch space of a search on any scene. Reuse it: once warm, a query allocates
/// nothing.
///
/// [`Scene::find_path`] runs a whole query at once. To time-slice a query over frames,
/// [`begin`](Self::begin) it and then [`run`](Self::run) it until the outcome is final:
///
/// ```
/// use ai_pathing::polygons::{Obstacle, Scene, SceneSettings, Search, Settings};
///
/// let yard = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
/// let shed = Obstacle::rectangle([4.0, 1.0], [6.0, 10.0]);
/// let scene = Scene::new(yard, [shed], SceneSettings { prepare: false, ..Default::default() })?;
/// let mut search = Search::new();
/// search.begin([1.0, 5.0], [9.0, 5.0], Settings::default());
/// while !search.run(&scene, &mut 1).is_final() {} // one call a frame
/// assert_eq!(search.run(&scene, &mut 0).found().unwrap().cost, 12.0);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
///
/// A clone or a save holds only the query and the budget that it has used. Its next `run` replays
/// that work at no charge, and so continues exactly as the original does.
#[derive(Debug, Default)]
pub struct Search {
    pub(super) query: Query,
    plan: Option<Plan>,
    targets: Vec<Target>,
    earlier_targets: Vec<Target>,
    nearest: Nearest,
    heuristic: Heuristic,
    astar: AStar,
    /// For hub labels: each access node of the goal's end, with the index of the target that it
    /// leads to.
    goal_accesses: Vec<(Access, usize)>,
    label_query: LabelQuery,
    marks: Marks,
    cones: Vec<Cone>,
    path: PathBuffer,
    explanation: Option<Explanation>,
}

impl Clone for Search {
    fn clone(&self) -> Self {
        Self { query: self.query.clone(), explanation: self.explanation, ..Self::default() }
    }
}

impl Scene {
    /// The shortest any-angle path between two points. [`Scene`] has an example.
    pub fn find_path<'s>(
        &self,
        start: impl Into<[f32; 2]>,
        goal: impl Into<[f32; 2]>,
        search: &'s mut Search,
    ) -> Outcome<'s, Point> {
        self.find_path_with(start, goal, Settings::default(), search)
    }

    /// [`find_path`](Self::find_path) with [`Settings`].
    pub fn find_path_with<'s>(
        &self,
        start: impl Into<[f32; 2]>,
        goal: impl Into<[f32; 2]>,
        settings: Settings,
        search: &'s mut Search,
    ) -> Outcome<'s, Point> {
        search.begin(start, goal, settings);
        search.run(self, &mut unlimited())
    }
}

impl Map for Scene {
    type Place = Point;
    type Settings = Settings;
    type Search = Search;

    fn begin(&self, &(start, goal, settings): &(Point, Point, Settings), search: &mut Search) {
        search.begin(start, goal, settings);
    }

    fn resume<'s>(
        &self,
        _: &(Point, Point, Settings),
        search: &'s mut Search,
        budget: &mut u32,
    ) -> Outcome<'s, Point> {
        search.run(self, budget)
    }
}

impl Search {
    /// An empty search.
    pub fn new() -> Self {
        Self::default()
    }

    /// Discards the current query and sets a new one. No work is done until [`run`](Self::run) is
    /// called.
    pub fn begin(
        &mut self,
        start: impl Into<[f32; 2]>,
        goal: impl Into<[f32; 2]>,
        settings: Settings,
    ) {
        self.begin_any(start, [goal], settings);
    }

    /// Like [`begin`](Self::begin), for a multi-goal search: the path leads to whichever goal is
    /// cheapest to reach. Goals that are not free are ignored, unless all of them are.
    pub fn begin_any(
        &mut self,
        start: impl Into<[f32; 2]>,
        goals: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        settings: Settings,
    ) {
        let query = &mut self.query;
        query.goals.clear();
        query.goals.extend(goals.into_iter().map(|goal| Point::from(goal.into())));
        query.start = start.into().into();
        query.settings = settings;
        query.spent = 0;
        self.plan = None;
        self.explanation = None;
    }

    /// Continues the query until it finishes or the budget reaches zero.
    ///
    /// One unit of budget expands one corner, or follows a cone of vision through a few triangles.
    /// A budget of 5,000 suits a frame. A query that hub labels answer takes no budget.
    ///
    /// The scene may be edited between calls, and the search keeps its progress. If an edit changed
    /// the part that was searched, this call first replays that work at no charge, which can take
    /// as long as one whole query.
    pub fn run(&mut self, scene: &Scene, budget: &mut u32) -> Outcome<'_, Point> {
        let plan = match self.plan(scene) {
            Ok(plan) => plan,
            Err(status) => {
                let reason = match status {
                    Status::StartBlocked => "the start is in a wall, or within the radius of one",
                    Status::GoalBlocked => "the goal is in a wall, or within the radius of one",
                    Status::StartOutside => "the start is outside the boundary",
                    Status::GoalOutside => "the goal is outside the boundary",
                    _ => "the ends are in different regions",
                };
                self.record_explanation(Technique::Inspection, reason);
                return status.with_points(&[], 0.0);
            }
        };
        let mesh = &scene.geometry.mesh;
        let distance_to = |target: &Target| distance(plan.start.coords, target.location.coords);
        let nearest =
            self.targets.iter().copied().min_by(|a, b| distance_to(a).total_cmp(&distance_to(b)));
        let has_links = !scene.link_edges.list.is_empty();
        self.path.steps.clear();
        // A straight line to the nearest target is optimal, unless a link might be cheaper.
        if let Some(target) = nearest
            && (!has_links || distance_to(&target) <= self.heuristic.at(plan.start.coords))
            && mesh.cast(plan.start, target.location.coords).is_none()
        {
            self.record_explanation(Technique::Inspection, "the direct path is clear");
            self.path.steps.push(Step::Target(target.location.coords, target.point));
            return self.finish(scene, plan.start, plan.status);
        }
        let status = match &scene.labels {
            Some(labels) if !has_links => self.look_up(scene, labels, plan),
            _ => self.search(scene, plan, budget),
        };
        self.finish(scene, plan.start, status)
    }

    /// Which algorithm answered and why. `None` until the query has been run.
    pub fn explain(&self) -> Option<Explanation> {
        self.explanation
    }

    fn record_explanation(&mut self, technique: Technique, reason: &'static str) {
        let expanded = if technique == Technique::AStar { self.query.spent } else { 0 };
        self.explanation = Some(Explanation { technique, reason, expanded });
    }

    fn finish(
        &mut self,
        scene: &Scene,
        start: Location,
        status: Status<Point>,
    ) -> Outcome<'_, Point> {
        status.with_path(self.path.build(scene, start.coords, self.query.start))
    }

    /// The plan for the current scene. After an edit it is made again, and the A* state is kept if
    /// the edit touched nothing that the search depends on.
    fn plan(&mut self, scene: &Scene) -> Result<Plan, Status<Point>> {
        let version =
            Version { layout: scene.geometry.layout, link_edges: scene.link_edges.fingerprint };
        if let Some(plan) = self.plan.filter(|plan| plan.version == version) {
            return Ok(plan);
        }
        let earlier = self.plan.take();
        if earlier.is_some() {
            self.earlier_targets.clone_from(&self.targets);
        }
        let (start, status) = self.choose_targets(scene)?;
        let is_searching = earlier.is_some_and(|earlier| {
            let touched = scene.geometry.touched_since(earlier.version.layout);
            earlier.is_searching
                && earlier.version.link_edges == version.link_edges
                && earlier.start == start
                && self.earlier_targets == self.targets
                && touched.is_some_and(|mut touched| !touched.any(|it| self.astar.depends_on(it)))
        });
        self.heuristic.prepare(
            self.targets.iter().map(|target| target.location.coords),
            &scene.link_edges.list,
        );
        Ok(*self.plan.insert(Plan { version, start, status, is_searching }))
    }

    /// Fills `targets`. Returns the start's location and the status of a path to a target, or the
    /// final status if there can be no path.
    fn choose_targets(
        &mut self,
        scene: &Scene,
    ) -> Result<(Location, Status<Point>), Status<Point>> {
        let geometry = &scene.geometry;
        let Query { start, ref goals, settings, .. } = self.query;
        let is_inside = |point: &Point| scene.boundary.contains(*point);
        let Some(start) = geometry.locate_snapped(start) else {
            return Err(if is_inside(&start) {
                Status::StartBlocked
            } else {
                Status::StartOutside
            });
        };
        let targets = &mut self.targets;
        targets.clear();
        targets.extend(goals.iter().filter_map(|&point| {
            Some(Target { location: geometry.locate_snapped(point)?, point })
        }));
        let any_free = !targets.is_empty();
        let status = scene.link_edges.reachable(geometry, start, |is_reached| {
            targets.retain(|target| geometry.mesh.regions(target.location).any(is_reached));
            if targets.is_empty() && settings.or_nearest {
                self.nearest.add_targets(scene, start, goals, is_reached, targets);
                return Status::Partial;
            }
            Status::Found
        });
        if !targets.is_empty() {
            Ok((start, status))
        } else if any_free || goals.is_empty() {
            Err(Status::Unreachable)
        } else if goals.iter().any(is_inside) {
            Err(Status::GoalBlocked)
        } else {
            Err(Status::GoalOutside)
        }
    }

    /// Answers from hub labels, and leaves the steps of the path in `path`.
    fn look_up(&mut self, scene: &Scene, labels: &SceneLabels, plan: Plan) -> Status<Point> {
        self.record_explanation(Technique::Index, "the scene is prepared");
        let mesh = &scene.geometry.mesh;
        let Self { targets, label_query: query, goal_accesses, marks, cones, heuristic, .. } = self;
        marks.clear(mesh);
        for location in targets.iter().map(|target| target.location).chain([plan.start]) {
            marks.mark_exit_path(mesh, location);
        }

        // All the targets together form the goal's end of one query.
        let [from_start, from_goal] = &mut query.ends;
        from_start.clear();
        from_goal.clear();
        goal_accesses.clear();
        labels.nodes.find_access_nodes(mesh, marks, plan.start, cones, from_start);
        for (index, target) in targets.iter().enumerate() {
            let first_new = from_goal.len();
            labels.nodes.find_access_nodes(mesh, marks, target.location, cones, from_goal);
            goal_accesses.extend(from_goal[first_new..].iter().map(|&access| (access, index)));
        }
        let corner = |node: u32| labels.nodes.corners[node as usize].at;
        labels.hubs.prune_access_nodes(query, |end, node| {
            if end == 0 {
                heuristic.at(corner(node))
            } else {
                distance(corner(node), plan.start.coords)
            }
        });
        let mut length = labels.hubs.shortest_path(query).unwrap_or(f64::INFINITY);

        // The path ends at the nearest target that its last corner sees.
        let last_node = query.nodes.last().filter(|_| length.is_finite());
        let mut best = goal_accesses
            .iter()
            .filter(|(access, _)| Some(&access.node) == last_node)
            .min_by(|(a, _), (b, _)| a.cost.total_cmp(&b.cost))
            .map(|&(_, index)| targets[index]);
        // The caller found the nearest target hidden, but another may be directly visible.
        if targets.len() > 1 {
            for &target in targets.iter() {
                let direct = distance(plan.start.coords, target.location.coords);
                if direct <= length && mesh.cast(plan.start, target.location.coords).is_none() {
                    query.nodes.clear();
                    length = direct;
                    best = Some(target);
                }
            }
        }
        let Some(target) = best else { return Status::Unreachable };
        self.path.steps.extend(query.nodes.iter().map(|&node| Step::Corner(corner(node))));
        self.path.steps.push(Step::Target(target.location.coords, target.point));
        plan.status
    }

    /// Runs A* within the budget, and leaves the steps of the best path so far in `path`.
    fn search(&mut self, scene: &Scene, plan: Plan, budget: &mut u32) -> Status<Point> {
        let problem = Problem {
            mesh: &scene.geometry.mesh,
            start: plan.start,
            targets: &self.targets,
            link_edges: &scene.link_edges.list,
            heuristic: &self.heuristic,
        };
        let astar = &mut self.astar;
        if !plan.is_searching {
            self.plan = Some(Plan { is_searching: true, ..plan });
            astar.begin(problem);
            // Replay the work of earlier slices, after an edit, a clone or a load.
            astar.run(problem, self.query.spent);
        }
        let spent = astar.run(problem, *budget);
        *budget -= spent;
        self.query.spent = self.query.spent.saturating_add(spent);

        let steps = &mut self.path.steps;
        let mut last = astar.closest();
        let status = if !astar.is_finished() {
            Status::OutOfBudget
        } else if let Some(solution) = astar.solution() {
            let target = self.targets[solution.target];
            steps.push(Step::Target(target.location.coords, target.point));
            last = solution.node;
            plan.status
        } else {
            Status::Unreachable
        };
        steps.extend(astar.ancestors(last).filter_map(|node| match node.kind {
            Kind::Start => None,
            Kind::Corner(_) => Some(Step::Corner(node.at)),
            Kind::LinkExit(edge) => Some(Step::LinkEdge(edge as usize)),
        }));
        steps.reverse();
        let reason = if scene.is_prepared() {
            "hub labels do not cover links"
        } else {
            "the scene has no hub labels"
        };
        self.record_explanation(Technique::AStar, reason);
        status
    }
}
