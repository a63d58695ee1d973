//! The height of the ground over a polygon.
//!
//! Polygons are laid out in the horizontal plane and may span stairs and hills. A polygon on level
//! ground stores a plane. Any other refers to a height map, which replaces Recast's detail mesh.

use crate::xz::{Xz, max, min};

/// The heights of one polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ground {
    pub low: f32,
    pub high: f32,
    pub relief: Relief,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Relief {
    Plane(Plane),
    Map {
        index: u32,
        /// A distance over which a straight line strays no farther from the ground than a path may.
        straight_for: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Plane {
    pub anchor: Xz,
    pub height: f32,
    pub gradient: Xz,
}

impl Plane {
    pub fn level(height: f32) -> Self {
        Self { anchor: Xz::default(), height, gradient: Xz::default() }
    }

    /// The plane that best fits the corners of a polygon, by Newell's method.
    pub fn through(corners: &[(Xz, f32)]) -> Self {
        let (anchor, base) = corners[0];
        let mut moment = Xz::default();
        let mut area = 0.0;
        for ((a, a_height), (b, b_height)) in crate::convex::cyclic_pairs(corners) {
            moment = moment + (a - b).left() * (0.5 * (a_height + b_height) - base);
            area += 0.5 * (a - anchor).cross(b - anchor);
        }
        let gradient = if area == 0.0 { Xz::default() } else { moment * (1.0 / area) };
        let offsets = corners.iter().map(|&(at, height)| height - gradient.dot(at - anchor));
        Self { anchor, height: offsets.sum::<f32>() / corners.len() as f32, gradient }
    }

    #[inline]
    pub fn height_at(&self, point: Xz) -> f32 {
        self.height + self.gradient.dot(point - self.anchor)
    }
}

/// Heights on a regular grid, as 16-bit fractions of their range.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct HeightMap {
    /// The position of the first sample.
    pub origin: Xz,
    pub samples_per_unit: f32,
    /// The number of samples along x and along z. Each is at least 2.
    pub size: [u16; 2],
    pub base: f32,
    /// The height of one unit of a sample.
    pub scale: f32,
    pub samples: Vec<u16>,
}

impl HeightMap {
    /// The samples nearest to `first` and to each further `step` from it. They are quicker to find than
    /// interpolated heights.
    #[inline(always)]
    pub fn samples_along(&self, first: Xz, step: Xz) -> impl Iterator<Item = f32> {
        let mut at = (first - self.origin) * self.samples_per_unit;
        let step = step * self.samples_per_unit;
        let &Self { base, scale, size: [width, depth], .. } = self;
        let last = Xz::new(f32::from(width - 1), f32::from(depth - 1));
        let samples = &self.samples[..];
        std::iter::repeat_with(move || {
            let column = round_index(min(max(at.x, 0.0), last.x));
            let row = round_index(min(max(at.z, 0.0), last.z));
            at = at + step;
            base + scale * f32::from(samples[row * usize::from(width) + column])
        })
    }

    /// Interpolates bilinearly. Points off the map get the height of its edge.
    #[inline(always)]
    pub fn height_at(&self, point: Xz) -> f32 {
        let at = (point - self.origin) * self.samples_per_unit;
        let split = |value: f32, size: u16| {
            let value = min(max(value, 0.0), f32::from(size) - 1.001);
            let whole = value as i32;
            (whole as usize, value - whole as f32)
        };
        let (column, x) = split(at.x, self.size[0]);
        let (row, z) = split(at.z, self.size[1]);
        let width = usize::from(self.size[0]);
        let block = &self.samples[row * width + column..][..width + 2];
        let along_x = |a: u16, b: u16| f32::from(a) + (f32::from(b) - f32::from(a)) * x;
        let near = along_x(block[0], block[1]);
        let far = along_x(block[width], block[width + 1]);
        self.base + self.scale * (near + (far - near) * z)
    }
}

/// Rounds a number from 0 to 65,535 to the nearest integer. Adding 2²³ leaves that integer in the low
/// bits, which takes a third of the instructions of a saturating cast.
#[inline(always)]
fn round_index(value: f32) -> usize {
    usize::from((value + 8_388_608.0).to_bits() as u16)
}

impl Ground {
    #[inline(always)]
    pub fn height_at(&self, point: Xz, maps: &[HeightMap]) -> f32 {
        let height = match self.relief {
            Relief::Plane(plane) => plane.height_at(point),
            Relief::Map { index, .. } => maps[index as usize].height_at(point),
        };
        min(max(height, self.low), self.high)
    }
}
