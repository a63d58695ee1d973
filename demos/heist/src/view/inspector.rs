//! F1: what one guard perceives, remembers, plans and does.

use ai_fsm::{Blackboard, Name, Status, Value};
use ai_tactics::query::Explanation;
use macroquad::math::Vec3;
use shell::egui::{self, Align2, Color32, Context, Painter, RichText, Shape, Stroke, Ui};
use shell::{Frame, input, theme};

use super::camera::{Camera, xyz};
use super::hud::label;
use super::palette::{self, DANGER, GLASS, GOLD, PAPER, THIEF, ui as colour};
use crate::sim::building::{Hideout, storey_of};
use crate::sim::{Beliefs, DT, Guard, Heist, Point, query_context};

const WIDTH: f32 = 340.0;

/// The scored positions that are drawn on the floor.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Scores {
    #[default]
    Search,
    Cover,
    Flank,
}

#[derive(Default)]
pub struct Inspector {
    /// The chosen guard. With none, the inspector follows the one that matters most.
    selected: Option<usize>,
    scores: Scores,
    shows_mesh: bool,
    /// Whether the pointer is on a guard, so that a click selects and does not move the thief.
    pub is_hovering: bool,
}

/// Draws on the thief's storey.
struct Overlay<'a> {
    painter: Painter,
    camera: &'a Camera,
    storey: usize,
}

impl Overlay<'_> {
    fn place(&self, point: Point) -> Option<egui::Pos2> {
        let is_shown = storey_of(point) == self.storey && self.camera.visible().contains(point);
        is_shown.then(|| self.camera.to_screen(xyz(point)))
    }

    fn dot(&self, point: Point, radius: f32, ink: Color32) {
        self.painter.extend(self.place(point).map(|at| Shape::circle_filled(at, radius, ink)));
    }

    fn line(&self, from: Point, to: Point, stroke: Stroke) {
        if self.place(from).or(self.place(to)).is_some() {
            self.painter
                .line_segment([from, to].map(|end| self.camera.to_screen(xyz(end))), stroke);
        }
    }

    fn label(&self, point: Point, text: &str, ink: Color32) {
        if let Some(at) = self.place(point) {
            self.painter.circle_stroke(at, 7.0, Stroke::new(2.0, ink));
            label(&self.painter, at + egui::vec2(0.0, 22.0), text, ink);
        }
    }
}

impl Inspector {
    pub fn show(&mut self, game: &Heist, camera: &Camera, frame: &Frame, ctx: &Context) {
        let guards = &game.squad.guards;
        let thief = game.thief.body;
        let overlay = Overlay {
            painter: ctx.layer_painter(egui::LayerId::background()),
            camera,
            storey: storey_of(thief.position),
        };
        let pointer = ctx.pointer_hover_pos().filter(|_| frame.pointer_free);
        let hovered = guards.iter().position(|guard| {
            let chest = camera.to_screen(xyz(guard.body.position) + Vec3::Y);
            overlay.place(guard.body.position).is_some()
                && pointer.is_some_and(|pointer| pointer.distance(chest) < 28.0)
        });
        self.is_hovering = hovered.is_some();
        if hovered.is_some() && input::clicked(macroquad::input::MouseButton::Left) {
            self.selected = hovered;
        }
        let importance = |&index: &usize| {
            (guards[index].beliefs.mood, -thief.rough_distance(guards[index].body.position) as i32)
        };
        let Some(index) = self.selected.or((0..guards.len()).max_by_key(importance)) else {
            return;
        };
        let guard = &guards[index];
        if self.shows_mesh {
            draw_mesh(game, guard, &overlay);
        }
        let query = self.draw_scores(game, guard, &overlay);
        draw_guard(game, guard, &overlay);

        theme::corner(ctx, "inspector", Align2::RIGHT_TOP, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.horizontal(|ui| {
                let title =
                    format!("Guard {}: {}", index + 1, guard.beliefs.mood.name().to_lowercase());
                ui.label(
                    theme::bold(title, 16.0).color(colour(palette::of_mood(guard.beliefs.mood))),
                );
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    if ui.button("Next").clicked() {
                        self.selected = Some((index + 1) % guards.len());
                    }
                    if ui.selectable_label(self.selected.is_none(), "Auto").clicked() {
                        self.selected = None;
                    }
                });
            });
            ui.horizontal(|ui| {
                for (scores, name) in
                    [(Scores::Search, "Search"), (Scores::Cover, "Cover"), (Scores::Flank, "Flank")]
                {
                    ui.selectable_value(&mut self.scores, scores, name);
                }
                ui.checkbox(&mut self.shows_mesh, "Navmesh");
            });
            let height = ctx.screen_rect().height() - 150.0;
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
                ui,
                |ui| {
                    describe(game, guard, query.as_ref(), ui);
                },
            );
        });
    }

    fn draw_scores(
        &self,
        game: &Heist,
        guard: &Guard,
        overlay: &Overlay,
    ) -> Option<Explanation<3>> {
        let query = match self.scores {
            Scores::Cover => &game.rules.cover,
            Scores::Flank => &game.rules.flank,
            Scores::Search => {
                let map = &game.squad.occupancy;
                let places = &game.world.level.places;
                let highest = map.most_likely(places)?.value;
                for (place, &point) in places
                    .points()
                    .iter()
                    .enumerate()
                    .filter(|(place, _)| map.probability(*place) > 0.0)
                {
                    overlay.dot(
                        point,
                        1.0 + 6.0 * (map.probability(place) / highest).sqrt(),
                        colour(DANGER.with_alpha(0.6)),
                    );
                }
                return None;
            }
        };
        let target = game.squad.memory(guard)?.position;
        let explanation =
            query.explain(&mut query_context(&game.world, guard.body.position, target));
        let best = explanation.ranked().next().map_or(1.0, |row| row.score.max(1e-3));
        for row in &explanation.rows {
            match row.rejection {
                Some(_) => overlay.dot(row.position, 2.0, colour(PAPER.with_alpha(0.4))),
                None => overlay.dot(
                    row.position,
                    3.0 + 6.0 * row.score / best,
                    colour(THIEF.with_alpha(0.8)),
                ),
            }
        }
        Some(explanation)
    }
}

/// The mesh for this guard's size, with its ladders and drops.
fn draw_mesh(game: &Heist, guard: &Guard, overlay: &Overlay) {
    let mesh = game.world.navigation.mesh();
    for polygon in mesh.polygons(guard.is_large.into()) {
        for (&from, &to) in polygon.corners.iter().zip(polygon.corners.iter().cycle().skip(1)) {
            overlay.line(from, to, Stroke::new(1.0, colour(GLASS.with_alpha(0.55))));
        }
    }
    for (_, info) in mesh.links() {
        overlay.line(info.link.from, info.link.to, Stroke::new(3.0, colour(GLASS)));
    }
}

fn draw_guard(game: &Heist, guard: &Guard, overlay: &Overlay) {
    let mut from = guard.body.position;
    overlay.painter.extend(
        overlay
            .place(from)
            .map(|at| Shape::circle_stroke(at, 24.0, Stroke::new(2.0, Color32::WHITE))),
    );
    for &corner in game.world.route(&guard.body) {
        overlay.line(from, corner, Stroke::new(2.0, Color32::WHITE));
        overlay.dot(corner, 3.5, Color32::WHITE);
        from = corner;
    }
    for (_, claimed) in game.squad.claims.iter() {
        overlay.label(claimed, "claimed", colour(GLASS));
    }
    if let Some(memory) = game.squad.memory(guard).filter(|memory| !memory.visible) {
        overlay.label(memory.position, "last known", colour(DANGER));
    }
    if let Some(noise) = game.squad.perception.disturbance(guard.observer) {
        overlay.label(noise.position, "noise", colour(GOLD));
    }
}

fn describe(game: &Heist, guard: &Guard, query: Option<&Explanation<3>>, ui: &mut Ui) {
    let squad = &game.squad;
    let heading = |ui: &mut Ui, text: &str| {
        ui.add_space(5.0);
        ui.label(theme::bold(text, 13.0).color(colour(GOLD)));
    };
    if storey_of(guard.body.position) != storey_of(game.thief.body.position) {
        ui.small("This guard is on another floor.");
    }
    heading(ui, "Percepts and memory");
    if let Some(sight) = squad.perception.explain(guard.observer, squad.thief) {
        ui.small(sight.to_string());
    }
    let facts = Beliefs::keys().filter(|&key| guard.beliefs.get(key) == Value::Bool(true));
    let facts: Vec<&str> = facts.map(|key| key.name()).collect();
    ui.small(format!(
        "Believes: {}",
        if facts.is_empty() { "nothing unusual".into() } else { facts.join(", ") }
    ));
    let nerve = squad
        .nerve(guard, &game.rules)
        .and_then(|it| it.get(game.rules.nerve.output("nerve").ok()?));
    ui.small(format!("Nerve {:.2}, with courage {:.2}", nerve.unwrap_or(0.0), guard.courage));

    heading(ui, "Plan");
    match guard.plan.goal() {
        Some(goal) => {
            ui.small(format!("{goal}: {}", Vec::from_iter(guard.plan.steps()).join(" → ")))
        }
        None => ui.small("None. A guard plans when it is alert, or finds a locked door."),
    };

    heading(ui, "Behaviour tree");
    // Only the running branches are unfolded.
    let mut open_depth = 0;
    for line in
        game.rules.tree.explain_with(&guard.tree, &guard.beliefs, |never| match never {}).lines
    {
        if line.depth > open_depth + 1 {
            continue;
        }
        let is_running = line.status == Some(Status::Running);
        open_depth = if is_running { line.depth } else { line.depth.saturating_sub(1) };
        let text = RichText::new(format!("{}{}", "  ".repeat(line.depth), line.kind)).small();
        ui.label(text.color(colour(if is_running { THIEF } else { PAPER.with_alpha(0.55) })));
    }

    heading(ui, "Path");
    if let Some(path) = game.world.navigation.explain(guard.body.agent, DT) {
        ui.small(path.to_string());
    }

    heading(ui, "Scored positions");
    match query {
        Some(query) => ui.small(query.to_string()),
        None if squad.occupancy.is_empty() => {
            ui.small("None until the guards have seen the thief.")
        }
        None => ui.small("Red dots show where the thief could be."),
    };
    let habits = Hideout::ALL
        .iter()
        .map(|&kind| format!("{} {:.1}", kind.name(), squad.habits.weight(kind)));
    ui.small(format!("Learnt weights: {}", Vec::from_iter(habits).join(", ")));
}
