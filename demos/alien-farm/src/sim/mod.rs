//! The rules, and the aliens' AI.

mod alien;
mod check;
mod commands;
mod events;
mod generate;
mod land;
mod life;
mod likes;
mod map;
mod migrate;
mod mood;
mod powers;
mod settings;
mod stats;
mod tasks;
mod troubles;
mod walk;
mod watch;
mod will;

use ai_navigation::Navigation;
use ai_steering::Point;
use ai_steering::crowd::Crowd;
use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use runner::{Assets, Game, Outcome, Simulation, TextFile};
use serde::{Deserialize, Serialize};

pub use self::alien::{Alien, AlienId, Cart, RADIUS};
pub use self::commands::{Command, Order, PLAY_DAYS};
pub use self::events::{Death, Event, Refusal};
pub use self::generate::spiral;
pub use self::land::{HALF_SIZE, Kind, Land, Site, SiteId, WALKING_ROOM};
pub use self::life::{BEDS, GRAVE_DAYS, Grave, WEEK, YEAR};
pub use self::likes::{Job, Likes, NEW_JOB};
pub use self::mood::{Circumstances, Litter, Mood, MoodRules};
pub use self::powers::{Gift, Power};
pub use self::settings::{MAX_ALIENS, Settings};
pub use self::stats::Stats;
pub use self::tasks::{State, Target, Task};
pub use self::troubles::Trouble;
pub use self::will::FreeWill;
use crate::bots::Bot;

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 30.0;
/// A day lasts 0.75 seconds.
pub const TICKS_A_DAY: f32 = 22.5;
const MOOD_FILE: &str = "mood.fll";

/// The whole game.
#[derive(Debug, Serialize, Deserialize)]
pub struct Colony {
    /// The figures in force.
    pub settings: Settings,
    /// The rules of the mood file.
    pub rules: MoodRules,
    /// The map and the buildings.
    pub land: Land,
    /// The living, oldest first.
    pub aliens: Vec<Alien>,
    /// The lately dead.
    pub graves: Vec<Grave>,
    /// Grain in store.
    pub grain: u32,
    /// Crystals in store.
    pub crystals: u32,
    /// Grain unloaded in a week, as a running mean.
    pub harvest: f32,
    /// The age in years at which an alien that is not happy dies.
    pub lifespan: f32,
    /// How each [`Power`] stands.
    pub powers: [Gift; 3],
    /// Whether idle aliens choose jobs, and how loudly each job calls.
    pub will: FreeWill,
    /// The days until the player can play with an alien again.
    pub play_wait: u32,
    /// The tutorial's step, while it is open.
    pub lesson: Option<u8>,
    /// Whether it began with the tutorial's extra crystals, so that a win sets no record.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_subsidised: bool,
    /// Ticks since the start.
    pub ticks: u64,
    /// What happened in the last tick.
    #[serde(skip)]
    pub events: Vec<Event>,
    won: bool,
    /// The favourites that the next aliens will be dealt.
    deck: Vec<Job>,
    tally: stats::Tally,
    #[serde(default = "migrate::empty_world")]
    navigation: Navigation,
    rng: Pcg32,
    #[serde(rename = "crowd", default, skip_serializing)]
    version_1_crowd: Option<Crowd>,
}

impl Colony {
    fn start(seed: u64, settings: Settings, rules: MoodRules) -> Result<Self> {
        settings.validate()?;
        let mut rng = Pcg32::seed_from_u64(seed);
        let land = generate::land(&mut rng);
        let mut colony = Self {
            navigation: land.navigation(seed, settings.swamp_pace)?,
            settings,
            rules,
            land,
            aliens: Vec::new(),
            graves: Vec::new(),
            grain: settings.opening_grain * settings.aliens,
            crystals: settings.opening_crystals,
            harvest: 0.0,
            lifespan: life::FULL_LIFE,
            powers: [Gift::Locked; 3],
            will: FreeWill::default(),
            play_wait: 0,
            lesson: None,
            is_subsidised: false,
            ticks: 0,
            events: Vec::new(),
            won: false,
            deck: Vec::new(),
            tally: stats::Tally::default(),
            rng,
            version_1_crowd: None,
        };
        colony.hatch(Point::from([0.0, 30.0]), settings.aliens);
        Ok(colony)
    }

    /// A living alien.
    pub fn alien(&self, id: AlienId) -> Option<&Alien> {
        self.index_of(id).map(|index| &self.aliens[index])
    }

    fn index_of(&self, id: AlienId) -> Option<usize> {
        self.aliens.binary_search_by_key(&id, |alien| alien.id).ok()
    }

    /// Whole days since the start.
    pub fn day(&self) -> u64 {
        self.ticks.saturating_mul(2) / 45
    }
}

impl Simulation for Colony {
    const GAME: Game = Game {
        name: "alien-farm",
        ticks_per_second: 30,
        save_version: 2,
        assets: crate::ASSETS,
        bots: &["matcher", "careless", "drill"],
        starting_settings: &["aliens", "opening_grain", "opening_crystals"],
    };

    type Settings = Settings;
    type Command = Command;
    type Bot = Bot;
    type Stats = Stats;

    runner::compile_saves!();

    fn new(seed: u64, settings: Settings, assets: &Assets, map: Option<&TextFile>) -> Result<Self> {
        ensure!(map.is_none(), "--map: this game reads no maps; each --seed makes a new one");
        Self::start(seed, settings, MoodRules::read(&assets.get(MOOD_FILE)?)?)
    }

    fn again(&self, seed: u64) -> Result<Self> {
        Self::start(seed, self.settings, self.rules.clone())
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn reload(&mut self, settings: Settings, assets: &Assets) -> Result<()> {
        settings.validate()?;
        let rules = assets.replaced(MOOD_FILE)?.map(|file| MoodRules::read(&file)).transpose()?;
        if settings.swamp_pace != self.settings.swamp_pace {
            self.land.lay_swamps(&mut self.navigation, settings.swamp_pace)?;
        }
        self.settings = settings;
        if let Some(rules) = rules.filter(|rules| *rules != self.rules) {
            self.rules = rules;
            self.feel(0);
        }
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.check_and_rebuild()
    }

    fn bot(&self, name: &str) -> Bot {
        match name {
            "careless" => Bot::Careless,
            "drill" => Bot::Drill,
            _ => Bot::Matcher,
        }
    }

    fn play(&self, bot: &mut Bot, commands: &mut Vec<Command>) {
        bot.play(self, commands);
    }

    fn apply(&mut self, commands: &[Command]) {
        self.events.clear();
        commands.iter().for_each(|&command| self.obey(command));
    }

    fn tick(&mut self, commands: &[Command]) {
        self.apply(commands);
        (0..self.aliens.len()).for_each(|index| self.work(index));
        self.move_everyone();
        let yesterday = self.day();
        self.ticks = self.ticks.saturating_add(1);
        if self.day() > yesterday {
            self.pass_day();
        }
        self.earn_powers();
    }

    fn outcome(&self) -> Outcome {
        match (self.won, self.aliens.is_empty()) {
            (true, _) => Outcome::Won,
            (_, true) => Outcome::Lost,
            _ => Outcome::Running,
        }
    }

    fn stats(&self) -> Stats {
        self.into()
    }
}
