//! What one boid wants for itself, on top of the rules of its species.

use super::columns::Axes;
use crate::Vector;
use crate::ids::resize;
use crate::vector::limit;

/// One boid's own say in one step: how a game makes this one rest, that one bolt, and a third make
/// for the water. The default leaves it to its [`Species`](super::Species).
///
/// A number out of range counts as the nearest in range, and NaN as 0.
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WillN<const D: usize> {
    /// The share of its top speed at which it cruises, from 0 to 1.
    pub pace: f32,
    /// Scales its alignment and cohesion, from 0 to 1,000.
    pub company: f32,
    /// How many kin it must see to give their mean velocity half its weight, from 0 to 1,000. With
    /// 0 it follows one neighbour as readily as a hundred; with 20 it follows only a crowd.
    pub quorum: f32,
    /// Scales its attitudes to other species, from 0 to 1,000.
    pub rivalry: f32,
    /// A pull of its own, up to 1,000 long, which is added to the other [urges](super::Explanation).
    pub urge: Vector<D>,
}

impl<const D: usize> Default for WillN<D> {
    fn default() -> Self {
        Self { pace: 1.0, company: 1.0, quorum: 0.0, rivalry: 1.0, urge: Vector::zeros() }
    }
}

impl<const D: usize> WillN<D> {
    #[inline]
    pub(super) fn in_range(self) -> Self {
        let within = |value: f32, most: f32| if value > 0.0 { value.min(most) } else { 0.0 };
        Self {
            pace: within(self.pace, 1.0),
            company: within(self.company, 1e3),
            quorum: within(self.quorum, 1e3),
            rivalry: within(self.rivalry, 1e3),
            urge: limit(self.urge, 1e3),
        }
    }
}

/// The wills of one step, one list a field, in the boids' order. Empty if there are none.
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
        for place in 0..count {
            let will = will_at(place).in_range();
            self.pace[place] = will.pace;
            self.company[place] = will.company;
            self.quorum[place] = will.quorum;
            self.rivalry[place] = will.rivalry;
            self.urge.set(place, will.urge);
        }
    }
}
