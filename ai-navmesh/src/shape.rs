//! The shapes of obstacles and area volumes.

use std::f32::consts::PI;
use std::sync::Arc;

use crate::convex::{HalfPlane, cyclic_pairs};
use crate::error::{check_coordinates, check_limit, check_number};
use crate::xz::{Rect, Xz, max, min};
use crate::{Bounds, Error};

/// The most corners of a convex shape's outline.
const MAX_CORNERS: usize = 256;

/// An upright prism: a convex outline between two heights. The mesh checks a shape when it is added.
///
/// ```
/// use ai_navmesh::Shape;
///
/// let chest = Shape::cuboid([4.0, 0.5, 2.0], [1.0, 0.5, 0.5], 0.3);
/// let barrel = Shape::cylinder([7.0, 0.0, 2.0], 0.5, 1.2);
/// let rock = Shape::convex([[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [1.0, 1.5, 2.0]]);
/// assert_eq!(barrel.bounds().max.y, 1.2);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shape {
    /// The outline is the convex hull of these, grown by `radius`.
    points: Arc<[Xz]>,
    radius: f32,
    bottom: f32,
    top: f32,
}

impl Shape {
    /// A box that is turned by `yaw` radians about the y axis, by the right-hand rule.
    #[doc(alias = "box")]
    pub fn cuboid(
        center: impl Into<[f32; 3]>,
        half_extents: impl Into<[f32; 3]>,
        yaw: f32,
    ) -> Self {
        let center = center.into();
        let [half_x, half_y, half_z] = half_extents.into().map(f32::abs);
        let x_axis = Xz::new(libm::cosf(yaw), -libm::sinf(yaw));
        let corner = |[x, z]: [f32; 2]| {
            Xz::of(center) + x_axis * (x * half_x) + x_axis.left() * (z * half_z)
        };
        let points = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner).into();
        Self { points, radius: 0.0, bottom: center[1] - half_y, top: center[1] + half_y }
    }

    /// An upright cylinder that stands on `base_center`.
    pub fn cylinder(base_center: impl Into<[f32; 3]>, radius: f32, height: f32) -> Self {
        let base = base_center.into();
        Self { points: [Xz::of(base)].into(), radius, bottom: base[1], top: base[1] + height }
    }

    /// The convex hull of some points seen from above, from the lowest of them to the highest.
    pub fn convex(points: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Self {
        Self::hull_of(&Vec::from_iter(points.into_iter().map(Into::into)))
    }

    fn hull_of(points: &[[f32; 3]]) -> Self {
        // A point that is not finite is kept, so that adding the shape reports it.
        if let Some(&point) = points.iter().find(|point| !point.iter().all(|x| x.is_finite())) {
            return Self::cylinder(point, 0.0, 0.0);
        }
        let heights = points.iter().map(|point| point[1]);
        Self {
            points: convex_hull(points.iter().copied().map(Xz::of).collect()).into(),
            radius: 0.0,
            bottom: heights.clone().fold(f32::MAX, min),
            top: heights.fold(f32::MIN, max),
        }
    }

    /// The box around the shape, before it is widened by any agent's radius.
    pub fn bounds(&self) -> Bounds {
        let rect = Rect::around(self.points.iter().copied());
        Bounds::prism(rect.grown(self.radius), self.bottom, self.top)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.points.is_empty() {
            return Err(Error::EmptyShape);
        }
        check_limit("corners in a convex shape", self.points.len(), MAX_CORNERS)?;
        for point in self.points.iter() {
            check_coordinates("a shape's coordinate", &[point.x, point.z])?;
        }
        check_coordinates("a shape's coordinate", &[self.bottom, self.top])?;
        let is_valid = (0.0..=1e9).contains(&self.radius);
        check_number("a shape's radius", self.radius, is_valid, "from 0 to 1e9")?;
        let height = self.top - self.bottom;
        check_number("a shape's height", height, height >= 0.0, "at least 0")
    }

    /// How far [`widened`](Self::widened) can reach past the bounds. Tangents that are 45° apart meet
    /// 8.3% outside their arc.
    pub(crate) fn overhang(&self, margin: f32) -> f32 {
        margin + 0.09 * (self.radius + margin)
    }

    /// The half-planes that bound the outline once it is grown by `margin`. Arcs become tangents
    /// that stray from them by about `error`. The long sides come first, so that cutting along
    /// the half-planes in order leaves only small pieces at the corners.
    pub(crate) fn widened(&self, margin: f32, error: f32) -> Vec<HalfPlane> {
        let radius = self.radius + margin;
        let tangent =
            |corner: Xz, normal: Xz| HalfPlane { point: corner + normal * radius, normal };
        let mut sides = Vec::new();
        for (a, b) in cyclic_pairs(&self.points).filter(|(a, b)| a != b) {
            sides.push((b, (a - b).left().unit()));
        }
        if sides.is_empty() {
            let axes = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
            sides.extend(axes.map(|[x, z]| (self.points[0], Xz::new(x, z))));
        }
        let mut planes = Vec::from_iter(sides.iter().map(|&(end, normal)| tangent(end, normal)));

        let max_turn = (2.0 * libm::acosf(radius / (radius + error))).clamp(PI / 32.0, PI / 4.0);
        for ((corner, normal), (_, next)) in cyclic_pairs(&sides) {
            let turn = libm::acosf(normal.dot(next).clamp(-1.0, 1.0));
            let steps = libm::ceilf(turn / max_turn - 0.01);
            for step in 1..steps as u32 {
                let (sin, cos) = libm::sincosf(turn * step as f32 / steps);
                planes.push(tangent(corner, normal * cos + normal.left() * sin));
            }
        }
        planes
    }
}

/// Andrew's monotone chain algorithm. The hull winds counter-clockwise.
fn convex_hull(mut points: Vec<Xz>) -> Vec<Xz> {
    points.sort_unstable_by(|a, b| {
        (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.z + 0.0).total_cmp(&(b.z + 0.0)))
    });
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull: Vec<Xz> = Vec::new();
    for _half in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b - a).cross(point - a) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}
