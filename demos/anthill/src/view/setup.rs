//! The page on which a game is set up.

use anyhow::Result;
use macroquad::input::KeyCode;
use runner::{Assets, Session, Simulation, Storage};
use shell::egui::{self, ComboBox, Context, DragValue, Ui};
use shell::{Turn, input, theme};

use super::art;
use crate::Anthill;
use crate::sim::rules::{MAX_ARMY, TEAM_NAMES};
use crate::sim::{Ai, Entry, Map, Mode, SIDES, Settings, library};

const RECORD: &str = "set-up";
const RECORD_VERSION: u32 = 1;

pub fn mode_name(mode: Mode) -> &'static str {
    ["Single player", "Assisted", "Simulation"][mode as usize]
}

/// Sets a new game up as the last one was, unless the command line has asked for something else.
pub fn recall(game: &mut Anthill, storage: &Storage) -> Result<()> {
    if let Some(assets) = game.assets.clone()
        && *game.settings() == Settings::standard()?
        && let Some(settings) = storage.read::<Settings>(RECORD, RECORD_VERSION)?
    {
        // The last game may have used an AI or a map from a folder that is not given now.
        let known = |name: &String| Ai::names(&assets).contains(name);
        let has_map = library::map_names(&assets).contains(&settings.map);
        if settings.teams.0.iter().all(known) && (has_map || settings.map == library::AUTO) {
            *game = Anthill::new(game.seed, settings, &assets, None)?;
        }
    }
    Ok(())
}

/// A set-up that is being edited.
pub struct Setup {
    settings: Settings,
    entries: Vec<Entry>,
    seed: u64,
    /// What the map was last made from, and the map or why there is none.
    preview: Option<(String, Result<Map>)>,
}

impl Setup {
    pub fn like(game: &Anthill) -> Result<Self> {
        let (settings, seed) = (game.settings().clone(), game.seed);
        let seed = if game.world.tick == 0 { seed } else { seed.wrapping_add(1) };
        Ok(Self { entries: settings.entries()?, settings, seed, preview: None })
    }

    pub fn show(
        &mut self,
        assets: &Assets,
        storage: &Storage,
        ctx: &Context,
    ) -> Result<Turn<Anthill>> {
        let (start, back) = super::page(ctx, "Set up a game", ["Start", "Back"], |ui| {
            if ui.available_width() > 900.0 {
                ui.columns(2, |columns| {
                    self.form(assets, &mut columns[0]);
                    self.picture(assets, &mut columns[1]);
                });
            } else {
                self.form(assets, ui);
                self.picture(assets, ui);
            }
        });
        if start {
            let game = Anthill::new(self.seed, self.settings.clone(), assets, None)?;
            // A folder that cannot be written to must not stop the game.
            if let Err(error) = storage.write(RECORD, RECORD_VERSION, &self.settings) {
                eprintln!("the set-up is not kept: {error:#}");
            }
            return Ok(Turn::Start(Box::new(Session::start(self.seed, game))));
        }
        Ok(if back || input::pressed(KeyCode::Escape) { Turn::Back } else { Turn::Stay })
    }

    fn form(&mut self, assets: &Assets, ui: &mut Ui) {
        let settings = &mut self.settings;
        ui.horizontal(|ui| {
            for mode in [Mode::Single, Mode::Assisted, Mode::Simulation] {
                ui.selectable_value(&mut settings.mode, mode, mode_name(mode));
            }
        });
        ui.weak(match settings.mode {
            Mode::Single => "You command the red ants and their anthill.",
            Mode::Assisted => {
                "An AI runs the red ants until you give an order. You spend the stores."
            }
            Mode::Simulation => "The AIs play, and you can inspect any ant.",
        });
        ui.separator();
        self.teams(assets, ui);
        ui.separator();
        let settings = &mut self.settings;
        ui.horizontal(|ui| {
            ui.label("Map");
            choose("map", &mut settings.map, ui, || {
                [vec![library::AUTO.into()], library::map_names(assets)].concat()
            });
            ui.label("Seed");
            ui.add(DragValue::new(&mut self.seed));
            if settings.map == library::GENERATED {
                ui.label("Size");
                for side in [&mut settings.width, &mut settings.height] {
                    ui.add(DragValue::new(side).range(SIDES).speed(10));
                }
            }
        });
        ui.checkbox(&mut settings.fog, "Fog of war");
        ui.checkbox(&mut settings.new_fields, "New fields appear");
        ui.add_enabled_ui(settings.new_fields, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.add(
                    DragValue::new(&mut settings.field_seconds)
                        .range(1..=3_600)
                        .prefix("every ")
                        .suffix(" s"),
                );
                ui.add(
                    DragValue::new(&mut settings.field_chance)
                        .range(0..=1)
                        .speed(0.01)
                        .prefix("chance "),
                );
                ui.add(
                    DragValue::new(&mut settings.field_least).range(1..=100_000).prefix("from "),
                );
                let sizes = settings.field_least..=100_000;
                ui.add(
                    DragValue::new(&mut settings.field_most)
                        .range(sizes)
                        .prefix("to ")
                        .suffix(" units"),
                );
                ui.add(DragValue::new(&mut settings.field_limit).range(0..=1_000).prefix("limit "));
            });
        });
    }

    fn teams(&mut self, assets: &Assets, ui: &mut Ui) {
        egui::Grid::new("teams").spacing([16.0, 6.0]).show(ui, |ui| {
            ["Team", "AI", "Alliance", "Ants"].into_iter().for_each(|title| _ = ui.weak(title));
            ui.end_row();
            for (team, entry) in self.entries.iter_mut().enumerate() {
                ui.label(theme::bold(TEAM_NAMES[team], 14.0).color(art::TEAMS[team]));
                if team == 0 && self.settings.mode == Mode::Single {
                    ui.label("you");
                } else {
                    choose(team, &mut entry.ai, ui, || Ai::names(assets));
                }
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    (1..=4).for_each(|side| {
                        _ = ui.selectable_value(&mut entry.alliance, side, side.to_string())
                    });
                });
                ui.add(DragValue::new(&mut entry.ants).range(1..=MAX_ARMY).speed(0.2));
                ui.end_row();
            }
        });
        let count = self.entries.len();
        ui.horizontal(|ui| {
            if ui.add_enabled(count < TEAM_NAMES.len(), egui::Button::new("Add a team")).clicked() {
                self.entries
                    .push(Entry { alliance: count as u32 + 1, ..self.entries[count - 1].clone() });
            }
            if ui.add_enabled(count > 1, egui::Button::new("Remove the last")).clicked() {
                self.entries.pop();
            }
        });
        self.settings.set_entries(&self.entries);
    }

    fn picture(&mut self, assets: &Assets, ui: &mut Ui) {
        let settings = &self.settings;
        let name = library::chosen_map(settings).unwrap_or_default();
        let recipe = format!("{name} {} {} {}", settings.width, settings.height, self.seed);
        self.preview.take_if(|preview| preview.0 != recipe);
        let load = || Ok(library::terrain(assets, settings, self.seed)?.map().clone());
        let map = match &self.preview.get_or_insert_with(|| (recipe, load())).1 {
            Ok(map) => map,
            Err(error) => {
                ui.colored_label(art::BAD, format!("{error:#}"));
                return;
            }
        };
        let size = egui::Vec2::from(map.size.0);
        let scale = (egui::vec2(ui.available_width(), 440.0) / size).min_elem();
        let (response, painter) = ui.allocate_painter(size * scale, egui::Sense::hover());
        let at = |point: [f32; 2]| response.rect.min + egui::Vec2::from(point) * scale;
        painter.rect_filled(response.rect, 4, art::GROUND);
        for corners in &map.obstacles {
            let corners = corners.iter().map(|corner| at(corner.0)).collect();
            painter.add(egui::Shape::convex_polygon(corners, art::ROCK, egui::Stroke::NONE));
        }
        for (kind, _, patch) in map.patches() {
            painter.circle_filled(at(patch.at.0), 4.0, art::KINDS[kind as usize]);
        }
        let count = self.entries.len();
        for (team, colour) in art::TEAMS.into_iter().enumerate().take(count) {
            if let Some(home) =
                map.anthills.get((team + settings.rotation as usize % count) % count)
            {
                painter.circle(at(home.0), 9.0, colour, (2.0f32, art::VOID));
            }
        }
        ui.weak(format!("{name}: {} × {}, for up to {} teams", size.x, size.y, map.anthills.len()));
    }
}

fn choose(
    id: impl std::hash::Hash,
    chosen: &mut String,
    ui: &mut Ui,
    names: impl FnOnce() -> Vec<String>,
) {
    ComboBox::from_id_salt(id).selected_text(chosen.clone()).width(120.0).height(300.0).show_ui(
        ui,
        |ui| {
            for name in names() {
                ui.selectable_value(chosen, name.clone(), name);
            }
        },
    );
}
