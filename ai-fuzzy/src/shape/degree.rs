//! The arithmetic of shapes: degrees, inverses and breakpoints.

use std::f64::consts::TAU;

use super::{Lower, Shape};
use crate::norm::{max, min};

/// Any set with at most two straight flanks, in a form that needs no division and no branch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trapezoid {
    corners: [f64; 4],
    rise: f64,
    fall: f64,
}

impl Trapezoid {
    fn new(corners: [f32; 4]) -> Self {
        let [a, mut b, mut c, d] = corners.map(f64::from);
        // A flank that is infinitely long is level.
        (b, c) = (if a.is_finite() { b } else { a }, if d.is_finite() { c } else { d });
        let slope = |run: f64| 1.0 / max(f64::MIN_POSITIVE, run);
        Self { corners: [a, b, c, d], rise: slope(b - a), fall: slope(d - c) }
    }

    #[inline(always)]
    pub fn degree(&self, x: f64) -> f64 {
        let [a, b, c, d] = self.corners;
        let left = if x < b { (x - a) * self.rise } else { 1.0 };
        let right = if x > c { (d - x) * self.fall } else { 1.0 };
        max(0.0, min(1.0, min(left, right)))
    }
}

fn gaussian(x: f64, mean: f32, deviation: f32) -> f64 {
    let z = (x - f64::from(mean)) / f64::from(deviation);
    libm::exp(-0.5 * z * z)
}

fn sigmoid(x: f64, centre: f32, slope: f32) -> f64 {
    1.0 / (1.0 + libm::exp(-f64::from(slope) * (x - f64::from(centre))))
}

/// Two parabolas that rise from 0 at `zero` to 1 at `one`.
#[inline]
fn smooth(x: f64, zero: f64, one: f64) -> f64 {
    if x >= one {
        return 1.0;
    }
    let t = max(0.0, (x - zero) / (one - zero));
    if t <= 0.5 { 2.0 * t * t } else { 1.0 - 2.0 * (1.0 - t) * (1.0 - t) }
}

/// `base`, which is not negative, to any power. Small whole powers are by squaring.
fn power(mut base: f64, exponent: f64) -> f64 {
    let mut whole = exponent as u8;
    if f64::from(whole) != exponent {
        return libm::exp(exponent * libm::log(base));
    }
    let mut result = 1.0;
    while whole > 0 {
        result *= if whole % 2 == 1 { base } else { 1.0 };
        (base, whole) = (base * base, whole / 2);
    }
    result
}

/// The height of the unit circle at a distance `inset` from its edge, and 1 past its centre.
fn circle(inset: f64) -> f64 {
    let inset = min(1.0, max(0.0, inset));
    (inset * (2.0 - inset)).sqrt()
}

pub(crate) fn through_points(points: &[[f32; 2]], x: f64) -> f64 {
    let after = points.partition_point(|point| f64::from(point[0]) < x);
    let here = points[after..].iter().take_while(|point| f64::from(point[0]) == x);
    let wide = |point: &[f32; 2]| point.map(f64::from);
    let between = || match (points[..after].last().map(wide), points.get(after).map(wide)) {
        (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
        (one, other) => one.or(other).map_or(0.0, |point| point[1]),
    };
    here.map(|point| f64::from(point[1])).reduce(max).unwrap_or_else(between)
}

impl Shape {
    /// The degree of `x`, from 0 to 1; for a type-2 set, the upper degree. A constant's degree is
    /// that constant. A linear, function or parametric shape needs an engine, and gives 0.
    pub fn degree(&self, x: f64) -> f64 {
        let wide = f64::from;
        let degree = match *self {
            Self::Discrete(ref points) => through_points(points, x),
            Self::Gaussian(mean, deviation) => gaussian(x, mean, deviation),
            Self::GaussianProduct(a, left, b, right) => {
                gaussian(min(x, a.into()), a, left) * gaussian(max(x, b.into()), b, right)
            }
            Self::Bell(centre, width, slope) => {
                1.0 / (1.0 + power(((x - wide(centre)) / wide(width)).abs(), 2.0 * wide(slope)))
            }
            Self::Sigmoid(centre, slope) => sigmoid(x, centre, slope),
            Self::SigmoidDifference(a, left, right, b) => {
                (sigmoid(x, a, left) - sigmoid(x, b, right)).abs()
            }
            Self::SigmoidProduct(a, left, right, b) => sigmoid(x, a, left) * sigmoid(x, b, right),
            Self::SShape(a, b) => smooth(x, wide(a), wide(b)),
            Self::ZShape(a, b) => smooth(-x, -wide(b), -wide(a)),
            Self::PiShape(a, b, c, d) => {
                smooth(x, wide(a), wide(b)) * smooth(-x, -wide(d), -wide(c))
            }
            Self::Cosine(centre, width) => {
                0.5 + 0.5 * libm::cos(TAU * min(0.5, ((x - wide(centre)) / wide(width)).abs()))
            }
            Self::Spike(centre, width) => {
                libm::exp(-(10.0 * (x - wide(centre)) / wide(width)).abs())
            }
            Self::Concave(half, end) => {
                1.0 / (1.0 + max(0.0, (wide(end) - x) / (wide(end) - wide(half))))
            }
            Self::Arc(zero, one) => circle((x - wide(zero)) / (wide(one) - wide(zero))),
            Self::SemiEllipse(a, b) => {
                let across = (x - wide(a)) / (wide(b) - wide(a));
                circle(2.0 * min(across, 1.0 - across))
            }
            Self::Type2(ref footprint) => footprint.upper.degree(x),
            Self::Constant(degree) => degree.into(),
            _ => self.trapezoid().map_or(0.0, |trapezoid| trapezoid.degree(x)),
        };
        min(1.0, max(0.0, degree))
    }

    pub(crate) fn trapezoid(&self) -> Option<Trapezoid> {
        const FAR: f32 = f32::INFINITY;
        Some(Trapezoid::new(match *self {
            Self::Triangle(a, b, c) => [a, b, b, c],
            Self::Trapezoid(a, b, c, d) => [a, b, c, d],
            Self::Rectangle(a, b) => [a, a, b, b],
            Self::Ramp(zero, one) if zero < one => [zero, one, FAR, FAR],
            Self::Ramp(zero, one) => [-FAR, -FAR, one, zero],
            Self::Binary(start, toward) if start < toward => [start, start, FAR, FAR],
            Self::Binary(start, _) => [-FAR, -FAR, start, start],
            _ => return None,
        }))
    }

    /// Whether it is made of straight lines.
    pub(crate) fn is_straight(&self) -> bool {
        match self {
            Self::Type2(footprint) => match &footprint.lower {
                Lower::Shape(lower) => footprint.upper.is_straight() && lower.is_straight(),
                Lower::Lag(_) => footprint.upper.is_straight(),
            },
            _ => self.trapezoid().is_some() || matches!(self, Self::Discrete(_)),
        }
    }

    /// The one value that it stands for, if it is a constant or a singleton.
    pub(crate) fn point(&self) -> Option<f32> {
        match (self, self.trapezoid()) {
            (Self::Constant(value), _) => Some(*value),
            (_, Some(Trapezoid { corners: [a, .., d], .. })) if a == d && a.is_finite() => {
                Some(a as f32)
            }
            _ => None,
        }
    }

    /// The value whose degree is `degree`, if the shape only rises or only falls. Tsukamoto rules
    /// conclude this. A sigmoid never reaches 1, so there the answer is infinite.
    pub(crate) fn inverse(&self, degree: f64) -> Option<f64> {
        let degree = min(degree, 1.0);
        let between = |zero: f64, one: f64, t: f64| zero + (one - zero) * t;
        let eased =
            if degree <= 0.5 { (0.5 * degree).sqrt() } else { 1.0 - (0.5 - 0.5 * degree).sqrt() };
        Some(match *self {
            Self::SShape(a, b) => between(a.into(), b.into(), eased),
            Self::ZShape(a, b) => between(b.into(), a.into(), eased),
            Self::Sigmoid(centre, slope) if slope != 0.0 => {
                f64::from(centre) - libm::log(1.0 / degree - 1.0) / f64::from(slope)
            }
            Self::Concave(half, end) => between(end.into(), half.into(), 1.0 / degree - 1.0),
            Self::Arc(zero, one) => {
                between(one.into(), zero.into(), (1.0 - degree * degree).sqrt())
            }
            _ => match self.trapezoid()?.corners {
                [a, b, c, _] if a.is_finite() && c.is_infinite() => between(a, b, degree),
                [_, b, c, d] if d.is_finite() && b.is_infinite() => between(d, c, degree),
                _ => return None,
            },
        })
    }

    /// Every corner, and for a curve enough other values that no feature lies unseen between two.
    pub(crate) fn breakpoints(&self) -> Vec<f64> {
        let mut marks = Vec::new();
        self.add_breakpoints(&mut marks);
        marks.retain(|mark| mark.is_finite());
        marks
    }

    /// Adds the [breakpoints](Self::breakpoints), some of which may be infinite.
    pub(crate) fn add_breakpoints(&self, marks: &mut Vec<f64>) {
        let mut around = |centre: f32, scale: f32| {
            let steps = [-8.0, -4.0, -2.0, -1.0, 0.0, 1.0, 2.0, 4.0, 8.0];
            marks.extend(steps.map(|step| f64::from(centre) + step * f64::from(scale)));
        };
        match *self {
            Self::Gaussian(centre, width) | Self::Bell(centre, width, _) => around(centre, width),
            Self::Cosine(centre, width) | Self::Spike(centre, width) => around(centre, width / 8.0),
            Self::GaussianProduct(a, left, b, right) => {
                around(a, left);
                around(b, right);
            }
            Self::Sigmoid(centre, slope) => around(centre, 1.0 / slope),
            Self::SigmoidDifference(a, left, right, b)
            | Self::SigmoidProduct(a, left, right, b) => {
                around(a, 1.0 / left);
                around(b, 1.0 / right);
            }
            Self::Concave(half, end) => around(end, end - half),
            Self::Discrete(ref points) => marks.extend(points.iter().map(|p| f64::from(p[0]))),
            Self::SShape(a, b) | Self::ZShape(a, b) | Self::Arc(a, b) => {
                marks.extend([a, b].map(f64::from));
            }
            Self::SemiEllipse(a, b) => {
                marks.extend([a.into(), f64::from(a).midpoint(b.into()), b.into()]);
            }
            Self::PiShape(a, b, c, d) => marks.extend([a, b, c, d].map(f64::from)),
            Self::Constant(value) => marks.push(value.into()),
            Self::Type2(ref footprint) => footprint.add_breakpoints(marks),
            _ => marks.extend(self.trapezoid().iter().flat_map(|trapezoid| trapezoid.corners)),
        }
    }

    /// The range that jFuzzyLogic gives a set where the file states none: from the first corner to
    /// the last, or to where a curve is within about 0.001 of its limit.
    pub(crate) fn natural_range(&self) -> Option<[f64; 2]> {
        let around = |centre: f32, reach: f64| {
            [-1.0, 1.0].map(|side| f64::from(centre) + side * reach.abs())
        };
        let normal = |mean: f32, deviation: f32| around(mean, 4.0 * f64::from(deviation));
        let logistic = |centre: f32, slope: f32| around(centre, 9.0 / f64::from(slope));
        let range = match *self {
            Self::Gaussian(mean, deviation) => normal(mean, deviation),
            Self::GaussianProduct(a, left, b, right) => [normal(a, left)[0], normal(b, right)[1]],
            Self::Bell(centre, width, slope) => {
                around(centre, f64::from(width) * libm::pow(999.0, 0.5 / f64::from(slope)))
            }
            Self::Sigmoid(centre, slope) => logistic(centre, slope),
            Self::SigmoidDifference(a, left, right, b) => {
                let [first, second] = [logistic(a, left), logistic(b, right)];
                [first[0].min(second[0]), first[1].max(second[1])]
            }
            Self::Cosine(centre, width) => around(centre, f64::from(width) / 2.0),
            Self::Triangle(a, _, b) | Self::Trapezoid(a, .., b) if (b - a).is_finite() => {
                [a.into(), b.into()]
            }
            _ => {
                let marks = self.breakpoints().into_iter();
                [marks.clone().reduce(f64::min)?, marks.reduce(f64::max)?]
            }
        };
        range.iter().all(|end| end.is_finite()).then_some(range)
    }
}
