//! A path request queue, which shares one budget a tick among many agents.
//!
//! This is a multilevel feedback queue (Corbató, Merwin-Daggett and Daley, "An experimental
//! time-sharing system", 1962), the scheduler of many operating systems. Every request starts in
//! the first lane. A request that uses up that lane's quantum moves to the next lane, whose quantum
//! is larger. The lanes share the budget equally, so a short request never waits for a long one,
//! and no request starves.

mod answers;
#[cfg(feature = "serde")]
mod saved;

use std::collections::VecDeque;
use std::ops::Div;

use nalgebra::{Point, Scalar};
use rustc_hash::FxHashMap;

use self::answers::Answers;
use crate::{Cell, Grid, Outcome, grid};

/// The budget that a request may spend in each lane. A request that exceeds the last quantum goes
/// to the back of the last lane, and gets twice as much on its next turn.
const QUANTA: [u32; 3] = [1 << 10, 1 << 14, 1 << 18];

/// A start, a goal and the query's settings.
pub(crate) type Request<M> = (<M as Map>::Place, <M as Map>::Place, <M as Map>::Settings);

/// A map whose searches can be time-sliced, so that a [`Queue`] can schedule them.
///
/// Grids, polygon scenes and waypoint graphs implement it. Implement it for a type of your own to
/// add per-agent costs, or to queue searches on another kind of map:
///
/// ```
/// use ai_pathing::grid::{Grid, Search, Settings};
/// use ai_pathing::{Cell, Map, Outcome, Queue};
///
/// /// A grid on which row 0 is dangerous.
/// struct Cautious(Grid);
///
/// impl Map for Cautious {
///     type Place = Cell;
///     type Settings = ();
///     type Search = Search;
///
///     fn begin(&self, &(start, goal, ()): &(Cell, Cell, ()), search: &mut Search) {
///         search.begin(start, goal, Settings::default());
///     }
///
///     fn resume<'s>(&self, _: &(Cell, Cell, ()), search: &'s mut Search, budget: &mut u32) -> Outcome<'s, Cell> {
///         search.run_with_costs(&self.0, budget, |cell| if cell.y == 0 { 9.0 } else { 0.0 })
///     }
/// }
///
/// let mut queue = Queue::<Cautious>::new();
/// queue.request(7, [0, 0], [9, 0], ());
/// queue.work(&Cautious(Grid::new(10, 3)?), &mut 1_000);
/// let (_agent, outcome) = queue.finished().next().unwrap();
/// assert_eq!(outcome.found().unwrap().points[1].y, 1);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
pub trait Map {
    /// The type of a start, a goal and a path's points.
    type Place: Clone;
    /// The settings of one query.
    type Settings;
    /// The state and scratch space of one search.
    type Search: Default;

    /// Starts a search for a request, which is a start, a goal and settings.
    fn begin(&self, request: &Request<Self>, search: &mut Self::Search);

    /// Continues the search for this request until it finishes or `budget` reaches zero.
    fn resume<'s>(
        &self,
        request: &Request<Self>,
        search: &'s mut Self::Search,
        budget: &mut u32,
    ) -> Outcome<'s, Self::Place>;
}

/// A value that [`Queue::request`] accepts as a start or a goal.
///
/// That is anything that converts into the map's place type: for a grid or a scene, an array or a
/// nalgebra point or vector. Where places are points, glam's vectors are accepted too. The compiler
/// infers `Via`, which only keeps the two implementations apart.
///
/// If nalgebra's own `convert-glam` feature is on, both implementations apply to a glam vector and
/// the compiler asks for a type. Pass `vector.to_array()` then.
pub trait IntoPlace<P, Via> {
    /// Converts the value.
    fn into_place(self) -> P;
}

impl<P, T: Into<P>> IntoPlace<P, ()> for T {
    fn into_place(self) -> P {
        self.into()
    }
}

// Arrays and nalgebra's types convert both into a point and into an array, and must match only the
// implementation above. Unlike glam's vectors they cannot be divided by themselves, so the `Div`
// bound excludes them.
impl<S: Scalar, const D: usize, T> IntoPlace<Point<S, D>, [S; D]> for T
where
    T: Into<[S; D]> + Div<T>,
{
    fn into_place(self) -> Point<S, D> {
        Point::from(self.into())
    }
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

/// A path request queue, which time-slices many agents' searches within one budget a tick.
///
/// It is a multilevel feedback queue with three lanes. Short requests are answered in order of
/// arrival. A request moves to the second lane after 1,024 units of budget, and to the third after
/// 16,384, so long searches never delay short ones. Each lane has one search, so the memory
/// does not grow with the number of requests.
///
/// ```
/// use ai_pathing::{Grid, Queue};
///
/// let grid = Grid::new(50, 50)?;
/// let mut queue = Queue::<Grid>::new();
/// for agent in 0..3 {
///     queue.request(agent, [0, agent as i32], [49, 49], Default::default());
/// }
/// queue.work(&grid, &mut 2); // once a tick
/// let answered: Vec<u64> = queue.finished().map(|(agent, _outcome)| agent).collect();
/// assert_eq!(answered, [0, 1]);
/// assert!(queue.is_waiting(2));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("PathQueue", "PathManager", "time slicing"))]
pub struct Queue<M: Map> {
    lanes: [Lane<M::Search>; 3],
    tickets: FxHashMap<u64, Ticket<Request<M>>>,
    /// The lane that is served first next time, so that even a budget of 1 is shared.
    turn: usize,
    answers: Answers<M::Place>,
}

#[derive(Clone, Default)]
struct Lane<S> {
    /// The waiting agents. The one at the front is being served.
    order: VecDeque<u64>,
    /// The budget spent on the front request, if its search has begun.
    spent: Option<u32>,
    search: S,
}

#[derive(Clone)]
struct Ticket<R> {
    /// `None` if it was cancelled.
    request: Option<R>,
    /// How many quanta the request has used up.
    level: u8,
}

impl<R> Ticket<R> {
    fn lane(&self) -> usize {
        usize::from(self.level).min(QUANTA.len() - 1)
    }

    fn quantum(&self) -> u32 {
        let doublings = usize::from(self.level) - self.lane();
        QUANTA[self.lane()].saturating_mul(1 << doublings.min(16))
    }
}

/// Runs the searches of a queue. A [`Map`] is the usual solver; the navigator has its own.
pub(crate) trait Solver<M: Map> {
    /// Starts a search. The solver may first update the request, for an agent that has moved while
    /// it waited.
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

    /// Makes room for one request from each of `agents`, and for `points` in one tick's answers.
    /// Returns the searches, so that the caller can reserve their memory too.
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

    /// Requests a path for `agent`, which is any id that the caller chooses. The start and goal may
    /// be [arrays, nalgebra points or glam vectors](IntoPlace).
    ///
    /// Repeating a waiting request has no effect. A different request replaces the agent's waiting
    /// one. It keeps its place in line unless its search had begun; then it restarts at the back.
    /// An agent that chases a moving target should therefore ask again only when it is no longer
    /// [waiting](Self::is_waiting).
    pub fn request<A, B>(
        &mut self,
        agent: u64,
        start: impl IntoPlace<M::Place, A>,
        goal: impl IntoPlace<M::Place, B>,
        settings: M::Settings,
    ) where
        M::Place: PartialEq,
        M::Settings: PartialEq,
    {
        let request = Some((start.into_place(), goal.into_place(), settings));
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
        let has_begun = lane.order.front() == Some(&agent) && lane.spent.take().is_some();
        // A request that has had its turn goes to the back, or an agent that keeps asking would
        // block the rest. A request in a slow lane returns to the first, since the new one may be
        // short.
        if has_begun || ticket.level > 0 {
            lane.order.retain(|&other| other != agent);
            ticket.level = 0;
            self.lanes[0].order.push_back(agent);
        }
    }

    /// Cancels an agent's request. Does nothing if the agent is not waiting.
    pub fn cancel(&mut self, agent: u64) {
        if let Some(ticket) = self.tickets.get_mut(&agent) {
            ticket.request = None;
        }
    }

    /// Whether an agent has a request that is not yet answered.
    pub fn is_waiting(&self, agent: u64) -> bool {
        self.tickets.get(&agent).is_some_and(|ticket| ticket.request.is_some())
    }

    /// Discards the answers that have been read, and then searches until the budget is spent or no
    /// request is left. Call it once a tick.
    ///
    /// The unit of budget is that of the map's own search, and each request costs at least one. The
    /// map may be edited between calls.
    pub fn work(&mut self, mut map: &M, budget: &mut u32) {
        self.work_with(&mut map, budget);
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
            let quantum = ticket.as_ref().map_or(0, |ticket| ticket.quantum());
            if let Some(request) = ticket.and_then(|ticket| ticket.request.as_mut()) {
                if lane.spent.is_none() {
                    solver.begin(agent, request, &mut lane.search);
                }
                let spent = lane.spent.get_or_insert(0);
                let slice = quantum.saturating_sub(*spent).clamp(1, *budget);
                let mut left = slice;
                let outcome = solver.resume(request, &mut lane.search, &mut left);
                let used =
                    if outcome.is_final() { slice.saturating_sub(left).max(1) } else { slice };
                *budget -= used;
                *spent = spent.saturating_add(used);
                if !outcome.is_final() {
                    if *spent >= quantum {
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

    /// Moves the request at the front of a lane to the back of the next. The request keeps its
    /// search if that lane is empty, and otherwise restarts when its turn comes.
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

    /// The answers with their agents, oldest first. The next [`work`](Self::work) discards those
    /// that were taken from this iterator, and keeps the rest.
    pub fn finished(&self) -> impl Iterator<Item = (u64, Outcome<'_, M::Place>)> {
        self.answers.read()
    }
}
