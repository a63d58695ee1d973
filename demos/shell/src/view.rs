//! What a game's picture must offer.

use anyhow::Result;
use runner::{Assets, Simulation, Storage};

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

/// Draws a simulation and turns input into its commands. It never changes the simulation.
pub trait View: Sized + 'static {
    /// The rules that it shows.
    type Sim: Simulation;

    /// How the game presents itself.
    const CARD: Card;

    /// Makes the sprites and sounds. It is called again for a new game, and when the assets change.
    fn new(sim: &Self::Sim, assets: &Assets, speaker: &mut Speaker) -> Result<Self>;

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
}
