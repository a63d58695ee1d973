//! The page of scores and plots, and the files that are kept of a game.

use std::path::PathBuf;

use anyhow::Result;
use macroquad::input::KeyCode;
use runner::{Outcome, Simulation, Storage, page};
use shell::egui::{self, Context, Ui};
use shell::{Turn, input, theme};

use super::{art, plots};
use crate::Anthill;
use crate::report;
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
    let is_all_known = game.outcome() != Outcome::Running || !world.is_foggy();
    let teams: Vec<usize> =
        (0..world.teams.len()).filter(|&team| is_all_known || world.allied(0, team)).collect();
    let (back, write) = super::page(ctx, &report::verdict(game), ["Back", KEEP], |ui| {
        scores(game, &teams, ui);
        if let Some(path) = kept {
            ui.small(format!("Written beside {}", path.display()));
        }
        let mut charts = report::team_charts(game, &teams);
        let of_teams = charts.len();
        charts.extend(is_all_known.then(|| report::uncollected_chart(game)));
        plots::grid(&charts, "min", ui, |chart, line| {
            if chart < of_teams { art::TEAMS[teams[line]] } else { art::KINDS[line] }
        });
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
