//! Sharing one budget a tick among many agents' requests.
//!
//! This is a multilevel feedback queue (Corbató and others, 1962). Every request starts in the
//! first lane. One that uses up that lane's allowance moves to the next, whose allowance is larger.
//! The lanes share the budget equally, so a short request never waits for a long one.

mod answers;
#[cfg(feature = "serde")]
mod saved;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use self::answers::Answers;
use crate::{Cell, Grid, Outcome, grid};

/// The budget that a request may spend in each lane. In the last lane it then goes to the back,
/// if others are waiting, and gets twice as much next time.
const ALLOWANCES: [u32; 3] = [1 << 10, 1 << 14, 1 << 18];

/// A start, a goal and options.
pub(crate) type Request<M> = (<M as Map>::Place, <M as Map>::Place, <M as Map>::Settings);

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

/// Requests for paths, answered within a budget a tick. Short ones are answered in the order of
/// asking, and long ones never hold them up. Up to three searches' scratch space serves them all.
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
    lanes: [Lane<M::Search>; 3],
    tickets: FxHashMap<u64, Ticket<Request<M>>>,
    /// The lane that goes first next time, so that a tiny budget is shared too.
    turn: usize,
    answers: Answers<M::Place>,
}

#[derive(Clone, Default)]
struct Lane<S> {
    /// The agents that wait, with the one being served at the front.
    order: VecDeque<u64>,
    /// The budget spent on the front request, if its search has begun.
    spent: Option<u32>,
    search: S,
}

#[derive(Clone)]
struct Ticket<R> {
    /// `None` if it was cancelled.
    request: Option<R>,
    /// How many allowances it has used up.
    level: u8,
}

impl<R> Ticket<R> {
    fn lane(&self) -> usize {
        usize::from(self.level).min(ALLOWANCES.len() - 1)
    }

    fn allowance(&self) -> u32 {
        let doublings = usize::from(self.level) - self.lane();
        ALLOWANCES[self.lane()].saturating_mul(1 << doublings.min(16))
    }
}

/// Runs the searches of a queue. A [`Map`] is the usual one.
pub(crate) trait Solver<M: Map> {
    /// Starts a search. It may first bring the request up to date.
    fn begin(&mut self, agent: u64, request: &mut Request<M>, search: &mut M::Search);

    fn resume<'s>(
        &mut self,
        request: &Request<M>,
        search: &'s mut M::Search,
        budget: &mut u32,
    ) -> Outcome<'s, M::Place>;
}

impl<M: Map> Solver<M> for &M {
    fn begin(&mut self, _: u64, request: &mut Request<M>, search: &mut M::Search) {
        Map::begin(*self, request, search);
    }

    fn resume<'s>(
        &mut self,
        request: &Request<M>,
        search: &'s mut M::Search,
        budget: &mut u32,
    ) -> Outcome<'s, M::Place> {
        Map::resume(*self, request, search, budget)
    }
}

impl<M: Map> Default for Queue<M> {
    fn default() -> Self {
        Self {
            lanes: Default::default(),
            tickets: FxHashMap::default(),
            turn: 0,
            answers: Answers::default(),
        }
    }
}

impl<M: Map<Settings: Clone, Search: Clone>> Clone for Queue<M> {
    fn clone(&self) -> Self {
        let copy = |lane: &Lane<M::Search>| Lane {
            order: lane.order.clone(),
            spent: lane.spent,
            search: lane.spent.map(|_| lane.search.clone()).unwrap_or_default(),
        };
        Self {
            lanes: self.lanes.each_ref().map(copy),
            tickets: self.tickets.clone(),
            turn: self.turn,
            answers: self.answers.clone(),
        }
    }
}

impl<M: Map> std::fmt::Debug for Queue<M> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lanes = self.lanes.each_ref().map(|lane| &lane.order);
        f.debug_struct("Queue").field("lanes", &lanes).finish_non_exhaustive()
    }
}

impl<M: Map> Queue<M> {
    /// An empty queue.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes room for a request from each of `agents`, and for `points` in one tick's answers.
    /// Gives the searches, which need room too.
    pub(crate) fn reserve(
        &mut self,
        agents: usize,
        points: usize,
    ) -> impl Iterator<Item = &mut M::Search> {
        // A table that is under half full clears out removed entries without growing.
        self.tickets.reserve(2 * agents + 2);
        self.answers.reserve(agents, points);
        self.lanes.iter_mut().map(move |lane| {
            lane.order.reserve(agents);
            &mut lane.search
        })
    }

    /// Asks for a path under a number of the caller's choosing. If that agent is waiting already,
    /// this replaces its request and keeps its place.
    ///
    /// Repeating a request changes nothing. A different one starts its search over, so an agent
    /// that chases something should ask again only once it [is answered](Self::is_waiting).
    pub fn request(
        &mut self,
        agent: u64,
        start: impl Into<M::Place>,
        goal: impl Into<M::Place>,
        settings: M::Settings,
    ) where
        M::Place: PartialEq,
        M::Settings: PartialEq,
    {
        let request = Some((start.into(), goal.into(), settings));
        let Some(ticket) = self.tickets.get_mut(&agent) else {
            self.tickets.insert(agent, Ticket { request, level: 0 });
            self.lanes[0].order.push_back(agent);
            return;
        };
        if ticket.request == request {
            return;
        }
        ticket.request = request;
        let lane = &mut self.lanes[ticket.lane()];
        let is_begun = lane.order.front() == Some(&agent) && lane.spent.take().is_some();
        // One that has had its turn goes to the back, or asking again and again would block the
        // rest. So does one in a slow lane, since the new request may be short.
        if is_begun || ticket.level > 0 {
            lane.order.retain(|&other| other != agent);
            ticket.level = 0;
            self.lanes[0].order.push_back(agent);
        }
    }

    /// Withdraws an agent's request, if it has one.
    pub fn cancel(&mut self, agent: u64) {
        if let Some(ticket) = self.tickets.get_mut(&agent) {
            ticket.request = None;
        }
    }

    /// Whether an agent has a request that is not yet answered.
    pub fn is_waiting(&self, agent: u64) -> bool {
        self.tickets.get(&agent).is_some_and(|ticket| ticket.request.is_some())
    }

    /// Forgets the answers that have been read, and works on the requests until the budget is spent.
    /// Each costs at least one unit. The map may be edited between calls.
    pub fn work(&mut self, map: &M, budget: &mut u32) {
        self.work_with(&mut { map }, budget);
    }

    pub(crate) fn work_with(&mut self, solver: &mut impl Solver<M>, budget: &mut u32) {
        self.answers.forget_read();
        while *budget > 0 {
            let busy = self.lanes.iter().filter(|lane| !lane.order.is_empty()).count();
            if busy == 0 {
                return;
            }
            let share = budget.div_ceil(busy as u32);
            for _ in 0..self.lanes.len() {
                if *budget == 0 {
                    return;
                }
                let mut part = share.min(*budget);
                *budget -= part;
                self.serve(self.turn, solver, &mut part);
                *budget += part;
                self.turn = (self.turn + 1) % self.lanes.len();
            }
        }
    }

    /// Works on one lane until it is empty or the budget is spent.
    fn serve(&mut self, number: usize, solver: &mut impl Solver<M>, budget: &mut u32) {
        while *budget > 0
            && let Some(&agent) = self.lanes[number].order.front()
        {
            let lane = &mut self.lanes[number];
            let ticket = self.tickets.get_mut(&agent);
            let allowance = ticket.as_ref().map_or(0, |ticket| ticket.allowance());
            if let Some(request) = ticket.and_then(|ticket| ticket.request.as_mut()) {
                if lane.spent.is_none() {
                    solver.begin(agent, request, &mut lane.search);
                }
                let spent = lane.spent.get_or_insert(0);
                let slice = allowance.saturating_sub(*spent).clamp(1, *budget);
                let mut left = slice;
                let outcome = solver.resume(request, &mut lane.search, &mut left);
                let used =
                    if outcome.is_final() { slice.saturating_sub(left).max(1) } else { slice };
                *budget -= used;
                *spent = spent.saturating_add(used);
                if !outcome.is_final() {
                    if *spent >= allowance {
                        self.demote(number, agent);
                    }
                    continue;
                }
                self.answers.push(agent, &outcome);
            }
            lane.order.pop_front();
            lane.spent = None;
            self.tickets.remove(&agent);
        }
    }

    /// Moves the request at the front of a lane to the back of the next. It keeps its search if
    /// nobody is waiting there.
    fn demote(&mut self, from: usize, agent: u64) {
        let Some(ticket) = self.tickets.get_mut(&agent) else { return };
        ticket.level = ticket.level.saturating_add(1);
        let to = ticket.lane();
        self.lanes[from].order.pop_front();
        let spent = self.lanes[from].spent.take();
        if self.lanes[to].order.is_empty() {
            self.lanes[to].spent = spent;
            if let Ok([old, new]) = self.lanes.get_disjoint_mut([from, to]) {
                std::mem::swap(&mut old.search, &mut new.search);
            }
        }
        self.lanes[to].order.push_back(agent);
    }

    /// The answers, oldest first. Those that are taken from the iterator are forgotten by the next
    /// [`work`](Self::work), and the rest are kept until they are read.
    pub fn finished(&self) -> impl Iterator<Item = (u64, Outcome<'_, M::Place>)> {
        self.answers.read()
    }
}
