//! A path query on a scene: find its ends in the mesh, and join them by hub labels or by a search.

mod explore;
mod heuristic;
mod nearest;
mod trail;

use self::explore::{Explorer, Kind, Problem};
use self::heuristic::Heuristic;
use self::nearest::Nearest;
use self::trail::{Step, Trail};
use super::exact::distance;
use super::marks::Marks;
use super::mesh::{Place, Window};
use super::routes::Routes;
use super::{Point, Scene};
use crate::hubs::Route;
use crate::outcome::Ending;
use crate::{Explanation, Map, Outcome, Technique};

/// The options of one query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// If the goal is inside an obstacle, walled off or outside, lead to the nearest point of a wall
    /// that can be reached, as [`Outcome::Partial`]. Of equally near points it takes the cheapest
    /// to reach. Good for a player's click.
    pub or_nearest: bool,
}

/// All that a search means. The rest of its state follows from this and the scene.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Query {
    pub start: Point,
    pub goals: Vec<Point>,
    pub settings: Settings,
    /// The budget that the search has used.
    pub spent: u32,
}

/// A free place at which a path may end, and the point that it stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Target {
    place: Place,
    point: Point,
}

/// Tells whether what was worked out on one scene is good for another.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Version {
    layout: u64,
    passages: u64,
}

/// Where a query starts, and how a path to one of its targets counts.
#[derive(Clone, Copy, Debug)]
struct Plan {
    version: Version,
    start: Place,
    ending: Ending<Point>,
    /// Whether the explorer is at work on this plan.
    exploring: bool,
}

/// Scratch space for queries on any scene. Reuse it: once warm, a query allocates nothing.
///
/// [`Scene::find_path`] is the short way to use it. [`begin`](Self::begin) and [`run`](Self::run)
/// spread a query over frames, as on a grid.
///
/// A clone or a save holds only the query and the budget that it has used. Its next `run` repeats that
/// work at no charge, and so goes on exactly as the original does.
#[derive(Debug, Default)]
pub struct Search {
    pub(super) query: Query,
    plan: Option<Plan>,
    targets: Vec<Target>,
    earlier_targets: Vec<Target>,
    nearest: Nearest,
    heuristic: Heuristic,
    explorer: Explorer,
    /// For hub labels: the target of each of the goal's links in `route`, with that link.
    exits: Vec<(usize, (u32, f64))>,
    route: Route,
    marks: Marks,
    windows: Vec<Window>,
    trail: Trail,
    explanation: Option<Explanation>,
}

impl Clone for Search {
    fn clone(&self) -> Self {
        Self { query: self.query.clone(), explanation: self.explanation, ..Self::default() }
    }
}

impl Scene {
    /// The shortest path between two points.
    pub fn find_path<'s>(
        &self,
        start: impl Into<[f32; 2]>,
        goal: impl Into<[f32; 2]>,
        search: &'s mut Search,
    ) -> Outcome<'s, Point> {
        self.find_path_with(start, goal, Settings::default(), search)
    }

    /// [`find_path`](Self::find_path) with options.
    pub fn find_path_with<'s>(
        &self,
        start: impl Into<[f32; 2]>,
        goal: impl Into<[f32; 2]>,
        settings: Settings,
        search: &'s mut Search,
    ) -> Outcome<'s, Point> {
        search.begin(start, goal, settings);
        search.run(self, &mut crate::unlimited())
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
    /// Empty scratch space.
    pub fn new() -> Self {
        Self::default()
    }

    /// Drops the query in hand and takes a new one. No work is done until it is [run](Self::run).
    pub fn begin(
        &mut self,
        start: impl Into<[f32; 2]>,
        goal: impl Into<[f32; 2]>,
        settings: Settings,
    ) {
        self.begin_any(start, [goal], settings);
    }

    /// [`begin`](Self::begin), for the path to whichever goal is nearest on foot. Goals that are not
    /// free are passed over, unless all are.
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

    /// Works on the query. A prepared scene answers at once and takes no budget. In another, a unit of
    /// budget expands one corner or follows a view from it through a few triangles; 5,000 suit a frame.
    ///
    /// The scene may be edited between calls, and the search never loses its progress. If an edit
    /// changed the part that was searched, this call first repeats that work at no charge.
    pub fn run(&mut self, scene: &Scene, budget: &mut u32) -> Outcome<'_, Point> {
        self.note(Technique::Inspection, "the start or the goal settles it");
        let plan = match self.plan(scene) {
            Ok(plan) => plan,
            Err(ending) => return ending.with(&[], 0.0),
        };
        let mesh = &scene.world.mesh;
        let gap = |target: &Target| distance(plan.start.spot, target.place.spot);
        let nearest = self.targets.iter().copied().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let has_links = !scene.passages.list.is_empty();
        self.trail.steps.clear();
        if let Some(target) = nearest
            && (!has_links || gap(&target) <= self.heuristic.at(plan.start.spot))
            && mesh.cast(plan.start, target.place.spot).is_none()
        {
            self.note(Technique::Inspection, "the direct way is clear");
            self.trail.steps.push(Step::Target(target.place.spot, target.point));
            return self.finish(scene, plan.start, plan.ending);
        }
        let ending = match &scene.routes {
            Some(routes) if !has_links => self.look_up(scene, routes, plan),
            _ => self.explore(scene, plan, budget),
        };
        self.finish(scene, plan.start, ending)
    }

    /// Which technique was used and why, once the query has been run.
    pub fn explain(&self) -> Option<Explanation> {
        self.explanation
    }

    fn note(&mut self, technique: Technique, reason: &'static str) {
        let expanded = if technique == Technique::AStar { self.query.spent } else { 0 };
        self.explanation = Some(Explanation { technique, reason, expanded });
    }

    fn finish(&mut self, scene: &Scene, start: Place, ending: Ending<Point>) -> Outcome<'_, Point> {
        ending.with_path(self.trail.path(scene, start.spot, self.query.start))
    }

    /// The plan for this scene, made anew after an edit.
    fn plan(&mut self, scene: &Scene) -> Result<Plan, Ending<Point>> {
        let version = Version { layout: scene.world.layout, passages: scene.passages.fingerprint };
        if let Some(plan) = self.plan.filter(|plan| plan.version == version) {
            return Ok(plan);
        }
        let earlier = self.plan.take();
        if earlier.is_some() {
            self.earlier_targets.clone_from(&self.targets);
        }
        let (start, ending) = self.choose_targets(scene)?;
        let exploring = earlier.is_some_and(|earlier| {
            let touched = scene.world.touched_since(earlier.version.layout);
            earlier.exploring
                && earlier.version.passages == version.passages
                && earlier.start == start
                && self.earlier_targets == self.targets
                && touched
                    .is_some_and(|mut touched| !touched.any(|it| self.explorer.depends_on(it)))
        });
        self.heuristic
            .aim(self.targets.iter().map(|target| target.place.spot), &scene.passages.list);
        Ok(*self.plan.insert(Plan { version, start, ending, exploring }))
    }

    /// Fills `targets`, and gives the start's place and how a path to a target counts.
    fn choose_targets(&mut self, scene: &Scene) -> Result<(Place, Ending<Point>), Ending<Point>> {
        let world = &scene.world;
        let Query { start, ref goals, settings, .. } = self.query;
        let is_inside = |point: &Point| scene.boundary.contains(*point);
        let Some(start) = world.snapped_place(start) else {
            return Err(if is_inside(&start) {
                Ending::StartBlocked
            } else {
                Ending::StartOutside
            });
        };
        let targets = &mut self.targets;
        targets.clear();
        targets.extend(
            goals
                .iter()
                .filter_map(|&point| Some(Target { place: world.snapped_place(point)?, point })),
        );
        let any_free = !targets.is_empty();
        let ending = scene.passages.reachable(world, start, |is_reached| {
            targets.retain(|target| world.mesh.regions(target.place).any(is_reached));
            if targets.is_empty() && settings.or_nearest {
                self.nearest.add_targets(scene, start, goals, is_reached, targets);
                return Ending::Partial;
            }
            Ending::Found
        });
        match () {
            () if !targets.is_empty() => Ok((start, ending)),
            () if any_free || goals.is_empty() => Err(Ending::Unreachable),
            () if goals.iter().any(is_inside) => Err(Ending::GoalBlocked),
            () => Err(Ending::GoalOutside),
        }
    }

    /// Answers from hub labels, and leaves the path in `trail`.
    fn look_up(&mut self, scene: &Scene, routes: &Routes, plan: Plan) -> Ending<Point> {
        self.note(Technique::Index, "the scene's routes are prepared");
        let mesh = &scene.world.mesh;
        let Self { targets, route, exits, marks, windows, heuristic, .. } = self;
        marks.clear(mesh);
        for place in targets.iter().map(|target| target.place).chain([plan.start]) {
            marks.open_way_out(mesh, place);
        }
        let [from, to] = &mut route.ends;
        from.clear();
        to.clear();
        exits.clear();
        routes.nodes.link(mesh, marks, plan.start, windows, from);
        for (number, target) in targets.iter().enumerate() {
            routes.nodes.link(mesh, marks, target.place, windows, to);
            exits.extend(to[exits.len()..].iter().map(|&link| (number, link)));
        }
        let spot = |node: u32| routes.nodes.corners[node as usize].at;
        routes.hubs.prune(route, |end, node| {
            if end == 0 { heuristic.at(spot(node)) } else { distance(spot(node), plan.start.spot) }
        });
        let mut length = routes.hubs.route(route).unwrap_or(f64::INFINITY);
        let last = route.nodes.last().filter(|_| length.is_finite());
        let own_exits = exits.iter().filter(|(_, link)| Some(&link.0) == last);
        let mut best = own_exits.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).map(|exit| targets[exit.0]);
        // The nearest target is hidden, but another may be in plain sight.
        for &target in targets.iter().filter(|_| targets.len() > 1) {
            let gap = distance(plan.start.spot, target.place.spot);
            if gap <= length && mesh.cast(plan.start, target.place.spot).is_none() {
                route.nodes.clear();
                length = gap;
                best = Some(target);
            }
        }
        let Some(target) = best else { return Ending::Unreachable };
        self.trail.steps.extend(route.nodes.iter().map(|&node| Step::Corner(spot(node))));
        self.trail.steps.push(Step::Target(target.place.spot, target.point));
        plan.ending
    }

    /// Searches within the budget, and leaves the best path so far in `trail`.
    fn explore(&mut self, scene: &Scene, plan: Plan, budget: &mut u32) -> Ending<Point> {
        let problem = Problem {
            mesh: &scene.world.mesh,
            start: plan.start,
            targets: &self.targets,
            passages: &scene.passages.list,
            heuristic: &self.heuristic,
        };
        let explorer = &mut self.explorer;
        if !plan.exploring {
            self.plan = Some(Plan { exploring: true, ..plan });
            explorer.begin(problem);
            explorer.run(problem, self.query.spent);
        }
        let spent = explorer.run(problem, *budget);
        *budget -= spent;
        self.query.spent = self.query.spent.saturating_add(spent);

        let steps = &mut self.trail.steps;
        let (last, ending) = match explorer.arrival() {
            _ if !explorer.is_finished() => (explorer.closest(), Ending::OutOfBudget),
            None => (explorer.closest(), Ending::Unreachable),
            Some(arrival) => {
                let target = self.targets[arrival.target];
                steps.push(Step::Target(target.place.spot, target.point));
                (arrival.node, plan.ending)
            }
        };
        steps.extend(explorer.ancestry(last).filter_map(|node| match node.kind {
            Kind::Start => None,
            Kind::Corner(_) => Some(Step::Corner(node.at)),
            Kind::Exit(passage) => Some(Step::Passage(passage as usize)),
        }));
        steps.reverse();
        let reason = if scene.is_prepared() {
            "hub labels do not cover links"
        } else {
            "no routes are prepared"
        };
        self.note(Technique::AStar, reason);
        ending
    }
}
