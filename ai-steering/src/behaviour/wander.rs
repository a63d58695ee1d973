//! Wander (Reynolds, 1999), driven by an Ornstein–Uhlenbeck process so that it is independent of
//! the frame rate.

use rand::Rng;

use crate::vector::{direction, limit, noise, step_seconds, unit};
use crate::{Body, Vector};

/// Settings for [`wander`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WanderSettings {
    /// The speed, as a fraction of the body's maximum speed. From 0 to 1. The default is 0.5.
    pub pace: f32,
    /// The typical turn rate, in radians per second. Zero or more. The default is 1.5; 0.5 roams
    /// far, and 3 is erratic.
    pub turn_rate: f32,
    /// The correlation time of the turning, in seconds. Above zero. The default is 1; longer times
    /// give sweeping curves.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::infinity::deserialize"))]
    pub persistence: f32,
}

impl Default for WanderSettings {
    fn default() -> Self {
        Self { pace: 0.5, turn_rate: 1.5, persistence: 1.0 }
    }
}

/// One body's wander state: its current tendency to turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Wander<const D: usize = 2> {
    #[cfg_attr(feature = "serde", serde(rename = "whim"))]
    turn_bias: Vector<D>,
}

impl<const D: usize> Default for Wander<D> {
    fn default() -> Self {
        Self { turn_bias: Vector::zeros() }
    }
}

/// Wander: moves forward while turning smoothly at random.
///
/// The turning depends on elapsed time and not on the number of steps, so wanderers spread out
/// equally at any frame rate.
///
/// ```
/// use ai_steering::behaviour::{Wander, WanderSettings, wander};
/// use ai_steering::{Body, rand::SeedableRng};
///
/// let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
/// let mut body = Body::new([0.0, 0.0], 3.0);
/// let mut state = Wander::default();
/// for _ in 0..60 {
///     let force = wander(&body, &mut state, &WanderSettings::default(), 1.0 / 30.0, &mut rng);
///     body.apply(force, 1.0 / 30.0);
/// }
/// assert!(body.velocity.norm() > 1.0);
/// ```
#[inline]
pub fn wander<const D: usize>(
    body: &Body<D>,
    state: &mut Wander<D>,
    settings: &WanderSettings,
    dt: f32,
    rng: &mut (impl Rng + ?Sized),
) -> Vector<D> {
    // An Ornstein–Uhlenbeck process, whose variance stays 1 whatever the step.
    let decay = libm::expf(-step_seconds(dt) / settings.persistence);
    state.turn_bias =
        limit(state.turn_bias * decay + noise(rng) * (1.0 - decay * decay).sqrt(), 8.0);
    let heading = direction(body.velocity).unwrap_or_else(|| unit(state.turn_bias));
    let sideways = state.turn_bias - heading * state.turn_bias.dot(&heading);
    let desired = heading + sideways * (settings.turn_rate * body.reaction_time());
    body.steer_to(unit(desired) * (settings.pace * body.max_speed))
}
