//! Random places.

use ai_steering::Vector;
use rand::{Rng, RngExt};

/// A point of the disc of radius 1, each as likely as any other.
pub fn in_disc(rng: &mut impl Rng) -> Vector {
    loop {
        let offset = Vector::from([(); 2].map(|()| rng.random_range(-1.0..1.0)));
        if offset.dot(&offset) <= 1.0 {
            return offset;
        }
    }
}
