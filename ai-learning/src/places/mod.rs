//! Where and when things happen: amounts that pile up and fade.

mod fading;
mod heat;
mod histogram;
mod pocket;
mod suspicion;

pub use heat::HeatMap;
pub use histogram::Histogram;
pub use pocket::{MAX_HELD, Pocket};
pub use suspicion::Suspicion;

use crate::Error;
use crate::error::count;

/// The most cells in a map, or bins in a histogram.
pub const MAX_CELLS: usize = 1 << 24;

/// The number of cells in a map of this size, if there may be one.
fn cell_count([width, height]: [u32; 2]) -> Result<usize, Error> {
    let cells = (width as usize).saturating_mul(height as usize);
    count("the number of cells", cells, 1..=MAX_CELLS).map(|()| cells)
}

/// A cell's position in a map's rows, if it is on the map.
#[inline]
fn index_of([width, height]: [u32; 2], [x, y]: [i32; 2]) -> Option<usize> {
    ((x as u32) < width && (y as u32) < height).then(|| y as usize * width as usize + x as usize)
}
