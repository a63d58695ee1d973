//! The reduced visibility graph, and the hub labels on it that a prepared scene answers from.
//!
//! The graph has only the edges that are tangent to the obstacles at both their ends, since no
//! shortest path uses any other.

use super::lattice::{Direction, LatticePoint, distance};
use super::marks::Marks;
use super::mesh::{Cone, Corner, Location, Mesh, NONE, Visitor, next};
use crate::Error;
use crate::error::check_limit;
use crate::hubs::{Access, HubLabels, InputEdge, LabelBuilder};

const MAX_EDGES: usize = 10_000_000;
/// The triangles that are traversed for one unit of budget.
const TRIANGLES_PER_UNIT: u32 = 8;

/// The corners of a mesh as graph nodes. They are numbered by position, so the numbers do not
/// depend on the order of edits.
#[derive(Clone, Debug)]
pub(super) struct Nodes {
    pub corners: Vec<Corner>,
    /// The node of each of the mesh's corners.
    numbers: Vec<u32>,
}

/// Collects the access nodes of one end of a query: the visible corners to which it is tangent,
/// outside any dead ends that can be skipped.
struct AccessNodes<'a> {
    mesh: &'a Mesh,
    nodes: &'a Nodes,
    marks: &'a Marks,
    viewpoint: LatticePoint,
    accesses: &'a mut Vec<Access>,
}

impl Visitor for AccessNodes<'_> {
    #[inline(always)]
    fn see(&mut self, edge: u32) {
        if let Some((number, at)) = self.mesh.tangent_corner(edge, self.viewpoint) {
            let node = self.nodes.numbers[number as usize];
            self.accesses.push(Access { node, cost: distance(self.viewpoint, at) });
        }
    }

    #[inline(always)]
    fn enters(&mut self, cone: &Cone) -> bool {
        self.marks.may_cross(self.mesh, cone.edge)
    }
}

/// Collects one corner's neighbours in the graph. It takes only those with greater coordinates, so
/// that each edge is found once.
struct Neighbours<'a> {
    mesh: &'a Mesh,
    own: &'a Corner,
    triangles: u32,
    corners: Vec<u32>,
}

impl Visitor for Neighbours<'_> {
    #[inline]
    fn see(&mut self, edge: u32) {
        if let Some((number, at)) = self.mesh.tangent_corner(edge, self.own.at)
            && at > self.own.at
            && self.own.is_tangent_from(at)
        {
            self.corners.push(number);
        }
    }

    #[inline]
    fn enters(&mut self, _: &Cone) -> bool {
        self.triangles += 1;
        true
    }

    /// The directions toward lesser coordinates form a convex range, and so do the directions that
    /// are not tangent. A cone whose two rays are both in one of those ranges therefore contains
    /// nothing useful.
    #[inline]
    fn wants(&self, right: Direction, left: Direction) -> bool {
        let own = self.own;
        let is_tangent =
            |ray: Direction| own.is_tangent_from([0, 1].map(|axis| own.at[axis] + ray[axis]));
        right.max(left) > [0, 0] && (is_tangent(right) || is_tangent(left))
    }
}

impl Nodes {
    pub fn new(mesh: &Mesh) -> Self {
        let mut corners: Vec<Corner> =
            mesh.corners.iter().filter(|corner| corner.edges[0] != NONE).copied().collect();
        corners.sort_unstable_by_key(|corner| (corner.at, corner.walls));
        let mut numbers = vec![NONE; mesh.corners.len()];
        for (node, corner) in (0..).zip(&corners) {
            numbers[mesh.corner_at(corner.edges[0]) as usize] = node;
        }
        Self { corners, numbers }
    }

    /// Appends the access nodes of a free location.
    #[inline]
    pub fn find_access_nodes(
        &self,
        mesh: &Mesh,
        marks: &Marks,
        location: Location,
        cones: &mut Vec<Cone>,
        accesses: &mut Vec<Access>,
    ) {
        let viewpoint = location.coords;
        let mut visitor = AccessNodes { mesh, nodes: self, marks, viewpoint, accesses };
        for edge in mesh.free_triangles(location) {
            mesh.start_cones(viewpoint, edge, cones, &mut visitor);
        }
        mesh.expand_cones(viewpoint, cones, &mut visitor);
    }

    /// Appends the edges from a node to greater nodes, and returns the work done.
    fn join(
        &self,
        mesh: &Mesh,
        node: u32,
        cones: &mut Vec<Cone>,
        edges: &mut Vec<InputEdge>,
    ) -> u32 {
        let corner = &self.corners[node as usize];
        let viewpoint = corner.at;
        let mut visitor = Neighbours { mesh, own: corner, triangles: 0, corners: Vec::new() };
        for edge in mesh.fan(corner.edges[0]) {
            mesh.start_cones(viewpoint, next(edge), cones, &mut visitor);
        }
        mesh.expand_cones(viewpoint, cones, &mut visitor);
        let mut others = visitor.corners;
        for other in &mut others {
            *other = self.numbers[*other as usize];
        }
        others.sort_unstable();
        others.dedup();
        for other in others {
            let cost = distance(viewpoint, self.corners[other as usize].at);
            edges.push(InputEdge { ends: [node, other], cost });
        }
        1 + visitor.triangles / TRIANGLES_PER_UNIT
    }

    /// The edges from one node to greater nodes.
    pub fn edges_from(&self, mesh: &Mesh, node: u32) -> Vec<InputEdge> {
        let mut edges = Vec::new();
        self.join(mesh, node, &mut Vec::new(), &mut edges);
        edges
    }

    /// Every edge of the graph, once.
    pub fn edges(&self, mesh: &Mesh) -> Result<Vec<InputEdge>, Error> {
        let mut edges = Vec::new();
        for node in 0..self.corners.len() as u32 {
            edges.extend(self.edges_from(mesh, node));
            check_edge_count(&edges)?;
        }
        Ok(edges)
    }
}

fn check_edge_count(edges: &[InputEdge]) -> Result<(), Error> {
    check_limit("edges in a visibility graph", edges.len(), MAX_EDGES)
}

#[derive(Clone, Debug)]
pub(super) struct SceneLabels {
    pub nodes: Nodes,
    pub hubs: HubLabels,
}

impl SceneLabels {
    pub fn memory(&self) -> usize {
        self.hubs.memory()
            + size_of_val(&self.nodes.corners[..])
            + size_of_val(&self.nodes.numbers[..])
    }
}

/// Hub labels under construction. The state depends only on the total budget received, which is all
/// that a save stores.
#[derive(Clone, Debug)]
pub(super) struct Preparation {
    nodes: Nodes,
    /// The number of nodes whose edges have been found, and the work that this took.
    joined: u32,
    joining_work: u64,
    edges: Vec<InputEdge>,
    cones: Vec<Cone>,
    labels: Option<LabelBuilder>,
    /// The budget received so far.
    pub spent: u64,
}

impl Preparation {
    pub fn new(nodes: Nodes) -> Self {
        Self {
            nodes,
            joined: 0,
            joining_work: 0,
            edges: Vec::new(),
            cones: Vec::new(),
            labels: None,
            spent: 0,
        }
    }

    pub fn work(&mut self, mesh: &Mesh, budget: &mut u32) -> Result<Option<SceneLabels>, Error> {
        let count = self.nodes.corners.len();
        loop {
            let owed = self.joining_work.saturating_sub(self.spent).min((*budget).into());
            self.spent += owed;
            *budget -= owed as u32;
            if *budget == 0 {
                return Ok(None);
            }
            if let Some(labels) = &mut self.labels {
                let before = *budget;
                let hubs = labels.work(budget)?;
                self.spent += u64::from(before - *budget);
                return Ok(hubs.map(|hubs| SceneLabels { nodes: self.nodes.clone(), hubs }));
            }
            check_edge_count(&self.edges)?;
            if self.joined as usize == count {
                self.labels = Some(LabelBuilder::new(count, std::mem::take(&mut self.edges))?);
            } else {
                let work = self.nodes.join(mesh, self.joined, &mut self.cones, &mut self.edges);
                self.joining_work += u64::from(work);
                self.joined += 1;
            }
        }
    }
}
