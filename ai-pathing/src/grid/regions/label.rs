//! Labelling one tile with union-find: a leaf from its runs of open cells, and a larger tile from
//! the components of its children.

use super::{Component, ComponentId, FAN, LEAF, NONE, Regions};
use crate::grid::bits::BitGrid;
use crate::grid::moves::set_bits;
use crate::grid::{Grid, Moves};

/// The sides of a tile, as bits in the order of `STEPS`.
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
    /// The component of each run. During labelling, its union-find parent.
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

    /// The component of an open cell.
    #[inline]
    pub fn component_at(&self, x: usize, y: usize) -> u32 {
        self.runs[usize::from(self.run_at(x, y))].into()
    }

    #[inline]
    fn run_at(&self, x: usize, y: usize) -> u16 {
        // Count the runs that start at or before `x`.
        self.before[y] + (self.starts[y] << (63 - x)).count_ones() as u16 - 1
    }

    /// Union-find lookup, with path halving.
    fn root(&mut self, mut run: u16) -> u16 {
        while self.runs[usize::from(run)] != run {
            let grandparent = self.runs[usize::from(self.runs[usize::from(run)])];
            self.runs[usize::from(run)] = grandparent;
            run = grandparent;
        }
        run
    }

    /// Finds the runs of each row, and unites those that touch the row above.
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

/// Reports where a word of open cells is connected to the adjacent row: a bit of `open`, and the
/// shift to the bit that it touches. `beside` is that row's previous, aligned and next word.
#[inline]
fn for_each_contact(open: u64, beside: [u64; 3], moves: Moves, mut join: impl FnMut(usize, isize)) {
    let [before, level, after] = beside;
    let both = open & level;
    // One contact for each run of overlapping cells is enough.
    for bit in set_bits(both & !(both << 1)) {
        join(bit, 0);
    }
    // Under the other rules, whatever a diagonal step joins is also joined by straight steps.
    if moves == Moves::EightSqueezing {
        for bit in set_bits(open & !level & (level << 1 | before >> 63)) {
            join(bit, -1);
        }
        for bit in set_bits(open & !level & (level >> 1 | after << 63)) {
            join(bit, 1);
        }
    }
}

/// Union-find lookup, with path halving. While a tile is being labelled, `parent` points within the
/// same tile.
fn root(components: &mut [Component], mut component: u32) -> u32 {
    while components[component as usize].parent != component {
        let grandparent = components[components[component as usize].parent as usize].parent;
        components[component as usize].parent = grandparent;
        component = grandparent;
    }
    component
}

fn join(components: &mut [Component], a: u32, b: u32) {
    let a = root(components, a);
    let b = root(components, b);
    let absorbed = components[a.max(b) as usize];
    components[a.max(b) as usize] = Component { parent: a.min(b), sides: 0, ..absorbed };
    let kept = &mut components[a.min(b) as usize];
    kept.first = kept.first.min(absorbed.first);
    kept.sides |= absorbed.sides;
}

impl Grid {
    /// Labels a tile whose children are up to date, and returns the number of words of cells that
    /// it read.
    pub(super) fn label_tile(&mut self, level: usize, tile: usize) -> u32 {
        let across = self.regions.levels[level].across;
        let corner = [tile % across, tile / across];
        let mut components = std::mem::take(&mut self.regions.levels[level].tiles[tile]);
        components.clear();
        let work = match level {
            0 => self.label_leaf(tile, corner, &mut components),
            _ => self.regions.merge(&self.bit_grids, self.moves, level, corner, &mut components),
        };
        self.regions.levels[level].tiles[tile] = components;
        work
    }

    fn label_leaf(
        &mut self,
        tile: usize,
        [x, y]: [usize; 2],
        components: &mut Vec<Component>,
    ) -> u32 {
        let bits = self.rows();
        let rows =
            std::array::from_fn(|row| bits.open.word((y * LEAF + row) * bits.stride / 64 + x));
        let width = self.width();
        let leaf = &mut self.regions.leaves[tile];
        leaf.join_runs(&rows, self.moves);
        let mut run = 0;
        for (row, &open) in rows.iter().enumerate() {
            let edge = if row == 0 { NORTH } else { 0 } | if row == LEAF - 1 { SOUTH } else { 0 };
            for column in set_bits(leaf.starts[row]) {
                let earlier = usize::from(leaf.runs[run]);
                if earlier == run {
                    leaf.runs[run] = components.len() as u16;
                    let first = (y * LEAF + row - 1) * width + x * LEAF + column - 1;
                    components.push(Component { first: first as u32, parent: NONE, sides: 0 });
                } else {
                    leaf.runs[run] = leaf.runs[earlier];
                }
                let west = if column == 0 { WEST } else { 0 };
                components[usize::from(leaf.runs[run])].sides |= edge | west;
                run += 1;
            }
            if open >> 63 == 1 {
                components[usize::from(leaf.runs[run - 1])].sides |= EAST;
            }
        }
        (self.height() + 1 - y * LEAF).min(LEAF) as u32
    }
}

impl Regions {
    /// Fills `components` by uniting those of a tile's children. Returns the number of words read.
    fn merge(
        &mut self,
        bits: &[BitGrid; 4],
        moves: Moves,
        level: usize,
        [x, y]: [usize; 2],
        components: &mut Vec<Component>,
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
                child.parent = components.len() as u32;
                components.push(Component { sides: child.sides & shared, ..*child });
            }
        }
        let work = self.join_seams(&bits[0], moves, level, [x, y], false, components)
            + self.join_seams(&bits[1], moves, level, [y, x], true, components);
        for [column, row] in children {
            let tile = &mut self.levels[level - 1].tiles[row * across + column];
            for child in tile.iter_mut().filter(|child| child.sides != 0) {
                child.parent = root(components, child.parent);
            }
        }
        for component in components {
            component.parent = NONE;
        }
        work
    }

    /// Unites the components that touch across the seams between a tile's children, for the seams
    /// that run along the rows of `bits`. With `transposed`, those rows are the map's columns, and
    /// the tile's row comes first.
    fn join_seams(
        &self,
        bits: &BitGrid,
        moves: Moves,
        level: usize,
        [along, across]: [usize; 2],
        transposed: bool,
        components: &mut [Component],
    ) -> u32 {
        let mut leaves = [self.levels[0].across, self.levels[0].down];
        leaves.rotate_left(transposed.into());
        let child = FAN.pow(level as u32 - 1);
        let words = along * child * FAN..leaves[0].min((along + 1) * child * FAN);
        let component_at = |bit: usize, lane: usize| {
            let leaf: ComponentId = if transposed {
                self.leaf_component(lane, bit)
            } else {
                self.leaf_component(bit, lane)
            };
            self.component(self.ancestor(leaf, level - 1)).parent
        };
        let word = |lane: usize, index: usize| {
            if words.contains(&index) { bits.open.word(lane * bits.stride / 64 + index) } else { 0 }
        };
        let mut work = 0;
        for seam in (1..FAN).map(|n| (across * FAN + n) * child).filter(|&seam| seam < leaves[1]) {
            let lane = seam * LEAF;
            for index in words.clone() {
                let beside = [index.wrapping_sub(1), index, index + 1].map(|i| word(lane - 1, i));
                for_each_contact(word(lane, index), beside, moves, |bit, shift| {
                    let bit = index * 64 + bit;
                    let other = component_at(bit.wrapping_add_signed(shift), lane - 1);
                    join(components, component_at(bit, lane), other);
                });
                work += 2;
            }
        }
        work
    }
}
