//! Aimless but smooth movement.

use rand::Rng;

use crate::vector::{direction, limit, noise, step_seconds, unit};
use crate::{Body, Vector};

/// How a body wanders.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WanderSettings {
    /// Its pace as a share of top speed, from 0 to 1.
    pub pace: f32,
    /// How fast it typically turns, in radians a second. 0.5 roams far, and 3 fidgets.
    pub turn_rate: f32,
    /// The seconds for which a whim lasts. Longer gives sweeping curves.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::unlimited::deserialize"))]
    pub persistence: f32,
}

impl Default for WanderSettings {
    fn default() -> Self {
        Self { pace: 0.5, turn_rate: 1.5, persistence: 1.0 }
    }
}

/// What one body's wandering remembers between steps: the way in which it is inclined to turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Wander<const D: usize = 2> {
    whim: Vector<D>,
}

impl<const D: usize> Default for Wander<D> {
    fn default() -> Self {
        Self { whim: Vector::zeros() }
    }
}

/// Strolls on, turning by a whim that drifts at random. The whim fades and is renewed by elapsed
/// time and not by steps, so a crowd spreads alike at any frame rate.
#[inline]
pub fn wander<const D: usize>(
    body: &Body<D>,
    state: &mut Wander<D>,
    settings: &WanderSettings,
    dt: f32,
    rng: &mut (impl Rng + ?Sized),
) -> Vector<D> {
    // An Ornstein–Uhlenbeck process, whose variance stays 1 whatever the step.
    let kept = libm::expf(-step_seconds(dt) / settings.persistence);
    state.whim = limit(state.whim * kept + noise(rng) * (1.0 - kept * kept).sqrt(), 8.0);
    let heading = direction(body.velocity).unwrap_or_else(|| unit(state.whim));
    let sideways = state.whim - heading * state.whim.dot(&heading);
    let wanted = heading + sideways * (settings.turn_rate * body.reaction_time());
    body.steer_to(unit(wanted) * (settings.pace * body.max_speed))
}
