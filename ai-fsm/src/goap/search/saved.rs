//! The open and visited nodes of a search, as they are saved.
//!
//! A node is saved as the action that leads to it from its parent. Its state, its cost and its
//! heuristic follow from those, so loading applies one action a node, where the search tried them all.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Cost, EMPTY, Engine, Entry, Model, Node, Outcome, Phase, Plan, Rules, Snapshot};

/// No real path costs this much (see `COST_BITS`), and sums of such costs cannot overflow.
const MAX_PATH_COST: Cost = 1 << 62;

/// The nodes of a GOAP search that is in progress. Node 0 is the start state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SearchTree {
    is_widened: bool,
    /// For each node, its parent and the action that leads to it from there.
    nodes: Vec<(u32, u16)>,
    /// The nodes of the open list, in ascending order.
    open: Vec<u32>,
    /// In ascending order of node.
    outdated: Vec<Outdated>,
}

/// A node whose parent has found a cheaper path, and has not been expanded again since.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Outdated {
    node: u32,
    /// How much more it costs than the path through its parent now does.
    excess: Cost,
    landmarks: u64,
}

impl Engine {
    /// The nodes, unless the search is still preparing its heuristic.
    pub(crate) fn save(&self) -> Option<SearchTree> {
        if !matches!(self.phase, Phase::Searching | Phase::Widened) {
            return None;
        }
        let nodes = &self.visited.nodes;
        let mut open = Vec::new();
        for Reverse(entry) in &self.open {
            if nodes[entry.node as usize].cost + entry.remaining == entry.total {
                open.push(entry.node);
            }
        }
        // The order within the heap depends on its history, which must not show in a save.
        open.sort_unstable();
        let mut outdated = Vec::new();
        for (index, node) in (0..).zip(nodes).skip(1) {
            let current = nodes[node.parent as usize].cost + self.costs[usize::from(node.action)];
            if node.cost > current {
                let excess = node.cost - current;
                outdated.push(Outdated { node: index, excess, landmarks: node.open.bits });
            }
        }
        Some(SearchTree {
            is_widened: self.phase == Phase::Widened,
            nodes: nodes.iter().map(|node| (node.parent, node.action)).collect(),
            open,
            outdated,
        })
    }

    /// Prepares the search again, and rebuilds the nodes of `tree`. Returns `None` if they are not
    /// a search tree of this problem, and the engine must then be reset.
    pub(crate) fn restore(
        &mut self,
        model: &Model,
        rules: &Rules,
        start: &Snapshot,
        plan: &mut Plan,
        tree: &SearchTree,
    ) -> Option<()> {
        if !(1..=model.settings.max_nodes as usize).contains(&tree.nodes.len()) {
            return None;
        }
        self.reset();
        while self.phase != Phase::Searching {
            if self.step(model, rules, start, plan) != Outcome::OutOfBudget {
                return None;
            }
        }
        if tree.is_widened {
            self.begin(Phase::Widened);
        }
        self.restore_nodes(tree)?;
        self.visited.rebuild_table(self.packing.words);

        let mut open = Vec::with_capacity(tree.open.len());
        for &index in &tree.open {
            let node = self.visited.nodes.get(index as usize)?;
            let state = self.visited.state(index, self.packing.words);
            let remaining = self.heuristic.lower_bound(node.open, state);
            open.push(Reverse(Entry { total: node.cost + remaining, remaining, node: index }));
        }
        self.open = open.into();
        Some(())
    }

    /// Computes every node after its parent. A parent can come later in the list, if the node was
    /// opened again.
    fn restore_nodes(&mut self, tree: &SearchTree) -> Option<()> {
        let count = tree.nodes.len();
        let placeholder = Node { parent: EMPTY, ..self.visited.nodes[0] };
        self.visited.nodes.resize(count, placeholder);
        self.visited.states.resize(count * self.packing.words, 0);
        let mut pending = Vec::new();
        for mut index in 1..count {
            while self.visited.nodes.get(index)?.parent == EMPTY {
                if pending.len() == count {
                    // The parents form a cycle.
                    return None;
                }
                pending.push(index);
                index = tree.nodes[index].0 as usize;
            }
            while let Some(index) = pending.pop() {
                self.restore_node(tree, index)?;
            }
        }
        Some(())
    }

    fn restore_node(&mut self, tree: &SearchTree, index: usize) -> Option<()> {
        let Self { packing, heuristic, costs, visited, successor, .. } = self;
        let (parent, action) = tree.nodes[index];
        let position = packing.moves.binary_search_by_key(&action.into(), |step| step.action);
        let step = &packing.moves[position.ok()?];
        super::copy_words(successor, visited.state(parent, packing.words));
        if tree.is_widened {
            packing.apply::<true>(step, successor);
        } else {
            packing.apply::<false>(step, successor);
        }
        super::copy_words(&mut visited.states[index * packing.words..][..packing.words], successor);

        let before = visited.nodes[parent as usize];
        let mut cost = before.cost + costs[step.action];
        let mut open = heuristic.after(before.open, step.action);
        if let Ok(found) = tree.outdated.binary_search_by_key(&index, |entry| entry.node as usize) {
            cost = cost.saturating_add(tree.outdated[found].excess);
            open = heuristic.landmarks(tree.outdated[found].landmarks);
        }
        visited.nodes[index] = Node { cost, open, parent, action };
        (cost <= MAX_PATH_COST).then_some(())
    }
}
