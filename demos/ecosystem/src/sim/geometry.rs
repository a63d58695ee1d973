//! Lengths and directions that never give NaN.

use ai_steering::Vector;
use rand::{Rng, RngExt};

#[inline]
pub fn length(vector: Vector) -> f32 {
    vector.dot(&vector).sqrt()
}

/// The vector at length 1, or zero if it has no direction.
#[inline]
pub fn unit(vector: Vector) -> Vector {
    let length = length(vector);
    if length > 1e-9 { vector / length } else { Vector::zeros() }
}

/// A point of the disc of radius 1, each as likely as any other.
pub fn in_disc(rng: &mut impl Rng) -> Vector {
    loop {
        let offset = Vector::from([(); 2].map(|()| rng.random_range(-1.0..1.0)));
        if offset.dot(&offset) <= 1.0 {
            return offset;
        }
    }
}
