//! A path query on a scene: link the two ends to the corners that they see, and join those.

use super::exact::{Spot, distance, side, wide};
use super::sight::Window;
use super::{Point, Scene};
use crate::hubs::Route;
use crate::outcome::Ending;
use crate::{Explanation, Map, Outcome, Technique, graph};

/// In a search of the graph, the two nodes that are not corners.
const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;

/// The options of one query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// If the goal is inside an obstacle, walled off or outside, lead to the nearest point of a wall
    /// that can be reached, as [`Outcome::Partial`]. Good for a player's click.
    pub or_nearest: bool,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Query {
    start: Point,
    goals: Vec<Point>,
    settings: Settings,
    /// The fingerprint of the scene on which `corners` was begun, if it was.
    searching: Option<u64>,
    corners: graph::Search<u32>,
}

/// Scratch space for queries on any scene. Reuse it: once warm, a query allocates nothing.
///
/// [`Scene::find_path`] is the short way to use it. [`begin`](Self::begin) and [`run`](Self::run)
/// spread a query over frames, as on a grid.
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub(super) query: Query,
    /// The free spots at which a path may end, and the points that they stand for.
    targets: Vec<(Spot, Point)>,
    /// Each corner that a target sees, with the distance and the target, in order.
    exits: Vec<(u32, f64, usize)>,
    route: Route,
    windows: Vec<Window>,
    points: Vec<Point>,
    explanation: Option<Explanation>,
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
        search.run(self, &mut { u32::MAX })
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
        (query.start, query.settings, query.searching, self.explanation) =
            (start.into().into(), settings, None, None);
    }

    /// Works on the query. A prepared scene answers at once and takes no budget; in another, a unit
    /// of budget is one corner expanded. If the scene is edited between calls, the search starts over.
    pub fn run(&mut self, scene: &Scene, budget: &mut u32) -> Outcome<'_, Point> {
        let note = |technique: Technique, reason: &'static str| {
            Some(Explanation { technique, reason, expanded: 0 })
        };
        self.explanation = note(Technique::Inspection, "the start or the goal settles it");
        let (start, ending) = match self.choose_targets(scene) {
            Ok(chosen) => chosen,
            Err(ending) => return ending.with(&[], 0.0),
        };
        let (world, gap) = (&scene.world, |target: usize| distance(start, self.targets[target].0));
        let visible = (0..self.targets.len())
            .filter(|&target| world.cast(start, self.targets[target].0).is_none());
        let direct = visible.map(|target| (gap(target), target)).min_by(|a, b| a.0.total_cmp(&b.0));
        self.route.nodes.clear();
        if let Some((length, target)) =
            direct.filter(|direct| (0..self.targets.len()).all(|other| gap(other) >= direct.0))
        {
            self.explanation = note(Technique::Inspection, "the direct way is clear");
            return self.finish(scene, start, Some(target), ending, length);
        }

        self.link_ends(scene, start);
        let (length, arrived) = if let Some(routes) = &scene.routes {
            self.explanation = note(Technique::Index, "the scene's routes are prepared");
            let to_targets = |spot: Spot| {
                self.targets
                    .iter()
                    .map(|target| distance(spot, target.0))
                    .fold(f64::INFINITY, f64::min)
            };
            routes.prune(&mut self.route, |end, corner| {
                if end == 0 {
                    to_targets(world.corner(corner))
                } else {
                    distance(world.corner(corner), start)
                }
            });
            (routes.route(&mut self.route).unwrap_or(f64::INFINITY), true)
        } else {
            self.search_corners(scene, start, budget)
        };
        if !arrived {
            return self.finish(scene, start, None, Ending::OutOfBudget, length);
        } else if let Some((length, target)) = direct.filter(|direct| direct.0 <= length) {
            self.route.nodes.clear();
            return self.finish(scene, start, Some(target), ending, length);
        }
        match self
            .route
            .nodes
            .last()
            .and_then(|&last| exit_from(&self.exits, last))
            .filter(|_| length.is_finite())
        {
            Some((_, target)) => self.finish(scene, start, Some(target), ending, length),
            None => Outcome::Unreachable,
        }
    }

    /// Which technique was used and why, once the query has been run.
    pub fn explain(&self) -> Option<Explanation> {
        self.explanation
    }

    /// Fills `targets`, and gives the start's spot and how a path to a target counts.
    fn choose_targets(&mut self, scene: &Scene) -> Result<(Spot, Ending<Point>), Ending<Point>> {
        let (world, Query { start, goals, settings, .. }) = (&scene.world, &self.query);
        let inside = |point: &Point| scene.boundary.contains(*point);
        let start = world.snapped_spot(*start).ok_or_else(|| {
            if inside(start) { Ending::StartBlocked } else { Ending::StartOutside }
        })?;
        let regions =
            |spot: Spot| world.locate(spot).map(|triangle| world.mesh.regions[triangle as usize]);
        self.targets.clear();
        self.targets
            .extend(goals.iter().filter_map(|&goal| Some((world.snapped_spot(goal)?, goal))));
        let any_free = !self.targets.is_empty();
        self.targets.retain(|target| {
            regions(target.0).any(|region| regions(start).any(|own| own == region))
        });
        if !self.targets.is_empty() {
            return Ok((start, Ending::Found));
        } else if settings.or_nearest {
            let places = goals.iter().flat_map(|&goal| {
                regions(start)
                    .filter_map(move |own| Some((goal, world.nearest_on_wall(goal, Some(own))?)))
            });
            let gap = |&(goal, spot): &(Point, Spot)| {
                (nalgebra::Vector2::from(wide(goal))
                    - nalgebra::Vector2::from(wide(world.frame.point(spot))))
                .norm()
            };
            self.targets.extend(
                places
                    .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                    .map(|(_, spot)| (spot, world.frame.point(spot))),
            );
        }
        match () {
            () if !self.targets.is_empty() => Ok((start, Ending::Partial)),
            () if any_free || goals.is_empty() => Err(Ending::Unreachable),
            () if goals.iter().any(inside) => Err(Ending::GoalBlocked),
            () => Err(Ending::GoalOutside),
        }
    }

    fn link_ends(&mut self, scene: &Scene, start: Spot) {
        let [from, to] = &mut self.route.ends;
        from.clear();
        to.clear();
        self.exits.clear();
        scene.world.link(start, &mut self.windows, from);
        for (target, &(spot, _)) in self.targets.iter().enumerate() {
            scene.world.link(spot, &mut self.windows, to);
            self.exits.extend(
                to[self.exits.len()..].iter().map(|&(corner, length)| (corner, length, target)),
            );
        }
        if !scene.is_prepared() {
            self.exits.sort_unstable_by_key(|exit| exit.0);
        }
    }

    /// A* from corner to corner. Leaves the corners in `route.nodes`, and gives the length and
    /// whether the search is over.
    fn search_corners(&mut self, scene: &Scene, start: Spot, budget: &mut u32) -> (f64, bool) {
        let (world, Self { query, targets, exits, route, .. }) = (&scene.world, &mut *self);
        if query.searching.replace(world.fingerprint) != Some(world.fingerprint) {
            query.corners.begin(START);
        }
        let spot =
            |node: u32| world.mesh.corners.get(node as usize).map_or(start, |corner| corner.at);
        let successors = |&node: &u32| {
            let entries = if node == START { &route.ends[0][..] } else { &[] };
            let others = world
                .neighbours
                .get(node as usize)
                .into_iter()
                .flatten()
                .map(move |&other| (other, distance(spot(node), spot(other))));
            let own = exits[exits.partition_point(|exit| exit.0 < node)..]
                .iter()
                .take_while(move |exit| exit.0 == node);
            entries.iter().copied().chain(others).chain(own.map(|exit| (GOAL, exit.1)))
        };
        let estimate = |&node: &u32| {
            if node == GOAL {
                0.0
            } else {
                targets
                    .iter()
                    .map(|target| distance(spot(node), target.0))
                    .fold(f64::INFINITY, f64::min)
            }
        };
        let outcome = query.corners.run(budget, successors, estimate, |&node| node == GOAL);
        route.nodes.extend(
            outcome
                .path()
                .iter()
                .flat_map(|path| path.points)
                .filter(|&&node| (node as usize) < world.neighbours.len()),
        );
        let result = (outcome.path().map_or(f64::INFINITY, |path| path.cost), outcome.is_final());
        self.explanation = Some(self.query.corners.explain());
        result
    }

    /// The path through `route.nodes` and on to a target, less the corners at which it does not turn.
    fn finish(
        &mut self,
        scene: &Scene,
        start: Spot,
        target: Option<usize>,
        ending: Ending<Point>,
        length: f64,
    ) -> Outcome<'_, Point> {
        let world = &scene.world;
        self.points.clear();
        self.points.push(self.query.start);
        let corners = self
            .route
            .nodes
            .iter()
            .map(|&corner| world.corner(corner))
            .map(|spot| (spot, world.frame.point(spot)));
        let (mut before, mut last) = (start, start);
        for (spot, point) in corners.chain(target.map(|target| self.targets[target])) {
            if self.points.len() > 1 && side(before, last, spot) == 0 {
                self.points.pop();
            } else if point != self.query.start {
                before = last;
            } else {
                continue;
            }
            self.points.push(point);
            last = spot;
        }
        ending.with(&self.points, length / world.frame.scale)
    }
}

/// The distance from a corner to the nearest target that sees it, and that target.
fn exit_from(exits: &[(u32, f64, usize)], corner: u32) -> Option<(f64, usize)> {
    exits
        .iter()
        .filter(|exit| exit.0 == corner)
        .map(|exit| (exit.1, exit.2))
        .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
}
