//! A GA tunes a lander's fuzzy throttle, while MAP-Elites breeds a pilot of every kind.

mod front;
mod lander;
mod pictures;

use ai_genetic::{Axis, Ga, MapElites, Reals, Recipe, Search, Settings, Stop};
use anyhow::Result;
use shell::egui::{self, Rect, TextureHandle, Ui, UiBuilder};
use shell::theme;

pub use self::front::ENTRY as FRONT;
use self::lander::{LONGEST, Lander};
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "genetic",
    topic: "Evolution",
    title: "Evolution",
    about: "A genetic algorithm breeds the best settings of each generation. Here it tunes a \
            lander's fuzzy throttle to land soon and softly in gusts. MAP-Elites instead keeps \
            the best pilot of every style.",
    legend: &[
        (colours::RED, "Untuned lander"),
        (colours::GOLD, "Tuned lander; best fitness"),
        (colours::BLUE, "Mean fitness"),
        (colours::GREEN, "The pilot that you chose"),
        (colours::HOT, "Cell: a soft landing"),
        (colours::COLD, "Cell: a hard landing"),
    ],
    hint: "Click a cell of the grid to see its pilot fly.",
    opens: None,
    start: || {
        let lander = Lander::new()?;
        let (tuning, cast) = searches(&lander, false, 1)?;
        let (classic, paused, chosen, clock, texture, error) = Default::default();
        Ok(Box::new(Evolution {
            lander,
            tuning,
            cast,
            seed: 1,
            classic,
            paused,
            chosen,
            clock,
            texture,
            error,
        }))
    },
};

/// The cells along each side of the grid.
const SIDE: u32 = 24;
/// How many landings each search makes in a second.
const PACE: f32 = 600.0;

type Cast = Search<MapElites<Reals, 2>>;

struct Evolution {
    lander: Lander,
    tuning: Search<Ga<Reals>>,
    cast: Cast,
    seed: u64,
    classic: bool,
    paused: bool,
    chosen: Option<[u32; 2]>,
    /// Seconds into the replay.
    clock: f32,
    texture: Option<TextureHandle>,
    error: String,
}

fn searches(lander: &Lander, classic: bool, seed: u64) -> Result<(Search<Ga<Reals>>, Cast)> {
    let recipe = if classic { Recipe::classic() } else { Recipe::default() };
    let settings = Settings { seed, noisy: true, stop: Stop::after(6200), ..Settings::default() };
    let tuning = Search::new(Ga::with_recipe(lander.space()?, recipe), settings)?;
    let axes = [Axis::new(4.0..=LONGEST.into(), SIDE), Axis::new(4.0..=40.0, SIDE)];
    let settings = Settings { noisy: false, stop: Stop::after(30_000), ..settings };
    Ok((tuning, Search::new(MapElites::new(lander.space()?, axes), settings)?))
}

impl Evolution {
    /// Spends this frame's share of the two budgets. A landing that cannot be flown scores NaN.
    fn breed(&mut self, dt: f32) {
        let (lander, budget) = (&self.lander, (PACE * dt).ceil() as u32);
        self.tuning.run_for(&mut { budget }, |genes, seed| {
            lander.fly(genes, Some(seed)).map_or(f64::NAN, |flight| flight.cost())
        });
        self.cast.run_for(&mut { budget }, |genes, _| {
            lander.fly(genes, None).map_or((f64::NAN, [0.0; 2]), |flight| {
                (flight.impact.into(), [flight.seconds(), flight.top_speed].map(f64::from))
            })
        });
    }
}

impl Scene for Evolution {
    fn controls(&mut self, ui: &mut Ui) {
        let mut restart = false;
        ui.horizontal(|ui| {
            restart = ui.button("Start again").clicked();
            ui.checkbox(&mut self.paused, "Pause");
        });
        self.seed += u64::from(restart);
        restart |= ui.checkbox(&mut self.classic, "The classic recipe").changed();
        restart |= ui
            .add(egui::Slider::new(&mut self.lander.gravity, 4.0..=16.0).text("gravity"))
            .changed();
        if restart {
            match searches(&self.lander, self.classic, self.seed) {
                Ok(fresh) => ((self.tuning, self.cast), self.chosen) = (fresh, None),
                Err(error) => self.error = error.to_string(),
            }
        }
        ui.separator();
        ui.label(format!(
            "GA: {} landings, {} generations",
            self.tuning.evaluations(),
            self.tuning.generations()
        ));
        if let Some(best) = self.tuning.best() {
            let (score, error, trials) = (best.score, best.error, best.trials);
            let verdict =
                format!("The winner costs {score:.2} ± {error:.2} in {trials} fresh landings.");
            ui.colored_label(colours::GOLD, verdict);
        }
        let (landings, filled) = (self.cast.evaluations(), 100.0 * self.cast.coverage());
        ui.label(format!("Grid: {landings} landings, {filled:.0}% full"));
        ui.small("Longer flights are to the right, and faster dives higher up. Brighter cells land more softly.");
        ui.colored_label(colours::RED, &self.error);
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        if !self.paused {
            self.breed(dt);
        }
        let whole = ui.available_rect_before_wrap();
        let (top, bottom) = whole.split_top_bottom_at_fraction(0.58);
        let (left, right) =
            top.split_left_right_at_x(top.right() - (top.height() - 24.0).min(top.width() / 2.0));
        let mut part = |rect: Rect, title: &str| {
            let mut part = ui.new_child(UiBuilder::new().max_rect(rect.shrink(4.0)));
            part.add(egui::Label::new(theme::bold(title, 14.0)).truncate());
            part
        };
        pictures::fitness(
            &mut part(left, "The cost of a landing, by generation"),
            self.tuning.statistics(),
        );
        let held = pictures::grid(
            &mut part(right, "The best pilot of each kind"),
            &mut self.texture,
            &self.cast,
            self.chosen,
        );
        if held.is_some() {
            (self.chosen, self.clock) = (held, 0.0);
        }

        let chosen = self.cast.elites().find(|(cell, _)| Some(*cell) == self.chosen);
        let pilots = [
            ("untuned", colours::RED, Some(self.lander.untuned())),
            ("tuned", colours::GOLD, self.tuning.favourite()),
            ("chosen", colours::GREEN, chosen.map(|(_, elite)| elite.genome.clone())),
        ];
        let flights = Vec::from_iter(pilots.into_iter().filter_map(|(name, colour, genes)| {
            Some((name, colour, self.lander.fly(&genes?, None).ok()?))
        }));
        let longest = flights.iter().map(|(.., flight)| flight.seconds()).fold(0.0, f32::max);
        self.clock = (self.clock + 2.0 * dt) % (longest + 2.0);
        pictures::landings(
            &mut part(bottom, "Height over time, in calm air"),
            &flights,
            self.clock,
        );
    }
}
