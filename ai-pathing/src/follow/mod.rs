//! Path following with look-ahead, on any kind of map.
//!
//! A [`Follower`] samples the next stretch of its path, and steers for the furthest sample that the
//! agent can reach in a straight line at no extra cost. This is string pulling done incrementally,
//! much like the path corridor of Detour. The tests start from the agent's actual position, so an
//! agent that is pushed off its path recovers. The map is any type that implements [`Ground`].
//!
//! [`Navigator`](crate::grid::Navigator) and the `ai-navigation` crate are built on this module.
//! Use it directly if you manage paths yourself:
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
//! let mut follower = Follower::default();
//! let mut position = points[0];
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

/// The number of samples in a follower's look-ahead window: the one nearest to the agent, and those
/// that follow.
pub const LOOK_AHEAD: usize = 11;
/// The samples of the window that are tested, furthest first. Each test is a sweep across the map,
/// so distant samples are tested sparsely.
const CANDIDATES: [usize; 6] = [10, 7, 5, 3, 2, 1];
/// How many earlier samples are tested before the agent counts as lost.
const LOOK_BACK: usize = 16;
/// How many samples of a new path are searched for the place where the agent joins it.
const JOIN_RANGE: usize = 64;
/// A shortcut may cost this many times as much as the path, which absorbs the sampling error.
const COST_TOLERANCE: f64 = 1.05;

/// The queries that a [`Follower`] makes of a map, for an agent of one size. [`OnGrid`] implements
/// it for grids.
pub trait Ground {
    /// The distance between samples of a path, in world units. On a grid it is the cell size.
    fn spacing(&self) -> f32;

    /// Sweeps the agent along a straight line. Returns `None` if the line is blocked. The cost is
    /// measured in spacings, so one spacing across terrain of cost 1 costs 1.
    fn walk(&self, from: Point, to: Point) -> Option<Walk>;

    /// The terrain cost at a point. The default terrain costs 1.
    fn cost_at(&self, point: Point) -> f32;

    /// The point to steer for in order to reach `to`, a sample about one spacing away, when the
    /// straight line to it clips an obstacle. Returns `None` if a wall separates the two points.
    fn approach(&self, from: Point, to: Point) -> Option<Point>;

    /// Whether the straight line is clear and touches no terrain that costs more than `highest`.
    fn is_open(&self, from: Point, to: Point, highest: f32) -> bool {
        self.walk(from, to).is_some_and(|walk| walk.highest <= highest)
    }
}

/// Where an agent should steer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    /// Straight toward this point on the path.
    Toward(Point),
    /// Straight to the end of the path, which is this point.
    End(Point),
    /// Straight to the entrance of this link. Once across, call [`Follower::cross`].
    Link(Crossing),
    /// The agent has no line of sight to its path, and must replan.
    Lost,
}

/// A path follower: an agent's progress along one path, in 12 bytes. Start each new path with
/// `Follower::default()`. The [module docs](self) have an example.
#[doc(alias("PathFollower", "PathCorridor", "string pulling"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Follower {
    /// The sample that the agent has reached.
    cursor: Cursor,
    /// How many samples beyond `cursor` the last steering target was. `None` until the agent has
    /// joined the path.
    aimed: Option<u8>,
}

impl Follower {
    /// Updates the agent's progress, and returns where it should steer. Call it every few ticks,
    /// and also whenever the agent nears its last steering target.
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
        // The agent may have been pushed back to a part of the path that a new wall now crosses.
        let is_blocked =
            |from, to| ground.walk(from, to).is_none() && ground.approach(from, to).is_none();
        if index == 0 && count > 1 && is_blocked(window[0], window[1]) {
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

    /// A follower that has already joined its path, and is at the start of a leg: at `points[leg]`.
    pub fn at_leg(leg: usize) -> Self {
        Self { cursor: Cursor::at_corner(leg), aimed: Some(0) }
    }

    /// Advances to the exit of a link. Call it when the agent has crossed the link.
    pub fn cross(&mut self, crossing: Crossing) {
        *self = Self::at_leg(crossing.leg + 1);
    }

    /// The index of the current leg, which runs from `points[leg]` to the next point.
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

    /// Moves the cursor to the sample nearest to the agent. It stops at the last steering target,
    /// so it cannot skip through a wall to a later part of the path.
    fn advance(&mut self, path: Path<'_, Point>, ground: &impl Ground, position: Point) {
        let spacing = ground.spacing();
        let range = self.aimed.map_or(JOIN_RANGE, |aimed| usize::from(aimed) + 1);
        let mut nearest = self.cursor;
        let mut least = f32::INFINITY;
        for (cursor, point) in self.cursor.onward(path, spacing).take(range) {
            let distance = (point - position).norm_squared();
            let is_first = least == f32::INFINITY;
            if distance <= least {
                let is_visible = || {
                    let highest = ground.cost_at(position).max(ground.cost_at(point));
                    ground.is_open(position, point, highest)
                };
                if is_first || self.aimed.is_some() || is_visible() {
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

    /// Steers for the latest earlier sample that the agent can reach.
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

/// Chooses the furthest sample that is a valid shortcut. Returns its index and the point to steer
/// for.
fn furthest_reachable(
    ground: &impl Ground,
    position: Point,
    samples: &[Point],
) -> Option<(usize, Point)> {
    let first = *samples.first()?;
    let spacing = ground.spacing();
    let own_cost = ground.cost_at(position);

    // The cost of reaching each sample along the path, which a shortcut must not exceed.
    let mut by_path = [Walk { cost: 0.0, highest: own_cost }; LOOK_AHEAD];
    let mut previous_point = position;
    let mut previous_cost = own_cost;
    let mut total = by_path[0];
    for (walk, &point) in by_path.iter_mut().zip(samples) {
        let cost = ground.cost_at(point);
        let length = (point - previous_point).norm_squared().sqrt() / spacing;
        total.cost += f64::from(length * 0.5 * (cost + previous_cost));
        total.highest = total.highest.max(cost);
        *walk = total;
        previous_point = point;
        previous_cost = cost;
    }
    // Near the end of the path several tries clamp to one sample, which is tested only once.
    let mut tried = 0;
    for index in CANDIDATES.map(|index| index.min(samples.len() - 1)) {
        if std::mem::replace(&mut tried, index) != index
            && let Some(walk) = ground.walk(position, samples[index])
            && walk.highest <= by_path[index].highest
            && walk.cost <= by_path[index].cost * COST_TOLERANCE
        {
            return Some((index, samples[index]));
        }
    }
    // No shortcut is clear. The path itself is known to be walkable from one sample to the next.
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
