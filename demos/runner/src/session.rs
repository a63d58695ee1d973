//! A game in progress, with its bot: the thing that is saved.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{Assets, Options, Outcome, Simulation, TextFile, ViewState, envelope, files, settings};

/// A simulation, how far it has come, and who is playing it.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Session<S: Simulation> {
    seed: u64,
    ticks: u64,
    bot: Option<(String, S::Bot)>,
    sim: S,
    /// What the view keeps in the save.
    #[serde(default, skip_serializing_if = "ViewState::is_empty")]
    pub view: ViewState,
    #[serde(skip, default = "Vec::new")]
    commands: Vec<S::Command>,
}

/// The functions that write and read a game's saves. See [`compile_saves!`](crate::compile_saves).
#[derive(Debug)]
pub struct SaveFormat<S: Simulation> {
    write: fn(&Session<S>) -> Result<Vec<u8>>,
    read: fn(&[u8]) -> Result<Session<S>>,
}

impl<S: Simulation> Default for SaveFormat<S> {
    fn default() -> Self {
        Self {
            write: |session| envelope::seal(S::GAME.name, S::GAME.save_version, session),
            read: |bytes| envelope::open(S::GAME.name, S::GAME.save_version, bytes),
        }
    }
}

/// Put this in a game's `impl Simulation`, so that its serialisers are compiled once, in its own crate.
/// They are generic code, and every program and test that uses the game would otherwise compile a copy.
#[macro_export]
macro_rules! compile_saves {
    () => {
        #[inline(never)]
        fn save_format() -> $crate::SaveFormat<Self> {
            $crate::SaveFormat::default()
        }
    };
}

/// What `sim` prints.
#[derive(Debug, Serialize)]
pub struct Report<T> {
    /// The game's name.
    pub game: &'static str,
    /// The seed that it began with.
    pub seed: u64,
    /// Ticks since it began.
    pub ticks: u64,
    /// The same in seconds of game time.
    pub seconds: f64,
    /// How it stands.
    pub outcome: Outcome,
    /// The XXH3 of its save, in hex.
    pub hash: String,
    /// The game's own figures.
    pub stats: T,
}

impl<S: Simulation> std::fmt::Debug for Session<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} with seed {} at tick {}", S::GAME.name, self.seed, self.ticks)
    }
}

impl<S: Simulation> Session<S> {
    /// Starts or loads a game as the options say. It has a bot only if they or the save name one.
    pub fn open(options: &Options, assets: &Assets) -> Result<Self> {
        let mut session = if let Some(path) = &options.load {
            let mut session = Self::load(path)?;
            let seed = session.seed;
            ensure!(
                options.seed.is_none_or(|s| s == seed),
                "--seed: this game began with {seed}, and that cannot change"
            );
            session.reload(assets, &options.set)?;
            session
        } else {
            let map = options.map.as_deref().map(TextFile::read).transpose()?;
            Self::new(options.seed.unwrap_or(1), &options.set, assets, map.as_ref())?
        };
        if let Some(name) = &options.bot {
            session.set_bot(name)?;
        }
        Ok(session)
    }

    /// A new game with no bot, with `sets` such as `ants=8` on top of the settings file.
    ///
    /// # Errors
    /// If a setting, an asset or the map is wrong.
    pub fn new(
        seed: u64,
        sets: &[String],
        assets: &Assets,
        map: Option<&TextFile>,
    ) -> Result<Self> {
        let settings = settings::for_new_game(assets, sets)?;
        Ok(Self::start(seed, S::new(seed, settings, assets, map)?))
    }

    /// [`open`](Self::open) for a game that nobody sits at: the first bot plays if none is named.
    pub fn unattended(options: &Options) -> Result<Self> {
        let mut session =
            Self::open(options, &Assets::new(S::GAME.assets, options.assets.as_deref())?)?;
        if session.bot.is_none() {
            session.set_bot(S::GAME.bots[0])?;
        }
        Ok(session)
    }

    /// A game that has just been made from `seed`, with no bot.
    pub fn start(seed: u64, sim: S) -> Self {
        Self { seed, ticks: 0, bot: None, sim, view: ViewState::default(), commands: Vec::new() }
    }

    /// The next game: the same set-up and no bot, on the next seed.
    pub fn again(&self) -> Result<Self> {
        let seed = self.seed.wrapping_add(1);
        Ok(Self::start(seed, self.sim.again(seed)?))
    }

    /// Hands the game to a bot. If that one is playing already, it keeps its state.
    pub fn set_bot(&mut self, name: &str) -> Result<()> {
        let bots = S::GAME.bots;
        let known = bots.iter().find(|bot| bot.eq_ignore_ascii_case(name));
        let &name = known.with_context(|| {
            format!("there is no bot `{name}`; the bots are: {}", bots.join(", "))
        })?;
        if self.bot_name() != Some(name) {
            self.bot = Some((name.into(), self.sim.bot(name)));
        }
        Ok(())
    }

    /// The bot that is playing, if one is.
    pub fn bot_name(&self) -> Option<&str> {
        self.bot.as_ref().map(|bot| bot.0.as_str())
    }

    /// Takes up the files in the assets' folder, with `sets` on top. An error changes nothing.
    pub fn reload(&mut self, assets: &Assets, sets: &[String]) -> Result<()> {
        let settings =
            settings::layered(self.sim.settings(), S::GAME.starting_settings, assets, sets)?;
        self.sim.reload(settings, assets)
    }

    /// Advances one tick, on the bot's commands or else on the player's.
    pub fn tick(&mut self, player: &[S::Command]) {
        if let Some((_, bot)) = &mut self.bot {
            self.commands.clear();
            self.sim.play(bot, &mut self.commands);
        }
        self.sim.tick(if self.bot.is_some() { &self.commands } else { player });
        self.ticks = self.ticks.saturating_add(1);
    }

    /// Applies the player's commands without advancing time. Does nothing while a bot plays.
    pub fn apply(&mut self, player: &[S::Command]) {
        if self.bot.is_none() {
            self.sim.apply(player);
        }
    }

    /// The simulation.
    pub fn sim(&self) -> &S {
        &self.sim
    }

    /// The simulation, if it has not begun, for giving it stored data such as a player's profile.
    pub fn before_play(&mut self) -> Option<&mut S> {
        (self.ticks == 0).then_some(&mut self.sim)
    }

    /// Ticks since it began.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The bytes of a save.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        (S::save_format().write)(self)
    }

    /// The game in a save's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut session = (S::save_format().read)(bytes)?;
        session.sim.restore().context("it is damaged")?;
        Ok(session)
    }

    /// Writes a save, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, &self.to_bytes()?)
    }

    /// Reads a save.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = files::read(path, envelope::MAX_BYTES)?;
        Self::from_bytes(&bytes).with_context(|| format!("cannot load {}", path.display()))
    }

    /// How the game stands, with the hash of its save.
    pub fn report(&self) -> Result<Report<S::Stats>> {
        Ok(Report {
            game: S::GAME.name,
            seed: self.seed,
            ticks: self.ticks,
            seconds: self.ticks as f64 / f64::from(S::GAME.ticks_per_second),
            outcome: self.sim.outcome(),
            hash: envelope::hash(&self.to_bytes()?),
            stats: self.sim.stats(),
        })
    }
}
