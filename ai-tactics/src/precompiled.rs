//! Keeps the large generic functions out of users' builds.
//!
//! A function that is generic over the dimension is compiled again in every crate that calls it, and is
//! not optimised in that crate's debug build. A `static` pair of pointers to its 2D and 3D versions makes
//! this crate compile both once.

use std::any::Any;

/// The one of the 2D and the 3D version of a function that has the type `F`.
#[inline(always)]
pub(crate) fn select<F: Any + Copy, const D: usize>(versions: &(impl Any, impl Any)) -> F {
    const { assert!(D == 2 || D == 3, "positions have two or three dimensions") };
    let version: &dyn Any = if D == 2 { &versions.0 } else { &versions.1 };
    match version.downcast_ref() {
        Some(&function) => function,
        None => unreachable!("the pair holds the function for each dimension"),
    }
}
