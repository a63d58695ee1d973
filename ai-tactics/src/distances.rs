//! Path distances by Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::geometry::distance;
use crate::{Point, Space};

/// A priority queue of indices with non-negative priorities. The lowest priority comes out first,
/// and ties go to the lowest index.
///
/// The bits of a non-negative float sort as the float does, so an entry is packed into one integer.
#[derive(Clone, Debug, Default)]
pub(crate) struct MinQueue(BinaryHeap<Reverse<u64>>);

impl MinQueue {
    fn unpack(Reverse(entry): Reverse<u64>) -> (f32, usize) {
        (f32::from_bits((entry >> 32) as u32), entry as u32 as usize)
    }

    #[inline]
    pub fn push(&mut self, priority: f32, index: usize) {
        self.0.push(Reverse(u64::from(priority.abs().to_bits()) << 32 | index as u64));
    }

    #[inline]
    pub fn peek(&self) -> Option<(f32, usize)> {
        self.0.peek().copied().map(Self::unpack)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, usize)> {
        self.0.pop().map(Self::unpack)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// Path distances from one point to every place within a limit, by Dijkstra's algorithm.
///
/// One [`flood`](Self::flood) answers many questions, such as the path cost of every candidate of a
/// position query. Keep one value and reuse it: a flood costs only as much as the area it covers.
///
/// ```
/// use ai_tactics::{Distances, Grid};
///
/// let grid = Grid::from_fn(9, 9, |x, y| x != 4 || y == 8)?;
/// let mut distances = Distances::new();
/// distances.flood(&grid, [3.5, 0.5], 30.0);
/// assert_eq!(distances.to(&grid, [5.5, 0.5]), Some(18.0)); // round the wall
/// # Ok::<(), ai_tactics::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Distances {
    /// The distance to each place. It is infinite for every place that is not in `touched`.
    distances: Vec<f32>,
    touched: Vec<u32>,
    queue: MinQueue,
}

impl Distances {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the path distance from the place at `from` to every place up to `limit` away.
    pub fn flood<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        from: impl Into<[f32; D]>,
        limit: f32,
    ) {
        self.explore(space, space.place_at(from.into().into()), limit, |_, _| true);
    }

    /// The distance that the last [`flood`](Self::flood) found to the place at a point, or `None` if
    /// the flood did not reach that place.
    pub fn to<const D: usize>(
        &self,
        space: &impl Space<D>,
        point: impl Into<[f32; D]>,
    ) -> Option<f32> {
        let distance = self.distances.get(space.place_at(point.into().into())?)?;
        Some(*distance).filter(|distance| distance.is_finite())
    }

    /// The path distance between the places at two points, by A*, or `None` if there is no path of at
    /// most `limit`. This discards the last flood.
    pub fn between<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
        limit: f32,
    ) -> Option<f32> {
        self.start(space.place_count(), space.place_at(from.into().into()));
        let found = self.search(space, to.into().into(), limit);
        self.start(space.place_count(), None);
        found
    }

    fn search<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        to: Point<D>,
        limit: f32,
    ) -> Option<f32> {
        let goal = space.place_at(to)?;
        let goal_position = space.position(goal)?;
        // Slightly less than the straight distance, so that rounding cannot make it overestimate.
        let heuristic =
            |place| space.position(place).map_or(0.0, |at| 0.9999 * distance(at, goal_position));
        while let Some((estimate, place)) = self.queue.pop() {
            let so_far = self.distances[place];
            if place == goal {
                return Some(so_far);
            }
            if estimate <= so_far + heuristic(place) {
                self.relax(space, place, limit, heuristic);
            }
        }
        None
    }

    /// Calls `visit` with each place and its distance, nearest first, until `visit` returns false.
    pub(crate) fn explore<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        start: Option<usize>,
        limit: f32,
        mut visit: impl FnMut(usize, f32) -> bool,
    ) {
        self.start(space.place_count(), start);
        while let Some((distance, place)) = self.queue.pop() {
            // The entry is stale if a shorter path was found after it was pushed.
            if distance > self.distances[place] {
                continue;
            }
            if !visit(place, distance) {
                return;
            }
            self.relax(space, place, limit, |_| 0.0);
        }
    }

    fn start(&mut self, place_count: usize, start: Option<usize>) {
        for place in self.touched.drain(..) {
            self.distances[place as usize] = f32::INFINITY;
        }
        self.distances.resize(place_count, f32::INFINITY);
        self.queue.clear();
        if let Some(start) = start {
            self.distances[start] = 0.0;
            self.touched.push(start as u32);
            self.queue.push(0.0, start);
        }
    }

    /// Queues each neighbour of `place` to which `place` gives a shorter path.
    #[inline]
    fn relax<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        place: usize,
        limit: f32,
        heuristic: impl Fn(usize) -> f32,
    ) {
        let so_far = self.distances[place];
        space.visit_neighbours(place, |next, length| {
            let distance = so_far + length;
            let known = &mut self.distances[next];
            if distance >= *known {
                return;
            }
            let estimate = distance + heuristic(next);
            if estimate <= limit {
                if known.is_infinite() {
                    self.touched.push(next as u32);
                }
                *known = distance;
                self.queue.push(estimate, next);
            }
        });
    }
}
