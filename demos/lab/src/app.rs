//! The lab's window: the list of scenes, the one that is showing, and its file.

use std::path::PathBuf;

use anyhow::Result;
use runner::{Options, WatchedFile};
use shell::egui::{self, Context, Ui};
use shell::{App, Flow, Play, Speaker, View, theme};

use crate::{CARD, ColonyView, Entry, SCENES, Scene, colours};

/// The lab, with one scene showing.
pub struct Lab {
    entry: &'static Entry,
    scene: Box<dyn Scene>,
    file: Option<WatchedFile>,
    /// The path as it is being typed.
    path: String,
    error: String,
    /// While this is open it has the whole window.
    colony: Option<Box<Play<ColonyView>>>,
}

impl std::fmt::Debug for Lab {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the lab, at {}", self.entry.name)
    }
}

impl Lab {
    /// The lab at a scene, and perhaps with a file open in it.
    pub fn new(entry: &'static Entry, file: Option<PathBuf>) -> Result<Self> {
        let path = file.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let mut lab = Self {
            entry,
            scene: (entry.start)()?,
            file: file.map(WatchedFile::new),
            path,
            error: String::new(),
            colony: None,
        };
        lab.follow_file()?;
        Ok(lab)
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

    fn open_colony(&mut self, speaker: &mut Speaker) -> Result<()> {
        let (session, assets) = Play::<ColonyView>::prepare(&Options::default())?;
        self.colony = Some(Box::new(Play::new(session, assets, Options::default(), speaker)?));
        Ok(())
    }

    fn side_panel(&mut self, ui: &mut Ui) -> Result<()> {
        ui.label(theme::bold(self.entry.title, 20.0).color(CARD.palette.accent));
        ui.label(self.entry.hint);
        if let Some(kinds) = self.entry.opens {
            let field = ui.add(
                egui::TextEdit::singleline(&mut self.path)
                    .hint_text("path of a file")
                    .desired_width(f32::INFINITY),
            );
            if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
                self.file = Some(WatchedFile::new(self.path.trim().trim_matches('"').into()));
            }
            ui.small(format!("Enter opens a {kinds} file. It reloads whenever it is saved."));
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

    fn close(&mut self) {
        self.colony.take().iter_mut().for_each(|colony| colony.close());
    }

    fn panels(&mut self, ctx: &Context, speaker: &mut Speaker) -> Flow {
        if let Some(colony) = &mut self.colony {
            if colony.panels(ctx, speaker) == Flow::Leave {
                self.close();
            }
            return Flow::Stay;
        }
        theme::apply(ctx, &CARD.palette);
        let (mut flow, mut result) = (Flow::Stay, Ok(()));
        if let Some(entry) = self.paged_to(ctx) {
            result = Self::new(entry, None).map(|lab| *self = lab);
        }
        let frame = egui::Frame::new().fill(CARD.palette.panel).inner_margin(10);
        egui::TopBottomPanel::top("scenes").frame(frame).show(ctx, |ui| {
            ui.horizontal_wrapped(|ui| {
                if ui.button("Quit").clicked() {
                    flow = Flow::Leave;
                }
                for entry in SCENES {
                    if ui.selectable_label(entry.name == self.entry.name, entry.title).clicked() {
                        result = Self::new(entry, None).map(|lab| *self = lab);
                    }
                }
                if ui.selectable_label(false, ColonyView::CARD.title).clicked() {
                    result = self.open_colony(speaker);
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
