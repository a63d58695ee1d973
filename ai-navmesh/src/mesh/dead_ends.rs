//! Finding the dead ends of a tile, which a search need not enter unless its goal is inside.
//!
//! A dead end is a set of polygons that is joined to the rest only through one polygon. A path that
//! entered it would have to come back into that convex polygon, and so could not be the shortest. They
//! are found as articulation points are (Hopcroft and Tarjan, 1973): a depth-first search numbers the
//! polygons, which makes each dead end a range of numbers.

use super::connect::{Polygon, Portal};

/// A range of depth-first numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbers {
    first: u32,
    /// The last number, less the first.
    span: u32,
}

impl Numbers {
    pub const ALL: Self = Self { first: 0, span: u32::MAX };

    /// A number that is in no dead end.
    pub const OUTSIDE: u32 = 0;

    #[inline]
    fn contains(self, number: u32) -> bool {
        number.wrapping_sub(self.first) <= self.span
    }

    /// Whether two ranges share a number.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.contains(other.first) | other.contains(self.first)
    }

    pub fn only(number: u32) -> Self {
        Self { first: number, span: 0 }
    }
}

/// Numbers the polygons of the tile in `slot`, and marks each portal into a dead end with its range.
pub(super) fn mark(slot: u32, polygons: &mut [Polygon], portals: &mut [Portal]) {
    // The lowest number that each polygon's subtree has a portal to. Other tiles count as `OUTSIDE`.
    let mut lowest = vec![u32::MAX; polygons.len()];
    for (lowest, polygon) in lowest.iter_mut().zip(&*polygons) {
        if portals[polygon.portals()].iter().any(|portal| portal.neighbour.slot != slot) {
            *lowest = Numbers::OUTSIDE;
        }
    }
    // A search must start at the border if it can, or it would miss the dead end that it starts in.
    let on_border = Vec::from_iter((0..polygons.len()).filter(|&i| lowest[i] == Numbers::OUTSIDE));
    let mut last_number = Numbers::OUTSIDE;
    let mut stack = Vec::new();
    for root in on_border.into_iter().chain(0..polygons.len()) {
        let mut entering = Some(root).filter(|&root| polygons[root].number == Numbers::OUTSIDE);
        loop {
            if let Some(index) = entering.take() {
                last_number += 1;
                polygons[index].number = last_number;
                stack.push((index, polygons[index].portals()));
            }
            let Some((index, unexplored)) = stack.last_mut() else { break };
            let index = *index;
            if let Some(portal) = unexplored.next() {
                let neighbour = portals[portal].neighbour;
                if neighbour.slot == slot {
                    match polygons[neighbour.index as usize].number {
                        Numbers::OUTSIDE => entering = Some(neighbour.index as usize),
                        number => lowest[index] = lowest[index].min(number),
                    }
                }
                continue;
            }
            stack.pop();
            let Some(&(parent, _)) = stack.last() else { break };
            lowest[parent] = lowest[parent].min(lowest[index]);
            if lowest[index] >= polygons[parent].number {
                let first = polygons[index].number;
                let dead_end = Numbers { first, span: last_number - first };
                for portal in &mut portals[polygons[parent].portals()] {
                    let neighbour = portal.neighbour;
                    if neighbour.slot == slot
                        && dead_end.contains(polygons[neighbour.index as usize].number)
                    {
                        portal.leads_to = dead_end;
                    }
                }
            }
        }
    }
}
