//! The page of scores and plots, and the files that are kept of a game.

use std::path::PathBuf;

use anyhow::Result;
use egui_plot::{Line, Plot, PlotPoints};
use macroquad::input::KeyCode;
use runner::{Outcome, Simulation, Storage, page};
use shell::egui::{self, Context, Ui};
use shell::{Turn, input, theme};

use super::art;
use crate::Anthill;
use crate::report::{self, MEASURES};
use crate::sim::rules::TEAM_NAMES;

const KEEP: &str = if page::IN_BROWSER { "Download the log" } else { "Write the log and plots" };

/// Writes the log and the plots into a folder of their own, and gives the log's path.
pub fn keep(game: &Anthill, storage: &Storage) -> Result<PathBuf> {
    let folder =
        storage.folder("games").folder(&format!("seed-{}-tick-{}", game.seed, game.world.tick));
    report::files(game)?.iter().try_for_each(|(name, text)| folder.write_text(name, text))?;
    folder.path("game.log")
}

/// `kept` is where this game's log is, once it has been written.
pub fn show(
    game: &Anthill,
    kept: &mut Option<PathBuf>,
    storage: &Storage,
    ctx: &Context,
) -> Result<Turn<Anthill>> {
    let world = &game.world;
    let over = game.outcome() != Outcome::Running;
    let teams: Vec<usize> = (0..world.teams.len())
        .filter(|&team| over || !world.is_foggy() || world.allied(0, team))
        .collect();
    let (back, write) = super::page(ctx, &report::verdict(game), ["Back", KEEP], |ui| {
        scores(game, &teams, ui);
        let columns = if ui.available_width() > 800.0 { 3 } else { 2 };
        let height = ((ui.clip_rect().bottom() - ui.cursor().top()) / 2.0 - 50.0).max(110.0);
        for row in MEASURES.chunks(columns) {
            ui.columns(columns, |cells| {
                for (ui, measure) in cells.iter_mut().zip(row) {
                    ui.label(theme::bold(measure.title, 14.0));
                    let plot = Plot::new(measure.key)
                        .height(height)
                        .include_y(0.0)
                        .include_y(1.0)
                        .include_x(0.0)
                        .include_x(1.0);
                    let plot = plot.x_axis_formatter(|mark, _| {
                        format!("{:.1} min", mark.value).replace(".0", "")
                    });
                    let plot = plot
                        .allow_drag(false)
                        .allow_zoom(false)
                        .allow_scroll(false)
                        .allow_boxed_zoom(false);
                    plot.y_axis_min_width(28.0).show(ui, |plot| {
                        for &team in &teams {
                            let points: PlotPoints =
                                measure.points(&world.teams[team].history).collect();
                            plot.line(
                                Line::new(TEAM_NAMES[team], points)
                                    .color(art::TEAMS[team])
                                    .width(2.0f32),
                            );
                        }
                    });
                }
            });
        }
        if let Some(path) = kept {
            ui.small(format!("Written beside {}", path.display()));
        }
    });
    if write && page::IN_BROWSER {
        page::download(&format!("anthill-seed-{}.log", game.seed), &report::log(game)?);
    } else if write {
        *kept = Some(keep(game, storage)?);
    }
    Ok(if back || input::pressed(KeyCode::Escape) { Turn::Back } else { Turn::Stay })
}

fn scores(game: &Anthill, teams: &[usize], ui: &mut Ui) {
    egui::Grid::new("scores").spacing([24.0, 3.0]).show(ui, |ui| {
        ["Team", "Score", "Ants", "Kills", "Lost", "Food", "Water"]
            .into_iter()
            .for_each(|title| _ = ui.weak(title));
        ui.end_row();
        for &index in teams {
            let team = &game.world.teams[index];
            let name = format!("{}: {}", TEAM_NAMES[index], game.player_of(index));
            ui.label(theme::bold(name, 14.0).color(art::TEAMS[index]));
            ui.label(format!("{:.1}", team.score()));
            for count in [team.army, team.kills, team.losses, team.gathered[0], team.gathered[1]] {
                ui.label(count.to_string());
            }
            ui.end_row();
        }
    });
}
