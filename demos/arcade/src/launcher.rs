//! The screen from which a game is chosen.

use anyhow::{Context as _, Result};
use runner::page;
use shell::egui::{self, Context, TextureHandle, Ui};
use shell::theme::{self, Palette, rgb};
use shell::{App, Card, Flow, Speaker, Sprite, input};

use crate::address::Address;
use crate::cabinet::{CABINETS, Cabinet};

pub const TITLE: &str = "Game AI arcade";

const PALETTE: Palette =
    Palette { panel: rgb(0x0d1017), text: rgb(0xdde3ee), accent: rgb(0xffc857) };

/// A game or the lab, while it is open.
struct Running {
    cabinet: &'static Cabinet,
    app: Box<dyn App>,
    /// The app's part when the page's address was last set.
    part: Option<String>,
}

/// The list of games, or the one that is running.
#[derive(Default)]
pub struct Launcher {
    running: Option<Running>,
    /// The address of what is showing. It is empty for the list.
    address: String,
    emblems: Vec<Option<TextureHandle>>,
    error: String,
}

impl App for Launcher {
    fn frame(&mut self, speaker: &mut Speaker) {
        // The user has typed an address, or pressed Back or Forward.
        if let Some(address) = page::address().filter(|address| *address != self.address) {
            if self.may_close() {
                self.go_to(address, speaker);
            } else {
                page::set_address(&self.address);
            }
        }
        if let Some(running) = &mut self.running {
            running.app.frame(speaker);
        }
        if page::IN_BROWSER {
            let open =
                self.running.iter().flat_map(|it| [it.app.status(), Some(it.cabinet.card.title)]);
            let names: Vec<&str> = open.flatten().chain([TITLE]).collect();
            page::set_title(&names.join(" · "));
        }
    }

    fn panels(&mut self, ctx: &Context, speaker: &mut Speaker) -> Flow {
        let Some(Running { cabinet, app, part }) = &mut self.running else {
            if let Some(cabinet) = self.list(ctx) {
                page::set_address(cabinet.name);
                self.go_to(cabinet.name.into(), speaker);
            }
            return Flow::Stay;
        };
        if app.panels(ctx, speaker) == Flow::Leave {
            page::set_address("");
            self.go_to(String::new(), speaker);
        } else if app.part() != part.as_deref() {
            *part = app.part().map(String::from);
            self.address = format!("{}/{}", cabinet.name, app.part().unwrap_or_default());
            page::set_address(&self.address);
        }
        Flow::Stay
    }

    fn store(&mut self) -> bool {
        self.running.as_mut().is_none_or(|running| running.app.store())
    }

    fn may_close(&mut self) -> bool {
        self.running.as_mut().is_none_or(|running| running.app.may_close())
    }
}

fn start(address: &str, speaker: &mut Speaker) -> Result<Option<Running>> {
    let address = Address::parse(address)?;
    if address.cabinet.is_empty() {
        return Ok(None);
    }
    let cabinet = CABINETS.iter().find(|cabinet| cabinet.name == address.cabinet);
    let cabinet = cabinet.with_context(|| format!("there is no game `{}`", address.cabinet))?;
    let app = (cabinet.start)(address, speaker)?;
    Ok(Some(Running { cabinet, part: app.part().map(String::from), app }))
}

impl Launcher {
    /// Opens what an address names. If that fails, the list shows why.
    fn go_to(&mut self, address: String, speaker: &mut Speaker) {
        self.running = None;
        self.error.clear();
        match start(&address, speaker) {
            Ok(running) => self.running = running,
            Err(error) => self.error = format!("Cannot open that: {error:#}"),
        }
        self.address = address;
    }

    /// Shows the games, and gives the one that was clicked.
    fn list(&mut self, ctx: &Context) -> Option<&'static Cabinet> {
        theme::apply(ctx, &PALETTE);
        if self.emblems.is_empty() {
            self.emblems
                .extend(CABINETS.iter().map(|c| Sprite::for_panels(ctx, c.card.emblem, 256).ok()));
        }
        let side = ((ctx.screen_rect().width() - 1180.0) / 2.0).max(16.0);
        let mut keys = CABINETS.iter().zip(&input::DIGITS[1..]);
        let mut chosen = keys.find(|(_, key)| input::pressed(**key)).map(|(cabinet, _)| cabinet);
        egui::CentralPanel::default().show(ctx, |ui| {
            let column = egui::UiBuilder::new().max_rect(ui.max_rect().shrink2([side, 6.0].into()));
            ui.scope_builder(column, |ui| {
                ui.label(theme::bold(TITLE, 28.0).color(PALETTE.accent));
                ui.label("Games built on small Rust crates for game AI. In any game, F1 shows what the agents are thinking.");
                if !self.error.is_empty() {
                    ui.colored_label(ui.visuals().error_fg_color, &self.error);
                }
                ui.add_space(4.0);
                egui::ScrollArea::vertical().show(ui, |ui| chosen = self.grid(ui).or(chosen));
            });
        });
        chosen
    }

    fn grid(&self, ui: &mut Ui) -> Option<&'static Cabinet> {
        let (across, mut chosen) = (if ui.available_width() > 860.0 { 2 } else { 1 }, None);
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
    theme::panel(ui.ctx()).fill(card.palette.panel).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.set_min_height(108.0);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                if let Some(emblem) = emblem {
                    ui.image((emblem.id(), egui::Vec2::splat(72.0)));
                }
                let open = ui.add_sized([72.0, 28.0], theme::primary("Open", &card.palette));
                clicked = open.on_hover_text(format!("or press {number}")).clicked();
            });
            ui.add_space(8.0);
            ui.vertical(|ui| {
                ui.label(theme::bold(card.title, 19.0).color(card.palette.accent));
                ui.label(card.blurb);
            });
        });
    });
    clicked
}
