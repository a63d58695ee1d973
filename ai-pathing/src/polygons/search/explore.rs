//! A* from corner to corner, with no stored graph.
//!
//! A corner's successors are what it sees in the wedge into which a taut path can turn there. The
//! wedge is followed through the mesh a few triangles at a time, and waits in the open list under a
//! lower bound of its own, so most wedges are never followed to their end. This is a close relative of
//! Polyanya (Cui, Harabor and Grastien, "Compromise-free pathfinding on a navigation mesh", 2017).
//!
//! Every choice depends only on coordinates. So on equal scenes, equal budgets lead to equal states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Target;
use super::heuristic::{Heuristic, length, ray_to_edge};
use crate::polygons::exact::{Direction, Spot, cross, direction, distance, dot};
use crate::polygons::links::Passage;
use crate::polygons::marks::Marks;
use crate::polygons::mesh::{
    Corner, Mesh, NONE, Observer, Place, Window, next, previous, triangle_of,
};

/// The triangles that a window is followed through before it goes back into the open list. Fewer
/// waste less work on hopeless windows, but cost more bounds and heap operations.
const STRIDE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Start,
    Corner(u32),
    /// The exit of this passage. The parent is the node from which its entrance was seen.
    Exit(u32),
}

/// One way to a place where a path can turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub at: Spot,
    pub cost: f64,
    pub parent: u32,
    pub kind: Kind,
}

/// What waits in the open list: a node, or one window of the view from it.
#[derive(Clone, Copy, Debug)]
struct Task {
    node: u32,
    window: Option<Window>,
}

/// The cheapest way to a goal so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub cost: f64,
    pub node: u32,
    pub target: usize,
}

/// What a search is about. It must not change while the search is under way.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub mesh: &'a Mesh,
    pub start: Place,
    pub targets: &'a [Target],
    pub passages: &'a [Passage],
    pub heuristic: &'a Heuristic,
}

#[derive(Clone, Debug, Default)]
struct Lists {
    nodes: Vec<Node>,
    tasks: Vec<Task>,
    /// A task's bound as `f32` bits, rounded down, above its number.
    open: BinaryHeap<Reverse<u64>>,
    marks: Marks,
    /// Each corner's and each passage's best node. An entry counts only if that node names it.
    best_at_corner: Vec<u32>,
    best_at_exit: Vec<u32>,
    /// A triangle and a site in it, in order. Sites number the targets and then the passages.
    sites: Vec<(u32, u32)>,
    arrival: Option<Arrival>,
    /// The heuristic of the expanded node that seems nearest to a goal, and that node.
    closest: (f64, u32),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Explorer {
    lists: Lists,
    windows: Vec<Window>,
}

impl Explorer {
    pub fn begin(&mut self, problem: Problem<'_>) {
        let Problem { mesh, start, targets, passages, heuristic } = problem;
        let lists = &mut self.lists;
        lists.marks.clear(mesh);
        lists.nodes.clear();
        lists.tasks.clear();
        lists.open.clear();
        lists.sites.clear();
        lists.arrival = None;
        lists.closest = (f64::INFINITY, 0);
        lists.make_room(problem);

        let entrances = passages.iter().map(|passage| passage.places[0]);
        let sites = targets.iter().map(|target| target.place).chain(entrances);
        for (site, place) in (0..).zip(sites) {
            lists.marks.open_way_out(mesh, place);
            for triangle in mesh.free_triangles(place).map(triangle_of) {
                lists.marks.add_site(triangle);
                lists.sites.push((triangle, site));
            }
        }
        lists.sites.sort_unstable();
        for place in passages.iter().map(|passage| passage.places[1]).chain([start]) {
            lists.marks.open_way_out(mesh, place);
        }
        lists.nodes.push(Node { at: start.spot, cost: 0.0, parent: NONE, kind: Kind::Start });
        lists.push(heuristic.at(start.spot), Task { node: 0, window: None });
    }

    /// Expands up to `budget` nodes or windows, and gives how many.
    pub fn run(&mut self, problem: Problem<'_>, budget: u32) -> u32 {
        self.lists.make_room(problem);
        let mut spent = 0;
        while spent < budget
            && !self.is_finished()
            && let Some(Reverse(key)) = self.lists.open.pop()
        {
            spent += 1;
            self.expand(problem, self.lists.tasks[key as u32 as usize]);
        }
        spent
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        let bound = |key: u64| f64::from(f32::from_bits((key >> 32) as u32));
        self.lists.open.peek().is_none_or(|top| bound(top.0) >= self.lists.cost_to_beat())
    }

    pub fn arrival(&self) -> Option<Arrival> {
        self.lists.arrival
    }

    pub fn closest(&self) -> u32 {
        self.lists.closest.1
    }

    /// A node, its parent, and so on back to the start.
    pub fn ancestry(&self, node: u32) -> impl Iterator<Item = &Node> {
        let nodes = &self.lists.nodes;
        std::iter::successors(nodes.get(node as usize), |node| nodes.get(node.parent as usize))
    }

    /// Whether anything that the search has done depends on a triangle.
    pub fn depends_on(&self, triangle: u32) -> bool {
        self.lists.marks.is_visited(triangle)
    }

    #[inline]
    fn expand(&mut self, problem: Problem<'_>, task: Task) {
        let lists = &mut self.lists;
        let node = lists.nodes[task.node as usize];
        let best = match node.kind {
            Kind::Start => 0,
            Kind::Corner(corner) => lists.best_at_corner[corner as usize],
            Kind::Exit(passage) => lists.best_at_exit[passage as usize],
        };
        if best != task.node {
            return;
        }
        let mut view = View { problem, lists, number: task.node, eye: node.at, cost: node.cost };
        if let Some(window) = task.window {
            self.windows.push(Window { crossed: 0, ..window });
        } else {
            let left = problem.heuristic.at(node.at);
            if left < view.lists.closest.0 {
                view.lists.closest = (left, task.node);
            }
            match node.kind {
                Kind::Start => view.look_around(problem.start, &mut self.windows),
                Kind::Exit(passage) => {
                    view.look_around(
                        problem.passages[passage as usize].places[1],
                        &mut self.windows,
                    );
                }
                Kind::Corner(corner) => {
                    let heading = direction(view.lists.nodes[node.parent as usize].at, node.at);
                    view.look_round_corner(
                        &problem.mesh.corners[corner as usize],
                        heading,
                        &mut self.windows,
                    );
                }
            }
        }
        problem.mesh.look_through(node.at, &mut self.windows, &mut view);
    }
}

impl Lists {
    fn make_room(&mut self, problem: Problem<'_>) {
        self.marks.make_room(problem.mesh);
        for (list, length) in [
            (&mut self.best_at_corner, problem.mesh.corners.len()),
            (&mut self.best_at_exit, problem.passages.len()),
        ] {
            if list.len() < length {
                list.resize(length, 0);
            }
        }
    }

    #[inline]
    fn cost_to_beat(&self) -> f64 {
        self.arrival.map_or(f64::INFINITY, |arrival| arrival.cost)
    }

    /// Opens a task, unless it cannot beat the best path so far.
    #[inline]
    fn push(&mut self, bound: f64, task: Task) {
        if bound < self.cost_to_beat() {
            // One step down from the nearest `f32` is never above the bound.
            let bits = (bound as f32).to_bits().saturating_sub(1);
            self.open.push(Reverse(u64::from(bits) << 32 | self.tasks.len() as u64));
            self.tasks.push(task);
        }
    }
}

/// The work of looking from one node.
struct View<'a> {
    problem: Problem<'a>,
    lists: &'a mut Lists,
    number: u32,
    eye: Spot,
    cost: f64,
}

impl View<'_> {
    /// Looks in every direction from a start or a link's exit.
    fn look_around(&mut self, place: Place, windows: &mut Vec<Window>) {
        let mesh = self.problem.mesh;
        for edge in mesh.free_triangles(place) {
            self.visit(triangle_of(edge), [0, 0], [0, 0]);
            mesh.look_within(self.eye, edge, windows, self);
        }
    }

    /// Looks into the wedge between a corner's wall and the line on which the path arrived.
    #[inline]
    fn look_round_corner(
        &mut self,
        corner: &Corner,
        heading: Direction,
        windows: &mut Vec<Window>,
    ) {
        let walls = corner.walls.map(|wall| direction(corner.at, wall));
        let [first, second] = walls.map(|wall| cross(heading, wall));
        // Along a straight wall both turns seem possible, but only the wall ahead can be followed.
        let is_straight = first == 0 && second == 0 && dot(walls[0], walls[1]) < 0;
        let first_is_ahead = dot(heading, walls[0]) > 0;
        if first <= 0 && second <= 0 && (!is_straight || first_is_ahead) {
            self.look_into_wedge::<true>(corner.edges[0], heading, windows);
        }
        if first >= 0 && second >= 0 && !(is_straight && first_is_ahead) {
            self.look_into_wedge::<false>(corner.edges[1], heading, windows);
        }
    }

    /// Goes through a corner's triangles from a wall, anticlockwise if `RIGHT_TURN`, as far as `heading`.
    #[inline]
    fn look_into_wedge<const RIGHT_TURN: bool>(
        &mut self,
        mut edge: u32,
        heading: Direction,
        windows: &mut Vec<Window>,
    ) {
        let mesh = self.problem.mesh;
        // Positive if `b` comes after `a` on the way round.
        let order = |a: Direction, b: Direction| if RIGHT_TURN { cross(a, b) } else { cross(b, a) };
        let mut has_seen_near = false;
        loop {
            let triangle = triangle_of(edge);
            let [near_edge, far_edge] = if RIGHT_TURN {
                [next(edge), previous(edge)]
            } else {
                [previous(edge), next(edge)]
            };
            let near = direction(self.eye, mesh.spot(near_edge));
            let far = direction(self.eye, mesh.spot(far_edge));
            let room = order(far, heading);
            self.lists.marks.visit(triangle);
            let is_useful = self.lists.marks.may_use(mesh, triangle);
            if is_useful {
                let mut limit = far;
                if !has_seen_near {
                    self.see(near_edge);
                }
                if room >= 0 {
                    self.see(far_edge);
                } else {
                    // A window leaves out its rays, and the path may go straight on.
                    let widened = nudged(heading, RIGHT_TURN);
                    limit = if order(widened, far) > 0 { widened } else { far };
                }
                let [right, left] = if RIGHT_TURN { [near, limit] } else { [limit, near] };
                self.visit(triangle, right, left);
                if order(near, heading) > 0 || room >= 0 {
                    windows.push(Window { edge: next(edge), right, left, crossed: 0 });
                }
            }
            has_seen_near = is_useful;
            let following =
                if RIGHT_TURN { mesh.across(previous(edge)) } else { mesh.across(edge).map(next) };
            match following {
                Some(following) if room >= 0 => edge = following,
                _ => return,
            }
        }
    }

    /// Reaches the sites of a triangle that lie between two rays or on them.
    #[inline]
    fn visit(&mut self, triangle: u32, right: Direction, left: Direction) {
        if self.lists.marks.visit(triangle) {
            self.reach_sites(triangle, right, left);
        }
    }

    #[cold]
    fn reach_sites(&mut self, triangle: u32, right: Direction, left: Direction) {
        let Problem { targets, passages, .. } = self.problem;
        let mut index = self.lists.sites.partition_point(|site| site.0 < triangle);
        while let Some(&(_, site)) = self.lists.sites.get(index).filter(|site| site.0 == triangle) {
            index += 1;
            let site = site as usize;
            let passage = site.checked_sub(targets.len());
            let at = passage.map_or_else(|| targets[site].place, |it| passages[it].places[0]).spot;
            let ray = direction(self.eye, at);
            if cross(right, ray) < 0 || cross(left, ray) > 0 {
                continue;
            }
            let cost = self.cost + distance(self.eye, at);
            if let Some(passage) = passage {
                let Passage { places: [_, exit], cost: fare, .. } = passages[passage];
                self.reach(Kind::Exit(passage as u32), exit.spot, cost + fare);
            } else if cost < self.lists.cost_to_beat() {
                self.lists.arrival = Some(Arrival { cost, node: self.number, target: site });
            }
        }
    }

    /// Whether every point of a window is nearer by way of a corner at one end of its edge. It is enough
    /// to test the point that is farthest from that corner (Xin and Wang, 2009).
    #[inline]
    fn is_dominated(&self, window: &Window) -> bool {
        let mesh = self.problem.mesh;
        let ends = mesh.ends(window.edge);
        [(window.edge, window.left), (next(window.edge), window.right)].into_iter().any(
            |(edge, far_ray)| {
                let corner = mesh.corner_at(edge);
                let best = self.lists.best_at_corner.get(corner as usize);
                let known = best.and_then(|&best| self.lists.nodes.get(best as usize));
                known.is_some_and(|known| {
                    if known.kind != Kind::Corner(corner) {
                        return false;
                    }
                    let far = ray_to_edge(self.eye, far_ray, ends);
                    let [x, y] = direction(self.eye, known.at).map(f64::from);
                    let by_corner = known.cost + length([far[0] - x, far[1] - y]);
                    // The margin keeps a window that ties, whatever the rounding.
                    by_corner * (1.0 + 1e-9) < self.cost + length(far)
                })
            },
        )
    }

    /// Opens a corner or an exit, unless a way to it that is as cheap is known.
    #[inline(always)]
    fn reach(&mut self, kind: Kind, at: Spot, cost: f64) {
        let lists = &mut *self.lists;
        let best = match kind {
            Kind::Corner(corner) => &mut lists.best_at_corner[corner as usize],
            Kind::Exit(passage) => &mut lists.best_at_exit[passage as usize],
            Kind::Start => return,
        };
        // Equal lengths that were summed in another order must not open a node again.
        let known = lists.nodes.get(*best as usize).filter(|known| known.kind == kind);
        if known.is_some_and(|known| known.cost * (1.0 - 1e-14) <= cost) {
            return;
        }
        *best = lists.nodes.len() as u32;
        let task = Task { node: *best, window: None };
        lists.nodes.push(Node { at, cost, parent: self.number, kind });
        lists.push(cost + self.problem.heuristic.at(at), task);
    }
}

impl Observer for View<'_> {
    #[inline(always)]
    fn see(&mut self, edge: u32) {
        if let Some((corner, at)) = self.problem.mesh.grazed_corner(edge, self.eye) {
            self.reach(Kind::Corner(corner), at, self.cost + distance(self.eye, at));
        }
    }

    #[inline(always)]
    fn enters(&mut self, window: &Window) -> bool {
        let mesh = self.problem.mesh;
        if !self.lists.marks.may_cross(mesh, window.edge) {
            return false;
        }
        if window.crossed == STRIDE {
            if self.is_dominated(window) {
                return false;
            }
            let left = self.problem.heuristic.through(self.eye, window, mesh.ends(window.edge));
            self.lists.push(self.cost + left, Task { node: self.number, window: Some(*window) });
            return false;
        }
        self.visit(triangle_of(mesh.twin(window.edge)), window.right, window.left);
        true
    }
}

/// A direction turned by about 2⁻²⁹ of a radian, to the left or to the right.
#[inline]
fn nudged([x, y]: Direction, to_left: bool) -> Direction {
    let shift = x.unsigned_abs().max(y.unsigned_abs()).leading_zeros().saturating_sub(2);
    let sign = if to_left { 1 } else { -1 };
    [(x << shift) - sign * y.signum(), (y << shift) + sign * x.signum()]
}
