//! Names that compare in one instruction, with no table of symbols to share or to save.

use std::sync::Arc;

use super::{Repr, Term};

/// A string, or a name that does not fit in a word.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Text {
    pub hash: u64,
    pub text: Box<str>,
}

impl Text {
    pub fn new(text: &str) -> Arc<Self> {
        let hash = text.bytes().fold(1, |hash, byte| mix(hash, byte.into()));
        Arc::new(Self { hash, text: text.into() })
    }
}

/// Folds a word into a hash, the same way on every platform. The factor is 2⁶⁴ divided by the golden
/// ratio (Fibonacci hashing).
#[inline]
pub(crate) const fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The bytes of a name as they lie in memory, padded with zeros, if there are eight or fewer.
#[inline]
pub(crate) const fn pack(name: &str) -> Option<u64> {
    let mut rest = name.as_bytes();
    let mut word = 0;
    if rest.len() > 8 {
        return None;
    }
    while let [earlier @ .., last] = rest {
        if *last == 0 {
            return None;
        }
        rest = earlier;
        word = word << 8 | *last as u64;
    }
    Some(u64::to_le(word))
}

/// The name that is known to fit in a word.
pub(crate) const fn word(name: &str) -> u64 {
    match pack(name) {
        Some(word) => word,
        None => 0,
    }
}

#[inline]
pub(super) fn unpack(word: &u64) -> &str {
    let length = 8 - u64::from_le(*word).leading_zeros() as usize / 8;
    std::str::from_utf8(&bytemuck::bytes_of(word)[..length]).unwrap_or_default()
}

pub(crate) const TRUE: u64 = word("true");
pub(crate) const FALSE: u64 = word("false");

impl Term {
    pub(crate) const SOURCE: Self = Self(Repr::Short(word("source")));
    pub(crate) const TRUE: Self = Self(Repr::Short(TRUE));
    pub(crate) const FALSE: Self = Self(Repr::Short(FALSE));
    pub(crate) const WAIT: Self = Self(Repr::Short(word(".wait")));
    pub(crate) const SELF: Self = Self(Repr::Short(word("self")));
    pub(crate) const PERCEPT: Self = Self(Repr::Short(word("percept")));

    /// What beliefs and plans with this name are indexed under. A collision only costs a failed
    /// match.
    #[inline]
    pub(super) fn key_with(&self, arity: usize, negated: bool) -> u64 {
        let name = match &self.0 {
            Repr::Short(word) => u64::from_le(*word),
            Repr::Long(long) => long.hash,
            _ => 0,
        };
        mix(mix(0, name), (arity as u64) << 1 | u64::from(negated))
    }
}
