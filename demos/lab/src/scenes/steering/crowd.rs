//! A ring of agents who all cross to the far side: the scene in which plain ORCA deadlocks.

use std::f32::consts::TAU;

use ai_steering::crowd::{Agent, Crowd, Status};
use ai_steering::{Error, Id, Obstacles, Point, Shape};
use shell::egui::{Color32, Rect, Slider, Ui};

use super::Pace;
use super::draw::{self, slider};
use crate::canvas::Canvas;
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "crowd",
    topic: "Steering",
    title: "Crowd",
    about: "With reciprocal collision avoidance (ORCA), each agent takes the velocity nearest to \
            its preferred one that hits no neighbour, and trusts each neighbour to do half of \
            the avoiding.",
    legend: &[
        (colours::BLUE, "Discs: coloured by starting place"),
        (colours::WHITE, "Selected agent, goal, neighbours"),
        (colours::GOLD, "Arrow: preferred velocity"),
        (colours::GREEN, "Arrow: chosen velocity"),
    ],
    hint: "Everyone crosses the ring. Click an agent to see its reasons, or the ground to call them all there.",
    opens: None,
    start: || {
        let (crowd, pace) = Default::default();
        let mut scene = Circle {
            crowd,
            count: 120,
            mixed: true,
            pillars: false,
            speed: 2.0,
            watched: None,
            pace,
        };
        scene.restart()?;
        Ok(Box::new(scene))
    },
};

const RING: f32 = 40.0;
/// Crowds need no short steps.
const DT: f32 = 2.0 * super::DT;

struct Circle {
    crowd: Crowd,
    count: usize,
    mixed: bool,
    pillars: bool,
    /// Game seconds in a real one.
    speed: f32,
    watched: Option<Id>,
    pace: Pace,
}

impl Circle {
    fn restart(&mut self) -> Result<(), Error> {
        self.crowd = Crowd::default();
        let square = Shape::Polygon(vec![[8.0, 8.0], [16.0, 8.0], [16.0, 16.0], [8.0, 16.0]]);
        let round =
            [[-14.0, 8.0], [2.0, -15.0]].map(|centre| Shape::Circle { centre, radius: 4.5 });
        self.crowd.set_obstacles(Obstacles::new(
            round.into_iter().chain([square]).filter(|_| self.pillars),
        )?);
        let size = (0.35 * TAU * RING / self.count as f32).min(1.2);
        for i in 0..self.count {
            let (sin, cos) = libm::sincosf(TAU * i as f32 / self.count as f32);
            let radius = size * if self.mixed { [1.4, 0.7, 1.0, 0.7][i % 4] } else { 1.0 };
            let at = Point::from([cos, sin]) * RING;
            self.watched = Some(self.crowd.add(Agent::new(at, radius, 3.0).going_to(-at))?);
        }
        Ok(())
    }

    fn click(&mut self, at: Point) {
        let under =
            self.crowd.iter().find(|(_, agent)| (agent.position - at).norm() < 1.5 * agent.radius);
        if let Some((id, _)) = under {
            self.watched = Some(id);
            return;
        }
        for id in self.crowd.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            // The canvas gives only finite points, which are never refused.
            self.crowd.set_goal(id, at).ok();
        }
    }
}

impl Scene for Circle {
    fn controls(&mut self, ui: &mut Ui) {
        let changed = ui.add(Slider::new(&mut self.count, 2..=400).text("agents")).changed()
            | ui.checkbox(&mut self.mixed, "Mixed sizes").changed()
            | ui.checkbox(&mut self.pillars, "Obstacles").changed()
            | ui.button("Start again").clicked();
        if changed && let Err(error) = self.restart() {
            ui.colored_label(colours::RED, error.to_string());
        }
        slider(ui, &mut self.speed, 0.0..=8.0, "game speed");
        for (status, name) in [
            (Status::Walking, "Walking"),
            (Status::Stalled, "Stalled"),
            (Status::Arrived, "Arrived (dim)"),
            (Status::GaveUp, "Gave up, blocked (hollow)"),
        ] {
            let count =
                self.crowd.iter().filter(|(id, _)| self.crowd.status(*id) == Some(status)).count();
            ui.label(format!("{name}: {count}"));
        }
        if let Some(why) = self.watched.and_then(|id| self.crowd.explain(id, DT)) {
            ui.separator();
            ui.label(why.to_string());
        }
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let canvas = Canvas::new(ui, Rect::from_x_y_ranges(-64.0..=64.0, -44.0..=44.0));
        if let Some(at) = canvas.held().filter(|_| canvas.response.clicked()) {
            self.click(at.into());
        }
        (0..self.pace.steps(0.5 * self.speed * dt)).for_each(|_| self.crowd.step(DT));
        draw::obstacles(&canvas, self.crowd.obstacles());
        for (id, agent) in self.crowd.iter() {
            let colour = colours::series(id.slot() * 7 / self.count);
            let Agent { position, radius, .. } = *agent;
            match self.crowd.status(id) {
                Some(Status::GaveUp) => draw::ring(&canvas, position, radius, colour),
                Some(Status::Arrived) => {
                    draw::disc(&canvas, position, radius, colour.gamma_multiply(0.55));
                }
                _ => draw::disc(&canvas, position, radius, colour),
            }
        }
        let watched =
            self.watched.and_then(|id| self.crowd.get(id).zip(self.crowd.explain(id, DT)));
        if let Some((agent, why)) = watched {
            for other in why.neighbours.iter().filter_map(|&id| self.crowd.get(id)) {
                draw::line(
                    &canvas,
                    [agent.position, other.position],
                    Color32::from_white_alpha(60),
                );
            }
            draw::ring(&canvas, agent.position, 1.3 * agent.radius, Color32::WHITE);
            draw::ring(&canvas, agent.goal, agent.radius, Color32::WHITE);
            draw::arrow(&canvas, agent.position, why.wanted * 2.0, colours::GOLD);
            draw::arrow(&canvas, agent.position, why.chosen * 2.0, colours::GREEN);
        }
    }
}
