//! A hub label query: search upward from both ends to the core, compare labels, and unpack the
//! shortcuts.
//!
//! The start and the goal need not be nodes of the graph. Each is connected to some *access nodes*,
//! such as the corners that it can see, and the query finds the best pair of those as well.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Entry, HubLabels, NONE};

/// The access nodes of each end that the trial query of [`HubLabels::prune_access_nodes`] uses.
const TRIAL_NODES: usize = 3;
/// With fewer access nodes in all, a trial query costs more than it saves.
const MIN_NODES_TO_PRUNE: usize = 8 * TRIAL_NODES;

/// A node at which one end of a query can enter the graph, and the cost of getting there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub node: u32,
    pub cost: f64,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    /// No path through this access node costs less.
    lower_bound: f64,
    access: Access,
}

/// The best known cost from one end to a node, and the last edge of that path.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    cost: f64,
    edge: u32,
}

const UNREACHED: Arrival = Arrival { cost: f64::INFINITY, edge: NONE };

/// The search from one end, along edges that lead to nodes later in the contraction order.
#[derive(Clone, Debug, Default)]
struct UpwardSearch {
    /// Indexed by node.
    arrivals: Vec<Arrival>,
    /// The contracted nodes and the core nodes that were reached.
    contracted: Vec<u32>,
    core: Vec<u32>,
    /// Contraction order and node. The upward graph is acyclic, so this order settles each node
    /// after all its predecessors.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

/// Where one end's upward search stops on the shortest path.
#[derive(Clone, Copy, Debug)]
struct Top {
    node: u32,
    /// The node's step in the common hub's tree, or `NONE` if the searches meet below the core.
    tree_step: u32,
}

/// How the start's and the goal's upward searches connect.
#[derive(Clone, Copy, Debug)]
struct Meeting {
    cost: f64,
    from_start: Top,
    from_goal: Top,
}

/// A query's input, result and scratch space.
#[derive(Clone, Debug, Default)]
pub(crate) struct LabelQuery {
    /// The input: the access nodes of the start and of the goal.
    pub ends: [Vec<Access>; 2],
    /// The result: the nodes of the path, from an access node of the start to one of the goal.
    pub nodes: Vec<u32>,
    candidates: [Vec<Candidate>; 2],
    searches: [UpwardSearch; 2],
    /// The start's distance to each hub, by rank. All infinite between queries.
    hub_distances: Vec<f64>,
    /// The edges that are still to be unpacked, with the next one last.
    edge_stack: Vec<u32>,
}

impl HubLabels {
    /// Removes the access nodes that cannot be on the shortest path, which saves reading their
    /// labels.
    ///
    /// `heuristic(end, node)` is a lower bound on the cost from an access node of the start (`end`
    /// 0) or the goal (1) to the other end. A trial query on the most promising nodes gives the
    /// upper bound.
    pub fn prune_access_nodes(
        &self,
        query: &mut LabelQuery,
        heuristic: impl Fn(usize, u32) -> f64,
    ) {
        if query.ends.iter().map(Vec::len).sum::<usize>() < MIN_NODES_TO_PRUNE {
            return;
        }
        for end in 0..2 {
            let accesses = &mut query.ends[end];
            let candidates = &mut query.candidates[end];
            candidates.clear();
            candidates.extend(accesses.drain(..).map(|access| Candidate {
                lower_bound: access.cost + heuristic(end, access.node),
                access,
            }));
            // A partial selection sort, which leaves the same order on every platform.
            for first in 0..TRIAL_NODES.min(candidates.len()) {
                let mut best = first;
                for index in first..candidates.len() {
                    if candidates[index].lower_bound < candidates[best].lower_bound {
                        best = index;
                    }
                }
                candidates.swap(first, best);
                accesses.push(candidates[first].access);
            }
        }
        // The margin keeps the trial's own nodes, whatever the rounding.
        let upper_bound =
            self.meet(query).map_or(f64::INFINITY, |trial| trial.cost * (1.0 + 1e-12));
        for (accesses, candidates) in query.ends.iter_mut().zip(&query.candidates) {
            let kept = candidates.iter().filter(|candidate| candidate.lower_bound <= upper_bound);
            accesses.clear();
            accesses.extend(kept.map(|candidate| candidate.access));
        }
    }

    /// Returns the cost of the shortest path between `query.ends`, and leaves the path in
    /// `query.nodes`.
    pub fn shortest_path(&self, query: &mut LabelQuery) -> Option<f64> {
        let meeting = self.meet(query)?;
        let LabelQuery { nodes, edge_stack: stack, searches: [forward, backward], .. } = query;

        // The path has four parts: start to top, top to hub, hub to top, and top to goal. They are
        // stacked from the goal's end, so that the start's edge comes off first.
        stack.clear();
        self.push_downward_edges(backward, meeting.from_goal.node, stack);
        stack.reverse();
        self.push_edges_to_hub(meeting.from_goal.tree_step, stack);
        let at_hub = stack.len();
        self.push_edges_to_hub(meeting.from_start.tree_step, stack);
        stack[at_hub..].reverse();
        let mut node = self.push_downward_edges(forward, meeting.from_start.node, stack);

        nodes.clear();
        nodes.push(node);
        while let Some(index) = stack.pop() {
            let edge = &self.edges[index as usize];
            // Only a forged cache can have edges that do not join up, or that unpack without end.
            if !edge.ends.contains(&node) || nodes.len() > self.edges.len() * 4 {
                return None;
            }
            let [first, second] = edge.halves;
            if !edge.is_shortcut() {
                node = edge.other_end(node);
                nodes.push(node);
            } else if edge.ends[0] == node {
                stack.extend([second, first]);
            } else {
                stack.extend([first, second]);
            }
        }
        Some(meeting.cost)
    }

    /// Runs both upward searches, and finds their best connection: at a contracted node that both
    /// reach, or through a hub.
    fn meet(&self, query: &mut LabelQuery) -> Option<Meeting> {
        for (search, accesses) in query.searches.iter_mut().zip(&query.ends) {
            self.search_upward(search, accesses);
        }
        let [forward, backward] = &query.searches;
        let mut best = None;
        let mut best_cost = f64::INFINITY;
        for &node in &forward.contracted {
            let cost = forward.cost(node) + backward.cost(node);
            if cost < best_cost {
                let top = Top { node, tree_step: NONE };
                best = Some(Meeting { cost, from_start: top, from_goal: top });
                best_cost = cost;
            }
        }
        let at_hub = self.meet_at_hub(forward, backward, &mut query.hub_distances);
        at_hub.filter(|meeting| meeting.cost < best_cost).or(best)
    }

    fn search_upward(&self, search: &mut UpwardSearch, accesses: &[Access]) {
        search.reset(self.entries.len());
        for &Access { node, cost } in accesses {
            search.relax(&self.order, node, Arrival { cost, edge: NONE });
        }
        while let Some(Reverse((_, node))) = search.queue.pop() {
            search.contracted.push(node);
            let cost = search.cost(node);
            let upward = &self.entries[node as usize];
            // Stall-on-demand: if coming down to this node is cheaper, no shortest path goes up
            // through it.
            if upward.iter().any(|edge| search.cost(edge.to) + edge.cost < cost) {
                continue;
            }
            for edge in upward {
                search.relax(
                    &self.order,
                    edge.to,
                    Arrival { cost: cost + edge.cost, edge: edge.via },
                );
            }
        }
    }

    /// Compares the labels of the core nodes that the two searches reached.
    fn meet_at_hub(
        &self,
        forward: &UpwardSearch,
        backward: &UpwardSearch,
        hub_distances: &mut Vec<f64>,
    ) -> Option<Meeting> {
        if hub_distances.len() < self.core_size {
            hub_distances.resize(self.core_size, f64::INFINITY);
        }
        let hub_distances = &mut hub_distances[..];
        let label = |node: u32| &self.entries[node as usize][..];

        // Merge the start's labels into one array.
        let mut written = 0;
        for &node in &forward.core {
            let cost = forward.cost(node);
            written += label(node).len();
            for entry in label(node) {
                let known = &mut hub_distances[entry.to as usize];
                let distance = cost + entry.cost;
                // Unlike `f64::min`, this is one instruction.
                *known = if distance < *known { distance } else { *known };
            }
        }

        // Scan the goal's labels against that array.
        let mut best_cost = f64::INFINITY;
        let mut best: Option<(u32, Entry)> = None;
        for &node in &backward.core {
            let cost = backward.cost(node);
            for entry in label(node) {
                let total = hub_distances[entry.to as usize] + entry.cost + cost;
                if total < best_cost {
                    best_cost = total;
                    best = Some((node, *entry));
                }
            }
        }

        // The array does not record which of the start's labels gave a distance, so look it up.
        let meeting = best.and_then(|(goal_node, goal_entry)| {
            let hub = goal_entry.to;
            let from_start = forward.core.iter().find_map(|&node| {
                let index = label(node).binary_search_by_key(&hub, |entry| entry.to).ok()?;
                let entry = label(node)[index];
                let is_source = forward.cost(node) + entry.cost == hub_distances[hub as usize];
                is_source.then_some(Top { node, tree_step: entry.via })
            })?;
            let from_goal = Top { node: goal_node, tree_step: goal_entry.via };
            Some(Meeting { cost: best_cost, from_start, from_goal })
        });

        // Reset the array. A sequential fill is about four times as fast per element.
        if written * 4 > self.core_size {
            hub_distances[..self.core_size].fill(f64::INFINITY);
        } else {
            for &node in &forward.core {
                for entry in label(node) {
                    hub_distances[entry.to as usize] = f64::INFINITY;
                }
            }
        }
        meeting
    }

    /// Pushes the edges from `node` down to the access node where the search began, and returns
    /// that access node.
    fn push_downward_edges(
        &self,
        search: &UpwardSearch,
        mut node: u32,
        stack: &mut Vec<u32>,
    ) -> u32 {
        loop {
            let index = search.arrivals[node as usize].edge;
            let Some(edge) = self.edges.get(index as usize) else { return node };
            stack.push(index);
            node = edge.other_end(node);
        }
    }

    fn push_edges_to_hub(&self, mut index: u32, stack: &mut Vec<u32>) {
        while let Some(step) = self.tree_steps.get(index as usize)
            && step.edge != NONE
        {
            stack.push(step.edge);
            index = step.next;
        }
    }
}

impl UpwardSearch {
    /// Forgets the last search, in time proportional to the nodes that it reached.
    fn reset(&mut self, node_count: usize) {
        for list in [&mut self.contracted, &mut self.core] {
            for node in list.drain(..) {
                self.arrivals[node as usize] = UNREACHED;
            }
        }
        if self.arrivals.len() < node_count {
            self.arrivals.resize(node_count, UNREACHED);
        }
    }

    #[inline]
    fn cost(&self, node: u32) -> f64 {
        self.arrivals[node as usize].cost
    }

    #[inline(always)]
    fn relax(&mut self, order: &[u32], node: u32, arrival: Arrival) {
        let known = &mut self.arrivals[node as usize];
        if arrival.cost < known.cost {
            if known.cost == f64::INFINITY {
                match order[node as usize] {
                    NONE => self.core.push(node),
                    position => self.queue.push(Reverse((position, node))),
                }
            }
            *known = arrival;
        }
    }
}
