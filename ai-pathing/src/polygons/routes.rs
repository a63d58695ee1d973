//! The visibility graph, and hub labels on it: what a prepared scene answers from.

use super::exact::{Direction, Spot, distance};
use super::marks::Marks;
use super::mesh::{Corner, Mesh, NONE, Observer, Place, Window, next};
use crate::Error;
use crate::error::check_limit;
use crate::hubs::{self, Hubs, Link};

const MAX_LINES: usize = 10_000_000;
/// Triangles that are looked through for one unit of budget.
const TRIANGLES_PER_UNIT: u32 = 8;

/// The corners of a mesh as the nodes of a graph, numbered by position and not by history.
#[derive(Clone, Debug)]
pub(super) struct Nodes {
    pub corners: Vec<Corner>,
    /// Each of the mesh's corners' node.
    numbers: Vec<u32>,
}

/// Collects the nodes that one end of a query sees and grazes, outside the dead ends that it can skip.
struct EndLinks<'a> {
    mesh: &'a Mesh,
    nodes: &'a Nodes,
    marks: &'a Marks,
    eye: Spot,
    links: &'a mut Vec<(u32, f64)>,
}

impl Observer for EndLinks<'_> {
    #[inline(always)]
    fn see(&mut self, edge: u32) {
        if let Some((number, at)) = self.mesh.grazed_corner(edge, self.eye) {
            self.links.push((self.nodes.numbers[number as usize], distance(self.eye, at)));
        }
    }

    #[inline(always)]
    fn enters(&mut self, window: &Window) -> bool {
        self.marks.may_cross(self.mesh, window.edge)
    }
}

/// Collects the corners at greater spots to which a line from one corner grazes at both ends.
struct Neighbours<'a> {
    mesh: &'a Mesh,
    own: &'a Corner,
    triangles: u32,
    corners: Vec<u32>,
}

impl Observer for Neighbours<'_> {
    #[inline]
    fn see(&mut self, edge: u32) {
        if let Some((number, at)) = self.mesh.grazed_corner(edge, self.own.at)
            && at > self.own.at
            && self.own.is_grazed_from(at)
        {
            self.corners.push(number);
        }
    }

    #[inline]
    fn enters(&mut self, _: &Window) -> bool {
        self.triangles += 1;
        true
    }

    /// The directions that lead to lesser spots are a convex range, and so are those that do not
    /// graze, so two rays in either have nothing wanted between them.
    #[inline]
    fn wants(&self, right: Direction, left: Direction) -> bool {
        let own = self.own;
        let grazes =
            |ray: Direction| own.is_grazed_from([0, 1].map(|axis| own.at[axis] + ray[axis]));
        right.max(left) > [0, 0] && (grazes(right) || grazes(left))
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

    /// Adds the nodes that a free place sees and grazes, with their distances.
    #[inline]
    pub fn link(
        &self,
        mesh: &Mesh,
        marks: &Marks,
        place: Place,
        windows: &mut Vec<Window>,
        links: &mut Vec<(u32, f64)>,
    ) {
        let eye = place.spot;
        let mut observer = EndLinks { mesh, nodes: self, marks, eye, links };
        for edge in mesh.free_triangles(place) {
            mesh.look_within(eye, edge, windows, &mut observer);
        }
        mesh.look_through(eye, windows, &mut observer);
    }

    /// Adds the lines that graze at both ends, from a node to greater ones. Gives the work done.
    fn join(
        &self,
        mesh: &Mesh,
        node: u32,
        windows: &mut Vec<Window>,
        lines: &mut Vec<Link>,
    ) -> u32 {
        let corner = &self.corners[node as usize];
        let eye = corner.at;
        let mut observer = Neighbours { mesh, own: corner, triangles: 0, corners: Vec::new() };
        for edge in mesh.fan(corner.edges[0]) {
            mesh.look_within(eye, next(edge), windows, &mut observer);
        }
        mesh.look_through(eye, windows, &mut observer);
        let mut others = observer.corners;
        for other in &mut others {
            *other = self.numbers[*other as usize];
        }
        others.sort_unstable();
        others.dedup();
        lines.extend(
            others
                .into_iter()
                .map(|other| (node, other, distance(eye, self.corners[other as usize].at))),
        );
        1 + observer.triangles / TRIANGLES_PER_UNIT
    }

    /// The lines from one node to greater ones.
    pub fn lines_from(&self, mesh: &Mesh, node: u32) -> Vec<Link> {
        let mut lines = Vec::new();
        self.join(mesh, node, &mut Vec::new(), &mut lines);
        lines
    }

    /// Every line of the graph, once.
    pub fn lines(&self, mesh: &Mesh) -> Result<Vec<Link>, Error> {
        let mut lines = Vec::new();
        for node in 0..self.corners.len() as u32 {
            lines.extend(self.lines_from(mesh, node));
            check_lines(&lines)?;
        }
        Ok(lines)
    }
}

fn check_lines(lines: &[Link]) -> Result<(), Error> {
    check_limit("lines of sight between corners", lines.len(), MAX_LINES)
}

#[derive(Clone, Debug)]
pub(super) struct Routes {
    pub nodes: Nodes,
    pub hubs: Hubs,
}

impl Routes {
    pub fn memory(&self) -> usize {
        self.hubs.memory()
            + size_of_val(&self.nodes.corners[..])
            + size_of_val(&self.nodes.numbers[..])
    }
}

/// Routes that are being prepared. Its state depends only on the total budget that it has had.
#[derive(Clone, Debug)]
pub(super) struct Preparation {
    nodes: Nodes,
    /// The nodes that have been joined to their neighbours, and the work that this took.
    joined: u32,
    joining_work: u64,
    lines: Vec<Link>,
    windows: Vec<Window>,
    labels: Option<hubs::Builder>,
    /// The budget that it has had.
    pub spent: u64,
}

impl Preparation {
    pub fn new(nodes: Nodes) -> Self {
        let (lines, windows) = Default::default();
        Self { nodes, joined: 0, joining_work: 0, lines, windows, labels: None, spent: 0 }
    }

    pub fn work(&mut self, mesh: &Mesh, budget: &mut u32) -> Result<Option<Routes>, Error> {
        let count = self.nodes.corners.len();
        loop {
            let owed = self.joining_work.saturating_sub(self.spent).min((*budget).into());
            self.spent += owed;
            *budget -= owed as u32;
            if *budget == 0 {
                return Ok(None);
            } else if let Some(labels) = &mut self.labels {
                let before = *budget;
                let hubs = labels.work(budget)?;
                self.spent += u64::from(before - *budget);
                return Ok(hubs.map(|hubs| Routes { nodes: self.nodes.clone(), hubs }));
            }
            check_lines(&self.lines)?;
            if self.joined as usize == count {
                self.labels = Some(hubs::Builder::new(count, std::mem::take(&mut self.lines))?);
            } else {
                let work = self.nodes.join(mesh, self.joined, &mut self.windows, &mut self.lines);
                self.joining_work += u64::from(work);
                self.joined += 1;
            }
        }
    }
}
