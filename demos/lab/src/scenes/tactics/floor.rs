//! The floor plan that the scenes share, and the units that walk on it.

use std::f32::consts::TAU;

use ai_steering::vector::{at_angle, limit};
use ai_steering::{Point, Vector};
use ai_tactics::{Distances, Error, Grid, Space, VisibilityPolygon};
use shell::egui::{self, Color32, Mesh, Rect, TextureHandle, Ui};
use shell::theme::rgb;

use super::super::steering::draw;
use crate::canvas::Canvas;

const WIDTH: usize = 48;
const HEIGHT: usize = 26;
/// The colour of an empty cell.
pub const EMPTY: Color32 = rgb(0x111823);

/// The column, row, width and height of each wall, in cells.
const WALLS: [[u8; 4]; 16] = [
    [12, 0, 1, 4],
    [12, 7, 1, 4],
    [0, 10, 5, 1],
    [8, 10, 4, 1],
    [20, 5, 8, 1],
    [19, 11, 2, 3],
    [27, 12, 2, 2],
    [35, 0, 1, 8],
    [35, 11, 1, 5],
    [36, 15, 5, 1],
    [44, 15, 4, 1],
    [40, 5, 3, 2],
    [7, 16, 3, 3],
    [16, 19, 1, 7],
    [23, 19, 7, 1],
    [37, 20, 2, 2],
];

pub struct Floor {
    pub grid: Grid,
    outline: Vec<[Point; 2]>,
    texture: Option<TextureHandle>,
}

impl Floor {
    pub fn new() -> Result<Self, Error> {
        let mut grid = Grid::new(WIDTH, HEIGHT)?;
        for wall in WALLS {
            let [left, top, width, height] = wall.map(i32::from);
            for cell in 0..width * height {
                grid.set_open([left + cell % width, top + cell / width], false);
            }
        }
        Ok(Self { outline: grid.outline(), grid, texture: None })
    }

    pub fn canvas(ui: &mut Ui) -> Canvas {
        Canvas::new(ui, Rect::from_x_y_ranges(0.0..=WIDTH as f32, 0.0..=HEIGHT as f32))
    }

    /// The point that a mouse button is held on, unless it is in a wall.
    pub fn held(&self, canvas: &Canvas) -> Option<Point> {
        canvas.held().map(Point::from).filter(|&point| self.grid.place_at(point).is_some())
    }

    /// Draws the walls, and each open cell in the colour that `colour_at` gives for its centre.
    pub fn draw(&mut self, canvas: &Canvas, colour_at: &dyn Fn(&Grid, Point) -> Color32) {
        let grid = &self.grid;
        let colour = |place| match grid.position(place) {
            Some(centre) if grid.is_place_open(place) => colour_at(grid, centre),
            _ => crate::colours::WALL,
        };
        let pixels = (0..grid.place_count()).map(colour).collect();
        canvas.picture(&mut self.texture, [WIDTH, HEIGHT], pixels);
    }

    /// Draws a vision cone, clipped by the walls.
    pub fn draw_cone(&self, canvas: &Canvas, unit: &Unit, angle: f32, range: f32, colour: Color32) {
        let mut polygon = VisibilityPolygon::new();
        polygon.compute(unit.position, unit.facing(), angle, range, self.outline.iter().copied());
        let mut mesh = Mesh::default();
        for corner in polygon.triangles().flatten() {
            mesh.indices.push(mesh.vertices.len() as u32);
            mesh.colored_vertex(canvas.at(corner), colour);
        }
        canvas.painter.add(egui::Shape::mesh(mesh));
    }
}

/// Walks to its goal, round the walls.
pub struct Unit {
    pub position: Point,
    pub goal: Point,
    /// In radians.
    heading: f32,
    /// The path distance from each cell to the goal.
    distances: Distances,
}

impl Unit {
    pub fn new(position: [f32; 2]) -> Self {
        let position = Point::from(position);
        Self { position, goal: position, heading: 0.0, distances: Distances::new() }
    }

    pub fn facing(&self) -> Vector {
        at_angle(self.heading)
    }

    pub fn has_arrived(&self) -> bool {
        (self.goal - self.position).norm() < 0.3
    }

    pub fn go_to(&mut self, grid: &Grid, goal: Point) {
        if grid.place_at(goal) != grid.place_at(self.goal) {
            self.distances.flood(grid, goal, 200.0);
        }
        self.goal = goal;
    }

    pub fn walk(&mut self, grid: &Grid, speed: f32, dt: f32) {
        /// In radians a second.
        const TURN_RATE: f32 = 4.0;
        let Some(place) = grid.place_at(self.position).filter(|_| !self.has_arrived()) else {
            return;
        };
        let mut aim = self.goal;
        if !grid.line_of_sight(self.position, aim) {
            let mut shortest = f32::INFINITY;
            grid.visit_neighbours(place, |next, length| {
                if let Some(centre) = grid.position(next)
                    && let Some(rest) = self.distances.to(grid, centre)
                    && length + rest < shortest
                {
                    shortest = length + rest;
                    aim = centre;
                }
            });
        }
        let step = limit(aim - self.position, speed * dt);
        let turn = libm::atan2f(step.y, step.x) - self.heading;
        let turn = turn - TAU * (turn / TAU).round();
        self.heading += turn.clamp(-TURN_RATE * dt, TURN_RATE * dt);
        // A line that grazes a corner could otherwise end inside the wall, by rounding.
        if grid.place_at(self.position + step).is_some() {
            self.position += step;
        }
    }

    pub fn draw(&self, canvas: &Canvas, colour: Color32) {
        draw::disc(canvas, self.position, 0.7, crate::colours::GROUND);
        draw::dart(canvas, self.position, self.facing(), 0.6, colour);
    }
}
