//! F1: what each alien sees, wants and does, and why.

use macroquad::input::MouseButton;
use macroquad::math::Vec2;
use shell::egui::{self, Align2, Color32, Context, FontId, Painter, Stroke, Ui};
use shell::{Camera, Frame, input, theme};

use super::world::alien_at;
use super::{art, xy};
use crate::sim::{ALIEN_HEALTH, Alien, FEELERS, Percepts, Shooter, State};

/// The most aliens that get a circle and a label, nearest first, so that a pack stays readable.
const MAX_LABELS: usize = 40;

#[derive(Default)]
pub struct Inspector {
    /// The id of the alien that was clicked.
    chosen: Option<u32>,
}

impl Inspector {
    pub fn show(&mut self, game: &Shooter, frame: &Frame, camera: &Camera, ctx: &Context) {
        let nearest = |place: Vec2| {
            let gap = |alien: &&Alien| xy(alien.body.position).distance(place);
            game.aliens.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|alien| alien.id)
        };
        let paused_click = frame.dt == 0.0 && input::clicked(MouseButton::Left);
        if frame.pointer_free && (paused_click || input::clicked(MouseButton::Right)) {
            self.chosen = nearest(camera.pointer());
        }
        let find = |id: Option<u32>| game.aliens.iter().position(|alien| Some(alien.id) == id);
        let index = find(self.chosen).or_else(|| find(nearest(camera.centre)));

        let painter = ctx.layer_painter(egui::LayerId::background());
        overlay(game, frame, camera, &painter);
        let subject = index.map(|index| (&game.aliens[index], game.percepts(index)));
        if let Some((alien, percepts)) = &subject {
            senses(game, alien, percepts, alien_at(alien, frame), camera, &painter);
        }
        theme::corner(ctx, "inspector", Align2::RIGHT_TOP, |ui| {
            ui.set_width(310.0);
            let room = ctx.screen_rect().height() - 100.0;
            egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(
                ui,
                |ui| {
                    ui.horizontal(|ui| {
                        for state in [State::Search, State::Flee, State::Attack] {
                            ui.colored_label(
                                art::of_state(state),
                                format!("{state:?} {}", game.count(state)),
                            );
                        }
                    });
                    ui.small(
                        "Right-click an alien to follow it. A mark's number is its age in seconds.",
                    );
                    if let Some((alien, percepts)) = &subject {
                        ui.separator();
                        describe(game, alien, percepts, ui);
                    }
                },
            );
        });
    }
}

/// Every mark's age, and the view circle and state of the aliens in view.
fn overlay(game: &Shooter, frame: &Frame, camera: &Camera, painter: &Painter) {
    for mark in game.marks.iter().filter(|mark| camera.sees(mark.position, 0.0)) {
        let (place, colour) = (camera.to_screen(mark.position), art::of_scent(mark.kind));
        painter.arrow(
            place,
            egui::Vec2::from(xy(mark.direction).to_array()) * 0.5 * camera.scale(),
            (1.0, colour),
        );
        if camera.scale() > 20.0 {
            let behind = camera.to_screen(mark.position - mark.direction * 0.25);
            painter.text(
                behind,
                Align2::CENTER_CENTER,
                mark.age as u32,
                FontId::proportional(10.0),
                colour,
            );
        }
    }
    let mut seen: Vec<&Alien> =
        game.aliens.iter().filter(|alien| camera.sees(alien.body.position, 0.0)).collect();
    seen.sort_by_key(|alien| xy(alien.body.position).distance(camera.centre).to_bits());
    let mut taken: Vec<egui::Rect> = Vec::new();
    for alien in seen.into_iter().take(MAX_LABELS) {
        let (place, state) = (camera.to_screen(alien_at(alien, frame)), alien.mind.agent.state());
        let colour = art::of_state(state);
        painter.circle_stroke(
            place,
            game.settings.view_radius * camera.scale(),
            (1.0, colour.gamma_multiply(0.2)),
        );
        let label = painter.layout_no_wrap(format!("{state:?}"), theme::bold_font(11.0), colour);
        let area = Align2::CENTER_BOTTOM
            .anchor_size(place - egui::vec2(0.0, 0.6 * camera.scale()), label.size());
        if taken.iter().all(|other| !other.intersects(area)) {
            painter.rect_filled(area.expand(2.0), 3, art::VOID.gamma_multiply(0.85));
            painter.galley(area.min, label, colour);
            taken.push(area.expand(4.0));
        }
    }
}

/// One alien's senses, drawn round it.
fn senses(
    game: &Shooter,
    alien: &Alien,
    percepts: &Percepts,
    at: Vec2,
    camera: &Camera,
    painter: &Painter,
) {
    let (place, scale, white) = (camera.to_screen(at), camera.scale(), Color32::WHITE);
    painter.circle_stroke(place, 0.75 * scale, (2.0, white));
    painter.circle_stroke(
        place,
        game.settings.view_radius * scale,
        (1.5, white.gamma_multiply(0.7)),
    );
    painter.circle_stroke(
        place,
        game.settings.smell() * scale,
        (1.0, art::GOO.gamma_multiply(0.7)),
    );
    for (tip, wall) in FEELERS.tips(&alien.body).into_iter().flatten().zip(percepts.walls) {
        painter.line_segment(
            [place, camera.to_screen(tip)],
            (1.0, if wall.is_some() { art::FIRE } else { Color32::GRAY }),
        );
    }
    for target in percepts
        .player
        .into_iter()
        .chain(percepts.scream.or(percepts.trail).map(|way| alien.body.position + way * 2.5))
    {
        painter.extend(egui::Shape::dashed_line(
            &[place, camera.to_screen(target)],
            Stroke::new(1.5, white),
            5.0,
            5.0,
        ));
    }
}

fn describe(game: &Shooter, alien: &Alien, percepts: &Percepts, ui: &mut Ui) {
    let state = alien.mind.agent.state();
    ui.label(
        theme::bold(format!("Alien {}: {state:?}", alien.id), 18.0).color(art::of_state(state)),
    );
    ui.label(
        alien
            .mind
            .change
            .map_or("It has searched since it hatched.".into(), |change| change.to_string()),
    );
    ui.separator();
    let yes = |holds: bool| if holds { "yes" } else { "no" }.to_owned();
    let rows = [
        ("Health", format!("{:.1} of {ALIEN_HEALTH}", alien.health)),
        ("Sees the player", yes(percepts.player.is_some())),
        ("Sees an ally", yes(percepts.ally)),
        ("Smells a trail", yes(percepts.trail.is_some())),
        ("Hears a scream", yes(percepts.scream.is_some())),
    ];
    egui::Grid::new("percepts").show(ui, |ui| {
        for (name, value) in rows {
            ui.weak(name);
            ui.label(value);
            ui.end_row();
        }
    });
    ui.separator();
    for (transition, verdict) in
        game.rules.explain(&alien.mind.agent, |guard| percepts.holds(guard)).exits
    {
        ui.small(format!("{} {}", transition.target, transition.conditions()));
        ui.label(egui::RichText::new(format!("    {verdict}")).small().color(art::FIRE));
    }
}
