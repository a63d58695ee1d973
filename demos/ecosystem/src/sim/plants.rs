//! Plants: a fuzzy state machine each, whose states all act at once.

use ai_fsm::fuzzy::Agent;
use ai_steering::Point;
use anyhow::{Result, ensure};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::geometry::in_disc;
use super::{DT, Ecosystem, Ground, Land};

/// The plants take turns, so that each is brought up to date once in this many ticks.
const TURNS: usize = 30;
/// The seconds of one turn.
const STEP: f32 = TURNS as f32 * DT;
/// The plants that take their turn together.
const BLOCK: usize = 32;
/// The most food that a plant holds.
pub const FULL_LEAF: f32 = 0.36;
/// The share of a plant's memory of bites that fades in a second.
const HEALING: f32 = 1.0 / 30.0;
/// Bare land creeps toward this much soil, by this share of the way a second.
const BARE_SOIL: (f32, f32) = (0.4, 1.0 / 240.0);
const VACANT: u32 = u32::MAX;

ai_fsm::names! {
    /// What a plant is, each to a degree.
    pub enum PlantState {
        /// Young, and with little to give.
        Seedling,
        /// Growing, seeding and building soil.
        Thriving,
        /// Bitten to the root, so that its soil washes away.
        Overgrazed,
        /// Short of water or soil.
        Withering,
    }

    /// What moves a plant between its states.
    pub enum Condition {
        /// The wetness of its tile.
        Water,
        /// How much it has been bitten of late.
        Grazing,
        /// Its tile's soil.
        Soil,
    }
}

impl PlantState {
    /// What a plant wholly in this state does in a second: its growth, as a share of the setting
    /// `plant_growth`; its chances of seeding and of dying; and what it adds to the soil.
    fn effects(self) -> [f32; 4] {
        match self {
            Self::Seedling => [0.4, 0.0, 0.003, 0.0],
            Self::Thriving => [1.0, 0.04, 0.003, 0.006],
            Self::Overgrazed => [0.1, 0.0, 0.004, -0.008],
            Self::Withering => [0.15, 0.0, 0.014, -0.002],
        }
    }
}

/// All of a plant but its state machine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plant {
    /// Where it is rooted.
    pub tile: u32,
    /// The food on it, up to [`FULL_LEAF`].
    pub leaf: f32,
    /// How much it has been bitten of late, from 0 to 1.
    pub grazed: f32,
}

/// Every plant, at most one to a tile.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Flora {
    /// The plants, in no useful order.
    pub plants: Vec<Plant>,
    /// Their state machines, in the same order.
    pub states: Vec<Agent<PlantState>>,
    /// Each tile's place in those.
    #[serde(skip)]
    places: Vec<u32>,
}

impl Flora {
    /// The place in the lists of the plant on a tile, if there is one.
    #[inline]
    pub fn on(&self, tile: usize) -> Option<usize> {
        self.places.get(tile).filter(|&&place| place != VACANT).map(|&place| place as usize)
    }

    /// Checks the plants against the land, and finds each tile's.
    pub(super) fn index(&mut self, land: &Land) -> Result<()> {
        ensure!(self.plants.len() == self.states.len(), "a plant has no state");
        self.places = vec![VACANT; land.ground.len()];
        for (place, &Plant { tile, leaf, grazed }) in (0..).zip(&self.plants) {
            let rooted = land.ground.get(tile as usize) == Some(&Ground::Earth);
            ensure!(rooted && self.on(tile as usize).is_none(), "a plant has no tile of its own");
            let sound = (0.0..=FULL_LEAF).contains(&leaf) && (0.0..=1.0).contains(&grazed);
            ensure!(sound, "a plant is out of range");
            self.places[tile as usize] = place;
        }
        Ok(())
    }

    pub(super) fn uproot(&mut self, tile: usize) {
        let Some(place) = self.on(tile) else { return };
        self.plants.swap_remove(place);
        self.states.swap_remove(place);
        self.places[tile] = VACANT;
        if let Some(moved) = self.plants.get(place) {
            self.places[moved.tile as usize] = place as u32;
        }
    }
}

impl Plant {
    /// How one of its conditions stands, from 0 to 1.
    #[inline]
    pub fn feels(&self, condition: Condition, land: &Land, rain: f32) -> f32 {
        match condition {
            Condition::Water => land.wetness(self.tile as usize, rain),
            Condition::Grazing => self.grazed,
            Condition::Soil => land.soil[self.tile as usize],
        }
    }
}

impl Ecosystem {
    /// Where the plant of a tile stands: off its middle, so that no rows show.
    #[inline]
    pub fn root(&self, tile: usize) -> Point {
        let hash = (tile as u32).wrapping_mul(0x9e37_79b9);
        let [.., x, y] = (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b).to_le_bytes();
        let offset = [x, y].map(|byte| (f32::from(byte) - 127.5) / 300.0);
        self.land.middle(tile) + ai_steering::Vector::from(offset)
    }

    /// The food that a plant in this state grows in a second.
    pub fn plant_yield(&self, state: &Agent<PlantState>) -> f32 {
        state.blend(PlantState::effects)[0] * self.settings.plant_growth
    }

    /// Starts a seedling on a tile, if that is bare earth, and gives its place.
    pub(super) fn sow(&mut self, tile: usize) -> Option<usize> {
        if self.land.ground[tile] != Ground::Earth || self.flora.on(tile).is_some() {
            return None;
        }
        let place = self.flora.plants.len();
        self.flora.places[tile] = place as u32;
        self.flora.plants.push(Plant { tile: tile as u32, leaf: 0.0, grazed: 0.0 });
        self.flora.states.push(self.rules.plant.start(&mut |_| 0.0));
        Some(place)
    }

    /// Starts a plant that has had up to a minute in peace.
    pub(super) fn plant_grown(&mut self, tile: usize) {
        let Some(place) = self.sow(tile) else { return };
        let (plant, state) = (&mut self.flora.plants[place], &mut self.flora.states[place]);
        let (step, rain) = (self.rng.random_range(3.0..10.0), self.settings.rain);
        for _ in 0..6 {
            self.rules.plant.tick(state, step, &mut |input| plant.feels(input, &self.land, rain));
        }
        plant.leaf = FULL_LEAF * state.blend(PlantState::effects)[0].min(1.0);
    }

    pub(super) fn step_plants(&mut self) {
        let turn = (self.ticks % TURNS as u64) as usize;
        let (mut seeds, mut dead) = (Vec::new(), Vec::new());
        let Self { flora: Flora { plants, states, places }, land, rng, settings, .. } = self;
        let blocks = plants.chunks_mut(BLOCK).zip(states.chunks_mut(BLOCK));
        for (plants, states) in blocks.skip(turn).step_by(TURNS) {
            let feels = |at: usize, input| plants[at].feels(input, land, settings.rain);
            self.rules.plant.tick_all(states, STEP, feels);
            for (plant, state) in plants.iter_mut().zip(states) {
                let [growth, seeding, dying, building] =
                    state.blend(PlantState::effects).map(|rate| rate * STEP);
                let (tile, luck) = (plant.tile as usize, rng.random::<f32>());
                plant.leaf = (plant.leaf + growth * settings.plant_growth).min(FULL_LEAF);
                plant.grazed = (plant.grazed * (1.0 - HEALING * STEP) - 1e-4).max(0.0);
                land.soil[tile] = (land.soil[tile] + building).clamp(0.0, 1.0);
                if luck < dying {
                    dead.push(tile);
                } else if luck < dying + seeding {
                    // Most seeds fall nearby, and a few blow far.
                    let reach = if rng.random_ratio(1, 8) { 12.0 } else { 3.0 };
                    let fallen = land.tile(land.middle(tile) + in_disc(rng) * reach);
                    seeds.extend(fallen.filter(|&tile| rng.random::<f32>() < land.soil[tile]));
                }
            }
        }
        let rows = land.soil.chunks_mut(land.width).zip(places.chunks(land.width));
        for (soils, places) in rows.skip(turn).step_by(TURNS) {
            for (soil, _) in soils.iter_mut().zip(places).filter(|tile| *tile.1 == VACANT) {
                *soil += (BARE_SOIL.0 - *soil) * BARE_SOIL.1 * STEP;
            }
        }
        dead.into_iter().for_each(|tile| self.flora.uproot(tile));
        seeds.into_iter().for_each(|tile| _ = self.sow(tile));
    }
}
