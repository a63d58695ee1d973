//! Following a line of waypoints by pure pursuit.

use super::target::stopping_speed;
use crate::vector::{length, limit, nearest_on, step_seconds, unit};
use crate::{Body, Point, Vector};

/// How a path is followed. Lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PathSettings {
    /// How far along the path it aims. Shorter hugs corners and longer is smoother; start with a
    /// body's width. It is stretched to what the body covers in two responses or two steps.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::unlimited::deserialize"))]
    pub look_ahead: f32,
    /// It has arrived this near to the end.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::unlimited::deserialize"))]
    pub tolerance: f32,
    /// It is stuck after this many seconds without getting `tolerance` further.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::unlimited::deserialize"))]
    pub patience: f32,
    /// Whether the last point leads back to the first, so that it never arrives.
    pub looped: bool,
}

impl Default for PathSettings {
    fn default() -> Self {
        Self { look_ahead: 1.0, tolerance: 0.1, patience: 2.0, looped: false }
    }
}

/// How a follower is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PathStatus {
    /// It is on its way.
    Following,
    /// It is at the end, or the path is empty.
    Arrived,
    /// It has got no further for too long. It goes on trying; find it another path.
    Stuck,
}

/// One step's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathStep<const D: usize = 2> {
    /// The force to apply.
    pub force: Vector<D>,
    /// The point of the path at which it aims.
    pub aim: Point<D>,
    /// How it is getting on.
    pub status: PathStatus,
}

/// One body's progress along a path. It only ever goes forward, so a path may cross itself. Start
/// each new path with a new follower.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PathFollower {
    segment: u32,
    /// The distance covered along the segment.
    along: f32,
    /// The distance gained along the path, and the distance off it, since it last made progress.
    gained: f32,
    astray: f32,
    waited: f32,
}

impl PathFollower {
    /// The index of the last waypoint that it has passed.
    pub fn passed(&self) -> usize {
        self.segment as usize
    }
}

/// Heads for a point a little further along `path` than it has got, and stops at the end. Progress
/// is measured along the line and not by touching waypoints, so missing one never turns it back.
/// A body that starts off the path joins it where it first passes nearest.
pub fn follow_path<const D: usize>(
    body: &Body<D>,
    follower: &mut PathFollower,
    path: &[impl Into<[f32; D]> + Copy],
    settings: &PathSettings,
    dt: f32,
) -> PathStep<D> {
    let (here, dt, count) = (body.position, step_seconds(dt), path.len());
    if count == 0 {
        let force = body.steer_to([0.0; D]);
        return PathStep { force, aim: here, status: PathStatus::Arrived };
    }
    let point = |index: usize| Point::from(path[index % count].into());
    let looped = settings.looped && count > 1;
    let first = follower.passed().min(if looped { count - 1 } else { count.saturating_sub(2) });
    let end = if looped { first + count } else { count - 1 };
    let start = point(first) + limit(point(first + 1) - point(first), follower.along);
    let lag = body.reaction_time().max(dt);
    let reach = settings.look_ahead.max(2.0 * length(body.velocity) * lag);

    // Progress moves to the nearest point of the next stretch, which covers any one step.
    let window = reach.max(2.0 * body.max_speed * lag);
    let (mut segment, mut on_path, mut gained) = (first, start, 0.0);
    walk(start, first..end, point, window, |index, from, to, before| {
        let nearest = nearest_on(from, to, here);
        // On a tie the later wins, which is what leads it back along a path that doubles back.
        if length(nearest - here) <= length(on_path - here) + 1e-3 * window {
            (segment, on_path, gained) = (index, nearest, before + length(nearest - from));
        }
    });
    if gained.is_finite() {
        follower.segment = (segment % count) as u32;
        follower.along = length(on_path - point(segment));
        follower.gained += gained;
    }

    let (aim, _) = walk(on_path, segment..end, point, reach, |_, _, _, _| {});
    let braking = body.max_speed * (4.0 * lag + body.max_speed / body.max_force);
    let (furthest, left) = walk(on_path, segment..end, point, braking.max(reach), |_, _, _, _| {});
    let left = if aim == furthest { length(aim - here) } else { left + length(on_path - here) };
    let speed = if looped { body.max_speed } else { stopping_speed(left, body.max_force, lag) };
    let force = body.steer_to(unit(aim - here) * speed.min(body.max_speed));

    let astray = length(on_path - here);
    let last = point(count - 1);
    let arrived = !looped && aim == last && length(last - here) <= settings.tolerance;
    follower.waited += dt;
    if arrived || follower.gained + follower.astray - astray > settings.tolerance {
        (follower.gained, follower.astray, follower.waited) = (0.0, 0.0, 0.0);
    }
    follower.astray = follower.astray.max(astray).min(f32::MAX);
    let status = match arrived {
        true => PathStatus::Arrived,
        false if follower.waited > settings.patience => PathStatus::Stuck,
        false => PathStatus::Following,
    };
    PathStep { force, aim, status }
}

/// Goes `distance` along `segments` from `start`, or to their end, and returns where it stops and
/// how far it went. `visit` gets each stretch: its segment, its ends, and the distance before it.
fn walk<const D: usize>(
    start: Point<D>,
    segments: std::ops::Range<usize>,
    point: impl Fn(usize) -> Point<D>,
    distance: f32,
    mut visit: impl FnMut(usize, Point<D>, Point<D>, f32),
) -> (Point<D>, f32) {
    let (mut at, mut gone) = (start, 0.0);
    for index in segments {
        let next = point(index + 1);
        let stretch = length(next - at);
        if gone + stretch > distance {
            let stop = at + unit(next - at) * (distance - gone);
            visit(index, at, stop, gone);
            return (stop, distance);
        }
        visit(index, at, next, gone);
        (at, gone) = (next, gone + stretch);
    }
    (at, gone)
}
