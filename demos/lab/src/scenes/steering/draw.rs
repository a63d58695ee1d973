//! Bodies, forces and obstacles, in world units.

use std::ops::RangeInclusive;

use ai_steering::vector::perpendicular;
use ai_steering::{Obstacles, Point, Shape, Vector};
use shell::egui::{self, Color32, Stroke, Ui};
use shell::theme::rgb;

use crate::canvas::Canvas;

pub const STONE: Color32 = rgb(0x3a4759);

pub fn slider(ui: &mut Ui, value: &mut f32, range: RangeInclusive<f32>, name: &str) -> bool {
    ui.add(egui::Slider::new(value, range).text(name).max_decimals(2)).changed()
}

fn pixels(canvas: &Canvas, length: f32) -> f32 {
    canvas.at([length, 0.0]).x - canvas.at([0.0, 0.0]).x
}

pub fn disc(canvas: &Canvas, centre: Point, radius: f32, colour: Color32) {
    canvas.painter.circle_filled(canvas.at(centre), pixels(canvas, radius), colour);
}

pub fn ring(canvas: &Canvas, centre: Point, radius: f32, colour: Color32) {
    canvas.painter.circle_stroke(canvas.at(centre), pixels(canvas, radius), (1.2, colour));
}

pub fn line(canvas: &Canvas, points: impl IntoIterator<Item = Point>, colour: Color32) {
    canvas.painter.line(points.into_iter().map(|at| canvas.at(at)).collect(), (1.5, colour));
}

pub fn arrow(canvas: &Canvas, from: Point, vector: Vector, colour: Color32) {
    let (start, end) = (canvas.at(from), canvas.at(from + vector));
    if start.distance(end) > 2.0 {
        canvas.painter.arrow(start, end - start, Stroke::new(1.8, colour));
    }
}

/// A triangle that points along the unit vector `forward`.
pub fn dart(canvas: &Canvas, at: Point, forward: Vector, size: f32, colour: Color32) {
    let side = perpendicular(forward);
    let corners = [forward, side * 0.6 - forward * 0.7, side * -0.6 - forward * 0.7];
    let corners = corners.map(|corner| canvas.at(at + corner * size));
    canvas.painter.add(egui::Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
}

pub fn obstacles(canvas: &Canvas, obstacles: &Obstacles) {
    for shape in obstacles.shapes() {
        match shape {
            &Shape::Circle { centre, radius } => disc(canvas, centre.into(), radius, STONE),
            Shape::Polygon(points) => {
                let points = points.iter().map(|&at| canvas.at(at)).collect();
                canvas.painter.add(egui::Shape::closed_line(points, (3.0, STONE)));
            }
            Shape::Wall(points) => line(canvas, points.iter().map(|&at| at.into()), STONE),
        }
    }
}
