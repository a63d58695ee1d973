//! The packed form of states and actions that one search uses.
//!
//! A state is a few `i64` words. Only the variables that the goal depends on are stored: booleans as
//! bits, and integers one to a word. Each condition and effect then has the same form for both, and
//! those on booleans in the same word merge into one.

use std::ops::Range;

use super::relaxation::{Facts, Relaxation, refill};
use crate::planning::Snapshot;
use crate::planning::model::{Model, Test, Update};
use crate::{Relation, Type};

/// The sign bit stays clear, so that no word of booleans equals [`UNKNOWN`].
const BITS_PER_WORD: u32 = 63;
/// In a widened search, an integer that has left its range. It passes every check.
pub(super) const UNKNOWN: i64 = i64::MIN;

/// Where a variable is stored, and what the search needs to know about it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub word: usize,
    /// The bit of a boolean, or `None` for an integer.
    bit: Option<u32>,
    /// The smallest and the largest constant that it is compared with.
    lowest: i64,
    highest: i64,
    /// The largest amounts by which one action raises and lowers it.
    rise: i64,
    fall: i64,
}

impl Place {
    /// The range to which the value can be clamped without changing any plan. For example, a value
    /// that never falls is as good as infinite once it is above every constant.
    fn clamp_range(self) -> (i64, i64) {
        let floor = if self.rise == 0 { self.lowest - 1 } else { i64::MIN };
        let ceiling = if self.fall == 0 { self.highest + 1 } else { i64::MAX };
        (floor.max(i32::MIN.into()), ceiling.min(i32::MAX.into()))
    }
}

/// A packed condition: the masked word is in a range, or outside it if `is_negated`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Check {
    word: usize,
    mask: i64,
    low: i64,
    /// The width of the range, so that one unsigned comparison tests both ends.
    width: u64,
    is_negated: bool,
}

impl Check {
    const ALWAYS: Self = Self { word: 0, mask: 0, low: 0, width: 0, is_negated: false };

    #[inline(always)]
    pub fn passes<const WIDENED: bool>(&self, state: &[i64]) -> bool {
        let word = state[self.word];
        let is_inside = (word & self.mask).wrapping_sub(self.low) as u64 <= self.width;
        is_inside != self.is_negated || (WIDENED && word == UNKNOWN)
    }
}

/// A packed effect: the word becomes `(word & keep) + add`, clamped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Write {
    word: usize,
    keep: i64,
    add: i64,
    floor: i64,
    ceiling: i64,
}

/// A packed action.
#[derive(Clone, Debug)]
pub(super) struct Move {
    pub action: usize,
    /// Its first check, stored inline because most actions fail it in most states.
    pub first_check: Check,
    other_checks: Range<usize>,
    writes: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Packing {
    /// The number of words in a state.
    pub words: usize,
    /// By variable. `None` if the goal does not depend on it.
    pub places: Vec<Option<Place>>,
    pub moves: Vec<Move>,
    pub goal: Vec<Check>,
    pub start: Vec<i64>,
    /// For each word, the range outside which a widened search forgets its value.
    known_ranges: Vec<(i64, i64)>,
    checks: Vec<Check>,
    writes: Vec<Write>,
}

impl Packing {
    pub fn build(
        &mut self,
        model: &Model,
        facts: &Facts,
        relaxation: &Relaxation,
        start: &Snapshot,
        goal: &[usize],
    ) {
        self.assign_places(model, facts, relaxation);
        self.moves.clear();
        self.checks.clear();
        self.writes.clear();
        for (action, operator) in
            model.operators.iter().enumerate().filter(|&(action, _)| relaxation.usable[action])
        {
            let first = self.checks.len();
            for &test in &operator.requirement.tests {
                self.push_check(test, first);
            }
            let first_write = self.writes.len();
            for &update in &operator.updates {
                self.push_write(update, first_write);
            }
            self.moves.push(Move {
                action,
                first_check: self.checks.get(first).copied().unwrap_or(Check::ALWAYS),
                other_checks: (first + 1).min(self.checks.len())..self.checks.len(),
                writes: first_write..self.writes.len(),
            });
        }
        let first = self.checks.len();
        for &fact in goal {
            self.push_check(facts.all[fact].test, first);
        }
        self.goal.clear();
        self.goal.extend(self.checks.drain(first..));

        refill(&mut self.start, self.words, 0);
        refill(&mut self.known_ranges, self.words, (0, i64::MAX));
        for (place, &value) in self.places.iter().zip(&start.values) {
            let Some(place) = place else { continue };
            let value = i64::from(value);
            if let Some(bit) = place.bit {
                self.start[place.word] |= i64::from(value != 0) << bit;
            } else {
                let (floor, ceiling) = place.clamp_range();
                self.start[place.word] = value.clamp(floor, ceiling);
                let margin = 1 + place.rise.max(place.fall);
                self.known_ranges[place.word] =
                    (place.lowest.min(value) - margin, place.highest.max(value) + margin);
            }
        }
    }

    fn assign_places(&mut self, model: &Model, facts: &Facts, relaxation: &Relaxation) {
        refill(&mut self.places, model.variables.len(), None);
        // Word 0 always exists and holds booleans.
        self.words = 1;
        let mut boolean_word = 0;
        let mut next_bit = 0;
        for (fact, _) in
            facts.all.iter().zip(&relaxation.is_needed).filter(|(_, is_needed)| **is_needed)
        {
            let Test { variable, value, .. } = fact.test;
            let value = i64::from(value);
            let place = self.places[variable].get_or_insert_with(|| {
                let is_boolean = matches!(model.variables[variable].ty, Type::Bool);
                let mut place = Place {
                    word: self.words,
                    bit: None,
                    lowest: value,
                    highest: value,
                    rise: 0,
                    fall: 0,
                };
                if !is_boolean || next_bit == BITS_PER_WORD {
                    self.words += 1;
                }
                if is_boolean {
                    if next_bit == BITS_PER_WORD {
                        boolean_word = place.word;
                        next_bit = 0;
                    }
                    place.word = boolean_word;
                    place.bit = Some(next_bit);
                    next_bit += 1;
                }
                place
            });
            place.lowest = place.lowest.min(value);
            place.highest = place.highest.max(value);
        }
        for (operator, _) in
            model.operators.iter().zip(&relaxation.usable).filter(|(_, usable)| **usable)
        {
            for update in operator.updates.iter().filter(|update| update.is_relative) {
                if let Some(place) = &mut self.places[update.variable] {
                    place.rise = place.rise.max(update.amount.into());
                    place.fall = place.fall.max(-i64::from(update.amount));
                }
            }
        }
    }

    /// The packed form of a test, if the goal depends on its variable.
    pub fn check(&self, test: Test) -> Option<Check> {
        let Place { word, bit, .. } = self.places[test.variable]?;
        if let Some(bit) = bit {
            return Some(Check {
                word,
                mask: 1 << bit,
                low: i64::from(test.accepts(1)) << bit,
                width: 0,
                is_negated: false,
            });
        }
        // These are beyond every `i32`.
        const BOTTOM: i64 = -(1 << 40);
        const TOP: i64 = 1 << 40;
        let value = i64::from(test.value);
        let (low, high) = match test.relation {
            Relation::Equal | Relation::NotEqual => (value, value),
            Relation::Less => (BOTTOM, value - 1),
            Relation::AtMost => (BOTTOM, value),
            Relation::Greater => (value + 1, TOP),
            Relation::AtLeast => (value, TOP),
        };
        Some(Check {
            word,
            mask: -1,
            low,
            width: (high - low) as u64,
            is_negated: test.relation == Relation::NotEqual,
        })
    }

    /// Adds a check to the list that starts at `first`. Masks of integers are all ones and so always
    /// overlap: only checks of different bits merge.
    fn push_check(&mut self, test: Test, first: usize) {
        let Some(check) = self.check(test) else { return };
        let mut list = self.checks[first..].iter_mut();
        match list.find(|other| other.word == check.word && other.mask & check.mask == 0) {
            Some(other) => {
                other.mask |= check.mask;
                other.low |= check.low;
            }
            None => self.checks.push(check),
        }
    }

    /// Adds a write to the list that starts at `first`, where one of the same word can only be of other bits.
    fn push_write(&mut self, update: Update, first: usize) {
        let Some(place @ Place { word, bit, .. }) = self.places[update.variable] else { return };
        let amount = i64::from(update.amount);
        let (floor, ceiling) = place.clamp_range();
        let write = match bit {
            Some(bit) => {
                Write { word, keep: !(1 << bit), add: amount << bit, floor: 0, ceiling: i64::MAX }
            }
            None => {
                Write { word, keep: -i64::from(update.is_relative), add: amount, floor, ceiling }
            }
        };
        match self.writes[first..].iter_mut().find(|other| other.word == word) {
            Some(other) => {
                other.keep &= write.keep;
                other.add |= write.add;
            }
            None => self.writes.push(write),
        }
    }

    /// Whether some integer can take endlessly many values.
    pub fn is_unbounded(&self) -> bool {
        self.places.iter().flatten().any(|place| place.rise > 0 && place.fall > 0)
    }

    /// Whether the checks after a move's first one pass.
    #[inline(always)]
    pub fn allows<const WIDENED: bool>(&self, step: &Move, state: &[i64]) -> bool {
        self.checks[step.other_checks.clone()].iter().all(|check| check.passes::<WIDENED>(state))
    }

    #[inline(always)]
    pub fn apply<const WIDENED: bool>(&self, step: &Move, state: &mut [i64]) {
        for write in &self.writes[step.writes.clone()] {
            let word = &mut state[write.word];
            if WIDENED && *word & write.keep == UNKNOWN {
                continue;
            }
            *word = ((*word & write.keep) + write.add).max(write.floor).min(write.ceiling);
            if WIDENED {
                let (low, high) = self.known_ranges[write.word];
                *word = if (low..=high).contains(word) { *word } else { UNKNOWN };
            }
        }
    }
}
