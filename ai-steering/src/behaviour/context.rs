//! Context steering: behaviours rate directions, and the choice is made only once.

use std::f32::consts::TAU;

use super::Disc;
use crate::Vector;
use crate::vector::{at_angle, direction, length, unit};
use crate::{Body, Point};

/// How much each of `N` directions in the plane is wanted, and how much it is feared.
///
/// Added forces can cancel: a goal behind an obstacle leaves a body standing. Here the dangerous
/// directions are struck out and the most interesting of the rest is taken. With one goal, and
/// [`avoid`](Self::avoid) for each reading of a range sensor, this is the vector field histogram.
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
    /// A blank map. Keep it and [`clear`](Self::clear) it, which spares the sines.
    pub fn new() -> Self {
        const { assert!(N >= 4, "a context map needs four directions") };
        let directions = std::array::from_fn(|slot| at_angle(TAU * slot as f32 / N as f32));
        Self { interest: [0.0; N], danger: [0.0; N], directions }
    }

    /// The unit vectors that are rated, anticlockwise from the x axis.
    pub fn directions(&self) -> &[Vector; N] {
        &self.directions
    }

    /// Forgets all interest and danger.
    pub fn clear(&mut self) {
        (self.interest, self.danger) = ([0.0; N], [0.0; N]);
    }

    /// Wants `way` by `weight`, and other directions less, down to nothing straight opposite.
    pub fn want(&mut self, way: impl Into<[f32; 2]>, weight: f32) {
        let Some(way) = direction(Vector::from(way.into())) else { return };
        for (interest, slot) in self.interest.iter_mut().zip(&self.directions) {
            *interest = interest.max(weight.min(f32::MAX) * (0.5 + 0.5 * slot.dot(&way)));
        }
    }

    /// Fears `way` by `weight`, and other directions less, down to nothing at right angles.
    pub fn fear(&mut self, way: impl Into<[f32; 2]>, weight: f32) {
        let way = unit(Vector::from(way.into()));
        for (danger, slot) in self.danger.iter_mut().zip(&self.directions) {
            *danger = danger.max(weight * slot.dot(&way).max(0.0));
        }
    }

    /// Fears each direction from `position` that leads into `obstacle`: by 1 when touching it, and
    /// by nothing at `range`. Add the body's radius to the obstacle's.
    pub fn avoid(&mut self, position: impl Into<[f32; 2]>, obstacle: Disc, range: f32) {
        let to = obstacle.centre - Point::from(position.into());
        let (distance, toward) = (length(to), unit(to));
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

    /// The most interesting direction of those whose danger is within `tolerance` of the least.
    /// It lies between two slots where both are safe. With no interest there is none.
    pub fn choose(&self, tolerance: f32) -> Option<Vector> {
        let safest = self.danger.iter().fold(f32::INFINITY, |least, &danger| least.min(danger));
        let safe = |slot: usize| self.danger[slot] <= safest + tolerance.max(0.0);
        let wanted = (0..N).filter(|&slot| safe(slot) && self.interest[slot] > 0.0);
        let best = wanted.max_by(|&a, &b| self.interest[a].total_cmp(&self.interest[b]))?;
        let (before, after) = ((best + N - 1) % N, (best + 1) % N);
        // The peak of the parabola through the three slots.
        let [low, peak, high] = [before, best, after].map(|slot| self.interest[slot]);
        let shift = 0.5 * (high - low) / (2.0 * peak - low - high);
        let toward = if shift > 0.0 { after } else { before };
        let shift = if safe(toward) && shift.abs() <= 0.501 { shift } else { 0.0 };
        Some(at_angle(TAU * (best as f32 + shift) / N as f32))
    }

    /// The force toward the [chosen](Self::choose) direction at top speed, or to a stop.
    /// Directions near its heading count for more, so it keeps to one side of an obstacle and
    /// does not dither between the two.
    pub fn steer(&self, body: &Body, tolerance: f32) -> Vector {
        let (mut map, heading) = (*self, body.heading());
        for (interest, slot) in map.interest.iter_mut().zip(&self.directions) {
            *interest *= 1.0 + 0.3 * slot.dot(&heading);
        }
        body.steer_to(map.choose(tolerance).unwrap_or_default() * body.max_speed)
    }
}
