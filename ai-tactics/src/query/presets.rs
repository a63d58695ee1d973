//! Ready-made queries. They use the context's points or places, so every result is a place to stand.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use super::Anchor::{Agent, Target, Threats};
use super::Measure::{Distance, Facing, Influence, LineOfSight, PathCost};
use super::{Definition, Generator, Pick, Query, Test};
use crate::Error;
use crate::error::{POSITIVE, check};

/// Prefers a short path from the agent, and gives no score to one of `longest`.
fn nearby(longest: f32, weight: f32) -> Test {
    Test::Score { measure: PathCost(Agent), worst: longest, best: 0.0, weight }
}

impl Query {
    /// A place within `radius` of the agent that no threat can see: one that is quick to reach, and
    /// not close to a threat. `height` is that of the hiding agent's head, in 3D. The claim radius is a
    /// tenth of `radius`.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] unless the radius is positive and both numbers are in range.
    pub fn cover(radius: f32, height: f32) -> Result<Self, Error> {
        check("radius", radius, POSITIVE)?;
        Self::new(Definition {
            generator: Generator::Points { around: Agent, radius },
            tests: vec![
                Test::Reject(LineOfSight { from: Threats, height }),
                nearby(3.0 * radius, 3.0),
                Test::Score { measure: Distance(Threats), worst: 0.0, best: radius, weight: 0.5 },
            ],
            pick: Pick::Best,
            claim_radius: 0.1 * radius,
        })
    }

    /// A place between half of `radius` and `radius` from the target, with a line of sight to it, and
    /// at least 45° round from the direction that the target faces: ideally at its side. If the context
    /// has no facing for the target, the target is taken to face the agent. `height` is that of the
    /// agent's weapon, in 3D. The claim radius is a quarter of `radius`.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] unless the radius is positive and both numbers are in range.
    pub fn flank(radius: f32, height: f32) -> Result<Self, Error> {
        check("radius", radius, POSITIVE)?;
        let angle = Facing(Target);
        Self::new(Definition {
            generator: Generator::Points { around: Target, radius },
            tests: vec![
                Test::AtLeast(Distance(Target), 0.5 * radius),
                Test::AtLeast(angle.clone(), FRAC_PI_4),
                Test::Require(LineOfSight { from: Target, height }),
                Test::Prefer {
                    measure: angle,
                    ideal: FRAC_PI_2,
                    tolerance: FRAC_PI_2,
                    weight: 1.0,
                },
                nearby(4.0 * radius, 2.0),
            ],
            pick: Pick::Best,
            claim_radius: 0.25 * radius,
        })
    }

    /// A place within `radius` of the target's last known position that the agent cannot see, where the
    /// value named `"occupancy"` is high and which is quick to reach. Supply that value from 0 to 1, as
    /// [`OccupancyMap::relative`](crate::OccupancyMap::relative) does. `height` is that of a hiding
    /// target, in 3D. The claim radius is a quarter of `radius`.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] unless the radius is positive and both numbers are in range.
    pub fn search(radius: f32, height: f32) -> Result<Self, Error> {
        check("radius", radius, POSITIVE)?;
        let occupancy = Influence("occupancy".into());
        Self::new(Definition {
            generator: Generator::Points { around: Target, radius },
            tests: vec![
                Test::Require(occupancy.clone()),
                Test::Reject(LineOfSight { from: Agent, height }),
                Test::Score { measure: occupancy, worst: 0.0, best: 1.0, weight: 1.0 },
                nearby(4.0 * radius, 1.0),
            ],
            pick: Pick::Best,
            claim_radius: 0.25 * radius,
        })
    }
}
