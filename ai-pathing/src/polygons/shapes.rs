//! Obstacles as they are given, and the outline of the free space that they leave.

use std::f64::consts::TAU;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::exact::{Frame, Spot, bounds, side, sides, wide};
use super::{Point, SceneSettings};

/// Something that cannot be walked through.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Obstacle {
    /// A ring of corners in either order. It may be concave, but must not cross itself.
    Polygon(Vec<Point>),
    /// A disc, which paths treat as a regular polygon that just encloses it.
    Circle {
        /// Its middle.
        centre: Point,
        /// Above zero.
        radius: f32,
    },
}

impl Obstacle {
    /// A polygon from its corners.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::Polygon(corners.into_iter().map(|corner| corner.into().into()).collect())
    }

    /// An upright box from two opposite corners.
    pub fn rectangle(one: impl Into<[f32; 2]>, other: impl Into<[f32; 2]>) -> Self {
        let ([a, b], [c, d]) = (one.into(), other.into());
        Self::polygon([[a, b], [c, b], [c, d], [a, d]])
    }

    /// A disc.
    pub fn circle(centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::Circle { centre: centre.into().into(), radius }
    }

    /// The same obstacle somewhere else.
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

    /// Whether a point is inside it. On its very edge the answer may be either.
    pub fn contains(&self, point: impl Into<[f32; 2]>) -> bool {
        let point = Point::from(point.into());
        match self {
            Self::Circle { centre, radius } => (point - centre).norm() < *radius,
            Self::Polygon(corners) => {
                let ([x, y], edges) =
                    (wide(point), sides(corners).map(|(a, b)| (wide(a), wide(b))));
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
            Self::Polygon(ref corners) => bounds(corners.iter().copied().map(wide)),
            Self::Circle { centre, radius } => {
                [-1.5, 1.5].map(|reach| wide(centre).map(|x| x + reach * f64::from(radius)))
            }
        }
    }

    pub(super) fn corner_count(&self, settings: &SceneSettings) -> usize {
        if let Self::Polygon(corners) = self { corners.len() } else { settings.circle_sides.into() }
    }

    /// What is wrong with it, if anything.
    pub(super) fn fault(&self) -> Option<String> {
        let corners = match self {
            Self::Circle { centre, radius } => {
                let sound =
                    centre.iter().all(|x| x.is_finite()) && radius.is_normal() && *radius > 0.0;
                return (!sound).then(|| {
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
        let ring: Vec<Spot> =
            corners.iter().filter_map(|&corner| frame.spot(wide(corner))).collect();
        // Where a ring crosses itself, some of what it covers counts twice or against the rest.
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

    /// Its ring with the free side on the left, moved out by the radius. For a `boundary` the free
    /// side is the inside. The ring may cross itself where it is concave, but only within what it covers.
    pub(super) fn outline(
        &self,
        boundary: bool,
        settings: &SceneSettings,
        frame: &Frame,
    ) -> Vec<Spot> {
        // A hair more than the radius, so that rounding a corner to an `f32` cannot bring it nearer.
        let radius = f64::from(settings.radius);
        let clearance = if radius > 0.0 { radius + frame.grain } else { 0.0 };
        let step = TAU / f64::from(settings.circle_sides);
        let mut ring = Vec::new();
        let mut add = |at: [f64; 2], angle: f64, reach: f64| {
            ring.push([at[0] + reach * libm::cos(angle), at[1] + reach * libm::sin(angle)]);
        };
        let mut corners: Vec<[f64; 2]> = match *self {
            Self::Polygon(ref corners) => corners.iter().copied().map(wide).collect(),
            Self::Circle { centre, radius } => {
                let reach = (f64::from(radius) + clearance + frame.grain) / libm::cos(step / 2.0);
                (0..settings.circle_sides)
                    .for_each(|corner| add(wide(centre), -step * (f64::from(corner) + 0.5), reach));
                return frame.ring(&ring);
            }
        };
        if (double_area(&Frame::new(self.bounds(), 0.0).ring(&corners)) > 0) != boundary {
            corners.reverse();
        }
        if clearance == 0.0 {
            return frame.ring(&corners);
        }
        let edges: Vec<_> = sides(&corners).filter(|(a, b)| a != b).collect();
        for ((before, at), (_, after)) in sides(&edges) {
            let (incoming, outgoing) =
                ([at[0] - before[0], at[1] - before[1]], [after[0] - at[0], after[1] - at[1]]);
            let (cross, dot) = (
                incoming[0] * outgoing[1] - incoming[1] * outgoing[0],
                incoming[0] * outgoing[0] + incoming[1] * outgoing[1],
            );
            let (normal, turn) =
                (libm::atan2(incoming[0], -incoming[1]), libm::atan2(cross.abs(), dot));
            if cross > 0.0 {
                // Passing through the corner itself keeps the two sides' strips whole where they overlap.
                [(normal, clearance), (0.0, 0.0), (normal + turn, clearance)]
                    .into_iter()
                    .for_each(|(angle, reach)| add(at, angle, reach));
            } else {
                // Tangents to the arc, so that no part of the ring is nearer than the clearance.
                let count = libm::ceil(turn / step - 1e-6).max(1.0);
                let reach = clearance / libm::cos(turn / count / 2.0);
                (0..count as u32).for_each(|piece| {
                    add(at, normal - turn * (f64::from(piece) + 0.5) / count, reach)
                });
            }
        }
        frame.ring(&ring)
    }
}

fn double_area(ring: &[Spot]) -> i128 {
    sides(ring).map(|(a, b)| i128::from(side([0, 0], a, b))).sum()
}

/// The outline of what `rings` cover under a rule, as rings that have it on their left and that meet
/// only at their corners.
pub(super) fn fill(rings: &[Vec<Spot>], rule: FillRule) -> Vec<Vec<Spot>> {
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
