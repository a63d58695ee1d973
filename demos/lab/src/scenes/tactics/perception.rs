//! Guards that see, hear and remember an intruder.

use ai_steering::{Point, Vector};
use ai_tactics::perception::{Agent, DebugShape, Id, Level, Perception, Senses, Stimulus};
use ai_tactics::{Distances, Error, FieldOfView, Fog, Visibility, unlimited};
use shell::egui::{Color32, Rect, Ui};
use shell::theme::rgb;

use super::super::steering::draw::{self, slider};
use super::floor::{EMPTY, Floor, Unit};
use crate::canvas::Canvas;
use crate::colours::{BLUE, GOLD, GREEN, ORANGE, PURPLE, RED, TEAL, WHITE};
use crate::widgets::choose;
use crate::{Entry, Scene};

pub const ENTRY: Entry = Entry {
    name: "perception",
    topic: "Tactics",
    title: "Perception",
    about: "A guard's awareness builds while it sees the intruder, faster when near and in the \
            middle of its cone. It hears noises round walls, and acts on what it remembers, not on \
            where the intruder really is.",
    legend: &[
        (GREEN, "Intruder"),
        (BLUE, "Unaware guard"),
        (GOLD, "Suspicious"),
        (RED, "Alert"),
        (ORANGE, "Last known position"),
        (PURPLE, "Predicted position"),
        (TEAL, "Noise"),
        (VISIBLE, "Cell in view"),
        (EXPLORED, "Explored cell"),
    ],
    hint: "Click the floor to move the intruder or throw a coin, and a guard to see what it knows.",
    opens: None,
    start: || Ok(Box::new(Watch::new()?)),
};

const VISIBLE: Color32 = rgb(0x35597a);
const EXPLORED: Color32 = rgb(0x1c2838);
/// The two ends of each guard's patrol.
const PATROLS: [[[f32; 2]; 2]; 3] =
    [[[15.5, 8.5], [32.5, 8.5]], [[33.5, 23.5], [19.5, 16.5]], [[45.5, 11.5], [38.5, 2.5]]];
/// The intruder walks between these until it is given a goal.
const INTRUDER_PATROL: [[f32; 2]; 2] = [[24.5, 10.5], [3.5, 22.5]];
/// How far a coin and a footstep are heard, in cells.
const COIN_LOUDNESS: f32 = 13.0;
const FOOTSTEP_LOUDNESS: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Overlay {
    Cones,
    FieldOfView,
    Fog,
}

struct Actor {
    id: Id,
    unit: Unit,
    /// The point that it is going to, and then the one that it came from.
    patrol: Option<[[f32; 2]; 2]>,
}

struct Watch {
    floor: Floor,
    perception: Perception<2>,
    senses: Senses,
    guards: Vec<Actor>,
    intruder: Actor,
    selected: usize,
    visibility: f32,
    has_loud_steps: bool,
    throws_coins: bool,
    is_paused: bool,
    overlay: Overlay,
    fog: Fog,
    /// Scratch space for hearing.
    distances: Distances,
    /// The cells that the last noise reached.
    noise: Distances,
    /// Fades from 1 to 0 after a noise.
    noise_glow: f32,
}

fn colour_of(level: Level) -> Color32 {
    match level {
        Level::Unaware => BLUE,
        Level::Suspicious => GOLD,
        Level::Alert => RED,
    }
}

impl Actor {
    fn follow_patrol(&mut self, floor: &Floor) {
        if let Some(ends) = &mut self.patrol {
            if (self.unit.position - Point::from(ends[0])).norm() < 0.5 {
                ends.swap(0, 1);
            }
            self.unit.go_to(&floor.grid, ends[0].into());
        }
    }
}

impl Watch {
    fn new() -> Result<Self, Error> {
        let floor = Floor::new()?;
        let senses = Senses {
            range: 11.0,
            field_of_view: 1.5,
            notice_time: 0.8,
            calm_time: 8.0,
            memory_time: 10.0,
            ..Senses::default()
        };
        let mut perception = Perception::new();
        let mut add = |patrol: [[f32; 2]; 2], team: u8| -> Result<Actor, Error> {
            let id = perception.add(Agent::new(patrol[0], team))?;
            Ok(Actor { id, unit: Unit::new(patrol[0]), patrol: Some(patrol) })
        };
        let intruder = add(INTRUDER_PATROL, 1)?;
        let mut guards = Vec::new();
        for patrol in PATROLS {
            guards.push(add(patrol, 0)?);
        }
        let mut scene = Self {
            fog: Fog::new(&floor.grid),
            floor,
            perception,
            senses,
            guards,
            intruder,
            selected: 0,
            visibility: 1.0,
            has_loud_steps: false,
            throws_coins: false,
            is_paused: false,
            overlay: Overlay::Cones,
            distances: Distances::new(),
            noise: Distances::new(),
            noise_glow: 0.0,
        };
        scene.apply_settings()?;
        Ok(scene)
    }

    fn apply_settings(&mut self) -> Result<(), Error> {
        for guard in &self.guards {
            self.perception.modify(guard.id, |agent| agent.senses = Some(self.senses))?;
        }
        self.perception.set_visibility(self.intruder.id, self.visibility)
    }

    fn emit(&mut self, noise: Stimulus<2>) -> Result<(), Error> {
        self.noise.flood(&self.floor.grid, noise.position, noise.radius);
        self.noise_glow = 1.0;
        self.perception.emit(noise)
    }

    fn click(&mut self, point: Point) -> Result<(), Error> {
        let is_hit = |guard: &Actor| (guard.unit.position - point).norm() < 1.2;
        if let Some(index) = self.guards.iter().position(is_hit) {
            self.selected = index;
        } else if self.throws_coins {
            self.emit(Stimulus::noise(point, COIN_LOUDNESS))?;
        } else {
            self.intruder.patrol = None;
            self.intruder.unit.go_to(&self.floor.grid, point);
        }
        Ok(())
    }

    fn step(&mut self, dt: f32) -> Result<(), Error> {
        self.noise_glow = (self.noise_glow - dt).max(0.0);
        if self.has_loud_steps && self.noise_glow < 0.5 && !self.intruder.unit.has_arrived() {
            let step = Stimulus::noise(self.intruder.unit.position, FOOTSTEP_LOUDNESS);
            self.emit(step.caused_by(self.intruder.id))?;
        }
        let grid = &self.floor.grid;
        self.intruder.follow_patrol(&self.floor);
        self.intruder.unit.walk(grid, 4.0, dt);
        for guard in &mut self.guards {
            match self.perception.lead(guard.id) {
                Some(lead) => guard.unit.go_to(grid, lead.position),
                None => guard.follow_patrol(&self.floor),
            }
            // A guard stops short of a lead, so that it does not stand on the intruder.
            let is_near = (guard.unit.goal - guard.unit.position).norm() < 2.0;
            if is_near && self.perception.lead(guard.id).is_some() {
                self.perception.dismiss_leads(guard.id, 2.0);
            } else {
                guard.unit.walk(grid, 2.2, dt);
            }
        }
        for actor in self.guards.iter().chain([&self.intruder]) {
            self.perception.set_position(actor.id, actor.unit.position)?;
            self.perception.set_facing(actor.id, actor.unit.facing())?;
        }
        self.perception.step_with_paths(
            dt,
            &mut unlimited(),
            |eye, point| grid.line_of_sight(eye, point),
            |from, to, limit| self.distances.between(grid, from, to, limit),
        );
        Ok(())
    }

    /// Updates the guards' fog of war, and draws the cells.
    fn draw_floor(&mut self, canvas: &Canvas) {
        let grid = &self.floor.grid;
        let mut fields = vec![FieldOfView::sealing_diagonals(); self.guards.len()];
        self.fog.clear_visible();
        for (Actor { unit, .. }, field) in self.guards.iter().zip(&mut fields) {
            let cell = grid.cell_at(unit.position).unwrap_or_default();
            field.compute(grid, cell, self.senses.range as u32);
            field.restrict_to_cone(cell, unit.facing(), self.senses.field_of_view);
            self.fog.reveal_cells(field);
        }
        self.floor.draw(canvas, &|grid, centre| {
            let cell = grid.cell_at(centre).unwrap_or_default();
            let colour = match (self.overlay, self.fog.cell(cell)) {
                (Overlay::FieldOfView, _) if fields[self.selected].is_visible(cell) => VISIBLE,
                (Overlay::Fog, Visibility::Visible) => VISIBLE,
                (Overlay::Fog, Visibility::Explored) => EXPLORED,
                (Overlay::Fog, Visibility::Unexplored) => Color32::BLACK,
                _ => EMPTY,
            };
            let glow = self.noise.to(grid, centre).map_or(0.0, |_| 0.3 * self.noise_glow);
            colour.lerp_to_gamma(TEAL, glow)
        });
    }

    fn draw_senses(&self, canvas: &Canvas, guard: &Actor, is_selected: bool) {
        let colour = colour_of(self.perception.level(guard.id));
        for shape in self.perception.debug_shapes(guard.id) {
            match shape {
                DebugShape::Cone { angle, range, peripheral, .. }
                    if self.overlay == Overlay::Cones =>
                {
                    let colour = colour.gamma_multiply(if peripheral { 0.1 } else { 0.2 });
                    self.floor.draw_cone(canvas, &guard.unit, angle, range, colour);
                }
                DebugShape::Memory { position, predicted, visible: false, .. } if is_selected => {
                    draw::line(canvas, [position, predicted], PURPLE);
                    draw::disc(canvas, position, 0.35, ORANGE);
                    draw::ring(canvas, predicted, 0.5, PURPLE);
                }
                DebugShape::Disturbance(position) => draw::disc(canvas, position, 0.3, TEAL),
                _ => {}
            }
        }
    }

    fn draw_guard(&self, canvas: &Canvas, guard: &Actor) {
        let colour = colour_of(self.perception.level(guard.id));
        guard.unit.draw(canvas, colour);
        // A bar that fills with awareness.
        let awareness = self.perception.focus(guard.id).map_or(0.0, |memory| memory.awareness);
        let corner = guard.unit.position + Vector::from([-1.0, -1.5]);
        for (share, colour) in [(1.0, draw::STONE), (awareness, colour)] {
            let opposite = corner + Vector::from([2.0 * share, 0.35]);
            let bar = Rect::from_two_pos(canvas.at(corner), canvas.at(opposite));
            canvas.painter.rect_filled(bar, 0, colour);
        }
    }
}

impl Scene for Watch {
    fn controls(&mut self, ui: &mut Ui) {
        let overlays =
            [(Overlay::Cones, "Cones"), (Overlay::FieldOfView, "Grid view"), (Overlay::Fog, "Fog")];
        choose(ui, &mut self.overlay, &overlays);
        choose(ui, &mut self.throws_coins, &[(false, "Move"), (true, "Throw a coin")]);
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_paused, "Pause");
            ui.checkbox(&mut self.has_loud_steps, "Loud footsteps");
        });
        let is_changed = slider(ui, &mut self.senses.range, 2.0..=25.0, "range")
            | slider(ui, &mut self.senses.field_of_view, 0.3..=6.2, "field of view")
            | slider(ui, &mut self.senses.notice_time, 0.1..=4.0, "notice time")
            | slider(ui, &mut self.senses.share_range, 0.0..=50.0, "share range")
            | slider(ui, &mut self.visibility, 0.0..=2.0, "visibility");
        if is_changed && let Err(error) = self.apply_settings() {
            ui.colored_label(RED, error.to_string());
        }
        ui.separator();
        ui.colored_label(BLUE, "The guard in the white ring");
        let guard = self.guards[self.selected].id;
        if let Some(why) = self.perception.explain(guard, self.intruder.id) {
            ui.label(format!("The intruder: {why}"));
        }
        if let Some(lead) = self.perception.lead(guard) {
            ui.label(format!("Investigates: {:?}, {:.1} s ago", lead.sense, lead.age));
        }
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let canvas = Floor::canvas(ui);
        let clicked = self.floor.held(&canvas).filter(|_| canvas.response.clicked());
        let mut result = clicked.map_or(Ok(()), |point| self.click(point));
        if !self.is_paused {
            result = result.and(self.step(dt));
        }
        if let Err(error) = result {
            ui.colored_label(RED, error.to_string());
        }
        self.draw_floor(&canvas);
        for (index, guard) in self.guards.iter().enumerate() {
            self.draw_senses(&canvas, guard, index == self.selected);
        }
        draw::ring(&canvas, self.intruder.unit.goal, 0.3, GREEN.gamma_multiply(0.5));
        self.intruder.unit.draw(&canvas, GREEN);
        for guard in &self.guards {
            self.draw_guard(&canvas, guard);
        }
        draw::ring(&canvas, self.guards[self.selected].unit.position, 0.9, WHITE);
    }
}
