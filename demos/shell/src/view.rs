//! What a game's picture must offer.

use anyhow::Result;
use runner::{Assets, Outcome, Session, Simulation, Storage, ViewState};

use crate::theme::Palette;
use crate::{Speaker, egui};

/// How a game presents itself, on its start screen and in the launcher.
#[derive(Clone, Copy, Debug)]
pub struct Card {
    /// Its name for people.
    pub title: &'static str,
    /// What it is, in a sentence or two.
    pub blurb: &'static str,
    /// Each control, and what it does.
    pub controls: &'static [(&'static str, &'static str)],
    /// Its colours.
    pub palette: Palette,
    /// An SVG picture that stands for it.
    pub emblem: &'static str,
}

/// What the shell knows about the frame being drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// How far it is from the tick before last to the last, from 0 to 1.
    pub between: f32,
    /// The game seconds since the previous frame: 0 while paused.
    pub dt: f32,
    /// Whether the inspector is showing.
    pub inspecting: bool,
    /// Whether the mouse is over the world, and not over a panel.
    pub pointer_free: bool,
    /// Whether the game is running or paused with no menu or page over it, so that it takes input.
    pub in_play: bool,
    /// Whether a bot is playing, so that the player's commands are ignored.
    pub bot_playing: bool,
}

/// What the end screen says, above the records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ending {
    /// The result in a few words, such as "You won".
    pub title: String,
    /// A line or two about how it went. May be empty.
    pub details: String,
}

impl Ending {
    /// Says who won or lost: the bot if one played, and otherwise the player.
    pub fn plain(outcome: Outcome, bot: Option<&str>) -> Self {
        let who = if bot.is_some() { "The bot" } else { "You" };
        let verb = if outcome == Outcome::Won { "won" } else { "lost" };
        Self { title: format!("{who} {verb}"), details: String::new() }
    }
}

/// Where one of a game's own [pages](View::PAGES) leads.
#[derive(Debug)]
pub enum Turn<S: Simulation> {
    /// Nowhere yet.
    Stay,
    /// To the screen from which it was opened.
    Back,
    /// Into the game that is loaded.
    Play,
    /// Nowhere, but this command is applied to the game at once.
    Apply(S::Command),
    /// Into this new game. The player is asked first if that would lose progress.
    Start(Box<Session<S>>),
}

/// Draws a simulation and turns input into its commands. It never changes the simulation.
pub trait View: Sized + 'static {
    /// The rules that it shows.
    type Sim: Simulation;

    /// How the game presents itself.
    const CARD: Card;

    /// The game's own screens, such as a set-up or an editor. Each gets a button in the menus.
    const PAGES: &'static [&'static str] = &[];

    /// The one of [`PAGES`](Self::PAGES) that the start screen highlights, and that Enter opens, on a
    /// first visit: while nothing is stored for this game.
    const FIRST_VISIT: Option<&'static str> = None;

    /// Whether [`input`](Self::input) is also called while paused. Its commands are then
    /// [applied](Simulation::apply) at once, so they show and are saved.
    const ORDERS_WHILE_PAUSED: bool = false;

    /// Makes the sprites and sounds. It is called again for a new game, and when the assets change.
    fn new(sim: &Self::Sim, assets: &Assets, speaker: &mut Speaker) -> Result<Self>;

    /// Takes over what should outlast the view that this one replaces, such as an editor's work.
    /// `same_game` is true when only the assets have changed: keep the camera and selection then.
    fn inherit(&mut self, _old: &mut Self, _same_game: bool) {}

    /// The state to keep in a save, such as control groups.
    ///
    /// # Errors
    /// Those of [`ViewState::of`].
    fn saved_state(&self) -> Result<ViewState> {
        Ok(ViewState::default())
    }

    /// Takes back what [`saved_state`](Self::saved_state) gave, just after [`new`](Self::new). The
    /// state is empty in a new game and in an older save, and comes from a file, so check it.
    fn restore_state(&mut self, _state: &ViewState, _sim: &Self::Sim) {}

    /// Cancels whatever is half done, such as placing a building, and says whether anything was.
    /// Esc calls this, and opens the menu only if there was nothing to cancel.
    fn cancel(&mut self) -> bool {
        false
    }

    /// Adds the commands that this frame's input asks for. Not called while a bot plays, nor while
    /// paused unless [`ORDERS_WHILE_PAUSED`](Self::ORDERS_WHILE_PAUSED). Read keys with
    /// [`input`](crate::input).
    fn input(
        &mut self,
        sim: &Self::Sim,
        frame: &Frame,
        commands: &mut Vec<<Self::Sim as Simulation>::Command>,
    );

    /// Whether the next tick must wait, as in a countdown. Unlike in a pause, [`Frame::dt`] runs on.
    fn holds_clock(&self) -> bool {
        false
    }

    /// Reacts to the events of the tick that has just run.
    fn ticked(&mut self, sim: &Self::Sim, speaker: &mut Speaker);

    /// Reacts to the events of commands that were applied between two ticks. Override this if
    /// [`ticked`](Self::ticked) also advances animations.
    fn applied(&mut self, sim: &Self::Sim, speaker: &mut Speaker) {
        self.ticked(sim, speaker);
    }

    /// Draws the world.
    fn draw(&mut self, sim: &Self::Sim, frame: &Frame);

    /// Builds the panels over it.
    fn panels(&mut self, sim: &Self::Sim, frame: &Frame, ctx: &egui::Context);

    /// Brings the stored records up to date, and gives a line about them for the menus. `counts`
    /// is false when a bot played, or when nothing has been played yet.
    fn records(sim: &Self::Sim, storage: &Storage, counts: bool) -> Result<String>;

    /// A number that changes whenever the records may have, such as the score. [`records`](Self::records)
    /// is called then, as well as at the end of the game and on leaving it.
    fn milestone(_sim: &Self::Sim) -> u64 {
        0
    }

    /// What the end screen says. `bot` is the bot that played, if one did.
    fn ending(sim: &Self::Sim, bot: Option<&str>) -> Ending {
        Ending::plain(sim.outcome(), bot)
    }

    /// Gives a new game in a window what is stored for it, such as the player's profile. An error is
    /// shown, and the game goes on.
    fn recall(_sim: &mut Self::Sim, _storage: &Storage) -> Result<()> {
        Ok(())
    }

    /// A few words that tell this game from others in the list of saves.
    fn summary(_sim: &Self::Sim) -> String {
        String::new()
    }

    /// Builds one of the game's own screens, in place of its panels. Meanwhile the game stands still
    /// and the shell reads no keys, so a page handles Esc itself. An error is shown, and the page stays.
    fn page(
        &mut self,
        _name: &str,
        _session: &Session<Self::Sim>,
        _storage: &Storage,
        _ctx: &egui::Context,
    ) -> Result<Turn<Self::Sim>> {
        Ok(Turn::Back)
    }

    /// A page to open now, without the menus. It is asked every frame, and need not be in `PAGES`.
    fn wanted_page(&mut self) -> Option<&'static str> {
        None
    }

    /// Work that leaving would lose, as in "The map in the editor". The player is asked first.
    fn unsaved(&self) -> Option<&str> {
        None
    }
}
