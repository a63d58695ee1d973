//! Eight vectors of any dimension at once. Only exactly rounded operations are used, so every
//! instruction set gives the same bits.
//!
//! The loops are written out because a closure might be compiled without the SIMD features.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::columns::Axes;
use crate::lanes::{load, only};

#[derive(Clone, Copy)]
pub(super) struct Wide<S: Simd, const D: usize>(pub [f32x8<S>; D]);

impl<S: Simd, const D: usize> Wide<S, D> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([f32x8::splat(simd, 0.0); D])
    }

    /// The vector at `index` of the columns, in every lane.
    #[inline(always)]
    pub fn splat(simd: S, columns: &[&[f32]; D], index: usize) -> Self {
        let mut wide = Self::zero(simd);
        for (part, column) in wide.0.iter_mut().zip(columns) {
            *part = f32x8::splat(simd, column[index]);
        }
        wide
    }

    /// The vectors from `first` on. Lanes past the end repeat the last vector.
    #[inline(always)]
    pub fn load(simd: S, columns: &Axes<D>, first: usize) -> Self {
        let mut wide = Self::zero(simd);
        for (part, column) in wide.0.iter_mut().zip(&columns.0) {
            *part = load(simd, column, first);
        }
        wide
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        let mut sum = self.0[0] * other.0[0];
        for axis in 1..D {
            sum += self.0[axis] * other.0[axis];
        }
        sum
    }

    /// These where `mask` is set, and zero elsewhere.
    #[inline(always)]
    pub fn only(mut self, mask: mask32x8<S>) -> Self {
        for part in &mut self.0 {
            *part = only(mask, *part);
        }
        self
    }

    /// At length 1, or zero where there is no direction.
    #[inline(always)]
    pub fn unit(self) -> Self {
        let square = self.dot(self);
        (self * square.sqrt().recip()).only(square.simd_gt(1e-36))
    }

    /// Cut to at most `most` long.
    #[inline(always)]
    pub fn limit(mut self, most: f32x8<S>) -> Self {
        let length = self.dot(self).sqrt();
        let scale = most / length;
        for part in &mut self.0 {
            *part = length.simd_gt(most).select(*part * scale, *part);
        }
        self
    }

    /// The nearest points of the box from `low` to `high`.
    #[inline(always)]
    pub fn clamp(mut self, low: [f32; D], high: [f32; D]) -> Self {
        for (axis, part) in self.0.iter_mut().enumerate() {
            *part = part.max(low[axis]).min(high[axis]);
        }
        self
    }
}

impl<S: Simd, const D: usize> Add for Wide<S, D> {
    type Output = Self;
    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] += other.0[axis];
        }
        self
    }
}

impl<S: Simd, const D: usize> Sub for Wide<S, D> {
    type Output = Self;
    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] -= other.0[axis];
        }
        self
    }
}

impl<S: Simd, const D: usize> Mul<f32x8<S>> for Wide<S, D> {
    type Output = Self;
    #[inline(always)]
    fn mul(mut self, factor: f32x8<S>) -> Self {
        for part in &mut self.0 {
            *part *= factor;
        }
        self
    }
}
