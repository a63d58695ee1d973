//! The free space as triangles, through which sight is traced.
//!
//! Triangle `t` has the half-edges `3t`, `3t + 1` and `3t + 2`, anticlockwise. Where obstacles touch,
//! the triangles on the two sides share no edge, and so nothing passes between them.

use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::exact::{Spot, side, sides};
use crate::Error;

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct HalfEdge {
    /// Where it starts, and the corner that is there if a path can turn at it.
    pub from: Spot,
    pub corner: u32,
    /// The same edge in the triangle beyond, or `NONE` for a wall.
    pub twin: u32,
}

/// A place where the free space spans half a turn or more.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: Spot,
    /// The other ends of its two walls.
    pub walls: [Spot; 2],
    /// The wall that starts here.
    pub edge: u32,
}

impl Corner {
    /// Whether a line from `other` grazes the corner, as a taut string would.
    #[inline(always)]
    pub fn is_grazed_from(&self, other: Spot) -> bool {
        side(other, self.at, self.walls[0]).signum() * side(other, self.at, self.walls[1]).signum()
            >= 0
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Mesh {
    pub edges: Vec<HalfEdge>,
    pub corners: Vec<Corner>,
    /// The half-edges that are walls.
    pub walls: Vec<u32>,
    /// For each triangle, a number that it shares with those that can be reached from it.
    pub regions: Vec<u32>,
}

#[inline(always)]
pub(super) fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

#[inline(always)]
pub(super) fn previous(edge: u32) -> u32 {
    next(next(edge))
}

impl Mesh {
    /// Triangulates what is on the left of `rings`, which meet only at their corners.
    pub fn new(rings: &[Vec<Spot>]) -> Result<Self, Error> {
        let failed = || Error::Invalid {
            item: "the scene".into(),
            cause: "could not be triangulated".into(),
        };
        let mut spots = rings.concat();
        spots.sort_unstable();
        spots.dedup();
        let number = |spot: Spot| spots.partition_point(|&other| other < spot);
        let walls: Vec<[usize; 2]> = rings
            .iter()
            .flat_map(|ring| sides(ring))
            .map(|(a, b)| [number(a), number(b)])
            .collect();
        let (vertices, mut crossed) = (
            spots.iter().map(|spot| Point2::new(f64::from(spot[0]), f64::from(spot[1]))).collect(),
            false,
        );
        let triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
            vertices,
            walls.clone(),
            |_| crossed = true,
        );
        let triangulation = triangulation.ok().filter(|_| !crossed).ok_or_else(failed)?;

        // Flood from each wall's free side, numbering half-edges as their triangles are met.
        let (mut mesh, mut numbers, mut met) =
            (Self::default(), vec![NONE; triangulation.num_directed_edges()], Vec::new());
        for (region, wall) in (0..).zip(&walls) {
            let [a, b] = wall.map(spade::handles::FixedVertexHandle::from_index);
            let mut waiting = vec![triangulation.get_edge_from_neighbors(a, b).ok_or_else(failed)?];
            while let Some(first) = waiting.pop() {
                if first.is_outer_edge() {
                    return Err(failed());
                } else if numbers[first.index()] == NONE {
                    mesh.regions.push(region);
                    for edge in [first, first.next(), first.prev()] {
                        numbers[edge.index()] = met.len() as u32;
                        met.push(edge);
                        waiting.extend((!edge.is_constraint_edge()).then(|| edge.rev()));
                    }
                }
            }
        }
        let twin =
            |edge: spade::handles::DirectedEdgeHandle<'_, _, _, _, _>| numbers[edge.rev().index()];
        mesh.edges.extend(met.into_iter().map(|edge| HalfEdge {
            from: spots[edge.from().index()],
            corner: NONE,
            twin: twin(edge),
        }));
        mesh.walls = (0..)
            .zip(&mesh.edges)
            .filter(|(_, edge)| edge.twin == NONE)
            .map(|(number, _)| number)
            .collect();
        mesh.find_corners();
        Ok(mesh)
    }

    fn find_corners(&mut self) {
        for edge in self.walls.clone() {
            let fan: Vec<u32> = self.fan(edge).collect();
            let (at, walls) =
                (self.spot(edge), [self.spot(next(edge)), self.spot(previous(fan[fan.len() - 1]))]);
            if side(at, walls[0], walls[1]) <= 0 {
                fan.into_iter()
                    .for_each(|edge| self.edges[edge as usize].corner = self.corners.len() as u32);
                self.corners.push(Corner { at, walls, edge });
            }
        }
    }

    #[inline(always)]
    pub fn spot(&self, edge: u32) -> Spot {
        self.edges[edge as usize].from
    }

    #[inline(always)]
    pub fn triangle(&self, triangle: u32) -> [Spot; 3] {
        [0, 1, 2].map(|edge| self.spot(3 * triangle + edge))
    }

    /// Whether a spot is in a triangle or on its edge.
    #[inline]
    pub fn covers(&self, triangle: u32, spot: Spot) -> bool {
        let [a, b, c] = self.triangle(triangle);
        (side(a, b, spot) | side(b, c, spot) | side(c, a, spot)) >= 0
    }

    /// The half-edges that start where `edge` does, from it round to the wall on the left.
    pub fn fan(&self, edge: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(edge), |&edge| {
            Some(self.edges[previous(edge) as usize].twin).filter(|&twin| twin != NONE)
        })
    }
}
