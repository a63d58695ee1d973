//! Stage 2: the tops of spans on which one agent size can stand, and their neighbours.
//!
//! One pass tests slope, headroom, steps and ledges and links each floor to its four neighbours.
//! Morphological erosion then removes the floors on which the agent's whole disc does not fit.

use super::voxels::{NO_SPAN, Voxels};
use crate::settings::Size;
use crate::xz::{max, min};

/// Indices into a floor's neighbours, in the order of [`SIDES`](crate::convex::SIDES).
pub(super) const WEST: usize = 0;
pub(super) const SOUTH: usize = 1;
pub(super) const EAST: usize = 2;
pub(super) const NORTH: usize = 3;

/// The floors of one agent size. Both lists are indexed like the spans.
#[derive(Debug, Default)]
pub(super) struct Floors {
    /// The span that the agent steps onto on each side, or [`NO_SPAN`].
    pub neighbours: Vec<[u32; 4]>,
    pub is_walkable: Vec<bool>,
    scratch: Vec<bool>,
}

impl Floors {
    /// Finds the floors of agent size `agent`, without regard to its radius.
    pub fn find(&mut self, voxels: &Voxels, size: &Size, agent: usize) {
        let spans = &voxels.spans[..];
        self.neighbours.clear();
        self.neighbours.resize(spans.len(), [NO_SPAN; 4]);
        self.is_walkable.clear();
        self.is_walkable.resize(spans.len(), false);

        // Two steps in a row that add up to more than one climb are a slope, and must not be steeper
        // than one. Half a cell's rise is added because floors are sampled at the centre of a cell and
        // steep triangles at their top.
        let max_spread = max(size.step, 2.0 * size.rise) + 0.5 * size.rise;
        let width = voxels.window.width();
        for row in 1..voxels.window.depth().saturating_sub(1) {
            for column in row * width + 1..(row + 1) * width - 1 {
                let mut index = column;
                loop {
                    let span = &spans[index];
                    if span.has_floor_for(agent)
                        && span.top - span.floor <= size.step
                        && voxels.ceiling(span) >= span.top + size.headroom
                    {
                        let sides = [column - 1, column - width, column + 1, column + width];
                        let spread = self.link(voxels, size, index, sides);
                        self.is_walkable[index] = spread <= max_spread;
                    }
                    if span.next == NO_SPAN {
                        break;
                    }
                    index = span.next as usize;
                }
            }
        }
    }

    /// Links a floor to the columns beside it. Returns the spread of the linked floors' heights,
    /// which is infinite at a ledge.
    #[inline(always)]
    fn link(&mut self, voxels: &Voxels, size: &Size, index: usize, sides: [usize; 4]) -> f32 {
        let y = voxels.spans[index].top;
        let ceiling = voxels.ceiling(&voxels.spans[index]);
        let head = y + size.headroom;
        let mut low = y;
        let mut high = y;
        let mut neighbours = [NO_SPAN; 4];
        for (neighbour, mut other) in neighbours.iter_mut().zip(sides) {
            let mut span = &voxels.spans[other];
            if span.bottom >= head {
                return f32::INFINITY;
            }
            // The only span that can be stepped onto is the highest that starts below the head.
            while span.next != NO_SPAN && voxels.spans[span.next as usize].bottom < head {
                other = span.next as usize;
                span = &voxels.spans[other];
            }
            if y - span.top > size.step {
                return f32::INFINITY;
            }
            if span.top - y <= size.step && ceiling >= span.top + size.headroom {
                *neighbour = other as u32;
                low = min(low, span.top);
                high = max(high, span.top);
            }
        }
        self.neighbours[index] = neighbours;
        high - low
    }

    /// Keeps the floors around which a disc of `diameter` cells is walkable. If the diameter is even,
    /// the disc's centre is the floor's corner towards +x and +z.
    ///
    /// The disc is an octagon, built as the Minkowski sum of crosses, which add two cells to its
    /// width, and 2 × 2 blocks, which add one. Each adds √2 along a diagonal.
    pub fn erode(&mut self, diameter: i32) {
        // A diagonal passage needs 1.5 elements more than the octagon has: one for the width of a
        // cell, and a half for its floors to be connected through their sides.
        let elements = libm::ceilf(diameter as f32 * std::f32::consts::FRAC_1_SQRT_2 - 1.5) as i32;
        let elements = elements.clamp(diameter / 2, diameter - 1);
        let crosses = diameter - 1 - elements;
        for _ in 0..crosses {
            self.require([WEST, SOUTH, EAST, NORTH]);
        }
        // Blocks alternate in direction, so that their shifts of half a cell cancel.
        for block in 0..elements - crosses {
            for side in if block % 2 == 0 { [EAST, NORTH] } else { [WEST, SOUTH] } {
                self.require([side]);
            }
        }
    }

    /// Keeps the floors whose neighbours on all of `sides` are walkable.
    #[inline]
    fn require<const N: usize>(&mut self, sides: [usize; N]) {
        let before = &self.is_walkable[..];
        self.scratch.clear();
        self.scratch.extend(before.iter().zip(&self.neighbours).map(|(&is_walkable, around)| {
            is_walkable && sides.iter().fold(true, |all, &side| all & before[around[side] as usize])
        }));
        std::mem::swap(&mut self.is_walkable, &mut self.scratch);
    }
}
