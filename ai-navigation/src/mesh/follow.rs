//! Following a path on a navigation mesh, from corner to corner.
//!
//! The 2D follower cannot be used, since a path may pass over or under itself. Here an agent heads
//! for the furthest corner that a ray along the surface reaches. Its [`Follower`] holds only the leg.

use ai_navmesh::Position;
use ai_pathing::follow::{Follower, LOOK_AHEAD};
use ai_pathing::{Crossing, OwnedPath};
use ai_steering::vector::{nearest_on, unit};

use super::MeshGround;
use crate::Point;
use crate::geometry::{distance, flat, shifted};
use crate::ground::{Heading, Start};

/// How far outside a corner an agent aims, in radii; the first that works is used. A shortest
/// path touches the edge of the mesh, so an agent that aimed at the corner itself would stop on it before
/// it could see the next.
const CORNER_MARGINS: [f32; 2] = [0.75, 0.2];
/// An agent within this many radii of an aim point or a leg is on it. The crowd stops it nearer.
const REACHED: f32 = 0.2;
/// The most corners that one look-ahead passes, which bounds its cost.
const MAX_SKIPPED: usize = 4;

/// The part of a path that is walked before the next link, or before the end.
struct Stretch<'a> {
    /// The path's points, up to the entrance of that link.
    points: &'a [Point<3>],
    /// The index of the corner that the agent is heading for.
    next: usize,
    link: Option<Crossing>,
}

impl<'a> Stretch<'a> {
    fn of(follower: Follower, path: &'a OwnedPath<Point<3>>) -> Self {
        let leg = follower.leg();
        let link = path.links.iter().find(|crossing| crossing.leg >= leg).copied();
        let last = link.map_or(path.points.len() - 1, |crossing| crossing.leg);
        Self { points: &path.points[..=last], next: leg.saturating_add(1).min(last), link }
    }

    /// The point of the current leg that is nearest to `position`.
    fn project(&self, follower: Follower, position: Point<3>) -> Point<3> {
        nearest_on(self.points[follower.leg().min(self.next)], self.points[self.next], position)
    }
}

impl MeshGround<'_> {
    pub fn follow(
        &self,
        follower: &mut Follower,
        path: &OwnedPath<Point<3>>,
        position: Point<3>,
    ) -> Heading<3> {
        let mut stretch = Stretch::of(*follower, path);
        let mut is_in_sight = false;
        for _ in 0..MAX_SKIPPED {
            let [corner, after, ..] = stretch.points[stretch.next..] else { break };
            // Where areas have costs, a corner may be a detour to cheap ground, and must be visited.
            let may_skip =
                !self.layer.has_costs || distance(position, corner) < 2.0 * self.spacing();
            if !may_skip || !self.is_in_sight(position, after) {
                break;
            }
            *follower = Follower::at_leg(stretch.next);
            stretch.next += 1;
            is_in_sight = true;
        }

        let corner = stretch.points[stretch.next];
        let Some(&after) = stretch.points.get(stretch.next + 1) else {
            if !is_in_sight && !self.is_in_sight(position, corner) {
                return self.rejoin(&stretch, *follower, position);
            }
            let is_near = distance(position, corner) < LOOK_AHEAD as f32 * self.spacing();
            return match stretch.link {
                _ if !is_near => Heading::Toward(corner),
                Some(crossing) => Heading::Link(crossing),
                None => Heading::End(corner),
            };
        };

        let before = stretch.points[stretch.next - 1];
        let incoming = unit(flat(corner) - flat(before));
        let outgoing = unit(flat(after) - flat(corner));
        // The first term points away from the inside of the turn. The second takes the agent past the
        // corner even if the turn is slight.
        let outward = unit(unit(incoming - outgoing) + outgoing * 0.5);
        // An aim point is of use only if it leads on: a second obstacle may hide the next corner.
        let aim_with = |margin: f32| {
            let aim = shifted(corner, outward * (margin * self.radius));
            let end = self.walk_to(position, flat(aim))?;
            (self.is_same_storey(end, corner) && self.is_in_sight(end, after)).then_some(end)
        };
        let aim = CORNER_MARGINS.into_iter().find_map(aim_with);
        // Rounding can hide the next corner from an agent that is as good as there.
        if distance(flat(position), flat(aim.unwrap_or(corner))) < REACHED * self.radius {
            let onward = shifted(position, outgoing * self.radius);
            if !self.can_approach(position, onward) {
                // It is still behind the corner, and must clear it first.
                let past = unit(flat(corner) - flat(position)) * (0.5 * REACHED * self.radius);
                return Heading::Toward(shifted(corner, past));
            }
            *follower = Follower::at_leg(stretch.next);
            return Heading::Toward(onward);
        }
        if aim.is_some() || is_in_sight || self.is_in_sight(position, corner) {
            return Heading::Toward(aim.unwrap_or(corner));
        }
        self.rejoin(&stretch, *follower, position)
    }

    /// Heads back to the current leg, for an agent that was pushed out of sight of its next corner.
    fn rejoin(&self, stretch: &Stretch<'_>, follower: Follower, position: Point<3>) -> Heading<3> {
        let nearest = stretch.project(follower, position);
        let ahead =
            nearest + (stretch.points[stretch.next] - nearest).cap_magnitude(self.spacing());
        let gap = distance(position, nearest);
        if gap < REACHED * self.radius && self.can_approach(position, ahead) {
            // It is on the leg, and the ray has only grazed an edge.
            return Heading::Toward(ahead);
        }
        if gap < 3.0 * self.spacing() && self.is_in_sight(position, ahead) {
            return Heading::Toward(ahead);
        }
        Heading::Lost
    }

    /// Whether heading for `aim`, and sliding along any edge in the way, gets clearly nearer to it.
    fn can_approach(&self, position: Point<3>, aim: Point<3>) -> bool {
        let left = |point: Point<3>| distance(flat(point), flat(aim));
        left(self.slide(position, flat(aim))) < 0.5 * left(position)
    }

    /// Samples are found by moving along the surface, so they have true heights between corners.
    pub fn samples<'s>(
        &'s self,
        follower: Follower,
        path: &'s OwnedPath<Point<3>>,
        position: Point<3>,
        start: Start,
    ) -> impl Iterator<Item = Point<3>> {
        let stretch = Stretch::of(follower, path);
        let mut corners = &stretch.points[stretch.next..];
        let mut first = self.locate(position);
        if start == Start::Route {
            let on_route = stretch.project(follower, position);
            first = first.map(|own| self.mesh.move_along(own, on_route, &self.layer.filter));
        }
        // Each sample is found only when it is asked for, since most callers want few.
        let mut last = None;
        std::iter::from_fn(move || {
            let sample = match last {
                None => first?,
                Some(last) => self.next_sample(last, &mut corners)?,
            };
            last = Some(sample);
            Some(self.remember(sample).point())
        })
    }

    /// Moves one spacing along the path, and drops the corners that are passed.
    fn next_sample(&self, mut from: Position, corners: &mut &[Point<3>]) -> Option<Position> {
        let mut left = self.spacing();
        loop {
            let (&corner, rest) = corners.split_first()?;
            let offset = flat(corner) - flat(from.point());
            let length = offset.norm();
            if length > left {
                let target = shifted(from.point(), offset * (left / length));
                return Some(self.mesh.move_along(from, target, &self.layer.filter));
            }
            from = self.mesh.move_along(from, corner, &self.layer.filter);
            *corners = rest;
            left -= length;
            // A corner is a sample itself, unless it is very near to the last one.
            if left < 0.5 * self.spacing() || rest.is_empty() {
                return Some(from);
            }
        }
    }
}
