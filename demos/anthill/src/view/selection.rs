//! The side panel's account of what is selected, with a tile for each ant.

use shell::egui::{self, Align2, FontId, Rect, Sense, Ui, vec2};
use shell::{input, theme};

use super::art;
use super::controls::Selection;
use crate::sim::rules::{HEALTH, TEAM_NAMES};
use crate::sim::{Ant, AntId, Order, Task, World};

/// A tile's size, with the gap after it.
const TILE: egui::Vec2 = vec2(44.0, 32.0);
const GAP: f32 = 3.0;

/// What an ant is doing, in a few words.
pub fn activity(ant: &Ant) -> String {
    match ant.task {
        Task::Idle if ant.orders.front() == Some(&Order::Hold) => "holding".into(),
        Task::Idle => "idle".into(),
        Task::Walk(_) => "walking".into(),
        Task::Collect(_) => "gathering".into(),
        Task::Unload => format!("bringing {} home", ant.load.map_or("nothing", |kind| kind.name())),
        Task::Attack(other) => format!("attacking {other}"),
    }
}

pub fn show(world: &World, selection: &mut Selection, ui: &mut Ui) {
    let ants: Vec<&Ant> = selection.ants(world).collect();
    match *selection {
        Selection::Hill(team) => {
            ui.label(
                theme::bold(format!("{} anthill", TEAM_NAMES[team]), 14.0).color(art::TEAMS[team]),
            );
            if world.allied(0, team) || !world.is_foggy() {
                let team = &world.teams[team];
                ui.label(format!(
                    "Score {:.1}, {} kills, {} lost",
                    team.score(),
                    team.kills,
                    team.losses
                ));
            }
        }
        Selection::Field(id) => match world.known_field(id) {
            Some(field) => {
                let text = format!("A field of {} {}", field.units, field.kind.name());
                ui.label(theme::bold(text, 14.0).color(art::KINDS[field.kind as usize]));
            }
            None => _ = ui.weak("The field is empty."),
        },
        Selection::Ants(_) if ants.is_empty() => _ = ui.weak("Click or drag to select."),
        Selection::Ants(_) => {
            let title = match ants[..] {
                [ant] => describe(ant),
                _ => format!("{} selected", ants.len()),
            };
            ui.label(theme::bold(title, 14.0));
            if let Some(clicked) = tiles(&ants, ui) {
                let ids = ants.iter().map(|ant| ant.id);
                let kept = ids.filter(|&id| (id == clicked) != input::shift());
                *selection = Selection::Ants(kept.collect());
            }
        }
    }
}

fn describe(ant: &Ant) -> String {
    format!("{}: {} hp, {}", ant.id, ant.health, activity(ant))
}

/// Draws the tiles that are in view, and gives the ant whose tile was clicked.
fn tiles(ants: &[&Ant], ui: &mut Ui) -> Option<AntId> {
    let columns = ((ui.available_width() / TILE.x) as usize).max(1);
    let rows = ants.len().div_ceil(columns);
    let (_, area) = ui.allocate_space(TILE * vec2(columns as f32, rows as f32));
    let mut clicked = None;
    for (number, ant) in ants.iter().enumerate() {
        let corner = area.min + TILE * vec2((number % columns) as f32, (number / columns) as f32);
        let tile = Rect::from_min_size(corner, TILE - vec2(GAP, GAP));
        if !ui.is_rect_visible(tile) {
            continue;
        }
        let response = ui.interact(tile, egui::Id::new(("tile", ant.id.0)), Sense::click());
        let painter = ui.painter();
        painter.rect_filled(tile, 3, ui.style().interact(&response).bg_fill);
        let middle = tile.center() - vec2(0.0, 2.0);
        let font = FontId::proportional(13.0);
        painter.text(middle, Align2::CENTER_CENTER, ant.id.0, font, art::TEAMS[ant.team]);
        let health = ant.health as f32 / HEALTH as f32;
        let bar = Rect::from_min_size(
            tile.left_bottom() - vec2(0.0, 4.0),
            vec2(tile.width() * health, 4.0),
        );
        painter.rect_filled(bar, 1, art::BAD.lerp_to_gamma(art::GOOD, health));
        if let Some(load) = ant.load {
            painter.circle_filled(
                tile.right_top() + vec2(-5.0, 5.0),
                3.0,
                art::KINDS[load as usize],
            );
        }
        let help = |ui: &mut Ui| {
            ui.label(describe(ant));
            ui.weak("Click to select only this ant, or with Shift to drop it.");
        };
        if response.on_hover_ui(help).clicked() {
            clicked = Some(ant.id);
        }
    }
    clicked
}
