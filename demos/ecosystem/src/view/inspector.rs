//! Why the chosen plant or animal does what it does.

use ai_fsm::Name;
use ai_steering::Id;
use macroquad::prelude::*;
use shell::egui::{self, Align2, Color32, RichText, Stroke, Ui};
use shell::{Camera, theme};

use super::art::{self, FORCES, SPECIES, TRAITS};
use super::sidebar::row;
use super::xy;
use crate::sim::{Animal, Condition, Desire, Ecosystem, Traits};

const WIDTH: f32 = 290.0;
/// The tiles that a pull of 1 is drawn as. Arrows go by the square root, so that weak pulls show.
const ARROW: f32 = 4.0;

/// What is being looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Animal(Id),
    /// The plant on this tile.
    Plant(usize),
}

impl Subject {
    /// The nearest animal within `reach` of a point, or else the plant there.
    pub fn near(world: &Ecosystem, point: Vec2, reach: f32) -> Option<Self> {
        let nearest = |all: &mut dyn Iterator<Item = (Self, Vec2)>| {
            let gaps = all.map(|(subject, place)| (subject, place.distance(point)));
            gaps.filter(|it| it.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
        };
        let mut animals =
            world.flock.iter().map(|(id, boid)| (Self::Animal(id), xy(boid.position)));
        let tiles = world.flora.plants.iter().map(|plant| plant.tile as usize);
        nearest(&mut animals)
            .or_else(|| nearest(&mut tiles.map(|tile| (Self::Plant(tile), xy(world.root(tile))))))
    }

    pub fn is_alive(self, world: &Ecosystem) -> bool {
        match self {
            Self::Animal(id) => world.animal(id).is_some(),
            Self::Plant(tile) => world.flora.on(tile).is_some(),
        }
    }

    /// Rings it where it stands, and draws an animal's sight, target and steering forces.
    pub fn mark(self, world: &Ecosystem, place: Vec2, camera: &Camera, ctx: &egui::Context) {
        let painter =
            ctx.layer_painter(egui::LayerId::background()).with_clip_rect(ctx.available_rect());
        let (centre, scale) = (camera.to_screen(place), camera.scale());
        painter.circle_stroke(centre, 0.8 * scale + 2.0, Stroke::new(2.0f32, Color32::WHITE));
        let Self::Animal(id) = self else { return };
        let Some((animal, boid)) = world.animal(id).zip(world.flock.get(id)) else { return };
        let edge = Stroke::new(1.0f32, Color32::from_white_alpha(150));
        painter.circle(centre, boid.sight * scale, Color32::from_black_alpha(40), edge);
        if let Some(goal) = animal.target.and_then(|target| world.place_of(target)) {
            painter.extend(egui::Shape::dashed_line(
                &[centre, camera.to_screen(goal)],
                edge,
                4.0,
                4.0,
            ));
            painter.circle_stroke(camera.to_screen(goal), 0.4 * scale, edge);
        }
        for ((_, force), colour) in world.explain_forces(id).into_iter().flatten().zip(FORCES) {
            let arrow =
                xy(force).normalize_or_zero() * xy(force).length().min(1.5).sqrt() * ARROW * scale;
            painter.arrow(centre, arrow.to_array().into(), Stroke::new(2.5f32, colour));
        }
    }

    /// Builds its panel, and says whether that is to stay open.
    pub fn show(self, world: &Ecosystem, follow: &mut bool, ctx: &egui::Context) -> bool {
        let mut open = true;
        theme::corner(ctx, "inspector", Align2::RIGHT_TOP, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 14.0;
            let animal = if let Self::Animal(id) = self { world.animal(id) } else { None };
            let (name, colour) = SPECIES[animal.map_or(0, |animal| 1 + animal.kind as usize)];
            ui.horizontal(|ui| {
                ui.label(theme::bold(name.trim_end_matches('s'), 18.0).color(colour));
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    open = !ui.button("×").clicked();
                    if animal.is_some() {
                        ui.toggle_value(follow, "Follow");
                    }
                });
            });
            let room = (ctx.screen_rect().height() - 125.0).max(40.0);
            egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(
                ui,
                |ui| match (self, animal) {
                    (_, Some(animal)) => self::animal(world, animal, ui),
                    (Self::Plant(tile), _) => plant(world, tile, ui),
                    _ => {}
                },
            );
        });
        open
    }
}

fn plant(world: &Ecosystem, tile: usize, ui: &mut Ui) {
    let Some(at) = world.flora.on(tile) else { return };
    let (plant, state) = (&world.flora.plants[at], &world.flora.states[at]);
    let feels = |condition| plant.feels(condition, &world.land, world.settings.rain);
    ui.small(format!(
        "Holds {:.2} of food, and grows {:.2} a minute",
        plant.leaf,
        60.0 * world.plant_yield(state)
    ));
    let explanation = world.rules.plant.explain(state, 1.0, feels);
    section(ui, "States");
    bars(
        ui,
        explanation.states.iter().map(|it| (it.state.name(), it.degree, art::of_state(it.state))),
    );
    section(ui, "Conditions");
    let colours = [art::WATER, SPECIES[1].1, theme::rgb(0xb9825a)];
    bars(
        ui,
        Condition::ALL.iter().zip(colours).map(|(&it, colour)| (it.name(), feels(it), colour)),
    );
    section(ui, "Rules firing, as degree a minute");
    for flow in explanation.flows.iter().filter(|flow| flow.amount > 1e-4) {
        let way = RichText::new(format!("{} → {}", flow.from.name(), flow.to.name()));
        row(ui, way.small(), RichText::new(format!("{:.2}", 60.0 * flow.amount)).small());
    }
}

fn animal(world: &Ecosystem, animal: &Animal, ui: &mut Ui) {
    let doing = theme::bold(format!("{:?}", animal.activity), 14.0)
        .color(art::of_activity(animal.activity));
    row(
        ui,
        doing,
        RichText::new(format!("{:.0} s old, generation {}  ", animal.age, animal.generation))
            .small(),
    );
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        for ((name, value), colour) in Traits::NAMES.iter().zip(animal.traits.values()).zip(TRAITS)
        {
            ui.label(RichText::new(format!("{name} {value:.2}")).size(10.5).color(colour));
        }
    });
    let body = [
        ("stomach", animal.meter),
        ("fat", animal.fat),
        ("thirst", animal.thirst),
        ("fatigue", animal.fatigue),
    ];
    bars(
        ui,
        body.into_iter().map(|(name, share)| (name, share, SPECIES[1 + animal.kind as usize].1)),
    );

    section(ui, "Steering");
    let forces = world.explain_forces(animal.id).into_iter().flatten().zip(FORCES);
    bars(ui, forces.map(|((name, force), colour)| (name, xy(force).length(), colour)));

    if let Some(why) = world.explain_desires(animal.id) {
        section(ui, "Desires");
        let outputs = why.engine.model().outputs.iter().zip(&why.outputs);
        bars(
            ui,
            outputs.map(|(output, reading)| {
                let name = output.variable.name.as_str();
                let colour = Desire::from_name(name)
                    .map_or(Color32::GRAY, |it| art::of_activity(it.activity()));
                (name, reading.value.unwrap_or(0.0), colour)
            }),
        );
        section(ui, "Rules firing");
        let mut fired: Vec<_> = why.rules().filter(|rule| rule.1 >= 0.005).collect();
        fired.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (text, strength) in fired {
            let text = text.trim_start_matches("if ").replace(" then ", " → ").replace(" is ", " ");
            ui.small(format!("{strength:.2}  {}", text.replace(" and ", ", ")));
        }
    }
    let candidates = world.candidates(animal.id);
    let options = world.explain_choice(&candidates).options;
    if !options.is_empty() {
        section(ui, &format!("Best options, of {}", options.len()));
    }
    for option in options.iter().take(2) {
        let terms = option.terms.iter().map(|term| (term.input.name(), term.adds));
        let terms = [("base", option.base)].into_iter().chain(terms).filter(|term| term.1 != 0.0);
        let terms: Vec<_> =
            terms.map(|(name, adds)| format!("{} {adds:+.2}", name.to_lowercase())).collect();
        ui.small(format!("{:.2}  {}: {}", option.score, option.action.name(), terms.join(", ")));
    }
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(theme::bold(title, 13.0));
}

/// A named bar for each figure, full at 1.
fn bars<'a>(ui: &mut Ui, figures: impl Iterator<Item = (&'a str, f32, Color32)>) {
    for (name, value, colour) in figures {
        let (line, _) = ui.allocate_exact_size([WIDTH - 8.0, 14.0].into(), egui::Sense::hover());
        let (font, ink) = (egui::FontId::proportional(12.0), ui.visuals().text_color());
        let track = line
            .shrink2([0.0, 3.0].into())
            .with_min_x(line.min.x + 82.0)
            .with_max_x(line.max.x - 38.0);
        let filled = track.with_max_x(track.min.x + track.width() * value.clamp(0.0, 1.0));
        ui.painter().rect_filled(track, 3, ui.visuals().extreme_bg_color);
        ui.painter().rect_filled(filled, 3, colour);
        ui.painter().text(line.left_center(), Align2::LEFT_CENTER, name, font.clone(), ink);
        ui.painter().text(
            line.right_center(),
            Align2::RIGHT_CENTER,
            format!("{value:.2}"),
            font,
            ink,
        );
    }
}
