//! How far each tile is from some kind of ground.

use ai_steering::{Point, Vector};

/// The distance where there is none of that ground at all.
const FAR: f32 = 1e4;

/// The distance to the edge of a region: above zero outside it, and below zero inside. Between the
/// middles of tiles it is interpolated, which rounds the region's corners off.
#[derive(Clone, Debug, Default)]
pub struct Distance {
    width: usize,
    height: usize,
    values: Vec<f32>,
}

impl Distance {
    /// The distance from the tiles for which `inside` holds.
    pub(super) fn from(width: usize, height: usize, inside: impl Fn(usize) -> bool) -> Self {
        let [to_inside, to_outside] = [true, false].map(|side| {
            let start = |tile| if inside(tile) == side { 0.0 } else { FAR };
            chamfer((0..width * height).map(start).collect(), width)
        });
        let signed =
            |(&out, &within): (&f32, &f32)| if out > 0.0 { out - 0.5 } else { 0.5 - within };
        let mut values: Vec<f32> = to_inside.iter().zip(&to_outside).map(signed).collect();
        for (step, side) in [(1, width), (width, height)] {
            let sharp = values.clone();
            for (tile, value) in values.iter_mut().enumerate() {
                if (1..side - 1).contains(&(tile / step % side)) {
                    *value = 0.6 * *value + 0.2 * (sharp[tile - step] + sharp[tile + step]);
                }
            }
        }
        Self { width, height, values }
    }

    /// At the middle of a tile.
    #[inline]
    pub fn of_tile(&self, tile: usize) -> f32 {
        self.values[tile]
    }

    /// At any point.
    #[inline(always)]
    pub fn at(&self, point: Point) -> f32 {
        let ([a, b, c, d], [x, y]) = self.corners(point);
        (a + (b - a) * x) * (1.0 - y) + (c + (d - c) * x) * y
    }

    /// The way in which it grows fastest, at about length 1, or zero where it is flat.
    #[inline]
    pub fn slope(&self, point: Point) -> Vector {
        let ([a, b, c, d], [x, y]) = self.corners(point);
        [(b - a) * (1.0 - y) + (d - c) * y, (c - a) * (1.0 - x) + (d - b) * x].into()
    }

    /// The four values round a point, and how far across them it lies.
    #[inline(always)]
    fn corners(&self, point: Point) -> ([f32; 4], [f32; 2]) {
        let along = |x: f32, side: usize| {
            let first = ((x - 0.5) as i32).clamp(0, side as i32 - 2);
            (first as usize, (x - 0.5 - first as f32).clamp(0.0, 1.0))
        };
        let ((column, x), (row, y)) = (along(point.x, self.width), along(point.y, self.height));
        let (all, tile) = (&self.values, row * self.width + column);
        let below = tile + self.width;
        ([all[tile], all[tile + 1], all[below], all[below + 1]], [x, y])
    }
}

/// Borgefors's two-pass distance transform. Turning the grid round makes one pass of the other.
fn chamfer(mut values: Vec<f32>, width: usize) -> Vec<f32> {
    const DIAGONAL: f32 = std::f32::consts::SQRT_2;
    for _ in 0..2 {
        for row in 0..values.len() / width {
            for column in 0..width {
                let (tile, left, up) = (row * width + column, column > 0, row > 0);
                let right = column + 1 < width;
                for (exists, back, length) in [
                    (left, 1, 1.0),
                    (up, width, 1.0),
                    (up && left, width + 1, DIAGONAL),
                    (up && right, width - 1, DIAGONAL),
                ] {
                    if exists && values[tile - back] + length < values[tile] {
                        values[tile] = values[tile - back] + length;
                    }
                }
            }
        }
        values.reverse();
    }
    values
}
