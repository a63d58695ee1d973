//! The allowed velocity nearest to a wanted one: a linear program in the plane, solved by adding
//! one constraint at a time.

use crate::Vector;
use crate::vector::{limit, perpendicular};

/// The velocities whose part along `normal` is at least `least`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HalfPlane {
    /// A unit vector into the allowed side.
    pub normal: Vector,
    /// In units a second.
    pub least: f32,
}

impl HalfPlane {
    /// How far `velocity` lies on the forbidden side; negative if it is allowed.
    #[inline]
    pub fn shortfall(&self, velocity: Vector) -> f32 {
        self.least - self.normal.dot(&velocity)
    }
}

/// The most planes in one program.
pub(super) const MAX_PLANES: usize = 18;

/// The velocity within `top` speed and all the planes that is nearest to `wanted`. If there is
/// none, the first `hard` planes are kept and the worst shortfall of the rest is made least.
#[inline]
pub(super) fn solve(planes: &[HalfPlane], hard: usize, wanted: Vector, top: f32) -> Vector {
    let nearest = |along: Vector, low: f32, high: f32| wanted.dot(&along).max(low).min(high);
    match optimise(planes, top, limit(wanted, top), nearest) {
        Ok(velocity) => velocity,
        Err((failed, _)) if failed < hard => Vector::zeros(),
        Err((failed, so_far)) => least_bad(planes, hard, failed, so_far, top),
    }
}

/// Whenever a plane forbids the best so far, the new best is on its edge: `pick` chooses it from
/// the stretch that the earlier planes allow. Fails with the plane that leaves none.
#[inline]
fn optimise(
    planes: &[HalfPlane],
    top: f32,
    mut best: Vector,
    pick: impl Fn(Vector, f32, f32) -> f32,
) -> Result<Vector, (usize, Vector)> {
    for (index, plane) in planes.iter().enumerate() {
        if plane.shortfall(best) <= 0.0 {
            continue;
        }
        let (foot, along) = (plane.normal * plane.least, perpendicular(plane.normal));
        let room = top * top - plane.least * plane.least;
        let mut high = room.max(0.0).sqrt();
        let mut low = -high;
        for earlier in &planes[..index] {
            // The small bias makes a parallel plane forbid either all of the edge or none.
            let slope = earlier.normal.dot(&along);
            let slope = if slope.abs() < 1e-6 { 1e-6 } else { slope };
            let meets = (earlier.shortfall(foot) - 1e-5 * top) / slope;
            let (from, to) = if slope > 0.0 { (meets, f32::MAX) } else { (f32::MIN, meets) };
            low = if from > low { from } else { low };
            high = if to < high { to } else { high };
        }
        if room < 0.0 || low > high {
            return Err((index, best));
        }
        best = foot + along * pick(along, low, high);
    }
    Ok(best)
}

fn least_bad(
    planes: &[HalfPlane],
    hard: usize,
    failed: usize,
    mut best: Vector,
    top: f32,
) -> Vector {
    let (mut worst, mut bisectors) = (0.0, [HalfPlane::default(); MAX_PLANES]);
    bisectors[..hard].copy_from_slice(&planes[..hard]);
    for (index, plane) in planes.iter().enumerate().skip(failed) {
        if plane.shortfall(best) <= worst {
            continue;
        }
        // Go as far into this plane as is possible while no earlier one falls shorter.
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
        best = optimise(&bisectors[..count], top, plane.normal * top, furthest).unwrap_or(best);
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
    /// The most obstacle planes; the rest of the room is for agents.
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

    /// Adds the plane that keeps an agent off a surface `gap` away for `seconds`. Past
    /// [`MAX_HARD`](Self::MAX_HARD) of them, the tightest are kept.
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
