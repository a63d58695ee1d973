//! Points and vectors in two or three dimensions.
//!
//! The functions here are plain loops over coordinates. That fixes the order of every sum, and is
//! fast even in a debug build.

use std::array;

/// A position in `D` dimensions.
pub type Point<const D: usize> = nalgebra::Point<f32, D>;
/// A direction, offset or velocity in `D` dimensions.
pub type Vector<const D: usize> = nalgebra::SVector<f32, D>;

/// The largest magnitude of a coordinate, length or duration. Squares of such values stay finite.
pub const MAX_COORDINATE: f32 = 1e9;

/// The vertical axis of a 3D world. It has no effect in 2D.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Up {
    /// As in Bevy, Godot and Unity.
    #[default]
    Y,
    /// As in Unreal and Blender.
    Z,
}

impl Up {
    /// The index of the vertical coordinate, if there is one in `D` dimensions.
    pub(crate) fn axis<const D: usize>(self) -> Option<usize> {
        let axis = match self {
            Self::Y => 1,
            Self::Z => 2,
        };
        (D > 2).then_some(axis)
    }

    /// The indices of the two horizontal coordinates.
    pub(crate) fn ground<const D: usize>(self) -> [usize; 2] {
        if self.axis::<D>() == Some(1) { [0, 2] } else { [0, 1] }
    }

    /// The vector without its vertical part.
    pub(crate) fn flatten<const D: usize>(self, mut vector: [f32; D]) -> [f32; D] {
        if let Some(axis) = self.axis::<D>() {
            vector[axis] = 0.0;
        }
        vector
    }
}

/// The coordinates of a vector, or of a point's `coords`.
#[inline(always)]
pub(crate) fn array<const D: usize>(vector: &Vector<D>) -> [f32; D] {
    vector.data.0[0]
}

#[inline(always)]
pub(crate) fn sum<const D: usize>(a: [f32; D], b: [f32; D]) -> [f32; D] {
    array::from_fn(|axis| a[axis] + b[axis])
}

#[inline(always)]
pub(crate) fn difference<const D: usize>(a: [f32; D], b: [f32; D]) -> [f32; D] {
    array::from_fn(|axis| a[axis] - b[axis])
}

#[inline(always)]
pub(crate) fn dot<const D: usize>(a: [f32; D], b: [f32; D]) -> f32 {
    let mut total = a[0] * b[0];
    for axis in 1..D {
        total += a[axis] * b[axis];
    }
    total
}

/// The vector from one point to another.
#[inline(always)]
pub(crate) fn offset<const D: usize>(from: Point<D>, to: Point<D>) -> [f32; D] {
    difference(array(&to.coords), array(&from.coords))
}

#[inline(always)]
pub(crate) fn distance_squared<const D: usize>(a: Point<D>, b: Point<D>) -> f32 {
    let offset = offset(a, b);
    dot(offset, offset)
}

#[inline(always)]
pub(crate) fn distance<const D: usize>(a: Point<D>, b: Point<D>) -> f32 {
    distance_squared(a, b).sqrt()
}

/// The unit vector in the same direction, or `None` if the vector has no usable length.
#[inline]
pub(crate) fn normalized<const D: usize>(vector: [f32; D]) -> Option<[f32; D]> {
    let square = dot(vector, vector);
    let length = square.sqrt();
    square.is_normal().then(|| vector.map(|coordinate| coordinate / length))
}

/// The angle between two vectors, from 0 to π. It is 0 if either has no length.
pub(crate) fn angle_between<const D: usize>(a: [f32; D], b: [f32; D]) -> f32 {
    match (normalized(a), normalized(b)) {
        (Some(a), Some(b)) => libm::acosf(dot(a, b).clamp(-1.0, 1.0)),
        _ => 0.0,
    }
}
