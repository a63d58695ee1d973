//! The generators of candidate points.

use std::f32::consts::TAU;

use super::Generator;
use super::context::{Missing, Scene};
use crate::Point;
use crate::geometry::{array, distance_squared, offset};

impl Generator {
    /// Calls `emit` with each candidate.
    pub(super) fn generate<const D: usize>(
        &self,
        scene: &Scene<'_, D>,
        mut emit: impl FnMut(Point<D>),
    ) -> Result<(), Missing> {
        let [first_axis, second_axis] = scene.up.ground::<D>();
        let shifted = |centre: Point<D>, [first, second]: [f32; 2]| {
            let mut point = array(&centre.coords);
            point[first_axis] += first;
            point[second_axis] += second;
            Point::from(point)
        };
        let polar = |radius: f32, angle: f32| {
            let (sine, cosine) = libm::sincosf(angle);
            [radius * cosine, radius * sine]
        };
        match *self {
            Self::Grid { ref around, radius, spacing } => {
                let centre = scene.position(around)?;
                let steps = with_margin(radius / spacing);
                let last = steps as i32;
                for row in -last..=last {
                    for column in -last..=last {
                        if (row * row + column * column) as f32 <= steps * steps {
                            emit(shifted(centre, [column as f32 * spacing, row as f32 * spacing]));
                        }
                    }
                }
            }
            Self::Ring { ref around, radius, count } => {
                let centre = scene.position(around)?;
                for step in 0..count {
                    emit(shifted(centre, polar(radius, TAU * step as f32 / count as f32)));
                }
            }
            Self::Cone { ref from, ref toward, angle, radius, spacing } => {
                let apex = scene.position(from)?;
                let aim = scene.position(toward)?;
                let axis = if aim == apex { scene.facing(from)? } else { offset(apex, aim) };
                // Adding zero turns −0 into 0, which would otherwise change the angle.
                let heading = libm::atan2f(axis[second_axis] + 0.0, axis[first_axis] + 0.0);
                for arc in 1..=with_margin(radius / spacing) as i32 {
                    // On arc `n`, points that are `spacing` apart are 1/n radians apart.
                    let each_side = (0.5 * angle.min(TAU) * arc as f32) as i32;
                    for step in -each_side..=each_side {
                        let direction = heading + step as f32 / arc as f32;
                        emit(shifted(apex, polar(arc as f32 * spacing, direction)));
                    }
                }
            }
            Self::Points { ref around, radius } => {
                let centre = scene.position(around)?;
                if let Some(points) = scene.points {
                    for &point in points {
                        if distance_squared(centre, point) <= radius * radius {
                            emit(point);
                        }
                    }
                } else {
                    let space = scene.places.ok_or(Missing)?;
                    space.visit_within(centre, radius, &mut |_, point| emit(point));
                }
            }
        }
        Ok(())
    }

    /// Whether the points may be where no agent can stand.
    pub(super) fn needs_projection(&self) -> bool {
        !matches!(self, Self::Points { .. })
    }
}

/// A number of steps, raised slightly so that rounding does not drop the last one.
fn with_margin(steps: f32) -> f32 {
    steps * 1.00001
}
