//! A tile map as an obstacle. Its surfaces are the edges between solid and open tiles.

use std::sync::Arc;

use super::primitive::Primitive;
use crate::error::{at_least, at_most, in_world, size};
use crate::vector::floor;
use crate::{Error, Point, Vector};

const MAX_SIDE: usize = 16_384;
/// An edit of shared tiles copies one page and the list of pages. Pages of 4 KiB keep both small.
const PAGE_WORDS: usize = 512;
const PAGE_BITS: usize = 64 * PAGE_WORDS;

/// Whether a tile is open or solid. This is not a `bool` because map formats disagree on what
/// `true` means, and a mix-up would silently invert the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Tile {
    /// Agents can enter the tile.
    Open,
    /// The tile is a wall.
    Solid,
}

impl Tile {
    /// `Solid` if `solid` is true, and otherwise `Open`.
    #[inline]
    pub fn solid_if(solid: bool) -> Self {
        if solid { Self::Solid } else { Self::Open }
    }

    /// `Open` if `open` is true, and otherwise `Solid`.
    #[inline]
    pub fn open_if(open: bool) -> Self {
        Self::solid_if(!open)
    }
}

/// The walls of a tile map, stored as one bit for each tile. Everything outside the map is solid.
///
/// The data is copy-on-write, so both changing a tile and cloning the map are cheap.
///
/// ```
/// use ai_steering::{Obstacles, Tile, Tiles};
///
/// let walls = Obstacles::from(Tiles::from_fn(9, 9, |x, _| Tile::solid_if(x == 5))?);
/// assert!(walls.contains([5.5, 2.0]));
/// assert!((walls.slide([1.0, 4.0], [8.0, 4.0], 0.5).x - 4.5).abs() < 0.01);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[doc(alias = "tilemap", alias = "occupancy grid")]
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "saved::Saved", try_from = "saved::Saved")
)]
pub struct Tiles {
    sides: [i32; 2],
    origin: Point,
    tile_size: f32,
    /// One bit a tile, row by row, in pages that are copied on write.
    solid: Arc<[Arc<[u64; PAGE_WORDS]>]>,
}

impl Tiles {
    /// Creates a map whose tiles are `tile(x, y)`. A closure that returns a `bool` does not
    /// compile:
    ///
    /// ```compile_fail,E0308
    /// let tiles = ai_steering::Tiles::from_fn(9, 9, |x, _| x == 5);
    /// ```
    ///
    /// # Errors
    /// [`Error::TooFew`] if a side is 0, and [`Error::Limit`] if a side is over 16,384.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut tile: impl FnMut(usize, usize) -> Tile,
    ) -> Result<Self, Error> {
        at_least("tiles along a side", width.min(height), 1)?;
        at_most("tiles along a side", width.max(height), MAX_SIDE)?;
        let mut pages = vec![[0; PAGE_WORDS]; (width * height).div_ceil(PAGE_BITS)];
        for (index, (x, y)) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).enumerate()
        {
            let bit = u64::from(tile(x, y) == Tile::Solid) << (index % 64);
            pages[index / PAGE_BITS][index / 64 % PAGE_WORDS] |= bit;
        }
        let sides = [width as i32, height as i32];
        let solid = pages.into_iter().map(Arc::new).collect();
        Ok(Self { sides, origin: Point::origin(), tile_size: 1.0, solid })
    }

    /// Places the map in the world, with the minimum corner of tile (0, 0) at `origin` and tiles
    /// `tile_size` wide. The defaults are the world's origin and a size of 1.
    ///
    /// # Errors
    /// [`Error::Number`] if `origin` is not within 1e12 of zero, or `tile_size` is not from 1e-6 to
    /// 1e6.
    pub fn placed(self, origin: impl Into<[f32; 2]>, tile_size: f32) -> Result<Self, Error> {
        let origin = origin.into();
        in_world("the tiles' origin", &origin)?;
        size("tile_size", tile_size)?;
        Ok(Self { origin: origin.into(), tile_size, ..self })
    }

    /// The number of columns and of rows.
    pub fn sides(&self) -> [usize; 2] {
        self.sides.map(|side| side as usize)
    }

    /// Whether a tile is solid, or off the map.
    #[inline]
    pub fn is_solid(&self, tile: impl Into<[i32; 2]>) -> bool {
        self.bit(tile.into()).is_none_or(|index| {
            self.solid[index / PAGE_BITS][index / 64 % PAGE_WORDS] >> (index % 64) & 1 == 1
        })
    }

    /// Makes a tile solid or open. Clones are not affected.
    ///
    /// # Errors
    /// [`Error::OffMap`] if the tile is outside the map.
    pub fn set(&mut self, tile: impl Into<[i32; 2]>, state: Tile) -> Result<(), Error> {
        let tile = tile.into();
        let index = self.checked(tile)?;
        if Tile::solid_if(self.is_solid(tile)) != state {
            let page = Arc::make_mut(&mut Arc::make_mut(&mut self.solid)[index / PAGE_BITS]);
            page[index / 64 % PAGE_WORDS] ^= 1 << (index % 64);
        }
        Ok(())
    }

    /// The bit index of a tile, or an error if the tile is outside the map.
    pub(crate) fn checked(&self, tile: [i32; 2]) -> Result<usize, Error> {
        self.bit(tile).ok_or(Error::OffMap { tile, sides: self.sides() })
    }

    #[inline]
    fn bit(&self, [x, y]: [i32; 2]) -> Option<usize> {
        let [width, height] = self.sides;
        ((x as u32) < width as u32 && (y as u32) < height as u32).then(|| (y * width + x) as usize)
    }

    #[inline]
    fn in_tiles(&self, point: Point) -> Vector {
        (point - self.origin) / self.tile_size
    }

    #[inline]
    pub(super) fn contains(&self, point: Point) -> bool {
        self.is_solid(self.in_tiles(point).map(floor))
    }

    /// Returns `point` if it is clear of solid tiles, and otherwise the nearest position in an open
    /// tile.
    pub(super) fn eject(&self, point: Point, radius: f32) -> Point {
        let start = self.in_tiles(point);
        let inset = (radius / self.tile_size).min(0.5);
        let corners = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(Vector::from);
        if !corners.iter().any(|corner| self.is_solid((start + corner * inset).map(floor))) {
            return point;
        }
        let [x, y] = [0, 1].map(|axis| floor(start[axis]).clamp(0, self.sides[axis] - 1));
        let mut min_distance = f32::INFINITY;
        let mut nearest = start;
        // Search square rings of tiles outward, until no ring can hold a nearer position.
        for ring in 0..self.sides[0].max(self.sides[1]) {
            if (ring - 1) as f32 > min_distance {
                break;
            }
            let sides = |n| [[n, -ring], [n, ring], [-ring, n], [ring, n]];
            for tile in (-ring..=ring).flat_map(sides).map(|[dx, dy]| [x + dx, y + dy]) {
                if self.is_solid(tile) {
                    continue;
                }
                let low = Vector::from(tile.map(|coordinate| coordinate as f32 + inset));
                let candidate = start.sup(&low).inf(&low.add_scalar(1.0 - 2.0 * inset));
                let distance = crate::vector::length(candidate - start);
                if distance < min_distance {
                    min_distance = distance;
                    nearest = candidate;
                }
            }
        }
        self.origin + nearest * self.tile_size
    }

    /// Visits every edge within `range` of the segment from `from` to `to`, and possibly others.
    /// Collinear edges are merged, so that nothing catches on the seams of a wall.
    #[inline]
    pub(super) fn near(
        &self,
        from: Point,
        to: Point,
        range: f32,
        visit: &mut impl FnMut(&Primitive),
    ) {
        let from = self.in_tiles(from);
        let to = self.in_tiles(to);
        let range = range / self.tile_size;
        // The slack keeps an edge that the segment only just touches.
        let range = range + 0.01;
        let tile = |axis: usize, coordinates: f32| floor(coordinates).clamp(-1, self.sides[axis]);
        // `array::map` is not inlined here, and would take as long as all the rest.
        let low = [tile(0, from[0].min(to[0]) - range), tile(1, from[1].min(to[1]) - range)];
        let high = [tile(0, from[0].max(to[0]) + range), tile(1, from[1].max(to[1]) + range)];
        let is_short = high[0] - low[0] < 8 && high[1] - low[1] < 8;
        if is_short && let Some(window) = self.window(low, high) {
            if window != 0 {
                self.edges_in_window(window, low, high, visit);
            }
            return;
        }
        if !is_short && from == to {
            return self.edges_in_box(low, high, visit);
        }
        for (across, along) in [(0, 1), (1, 0)] {
            for line in low[across] + 1..=high[across] {
                let mut span = [low[along], high[along]];
                if !is_short && from[across] != to[across] {
                    // Only the part of the line that the segment passes near.
                    let [a, b] = [-range, range].map(|side| {
                        let fraction = (line as f32 + side - from[across]) / (to - from)[across];
                        from[along] + (to - from)[along] * fraction.clamp(0.0, 1.0)
                    });
                    span = [a.min(b) - range, a.max(b) + range]
                        .map(|coordinates| tile(along, coordinates));
                }
                self.edges(across, line, span, visit);
            }
        }
    }

    /// Reduces `range` to one that still contains the nearest edge. A search costs the square of
    /// its range, so a caller's "any distance" must not scan the whole map.
    #[inline]
    pub(super) fn range_of_nearest_edge(&self, point: Point, range: f32) -> f32 {
        // Up to this many tiles, one search is cheaper than two.
        const SMALL_RANGE: f32 = 16.0;
        let mut trial = SMALL_RANGE * self.tile_size;
        while trial < range && trial < MAX_SIDE as f32 * self.tile_size {
            let mut has_edge = false;
            self.near(point, point, trial, &mut |edge| has_edge |= edge.gap(point).0 <= trial);
            if has_edge {
                return trial;
            }
            trial *= 2.0;
        }
        range
    }

    /// Visits the merged edges on every grid line inside a large box. Lines that have no edge are
    /// skipped 64 tiles at a time, which makes open ground and solid rock cheap to search.
    #[inline(never)]
    fn edges_in_box(&self, low: [i32; 2], high: [i32; 2], mut visit: &mut dyn FnMut(&Primitive)) {
        // A word of 64 columns has 63 lines between them.
        for first in (low[0]..high[0]).step_by(63) {
            let mut has_edge = 0;
            for y in low[1]..=high[1] {
                let row = self.row_bits(first, y);
                has_edge |= row ^ row >> 1;
            }
            for offset in 0..(high[0] - first).min(63) {
                if has_edge >> offset & 1 == 1 {
                    self.edges(0, first + offset + 1, [low[1], high[1]], &mut visit);
                }
            }
        }
        for line in low[1] + 1..=high[1] {
            let differs = |x: i32| self.row_bits(x, line - 1) != self.row_bits(x, line);
            if (low[0]..=high[0]).step_by(64).any(differs) {
                self.edges(1, line, [low[0], high[0]], &mut visit);
            }
        }
    }

    /// One bit for each of the 64 tiles from (`x`, `y`) along x, set if the tile is solid or
    /// outside the map. `x` must be at least -1.
    fn row_bits(&self, x: i32, y: i32) -> u64 {
        if x < 0 {
            return self.row_bits(0, y) << 1 | 1;
        }
        let Some(index) = self.bit([x, y]) else { return u64::MAX };
        let on_map = (self.sides[0] - x).min(64) as usize;
        let outside = u64::MAX.checked_shl(on_map as u32).unwrap_or(0);
        self.bits_between(index, index + on_map - 1) | outside
    }

    /// The bits from `first` to `last`, which must be less than 64 apart. Higher bits are
    /// arbitrary.
    #[inline]
    fn bits_between(&self, first: usize, last: usize) -> u64 {
        let word = |index: usize| self.solid[index / PAGE_BITS][index / 64 % PAGE_WORDS];
        // The range may continue into the next word.
        let pair = u128::from(word(last)) << 64 | u128::from(word(first));
        (pair >> (first % 64)) as u64
    }

    /// A bitboard of the solid tiles in a box of at most 8 × 8, with one byte for each row. Returns
    /// `None` if the box is empty or not entirely on the map.
    #[inline]
    fn window(&self, low: [i32; 2], high: [i32; 2]) -> Option<u64> {
        let mut index = self.bit(low).filter(|_| low[0] <= high[0])?;
        self.bit(high)?;
        let last_column = (high[0] - low[0]) as usize;
        let mut window = 0;
        for row in 0..high[1] - low[1] + 1 {
            let bits = self.bits_between(index, index + last_column);
            window |= (bits & ((2 << last_column) - 1)) << (8 * row);
            index += self.sides[0] as usize;
        }
        Some(window)
    }

    /// Visits what [`edges`](Self::edges) would for each line inside a [`window`](Self::window),
    /// and in the same order.
    fn edges_in_window(
        &self,
        window: u64,
        low: [i32; 2],
        high: [i32; 2],
        visit: &mut impl FnMut(&Primitive),
    ) {
        const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
        // Multiplying by this gathers the first column's bits in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let between_columns = window ^ window >> 1;
        for x in 0..high[0] - low[0] {
            let column = (between_columns >> x & FIRST_COLUMN).wrapping_mul(GATHER) >> 56;
            for_each_run(column as u32, |start, end| {
                let line = low[0] + x + 1;
                visit(&self.edge([line, low[1] + start], [line, low[1] + end]));
            });
        }
        let between_rows = window ^ window >> 8;
        for y in 0..high[1] - low[1] {
            for_each_run((between_rows >> (8 * y)) as u32 & 0xFF, |start, end| {
                let line = low[1] + y + 1;
                visit(&self.edge([low[0] + start, line], [low[0] + end, line]));
            });
        }
    }

    /// The edge between two corners of the grid.
    #[inline]
    fn edge(&self, from: [i32; 2], to: [i32; 2]) -> Primitive {
        let corner =
            |[x, y]: [i32; 2]| self.origin + Vector::from([x as f32, y as f32]) * self.tile_size;
        Primitive { a: corner(from), b: corner(to), radius: 0.0 }
    }

    /// Visits the merged edges on one grid line, from tile `first` to tile `last`.
    #[inline]
    fn edges(
        &self,
        axis: usize,
        line: i32,
        [first, last]: [i32; 2],
        visit: &mut impl FnMut(&Primitive),
    ) {
        let coordinates =
            |line: i32, index: i32| if axis == 0 { [line, index] } else { [index, line] };
        let mut start = None;
        for index in first..last + 2 {
            if index <= last
                && self.is_solid(coordinates(line - 1, index))
                    != self.is_solid(coordinates(line, index))
            {
                start.get_or_insert(index);
            } else if let Some(start) = start.take() {
                visit(&self.edge(coordinates(line, start), coordinates(line, index)));
            }
        }
    }
}

/// Calls `visit` with the first bit of each run of ones in a byte, and the bit after its last.
#[inline]
fn for_each_run(mut bits: u32, mut visit: impl FnMut(i32, i32)) {
    while bits != 0 {
        let start = bits.trailing_zeros();
        let end = start + (bits >> start).trailing_ones();
        visit(start as i32, end as i32);
        bits &= u32::MAX << end;
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{Error, Tile, Tiles};

    /// The variant's name is the format's version. In a row, `.` is open and `#` solid.
    #[derive(serde::Serialize, serde::Deserialize)]
    pub(super) enum Saved {
        V1 { origin: [f32; 2], tile_size: f32, rows: Vec<String> },
    }

    impl From<Tiles> for Saved {
        fn from(tiles: Tiles) -> Self {
            let [width, height] = tiles.sides;
            let symbol = |x, y| if tiles.is_solid([x, y]) { '#' } else { '.' };
            let rows = (0..height).map(|y| (0..width).map(|x| symbol(x, y)).collect()).collect();
            Self::V1 { origin: tiles.origin.into(), tile_size: tiles.tile_size, rows }
        }
    }

    impl TryFrom<Saved> for Tiles {
        type Error = Error;

        fn try_from(Saved::V1 { origin, tile_size, rows }: Saved) -> Result<Self, Error> {
            let width = rows.first().map_or(0, String::len);
            if !rows.iter().all(|r| r.len() == width && r.bytes().all(|c| b".#".contains(&c))) {
                return Err(Error::Save(
                    "rows of tiles must have equal lengths and hold only `.` and `#`",
                ));
            }
            Self::from_fn(width, rows.len(), |x, y| Tile::solid_if(rows[y].as_bytes()[x] == b'#'))?
                .placed(origin, tile_size)
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_large_box_gives_the_edges_that_single_tiles_do() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        let tiles =
            Tiles::from_fn(203, 190, |x, _| Tile::solid_if((x > 130) != rng.random_bool(0.001)))
                .unwrap();
        for _ in 0..200 {
            let low = tiles.sides.map(|side| rng.random_range(-20..side).max(-1));
            let high =
                [0, 1].map(|axis| (low[axis] + rng.random_range(0..200)).min(tiles.sides[axis]));
            let mut fast = Vec::new();
            tiles.edges_in_box(low, high, &mut |edge| fast.push([edge.a, edge.b]));
            assert_eq!(fast, edges_tile_by_tile(&tiles, low, high));
        }
    }

    fn edges_tile_by_tile(tiles: &Tiles, low: [i32; 2], high: [i32; 2]) -> Vec<[Point; 2]> {
        let mut edges = Vec::new();
        for (across, along) in [(0, 1), (1, 0)] {
            for line in low[across] + 1..=high[across] {
                let span = [low[along], high[along]];
                tiles.edges(across, line, span, &mut |edge| edges.push([edge.a, edge.b]));
            }
        }
        edges
    }

    #[test]
    fn a_window_gives_the_edges_that_single_tiles_do() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        // Rows of this width straddle words, and there is more than one page.
        let tiles = Tiles::from_fn(203, 190, |_, _| Tile::solid_if(rng.random_bool(0.3))).unwrap();
        for _ in 0..5000 {
            let low = [rng.random_range(0..196), rng.random_range(0..183)];
            let high = low.map(|part| part + rng.random_range(0..8));
            let mut fast = Vec::new();
            let window = tiles.window(low, high).unwrap();
            tiles.edges_in_window(window, low, high, &mut |edge| fast.push([edge.a, edge.b]));
            assert_eq!(fast, edges_tile_by_tile(&tiles, low, high));
        }
    }
}
