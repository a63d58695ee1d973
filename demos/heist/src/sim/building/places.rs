//! The places where somebody can stand, and the steps between them. Guards search this graph.

use ai_tactics::Places;
use serde::{Deserialize, Serialize};

use super::{Area, Building, STOREYS, Voxels, floor_of, storey_of};
use crate::sim::{Point, Vector};

/// The distance between neighbouring places on open floor.
const SPACING: f32 = 1.5;
/// Places are joined up to this distance, which is a little more than a diagonal.
const REACH: f32 = 2.2;

ai_fsm::names! {
    /// The kinds of place in which a thief can hide. Each game has another building, so the guards
    /// learn these and not positions.
    #[derive(Serialize, Deserialize)]
    pub enum Hideout {
        /// Beside a showcase, a planter or a pedestal.
        LowCover,
        /// In the corner of a room.
        Corner,
        /// Beside a wall, a shelf or a pillar.
        Wall,
        /// On the stairs.
        Stairs,
        /// With nothing near.
        Open,
    }
}

impl Building {
    /// A graph of places that covers the building. The `voxels` must not hold its doors yet.
    ///
    /// # Errors
    /// If the building is too large for `ai-tactics`, which the limit on guards prevents.
    pub fn places(&self, voxels: &Voxels) -> Result<Places<3>, ai_tactics::Error> {
        let mut points = Vec::new();
        let mut edges = Vec::new();
        for shortcut in &self.shortcuts {
            edges.extend(shortcut.is_ladder.then_some([points.len(), points.len() + 1]));
            points.extend([shortcut.top, shortcut.bottom]);
        }
        for &[foot, head] in &self.flights {
            edges.extend((0..4).map(|step| [points.len() + step, points.len() + step + 1]));
            points.extend([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| foot + (head - foot) * share));
        }
        for opening in self.doors.iter().chain(&self.arches) {
            points.extend(
                [-0.9, 0.0, 0.9].map(|offset| opening.centre() + opening.normal() * offset),
            );
        }
        let [columns, rows] = self.size.map(|side| (side / SPACING) as usize);
        for storey in 0..STOREYS {
            for index in 0..columns * rows {
                let [x, z] =
                    [index % columns, index / columns].map(|step| 1.0 + step as f32 * SPACING);
                // A lattice point moves by half a metre if that takes it out of a wall or furniture.
                let shifts = [[0.0, 0.0], [0.5, 0.0], [-0.5, 0.0], [0.0, 0.5], [0.0, -0.5]];
                let candidates =
                    shifts.map(|[dx, dz]| Point::new(x + dx, floor_of(storey), z + dz));
                points.extend(
                    candidates
                        .into_iter()
                        .find(|&it| voxels.is_open_floor(Area::around(it, 0.45), it.y)),
                );
            }
        }
        let mut places = Places::new(points, edges)?;
        places.connect_within(REACH, |from, to| can_walk(from, to, voxels))?;
        for shortcut in 0..self.shortcuts.len() {
            places.add_one_way_edge(2 * shortcut, 2 * shortcut + 1)?;
        }
        Ok(places)
    }
}

fn can_walk(from: Point, to: Point, voxels: &Voxels) -> bool {
    let is_open = |step: u8| {
        let point = from + (to - from) * (f32::from(step) / 6.0);
        voxels.is_open_floor(Area::around(point, 0.2), point.y)
    };
    from.y == to.y && (1..6).all(is_open)
}

impl Hideout {
    /// The kind of place that a point is.
    pub fn at(point: Point, voxels: &Voxels) -> Self {
        if (point.y - floor_of(storey_of(point))).abs() > 0.4 {
            return Self::Stairs;
        }
        let is_blocked = |direction: Vector, height: f32| {
            let from = point + Vector::y() * height;
            !voxels.is_clear(from, from + direction * 1.2)
        };
        let sides = [Vector::x(), -Vector::x(), Vector::z(), -Vector::z()];
        let walls = sides.map(|side| is_blocked(side, 1.6));
        if sides.iter().zip(walls).any(|(&side, is_wall)| !is_wall && is_blocked(side, 0.7)) {
            Self::LowCover
        } else if (walls[0] || walls[1]) && (walls[2] || walls[3]) {
            Self::Corner
        } else if walls.contains(&true) {
            Self::Wall
        } else {
            Self::Open
        }
    }
}
