//! Eight vectors at a time, for the SIMD kernels of flocks and crowds.
//!
//! Only correctly rounded operations are used, and no lane reads another, so every instruction set
//! gives bit-identical results. Loops are written out because a closure might be compiled without
//! the kernel's target features.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, mask32x8};

use crate::cells::LANES;

/// The SIMD level: which instruction set the flock and crowd kernels use. Results are bit-identical
/// at every level.
#[doc(alias = "SIMD level")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Instructions {
    /// The best instruction set that the processor supports, detected at run time.
    #[default]
    Best,
    /// The instruction set that the program was compiled for, such as SSE2.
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

/// Loads eight values starting at `first`. Lanes past the end repeat the last value.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32], first: usize) -> f32x8<S> {
    match values.get(first..first + LANES) {
        Some(whole) => f32x8::from_slice(simd, whole),
        None => gather(simd, |lane| values[(first + lane).min(values.len() - 1)]),
    }
}

/// Sets each lane to `value(lane)`.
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
pub(crate) fn masked<S: Simd>(mask: mask32x8<S>, value: f32x8<S>) -> f32x8<S> {
    f32x8::from_bits(value.to_bits() & mask.to_vector().cast_unsigned())
}

/// Eight `D`-dimensional vectors, stored as one SIMD register for each axis.
#[derive(Clone, Copy)]
pub(crate) struct VectorX8<S: Simd, const D: usize>(pub [f32x8<S>; D]);

impl<S: Simd, const D: usize> VectorX8<S, D> {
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

    /// Loads eight vectors starting at `first`. Lanes past the end repeat the last vector.
    #[inline(always)]
    pub fn load(simd: S, columns: &[Vec<f32>; D], first: usize) -> Self {
        let mut wide = Self::zero(simd);
        for (part, column) in wide.0.iter_mut().zip(columns) {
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

    /// `self` where `mask` is set, and zero elsewhere.
    #[inline(always)]
    pub fn masked(mut self, mask: mask32x8<S>) -> Self {
        for part in &mut self.0 {
            *part = masked(mask, *part);
        }
        self
    }

    /// Normalises each vector. A vector too short to have a direction becomes zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        let square = self.dot(self);
        (self * square.sqrt().recip()).masked(square.simd_gt(1e-36))
    }

    /// Truncates each vector to the length `max_length`.
    #[inline(always)]
    pub fn limit(mut self, max_length: f32x8<S>) -> Self {
        let length = self.dot(self).sqrt();
        let scale = max_length / length;
        for part in &mut self.0 {
            *part = length.simd_gt(max_length).select(*part * scale, *part);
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

impl<S: Simd> VectorX8<S, 2> {
    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat_xy(simd: S, x: f32, y: f32) -> Self {
        Self([f32x8::splat(simd, x), f32x8::splat(simd, y)])
    }

    #[inline(always)]
    pub fn x(self) -> f32x8<S> {
        self.0[0]
    }

    #[inline(always)]
    pub fn y(self) -> f32x8<S> {
        self.0[1]
    }

    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        Self([-self.y(), self.x()])
    }

    /// `if_set` where `mask` is set, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(mask: mask32x8<S>, if_set: Self, otherwise: Self) -> Self {
        Self([mask.select(if_set.x(), otherwise.x()), mask.select(if_set.y(), otherwise.y())])
    }
}

impl<S: Simd, const D: usize> Add for VectorX8<S, D> {
    type Output = Self;
    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] += other.0[axis];
        }
        self
    }
}

impl<S: Simd, const D: usize> Sub for VectorX8<S, D> {
    type Output = Self;
    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] -= other.0[axis];
        }
        self
    }
}

impl<S: Simd, const D: usize> Mul<f32x8<S>> for VectorX8<S, D> {
    type Output = Self;
    #[inline(always)]
    fn mul(mut self, factor: f32x8<S>) -> Self {
        for part in &mut self.0 {
            *part *= factor;
        }
        self
    }
}
