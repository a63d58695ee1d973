//! The rules and the AI.

mod body;
mod bots;
pub mod building;
#[expect(
    missing_docs,
    reason = "the README walks through this folder, and its names are those of the data files"
)]
mod guards;
mod level;
mod rules;
mod settings;
mod squad;
mod stats;
mod thief;
mod world;

use anyhow::{Result, ensure};
use runner::{Assets, Game, Outcome, Simulation, TextFile};
use serde::{Deserialize, Serialize};

pub use self::body::{Body, turned};
pub use self::bots::{Bot, Sneak};
use self::building::storey_of;
pub use self::guards::{Act, Beliefs, Guard, Habits, Mood, Place, Squad, query_context};
pub use self::level::{LARGE_RADIUS, Level, RADIUS};
pub use self::rules::Rules;
pub use self::settings::{SearchMethod, Settings};
use self::squad::GUARDS;
pub use self::squad::{EYE_HEIGHT, GUARD_RUN};
pub use self::stats::Stats;
use self::stats::Watchdog;
pub use self::thief::{
    CROUCHING_HEIGHT, Fate, Gait, Interaction, MAX_HITS, STANDING_HEIGHT, TREASURE_REACH, Thief,
};
pub use self::world::{Coin, Crate, Dart, Door, DoorState, World};

/// A position in metres, with y up.
pub type Point = ai_tactics::Point<3>;
/// A direction or a velocity.
pub type Vector = ai_tactics::Vector<3>;

const TICKS_PER_SECOND: u32 = 30;
/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// The player hears the footsteps of guards on other storeys within this many metres. That is
/// well beyond their sight, so nobody is spotted from a gallery or a stair without warning.
const FOOTSTEP_RANGE: f32 = 14.0;

/// What a player or a bot can ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Move this way until told otherwise. Zero stops, and leaves a path to be followed.
    Move(Vector),
    /// Follow a path to this point.
    GoTo(Point),
    /// Crouch, walk or run.
    Gait(Gait),
    /// Throw a coin towards this point.
    Throw(Point),
    /// Use the nearest [`Interaction`].
    Use,
    /// Shut and lock the nearest door.
    Lock,
}

/// What makes a noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    /// The thief runs.
    Footstep,
    /// A coin lands.
    Coin,
    /// A crate is pushed.
    Scrape,
    /// A treasure is taken.
    Glass,
}

impl Sound {
    /// How far guards hear it, in metres along the floor.
    pub const fn range(self) -> f32 {
        match self {
            Self::Footstep => 8.0,
            Self::Coin => 9.0,
            Self::Scrape => 6.0,
            Self::Glass => 12.0,
        }
    }
}

/// Something that guards can hear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// What made it.
    pub sound: Sound,
    /// Where it was made.
    pub position: Point,
    /// How far it carries.
    pub range: f32,
}

/// Something that happened in the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// There was a noise.
    Noise(Noise),
    /// The door here opened or shut.
    Door(Point),
    /// A lock turned here, or equipment was taken.
    Click(Point),
    /// The guard here became more worried.
    Mood(Point, Mood),
    /// The guard here fired.
    Shot(Point),
    /// A dart hit the thief.
    Hit,
    /// The game ended, with a win if this is true.
    Ended(bool),
}

/// The whole game.
#[derive(Debug, Serialize, Deserialize)]
pub struct Heist {
    /// The seed of the building.
    pub seed: u64,
    /// The figures in force.
    pub settings: Settings,
    /// The guards' data files.
    pub rules: Rules,
    /// The building and the things in it.
    pub world: World,
    /// The player.
    pub thief: Thief,
    /// The guards.
    pub squad: Squad,
    /// The ticks so far.
    pub ticks: u32,
    /// How often calm guards have been alerted.
    pub sightings: u32,
    watchdogs: Vec<Watchdog>,
}

impl Heist {
    fn start(seed: u64, settings: Settings, rules: Rules) -> Result<Self> {
        settings.validate()?;
        let mut world = World::new(Level::new(seed, settings.guards)?)?;
        let thief = Thief::new(&mut world, settings.coins)?;
        let squad = Squad::new(seed, &mut world, &rules)?;
        let watchdogs = vec![Watchdog::default(); settings.guards];
        Ok(Self { seed, settings, rules, world, thief, squad, ticks: 0, sightings: 0, watchdogs })
    }

    /// The whole seconds played.
    pub fn seconds(&self) -> u64 {
        (self.ticks / TICKS_PER_SECOND).into()
    }

    /// Whether the player knows where a guard is: on the thief's storey, or near enough to be heard.
    pub fn is_shown(&self, guard: &Guard) -> bool {
        let thief = self.thief.body.position;
        storey_of(guard.body.position) == storey_of(thief)
            || guard.body.distance(thief) < FOOTSTEP_RANGE
    }

    /// The guards that the player knows of.
    pub fn shown_guards(&self) -> impl Iterator<Item = &Guard> {
        self.squad.guards.iter().filter(|guard| self.is_shown(guard))
    }

    fn is_hunted(&self) -> bool {
        self.squad.guards.iter().any(|guard| guard.beliefs.mood >= Mood::Searching)
    }
}

impl Simulation for Heist {
    const GAME: Game = Game {
        name: "heist",
        ticks_per_second: TICKS_PER_SECOND,
        save_version: 1,
        assets: crate::ASSETS,
        bots: &["sneak", "reckless"],
        starting_settings: &["guards", "coins"],
    };

    runner::compile_saves!();

    type Settings = Settings;
    type Command = Command;
    type Bot = Bot;
    type Stats = Stats;

    fn new(seed: u64, settings: Settings, assets: &Assets, map: Option<&TextFile>) -> Result<Self> {
        ensure!(
            map.is_none(),
            "--map: Heist generates its building from the seed, and reads no map"
        );
        Self::start(seed, settings, Rules::read(assets, None)?)
    }

    fn again(&self, seed: u64) -> Result<Self> {
        Self::start(seed, self.settings, self.rules.clone())
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn reload(&mut self, settings: Settings, assets: &Assets) -> Result<()> {
        settings.validate()?;
        let rules = Rules::read(assets, Some(&self.rules))?;
        self.squad.set_senses(rules.senses)?;
        self.settings = settings;
        self.rules = rules;
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.settings.validate()?;
        self.rules.senses.validate()?;
        self.world.restore(Level::new(self.seed, self.settings.guards)?)?;
        self.world.validate(&self.thief.body)?;
        self.squad.validate(&self.world)
    }

    fn bot(&self, name: &str) -> Bot {
        if name == "reckless" { Bot::Reckless } else { Bot::Sneak(Sneak::default()) }
    }

    fn play(&self, bot: &mut Bot, commands: &mut Vec<Command>) {
        bot.play(self, commands);
    }

    fn apply(&mut self, commands: &[Command]) {
        self.world.events.clear();
        for &command in commands {
            self.obey(command);
        }
        // Noises wait in the perception until the next tick. Every position is on the mesh, so none is refused.
        _ = self.squad.emit_noises(&self.world);
    }

    fn tick(&mut self, commands: &[Command]) {
        self.world.events.clear();
        for &command in commands {
            self.obey(command);
        }
        self.steer_thief();
        self.world.navigation.step(DT);
        self.squad.move_bodies(&mut self.world);
        self.step_thief();

        let was_hunted = self.is_hunted();
        _ = self.squad.expose(&self.thief);
        _ = self.squad.emit_noises(&self.world);
        self.squad.perceive(&mut self.world, &self.rules, self.ticks);
        self.sightings += u32::from(!was_hunted && self.is_hunted());
        for guard in &mut self.squad.guards {
            guard.beliefs.searches_at_random = self.settings.search == SearchMethod::Random;
        }
        self.squad.think(&mut self.world, &self.rules);
        for (watchdog, guard) in self.watchdogs.iter_mut().zip(&self.squad.guards) {
            watchdog.watch(guard, &self.world);
        }
        self.ticks = self.ticks.wrapping_add(1);
    }

    fn outcome(&self) -> Outcome {
        match self.thief.fate {
            None => Outcome::Running,
            Some(Fate::Escaped) => Outcome::Won,
            Some(Fate::Caught | Fate::Stunned) => Outcome::Lost,
        }
    }

    fn stats(&self) -> Stats {
        self.into()
    }
}
