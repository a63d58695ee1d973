//! Optimal reciprocal collision avoidance (ORCA) for one agent, in scalar code. A crowd computes
//! the same half-planes with SIMD, and divides the responsibility by right of way.

use super::solve::{Planes, solve};
use super::{Agent, HalfPlane, MAX_PUSH_SPEED, NEIGHBOURS};
use crate::vector::{cross, direction, length, perpendicular, step_seconds};
use crate::{Obstacles, Vector};

/// Agents plan with their radii enlarged by this factor, as a safety margin.
pub(super) const MARGIN: f32 = 1.05;

/// The fraction of its time horizon in which an agent tries to separate from one inside the margin.
pub(super) const SEPARATION_TIME: f32 = 0.05;

/// The ORCA half-plane: the velocities with which `agent` takes half the responsibility for
/// avoiding `other` within its time horizon.
pub(super) fn half_plane(agent: &Agent, other: &Agent, dt: f32) -> Option<HalfPlane> {
    let offset = other.position - agent.position;
    let closing = agent.velocity - other.velocity;
    let combined_radius = (agent.radius + other.radius) * MARGIN;
    let distance_squared = offset.dot(&offset);
    // The velocity obstacle is the set of relative velocities that collide within the horizon. It
    // is a cone, truncated by a disc around `offset / horizon`. Find the nearest point on its
    // boundary.
    let horizon = agent.horizon.max(dt);
    let from_disc = closing - offset / horizon;
    let toward = from_disc.dot(&offset);
    let (normal, edge) = if distance_squared <= combined_radius * combined_radius {
        // The agents already overlap.
        (
            direction(-offset)?,
            (combined_radius - length(offset)) / (SEPARATION_TIME * agent.horizon).max(dt),
        )
    } else if toward < 0.0
        && toward * toward > combined_radius * combined_radius * from_disc.dot(&from_disc)
    {
        // The nearest point is on the truncating disc.
        let normal = direction(from_disc)?;
        (normal, (normal.dot(&offset) + combined_radius) / horizon)
    } else {
        // The nearest point is on one of the cone's two legs.
        let side = if cross(offset, from_disc) > 0.0 { 1.0 } else { -1.0 };
        let leg = side * (distance_squared - combined_radius * combined_radius).sqrt();
        ((perpendicular(offset) * leg - offset * combined_radius) / distance_squared, 0.0)
    };
    let least = normal.dot(&agent.velocity) + 0.5 * (edge - normal.dot(&closing));
    Some(HalfPlane { normal, least })
}

/// The distance from the agent's centre to the furthest surface that it could touch within
/// `seconds`, even if it is pushed.
#[inline]
pub(super) fn wall_range(agent: &Agent, seconds: f32) -> f32 {
    agent.radius + MAX_PUSH_SPEED * agent.max_speed * seconds
}

/// Adds a plane for each surface that the agent could reach within `seconds`.
#[inline]
pub(super) fn add_obstacle_planes(
    planes: &mut Planes,
    agent: &Agent,
    obstacles: &Obstacles,
    seconds: f32,
) {
    obstacles.surfaces(agent.position, wall_range(agent, seconds), |gap, normal| {
        planes.push_surface(gap - agent.radius, normal, seconds);
    });
}

/// ORCA for one agent: the velocity closest to `preferred` that is collision-free within the
/// agent's time horizons, provided that its neighbours also use ORCA.
///
/// Use this if your game stores its own agents. `neighbours` can be in any order, and the nearest
/// [`NEIGHBOURS`] are avoided. Unlike a [`Crowd`](super::Crowd), plain ORCA can deadlock in a
/// symmetric scene. An agent that is not [valid](Agent::validate) gets a zero velocity, and is
/// ignored as a neighbour.
///
/// ```
/// use ai_steering::Obstacles;
/// use ai_steering::crowd::{Agent, avoiding_velocity};
///
/// let agent = Agent { velocity: [1.5, 0.0].into(), ..Agent::new([0.0, 0.0], 0.5, 1.5) };
/// let on_the_left = Agent { velocity: [-1.5, 0.0].into(), ..Agent::new([3.0, 0.3], 0.5, 1.5) };
/// let velocity = avoiding_velocity(&agent, [1.5, 0.0], [&on_the_left], &Obstacles::default(), 0.1);
/// assert!(velocity.y < 0.0);
/// ```
#[doc(alias = "ORCA", alias = "RVO")]
pub fn avoiding_velocity<'a>(
    agent: &Agent,
    preferred: impl Into<[f32; 2]>,
    neighbours: impl IntoIterator<Item = &'a Agent>,
    obstacles: &Obstacles,
    dt: f32,
) -> Vector {
    let preferred = Vector::from(preferred.into());
    let dt = step_seconds(dt);
    if agent.validate().is_err() || !length(preferred).is_finite() {
        return Vector::zeros();
    }
    let mut planes = Planes::default();
    add_obstacle_planes(&mut planes, agent, obstacles, agent.obstacle_horizon.max(dt));
    let hard = planes.as_slice().len();
    // The nearest neighbours so far, in the order given, each with the distance to its edge.
    let mut nearest = [(0.0, agent); NEIGHBOURS];
    let mut count = 0;
    for other in neighbours.into_iter().filter(|other| other.validate().is_ok()) {
        let gap = length(other.position - agent.position) - other.radius;
        if count == NEIGHBOURS {
            let furthest = (0..count)
                .max_by(|&a, &b| f32::total_cmp(&nearest[a].0, &nearest[b].0))
                .unwrap_or(0);
            if gap >= nearest[furthest].0 {
                continue;
            }
            nearest.copy_within(furthest + 1.., furthest);
            count -= 1;
        }
        nearest[count] = (gap, other);
        count += 1;
    }
    for (_, other) in &nearest[..count] {
        planes.extend(half_plane(agent, other, dt));
    }
    solve(planes.as_slice(), hard, preferred, agent.max_speed)
}
