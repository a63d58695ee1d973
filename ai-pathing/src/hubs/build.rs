//! Building hub labels within a budget: read the graph, contract it to a core, and label the core.

use super::contract::{CORE, Contractor};
use super::label::Labeller;
use super::{Edge, Hubs, Link, NONE, Way};
use crate::Error;
use crate::error::check_limit;

/// About a gigabyte.
const MAX_ENTRIES: usize = 40_000_000;
/// Nodes or links that are copied for one unit of budget.
const BATCH: usize = 4;

#[derive(Clone, Debug)]
enum Stage {
    Reading,
    Contracting(Box<Contractor>),
    Labelling(Box<Labeller>),
    /// Giving back the spare memory of the labels from this node on.
    Trimming(usize),
    Finished,
}

/// Hub labels that are being built. The result does not depend on how the work is sliced.
#[derive(Clone, Debug)]
pub(crate) struct Builder {
    count: usize,
    links: Vec<Link>,
    /// The size of core to contract to.
    core: usize,
    hubs: Hubs,
    stage: Stage,
    /// Work done beyond the last budget, which the next one pays for.
    debt: u32,
}

impl Builder {
    /// Costs must be finite and not negative.
    pub fn new(count: usize, links: Vec<Link>) -> Result<Self, Error> {
        Self::with_core(count, links, CORE)
    }

    pub(super) fn with_core(count: usize, links: Vec<Link>, core: usize) -> Result<Self, Error> {
        Hubs::check_size(count)?;
        let hubs = Hubs {
            edges: Vec::with_capacity(links.len()),
            order: Vec::with_capacity(count),
            ways: Vec::with_capacity(count),
            steps: Vec::new(),
            core: count,
        };
        Ok(Self { count, links, core, hubs, stage: Stage::Reading, debt: 0 })
    }

    /// Works until the budget is spent, at about one unit for each node settled. Only the call that
    /// finishes returns the labels.
    pub fn work(&mut self, budget: &mut u32) -> Result<Option<Hubs>, Error> {
        while !matches!(self.stage, Stage::Finished) {
            check_limit("entries in an index", self.hubs.steps.len(), MAX_ENTRIES)?;
            let paid = self.debt.min(*budget);
            self.debt -= paid;
            *budget -= paid;
            if *budget == 0 {
                break;
            }
            self.debt = self.step();
            if matches!(self.stage, Stage::Finished) {
                return Ok(Some(std::mem::take(&mut self.hubs)));
            }
        }
        Ok(None)
    }

    pub(super) fn finish(mut self) -> Result<Hubs, Error> {
        loop {
            if let Some(hubs) = self.work(&mut crate::unlimited())? {
                return Ok(hubs);
            }
        }
    }

    /// Does the smallest piece of work, and gives its cost.
    #[inline]
    fn step(&mut self) -> u32 {
        match &mut self.stage {
            Stage::Reading => {
                if !(0..BATCH).all(|_| self.read()) {
                    self.links = Vec::new();
                    self.stage = Stage::Contracting(Box::default());
                }
            }
            Stage::Contracting(contractor) => match contractor.step(&mut self.hubs, self.core) {
                Some(work) => return work,
                None => self.stage = Stage::Labelling(Box::default()),
            },
            Stage::Labelling(labeller) => match labeller.step(&mut self.hubs) {
                Some(work) => return work,
                None => self.stage = Stage::Trimming(0),
            },
            Stage::Trimming(node) if *node < self.count => {
                self.hubs.ways[*node].shrink_to_fit();
                *node += 1;
            }
            Stage::Trimming(_) | Stage::Finished => {
                self.hubs.steps.shrink_to_fit();
                self.hubs.edges.shrink_to_fit();
                self.stage = Stage::Finished;
            }
        }
        1
    }

    /// Adds the next node or link to the graph, if there is one.
    fn read(&mut self) -> bool {
        let hubs = &mut self.hubs;
        if hubs.ways.len() < self.count {
            hubs.ways.push(Vec::new());
            hubs.order.push(NONE);
            return true;
        }
        let via = hubs.edges.len() as u32;
        let Some(&(a, b, cost)) = self.links.get(via as usize) else { return false };
        hubs.edges.push(Edge { ends: [a, b], halves: [NONE; 2] });
        if a != b {
            hubs.ways[a as usize].push(Way { cost, to: b, via });
            hubs.ways[b as usize].push(Way { cost, to: a, via });
        }
        true
    }
}
