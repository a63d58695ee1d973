//! Names that compare in one instruction, with no table of symbols to share or to save.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub(crate) struct Bytes([u8; 8]);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Long {
    hash: u64,
    text: Box<str>,
}

/// The name of an atom or a structure. Each text has one form, so equal texts are equal names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    /// Up to eight bytes, padded with zeros.
    Short(Bytes),
    Long(Arc<Long>),
}

/// Folds a word into a hash, the same way on every platform.
pub(crate) const fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

pub(crate) fn hash_text(text: &str) -> u64 {
    text.bytes().fold(1, |hash, byte| mix(hash, byte.into()))
}

impl Name {
    pub const SOURCE: Self = Self::Short(Bytes(*b"source\0\0"));
    pub const TRUE: Self = Self::Short(Bytes(*b"true\0\0\0\0"));
    pub const FALSE: Self = Self::Short(Bytes(*b"false\0\0\0"));

    #[inline]
    pub fn new(text: &str) -> Self {
        if text.len() <= 8 && text.bytes().all(|byte| byte != 0) {
            let word = text.bytes().rev().fold(0, |word, byte| word << 8 | u64::from(byte));
            Self::Short(Bytes(word.to_le_bytes()))
        } else {
            Self::Long(Arc::new(Long { hash: hash_text(text), text: text.into() }))
        }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        match self {
            Self::Short(Bytes(bytes)) => {
                let padding = u64::from_le_bytes(*bytes).leading_zeros() as usize / 8;
                std::str::from_utf8(&bytes[..8 - padding]).unwrap_or_default()
            }
            Self::Long(long) => &long.text,
        }
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        match self {
            Self::Short(_) => text.len() <= 8 && *self == Self::new(text),
            Self::Long(long) => *long.text == *text,
        }
    }

    #[inline]
    fn bits(&self) -> u64 {
        match self {
            Self::Short(Bytes(bytes)) => u64::from_le_bytes(*bytes),
            Self::Long(long) => long.hash,
        }
    }

    /// What beliefs and plans are filed under. A collision only costs a failed match.
    #[inline]
    pub fn key(&self, arity: usize, negated: bool) -> u64 {
        mix(mix(0, self.bits()), (arity as u64) << 1 | u64::from(negated))
    }
}

impl std::hash::Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(mix(0, self.bits()).rotate_left(32));
    }
}
