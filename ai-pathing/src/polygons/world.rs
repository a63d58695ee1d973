//! Everything that is worked out from a scene's shapes: the mesh, and the visibility graph on it.

use i_overlay::core::fill_rule::FillRule;

use super::exact::{Frame, Spot, bounds, distance, wide};
use super::locate::Buckets;
use super::mesh::Mesh;
use super::shapes::fill;
use super::{Obstacle, Point, SceneSettings};
use crate::Error;
use crate::error::check_limit;
use crate::hubs::Link;

const MAX_LINKS: usize = 10_000_000;

#[derive(Clone, Debug)]
pub(super) struct World {
    pub frame: Frame,
    pub mesh: Mesh,
    buckets: Buckets,
    /// For each corner, those that a taut path can go on to.
    pub neighbours: Vec<Vec<u32>>,
    pub fingerprint: u64,
}

impl World {
    pub fn new<'a>(
        boundary: &'a Obstacle,
        obstacles: impl Iterator<Item = &'a Obstacle> + Clone,
        settings: &SceneSettings,
    ) -> Result<Self, Error> {
        let radius = f64::from(settings.radius);
        let frame = Frame::new(
            bounds(obstacles.clone().chain([boundary]).flat_map(Obstacle::bounds)),
            radius,
        );
        // A hair more than the radius, so that rounding a corner to an `f32` cannot bring it nearer.
        let clearance = if radius > 0.0 { radius + frame.grain } else { 0.0 };
        let mut rings = vec![boundary.outline(true, clearance, settings, &frame)];
        rings
            .extend(obstacles.map(|obstacle| obstacle.outline(false, clearance, settings, &frame)));
        let mesh = Mesh::new(&fill(&rings, FillRule::Positive))?;

        let mut hash = xxhash_rust::xxh3::Xxh3::with_seed(frame.scale.to_bits());
        let origin = frame.point([0, 0]);
        let numbers = mesh
            .edges
            .iter()
            .flat_map(|edge| edge.from.map(i32::cast_unsigned))
            .chain([origin.x.to_bits(), origin.y.to_bits()]);
        numbers.for_each(|number| hash.update(&number.to_le_bytes()));

        let neighbours = join_corners(&mesh)?;
        Ok(Self {
            frame,
            buckets: Buckets::new(&mesh),
            mesh,
            neighbours,
            fingerprint: hash.digest(),
        })
    }

    #[inline]
    pub fn corner(&self, corner: u32) -> Spot {
        self.mesh.corners[corner as usize].at
    }

    /// Each line of the graph once, with its length on the lattice.
    pub fn links(&self) -> Vec<Link> {
        let pairs =
            (0..).zip(&self.neighbours).flat_map(|(a, others)| others.iter().map(move |&b| (a, b)));
        pairs
            .filter(|(a, b)| a < b)
            .map(|(a, b)| (a, b, distance(self.corner(a), self.corner(b))))
            .collect()
    }

    #[inline]
    pub fn locate(&self, spot: Spot) -> impl Iterator<Item = u32> + '_ {
        self.buckets.locate(&self.mesh, spot)
    }

    /// The free spot for a point. One that is inside a wall by no more than rounding counts as on it.
    #[inline]
    pub fn free_spot(&self, point: Point) -> Option<Spot> {
        let spot = self.frame.spot(wide(point))?;
        if self.locate(spot).next().is_some() {
            return Some(spot);
        }
        let slack = 3.0 * self.frame.grain * self.frame.scale + 2.0;
        self.mesh
            .nearest_on_wall(spot.map(f64::from), None)
            .filter(|nearest| nearest.1 <= slack)
            .map(|nearest| nearest.0)
    }

    /// [`free_spot`](Self::free_spot), but the corner itself for a point that is one rounded to `f32`,
    /// so that a path's own points see each other.
    pub fn snapped_spot(&self, point: Point) -> Option<Spot> {
        let spot = self.free_spot(point)?;
        let mut vertices =
            self.buckets.listed(spot).iter().flat_map(|&triangle| self.mesh.triangle(triangle));
        Some(vertices.find(|&vertex| self.frame.point(vertex) == point).unwrap_or(spot))
    }

    /// The point of `region`'s walls, or of any, that is nearest to `point`.
    pub fn nearest_on_wall(&self, point: Point, region: Option<u32>) -> Option<Spot> {
        let finite = point.iter().all(|x| x.is_finite());
        self.mesh
            .nearest_on_wall(self.frame.unrounded(wide(point)), region)
            .filter(|_| finite)
            .map(|nearest| nearest.0)
    }

    /// Where the segment from a free spot stops, as [`Mesh::cast`] gives it.
    #[inline]
    pub fn cast(&self, from: Spot, to: Spot) -> Option<(u32, f64)> {
        // From a point where obstacles touch, it may set out on either side.
        let mut farthest: Option<(u32, f64)> = None;
        for triangle in self.locate(from) {
            let hit = self.mesh.cast(from, triangle, to)?;
            farthest = farthest.filter(|best| best.1 >= hit.1).or(Some(hit));
        }
        farthest
    }

    /// Adds the corners that a free spot sees and grazes, with their distances.
    #[inline]
    pub fn link(
        &self,
        spot: Spot,
        windows: &mut Vec<super::sight::Window>,
        links: &mut Vec<(u32, f64)>,
    ) {
        self.mesh.look(
            spot,
            self.locate(spot),
            windows,
            |_, _| true,
            |corner| links.push((corner, distance(spot, self.corner(corner)))),
        );
    }
}

/// For each corner, the others to which a line grazes at both ends.
fn join_corners(mesh: &Mesh) -> Result<Vec<Vec<u32>>, Error> {
    let mut neighbours = vec![Vec::new(); mesh.corners.len()];
    let (mut windows, mut seen, mut total) = (Vec::new(), Vec::new(), 0);
    for (number, corner) in (0..).zip(&mesh.corners) {
        // Each line is found from its lesser end. The directions that lead to lesser spots are a convex
        // range, and so are those that do not graze, so two rays in either have nothing between them.
        let wanted = |right: Spot, left: Spot| {
            right.max(left) > corner.at
                && (corner.is_grazed_from(right) || corner.is_grazed_from(left))
        };
        mesh.look(
            corner.at,
            mesh.fan(corner.edge).map(|edge| edge / 3),
            &mut windows,
            wanted,
            |other| {
                let at = mesh.corners[other as usize].at;
                seen.extend((at > corner.at && corner.is_grazed_from(at)).then_some(other));
            },
        );
        seen.sort_unstable();
        seen.dedup();
        total += seen.len();
        check_limit("lines of sight between corners", total, MAX_LINKS)?;
        for other in seen.drain(..) {
            neighbours[number as usize].push(other);
            neighbours[other as usize].push(number);
        }
    }
    Ok(neighbours)
}
