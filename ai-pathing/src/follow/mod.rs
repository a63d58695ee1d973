//! Path following on any kind of map.
//!
//! A [`Follower`] samples the next stretch of its path, and heads for the furthest sample that it
//! can walk straight to at no extra cost. That is string pulling, done a little at a time. It looks
//! from where the agent really stands, so being pushed does not mislead it. The map is a [`Ground`].
//!
//! [`Navigator`](crate::grid::Navigator) and the `ai-navigation` crate are built on this. Use it
//! directly if you manage paths yourself:
//!
//! ```
//! use ai_pathing::follow::{Follower, Heading, OnGrid};
//! use ai_pathing::grid::{Grid, Search};
//! use ai_pathing::Path;
//!
//! let grid = Grid::from_fn(20, 20, |x, y| x != 10 || y == 17)?;
//! let mut search = Search::new();
//! let cells = grid.find_path([2, 2], [18, 2], &mut search).found().unwrap();
//! let points: Vec<_> = cells.points.iter().map(|&cell| grid.centre(cell)).collect();
//! let path = Path { points: &points, cost: cells.cost, links: cells.links };
//!
//! let (mut follower, mut position) = (Follower::default(), points[0]);
//! for _ in 0..200 {
//!     let heading = follower.follow(path, &OnGrid { grid: &grid, radius: 0.4 }, position);
//!     if let Heading::Toward(aim) | Heading::End(aim) = heading {
//!         position += (aim - position).cap_magnitude(0.25);
//!     }
//! }
//! assert_eq!(grid.cell_at(position), [18, 2].into());
//! # Ok::<(), ai_pathing::Error>(())
//! ```

mod on_grid;
mod samples;

use nalgebra::Point2;

pub use self::on_grid::OnGrid;
use self::samples::Cursor;
pub use crate::grid::Walk;
use crate::{Crossing, Path};

type Point = Point2<f32>;

/// How many samples a follower looks at: the one nearest to it, and those that follow.
pub const LOOK_AHEAD: usize = 11;
/// The samples that it tries, furthest first.
const TRIES: [usize; 6] = [10, 7, 5, 3, 2, 1];
/// How many samples it looks back before it counts as lost.
const LOOK_BACK: usize = 16;
/// How many samples of a new path it considers for joining it.
const JOIN_RANGE: usize = 64;
/// A short cut may cost this much more than the path, which absorbs the error of sampling.
const COST_TOLERANCE: f64 = 1.05;

/// What a follower needs to know about a map, for an agent of one size.
pub trait Ground {
    /// The distance between samples of a path. On a grid it is a cell's width.
    fn spacing(&self) -> f32;

    /// What it costs the agent to walk straight, in spacings of plain ground, or `None` if it cannot.
    fn walk(&self, from: Point, to: Point) -> Option<Walk>;

    /// The cost of the ground at a point. Plain ground is 1.
    fn cost_at(&self, point: Point) -> f32;

    /// Where to head for `to`, a sample about one spacing away, when the straight walk to it grazes
    /// something. `None` if a wall is between.
    fn approach(&self, from: Point, to: Point) -> Option<Point>;

    /// Whether the agent could walk straight to `to` with no ground more expensive than `highest`.
    fn is_open(&self, from: Point, to: Point, highest: f32) -> bool {
        self.walk(from, to).is_some_and(|walk| walk.highest <= highest)
    }
}

/// Where a follower should go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    /// Straight toward this point on the path.
    Toward(Point),
    /// Straight to the end of the path, which is this point.
    End(Point),
    /// Straight to the entrance of this link. Once across, call [`Follower::cross`].
    Link(Crossing),
    /// It cannot see its path, and needs a new one.
    Lost,
}

/// An agent's progress along one path. Start each new path with a default follower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Follower {
    /// The sample that the agent has come to.
    cursor: Cursor,
    /// How many samples beyond that it was last sent, once it has joined the path.
    aimed: Option<u8>,
}

impl Follower {
    /// Notes how far the agent has come, and says where it should head. Calling it every few ticks
    /// is enough, and at once when the agent gets near the last point that it was given.
    pub fn follow(
        &mut self,
        path: Path<'_, Point>,
        ground: &impl Ground,
        position: impl Into<[f32; 2]>,
    ) -> Heading {
        let position = Point::from(position.into());
        let spacing = ground.spacing();
        self.advance(path, ground, position);

        let mut window = [position; LOOK_AHEAD];
        let mut count = 0;
        let mut last = self.cursor;
        for (cursor, point) in self.cursor.onward(path, spacing).take(LOOK_AHEAD) {
            window[count] = point;
            last = cursor;
            count += 1;
        }
        let Some((index, aim)) = furthest_reachable(ground, position, &window[..count]) else {
            return self.look_back(path, ground, position);
        };
        // A wall may have been built across a part of the path that it has been pushed back to.
        let is_cut =
            |from, to| ground.walk(from, to).is_none() && ground.approach(from, to).is_none();
        if index == 0 && count > 1 && is_cut(window[0], window[1]) {
            return Heading::Lost;
        }
        self.aimed = Some(index as u8);
        if index + 1 < count || aim != window[index] || !last.is_stop(path) {
            return Heading::Toward(aim);
        }
        last.crossing(path).map_or(Heading::End(aim), Heading::Link)
    }

    /// A follower that will join a path between cell centres after its first `steps` cells.
    #[cfg(feature = "serde")]
    pub(crate) fn joining_after(path: Path<'_, Point>, steps: usize) -> Self {
        let sample = Cursor::default().onward(path, 1.0).take(steps + 1).last();
        Self { cursor: sample.map(|sample| sample.0).unwrap_or_default(), aimed: None }
    }

    /// Moves on to the exit of a link of its path.
    pub fn cross(&mut self, crossing: Crossing) {
        *self = Self { cursor: Cursor::at_corner(crossing.leg + 1), aimed: Some(0) };
    }

    /// The leg of its path that it is on: the one from `points[leg]` to the next point.
    pub fn leg(&self) -> usize {
        self.cursor.leg()
    }

    /// Points along the path, about `spacing` apart, from the agent to the next link or the end.
    pub fn samples<'a>(
        &self,
        path: Path<'a, Point>,
        spacing: f32,
    ) -> impl Iterator<Item = Point> + use<'a> {
        self.cursor.onward(path, spacing).map(|sample| sample.1)
    }

    /// Moves the cursor to the sample nearest to the agent. It goes no further than the agent has
    /// seen, so it cannot skip through a wall to a later part of the path.
    fn advance(&mut self, path: Path<'_, Point>, ground: &impl Ground, position: Point) {
        let spacing = ground.spacing();
        let range = self.aimed.map_or(JOIN_RANGE, |aimed| usize::from(aimed) + 1);
        let mut nearest = self.cursor;
        let mut least = f32::INFINITY;
        for (cursor, point) in self.cursor.onward(path, spacing).take(range) {
            let distance = (point - position).norm_squared();
            let is_first = least == f32::INFINITY;
            if distance <= least {
                let is_seen = || {
                    let highest = ground.cost_at(position).max(ground.cost_at(point));
                    ground.is_open(position, point, highest)
                };
                if is_first || self.aimed.is_some() || is_seen() {
                    nearest = cursor;
                    least = distance;
                }
            }
            // Most agents have not moved since they asked for their path.
            if self.aimed.is_none() && least < spacing * spacing {
                break;
            }
        }
        self.cursor = nearest;
    }

    fn look_back(&mut self, path: Path<'_, Point>, ground: &impl Ground, from: Point) -> Heading {
        for (cursor, point) in self.cursor.backward(path, ground.spacing()).take(LOOK_BACK) {
            if ground.walk(from, point).is_some() {
                *self = Self { cursor, aimed: Some(0) };
                return Heading::Toward(point);
            }
        }
        Heading::Lost
    }
}

/// The furthest of some samples that is worth heading for, and the point to head for.
fn furthest_reachable(
    ground: &impl Ground,
    position: Point,
    samples: &[Point],
) -> Option<(usize, Point)> {
    let first = *samples.first()?;
    let spacing = ground.spacing();
    let own_cost = ground.cost_at(position);

    // What it meets by joining the path at the first sample and keeping to it.
    let mut by_path = [Walk { cost: 0.0, highest: own_cost }; LOOK_AHEAD];
    let mut before = (position, own_cost);
    let mut total = by_path[0];
    for (walk, &point) in by_path.iter_mut().zip(samples) {
        let cost = ground.cost_at(point);
        let length = (point - before.0).norm_squared().sqrt() / spacing;
        total.cost += f64::from(length * 0.5 * (cost + before.1));
        total.highest = total.highest.max(cost);
        *walk = total;
        before = (point, cost);
    }
    let mut tried = 0;
    for index in TRIES.map(|index| index.min(samples.len() - 1)) {
        if std::mem::replace(&mut tried, index) != index
            && let Some(walk) = ground.walk(position, samples[index])
            && walk.highest <= by_path[index].highest
            && walk.cost <= by_path[index].cost * COST_TOLERANCE
        {
            return Some((index, samples[index]));
        }
    }
    // The path itself is trusted from one sample to the next.
    if let Some(&next) = samples.get(1)
        && (next - position).abs().max() <= 1.5 * spacing
        && let Some(aim) = ground.approach(position, next)
    {
        return Some((1, aim));
    }
    if ground.walk(position, first).is_some() {
        return Some((0, first));
    }
    let is_near = (first - position).abs().max() <= 2.0 * spacing;
    ground.approach(position, first).filter(|_| is_near).map(|aim| (0, aim))
}
