//! The pages for choosing a match, for the profile and for the high scores.

use anyhow::Result;
use macroquad::input::KeyCode;
use runner::{Session, Simulation, Storage};
use shell::egui::{self, Context, Ui};
use shell::{Turn, View, input, theme};

use super::choice::{ANY, Choice};
use super::{DuelView, art, profile};
use crate::records::{self, HighScore};
use crate::sim::ai::Style;
use crate::sim::{Command, Duel, Map, Settings};

/// A dialog in the middle of the window, whose body scrolls above its buttons. Gives the position of
/// the button that was clicked; Esc is the last.
pub fn dialog(
    ctx: &Context,
    title: &str,
    buttons: &[&str],
    body: impl FnOnce(&mut Ui),
) -> Option<usize> {
    let frame = theme::panel(ctx).inner_margin(20).fill(ctx.style().visuals.window_fill);
    let mut clicked = input::pressed(KeyCode::Escape).then(|| buttons.len() - 1);
    egui::Modal::new(egui::Id::new(title)).frame(frame).show(ctx, |ui| {
        let (screen, palette) = (ctx.screen_rect(), &DuelView::CARD.palette);
        ui.set_width((screen.width() - 70.0).clamp(100.0, 460.0));
        ui.label(theme::bold(title, 24.0).color(palette.accent));
        let room = (screen.height() - 160.0).max(40.0);
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, body);
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (index, &label) in buttons.iter().enumerate() {
                let button = if index == 0 {
                    theme::primary(label, palette)
                } else {
                    egui::Button::new(label)
                };
                if ui.add(button.min_size([92.0, 34.0].into())).clicked() {
                    clicked = Some(index);
                }
            }
        });
    });
    clicked
}

/// The next match after `game`, with these settings and perhaps on a given map.
pub fn start(game: &Duel, settings: Settings, map: Option<Map>) -> Result<Turn<Duel>> {
    let seed = game.seed.wrapping_add(1);
    Ok(Turn::Start(
        Session::start(seed, Duel::start(seed, settings, game.kit.clone(), map)?).into(),
    ))
}

/// Where the player's own maps are kept.
pub fn own_maps(storage: &Storage) -> Storage {
    storage.folder("maps")
}

/// What the open page has read or been told. It is dropped when the page closes.
#[derive(Default)]
pub struct Pages {
    /// The settings, the player's own maps, and the one of those that is chosen.
    choice: Option<(Settings, Vec<String>, Option<String>)>,
    scores: Option<Vec<HighScore>>,
    confirming: bool,
}

impl Pages {
    pub fn choose(&mut self, game: &Duel, storage: &Storage, ctx: &Context) -> Result<Turn<Duel>> {
        let fresh = || {
            let files = own_maps(storage).list("map");
            let file = Choice::read(storage).ok().flatten().and_then(|choice| choice.file);
            let file = file.filter(|file| game.has_given_map() && files.contains(file));
            (game.settings().clone(), files, file)
        };
        let (settings, files, file) = self.choice.get_or_insert_with(fresh);
        let clicked = dialog(ctx, "Choose a match", &["Play", "Back"], |ui| {
            ui.label(theme::bold("Opponent", 15.0));
            egui::Grid::new("opponents").spacing([16.0, 4.0]).show(ui, |ui| {
                let bred = game.kit.roster.opponents.iter().map(|one| {
                    let Style { traps_laid, tokens, attacks } = one.style;
                    let words = format!(
                        "{traps_laid:.0} traps, {tokens:.0} tokens, {attacks:.0} strikes a match"
                    );
                    (one.name.as_str(), words)
                });
                let any = [("Any", "one of these, at random".into())];
                for (name, words) in
                    any.into_iter().chain(bred).chain([("Default", "not bred".into())])
                {
                    ui.radio_value(&mut settings.opponent, name.to_lowercase(), name);
                    ui.weak(words);
                    ui.end_row();
                }
            });
            super::difficulty::choose(&mut settings.difficulty, ui);
            ui.label(theme::bold("Map", 15.0));
            ui.horizontal_wrapped(|ui| {
                let names = game.kit.maps.iter().map(|map| map.name.as_str());
                for name in [ANY].into_iter().chain(names).chain(["generated"]) {
                    if ui.selectable_label(file.is_none() && settings.arena == name, name).clicked()
                    {
                        (settings.arena, *file) = (name.into(), None);
                    }
                }
                for name in files.iter() {
                    ui.selectable_value(file, Some(name.clone()), name);
                }
            });
        });
        if clicked != Some(0) {
            return Ok(stay_unless(clicked.is_some()));
        }
        let map = file.as_ref().map(|name| Map::read(&own_maps(storage).read_text(name)?));
        let turn = start(game, settings.clone(), map.transpose()?)?;
        let choice = Choice {
            opponent: settings.opponent.clone(),
            arena: settings.arena.clone(),
            file: file.clone(),
        };
        // A folder that cannot be written to must not stop the match.
        if let Err(error) = choice.write(storage) {
            eprintln!("the choice of match is not kept: {error:#}");
        }
        Ok(turn)
    }

    pub fn profile(&mut self, game: &Duel, storage: &Storage, ctx: &Context) -> Result<Turn<Duel>> {
        let habits = &game.mind.watch.habits;
        if !self.confirming {
            let clicked = dialog(ctx, "Your profile", &["Back", "Reset…"], |ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                profile::show(habits, ui);
            });
            let escaped = input::pressed(KeyCode::Escape);
            self.confirming = clicked == Some(1) && !escaped;
            return Ok(stay_unless(escaped || clicked == Some(0)));
        }
        let clicked = dialog(ctx, "Reset your profile?", &["Reset", "Keep it"], |ui| {
            ui.label("The AI will forget all that it has learnt about you.");
        });
        self.confirming = clicked.is_none();
        if clicked == Some(0) {
            records::forget(game, storage)?;
            return Ok(Turn::Apply(Command::Forget));
        }
        Ok(Turn::Stay)
    }

    pub fn scores(&mut self, storage: &Storage, ctx: &Context) -> Result<Turn<Duel>> {
        if self.scores.is_none() {
            // If they cannot be read, that is said once and not in every frame.
            self.scores = Some(Vec::new());
            self.scores = Some(records::high_scores(storage)?);
        }
        let scores = self.scores.as_deref().unwrap_or_default();
        let clicked = dialog(ctx, "High scores", &["Back"], |ui| {
            if scores.is_empty() {
                ui.label("Play a match to its end, and it will be here.");
                return;
            }
            egui::Grid::new("scores").spacing([24.0, 6.0]).max_col_width(150.0).show(ui, |ui| {
                for title in ["Score", "Rounds", "Opponent", "Map"] {
                    ui.weak(title);
                }
                for HighScore { score, rounds: [won, lost], opponent, map, .. } in scores {
                    ui.end_row();
                    ui.label(theme::bold(score.to_string(), 15.0).color(art::GOLD));
                    ui.label(format!("{won} – {lost}"));
                    ui.label(opponent);
                    ui.label(map);
                }
            });
        });
        Ok(stay_unless(clicked.is_some()))
    }
}

fn stay_unless(leaving: bool) -> Turn<Duel> {
    if leaving { Turn::Back } else { Turn::Stay }
}
