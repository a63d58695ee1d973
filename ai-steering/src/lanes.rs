//! Eight plane vectors at once. Only exactly rounded operations are used, and no lane reads
//! another, so every instruction set gives the same bits.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, mask32x8};

use crate::cells::LANES;

/// Which of the processor's vector instructions to use. The results are the same bit for bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Instructions {
    /// The best that this processor has, found at run time.
    #[default]
    Best,
    /// Those that the program was compiled for, such as SSE2.
    Baseline,
}

impl Instructions {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::Best => Level::new(),
            Self::Baseline => Level::baseline(),
        }
    }
}

/// The values from `first` on. Lanes past the end repeat the last value.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32], first: usize) -> f32x8<S> {
    match values.get(first..first + LANES) {
        Some(whole) => f32x8::from_slice(simd, whole),
        None => gather(simd, |lane| values[(first + lane).min(values.len() - 1)]),
    }
}

#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, value: impl Fn(usize) -> f32) -> f32x8<S> {
    let mut values = [0.0; LANES];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    f32x8::from_slice(simd, &values)
}

/// `value` where `mask` is set, and zero elsewhere.
#[inline(always)]
pub(crate) fn only<S: Simd>(mask: mask32x8<S>, value: f32x8<S>) -> f32x8<S> {
    f32x8::from_bits(value.to_bits() & mask.to_vector().cast_unsigned())
}

#[derive(Clone, Copy)]
pub(crate) struct Pairs<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
}

impl<S: Simd> Pairs<S> {
    #[inline(always)]
    pub fn splat(simd: S, x: f32, y: f32) -> Self {
        Self { x: f32x8::splat(simd, x), y: f32x8::splat(simd, y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn only(self, mask: mask32x8<S>) -> Self {
        Self { x: only(mask, self.x), y: only(mask, self.y) }
    }

    /// These where `mask` is set, and `other` elsewhere.
    #[inline(always)]
    pub fn or(self, mask: mask32x8<S>, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y) }
    }

    /// At length 1, or zero where there is no direction.
    #[inline(always)]
    pub fn unit(self) -> Self {
        let square = self.dot(self);
        (self * square.sqrt().recip()).only(square.simd_gt(1e-36))
    }
}

impl<S: Simd> Add for Pairs<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Pairs<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Pairs<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
