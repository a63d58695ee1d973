//! The rabbit's world, and the handlers through which its minds sense it.

use ai_fsm::{Status, tree, utility};
use shell::egui::{Align2, Color32, FontId, Pos2, Rect, Ui, Vec2, pos2};

use crate::canvas::Canvas;
use crate::colours;

ai_fsm::names! {
    pub enum Act { Eat, Hide, Run, Rest }
    pub enum Input { Wolf, Carrot, Hunger }
    pub enum Guard { WolfInSight, WolfClose, Hungry, Watched }
}

/// In metres from the rabbit, which sits in the middle.
const EDGE: f32 = 10.0;
const SIGHT: f32 = 7.5;
const CLOSE: f32 = 4.0;

pub struct Meadow {
    pub hunger: f32,
    pub prowls: bool,
    /// The carrot that the chooser wants.
    pub wanted: Option<usize>,
    /// The wolf, and then the carrots.
    things: [Pos2; 4],
    dragged: Option<usize>,
    prowled: f32,
    eaten: f32,
}

impl Default for Meadow {
    fn default() -> Self {
        let things = [pos2(8.0, -7.0), pos2(-5.0, -3.0), pos2(5.0, 4.0), pos2(-7.0, 7.0)];
        Self {
            hunger: 0.6,
            prowls: false,
            wanted: None,
            things,
            dragged: None,
            prowled: 0.0,
            eaten: 0.0,
        }
    }
}

impl Meadow {
    /// Moves the wolf along a figure that now and then passes the rabbit.
    pub fn advance(&mut self, dt: f32) {
        if self.prowls {
            self.prowled += dt;
            let swing = |speed: f32| Vec2::angled(self.prowled * speed).x;
            let goal = pos2(8.0 * swing(0.23), -7.0 * swing(0.17));
            self.things[0] = self.things[0].lerp(goal, (2.0 * dt).min(1.0));
        }
    }

    /// An input, for one carrot or else for the nearest.
    pub fn sense(&self, input: Input, carrot: Option<usize>) -> f32 {
        let away = |thing: usize| self.things[thing].to_vec2().length();
        match input {
            Input::Wolf => away(0),
            Input::Carrot => carrot.map_or(away(1).min(away(2)).min(away(3)), away),
            Input::Hunger => self.hunger,
        }
    }

    pub fn holds(&self, guard: Guard, carrot: Option<usize>) -> bool {
        match guard {
            Guard::WolfInSight => self.sense(Input::Wolf, None) < SIGHT,
            Guard::WolfClose => self.sense(Input::Wolf, None) < CLOSE,
            Guard::Hungry => self.hunger > 0.5,
            Guard::Watched => {
                carrot.is_some_and(|c| self.things[c].distance(self.things[0]) < CLOSE)
            }
        }
    }

    /// Draws it, and lets the nearest thing be dragged.
    pub fn show(&mut self, ui: &mut Ui) {
        let world = Rect::from_x_y_ranges(-EDGE..=EDGE, -EDGE..=EDGE);
        let canvas =
            ui.allocate_ui(Vec2::splat(ui.available_width()), |ui| Canvas::new(ui, world)).inner;
        let held = canvas.held().map(|place| world.shrink(1.0).clamp(place.into()));
        self.dragged = held.and_then(|place| {
            let gap = |thing: &usize| self.things[*thing].distance(place);
            let thing = self.dragged.or((0..4).min_by(|a, b| gap(a).total_cmp(&gap(b))))?;
            self.things[thing] = place;
            self.prowls &= thing != 0;
            Some(thing)
        });

        let (painter, middle) = (&canvas.painter, canvas.at(Pos2::ZERO));
        for (radius, colour) in [(SIGHT, colours::GOLD), (CLOSE, colours::RED)] {
            let radius = canvas.at([radius, 0.0]).x - middle.x;
            painter.circle_stroke(middle, radius, (1.0, colour.gamma_multiply(0.4)));
        }
        if let Some(carrot) = self.wanted {
            painter.line_segment([middle, canvas.at(self.things[carrot])], (1.5, colours::GREEN));
        }
        let carrot = colours::series(5);
        let looks = [("W", colours::RED), ("1", carrot), ("2", carrot), ("3", carrot)];
        let things = self.things.into_iter().zip(looks).rev();
        for (place, (letter, colour)) in
            [(Pos2::ZERO, ("R", Color32::WHITE))].into_iter().chain(things)
        {
            let (place, font) = (canvas.at(place), FontId::proportional(13.0));
            painter.circle_filled(place, 10.0, colour);
            painter.text(place, Align2::CENTER_CENTER, letter, font, colours::GROUND);
        }
    }
}

impl utility::Handler<Act, Input, Guard> for Meadow {
    type Target = Option<usize>;

    fn targets(&self, action: Act) -> impl Iterator<Item = Option<usize>> {
        let targets: &[_] = if action == Act::Eat { &[Some(1), Some(2), Some(3)] } else { &[None] };
        targets.iter().copied()
    }

    fn read(&self, input: Input, carrot: Option<usize>) -> f32 {
        self.sense(input, carrot)
    }

    fn check(&self, guard: Guard, carrot: Option<usize>) -> bool {
        self.holds(guard, carrot)
    }
}

impl tree::Handler<Act, Guard> for Meadow {
    fn check(&mut self, guard: Guard) -> bool {
        self.holds(guard, None)
    }

    fn start(&mut self, _: Act) {
        self.eaten = 0.0;
    }

    fn act(&mut self, action: Act, dt: f32) -> Status {
        self.eaten += dt;
        if action == Act::Eat && self.eaten > 2.0 { Status::Success } else { Status::Running }
    }
}
