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
    ///
    /// The work is proportional to the number of runs of set bits, which is small for a field of
    /// view: each run toggles a bit at its two ends, and a running XOR down the rows fills it in.
    pub fn transpose_from(&mut self, other: &Self, side: usize) {
        self.reset(side, side + 1);
        for column in 0..side {
            let mut carry = 0;
            for (index, &word) in other.row(column).iter().enumerate() {
                for bit in set_bits(word ^ (word << 1 | carry)) {
                    self.toggle(column, index * 64 + bit);
                }
                carry = word >> 63;
            }
        }
        for first in 0..self.stride - 1 {
            let mut running = 0;
            for word in self.words[first..].iter_mut().step_by(self.stride) {
                running ^= *word;
                *word = running;
            }
        }
        self.words.truncate(self.stride * side);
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
