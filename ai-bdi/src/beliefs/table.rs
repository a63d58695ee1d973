//! The beliefs and rules of one name and arity, with first-argument indexing as in Prolog.
//!
//! Each entry carries a hash of its first argument and one of the whole term. A short table is
//! scanned for those hashes. A long one also keeps hash maps from them to the entries.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::Term;
use crate::literal::Literal;
use crate::term::mix;

/// The key of a first argument that could match anything.
pub(crate) const ANY: u32 = 0;
/// Larger first arguments are not hashed, so that recursing over a long list stays linear.
pub(crate) const MAX_INDEXED_SIZE: u64 = 32;
/// A scan of this many hashes costs about as much as keeping the maps up to date.
const INDEX_ABOVE: usize = 64;
/// Well below [`INDEX_ABOVE`], so that a table near that length does not rebuild its index often.
const SCAN_BELOW: usize = 16;

/// In [`Belief::rule`], for a plain belief.
pub(crate) const FACT: u32 = u32::MAX;

/// A hash that is never [`ANY`].
#[inline]
pub(crate) fn index_key(digest: u64) -> u32 {
    (mix(digest >> 32, digest) >> 32) as u32 | 1 << 31
}

#[derive(Clone, Debug)]
pub(crate) struct Belief {
    pub literal: Literal,
    /// Its position among the clauses of the agent's program; see also [`super::LEARNED`].
    pub rule: u32,
    hash: u32,
    first: u32,
}

impl Belief {
    #[inline]
    pub fn new(literal: Literal, hash: u32, rule: u32) -> Self {
        let first = match literal.term.args().first() {
            Some(first) if first.extent().is_constant() && first.size() <= MAX_INDEXED_SIZE => {
                index_key(first.digest())
            }
            _ => ANY,
        };
        Self { literal, rule, hash, first }
    }
}

/// The ranks of the entries that share a hash, in ascending order.
#[derive(Clone, Debug)]
enum Bucket {
    One(i64),
    #[expect(clippy::box_collection, reason = "most buckets hold one entry, and so stay small")]
    Many(Box<VecDeque<i64>>),
}

#[derive(Clone, Debug, Default)]
struct Buckets(FxHashMap<u32, Bucket>);

impl Buckets {
    /// Adds a rank that is below or above all the others.
    fn insert(&mut self, key: u32, rank: i64) {
        let bucket = match self.0.entry(key) {
            Entry::Vacant(vacant) => {
                vacant.insert(Bucket::One(rank));
                return;
            }
            Entry::Occupied(occupied) => occupied.into_mut(),
        };
        match bucket {
            Bucket::One(other) => {
                *bucket = Bucket::Many(Box::new([rank.min(*other), rank.max(*other)].into()));
            }
            Bucket::Many(ranks) if ranks.back() < Some(&rank) => ranks.push_back(rank),
            Bucket::Many(ranks) => ranks.push_front(rank),
        }
    }

    fn remove(&mut self, key: u32, rank: i64) {
        match self.0.get_mut(&key) {
            Some(Bucket::Many(ranks)) if ranks.len() > 1 => {
                ranks.remove(ranks.partition_point(|other| *other < rank));
            }
            _ => _ = self.0.remove(&key),
        }
    }

    /// The lowest rank under `key` that is at least `least`.
    #[inline]
    fn next(&self, key: u32, least: i64) -> Option<i64> {
        match self.0.get(&key)? {
            Bucket::One(rank) => (*rank >= least).then_some(*rank),
            Bucket::Many(ranks) => ranks.get(ranks.partition_point(|rank| *rank < least)).copied(),
        }
    }
}

/// An entry's position changes as others come and go, so the maps hold its rank: a number that ascends
/// through the table and never changes.
#[derive(Clone, Debug, Default)]
struct Index {
    /// By position.
    ranks: VecDeque<i64>,
    by_first: Buckets,
    by_hash: Buckets,
}

impl Index {
    fn insert(&mut self, belief: &Belief, last: bool) {
        let rank;
        if last {
            rank = self.ranks.back().map_or(0, |rank| rank + 1);
            self.ranks.push_back(rank);
        } else {
            rank = self.ranks.front().map_or(0, |rank| rank - 1);
            self.ranks.push_front(rank);
        }
        self.by_first.insert(belief.first, rank);
        self.by_hash.insert(belief.hash, rank);
    }

    #[inline]
    fn position_of(&self, rank: i64) -> usize {
        // Exact unless an earlier entry has been removed.
        let guess = (rank - self.ranks[0]) as usize;
        if self.ranks.get(guess) == Some(&rank) {
            return guess;
        }
        self.ranks.partition_point(|other| *other < rank)
    }

    fn next_match(&self, from: usize, first: u32) -> Option<usize> {
        let least = *self.ranks.get(from)?;
        let ranks = [first, ANY].map(|key| self.by_first.next(key, least));
        ranks.into_iter().flatten().min().map(|rank| self.position_of(rank))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub key: u64,
    /// In the order in which they are tried.
    entries: VecDeque<Belief>,
    index: Option<Box<Index>>,
}

impl Table {
    pub fn new(key: u64) -> Self {
        Self { key, entries: VecDeque::with_capacity(1), index: None }
    }

    #[inline]
    pub fn entries(&self) -> &VecDeque<Belief> {
        &self.entries
    }

    /// For changing annotations, on which no hash depends.
    pub(super) fn literal_mut(&mut self, position: usize) -> &mut Literal {
        &mut self.entries[position].literal
    }

    /// The first position from `from` on whose entry may match a goal with this first argument.
    #[inline(always)]
    pub fn next_match(&self, from: usize, first: u32) -> Option<usize> {
        if first == ANY {
            return (from < self.entries.len()).then_some(from);
        }
        match &self.index {
            Some(index) => index.next_match(from, first),
            None => self.scan(from, first),
        }
    }

    #[inline]
    fn scan(&self, from: usize, first: u32) -> Option<usize> {
        (from..self.entries.len())
            .find(|position| [first, ANY].contains(&self.entries[*position].first))
    }

    /// The position of the plain belief that is `term`, whatever its annotations.
    #[inline]
    pub(super) fn find(&self, term: &Term, hash: u32) -> Option<usize> {
        let is_same = |belief: &Belief| {
            belief.hash == hash && belief.rule == FACT && belief.literal.term == *term
        };
        let Some(index) = &self.index else {
            // From the back, where the percepts that go first are.
            return (0..self.entries.len()).rfind(|position| is_same(&self.entries[*position]));
        };
        let first = index.by_hash.next(hash, i64::MIN);
        std::iter::successors(first, |rank| index.by_hash.next(hash, rank + 1))
            .map(|rank| index.position_of(rank))
            .find(|position| is_same(&self.entries[*position]))
    }

    #[inline]
    pub(super) fn insert(&mut self, belief: Belief, last: bool) {
        if self.entries.len() >= INDEX_ABOVE || self.index.is_some() {
            self.index_entry(&belief, last);
        }
        if last { self.entries.push_back(belief) } else { self.entries.push_front(belief) }
    }

    fn index_entry(&mut self, belief: &Belief, last: bool) {
        let index = self.index.get_or_insert_with(|| {
            let mut index = Box::<Index>::default();
            for entry in &self.entries {
                index.insert(entry, true);
            }
            index
        });
        index.insert(belief, last);
    }

    /// Removes the entries at `positions`, which ascend, in one pass. Returns them in order.
    pub(super) fn remove_all(&mut self, positions: &[usize]) -> Vec<Belief> {
        let old = std::mem::replace(self, Self::new(self.key));
        let mut positions = positions.iter().peekable();
        let mut removed = Vec::new();
        for (position, belief) in old.entries.into_iter().enumerate() {
            if positions.next_if_eq(&&position).is_some() {
                removed.push(belief);
            } else {
                self.insert(belief, true);
            }
        }
        removed
    }

    #[inline]
    pub(super) fn remove(&mut self, position: usize) -> Option<Belief> {
        // Percepts go in the order in which they came, which is from the back.
        let is_last = position + 1 == self.entries.len();
        let removed =
            if is_last { self.entries.pop_back() } else { self.entries.remove(position) }?;
        if let Some(index) = &mut self.index {
            let rank = index.ranks.remove(position)?;
            index.by_first.remove(removed.first, rank);
            index.by_hash.remove(removed.hash, rank);
            if self.entries.len() < SCAN_BELOW {
                self.index = None;
            }
        }
        Some(removed)
    }
}
