//! A very large flock of two species, with hawks among them, drawn a pixel a boid.

use std::f32::consts::TAU;

use ai_steering::flock::{Boid, Flock, Settings, Species};
use ai_steering::{Error, Obstacles, Shape};
use rand::{RngExt, SeedableRng};
use runner::Stopwatch;
use shell::egui::{Color32, Rect, Slider, TextureHandle, Ui};

use super::draw::{self, slider};
use crate::canvas::Canvas;
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "flock",
    topic: "Steering",
    title: "Flock",
    about: "Boids flock with no leader. Each follows three local rules: separation keeps it \
            apart from its neighbours, alignment matches their heading, and cohesion draws it \
            toward them.",
    legend: &[
        (colours::BLUE, "First species"),
        (colours::GOLD, "Second species"),
        (colours::RED, "Hawk: chases both"),
        (colours::WHITE, "Your pointer"),
    ],
    hint: "Hold the mouse button on the flock to scare or feed it.",
    opens: None,
    start: || {
        let mut scene = Murmuration {
            flock: Flock::default(),
            count: 50_000,
            rules: Species { view: 4.7, ..Species::default() },
            feeding: false,
            rocks: false,
            milliseconds: 0.0,
            texture: None,
        };
        scene.restart()?;
        Ok(Box::new(scene))
    },
};

/// The size of the picture, and of the world: a unit is a pixel.
const SIZE: [usize; 2] = [900, 610];
const HAWK: usize = 2;

struct Murmuration {
    flock: Flock,
    count: usize,
    rules: Species,
    feeding: bool,
    rocks: bool,
    /// A running mean of the time of a step.
    milliseconds: f64,
    texture: Option<TextureHandle>,
}

impl Murmuration {
    fn settings(&self) -> Settings {
        let prey = Species { attitudes: vec![0.0, 0.0, -6.0], ..self.rules.clone() };
        let hawk = Species {
            attitudes: vec![0.2, 0.2],
            separation: 0.02,
            cruise: 3.0,
            ..Species::default()
        };
        let bounds = Some([[15.0; 2], SIZE.map(|side| side as f32 - 15.0)]);
        Settings { species: vec![prey.clone(), prey, hawk], bounds, seed: 0 }
    }

    /// The sight at which an even spread has about a dozen others in view.
    fn sight(&self) -> f32 {
        (4.0 * (SIZE[0] * SIZE[1]) as f32 / self.count as f32).sqrt()
    }

    fn restart(&mut self) -> Result<(), Error> {
        let (rng, sight) = (&mut rand_pcg::Pcg32::seed_from_u64(1), self.sight());
        self.flock = Flock::new(self.settings())?;
        let rocks =
            [[250.0, 200.0], [620.0, 400.0]].map(|centre| Shape::Circle { centre, radius: 55.0 });
        self.flock.set_obstacles(Obstacles::new(rocks.into_iter().filter(|_| self.rocks))?);
        for i in 0..self.count {
            let at = SIZE.map(|side| rng.random_range(15.0..side as f32 - 15.0));
            let (sin, cos) = libm::sincosf(rng.random_range(0.0..TAU));
            let (species, speed) =
                if i < 12 { (HAWK, 55.0) } else { (i % 2, rng.random_range(32.0..40.0)) };
            let boid = Boid::new(at, [cos * speed, sin * speed], sight, speed);
            self.flock.add(Boid { species, space: 0.35 * sight, ..boid })?;
        }
        Ok(())
    }

    /// Food and threats are sensed only within sight, so the hand is a patch of them.
    fn touch(&mut self, hand: Option<[f32; 2]>) -> Result<(), Error> {
        let spiral = |[x, y]: [f32; 2]| {
            (0..60).map(move |i| {
                let ((sin, cos), out) = (libm::sincosf(2.4 * i as f32), 5.0 * (i as f32).sqrt());
                [x + out * cos, y + out * sin]
            })
        };
        let patch: Vec<[f32; 2]> = hand.into_iter().flat_map(spiral).collect();
        let (food, threats) = patch.split_at(if self.feeding { patch.len() } else { 0 });
        self.flock.set_food(food)?;
        self.flock.set_threats(threats)
    }
}

impl Scene for Murmuration {
    fn controls(&mut self, ui: &mut Ui) {
        let restart = ui
            .add(Slider::new(&mut self.count, 1000..=200_000).logarithmic(true).text("boids"))
            .changed()
            | ui.checkbox(&mut self.rocks, "Rocks").changed();
        ui.checkbox(&mut self.feeding, "The mouse feeds");
        slider(ui, &mut self.rules.separation, 0.05..=2.0, "separation");
        slider(ui, &mut self.rules.alignment, 0.0..=4.0, "alignment");
        slider(ui, &mut self.rules.cohesion, 0.0..=3.0, "cohesion");
        slider(ui, &mut self.rules.view, 0.5..=6.2, "view");
        slider(ui, &mut self.rules.agility, 0.5..=10.0, "agility");
        if let Err(error) =
            if restart { self.restart() } else { self.flock.set_settings(self.settings()) }
        {
            ui.colored_label(colours::RED, error.to_string());
        }
        ui.label(format!("A step takes {:.1} ms.", self.milliseconds));
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let [width, height] = SIZE.map(|side| side as f32);
        let canvas = Canvas::new(ui, Rect::from_x_y_ranges(0.0..=width, 0.0..=height));
        // The canvas gives only finite points, which are never refused.
        self.touch(canvas.held()).ok();
        let watch = Stopwatch::start();
        self.flock.step(dt.min(0.05));
        self.milliseconds += 0.1 * (watch.seconds() * 1e3 - self.milliseconds);

        let (mut pixels, mut hawks) = (vec![colours::GROUND; SIZE[0] * SIZE[1]], Vec::new());
        for (_, boid) in self.flock.iter() {
            let [x, y] = boid.position.into();
            if boid.species == HAWK {
                hawks.push(boid);
            } else if (0.0..width).contains(&x) && (0.0..height).contains(&y) {
                pixels[y as usize * SIZE[0] + x as usize] = colours::series(boid.species);
            }
        }
        canvas.picture(&mut self.texture, SIZE, pixels);
        draw::obstacles(&canvas, self.flock.obstacles());
        for hawk in hawks {
            draw::dart(&canvas, hawk.position, hawk.velocity.cap_magnitude(1.0), 7.0, colours::RED);
        }
        if let Some(hand) = canvas.held() {
            draw::ring(&canvas, hand.into(), 40.0, Color32::WHITE);
        }
    }
}
