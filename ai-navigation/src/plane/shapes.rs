//! Converting and checking the shapes of obstacles and areas.

use ai_pathing::polygons::{Scene, SceneSettings};
use ai_steering::Shape;

use crate::{Error, Obstacle};

pub(super) fn to_wall(shape: &Obstacle) -> Shape {
    match shape {
        Obstacle::Polygon(corners) => Shape::Polygon(corners.iter().map(|&at| at.into()).collect()),
        &Obstacle::Circle { centre, radius } => Shape::Circle { centre: centre.into(), radius },
    }
}

/// Refuses a shape that avoidance or a scene would refuse, so that no edit fails halfway.
pub(crate) fn check_shape(shape: &Obstacle) -> Result<(), Error> {
    ai_steering::Obstacles::new([to_wall(shape)])?;
    if let Obstacle::Polygon(corners) = shape {
        let settings = SceneSettings { prepare: false, ..SceneSettings::default() };
        let is_simple = Scene::new(corners.iter().copied(), [], settings);
        is_simple.map_err(|error| match error {
            ai_pathing::Error::Invalid { cause, .. } => {
                ai_pathing::Error::Invalid { item: "the polygon".into(), cause }
            }
            other => other,
        })?;
    }
    Ok(())
}
