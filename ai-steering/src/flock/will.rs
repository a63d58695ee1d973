//! Per-boid steering overrides, on top of the weights of a species.

use super::columns::Axes;
use crate::Vector;
use crate::ids::resize;
use crate::vector::limit;

/// Overrides for one boid in one step, so that one boid can rest while another flees and a third
/// seeks water. The default changes nothing.
///
/// A value that is out of range is clamped, and NaN counts as 0.
///
/// ```
/// use ai_steering::flock::{Boid, Flock, Will};
///
/// let mut flock = Flock::default();
/// let tired = flock.add(Boid::new([0.0, 0.0], [4.0, 0.0], 10.0, 5.0))?;
/// let rest = Will { pace: 0.0, ..Will::default() };
/// for _ in 0..150 {
///     flock.steer_with(1.0 / 30.0, |_, id, _| if id == tired { rest } else { Will::default() });
///     flock.move_with(|_, boid| boid.position + boid.velocity / 30.0);
/// }
/// assert!(flock.get(tired).unwrap().velocity.norm() < 0.01);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[doc(alias = "override", alias = "custom force")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WillN<const D: usize> {
    /// The cruising speed, as a fraction of the maximum speed. From 0 to 1. The default is 1.
    pub pace: f32,
    /// A multiplier for alignment and cohesion. From 0 to 1,000. The default is 1.
    pub company: f32,
    /// The number of flockmates at which alignment has half its weight. From 0 to 1,000. With the
    /// default of 0, a boid follows one neighbour as readily as a hundred; with 20 it follows only
    /// a large group.
    pub quorum: f32,
    /// A multiplier for chasing and fleeing other species. From 0 to 1,000. The default is 1.
    pub rivalry: f32,
    /// An extra steering force, which is added to the [other forces](super::Explanation). Its
    /// length is at most 1,000. The default is zero.
    #[doc(alias = "force")]
    pub urge: Vector<D>,
}

impl<const D: usize> Default for WillN<D> {
    fn default() -> Self {
        Self { pace: 1.0, company: 1.0, quorum: 0.0, rivalry: 1.0, urge: Vector::zeros() }
    }
}

impl<const D: usize> WillN<D> {
    #[inline]
    pub(super) fn clamped(self) -> Self {
        let clamp = |value: f32, max: f32| if value > 0.0 { value.min(max) } else { 0.0 };
        Self {
            pace: clamp(self.pace, 1.0),
            company: clamp(self.company, 1e3),
            quorum: clamp(self.quorum, 1e3),
            rivalry: clamp(self.rivalry, 1e3),
            urge: limit(self.urge, 1e3),
        }
    }
}

/// The overrides of one step as a structure of arrays, in the boids' order. Empty if there are
/// none.
#[derive(Clone, Debug, Default)]
pub(super) struct Wills<const D: usize> {
    pub pace: Vec<f32>,
    pub company: Vec<f32>,
    pub quorum: Vec<f32>,
    pub rivalry: Vec<f32>,
    pub urge: Axes<D>,
}

impl<const D: usize> Wills<D> {
    #[inline]
    pub fn fill(&mut self, count: usize, mut will_at: impl FnMut(usize) -> WillN<D>) {
        for column in [&mut self.pace, &mut self.company, &mut self.quorum, &mut self.rivalry] {
            resize(column, count, 0.0);
        }
        self.urge.resize(count);
        for index in 0..count {
            let will = will_at(index).clamped();
            self.pace[index] = will.pace;
            self.company[index] = will.company;
            self.quorum[index] = will.quorum;
            self.rivalry[index] = will.rivalry;
            self.urge.set(index, will.urge);
        }
    }
}
