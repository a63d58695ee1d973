//! Reachability between regions through links.
//!
//! One-way links make this a directed graph. Tarjan's algorithm ("Depth-first search and linear
//! graph algorithms", 1972) finds its strongly connected components, here called *groups*. It
//! completes each group after every group that it leads to, so the transitive closure is built in
//! the same pass.

use super::NONE;

#[derive(Clone, Copy, Debug)]
struct Node {
    region: u32,
    /// The next edge to follow.
    edge: u32,
    /// Tarjan's index and low-link: when the search discovered the node, and the earliest
    /// unfinished node that it leads back to.
    found: u32,
    low: u32,
    group: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Reachability {
    /// Pairs of different regions, sorted.
    edges: Vec<[u32; 2]>,
    /// The regions that have an edge, sorted.
    nodes: Vec<Node>,
    /// The lowest region of each group.
    labels: Vec<u32>,
    /// For each group, a row with a bit for each group that it leads to.
    closure: Vec<u64>,
    /// The stack of the depth-first search, and the nodes that have no group yet.
    path: Vec<usize>,
    ungrouped: Vec<usize>,
}

impl Reachability {
    /// The number that a region shares with every region in its group.
    #[inline]
    pub fn label(&self, region: u32) -> u32 {
        self.group(region).map_or(region, |group| self.labels[group])
    }

    /// Whether the regions are the same, or links lead from the first to the second.
    #[inline]
    pub fn leads(&self, from: u32, to: u32) -> bool {
        let is_set = |(from, to): (usize, usize)| {
            self.closure[from * self.row_length() + to / 64] >> (to % 64) & 1 == 1
        };
        from == to || self.group(from).zip(self.group(to)).is_some_and(is_set)
    }

    /// The other regions that links lead to from `region`.
    pub fn beyond(&self, region: u32) -> impl Iterator<Item = u32> + '_ {
        let regions = self.nodes.iter().map(|node| node.region);
        regions.filter(move |&other| other != region && self.leads(region, other))
    }

    /// Rebuilds the graph from the regions at the entrance and the exit of each link.
    pub fn update(&mut self, edges: impl Iterator<Item = [u32; 2]>) {
        self.edges.clear();
        self.edges.extend(edges.filter(|[from, to]| from != to));
        self.edges.sort_unstable();
        self.edges.dedup();
        self.nodes.clear();
        for &region in self.edges.as_flattened() {
            let edge = self.first_edge(region) as u32;
            self.nodes.push(Node { region, edge, found: NONE, low: NONE, group: NONE });
        }
        self.nodes.sort_unstable_by_key(|node| node.region);
        self.nodes.dedup_by_key(|node| node.region);
        self.labels.clear();
        self.closure.clear();
        let mut clock = 0;
        for node in 0..self.nodes.len() {
            if self.nodes[node].found == NONE {
                self.search_from(node, &mut clock);
            }
        }
    }

    fn search_from(&mut self, root: usize, clock: &mut u32) {
        self.path.push(root);
        while let Some(&index) = self.path.last() {
            if self.nodes[index].found == NONE {
                self.nodes[index].found = *clock;
                self.nodes[index].low = *clock;
                self.ungrouped.push(index);
                *clock += 1;
            }
            let node = self.nodes[index];
            let edge = self.edges.get(node.edge as usize).filter(|edge| edge[0] == node.region);
            let Some(next) = edge.and_then(|edge| self.index(edge[1])) else {
                self.path.pop();
                if node.low == node.found {
                    self.close_group(index);
                }
                continue;
            };
            if self.nodes[next].found == NONE {
                // The same edge is looked at again when the search comes back.
                self.path.push(next);
                continue;
            }
            if self.nodes[next].group == NONE {
                self.nodes[index].low = node.low.min(self.nodes[next].low);
            }
            self.nodes[index].edge += 1;
        }
    }

    /// Makes a group of `root` and the ungrouped nodes that were found after it.
    fn close_group(&mut self, root: usize) {
        let group = self.labels.len();
        let length = self.row_length();
        let row = group * length;
        self.closure.resize(row + length, 0);
        self.closure[row + group / 64] |= 1 << (group % 64);
        let mut label = NONE;
        while let Some(member) = self.ungrouped.pop() {
            let region = self.nodes[member].region;
            self.nodes[member].group = group as u32;
            label = label.min(region);
            for edge in self.first_edge(region)..self.nodes[member].edge as usize {
                let Some(other) = self.group(self.edges[edge][1]).filter(|&g| g < group) else {
                    continue;
                };
                for word in 0..length {
                    self.closure[row + word] |= self.closure[other * length + word];
                }
            }
            if member == root {
                break;
            }
        }
        self.labels.push(label);
    }

    fn first_edge(&self, region: u32) -> usize {
        self.edges.partition_point(|edge| edge[0] < region)
    }

    #[inline]
    fn index(&self, region: u32) -> Option<usize> {
        self.nodes.binary_search_by_key(&region, |node| node.region).ok()
    }

    #[inline]
    fn group(&self, region: u32) -> Option<usize> {
        self.index(region).map(|index| self.nodes[index].group as usize)
    }

    fn row_length(&self) -> usize {
        self.nodes.len().div_ceil(64)
    }
}
