//! Spatial queries that need no search. They all see the walls as the scene's agents do: inflated
//! by the radius.

use nalgebra::Vector2;

use super::lattice::to_f64;
use super::visibility_graph::Nodes;
use super::{Point, Scene};
use crate::{Hit, Path, unlimited};

impl Scene {
    /// Whether a point is walkable for an agent of the scene's radius. A point exactly on the edge
    /// of an inflated wall is.
    #[doc(alias("is_walkable"))]
    pub fn is_free(&self, point: impl Into<[f32; 2]>) -> bool {
        self.geometry.locate_free(point.into().into()).is_some()
    }

    /// The point itself if it is free, or else the nearest free point. `None` if the scene has no
    /// free space, or the point is not finite.
    ///
    /// ```
    /// use ai_pathing::polygons::Scene;
    ///
    /// let yard = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    /// let scene = Scene::new(yard, [], Default::default())?;
    /// assert_eq!(scene.nearest_free([12.0, 5.0]), Some([10.0, 5.0].into()));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    #[doc(alias("closest_point"))]
    pub fn nearest_free(&self, point: impl Into<[f32; 2]>) -> Option<Point> {
        let point = Point::from(point.into());
        if self.is_free(point) {
            return Some(point);
        }
        let geometry = &self.geometry;
        let projection = geometry.mesh.nearest_wall(
            geometry.frame.far_lattice_point(point)?,
            f64::INFINITY,
            &mut unlimited(),
            |_| true,
        )?;
        Some(geometry.frame.world_point(geometry.mesh.free_coords_beside(projection)))
    }

    /// Whether a path leads from one free point to another, on foot or through links. It compares
    /// connected regions, which every edit keeps up to date, and does not search.
    pub fn reaches(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> bool {
        let geometry = &self.geometry;
        let [from, to] =
            [from.into(), to.into()].map(|point| geometry.locate_snapped(point.into()));
        from.zip(to).is_some_and(|(from, to)| {
            self.link_edges
                .reachable(geometry, from, |is_reached| geometry.mesh.regions(to).any(is_reached))
        })
    }

    /// Whether an agent can move straight from one point to the other. The answer is the same from
    /// either end.
    pub fn line_of_sight(&self, a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> bool {
        let [a, b] = [a.into(), b.into()].map(|point| self.geometry.locate_snapped(point.into()));
        a.zip(b).is_some_and(|(a, b)| self.geometry.mesh.cast(a, b.coords).is_none())
    }

    /// Whether a path is still valid. Call it after an edit, to decide whether to replan. Each leg
    /// must be clear, or join the ends of a usable link.
    ///
    /// ```
    /// use ai_pathing::polygons::{Obstacle, Scene};
    ///
    /// let yard = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    /// let mut scene = Scene::new(yard, [], Default::default())?;
    /// let path = [[1.0, 5.0], [9.0, 5.0]];
    /// assert!(scene.path_holds(&path));
    /// scene.add(Obstacle::circle([5.0, 5.0], 1.0))?;
    /// assert!(!scene.path_holds(&path));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    #[doc(alias = "is_path_valid")]
    pub fn path_holds(&self, points: &[impl Into<[f32; 2]> + Copy]) -> bool {
        points.first().is_none_or(|&start| self.is_free(start))
            && points.windows(2).all(|leg| {
                let ends = [leg[0], leg[1]].map(|end| Point::from(end.into()));
                self.leg_is_clear(ends[0], ends[1])
                    || self.link_edges.list.iter().any(|edge| edge.points == ends)
            })
    }

    /// Like [`path_holds`](Self::path_holds), for a path that names its links. Each of those links
    /// must still be usable, and every other leg must be clear.
    pub fn can_follow(&self, path: Path<'_, Point>) -> bool {
        let mut crossings = path.links.iter().peekable();
        let holds = |(index, leg): (usize, &[Point])| {
            let Some(crossing) = crossings.next_if(|crossing| crossing.leg == index) else {
                return self.leg_is_clear(leg[0], leg[1]);
            };
            let mut link_edges = self.link_edges.list.iter();
            link_edges.any(|edge| edge.id == crossing.link && edge.points == leg)
        };
        path.points.first().is_none_or(|&start| self.is_free(start))
            && path.points.windows(2).enumerate().all(holds)
    }

    /// Whether a leg is clear, or would be if its ends had not been rounded to `f32`. Rounding can
    /// move a leg that follows a slanting wall slightly into that wall.
    fn leg_is_clear(&self, from: Point, to: Point) -> bool {
        if self.line_of_sight(from, to) {
            return true;
        }
        let geometry = &self.geometry;
        let ends = [from, to].map(|end| Vector2::from(to_f64(end)));
        let margin = geometry.frame.tolerance() / geometry.frame.scale;
        let Some(along) = (ends[1] - ends[0]).try_normalize(0.0).map(|unit| unit * margin) else {
            return false;
        };
        if (ends[1] - ends[0]).norm() <= 4.0 * margin {
            return self.is_free(from) && self.is_free(to);
        }
        // Pull each end in by the margin, and try it shifted by the margin to the left and to the
        // right.
        let across = Vector2::new(-along.y, along.x);
        let [starts, finishes] = [ends[0] + along, ends[1] - along].map(|end| {
            [end + across, end - across].map(|end| geometry.frame.lattice_point(end.into()))
        });
        let starts = starts.into_iter().flatten().filter_map(|start| geometry.mesh.locate(start));
        starts.filter(|&start| geometry.mesh.regions(start).next().is_some()).any(|start| {
            finishes.iter().flatten().any(|&finish| geometry.mesh.cast(start, finish).is_none())
        })
    }

    /// The first wall between two points, if any. A ray that starts in a wall, or has an end that
    /// is not finite, hits at its start.
    ///
    /// ```
    /// use ai_pathing::polygons::Scene;
    ///
    /// let yard = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    /// let scene = Scene::new(yard, [], Default::default())?;
    /// let hit = scene.raycast([5.0, 4.0], [15.0, 4.0]).unwrap();
    /// assert_eq!(hit.fraction, 0.5);
    /// assert_eq!(hit.normal.x, -1.0);
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn raycast(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<Hit> {
        let geometry = &self.geometry;
        let from = Point::from(from.into());
        let a = to_f64(from);
        let b = to_f64(Point::from(to.into()));
        let point_at = |fraction: f64| [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * fraction);
        // A long ray is shortened to 0.7 × 2³⁰ lattice units. That still leaves the scene, which
        // spans at most 2²⁹, and its end stays within the lattice.
        let extent = (b[0] - a[0]).abs().max((b[1] - a[1]).abs());
        let kept = (0.7 * f64::from(1 << 30) / geometry.frame.scale / extent).min(1.0);
        let end = geometry.frame.lattice_point(if kept < 1.0 { point_at(kept) } else { b });
        let Some((start, end)) = geometry.locate_free(from).zip(end) else {
            return Some(Hit { point: from, normal: Vector2::zeros(), fraction: 0.0 });
        };
        let hit = geometry.mesh.cast(start, end)?;
        let [tail, head] =
            geometry.mesh.ends(hit.wall).map(|end| Vector2::from(end.map(f64::from)));
        let normal = Vector2::new(tail.y - head.y, head.x - tail.x).normalize().cast();
        let fraction = hit.fraction * kept;
        Some(Hit {
            point: point_at(fraction).map(|x| x as f32).into(),
            normal,
            fraction: fraction as f32,
        })
    }

    /// For a debug view: the inflated walls, sorted by their coordinates. The free space is to the
    /// left of each.
    pub fn walls(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        let geometry = &self.geometry;
        let mut walls: Vec<_> =
            geometry.mesh.walls().map(|wall| geometry.mesh.ends(wall)).collect();
        walls.sort_unstable();
        walls.into_iter().map(|ends| ends.map(|end| geometry.frame.world_point(end)))
    }

    /// For a debug view: the edges of the reduced visibility graph, which has only those that a
    /// taut path can use. They are computed as they are read.
    pub fn sight_lines(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        let geometry = &self.geometry;
        let nodes = Nodes::new(&geometry.mesh);
        (0..nodes.corners.len() as u32).flat_map(move |node| {
            let point = |node: u32| geometry.frame.world_point(nodes.corners[node as usize].at);
            let edges = nodes.edges_from(&geometry.mesh, node);
            edges.into_iter().map(|edge| edge.ends.map(point)).collect::<Vec<_>>()
        })
    }

    /// The approximate memory that the mesh and the hub labels use, in bytes.
    pub fn memory(&self) -> usize {
        self.geometry.memory() + self.labels.as_ref().map_or(0, |labels| labels.memory())
    }
}
