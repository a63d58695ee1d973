//! NSGA-II trades a lander's time in the air against the force of its landing.

use ai_genetic::{Direction, Nsga2, Reals, Scores, Search, Settings, Stop};
use anyhow::Result;
use egui_plot::{Line, Plot, Points};
use shell::egui::{self, Color32, Rect, Ui, UiBuilder};
use shell::theme;

use super::lander::Lander;
use super::{PACE, pictures};
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "pareto",
    topic: "Evolution",
    title: "Trade-offs",
    about: "A lander should land soon and softly, and cannot do both. NSGA-II breeds pilots for \
            both objectives at once, and keeps the Pareto front: those that no other pilot beats \
            in both.",
    legend: &[
        (colours::GOLD, "The Pareto front"),
        (colours::BLUE, "A recent pilot"),
        (colours::RED, "One that broke a constraint"),
        (colours::GREEN, "The pilot that you chose"),
    ],
    hint: "Click near the front to see that pilot fly. Lower the speed limit to see a constraint cut the front.",
    opens: None,
    start: || Ok(Box::new(TradeOffs::new()?)),
};

/// How many of the latest pilots are drawn.
const RECENT: usize = 300;
/// A constraint: the most seconds that a landing may take.
const SLOWEST: f64 = 10.0;
/// The highest landing speed that is drawn, in m/s.
const HARDEST: f64 = 45.0;

/// A pilot that was tried: its seconds and landing speed, and whether it kept to the constraints.
#[derive(Clone, Copy)]
struct Trial {
    objectives: [f64; 2],
    feasible: bool,
}

struct TradeOffs {
    lander: Lander,
    search: Search<Nsga2<Reals>>,
    seed: u64,
    /// In m/s.
    speed_limit: f32,
    recent: Vec<Trial>,
    /// The point of the plot that was clicked. The nearest pilot of the front is the chosen one.
    wish: [f64; 2],
    /// Seconds into the replay.
    clock: f32,
    error: String,
}

fn search(lander: &Lander, seed: u64) -> Result<Search<Nsga2<Reals>>> {
    let nsga2 = Nsga2::new(lander.space()?, [Direction::Minimise; 2]).with_population(60);
    Ok(Search::new(nsga2, Settings { seed, stop: Stop::after(12_000), ..Settings::default() })?)
}

impl TradeOffs {
    fn new() -> Result<Self> {
        let lander = Lander::new()?;
        Ok(Self {
            search: search(&lander, 1)?,
            lander,
            seed: 1,
            speed_limit: 45.0,
            recent: Vec::new(),
            wish: [6.0, 8.0],
            clock: 0.0,
            error: String::new(),
        })
    }

    /// Spends this frame's share of the budget. A landing that cannot be flown scores NaN.
    fn breed(&mut self, dt: f32) {
        self.search.run_for(&mut ((PACE * dt).ceil() as u32), |genes, _| {
            let Ok(flight) = self.lander.fly(genes, None) else { return [f64::NAN; 2].into() };
            let objectives = [flight.seconds(), flight.impact].map(f64::from);
            let scores = Scores::new(objectives)
                .at_most(flight.top_speed.into(), self.speed_limit.into())
                .at_most(objectives[0], SLOWEST);
            self.recent.push(Trial { objectives, feasible: scores.violation == 0.0 });
            scores
        });
        self.recent.drain(..self.recent.len().saturating_sub(RECENT));
    }

    /// Draws the pilots, and gives the point that is held.
    fn plot(
        &self,
        ui: &mut Ui,
        front: Vec<[f64; 2]>,
        chosen: Option<[f64; 2]>,
    ) -> Option<[f64; 2]> {
        let plot = Plot::new("front")
            .x_axis_label("seconds to land")
            .y_axis_label("landing speed, m/s")
            .default_x_bounds(3.0, SLOWEST + 0.2)
            .default_y_bounds(-1.5, HARDEST)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false);
        let dots = |points: Vec<[f64; 2]>, colour: Color32, radius: f32| {
            Points::new("", points).color(colour).radius(radius)
        };
        let shown = plot.show(ui, |plot| {
            for (feasible, colour) in [(false, colours::RED), (true, colours::BLUE)] {
                let trials = self.recent.iter().filter(|trial| trial.feasible == feasible);
                plot.points(dots(trials.map(|trial| trial.objectives).collect(), colour, 2.0));
            }
            plot.line(Line::new("", front.clone()).color(colours::GOLD));
            plot.points(dots(front, colours::GOLD, 3.5));
            plot.points(dots(Vec::from_iter(chosen), colours::GREEN, 7.0));
        });
        let held = shown.transform.value_from_position(shown.response.interact_pointer_pos()?);
        Some([held.x, held.y])
    }
}

impl Scene for TradeOffs {
    fn controls(&mut self, ui: &mut Ui) {
        let mut restart = ui.button("Start again").clicked();
        self.seed += u64::from(restart);
        let limit = egui::Slider::new(&mut self.speed_limit, 12.0..=45.0).text("speed limit");
        restart |= ui.add(limit).changed();
        if restart {
            self.recent.clear();
            match search(&self.lander, self.seed) {
                Ok(fresh) => self.search = fresh,
                Err(error) => self.error = error.to_string(),
            }
        }
        ui.separator();
        let (landings, pilots) = (self.search.evaluations(), self.search.front().len());
        ui.label(format!("{landings} landings, {pilots} on the front"));
        ui.colored_label(colours::RED, &self.error);
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        self.breed(dt);
        let (top, bottom) = ui.available_rect_before_wrap().split_top_bottom_at_fraction(0.64);
        let mut part = |rect: Rect, title: &str| {
            let mut part = ui.new_child(UiBuilder::new().max_rect(rect.shrink(4.0)));
            part.add(egui::Label::new(theme::bold(title, 14.0)).truncate());
            part
        };
        let front = self.search.front();
        let points = Vec::from_iter(front.iter().map(|one| [one.objectives[0], one.objectives[1]]));
        // On the plot, a second is about as long as 10 m/s.
        let gap = |[seconds, speed]: [f64; 2]| {
            libm::hypot(10.0 * (seconds - self.wish[0]), speed - self.wish[1])
        };
        let chosen = (0..points.len()).min_by(|&a, &b| gap(points[a]).total_cmp(&gap(points[b])));
        let flight = chosen.and_then(|index| self.lander.fly(front[index].genome, None).ok());
        let marked = chosen.map(|index| points[index]);
        if let Some(held) =
            self.plot(&mut part(top, "Lower and further left is better"), points, marked)
        {
            self.wish = held;
            self.clock = 0.0;
        }
        let seconds = flight.as_ref().map_or(0.0, |flight| flight.seconds());
        self.clock = (self.clock + 2.0 * dt) % (seconds + 2.0);
        let flights = Vec::from_iter(flight.map(|flight| ("chosen", colours::GREEN, flight)));
        pictures::landings(&mut part(bottom, "Height over time"), &flights, self.clock);
    }
}
