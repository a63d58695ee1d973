//! Keeping off water, rock and the world's edge: by looking ahead and, failing that, by sliding.

use ai_steering::flock::Boid;
use ai_steering::vector::{length, perpendicular, unit};
use ai_steering::{Point, Vector};

use super::{DT, Land};

/// The radius that an animal keeps clear of water and rock.
const BODY: f32 = 0.25;
/// A contact with a rock has ended once it is this far away again.
pub const CONTACT: f32 = 0.3;
/// It looks for obstacles over this share of its sight when at top speed.
const LOOK_AHEAD: f32 = 0.27;
/// It keeps this share of its sight away from them, if it can.
const BERTH: f32 = 0.08;

/// Looks along the heading, no further than `most`, and turns along whatever is in the way.
#[inline(always)]
pub fn avoid(land: &Land, me: &Boid, most: impl FnOnce() -> f32) -> Option<Vector> {
    let clear = land.surely_clear(me.position, BODY + LOOK_AHEAD * me.sight);
    (!clear).then(|| feel(land, me, most()))
}

/// The look advances by the clearance at each point, so open ground costs one step.
fn feel(land: &Land, me: &Boid, most: f32) -> Vector {
    let (effort, mut gap) =
        (length(me.velocity) / me.max_speed, land.clearance(me.position) - BODY);
    let (range, berth) = ((LOOK_AHEAD * me.sight * effort).min(most), (BERTH * me.sight).min(most));
    if gap >= range.max(berth) || berth <= 0.0 {
        return Vector::zeros();
    }
    let (heading, mut push, mut along) = (unit(me.velocity), Vector::zeros(), 0.0);
    if gap < berth {
        let nearness = 1.0 - gap.max(0.0) / berth;
        push = land.outward(me.position) * (6.0 * nearness * nearness);
    }
    loop {
        along += gap.max(0.2);
        if along >= range {
            return push;
        }
        let point = me.position + heading * along;
        gap = land.clearance(point) - BODY;
        if gap < 0.2 {
            let (out, side) = (unit(land.outward(point)), perpendicular(heading));
            let side = if side.dot(&out) < 0.0 { -side } else { side };
            return push + (side + out * 0.5) * (5.0 * effort * (1.0 - along / range));
        }
    }
}

/// Where a tick's step ends, and its gap from rock if it comes near an obstacle. An animal slides
/// along what it meets, and scrambles out of ground that has been painted over it.
#[inline(always)]
pub fn walk(land: &Land, me: &Boid) -> (Point, f32) {
    let to = land.confine(me.position + me.velocity * DT);
    if land.surely_clear(to, BODY + CONTACT) {
        return (to, CONTACT);
    }
    let gap = land.obstacles.at(to) - BODY;
    if gap >= 0.0 {
        return (to, gap);
    }
    let out = land.confine(to + unit(land.obstacles.slope(to)) * (-gap).min(0.2));
    let better = land.obstacles.at(out) >= land.obstacles.at(me.position).min(0.8 * BODY);
    (if better { out } else { me.position }, land.crags.at(to) - BODY)
}
