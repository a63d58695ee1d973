//! A matrix of bits that is read and written 64 columns at a time.

/// Rows of bits. Each row ends in a spare word, so that 64 bits can be read from any column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BitMatrix {
    words: Vec<u64>,
    /// The number of words in a row.
    stride: usize,
}

/// A word whose lowest `count` bits are set. `count` is from 1 to 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// The indices of the set bits of a word, in ascending order.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        index
    })
}

/// Transposes 32 × 32 bits by exchanging the off-diagonal quarters of ever smaller squares (Henry
/// Warren, Hacker's Delight, section 7-3).
#[inline(always)]
fn transpose(block: &mut [u32; 32]) {
    /// `mask` has the lower `HALF` columns of each square.
    #[inline(always)]
    fn exchange<const HALF: usize>(block: &mut [u32; 32], mask: u32) {
        for square in block.chunks_exact_mut(2 * HALF) {
            let (upper, lower) = square.split_at_mut(HALF);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> HALF ^ *lower) & mask;
                *lower ^= difference;
                *upper ^= difference << HALF;
            }
        }
    }
    exchange::<16>(block, 0x0000_ffff);
    exchange::<8>(block, 0x00ff_00ff);
    exchange::<4>(block, 0x0f0f_0f0f);
    exchange::<2>(block, 0x3333_3333);
    exchange::<1>(block, 0x5555_5555);
}

impl BitMatrix {
    pub fn new(columns: usize, rows: usize) -> Self {
        let mut matrix = Self::default();
        matrix.reset(columns, rows);
        matrix
    }

    /// Changes the size and clears every bit, reusing the allocation.
    pub fn reset(&mut self, columns: usize, rows: usize) {
        self.stride = columns.div_ceil(64) + 1;
        self.words.clear();
        self.words.resize(self.stride * rows, 0);
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    #[inline(always)]
    pub fn get(&self, column: usize, row: usize) -> bool {
        self.words[row * self.stride + column / 64] >> (column % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn toggle(&mut self, column: usize, row: usize) {
        self.words[row * self.stride + column / 64] ^= 1 << (column % 64);
    }

    /// The 64 bits of a row that start at `column`. Bits past the end of the row are zero.
    #[inline(always)]
    pub fn read(&self, column: usize, row: usize) -> u64 {
        let pair = &self.words[row * self.stride + column / 64..][..2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (column % 64)) as u64
    }

    /// Sets those of the 64 bits that start at `column` that are set in `bits`.
    #[inline(always)]
    pub fn insert(&mut self, column: usize, row: usize, bits: u64) {
        let pair = &mut self.words[row * self.stride + column / 64..][..2];
        let shifted = u128::from(bits) << (column % 64);
        pair[0] |= shifted as u64;
        pair[1] |= (shifted >> 64) as u64;
    }

    /// Whether any bit of a row is set from column `first` to column `last`, inclusive.
    #[inline(always)]
    pub fn any(&self, mut first: usize, last: usize, row: usize) -> bool {
        while last - first >= 64 {
            if self.read(first, row) != 0 {
                return true;
            }
            first += 64;
        }
        self.read(first, row) & low_bits(last - first + 1) != 0
    }

    /// Sets every bit that is set in `other`, which has the same size.
    pub fn merge(&mut self, other: &Self) {
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word |= other;
        }
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The words of a row, without the spare one.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride..][..self.stride - 1]
    }

    /// The columns of the set bits of a row.
    pub fn columns_in(&self, row: usize) -> impl Iterator<Item = usize> {
        let words = self.row(row).iter().enumerate();
        words.flat_map(|(index, &word)| set_bits(word).map(move |bit| index * 64 + bit))
    }

    /// Becomes the transpose of `other`, a square matrix with `side` rows.
    pub fn transpose_from(&mut self, other: &Self, side: usize) {
        self.reset(side, side);
        for top in (0..side).step_by(32) {
            for left in (0..side).step_by(32) {
                let mut block = [0; 32];
                let mut any = 0;
                let source = &other.words[top * other.stride + left / 64..];
                for (row, bits) in block.iter_mut().enumerate().take(side - top) {
                    *bits = (source[row * other.stride] >> (left % 64)) as u32;
                    any |= *bits;
                }
                if any == 0 {
                    continue;
                }
                transpose(&mut block);
                let destination = &mut self.words[left * self.stride + top / 64..];
                for (row, &bits) in block.iter().enumerate().take(side - left) {
                    destination[row * self.stride] |= u64::from(bits) << (top % 64);
                }
            }
        }
    }

    /// The bits as bytes, row by row, with each row padded to a whole byte.
    #[cfg(feature = "serde")]
    pub fn to_bytes(&self, columns: usize, rows: usize) -> Vec<u8> {
        let bytes_of = |row| self.row(row).iter().flat_map(|word| word.to_le_bytes());
        (0..rows).flat_map(|row| bytes_of(row).take(columns.div_ceil(8))).collect()
    }

    /// The inverse of [`to_bytes`](Self::to_bytes). `columns` is not zero.
    #[cfg(feature = "serde")]
    pub fn from_bytes(columns: usize, rows: usize, bytes: &[u8]) -> Result<Self, crate::Error> {
        let row_length = columns.div_ceil(8);
        let fits = bytes.len() == row_length * rows;
        crate::error::require(fits, "a saved grid", "has the wrong number of cells")?;
        let mut matrix = Self::new(columns, rows);
        for (index, &byte) in bytes.iter().enumerate() {
            let column = index % row_length * 8;
            let bits = u64::from(byte) & low_bits((columns - column).min(8));
            matrix.insert(column, index / row_length, bits);
        }
        Ok(matrix)
    }
}
