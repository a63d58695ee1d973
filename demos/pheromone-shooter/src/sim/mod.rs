//! The rules and the AI.

mod aliens;
mod bots;
mod generate;
mod level;
mod mind;
mod player;
mod settings;
mod stats;
mod waves;

use ai_steering::pheromone::{Marks, MarksSettings};
use ai_steering::{Point, Vector};
use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use runner::{Assets, Game, Outcome, Simulation, TextFile};
use serde::{Deserialize, Serialize};

use self::aliens::Surroundings;
pub use self::aliens::{ALIEN_HEALTH, Alien};
pub use self::bots::{Bot, Tour};
pub use self::level::Level;
pub use self::mind::{FEELERS, Guard, Mind, Percepts, Rules, Scent, State};
pub use self::player::{BULLET_SPEED, Bullet, MAX_AMMO, MAX_HEALTH, Player, Supply};
pub use self::settings::{Layout, Settings, Signals};
pub use self::stats::Stats;

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 30.0;
const RULES: &str = "alien.ron";

/// What a player or a bot can ask for. Each holds until it is changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Walk this way; length 1 is full speed.
    Walk(Vector),
    /// Point the gun this way.
    Aim(Vector),
    /// Hold or release the trigger.
    Trigger(bool),
    /// For the paper's experiment: no bites, no being slowed, and no new waves.
    Rehearse(bool),
}

/// Something that happened in the last tick, for the picture and the sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The gun fired.
    Shot,
    /// The gun is empty.
    Empty,
    /// A bullet met a wall here, with this normal.
    Spark(Point, Vector),
    /// A bullet flying this way hurt an alien here.
    Hit(Point, Vector),
    /// A bullet flying this way killed an alien here.
    Kill(Point, Vector),
    /// An alien here bit the player.
    Bite(Point),
    /// An alien here screamed.
    Scream(Point),
    /// The player took something from here.
    Pickup(Supply, Point),
    /// This wave began.
    Wave(u32),
}

/// The whole game.
#[derive(Debug, Serialize, Deserialize)]
pub struct Shooter {
    /// The figures in force.
    pub settings: Settings,
    /// The aliens' state machine.
    pub rules: Rules,
    /// The ground.
    pub level: Level,
    /// The marine.
    pub player: Player,
    /// The living aliens, oldest first.
    pub aliens: Vec<Alien>,
    /// Their marks.
    pub marks: Marks<Scent>,
    /// Rounds in flight.
    pub bullets: Vec<Bullet>,
    /// Supplies on the floor, oldest first.
    pub pickups: Vec<(Supply, Point)>,
    /// The present wave, from 1.
    pub wave: u32,
    /// The points won.
    pub score: u64,
    /// Aliens killed.
    pub kills: u32,
    /// What happened in the last tick.
    #[serde(skip)]
    pub events: Vec<Event>,
    ticks: u32,
    wave_ticks: u32,
    hatched: u32,
    rng: Pcg32,
    #[serde(skip)]
    surroundings: Surroundings,
}

impl Shooter {
    fn start(seed: u64, settings: Settings, rules: Rules, given: Option<Level>) -> Result<Self> {
        settings.validate()?;
        let mut rng = Pcg32::seed_from_u64(seed);
        let level = given.map_or_else(|| generate::level(settings.level, &mut rng), Ok)?;
        let mut game = Self {
            settings,
            rules,
            player: Player::new(level.grid.centre(level.rooms[0])),
            level,
            aliens: Vec::new(),
            marks: Marks::new(MarksSettings { spacing: 1.0, range: 3.0 })?,
            bullets: Vec::new(),
            pickups: Vec::new(),
            wave: 1,
            score: 0,
            kills: 0,
            events: Vec::new(),
            ticks: 0,
            wave_ticks: 0,
            hatched: 0,
            rng,
            surroundings: Surroundings::default(),
        };
        game.populate();
        game.survey();
        Ok(game)
    }
}

impl Simulation for Shooter {
    const GAME: Game = Game {
        name: "pheromone-shooter",
        ticks_per_second: 30,
        save_version: 2,
        assets: crate::ASSETS,
        bots: &["fighter", "lap"],
        starting_settings: &["aliens", "level"],
    };

    type Settings = Settings;
    type Command = Command;
    type Bot = Bot;
    type Stats = Stats;

    runner::compile_saves!();

    fn new(seed: u64, settings: Settings, assets: &Assets, map: Option<&TextFile>) -> Result<Self> {
        Self::start(
            seed,
            settings,
            assets.get(RULES).and_then(|file| Ok(Rules::from_ron(&file.name, &file.text)?))?,
            map.map(Level::from_map).transpose()?,
        )
    }

    fn again(&self, seed: u64) -> Result<Self> {
        Self::start(
            seed,
            self.settings,
            self.rules.clone(),
            self.level.given.then(|| self.level.clone()),
        )
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn reload(&mut self, settings: Settings, assets: &Assets) -> Result<()> {
        settings.validate()?;
        if let Some(file) = assets.replaced(RULES)? {
            self.rules = Rules::from_ron(&file.name, &file.text)?;
        }
        (self.settings, self.surroundings) = (settings, Surroundings::default());
        self.aliens.iter_mut().for_each(|alien| alien.set_speed(settings.alien_speed));
        self.survey();
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.settings.validate()?;
        let grid = &self.level.grid;
        let mut places =
            self.aliens.iter().map(|alien| alien.body.position).chain([self.player.position]);
        ensure!(places.all(|place| grid.is_open(grid.cell_at(place))), "someone is inside a wall");
        self.survey();
        Ok(())
    }

    fn bot(&self, name: &str) -> Bot {
        if name == "lap" { Bot::Lap(Tour::default()) } else { Bot::Fighter(Tour::default()) }
    }

    fn play(&self, bot: &mut Bot, commands: &mut Vec<Command>) {
        bot.play(self, commands);
    }

    fn apply(&mut self, commands: &[Command]) {
        self.events.clear();
        self.player.obey(commands);
    }

    fn tick(&mut self, commands: &[Command]) {
        self.events.clear();
        self.step_player(commands);
        self.step_bullets();
        self.step_aliens();
        self.bury();
        self.step_waves();
        self.marks.step(DT);
        self.survey();
        self.ticks = self.ticks.wrapping_add(1);
    }

    fn outcome(&self) -> Outcome {
        if self.player.health > 0.0 { Outcome::Running } else { Outcome::Lost }
    }

    fn stats(&self) -> Stats {
        self.into()
    }
}
