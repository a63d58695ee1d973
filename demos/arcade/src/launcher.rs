//! The screen from which a game is chosen.

use shell::egui::{self, Context, Key, TextureHandle, Ui};
use shell::theme::{self, Palette, rgb};
use shell::{App, Card, Flow, Speaker, Sprite};

use crate::cabinet::{CABINETS, Cabinet};

const PALETTE: Palette =
    Palette { panel: rgb(0x0d1017), text: rgb(0xdde3ee), accent: rgb(0xffc857) };

/// The key that opens each game.
const DIGITS: [Key; 6] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];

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
        let side = ((ctx.screen_rect().width() - 1180.0) / 2.0).max(16.0);
        let mut chosen = CABINETS
            .iter()
            .zip(DIGITS)
            .find(|&(_, key)| ctx.input(|input| input.key_pressed(key)))
            .map(|pair| pair.0);
        egui::CentralPanel::default().show(ctx, |ui| {
            let column = egui::UiBuilder::new().max_rect(ui.max_rect().shrink2([side, 16.0].into()));
            ui.scope_builder(column, |ui| {
                ui.label(theme::bold("Game AI arcade", 36.0).color(PALETTE.accent));
                ui.label("Games built on small Rust crates for game AI. In any game, F1 shows what the agents are thinking.");
                ui.colored_label(ui.visuals().error_fg_color, &self.error);
                egui::ScrollArea::vertical().show(ui, |ui| chosen = self.grid(ui).or(chosen));
            });
        });
        chosen
    }

    fn grid(&self, ui: &mut Ui) -> Option<&'static Cabinet> {
        let (across, mut chosen) = (if ui.available_width() > 1000.0 { 2 } else { 1 }, None);
        for first in (0..CABINETS.len()).step_by(across) {
            ui.columns(across, |columns| {
                for (ui, index) in columns.iter_mut().zip(first..CABINETS.len()) {
                    if entry(ui, index + 1, &CABINETS[index].card, self.emblems[index].as_ref()) {
                        chosen = Some(&CABINETS[index]);
                    }
                }
            });
        }
        chosen
    }
}

/// Shows one game, and says whether its button was clicked.
fn entry(ui: &mut Ui, number: usize, card: &Card, emblem: Option<&TextureHandle>) -> bool {
    let mut clicked = false;
    theme::panel(ui.ctx()).fill(card.palette.panel).inner_margin(14).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.set_min_height(150.0);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                if let Some(emblem) = emblem {
                    ui.image((emblem.id(), egui::Vec2::splat(108.0)));
                }
                let open = ui.add_sized([108.0, 32.0], theme::primary("Open", &card.palette));
                clicked = open.on_hover_text(format!("or press {number}")).clicked();
            });
            ui.add_space(8.0);
            ui.vertical(|ui| {
                ui.label(theme::bold(card.title, 22.0).color(card.palette.accent));
                ui.label(card.blurb);
            });
        });
    });
    clicked
}
