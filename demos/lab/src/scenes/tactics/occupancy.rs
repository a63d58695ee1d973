//! Searchers that clear an occupancy map. It is one layer of the influence scene.

use ai_steering::Point;
use ai_tactics::perception::Senses;
use ai_tactics::{Claims, Error, Grid, OccupancyMap, OccupancySettings};
use shell::egui::Ui;

use super::super::steering::draw::{self, slider};
use super::floor::{EMPTY, Floor, Unit};
use crate::canvas::Canvas;
use crate::colours::{BLUE, GOLD, GREEN, ORANGE};

pub struct Hunt {
    map: OccupancyMap,
    settings: OccupancySettings,
    last_known: Point,
    searchers: [Unit; 3],
    claims: Claims<2>,
}

impl Hunt {
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        let settings = OccupancySettings { claim_radius: 6.0, ..OccupancySettings::default() };
        let last_known = Point::from([31.5, 10.5]);
        let mut map = OccupancyMap::new(grid, settings)?;
        map.reset(grid, last_known)?;
        let searchers = [[4.5, 5.5], [4.5, 13.5], [11.5, 22.5]].map(Unit::new);
        Ok(Self { map, settings, last_known, searchers, claims: Claims::new() })
    }

    pub fn controls(&mut self, ui: &mut Ui) {
        slider(ui, &mut self.settings.speed, 0.5..=10.0, "target speed");
        slider(ui, &mut self.settings.wander, 0.0..=1.0, "wander");
        ui.small("With a wander of 0 the target stays hidden, so a cleared place stays clear.");
        if self.map.is_empty() {
            ui.label("Every place has been seen. Click to lose the target again.");
        }
    }

    /// Advances the search by `dt` seconds, with searchers that walk at `speed`, and draws it.
    pub fn show(
        &mut self,
        floor: &mut Floor,
        canvas: &Canvas,
        speed: f32,
        dt: f32,
    ) -> Result<(), Error> {
        let grid = &floor.grid;
        if let Some(point) = floor.held(canvas) {
            self.last_known = point;
            self.map.reset(grid, point)?;
        }
        self.map.set_settings(self.settings)?;
        self.map.spread(grid, dt);
        let senses =
            Senses { range: 8.0, peripheral_rate: 0.0, proximity: 1.5, ..Senses::default() };
        for (owner, unit) in (0_u64..).zip(&mut self.searchers) {
            let view = senses.view(unit.position, unit.facing());
            self.map.clear_view(grid, &view, |eye, place| grid.line_of_sight(eye, place));
            if (unit.has_arrived() || self.map.at(grid, unit.goal) == 0.0)
                && let Some(best) =
                    self.map.claim_best(grid, unit.position, &mut self.claims, owner)
            {
                unit.go_to(grid, best.position);
            }
            unit.walk(grid, speed, dt);
        }

        let peak = self.map.most_likely(grid).map_or(1.0, |peak| peak.value);
        floor.draw(canvas, &|grid, centre| {
            // The square root keeps small probabilities visible.
            EMPTY.lerp_to_gamma(GOLD, 0.7 * (self.map.at(grid, centre) / peak).sqrt().min(1.0))
        });
        draw::disc(canvas, self.last_known, 0.5, EMPTY);
        draw::disc(canvas, self.last_known, 0.35, ORANGE);
        for unit in &self.searchers {
            let colour = BLUE.gamma_multiply(0.2);
            floor.draw_cone(canvas, unit, senses.field_of_view, senses.range, colour);
            draw::line(canvas, [unit.position, unit.goal], GREEN.gamma_multiply(0.5));
            draw::disc(canvas, unit.goal, 0.35, GREEN);
            unit.draw(canvas, BLUE);
        }
        Ok(())
    }
}
