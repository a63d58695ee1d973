//! The map as one agent's follower sees it.

use ai_pathing::follow::{Ground, OnGrid, Walk};
use ai_steering::Obstacles;

use super::{Layer, World, distance};
use crate::Point;

/// Straight walks are tested at this share of the radius, since avoidance lets an agent sink a
/// little into a wall.
const FIT: f32 = 0.97;
/// The distance between samples of a path among polygons, in radii.
const POLYGON_SPACING: f32 = 2.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct AgentGround<'a> {
    pub walls: &'a Obstacles,
    pub layer: &'a Layer,
    pub radius: f32,
}

impl World {
    #[inline]
    pub fn ground(&self, layer: u16, radius: f32) -> AgentGround<'_> {
        AgentGround { walls: &self.walls, layer: &self.layers[usize::from(layer)], radius }
    }
}

impl AgentGround<'_> {
    /// Whether it can walk straight to `to` on ground no worse than that at either end.
    pub fn is_direct(&self, from: Point, to: Point) -> bool {
        self.is_open(from, to, self.cost_at(from).max(self.cost_at(to)))
    }

    /// Whether a point lies between two walls that leave no room for two agents of this size to pass.
    #[inline]
    pub fn is_narrow(&self, point: Point) -> bool {
        let width = 2.0 * self.radius;
        let Some((gap, away)) = self.walls.nearest(point, FIT * width) else { return false };
        let beside = self.walls.nearest(point + away * (width - gap), FIT * width);
        beside.is_some_and(|(_, back)| back.dot(&away) < -0.5)
    }
}

impl Ground for AgentGround<'_> {
    #[inline]
    fn spacing(&self) -> f32 {
        match self.layer {
            Layer::Grid(layer) => layer.grid.cell_size(),
            Layer::Polygons(layer) => POLYGON_SPACING * layer.radius(),
        }
    }

    #[inline]
    fn walk(&self, from: Point, to: Point) -> Option<Walk> {
        let radius = FIT * self.radius;
        match self.layer {
            Layer::Grid(layer) => layer.grid.straight_walk(from, to, radius).or_else(|| {
                // Beside a round or slanted obstacle it may stand in a cell that counts as closed.
                let is_closed = |point| !layer.grid.is_open(layer.grid.cell_at(point));
                let length = distance(from, to) / self.spacing();
                let is_short = length <= f32::from(layer.size) + 3.0;
                let is_allowed = is_closed(from) || is_closed(to) && !layer.has_forbidden;
                let highest = self.cost_at(from).max(self.cost_at(to));
                let walk = Walk { cost: f64::from(length * highest), highest };
                (is_short && is_allowed && self.walls.is_clear(from, to, radius)).then_some(walk)
            }),
            Layer::Polygons(layer) => {
                let may_pass =
                    || layer.forbidden.is_clear(from, to, radius) || layer.forbidden.contains(from);
                (self.walls.is_clear(from, to, radius) && may_pass()).then(|| {
                    let (cost, highest) = layer.price(from, to);
                    let highest = highest.max(layer.grazed(from, to, radius));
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

    /// Avoidance takes an agent round a corner that it grazes, so sight is enough.
    fn approach(&self, from: Point, to: Point) -> Option<Point> {
        let by_cells = match self.layer {
            Layer::Grid(layer) if layer.size == 1 => {
                OnGrid { grid: &layer.grid, radius: self.radius }.approach(from, to)
            }
            _ => None,
        };
        by_cells.or_else(|| self.walls.cast(from, to).is_none().then_some(to))
    }
}
