//! A flock as it is saved.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Boid, Flock, Settings};
use crate::ids::Ids;
use crate::{Error, Id, Obstacles, Point};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Saved {
    V1 {
        settings: Settings,
        /// In the order in which their urges are added up.
        boids: Vec<(Id, Boid)>,
        vacant: Vec<Id>,
        obstacles: Obstacles,
        food: Vec<Point>,
        threats: Vec<Point>,
        steps: u64,
    },
}

impl Serialize for Flock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::V1 {
            settings: self.settings.clone(),
            boids: (0..self.len()).map(|i| (self.ids.at(i), self.boids.get(i))).collect(),
            vacant: self.ids.vacant(),
            obstacles: self.obstacles.clone(),
            food: self.food.points.clone(),
            threats: self.threats.points.clone(),
            steps: self.steps,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Flock {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        load(Saved::deserialize(deserializer)?).map_err(S::Error::custom)
    }
}

fn load(saved: Saved) -> Result<Flock, Error> {
    let Saved::V1 { settings, boids, vacant, obstacles, food, threats, steps } = saved;
    let ids = Ids::restore(&boids.iter().map(|entry| entry.0).collect::<Vec<_>>(), &vacant)?;
    let mut flock = Flock { ids, obstacles, steps, ..Flock::new(settings)? };
    for (_, boid) in &boids {
        boid.validate(&flock.settings)?;
        flock.boids.push(boid);
    }
    flock.set_food(&food)?;
    flock.set_threats(&threats)?;
    Ok(flock)
}
