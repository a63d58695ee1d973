//! The figures that `sim` prints, and their history.

use serde::{Deserialize, Serialize};

use super::{DT, Ecosystem, Kind, Traits};

/// Grazers within this many tiles are neighbours, whatever they can see.
pub const LINK: f32 = 4.0;
/// When the history grows to this many samples, every other one is dropped.
const MAX_SAMPLES: usize = 480;

/// What has happened since the start. Pairs are of grazers and of predators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// Grazers caught by predators.
    pub kills: u64,
    /// The times that a grazer has run into a rock.
    pub rock_contacts: u64,
    /// Animals born.
    pub born: [u64; 2],
    /// Those that ran out of fat.
    pub starved: [u64; 2],
    /// Those that died of old age.
    pub aged: [u64; 2],
    /// The ticks that grazers have lived, all told.
    pub grazer_ticks: u64,
}

/// The world at one moment, for the plots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The plants, grazers and predators alive.
    pub counts: [u32; 3],
    /// The mean traits of the grazers and of the predators, if there are any.
    pub traits: [Option<Traits>; 2],
}

/// Evenly spaced samples from the start until now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The oldest first.
    pub samples: Vec<Sample>,
    /// How often it has been thinned out.
    halvings: u8,
}

impl History {
    /// The ticks between samples.
    pub fn period(&self) -> u64 {
        30 << self.halvings.min(48)
    }
}

/// How a world stands, in numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stats {
    /// The plants alive.
    pub plants: usize,
    /// The grazers alive.
    pub grazers: usize,
    /// The predators alive.
    pub predators: usize,
    /// How well the headings of neighbouring grazers agree, from 0 to 1.
    pub polarisation: f32,
    /// The groups that chains of neighbouring grazers make. A stray counts as one.
    pub flocks: usize,
    /// The food that all the plants grow in a second.
    pub plant_yield: f64,
    /// The mean soil of all tiles, from 0 to 1.
    pub soil: f64,
    /// Kills for each minute that a grazer has lived.
    pub kills_per_grazer: f64,
    /// Rock contacts for each minute that a grazer has lived.
    pub rock_contacts_per_grazer: f64,
    /// The grazers' mean traits, if there are any.
    pub grazer_traits: Option<Traits>,
    /// The predators' mean traits, if there are any.
    pub predator_traits: Option<Traits>,
    /// The latest generation alive.
    pub generation: u32,
    /// What has happened since the start.
    #[serde(flatten)]
    pub tally: Tally,
}

impl Ecosystem {
    /// The plants, grazers and predators alive.
    pub fn counts(&self) -> [usize; 3] {
        [self.flora.plants.len(), self.alive[0], self.alive[1]]
    }

    /// The mean traits of a species, if any of it is alive.
    pub fn mean_traits(&self, kind: Kind) -> Option<Traits> {
        let mut sums = [0.0; 4];
        for animal in self.animals().filter(|animal| animal.kind == kind) {
            sums.iter_mut().zip(animal.traits.values()).for_each(|(sum, x)| *sum += f64::from(x));
        }
        let count = self.alive[kind as usize];
        (count > 0).then(|| sums.map(|sum| (sum / count as f64) as f32).into())
    }

    /// Keeps the books of a tick that has ended.
    pub(super) fn record(&mut self) {
        let counts = self.counts();
        self.tally.grazer_ticks = self.tally.grazer_ticks.saturating_add(counts[1] as u64);
        for ((died_out, count), founded) in self.died_out.iter_mut().zip(counts).zip(self.founded) {
            if founded && count == 0 {
                died_out.get_or_insert(self.ticks);
            }
        }
        if self.ticks.is_multiple_of(self.history.period()) {
            let traits = Kind::ALL.map(|kind| self.mean_traits(kind));
            let History { samples, halvings } = &mut self.history;
            samples.push(Sample { counts: counts.map(|count| count as u32), traits });
            if samples.len() > MAX_SAMPLES {
                *samples = samples.iter().copied().step_by(2).collect();
                *halvings = halvings.saturating_add(1);
            }
        }
    }
}

impl From<&Ecosystem> for Stats {
    fn from(world: &Ecosystem) -> Self {
        let ([plants, grazers, predators], tally) = (world.counts(), world.tally);
        let census = world.flock.census(Kind::Grazer as usize, LINK).unwrap_or_default();
        let minutes = tally.grazer_ticks.max(1) as f64 * f64::from(DT) / 60.0;
        let (add, soil) = (|sum: f64, x: f32| sum + f64::from(x), &world.land.soil);
        Self {
            plants,
            grazers,
            predators,
            polarisation: census.polarisation,
            flocks: census.flocks,
            plant_yield: world
                .flora
                .states
                .iter()
                .map(|state| world.plant_yield(state))
                .fold(0.0, add),
            soil: soil.iter().copied().fold(0.0, add) / soil.len() as f64,
            kills_per_grazer: tally.kills as f64 / minutes,
            rock_contacts_per_grazer: tally.rock_contacts as f64 / minutes,
            grazer_traits: world.mean_traits(Kind::Grazer),
            predator_traits: world.mean_traits(Kind::Predator),
            generation: world.animals().map(|animal| animal.generation).max().unwrap_or(0),
            tally,
        }
    }
}
