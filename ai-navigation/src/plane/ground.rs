//! A 2D map as one agent sees it. [`Ground`](crate::ground::Ground) documents the methods.

use ai_pathing::OwnedPath;
use ai_pathing::follow::{self, Follower, Ground, OnGrid, Walk};

use super::{Layer, Plane};
use crate::geometry::distance;
use crate::ground::Heading;
use crate::map::{Found, Searches};
use crate::{Point, Vector};

/// Straight walks are tested at this share of the radius, since avoidance lets an agent sink a
/// little into a wall.
const FIT: f32 = 0.97;
/// The same for a short move to where the agent touches a wall.
const LOOSE_FIT: f32 = 0.9;
/// The distance between samples of a path among polygons, in radii.
const POLYGON_SPACING: f32 = 2.5;
/// A goal within this many radii of where an agent can stand counts as reached. A goal in a corner
/// is √2 radii from there.
const BESIDE: f32 = 1.6;
/// A member of a formation keeps its centre this many radii from a wall.
const WALL_MARGIN: f32 = 1.2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlaneGround<'a> {
    pub map: &'a Plane,
    pub layer: &'a Layer,
    pub radius: f32,
}

impl Plane {
    #[inline]
    pub fn ground(&self, layer: u16, radius: f32) -> PlaneGround<'_> {
        PlaneGround { map: self, layer: &self.layers[usize::from(layer)], radius }
    }
}

impl PlaneGround<'_> {
    pub fn is_solid(&self, point: Point) -> bool {
        self.map.is_solid(point)
    }

    pub fn is_in_sight(&self, from: Point, to: Point) -> bool {
        self.map.walls.cast(from, to).is_none()
    }

    #[inline]
    pub fn is_in_range(&self, position: Point, goal: Point, within: f32) -> bool {
        (goal - position).norm_squared() <= within * within
            && (self.is_in_sight(position, goal) || self.is_solid(goal))
    }

    #[inline]
    pub fn is_narrow(&self, point: Point) -> bool {
        let walls = &self.map.walls;
        let width = 2.0 * self.radius;
        let Some((gap, away)) = walls.nearest(point, FIT * width) else { return false };
        // Two agents can pass if a point one agent's width from the first wall is as far from a second.
        let opposite = walls.nearest(point + away * (width - gap), FIT * width);
        opposite.is_some_and(|(_, back)| back.dot(&away) < -0.5)
    }

    pub fn walk_to(&self, from: Point, to: Point) -> Option<Point> {
        self.walk(from, to).map(|_| to)
    }

    pub fn step_aside(&self, from: Point, to: Point) -> Option<Point> {
        self.map.walls.is_clear(from, to, self.radius).then_some(to)
    }

    pub fn slide(&self, from: Point, to: Point) -> Point {
        self.map.walls.slide(from, to, FIT * self.radius)
    }

    pub fn room_beside(&self, point: Point, side: Vector, wanted: f32) -> f32 {
        let margin = WALL_MARGIN * self.radius;
        let reach = wanted + margin;
        let free = self.map.walls.cast(point, point + side * reach).map_or(1.0, |hit| hit.fraction);
        (free * reach - margin).max(0.0)
    }

    pub fn place(&self, point: Point) -> Point {
        if !self.is_solid(point) {
            return point;
        }
        self.map.nearest_fit(point, self.radius).unwrap_or(point)
    }

    pub fn link_exit(&self, corner: Point, end: Point) -> Point {
        self.fit_near(corner, end).unwrap_or(corner)
    }

    /// The position nearest to `point` where the agent fits, if it can step there from `from`. If the
    /// point is in a gap that is too narrow, the nearest fit may be beyond a wall.
    fn fit_near(&self, from: Point, point: Point) -> Option<Point> {
        let walls = &self.map.walls;
        let fit = walls.nearest_free(point, self.radius)?;
        walls.is_clear(from, fit, LOOSE_FIT * self.radius).then_some(fit)
    }

    pub fn reaches(&self, from: Point, to: Point) -> Option<bool> {
        match self.layer {
            Layer::Grid(layer) if layer.size > 1 => None,
            Layer::Grid(layer) => {
                let anchor = |point| layer.goal_anchor(&self.map.walls, point);
                layer.grid.reaches(anchor(from), anchor(to))
            }
            Layer::Polygons(layer) => Some(!self.is_solid(to) && layer.reaches(from, to)),
        }
    }

    pub fn search(
        &self,
        from: Point,
        goals: &[Point],
        searches: &mut Searches,
        path: &mut OwnedPath<Point>,
    ) -> Found {
        let walls = &self.map.walls;
        let scratch = &mut searches.plane;
        match self.layer {
            Layer::Grid(layer) => layer.search(walls, from, goals, &mut scratch.grid, path),
            Layer::Polygons(layer) => layer.search(walls, from, goals, &mut scratch.polygons, path),
        }
    }

    pub fn ending(&self, last: Point, found: Found) -> (Point, bool) {
        let end = match self.layer {
            Layer::Grid(layer) => layer.edge_toward(last, found.goal, self.radius),
            Layer::Polygons(_) => last,
        };
        let is_beside = found.is_complete || distance(end, found.goal) <= BESIDE * self.radius;
        if !is_beside || self.is_solid(found.goal) || !self.is_in_sight(last, found.goal) {
            return (end, false);
        }
        (self.fit_near(last, found.goal).unwrap_or(end), true)
    }

    #[inline]
    pub fn follow(
        &self,
        follower: &mut Follower,
        path: &OwnedPath<Point>,
        position: Point,
    ) -> Heading<2> {
        match follower.follow(path.as_path(), self, position) {
            follow::Heading::Toward(aim) => Heading::Toward(aim),
            follow::Heading::End(aim) => Heading::End(aim),
            follow::Heading::Link(crossing) => Heading::Link(crossing),
            follow::Heading::Lost => Heading::Lost,
        }
    }
}

impl Ground for PlaneGround<'_> {
    #[inline]
    fn spacing(&self) -> f32 {
        match self.layer {
            Layer::Grid(layer) => layer.grid.cell_size(),
            Layer::Polygons(layer) => POLYGON_SPACING * layer.radius(),
        }
    }

    #[inline]
    fn walk(&self, from: Point, to: Point) -> Option<Walk> {
        let walls = &self.map.walls;
        let radius = FIT * self.radius;
        match self.layer {
            Layer::Grid(layer) => layer.grid.straight_walk(from, to, radius).or_else(|| {
                // Beside a round or slanted obstacle, an agent may stand in a cell that counts as
                // closed. A short walk from or to such a cell is tested against the true walls.
                let is_closed = |point| !layer.grid.is_open(layer.grid.cell_at(point));
                let length = distance(from, to) / self.spacing();
                let is_short = length <= f32::from(layer.size) + 3.0;
                let is_allowed = is_closed(from) || is_closed(to) && !layer.has_forbidden;
                (is_short && is_allowed && walls.is_clear(from, to, radius)).then(|| {
                    let highest = self.cost_at(from).max(self.cost_at(to));
                    Walk { cost: f64::from(length * highest), highest }
                })
            }),
            Layer::Polygons(layer) => {
                let may_pass =
                    || layer.forbidden.is_clear(from, to, radius) || layer.forbidden.contains(from);
                (walls.is_clear(from, to, radius) && may_pass()).then(|| {
                    let (cost, highest) = layer.walk_cost(from, to);
                    let highest = highest.max(layer.highest_grazed(from, to, radius));
                    Walk { cost: f64::from(cost / self.spacing()), highest }
                })
            }
        }
    }

    #[inline]
    fn cost_at(&self, point: Point) -> f32 {
        match self.layer {
            Layer::Grid(layer) => OnGrid { grid: &layer.grid, radius: 0.0 }.cost_at(point),
            Layer::Polygons(layer) => layer.cost_at(point),
        }
    }

    /// Avoidance takes an agent round a corner that it grazes, so a line of sight is enough.
    fn approach(&self, from: Point, to: Point) -> Option<Point> {
        let by_cells = match self.layer {
            Layer::Grid(layer) if layer.size == 1 => {
                OnGrid { grid: &layer.grid, radius: self.radius }.approach(from, to)
            }
            _ => None,
        };
        by_cells.or_else(|| self.is_in_sight(from, to).then_some(to))
    }
}
