//! Optimal reciprocal collision avoidance (ORCA) for one agent, written plainly. A crowd computes
//! the same half-planes with SIMD, and divides the avoiding by right of way.

use super::solve::{Planes, solve};
use super::{Agent, HalfPlane, NEIGHBOURS, SHOVE};
use crate::vector::{cross, direction, length, perpendicular, step_seconds};
use crate::{Obstacles, Vector};

/// Walkers plan as if they were this much larger, which leaves room for the others' mistakes.
pub(super) const MARGIN: f32 = 1.05;

/// The share of its horizon in which an agent tries to get clear of one that is too near.
pub(super) const CLEARING: f32 = 0.05;

/// The velocities with which `agent` does its half to miss `other` for its horizon.
pub(super) fn half_plane(agent: &Agent, other: &Agent, dt: f32) -> Option<HalfPlane> {
    let (to, closing) = (other.position - agent.position, agent.velocity - other.velocity);
    let (reach, square) = ((agent.radius + other.radius) * MARGIN, to.dot(&to));
    // The closing velocities that collide form a cone, cut off by a disc round `to / horizon`.
    let horizon = agent.horizon.max(dt);
    let from_disc = closing - to / horizon;
    let toward = from_disc.dot(&to);
    let (normal, edge) = if square <= reach * reach {
        (direction(-to)?, (reach - length(to)) / (CLEARING * agent.horizon).max(dt))
    } else if toward < 0.0 && toward * toward > reach * reach * from_disc.dot(&from_disc) {
        let normal = direction(from_disc)?;
        (normal, (normal.dot(&to) + reach) / horizon)
    } else {
        let side = if cross(to, from_disc) > 0.0 { 1.0 } else { -1.0 };
        let leg = side * (square - reach * reach).sqrt();
        ((perpendicular(to) * leg - to * reach) / square, 0.0)
    };
    let least = normal.dot(&agent.velocity) + 0.5 * (edge - normal.dot(&closing));
    Some(HalfPlane { normal, least })
}

/// How far from its centre a surface can be that the agent reaches within `seconds`, pushes included.
#[inline]
pub(super) fn wall_range(agent: &Agent, seconds: f32) -> f32 {
    agent.radius + SHOVE * agent.max_speed * seconds
}

/// Adds a plane for each surface that the agent could reach within `seconds`.
#[inline]
pub(super) fn keep_off(planes: &mut Planes, agent: &Agent, obstacles: &Obstacles, seconds: f32) {
    obstacles.surfaces(agent.position, wall_range(agent, seconds), |gap, normal| {
        planes.push_surface(gap - agent.radius, normal, seconds);
    });
}

/// The velocity nearest to `wanted` with which `agent` hits nothing within its horizons, if each of
/// its neighbours does the same. Only the first [`NEIGHBOURS`] count, so give the nearest first.
///
/// This is ORCA alone, for a game that keeps its own agents. It can deadlock in a symmetric scene,
/// as a [`Crowd`](super::Crowd) does not. An agent that is not [valid](Agent::validate) stands
/// still, and is not seen by others.
pub fn avoiding_velocity<'a>(
    agent: &Agent,
    wanted: impl Into<[f32; 2]>,
    neighbours: impl IntoIterator<Item = &'a Agent>,
    obstacles: &Obstacles,
    dt: f32,
) -> Vector {
    let (wanted, dt) = (Vector::from(wanted.into()), step_seconds(dt));
    if agent.validate().is_err() || !length(wanted).is_finite() {
        return Vector::zeros();
    }
    let mut planes = Planes::default();
    keep_off(&mut planes, agent, obstacles, agent.obstacle_horizon.max(dt));
    let hard = planes.as_slice().len();
    for other in neighbours.into_iter().take(NEIGHBOURS).filter(|other| other.validate().is_ok()) {
        planes.extend(half_plane(agent, other, dt));
    }
    solve(planes.as_slice(), hard, wanted, agent.max_speed)
}
