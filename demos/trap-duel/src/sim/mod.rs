//! The rules and the AI.

pub mod ai;
mod arena;
mod bots;
mod bout;
mod difficulty;
mod fighter;
mod kit;
mod map;
mod pad;
mod percepts;
mod settings;
mod standing;

use anyhow::Result;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use runner::{Assets, Game, Outcome, Simulation, TextFile};
use serde::{Deserialize, Serialize};

use self::ai::{Habits, Mind};
pub use self::arena::{Arena, Place, STEP_TICKS};
pub use self::bots::{Bot, Habit};
pub use self::bout::{Bout, Event, STRIKE_TICKS};
pub use self::difficulty::{Challenge, Handicap};
pub use self::fighter::{
    Body, Doing, Fighter, MAX_HAND, MAX_HEALTH, MAX_POWER, Order, Tally, Token, Trap, Way,
};
pub use self::kit::Kit;
pub use self::map::{Brush, Draft, Ground, MAX_SIDE, Map, Obstacle, Tile, distance};
pub use self::pad::Command;
use self::pad::Pad;
pub use self::percepts::Percepts;
pub use self::settings::{Settings, TICKS, Wits};

/// The player's side.
pub const PLAYER: usize = 0;
/// The AI's side.
pub const OPPONENT: usize = 1;
/// How long a bot looks at the result of a round, in ticks.
const BOT_REST: u32 = 4 * TICKS;

/// The whole game: a match, and the AI that plays one side of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Duel {
    /// The match.
    pub bout: Bout,
    /// The opponent's name.
    pub opponent: String,
    /// Its mind.
    pub mind: Mind,
    /// How much it is held back, if the difficulty is adaptive.
    #[serde(default)]
    pub handicap: Option<Handicap>,
    /// What this match and the next are made from.
    pub kit: Kit,
    /// The seed that it began with.
    pub seed: u64,
    /// Whether the map was given, so that the next match is on it too.
    given: bool,
    pad: Pad,
    /// The ticks since the round ended.
    rested: u32,
    /// Whether the last round's result has been seen.
    closed: bool,
}

/// The figures that `sim` prints. Pairs are the player's and then the opponent's.
#[derive(Clone, Debug, Serialize)]
pub struct Stats {
    opponent_name: String,
    map: String,
    rounds_played: usize,
    rounds_won: [usize; 2],
    score: [u32; 2],
    tile: Tile,
    player: Tally,
    opponent: Tally,
    replans: u32,
    rounds_learnt: u32,
}

impl Duel {
    /// A new match, on `given` or else on the map that the settings ask for.
    pub fn start(seed: u64, settings: Settings, kit: Kit, given: Option<Map>) -> Result<Self> {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let (opponent, genome) = kit.opponent(&settings.opponent, rng)?;
        let (own, was_given) = (kit.map(&settings.arena, rng)?, given.is_some());
        let map = given.unwrap_or(own);
        if let Some((_, cause)) = map.flaw() {
            anyhow::bail!(cause);
        }
        let mind = Mind::new(rng.next_u64(), genome, settings.mind, &map)?;
        let handicap = Handicap::new(settings.difficulty)?;
        let bout = Bout::new(rng.next_u64(), settings, map)?;
        let (pad, given) = (Pad::default(), was_given);
        Ok(Self { bout, opponent, mind, handicap, kit, seed, given, pad, rested: 0, closed: false })
    }

    /// Whether the map was given, and not picked by the settings.
    pub fn has_given_map(&self) -> bool {
        self.given
    }

    fn rest(&mut self, ready: bool) {
        self.rested = self.rested.saturating_add(1);
        self.bout.events.clear();
        if ready && self.bout.is_decided() {
            self.closed = true;
        } else if ready {
            self.bout.begin_round();
            (self.rested, self.pad) = (0, Pad::default());
        }
    }
}

impl Simulation for Duel {
    const GAME: Game = Game {
        name: "trap-duel",
        ticks_per_second: TICKS,
        save_version: 2,
        assets: crate::ASSETS,
        bots: &Habit::NAMES,
        starting_settings: &["opponent", "arena", "mind", "rounds", "difficulty"],
    };

    type Settings = Settings;
    type Command = Command;
    type Bot = Bot;
    type Stats = Stats;

    runner::compile_saves!();

    fn new(seed: u64, settings: Settings, assets: &Assets, map: Option<&TextFile>) -> Result<Self> {
        Self::start(seed, settings, Kit::read(assets)?, map.map(Map::read).transpose()?)
    }

    fn again(&self, seed: u64) -> Result<Self> {
        let given = self.given.then(|| self.bout.arena.map().clone());
        let next = Self::start(seed, self.bout.settings.clone(), self.kit.clone(), given)?;
        Ok(Self { handicap: self.handicap, ..next })
    }

    fn settings(&self) -> &Settings {
        &self.bout.settings
    }

    fn reload(&mut self, settings: Settings, assets: &Assets) -> Result<()> {
        settings.validate()?;
        let kit = self.kit.updated(assets)?;
        // An opponent that has left the roster plays its match out.
        if let Ok((_, genome)) = kit.opponent(&self.opponent, &mut Pcg32::seed_from_u64(0)) {
            self.mind.genome = genome;
        }
        (self.bout.settings, self.kit) = (settings, kit);
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.bout.check()?;
        self.kit.check()?;
        self.mind.check(self.bout.arena.map())
    }

    fn bot(&self, name: &str) -> Bot {
        let index = Habit::NAMES.iter().position(|&known| known == name);
        Bot::new(!self.seed, Habit::ALL[index.unwrap_or(0)])
    }

    fn play(&self, bot: &mut Bot, commands: &mut Vec<Command>) {
        if self.bout.resting {
            commands.extend((self.rested >= BOT_REST).then_some(Command::Ready));
        } else if self.bout.fighters[PLAYER].body.is_ready() {
            let Order { lay, walk, strike } = bot.act(&self.bout.percepts(PLAYER));
            commands.extend([Command::Walk(walk), Command::Strike(strike)]);
            commands.extend(lay.then_some(Command::Lay));
        }
    }

    fn apply(&mut self, commands: &[Command]) {
        self.bout.events.clear();
        commands.iter().for_each(|&command| self.pad.press(command));
        if commands.contains(&Command::Forget)
            && let Ok(blank) = Habits::new()
        {
            self.mind.watch.assume(blank);
        }
    }

    fn tick(&mut self, commands: &[Command]) {
        self.apply(commands);
        if self.bout.resting {
            self.rest(commands.contains(&Command::Ready));
        } else {
            let mut orders = [Order::default(); 2];
            if self.bout.fighters[PLAYER].body.is_ready() {
                orders[PLAYER] = self.pad.take();
            }
            if self.bout.fighters[OPPONENT].body.is_ready()
                && !self.handicap.as_mut().is_some_and(Handicap::hesitates)
            {
                orders[OPPONENT] = self.mind.act(&self.bout.percepts(OPPONENT));
            }
            self.bout.tick(orders);
            if let Some(handicap) = &mut self.handicap {
                handicap.observe(&self.bout);
            }
        }
        self.mind.observe(&self.bout.percepts(OPPONENT));
    }

    fn outcome(&self) -> Outcome {
        match self.closed.then(|| self.bout.leader()) {
            None => Outcome::Running,
            Some(Some(PLAYER)) => Outcome::Won,
            Some(_) => Outcome::Lost,
        }
    }

    fn stats(&self) -> Stats {
        let (bout, sides) = (&self.bout, [PLAYER, OPPONENT]);
        Stats {
            opponent_name: self.opponent.clone(),
            map: bout.arena.map().name.clone(),
            rounds_played: bout.results.len(),
            rounds_won: sides.map(|side| bout.rounds_won(side)),
            score: sides.map(|side| bout.score(side)),
            tile: bout.fighters[PLAYER].body.tile,
            player: bout.fighters[PLAYER].tally,
            opponent: bout.fighters[OPPONENT].tally,
            replans: self.mind.replans,
            rounds_learnt: self.mind.watch.habits.rounds,
        }
    }
}
