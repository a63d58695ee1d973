//! A small hash that is the same on every platform, for stamps and revisions.

/// Mixes a word into a hash, with the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let mut bits = hash.rotate_left(23).wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word;
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Mixes two floats into a hash. Both zeros count as the same number.
#[inline]
pub(crate) fn mix_floats(hash: u64, a: f32, b: f32) -> u64 {
    mix(hash, u64::from((a + 0.0).to_bits()) << 32 | u64::from((b + 0.0).to_bits()))
}
