//! The rules and the AIs. Nothing here draws.

mod ant;
mod audit;
mod bodies;
mod economy;
mod fog;
mod ground;
mod history;
mod journal;
pub mod library;
mod map;
mod minds;
mod orders;
pub mod rules;
mod saved;
mod settings;
mod stats;
mod team;
mod work;
mod world;

use anyhow::{Result, ensure};
use runner::{Assets, Game, Outcome, Simulation, TextFile};
use serde::{Deserialize, Serialize};

pub use self::ant::{Ant, AntId, Field, FieldId, Task};
pub use self::audit::{Audit, Violations};
pub use self::fog::{FOG_CELL, Fog, Window};
pub use self::history::{Activity, SAMPLE_SECONDS, Sample};
pub use self::journal::{Journal, ScriptError};
pub use self::library::Ai;
pub use self::map::{Map, Pair, Patch, SIDES, Terrain};
pub use self::minds::{ANTHILL, Effort, Minds};
pub use self::orders::{Command, Order};
pub use self::rules::{Kind, Purchase};
pub use self::settings::{Entry, Mode, PerTeam, Settings};
pub use self::stats::{Stats, TeamStats};
pub use self::team::Team;
pub use self::world::{Event, World};

/// A game of Anthill.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Anthill {
    /// The seed that it began with.
    pub seed: u64,
    /// The bodies, and the ground that they walk on.
    pub world: World,
    /// Each team's agents.
    pub minds: Vec<Minds>,
    /// What has happened.
    pub journal: Journal,
    /// Whether another game like it gets a new map.
    generated: bool,
    /// Where it found its map and AIs, if it was made from settings alone.
    #[serde(skip)]
    pub(crate) assets: Option<Assets>,
}

impl Anthill {
    /// A game on ground and with AIs that are loaded already: one AI for each of the settings' teams.
    pub fn assemble(seed: u64, settings: Settings, terrain: Terrain, ais: Vec<Ai>) -> Result<Self> {
        ensure!(ais.len() == settings.teams.0.len(), "each team needs one AI");
        let mut world = World::new(seed, settings, terrain)?;
        world.events.clear();
        let minds =
            ais.into_iter().enumerate().map(|(team, ai)| Minds::new(seed, ai, team, &world));
        let minds = minds.collect::<Result<_>>()?;
        let journal = Journal::default();
        let mut game = Self { seed, world, minds, journal, generated: false, assets: None };
        game.take_samples();
        Ok(game)
    }

    /// The names of the teams that have won: none while the game goes on, or while rivals fight on.
    pub fn winners(&self) -> Vec<&'static str> {
        let teams = &self.world.teams;
        let winner = self.last_alliance().filter(|_| self.outcome() != Outcome::Running);
        let named = teams.iter().zip(rules::TEAM_NAMES);
        named.filter(|(team, _)| Some(team.alliance) == winner).map(|(_, name)| name).collect()
    }

    /// Who runs a team, in a word or two.
    pub fn player_of(&self, team: usize) -> String {
        let ai = &self.minds[team].ai.name;
        match (team, self.world.mode) {
            (0, Mode::Single) => "you".into(),
            (0, Mode::Assisted) => format!("you with {ai}"),
            _ => ai.clone(),
        }
    }

    /// Writes the world's events to the journal, and gives each new ant an agent.
    fn record_events(&mut self) {
        let world = &self.world;
        for event in &world.events {
            self.journal.note(world.tick, event);
            match *event {
                // An ant's name is new and a society has room for any army, so this cannot fail.
                Event::Born { team, ant } => _ = self.minds[team].enrol(Some(ant), world),
                Event::Died { team, ant, .. } => self.minds[team].dismiss(ant),
                _ => {}
            }
        }
    }

    /// The alliance that alone has ants, if one does.
    fn last_alliance(&self) -> Option<u32> {
        let mut alive = self.world.teams.iter().filter(|team| team.army > 0);
        let first = alive.next()?.alliance;
        alive.all(|team| team.alliance == first).then_some(first)
    }
}

impl Simulation for Anthill {
    const GAME: Game = Game {
        name: "anthill",
        ticks_per_second: rules::TICKS_PER_SECOND,
        save_version: 2,
        assets: crate::ASSETS,
        bots: &["ai"],
        starting_settings: &[
            "mode",
            "teams",
            "alliances",
            "ants",
            "map",
            "width",
            "height",
            "rotation",
        ],
    };

    type Settings = Settings;
    type Command = Command;
    /// The one bot leaves the first team to its AI, and so has no state.
    type Bot = ();
    type Stats = Stats;

    runner::compile_saves!();

    fn new(seed: u64, settings: Settings, assets: &Assets, map: Option<&TextFile>) -> Result<Self> {
        settings.validate()?;
        let terrain =
            map.map_or_else(|| library::terrain(assets, &settings, seed), Terrain::read)?;
        let ais =
            settings.teams.0.iter().map(|name| Ai::load(assets, name)).collect::<Result<_>>()?;
        Ok(Self {
            generated: map.is_none() && settings.map == library::GENERATED,
            assets: map.is_none().then(|| assets.clone()),
            ..Self::assemble(seed, settings, terrain, ais)?
        })
    }

    fn again(&self, seed: u64) -> Result<Self> {
        let (settings, generated) = (self.settings().clone(), self.generated);
        let terrain = match generated {
            true => Map::generate(seed, [settings.width, settings.height]).try_into()?,
            false => self.world.terrain.clone(),
        };
        let ais = self.minds.iter().map(|minds| minds.ai.clone()).collect();
        Ok(Self { generated, ..Self::assemble(seed, settings, terrain, ais)? })
    }

    fn settings(&self) -> &Settings {
        &self.world.settings
    }

    fn reload(&mut self, settings: Settings, assets: &Assets) -> Result<()> {
        settings.validate()?;
        let mut fresh = Vec::new();
        for (team, minds) in self.minds.iter().enumerate() {
            if let Some(ai) = minds.ai.edited(assets)? {
                fresh.push((team, minds.replaced(self.seed, ai, &self.world)?));
            }
        }
        for (team, minds) in fresh {
            self.minds[team] = minds;
            self.journal.errors.clear();
        }
        self.world.settings = settings;
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.world.restore()?;
        ensure!(self.minds.len() == self.world.teams.len(), "a team has no AI");
        self.minds.iter().enumerate().try_for_each(|(team, minds)| minds.check(team, &self.world))
    }

    fn bot(&self, _name: &str) {}

    fn play(&self, _bot: &mut (), commands: &mut Vec<Command>) {
        if self.world.mode != Mode::Simulation {
            commands.push(Command::Delegate);
        }
    }

    fn apply(&mut self, commands: &[Command]) {
        self.world.apply(commands);
        self.record_events();
    }

    fn tick(&mut self, commands: &[Command]) {
        let world = &mut self.world;
        world.events.clear();
        commands.iter().for_each(|command| world.obey(command));
        for minds in self.minds.iter_mut().skip(usize::from(world.mode == Mode::Single)) {
            minds.think(world, &mut self.journal);
        }
        world.advance();
        self.record_events();
        self.take_samples();
    }

    fn outcome(&self) -> Outcome {
        let (world, ours) = (&self.world, self.world.teams[0].alliance);
        if world.teams.iter().all(|team| team.alliance == ours) {
            // With nobody to fight, the game is to gather everything.
            let bare = world.fields.is_empty() && !world.settings.new_fields;
            let done = bare && world.ants.iter().all(|ant| ant.load.is_none());
            return if done { Outcome::Won } else { Outcome::Running };
        }
        let alive = world.teams.iter().any(|team| team.alliance == ours && team.army > 0);
        match self.last_alliance() {
            Some(alliance) if alliance == ours => Outcome::Won,
            Some(_) => Outcome::Lost,
            None if !alive && world.mode != Mode::Simulation => Outcome::Lost,
            None => Outcome::Running,
        }
    }

    fn stats(&self) -> Stats {
        Stats::of(self)
    }
}
