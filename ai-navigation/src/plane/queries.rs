//! Queries that only a 2D map answers.

use super::{Plane, Terrain};
use crate::geometry::distance;
use crate::{AgentId, Grid, Navigation, Point};

/// Queries on a grid or a map of polygons.
impl Navigation<2> {
    /// Whether no wall or obstacle is between two points. Agents and areas do not block sight.
    pub fn line_of_sight(&self, a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> bool {
        let a = Point::from(a.into());
        let b = Point::from(b.into());
        let plane = self.plane();
        distance(a, b).is_finite() && !plane.is_solid(a) && plane.walls.cast(a, b).is_none()
    }

    /// The connected component of a point, for an agent's profile. Labels hold until the map is
    /// edited. To test many targets often, keep their labels and compare them with the agent's own.
    ///
    /// `None` for a point deep in a wall, and unless the map is a grid and the agent one cell wide.
    /// A one-way link may lead from one region into another: see [`can_reach`](Self::can_reach).
    #[doc(alias = "island", alias = "connected component")]
    pub fn region(&self, id: AgentId, point: impl Into<[f32; 2]>) -> Option<u32> {
        let plane = self.plane();
        let layer = plane.layers[usize::from(self.state.walker(id)?.layer)].as_grid()?;
        if layer.size > 1 {
            return None;
        }
        layer.grid.region(layer.goal_anchor(&plane.walls, point.into().into()))
    }

    /// The walls and obstacles in their true shapes, for ray casts of your own.
    pub fn walls(&self) -> &ai_steering::Obstacles {
        &self.plane().walls
    }

    /// The grid with its edited cells, if the map is a grid. It has no obstacles, areas or links.
    pub fn grid(&self) -> Option<&Grid> {
        match &self.plane().terrain {
            Terrain::Grid(grid) => Some(grid),
            Terrain::Polygons { .. } => None,
        }
    }

    #[inline]
    pub(super) fn plane(&self) -> &Plane {
        self.map.expect_plane()
    }
}
