//! Two teams' influence maps, and the layers that are computed from them.

use ai_steering::Point;
use ai_tactics::Error;
use ai_tactics::influence::{Falloff, InfluenceMap, Settings, Source, Spread};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use shell::egui::Ui;

use super::super::steering::draw::{self, slider};
use super::floor::{EMPTY, Floor, Unit};
use super::occupancy::Hunt;
use crate::canvas::Canvas;
use crate::colours::{BLUE, GOLD, GREEN, ORANGE, PURPLE, RED, WHITE};
use crate::widgets::choose;
use crate::{Entry, Scene};

pub const ENTRY: Entry = Entry {
    name: "influence",
    topic: "Tactics",
    title: "Influence",
    about: "An influence map sums each unit's effect on the cells round it. Arithmetic on its \
            layers shows who controls the ground and where the front is. An occupancy map spreads \
            the probability of where a lost target is, and searchers clear what they see.",
    legend: &[
        (BLUE, "Blue team"),
        (RED, "Red team"),
        (PURPLE, "Both teams"),
        (WHITE, "Region that is searched"),
        (GREEN, "Best point"),
        (GOLD, "Probability of the lost target"),
        (ORANGE, "Last known position"),
    ],
    hint: "Drag a unit. Click the floor to move the region, or to lose the target there.",
    opens: None,
    start: || {
        let floor = Floor::new()?;
        let map = InfluenceMap::new(&floor.grid);
        Ok(Box::new(Battle {
            hunt: Hunt::new(&floor.grid)?,
            floor,
            units: STARTS.map(Unit::new).into(),
            dragged: None,
            teams: [map.clone(), map],
            layer: Layer::Difference,
            source: Source::new([0.0, 0.0], 13.0).with_spread(Spread::AroundWalls),
            settings: Settings::default(),
            region: Point::from([24.0, 13.0]),
            is_paused: false,
            readout: String::new(),
            rng: Pcg32::seed_from_u64(1),
        }))
    },
};

/// The blue team, and then the red team.
const STARTS: [[f32; 2]; 6] =
    [[9.5, 5.5], [16.5, 14.5], [13.5, 22.5], [31.5, 7.5], [32.5, 17.5], [41.5, 11.5]];
const TEAM_SIZE: usize = STARTS.len() / 2;
const REGION_RADIUS: f32 = 7.0;

#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Blue,
    Red,
    Difference,
    Sum,
    Product,
    Occupancy,
}

struct Battle {
    floor: Floor,
    units: Vec<Unit>,
    dragged: Option<usize>,
    teams: [InfluenceMap; 2],
    layer: Layer,
    /// Every unit's source, apart from its position.
    source: Source<2>,
    settings: Settings,
    /// The centre of the circle in which the best point is found.
    region: Point,
    hunt: Hunt,
    is_paused: bool,
    /// The value at the best point, in words.
    readout: String,
    rng: Pcg32,
}

impl Battle {
    fn follow_pointer(&mut self, canvas: &Canvas) {
        if canvas.held().is_none() {
            self.dragged = None;
        }
        let Some(point) = self.floor.held(canvas) else { return };
        if canvas.response.ctx.input(|input| input.pointer.any_pressed()) {
            self.dragged = self.units.iter().position(|unit| (unit.position - point).norm() < 1.2);
        }
        match self.dragged {
            Some(index) => self.units[index] = Unit::new(point.into()),
            None => self.region = point,
        }
    }

    fn step(&mut self, dt: f32) -> Result<(), Error> {
        let grid = &self.floor.grid;
        for (index, unit) in self.units.iter_mut().enumerate() {
            if self.is_paused || self.dragged == Some(index) {
                continue;
            }
            // Each team roams its own side and the middle.
            let left = if index < TEAM_SIZE { 0 } else { 20 };
            let cell = [left + self.rng.random_range(0..28), self.rng.random_range(0..26)];
            if unit.has_arrived() && grid.is_open(cell) {
                unit.go_to(grid, grid.centre(cell));
            }
            unit.walk(grid, 2.0, dt);
        }
        for (map, team) in self.teams.iter_mut().zip(self.units.chunks(TEAM_SIZE)) {
            let sources = team.iter().map(|unit| Source { position: unit.position, ..self.source });
            map.set_settings(self.settings)?;
            map.update(grid, sources, dt)?;
        }
        Ok(())
    }

    fn show_influence(&mut self, canvas: &Canvas, dt: f32) -> Result<(), Error> {
        self.follow_pointer(canvas);
        self.step(dt)?;
        let [blue, red] = &self.teams;
        let mut map = if self.layer == Layer::Red { red.clone() } else { blue.clone() };
        match self.layer {
            Layer::Difference => map.add(red, -1.0)?,
            Layer::Sum => map.add(red, 1.0)?,
            Layer::Product => map.multiply(red)?,
            _ => {}
        }
        let best = map.highest(&self.floor.grid, self.region, REGION_RADIUS);
        map.normalize();
        self.floor.draw(canvas, &|grid, centre| {
            let value = map.at(grid, centre);
            let colour = match self.layer {
                Layer::Sum | Layer::Product => PURPLE,
                layer if layer == Layer::Red || value < 0.0 => RED,
                _ => BLUE,
            };
            EMPTY.lerp_to_gamma(colour, 0.8 * value.abs().min(1.0))
        });
        for (index, unit) in self.units.iter().enumerate() {
            unit.draw(canvas, if index < TEAM_SIZE { BLUE } else { RED });
        }
        draw::ring(canvas, self.region, REGION_RADIUS, WHITE);
        if let Some(best) = best {
            draw::disc(canvas, best.position, 0.35, GREEN);
            self.readout = format!("The highest value in the region is {:.2}.", best.value);
        }
        Ok(())
    }
}

impl Scene for Battle {
    fn controls(&mut self, ui: &mut Ui) {
        let layers = [
            (Layer::Blue, "Blue"),
            (Layer::Red, "Red"),
            (Layer::Difference, "Blue − red"),
            (Layer::Sum, "Blue + red"),
            (Layer::Product, "Blue × red"),
            (Layer::Occupancy, "Lost target"),
        ];
        choose(ui, &mut self.layer, &layers);
        ui.checkbox(&mut self.is_paused, "Units stand still");
        ui.small(match self.layer {
            Layer::Blue | Layer::Red => "The sum of one team's sources.",
            Layer::Difference => "Control: which team is stronger at each cell.",
            Layer::Sum => "Tension: how much force is near each cell.",
            Layer::Product => "The front: high only where both teams reach.",
            Layer::Occupancy => "Each searcher claims the best place near it.",
        });
        ui.separator();
        if self.layer == Layer::Occupancy {
            return self.hunt.controls(ui);
        }
        let spreads = [
            (Spread::AroundWalls, "Round walls"),
            (Spread::LineOfSight, "Line of sight"),
            (Spread::ThroughWalls, "Through walls"),
        ];
        choose(ui, &mut self.source.spread, &spreads);
        ui.separator();
        let falloffs = [
            (Falloff::Constant, "Constant"),
            (Falloff::Linear, "Linear"),
            (Falloff::Quadratic, "Quadratic"),
            (Falloff::Plateau, "Plateau"),
            (Falloff::Smooth, "Smooth"),
        ];
        choose(ui, &mut self.source.falloff, &falloffs);
        slider(ui, &mut self.source.radius, 2.0..=30.0, "radius");
        slider(ui, &mut self.settings.momentum, 0.0..=5.0, "momentum");
        slider(ui, &mut self.settings.decay, 0.0..=10.0, "decay");
        ui.label(&self.readout);
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let canvas = Floor::canvas(ui);
        let result = if self.layer == Layer::Occupancy {
            self.hunt.show(&mut self.floor, &canvas, if self.is_paused { 0.0 } else { 4.0 }, dt)
        } else {
            self.show_influence(&canvas, dt)
        };
        if let Err(error) = result {
            ui.colored_label(RED, error.to_string());
        }
    }
}
