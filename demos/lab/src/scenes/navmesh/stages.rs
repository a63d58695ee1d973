//! Draws the stages of a bake.

use ai_navmesh::nalgebra::Vector3;
use ai_navmesh::{Bounds, Filter, FloorKind, NavMesh, Point, Position, Stages};
use shell::egui::Color32;
use shell::theme::rgb;

use super::raster::{Raster, Surface};
use super::world::centre;
use crate::colours::{self, BLUE, GOLD, GREEN, ORANGE, PURPLE, RED, TEAL, WHITE};

pub const REACHABLE: Color32 = rgb(0x2a7da6);
pub const UNREACHABLE: Color32 = rgb(0x6d55a0);

/// What is drawn on the level.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Level,
    Voxels,
    Floors,
    Regions,
    Contours,
    Triangles,
    Polygons,
}

/// Each stage in the order of the bake, with its name and what it does.
pub const STAGES: [(Stage, &str, &str); 7] = [
    (Stage::Level, "Level", "The input: any triangles, with y up."),
    (Stage::Voxels, "Voxels", "The triangles become columns of solid spans."),
    (Stage::Floors, "Floors", "The top of each span is tested against the agent."),
    (Stage::Regions, "Regions", "Walkable cells form regions, each in its own colour."),
    (Stage::Contours, "Contours", "Outlines are traced (white) and simplified (green)."),
    (Stage::Triangles, "Triangles", "The simplified outlines are triangulated."),
    (Stage::Polygons, "Polygons", "Triangles merge into convex polygons."),
];

/// The colours of [`Stage::Floors`].
pub const FLOOR_KINDS: [(FloorKind, Color32, &str); 6] = [
    (FloorKind::Region(0), GREEN, "walkable"),
    (FloorKind::Unwalkable, RED, "too steep"),
    (FloorKind::LowCeiling, PURPLE, "low ceiling"),
    (FloorKind::Ledge, ORANGE, "ledge"),
    (FloorKind::Eroded, GOLD, "within the radius"),
    (FloorKind::Discarded, TEAL, "enclosed or tiny"),
];

fn outline(raster: &mut Raster, corners: &[Point], colour: Color32) {
    for (index, &corner) in corners.iter().enumerate() {
        raster.line([corner, corners[(index + 1) % corners.len()]], 1.0, colour);
    }
}

/// Draws one of the stages between the level and the polygons.
pub fn draw_tile(raster: &mut Raster, tile: &Stages, stage: Stage) {
    match stage {
        Stage::Level | Stage::Polygons => {}
        Stage::Voxels => {
            for &span in &tile.voxels {
                // A chequered pattern shows the size of the cells.
                let cell = |at: f32| libm::floorf(at / tile.cell_size + 0.25) as i64;
                let is_odd = (cell(span.min.x) + cell(span.min.z)) & 1 == 1;
                raster.cuboid(span, if is_odd { BLUE } else { rgb(0x4aa5cc) }, Surface::Solid);
            }
        }
        Stage::Floors | Stage::Regions => {
            let half = Vector3::new(0.5, 0.0, 0.5) * tile.cell_size;
            for floor in &tile.floors {
                let colour = match (floor.kind, stage) {
                    (FloorKind::Region(number), Stage::Regions) => colours::series(number as usize),
                    (_, Stage::Regions) => continue,
                    (kind, _) => {
                        FLOOR_KINDS.iter().find(|it| it.0 == kind).map_or(GREEN, |it| it.1)
                    }
                };
                let cell = Bounds { min: floor.center - half, max: floor.center + half };
                raster.cuboid(cell, colour, Surface::Marking);
            }
        }
        Stage::Contours => {
            for (contours, colour) in [(&tile.raw_contours, WHITE), (&tile.contours, GREEN)] {
                for contour in contours {
                    outline(raster, contour, colour);
                }
            }
        }
        Stage::Triangles => {
            for triangle in &tile.triangles {
                outline(raster, triangle, GREEN);
            }
        }
    }
}

/// Draws polygons in pieces that follow the ground, which may be uneven between their corners.
struct Drape<'a> {
    mesh: &'a NavMesh,
    raster: &'a mut Raster,
    /// The length of the longest piece.
    step: f32,
}

impl Drape<'_> {
    /// The point on the ground half way along an edge, unless the edge is short enough.
    fn split(&self, from: Point, to: Point) -> Option<Point> {
        ((to - from).xz().norm() > self.step).then(|| {
            let mut middle = from + (to - from) * 0.5;
            middle.y = self.mesh.height(middle, &Filter::default()).unwrap_or(middle.y);
            middle
        })
    }

    fn triangle(&mut self, mut corners: [Point; 3], colour: Color32) {
        let length = |from: Point, to: Point| (to - from).xz().norm_squared();
        // Turns the longest edge to the front.
        for _ in 0..2 {
            let [a, b, c] = corners;
            if length(a, b) < length(b, c).max(length(c, a)) {
                corners = [b, c, a];
            }
        }
        let [a, b, c] = corners;
        if let Some(middle) = self.split(a, b) {
            self.triangle([a, middle, c], colour);
            self.triangle([middle, b, c], colour);
        } else {
            self.raster.triangle(corners, colour, Surface::Marking);
        }
    }

    fn line(&mut self, from: Point, to: Point) {
        if let Some(middle) = self.split(from, to) {
            self.line(from, middle);
            self.line(middle, to);
        } else {
            self.raster.line([from, to], 1.0, BLUE);
        }
    }
}

/// Draws the finished mesh, coloured by whether it can be reached from `start`.
pub fn draw_polygons(raster: &mut Raster, mesh: &NavMesh, start: Option<Position>) {
    let Bounds { min, max } = mesh.bounds();
    let mut drape = Drape { mesh, raster, step: ((max - min).norm() / 120.0).max(1.5) };
    for polygon in mesh.polygons(0) {
        let middle = centre(&polygon.corners);
        let ends = start.zip(mesh.nearest(middle, f32::INFINITY, &Filter::default()));
        let is_reachable = ends.is_some_and(|(from, to)| mesh.is_reachable(from, to));
        let colour = if is_reachable { REACHABLE } else { UNREACHABLE };
        // Exactly on an edge, the height may be that of the storey below, so corners move inward.
        let corner = |index: usize| {
            let corner = polygon.corners[index % polygon.corners.len()];
            corner + (middle - corner) * 0.002
        };
        for index in 2..polygon.corners.len() {
            drape.triangle([corner(0), corner(index), corner(index - 1)], colour);
        }
        for index in 0..polygon.corners.len() {
            drape.line(corner(index), corner(index + 1));
        }
    }
}
