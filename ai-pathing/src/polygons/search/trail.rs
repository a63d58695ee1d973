//! Turning the places that a search passed into the path that the caller gets.

use crate::polygons::exact::{Spot, distance, side};
use crate::polygons::{Point, Scene};
use crate::{Crossing, Path};

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Corner(Spot),
    /// To the entrance of one of the scene's passages, and through it.
    Passage(usize),
    /// The end, with the point that the caller gave for it.
    Target(Spot, Point),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    /// What follows the start.
    pub steps: Vec<Step>,
    points: Vec<Point>,
    /// For each point: its spot, and the cost to there on the lattice.
    marks: Vec<(Spot, f64)>,
    links: Vec<Crossing>,
}

impl Trail {
    /// The path from a start through `steps`, less the corners at which it does not turn. Its cost is
    /// summed from those that remain, so it has the same bits however the path was found.
    pub fn path(&mut self, scene: &Scene, start: Spot, start_point: Point) -> Path<'_, Point> {
        let frame = &scene.world.frame;
        self.points.clear();
        self.marks.clear();
        self.links.clear();
        self.points.push(start_point);
        self.marks.push((start, 0.0));
        for index in 0..self.steps.len() {
            match self.steps[index] {
                Step::Corner(spot) => self.walk_to(spot, frame.point(spot)),
                Step::Target(spot, point) => self.walk_to(spot, point),
                Step::Passage(passage) => {
                    let passage = &scene.passages.list[passage];
                    self.walk_to(passage.places[0].spot, passage.points[0]);
                    self.links.push(Crossing { leg: self.points.len() - 1, link: passage.id });
                    self.points.push(passage.points[1]);
                    self.marks.push((passage.places[1].spot, self.cost() + passage.cost));
                }
            }
        }
        Path { points: &self.points, cost: self.cost() / frame.scale, links: &self.links }
    }

    fn cost(&self) -> f64 {
        self.marks.last().map_or(0.0, |last| last.1)
    }

    fn walk_to(&mut self, spot: Spot, point: Point) {
        if self.points.last() == Some(&point) {
            return;
        }
        let first_walked = self.links.last().map_or(0, |crossing| crossing.leg + 1);
        if let [.., before, last] = self.marks[first_walked..]
            && side(before.0, last.0, spot) == 0
        {
            self.points.pop();
            self.marks.pop();
        }
        let (from, cost) = self.marks[self.marks.len() - 1];
        self.points.push(point);
        self.marks.push((spot, cost + distance(from, spot)));
    }
}
