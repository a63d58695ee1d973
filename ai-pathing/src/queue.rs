//! Sharing one budget a tick among many agents' requests.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::outcome::Ending;
use crate::{Cell, Grid, Outcome, grid};

/// A start, a goal and options.
type Request<M> = (<M as Map>::Place, <M as Map>::Place, <M as Map>::Settings);

/// Anything that can find paths within a budget: a grid, a scene of polygons, waypoints, or a type of
/// your own that adds costs to one of those.
pub trait Map {
    /// What a path is made of.
    type Place: Clone;
    /// The options of one query.
    type Settings;
    /// Its scratch space.
    type Search: Default;

    /// Starts a search for a start, a goal and options.
    fn begin(&self, request: &Request<Self>, search: &mut Self::Search);

    /// Works on the search that was begun for this request.
    fn resume<'s>(
        &self,
        request: &Request<Self>,
        search: &'s mut Self::Search,
        budget: &mut u32,
    ) -> Outcome<'s, Self::Place>;
}

impl Map for Grid {
    type Place = Cell;
    type Settings = grid::Settings;
    type Search = grid::Search;

    fn begin(&self, &(start, goal, settings): &Request<Self>, search: &mut grid::Search) {
        search.begin(start, goal, settings);
    }

    fn resume<'s>(
        &self,
        _: &Request<Self>,
        search: &'s mut grid::Search,
        budget: &mut u32,
    ) -> Outcome<'s, Cell> {
        search.run(self, budget)
    }
}

/// Requests for paths, answered in the order of asking, so that no tick does more than its budget.
/// One search's scratch space serves them all.
///
/// ```
/// use ai_pathing::{Grid, Queue};
///
/// let (grid, mut queue) = (Grid::new(50, 50)?, Queue::<Grid>::new());
/// for agent in 0..3 {
///     queue.request(agent, [0, agent as i32], [49, 49], Default::default());
/// }
/// queue.work(&grid, &mut 2); // once a tick
/// let answered: Vec<u64> = queue.finished().map(|(agent, _outcome)| agent).collect();
/// assert_eq!((answered, queue.is_waiting(2)), (vec![0, 1], true));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
pub struct Queue<M: Map> {
    order: VecDeque<u64>,
    /// Each agent in `order`, with its request unless that was cancelled.
    requests: FxHashMap<u64, Option<Request<M>>>,
    /// Whether the first request has been begun.
    begun: bool,
    search: M::Search,
    /// Agent, ending, the bits of the cost, and the part of `points` that is its path.
    finished: Vec<Answer<M::Place>>,
    points: Vec<M::Place>,
}

type Answer<P> = (u64, Ending<P>, u64, Range<usize>);

impl<M: Map> Default for Queue<M> {
    fn default() -> Self {
        let (order, requests, search, finished, points) = Default::default();
        Self { order, requests, begun: false, search, finished, points }
    }
}

impl<M: Map<Settings: Clone, Search: Clone>> Clone for Queue<M> {
    fn clone(&self) -> Self {
        let (order, requests, search) =
            (self.order.clone(), self.requests.clone(), self.search.clone());
        Self {
            order,
            requests,
            begun: self.begun,
            search,
            finished: self.finished.clone(),
            points: self.points.clone(),
        }
    }
}

impl<M: Map> std::fmt::Debug for Queue<M> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Queue").field("order", &self.order).finish_non_exhaustive()
    }
}

impl<M: Map> Queue<M> {
    /// An empty queue.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes room for a request from each of `agents`, and for `points` in one tick's answers.
    /// Gives the search, which needs room too.
    pub(crate) fn reserve(&mut self, agents: usize, points: usize) -> &mut M::Search {
        self.order.reserve(agents);
        // A table that is under half full clears out removed entries without growing.
        self.requests.reserve(2 * agents + 2);
        self.finished.reserve(agents);
        self.points.reserve(points);
        &mut self.search
    }

    /// Asks for a path under a number of the caller's choosing. If that agent is waiting already,
    /// this replaces its request and keeps its place.
    pub fn request(
        &mut self,
        agent: u64,
        start: impl Into<M::Place>,
        goal: impl Into<M::Place>,
        settings: M::Settings,
    ) {
        self.begun &= self.order.front() != Some(&agent);
        if self.requests.insert(agent, Some((start.into(), goal.into(), settings))).is_none() {
            self.order.push_back(agent);
        }
    }

    /// Withdraws an agent's request, if it has one.
    pub fn cancel(&mut self, agent: u64) {
        self.requests.entry(agent).and_modify(|request| *request = None);
    }

    /// Whether an agent has a request that is not yet answered.
    pub fn is_waiting(&self, agent: u64) -> bool {
        self.requests.get(&agent).is_some_and(Option::is_some)
    }

    /// Forgets the last answers, and works through the requests until the budget is spent. Each costs
    /// at least one unit. The map may be edited between calls.
    pub fn work(&mut self, map: &M, budget: &mut u32) {
        self.finished.clear();
        self.points.clear();
        while *budget > 0
            && let Some(&agent) = self.order.front()
        {
            if let Some(Some(request)) = self.requests.get(&agent) {
                if !std::mem::replace(&mut self.begun, true) {
                    map.begin(request, &mut self.search);
                }
                let before = *budget;
                let outcome = map.resume(request, &mut self.search, budget);
                if !outcome.is_final() {
                    return;
                }
                *budget = (*budget).min(before - 1);
                let (first, cost) =
                    (self.points.len(), outcome.path().map_or(0.0, |path| path.cost));
                self.points
                    .extend(outcome.path().into_iter().flat_map(|path| path.points).cloned());
                self.finished.push((
                    agent,
                    Ending::of(&outcome),
                    cost.to_bits(),
                    first..self.points.len(),
                ));
            }
            self.order.pop_front();
            self.requests.remove(&agent);
            self.begun = false;
        }
    }

    /// The answers that the last [`work`](Self::work) completed.
    pub fn finished(&self) -> impl Iterator<Item = (u64, Outcome<'_, M::Place>)> {
        self.finished.iter().map(|(agent, ending, cost, path)| {
            (*agent, ending.with(&self.points[path.clone()], f64::from_bits(*cost)))
        })
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Answer, Map, Queue, Request};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<R, S, P> {
        V1 {
            requests: Vec<(u64, Option<R>)>,
            search: Option<S>,
            finished: Vec<Answer<P>>,
            points: Vec<P>,
        },
    }

    impl<M: Map<Place: Serialize, Settings: Serialize, Search: Serialize>> Serialize for Queue<M> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let requests = self
                .order
                .iter()
                .map(|agent| (*agent, self.requests.get(agent).and_then(Option::as_ref)))
                .collect();
            let (search, finished, points) =
                (self.begun.then_some(&self.search), self.finished.clone(), self.points.clone());
            Saved::V1 { requests, search, finished, points }.serialize(serializer)
        }
    }

    impl<'de, M: Map<Place: Deserialize<'de>, Settings: Deserialize<'de>, Search: Deserialize<'de>>>
        Deserialize<'de> for Queue<M>
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::<Request<M>, M::Search, M::Place>::V1 { requests, search, finished, points } =
                Saved::deserialize(deserializer)?;
            let (order, begun) =
                (requests.iter().map(|request| request.0).collect(), search.is_some());
            let queue = Self {
                order,
                requests: requests.into_iter().collect(),
                begun,
                search: search.unwrap_or_default(),
                finished,
                points,
            };
            let sound = queue.order.len() == queue.requests.len()
                && queue.finished.iter().all(|answer| queue.points.get(answer.3.clone()).is_some());
            if sound { Ok(queue) } else { Err(D::Error::custom("the queue contradicts itself")) }
        }
    }
}
