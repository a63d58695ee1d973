//! Funnels: the shortest paths from one point to everywhere on a portal.
//!
//! Within a corridor of polygons, those paths share a first part up to the apex. From there two
//! concave chains lead to the portal's ends (Lee and Preparata, 1984). All funnels of a search share
//! one tree of vertices, so a funnel is just three indices into it.

use std::hint::select_unpredictable;

use crate::xz::Xz;

/// A point where paths turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    pub at: Xz,
    /// The vector from its parent.
    pub incoming: Xz,
    /// The cost of the path from the start.
    pub cost: f32,
    /// The vertex before it, which has a lower index. The start is its own parent.
    pub parent: u32,
    /// The search node whose polygon holds it.
    pub node: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Funnel {
    pub apex: u32,
    pub left: u32,
    pub right: u32,
}

impl Funnel {
    /// The funnel of a point inside a convex polygon, from which all of the polygon is visible.
    pub fn at(vertex: u32) -> Self {
        Self { apex: vertex, left: vertex, right: vertex }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Chain {
    Left,
    Right,
}

/// How a funnel's shortest path arrives at a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Approach {
    pub at: Xz,
    pub cost: f32,
    /// The last vertex on the way.
    pub via: u32,
    /// The chain that `via` is on. The apex is on both.
    pub chain: Chain,
    /// Whether the point is `via` itself.
    pub is_vertex: bool,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub vertices: Vec<Vertex>,
    /// Points closer than this are equal, and turns that stray less than this are straight.
    pub tolerance: f32,
}

impl Tree {
    #[inline]
    pub fn get(&self, index: u32) -> &Vertex {
        &self.vertices[index as usize]
    }

    #[inline]
    pub fn push(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    /// The shortest path to a point beyond the funnel's portal, at a cost of `rate` per unit of length.
    #[inline(always)]
    pub fn approach(&self, funnel: Funnel, point: Xz, rate: f32) -> Approach {
        // At most one of the two stops short of the apex.
        let left = self.tangent(funnel.left, funnel.apex, point, 1.0);
        let right = self.tangent(funnel.right, funnel.apex, point, -1.0);
        let via = left.max(right);
        let chain = select_unpredictable(left > right, Chain::Left, Chain::Right);
        let vertex = self.get(via);
        Approach {
            at: point,
            cost: vertex.cost + rate * vertex.at.distance(point),
            via,
            chain,
            is_vertex: false,
        }
    }

    /// [`approach`](Self::approach) for an end of the next portal, which is often the same end of the
    /// funnel's own portal.
    #[inline(always)]
    pub fn approach_end(&self, funnel: Funnel, point: Xz, chain: Chain, rate: f32) -> Approach {
        let via = if chain == Chain::Left { funnel.left } else { funnel.right };
        let tip = self.get(via);
        if (tip.at - point).manhattan() <= self.tolerance {
            return Approach { at: tip.at, cost: tip.cost, via, chain, is_vertex: true };
        }
        self.approach(funnel, point, rate)
    }

    /// Climbs a chain from its tip to the first vertex around which the path to `point` must turn.
    /// `sign` is 1 for turns to the left and -1 for turns to the right.
    ///
    /// Most climbs take no step or one, and which it is cannot be predicted. The loop is written so that
    /// both take the same branches.
    #[inline(always)]
    fn tangent(&self, tip: u32, apex: u32, point: Xz, sign: f32) -> u32 {
        let mut index = tip;
        loop {
            let vertex = self.get(index);
            let outgoing = point - vertex.at;
            let straight =
                0.5 * self.tolerance * (vertex.incoming.manhattan() + outgoing.manhattan());
            let turns = sign * vertex.incoming.cross(outgoing) > straight;
            let unchecked = select_unpredictable(turns, 0, vertex.parent);
            index = select_unpredictable(turns, index, vertex.parent).max(apex);
            if unchecked <= apex {
                return index;
            }
        }
    }

    /// The funnel of the next portal, given the approaches to its ends from the polygon of `node`.
    #[inline(always)]
    pub fn advance(
        &mut self,
        funnel: Funnel,
        left: Approach,
        right: Approach,
        node: u32,
    ) -> Funnel {
        // The apex moves when both ends lie around the same chain.
        let mut apex = funnel.apex;
        if left.chain == right.chain {
            apex = apex.max(left.via.min(right.via));
        }
        Funnel { apex, left: self.vertex_for(left, node), right: self.vertex_for(right, node) }
    }

    #[inline(always)]
    pub fn vertex_for(&mut self, approach: Approach, node: u32) -> u32 {
        if approach.is_vertex {
            return approach.via;
        }
        let incoming = approach.at - self.get(approach.via).at;
        self.push(Vertex {
            at: approach.at,
            incoming,
            cost: approach.cost,
            parent: approach.via,
            node,
        })
    }
}
