//! The status panel, the map, hints, and the marks over the guards.

use macroquad::math::Vec3;
use runner::minutes_and_seconds;
use shell::egui::{
    self, Align2, Color32, Context, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2,
};
use shell::{Frame, theme};

use super::camera::{Camera, xyz};
use super::effects::Effects;
use super::palette::{self, DANGER, GEMS, GOLD, INK, PAPER, THIEF, ui as colour};
use crate::sim::building::{Area, Equipment, Material, storey_of};
use crate::sim::{DoorState, Gait, Heist, Interaction, MAX_HITS, Mood, Point};

const STOREY_NAMES: [&str; 3] = ["Ground floor", "Middle floor", "Top floor"];

pub fn show(game: &Heist, effects: &Effects, camera: &Camera, frame: &Frame, ctx: &Context) {
    let painter = ctx.layer_painter(egui::LayerId::background());
    let alarm =
        if game.world.alarm > 0.0 { 0.3 + 0.15 * libm::sinf(effects.clock * 6.0) } else { 0.0 };
    vignette(&painter, ctx.screen_rect(), alarm.max(effects.hurt * 1.4));
    marks(&painter, game, effects, camera, frame);
    theme::corner(ctx, "status", Align2::LEFT_TOP, |ui| status(game, ui));
    theme::corner(ctx, "map", Align2::LEFT_BOTTOM, |ui| map(game, ui));
    if frame.in_play && !frame.bot_playing {
        if let Some(interaction) = game.interaction() {
            let above = camera.to_screen(effects.thief.at(frame.between).position + Vec3::Y * 2.6);
            label(&painter, above, prompt(game, interaction), colour(THIEF));
        }
        if let Some(hint) = hint(game).filter(|_| !frame.inspecting) {
            let area = egui::Area::new("hint".into())
                .anchor(Align2::RIGHT_BOTTOM, [-10.0, -62.0])
                .interactable(false);
            area.show(ctx, |ui| {
                theme::panel(ctx).show(ui, |ui| {
                    ui.set_width(330.0);
                    ui.label(hint);
                });
            });
        }
    }
}

/// Advice for the present situation.
fn hint(game: &Heist) -> Option<&'static str> {
    let thief = &game.thief;
    let building = &game.world.level.building;
    let worst = game.shown_guards().map(|guard| guard.beliefs.mood as u8).max().unwrap_or(0);
    let is_in_lobby = storey_of(thief.body.position) == 0
        && building.rooms.iter().any(|(room, _)| {
            room.contains(building.entrance) && room.contains(thief.body.position)
        });
    Some(if worst == Mood::Alert as u8 {
        "You have been seen! Hold Shift to run, and get out of sight. Q locks a door behind you."
    } else if worst == Mood::Searching as u8 {
        "They are searching where you could have gone. Keep moving away, and do not run: they would hear it."
    } else if thief.has_everything() {
        "You have all three. Go back to the green door on the ground floor."
    } else if thief.treasures.contains(&true) {
        return None;
    } else if is_in_lobby {
        "There is a gem on each floor: see the map. Click to walk there, or use W, A, S and D.\n\n\
         Stay out of the cones. C crouches, which hides you in their faint parts. A right click \
         throws a coin to draw a guard away."
    } else {
        "Stand beside a gem to take it. The glass makes a noise, so have a way out."
    })
}

fn prompt(game: &Heist, interaction: Interaction) -> &'static str {
    let building = &game.world.level.building;
    match interaction {
        Interaction::Door(door) => match game.world.doors[door].state {
            DoorState::Open => "E  shut     Q  lock",
            DoorState::Shut => "E  open     Q  lock",
            DoorState::Locked => "E  unlock",
        },
        Interaction::Crate(_) => "E  push",
        Interaction::Station(station) => match building.stations[station].equipment {
            Equipment::Alarm => "E  cut the alarm's wire",
            Equipment::Weapon => "E  hide the stun gun",
            Equipment::Key => "E  pocket the key",
        },
        Interaction::Climb(to) if to.y > game.thief.body.position.y => "E  climb up",
        Interaction::Climb(_) => "E  go down",
    }
}

/// Text on a dark plate.
pub fn label(painter: &Painter, centre: Pos2, text: &str, ink: Color32) {
    let galley = painter.layout_no_wrap(text.into(), theme::bold_font(13.0), ink);
    let plate = Rect::from_center_size(centre, galley.size());
    painter.rect_filled(plate.expand2(vec2(7.0, 4.0)), 6, colour(INK.with_alpha(0.88)));
    painter.galley(plate.min, galley, ink);
}

/// Reddens the edges of the window.
fn vignette(painter: &Painter, window: Rect, strength: f32) {
    if strength <= 0.0 {
        return;
    }
    let mut mesh = egui::Mesh::default();
    for (rect, alpha) in [(window, strength), (window.shrink(90.0), 0.0)] {
        for corner in [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()] {
            mesh.colored_vertex(corner, colour(DANGER).gamma_multiply(alpha));
        }
    }
    for side in 0..4 {
        let next = (side + 1) % 4;
        mesh.add_triangle(side, next, side + 4);
        mesh.add_triangle(next, next + 4, side + 4);
    }
    painter.add(mesh);
}

/// A disc that fills from the bottom.
fn gauge(painter: &Painter, centre: Pos2, share: f32, fill: Color32) {
    const RADIUS: f32 = 11.0;
    painter.circle(centre, RADIUS + 1.0, colour(INK), Stroke::new(1.5, fill));
    let filled = Rect::everything_below(centre.y + RADIUS * (1.0 - 2.0 * share));
    painter.with_clip_rect(filled).circle_filled(centre, RADIUS, fill.gamma_multiply(0.8));
}

fn marks(painter: &Painter, game: &Heist, effects: &Effects, camera: &Camera, frame: &Frame) {
    let storey = storey_of(game.thief.body.position);
    for (guard, track) in
        game.squad.guards.iter().zip(&effects.guards).filter(|(guard, _)| game.is_shown(guard))
    {
        let feet = track.at(frame.between).position;
        let mood = guard.beliefs.mood;
        let ink = colour(palette::of_mood(mood));
        let awareness = game.squad.awareness(guard);
        let its_storey = storey_of(guard.body.position);
        if its_storey != storey {
            // Footsteps on another storey: an arrowhead that points to it.
            let centre = camera.to_screen(feet.with_y(feet.y.min(game.thief.body.position.y)));
            let up = if its_storey > storey { -1.0 } else { 1.0 };
            let corners = [vec2(-6.0, -3.0 * up), vec2(0.0, 4.0 * up), vec2(6.0, -3.0 * up)];
            let faint = Stroke::new(2.0, ink.gamma_multiply(0.55));
            painter.add(Shape::line(corners.map(|corner| centre + corner).into(), faint));
            painter.circle_stroke(
                centre,
                11.0 + libm::sinf(effects.clock * 8.0),
                Stroke::new(1.0, faint.color),
            );
        } else if mood != Mood::Calm || awareness > 0.0 {
            let centre = camera.to_screen(feet + Vec3::Y * 2.9);
            gauge(painter, centre, awareness, ink);
            let sign = if mood == Mood::Alert { "!" } else { "?" };
            painter.text(
                centre,
                Align2::CENTER_CENTER,
                sign,
                theme::bold_font(16.0),
                Color32::WHITE,
            );
        }
    }
    if game.thief.progress > 0.0 {
        let centre = camera.to_screen(xyz(game.thief.body.position) + Vec3::Y * 2.9);
        gauge(painter, centre, game.thief.progress, colour(THIEF));
        diamond(painter, centre, 6.0, Color32::WHITE, true);
    }
}

fn diamond(painter: &Painter, centre: Pos2, radius: f32, ink: Color32, is_filled: bool) {
    let corners = [[-0.55, -0.8], [0.55, -0.8], [1.0, -0.2], [0.0, 1.0], [-1.0, -0.2]];
    let points = corners.map(|corner| centre + egui::Vec2::from(corner) * radius);
    let fill = if is_filled { ink } else { Color32::TRANSPARENT };
    painter.add(Shape::convex_polygon(points.into(), fill, Stroke::new(1.5, ink)));
}

fn status(game: &Heist, ui: &mut Ui) {
    let thief = &game.thief;
    ui.set_width(170.0);
    let (row, _) = ui.allocate_exact_size(vec2(170.0, 26.0), Sense::hover());
    for (index, &is_taken) in thief.treasures.iter().enumerate() {
        let centre = row.left_center() + vec2(13.0 + 32.0 * index as f32, 0.0);
        diamond(ui.painter(), centre, 12.0, colour(GEMS[index]), is_taken);
    }
    let time = minutes_and_seconds(game.seconds());
    ui.painter().text(
        row.right_center(),
        Align2::RIGHT_CENTER,
        time,
        theme::bold_font(18.0),
        colour(PAPER),
    );
    for (name, count, ink) in
        [("Health", MAX_HITS.saturating_sub(thief.hits), DANGER), ("Coins", thief.coins, GOLD)]
    {
        let (row, _) = ui.allocate_exact_size(vec2(170.0, 16.0), Sense::hover());
        ui.painter().text(
            row.left_center(),
            Align2::LEFT_CENTER,
            name,
            theme::bold_font(12.0),
            colour(PAPER),
        );
        for pip in 0..count {
            let spacing = (108.0 / count as f32).min(16.0);
            ui.painter().circle_filled(
                row.left_center() + vec2(62.0 + spacing * pip as f32, 0.0),
                5.5,
                colour(ink),
            );
        }
    }
    ui.label(match thief.gait {
        Gait::Crouch => "Crouching",
        Gait::Walk => "Walking quietly",
        Gait::Run => "Running loudly",
    });
    if game.world.alarm > 0.0 {
        ui.label(
            theme::bold(format!("ALARM  {} s", game.world.alarm.ceil()), 16.0)
                .color(colour(DANGER)),
        );
    }
}

/// The plan of the thief's storey. Treasures on other storeys are drawn hollow.
fn map(game: &Heist, ui: &mut Ui) {
    let building = &game.world.level.building;
    let storey = storey_of(game.thief.body.position);
    ui.label(theme::bold(STOREY_NAMES[storey], 13.0));
    let size = egui::Vec2::from(building.size);
    let scale = (240.0 / size.x).min(140.0 / size.y);
    let (frame, _) = ui.allocate_exact_size(size * scale, Sense::hover());
    let painter = ui.painter();
    let place = |point: Point| frame.min + vec2(point.x, point.z) * scale;
    let rect = |area: Area| {
        Rect::from_min_max(
            frame.min + egui::Vec2::from(area.min) * scale,
            frame.min + egui::Vec2::from(area.max) * scale,
        )
    };
    for block in building.blocks.iter().filter(|block| block.storey == storey) {
        let ink = match block.material {
            Material::Floor(_) => palette::CARPETS[storey].with_alpha(0.6),
            Material::Wall => palette::WALL,
            Material::Step => PAPER.with_alpha(0.45),
            _ => continue,
        };
        painter.rect_filled(rect(block.area), 0, colour(ink));
    }
    for ladder in building
        .shortcuts
        .iter()
        .filter(|it| it.is_ladder && [it.top, it.bottom].map(storey_of).contains(&storey))
    {
        painter.rect_stroke(
            rect(Area::around(ladder.bottom, 0.6)),
            0,
            Stroke::new(1.0, colour(GOLD)),
            egui::StrokeKind::Middle,
        );
    }
    if storey == 0 {
        painter.rect_filled(
            Rect::from_center_size(place(building.entrance) + vec2(0.0, scale), vec2(12.0, 5.0)),
            1,
            colour(THIEF),
        );
    }
    for (index, &treasure) in
        building.treasures.iter().enumerate().filter(|(index, _)| !game.thief.treasures[*index])
    {
        diamond(painter, place(treasure), 5.0, colour(GEMS[index]), storey_of(treasure) == storey);
    }
    for guard in game.shown_guards().filter(|guard| storey_of(guard.body.position) == storey) {
        let ink = colour(palette::of_mood(guard.beliefs.mood));
        painter.circle_filled(place(guard.body.position), 2.5, ink);
        painter.line_segment(
            [place(guard.body.position), place(guard.body.position + guard.body.facing * 1.5)],
            Stroke::new(1.0, ink),
        );
    }
    painter.circle(
        place(game.thief.body.position),
        3.5,
        colour(THIEF),
        Stroke::new(1.0, colour(INK)),
    );
}
