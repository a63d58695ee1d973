//! The save format of a flock.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{BoidN, FlockN, SettingsN, UpAxis};
use crate::ids::Ids;
use crate::{Error, Id, Obstacles, Point};

/// The variant's name is the format's version. The second is for 3D.
#[derive(Serialize, Deserialize)]
enum Saved<const D: usize> {
    V1 {
        settings: SettingsN<D>,
        /// In the order in which their forces are added up.
        boids: Vec<(Id, BoidN<D>)>,
        vacant: Vec<Id>,
        obstacles: Obstacles,
        food: Vec<Point<D>>,
        threats: Vec<Point<D>>,
        steps: u64,
    },
    V2 {
        settings: SettingsN<D>,
        boids: Vec<(Id, BoidN<D>)>,
        vacant: Vec<Id>,
        obstacles: Obstacles,
        food: Vec<Point<D>>,
        threats: Vec<Point<D>>,
        steps: u64,
        up: UpAxis,
    },
}

impl<const D: usize> Serialize for FlockN<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let settings = self.settings.clone();
        let boids = self.iter_as_stored().collect();
        let vacant = self.ids.vacant();
        let obstacles = self.obstacles.clone();
        let food = self.food.points.clone();
        let threats = self.threats.points.clone();
        let Self { steps, up, .. } = *self;
        let saved = match D {
            2 => Saved::V1 { settings, boids, vacant, obstacles, food, threats, steps },
            _ => Saved::V2 { settings, boids, vacant, obstacles, food, threats, steps, up },
        };
        saved.serialize(serializer)
    }
}

impl<'de, const D: usize> Deserialize<'de> for FlockN<D> {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        load(Saved::deserialize(deserializer)?).map_err(S::Error::custom)
    }
}

fn load<const D: usize>(saved: Saved<D>) -> Result<FlockN<D>, Error> {
    let up = match (&saved, D) {
        (Saved::V1 { .. }, 2) => UpAxis::Z,
        (Saved::V2 { up, .. }, 3) => *up,
        _ => return Err(Error::Save("the saved flock has a different number of dimensions")),
    };
    let (Saved::V1 { settings, boids, vacant, obstacles, food, threats, steps }
    | Saved::V2 { settings, boids, vacant, obstacles, food, threats, steps, .. }) = saved;
    let ids = Ids::restore(&boids.iter().map(|entry| entry.0).collect::<Vec<_>>(), &vacant)?;
    let mut flock = FlockN { ids, obstacles, up, steps, ..FlockN::new(settings)? };
    for (_, boid) in &boids {
        boid.validate(&flock.settings)?;
        flock.boids.push(boid);
    }
    flock.set_food(&food)?;
    flock.set_threats(&threats)?;
    Ok(flock)
}

/// Saves the corners as points, because serde has no support for arrays of generic length.
pub(super) mod bounds {
    use super::{Deserialize, Deserializer, Point, Serialize, Serializer};

    type Bounds<const D: usize> = Option<[[f32; D]; 2]>;

    pub fn serialize<S: Serializer, const D: usize>(
        bounds: &Bounds<D>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        bounds.map(|corners| corners.map(Point::from)).serialize(serializer)
    }

    pub fn deserialize<'de, S: Deserializer<'de>, const D: usize>(
        deserializer: S,
    ) -> Result<Bounds<D>, S::Error> {
        let bounds = Option::<[Point<D>; 2]>::deserialize(deserializer)?;
        Ok(bounds.map(|corners| corners.map(Into::into)))
    }
}
