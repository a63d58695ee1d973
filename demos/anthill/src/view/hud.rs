//! The side panel: minimap, overview, actions and selection.

use macroquad::math::Vec2;
use shell::egui::{self, Align2, Color32, Context, RichText, Ui};
use shell::{Camera, Minimap, theme};

use super::controls::{BUTTONS, ButtonAction, Controls};
use super::world::{is_shown, known_hills};
use super::{art, bounds, hints, selection};
use crate::Anthill;
use crate::sim::rules::{ANT_RADIUS, Clock, FIELD_RADIUS, HILL_RADIUS, TEAM_NAMES};
use crate::sim::{Mode, Window, World};

/// The side panel's width, in points.
pub const WIDTH: f32 = 250.0;
const INSIDE: f32 = WIDTH - 20.0;

#[derive(Default)]
pub struct Hud {
    fog: Option<egui::TextureHandle>,
    darkness: Vec<u8>,
}

impl Hud {
    pub fn show(
        &mut self,
        game: &Anthill,
        controls: &mut Controls,
        camera: &mut Camera,
        ctx: &Context,
    ) {
        let (world, frame) =
            (&game.world, egui::Frame::new().fill(art::PALETTE.panel).inner_margin(10));
        egui::SidePanel::left("side").exact_width(WIDTH).resizable(false).frame(frame).show(
            ctx,
            |ui| {
                let room = [INSIDE, (ui.available_height() / 4.0).min(170.0)];
                if let Some(point) = Minimap::show(ui, bounds(world), room, camera, |map| {
                    self.paint(map, world, ctx)
                }) {
                    controls.point_at(point, controls.aim, world);
                }
                egui::ScrollArea::vertical().show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 4.0;
                    overview(game, ui);
                    if world.mode != Mode::Simulation {
                        ui.separator();
                        actions(world, controls, ui);
                    }
                    ui.separator();
                    selection::show(world, &mut controls.selection, ui);
                });
            },
        );
        notices(game, controls, ctx);
    }

    fn paint(&mut self, map: &Minimap, world: &World, ctx: &Context) {
        map.fill(art::GROUND);
        for corners in &world.terrain.map().obstacles {
            let corners = corners.iter().map(|corner| map.to_screen(corner.0)).collect();
            map.painter.add(egui::Shape::convex_polygon(corners, art::ROCK, egui::Stroke::NONE));
        }
        if world.is_foggy() {
            const SIDE: usize = 72;
            let step = bounds(world).size().max_element() / SIDE as f32;
            world.shade(Window { corner: [0.0; 2], step, size: [SIDE; 2] }, &mut self.darkness);
            let pixels =
                self.darkness.iter().map(|&dark| Color32::from_black_alpha(dark)).collect();
            let (image, smooth) =
                (egui::ColorImage { size: [SIDE; 2], pixels }, egui::TextureOptions::LINEAR);
            let fog =
                self.fog.get_or_insert_with(|| ctx.load_texture("fog", image.clone(), smooth));
            fog.set_partial([0, 0], image, smooth);
            let area = [0.0, step * SIDE as f32].map(|at| map.to_screen(Vec2::splat(at)));
            map.painter.image(
                fog.id(),
                area.into(),
                [egui::pos2(0.0, 0.0), egui::pos2(1.0, 1.0)].into(),
                Color32::WHITE,
            );
        }
        for field in world.known_fields() {
            map.dot(field.position, FIELD_RADIUS / 2.0, art::KINDS[field.kind as usize]);
        }
        known_hills(world).for_each(|(team, home)| map.dot(home, HILL_RADIUS, art::TEAMS[team]));
        for ant in world.ants.iter().filter(|ant| is_shown(ant, world)) {
            map.dot(ant.position, ANT_RADIUS, art::TEAMS[ant.team]);
        }
    }
}

/// The line of help or the script error at the bottom, and the count of idle ants.
fn notices(game: &Anthill, controls: &mut Controls, ctx: &Context) {
    let world = &game.world;
    let has_selection = !controls.selection.own(world).is_empty();
    let first_step = hints::first_step(world, has_selection);
    let text = match (controls.aim, game.journal.errors.last()) {
        (Some(aim), _) => {
            Some(format!("{aim:?}: click a target. Esc or the right button cancels.").into())
        }
        (_, Some(error)) => Some(RichText::new(format!("Script error in {error}")).color(art::BAD)),
        _ => first_step.map(|step| RichText::new(step).color(art::PALETTE.accent)),
    };
    let idle = hints::idle_ants(world).count();
    if text.is_none() && idle == 0 {
        return;
    }
    let area = egui::Area::new("hint".into()).anchor(Align2::LEFT_BOTTOM, [WIDTH + 10.0, -64.0]);
    area.interactable(idle > 0).show(ctx, |ui| {
        ui.set_max_width((ctx.available_rect().width() - 20.0).clamp(100.0, 620.0));
        let notice = if idle == 1 {
            "1 ant is idle (I)".into()
        } else {
            format!("{idle} ants are idle (I)")
        };
        if idle > 0 && ui.button(notice).on_hover_text("Select them").clicked() {
            controls.select_idle(world);
        }
        if let Some(text) = text {
            theme::panel(ctx).show(ui, |ui| ui.label(text));
        }
    });
}

fn overview(game: &Anthill, ui: &mut Ui) {
    let world = &game.world;
    ui.horizontal(|ui| {
        ui.label(theme::bold(Clock(world.tick).to_string(), 20.0));
        ui.weak(super::setup::mode_name(world.mode));
    });
    for (index, team) in world.teams.iter().enumerate() {
        let name = format!("{}: {}", TEAM_NAMES[index], game.player_of(index));
        ui.add(egui::Label::new(theme::bold(name, 14.0).color(art::TEAMS[index])).truncate());
        if world.allied(0, index) || !world.is_foggy() {
            ui.horizontal(|ui| {
                ui.label(format!("{} ants", team.army));
                ui.colored_label(art::KINDS[0], format!("{} food", team.stores[0]));
                ui.colored_label(art::KINDS[1], format!("{} water", team.stores[1]));
            });
            ui.small(format!(
                "attack {}, armour {}, speed {}",
                team.strength(),
                team.armour,
                team.pace()
            ));
        }
    }
}

fn actions(world: &World, controls: &mut Controls, ui: &mut Ui) {
    let commanding = !controls.selection.own(world).is_empty();
    for row in [&BUTTONS[..3], &BUTTONS[3..5], &BUTTONS[5..7], &BUTTONS[7..]] {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 2.0;
            let width = (INSIDE + 4.0) / row.len() as f32 - 4.0;
            for &(key, label, action) in row {
                let (enabled, price) = match action {
                    ButtonAction::Buy(purchase) => {
                        let [food, water] = world.teams[0].price(purchase);
                        (world.can_buy(0, purchase), format!("\n{food} food, {water} water"))
                    }
                    _ => (commanding, String::new()),
                };
                let text = RichText::new(format!("{label} ({key:?}){price}")).size(11.5);
                let button = egui::Button::new(text)
                    .selected(controls.aim.map(ButtonAction::Aim) == Some(action));
                if ui
                    .add_enabled_ui(enabled, |ui| ui.add_sized([width, 26.0], button))
                    .inner
                    .clicked()
                {
                    controls.act(action, world);
                }
            }
        });
    }
}
