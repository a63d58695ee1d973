//! The keys of `settings.toml`, where each is described.

use anyhow::Result;
use runner::within;
use serde::{Deserialize, Serialize};

/// The most plants, grazers or predators at the start.
const MAX_FOUNDERS: u32 = 1_000_000;

/// The figures of the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "settings.toml describes each key")]
pub struct Settings {
    pub size: u32,
    pub water: f32,
    pub rock: f32,
    pub plants: u32,
    pub grazers: u32,
    pub predators: u32,
    pub perception: f32,
    pub grazer_perception: f32,
    pub predator_perception: f32,
    pub separation: f32,
    pub alignment: f32,
    pub cohesion: f32,
    pub avoidance: f32,
    pub survival: f32,
    pub rain: f32,
    pub plant_growth: f32,
    pub grazer_speed: f32,
    pub predator_speed: f32,
    pub mutation: f32,
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        within("size", self.size, 12..=2048)?;
        within("plants", self.plants, 0..=MAX_FOUNDERS)?;
        within("grazers", self.grazers, 0..=MAX_FOUNDERS)?;
        within("predators", self.predators, 0..=MAX_FOUNDERS)?;
        let [width, height] = self.tiles();
        let (animals, room) = (self.grazers + self.predators, 4 * width * height);
        anyhow::ensure!(
            animals as usize <= room,
            "a world of `size` {width} has room for {room} animals, and not {animals}"
        );
        [
            ("water", self.water, 0.0..=1.0),
            ("rock", self.rock, 0.0..=1.0),
            ("perception", self.perception, 0.1..=4.0),
            ("grazer_perception", self.grazer_perception, 0.1..=4.0),
            ("predator_perception", self.predator_perception, 0.1..=4.0),
            ("separation", self.separation, 0.0..=4.0),
            ("alignment", self.alignment, 0.0..=4.0),
            ("cohesion", self.cohesion, 0.0..=4.0),
            ("avoidance", self.avoidance, 0.0..=4.0),
            ("survival", self.survival, 0.0..=4.0),
            ("rain", self.rain, 0.0..=3.0),
            ("plant_growth", self.plant_growth, 0.0..=1.0),
            ("grazer_speed", self.grazer_speed, 0.1..=10.0),
            ("predator_speed", self.predator_speed, 0.1..=10.0),
            ("mutation", self.mutation, 0.0..=1.0),
        ]
        .into_iter()
        .try_for_each(|(key, value, range)| within(key, value, range))
    }

    /// The world's width and height.
    pub fn tiles(&self) -> [usize; 2] {
        [self.size as usize, self.size as usize * 2 / 3]
    }
}
