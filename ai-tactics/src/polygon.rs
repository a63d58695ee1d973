//! The visibility polygon of a vision cone, by an angular sweep.

use std::f64::consts::TAU;

use nalgebra::Vector2;

use crate::error::{NON_NEGATIVE, SIGNED};
use crate::saved::Scratch;
use crate::{Point, geometry};

/// The largest angle between two points of an arc. The chord is within 0.1% of the radius.
const ARC_STEP: f64 = TAU / 72.0;
/// Sweep angles that are closer than this are merged, which removes slivers at shared corners.
const MIN_ANGLE: f64 = 1e-9;

/// The region that can be seen from a point, within a cone and among wall segments. Use it to draw
/// vision cones and lights.
///
/// The cone is cut into wedges at every end and crossing of a wall. Within a wedge one wall is the
/// nearest throughout, so one ray finds it. Walls may touch, cross and overlap. For a 3D game, pass
/// the walls of one storey in horizontal coordinates.
///
/// ```
/// let mut cone = ai_tactics::VisibilityPolygon::new();
/// let walls = [[[4.0, -9.0], [4.0, 9.0]]];
/// cone.compute([0.0, 0.0], [1.0, 0.0], 1.5, 10.0, walls);
/// assert!(cone.outline().iter().all(|point| point.x < 4.001));
/// assert!(cone.triangles().count() > 0); // fill these
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "VisionCone")]
pub struct VisibilityPolygon {
    eye: Point<2>,
    outline: Vec<Point<2>>,
    scratch: Scratch<Sweep>,
}

/// The sweep works in a frame with the eye at zero and the cone's first edge along x.
#[derive(Default)]
struct Sweep {
    walls: Vec<Wall>,
    /// The borders of the wedges, in ascending order.
    angles: Vec<f64>,
    wedges: Vec<Wedge>,
}

/// A wall within range. It runs counter-clockwise round the eye.
#[derive(Clone, Copy)]
struct Wall {
    start: Vector2<f64>,
    end: Vector2<f64>,
}

/// A ray through the middle of a wedge, and the nearest wall that it has hit.
struct Wedge {
    direction: Vector2<f64>,
    distance: f64,
    wall: Option<Wall>,
}

fn direction(angle: f64) -> Vector2<f64> {
    let (sine, cosine) = libm::sincos(angle);
    Vector2::new(cosine, sine)
}

/// The angle of a vector, from 0 to 2π.
fn angle_of(vector: Vector2<f64>) -> f64 {
    let angle = libm::atan2(vector.y, vector.x);
    if angle < 0.0 { angle + TAU } else { angle }
}

fn cross(a: Vector2<f64>, b: Vector2<f64>) -> f64 {
    a.x * b.y - a.y * b.x
}

impl Wall {
    /// The part of a segment that is within `range` of the eye, unless it is seen edge-on.
    fn clipped(a: Vector2<f64>, b: Vector2<f64>, range: f64) -> Option<Self> {
        let (start, end) = if cross(a, b) > 0.0 { (a, b) } else { (b, a) };
        let along = end - start;
        let length_squared = along.dot(&along);
        let area = cross(start, end);
        let discriminant = range * range * length_squared - area * area;
        if !(area > 0.0 && discriminant > 0.0) {
            return None;
        }
        let nearest = -start.dot(&along) / length_squared;
        let half_chord = discriminant.sqrt() / length_squared;
        let enters = nearest - half_chord;
        let leaves = nearest + half_chord;
        (enters < 1.0 && leaves > 0.0).then(|| Self {
            start: if enters > 0.0 { start + along * enters } else { start },
            end: if leaves < 1.0 { start + along * leaves } else { end },
        })
    }

    /// The distance along a ray from the eye to the wall's line.
    fn distance(&self, direction: Vector2<f64>) -> f64 {
        cross(self.start, self.end) / cross(direction, self.end - self.start)
    }

    /// The point where two walls cross, if they do.
    fn crossing(&self, other: &Self) -> Option<Vector2<f64>> {
        let along = self.end - self.start;
        let other_along = other.end - other.start;
        let denominator = cross(along, other_along);
        let here = cross(other.start - self.start, other_along) / denominator;
        let there = cross(other.start - self.start, along) / denominator;
        (here > 0.0 && here < 1.0 && there > 0.0 && there < 1.0).then(|| self.start + along * here)
    }

    fn min_x(&self) -> f64 {
        self.start.x.min(self.end.x)
    }
}

impl Sweep {
    /// Cuts the cone into wedges, and finds the nearest wall in each.
    fn run(&mut self, width: f64, range: f64) {
        let Self { walls, angles, wedges } = self;
        let steps = (width / ARC_STEP) as u32 + 1;
        angles.clear();
        angles.extend((0..=steps).map(|step| width * (f64::from(step) / f64::from(steps))));
        // With the walls sorted by x, each needs testing only against those that overlap it in x.
        walls.sort_unstable_by(|a, b| a.min_x().total_cmp(&b.min_x()));
        for (index, wall) in walls.iter().enumerate() {
            let max_x = wall.start.x.max(wall.end.x);
            let others = walls[index + 1..].iter().take_while(|other| other.min_x() <= max_x);
            let crossings = others.filter_map(|other| wall.crossing(other));
            let corners = crossings.chain([wall.start, wall.end]);
            angles.extend(corners.map(angle_of).filter(|&angle| angle < width));
        }
        angles.sort_unstable_by(f64::total_cmp);
        angles.dedup_by(|later, earlier| *later - *earlier < MIN_ANGLE);

        wedges.clear();
        wedges.extend(angles.windows(2).map(|pair| Wedge {
            direction: direction(0.5 * (pair[0] + pair[1])),
            distance: range,
            wall: None,
        }));
        let count = wedges.len();
        let wedge_from = |corner: Vector2<f64>| {
            let corner_angle = angle_of(corner) - MIN_ANGLE;
            angles.partition_point(|&angle| angle < corner_angle).min(count)
        };
        for wall in walls.iter() {
            let first = wedge_from(wall.start);
            let end = wedge_from(wall.end);
            // A wall that crosses the cone's first edge covers wedges at both ends of the list.
            let wraps = wall.start.y < 0.0 && wall.end.y >= 0.0;
            let spans = if wraps { [first..count, 0..end] } else { [first..end, 0..0] };
            for index in spans.into_iter().flatten() {
                let wedge = &mut wedges[index];
                let distance = wall.distance(wedge.direction);
                if distance >= 0.0 && distance < wedge.distance {
                    wedge.distance = distance;
                    wedge.wall = Some(*wall);
                }
            }
        }
    }
}

impl VisibilityPolygon {
    /// An empty polygon.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the region seen from `eye`. `angle` is the cone's full width in radians, up to 2π.
    ///
    /// The polygon is empty if `facing` has no length or an argument is NaN or out of range. A wall
    /// with a NaN coordinate blocks nothing.
    pub fn compute<P: Into<[f32; 2]>>(
        &mut self,
        eye: impl Into<[f32; 2]>,
        facing: impl Into<[f32; 2]>,
        angle: f32,
        range: f32,
        walls: impl IntoIterator<Item = [P; 2]>,
    ) {
        let eye = eye.into();
        // Most walls of a level are far away, and are dropped here, where the test is inlined.
        let is_near = |[a, b]: &[[f32; 2]; 2]| {
            (0..2).all(|axis| {
                a[axis].min(b[axis]) <= eye[axis] + range
                    && a[axis].max(b[axis]) >= eye[axis] - range
            })
        };
        let mut walls = walls.into_iter().map(|wall| wall.map(Into::into)).filter(is_near);
        self.sweep(eye, facing.into(), angle, range, &mut walls);
    }

    fn sweep(
        &mut self,
        eye: [f32; 2],
        facing: [f32; 2],
        angle: f32,
        range: f32,
        walls: &mut dyn Iterator<Item = [[f32; 2]; 2]>,
    ) {
        self.eye = eye.into();
        self.outline.clear();
        let is_valid = angle > 0.0
            && NON_NEGATIVE.contains(&range)
            && eye.iter().all(|coordinate| SIGNED.contains(coordinate));
        let Some(facing) = geometry::normalized(facing).filter(|_| is_valid) else { return };
        let widen = |vector: [f32; 2]| Vector2::from(vector.map(f64::from));
        let range = f64::from(range);
        let width = f64::from(angle).min(TAU);
        let eye = widen(eye);
        let x_axis = direction(angle_of(widen(facing)) - 0.5 * width);
        let y_axis = Vector2::new(-x_axis.y, x_axis.x);
        let to_local = |point: [f32; 2]| {
            let offset = widen(point) - eye;
            Vector2::new(offset.dot(&x_axis), offset.dot(&y_axis))
        };

        let sweep = &mut *self.scratch;
        sweep.walls.clear();
        sweep
            .walls
            .extend(walls.filter_map(|[a, b]| Wall::clipped(to_local(a), to_local(b), range)));
        sweep.run(width, range);

        // Neighbouring wedges that end on the same wall form one edge of the outline.
        let ends = |wedge: &Wedge| wedge.wall.map(|wall| [wall.start, wall.end]);
        let mut first = 0;
        for run in sweep.wedges.chunk_by(|a, b| a.wall.is_some() && ends(a) == ends(b)) {
            for border in [first, first + run.len()] {
                let ray = direction(sweep.angles[border]);
                let distance =
                    run[0].wall.map_or(range, |wall| wall.distance(ray).abs().min(range));
                let point = eye + (x_axis * ray.x + y_axis * ray.y) * distance;
                self.outline.push([point.x as f32, point.y as f32].into());
            }
            first += run.len();
        }
        self.outline.dedup();
    }

    /// The far boundary of the region, in order of increasing angle. It does not include the eye.
    pub fn outline(&self) -> &[Point<2>] {
        &self.outline
    }

    /// The region as a fan of triangles that start at the eye.
    pub fn triangles(&self) -> impl Iterator<Item = [Point<2>; 3]> {
        self.outline.windows(2).map(|pair| [self.eye, pair[0], pair[1]])
    }
}
