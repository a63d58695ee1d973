//! The map as rows of bits, laid out once for each heading so that every scan runs forwards.

use super::Cell;

/// How many bits of a [`Bits::window`] are sure to be real.
pub(super) const WINDOW: usize = 56;

/// A string of bits that can be read a word at a time from any position.
#[derive(Clone, Debug)]
pub(super) struct Bits<B = Vec<u8>>(B);

impl Bits {
    /// One spare word lets a window start in the last real one.
    fn new(words: impl Iterator<Item = u64>) -> Self {
        let words: Vec<[u8; 8]> = words.chain([0]).map(u64::to_le_bytes).collect();
        Self(words.into_flattened())
    }

    fn set(&mut self, at: usize, value: bool) {
        self.0[at / 8] = self.0[at / 8] & !(1 << (at % 8)) | u8::from(value) << (at % 8);
    }

    /// The same bits, with no pointer to follow to them.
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

    /// The nine bits around `at`, row by row, given the bits in a row.
    #[inline(always)]
    pub fn patch(&self, at: usize, stride: usize) -> usize {
        let three = |at: usize| self.window(at - 1) & 7;
        (three(at - stride) | three(at) << 3 | three(at + stride) << 6) as usize
    }

    /// The distance from `at` to the first bit that is `value`. There must be one.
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

/// The map as a unit with one heading meets it, inside a border of wall.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    /// The cells that can be walked.
    pub open: Bits,
    /// Where a run must stop: at a wall, at a rough cell, or where a wall beside it has just ended.
    pub stops: Bits,
    /// The rough cells. It holds no memory until there is one.
    pub rough: Bits,
    /// Bits from one lane to the next: a multiple of 64.
    pub stride: usize,
    /// The position of cell (0, 0), and what one more of x and of y add to it.
    frame: [isize; 3],
}

impl Lanes {
    /// The four headings, in the order of `STEPS`. `rows` has `stride` bits a row and a multiple of
    /// 64 rows, and holds cell (0, 0) at column 1 of row 1.
    pub fn all(rows: &[u64], stride: usize) -> [Self; 4] {
        let height = rows.len() * 64 / stride;
        let columns = transpose(rows, stride / 64, height / 64);
        let east = Self::new(rows, stride, [stride as isize + 1, 1, stride as isize]);
        let south = Self::new(&columns, height, [height as isize + 1, height as isize, 1]);
        let (west, north) = (east.reversed(rows), south.reversed(&columns));
        [east, south, west, north]
    }

    fn new(words: &[u64], stride: usize, frame: [isize; 3]) -> Self {
        let word = |index: usize| words.get(index).copied().unwrap_or(0);
        let wall_ends = |i: usize| word(i) & !(word(i) << 1 | word(i.wrapping_sub(1)) >> 63);
        let lane = stride / 64;
        let stops = |i: usize| !word(i) | wall_ends(i.wrapping_sub(lane)) | wall_ends(i + lane);
        let stops = Bits::new((0..words.len()).map(stops));
        Self {
            open: Bits::new(words.iter().copied()),
            stops,
            rough: Bits(Vec::new()),
            stride,
            frame,
        }
    }

    fn reversed(&self, words: &[u64]) -> Self {
        let mirror: Vec<u64> = words.iter().rev().map(|word| word.reverse_bits()).collect();
        let [origin, x, y] = self.frame;
        Self::new(&mirror, self.stride, [words.len() as isize * 64 - 1 - origin, -x, -y])
    }

    /// The position of a cell of the map or of its border.
    #[inline]
    pub fn position(&self, cell: Cell) -> usize {
        self.frame[0].wrapping_add(self.offset([cell.x, cell.y])) as usize
    }

    /// What a step adds to a position.
    #[inline]
    pub fn offset(&self, [dx, dy]: [i32; 2]) -> isize {
        dx as isize * self.frame[1] + dy as isize * self.frame[2]
    }

    /// Opens or blocks a cell of the map, and updates the five stops that depend on it.
    pub fn set(&mut self, cell: Cell, open: bool) {
        let at = self.position(cell);
        let stride = self.stride;
        self.open.set(at, open);
        for at in [at, at - stride, at - stride + 1, at + stride, at + stride + 1] {
            self.update_stop(at);
        }
    }

    /// Whether any cell has ever been rough.
    #[inline]
    pub fn has_rough(&self) -> bool {
        !self.rough.0.is_empty()
    }

    #[inline]
    pub fn is_rough(&self, at: usize) -> bool {
        self.has_rough() && self.rough.get(at)
    }

    pub fn set_rough(&mut self, cell: Cell, rough: bool) {
        if !self.has_rough() {
            self.rough = Bits(vec![0; self.open.0.len()]);
        }
        let at = self.position(cell);
        self.rough.set(at, rough);
        self.update_stop(at);
    }

    fn update_stop(&mut self, at: usize) {
        let wall_ends = |side: usize| self.open.get(side) && !self.open.get(side - 1);
        let stop = !self.open.get(at)
            || self.is_rough(at)
            || wall_ends(at - self.stride)
            || wall_ends(at + self.stride);
        self.stops.set(at, stop);
    }
}

/// Turns a bit matrix of `across` × `down` blocks of 64 × 64 about its diagonal.
fn transpose(rows: &[u64], across: usize, down: usize) -> Vec<u64> {
    let mut columns = vec![0; rows.len()];
    for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
        let mut block: [u64; 64] = std::array::from_fn(|row| rows[(y * 64 + row) * across + x]);
        // Swap the two off-diagonal quarters of every square, for squares of 64, 32, … 2.
        for half in [32, 16, 8, 4, 2, 1] {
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
