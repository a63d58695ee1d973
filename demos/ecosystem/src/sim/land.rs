//! The ground: water, rock, and soil that erodes.

use ai_steering::{Point, Vector};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Distance;

/// Water wets the land for this many tiles.
const SEEPAGE: f32 = 12.0;
/// Animals keep this far inside the world's edge.
const MARGIN: f32 = 0.3;

/// What a tile is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ground {
    /// Plants grow on it, and animals walk on it.
    Earth,
    /// Animals drink at its edge.
    Water,
    /// Nothing but an obstacle.
    Rock,
}

/// The tiles of the world, row by row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Land {
    /// In tiles.
    pub width: usize,
    /// In tiles.
    pub height: usize,
    /// What each tile is.
    pub ground: Vec<Ground>,
    /// What erosion has left of each tile's soil, from 0 to 1.
    pub soil: Vec<f32>,
    /// How wet each tile is far from water, from 0 to 255.
    pub(super) damp: Vec<u8>,
    /// The distance to water.
    #[serde(skip)]
    pub shore: Distance,
    /// The distance to rock.
    #[serde(skip)]
    pub crags: Distance,
    /// The distance to either.
    #[serde(skip)]
    pub(super) obstacles: Distance,
    /// Goes up whenever `ground` has changed.
    #[serde(skip)]
    pub edition: u32,
}

impl Land {
    /// Works the distances out, after `ground` has changed.
    pub(super) fn survey(&mut self) {
        let from = |inside: fn(Ground) -> bool| {
            Distance::from(self.width, self.height, |tile| inside(self.ground[tile]))
        };
        (self.shore, self.crags, self.obstacles) = (
            from(|ground| ground == Ground::Water),
            from(|ground| ground == Ground::Rock),
            from(|ground| ground != Ground::Earth),
        );
        self.edition = self.edition.wrapping_add(1);
    }

    pub(super) fn check(&self, [width, height]: [usize; 2]) -> Result<()> {
        let lengths = [self.ground.len(), self.soil.len(), self.damp.len()];
        let fits = [self.width, self.height] == [width, height] && lengths == [width * height; 3];
        ensure!(fits, "the land is not of the world's size");
        ensure!(self.soil.iter().all(|soil| (0.0..=1.0).contains(soil)), "soil is out of range");
        Ok(())
    }

    /// The tile under a point, if that is in the world.
    #[inline]
    pub fn tile(&self, point: Point) -> Option<usize> {
        let inside =
            |x: f32, side: usize| (x >= 0.0 && x < side as f32).then_some(x as u32 as usize);
        Some(inside(point.y, self.height)? * self.width + inside(point.x, self.width)?)
    }

    /// The middle of a tile.
    #[inline]
    pub fn middle(&self, tile: usize) -> Point {
        let (tile, width) = (tile as u32, self.width as u32);
        [(tile % width) as f32 + 0.5, (tile / width) as f32 + 0.5].into()
    }

    /// The tiles whose middles are within `radius` of a point.
    pub fn tiles_within(&self, centre: Point, radius: f32) -> impl Iterator<Item = usize> + use<> {
        let span =
            |x: f32, side: usize| (x - radius) as usize..((x + radius + 1.0) as usize).min(side);
        let (columns, width) = (span(centre.x, self.width), self.width);
        span(centre.y, self.height).flat_map(move |row| {
            columns.clone().filter_map(move |column| {
                let offset = Point::from([column as f32 + 0.5, row as f32 + 0.5]) - centre;
                (offset.dot(&offset) <= radius * radius).then_some(row * width + column)
            })
        })
    }

    /// How wet a tile is, from 0 to 1.
    #[inline]
    pub fn wetness(&self, tile: usize, rain: f32) -> f32 {
        let seeped = (1.0 - self.shore.of_tile(tile) / SEEPAGE).max(0.0);
        (0.6 * seeped + rain * f32::from(self.damp[tile]) / 255.0).min(1.0)
    }

    /// The nearest point at which an animal is inside the world.
    #[inline]
    pub(super) fn confine(&self, point: Point) -> Point {
        let within = |x: f32, side: usize| x.clamp(MARGIN, side as f32 - MARGIN);
        [within(point.x, self.width), within(point.y, self.height)].into()
    }

    /// How far a point is from water, rock or the world's edge.
    #[inline]
    pub fn clearance(&self, point: Point) -> f32 {
        self.obstacles.at(point).min(self.edge(point).0)
    }

    /// Whether a glance at the point's tile shows that its clearance is over `gap`.
    #[inline(always)]
    pub(super) fn surely_clear(&self, point: Point, gap: f32) -> bool {
        // No point of a tile is further than this from its middle.
        let gap = gap + 0.8;
        let inside = |x: f32, side: usize| x > gap && x + gap < side as f32;
        inside(point.x, self.width)
            && inside(point.y, self.height)
            && self
                .obstacles
                .of_tile(point.y as u32 as usize * self.width + point.x as u32 as usize)
                > gap
    }

    /// The way out from whichever of those is nearest.
    #[inline]
    pub(super) fn outward(&self, point: Point) -> Vector {
        let (gap, inward) = self.edge(point);
        if gap < self.obstacles.at(point) { inward.into() } else { self.obstacles.slope(point) }
    }

    /// The distance to the nearest edge of the world, and the way in from it.
    #[inline]
    fn edge(&self, point: Point) -> (f32, [f32; 2]) {
        let off = [point.x - self.width as f32 / 2.0, point.y - self.height as f32 / 2.0];
        let gaps =
            [self.width as f32 / 2.0 - off[0].abs(), self.height as f32 / 2.0 - off[1].abs()];
        let inward = |off: f32| if off < 0.0 { 1.0 } else { -1.0 };
        if gaps[0] < gaps[1] {
            (gaps[0], [inward(off[0]), 0.0])
        } else {
            (gaps[1], [0.0, inward(off[1])])
        }
    }
}
