//! Spatial and temporal memory: where and when things happen, with exponential decay.
//!
//! | Type | Holds |
//! |---|---|
//! | [`HeatMap`] | Event counts on a grid in world space |
//! | [`Histogram`] | Event counts over a repeating period |
//! | [`Suspicion`] | The expected number of hidden items on each tile |
//! | [`Pocket`] | A probability distribution over the number of items that an enemy carries |

mod decay;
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

/// The maximum number of cells in a map, or bins in a histogram.
pub const MAX_CELLS: usize = 1 << 24;

/// The number of cells in a map of this size, or an error if that is out of range.
fn cell_count([width, height]: [u32; 2]) -> Result<usize, Error> {
    let cells = (width as usize).saturating_mul(height as usize);
    count("the number of cells", cells, 1..=MAX_CELLS).map(|()| cells)
}

/// A cell's row-major index, or `None` if the cell is outside the map.
#[inline]
fn index_of([width, height]: [u32; 2], [x, y]: [i32; 2]) -> Option<usize> {
    ((x as u32) < width && (y as u32) < height).then(|| y as usize * width as usize + x as usize)
}
