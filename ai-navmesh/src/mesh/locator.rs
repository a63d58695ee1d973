//! A uniform grid over one tile, which lists the polygons that may contain a point.

use crate::xz::{Rect, Xz};

/// The most cells along each side.
const MAX_SIDE: usize = 32;

#[derive(Debug)]
pub(crate) struct Locator {
    origin: Xz,
    /// Cells per unit of length along x and z.
    scale: Xz,
    side: usize,
    /// Where each cell's list starts in `polygons`, with the end of the last.
    starts: Vec<u32>,
    polygons: Vec<u32>,
}

impl Locator {
    pub fn new(bounds: Rect, rects: &[Rect]) -> Self {
        let side = (3 * rects.len()).isqrt().clamp(1, MAX_SIDE);
        let extent = bounds.max - bounds.min;
        let scale = Xz::new(side as f32 / extent.x, side as f32 / extent.z);
        let mut locator =
            Self { origin: bounds.min, scale, side, starts: Vec::new(), polygons: Vec::new() };

        // A counting sort: count, sum up to each list's end, and fill the lists backwards.
        let mut starts = vec![0u32; side * side + 1];
        for rect in rects {
            locator.for_cells(rect, |cell| starts[cell] += 1);
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        let mut polygons = vec![0; starts[side * side] as usize];
        for (polygon, rect) in rects.iter().enumerate().rev() {
            locator.for_cells(rect, |cell| {
                starts[cell] -= 1;
                polygons[starts[cell] as usize] = polygon as u32;
            });
        }
        locator.starts = starts;
        locator.polygons = polygons;
        locator
    }

    #[inline]
    pub fn candidates(&self, point: Xz) -> &[u32] {
        let [x, z] = self.cell(point);
        let cell = z * self.side + x;
        &self.polygons[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    #[inline]
    fn cell(&self, point: Xz) -> [usize; 2] {
        let offset = point - self.origin;
        [offset.x * self.scale.x, offset.z * self.scale.z]
            .map(|at| (at as u32 as usize).min(self.side - 1))
    }

    fn for_cells(&self, rect: &Rect, mut visit: impl FnMut(usize)) {
        let [first_x, first_z] = self.cell(rect.min);
        let [last_x, last_z] = self.cell(rect.max);
        for z in first_z..last_z + 1 {
            for x in first_x..last_x + 1 {
                visit(z * self.side + x);
            }
        }
    }
}
