//! What lies within a radius of a position: walls, and random points.
//!
//! These queries flood outward through the portals that touch the circle, so they see only the
//! position's own storey and its own side of each wall.

use nalgebra::Vector3;
use rand::{Rng, RngExt};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Position, Spot};
use crate::convex::{Corner, HalfPlane, Ring, WALL};
use crate::mesh::{Layer, PolygonId};
use crate::xz::{Rect, Xz, min};
use crate::{Filter, NavMesh, Point};

/// A flood of up to this many polygons allocates nothing.
const INLINE_POLYGONS: usize = 128;

/// A random point is drawn from a square, and again if it misses the circle, which it does one time in
/// five on open ground.
const MAX_DRAWS: usize = 64;

/// An edge of the mesh that an agent cannot cross. It is already moved away from the level's wall by
/// the agent's radius. With its ends as `(x, z)` pairs, the walkable side is on the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// One end, on the ground.
    pub from: Point,
    /// The other end.
    pub to: Point,
}

/// The result of [`NavMesh::nearest_wall`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearestWall {
    /// The nearest point of the wall, on the ground.
    pub point: Point,
    /// The horizontal unit vector away from the wall.
    pub normal: Vector3<f32>,
    /// The horizontal distance that the agent can move before it touches the wall.
    pub distance: f32,
}

/// An edge that stopped a flood.
struct Obstruction {
    polygon: PolygonId,
    ends: [Xz; 2],
    nearest: Xz,
}

type Flooded = SmallVec<[PolygonId; INLINE_POLYGONS]>;

impl Layer {
    /// The polygons that can be reached from `start` through portals within `radius`. `on_wall` sees
    /// each wall within the radius, and may make the radius smaller.
    fn flood(
        &self,
        start: Spot,
        mut radius: f32,
        filter: &Filter,
        mut on_wall: impl FnMut(Obstruction, &mut f32),
    ) -> Flooded {
        let mut polygons = Flooded::from_slice(&[start.polygon]);
        // Those past the inline ones, for which a linear search would be slow.
        let mut later = FxHashSet::default();
        let mut done = 0;
        while let Some(&polygon) = polygons.get(done) {
            done += 1;
            let area = self.polygon(polygon).area;
            for pair in self.ring(polygon).windows(2) {
                let ends = [pair[0].from, pair[1].from];
                let nearest = start.at.nearest_on(ends[0], ends[1]);
                if (nearest - start.at).length_squared() > radius * radius {
                    continue;
                }
                let next = pair[0].neighbour;
                if !self.is_passable(&pair[0], area, filter) {
                    on_wall(Obstruction { polygon, ends, nearest }, &mut radius);
                } else if !polygons[..polygons.len().min(INLINE_POLYGONS)].contains(&next)
                    && (polygons.len() < INLINE_POLYGONS || later.insert(next))
                {
                    polygons.push(next);
                }
            }
        }
        polygons
    }

    /// Visits the triangles that make up the parts of some polygons inside a rectangle.
    fn for_triangles(
        &self,
        polygons: &[PolygonId],
        rect: Rect,
        visit: &mut dyn FnMut(PolygonId, [Xz; 3], f32),
    ) {
        for &polygon in polygons {
            let corners =
                self.ring(polygon)[1..].iter().map(|edge| Corner { at: edge.from, line: WALL });
            let mut ring = Ring::from_iter(corners);
            for side in HalfPlane::sides_of(rect) {
                side.cut(&mut ring, WALL, 0.0);
            }
            for pair in ring.windows(2).skip(1) {
                let [a, b, c] = [ring[0].at, pair[0].at, pair[1].at];
                visit(polygon, [a, b, c], (b - a).cross(c - a).abs());
            }
        }
    }
}

impl NavMesh {
    /// Replaces the contents of `walls` with the walls and the edges of excluded areas within `radius`
    /// of a position, on its own storey. These are the segments that local avoidance needs.
    pub fn walls_near(
        &self,
        center: Position,
        radius: f32,
        filter: &Filter,
        walls: &mut Vec<Wall>,
    ) {
        walls.clear();
        if let Some((layer, spot)) = self.resolve(center, filter).filter(|_| radius >= 0.0) {
            layer.flood(spot, radius, filter, |wall, _| {
                let [from, to] = wall.ends.map(|end| layer.lift(wall.polygon, end));
                walls.push(Wall { from, to });
            });
        }
    }

    /// The nearest wall or edge of an excluded area, if one is within `radius`, which may be infinite.
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// # let mut level = Geometry::new();
    /// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
    /// # let mesh = NavMesh::bake(&level, &Settings::default())?;
    /// let filter = Filter::default();
    /// let here = mesh.locate([3.0, 0.0, 10.0], &filter).unwrap();
    /// let wall = mesh.nearest_wall(here, 10.0, &filter).unwrap();
    /// assert!((wall.distance - 2.6).abs() < 0.01); // 3 to the edge, less the radius
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "distance_to_wall")]
    pub fn nearest_wall(
        &self,
        center: Position,
        radius: f32,
        filter: &Filter,
    ) -> Option<NearestWall> {
        let (layer, spot) = self.resolve(center, filter).filter(|_| radius >= 0.0)?;
        let mut best = None;
        layer.flood(spot, radius, filter, |wall, radius| {
            *radius = wall.nearest.distance(spot.at);
            best = Some(wall);
        });
        let Obstruction { polygon, ends: [from, to], nearest } = best?;
        let distance = nearest.distance(spot.at);
        let away = if distance > layer.size.tolerance(nearest) {
            spot.at - nearest
        } else {
            (to - from).left()
        };
        let Xz { x, z } = away.unit();
        Some(NearestWall {
            point: layer.lift(polygon, nearest),
            normal: Vector3::new(x, 0.0, z),
            distance,
        })
    }

    /// A uniformly random position within a horizontal `radius`, among those that can be walked to
    /// without leaving that circle. With an infinite radius it is anywhere that can be walked to.
    /// Returns `center` if there is no other such position.
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// # use ai_navmesh::rand::SeedableRng;
    /// # let mut level = Geometry::new();
    /// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
    /// # let mesh = NavMesh::bake(&level, &Settings::default())?;
    /// let filter = Filter::default();
    /// let post = mesh.locate([10.0, 0.0, 10.0], &filter).unwrap();
    /// let stroll = mesh.random_point(post, 3.0, &filter, &mut rand_pcg::Pcg32::seed_from_u64(1));
    /// assert!((stroll.point() - post.point()).norm() <= 3.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn random_point<R: Rng + ?Sized>(
        &self,
        center: Position,
        radius: f32,
        filter: &Filter,
        rng: &mut R,
    ) -> Position {
        self.draw_point(center, radius, filter, &mut || rng.random()).unwrap_or(center)
    }

    fn draw_point(
        &self,
        center: Position,
        radius: f32,
        filter: &Filter,
        random: &mut dyn FnMut() -> f32,
    ) -> Option<Position> {
        let (layer, spot) = self.resolve(center, filter).filter(|_| radius > 0.0)?;
        let mut polygons = layer.flood(spot, radius, filter, |_, _| ());
        polygons.retain(|polygon| filter.allows(layer.polygon(*polygon).area));
        let square = Rect::at(spot.at).grown(min(radius, 1e9));
        let mut total = 0.0;
        layer.for_triangles(&polygons, square, &mut |_, _, area| total += f64::from(area));
        for _ in 0..MAX_DRAWS {
            let mut remaining = total * f64::from(random());
            let mut chosen = None;
            layer.for_triangles(&polygons, square, &mut |polygon, corners, area| {
                if remaining >= 0.0 {
                    chosen = Some((polygon, corners));
                }
                remaining -= f64::from(area);
            });
            let (polygon, [a, b, c]) = chosen?;
            // The square root makes the point uniform, since the triangle widens away from `a`.
            let at = a.lerp(b.lerp(c, random()), random().sqrt());
            if at.distance(spot.at) <= radius {
                return Some(layer.position(Spot { at, polygon }));
            }
        }
        None
    }
}
