//! Proving with a small flood that a cell is walled in, when the regions cannot tell.

use super::{Cell, Footprint, Moves};

/// How far the flood may spread, so that a row of its window fits in a word.
const RANGE: i32 = 31;
const SIDE: usize = 2 * RANGE as usize + 1;

impl Footprint<'_> {
    /// Whether `inside` lies in a small pen that the unit cannot enter from `outside`.
    pub(super) fn is_penned(&self, inside: Cell, outside: Cell) -> bool {
        if !self.grid.links.is_empty() {
            return false;
        }
        let corner = inside.map(|part| part - RANGE);
        let open: [u64; SIDE] = std::array::from_fn(|y| {
            let fits = |x: usize| self.fits([corner.x + x as i32, corner.y + y as i32]);
            (0..SIDE).fold(0, |row, x| row | u64::from(fits(x)) << x)
        });
        let widened = |row: u64| row | row << 1 | row >> 1;
        let mut flooded = [0; SIDE];
        flooded[RANGE as usize] = open[RANGE as usize] & 1 << RANGE;
        let mut spreading = true;
        while std::mem::take(&mut spreading) {
            for y in 0..SIDE {
                let rows = [y.wrapping_sub(1), y + 1].map(|y| flooded.get(y).copied().unwrap_or(0));
                let beside = match self.grid.moves {
                    Moves::EightSqueezing => widened(rows[0] | rows[1]),
                    _ => rows[0] | rows[1],
                };
                let row = open[y] & (widened(flooded[y]) | beside);
                if row & (1 | 1 << (SIDE - 1)) != 0 || (row != 0 && y % (SIDE - 1) == 0) {
                    return false;
                }
                spreading |= row != flooded[y];
                flooded[y] = row;
            }
        }
        let [x, y] = [outside.x - corner.x, outside.y - corner.y].map(|part| part as usize);
        x >= SIDE || flooded.get(y).is_none_or(|row| row >> x & 1 == 0)
    }
}
