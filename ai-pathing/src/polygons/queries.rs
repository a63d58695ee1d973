//! Questions about a scene that need no search. They all see walls as its agents do: moved out by the
//! radius.

use nalgebra::Vector2;

use super::exact::wide;
use super::mesh::next;
use super::{Point, Scene};
use crate::Hit;

impl Scene {
    /// Whether an agent can stand at a point. On a wall's very edge, it can.
    pub fn is_free(&self, point: impl Into<[f32; 2]>) -> bool {
        self.world.free_spot(point.into().into()).is_some()
    }

    /// The point itself if it is free, or else the nearest that is. `None` if nothing is free, or if
    /// the point is not finite.
    pub fn nearest_free(&self, point: impl Into<[f32; 2]>) -> Option<Point> {
        let point = Point::from(point.into());
        if self.is_free(point) {
            Some(point)
        } else {
            self.world.nearest_on_wall(point, None).map(|spot| self.world.frame.point(spot))
        }
    }

    /// Whether an agent can walk straight from one point to the other. The answer is the same from
    /// either end.
    pub fn line_of_sight(&self, a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> bool {
        let [a, b] = [a.into(), b.into()].map(|point| self.world.snapped_spot(point.into()));
        a.zip(b).is_some_and(|(a, b)| self.world.cast(a, b).is_none())
    }

    /// Whether a path can still be walked. Call it after an edit.
    pub fn path_holds(&self, points: &[Point]) -> bool {
        points
            .first()
            .into_iter()
            .chain(points)
            .zip(points)
            .all(|(&a, &b)| self.line_of_sight(a, b))
    }

    /// The first wall between two points, if any. A ray that starts in a wall, or has an end that is
    /// not finite, hits at once.
    pub fn raycast(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<Hit> {
        let (from, to, world) = (Point::from(from.into()), Point::from(to.into()), &self.world);
        let (a, b) = (wide(from), wide(to));
        let along = |share: f64| [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share);
        // A long ray is cut to a length that still leaves the scene, and is on the lattice.
        let share = (0.7 * f64::from(1 << 30)
            / world.frame.scale
            / (b[0] - a[0]).abs().max((b[1] - a[1]).abs()))
        .min(1.0);
        let Some((start, end)) =
            world.free_spot(from).zip(world.frame.spot(if share < 1.0 { along(share) } else { b }))
        else {
            return Some(Hit { point: from, normal: Vector2::zeros(), fraction: 0.0 });
        };
        let (wall, fraction) = world.cast(start, end)?;
        let [tail, head] =
            [wall, next(wall)].map(|edge| Vector2::from(world.mesh.spot(edge).map(f64::from)));
        let normal = Vector2::new(tail.y - head.y, head.x - tail.x).normalize().cast();
        Some(Hit {
            point: along(fraction * share).map(|x| x as f32).into(),
            normal,
            fraction: (fraction * share) as f32,
        })
    }

    /// For a debug view: the walls that bound the free space.
    pub fn walls(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        let world = &self.world;
        world
            .mesh
            .walls
            .iter()
            .map(|&wall| [wall, next(wall)].map(|edge| world.frame.point(world.mesh.spot(edge))))
    }

    /// For a debug view: the visibility graph, which holds only the lines that a taut path can use.
    pub fn sight_lines(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        let world = &self.world;
        world
            .links()
            .into_iter()
            .map(|(a, b, _)| [a, b].map(|corner| world.frame.point(world.corner(corner))))
    }

    /// The memory that the graph and the routes hold, in bytes, roughly.
    pub fn memory(&self) -> usize {
        let graph: usize = self
            .world
            .neighbours
            .iter()
            .map(|others| size_of_val(others) + 4 * others.capacity())
            .sum();
        graph
            + 2 * size_of_val(&self.world.mesh.edges[..])
            + self.routes.as_ref().map_or(0, |routes| routes.memory())
    }
}
