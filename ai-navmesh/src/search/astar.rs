//! A* over corridors of polygons, with a funnel in each node.
//!
//! Detour measures costs between the midpoints of portals, and so often picks the wrong corridor. Here
//! a node holds the funnel of its corridor, which gives the exact distance to every point of its
//! portal. The idea is that of triangulation A* (Demyen and Buro, 2006), which keeps every corridor.
//! We drop a corridor if one other is as cheap to both ends of the same portal: a path to a point
//! between the ends would have to cross one of those two paths, so it cannot be cheaper either. Most
//! portals are therefore expanded once, and the result is still the shortest path.

use super::funnel::{Approach, Chain, Funnel, Tree, Vertex};
use super::heuristic::Heuristic;
use super::open::OpenList;
use crate::Filter;
use crate::mesh::{Layer, Numbers, PolygonId};
use crate::query::Spot;
use crate::xz::{Xz, max, min};

pub(super) const NONE: u32 = u32::MAX;

/// The most pieces into which a portal between areas of different cost is divided.
const MAX_BORDER_PIECES: f32 = 8.0;

/// How a node's polygon is entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entry {
    /// Anywhere on a portal.
    Portal,
    /// At the apex: the start, or a point on the border of an area of another cost.
    Point,
    /// At the apex, by a link.
    Link,
    /// The node is a complete path, whose apex is the goal.
    Goal,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub polygon: PolygonId,
    pub funnel: Funnel,
    pub parent: u32,
    /// The number, over the whole layer, of the portal that it enters by. Departures of links are
    /// numbered after the portals.
    pub gate: u32,
    /// The costs to the gate's left and right end.
    costs: [f32; 2],
    /// The previous node that entered by the same gate.
    rival: u32,
    pub entry: Entry,
    /// Whether a later node has made it useless.
    is_dominated: bool,
}

/// What a search is looking for.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub layer: &'a Layer,
    pub filter: &'a Filter,
    pub goal: Spot,
    pub max_cost: f32,
    pub skips_dead_ends: bool,
}

pub(super) enum Step {
    Searching,
    /// The path ends at this vertex.
    Found(u32),
    Exhausted,
}

/// The nodes of one search. They keep their memory for the next.
#[derive(Debug, Default)]
pub(super) struct AStar {
    pub tree: Tree,
    pub nodes: Vec<Node>,
    /// The node that was expanded last.
    pub latest: u32,
    open: OpenList,
    /// The goal's depth-first number in its tile.
    goal_number: u32,
    /// The latest node through each gate. An entry is left over from an earlier search unless that
    /// node exists and has the gate, so the table never needs clearing.
    latest_through: Vec<u32>,
    heuristic: Heuristic,
}

/// A portal or link out of the polygon that is being expanded.
#[derive(Clone, Copy)]
struct Exit {
    parent: u32,
    gate: u32,
    polygon: PolygonId,
}

impl AStar {
    pub fn begin(&mut self, task: Task<'_>, start: Spot) {
        let layer = task.layer;
        let gates = layer.portal_count as usize + layer.links.departures.len();
        if self.latest_through.len() < gates {
            self.latest_through.resize(gates, NONE);
        }
        self.tree.tolerance =
            max(layer.size.tolerance(start.at), layer.size.tolerance(task.goal.at));
        self.tree.vertices.clear();
        self.nodes.clear();
        self.open.clear();
        self.latest = 0;
        self.goal_number = layer.polygon(task.goal.polygon).number;
        self.heuristic.reset(layer, task.filter, task.goal.at);
        let funnel = Funnel::at(self.tree.push(Vertex {
            at: start.at,
            incoming: Xz::default(),
            cost: 0.0,
            parent: 0,
            node: 0,
        }));
        let exit = Exit { parent: 0, gate: NONE, polygon: start.polygon };
        self.push(
            exit,
            Entry::Point,
            funnel,
            [0.0; 2],
            NONE,
            self.heuristic.at_point(start.at, 0.0),
        );
    }

    /// Expands the most promising node.
    #[inline]
    pub fn step(&mut self, task: Task<'_>) -> Step {
        let (bound, index, node) = loop {
            let Some((bound, index)) = self.open.pop() else { return Step::Exhausted };
            if bound > task.max_cost {
                return Step::Exhausted;
            }
            let node = self.nodes[index as usize];
            if !node.is_dominated {
                break (bound, index, node);
            }
        };
        if node.entry == Entry::Goal {
            return Step::Found(node.funnel.apex);
        }
        self.latest = index;
        let layer = task.layer;
        let slot = &layer.slots[node.polygon.slot as usize];
        let polygon = &slot.tile.polygons[node.polygon.index as usize];
        let rate = task.filter.cost(polygon.area);

        if node.polygon == task.goal.polygon {
            let arrival = self.tree.approach(node.funnel, task.goal.at, rate);
            let vertex = self.tree.vertex_for(arrival, index);
            if arrival.cost <= min(bound + self.tree.tolerance, task.max_cost) {
                return Step::Found(vertex);
            }
            let exit = Exit { parent: index, gate: NONE, polygon: node.polygon };
            self.push(exit, Entry::Goal, Funnel::at(vertex), [0.0; 2], NONE, arrival.cost);
        }

        // Turning back is useful only after walking along a cheaper area's border.
        let came_from = if node.entry == Entry::Portal {
            self.nodes[node.parent as usize].polygon
        } else {
            PolygonId::NONE
        };
        // The polygons of this tile that are worth entering a dead end for.
        let wanted = if !task.skips_dead_ends || layer.links.any_leaves(node.polygon.slot) {
            Numbers::ALL
        } else if node.polygon.slot == task.goal.polygon.slot {
            Numbers::only(self.goal_number)
        } else {
            Numbers::only(Numbers::OUTSIDE)
        };
        let portals = &slot.tile.portals[polygon.portals()];
        for (gate, portal) in (slot.first_portal + polygon.first_portal..).zip(portals) {
            if (portal.neighbour.bits() == came_from.bits()) | !portal.leads_to.overlaps(wanted) {
                continue;
            }
            let exit = Exit { parent: index, gate, polygon: portal.neighbour };
            if portal.area != polygon.area {
                if !task.filter.allows(portal.area) {
                    continue;
                }
                let next_rate = task.filter.cost(portal.area);
                if next_rate != rate {
                    self.cross_border(task, exit, [portal.left, portal.right], [rate, next_rate]);
                    continue;
                }
            }
            let right = self.tree.approach_end(node.funnel, portal.right, Chain::Right, rate);
            let left = self.tree.approach_end(node.funnel, portal.left, Chain::Left, rate);
            let costs = [left.cost, right.cost];
            if let Some(rival) = self.admit(gate, costs) {
                let funnel = self.tree.advance(node.funnel, left, right, index);
                let bound =
                    self.heuristic.at_portal(&self.tree, funnel, [left, right], rate, bound);
                self.push(exit, Entry::Portal, funnel, costs, rival, bound);
            }
        }
        for departure in layer.links.leaving(node.polygon) {
            self.cross_link(task, index, departure, rate);
        }
        Step::Searching
    }

    /// Crosses a portal into an area of another cost. A path bends there as light does, so the funnel
    /// ends, and new ones start from several points of the portal.
    #[inline(never)]
    fn cross_border(
        &mut self,
        task: Task<'_>,
        exit: Exit,
        [left, right]: [Xz; 2],
        [rate, next_rate]: [f32; 2],
    ) {
        let funnel = self.nodes[exit.parent as usize].funnel;
        let apex = self.tree.get(funnel.apex).at;
        let piece = 4.0 * task.layer.size.diameter as f32 * task.layer.size.cell_size;
        let pieces = libm::ceilf(left.distance(right) / piece).clamp(1.0, MAX_BORDER_PIECES);
        let evenly = (0..=pieces as u32).map(|step| left.lerp(right, step as f32 / pieces));
        // The quickest way out of this area, and the quickest from the portal to the goal.
        let nearest = [apex, task.goal.at].map(|point| point.nearest_on(left, right));
        // Where a path that did not bend would cross.
        let [from_left, from_right] =
            [left, right].map(|end| (task.goal.at - apex).cross(end - apex));
        let straight = (from_left > 0.0 && from_right < 0.0)
            .then(|| left.lerp(right, from_left / (from_left - from_right)));
        for point in straight.into_iter().chain(nearest).chain(evenly) {
            let crossing = self.tree.approach(funnel, point, rate);
            let costs = [left, right].map(|end| crossing.cost + next_rate * point.distance(end));
            if let Some(rival) = self.admit(exit.gate, costs) {
                self.push_point(exit, Entry::Point, crossing, costs, rival);
            }
        }
    }

    #[inline(never)]
    fn cross_link(&mut self, task: Task<'_>, parent: u32, departure: u32, rate: f32) {
        let link = &task.layer.links.departures[departure as usize];
        if !task.filter.allows(link.area)
            || !task.filter.allows(task.layer.polygon(link.to.polygon).area)
        {
            return;
        }
        let entrance = self.tree.approach(self.nodes[parent as usize].funnel, link.from.at, rate);
        let cost = entrance.cost + link.cost * task.filter.cost(link.area);
        let exit =
            Exit { parent, gate: task.layer.portal_count + departure, polygon: link.to.polygon };
        if let Some(rival) = self.admit(exit.gate, [cost; 2]) {
            let via = self.tree.vertex_for(entrance, parent);
            self.push_point(
                exit,
                Entry::Link,
                Approach { at: link.to.at, cost, via, ..entrance },
                [cost; 2],
                rival,
            );
        }
    }

    /// Opens a node whose polygon is entered at one point.
    fn push_point(
        &mut self,
        exit: Exit,
        entry: Entry,
        approach: Approach,
        costs: [f32; 2],
        rival: u32,
    ) {
        let vertex = self.tree.vertex_for(approach, self.nodes.len() as u32);
        let bound = self.heuristic.at_point(approach.at, approach.cost);
        self.push(exit, entry, Funnel::at(vertex), costs, rival, bound);
    }

    /// Decides whether a corridor with these costs to a gate's ends could be of use, and marks the
    /// corridors that it makes useless. If so, the node for it must be pushed next, and this returns the
    /// previous node through the gate.
    #[inline(always)]
    fn admit(&mut self, gate: u32, costs: [f32; 2]) -> Option<u32> {
        let latest = &mut self.latest_through[gate as usize];
        let mut previous = NONE;
        if self.nodes.get(*latest as usize).is_some_and(|node| node.gate == gate) {
            previous = *latest;
            // Without some slack, rounding would keep corridors alive that differ only in which side of an
            // inner vertex they pass.
            let slack = self.tree.slack(costs[0]);
            let mut index = previous;
            while let Some(rival) = self.nodes.get_mut(index as usize) {
                if (rival.costs[0] <= costs[0] + slack) & (rival.costs[1] <= costs[1] + slack) {
                    return None;
                }
                rival.is_dominated |= (costs[0] <= rival.costs[0]) & (costs[1] <= rival.costs[1]);
                index = rival.rival;
            }
        }
        *latest = self.nodes.len() as u32;
        Some(previous)
    }

    #[inline(always)]
    fn push(
        &mut self,
        exit: Exit,
        entry: Entry,
        funnel: Funnel,
        costs: [f32; 2],
        rival: u32,
        bound: f32,
    ) {
        let Exit { parent, gate, polygon } = exit;
        self.open.push(bound, self.nodes.len() as u32);
        self.nodes.push(Node {
            polygon,
            funnel,
            parent,
            gate,
            costs,
            rival,
            entry,
            is_dominated: false,
        });
    }

    /// The left and right end of the portal by which a node was entered.
    #[inline]
    pub fn portal(&self, layer: &Layer, node: u32) -> [Xz; 2] {
        let node = &self.nodes[node as usize];
        let slot = &layer.slots[self.nodes[node.parent as usize].polygon.slot as usize];
        let portal = &slot.tile.portals[(node.gate - slot.first_portal) as usize];
        [portal.left, portal.right]
    }

    /// The cost of a unit of length in a node's polygon.
    pub fn rate(&self, task: Task<'_>, node: u32) -> f32 {
        task.filter.cost(task.layer.polygon(self.nodes[node as usize].polygon).area)
    }

    /// Whether a vertex is reached from its parent by a link.
    #[inline]
    pub fn is_link_exit(&self, vertex: u32) -> bool {
        let node = &self.nodes[self.tree.get(vertex).node as usize];
        node.entry == Entry::Link && node.funnel.apex == vertex
    }

    /// A vertex at `spot`, by the cheapest of the nodes in its polygon, or the start if there is none.
    pub fn cheapest_to(&mut self, task: Task<'_>, spot: Spot) -> u32 {
        let rate = task.filter.cost(task.layer.polygon(spot.polygon).area);
        let mut best: Option<(Approach, u32)> = None;
        for (index, node) in (0..).zip(&self.nodes) {
            if node.polygon == spot.polygon && node.entry != Entry::Goal {
                let approach = self.tree.approach(node.funnel, spot.at, rate);
                if best.is_none_or(|(best, _)| approach.cost < best.cost) {
                    best = Some((approach, index));
                }
            }
        }
        best.map_or(0, |(approach, node)| self.tree.vertex_for(approach, node))
    }

    /// A vertex at the point of the latest node's entry that is nearest to the goal.
    pub fn most_promising(&mut self, task: Task<'_>) -> u32 {
        let funnel = self.nodes[self.latest as usize].funnel;
        let point =
            task.goal.at.nearest_on(self.tree.get(funnel.left).at, self.tree.get(funnel.right).at);
        let approach = self.tree.approach(funnel, point, self.rate(task, self.latest));
        self.tree.vertex_for(approach, self.latest)
    }
}
