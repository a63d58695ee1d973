//! Position queries for three agents, with the result of every test at every candidate.

use ai_steering::Point;
use ai_tactics::query::{Context, Explanation, Query, Rejection, Row, Search};
use ai_tactics::{Claims, Distances, Error, OccupancyMap, OccupancySettings};
use anyhow::Result;
use runner::TextFile;
use shell::egui::{Color32, RichText, Ui};
use shell::theme::rgb;

use super::super::steering::draw;
use super::floor::{EMPTY, Floor};
use crate::canvas::Canvas;
use crate::colours::{self, BLUE, GREEN, ORANGE, PURPLE, RED, TEAL, WALL, WHITE};
use crate::widgets::choose;
use crate::{Entry, Scene};

pub const ENTRY: Entry = Entry {
    name: "queries",
    topic: "Tactics",
    title: "Queries",
    about: "A position query generates candidate points, removes those that fail a filter, and \
            scores the rest. The agents ask in turn and each claims its best point, so the next \
            must choose another.",
    legend: &[
        (BLUE, "Agent"),
        (RED, "Target"),
        (SEEN, "Seen by the target"),
        (colours::HOT, "Best score"),
        (colours::COOL, "Worst score"),
        (PURPLE, "Dot: failed the test of that colour"),
        (WALL, "Dot: claimed by an ally"),
        (GREEN, "Claim"),
    ],
    hint: "Drag an agent or the target. Point at a candidate to see its tests.",
    opens: Some(".ron query"),
    start: || {
        let ambush = Query::from_ron("ambush.ron", include_str!("../../../assets/ambush.ron"))?;
        let mut scene = Squad {
            floor: Floor::new()?,
            queries: [
                Query::cover(10.0, 0.0)?,
                Query::flank(10.0, 0.0)?,
                Query::search(12.0, 0.0)?,
                ambush,
            ],
            chosen: 0,
            bodies: [[15.5, 13.5], [16.5, 16.5], [14.5, 9.5], [31.5, 10.5]].map(Point::from),
            dragged: None,
            selected: 1,
            pointer: None,
            claims: Claims::new(),
            explanation: None,
        };
        scene.ask()?;
        Ok(Box::new(scene))
    },
};

const SEEN: Color32 = rgb(0x2b1d27);
/// The index of the target in [`Squad::bodies`], after the agents.
const TARGET: usize = 3;
/// The index of the user's query in [`Squad::queries`].
const FILE: usize = 3;

struct Squad {
    floor: Floor,
    queries: [Query; 4],
    chosen: usize,
    bodies: [Point; 4],
    dragged: Option<usize>,
    /// The agent whose query is explained.
    selected: usize,
    /// Where the pointer last was on the floor.
    pointer: Option<Point>,
    claims: Claims<2>,
    explanation: Option<Explanation<2>>,
}

fn test_colour(index: usize) -> Color32 {
    [PURPLE, ORANGE, rgb(0xff82dc), TEAL, rgb(0xb5c46a)][index % 5]
}

impl Squad {
    /// Runs the query for each agent in turn.
    fn ask(&mut self) -> Result<(), Error> {
        let grid = &self.floor.grid;
        let target = self.bodies[TARGET];
        // Where the target could be three seconds after it was lost.
        let mut occupancy = OccupancyMap::new(grid, OccupancySettings::default())?;
        occupancy.reset(grid, target)?;
        occupancy.spread(grid, 3.0);
        let relative = occupancy.relative(grid);

        let query = &self.queries[self.chosen];
        let mut distances = Distances::new();
        self.claims = Claims::new();
        for (index, &agent) in self.bodies[..TARGET].iter().enumerate() {
            let mut origin = None;
            let mut context = Context::new(agent)
                .target(target)
                .target_facing([-1.0, 0.0])
                .places(grid)
                .line_of_sight(|from, to| grid.line_of_sight(from, to))
                .path_cost(|from, to| {
                    // One flood answers for every candidate.
                    if origin.replace(from) != Some(from) {
                        distances.flood(grid, from, 200.0);
                    }
                    distances.to(grid, to)
                })
                .values(|name, point| (name == "occupancy").then(|| relative(point)))
                .claims(&mut self.claims, index as u64);
            if index == self.selected {
                self.explanation = Some(query.explain(&mut context));
            }
            Search::new().run(query, &mut context);
        }
        Ok(())
    }

    /// The candidate at the pointer, or else the chosen one.
    fn inspected(&self) -> Option<&Row<2>> {
        let explanation = self.explanation.as_ref()?;
        let near = |point: Point, reach: f32| {
            let mut rows = explanation.rows.iter();
            rows.find(|row| (row.position - point).amax() <= reach)
        };
        let pointed = self.pointer.and_then(|point| near(point, 0.5));
        pointed.or_else(|| near(explanation.outcome.found()?.position, 0.0))
    }

    fn follow_pointer(&mut self, canvas: &Canvas) -> Result<(), Error> {
        self.pointer = canvas.hovered().map(Point::from).or(self.pointer);
        let Some(point) = self.floor.held(canvas) else { return Ok(()) };
        if canvas.response.ctx.input(|input| input.pointer.any_pressed()) {
            self.dragged = self.bodies.iter().position(|body| (body - point).norm() < 1.0);
        }
        let Some(index) = self.dragged else { return Ok(()) };
        if canvas.response.dragged() {
            self.bodies[index] = point;
        }
        if index != TARGET {
            self.selected = index;
        }
        self.ask()
    }

    fn draw_candidates(&self, canvas: &Canvas, rows: &[Row<2>]) {
        let mut worst = f32::INFINITY;
        let mut best = 0.0_f32;
        for row in rows.iter().filter(|row| row.rejection.is_none()) {
            worst = worst.min(row.score);
            best = best.max(row.score);
        }
        for row in rows {
            let (radius, colour) = match row.rejection {
                None => {
                    let shortfall = (best - row.score) / (best - worst).max(1e-6);
                    (0.38, colours::heat(1.0 - shortfall * 2.0 / 3.0))
                }
                Some(Rejection::Test(index)) => (0.13, test_colour(index)),
                Some(Rejection::Claimed) => (0.2, WALL),
                Some(_) => (0.13, EMPTY),
            };
            draw::disc(canvas, row.position, radius, colour);
        }
    }
}

impl Scene for Squad {
    fn controls(&mut self, ui: &mut Ui) {
        let names = [(0, "Cover"), (1, "Flank"), (2, "Search"), (FILE, "File")];
        if choose(ui, &mut self.chosen, &names)
            && let Err(error) = self.ask()
        {
            ui.colored_label(RED, error.to_string());
        }
        let Some(explanation) = &self.explanation else { return };
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.small(format!("{} candidates: {}", explanation.rows.len(), explanation.outcome));
        let row = self.inspected();
        if let Some(row) = row {
            let verdict = match row.rejection {
                None => format!("scores {:.2}", row.score),
                Some(Rejection::Test(index)) => format!("fails test {index}"),
                Some(Rejection::Claimed) => "is claimed".to_owned(),
                Some(_) => "is off the floor".to_owned(),
            };
            ui.label(format!("The ringed point {verdict}."));
        }
        for (index, test) in explanation.query.definition().tests.iter().enumerate() {
            ui.label(RichText::new(format!("{index}. {test}")).small().color(test_colour(index)));
            let here = match row.and_then(|row| row.results.get(index)) {
                Some(result) => match (result.value, result.score) {
                    (None, _) => "Here: no value. ".to_owned(),
                    (Some(value), None) => format!("Here: {value:.2}, fails. "),
                    (Some(value), Some(score)) => format!("Here: {value:.2}, adds {score:.2}. "),
                },
                None => String::new(),
            };
            ui.small(format!("{here}Removed {}.", explanation.removed_by(Rejection::Test(index))));
        }
    }

    fn stage(&mut self, ui: &mut Ui, _dt: f32) {
        let canvas = Floor::canvas(ui);
        if let Err(error) = self.follow_pointer(&canvas) {
            ui.colored_label(RED, error.to_string());
        }
        let target = self.bodies[TARGET];
        self.floor.draw(&canvas, &|grid, centre| {
            if grid.line_of_sight(target, centre) { SEEN } else { EMPTY }
        });
        if let Some(explanation) = &self.explanation {
            self.draw_candidates(&canvas, &explanation.rows);
        }
        for (owner, spot) in self.claims.iter() {
            let radius = self.queries[self.chosen].definition().claim_radius;
            draw::line(&canvas, [self.bodies[owner as usize], spot], GREEN);
            draw::ring(&canvas, spot, radius, GREEN);
        }
        for &agent in &self.bodies[..TARGET] {
            draw::disc(&canvas, agent, 0.7, EMPTY);
            draw::disc(&canvas, agent, 0.55, BLUE);
        }
        draw::ring(&canvas, self.bodies[self.selected], 0.85, BLUE);
        draw::disc(&canvas, target, 0.8, EMPTY);
        draw::dart(&canvas, target, [-1.0, 0.0].into(), 0.75, RED);
        if let Some(row) = self.inspected() {
            draw::ring(&canvas, row.position, 0.55, WHITE);
        }
    }

    fn open(&mut self, file: &TextFile) -> Result<()> {
        self.queries[FILE] = Query::from_ron(&file.name, &file.text)?;
        self.chosen = FILE;
        Ok(self.ask()?)
    }
}
