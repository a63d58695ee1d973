//! Finding the polygon under a point, or the nearest one.

use super::{Position, Spot, contains, nearest_in};
use crate::mesh::{Layer, PolygonId};
use crate::xz::{Rect, Xz, max, min};
use crate::{Filter, NavMesh};

/// A point up to the agent's height above the ground counts as this much of that distance. A point
/// at head height under a bridge then belongs to the ground, and not to the bridge just above it.
const HEADROOM_WEIGHT: f32 = 0.25;

impl NavMesh {
    /// The nearest position within the agent's height plus its radius. See [`nearest`](Self::nearest).
    pub fn locate(&self, point: impl Into<[f32; 3]>, filter: &Filter) -> Option<Position> {
        self.nearest(point, self.layer(filter.agent())?.size.default_reach(), filter)
    }

    /// The nearest position that the filter allows, within `max_distance`, which may be infinite.
    ///
    /// Ground below the point is preferred to ground above it, so a point under a bridge stays on its
    /// own storey. A point over a polygon moves straight up or down. Returns `None` if there is no
    /// ground in reach or the point is not finite.
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// let mut level = Geometry::new();
    /// level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
    /// level.add_box([0.0, 2.0, 8.0], [20.0, 2.2, 12.0], GROUND)?; // a bridge
    /// let mesh = NavMesh::bake(&level, &Settings::default())?;
    /// let under = mesh.nearest([10.0, 1.5, 10.0], 5.0, &Filter::default()).unwrap();
    /// assert_eq!(under.point(), Point::new(10.0, 0.0, 10.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn nearest(
        &self,
        point: impl Into<[f32; 3]>,
        max_distance: f32,
        filter: &Filter,
    ) -> Option<Position> {
        let layer = self.layer(filter.agent())?;
        layer.nearest_allowed(point.into(), max_distance, filter).map(|spot| layer.position(spot))
    }

    /// The height of the mesh straight below or above a point, on the point's own storey: the highest
    /// ground that is less than half the agent's height above it, or else the lowest ground.
    pub fn height(&self, point: impl Into<[f32; 3]>, filter: &Filter) -> Option<f32> {
        self.layer(filter.agent())?.height_under(point.into(), filter)
    }
}

/// The best candidate so far.
struct Nearest {
    spot: Option<Spot>,
    /// The square of its weighted distance.
    score: f32,
}

impl Layer {
    fn height_under(&self, point: [f32; 3], filter: &Filter) -> Option<f32> {
        let at = Xz::of(point);
        let tolerance = self.size.tolerance(at);
        let limit = point[1] + 0.5 * self.size.agent.height;
        let mut below = None;
        let mut above = None;
        self.for_slots_in(Rect::at(at), &mut |slot| {
            for &index in self.tile(slot).carved.locator.candidates(at) {
                let id = PolygonId { slot, index };
                if filter.allows(self.polygon(id).area)
                    && nearest_in(self.ring(id), at).distance(at) <= tolerance
                {
                    let y = self.height(id, at);
                    if y < limit {
                        below = Some(below.map_or(y, |other| max(y, other)));
                    } else {
                        above = Some(above.map_or(y, |other| min(y, other)));
                    }
                }
            }
        });
        below.or(above).filter(|_| !limit.is_nan())
    }

    #[inline]
    pub(crate) fn nearest_allowed(
        &self,
        point: [f32; 3],
        reach: f32,
        filter: &Filter,
    ) -> Option<Spot> {
        let underfoot = self
            .underfoot(point, reach)
            .filter(|spot| filter.allows(self.polygon(spot.polygon).area));
        underfoot.or_else(|| {
            self.search_outward(point, reach, &|id| filter.allows(self.polygon(id).area))
        })
    }

    /// Where an agent at `point` stands. That may be in an excluded area, if it is clearly inside one.
    /// An agent that is pressed against a locked door must not be taken to be in the doorway.
    #[inline]
    pub(crate) fn standing_at(&self, point: [f32; 3], reach: f32, filter: &Filter) -> Option<Spot> {
        let Some(underfoot) = self.underfoot(point, reach) else {
            return self
                .nearest_allowed(point, reach, filter)
                .or_else(|| self.nearest(point, reach, &|_| true));
        };
        if filter.allows(self.polygon(underfoot.polygon).area) {
            return Some(underfoot);
        }
        let beside = self.nearest_allowed(point, reach, filter);
        beside
            .filter(|spot| spot.at.distance(underfoot.at) <= 0.25 * self.size.cell_size)
            .or(Some(underfoot))
    }

    /// The nearest spot in a polygon that `accepts`.
    pub(crate) fn nearest(
        &self,
        point: [f32; 3],
        reach: f32,
        accepts: &dyn Fn(PolygonId) -> bool,
    ) -> Option<Spot> {
        let underfoot = self.underfoot(point, reach).filter(|spot| accepts(spot.polygon));
        underfoot.or_else(|| self.search_outward(point, reach, accepts))
    }

    /// The usual case: a polygon that contains the point, so close in height that no other storey can
    /// be closer.
    #[inline]
    fn underfoot(&self, point: [f32; 3], reach: f32) -> Option<Spot> {
        let at = Xz::of(point);
        let slot = self.slot_of(self.size.tile_at(at))?;
        let carved = &self.tile(slot).carved;
        let height = self.size.agent.height;
        let lowest = point[1] - min(0.5 * height, reach);
        let highest = point[1] + min(0.15 * height, reach);
        for &index in carved.locator.candidates(at) {
            let polygon = PolygonId { slot, index };
            let ground = &carved.faces.list[index as usize].ground;
            if (ground.low <= highest)
                & (ground.high >= lowest)
                & carved.rects[index as usize].overlaps(Rect::at(at))
                && contains(self.ring(polygon), at)
                && ((lowest <= ground.low && ground.high <= highest)
                    || (lowest..=highest).contains(&carved.height(index, at)))
            {
                return Some(Spot { at, polygon });
            }
        }
        None
    }

    /// Looks in squares of growing size, until the best candidate is nearer than the square's edge.
    fn search_outward(
        &self,
        point: [f32; 3],
        reach: f32,
        accepts: &dyn Fn(PolygonId) -> bool,
    ) -> Option<Spot> {
        if !point.iter().all(|value| value.abs() <= 1e18) || reach.is_nan() || reach < 0.0 {
            return None;
        }
        let at = Xz::of(point);
        let mut best = Nearest { spot: None, score: f32::INFINITY };
        let mut radius = min(reach, self.size.default_reach());
        loop {
            let square = Rect::at(at).grown(radius);
            self.for_slots_in(square, &mut |slot| {
                let carved = &self.tile(slot).carved;
                if carved.bounds.rect().distance_squared(at) >= best.score {
                    return;
                }
                for (index, rect) in (0..).zip(&carved.rects) {
                    if rect.overlaps(square) && rect.distance_squared(at) < best.score {
                        self.consider(PolygonId { slot, index }, point, reach, accepts, &mut best);
                    }
                }
            });
            let covers_all = square.union(self.bounds.rect()) == square;
            if best.score <= radius * radius || radius >= reach || covers_all {
                return best.spot;
            }
            radius = min(reach, 4.0 * radius);
        }
    }

    fn consider(
        &self,
        polygon: PolygonId,
        point: [f32; 3],
        reach: f32,
        accepts: &dyn Fn(PolygonId) -> bool,
        best: &mut Nearest,
    ) {
        let weighted = |above: f32| {
            let within_headroom = min(max(above, 0.0), self.size.agent.height);
            above.abs() - (1.0 - HEADROOM_WEIGHT) * within_headroom
        };
        let ground = self.ground(polygon);
        let least = weighted(point[1] - min(max(point[1], ground.low), ground.high));
        if least * least >= best.score || !accepts(polygon) {
            return;
        }
        let at = nearest_in(self.ring(polygon), Xz::of(point));
        let across = (at - Xz::of(point)).length_squared();
        let above = point[1] - self.height(polygon, at);
        let score = across + weighted(above) * weighted(above);
        if score < best.score && across + above * above <= reach * reach {
            *best = Nearest { spot: Some(Spot { at, polygon }), score };
        }
    }
}
