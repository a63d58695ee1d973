//! Path following by pure pursuit (Coulter, "Implementation of the Pure Pursuit Path Tracking
//! Algorithm", 1992).
//!
//! The body's position is projected onto the path, and the body steers toward a point a fixed
//! distance further along.

use super::target::stopping_speed;
use crate::vector::{length, limit, nearest_on, step_seconds, unit};
use crate::{Body, Point, Vector};

/// Settings for [`follow_path`]. Start from [`for_radius`](Self::for_radius).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PathSettings {
    /// The distance along the path to the aim point, in world units. Above zero. The default is 1,
    /// the diameter of a body of radius 0.5.
    ///
    /// Shorter distances follow corners more closely, and longer ones are smoother. It is extended
    /// to the distance travelled in two reaction times or two steps, if that is longer.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::infinity::deserialize"))]
    pub look_ahead: f32,
    /// The distance from the end at which the body has arrived, in world units. Above zero. The
    /// default is 0.1.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::infinity::deserialize"))]
    pub tolerance: f32,
    /// The time after which the body is stuck if it has not advanced by `tolerance`, in seconds.
    /// Above zero, and may be infinite. The default is 2.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::infinity::deserialize"))]
    pub patience: f32,
    /// Whether the last point connects to the first, so that the body never arrives. The default is
    /// `false`.
    pub looped: bool,
}

impl Default for PathSettings {
    fn default() -> Self {
        Self::for_radius(0.5)
    }
}

impl PathSettings {
    /// The default settings for a body of this radius, in any units. [`Default`] is for a radius of
    /// 0.5.
    pub fn for_radius(radius: f32) -> Self {
        Self { look_ahead: 2.0 * radius, tolerance: 0.2 * radius, patience: 2.0, looped: false }
    }
}

/// The state of a path follower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PathStatus {
    /// The body is moving along the path.
    Following,
    /// The body is at the end, or the path is empty.
    Arrived,
    /// The body has made no progress for [`patience`](PathSettings::patience) seconds. It keeps
    /// trying, but you should replan.
    Stuck,
}

/// The result of one call to [`follow_path`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathStep<const D: usize = 2> {
    /// The steering force to apply.
    pub force: Vector<D>,
    /// The look-ahead point on the path.
    pub aim: Point<D>,
    /// The follower's state.
    pub status: PathStatus,
}

/// One body's progress along a path. Progress never goes backward, so a path may cross itself. Use
/// a new follower for each new path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PathFollower {
    segment: u32,
    /// The distance covered along the segment.
    along: f32,
    /// The distance advanced along the path since progress was last recorded.
    gained: f32,
    /// The greatest distance from the path since then. Getting closer also counts as progress.
    astray: f32,
    /// The seconds since then.
    waited: f32,
}

impl PathFollower {
    /// The index of the last waypoint that the body has passed.
    pub fn passed(&self) -> usize {
        self.segment as usize
    }
}

/// Path following: steers toward a look-ahead point on `path`, and stops at the end.
///
/// Progress is measured by projecting the body onto the path, so the body never turns back for a
/// missed waypoint. A body that starts off the path joins it at the first local minimum of
/// distance.
///
/// ```
/// use ai_steering::Body;
/// use ai_steering::behaviour::{PathFollower, PathSettings, PathStatus, follow_path};
///
/// let path = [[0.0, 0.0], [5.0, 0.0], [5.0, 5.0]];
/// let settings = PathSettings::default();
/// let mut body = Body::new([0.0, 0.0], 3.0);
/// let mut follower = PathFollower::default();
/// let mut status = PathStatus::Following;
/// for _ in 0..300 {
///     let step = follow_path(&body, &mut follower, &path, &settings, 1.0 / 30.0);
///     body.apply(step.force, 1.0 / 30.0);
///     status = step.status;
/// }
/// assert_eq!(status, PathStatus::Arrived);
/// ```
#[doc(alias = "pure pursuit", alias = "waypoints")]
pub fn follow_path<const D: usize>(
    body: &Body<D>,
    follower: &mut PathFollower,
    path: &[impl Into<[f32; D]> + Copy],
    settings: &PathSettings,
    dt: f32,
) -> PathStep<D> {
    let position = body.position;
    let dt = step_seconds(dt);
    let count = path.len();
    if count == 0 {
        let force = body.steer_to([0.0; D]);
        return PathStep { force, aim: position, status: PathStatus::Arrived };
    }
    let point = |index: usize| Point::from(path[index % count].into());
    let looped = settings.looped && count > 1;
    let first = follower.passed().min(if looped { count - 1 } else { count.saturating_sub(2) });
    let end = if looped { first + count } else { count - 1 };
    let start = point(first) + limit(point(first + 1) - point(first), follower.along);
    let lag = body.reaction_time().max(dt);
    let aim_distance = settings.look_ahead.max(2.0 * length(body.velocity) * lag);

    // Project the body onto the next stretch of path, which is longer than any one step.
    let window = aim_distance.max(2.0 * body.max_speed * lag);
    let mut segment = first;
    let mut on_path = start;
    let mut gained = 0.0;
    walk(start, first..end, point, window, |index, from, to, before| {
        let nearest = nearest_on(from, to, position);
        // The later point wins a tie, so that the body follows a path that doubles back.
        if length(nearest - position) <= length(on_path - position) + 1e-3 * window {
            segment = index;
            on_path = nearest;
            gained = before + length(nearest - from);
        }
    });
    if gained.is_finite() {
        follower.segment = (segment % count) as u32;
        follower.along = length(on_path - point(segment));
        follower.gained += gained;
    }

    // Steer toward the look-ahead point, slowly enough to stop at the end of the path.
    let (aim, _) = walk(on_path, segment..end, point, aim_distance, |_, _, _, _| {});
    let braking = body.max_speed * (4.0 * lag + body.max_speed / body.max_force);
    let (furthest, remaining) =
        walk(on_path, segment..end, point, braking.max(aim_distance), |_, _, _, _| {});
    let remaining = if aim == furthest {
        length(aim - position)
    } else {
        remaining + length(on_path - position)
    };
    let speed =
        if looped { body.max_speed } else { stopping_speed(remaining, body.max_force, lag) };
    let force = body.steer_to(unit(aim - position) * speed.min(body.max_speed));

    // Detect arrival, and lack of progress.
    let astray = length(on_path - position);
    let last = point(count - 1);
    let arrived = !looped && aim == last && length(last - position) <= settings.tolerance;
    follower.waited += dt;
    if arrived || follower.gained + follower.astray - astray > settings.tolerance {
        follower.gained = 0.0;
        follower.astray = 0.0;
        follower.waited = 0.0;
    }
    follower.astray = follower.astray.max(astray).min(f32::MAX);
    let status = if arrived {
        PathStatus::Arrived
    } else if follower.waited > settings.patience {
        PathStatus::Stuck
    } else {
        PathStatus::Following
    };
    PathStep { force, aim, status }
}

/// Advances `distance` along `segments` from `start`, stopping at their end. Returns the final
/// point and the distance covered.
///
/// `visit` receives each stretch: its segment index, its two ends, and the distance before it.
fn walk<const D: usize>(
    start: Point<D>,
    segments: std::ops::Range<usize>,
    point: impl Fn(usize) -> Point<D>,
    distance: f32,
    mut visit: impl FnMut(usize, Point<D>, Point<D>, f32),
) -> (Point<D>, f32) {
    let mut current = start;
    let mut covered = 0.0;
    for index in segments {
        let next = point(index + 1);
        let stretch = length(next - current);
        if covered + stretch > distance {
            let stop = current + unit(next - current) * (distance - covered);
            visit(index, current, stop, covered);
            return (stop, distance);
        }
        visit(index, current, next, covered);
        current = next;
        covered += stretch;
    }
    (current, covered)
}
