//! The rules and the AI.

mod animal;
mod carrion;
mod choices;
mod commands;
mod distance;
mod generate;
mod geometry;
mod land;
mod life;
mod mind;
mod obstacles;
mod plants;
mod rules;
mod settings;
mod species;
mod stats;
mod steering;

use ai_steering::flock::Flock;
use ai_steering::{Id, Point};
use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use runner::{Assets, Game, Outcome, Simulation, TextFile};
use serde::{Deserialize, Serialize};

pub use self::animal::{Activity, Animal, Target};
pub use self::carrion::{Carcass, Carrion};
pub use self::choices::{Candidate, Choice, Factor};
pub use self::commands::{Bot, Brush, Command, DEED_TICK};
pub use self::distance::Distance;
pub use self::land::{Ground, Land};
pub use self::mind::{Desire, Feeling, THINK_TICKS};
use self::mind::{Roll, Thoughts};
pub use self::plants::{Condition, FULL_LEAF, Flora, Plant, PlantState};
pub use self::rules::{Desires, Rules};
pub use self::settings::Settings;
pub use self::species::{Kind, Nature, Traits};
pub use self::stats::{History, LINK, Sample, Stats, Tally};
pub use self::steering::AGILITY;

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 30.0;

/// Something that happened in the last tick, for the picture and the sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// An animal was born here.
    Birth(Kind, Point),
    /// A grazer was caught here.
    Kill(Point),
    /// An animal died here of hunger or of age.
    Death(Kind, Point),
    /// An animal drank here.
    Sip(Point),
}

/// The whole world.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ecosystem {
    /// The figures in force.
    pub settings: Settings,
    /// The rule files in force.
    pub rules: Rules,
    /// The ground.
    pub land: Land,
    /// The plants.
    pub flora: Flora,
    /// Where the animals are, and how they move.
    pub flock: Flock,
    /// The dead.
    pub carrion: Carrion,
    /// What has happened since the start.
    pub tally: Tally,
    /// The numbers and traits since the start.
    pub history: History,
    /// The ticks since the start.
    pub ticks: u64,
    /// The tick at which the plants, the grazers and the predators first died out. A species that
    /// was not there at the start has none.
    pub died_out: [Option<u64>; 3],
    /// What happened in the last tick.
    #[serde(skip)]
    pub events: Vec<Event>,
    founded: [bool; 3],
    /// By [`Id::slot`].
    animals: Vec<Option<Animal>>,
    /// The grazers that are up against a rock, in order.
    touching: Vec<Id>,
    rng: Pcg32,
    #[serde(skip)]
    alive: [usize; 2],
    #[serde(skip)]
    rolls: [Roll; 2],
    #[serde(skip)]
    thoughts: Thoughts,
    #[serde(skip)]
    aims: Vec<steering::Aim>,
}

impl Ecosystem {
    fn start(seed: u64, settings: Settings, rules: Rules) -> Result<Self> {
        settings.validate()?;
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut world = Self {
            settings,
            rules,
            land: generate::land(&settings, &mut rng),
            flora: Flora::default(),
            flock: Flock::new(steering::flock_settings(&settings))?,
            carrion: Carrion::default(),
            tally: Tally::default(),
            history: History::default(),
            ticks: 0,
            died_out: [None; 3],
            events: Vec::new(),
            founded: [false; 3],
            animals: Vec::new(),
            touching: Vec::new(),
            rng,
            aims: Vec::new(),
            alive: [0; 2],
            rolls: Roll::of_both(),
            thoughts: Thoughts::default(),
        };
        world.flora.index(&world.land)?;
        world.populate();
        world.founded = world.counts().map(|count| count > 0);
        world.record();
        world.call_roll();
        Ok(world)
    }

    /// The animal of this name, if it is alive.
    #[inline]
    pub fn animal(&self, id: Id) -> Option<&Animal> {
        self.animals.get(id.slot())?.as_ref().filter(|animal| animal.id == id)
    }

    /// Every living animal.
    pub fn animals(&self) -> impl Iterator<Item = &Animal> + Clone {
        self.animals.iter().flatten()
    }

    fn animal_mut(&mut self, id: Id) -> Option<&mut Animal> {
        self.animals.get_mut(id.slot())?.as_mut().filter(|animal| animal.id == id)
    }

    /// Takes up new settings. Each animal's senses and speed follow at its next turn.
    fn tune(&mut self, settings: Settings) -> Result<()> {
        settings.validate()?;
        self.flock.set_settings(steering::flock_settings(&settings))?;
        self.settings = settings;
        Ok(())
    }
}

impl Simulation for Ecosystem {
    const GAME: Game = Game {
        name: "ecosystem",
        ticks_per_second: 30,
        save_version: 1,
        assets: crate::ASSETS,
        bots: &["watcher", "ranger", "mason"],
        starting_settings: &["size", "water", "rock", "plants", "grazers", "predators"],
    };

    type Settings = Settings;
    type Command = Command;
    type Bot = Bot;
    type Stats = Stats;

    runner::compile_saves!();

    fn new(seed: u64, settings: Settings, assets: &Assets, map: Option<&TextFile>) -> Result<Self> {
        ensure!(
            map.is_none(),
            "--map: this world has no map files; set `size`, `water` and `rock`"
        );
        Self::start(seed, settings, Rules::read(assets)?)
    }

    fn again(&self, seed: u64) -> Result<Self> {
        Self::start(seed, self.settings, self.rules.clone())
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn reload(&mut self, settings: Settings, assets: &Assets) -> Result<()> {
        let rules = self.rules.with_replaced(assets)?;
        self.tune(settings)?;
        (self.rules, self.thoughts) = (rules, Thoughts::default());
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.tune(self.settings)?;
        self.land.check(self.settings.tiles())?;
        self.land.survey();
        self.flora.index(&self.land)?;
        self.alive = [0; 2];
        for (id, boid) in self.flock.iter() {
            let animal = self.animal(id).filter(|animal| animal.kind as usize == boid.species);
            let Some(animal) = animal.filter(|_| self.land.tile(boid.position).is_some()) else {
                anyhow::bail!("an animal is missing, or outside the world");
            };
            animal.check(self.land.ground.len())?;
            self.alive[boid.species] += 1;
        }
        ensure!(self.animals().count() == self.flock.len(), "an animal is nowhere");
        let sound =
            |it: &Carcass| self.land.tile(it.place).is_some() && (0.0..1e3).contains(&it.meat);
        ensure!(self.carrion.carcasses.iter().all(sound), "a carcass is out of range");
        self.rolls = Roll::of_both();
        self.call_roll();
        Ok(())
    }

    fn bot(&self, name: &str) -> Bot {
        match name {
            "ranger" => Bot::Ranger,
            "mason" => Bot::Mason,
            _ => Bot::Watcher,
        }
    }

    fn play(&self, bot: &mut Bot, commands: &mut Vec<Command>) {
        commands.extend(bot.play(self));
    }

    fn apply(&mut self, commands: &[Command]) {
        self.events.clear();
        self.obey(commands);
        self.call_roll();
    }

    fn tick(&mut self, commands: &[Command]) {
        self.events.clear();
        self.obey(commands);
        self.step_plants();
        self.step_animals();
        self.carrion.rot();
        self.call_roll();
        self.think();
        self.ticks = self.ticks.wrapping_add(1);
        self.record();
    }

    fn outcome(&self) -> Outcome {
        if self.died_out == [None; 3] { Outcome::Running } else { Outcome::Lost }
    }

    fn is_over(&self) -> bool {
        false
    }

    fn stats(&self) -> Stats {
        self.into()
    }
}
