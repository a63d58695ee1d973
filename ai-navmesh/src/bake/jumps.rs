//! Generating links that drop off ledges and jump over gaps.
//!
//! From points along each wall of the mesh, a probe moves straight outward through the voxels, as wide
//! and as tall as the agent. Once the ground has fallen away under the probe, the first walkable floor
//! below is a drop, and the first at the probe's own level is a jump.

use super::floors::Floors;
use super::voxels::Voxels;
use crate::convex::{WALL, cyclic_pairs};
use crate::settings::{Grid, Size};
use crate::tile::{Jump, Surface};
use crate::xz::{Xz, floor};
use crate::{DROP, JUMP, Point};

/// The farthest from a ledge or wall that the mesh ends: the radius, and what voxels and
/// simplification add to it.
fn margin(size: &Size) -> f32 {
    size.agent.radius + 3.0 * size.cell_size
}

/// How far a generated link can reach from its start, or 0 if none are generated.
pub(super) fn reach(grid: &Grid, size: &Size) -> f32 {
    let settings = &grid.settings;
    if settings.max_drop == 0.0 && settings.max_jump == 0.0 {
        return 0.0;
    }
    2.0 * margin(size) + settings.max_jump
}

pub(super) struct Prober<'a> {
    pub grid: &'a Grid,
    pub size: &'a Size,
    pub voxels: &'a Voxels,
    pub floors: &'a Floors,
}

impl Prober<'_> {
    /// Adds the links that start at the walls of a surface.
    pub fn generate(&self, surface: &mut Surface) {
        if reach(self.grid, self.size) == 0.0 {
            return;
        }
        // About one link for each two agent widths: a path's detour to the nearest is then small.
        let spacing = 2.0 * self.size.diameter.max(4) as f32 * self.size.cell_size;
        for face in &surface.faces.list {
            let edges = cyclic_pairs(surface.faces.ring(face));
            for (from, to) in edges.filter(|(from, _)| from.line == WALL) {
                let outward = (from.at - to.at).left().unit();
                let count = libm::ceilf(from.at.distance(to.at) / spacing);
                for index in 0..count as u32 {
                    let at = from.at.lerp(to.at, (index as f32 + 0.5) / count);
                    let start = at.at_height(face.ground.height_at(at, &surface.maps));
                    self.probe(start, outward, &mut surface.jumps);
                }
            }
        }
    }

    fn probe(&self, start: Point, direction: Xz, jumps: &mut Vec<Jump>) {
        let size = self.size;
        let settings = &self.grid.settings;
        let stride = 0.5 * size.cell_size;
        let side = direction.left() * (size.agent.radius - size.cell_size).max(0.0);
        // The distance covered with no ground underfoot.
        let mut gap = 0.0;
        let mut has_dropped = false;
        for step in 1..=(reach(self.grid, size) / stride) as u32 {
            let at = Xz::of(start) + direction * (step as f32 * stride);
            if [at, at + side, at - side].iter().any(|&point| self.is_blocked(point, start.y)) {
                return;
            }
            let spans = self.voxels.column(self.cell(at));
            let below = spans.take_while(|(_, span)| span.top <= start.y + size.step).last();
            let fall = below.map_or(f32::INFINITY, |(_, span)| start.y - span.top);
            let is_walkable = below.is_some_and(|(index, _)| self.floors.is_walkable[index]);
            let to = at.at_height(start.y - fall);
            if fall > size.step {
                if is_walkable && !has_dropped && fall <= settings.max_drop && gap <= margin(size) {
                    jumps.push(Jump { from: start, to, area: DROP });
                    has_dropped = true;
                }
                gap += stride;
            } else if is_walkable && gap > 0.0 {
                // Conservative rasterisation narrows a gap by one cell on average.
                if gap + stride <= settings.max_jump {
                    jumps.push(Jump { from: start, to, area: JUMP });
                }
                return;
            } else if gap == 0.0 && step as f32 * stride > margin(size) {
                return;
            }
        }
    }

    fn cell(&self, point: Xz) -> [i32; 2] {
        let at = (point - self.grid.origin) * (1.0 / self.grid.cell_size);
        [floor(at.x), floor(at.z)]
    }

    /// Whether anything is in the way of an agent whose feet are at height `y`.
    fn is_blocked(&self, point: Xz, y: f32) -> bool {
        let mut spans = self.voxels.column(self.cell(point));
        spans.any(|(_, span)| span.top > y + self.size.step && span.bottom < y + self.size.headroom)
    }
}
