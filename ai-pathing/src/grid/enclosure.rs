//! A small flood fill that proves that a cell is enclosed, for when the connected regions are stale
//! or the unit is wide.

use super::{Cell, Footprint, Moves};

/// How far the fill can spread, chosen so that one row of its window fits in a `u64`.
const RANGE: i32 = 31;
const SIDE: usize = 2 * RANGE as usize + 1;

impl Footprint<'_> {
    /// Whether `inside` is in a small enclosure that the unit cannot enter from `outside`. `false`
    /// means that this is not known.
    pub(super) fn is_enclosed(&self, inside: Cell, outside: Cell) -> bool {
        if !self.grid.links.is_empty() {
            return false;
        }
        let corner = inside.map(|x| x - RANGE);
        let open: [u64; SIDE] = std::array::from_fn(|y| {
            let fits = |x: usize| self.fits([corner.x + x as i32, corner.y + y as i32]);
            (0..SIDE).fold(0, |row, x| row | u64::from(fits(x)) << x)
        });
        let widened = |row: u64| row | row << 1 | row >> 1;
        let mut flooded = [0; SIDE];
        flooded[RANGE as usize] = open[RANGE as usize] & 1 << RANGE;
        let mut spreading = true;
        while spreading {
            spreading = false;
            for y in 0..SIDE {
                let rows = [y.wrapping_sub(1), y + 1].map(|y| flooded.get(y).copied().unwrap_or(0));
                let beside = match self.grid.moves {
                    Moves::EightSqueezing => widened(rows[0] | rows[1]),
                    _ => rows[0] | rows[1],
                };
                let row = open[y] & (widened(flooded[y]) | beside);
                // A fill that reaches the edge of the window may go on beyond it.
                if row & (1 | 1 << (SIDE - 1)) != 0 || (row != 0 && y % (SIDE - 1) == 0) {
                    return false;
                }
                spreading |= row != flooded[y];
                flooded[y] = row;
            }
        }
        let [x, y] = [outside.x - corner.x, outside.y - corner.y].map(|x| x as usize);
        x >= SIDE || flooded.get(y).is_none_or(|row| row >> x & 1 == 0)
    }
}
