//! Context steering (Fray, "Context Steering: Behavior-Driven Steering at the Macro Scale", 2015).

use std::f32::consts::TAU;

use super::Disc;
use crate::Vector;
use crate::vector::{at_angle, direction, length, unit};
use crate::{Body, Point};

/// Context steering: an interest map and a danger map over `N` directions in the plane.
///
/// Summed forces can cancel, so that a body stops in front of an obstacle that hides its goal. In
/// context steering, each behaviour instead rates every direction. The dangerous directions are
/// masked out, and the most interesting of the rest is chosen. With one goal, and a call to
/// [`avoid`](Self::avoid) for each reading of a range sensor, this works like the vector field
/// histogram (Borenstein and Koren, 1991).
///
/// ```
/// use ai_steering::behaviour::{ContextMap, Disc};
///
/// let mut map = ContextMap::<16>::new();
/// map.want([1.0, 0.0], 1.0);
/// map.avoid([0.0, 0.0], Disc::new([3.0, 0.1], 1.5), 5.0);
/// let way = map.choose(0.1).unwrap();
/// assert!(way.x > 0.5 && way.y < -0.5);
/// ```
#[doc(alias = "context steering", alias = "VFH")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContextMap<const N: usize = 16> {
    /// The greatest interest in each direction.
    pub interest: [f32; N],
    /// The greatest danger in each direction.
    pub danger: [f32; N],
    directions: [Vector; N],
}

impl<const N: usize> Default for ContextMap<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> ContextMap<N> {
    /// Creates an empty map. This computes `N` sines and cosines, so reuse the map with
    /// [`clear`](Self::clear).
    pub fn new() -> Self {
        const { assert!(N >= 4, "a context map needs four directions") };
        let directions = std::array::from_fn(|slot| at_angle(TAU * slot as f32 / N as f32));
        Self { interest: [0.0; N], danger: [0.0; N], directions }
    }

    /// The unit vector of each slot, anticlockwise from the x axis.
    pub fn directions(&self) -> &[Vector; N] {
        &self.directions
    }

    /// Resets all interest and danger to zero.
    pub fn clear(&mut self) {
        self.interest = [0.0; N];
        self.danger = [0.0; N];
    }

    /// Writes an interest of `weight` along `toward`, falling to zero in the opposite direction.
    /// Each slot keeps its maximum.
    #[doc(alias = "add_interest")]
    pub fn want(&mut self, toward: impl Into<[f32; 2]>, weight: f32) {
        let Some(toward) = direction(Vector::from(toward.into())) else { return };
        for (interest, slot) in self.interest.iter_mut().zip(&self.directions) {
            *interest = interest.max(weight.min(f32::MAX) * (0.5 + 0.5 * slot.dot(&toward)));
        }
    }

    /// Writes a danger of `weight` along `toward`, falling to zero at right angles. Each slot keeps
    /// its maximum.
    #[doc(alias = "add_danger")]
    pub fn fear(&mut self, toward: impl Into<[f32; 2]>, weight: f32) {
        let toward = unit(Vector::from(toward.into()));
        for (danger, slot) in self.danger.iter_mut().zip(&self.directions) {
            *danger = danger.max(weight * slot.dot(&toward).max(0.0));
        }
    }

    /// Writes danger to each direction from `position` that leads into `obstacle`. The danger is 1
    /// at contact, and falls to 0 at a gap of `range`. Add the body's radius to the obstacle's.
    pub fn avoid(&mut self, position: impl Into<[f32; 2]>, obstacle: Disc, range: f32) {
        let to = obstacle.centre - Point::from(position.into());
        let distance = length(to);
        let toward = unit(to);
        let nearness = 1.0 - (distance - obstacle.radius) / range;
        // Half a slot is added to each side, so that a thin obstacle cannot hide between two.
        let half_angle = libm::asinf((obstacle.radius / distance).min(1.0)) + 0.5 * TAU / N as f32;
        let edge = libm::cosf(half_angle);
        for (danger, slot) in self.danger.iter_mut().zip(&self.directions) {
            if slot.dot(&toward) >= edge && nearness > *danger {
                *danger = nearness.min(1.0);
            }
        }
    }

    /// The most interesting direction among those whose danger is within `tolerance` of the lowest.
    ///
    /// The result is interpolated between adjacent slots if both are safe. Returns `None` if no
    /// safe direction has any interest.
    pub fn choose(&self, tolerance: f32) -> Option<Vector> {
        let safest = self.danger.iter().fold(f32::INFINITY, |least, &danger| least.min(danger));
        let safe = |slot: usize| self.danger[slot] <= safest + tolerance.max(0.0);
        let candidates = (0..N).filter(|&slot| safe(slot) && self.interest[slot] > 0.0);
        let best = candidates.max_by(|&a, &b| self.interest[a].total_cmp(&self.interest[b]))?;
        let before = (best + N - 1) % N;
        let after = (best + 1) % N;
        // The peak of the parabola through the three slots.
        let [low, peak, high] = [before, best, after].map(|slot| self.interest[slot]);
        let shift = 0.5 * (high - low) / (2.0 * peak - low - high);
        let adjacent = if shift > 0.0 { after } else { before };
        let shift = if safe(adjacent) && shift.abs() <= 0.501 { shift } else { 0.0 };
        Some(at_angle(TAU * (best as f32 + shift) / N as f32))
    }

    /// The steering force toward the [chosen](Self::choose) direction at maximum speed, or a
    /// braking force if there is none.
    ///
    /// Directions near the current heading get up to 30% more interest. This hysteresis keeps the
    /// body from oscillating between the two sides of an obstacle.
    pub fn steer(&self, body: &Body, tolerance: f32) -> Vector {
        let mut map = *self;
        let heading = body.heading();
        for (interest, slot) in map.interest.iter_mut().zip(&self.directions) {
            *interest *= 1.0 + 0.3 * slot.dot(&heading);
        }
        body.steer_to(map.choose(tolerance).unwrap_or_default() * body.max_speed)
    }
}
