//! Going round a nearby obstacle, in the manner of TangentBug (Kamon, Rimon and Rivlin, 1998).
//!
//! When the straight line to the target is blocked, the agent turns its aim to the left until it
//! clears the obstacle, and likewise to the right, and takes the corner that promises the shorter
//! walk. That is how a crowd finds a doorway. If neither corner is near, it walks to the spot on
//! the wall opposite its target, and needs a path.

use super::member::{Detour, Member, Side};
use crate::obstacles::Piece;
use crate::vector::{cross, direction, length, limit, perpendicular};
use crate::{Obstacles, Point, Vector};

/// How far ahead an agent notices an obstacle, in radii.
const LOOK_AHEAD: f32 = 10.0;
/// The same for an agent on a route, which has been planned round the obstacles already.
const LED_LOOK_AHEAD: f32 = 2.0;
/// The furthest corner that it walks to, in radii.
const MAX_DETOUR: f32 = 40.0;
/// The most edges and circles that it turns past on one side.
const MAX_PIECES: usize = 12;
/// The most corners that it looks ahead when it compares the two sides.
const MAX_CORNERS: usize = 4;
/// A walk is blocked if the disc would overlap a surface by more than a tenth of its radius.
/// Avoidance deals with less, and an agent that touches a wall can still look along it.
const FIT: f32 = 0.9;
/// The other side must promise a walk this many radii shorter before an agent changes sides.
const HYSTERESIS: f32 = 3.0;

/// Where an agent heads in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Course {
    /// A unit vector, or zero if it stands still.
    pub heading: Vector,
    /// How far it can go before it has to stop.
    pub distance: f32,
    /// How far it goes straight: to the corner, or else to the target.
    pub straight: f32,
    pub detour: Option<Detour>,
    /// Whether a wall is in the way, with no corner near enough to go round.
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
    /// The course to its target.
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
            is_led: self.ordered_speed.is_some(),
        };
        // An agent on a detour looks further, so that it does not lose sight of the obstacle.
        let radii = match self.detour {
            _ if disc.is_led => LED_LOOK_AHEAD,
            Some(_) => MAX_DETOUR,
            None => LOOK_AHEAD,
        };
        let walk = limit(offset, radii * disc.radius);
        let is_covered = |point| self.clearing.covers(point, FIT * disc.radius);
        if is_covered(disc.position) && is_covered(disc.position + walk) {
            return Course::along(offset);
        }
        match disc.first_in_way(walk) {
            Some(piece) => disc.go_round(piece, self.detour),
            None => Course::along(offset),
        }
    }
}

/// An agent at its own position, or at one that it imagines.
#[derive(Clone, Copy)]
struct Disc<'a> {
    obstacles: &'a Obstacles,
    position: Point,
    radius: f32,
    target: Point,
    /// Whether the target is a point on a route, from which it must not turn back.
    is_led: bool,
}

impl Disc<'_> {
    fn go_round(&self, piece: Piece, old: Option<Detour>) -> Course {
        // It thinks again only when its corner changes.
        if let Some(old) = old
            && let Some(tangent) = self.corner(piece, old.side)
            && tangent.corner == old.corner
        {
            return self.course_by(tangent, old.side);
        }
        let mut best = None;
        let mut shortest = f32::INFINITY;
        // Right comes first, so that a tie agrees with keeping right.
        for side in [Side::Right, Side::Left] {
            let Some(tangent) = self.corner(piece, side) else { continue };
            if self.is_led && tangent.heading.dot(&(self.target - self.position)) <= 0.0 {
                continue;
            }
            let bonus = if old.is_some_and(|old| old.side == side) { HYSTERESIS } else { 0.0 };
            let cost = self.walk_length(tangent, side) - bonus * self.radius;
            if cost < shortest {
                shortest = cost;
                best = Some(self.course_by(tangent, side));
            }
        }
        best.unwrap_or_else(|| {
            if self.is_led {
                return Course::along(self.target - self.position);
            }
            let (gap, normal) = piece.gap(self.position);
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

    /// Estimates the walk to the target by this corner and the next few on the same side.
    fn walk_length(mut self, mut tangent: Tangent, side: Side) -> f32 {
        let mut walked = 0.0;
        for _ in 0..MAX_CORNERS {
            // From a radius past the corner, the next edge can be seen.
            let leg = tangent.distance + self.radius;
            walked += leg;
            self.position += tangent.heading * leg;
            let onward = limit(self.target - self.position, LOOK_AHEAD * self.radius);
            match self.first_in_way(onward).and_then(|piece| self.corner(piece, side)) {
                Some(next) => tangent = next,
                None => break,
            }
        }
        walked + length(self.target - self.position)
    }

    /// The first corner on one side that it can walk straight to, if there is one nearby.
    fn corner(&self, mut piece: Piece, side: Side) -> Option<Tangent> {
        let sign = side.sign();
        let straight = self.target - self.position;
        for _ in 0..MAX_PIECES {
            let [a, b] = [piece.a, piece.b].map(|end| self.tangent(end, piece.radius, sign));
            let (a, b) = (a?, b?);
            // The end that lies further to that side, as seen from the agent.
            let ends = [piece.a, piece.b].map(|end| end - self.position);
            let spread = sign * cross(ends[0], ends[1]);
            let is_edge_on = spread.abs() < self.radius * length(piece.b - piece.a) * FIT;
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
                Some(next) => piece = next,
                None => return Some(tangent),
            }
        }
        None
    }

    /// The walk that just touches a disc, passing to its left if `sign` is 1 and its right if -1.
    fn tangent(&self, centre: Point, radius: f32, sign: f32) -> Option<Tangent> {
        let to_centre = centre - self.position;
        let reach = radius + self.radius;
        let distance = (to_centre.dot(&to_centre) - reach * reach).max(0.0).sqrt();
        let heading = direction(to_centre * distance + perpendicular(to_centre) * (sign * reach))?;
        Some(Tangent { heading, distance, corner: centre })
    }

    /// The nearest piece that it would run into on a straight walk.
    #[inline]
    fn first_in_way(&self, walk: Vector) -> Option<Piece> {
        self.obstacles.first_in_way(self.position, walk, FIT * self.radius)
    }
}

/// A straight walk to the point where the agent touches a corner.
#[derive(Clone, Copy)]
struct Tangent {
    heading: Vector,
    distance: f32,
    corner: Point,
}
