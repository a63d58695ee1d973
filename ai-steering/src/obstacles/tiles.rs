//! Square tiles that are solid or open, and the edges between the two kinds.

use std::sync::Arc;

use super::piece::Piece;
use crate::error::{at_least, at_most, in_world, listed, size};
use crate::vector::floor;
use crate::{Error, Point, Vector};

const MAX_SIDE: usize = 16_384;
/// An edit of shared tiles copies one page and the list of pages. Pages of 4 KiB keep both small.
const PAGE_WORDS: usize = 512;
const PAGE_BITS: usize = 64 * PAGE_WORDS;

/// The state of one of the [`Tiles`]. It is not a `bool`, because maps disagree on what `true`
/// means, and a mix-up would invert the map in silence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Tile {
    /// Agents can enter it.
    Open,
    /// It is a wall.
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

/// The walls of a tile map, at one bit a tile. Everything off the map is solid. A tile can be
/// changed in constant time, and a clone takes constant time because it shares the data.
///
/// ```
/// use ai_steering::{Obstacles, Tile, Tiles};
///
/// let walls = Obstacles::from(Tiles::from_fn(9, 9, |x, _| Tile::solid_if(x == 5))?);
/// assert!(walls.contains([5.5, 2.0]));
/// assert!((walls.slide([1.0, 4.0], [8.0, 4.0], 0.5).x - 4.5).abs() < 0.01);
/// # Ok::<(), ai_steering::Error>(())
/// ```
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
    /// Tiles whose states are `tile(x, y)`. A closure that returns a `bool` does not compile:
    ///
    /// ```compile_fail,E0308
    /// let tiles = ai_steering::Tiles::from_fn(9, 9, |x, _| x == 5);
    /// ```
    ///
    /// # Errors
    /// If a side is not from 1 to 16,384.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut tile: impl FnMut(usize, usize) -> Tile,
    ) -> Result<Self, Error> {
        at_least("tiles along a side", width.min(height), 1)?;
        at_most("tiles along a side", width.max(height), MAX_SIDE)?;
        let mut pages = vec![[0; PAGE_WORDS]; (width * height).div_ceil(PAGE_BITS)];
        for (at, (x, y)) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).enumerate() {
            let bit = u64::from(tile(x, y) == Tile::Solid) << (at % 64);
            pages[at / PAGE_BITS][at / 64 % PAGE_WORDS] |= bit;
        }
        let sides = [width as i32, height as i32];
        let solid = pages.into_iter().map(Arc::new).collect();
        Ok(Self { sides, origin: Point::origin(), tile_size: 1.0, solid })
    }

    /// The same tiles with the outer corner of (0, 0) at `origin`, and each `tile_size` wide. New
    /// tiles have their origin at zero and a size of 1.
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
        self.bit(tile.into())
            .is_none_or(|at| self.solid[at / PAGE_BITS][at / 64 % PAGE_WORDS] >> (at % 64) & 1 == 1)
    }

    /// Makes a tile solid or open. Clones are not affected.
    ///
    /// # Errors
    /// If the tile is off the map.
    pub fn set(&mut self, tile: impl Into<[i32; 2]>, state: Tile) -> Result<(), Error> {
        let tile = tile.into();
        let at = self.checked(tile)?;
        if Tile::solid_if(self.is_solid(tile)) != state {
            let page = Arc::make_mut(&mut Arc::make_mut(&mut self.solid)[at / PAGE_BITS]);
            page[at / 64 % PAGE_WORDS] ^= 1 << (at % 64);
        }
        Ok(())
    }

    /// The number of a tile that is on the map.
    pub(crate) fn checked(&self, [x, y]: [i32; 2]) -> Result<usize, Error> {
        let ([width, height], [x, y]) = (self.sides(), [x as u32 as usize, y as u32 as usize]);
        listed("column of tiles", x, width).and(listed("row of tiles", y, height))?;
        Ok(y * width + x)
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

    /// `point` if it is clear of the solid tiles, or else the nearest place within an open one.
    pub(super) fn eject(&self, point: Point, radius: f32) -> Point {
        let (at, inset) = (self.in_tiles(point), (radius / self.tile_size).min(0.5));
        let corners = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(Vector::from);
        if !corners.iter().any(|corner| self.is_solid((at + corner * inset).map(floor))) {
            return point;
        }
        let [x, y] = [0, 1].map(|axis| floor(at[axis]).clamp(0, self.sides[axis] - 1));
        let mut best = (f32::INFINITY, at);
        for ring in 0..self.sides[0].max(self.sides[1]) {
            if (ring - 1) as f32 > best.0 {
                break;
            }
            let sides = |n| [[n, -ring], [n, ring], [-ring, n], [ring, n]];
            for tile in (-ring..=ring).flat_map(sides).map(|[dx, dy]| [x + dx, y + dy]) {
                if !self.is_solid(tile) {
                    let low = Vector::from(tile.map(|part| part as f32 + inset));
                    let place = at.sup(&low).inf(&low.add_scalar(1.0 - 2.0 * inset));
                    let distance = crate::vector::length(place - at);
                    best = if distance < best.0 { (distance, place) } else { best };
                }
            }
        }
        self.origin + best.1 * self.tile_size
    }

    /// Visits each edge within `reach` of the segment from `from` to `to`, and some others. Edges
    /// in a line are joined, so that nothing catches on the seams of a wall.
    #[inline]
    pub(super) fn near(&self, from: Point, to: Point, reach: f32, visit: &mut impl FnMut(&Piece)) {
        let (from, to, reach) = (self.in_tiles(from), self.in_tiles(to), reach / self.tile_size);
        // The slack keeps an edge that the segment only just touches.
        let reach = reach + 0.01;
        let tile = |axis: usize, place: f32| floor(place).clamp(-1, self.sides[axis]);
        // `array::map` is not inlined here, and would take as long as all the rest.
        let low = [tile(0, from[0].min(to[0]) - reach), tile(1, from[1].min(to[1]) - reach)];
        let high = [tile(0, from[0].max(to[0]) + reach), tile(1, from[1].max(to[1]) + reach)];
        let short = high[0] - low[0] < 8 && high[1] - low[1] < 8;
        if short && let Some(window) = self.window(low, high) {
            if window != 0 {
                self.edges_in_window(window, low, high, visit);
            }
            return;
        }
        for (across, along) in [(0, 1), (1, 0)] {
            for line in low[across] + 1..=high[across] {
                let mut span = [low[along], high[along]];
                if !short && from[across] != to[across] {
                    // Only the part of the line that the segment passes near.
                    let [a, b] = [-reach, reach].map(|side| {
                        let share = (line as f32 + side - from[across]) / (to - from)[across];
                        from[along] + (to - from)[along] * share.clamp(0.0, 1.0)
                    });
                    span = [a.min(b) - reach, a.max(b) + reach].map(|place| tile(along, place));
                }
                self.edges(across, line, span, visit);
            }
        }
    }

    /// The solid tiles of a box of at most 8 × 8, with a byte for each row. `None` if the box is empty
    /// or not wholly on the map.
    #[inline]
    fn window(&self, low: [i32; 2], high: [i32; 2]) -> Option<u64> {
        let mut at = self.bit(low).filter(|_| low[0] <= high[0])?;
        self.bit(high)?;
        let word = |at: usize| self.solid[at / PAGE_BITS][at / 64 % PAGE_WORDS];
        let last_column = (high[0] - low[0]) as usize;
        let mut window = 0;
        for row in 0..high[1] - low[1] + 1 {
            // A row may go on into the next word.
            let pair = u128::from(word(at + last_column)) << 64 | u128::from(word(at));
            window |= ((pair >> (at % 64)) as u64 & ((2 << last_column) - 1)) << (8 * row);
            at += self.sides[0] as usize;
        }
        Some(window)
    }

    /// Visits what [`edges`](Self::edges) would for each line inside a [`window`](Self::window), and
    /// in the same order.
    fn edges_in_window(
        &self,
        window: u64,
        low: [i32; 2],
        high: [i32; 2],
        visit: &mut impl FnMut(&Piece),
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

    /// The edge between two corners of the lattice.
    #[inline]
    fn edge(&self, from: [i32; 2], to: [i32; 2]) -> Piece {
        let corner =
            |[x, y]: [i32; 2]| self.origin + Vector::from([x as f32, y as f32]) * self.tile_size;
        Piece { a: corner(from), b: corner(to), radius: 0.0 }
    }

    /// Visits the runs of edges on one line of the lattice, from tile `first` to tile `last`.
    #[inline]
    fn edges(
        &self,
        axis: usize,
        line: i32,
        [first, last]: [i32; 2],
        visit: &mut impl FnMut(&Piece),
    ) {
        let place = |line: i32, at: i32| if axis == 0 { [line, at] } else { [at, line] };
        let mut start = None;
        for at in first..last + 2 {
            if at <= last && self.is_solid(place(line - 1, at)) != self.is_solid(place(line, at)) {
                start.get_or_insert(at);
            } else if let Some(start) = start.take() {
                visit(&self.edge(place(line, start), place(line, at)));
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
                return Err(Error::Save("a row of tiles is damaged"));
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
    fn a_window_gives_the_edges_that_single_tiles_do() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        // Rows of this width straddle words, and there is more than one page.
        let tiles = Tiles::from_fn(203, 190, |_, _| Tile::solid_if(rng.random_bool(0.3))).unwrap();
        for _ in 0..5000 {
            let low = [rng.random_range(0..196), rng.random_range(0..183)];
            let high = low.map(|part| part + rng.random_range(0..8));
            let mut plain = Vec::new();
            for (across, along) in [(0, 1), (1, 0)] {
                for line in low[across] + 1..=high[across] {
                    let span = [low[along], high[along]];
                    tiles.edges(across, line, span, &mut |edge| plain.push([edge.a, edge.b]));
                }
            }
            let mut fast = Vec::new();
            let window = tiles.window(low, high).unwrap();
            tiles.edges_in_window(window, low, high, &mut |edge| fast.push([edge.a, edge.b]));
            assert_eq!(fast, plain);
        }
    }
}
