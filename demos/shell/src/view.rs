//! What a game's picture must offer.

use anyhow::Result;
use runner::{Assets, Session, Simulation, Storage};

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
    /// Into this new game.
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

    /// Whether [`input`](Self::input) is also called while paused. Its commands wait for the next tick.
    const ORDERS_WHILE_PAUSED: bool = false;

    /// Makes the sprites and sounds. It is called again for a new game, and when the assets change.
    fn new(sim: &Self::Sim, assets: &Assets, speaker: &mut Speaker) -> Result<Self>;

    /// Takes over what should outlast the view that this one replaces, such as an editor's work.
    /// `same_game` is true when only the assets have changed: keep the camera and selection then.
    fn inherit(&mut self, _old: &mut Self, _same_game: bool) {}

    /// Adds the commands that this frame's input asks for. Not called while paused or while a bot plays.
    fn input(
        &mut self,
        sim: &Self::Sim,
        frame: &Frame,
        commands: &mut Vec<<Self::Sim as Simulation>::Command>,
    );

    /// Reacts to the events of the tick that has just run.
    fn ticked(&mut self, sim: &Self::Sim, speaker: &mut Speaker);

    /// Draws the world.
    fn draw(&mut self, sim: &Self::Sim, frame: &Frame);

    /// Builds the panels over it.
    fn panels(&mut self, sim: &Self::Sim, frame: &Frame, ctx: &egui::Context);

    /// Brings the stored records up to date, and gives a line about them for the menus. `counts`
    /// is false when a bot played, or when nothing has been played yet.
    fn records(sim: &Self::Sim, storage: &Storage, counts: bool) -> Result<String>;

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
