//! Labelling one tile: a leaf from its runs of open cells, and a larger tile from its children.

use super::{FAN, LEAF, NONE, Part, Place, Regions};
use crate::grid::bits::Lanes;
use crate::grid::moves::ones;
use crate::grid::{Grid, Moves};

const EAST: u8 = 1;
const SOUTH: u8 = 2;
const WEST: u8 = 4;
const NORTH: u8 = 8;

/// The runs of open cells in one of the smallest tiles.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    /// For each row, the bits where a run starts, and the number of runs in the rows above.
    starts: [u64; LEAF],
    before: [u16; LEAF],
    /// The part that holds each run. While labelling, an earlier run of the same part.
    runs: Vec<u16>,
}

impl Default for Leaf {
    fn default() -> Self {
        Self { starts: [0; LEAF], before: [0; LEAF], runs: Vec::new() }
    }
}

impl Leaf {
    pub fn reserve(&mut self) {
        self.runs.reserve(2 * LEAF);
    }

    /// The part that holds an open cell.
    #[inline]
    pub fn part_at(&self, x: usize, y: usize) -> u32 {
        self.runs[usize::from(self.run_at(x, y))].into()
    }

    #[inline]
    fn run_at(&self, x: usize, y: usize) -> u16 {
        self.before[y] + (self.starts[y] << (63 - x)).count_ones() as u16 - 1
    }

    fn root(&mut self, mut run: u16) -> u16 {
        while self.runs[usize::from(run)] != run {
            let grandparent = self.runs[usize::from(self.runs[usize::from(run)])];
            self.runs[usize::from(run)] = grandparent;
            run = grandparent;
        }
        run
    }

    /// Finds the runs of the rows, and points each at an earlier one that it is connected to.
    fn join_runs(&mut self, rows: &[u64; LEAF], moves: Moves) {
        self.runs.clear();
        let mut above = 0;
        for (y, &open) in rows.iter().enumerate() {
            let before = self.runs.len() as u16;
            self.starts[y] = open & !(open << 1);
            self.before[y] = before;
            self.runs.extend(before..before + self.starts[y].count_ones() as u16);
            for_each_contact(open, [0, above, 0], moves, |x, shift| {
                let here = self.root(self.run_at(x, y));
                let there = self.root(self.run_at(x.wrapping_add_signed(shift), y - 1));
                self.runs[usize::from(here.max(there))] = here.min(there);
            });
            above = open;
        }
    }
}

/// Reports the places at which a word of open cells is connected to the row beside it: a bit of
/// `open`, and the shift to the bit that it meets. `beside` has the words before and after too.
#[inline]
fn for_each_contact(open: u64, beside: [u64; 3], moves: Moves, mut join: impl FnMut(usize, isize)) {
    let [before, level, after] = beside;
    let both = open & level;
    for bit in ones(both & !(both << 1)) {
        join(bit, 0);
    }
    // Under the other rules, whatever a diagonal step joins is also joined by straight steps.
    if moves == Moves::EightSqueezing {
        for bit in ones(open & !level & (level << 1 | before >> 63)) {
            join(bit, -1);
        }
        for bit in ones(open & !level & (level >> 1 | after << 63)) {
            join(bit, 1);
        }
    }
}

/// While a tile is labelled, `up` points to an earlier part that is connected, or to itself.
fn root(parts: &mut [Part], mut part: u32) -> u32 {
    while parts[part as usize].up != part {
        let grandparent = parts[parts[part as usize].up as usize].up;
        parts[part as usize].up = grandparent;
        part = grandparent;
    }
    part
}

fn join(parts: &mut [Part], a: u32, b: u32) {
    let a = root(parts, a);
    let b = root(parts, b);
    let absorbed = parts[a.max(b) as usize];
    parts[a.max(b) as usize] = Part { up: a.min(b), sides: 0, ..absorbed };
    let kept = &mut parts[a.min(b) as usize];
    kept.first = kept.first.min(absorbed.first);
    kept.sides |= absorbed.sides;
}

impl Grid {
    /// Labels a tile whose children are fresh, and returns the words of cells that it read.
    pub(super) fn label_tile(&mut self, level: usize, tile: usize) -> u32 {
        let across = self.regions.levels[level].across;
        let corner = [tile % across, tile / across];
        let mut parts = std::mem::take(&mut self.regions.levels[level].tiles[tile]);
        parts.clear();
        let work = match level {
            0 => self.label_leaf(tile, corner, &mut parts),
            _ => self.regions.merge(&self.lanes, self.moves, level, corner, &mut parts),
        };
        self.regions.levels[level].tiles[tile] = parts;
        work
    }

    fn label_leaf(&mut self, tile: usize, [x, y]: [usize; 2], parts: &mut Vec<Part>) -> u32 {
        let lanes = self.rows();
        let rows =
            std::array::from_fn(|row| lanes.open.word((y * LEAF + row) * lanes.stride / 64 + x));
        let width = self.width();
        let leaf = &mut self.regions.leaves[tile];
        leaf.join_runs(&rows, self.moves);
        let mut run = 0;
        for (row, &open) in rows.iter().enumerate() {
            let edge = if row == 0 { NORTH } else { 0 } | if row == LEAF - 1 { SOUTH } else { 0 };
            for column in ones(leaf.starts[row]) {
                let earlier = usize::from(leaf.runs[run]);
                if earlier == run {
                    leaf.runs[run] = parts.len() as u16;
                    let first = (y * LEAF + row - 1) * width + x * LEAF + column - 1;
                    parts.push(Part { first: first as u32, up: NONE, sides: 0 });
                } else {
                    leaf.runs[run] = leaf.runs[earlier];
                }
                let west = if column == 0 { WEST } else { 0 };
                parts[usize::from(leaf.runs[run])].sides |= edge | west;
                run += 1;
            }
            if open >> 63 == 1 {
                parts[usize::from(leaf.runs[run - 1])].sides |= EAST;
            }
        }
        (self.height() + 1 - y * LEAF).min(LEAF) as u32
    }
}

impl Regions {
    /// Fills `parts` by joining those of a tile's children. Returns the words that it read.
    fn merge(
        &mut self,
        lanes: &[Lanes; 4],
        moves: Moves,
        level: usize,
        [x, y]: [usize; 2],
        parts: &mut Vec<Part>,
    ) -> u32 {
        let below = &mut self.levels[level - 1];
        let across = below.across;
        let columns = x * FAN..across.min((x + 1) * FAN);
        let rows = y * FAN..below.down.min((y + 1) * FAN);
        let children = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
        for [column, row] in children.clone() {
            let outer = |index: usize, low: u8, high: u8| match index % FAN {
                0 => low,
                last if last == FAN - 1 => high,
                _ => 0,
            };
            let shared = outer(column, WEST, EAST) | outer(row, NORTH, SOUTH);
            for child in below.tiles[row * across + column].iter_mut().filter(|p| p.sides != 0) {
                child.up = parts.len() as u32;
                parts.push(Part { sides: child.sides & shared, ..*child });
            }
        }
        let work = self.join_seams(&lanes[0], moves, level, [x, y], false, parts)
            + self.join_seams(&lanes[1], moves, level, [y, x], true, parts);
        for [column, row] in children {
            let tile = &mut self.levels[level - 1].tiles[row * across + column];
            for child in tile.iter_mut().filter(|child| child.sides != 0) {
                child.up = root(parts, child.up);
            }
        }
        for part in parts {
            part.up = NONE;
        }
        work
    }

    /// Joins the parts that meet across those seams of a tile that run along `lanes`. With
    /// `transposed`, the lanes are columns, and the tile's row comes first.
    fn join_seams(
        &self,
        lanes: &Lanes,
        moves: Moves,
        level: usize,
        [along, across]: [usize; 2],
        transposed: bool,
        parts: &mut [Part],
    ) -> u32 {
        let mut leaves = [self.levels[0].across, self.levels[0].down];
        leaves.rotate_left(transposed.into());
        let child = FAN.pow(level as u32 - 1);
        let words = along * child * FAN..leaves[0].min((along + 1) * child * FAN);
        let part_at = |bit: usize, lane: usize| {
            let leaf: Place =
                if transposed { self.leaf_place(lane, bit) } else { self.leaf_place(bit, lane) };
            self.part(self.lift(leaf, level - 1)).up
        };
        let word = |lane: usize, index: usize| match words.contains(&index) {
            true => lanes.open.word(lane * lanes.stride / 64 + index),
            false => 0,
        };
        let mut work = 0;
        for seam in (1..FAN).map(|n| (across * FAN + n) * child).filter(|&seam| seam < leaves[1]) {
            let lane = seam * LEAF;
            for index in words.clone() {
                let beside = [index.wrapping_sub(1), index, index + 1].map(|i| word(lane - 1, i));
                for_each_contact(word(lane, index), beside, moves, |bit, shift| {
                    let bit = index * 64 + bit;
                    let other = part_at(bit.wrapping_add_signed(shift), lane - 1);
                    join(parts, part_at(bit, lane), other);
                });
                work += 2;
            }
        }
        work
    }
}
