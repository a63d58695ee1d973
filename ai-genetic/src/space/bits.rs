//! Binary genomes, packed 64 genes to a word.

use rand::Rng;

use super::{Cut, Space, check_genes};
use crate::{Error, Recipe, crossover, draw};

/// A packed string of bits. Create one by collecting `bool`s.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BitString {
    length: usize,
    words: Vec<u64>,
}

// Implemented manually, because a derived `clone_from` would allocate for each child.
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

/// A mask of the bits in word number `word` that come before bit number `end`.
fn mask_before(end: usize, word: usize) -> u64 {
    !u64::MAX.unbounded_shl(end.saturating_sub(word * 64).min(64) as u32)
}

impl BitString {
    /// The number of bits.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether the string has no bits.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The bit at `index`, or `false` if that is out of range.
    pub fn get(&self, index: usize) -> bool {
        self.words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Flips the bit at `index`. Does nothing if that is out of range.
    pub fn flip(&mut self, index: usize) {
        if let Some(word) = self.words.get_mut(index / 64).filter(|_| index < self.length) {
            *word ^= 1 << (index % 64);
        }
    }

    /// Every bit in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = bool> + '_ {
        (0..self.length).map(|index| self.get(index))
    }

    /// The number of bits that are set.
    #[inline]
    pub fn count_ones(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    /// The packed words. Bit 0 is the lowest bit of word 0, and unused bits are 0.
    pub fn words(&self) -> &[u64] {
        &self.words
    }
}

impl FromIterator<bool> for BitString {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        let mut string = Self::default();
        for (index, bit) in bits.into_iter().enumerate() {
            string.length = index + 1;
            string.words.resize(index / 64 + 1, 0);
            string.words[index / 64] |= u64::from(bit) << (index % 64);
        }
        string
    }
}

/// The space of bit strings of one length, such as which perks to take or which rules to keep. See
/// [`Ga`](crate::Ga) for an example.
#[doc(alias = "binary")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bits {
    length: usize,
    /// The crossover operator. The default is uniform.
    pub crossover: Cut,
    /// The number of bits that one mutation flips, from 1 to 2²⁰. The default, `None`, flips one,
    /// and each further bit with probability ½.
    pub mutations: Option<u32>,
}

impl Bits {
    /// Creates the space of strings of `length` bits.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless `length` is from 1 to 2²⁰.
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
        let word = |word| rng.next_u64() & mask_before(self.length, word);
        BitString { length: self.length, words: (0..self.length.div_ceil(64)).map(word).collect() }
    }

    #[inline]
    fn cross(&self, child: &mut BitString, mate: &BitString, rng: &mut impl Rng) {
        let shared = child.length.min(mate.length);
        let span = match self.crossover {
            Cut::Uniform if child.length == mate.length => {
                for (word, other) in child.words.iter_mut().zip(&mate.words) {
                    *word ^= (*word ^ other) & rng.next_u64();
                }
                return;
            }
            Cut::Uniform => 0..shared,
            Cut::OnePoint => crossover::tail(shared, rng),
            Cut::TwoPoint => crossover::segment(shared, rng),
        };
        for (index, (word, other)) in child.words.iter_mut().zip(&mate.words).enumerate() {
            let mask = if self.crossover == Cut::Uniform { rng.next_u64() } else { u64::MAX };
            *word ^= (*word ^ other)
                & mask
                & mask_before(span.end, index)
                & !mask_before(span.start, index);
        }
    }

    fn mutate(&self, genome: &mut BitString, rng: &mut impl Rng) {
        for _ in 0..draw::mutation_count(self.mutations, rng) {
            genome.flip(draw::below(genome.length, rng));
        }
    }

    /// The Hamming distance, as a fraction of the length.
    fn distance(&self, a: &BitString, b: &BitString) -> f64 {
        let different: u32 = a.words.iter().zip(&b.words).map(|(a, b)| (a ^ b).count_ones()).sum();
        f64::from(different) / a.length.max(1) as f64
    }

    fn is_metric(&self) -> bool {
        true
    }

    fn contains(&self, genome: &BitString) -> bool {
        let mut words = genome.words.iter().enumerate();
        (genome.length, genome.words.len()) == (self.length, self.length.div_ceil(64))
            && words.all(|(index, word)| word & !mask_before(self.length, index) == 0)
    }

    fn scales_population(&self) -> bool {
        true
    }

    fn recipe(&self) -> Recipe {
        // Optimising one real gene takes about as many generations as optimising five bits.
        Recipe::for_genes(self.length / 5)
    }

    fn check(&self) -> Result<(), Error> {
        check_genes(self.length, self.mutations)
    }
}
