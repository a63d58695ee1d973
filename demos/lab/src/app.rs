//! The lab's window: the list of scenes, the one that is showing, and its file.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use runner::{Options, WatchedFile, page};
use shell::egui::{self, Context, Ui};
use shell::{App, Flow, Play, Speaker, View, theme};

use crate::{CARD, COLONY, ColonyView, Entry, SCENES, Scene, colours, widgets};

/// In points: room for four lines, so that the stage keeps its size from scene to scene.
const EXPLANATION_HEIGHT: f32 = 98.0;

/// The lab, with one scene showing.
pub struct Lab {
    entry: &'static Entry,
    scene: Box<dyn Scene>,
    file: Option<WatchedFile>,
    /// The path as it is being typed.
    path: String,
    error: String,
    /// While this is open it has the whole window.
    colony: Option<Box<dyn App>>,
    start_colony: fn(Options, &mut Speaker) -> Result<Box<dyn App>>,
}

/// This and the lab's constructors are `#[inline]` so that they are compiled in the launcher, which
/// then has one copy of the crates' deserialisers for all games. That shrinks the web download.
#[inline]
fn start_colony(options: Options, speaker: &mut Speaker) -> Result<Box<dyn App>> {
    let (session, assets) = Play::<ColonyView>::prepare(&options)?;
    Ok(Box::new(Play::<ColonyView>::new(session, assets, options, speaker)?))
}

impl std::fmt::Debug for Lab {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the lab, at {}", self.entry.name)
    }
}

impl Lab {
    /// The lab at a scene, and perhaps with a file open in it.
    #[inline]
    pub fn new(entry: &'static Entry, file: Option<PathBuf>) -> Result<Self> {
        let path = file.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let mut lab = Self {
            entry,
            scene: (entry.start)()?,
            file: file.map(WatchedFile::new),
            path,
            error: String::new(),
            colony: None,
            start_colony,
        };
        lab.follow_file()?;
        Ok(lab)
    }

    /// The lab at the scene with this name, or at the colony set up with these options.
    ///
    /// # Errors
    /// If there is no such scene, or the options are wrong.
    #[inline]
    pub fn at(name: &str, options: Options, speaker: &mut Speaker) -> Result<Self> {
        if name.eq_ignore_ascii_case(COLONY) {
            let mut lab = Self::new(&SCENES[0], None)?;
            lab.open_colony(options, speaker)?;
            return Ok(lab);
        }
        let entry = SCENES.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
        Self::new(entry.with_context(|| format!("the lab has no scene `{name}`"))?, None)
    }

    /// Why the last file could not be opened, or nothing.
    pub fn error(&self) -> &str {
        &self.error
    }

    /// Hands the file to the scene if it has changed.
    fn follow_file(&mut self) -> Result<()> {
        if let Some(file) = self.file.as_mut().and_then(WatchedFile::read_if_changed) {
            self.scene.open(&file?)?;
            self.error.clear();
        }
        if let Some(file) = page::picked_file() {
            let file = file?;
            self.scene.open(&file)?;
            self.path = file.name;
            self.error.clear();
        }
        Ok(())
    }

    /// The scene that Page Up or Page Down asks for.
    fn paged_to(&self, ctx: &Context) -> Option<&'static Entry> {
        let steps = [(egui::Key::PageDown, 1), (egui::Key::PageUp, SCENES.len() - 1)];
        let (_, step) =
            steps.into_iter().find(|step| ctx.input(|keys| keys.key_pressed(step.0)))?;
        let here = SCENES.iter().position(|entry| entry.name == self.entry.name)?;
        SCENES.get((here + step) % SCENES.len())
    }

    fn open_colony(&mut self, options: Options, speaker: &mut Speaker) -> Result<()> {
        self.colony = Some((self.start_colony)(options, speaker)?);
        Ok(())
    }

    fn go_to(&mut self, entry: &'static Entry) -> Result<()> {
        self.scene = (entry.start)()?;
        self.entry = entry;
        self.file = None;
        self.path.clear();
        self.error.clear();
        Ok(())
    }

    /// A field for a file's path, or in a browser a button for its file picker.
    fn file_chooser(&mut self, kinds: &str, ui: &mut Ui) {
        if page::IN_BROWSER {
            ui.horizontal(|ui| {
                if ui.button("Open a file…").clicked() {
                    page::pick_file();
                }
                ui.add(egui::Label::new(&self.path).truncate());
            });
            ui.small(format!("Opens a {kinds} file. It stays on your computer."));
            return;
        }
        let field = egui::TextEdit::singleline(&mut self.path).hint_text("path of a file");
        let field = ui.add(field.desired_width(f32::INFINITY));
        if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            self.file = Some(WatchedFile::new(self.path.trim().trim_matches('"').into()));
        }
        ui.small(format!("Enter opens a {kinds} file. It reloads whenever it is saved."));
    }

    /// What the technique does and what the colours mean, in a strip under the scene.
    fn explanation(&self, ui: &mut Ui) {
        ui.label(self.entry.about);
        widgets::legend(ui, self.entry.legend);
    }

    /// The topics, and then the scenes of the current topic.
    fn scene_list(&mut self, ui: &mut Ui, speaker: &mut Speaker) -> Result<()> {
        ui.style_mut().override_font_id = Some(egui::FontId::proportional(13.0));
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 7.0;
        let topic = self.entry.topic;
        let mut chosen = None;
        for scenes in SCENES.chunk_by(|a, b| a.topic == b.topic) {
            if ui.selectable_label(scenes[0].topic == topic, scenes[0].topic).clicked() {
                chosen = scenes.first();
            }
        }
        if ui.selectable_label(false, ColonyView::CARD.title).clicked() {
            self.open_colony(Options::default(), speaker)?;
        }
        ui.add(egui::Separator::default().spacing(24.0));
        for entry in SCENES.iter().filter(|entry| entry.topic == topic) {
            if ui.selectable_label(entry.name == self.entry.name, entry.title).clicked() {
                chosen = Some(entry);
            }
        }
        chosen.map_or(Ok(()), |entry| self.go_to(entry))
    }

    fn side_panel(&mut self, ui: &mut Ui) -> Result<()> {
        ui.label(theme::bold(self.entry.title, 20.0).color(CARD.palette.accent));
        ui.label(self.entry.hint);
        if let Some(kinds) = self.entry.opens {
            self.file_chooser(kinds, ui);
        }
        if !self.error.is_empty() {
            ui.colored_label(colours::RED, &self.error);
        }
        ui.separator();
        self.scene.controls(ui);
        self.follow_file()
    }
}

impl App for Lab {
    fn frame(&mut self, speaker: &mut Speaker) {
        self.colony.iter_mut().for_each(|colony| colony.frame(speaker));
    }

    fn store(&mut self) -> bool {
        self.colony.as_mut().is_none_or(|colony| colony.store())
    }

    fn may_close(&mut self) -> bool {
        self.colony.as_mut().is_none_or(|colony| colony.may_close())
    }

    fn status(&self) -> Option<&str> {
        self.colony.as_ref().map_or(Some(self.entry.title), |colony| colony.status())
    }

    fn part(&self) -> Option<&str> {
        Some(if self.colony.is_some() { COLONY } else { self.entry.name })
    }

    fn panels(&mut self, ctx: &Context, speaker: &mut Speaker) -> Flow {
        if let Some(colony) = &mut self.colony {
            if colony.panels(ctx, speaker) == Flow::Leave {
                self.colony = None;
            }
            return Flow::Stay;
        }
        theme::apply(ctx, &CARD.palette);
        let (mut flow, mut result) = (Flow::Stay, Ok(()));
        if let Some(entry) = self.paged_to(ctx) {
            result = self.go_to(entry);
        }
        let frame = egui::Frame::new().fill(CARD.palette.panel).inner_margin(10);
        egui::TopBottomPanel::top("scenes").frame(frame).show(ctx, |ui| {
            ui.horizontal_wrapped(|ui| {
                if ui.button("Quit").clicked() {
                    flow = Flow::Leave;
                }
                if let Err(error) = self.scene_list(ui, speaker) {
                    result = Err(error);
                }
            });
        });
        egui::SidePanel::left("controls").frame(frame).exact_width(270.0).resizable(false).show(
            ctx,
            |ui| {
                let side = egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.side_panel(ui));
                if let Err(error) = result.and(side.inner) {
                    self.error = format!("{error:#}");
                }
            },
        );
        egui::TopBottomPanel::bottom("explanation")
            .min_height(EXPLANATION_HEIGHT)
            .frame(frame)
            .show(ctx, |ui| self.explanation(ui));
        let dt = ctx.input(|input| input.stable_dt).min(0.1);
        egui::CentralPanel::default().frame(frame).show(ctx, |ui| {
            if ui.available_size().min_elem() < 120.0 {
                ui.label("The window is too small.");
            } else {
                self.scene.stage(ui, dt);
            }
        });
        // With this, egui's `stable_dt` is the time that really passed.
        ctx.request_repaint();
        flow
    }
}
