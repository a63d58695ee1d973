//! Yes-or-no genes, packed 64 to a word.

use rand::Rng;

use super::{Cut, Space, check_genes};
use crate::{Error, Recipe, crossover, draw};

/// A row of bits. Collect one from `bool`s.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BitString {
    length: usize,
    words: Vec<u64>,
}

// By hand, because a derived `clone_from` would allocate for each child.
impl Clone for BitString {
    fn clone(&self) -> Self {
        Self { length: self.length, words: self.words.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.length = source.length;
        self.words.clone_from(&source.words);
    }
}

/// The bits of word number `word` that come before bit number `end`.
fn before(end: usize, word: usize) -> u64 {
    !u64::MAX.unbounded_shl(end.saturating_sub(word * 64).min(64) as u32)
}

impl BitString {
    /// How many bits there are.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// One bit. Those past the end are `false`.
    pub fn get(&self, place: usize) -> bool {
        self.words.get(place / 64).is_some_and(|word| word >> (place % 64) & 1 == 1)
    }

    /// Turns one bit over. Past the end it does nothing.
    pub fn flip(&mut self, place: usize) {
        if let Some(word) = self.words.get_mut(place / 64).filter(|_| place < self.length) {
            *word ^= 1 << (place % 64);
        }
    }

    /// Every bit in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = bool> + '_ {
        (0..self.length).map(|place| self.get(place))
    }

    /// How many bits are set.
    #[inline]
    pub fn count_ones(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    /// The bits as they are packed: bit 0 is the lowest of word 0, and spare bits are 0.
    pub fn words(&self) -> &[u64] {
        &self.words
    }
}

impl FromIterator<bool> for BitString {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        let mut row = Self::default();
        for (place, bit) in bits.into_iter().enumerate() {
            row.length = place + 1;
            row.words.resize(place / 64 + 1, 0);
            row.words[place / 64] |= u64::from(bit) << (place % 64);
        }
        row
    }
}

/// Genomes that are rows of bits: which perks to take, which rules to keep.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bits {
    length: usize,
    /// How two parents are mixed.
    pub crossover: Cut,
    /// How many bits a mutation flips. `None` is one, and each further one half as often.
    pub mutations: Option<u32>,
}

impl Bits {
    /// Rows of `length` bits.
    pub fn new(length: usize) -> Result<Self, Error> {
        check_genes(length, None).map(|()| Self {
            length,
            crossover: Cut::Uniform,
            mutations: None,
        })
    }
}

impl Space for Bits {
    type Genome = BitString;

    fn random(&self, rng: &mut impl Rng) -> BitString {
        let word = |word| rng.next_u64() & before(self.length, word);
        BitString { length: self.length, words: (0..self.length.div_ceil(64)).map(word).collect() }
    }

    #[inline]
    fn cross(&self, child: &mut BitString, mate: &BitString, rng: &mut impl Rng) {
        let shared = child.length.min(mate.length);
        let span = match self.crossover {
            Cut::Uniform if child.length == mate.length => {
                let words = child.words.iter_mut().zip(&mate.words);
                return words.for_each(|(word, other)| *word ^= (*word ^ other) & rng.next_u64());
            }
            Cut::Uniform => 0..shared,
            Cut::OnePoint => crossover::tail(shared, rng),
            Cut::TwoPoint => crossover::stretch(shared, rng),
        };
        for (index, (word, other)) in child.words.iter_mut().zip(&mate.words).enumerate() {
            let coins = if self.crossover == Cut::Uniform { rng.next_u64() } else { u64::MAX };
            *word ^= (*word ^ other) & coins & before(span.end, index) & !before(span.start, index);
        }
    }

    fn mutate(&self, genome: &mut BitString, rng: &mut impl Rng) {
        for _ in 0..draw::several(self.mutations, rng) {
            genome.flip(draw::below(genome.length, rng));
        }
    }

    /// The share of the bits that differ.
    fn distance(&self, a: &BitString, b: &BitString) -> f64 {
        let unlike: u32 = a.words.iter().zip(&b.words).map(|(a, b)| (a ^ b).count_ones()).sum();
        f64::from(unlike) / a.length.max(1) as f64
    }

    fn is_metric(&self) -> bool {
        true
    }

    fn contains(&self, genome: &BitString) -> bool {
        let mut words = genome.words.iter().enumerate();
        (genome.length, genome.words.len()) == (self.length, self.length.div_ceil(64))
            && words.all(|(index, word)| word & !before(self.length, index) == 0)
    }

    fn scales_population(&self) -> bool {
        true
    }

    fn recipe(&self) -> Recipe {
        // Setting a number takes about as many generations as setting five bits.
        Recipe::for_genes(self.length / 5)
    }

    fn check(&self) -> Result<(), Error> {
        check_genes(self.length, self.mutations)
    }
}
