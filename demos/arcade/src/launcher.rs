//! The screen from which a game is chosen.

use shell::egui::{self, Context, TextureHandle, Ui};
use shell::theme::{self, Palette, rgb};
use shell::{App, Flow, Speaker, Sprite};

use crate::cabinet::{CABINETS, Cabinet};

const PALETTE: Palette =
    Palette { panel: rgb(0x0d1017), text: rgb(0xdde3ee), accent: rgb(0xffc857) };

/// The list of games, or the one that is running.
#[derive(Default)]
pub struct Launcher {
    running: Option<Box<dyn App>>,
    emblems: Vec<Option<TextureHandle>>,
    error: String,
}

impl App for Launcher {
    fn frame(&mut self, speaker: &mut Speaker) {
        if let Some(app) = &mut self.running {
            app.frame(speaker);
        }
    }

    fn panels(&mut self, ctx: &Context, speaker: &mut Speaker) -> Flow {
        if let Some(app) = &mut self.running {
            if app.panels(ctx, speaker) == Flow::Leave {
                self.close();
            }
        } else if let Some(cabinet) = self.list(ctx) {
            match (cabinet.start)(speaker) {
                Ok(app) => self.running = Some(app),
                Err(error) => self.error = format!("{error:#}"),
            }
        }
        Flow::Stay
    }

    fn may_close(&mut self) -> bool {
        self.running.as_mut().is_none_or(|app| app.may_close())
    }

    fn close(&mut self) {
        if let Some(mut app) = self.running.take() {
            app.close();
        }
    }
}

impl Launcher {
    /// Shows the games, and gives the one that was clicked.
    fn list(&mut self, ctx: &Context) -> Option<&'static Cabinet> {
        theme::apply(ctx, &PALETTE);
        if self.emblems.is_empty() {
            self.emblems
                .extend(CABINETS.iter().map(|c| Sprite::for_panels(ctx, c.card.emblem, 256).ok()));
        }
        let side = ((ctx.screen_rect().width() - 820.0) / 2.0).max(0.0);
        let mut chosen = None;
        egui::CentralPanel::default().show(ctx, |ui| {
            let column = egui::UiBuilder::new().max_rect(ui.max_rect().shrink2([side, 24.0].into()));
            ui.scope_builder(column, |ui| {
                ui.label(theme::bold("Game AI arcade", 36.0).color(PALETTE.accent));
                ui.label("Games built on small Rust crates for game AI. In any game, F1 shows what the agents are thinking.");
                ui.colored_label(ui.visuals().error_fg_color, &self.error);
                egui::ScrollArea::vertical().show(ui, |ui| {
                    for (cabinet, emblem) in CABINETS.iter().zip(&self.emblems) {
                        if entry(ui, cabinet, emblem.as_ref()) {
                            chosen = Some(cabinet);
                        }
                    }
                });
            });
        });
        chosen
    }
}

/// Shows one game, and says whether its button was clicked.
fn entry(ui: &mut Ui, cabinet: &Cabinet, emblem: Option<&TextureHandle>) -> bool {
    let (card, mut clicked) = (&cabinet.card, false);
    theme::panel(ui.ctx()).fill(card.palette.panel).inner_margin(16).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal(|ui| {
            if let Some(emblem) = emblem {
                ui.image((emblem.id(), egui::Vec2::splat(120.0)));
            }
            ui.add_space(8.0);
            ui.vertical(|ui| {
                ui.label(theme::bold(card.title, 22.0).color(card.palette.accent));
                ui.label(card.blurb);
                clicked =
                    ui.add_sized([92.0, 32.0], theme::primary("Open", &card.palette)).clicked();
            });
        });
    });
    clicked
}
