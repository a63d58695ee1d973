//! Detours around nearby obstacles, after TangentBug (Kamon, Rimon and Rivlin, 1998).
//!
//! When the straight line to the target is blocked, the agent sweeps its heading to the left until
//! it clears the obstacle, and likewise to the right. It takes the corner with the shorter
//! estimated path, which is how a crowd finds a doorway. If neither corner is close enough, the
//! agent moves to the point on the wall nearest to its target, and needs a path.

use super::member::{Detour, Member, Side};
use crate::obstacles::Primitive;
use crate::vector::{cross, direction, length, limit, perpendicular};
use crate::{Obstacles, Point, Vector};

/// How far ahead an agent notices an obstacle, in radii.
const LOOK_AHEAD: f32 = 10.0;
/// The look-ahead toward a waypoint. It is short because the path already avoids the obstacles.
const WAYPOINT_LOOK_AHEAD: f32 = 2.0;
/// The maximum distance to a detour's corner, in radii.
const MAX_DETOUR: f32 = 40.0;
/// The maximum number of edges and circles that the sweep passes on one side.
const MAX_PRIMITIVES: usize = 12;
/// The maximum number of corners in the estimate of one side's path length.
const MAX_CORNERS: usize = 4;
/// Sweeps use this fraction of the radius. Avoidance handles the small overlap, and an agent that
/// touches a wall can still see along it.
const SWEEP_RADIUS: f32 = 0.9;
/// An agent changes sides only if the other side's path is this many radii shorter.
const HYSTERESIS: f32 = 3.0;

/// The direction in which an agent wants to move in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Course {
    /// A unit vector, or zero if it stands still.
    pub heading: Vector,
    /// The distance until the agent has to stop.
    pub distance: f32,
    /// The distance to the detour's corner, or else to the target.
    pub straight: f32,
    pub detour: Option<Detour>,
    /// Whether a wall is in the way, with no corner close enough for a detour.
    pub is_walled_off: bool,
}

impl Course {
    #[inline]
    fn along(offset: Vector) -> Self {
        let distance = length(offset);
        let heading = if distance > 1e-18 { offset * distance.recip() } else { Vector::zeros() };
        Self { heading, distance, straight: distance, ..Self::default() }
    }
}

impl Member {
    /// The course to the member's target.
    #[inline]
    pub fn course(&self, obstacles: &Obstacles) -> Course {
        let offset = self.target - self.agent.position;
        if obstacles.is_empty() {
            return Course::along(offset);
        }
        let disc = Disc {
            obstacles,
            position: self.agent.position,
            radius: self.agent.radius,
            target: self.target,
            has_waypoint: self.ordered_speed.is_some(),
        };
        // An agent on a detour looks further, so that it does not lose sight of the obstacle.
        let radii = if disc.has_waypoint {
            WAYPOINT_LOOK_AHEAD
        } else if self.detour.is_some() {
            MAX_DETOUR
        } else {
            LOOK_AHEAD
        };
        let motion = limit(offset, radii * disc.radius);
        let is_covered = |point| self.clearance.covers(point, SWEEP_RADIUS * disc.radius);
        if is_covered(disc.position) && is_covered(disc.position + motion) {
            return Course::along(offset);
        }
        match disc.first_in_way(motion) {
            Some(primitive) => disc.detour_around(primitive, self.detour),
            None => Course::along(offset),
        }
    }
}

/// An agent at its real position, or at a hypothetical one.
#[derive(Clone, Copy)]
struct Disc<'a> {
    obstacles: &'a Obstacles,
    position: Point,
    radius: f32,
    target: Point,
    /// Whether the target is a waypoint. A detour must not turn away from a waypoint.
    has_waypoint: bool,
}

impl Disc<'_> {
    fn detour_around(&self, primitive: Primitive, old: Option<Detour>) -> Course {
        // Compare the two sides again only when the current corner changes.
        if let Some(old) = old
            && let Some(tangent) = self.corner(primitive, old.side)
            && tangent.corner == old.corner
        {
            return self.course_by(tangent, old.side);
        }
        let mut best = None;
        let mut shortest = f32::INFINITY;
        // Right comes first, so that a tie agrees with keeping right.
        for side in [Side::Right, Side::Left] {
            let Some(tangent) = self.corner(primitive, side) else { continue };
            if self.has_waypoint && tangent.heading.dot(&(self.target - self.position)) <= 0.0 {
                continue;
            }
            let bonus = if old.is_some_and(|old| old.side == side) { HYSTERESIS } else { 0.0 };
            let cost = self.path_length(tangent, side) - bonus * self.radius;
            if cost < shortest {
                shortest = cost;
                best = Some(self.course_by(tangent, side));
            }
        }
        best.unwrap_or_else(|| {
            if self.has_waypoint {
                return Course::along(self.target - self.position);
            }
            let (gap, normal) = primitive.gap(self.position);
            let offset = self.target - self.position;
            let along_wall = offset - normal * offset.dot(&normal);
            let to_wall = -normal * (gap - self.radius);
            Course { is_walled_off: true, ..Course::along(along_wall + to_wall) }
        })
    }

    fn course_by(&self, tangent: Tangent, side: Side) -> Course {
        let beyond = length(self.target - self.position - tangent.heading * tangent.distance);
        Course {
            heading: tangent.heading,
            distance: tangent.distance + beyond,
            straight: tangent.distance,
            detour: Some(Detour { side, corner: tangent.corner }),
            is_walled_off: false,
        }
    }

    /// Estimates the path length to the target by this corner and the next few on the same side.
    fn path_length(mut self, mut tangent: Tangent, side: Side) -> f32 {
        let mut walked = 0.0;
        for _ in 0..MAX_CORNERS {
            // From a radius past the corner, the next edge can be seen.
            let leg = tangent.distance + self.radius;
            walked += leg;
            self.position += tangent.heading * leg;
            let onward = limit(self.target - self.position, LOOK_AHEAD * self.radius);
            match self.first_in_way(onward).and_then(|primitive| self.corner(primitive, side)) {
                Some(next) => tangent = next,
                None => break,
            }
        }
        walked + length(self.target - self.position)
    }

    /// The first corner on one side that the agent can reach in a straight line, if there is one
    /// nearby.
    fn corner(&self, mut primitive: Primitive, side: Side) -> Option<Tangent> {
        let sign = side.sign();
        let straight = self.target - self.position;
        for _ in 0..MAX_PRIMITIVES {
            let [a, b] =
                [primitive.a, primitive.b].map(|end| self.tangent(end, primitive.radius, sign));
            let a = a?;
            let b = b?;
            // The end that lies further to that side, as seen from the agent.
            let ends = [primitive.a, primitive.b].map(|end| end - self.position);
            let spread = sign * cross(ends[0], ends[1]);
            let is_edge_on =
                spread.abs() < self.radius * length(primitive.b - primitive.a) * SWEEP_RADIUS;
            let takes_b =
                if is_edge_on { sign * cross(a.heading, b.heading) > 0.0 } else { spread > 0.0 };
            let tangent = if takes_b { b } else { a };
            let turns_back = sign * cross(straight, tangent.heading) < 0.0
                && straight.dot(&tangent.heading) < 0.0;
            if tangent.distance > MAX_DETOUR * self.radius || turns_back {
                return None;
            }
            // Going a little past the corner reveals an edge that continues from it.
            let probe = tangent.heading * (tangent.distance + 0.5 * self.radius);
            match self.first_in_way(probe) {
                Some(next) => primitive = next,
                None => return Some(tangent),
            }
        }
        None
    }

    /// The tangent that passes a disc on the left if `sign` is 1, or on the right if `sign` is -1.
    fn tangent(&self, centre: Point, radius: f32, sign: f32) -> Option<Tangent> {
        let to_centre = centre - self.position;
        let combined_radius = radius + self.radius;
        let distance =
            (to_centre.dot(&to_centre) - combined_radius * combined_radius).max(0.0).sqrt();
        let heading =
            direction(to_centre * distance + perpendicular(to_centre) * (sign * combined_radius))?;
        Some(Tangent { heading, distance, corner: centre })
    }

    /// The nearest primitive that the agent would hit during a straight motion.
    #[inline]
    fn first_in_way(&self, motion: Vector) -> Option<Primitive> {
        self.obstacles.first_in_way(self.position, motion, SWEEP_RADIUS * self.radius)
    }
}

/// A straight motion to the point where the agent touches a corner.
#[derive(Clone, Copy)]
struct Tangent {
    heading: Vector,
    distance: f32,
    corner: Point,
}
