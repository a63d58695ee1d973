//! Choosing the portals on the border between two clusters.
//!
//! Every run of open cells on a border gets a portal, which makes the search complete. Long runs
//! get several, and cheap terrain such as a road gets its portal first. The choice depends only on
//! the border and the cells beside it, so both clusters choose the same portals.

use nalgebra::Vector2;

use super::layout::CLUSTER_SIZE;
use super::sweep::CostTable;
use crate::grid::Cell;

const LONGEST: usize = CLUSTER_SIZE as usize + 1;
/// The most cells of uniform terrain that one portal serves, which gives three portals on a whole
/// border. Four take 50% longer to search, for paths that are 0.1% cheaper.
const SPACING: usize = 11;
/// A cell needs no portal if walking to an existing one costs at most this many times as much as
/// crossing the border there.
const COVER: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct Candidate {
    /// The mean cost of crossing the border here. Infinite if a wall is beside the border.
    crossing_cost: f32,
    /// The length of its run of cells with equal costs.
    stretch: usize,
    offset: usize,
}

/// Calls `found` with the portals on the border of `length` cells that starts at `first` and runs
/// `along`.
pub(super) fn choose(
    terrain: &CostTable,
    first: Cell,
    along: Vector2<i32>,
    length: usize,
    mut found: impl FnMut(Cell),
) {
    let cell = |offset: usize| first + along * offset as i32;
    let cost = |offset: usize| terrain.cost(cell(offset));
    let crossing_cost = |offset: usize| {
        let beside =
            terrain.cost(cell(offset) - along.yx()) + terrain.cost(cell(offset) + along.yx());
        0.5 * cost(offset) + 0.25 * beside
    };
    // Spread candidates evenly over each run of equal cells.
    let mut candidates = [Candidate::default(); LONGEST];
    let mut count = 0;
    let mut start = 0;
    while start < length {
        let is_alike = |&offset: &usize| {
            cost(offset) == cost(start) && crossing_cost(offset) == crossing_cost(start)
        };
        let stretch = (start..length).take_while(is_alike).count();
        let shares = if cost(start).is_finite() { stretch.div_ceil(SPACING) } else { 0 };
        for share in 0..shares {
            let offset = start + (2 * share + 1) * stretch / (2 * shares);
            candidates[count] = Candidate { crossing_cost: crossing_cost(start), stretch, offset };
            count += 1;
        }
        start += stretch;
    }
    let candidates = &mut candidates[..count];
    candidates.sort_unstable_by_key(|c| (c.crossing_cost.to_bits(), LONGEST - c.stretch, c.offset));

    // Accept candidates greedily, cheapest first. This is the cost along the border to the nearest
    // portal so far.
    let mut to_portal = [f32::INFINITY; LONGEST];
    for &mut Candidate { crossing_cost, offset, .. } in candidates {
        let unit = if crossing_cost.is_finite() { crossing_cost } else { cost(offset) };
        if to_portal[offset] <= COVER * unit {
            continue;
        }
        found(cell(offset));
        to_portal[offset] = 0.0;
        let step = |from: usize| 0.5 * (cost(from) + cost(from + 1));
        for next in offset + 1..length {
            to_portal[next] = to_portal[next].min(to_portal[next - 1] + step(next - 1));
        }
        for next in (0..offset).rev() {
            to_portal[next] = to_portal[next].min(to_portal[next + 1] + step(next));
        }
    }
}
