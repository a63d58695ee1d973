//! The search data of a map of polygons, for agents of one radius and profile.
//!
//! A search of the visibility graph knows only walls. So where areas cost more, it runs twice: once through them,
//! and once with them as walls. The path that really costs less is taken.

use ai_pathing::polygons::{self, Search};
use ai_pathing::{Crossing, OwnedPath, Path};
use ai_steering::Obstacles;

use super::features::PlacedLink;
use super::shapes::to_wall;
use super::{Class, Features};
use crate::geometry::{Bounds, distance, nearest_of};
use crate::map::Found;
use crate::{Error, Link, LinkId, Obstacle, Point, Scene, SceneSettings};

/// The work units of a search. The search's own count would depend on whether the scene has hub
/// labels, which a save does not keep.
const WORK_A_SEARCH: u32 = 40;
/// The work units of each corner of a path.
const WORK_A_CORNER: u32 = 60;
/// The work units of each link, which a search may have to connect to both ends of the path.
const WORK_A_LINK: u32 = 12;
/// This many links are covered by the fixed cost of a search.
const FEW_LINKS: usize = 8;
/// A link's end may be this many radii from where the agent fits.
const LINK_REACH: f32 = 1.5;
/// The most points at which a walk's cost is sampled within one area.
const MAX_SAMPLES: f32 = 256.0;

#[derive(Clone, Debug)]
pub(crate) struct PolygonLayer {
    class: Class,
    /// The scene with only the obstacles and the forbidden areas.
    through: LayerScene,
    /// The scene with the expensive areas as obstacles too, if there are any.
    around: Option<LayerScene>,
    /// The areas that the profile forbids.
    pub forbidden: Obstacles,
    forbidden_ids: Vec<u32>,
    cost_areas: Vec<CostArea>,
}

#[derive(Clone, Debug)]
struct CostArea {
    bounds: Bounds,
    shape: Obstacle,
    factor: f32,
    outline: Obstacles,
}

/// A scene, with the world's ids for its obstacles and links.
#[derive(Clone, Debug)]
struct LayerScene {
    scene: Scene,
    /// The world's number and the scene's id of each obstacle, sorted by the first.
    obstacles: Vec<(u32, polygons::ObstacleId)>,
    links: Vec<PlacedLink<Point>>,
}

#[derive(Debug)]
pub(super) struct PolygonSearch {
    search: Search,
    other: OwnedPath<Point>,
}

impl Default for PolygonSearch {
    fn default() -> Self {
        let other = OwnedPath { points: Vec::new(), cost: 0.0, links: Vec::new() };
        Self { search: Search::new(), other }
    }
}

impl PolygonLayer {
    pub(super) fn new(
        class: Class,
        boundary: &[Point],
        settings: SceneSettings,
        original: Option<&Scene>,
        features: &Features,
        walls: &Obstacles,
    ) -> Result<Self, Error> {
        let is_own_radius = class.radius == settings.radius;
        let mut scene = match original.filter(|_| is_own_radius) {
            Some(scene) => scene.clone(),
            None => {
                let shapes = features.obstacles.iter().map(|entry| (*entry.shape).clone());
                let own = SceneSettings { radius: class.radius, prepare: false, ..settings };
                Scene::new(boundary.iter().copied(), shapes, own)?
            }
        };
        for id in scene.links().map(|link| link.0).collect::<Vec<_>>() {
            scene.remove_link(id)?;
        }
        if is_own_radius && settings.prepare {
            scene.prepare()?;
        }
        let numbers = features.obstacles.iter().map(|entry| entry.id.0);
        let obstacles = numbers.zip(scene.obstacles().map(|entry| entry.0)).collect();
        let mut layer = Self {
            class,
            through: LayerScene { scene, obstacles, links: Vec::new() },
            around: None,
            forbidden: Obstacles::default(),
            forbidden_ids: Vec::new(),
            cost_areas: Vec::new(),
        };
        layer.update(features, walls)?;
        Ok(layer)
    }

    pub(super) fn update(&mut self, features: &Features, walls: &Obstacles) -> Result<(), Error> {
        let areas = || features.priced_areas(self.class.profile);
        let forbidden = || areas().filter(|(_, _, factor)| factor.is_none());
        if !forbidden().map(|(id, ..)| id.0).eq(self.forbidden_ids.iter().copied()) {
            self.forbidden_ids = forbidden().map(|(id, ..)| id.0).collect();
            self.forbidden = Obstacles::new(forbidden().map(|(_, area, _)| to_wall(&area.shape)))?;
        }
        self.cost_areas.clear();
        self.cost_areas.extend(areas().filter_map(|(_, area, factor)| {
            let factor = factor.filter(|&factor| factor != 1.0)?;
            let outline = Obstacles::new([to_wall(&area.shape)]).ok()?;
            Some(CostArea {
                bounds: Bounds::of(&area.shape),
                shape: area.shape.clone(),
                factor,
                outline,
            })
        }));

        let obstacles = || features.obstacles.iter().map(|entry| (entry.id.0, &*entry.shape));
        // The obstacles, and the areas that are forbidden or cost more than `most`.
        let walls_above = |most: f32| {
            let areas = areas().filter(move |(.., factor)| factor.is_none_or(|it| it > most));
            obstacles().chain(areas.map(|(id, area, _)| (id.0, &area.shape))).collect()
        };
        self.through.update(walls_above(f32::MAX), self.class, features, walls)?;
        if self.cost_areas.iter().any(|area| area.factor > 1.0) {
            let around = self.around.get_or_insert_with(|| self.through.clone());
            around.update(walls_above(1.0), self.class, features, walls)?;
        } else {
            self.around = None;
        }
        Ok(())
    }

    pub fn radius(&self) -> f32 {
        self.class.radius
    }

    pub fn reaches(&self, from: Point, to: Point) -> bool {
        let scene = &self.through.scene;
        let ends = scene.nearest_free(from).zip(scene.nearest_free(to));
        ends.is_some_and(|(from, to)| scene.reaches(from, to))
    }

    pub fn cost_at(&self, point: Point) -> f32 {
        let holds =
            |area: &&CostArea| area.bounds.clamp(point) == point && area.shape.contains(point);
        self.cost_areas.iter().filter(holds).fold(1.0, |cost, area| (cost * area.factor).min(1e12))
    }

    /// What a straight walk costs in world units, and the highest cost on it.
    pub fn walk_cost(&self, from: Point, to: Point) -> (f32, f32) {
        let length = distance(from, to);
        if !self.cost_areas.iter().any(|area| area.bounds.intersects_segment(from, to)) {
            return (length, 1.0);
        }
        let samples = (2.0 * length / self.class.radius).clamp(1.0, MAX_SAMPLES) as u32;
        let mut total = 0.0;
        let mut highest = 0f32;
        for sample in 0..samples {
            let cost = self.cost_at(from + (to - from) * ((sample as f32 + 0.5) / samples as f32));
            total += cost;
            highest = highest.max(cost);
        }
        (length * (total / samples as f32), highest)
    }

    /// The highest factor of the areas whose edges a disc meets on a straight walk, or 0.
    pub fn highest_grazed(&self, from: Point, to: Point, radius: f32) -> f32 {
        let is_met = |area: &&CostArea| {
            area.bounds.grown(radius).intersects_segment(from, to)
                && !area.outline.is_clear(from, to, radius)
        };
        self.cost_areas.iter().filter(is_met).map(|area| area.factor).fold(0.0, f32::max)
    }

    pub(super) fn search(
        &self,
        walls: &Obstacles,
        from: Point,
        goals: &[Point],
        scratch: &mut PolygonSearch,
        path: &mut OwnedPath<Point>,
    ) -> Found {
        let PolygonSearch { search, other } = scratch;
        // An agent that is wedged in a gap has no path, even if it would fit beyond the wall.
        if self.through.scene.nearest_free(from).is_none_or(|free| walls.cast(from, free).is_some())
        {
            return Found {
                goal: nearest_of(goals, from),
                is_complete: false,
                work: WORK_A_SEARCH,
            };
        }
        let is_complete = self.through.extend(from, goals, search, path);
        let end = path.points.last().copied().unwrap_or(from);
        let mut work = WORK_A_SEARCH + WORK_A_CORNER * path.points.len() as u32;
        work += WORK_A_LINK * self.through.links.len().saturating_sub(FEW_LINKS) as u32;
        let extra = self.extra_cost(path.as_path());
        path.cost += extra;
        if let Some(around) = self.around.as_ref().filter(|_| extra > 0.0) {
            // Either end may lie in an expensive area, which it then leaves by the shortest way.
            other.points.clear();
            other.links.clear();
            other.cost = 0.0;
            let outside = around.scene.nearest_free(from).unwrap_or(from);
            self.through.extend(from, &[outside], search, other);
            let last = |path: &OwnedPath<Point>| path.points.last().copied().unwrap_or(from);
            around.extend(last(other), &[end], search, other);
            let arrives = self.through.extend(last(other), &[end], search, other);
            other.cost += self.extra_cost(other.as_path());
            work += 3 * WORK_A_SEARCH + WORK_A_CORNER * other.points.len() as u32;
            if arrives && other.cost < path.cost {
                path.points.clone_from(&other.points);
                path.links.clone_from(&other.links);
                path.cost = other.cost;
            }
        }
        Found { goal: nearest_of(goals, end), is_complete, work }
    }

    /// What the areas add to the length of a path.
    fn extra_cost(&self, path: Path<'_, Point>) -> f64 {
        let is_walked = |leg: &usize| path.links.iter().all(|crossing| crossing.leg != *leg);
        let extra = |leg: usize| {
            let from = path.points[leg];
            let to = path.points[leg + 1];
            f64::from(self.walk_cost(from, to).0 - distance(from, to))
        };
        (0..path.points.len().saturating_sub(1)).filter(is_walked).map(extra).sum()
    }
}

impl LayerScene {
    /// Adds and removes obstacles until it has those that are wanted, and places the links.
    fn update(
        &mut self,
        mut wanted: Vec<(u32, &Obstacle)>,
        class: Class,
        features: &Features,
        walls: &Obstacles,
    ) -> Result<(), Error> {
        wanted.sort_by_key(|entry| entry.0);
        let is_unwanted =
            |held: &mut (u32, _)| wanted.binary_search_by_key(&held.0, |entry| entry.0).is_err();
        for (_, id) in self.obstacles.extract_if(.., is_unwanted) {
            self.scene.remove(id)?;
        }
        for (number, shape) in wanted {
            if let Err(place) = self.obstacles.binary_search_by_key(&number, |held| held.0) {
                self.obstacles.insert(place, (number, self.scene.add(shape.clone())?));
            }
        }

        let fit = |end: Point| {
            let free = self.scene.nearest_free(end)?;
            let is_near = distance(free, end) <= LINK_REACH * class.radius;
            (is_near && !walls.contains(end) && walls.cast(free, end).is_none()).then_some(free)
        };
        let place = |(id, link): (LinkId, Link)| {
            let Link { cost, two_way, .. } = link;
            Some((ai_pathing::Link { from: fit(link.from)?, to: fit(link.to)?, cost, two_way }, id))
        };
        let links: Vec<_> = features.priced_links(class.profile).filter_map(place).collect();
        let kept = PlacedLink::common_prefix(&self.links, &links);
        for placed in self.links.drain(kept..) {
            self.scene.remove_link(placed.local_id)?;
        }
        for &(link, id) in &links[kept..] {
            self.links.push(PlacedLink { local_id: self.scene.add_link(link)?, link, id });
        }
        Ok(())
    }

    /// Appends the path to the nearest goal, or toward it, and says whether it gets there.
    fn extend(
        &self,
        from: Point,
        goals: &[Point],
        search: &mut Search,
        path: &mut OwnedPath<Point>,
    ) -> bool {
        let Some(start) = self.scene.nearest_free(from) else { return false };
        search.begin_any(start, goals.iter().copied(), polygons::Settings { or_nearest: true });
        let outcome = search.run(&self.scene, &mut ai_pathing::unlimited());
        let Some(found) = outcome.path() else { return false };
        let first_leg = path.points.len();
        path.points.extend_from_slice(found.points);
        path.cost += found.cost;
        path.links.extend(found.links.iter().filter_map(|crossing| {
            let placed = self.links.iter().find(|placed| placed.local_id == crossing.link)?;
            Some(Crossing { leg: first_leg + crossing.leg, link: placed.id })
        }));
        outcome.found().is_some()
    }
}
