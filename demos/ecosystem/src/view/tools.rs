//! The brushes and the sliders, which become commands.

use macroquad::prelude::*;
use shell::egui::{self, Color32, RichText, Ui};
use shell::theme::{ink, rgb};
use shell::{Camera, Frame, input};

use super::{art, guide};
use crate::sim::{Brush, Command, Ecosystem, Ground, Kind, Settings};

/// The seconds between the dabs of a brush that is held still.
const DAB_SECONDS: f64 = 0.1;

const TOOLS: [(&str, Option<Brush>, Color32, KeyCode); 8] = [
    ("Look", None, Color32::WHITE, KeyCode::Key1),
    ("Water", Some(Brush::Ground(Ground::Water)), art::WATER, KeyCode::Key2),
    ("Rock", Some(Brush::Ground(Ground::Rock)), art::ROCK, KeyCode::Key3),
    ("Earth", Some(Brush::Ground(Ground::Earth)), rgb(0xc9a27a), KeyCode::Key4),
    ("Plants", Some(Brush::Plants), art::SPECIES[0].1, KeyCode::Key5),
    ("Grazers", Some(Brush::Animal(Kind::Grazer)), art::SPECIES[1].1, KeyCode::Key6),
    ("Predators", Some(Brush::Animal(Kind::Predator)), art::SPECIES[2].1, KeyCode::Key7),
    ("Net", Some(Brush::Net), rgb(0xc9a2f2), KeyCode::Key8),
];

pub struct Tools {
    chosen: usize,
    radius: f32,
    /// Where and when the stroke in progress last dabbed.
    stroke: Option<(Vec2, f64)>,
    /// What the sliders show while the world has yet to take it up, and whether it has been sent.
    draft: Option<(Settings, bool)>,
}

impl Default for Tools {
    fn default() -> Self {
        Self { chosen: 0, radius: 2.5, stroke: None, draft: None }
    }
}

impl Tools {
    /// Whether a click picks something to look at, and paints nothing.
    pub fn looking(&self) -> bool {
        TOOLS[self.chosen].1.is_none()
    }

    pub fn input(&mut self, camera: &Camera, frame: &Frame, commands: &mut Vec<Command>) {
        self.chosen = TOOLS.iter().position(|tool| input::pressed(tool.3)).unwrap_or(self.chosen);
        if let Some((settings, sent @ false)) = &mut self.draft {
            commands.push(Command::Tune(*settings));
            *sent = true;
        }
        let (here, now) = (camera.pointer(), get_time());
        if input::clicked(MouseButton::Left) && frame.pointer_free {
            self.stroke = Some((here, f64::MIN));
        }
        if let Some((brush, (last, then))) = TOOLS[self.chosen].1.zip(self.stroke) {
            // A quick stroke is filled in, so that it leaves no gaps.
            let steps = (last.distance(here) / (0.6 * self.radius)) as u32;
            let pause =
                if brush == Brush::Animal(Kind::Predator) { 3.0 } else { 1.0 } * DAB_SECONDS;
            if steps > 0 || now > then + pause {
                for step in 1..=steps.max(1) {
                    let place = last.lerp(here, step as f32 / steps.max(1) as f32);
                    let dab = Command::Paint(brush, place.to_array().into(), self.radius);
                    let herd = if brush == Brush::Animal(Kind::Grazer) { 3 } else { 1 };
                    commands.extend(std::iter::repeat_n(dab, herd));
                }
                self.stroke = Some((here, now));
            }
        }
        self.stroke = self.stroke.filter(|_| is_mouse_button_down(MouseButton::Left));
    }

    pub fn ticked(&mut self) {
        self.draft = self.draft.filter(|draft| !draft.1);
    }

    /// Goes back to looking, and says whether a brush was in hand.
    pub fn put_down(&mut self) -> bool {
        std::mem::take(&mut self.chosen) != 0
    }

    /// Shows the brush under the pointer.
    pub fn draw(&self, camera: &Camera, frame: &Frame) {
        if frame.pointer_free && !self.looking() {
            let (Vec2 { x, y }, colour) = (camera.pointer(), TOOLS[self.chosen].2);
            draw_poly(x, y, 48, self.radius, 0.0, ink(colour, 0.25));
            draw_poly_lines(x, y, 48, self.radius, 0.0, 2.0 / camera.scale(), WHITE);
        }
    }

    pub fn brushes(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding.x = 2.0;
        for (row, tools) in TOOLS.chunks(4).enumerate() {
            ui.horizontal(|ui| {
                for (column, (&(name, _, colour, _), width)) in
                    tools.iter().zip([50.0, 58.0, 70.0, 48.0]).enumerate()
                {
                    let number = 4 * row + column;
                    let button = egui::Button::new(RichText::new(name).size(12.5).color(colour));
                    let button =
                        ui.add_sized([width, 26.0], button.selected(self.chosen == number));
                    if button.on_hover_text(format!("Key {}", number + 1)).clicked() {
                        self.chosen = number;
                    }
                }
            });
        }
        ui.add(
            egui::Slider::new(&mut self.radius, 1.5..=30.0)
                .logarithmic(true)
                .fixed_decimals(1)
                .text("radius"),
        );
    }

    pub fn sliders(&mut self, ui: &mut Ui, world: &Ecosystem) {
        let (mut settings, mut moved) = (self.draft.map_or(world.settings, |draft| draft.0), false);
        let Settings {
            perception, separation, alignment, cohesion, avoidance, survival, rain, ..
        } = &mut settings;
        for (name, value, range) in [
            ("perception", perception, 0.1..=4.0),
            ("separation", separation, 0.0..=4.0),
            ("alignment", alignment, 0.0..=4.0),
            ("cohesion", cohesion, 0.0..=4.0),
            ("avoidance", avoidance, 0.0..=4.0),
            ("survival", survival, 0.0..=4.0),
            ("rain", rain, 0.0..=3.0),
        ] {
            let slider = egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits);
            moved |= ui
                .add(slider.fixed_decimals(2).text(name))
                .on_hover_text(guide::meaning(name))
                .changed();
        }
        if moved {
            self.draft = Some((settings, false));
        }
    }
}
