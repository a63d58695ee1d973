//! Obstacles, their validation, and their inflation by the agent radius (the Minkowski sum with a
//! circle).

use std::f64::consts::TAU;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::lattice::{Frame, LatticePoint, bounds, orient, sides, to_f64};
use super::{Point, SceneSettings};

/// A shape that agents cannot enter.
///
/// ```
/// use ai_pathing::polygons::Obstacle;
///
/// let crate_box = Obstacle::rectangle([0.0, 0.0], [2.0, 1.0]);
/// let rock = Obstacle::polygon([[4.0, 0.0], [6.0, 0.0], [5.0, 2.0]]);
/// let tree = Obstacle::circle([9.0, 1.0], 0.5);
/// assert!(crate_box.contains([1.0, 0.5]) && rock.contains([5.0, 1.0]) && tree.contains([9.0, 1.2]));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Obstacle {
    /// A simple polygon, with its corners in either winding order. It may be concave, but must not
    /// cross itself.
    Polygon(Vec<Point>),
    /// A circle, which paths treat as the regular polygon that circumscribes it.
    Circle {
        /// The centre, in world units.
        centre: Point,
        /// The radius, in world units. Finite and above zero.
        radius: f32,
    },
}

impl Obstacle {
    /// A polygon from its corners.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::Polygon(corners.into_iter().map(|corner| corner.into().into()).collect())
    }

    /// An axis-aligned rectangle from two opposite corners.
    pub fn rectangle(one: impl Into<[f32; 2]>, other: impl Into<[f32; 2]>) -> Self {
        let [x1, y1] = one.into();
        let [x2, y2] = other.into();
        Self::polygon([[x1, y1], [x2, y1], [x2, y2], [x1, y2]])
    }

    /// A circle from its centre and radius.
    pub fn circle(centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::Circle { centre: centre.into().into(), radius }
    }

    /// A copy of the obstacle, translated by an offset.
    #[must_use]
    pub fn moved(&self, by: impl Into<[f32; 2]>) -> Self {
        let by = nalgebra::Vector2::from(by.into());
        match self {
            Self::Polygon(corners) => {
                Self::Polygon(corners.iter().map(|corner| corner + by).collect())
            }
            &Self::Circle { centre, radius } => Self::Circle { centre: centre + by, radius },
        }
    }

    /// Whether a point is inside the obstacle. For a point exactly on its edge, either answer is
    /// possible.
    pub fn contains(&self, point: impl Into<[f32; 2]>) -> bool {
        let point = Point::from(point.into());
        match self {
            Self::Circle { centre, radius } => (point - centre).norm() < *radius,
            Self::Polygon(corners) => {
                // The even-odd rule, with a ray toward +x.
                let [x, y] = to_f64(point);
                let edges = sides(corners).map(|(a, b)| (to_f64(a), to_f64(b)));
                let crossed = edges.filter(|(a, b)| {
                    (a[1] > y) != (b[1] > y)
                        && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
                });
                crossed.count() % 2 == 1
            }
        }
    }

    pub(super) fn bounds(&self) -> [[f64; 2]; 2] {
        match *self {
            Self::Polygon(ref corners) => bounds(corners.iter().copied().map(to_f64)),
            Self::Circle { centre, radius } => {
                // The circumscribed polygon reaches at most √2 radii, when it is a square.
                [-1.5, 1.5].map(|reach| to_f64(centre).map(|x| x + reach * f64::from(radius)))
            }
        }
    }

    pub(super) fn corner_count(&self, settings: &SceneSettings) -> usize {
        if let Self::Polygon(corners) = self { corners.len() } else { settings.circle_sides.into() }
    }

    /// Describes what makes the obstacle invalid, if anything does.
    pub(super) fn defect(&self) -> Option<String> {
        let corners = match self {
            Self::Circle { centre, radius } => {
                let is_valid =
                    centre.iter().all(|x| x.is_finite()) && radius.is_normal() && *radius > 0.0;
                return (!is_valid).then(|| {
                    format!("cannot have its centre at {centre} and a radius of {radius}")
                });
            }
            Self::Polygon(corners) => corners,
        };
        if let Some(number) =
            corners.iter().position(|corner| corner.iter().any(|x| !x.is_finite()))
        {
            return Some(format!(
                "has a corner that is not finite: number {number} is {}",
                corners[number]
            ));
        }
        let frame = Frame::new(self.bounds(), 0.0);
        let ring: Vec<LatticePoint> =
            corners.iter().filter_map(|&corner| frame.lattice_point(to_f64(corner))).collect();
        // A polygon crosses itself exactly if the area that it covers differs from its signed area.
        let covered: i128 = fill(std::slice::from_ref(&ring), FillRule::NonZero)
            .iter()
            .map(|ring| double_area(ring))
            .sum();
        match covered {
            0 => Some("has no area".into()),
            _ if covered != double_area(&ring).abs() => Some("crosses itself".into()),
            _ => None,
        }
    }

    /// The obstacle's outline on the lattice, inflated by the agent radius, with the free side on
    /// its left. For a boundary the free side is the inside.
    ///
    /// The outline may cross itself at concave corners, but only within the area that it covers.
    pub(super) fn outline(
        &self,
        is_boundary: bool,
        settings: &SceneSettings,
        frame: &Frame,
    ) -> Vec<LatticePoint> {
        // Slightly more than the radius, so that rounding a corner to an `f32` cannot bring it
        // nearer.
        let radius = f64::from(settings.radius);
        let clearance = if radius > 0.0 { radius + frame.grain } else { 0.0 };
        let angle_step = TAU / f64::from(settings.circle_sides);
        let mut corners: Vec<[f64; 2]> = match *self {
            Self::Polygon(ref corners) => corners.iter().copied().map(to_f64).collect(),
            Self::Circle { centre, radius } => {
                let circumradius =
                    (f64::from(radius) + clearance + frame.grain) / libm::cos(angle_step / 2.0);
                let angles =
                    (0..settings.circle_sides).map(|index| -angle_step * (f64::from(index) + 0.5));
                let corners: Vec<_> =
                    angles.map(|angle| polar(to_f64(centre), angle, circumradius)).collect();
                return frame.ring(&corners);
            }
        };
        let is_anticlockwise = double_area(&Frame::new(self.bounds(), 0.0).ring(&corners)) > 0;
        if is_anticlockwise != is_boundary {
            corners.reverse();
        }
        if clearance == 0.0 {
            return frame.ring(&corners);
        }
        frame.ring(&offset_left(&corners, clearance, angle_step))
    }
}

/// The point at an angle and a distance from `centre`.
fn polar(centre: [f64; 2], angle: f64, distance: f64) -> [f64; 2] {
    [centre[0] + distance * libm::cos(angle), centre[1] + distance * libm::sin(angle)]
}

/// Moves each side of a polygon to its left by `clearance`, and rounds the convex corners in steps
/// of at most `angle_step`.
fn offset_left(corners: &[[f64; 2]], clearance: f64, angle_step: f64) -> Vec<[f64; 2]> {
    let edges: Vec<_> = sides(corners).filter(|(a, b)| a != b).collect();
    let mut ring = Vec::new();
    for ((before, corner), (_, after)) in sides(&edges) {
        let incoming = [corner[0] - before[0], corner[1] - before[1]];
        let outgoing = [after[0] - corner[0], after[1] - corner[1]];
        let cross = incoming[0] * outgoing[1] - incoming[1] * outgoing[0];
        let dot = incoming[0] * outgoing[0] + incoming[1] * outgoing[1];
        let normal = libm::atan2(incoming[0], -incoming[1]);
        let turn = libm::atan2(cross.abs(), dot);
        if cross > 0.0 {
            // A concave corner. Passing through the corner itself keeps the strips of both sides
            // whole where they overlap.
            ring.extend([
                polar(corner, normal, clearance),
                corner,
                polar(corner, normal + turn, clearance),
            ]);
            continue;
        }
        // A convex corner. The pieces are tangent to the arc, so none is nearer than the clearance.
        let pieces = libm::ceil(turn / angle_step - 1e-6).max(1.0);
        let circumradius = clearance / libm::cos(turn / pieces / 2.0);
        for piece in 0..pieces as u32 {
            ring.push(polar(
                corner,
                normal - turn * (f64::from(piece) + 0.5) / pieces,
                circumradius,
            ));
        }
    }
    ring
}

/// Twice a polygon's signed area, by the shoelace formula.
fn double_area(ring: &[LatticePoint]) -> i128 {
    sides(ring).map(|(a, b)| i128::from(orient([0, 0], a, b))).sum()
}

/// The outline of the area that `rings` cover under a fill rule. The resulting rings have that area
/// on their left, and meet only at their corners.
pub(super) fn fill(rings: &[Vec<LatticePoint>], rule: FillRule) -> Vec<Vec<LatticePoint>> {
    let rings: Vec<Vec<IntPoint<i32>>> =
        rings.iter().map(|ring| ring.iter().map(|&[x, y]| IntPoint::new(x, y)).collect()).collect();
    let mut overlay = Overlay::from_subj_custom(
        &rings,
        IntOverlayOptions::keep_output_points(),
        Default::default(),
    );
    let shapes = overlay.overlay(OverlayRule::Subject, rule);
    shapes
        .into_iter()
        .flatten()
        .map(|ring| ring.into_iter().map(|point| [point.x, point.y]).collect())
        .collect()
}
