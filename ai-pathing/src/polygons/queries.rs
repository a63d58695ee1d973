//! Questions about a scene that need no search. They all see walls as its agents do: moved out by the
//! radius.

use nalgebra::Vector2;

use super::exact::wide;
use super::routes::Nodes;
use super::{Point, Scene};
use crate::{Hit, Path};

impl Scene {
    /// Whether an agent can stand at a point. On a wall's very edge, it can.
    pub fn is_free(&self, point: impl Into<[f32; 2]>) -> bool {
        self.world.free_place(point.into().into()).is_some()
    }

    /// The point itself if it is free, or else the nearest that is. `None` if nothing is free, or if
    /// the point is not finite.
    pub fn nearest_free(&self, point: impl Into<[f32; 2]>) -> Option<Point> {
        let point = Point::from(point.into());
        if self.is_free(point) {
            return Some(point);
        }
        let world = &self.world;
        let foot = world.mesh.nearest_wall(
            world.frame.far_spot(point)?,
            f64::INFINITY,
            &mut crate::unlimited(),
            |_| true,
        )?;
        Some(world.frame.point(world.mesh.spot_beside(foot)))
    }

    /// Whether any path leads from one free point to another, on foot or by links. It compares
    /// connected regions, which every edit keeps up to date, and does not search.
    pub fn reaches(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> bool {
        let world = &self.world;
        let [from, to] = [from.into(), to.into()].map(|point| world.snapped_place(point.into()));
        from.zip(to).is_some_and(|(from, to)| {
            self.passages
                .reachable(world, from, |is_reached| world.mesh.regions(to).any(is_reached))
        })
    }

    /// Whether an agent can walk straight from one point to the other. The answer is the same from
    /// either end.
    pub fn line_of_sight(&self, a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> bool {
        let [a, b] = [a.into(), b.into()].map(|point| self.world.snapped_place(point.into()));
        a.zip(b).is_some_and(|(a, b)| self.world.mesh.cast(a, b.spot).is_none())
    }

    /// Whether a path can still be followed: each leg is clear, or joins the ends of a link that can be
    /// taken. Call it after an edit.
    pub fn path_holds(&self, points: &[Point]) -> bool {
        let is_link =
            |leg: &[Point]| self.passages.list.iter().any(|passage| passage.points == leg);
        points.first().is_none_or(|&start| self.is_free(start))
            && points.windows(2).all(|leg| self.leg_is_clear(leg[0], leg[1]) || is_link(leg))
    }

    /// [`path_holds`](Self::path_holds), but each leg that crosses a link needs that very link, and
    /// every other leg must be clear.
    pub fn can_follow(&self, path: Path<'_, Point>) -> bool {
        let mut crossings = path.links.iter().peekable();
        let holds = |(index, leg): (usize, &[Point])| {
            let Some(crossing) = crossings.next_if(|crossing| crossing.leg == index) else {
                return self.leg_is_clear(leg[0], leg[1]);
            };
            let mut passages = self.passages.list.iter();
            passages.any(|passage| passage.id == crossing.link && passage.points == leg)
        };
        path.points.first().is_none_or(|&start| self.is_free(start))
            && path.points.windows(2).enumerate().all(holds)
    }

    /// Whether a leg is clear, or would be if its ends had not been rounded to `f32`. A path that
    /// follows a slanting wall has legs that rounding moves a hair into that wall.
    fn leg_is_clear(&self, from: Point, to: Point) -> bool {
        if self.line_of_sight(from, to) {
            return true;
        }
        let world = &self.world;
        let ends = [from, to].map(|end| Vector2::from(wide(end)));
        let hair = world.frame.slack() / world.frame.scale;
        let Some(along) = (ends[1] - ends[0]).try_normalize(0.0).map(|unit| unit * hair) else {
            return false;
        };
        if (ends[1] - ends[0]).norm() <= 4.0 * hair {
            return self.is_free(from) && self.is_free(to);
        }
        // Each end is drawn in by a hair, and tried a hair to the left and to the right.
        let across = Vector2::new(-along.y, along.x);
        let [starts, finishes] = [ends[0] + along, ends[1] - along]
            .map(|end| [end + across, end - across].map(|end| world.frame.spot(end.into())));
        let starts = starts.into_iter().flatten().filter_map(|start| world.mesh.locate(start));
        starts.filter(|&start| world.mesh.regions(start).next().is_some()).any(|start| {
            finishes.iter().flatten().any(|&finish| world.mesh.cast(start, finish).is_none())
        })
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
        let Some((start, end)) = world.free_place(from).zip(world.frame.spot(if share < 1.0 {
            along(share)
        } else {
            b
        })) else {
            return Some(Hit { point: from, normal: Vector2::zeros(), fraction: 0.0 });
        };
        let (wall, fraction) = world.mesh.cast(start, end)?;
        let [tail, head] = world.mesh.ends(wall).map(|end| Vector2::from(end.map(f64::from)));
        let normal = Vector2::new(tail.y - head.y, head.x - tail.x).normalize().cast();
        Some(Hit {
            point: along(fraction * share).map(|x| x as f32).into(),
            normal,
            fraction: (fraction * share) as f32,
        })
    }

    /// For a debug view: the walls that bound the free space, which is on their left, in order of
    /// their coordinates.
    pub fn walls(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        let world = &self.world;
        let mut walls: Vec<_> = world.mesh.walls().map(|wall| world.mesh.ends(wall)).collect();
        walls.sort_unstable();
        walls.into_iter().map(|ends| ends.map(|end| world.frame.point(end)))
    }

    /// For a debug view: the visibility graph, with only the lines that a taut path can use. It is not
    /// stored, and is worked out as it is read.
    pub fn sight_lines(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        let world = &self.world;
        let nodes = Nodes::new(&world.mesh);
        (0..nodes.corners.len() as u32).flat_map(move |node| {
            let point = |node: u32| world.frame.point(nodes.corners[node as usize].at);
            let lines = nodes.lines_from(&world.mesh, node);
            lines.into_iter().map(|(a, b, _)| [point(a), point(b)]).collect::<Vec<_>>()
        })
    }

    /// The memory that the mesh and the hub labels hold, in bytes, roughly.
    pub fn memory(&self) -> usize {
        self.world.memory() + self.routes.as_ref().map_or(0, |routes| routes.memory())
    }
}
