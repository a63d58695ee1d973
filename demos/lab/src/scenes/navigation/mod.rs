//! `ai-navigation`: agents with targets of each kind, on a grid or among polygons.

mod yard;

use ai_navigation::{AgentId, DebugShape, Error, Meaning, Pattern, Point};
use shell::egui::{Align2, Checkbox, Color32, FontId, Rect, Ui};

use self::yard::{Corners, HEIGHT, LIGHT, Role, WALLS, WIDTH, Yard};
use super::steering::{Pace, draw};
use crate::canvas::Canvas;
use crate::colours::{self, BLUE, GOLD, GREEN, RED};
use crate::{Entry, Scene};

pub const ENTRY: Entry = Entry {
    name: "navigation",
    topic: "Pathfinding",
    title: "Navigation",
    about: "Navigation combines pathfinding, path following and collision avoidance. Each agent \
            is given only a target; it plans a path, replans when a door shuts, and takes turns \
            at narrow gaps.",
    legend: &[
        (colours::BLUE, "Squad: keeps its formation"),
        (colours::GOLD, "Porter: walks through the light"),
        (colours::GREEN, "Guard: patrols four points"),
        (colours::RED, "Chaser: follows the guard"),
        (colours::PURPLE, "Thief: avoids the light"),
        (colours::ORANGE, "Stream: takes turns at the gap"),
        (colours::TEAL, "The opposing stream"),
        (LINK, "Link: a jump over the wall"),
    ],
    hint: "Click the ground to send the squad, a door to shut or open it, or an agent to see its reasons.",
    opens: None,
    start: || {
        let pattern = Pattern::Wedge;
        let yard = Yard::new(true, pattern)?;
        Ok(Box::new(Tour {
            watched: yard.actors[0].id,
            yard,
            is_grid: true,
            pattern,
            shows_all_routes: false,
            speed: 1.0,
            pace: Pace::default(),
            error: None,
        }))
    },
};

const DT: f32 = super::steering::DT;
/// The roles in the order of [`colours::series`], which is also that of the legend.
const ROLES: [Role; 7] = {
    use Role::{Chaser, Eastbound, Patrol, Porter, Squad, Thief, Westbound};
    [Squad, Porter, Patrol, Chaser, Thief, Eastbound, Westbound]
};
const LINK: Color32 = Color32::from_rgb(255, 130, 220);

struct Tour {
    yard: Yard,
    is_grid: bool,
    pattern: Pattern,
    shows_all_routes: bool,
    /// Game seconds in a real one.
    speed: f32,
    watched: AgentId,
    pace: Pace,
    error: Option<Error>,
}

fn colour_of(role: Role) -> Color32 {
    colours::series(ROLES.iter().position(|&known| known == role).unwrap_or(0))
}

impl Tour {
    fn report(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.error = Some(error);
        }
    }

    fn restart(&mut self) -> Result<(), Error> {
        self.yard = Yard::new(self.is_grid, self.pattern)?;
        self.watched = self.yard.actors[0].id;
        self.error = None;
        Ok(())
    }

    fn click(&mut self, at: Point) -> Result<(), Error> {
        let is_hit = |door: &yard::Door| yard::contains(door.corners, at.into());
        if let Some(door) = self.yard.doors.iter().position(is_hit) {
            return self.yard.toggle_door(door);
        }
        let gaps = self.yard.world.iter().map(|(id, position)| (id, (position - at).norm()));
        if let Some((id, _)) = gaps.filter(|gap| gap.1 < 0.7).min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.watched = id;
            return Ok(());
        }
        self.yard.squad_target = at;
        self.yard.send_squad(self.pattern)
    }

    fn draw_map(&self, canvas: &Canvas) {
        let rect = |[low, high]: Corners| Rect::from_two_pos(canvas.at(low), canvas.at(high));
        let label = |at: [f32; 2], text: &str, colour| {
            let font = FontId::proportional(13.0);
            canvas.painter.text(canvas.at(at), Align2::CENTER_CENTER, text, font, colour);
        };
        if self.is_grid {
            let faint = (1.0, Color32::from_gray(24));
            let whole = canvas.response.rect;
            for line in (1..WIDTH.max(HEIGHT)).map(|n| canvas.at([f32::from(n); 2])) {
                canvas.painter.vline(line.x, whole.y_range(), faint);
                canvas.painter.hline(whole.x_range(), line.y, faint);
            }
        }
        canvas.painter.rect_filled(rect(LIGHT), 0, GOLD.gamma_multiply(0.16));
        label([33.0, 7.0], "lit ground", GOLD);
        for wall in WALLS {
            canvas.painter.rect_filled(rect(wall), 0, draw::STONE);
        }
        for door in &self.yard.doors {
            let (text, colour) = match door.obstacle {
                Some(_) => ("shut door", RED),
                None => ("open door", GREEN.gamma_multiply(0.3)),
            };
            canvas.painter.rect_filled(rect(door.corners), 0, colour);
            let [x, y] = door.corners[0];
            label([x - 1.8, y - 0.5], text, Color32::LIGHT_GRAY);
        }
        for (_, link) in self.yard.world.links() {
            draw::line(canvas, [link.from, link.to], LINK.gamma_multiply(0.5));
            draw::ring(canvas, link.from, 0.5, LINK);
            draw::ring(canvas, link.to, 0.5, LINK);
            label([link.from.x - 1.4, link.from.y + 0.7], "link", LINK);
        }
    }

    fn draw_agent(&self, canvas: &Canvas, id: AgentId, colour: Color32) {
        let is_watched = id == self.watched;
        let shows_route = is_watched || self.shows_all_routes;
        let position = self.yard.world.position(id).unwrap_or_default();
        let faded = colour.gamma_multiply(0.55);
        for shape in self.yard.world.debug_shapes(id) {
            match shape {
                DebugShape::Circle(Meaning::Body, centre, radius) => {
                    draw::disc(canvas, centre, radius, colour);
                    if is_watched {
                        draw::ring(canvas, centre, 1.5 * radius, Color32::WHITE);
                    }
                }
                // Both mouths of a short passage are at one point, so the agent is marked instead.
                DebugShape::Circle(Meaning::ClosedPassage, _, radius) => {
                    draw::ring(canvas, position, 1.2 * radius, RED);
                }
                DebugShape::Circle(Meaning::Destination, centre, radius) => {
                    draw::ring(canvas, centre, radius, faded);
                }
                DebugShape::Line(Meaning::Route, from, to) if shows_route => {
                    draw::line(canvas, [from, to], faded);
                }
                DebugShape::Line(Meaning::Link, from, to) if shows_route => {
                    draw::line(canvas, [from, to], LINK);
                }
                DebugShape::Line(Meaning::Velocity, from, to) if is_watched => {
                    draw::arrow(canvas, from, (to - from) * 0.5, Color32::WHITE);
                }
                _ => {}
            }
        }
    }
}

impl Scene for Tour {
    fn controls(&mut self, ui: &mut Ui) {
        let map = ui.horizontal(|ui| {
            ui.selectable_value(&mut self.is_grid, true, "Grid").clicked()
                | ui.selectable_value(&mut self.is_grid, false, "Polygons").clicked()
                | ui.button("Restart").clicked()
        });
        if map.inner {
            let result = self.restart();
            self.report(result);
        }
        ui.horizontal_wrapped(|ui| {
            for pattern in [Pattern::Wedge, Pattern::Line, Pattern::Block] {
                if ui.selectable_value(&mut self.pattern, pattern, format!("{pattern:?}")).clicked()
                {
                    let result = self.yard.send_squad(pattern);
                    self.report(result);
                }
            }
        });
        ui.add(Checkbox::new(&mut self.shows_all_routes, "Every route"));
        draw::slider(ui, &mut self.speed, 0.0..=4.0, "game speed");
        if let Some(error) = &self.error {
            ui.colored_label(RED, error.to_string());
        }
        ui.separator();
        ui.small(
            "Lines are routes, and faint rings are destinations. An agent in a red ring waits for its turn at a narrow gap.",
        );
        if let Some(why) = self.yard.world.explain(self.watched, DT) {
            ui.separator();
            ui.colored_label(BLUE, "The agent in the white ring");
            ui.label(why.to_string());
        }
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let canvas =
            Canvas::new(ui, Rect::from_x_y_ranges(0.0..=f32::from(WIDTH), 0.0..=f32::from(HEIGHT)));
        if let Some(at) = canvas.held().filter(|_| canvas.response.clicked()) {
            let result = self.click(at.into());
            self.report(result);
        }
        for _ in 0..self.pace.steps(self.speed * dt) {
            let result = self.yard.step(DT);
            self.report(result);
        }
        self.draw_map(&canvas);
        for actor in &self.yard.actors {
            self.draw_agent(&canvas, actor.id, colour_of(actor.role));
        }
    }
}
