//! A squad that holds a pattern round a moving anchor.

use ai_steering::behaviour::*;
use ai_steering::formation::{Assignment, Pattern};
use ai_steering::{Body, Point, Vehicle};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use shell::egui::{Rect, Slider, Ui};

use super::draw::{self, slider};
use super::{DT, Pace};
use crate::canvas::Canvas;
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "formations",
    topic: "Steering",
    title: "Formations",
    about: "A formation gives each member a slot relative to a moving anchor. When the pattern \
            changes, the slots are reassigned so that the total distance walked is least.",
    legend: &[
        (colours::BLUE, "Member of the squad"),
        (colours::GOLD, "Destination"),
        (draw::STONE, "Slot"),
    ],
    hint: "Click to send the squad somewhere, and change the pattern on the way.",
    opens: None,
    start: || {
        Ok(Box::new(Formations {
            pattern: Pattern::Wedge,
            count: 13,
            spacing: 2.5,
            anchor: Vehicle::new([-10.0, 0.0], [1.0, 0.0], 4.0, 0.5),
            target: [15.0, -4.0].into(),
            members: Vec::new(),
            taken: Vec::new(),
            assignment: Assignment::default(),
            rng: Pcg32::seed_from_u64(1),
            pace: Pace::default(),
        }))
    },
};

const PATTERNS: [Pattern; 5] =
    [Pattern::Line, Pattern::Column, Pattern::Wedge, Pattern::Circle, Pattern::Block];

struct Formations {
    pattern: Pattern,
    count: usize,
    spacing: f32,
    /// It turns slowly, so that the wings can keep up.
    anchor: Vehicle,
    target: Point,
    members: Vec<(Body, Facing)>,
    /// Each member's slot. It is emptied to have them dealt again.
    taken: Vec<usize>,
    assignment: Assignment,
    rng: Pcg32,
    pace: Pace,
}

impl Formations {
    fn slots(&self) -> Vec<Point> {
        let Vehicle { body, facing, .. } = self.anchor;
        self.pattern.slots(self.count, self.spacing, body.position, facing.forward).collect()
    }

    fn step(&mut self) {
        self.members.truncate(self.count);
        for i in self.members.len()..self.count {
            let place = [-27.0 + 2.0 * (i / 10) as f32, 3.0 * (i % 10) as f32 - 14.0];
            self.members.push((Body::new(place, 10.0), Facing::new([1.0, 0.0], 8.0)));
        }
        self.anchor.apply(arrive(&self.anchor.body, self.target), DT);
        let (slots, anchor) = (self.slots(), &self.anchor.body);
        let places: Vec<Point> = self.members.iter().map(|member| member.0.position).collect();
        if self.taken.len() != self.count {
            self.taken = self.assignment.assign(&places, &slots).unwrap_or_default().to_vec();
        }
        for (index, ((body, facing), &slot)) in self.members.iter_mut().zip(&self.taken).enumerate()
        {
            let others =
                (0..places.len()).filter(|&other| other != index).map(|other| places[other]);
            let apart = separation(body, others, 1.4, &mut self.rng) * 2.0;
            let hold = offset_pursuit(body, anchor, slots[slot] - anchor.position);
            body.apply(prioritised(body, [apart, hold]), DT);
            facing.apply(facing.turn_to(body.velocity + self.anchor.facing.forward), DT);
        }
    }
}

impl Scene for Formations {
    fn controls(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for pattern in PATTERNS {
                if ui.selectable_value(&mut self.pattern, pattern, format!("{pattern:?}")).clicked()
                {
                    self.taken.clear();
                }
            }
        });
        ui.add(Slider::new(&mut self.count, 1..=40).text("members"));
        slider(ui, &mut self.spacing, 1.5..=5.0, "spacing");
        slider(ui, &mut self.anchor.body.max_speed, 1.0..=8.0, "speed");
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let canvas = Canvas::new(ui, Rect::from_x_y_ranges(-30.0..=30.0, -20.0..=20.0));
        self.target = canvas.held().map_or(self.target, Point::from);
        (0..self.pace.steps(dt)).for_each(|_| self.step());
        draw::ring(&canvas, self.target, 1.1, colours::GOLD);
        let slots = self.slots();
        for ((body, facing), slot) in self.members.iter().zip(&self.taken) {
            if let Some(&slot) = slots.get(*slot) {
                draw::ring(&canvas, slot, 0.9, draw::STONE);
                draw::line(&canvas, [body.position, slot], draw::STONE);
            }
            draw::dart(&canvas, body.position, facing.forward, 0.7, colours::BLUE);
        }
    }
}
