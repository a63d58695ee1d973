//! Funnels: the shortest paths from one point to everywhere on a portal.
//!
//! Within a corridor of polygons, those paths share a first part up to the apex. From there two
//! concave chains lead to the portal's ends (Lee and Preparata, 1984). All funnels of a search share
//! one tree of vertices, so a funnel is just three indices into it.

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

/// One of a funnel's two chains. Paths turn left around the left one, and right around the right one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Chain {
    Left,
    Right,
}

/// How a funnel's shortest path arrives at a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Approach {
    pub at: Xz,
    /// The vector from the last vertex on the way.
    pub incoming: Xz,
    pub cost: f32,
    /// That vertex.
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

    /// The difference below which two costs of about this size count as equal.
    #[inline]
    pub fn slack(&self, cost: f32) -> f32 {
        self.tolerance + 1e-5 * cost
    }

    #[inline]
    pub fn push(&mut self, vertex: Vertex) -> u32 {
        let index = self.vertices.len() as u32;
        self.vertices.push(vertex);
        index
    }

    /// The shortest path to a point beyond the funnel's portal, at a cost of `rate` per unit of length.
    #[inline(never)]
    pub fn approach(&self, funnel: Funnel, point: Xz, rate: f32) -> Approach {
        self.approach_from(Chain::Left, funnel, point, rate)
    }

    /// [`approach`](Self::approach) for the end of the next portal on the side of `chain`, which is
    /// often the same end of the funnel's own portal.
    #[inline(always)]
    pub fn approach_end(&self, funnel: Funnel, point: Xz, chain: Chain, rate: f32) -> Approach {
        let via = if chain == Chain::Left { funnel.left } else { funnel.right };
        let tip = self.get(via);
        if (tip.at - point).length_squared() <= self.tolerance * self.tolerance {
            return Approach {
                at: tip.at,
                incoming: tip.incoming,
                cost: tip.cost,
                via,
                chain,
                is_vertex: true,
            };
        }
        self.approach_from(chain, funnel, point, rate)
    }

    /// Tries the `likely` chain first. The path turns around at most one of the two.
    #[inline(always)]
    fn approach_from(&self, likely: Chain, funnel: Funnel, point: Xz, rate: f32) -> Approach {
        let mut chain = likely;
        let mut via = self.tangent(funnel, chain, point);
        if via <= funnel.apex {
            chain = if likely == Chain::Left { Chain::Right } else { Chain::Left };
            via = self.tangent(funnel, chain, point);
        }
        let vertex = self.get(via);
        let incoming = point - vertex.at;
        Approach {
            at: point,
            incoming,
            cost: vertex.cost + rate * incoming.length(),
            via,
            chain,
            is_vertex: false,
        }
    }

    /// Climbs a chain from its tip to the first vertex around which the path to `point` must turn, or
    /// to the apex.
    #[inline(always)]
    fn tangent(&self, funnel: Funnel, chain: Chain, point: Xz) -> u32 {
        let mut index = if chain == Chain::Left { funnel.left } else { funnel.right };
        while index > funnel.apex {
            let vertex = self.get(index);
            let outgoing = point - vertex.at;
            let turn = match chain {
                Chain::Left => vertex.incoming.cross(outgoing),
                Chain::Right => outgoing.cross(vertex.incoming),
            };
            // The first test only saves time.
            if turn > 0.0
                && turn
                    > 0.5 * self.tolerance * (vertex.incoming.manhattan() + outgoing.manhattan())
            {
                break;
            }
            index = vertex.parent;
        }
        index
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
        let Approach { at, incoming, cost, via, is_vertex, .. } = approach;
        if is_vertex { via } else { self.push(Vertex { at, incoming, cost, parent: via, node }) }
    }
}
