//! ORCA's linear program: the permitted velocity closest to the preferred velocity.
//!
//! Constraints are added one at a time (Seidel, 1991). If a new constraint excludes the current
//! optimum, the new optimum lies on that constraint's boundary, which is a one-dimensional problem.

use crate::Vector;
use crate::vector::{limit, perpendicular};

/// A velocity constraint. It permits the velocities `v` for which `normal · v ≥ least`.
#[doc(alias = "ORCA line")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HalfPlane {
    /// The unit normal, which points to the permitted side.
    pub normal: Vector,
    /// The minimum component of the velocity along `normal`, in units per second.
    pub least: f32,
}

impl HalfPlane {
    /// How far `velocity` violates the constraint. The result is negative if the velocity is
    /// permitted.
    #[inline]
    pub fn shortfall(&self, velocity: Vector) -> f32 {
        self.least - self.normal.dot(&velocity)
    }
}

/// The maximum number of constraints: 8 for obstacles, and one for each neighbour.
pub(super) const MAX_PLANES: usize = 18;

/// The velocity closest to `preferred` that satisfies `max_speed` and every plane. If the program
/// is infeasible, the first `hard` planes still hold, and the largest violation of the others is
/// minimised.
#[inline]
pub(super) fn solve(
    planes: &[HalfPlane],
    hard: usize,
    preferred: Vector,
    max_speed: f32,
) -> Vector {
    let nearest = |along: Vector, low: f32, high: f32| preferred.dot(&along).max(low).min(high);
    match optimise(planes, max_speed, limit(preferred, max_speed), nearest) {
        Ok(velocity) => velocity,
        Err((failed, _)) if failed < hard => Vector::zeros(),
        Err((failed, so_far)) => minimise_violation(planes, hard, failed, so_far, max_speed),
    }
}

/// The incremental solver. `pick` chooses the optimum within the feasible interval of a boundary
/// line. If the program is infeasible, returns the index of the failing plane and the optimum
/// before it.
#[inline]
fn optimise(
    planes: &[HalfPlane],
    max_speed: f32,
    mut best: Vector,
    pick: impl Fn(Vector, f32, f32) -> f32,
) -> Result<Vector, (usize, Vector)> {
    for (index, plane) in planes.iter().enumerate() {
        if plane.shortfall(best) <= 0.0 {
            continue;
        }
        // Clip the boundary line to the speed limit, and then to each earlier plane.
        let foot = plane.normal * plane.least;
        let along = perpendicular(plane.normal);
        let half_chord_squared = max_speed * max_speed - plane.least * plane.least;
        let mut high = half_chord_squared.max(0.0).sqrt();
        let mut low = -high;
        for earlier in &planes[..index] {
            // The small bias makes a parallel plane forbid either all of the edge or none.
            let slope = earlier.normal.dot(&along);
            let slope = if slope.abs() < 1e-6 { 1e-6 } else { slope };
            let intersection = (earlier.shortfall(foot) - 1e-5 * max_speed) / slope;
            // These selects compile without branches, which would be unpredictable here.
            let from = if slope > 0.0 { intersection } else { f32::MIN };
            let to = if slope > 0.0 { f32::MAX } else { intersection };
            low = if from > low { from } else { low };
            high = if to < high { to } else { high };
        }
        if half_chord_squared < 0.0 || low > high {
            return Err((index, best));
        }
        best = foot + along * pick(along, low, high);
    }
    Ok(best)
}

/// The fallback for an infeasible program: minimises the largest violation of the soft planes,
/// starting from the plane `failed`.
fn minimise_violation(
    planes: &[HalfPlane],
    hard: usize,
    failed: usize,
    mut best: Vector,
    max_speed: f32,
) -> Vector {
    let mut worst = 0.0;
    let mut bisectors = [HalfPlane::default(); MAX_PLANES];
    bisectors[..hard].copy_from_slice(&planes[..hard]);
    for (index, plane) in planes.iter().enumerate().skip(failed) {
        if plane.shortfall(best) <= worst {
            continue;
        }
        // Satisfy this plane as far as possible, while no earlier plane is violated by more. Each
        // earlier plane contributes the bisector on which the two violations are equal.
        let mut count = hard;
        for earlier in &planes[hard..index] {
            let difference = earlier.normal - plane.normal;
            let square = difference.dot(&difference);
            let scale = 1.0 / square.sqrt();
            let least = (earlier.least - plane.least) * scale;
            bisectors[count] = HalfPlane { normal: difference * scale, least };
            count += usize::from(square > 1e-10);
        }
        let furthest =
            |along: Vector, low, high| if along.dot(&plane.normal) > 0.0 { high } else { low };
        best = optimise(&bisectors[..count], max_speed, plane.normal * max_speed, furthest)
            .unwrap_or(best);
        worst = plane.shortfall(best);
    }
    best
}

/// A short list of planes that needs no allocation.
#[derive(Default)]
pub(super) struct Planes {
    list: [HalfPlane; MAX_PLANES],
    count: usize,
}

impl Planes {
    /// The maximum number of obstacle planes. The rest of the list is for agents.
    const MAX_HARD: usize = 8;

    #[inline]
    pub fn as_slice(&self) -> &[HalfPlane] {
        &self.list[..self.count]
    }

    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub fn extend(&mut self, planes: impl IntoIterator<Item = HalfPlane>) {
        let mut count = self.count;
        for plane in planes {
            self.list[count] = plane;
            count += 1;
        }
        self.count = count;
    }

    /// Adds the plane that keeps an agent off a surface `gap` away for `seconds`. Beyond
    /// [`MAX_HARD`](Self::MAX_HARD) planes, only the tightest are kept.
    #[inline]
    pub fn push_surface(&mut self, gap: f32, normal: Vector, seconds: f32) {
        let plane = HalfPlane { normal, least: -gap.max(0.0) / seconds };
        if self.count < Self::MAX_HARD {
            return self.extend([plane]);
        }
        let loosest = self.list[..self.count].iter_mut().min_by(|a, b| a.least.total_cmp(&b.least));
        if let Some(loosest) = loosest.filter(|loosest| loosest.least < plane.least) {
            *loosest = plane;
        }
    }
}
