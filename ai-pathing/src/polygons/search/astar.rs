//! A* from corner to corner, on a visibility graph that is never stored.
//!
//! A corner's successors are the corners that it sees within the *wedge* into which a taut path can
//! turn there. The wedge is split into cones, and each cone is followed through the mesh a few
//! triangles at a time. Between those strides a cone waits in the open list under its own lower
//! bound, so most cones are never followed to their end. This is a close relative of Polyanya (Cui,
//! Harabor and Grastien, "Compromise-free pathfinding on a navigation mesh", 2017).
//!
//! Every choice depends only on coordinates. So on equal scenes, equal budgets lead to equal
//! states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Target;
use super::heuristic::{Heuristic, length, ray_to_edge};
use crate::polygons::lattice::{Direction, LatticePoint, cross, direction, distance, dot};
use crate::polygons::links::LinkEdge;
use crate::polygons::marks::Marks;
use crate::polygons::mesh::{
    Cone, Corner, Location, Mesh, NONE, Visitor, next, previous, triangle_of,
};

/// The triangles that a cone is followed through before it returns to the open list. A shorter
/// stride wastes less work on hopeless cones, but costs more heuristic evaluations and heap
/// operations.
const STRIDE: u32 = 8;
/// As both rays of a cone, this excludes nothing.
const ANY_DIRECTION: Direction = [0, 0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Start,
    Corner(u32),
    /// The exit of this link edge. The parent is the node from which the entrance was seen.
    LinkExit(u32),
}

/// One path to a point where a path can turn. A cheaper path to the same point is a new node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub at: LatticePoint,
    pub cost: f64,
    pub parent: u32,
    pub kind: Kind,
}

/// What waits in the open list: a node to expand, or one of its cones to continue.
#[derive(Clone, Copy, Debug)]
struct Task {
    node: u32,
    cone: Option<Cone>,
}

/// An open list key: a task's lower bound as `f32` bits, above the task's index. Non-negative
/// floats sort as their bits do, and ties go to the older task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u64);

impl Key {
    #[inline]
    fn new(bound: f64, task: usize) -> Self {
        // One step down from the nearest `f32` is never above the bound.
        let bits = (bound as f32).to_bits().saturating_sub(1);
        Self(u64::from(bits) << 32 | task as u64)
    }

    #[inline]
    fn bound(self) -> f64 {
        f32::from_bits((self.0 >> 32) as u32).into()
    }

    #[inline]
    fn task(self) -> usize {
        self.0 as u32 as usize
    }
}

/// A goal or a link's entrance, in one of the triangles that contain it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    triangle: u32,
    /// Counts through the targets, and then through the link edges.
    index: u32,
}

/// The cheapest complete path so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Solution {
    pub cost: f64,
    /// The last node, from which the target is visible.
    pub node: u32,
    pub target: usize,
}

/// The input of a search. It must not change while the search is running.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub mesh: &'a Mesh,
    pub start: Location,
    pub targets: &'a [Target],
    pub link_edges: &'a [LinkEdge],
    pub heuristic: &'a Heuristic,
}

#[derive(Clone, Debug, Default)]
struct State {
    nodes: Vec<Node>,
    tasks: Vec<Task>,
    open: BinaryHeap<Reverse<Key>>,
    marks: Marks,
    /// The best node at each corner and at each link exit. These are never cleared: an entry is
    /// valid only if the node that it names has the matching [`Kind`].
    best_at_corner: Vec<u32>,
    best_at_exit: Vec<u32>,
    /// Sorted.
    sites: Vec<Site>,
    solution: Option<Solution>,
    /// The expanded node with the lowest heuristic, where a partial path ends.
    closest: u32,
    closest_heuristic: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct AStar {
    state: State,
    /// The cones that the current expansion has yet to follow.
    cones: Vec<Cone>,
}

impl AStar {
    pub fn begin(&mut self, problem: Problem<'_>) {
        let Problem { mesh, start, targets, link_edges, heuristic } = problem;
        let state = &mut self.state;
        state.marks.clear(mesh);
        state.nodes.clear();
        state.tasks.clear();
        state.open.clear();
        state.sites.clear();
        state.solution = None;
        state.closest = 0;
        state.closest_heuristic = f64::INFINITY;
        state.make_room(problem);

        let entrances = link_edges.iter().map(|edge| edge.locations[0]);
        let sites = targets.iter().map(|target| target.location).chain(entrances);
        for (index, location) in (0..).zip(sites) {
            state.marks.mark_exit_path(mesh, location);
            for triangle in mesh.free_triangles(location).map(triangle_of) {
                state.marks.add_site(triangle);
                state.sites.push(Site { triangle, index });
            }
        }
        state.sites.sort_unstable();
        for location in link_edges.iter().map(|edge| edge.locations[1]).chain([start]) {
            state.marks.mark_exit_path(mesh, location);
        }
        state.nodes.push(Node { at: start.coords, cost: 0.0, parent: NONE, kind: Kind::Start });
        state.push(heuristic.at(start.coords), Task { node: 0, cone: None });
    }

    /// Runs up to `budget` tasks, and returns how many it ran.
    pub fn run(&mut self, problem: Problem<'_>, budget: u32) -> u32 {
        self.state.make_room(problem);
        let mut spent = 0;
        while spent < budget
            && !self.is_finished()
            && let Some(Reverse(key)) = self.state.open.pop()
        {
            spent += 1;
            self.run_task(problem, self.state.tasks[key.task()]);
        }
        spent
    }

    /// Whether no open task can improve on the solution.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.state.open.peek().is_none_or(|top| top.0.bound() >= self.state.upper_bound())
    }

    pub fn solution(&self) -> Option<Solution> {
        self.state.solution
    }

    pub fn closest(&self) -> u32 {
        self.state.closest
    }

    /// A node, its parent, and so on back to the start.
    pub fn ancestors(&self, node: u32) -> impl Iterator<Item = &Node> {
        let nodes = &self.state.nodes;
        std::iter::successors(nodes.get(node as usize), |node| nodes.get(node.parent as usize))
    }

    /// Whether anything that the search has done depends on a triangle.
    pub fn depends_on(&self, triangle: u32) -> bool {
        self.state.marks.is_visited(triangle)
    }

    #[inline]
    fn run_task(&mut self, problem: Problem<'_>, task: Task) {
        let Self { state, cones } = self;
        let node = state.nodes[task.node as usize];
        let best = match node.kind {
            Kind::Start => 0,
            Kind::Corner(corner) => state.best_at_corner[corner as usize],
            Kind::LinkExit(edge) => state.best_at_exit[edge as usize],
        };
        if best != task.node {
            // A cheaper path to the same point has been found since.
            return;
        }
        let mut expansion =
            Expansion { problem, state, node: task.node, viewpoint: node.at, cost: node.cost };
        match task.cone {
            Some(cone) => cones.push(Cone { crossed: 0, ..cone }),
            None => expansion.create_cones(node, cones),
        }
        problem.mesh.expand_cones(node.at, cones, &mut expansion);
    }
}

impl State {
    fn make_room(&mut self, problem: Problem<'_>) {
        self.marks.make_room(problem.mesh);
        if self.best_at_corner.len() < problem.mesh.corners.len() {
            self.best_at_corner.resize(problem.mesh.corners.len(), 0);
        }
        if self.best_at_exit.len() < problem.link_edges.len() {
            self.best_at_exit.resize(problem.link_edges.len(), 0);
        }
    }

    /// The cost of the best solution so far.
    #[inline]
    fn upper_bound(&self) -> f64 {
        self.solution.map_or(f64::INFINITY, |solution| solution.cost)
    }

    /// Opens a task, unless its lower bound shows that it cannot improve on the solution.
    #[inline]
    fn push(&mut self, bound: f64, task: Task) {
        if bound < self.upper_bound() {
            self.open.push(Reverse(Key::new(bound, self.tasks.len())));
            self.tasks.push(task);
        }
    }
}

/// The search for the successors of one node.
struct Expansion<'a> {
    problem: Problem<'a>,
    state: &'a mut State,
    node: u32,
    /// The node's position and `g` cost.
    viewpoint: LatticePoint,
    cost: f64,
}

impl Expansion<'_> {
    /// Pushes the first cones of a node that is being expanded.
    #[inline]
    fn create_cones(&mut self, node: Node, cones: &mut Vec<Cone>) {
        let Problem { mesh, start, link_edges, heuristic, .. } = self.problem;
        let remaining = heuristic.at(node.at);
        if remaining < self.state.closest_heuristic {
            self.state.closest = self.node;
            self.state.closest_heuristic = remaining;
        }
        match node.kind {
            Kind::Start => self.look_in_all_directions(start, cones),
            Kind::LinkExit(edge) => {
                self.look_in_all_directions(link_edges[edge as usize].locations[1], cones)
            }
            Kind::Corner(corner) => {
                let heading = direction(self.state.nodes[node.parent as usize].at, node.at);
                self.look_around_corner(&mesh.corners[corner as usize], heading, cones);
            }
        }
    }

    fn look_in_all_directions(&mut self, location: Location, cones: &mut Vec<Cone>) {
        let mesh = self.problem.mesh;
        for edge in mesh.free_triangles(location) {
            self.visit(triangle_of(edge), ANY_DIRECTION, ANY_DIRECTION);
            mesh.start_cones(self.viewpoint, edge, cones, self);
        }
    }

    /// Looks into the wedge between a corner's wall and the `heading` on which the path arrived. A
    /// taut path can only turn toward the side that the walls are on.
    #[inline]
    fn look_around_corner(&mut self, corner: &Corner, heading: Direction, cones: &mut Vec<Cone>) {
        let walls = corner.walls.map(|wall| direction(corner.at, wall));
        let [first, second] = walls.map(|wall| cross(heading, wall));
        // Along a straight wall both turns seem possible, but only the wall ahead can be followed.
        let is_straight = first == 0 && second == 0 && dot(walls[0], walls[1]) < 0;
        let first_is_ahead = dot(heading, walls[0]) > 0;
        if first <= 0 && second <= 0 && (!is_straight || first_is_ahead) {
            self.look_into_wedge::<true>(corner.edges[0], heading, cones);
        }
        if first >= 0 && second >= 0 && !(is_straight && first_is_ahead) {
            self.look_into_wedge::<false>(corner.edges[1], heading, cones);
        }
    }

    /// Sweeps through a corner's fan of triangles from a wall as far as `heading`, and pushes one
    /// cone for each. The sweep is anticlockwise for a right turn.
    #[inline]
    fn look_into_wedge<const RIGHT_TURN: bool>(
        &mut self,
        mut edge: u32,
        heading: Direction,
        cones: &mut Vec<Cone>,
    ) {
        let mesh = self.problem.mesh;
        // Positive if the sweep reaches `b` after `a`.
        let order = |a: Direction, b: Direction| if RIGHT_TURN { cross(a, b) } else { cross(b, a) };
        let mut has_seen_near = false;
        loop {
            // The sweep enters this triangle at its `near` vertex and leaves at its `far` one.
            let triangle = triangle_of(edge);
            let [near_edge, far_edge] = if RIGHT_TURN {
                [next(edge), previous(edge)]
            } else {
                [previous(edge), next(edge)]
            };
            let near = direction(self.viewpoint, mesh.origin(near_edge));
            let far = direction(self.viewpoint, mesh.origin(far_edge));
            let is_far_in_wedge = order(far, heading) >= 0;
            self.state.marks.visit(triangle);
            let is_useful = self.state.marks.may_use(mesh, triangle);
            if is_useful {
                if !has_seen_near {
                    self.see(near_edge);
                }
                let limit = if is_far_in_wedge {
                    self.see(far_edge);
                    far
                } else {
                    // A cone excludes its rays, but the path may continue straight on. So the cone
                    // is made slightly wider than the wedge.
                    let widened = rotated_slightly(heading, RIGHT_TURN);
                    if order(widened, far) > 0 { widened } else { far }
                };
                let [right, left] = if RIGHT_TURN { [near, limit] } else { [limit, near] };
                self.visit(triangle, right, left);
                if order(near, heading) > 0 || is_far_in_wedge {
                    cones.push(Cone { edge: next(edge), right, left, crossed: 0 });
                }
            }
            // This triangle's far vertex is the next one's near vertex.
            has_seen_near = is_useful;
            let following =
                if RIGHT_TURN { mesh.across(previous(edge)) } else { mesh.across(edge).map(next) };
            match following {
                Some(following) if is_far_in_wedge => edge = following,
                _ => return,
            }
        }
    }

    /// Marks a triangle as visited, and reaches those of its sites that lie between two rays or on
    /// them.
    #[inline]
    fn visit(&mut self, triangle: u32, right: Direction, left: Direction) {
        if self.state.marks.visit(triangle) {
            self.reach_sites(triangle, right, left);
        }
    }

    #[cold]
    fn reach_sites(&mut self, triangle: u32, right: Direction, left: Direction) {
        let Problem { targets, link_edges, .. } = self.problem;
        let sites = &self.state.sites;
        let first = sites.partition_point(|site| site.triangle < triangle);
        let count = sites[first..].iter().take_while(|site| site.triangle == triangle).count();
        for position in first..first + count {
            let index = self.state.sites[position].index as usize;
            let link_index = index.checked_sub(targets.len());
            let at = match link_index {
                Some(edge) => link_edges[edge].locations[0].coords,
                None => targets[index].location.coords,
            };
            let ray = direction(self.viewpoint, at);
            if cross(right, ray) < 0 || cross(left, ray) > 0 {
                continue;
            }
            let cost = self.cost + distance(self.viewpoint, at);
            if let Some(edge) = link_index {
                let link = &link_edges[edge];
                self.relax(Kind::LinkExit(edge as u32), link.locations[1].coords, cost + link.cost);
            } else if cost < self.state.upper_bound() {
                self.state.solution = Some(Solution { cost, node: self.node, target: index });
            }
        }
    }

    /// Whether every point in a cone is cheaper to reach through a corner at one end of the cone's
    /// edge (Xin and Wang, "Improving Chen and Han's algorithm on the discrete geodesic problem",
    /// 2009).
    #[inline]
    fn is_dominated(&self, cone: &Cone) -> bool {
        self.is_dominated_by(cone, cone.edge, cone.left)
            || self.is_dominated_by(cone, next(cone.edge), cone.right)
    }

    /// Tests the corner at the start of `edge`. It is enough to compare costs at the cone's point
    /// that is farthest from that corner, which is on `far_ray`.
    #[inline(always)]
    fn is_dominated_by(&self, cone: &Cone, edge: u32, far_ray: Direction) -> bool {
        let mesh = self.problem.mesh;
        let corner = mesh.corner_at(edge);
        let best = self.state.best_at_corner.get(corner as usize);
        let Some(known) = best.and_then(|&best| self.state.nodes.get(best as usize)) else {
            return false;
        };
        if known.kind != Kind::Corner(corner) {
            return false;
        }
        let far = ray_to_edge(self.viewpoint, far_ray, mesh.ends(cone.edge));
        let [x, y] = direction(self.viewpoint, known.at).map(f64::from);
        let through_corner = known.cost + length([far[0] - x, far[1] - y]);
        // The margin keeps a cone that ties, whatever the rounding.
        through_corner * (1.0 + 1e-9) < self.cost + length(far)
    }

    /// Opens a corner or a link exit, unless a path to it that is as cheap is known.
    #[inline(always)]
    fn relax(&mut self, kind: Kind, at: LatticePoint, cost: f64) {
        let state = &mut *self.state;
        let best = match kind {
            Kind::Corner(corner) => &mut state.best_at_corner[corner as usize],
            Kind::LinkExit(edge) => &mut state.best_at_exit[edge as usize],
            Kind::Start => return,
        };
        // Equal lengths that were summed in another order must not reopen a node.
        let known = state.nodes.get(*best as usize).filter(|known| known.kind == kind);
        if known.is_some_and(|known| known.cost * (1.0 - 1e-14) <= cost) {
            return;
        }
        *best = state.nodes.len() as u32;
        let task = Task { node: *best, cone: None };
        state.nodes.push(Node { at, cost, parent: self.node, kind });
        state.push(cost + self.problem.heuristic.at(at), task);
    }
}

impl Visitor for Expansion<'_> {
    #[inline(always)]
    fn see(&mut self, edge: u32) {
        if let Some((corner, at)) = self.problem.mesh.tangent_corner(edge, self.viewpoint) {
            self.relax(Kind::Corner(corner), at, self.cost + distance(self.viewpoint, at));
        }
    }

    #[inline(always)]
    fn enters(&mut self, cone: &Cone) -> bool {
        let mesh = self.problem.mesh;
        if !self.state.marks.may_cross(mesh, cone.edge) {
            return false;
        }
        if cone.crossed == STRIDE {
            // Postpone the rest of the cone, or drop it.
            if !self.is_dominated(cone) {
                let remaining =
                    self.problem.heuristic.through(self.viewpoint, cone, mesh.ends(cone.edge));
                self.state.push(self.cost + remaining, Task { node: self.node, cone: Some(*cone) });
            }
            return false;
        }
        self.visit(triangle_of(mesh.twin(cone.edge)), cone.right, cone.left);
        true
    }
}

/// A direction rotated by about 2⁻²⁹ radians, to the left or to the right.
#[inline]
fn rotated_slightly([x, y]: Direction, to_left: bool) -> Direction {
    // Scale the vector up to 30 bits, and then add one unit at right angles to it.
    let shift = x.unsigned_abs().max(y.unsigned_abs()).leading_zeros().saturating_sub(2);
    let sign = if to_left { 1 } else { -1 };
    [(x << shift) - sign * y.signum(), (y << shift) + sign * x.signum()]
}
