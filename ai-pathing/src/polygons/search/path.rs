//! Building the caller's path from the points that a search passed.

use crate::polygons::lattice::{LatticePoint, distance, orient};
use crate::polygons::{Point, Scene};
use crate::{Crossing, Path};

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Corner(LatticePoint),
    /// To the entrance of one of the scene's link edges, and across it.
    LinkEdge(usize),
    /// The end, with the point that the caller gave for it.
    Target(LatticePoint, Point),
}

/// A point of the path on the lattice, and the cost up to it in lattice units.
#[derive(Clone, Copy, Debug)]
struct Waypoint {
    at: LatticePoint,
    cost: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PathBuffer {
    /// What follows the start.
    pub steps: Vec<Step>,
    points: Vec<Point>,
    /// Parallel to `points`.
    waypoints: Vec<Waypoint>,
    links: Vec<Crossing>,
}

impl PathBuffer {
    /// The path from a start through `steps`, without the corners at which it does not turn. Its
    /// cost is summed from the remaining corners, so it has the same bits whichever algorithm found
    /// it.
    pub fn build(
        &mut self,
        scene: &Scene,
        start: LatticePoint,
        start_point: Point,
    ) -> Path<'_, Point> {
        let frame = &scene.geometry.frame;
        self.points.clear();
        self.waypoints.clear();
        self.links.clear();
        self.points.push(start_point);
        self.waypoints.push(Waypoint { at: start, cost: 0.0 });
        for index in 0..self.steps.len() {
            match self.steps[index] {
                Step::Corner(coords) => self.walk_to(coords, frame.world_point(coords)),
                Step::Target(coords, point) => self.walk_to(coords, point),
                Step::LinkEdge(edge) => {
                    let edge = &scene.link_edges.list[edge];
                    self.walk_to(edge.locations[0].coords, edge.points[0]);
                    self.links.push(Crossing { leg: self.points.len() - 1, link: edge.id });
                    self.points.push(edge.points[1]);
                    let cost = self.cost() + edge.cost;
                    self.waypoints.push(Waypoint { at: edge.locations[1].coords, cost });
                }
            }
        }
        Path { points: &self.points, cost: self.cost() / frame.scale, links: &self.links }
    }

    fn cost(&self) -> f64 {
        self.waypoints.last().map_or(0.0, |last| last.cost)
    }

    fn walk_to(&mut self, coords: LatticePoint, point: Point) {
        if self.points.last() == Some(&point) {
            return;
        }
        let first_walked = self.links.last().map_or(0, |crossing| crossing.leg + 1);
        if let [.., before, last] = self.waypoints[first_walked..]
            && orient(before.at, last.at, coords) == 0
        {
            self.points.pop();
            self.waypoints.pop();
        }
        let last = self.waypoints[self.waypoints.len() - 1];
        self.points.push(point);
        self.waypoints.push(Waypoint { at: coords, cost: last.cost + distance(last.at, coords) });
    }
}
