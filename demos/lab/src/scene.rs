//! What a scene must offer.

use anyhow::Result;
use runner::TextFile;
use shell::egui::{Color32, Ui};

/// One technique to play with. It draws with egui alone, so it also runs with no window.
pub trait Scene {
    /// Fills the side panel.
    fn controls(&mut self, ui: &mut Ui);

    /// Fills the rest of the window, after `dt` seconds have passed.
    fn stage(&mut self, ui: &mut Ui, dt: f32);

    /// Takes a file of the user's, and takes it again whenever it is saved. An error changes nothing.
    fn open(&mut self, _file: &TextFile) -> Result<()> {
        anyhow::bail!("this scene opens no files")
    }
}

/// A scene's line in the list.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Its name on the command line and in the web address, as in `lab fuzzy` and `#lab/fuzzy`.
    pub name: &'static str,
    /// The heading that it is listed under. The scenes of a topic are next to each other.
    pub topic: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// What the technique does, in two or three plain sentences.
    pub about: &'static str,
    /// Each colour in the scene, and what it means.
    pub legend: &'static [(Color32, &'static str)],
    /// What to try, in a sentence or two.
    pub hint: &'static str,
    /// The kinds of file that it opens, if any.
    pub opens: Option<&'static str>,
    /// Sets it up.
    pub start: fn() -> Result<Box<dyn Scene>>,
}
