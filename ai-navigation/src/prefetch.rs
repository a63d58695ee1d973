//! Running the next few searches of a queue on several threads, before they are served.
//!
//! A search reads only the map and the bodies, which do not change while a step plans. So its result
//! is the one that serving it alone would find, and one that the budget does not reach is dropped.

use std::sync::{Mutex, PoisonError};

use ai_pathing::OwnedPath;
use rayon::prelude::*;

use crate::guide::Guide;
use crate::map::{Found, Searches};
use crate::walker::Need;
use crate::{Navigation, Point};

/// The searches in a batch for each thread. More share the work out better, and waste more at the end
/// of the budget.
const PER_THREAD: usize = 6;
/// Each thread's scratch space is as large as the map, so few are used.
const MAX_THREADS: usize = 4;
/// With fewer agents, waking the threads costs more than it saves.
const MIN_AGENTS: usize = 2048;

/// A batch of finished searches.
#[derive(Debug, Default)]
pub(crate) struct Prefetched {
    searches: Vec<Search>,
    scratch: Vec<Searches>,
}

#[derive(Debug)]
struct Search {
    /// `None` while this entry is spare.
    slot: Option<usize>,
    layer: u16,
    from: Point,
    goals: Vec<Point>,
    path: OwnedPath<Point>,
    found: Option<Found>,
}

impl Default for Search {
    fn default() -> Self {
        let path = OwnedPath { points: Vec::new(), cost: 0.0, links: Vec::new() };
        Self { slot: None, layer: 0, from: Point::origin(), goals: Vec::new(), path, found: None }
    }
}

impl Prefetched {
    /// Forgets every result.
    pub fn clear(&mut self) {
        for search in &mut self.searches {
            search.slot = None;
        }
    }

    /// Copies out the result for an agent, if the batch has one.
    pub fn get(&self, slot: usize, path: &mut OwnedPath<Point>) -> Option<Found> {
        let search = self.searches.iter().find(|search| search.slot == Some(slot))?;
        path.points.clone_from(&search.path.points);
        path.links.clone_from(&search.path.links);
        path.cost = search.path.cost;
        search.found
    }
}

impl Navigation {
    /// Searches for the agents at the head of a queue, unless the first has a result already.
    pub(crate) fn prefetch(&mut self, queue: Need) {
        let state = &self.state;
        let slots = if queue == Need::Urgent { &state.urgent } else { &state.refresh };
        if state.walkers.len() <= MIN_AGENTS || slots.len() < 2 {
            return;
        }
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        let mut requests = slots.iter().filter_map(|&slot| {
            let walker = state.walkers.get(slot as usize)?.as_ref()?;
            let is_served = walker.queued == queue && walker.need != Need::None;
            is_served.then_some((slot as usize, walker, self.crowd.get(walker.id.0)?))
        });
        let Some(first) = requests.next().filter(|_| threads > 1) else { return };
        let batch = &mut self.scratch.prefetched;
        if batch.searches.iter().any(|search| search.slot == Some(first.0)) {
            return;
        }
        batch.clear();
        batch.searches.resize_with(threads * PER_THREAD, Search::default);
        batch.scratch.resize_with(threads, Searches::default);
        let requests = [first].into_iter().chain(requests);
        for (search, (slot, walker, body)) in batch.searches.iter_mut().zip(requests) {
            let guide =
                Guide { map: &self.map, crowd: &self.crowd, places: &state.places, dt: 0.0 };
            let goal = guide.list_goals(walker, &mut search.goals, &mut self.scratch.bystanders);
            search.slot = goal.map(|_| slot);
            search.layer = walker.layer;
            search.from = body.position;
        }

        let waiting = Mutex::new(batch.searches.iter_mut().filter(|search| search.slot.is_some()));
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        let map = &self.map;
        batch.scratch.par_iter_mut().for_each(|scratch| {
            while let Some(Search { layer, from, goals, path, found, .. }) = next() {
                *found = Some(map.search(*layer, *from, goals, scratch, path));
            }
        });
    }
}
