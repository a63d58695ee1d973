//! The map as rows of bits, for block-based jump point search (Harabor and Grastien, "Improving
//! jump point search", 2014).
//!
//! A scan tests 56 cells with one read and one count of trailing zeros. The map is stored four
//! times, once for each straight direction, so that every scan runs toward higher bits. A border of
//! wall surrounds the map, so no scan needs a bounds check of its own.

use super::Cell;

/// How many low bits of a [`Bits::window`] are always valid: a read of 64, less a shift of up to 7,
/// rounded down to whole bytes.
pub(super) const WINDOW: usize = 56;

/// A string of bits that can be read a word at a time from any position.
#[derive(Clone, Debug)]
pub(super) struct Bits<B = Vec<u8>>(B);

impl Bits {
    /// Adds one spare word, so that a window can start in the last real word.
    fn new(words: impl Iterator<Item = u64>) -> Self {
        let words: Vec<[u8; 8]> = words.chain([0]).map(u64::to_le_bytes).collect();
        Self(words.into_flattened())
    }

    fn set(&mut self, at: usize, value: bool) {
        self.0[at / 8] = self.0[at / 8] & !(1 << (at % 8)) | u8::from(value) << (at % 8);
    }

    /// The same bits as a slice, which a hot loop can keep in registers.
    #[inline(always)]
    pub fn borrowed(&self) -> Bits<&[u8]> {
        Bits(&self.0)
    }
}

impl<B: std::ops::Deref<Target = [u8]>> Bits<B> {
    /// The bits from `at` on, lowest first.
    #[inline]
    pub fn window(&self, at: usize) -> u64 {
        let mut bytes = [0; 8];
        bytes.copy_from_slice(&self.0[at / 8..at / 8 + 8]);
        u64::from_le_bytes(bytes) >> (at % 8)
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.window(index * 64)
    }

    #[inline]
    pub fn get(&self, at: usize) -> bool {
        self.0[at / 8] >> (at % 8) & 1 == 1
    }

    /// The 3 × 3 bits around `at`, row by row. `stride` is the number of bits in a row.
    #[inline(always)]
    pub fn neighbourhood(&self, at: usize, stride: usize) -> usize {
        let three = |at: usize| self.window(at - 1) & 7;
        (three(at - stride) | three(at) << 3 | three(at + stride) << 6) as usize
    }

    /// The distance from `at` to the first bit that equals `value`. There must be such a bit.
    #[inline]
    pub fn distance_to(&self, at: usize, value: bool) -> usize {
        let mut skipped = 0;
        loop {
            let window = self.window(at + skipped);
            let found = if value { window } else { !window & ((1 << WINDOW) - 1) };
            if found != 0 {
                return skipped + found.trailing_zeros() as usize;
            }
            skipped += WINDOW;
        }
    }
}

/// The map, laid out so that one straight direction runs along the rows.
#[derive(Clone, Debug)]
pub(super) struct BitGrid {
    /// The walkable cells.
    pub open: Bits,
    /// The cells at which a straight jump stops: walls, terrain boundaries, and cells with a forced
    /// neighbour, which is where a wall in an adjacent row has just ended.
    pub stops: Bits,
    /// The cells on a terrain boundary. Empty until there is one.
    pub boundary: Bits,
    /// The bits from one row to the next: a multiple of 64.
    pub stride: usize,
    /// The position of cell (0, 0), and what one step in x and one in y add to a position.
    frame: [isize; 3],
}

impl BitGrid {
    /// The layouts for the four directions, in the order of `STEPS`. `rows` has `stride` bits a row
    /// and a multiple of 64 rows, and holds cell (0, 0) at column 1 of row 1.
    pub fn all(rows: &[u64], stride: usize) -> [Self; 4] {
        let height = rows.len() * 64 / stride;
        let columns = transpose(rows, stride / 64, height / 64);
        let east = Self::new(rows, stride, [stride as isize + 1, 1, stride as isize]);
        let south = Self::new(&columns, height, [height as isize + 1, height as isize, 1]);
        let west = east.reversed(rows);
        let north = south.reversed(&columns);
        [east, south, west, north]
    }

    fn new(words: &[u64], stride: usize, frame: [isize; 3]) -> Self {
        let word = |index: usize| words.get(index).copied().unwrap_or(0);
        // The open cells whose predecessor in the row is a wall.
        let wall_ends = |i: usize| word(i) & !(word(i) << 1 | word(i.wrapping_sub(1)) >> 63);
        let row = stride / 64;
        let stops = |i: usize| !word(i) | wall_ends(i.wrapping_sub(row)) | wall_ends(i + row);
        let stops = Bits::new((0..words.len()).map(stops));
        Self {
            open: Bits::new(words.iter().copied()),
            stops,
            boundary: Bits(Vec::new()),
            stride,
            frame,
        }
    }

    /// The layout for the opposite direction: the same bits, turned by half a turn.
    fn reversed(&self, words: &[u64]) -> Self {
        let mirror: Vec<u64> = words.iter().rev().map(|word| word.reverse_bits()).collect();
        let [origin, x, y] = self.frame;
        Self::new(&mirror, self.stride, [words.len() as isize * 64 - 1 - origin, -x, -y])
    }

    /// The bit position of a cell of the map or of its border.
    #[inline]
    pub fn position(&self, cell: Cell) -> usize {
        self.frame[0].wrapping_add(self.offset([cell.x, cell.y])) as usize
    }

    /// What a step adds to a position.
    #[inline]
    pub fn offset(&self, [dx, dy]: [i32; 2]) -> isize {
        dx as isize * self.frame[1] + dy as isize * self.frame[2]
    }

    /// Opens or blocks a cell of the map, and updates the five stop bits that depend on it.
    pub fn set(&mut self, cell: Cell, open: bool) {
        let at = self.position(cell);
        let stride = self.stride;
        self.open.set(at, open);
        for at in [at, at - stride, at - stride + 1, at + stride, at + stride + 1] {
            self.update_stop(at);
        }
    }

    /// Whether any cell has ever been on a terrain boundary.
    #[inline]
    pub fn has_boundary(&self) -> bool {
        !self.boundary.0.is_empty()
    }

    #[inline]
    pub fn is_boundary(&self, at: usize) -> bool {
        self.has_boundary() && self.boundary.get(at)
    }

    pub fn set_boundary(&mut self, cell: Cell, boundary: bool) {
        if !self.has_boundary() {
            self.boundary = Bits(vec![0; self.open.0.len()]);
        }
        let at = self.position(cell);
        self.boundary.set(at, boundary);
        self.update_stop(at);
    }

    fn update_stop(&mut self, at: usize) {
        let wall_ends = |side: usize| self.open.get(side) && !self.open.get(side - 1);
        let stop = !self.open.get(at)
            || self.is_boundary(at)
            || wall_ends(at - self.stride)
            || wall_ends(at + self.stride);
        self.stops.set(at, stop);
    }
}

/// Transposes a bit matrix of `across` × `down` blocks of 64 × 64 (Warren, "Hacker's Delight",
/// 7-3).
fn transpose(rows: &[u64], across: usize, down: usize) -> Vec<u64> {
    let mut columns = vec![0; rows.len()];
    for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
        let mut block: [u64; 64] = std::array::from_fn(|row| rows[(y * 64 + row) * across + x]);
        // Swap the two off-diagonal quarters of every square, for squares of 64, 32, … 2.
        for half in [32, 16, 8, 4, 2, 1] {
            // A mask of alternating runs of `half` ones and `half` zeros, such as 0x0f0f… for 4.
            let low = u64::MAX / ((1 << half) + 1);
            for row in (0..64).filter(|row| row & half == 0) {
                let differ = (block[row] >> half ^ block[row + half]) & low;
                block[row] ^= differ << half;
                block[row + half] ^= differ;
            }
        }
        for (column, word) in block.into_iter().enumerate() {
            columns[(x * 64 + column) * down + y] = word;
        }
    }
    columns
}
