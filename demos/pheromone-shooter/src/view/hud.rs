//! Health, ammunition, score and the minimap.

use shell::Frame;
use shell::egui::{self, Align2, Color32, Context, Rect, Sense, TextureHandle, Ui, pos2, vec2};
use shell::theme::{self, rgb};

use super::art;
use super::effects::Effects;
use crate::sim::{MAX_AMMO, MAX_HEALTH, Shooter};

#[derive(Default)]
pub struct Hud {
    walls: Option<TextureHandle>,
}

impl Hud {
    pub fn show(&mut self, game: &Shooter, frame: &Frame, effects: &Effects, ctx: &Context) {
        theme::corner(ctx, "status", Align2::LEFT_TOP, |ui| {
            ui.set_width(190.0);
            ui.label(theme::bold(format!("Score {}", game.score), 20.0));
            gauge(ui, "Health", game.player.health.ceil(), MAX_HEALTH, art::HEALTH);
            gauge(ui, "Ammo", game.player.ammo as f32, MAX_AMMO as f32, art::FIRE);
            ui.label(format!("Wave {}, {} aliens", game.wave, game.aliens.len()));
            if !game.player.rehearsing && game.next_wave_in().is_finite() {
                ui.small(format!("Next wave in {} s", game.next_wave_in().ceil()));
            }
        });
        theme::corner(ctx, "minimap", Align2::LEFT_BOTTOM, |ui| self.minimap(game, ui));

        let (wave, seconds_left) = effects.banner;
        let warning = (game.player.ammo == 0).then(|| "Out of ammo".to_owned());
        if let Some(text) = (seconds_left > 0.0).then(|| format!("Wave {wave}")).or(warning) {
            let place = ctx.screen_rect().center_top() + vec2(0.0, 70.0);
            let painter = ctx.layer_painter(egui::LayerId::background());
            painter.text(place, Align2::CENTER_CENTER, text, theme::bold_font(34.0), art::FIRE);
        }
        if frame.pointer_free {
            ctx.set_cursor_icon(egui::CursorIcon::Crosshair);
        }
    }

    fn minimap(&mut self, game: &Shooter, ui: &mut Ui) {
        let grid = &game.level.grid;
        let walls = self.walls.get_or_insert_with(|| {
            let pixels =
                grid.cells().map(|cell| if grid.is_open(cell) { rgb(0x2a3548) } else { art::VOID });
            let image =
                egui::ColorImage { size: [grid.width(), grid.height()], pixels: pixels.collect() };
            ui.ctx().load_texture("minimap", image, egui::TextureOptions::LINEAR)
        });
        let scale =
            (ui.ctx().screen_rect().height() * 0.25).min(190.0) / walls.size_vec2().max_elem();
        let (area, _) = ui.allocate_exact_size(walls.size_vec2() * scale, Sense::hover());
        let painter = ui.painter_at(area);
        painter.image(
            walls.id(),
            area,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        let dot = |place: [f32; 2], size: f32, colour: Color32| {
            let centre = area.min + egui::Vec2::from(place) * scale;
            painter.rect_filled(Rect::from_center_size(centre, vec2(size, size)), 0, colour);
        };
        for alien in game.aliens.iter().step_by(game.aliens.len() / 1500 + 1) {
            let state = alien.mind.agent.state();
            dot(
                alien.body.position.into(),
                2.0,
                if state == crate::sim::State::Search { art::GOO } else { art::of_state(state) },
            );
        }
        game.pickups
            .iter()
            .for_each(|&(supply, place)| dot(place.into(), 4.0, art::of_supply(supply)));
        dot(game.player.position.into(), 5.0, Color32::WHITE);
    }
}

fn gauge(ui: &mut Ui, name: &str, value: f32, most: f32, colour: Color32) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    let (painter, text) = (ui.painter(), ui.visuals().text_color());
    painter.rect_filled(area, 4, ui.visuals().extreme_bg_color);
    painter.rect_filled(
        area.with_max_x(area.left() + area.width() * value / most),
        4,
        colour.gamma_multiply(0.5),
    );
    painter.text(
        area.left_center() + vec2(6.0, 0.0),
        Align2::LEFT_CENTER,
        name,
        theme::bold_font(12.0),
        text,
    );
    painter.text(
        area.right_center() - vec2(6.0, 0.0),
        Align2::RIGHT_CENTER,
        value,
        theme::bold_font(12.0),
        text,
    );
}
