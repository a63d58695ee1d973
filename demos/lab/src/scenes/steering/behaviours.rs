//! One behaviour at a time, with the forces that make it up.

use std::collections::VecDeque;

use ai_steering::behaviour::*;
use ai_steering::{Body, Obstacles, Point, Shape, Vector, Vehicle};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use shell::egui::{Color32, Rect, Ui};

use super::draw::{self, slider};
use super::repertoire::{ACTS, Act, HALF, Mind, Prop, ROUTE, View, flow, rocks};
use super::{DT, Pace};
use crate::canvas::Canvas;
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "steering",
    topic: "Steering",
    title: "Steering",
    about: "A steering behaviour turns a goal, such as to arrive, pursue or avoid, into a force \
            on a moving body. Several forces are combined into one natural movement.",
    legend: &[
        (colours::WHITE, "The agent whose forces are shown"),
        (colours::BLUE, "Its trail, and other agents"),
        (colours::GOLD, "Target"),
        (colours::RED, "The other party; danger"),
        (colours::GREEN, "Interest in a direction"),
    ],
    hint: "Pick a behaviour, and drag the gold target. Each arrow is a force, named below in its colour.",
    opens: None,
    start: || {
        let room =
            vec![[-6.0, -7.0], [9.0, -7.0], [9.0, -1.0], [1.0, -1.0], [1.0, 7.0], [-6.0, 7.0]];
        let mut scene = Behaviours {
            act: &ACTS[2],
            knob: 0.0,
            limits: Body { max_force: 20.0, ..Body::new([0.0; 2], 7.0) },
            thrust_and_turn: false,
            by_priority: true,
            actors: Vec::new(),
            other: (Body::new(ROUTE[3], 4.5), PathFollower::default()),
            target: [15.0, -2.0].into(),
            walls: Obstacles::new([Shape::Polygon(room)])?,
            forces: Vec::new(),
            trail: VecDeque::new(),
            rng: Pcg32::seed_from_u64(1),
            pace: Pace::default(),
        };
        scene.begin(scene.act);
        Ok(Box::new(scene))
    },
};

struct Behaviours {
    act: &'static Act,
    knob: f32,
    /// The limits that every actor has.
    limits: Body,
    thrust_and_turn: bool,
    by_priority: bool,
    actors: Vec<(Vehicle, Mind)>,
    other: (Body, PathFollower),
    target: Point,
    walls: Obstacles,
    /// The first actor's forces and past positions.
    forces: Vec<(&'static str, Vector)>,
    trail: VecDeque<Point>,
    rng: Pcg32,
    pace: Pace,
}

impl Behaviours {
    fn has(&self, prop: Prop) -> bool {
        self.act.props.contains(&prop)
    }

    fn begin(&mut self, act: &'static Act) {
        (self.act, self.knob) = (act, act.knob.map_or(0.0, |knob| knob.1));
        let place = |i: usize| [-16.0 + 2.5 * (i / 4) as f32, 2.5 * (i % 4) as f32 - 1.0];
        let actor = |i| (Vehicle::new(place(i), [1.0, 0.0], 0.0, 5.0), Mind::default());
        self.actors = (0..if self.has(Prop::Mates) { 16 } else { 1 }).map(actor).collect();
        self.trail.clear();
    }

    fn step(&mut self) {
        let patrol = PathSettings { look_ahead: 4.0, looped: true, ..PathSettings::default() };
        let (other, follower) = &mut self.other;
        other.apply(follow_path(other, follower, &ROUTE, &patrol, DT).force, DT);
        let bodies: Vec<Body> = self.actors.iter().map(|actor| actor.0.body).collect();
        let (gazing, walled) = (self.has(Prop::Gaze), self.has(Prop::Walls));
        for (index, (vehicle, mind)) in self.actors.iter_mut().enumerate().rev() {
            let Body { position, velocity, .. } = vehicle.body;
            let (me, mut mates) = (Body { position, velocity, ..self.limits }, bodies.clone());
            mates.swap_remove(index);
            let (rng, target, walls, knob) = (&mut self.rng, self.target, &self.walls, self.knob);
            let mut view = View {
                me: &me,
                mind,
                rng,
                target,
                other: &self.other.0,
                mates: &mates,
                walls,
                knob,
            };
            self.forces = (self.act.forces)(&mut view);
            let forces = self.forces.iter().map(|named| named.1);
            let blend = match self.by_priority {
                true => prioritised(&me, forces),
                false => weighted(&me, forces.map(|force| (force, 1.0))),
            };
            let force = prioritised(&me, [stay_in_bounds(&me, HALF.map(|x| -x), HALF), blend]);
            vehicle.body = me;
            if self.thrust_and_turn && !gazing {
                vehicle.apply(force, DT);
            } else {
                let facing = &mut vehicle.facing;
                let torque =
                    if gazing { face(&me, facing, target) } else { look_where_going(&me, facing) };
                facing.apply(torque, DT);
                vehicle.body.apply(force, DT);
            }
            if walled {
                vehicle.body.position = walls.slide(position, vehicle.body.position, 0.3);
            }
        }
        self.trail.push_front(self.actors[0].0.body.position);
        self.trail.truncate(300);
    }

    fn draw_prop(&self, canvas: &Canvas, prop: Prop) {
        let (me, mind) = (&self.actors[0].0.body, &self.actors[0].1);
        match prop {
            Prop::Target => draw::ring(canvas, self.target, 0.7, colours::GOLD),
            Prop::Other => {
                draw::dart(canvas, self.other.0.position, self.other.0.heading(), 0.7, colours::RED)
            }
            Prop::Rocks => rocks()
                .iter()
                .for_each(|rock| draw::disc(canvas, rock.centre, rock.radius, draw::STONE)),
            Prop::Walls => draw::obstacles(canvas, &self.walls),
            Prop::Fence => {
                let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
                draw::line(canvas, corners.map(|at| Point::from(at) * self.knob), draw::STONE);
            }
            Prop::Route => {
                draw::line(
                    canvas,
                    ROUTE.iter().chain(&ROUTE[..1]).map(|&at| at.into()),
                    draw::STONE,
                );
                draw::ring(canvas, mind.aim, 0.3, colours::GOLD);
            }
            Prop::Flow => {
                for at in (0..260)
                    .map(|i| Point::from([(i % 20 * 2 - 19) as f32, (i / 20 * 2 - 12) as f32]))
                {
                    draw::arrow(canvas, at, flow(at, self.target).cap_magnitude(1.0), draw::STONE);
                }
            }
            Prop::Map => {
                for (slot, way) in mind.map.directions().iter().enumerate() {
                    for (rating, colour) in
                        [(mind.map.interest, colours::GREEN), (mind.map.danger, colours::RED)]
                    {
                        draw::line(
                            canvas,
                            [0.0, 2.5 * rating[slot]].map(|x| me.position + way * (1.0 + x)),
                            colour,
                        );
                    }
                }
            }
            Prop::Mates | Prop::Gaze => {}
        }
    }
}

impl Scene for Behaviours {
    fn controls(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for act in ACTS {
                if ui.selectable_label(act.name == self.act.name, act.name).clicked() {
                    self.begin(act);
                }
            }
        });
        ui.separator();
        if let Some((name, _, most)) = self.act.knob {
            slider(ui, &mut self.knob, 0.1..=most, name);
        }
        slider(ui, &mut self.limits.max_speed, 1.0..=15.0, "top speed");
        slider(ui, &mut self.limits.max_force, 4.0..=60.0, "force");
        slider(ui, &mut self.limits.response, 0.05..=0.5, "response");
        ui.checkbox(&mut self.thrust_and_turn, "Thrust and turn");
        ui.checkbox(&mut self.by_priority, "Blend by priority");
        for (index, (name, force)) in self.forces.iter().enumerate() {
            ui.colored_label(colours::series(index + 1), format!("{name}: {:.1}", force.norm()));
        }
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let canvas = Canvas::new(ui, Rect::from_x_y_ranges(-HALF[0]..=HALF[0], -HALF[1]..=HALF[1]));
        self.target = canvas.held().map_or(self.target, Point::from);
        (0..self.pace.steps(dt)).for_each(|_| self.step());
        self.act.props.iter().for_each(|&prop| self.draw_prop(&canvas, prop));
        draw::line(&canvas, self.trail.iter().copied(), colours::BLUE.gamma_multiply(0.35));
        for (index, (Vehicle { body, facing, .. }, _)) in self.actors.iter().enumerate() {
            let colour = if index == 0 { Color32::WHITE } else { colours::BLUE };
            draw::dart(&canvas, body.position, facing.forward, 0.7, colour);
        }
        for (index, (_, force)) in self.forces.iter().enumerate() {
            let arrow = force * (4.0 / self.limits.max_force);
            draw::arrow(&canvas, self.actors[0].0.body.position, arrow, colours::series(index + 1));
        }
    }
}
