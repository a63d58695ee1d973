//! Choosing the portals on the line between two clusters.
//!
//! Every run of open cells on a line gets a portal, which makes the search complete. Long runs get
//! several, and cheap ground such as a road is served first. The choice depends only on the line
//! and the cells beside it, so both clusters make the same one.

use nalgebra::Vector2;

use super::flood::Ground;
use super::layout::CLUSTER;
use crate::grid::Cell;

const LONGEST: usize = CLUSTER as usize + 1;
/// The most cells of uniform ground that one portal serves, which makes three for a whole line.
/// Four take half as long again to search, for paths that are 0.1% cheaper.
const SPACING: usize = 11;
/// A place needs no portal if walking to one costs at most this many times what crossing there does.
const COVER: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct Candidate {
    /// The mean cost of crossing the line here; infinite if a wall is beside the line.
    price: f32,
    /// The length of its stretch of alike cells.
    stretch: usize,
    offset: usize,
}

/// Reports the portals on the line of `length` cells that starts at `first` and runs `along`.
pub(super) fn choose(
    ground: &Ground,
    first: Cell,
    along: Vector2<i32>,
    length: usize,
    mut found: impl FnMut(Cell),
) {
    let cell = |offset: usize| first + along * offset as i32;
    let cost = |offset: usize| ground.cost(cell(offset));
    let price = |offset: usize| {
        let beside =
            ground.cost(cell(offset) - along.yx()) + ground.cost(cell(offset) + along.yx());
        0.5 * cost(offset) + 0.25 * beside
    };
    let mut candidates = [Candidate::default(); LONGEST];
    let mut count = 0;
    let mut start = 0;
    while start < length {
        let is_alike =
            |&offset: &usize| cost(offset) == cost(start) && price(offset) == price(start);
        let stretch = (start..length).take_while(is_alike).count();
        let shares = if cost(start).is_finite() { stretch.div_ceil(SPACING) } else { 0 };
        for share in 0..shares {
            let offset = start + (2 * share + 1) * stretch / (2 * shares);
            candidates[count] = Candidate { price: price(start), stretch, offset };
            count += 1;
        }
        start += stretch;
    }
    let candidates = &mut candidates[..count];
    candidates.sort_unstable_by_key(|c| (c.price.to_bits(), LONGEST - c.stretch, c.offset));

    // The cost of walking along the line to the nearest portal so far.
    let mut to_portal = [f32::INFINITY; LONGEST];
    for &mut Candidate { price, offset, .. } in candidates {
        let unit = if price.is_finite() { price } else { cost(offset) };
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
