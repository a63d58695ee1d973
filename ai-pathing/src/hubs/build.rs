//! Time-sliced construction of hub labels: read the graph, contract it to a core, and label the
//! core.

use super::contract::{CORE_SIZE, Contractor};
use super::label::Labeller;
use super::{Edge, Entry, HubLabels, InputEdge, NONE};
use crate::Error;
use crate::error::check_limit;

/// At 24 bytes each, about a gigabyte.
const MAX_ENTRIES: usize = 40_000_000;
/// The nodes or edges that are read for one unit of budget.
const READS_PER_UNIT: usize = 4;

#[derive(Clone, Debug)]
enum Stage {
    Reading,
    Contracting(Box<Contractor>),
    Labelling(Box<Labeller>),
    /// Releasing the spare capacity of each list, from this node on.
    Shrinking(usize),
    Finished,
}

/// Hub labels under construction. The result does not depend on how the work is sliced.
#[derive(Clone, Debug)]
pub(crate) struct LabelBuilder {
    node_count: usize,
    input: Vec<InputEdge>,
    target_core_size: usize,
    labels: HubLabels,
    stage: Stage,
    /// The cost of the last step that no budget has paid for yet.
    debt: u32,
}

impl LabelBuilder {
    pub fn new(node_count: usize, input: Vec<InputEdge>) -> Result<Self, Error> {
        Self::with_core(node_count, input, CORE_SIZE)
    }

    pub(super) fn with_core(
        node_count: usize,
        input: Vec<InputEdge>,
        target_core_size: usize,
    ) -> Result<Self, Error> {
        HubLabels::check_size(node_count)?;
        let labels = HubLabels {
            edges: Vec::with_capacity(input.len()),
            order: Vec::with_capacity(node_count),
            entries: Vec::with_capacity(node_count),
            tree_steps: Vec::new(),
            core_size: node_count,
        };
        Ok(Self { node_count, input, target_core_size, labels, stage: Stage::Reading, debt: 0 })
    }

    /// Works until the budget is spent, at about one unit for each node settled. Only the call that
    /// finishes returns the labels.
    pub fn work(&mut self, budget: &mut u32) -> Result<Option<HubLabels>, Error> {
        while !matches!(self.stage, Stage::Finished) {
            check_limit("entries in an index", self.labels.tree_steps.len(), MAX_ENTRIES)?;
            let paid = self.debt.min(*budget);
            self.debt -= paid;
            *budget -= paid;
            if *budget == 0 {
                break;
            }
            self.debt = self.step();
            if matches!(self.stage, Stage::Finished) {
                return Ok(Some(std::mem::take(&mut self.labels)));
            }
        }
        Ok(None)
    }

    /// Does the smallest piece of work, and returns its cost in units of budget.
    #[inline]
    fn step(&mut self) -> u32 {
        match &mut self.stage {
            Stage::Reading => {
                for _ in 0..READS_PER_UNIT {
                    if !self.read_next() {
                        self.input = Vec::new();
                        self.stage = Stage::Contracting(Box::default());
                        break;
                    }
                }
            }
            Stage::Contracting(contractor) => {
                match contractor.step(&mut self.labels, self.target_core_size) {
                    Some(work) => return work,
                    None => self.stage = Stage::Labelling(Box::default()),
                }
            }
            Stage::Labelling(labeller) => match labeller.step(&mut self.labels) {
                Some(work) => return work,
                None => self.stage = Stage::Shrinking(0),
            },
            Stage::Shrinking(node) if *node < self.node_count => {
                self.labels.entries[*node].shrink_to_fit();
                *node += 1;
            }
            Stage::Shrinking(_) | Stage::Finished => {
                self.labels.tree_steps.shrink_to_fit();
                self.labels.edges.shrink_to_fit();
                self.stage = Stage::Finished;
            }
        }
        1
    }

    /// Adds the next node or edge to the adjacency lists. Returns `false` if none is left.
    fn read_next(&mut self) -> bool {
        let labels = &mut self.labels;
        if labels.entries.len() < self.node_count {
            labels.entries.push(Vec::new());
            labels.order.push(NONE);
            return true;
        }
        let via = labels.edges.len() as u32;
        let Some(edge) = self.input.get(via as usize) else { return false };
        labels.edges.push(Edge::input(edge));
        let InputEdge { ends: [a, b], cost } = *edge;
        if a != b {
            labels.entries[a as usize].push(Entry { cost, to: b, via });
            labels.entries[b as usize].push(Entry { cost, to: a, via });
        }
        true
    }
}
