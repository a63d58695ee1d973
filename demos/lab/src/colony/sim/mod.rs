//! The rules and the AI. `tick.rs` is the place to start reading.

mod bot;
mod command;
mod map;
mod profile;
mod report;
mod rules;
mod saved;
mod settings;
mod tick;
mod unit;
mod watchdog;
mod work;
mod world;

use ai_navigation::{Grid, Point};
use ai_pathing::moving_ai;
use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use runner::{Assets, Game, Outcome, Simulation, TextFile};
use serde::{Deserialize, Serialize};

pub use self::bot::Bot;
pub use self::command::{Area, Command};
pub use self::profile::{Laps, Phase, Profile};
pub use self::report::{Stats, Story};
use self::rules::Rules;
pub use self::rules::{Guard, Input, Job, Task};
use self::settings::MAX_SIZE;
pub use self::settings::Settings;
pub use self::unit::{Place, State, Unit};
pub use self::watchdog::Watchdog;
pub use self::work::SITE;
pub use self::world::{Mine, World, centre};

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 30.0;
/// A unit's radius, in cells.
pub const RADIUS: f32 = 0.4;
/// The speed at which a unit dodges.
const TOP_SPEED: f32 = 6.0;

/// The whole scene.
#[derive(Debug, Serialize, Deserialize)]
pub struct Colony {
    /// What the units share.
    pub world: World,
    /// The units, by number.
    pub units: Vec<Unit>,
    /// The times of the last tick.
    #[serde(skip)]
    pub profile: Profile,
    settings: Settings,
    rules: Rules,
    /// The map as it was given, if one was.
    given: Option<Grid>,
    longest_wait: f32,
    ticks: u32,
    rng: Pcg32,
}

impl Colony {
    fn start(seed: u64, settings: Settings, rules: Rules, given: Option<Grid>) -> Result<Self> {
        settings.validate()?;
        let mut rng = Pcg32::seed_from_u64(seed);
        let count = settings.units as usize;
        let (grid, doorways) = match &given {
            Some(grid) => (grid.clone(), Vec::new()),
            None => map::halls(settings.side() as i32, settings.doorway as i32, &mut rng)?,
        };
        let ground = map::ground(&grid, &mut rng);
        let room = ground.len() / 4;
        ensure!(count <= room, "the setting `units` is {count}, but this map has room for {room}");
        let [depots, mines] = map::sites(&grid, &ground)?;
        let stock = (count as f32 / mines.len() as f32).max(2.0);
        let mines = mines.into_iter().map(|cell| Mine { cell, stock, visitors: 0 }).collect();
        let mut world = World::new(grid, doorways, depots, mines, seed)?;
        // Neighbours get near numbers, so that they find each other's part of the map in the cache.
        let mut starts = ground[ground.len() - count..].to_vec();
        starts.sort_by_key(|cell| [cell.y / 128, cell.x / 128]);
        let units = starts.iter().map(|&cell| {
            let body = world.add_body(centre(cell))?;
            Ok(Unit::new(body, rng.random_range(0.0..0.7)))
        });
        let (units, profile) = (units.collect::<Result<_>>()?, Profile::default());
        world.label_mines();
        Ok(Self { world, units, profile, settings, rules, given, longest_wait: 0.0, ticks: 0, rng })
    }

    /// Where the unit of this number is. It must exist.
    pub fn position(&self, unit: u32) -> Point {
        self.world.position(self.units[unit as usize].state.body)
    }
}

impl Simulation for Colony {
    const GAME: Game = Game {
        name: "lab",
        ticks_per_second: 30,
        save_version: 2,
        assets: super::ASSETS,
        bots: &["foreman", "idle"],
        starting_settings: &["units", "size", "doorway"],
    };

    type Settings = Settings;
    type Command = Command;
    type Bot = Bot;
    type Stats = Stats;

    runner::compile_saves!();

    fn new(seed: u64, settings: Settings, assets: &Assets, map: Option<&TextFile>) -> Result<Self> {
        let read = |file: &TextFile| {
            let grid = moving_ai::read_map(&file.name, &file.text)?;
            check_size(&grid).context(file.name.clone()).map(|()| grid)
        };
        Self::start(seed, settings, Rules::read(assets)?, map.map(read).transpose()?)
    }

    fn again(&self, seed: u64) -> Result<Self> {
        Self::start(seed, self.settings, self.rules.clone(), self.given.clone())
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn reload(&mut self, settings: Settings, assets: &Assets) -> Result<()> {
        settings.validate()?;
        (self.rules, self.settings) = (self.rules.reloaded(assets)?, settings);
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.settings.validate()?;
        let World { depots, mines, navigation, .. } = &self.world;
        let grid = self.world.grid();
        check_size(grid)?;
        let counts = [self.units.len(), navigation.len()];
        ensure!(counts == [self.settings.units as usize; 2], "the counts of units differ");
        let mut sites = mines.iter().map(|mine| &mine.cell).chain(depots);
        let has_sites = !mines.is_empty() && !depots.is_empty();
        ensure!(has_sites && sites.all(|&cell| grid.contains(cell)), "a site is missing");
        for Unit { state, choice, .. } in &self.units {
            let on_map = |position: Point| grid.contains(grid.cell_at(position));
            ensure!(navigation.position(state.body).is_some_and(on_map), "a unit is off the map");
            let mine = choice.choice().and_then(|(_, mine)| mine).unwrap_or(0);
            ensure!((mine as usize) < mines.len(), "a unit's mine is missing");
        }
        self.world.label_mines();
        Ok(())
    }

    fn bot(&self, name: &str) -> Bot {
        Bot::new(name, self)
    }

    fn play(&self, bot: &mut Bot, commands: &mut Vec<Command>) {
        bot.play(self, commands);
    }

    fn apply(&mut self, commands: &[Command]) {
        for &command in commands {
            self.obey(command);
        }
    }

    fn tick(&mut self, commands: &[Command]) {
        self.step(commands);
    }

    fn outcome(&self) -> Outcome {
        Outcome::Running
    }

    fn stats(&self) -> Stats {
        self.into()
    }
}

fn check_size(grid: &Grid) -> Result<()> {
    let side = grid.width().max(grid.height());
    ensure!(
        side <= MAX_SIZE as usize,
        "the map is {side} cells across, and the most is {MAX_SIZE}"
    );
    Ok(())
}
