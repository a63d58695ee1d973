//! Two schools of fish and some sharks in a tank, drawn in perspective.

use ai_steering::flock::{Boid3, Flock3, Settings3, Species, UpAxis};
use ai_steering::vector::{at_angle, turned, unit};
use ai_steering::{Error, Obstacles, Point, Shape, Vector};
use rand::{RngExt, SeedableRng};
use runner::Stopwatch;
use shell::egui::{self, Color32, Mesh, Pos2, Rect, Slider, Ui};

use super::draw::{self, slider};
use crate::canvas::Canvas;
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "flock-3d",
    topic: "Steering",
    title: "Flock in 3D",
    about: "The three rules of boids (separation, alignment and cohesion) work unchanged in \
            three dimensions. Fish school with their own species and flee from sharks.",
    legend: &[
        (colours::BLUE, "First school; dimmer is farther"),
        (colours::GOLD, "Second school"),
        (colours::RED, "Shark: sees five times as far"),
    ],
    hint: "Drag to turn the tank.",
    opens: None,
    start: || {
        let mut scene = Tank {
            flock: Flock3::default(),
            count: 4000,
            rules: Species { view: 4.7, ..Species::default() },
            pillars: false,
            camera: Camera { yaw: 0.5, pitch: 0.3 },
            milliseconds: 0.0,
        };
        scene.restart()?;
        Ok(Box::new(scene))
    },
};

/// Half the size of the tank. The y axis points up.
const HALF: [f32; 3] = [100.0, 50.0, 70.0];
/// Where the pillars stand, as x and z.
const PILLARS: [[f32; 2]; 2] = [[-40.0, 0.0], [45.0, 15.0]];
const PILLAR_RADIUS: f32 = 11.0;
const SHARKS: usize = 3;
/// The sharks' species.
const SHARK: usize = 2;
/// From the camera to the middle of the tank.
const DISTANCE: f32 = 380.0;

/// Orbits the middle of the tank.
struct Camera {
    yaw: f32,
    pitch: f32,
}

/// A point as the camera sees it.
#[derive(Clone, Copy)]
struct Projected {
    screen: Pos2,
    /// Grows as the point comes nearer, and is 1 at the middle of the tank.
    scale: f32,
}

impl Camera {
    fn projection(&self, canvas: &Canvas) -> impl Fn(Point<3>) -> Projected {
        let yaw = at_angle(self.yaw);
        let pitch = at_angle(self.pitch);
        move |point| {
            let [right, toward] = turned(point.coords.xz(), yaw).into();
            let [up, toward] = turned([point.y, toward].into(), pitch).into();
            let scale = DISTANCE / (DISTANCE - toward).max(1.0);
            Projected { screen: canvas.at([right * scale, -up * scale]), scale }
        }
    }
}

/// A fish or a part of a pillar.
struct Triangle {
    corners: [Pos2; 3],
    colour: Color32,
    scale: f32,
}

struct Tank {
    flock: Flock3,
    count: usize,
    rules: Species,
    pillars: bool,
    camera: Camera,
    /// A running mean of the time of a step.
    milliseconds: f64,
}

impl Tank {
    fn settings(&self) -> Settings3 {
        let fish = Species { attitudes: vec![0.0, 0.0, -6.0], ..self.rules.clone() };
        let attitudes = vec![0.02, 0.02];
        let shark = Species {
            attitudes,
            alignment: 0.0,
            cohesion: 0.0,
            cruise: 2.0,
            agility: 1.5,
            ..Species::default()
        };
        // Boids turn back only once they are outside the bounds, so these are inside the glass.
        let high = HALF.map(|half| half - 8.0);
        let bounds = Some([high.map(|x| -x), high]);
        Settings3 { species: vec![fish.clone(), fish, shark], bounds, seed: 0 }
    }

    fn restart(&mut self) -> Result<(), Error> {
        let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
        // The perception radius at which an even spread has about eight others in range.
        let sight = libm::cbrtf(16.0 * HALF.iter().product::<f32>() / self.count as f32);
        self.flock = Flock3::new(self.settings())?;
        self.flock.set_up_axis(UpAxis::Y);
        let pillars = PILLARS.map(|centre| Shape::Circle { centre, radius: PILLAR_RADIUS });
        self.flock.set_obstacles(Obstacles::new(pillars.into_iter().filter(|_| self.pillars))?);
        for number in 0..self.count {
            let position = HALF.map(|half| rng.random_range(-0.9..0.9) * half);
            let velocity = [(); 3].map(|()| rng.random_range(-10.0..10.0));
            let fish = Boid3::new(position, velocity, sight, rng.random_range(18.0..22.0));
            let fish = Boid3 { species: number % 2, space: 0.35 * sight, ..fish };
            let shark = Boid3 { species: SHARK, sight: 5.0 * sight, max_speed: 28.0, ..fish };
            self.flock.add(if number < SHARKS { shark } else { fish })?;
        }
        Ok(())
    }
}

fn fish(boid: &Boid3, project: &impl Fn(Point<3>) -> Projected) -> Triangle {
    let (size, colour) = match boid.species {
        SHARK => (7.0, colours::RED),
        species => (1.5, colours::series(species)),
    };
    let heading = unit(boid.velocity) * size;
    let nose = project(boid.position + heading);
    let tail = project(boid.position - heading);
    // The width is measured on the screen, so that a fish never looks edge-on.
    let width = project(boid.position + Vector::<3>::y() * size)
        .screen
        .distance(project(boid.position).screen);
    let side = (nose.screen - tail.screen).normalized().rot90() * (0.4 * width);
    // Distant fish fade into the water.
    let clarity = (0.7 + 1.5 * (nose.scale - 1.0)).clamp(0.25, 1.0);
    let colour = colours::GROUND.lerp_to_gamma(colour, clarity);
    Triangle {
        corners: [nose.screen, tail.screen + side, tail.screen - side],
        colour,
        scale: nose.scale,
    }
}

fn pillar(centre: [f32; 2], project: &impl Fn(Point<3>) -> Projected, out: &mut Vec<Triangle>) {
    const FACES: usize = 24;
    // Short bands let the depth sort put fish in front of a pillar and behind it.
    const BANDS: usize = 10;
    let corner = |face: usize, band: usize| {
        let angle = std::f32::consts::TAU * face as f32 / FACES as f32;
        let ground = Point::from(centre) + at_angle(angle) * PILLAR_RADIUS;
        let height = HALF[1] * (2.0 * band as f32 / BANDS as f32 - 1.0);
        project([ground.x, height, ground.y].into())
    };
    for face in 0..FACES {
        for band in 0..BANDS {
            let diagonal = [corner(face, band), corner(face + 1, band + 1)];
            for third in [corner(face + 1, band), corner(face, band + 1)] {
                let corners = [diagonal[0].screen, diagonal[1].screen, third.screen];
                out.push(Triangle { corners, colour: draw::STONE, scale: third.scale });
            }
        }
    }
}

fn draw_glass(canvas: &Canvas, project: &impl Fn(Point<3>) -> Projected) {
    // Each bit of a corner's number chooses an end of one axis.
    let corner = |bits: usize| {
        let end = |axis: usize| if bits >> axis & 1 == 1 { HALF[axis] } else { -HALF[axis] };
        project([0, 1, 2].map(end).into()).screen
    };
    for bits in 0..8 {
        for bit in [1, 2, 4].into_iter().filter(|bit| bits & bit == 0) {
            let stroke = (1.0, draw::STONE.gamma_multiply(0.8));
            canvas.painter.line_segment([corner(bits), corner(bits | bit)], stroke);
        }
    }
}

impl Scene for Tank {
    fn controls(&mut self, ui: &mut Ui) {
        let count = Slider::new(&mut self.count, 500..=30_000).logarithmic(true).text("fish");
        let restart = ui.add(count).changed() | ui.checkbox(&mut self.pillars, "Pillars").changed();
        slider(ui, &mut self.rules.separation, 0.05..=2.0, "separation");
        slider(ui, &mut self.rules.alignment, 0.0..=4.0, "alignment");
        slider(ui, &mut self.rules.cohesion, 0.0..=3.0, "cohesion");
        slider(ui, &mut self.rules.view, 0.5..=6.2, "field of view");
        slider(ui, &mut self.rules.agility, 0.5..=10.0, "agility");
        let result =
            if restart { self.restart() } else { self.flock.set_settings(self.settings()) };
        if let Err(error) = result {
            ui.colored_label(colours::RED, error.to_string());
        }
        ui.label(format!("A step takes {:.1} ms.", self.milliseconds));
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let canvas = Canvas::new(ui, Rect::from_x_y_ranges(-155.0..=155.0, -90.0..=126.0));
        let drag = canvas.response.drag_delta() * 0.005;
        self.camera.yaw -= drag.x;
        self.camera.pitch = (self.camera.pitch + drag.y).clamp(0.0, 0.4);

        let watch = Stopwatch::start();
        self.flock.step(dt.min(0.05));
        self.milliseconds += 0.1 * (watch.seconds() * 1e3 - self.milliseconds);

        let project = self.camera.projection(&canvas);
        draw_glass(&canvas, &project);
        let boids = self.flock.iter_as_stored();
        let mut triangles: Vec<_> = boids.map(|(_, boid)| fish(&boid, &project)).collect();
        for centre in PILLARS.into_iter().filter(|_| self.pillars) {
            pillar(centre, &project, &mut triangles);
        }
        // The painter's algorithm: the furthest are drawn first.
        triangles.sort_unstable_by(|a, b| a.scale.total_cmp(&b.scale));
        let mut mesh = Mesh::default();
        for triangle in triangles {
            let first = mesh.vertices.len() as u32;
            for corner in triangle.corners {
                mesh.colored_vertex(corner, triangle.colour);
            }
            mesh.add_triangle(first, first + 1, first + 2);
        }
        canvas.painter.add(egui::Shape::mesh(mesh));
    }
}
