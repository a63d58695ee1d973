//! Why an observer does or does not see a target, and shapes for a debug overlay.

use std::fmt;

use super::{Id, Level, Memory, Perception};
use crate::geometry::{angle_between, difference, dot};
use crate::{Point, Vector};

/// The first test of sight that a target fails, or how it is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The observer does not notice the target's team, or is the target.
    Ignored,
    /// The target's visibility is 0.
    Invisible,
    /// The target is too far away.
    OutOfRange,
    /// The target is in range, but outside the cone and peripheral vision.
    OutsideCone,
    /// The target is in view, and no ray has been cast yet.
    Waiting,
    /// Every ray was blocked.
    Occluded,
    /// The target is in sight.
    Seen {
        /// The fraction of the target's samples that rays reached.
        exposure: f32,
        /// The awareness that builds each second.
        rate: f32,
        /// Whether the target is seen only in peripheral vision.
        peripheral: bool,
    },
}

/// The state of one observer and target pair, from [`Perception::explain`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explanation<const D: usize> {
    /// Why the target is or is not in sight.
    pub verdict: Verdict,
    /// The true distance from the eye to the target.
    pub distance: f32,
    /// The true angle between the observer's facing and the target, in radians.
    pub angle: f32,
    /// What the observer remembers of the target.
    pub memory: Option<Memory<D>>,
}

impl<const D: usize> fmt::Display for Explanation<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.verdict {
            Verdict::Ignored => write!(formatter, "not on a noticed team"),
            Verdict::Invisible => write!(formatter, "invisible"),
            Verdict::OutOfRange => write!(formatter, "out of range"),
            Verdict::OutsideCone => write!(formatter, "outside the field of view"),
            Verdict::Waiting => write!(formatter, "waiting for a ray cast"),
            Verdict::Occluded => write!(formatter, "occluded"),
            Verdict::Seen { exposure, rate, peripheral } => write!(
                formatter,
                "in {} ({:.0}% exposed, awareness +{rate:.2}/s)",
                if peripheral { "peripheral vision" } else { "sight" },
                100.0 * exposure,
            ),
        }?;
        write!(formatter, ", {:.1} away at {:.0}°; ", self.distance, self.angle.to_degrees())?;
        match self.memory {
            None => write!(formatter, "no memory"),
            Some(Memory { level, awareness, sense, age, .. }) => write!(
                formatter,
                "{level:?} at {awareness:.2}, last perceived {age:.1} s ago by {sense:?}"
            ),
        }
    }
}

/// Something to draw for one observer, from [`Perception::debug_shapes`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DebugShape<const D: usize> {
    /// The vision cone, or the region of peripheral vision.
    Cone {
        /// The apex.
        eye: Point<D>,
        /// The axis, as a unit vector.
        facing: Vector<D>,
        /// The full width, in radians.
        angle: f32,
        /// The length.
        range: f32,
        /// Whether this is peripheral vision.
        peripheral: bool,
    },
    /// A remembered target.
    Memory {
        /// The last known position.
        position: Point<D>,
        /// The predicted position.
        predicted: Point<D>,
        /// The level of awareness.
        level: Level,
        /// Whether the target is in sight.
        visible: bool,
    },
    /// The position of the observer's disturbance.
    Disturbance(Point<D>),
}

impl<const D: usize> Perception<D> {
    /// Says why an observer does or does not see a target, using the rays of the steps so far. `None`
    /// if either agent is missing or the observer has no senses.
    pub fn explain(&self, observer: Id, target: Id) -> Option<Explanation<D>> {
        let view = self.view(observer)?;
        let body = self.get(target)?;
        let contact = self.state.contact(observer.index, target.index);
        let clear = contact.map_or(0, |contact| contact.clear);
        let offset = difference(body.centre(), view.eye);
        let square = dot(offset, offset);

        let is_noticed = observer != target && self.get(observer)?.notices.contains(body.team);
        let verdict = match view.glimpse(body.centre(), clear != 0) {
            _ if !is_noticed => Verdict::Ignored,
            _ if body.visibility == 0.0 => Verdict::Invisible,
            None if square > view.limits[0].range_squared => Verdict::OutOfRange,
            None => Verdict::OutsideCone,
            Some(glimpse) if clear != 0 => {
                let exposure =
                    (clear.count_ones() as f32 / body.samples.len().max(1) as f32).min(1.0);
                let rate = glimpse.rate * body.visibility * exposure;
                Verdict::Seen { exposure, rate, peripheral: glimpse.is_peripheral }
            }
            Some(_) if contact.is_some_and(|contact| contact.is_tested) => Verdict::Occluded,
            Some(_) => Verdict::Waiting,
        };
        let flat_offset = std::array::from_fn(|axis| offset[axis] * view.angle_axes[axis]);
        Some(Explanation {
            verdict,
            distance: square.sqrt(),
            angle: angle_between(view.facing, flat_offset),
            memory: self.memory(observer, target),
        })
    }

    /// An observer's cones, memories and disturbance. Empty if the observer has no senses.
    pub fn debug_shapes(&self, observer: Id) -> Vec<DebugShape<D>> {
        let senses = self.get(observer).and_then(|agent| agent.senses);
        let Some((senses, view)) = senses.zip(self.view(observer)) else { return Vec::new() };
        let cone = |angle: f32, range: f32, peripheral: bool| DebugShape::Cone {
            eye: view.eye(),
            facing: view.facing.into(),
            angle,
            range,
            peripheral,
        };
        let mut shapes = vec![cone(senses.field_of_view, senses.range, false)];
        if view.limits[0].peripheral_range_squared > 0.0 {
            shapes.push(cone(
                senses.peripheral_field_of_view,
                senses.range * senses.peripheral_range,
                true,
            ));
        }
        for Memory { position, predicted, level, visible, .. } in self.memories(observer) {
            shapes.push(DebugShape::Memory { position, predicted, level, visible });
        }
        shapes.extend(
            self.disturbance(observer).map(|noise| DebugShape::Disturbance(noise.position)),
        );
        shapes
    }
}
