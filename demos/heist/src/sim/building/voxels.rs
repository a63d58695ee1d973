//! Ray casts against the building: the part that an engine's physics would supply.
//!
//! Each half-metre column of the plan is one 64-bit mask of its solid layers. A ray walks the columns
//! as in Amanatides and Woo, *A Fast Voxel Traversal Algorithm for Ray Tracing* (1987), and tests all
//! the layers that it crosses in a column at once.

use super::{Area, Building, Material, SLAB};
use crate::sim::Point;

const COLUMNS_PER_METRE: f32 = 2.0;
const LAYERS_PER_METRE: f32 = 4.0;

/// Which parts of the building are solid.
#[derive(Clone, Debug, Default)]
pub struct Voxels {
    size: [usize; 2],
    columns: Vec<u64>,
}

/// The mask of the layers that these two heights, in either order, reach into.
fn layers(a: f32, b: f32) -> u64 {
    let layer = |y: f32| (((y + SLAB) * LAYERS_PER_METRE) as u32).min(63);
    (u64::MAX << layer(a.min(b))) & (u64::MAX >> (63 - layer(a.max(b))))
}

impl Voxels {
    /// The fixed blocks of a building, without doors and crates.
    pub fn new(building: &Building) -> Self {
        let size = building.size.map(|side| (side * COLUMNS_PER_METRE) as usize);
        let mut voxels = Self { size, columns: vec![0; size[0] * size[1]] };
        for block in building.blocks.iter().filter(|block| block.material != Material::Railing) {
            voxels.fill(block.area, block.heights, true);
        }
        voxels
    }

    /// Makes a box solid or empty.
    pub fn fill(&mut self, area: Area, heights: [f32; 2], is_solid: bool) {
        let mask = layers(heights[0] + 0.01, heights[1] - 0.01);
        for index in self.indices(area) {
            let column = &mut self.columns[index];
            *column = if is_solid { *column | mask } else { *column & !mask };
        }
    }

    /// The columns that an area reaches into.
    fn indices(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        let [xs, zs] = [0, 1].map(|axis| {
            let end = (area.max[axis] * COLUMNS_PER_METRE).ceil() as usize;
            (area.min[axis] * COLUMNS_PER_METRE) as usize..end.min(self.size[axis])
        });
        let width = self.size[0];
        zs.flat_map(move |z| xs.clone().map(move |x| z * width + x))
    }

    /// Whether anything solid is over an area at this height.
    pub fn touches(&self, area: Area, y: f32) -> bool {
        self.indices(area).any(|index| self.columns[index] & layers(y, y) != 0)
    }

    /// Whether all of an area has a floor at height `y`, with nothing standing on it.
    pub fn is_open_floor(&self, area: Area, y: f32) -> bool {
        let floor = layers(y - 0.1, y - 0.1);
        let body = layers(y + 0.1, y + 1.5);
        self.indices(area).all(|index| self.columns[index] & (floor | body) == floor)
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.cast(from, to) >= 1.0
    }

    /// The share of the way from one point to another, from 0 to 1, at which a ray enters the first
    /// column in which it hits something. Everything outside the building is solid.
    pub fn cast(&self, from: Point, to: Point) -> f32 {
        let start = [from.x, from.z].map(|value| value * COLUMNS_PER_METRE);
        let delta = [to.x - from.x, to.z - from.z].map(|value| value * COLUMNS_PER_METRE);
        let mut cell = start.map(|value| value.floor() as isize);
        let stride = delta.map(|value| 1.0 / value.abs());
        let mut exits = [0, 1].map(|axis| {
            let inside = start[axis] - cell[axis] as f32;
            if delta[axis] < 0.0 { inside * stride[axis] } else { (1.0 - inside) * stride[axis] }
        });
        let height = |share: f32| from.y + (to.y - from.y) * share;
        let mut entry = 0.0;
        while entry < 1.0 {
            let [x, z] = cell.map(isize::cast_unsigned);
            if x >= self.size[0] || z >= self.size[1] {
                return entry;
            }
            let axis = usize::from(exits[1] < exits[0]);
            let exit = exits[axis].min(1.0);
            if self.columns[z * self.size[0] + x] & layers(height(entry), height(exit)) != 0 {
                return entry;
            }
            entry = exit;
            exits[axis] += stride[axis];
            cell[axis] += if delta[axis] < 0.0 { -1 } else { 1 };
        }
        1.0
    }
}
