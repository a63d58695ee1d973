//! A navigation mesh as one agent sees it. [`Ground`](crate::ground::Ground) documents the methods.
//!
//! The edges of a mesh are already moved in by the baked radius, so an agent is a point here.

use std::cell::Cell;
use std::f32::consts::TAU;

use ai_navmesh::{Filter, NavMesh, Position};
use ai_steering::vector::at_angle;

use super::{MeshLayer, MeshMap};
use crate::agent::Footing;
use crate::geometry::{distance, flat, lift, shifted};
use crate::{KINDS, Point, Vector};

/// The distance between samples of a path, in radii.
const SPACING: f32 = 2.5;
/// Two points are on one storey if their heights differ by less than this share of the baked height.
/// Storeys are at least that whole height apart, and this leaves room for the mesh's error.
const SAME_STOREY: f32 = 0.75;
/// A point within this many baked radii of the mesh is beside a wall, and not inside one. A point in
/// a corner is √2 radii away, and voxels add up to a cell.
const BESIDE: f32 = 2.0;
/// A member of a formation keeps this many radii from the edge of the mesh.
const WALL_MARGIN: f32 = 0.2;
/// When a point is far from the mesh, ground on its own storey is preferred if it is at most this
/// many times as far as the nearest ground.
const STOREY_PREFERENCE: f32 = 4.0;
/// That ground is looked for on this many circles, at this many points on each.
const PROBE_RINGS: u8 = 12;
const PROBES_A_RING: u8 = 16;

#[derive(Debug)]
pub(crate) struct MeshGround<'a> {
    pub(super) mesh: &'a NavMesh,
    pub(super) layer: &'a MeshLayer,
    pub(super) radius: f32,
    /// The agent's own position.
    own: Option<&'a Position>,
    /// The last position that was found. Most queries start there or at the agent, and so need not
    /// look for their polygon.
    recent: Cell<Option<Position>>,
}

impl MeshMap {
    #[inline]
    pub fn ground<'a>(
        &'a self,
        layer: u16,
        radius: f32,
        footing: Option<&'a Footing>,
    ) -> MeshGround<'a> {
        MeshGround {
            mesh: &self.mesh,
            layer: &self.layers[usize::from(layer)],
            radius,
            own: footing.and_then(|footing| footing.on_mesh.as_ref()),
            recent: Cell::new(None),
        }
    }
}

/// The position on the mesh that a point stands for, however far away it is. The middle of a large
/// obstacle may be nearer to the storey below than to its own, which is still preferred.
pub(super) fn snap(
    mesh: &NavMesh,
    point: Point<3>,
    filter: &Filter,
    height: f32,
) -> Option<Position> {
    if let Some(position) = mesh.locate(point, filter) {
        return Some(position);
    }
    let nearest = mesh.nearest(point, f32::INFINITY, filter)?;
    let tolerance = SAME_STOREY * height;
    let closest = distance(nearest.point(), point);
    let rise = (nearest.point().y - point.y).abs();
    // If the nearest ground is mostly to the side, the point is off the level and not above a floor.
    if rise < tolerance || rise < 0.5 * closest {
        return Some(nearest);
    }
    for ring in 0..PROBE_RINGS {
        let share = f32::from(ring) / f32::from(PROBE_RINGS - 1);
        let radius = closest * (1.0 + (STOREY_PREFERENCE - 1.0) * share);
        let probe = |index: u8| {
            let direction = at_angle(TAU * f32::from(index) / f32::from(PROBES_A_RING));
            mesh.nearest(shifted(point, direction * radius), tolerance, filter)
        };
        let gap = |position: &Position| distance(position.point(), point);
        let best = (0..PROBES_A_RING).filter_map(probe).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        if best.is_some() {
            return best;
        }
    }
    Some(nearest)
}

impl MeshGround<'_> {
    /// The position on the mesh at or near a point.
    pub(super) fn locate(&self, point: Point<3>) -> Option<Position> {
        let mut known = self.own.copied().into_iter().chain(self.recent.get());
        known.find(|position| position.point() == point).or_else(|| {
            let position = self.mesh.locate(point, &self.layer.filter)?;
            Some(self.remember(position))
        })
    }

    pub(super) fn remember(&self, position: Position) -> Position {
        self.recent.set(Some(position));
        position
    }

    pub(super) fn snap(&self, point: Point<3>) -> Option<Position> {
        self.locate(point).or_else(|| snap(self.mesh, point, &self.layer.filter, self.layer.height))
    }

    /// The position for a point that is on the mesh or beside its edge, and not inside a wall.
    pub(super) fn locate_beside(&self, point: Point<3>) -> Option<Position> {
        self.locate(point).filter(|position| self.is_beside(position.point(), point))
    }

    pub(super) fn is_beside(&self, on_mesh: Point<3>, point: Point<3>) -> bool {
        distance(flat(on_mesh), flat(point)) <= BESIDE * self.layer.radius.max(self.radius)
    }

    pub(super) fn is_same_storey(&self, a: Point<3>, b: Point<3>) -> bool {
        (a.y - b.y).abs() < SAME_STOREY * self.layer.height
    }

    /// The end of a straight walk along the surface, unless it meets an edge.
    fn walk(&self, from: Point<3>, to: Point, filter: &Filter) -> Option<Point<3>> {
        let ray = self.mesh.raycast(self.locate(from)?, lift::<3>(to, from.y), filter);
        ray.hit.is_none().then(|| self.remember(ray.end).point())
    }

    #[inline]
    pub fn spacing(&self) -> f32 {
        SPACING * self.radius
    }

    pub fn cost_at(&self, point: Point<3>) -> f32 {
        if !self.layer.has_costs {
            return 1.0;
        }
        let area = self.locate(point).and_then(|position| self.mesh.area(position));
        area.map_or(1.0, |area| self.layer.filter.cost(area))
    }

    pub fn is_solid(&self, point: Point<3>) -> bool {
        self.locate_beside(point).is_none()
    }

    pub fn is_open(&self, from: Point<3>, to: Point<3>, highest: f32) -> bool {
        if !self.layer.has_costs {
            return self.is_in_sight(from, to);
        }
        let mut filter = self.layer.filter;
        for area in (0..KINDS as u8).filter(|&area| self.layer.filter.cost(area) > highest) {
            filter = filter.excluding(area);
        }
        self.walk(from, flat(to), &filter).is_some_and(|end| self.is_same_storey(end, to))
    }

    pub fn is_in_sight(&self, from: Point<3>, to: Point<3>) -> bool {
        self.walk_to(from, flat(to)).is_some_and(|end| self.is_same_storey(end, to))
    }

    #[inline]
    pub fn is_in_range(&self, position: Point<3>, goal: Point<3>, within: f32) -> bool {
        if (flat(goal) - flat(position)).norm_squared() > within * within {
            return false;
        }
        match self.locate_beside(goal) {
            Some(on_mesh) => self.is_in_sight(position, on_mesh.point()),
            None => self.is_same_storey(position, goal),
        }
    }

    pub fn is_narrow(&self, point: Point<3>) -> bool {
        // Two agents can pass if their centres can be two radii apart.
        let width = 2.0 * self.radius;
        let filter = &self.layer.filter;
        let Some(position) = self.locate(point) else { return false };
        let Some(wall) = self.mesh.nearest_wall(position, width, filter) else { return false };
        let across = position.point() + wall.normal * (width - wall.distance);
        let opposite = self.mesh.raycast(position, across, filter).hit;
        opposite.is_some_and(|hit| hit.normal.dot(&wall.normal) < -0.5)
    }

    pub fn walk_to(&self, from: Point<3>, to: Point) -> Option<Point<3>> {
        self.walk(from, to, &self.layer.filter)
    }

    pub fn step_aside(&self, from: Point<3>, to: Point) -> Option<Point<3>> {
        self.walk_to(from, to)
    }

    pub fn slide(&self, from: Point<3>, to: Point) -> Point<3> {
        let Some(start) = self.locate(from) else { return from };
        self.mesh.move_along(start, lift::<3>(to, from.y), &self.layer.filter).point()
    }

    pub fn room_beside(&self, point: Point<3>, side: Vector, wanted: f32) -> f32 {
        let Some(position) = self.locate(point) else { return 0.0 };
        let margin = WALL_MARGIN * self.radius;
        let reach = wanted + margin;
        let ray = self.mesh.raycast(position, shifted(point, side * reach), &self.layer.filter);
        (ray.hit.map_or(1.0, |hit| hit.fraction) * reach - margin).max(0.0)
    }

    pub fn place(&self, point: Point<3>) -> Point<3> {
        self.stand(point).map_or(point, |position| position.point())
    }

    /// Where the agent stands if it is put at a point. That may be in an area that it may not enter.
    pub(super) fn stand(&self, point: Point<3>) -> Option<Position> {
        let filter = Filter::for_agent(self.layer.class.size);
        snap(self.mesh, point, &filter, self.layer.height)
    }

    /// Paths on a mesh already pass through the ends of their links.
    pub fn link_exit(&self, corner: Point<3>, _end: Point<3>) -> Point<3> {
        corner
    }

    pub fn reaches(&self, from: Point<3>, to: Point<3>) -> Option<bool> {
        let ends = self.locate(from).zip(self.locate_beside(to));
        let is_connected = ends.is_some_and(|(from, to)| self.mesh.is_reachable(from, to));
        // Connected components take no account of forbidden areas.
        if is_connected && self.layer.has_forbidden { None } else { Some(is_connected) }
    }
}
