//! The body of the thief or of a guard.

use ai_navigation::{AgentId, Navigation, Status};
use serde::{Deserialize, Serialize};

use super::{DT, Point, Vector};

/// Somebody in the world. `ai-navigation` moves the agent, and this is what everybody else reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Its agent in the world's navigation.
    pub agent: AgentId,
    /// Where its feet are.
    pub position: Point,
    /// How it moved in the last tick, in metres a second.
    pub velocity: Vector,
    /// The horizontal unit vector along which it looks.
    pub facing: Vector,
    /// Whether it is on a ladder or a drop.
    pub is_climbing: bool,
}

/// A horizontal direction, turned by an angle in radians.
pub fn turned(direction: Vector, angle: f32) -> Vector {
    let (sin, cos) = libm::sincosf(angle);
    Vector::new(direction.x * cos + direction.z * sin, 0.0, direction.z * cos - direction.x * sin)
}

impl Body {
    /// The distance from its feet to a point.
    pub fn distance(&self, point: Point) -> f32 {
        (point - self.position).norm()
    }

    /// A guess at the distance on foot, in which a change of storey is a long way round.
    pub fn rough_distance(&self, point: Point) -> f32 {
        self.distance(point) + 6.0 * (point.y - self.position.y).abs()
    }

    /// Whether it is moving at all quickly.
    pub fn is_moving(&self) -> bool {
        self.velocity.norm_squared() > 0.1
    }

    /// Catches up with its agent after a step, and turns at `turn_rate` radians a second towards
    /// `gaze`, or else the way that it walks.
    pub(super) fn follow(
        &mut self,
        navigation: &Navigation<3>,
        gaze: Option<Vector>,
        turn_rate: f32,
    ) {
        let position = navigation.position(self.agent).unwrap_or(self.position);
        self.velocity = (position - self.position) / DT;
        self.position = position;
        self.is_climbing = navigation.status(self.agent) == Some(Status::AtLink);
        let walking = (self.is_moving() && !self.is_climbing).then_some(self.velocity);
        let Some(wanted) =
            gaze.or(walking).and_then(|it| Vector::new(it.x, 0.0, it.z).try_normalize(1e-4))
        else {
            return;
        };
        let limit = turn_rate * DT;
        self.facing = if (wanted - self.facing).norm() <= limit {
            wanted
        } else {
            turned(self.facing, if self.facing.cross(&wanted).y < 0.0 { -limit } else { limit })
        };
    }
}
