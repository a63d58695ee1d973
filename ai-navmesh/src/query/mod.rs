//! Local queries: locating points, rays and movement along the surface, and what lies nearby.

mod locate;
mod nearby;
mod ray;

pub use self::nearby::{NearestWall, Wall};
pub use self::ray::{Hit, Ray};
use crate::mesh::{Edge, Layer, PolygonId};
use crate::xz::Xz;
use crate::{Filter, NavMesh, Point};

/// A point on the mesh that remembers its polygon, so that queries from it need no lookup.
///
/// It stays usable after any edit or load: if its tile has changed, each query locates it again.
/// [`NavMesh::refresh`] does that once and for all.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Position {
    point: Point,
    polygon: PolygonId,
    /// The stamp that the polygon's tile had.
    stamp: u32,
    agent: u8,
}

impl Position {
    /// The point, on the ground.
    #[inline]
    pub fn point(&self) -> Point {
        self.point
    }

    /// The agent size whose polygons it is on.
    pub fn agent(&self) -> u8 {
        self.agent
    }
}

/// A point in a polygon of the present mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub at: Xz,
    pub polygon: PolygonId,
}

impl Layer {
    #[inline]
    pub(crate) fn position(&self, spot: Spot) -> Position {
        let stamp = self.tile(spot.polygon.slot).carved.stamp;
        Position {
            point: self.lift(spot.polygon, spot.at),
            polygon: spot.polygon,
            stamp,
            agent: self.agent,
        }
    }

    /// The position's spot, if its polygon still exists.
    #[inline]
    fn remembered(&self, position: Position) -> Option<Spot> {
        let carved = &self.tile(position.polygon.slot).carved;
        let at = Xz::of(position.point);
        // The test of the rectangle catches a position from a damaged save.
        let rect = carved.rects.get(position.polygon.index as usize)?.grown(self.size.cell_size);
        let is_valid = carved.stamp == position.stamp
            && self.agent == position.agent
            && rect.overlaps(crate::xz::Rect::at(at));
        is_valid.then_some(Spot { at, polygon: position.polygon })
    }

    /// Whether an agent in a polygon of `area` may cross one of its edges.
    #[inline]
    pub(crate) fn is_passable(&self, edge: &Edge, area: u8, filter: &Filter) -> bool {
        !edge.is_wall() && filter.allows_step(area, self.polygon(edge.neighbour).area)
    }
}

impl NavMesh {
    /// The layer that a filter asks for, and where a position is on it now.
    #[inline]
    fn resolve(&self, position: Position, filter: &Filter) -> Option<(&Layer, Spot)> {
        let layer = self.layer(filter.agent())?;
        let relocate =
            || layer.standing_at(position.point.into(), layer.size.default_reach(), filter);
        Some((layer, layer.remembered(position).or_else(relocate)?))
    }

    /// The position itself if its tile is unchanged, and otherwise the nearest one. This moves an
    /// agent out of an obstacle that was put on it. Returns `None` if no ground is left within the
    /// agent's height plus its radius.
    pub fn refresh(&self, position: Position, filter: &Filter) -> Option<Position> {
        self.resolve(position, filter).map(|(layer, spot)| layer.position(spot))
    }

    /// The area type at a position, or `None` if its ground is gone.
    pub fn area(&self, position: Position) -> Option<u8> {
        let (layer, spot) = self.resolve(position, &Filter::for_agent(position.agent))?;
        Some(layer.polygon(spot.polygon).area)
    }

    /// Whether any path leads from one position to another, for the agent size of `from`. It takes no
    /// search. Enabled links count, and no area is excluded.
    pub fn is_reachable(&self, from: Position, to: Position) -> bool {
        let filter = Filter::for_agent(from.agent);
        let (Some((layer, from)), Some((_, to))) =
            (self.resolve(from, &filter), self.resolve(to, &filter))
        else {
            return false;
        };
        layer.islands.connects(layer.island(from.polygon), layer.island(to.polygon))
    }
}

/// Whether a polygon contains a point, by counting crossings. Unlike a test against each edge's line,
/// this is not upset by very short edges.
#[inline]
pub(crate) fn contains(ring: &[Edge], point: Xz) -> bool {
    let mut is_inside = false;
    let mut a = ring[0].from - point;
    for edge in &ring[1..] {
        let b = edge.from - point;
        is_inside ^= ((a.z > 0.0) != (b.z > 0.0)) & ((a.cross(b) > 0.0) == (b.z > 0.0));
        a = b;
    }
    is_inside
}

/// The point of a polygon's outline that is nearest to `point`, and the index of its edge.
pub(crate) fn nearest_on_outline(ring: &[Edge], point: Xz) -> (Xz, usize) {
    let mut nearest = (ring[0].from, 0);
    let mut least = f32::INFINITY;
    for (index, pair) in ring.windows(2).enumerate() {
        let candidate = point.nearest_on(pair[0].from, pair[1].from);
        let distance = (candidate - point).length_squared();
        if distance < least {
            least = distance;
            nearest = (candidate, index);
        }
    }
    nearest
}

/// The point of a polygon that is nearest to `point`.
#[inline]
pub(crate) fn nearest_in(ring: &[Edge], point: Xz) -> Xz {
    if contains(ring, point) { point } else { nearest_on_outline(ring, point).0 }
}
