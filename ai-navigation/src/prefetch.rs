//! Running the next few searches of a queue on several threads, before they are served.
//!
//! A search reads only the map and the bodies, which do not change while a step plans. So its result
//! is the one that serving it alone would find. Results that the budget does not reach are dropped.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use ai_pathing::OwnedPath;

use crate::Point;
use crate::guide::Guide;
use crate::map::{Found, Searches};
use crate::plan::Goals;
use crate::walker::{Need, Walker};

/// The searches in a batch for each thread. More balance the load better, but more are wasted when
/// the budget runs out.
const PER_THREAD: usize = 6;
/// Each thread's scratch space is as large as the map, so few threads are used.
const MAX_THREADS: usize = 4;
/// With fewer agents, waking the threads costs more than it saves.
const MIN_AGENTS: usize = 2048;

/// A batch of finished searches. Without the feature `parallel` it is always empty.
#[derive(Debug, Default)]
pub(crate) struct Prefetched<const D: usize> {
    results: Vec<SearchResult<D>>,
    workers: Vec<Worker<D>>,
}

#[derive(Debug)]
struct SearchResult<const D: usize> {
    /// `None` while this entry is unused.
    slot: Option<usize>,
    path: OwnedPath<Point<D>>,
    found: Option<Found<D>>,
}

/// One thread's scratch space.
#[derive(Debug, Default)]
struct Worker<const D: usize> {
    goals: Goals<D>,
    searches: Searches,
}

impl<const D: usize> Prefetched<D> {
    /// Forgets every result.
    pub fn clear(&mut self) {
        for result in &mut self.results {
            result.slot = None;
        }
    }

    /// Copies out the result for an agent, if the batch has one.
    pub fn take(&self, slot: usize, path: &mut OwnedPath<Point<D>>) -> Option<Found<D>> {
        let result = self.results.iter().find(|result| result.slot == Some(slot))?;
        path.points.clone_from(&result.path.points);
        path.links.clone_from(&result.path.links);
        path.cost = result.path.cost;
        result.found
    }

    /// Searches for the agents at the head of a queue, unless the first has a result already.
    pub fn fill(
        &mut self,
        guide: Guide<'_, D>,
        walkers: &[Option<Walker<D>>],
        queue: &VecDeque<u32>,
        need: Need,
    ) {
        if !cfg!(feature = "parallel") || walkers.len() <= MIN_AGENTS || queue.len() < 2 {
            return;
        }
        let threads = thread_count().min(MAX_THREADS);
        let is_waiting = |slot: &usize| {
            let walker = walkers.get(*slot).and_then(Option::as_ref);
            walker.is_some_and(|walker| walker.queued == need && walker.need != Need::None)
        };
        let mut slots = queue.iter().map(|&slot| slot as usize).filter(is_waiting).peekable();
        let first = slots.peek().copied();
        if threads < 2 || first.is_none() || self.results.iter().any(|it| it.slot == first) {
            return;
        }
        self.results.resize_with(threads * PER_THREAD, || SearchResult {
            slot: None,
            path: OwnedPath { points: Vec::new(), cost: 0.0, links: Vec::new() },
            found: None,
        });
        self.workers.resize_with(threads, Worker::default);
        for result in &mut self.results {
            result.slot = slots.next();
        }

        let waiting = Mutex::new(self.results.iter_mut());
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        for_each_worker(&mut self.workers, |worker| {
            while let Some(result) = next() {
                let walker = result.slot.and_then(|slot| walkers[slot].as_ref());
                result.found = walker.and_then(|it| worker.search(guide, it, &mut result.path));
            }
        });
    }
}

impl<const D: usize> Worker<D> {
    fn search(
        &mut self,
        guide: Guide<'_, D>,
        walker: &Walker<D>,
        path: &mut OwnedPath<Point<D>>,
    ) -> Option<Found<D>> {
        guide.list_goals(walker, &mut self.goals)?;
        let agent = guide.situation(walker)?;
        Some(agent.ground.search(agent.position, &self.goals.points, &mut self.searches, path))
    }
}

fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

fn for_each_worker<T: Send>(workers: &mut [T], work: impl Fn(&mut T) + Send + Sync) {
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        workers.par_iter_mut().for_each(work);
    }
    #[cfg(not(feature = "parallel"))]
    for worker in workers {
        work(worker);
    }
}
