//! Flow fields: the shortest path to a goal from every cell at once (Emerson, "Crowd pathfinding
//! and steering using flow field tiles", Game AI Pro, 2013).
//!
//! Dijkstra's algorithm runs outward from the goals and stores each cell's cost, which is also
//! called an integration field or a Dijkstra map. A unit then only needs to step to its best
//! neighbour. Directions are not stored, but are derived from the costs on request.

mod buckets;
mod edits;
mod repair;
#[cfg(feature = "serde")]
mod saved;

use std::ops::Range;

use nalgebra::{Point2, Vector2};

use self::buckets::BucketQueue;
use super::links::LinkEdge;
use super::moves::{neighbour, set_bits, step_length};
use super::{Cell, Grid, astar, goals};
use crate::{Error, LinkId, unlimited};

/// The settings of a [`FlowField`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FlowSettings {
    /// The width in cells of the units that follow the field, from 1 to
    /// [`MAX_UNIT_SIZE`](super::MAX_UNIT_SIZE); 0 counts as 1. Default: 1.
    pub size: u8,
    /// The highest path cost that the field covers, from 0 up. Cells beyond it have no cost.
    /// Default: `f32::MAX`, which covers the whole map.
    ///
    /// A small range makes updates cheap on any map. Use it for the reach of a sound, or for one
    /// turn's movement range.
    pub range: f32,
}

impl Default for FlowSettings {
    fn default() -> Self {
        Self { size: 1, range: f32::MAX }
    }
}

/// A flow field: the shortest path from every cell to the nearest of some goals. It is faster than
/// separate searches when many units share a goal.
///
/// Dijkstra's algorithm fills in each cell's cost to a goal, and a unit follows the costs downhill.
/// After an edit, only the cells whose cost changes are repaired. The field uses the grid's links.
/// It keeps its own copy of the grid, and uses about 10 bytes a cell in all.
///
/// ```
/// use ai_pathing::grid::{FlowField, FlowSettings, Grid};
///
/// let mut grid = Grid::new(9, 9)?;
/// let mut field = FlowField::new(&grid, [[8, 4]], FlowSettings::default())?;
/// field.update(&grid);
/// assert_eq!(field.cost([0, 4]), Some(8.0));
///
/// grid.set_open([4, 4], false)?;
/// field.update(&grid); // repairs only the cells whose cost has changed
/// assert!(field.cost([0, 4]) > Some(8.0));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "saved::Loaded"))]
#[doc(alias("DijkstraMap", "vector field", "distance field", "integration field"))]
pub struct FlowField {
    grid: Grid,
    settings: FlowSettings,
    /// Sorted row by row.
    goals: Vec<Cell>,
    /// Indexed by node. Infinite where no goal can be reached.
    costs: Vec<f64>,
    /// The nodes outside this range are all infinite.
    filled: Range<usize>,
    /// The nodes that still hold the costs of an earlier field. No cell reports a cost until this
    /// is empty.
    outdated: Range<usize>,
    /// While edits are being copied from the grid, the next block to compare.
    copying: Option<usize>,
    /// The work lists of the three phases: cells whose cost may be too low, cells whose cost may be
    /// too high, and cells whose neighbours' costs may be too high.
    to_raise: Vec<Cell>,
    to_lower: Vec<Cell>,
    queue: BucketQueue,
}

impl FlowField {
    /// A field that is empty until it is [updated](Self::update). A goal in a wall takes effect
    /// once its cell is opened.
    ///
    /// # Errors
    /// [`Error::OffMap`] if a goal is outside the grid. [`Error::Number`] if the range is negative
    /// or NaN.
    pub fn new(
        grid: &Grid,
        goals: impl IntoIterator<Item = impl Into<[i32; 2]>>,
        settings: FlowSettings,
    ) -> Result<Self, Error> {
        if settings.range < 0.0 || settings.range.is_nan() {
            return Err(Error::Number { name: "range", value: settings.range, rule: "0 or more" });
        }
        let mut field = Self {
            grid: grid.clone(),
            settings: FlowSettings { range: settings.range.min(f32::MAX), ..settings },
            goals: Vec::new(),
            costs: vec![f64::INFINITY; grid.cell_count()],
            filled: 0..0,
            outdated: 0..0,
            copying: None,
            to_raise: Vec::new(),
            to_lower: Vec::new(),
            queue: BucketQueue::default(),
        };
        field.set_goals(goals)?;
        Ok(field)
    }

    /// Clears the field and replaces its goals, keeping its memory. Call [`update`](Self::update)
    /// next.
    ///
    /// # Errors
    /// [`Error::OffMap`] if a goal is outside the grid. The field is then unchanged.
    pub fn set_goals(
        &mut self,
        goals: impl IntoIterator<Item = impl Into<[i32; 2]>>,
    ) -> Result<(), Error> {
        let old = self.goals.len();
        self.goals.extend(goals.into_iter().map(|goal| Cell::from(goal.into())));
        if let Some(&goal) = self.goals[old..].iter().find(|&&goal| !self.grid.contains(goal)) {
            self.goals.truncate(old);
            return Err(Error::OffMap(goal.x, goal.y));
        }
        self.goals.drain(..old);
        goals::sort(&mut self.goals);
        self.goals.dedup();
        self.restart();
        Ok(())
    }

    /// The goals, sorted row by row.
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    /// Builds the field, or repairs it after edits to `grid`. It detects the edits itself, and
    /// takes constant time if there are none. A grid of another size or move rule causes a rebuild,
    /// for the goals that are on that grid.
    pub fn update(&mut self, grid: &Grid) {
        while !self.update_within(grid, &mut unlimited()) {}
    }

    /// A time-sliced [`update`](Self::update). Returns whether the field is up to date.
    ///
    /// Building a cell takes one unit of budget, and repairing one takes about seven. Unfinished
    /// work is completed before later edits are read. Until then a cell may have no direction, or
    /// an old one.
    ///
    /// ```
    /// use ai_pathing::grid::{FlowField, Grid};
    ///
    /// let grid = Grid::new(100, 100)?;
    /// let mut field = FlowField::new(&grid, [[0, 0]], Default::default())?;
    /// while !field.update_within(&grid, &mut 2_000) {} // one call a frame
    /// assert_eq!(field.next([99, 0]), Some([98, 0].into()));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn update_within(&mut self, grid: &Grid, budget: &mut u32) -> bool {
        self.grid.origin = grid.origin;
        self.grid.cell_size = grid.cell_size;
        while self.copy_edits(grid, budget) && self.work(budget) {
            if self.grid.fingerprint() == grid.fingerprint() {
                return true;
            }
            self.copying = Some(0);
        }
        false
    }

    /// The cost from a cell to the nearest goal, if one can be reached within the range.
    #[inline]
    pub fn cost(&self, cell: impl Into<[i32; 2]>) -> Option<f64> {
        let cell = Cell::from(cell.into());
        let is_known = self.grid.contains(cell) && self.outdated.is_empty();
        is_known.then(|| self.at(cell)).filter(|cost| cost.is_finite())
    }

    /// The cell to move to next: a neighbour, or the exit of a [link](Self::link). `None` at a
    /// goal, and where no goal can be reached.
    #[inline]
    pub fn next(&self, cell: impl Into<[i32; 2]>) -> Option<Cell> {
        self.next_move(cell.into().into()).map(|best| best.to)
    }

    /// The link to cross from a cell, if that is the next move.
    pub fn link(&self, cell: impl Into<[i32; 2]>) -> Option<LinkId> {
        self.next_move(cell.into().into())?.link
    }

    /// The path from a cell to a goal, starting with that cell. Each cell comes with the link by
    /// which it is reached, if any.
    pub fn trace(&self, cell: impl Into<[i32; 2]>) -> impl Iterator<Item = (Cell, Option<LinkId>)> {
        let next = |&(cell, _): &(Cell, _)| self.next_move(cell).map(|best| (best.to, best.link));
        std::iter::successors(Some((cell.into().into(), None)), next)
    }

    /// Whether the field is consistent with `grid` at one cell. During a time-sliced update, this
    /// says where the field's directions can still be followed.
    pub fn agrees_with(&self, grid: &Grid, cell: impl Into<[i32; 2]>) -> bool {
        let cell = Cell::from(cell.into());
        let is_settled = || match self.best_move(cell) {
            Some(best) => best.total <= self.at(cell) * (1.0 + 1e-9) || self.at(cell) == 0.0,
            None => self.at(cell) == 0.0,
        };
        grid.cost(cell).is_some() && self.grid.cost(cell) == grid.cost(cell) && is_settled()
    }

    /// The unit vector along which to move from a world point.
    ///
    /// In open terrain the directions of the four nearest cells are interpolated bilinearly. Beside
    /// a wall the vector points at the next cell's centre, so that it never leads into the wall.
    /// `None` in a goal's cell, where the next move is a [link](Self::link), and where no goal can
    /// be reached.
    ///
    /// ```
    /// use ai_pathing::grid::{FlowField, Grid};
    ///
    /// let grid = Grid::new(9, 1)?;
    /// let mut field = FlowField::new(&grid, [[8, 0]], Default::default())?;
    /// field.update(&grid);
    /// assert_eq!(field.direction([2.5, 0.5]), Some([1.0, 0.0].into()));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn direction(&self, point: impl Into<[f32; 2]>) -> Option<Vector2<f32>> {
        let point = Point2::from(point.into());
        let cell = self.grid.cell_at(point);
        let next = self.next_step(cell)?;
        let offset = (point - self.grid.centre(cell)) / self.grid.cell_size;
        let unit = |vector: Vector2<f32>| vector / vector.norm_squared().sqrt();
        let own = (next - cell).cast::<f32>();
        // A step that cuts a corner must go exactly through it, as a wall may be on either side.
        let cuts = !self.grid.is_open([next.x, cell.y]) || !self.grid.is_open([cell.x, next.y]);
        if cuts {
            let to_corner = 0.5 * own - offset;
            return Some(unit(if to_corner.dot(&own) > 1e-4 { to_corner } else { own }));
        }
        // Blend the steps of the four cells whose centres surround the point, if they all point
        // roughly the same way on the same terrain.
        let side = offset.map(|x| if x < 0.0 { -1 } else { 1 });
        let across = offset.x.abs();
        let down = offset.y.abs();
        let others = [
            ([side.x, 0], across * (1.0 - down)),
            ([0, side.y], (1.0 - across) * down),
            (side.into(), across * down),
        ];
        let start = unit(own) * ((1.0 - across) * (1.0 - down));
        let blend = others.into_iter().try_fold(start, |blend, (step, weight)| {
            let other = cell + Vector2::from(step);
            let theirs = (self.next_step(other)? - other).cast::<f32>();
            let alike = theirs.dot(&own) > 0.0 && self.grid.cost(other) == self.grid.cost(cell);
            alike.then(|| blend + unit(theirs) * weight)
        });
        Some(unit(blend.unwrap_or(own - offset)))
    }

    /// The fingerprint of the field's own copy of the grid.
    pub(super) fn fingerprint(&self) -> u64 {
        self.grid.fingerprint()
    }

    /// Reserves memory for repairing the whole field, so that no update allocates.
    pub fn reserve(&mut self) {
        let cells = self.grid.cell_count();
        self.goals.reserve(2);
        self.to_raise.reserve(cells);
        self.to_lower.reserve(cells);
        self.queue.reserve(cells);
    }

    #[inline]
    fn at(&self, cell: Cell) -> f64 {
        self.costs[self.grid.node_of(cell) as usize]
    }

    #[inline]
    fn next_move(&self, cell: Cell) -> Option<Move> {
        let here = self.cost(cell)?;
        self.best_move(cell).filter(|best| self.at(best.to) < here)
    }

    #[inline]
    fn next_step(&self, cell: Cell) -> Option<Cell> {
        self.next_move(cell).filter(|best| best.link.is_none()).map(|best| best.to)
    }

    /// Each neighbour that a unit can step to, with the step's cost.
    #[inline]
    fn steps(&self, cell: Cell) -> impl Iterator<Item = (Cell, f64)> + '_ {
        let unit = self.grid.footprint(self.settings.size);
        let mut steps = 0;
        let mut here = 0.0;
        if unit.fits(cell) {
            steps = unit.steps(cell);
            here = unit.cost(cell);
        }
        let is_uniform = self.grid.costs.is_uniform();
        set_bits(steps.into()).map(move |step| {
            let next = neighbour(cell, step);
            let length = step_length(step);
            let weighted = || astar::step_cost(length, here, unit.cost(next), 0.0);
            (next, if is_uniform { length } else { weighted() })
        })
    }

    /// The move with the least total cost to a goal. Of equal steps the last wins, which prefers
    /// diagonals.
    #[inline]
    fn best_move(&self, cell: Cell) -> Option<Move> {
        // Which step is best is hard to predict, so this loop selects and does not branch.
        let mut least = f64::INFINITY;
        let mut nearest = cell;
        for (to, cost) in self.steps(cell) {
            let total = self.at(to) + cost;
            nearest = std::hint::select_unpredictable(total <= least, to, nearest);
            least = if total < least { total } else { least };
        }
        let mut best = (nearest != cell).then_some(Move { total: least, to: nearest, link: None });
        let unit = self.grid.footprint(self.settings.size);
        for edge in self.grid.links.leaving(cell) {
            let total = cost_before(edge, self.at(edge.to));
            if best.is_none_or(|best| total < best.total) && unit.fits(cell) && unit.fits(edge.to) {
                best = Some(Move { total, to: edge.to, link: Some(edge.link) });
            }
        }
        best
    }
}

/// A step or a link crossing from a cell.
#[derive(Clone, Copy)]
struct Move {
    /// The cost to a goal through this move.
    total: f64,
    to: Cell,
    link: Option<LinkId>,
}

/// The cost at a link's entrance, given the cost at its exit. It is higher by at least one ulp, so
/// that the two ends of a zero-cost link cannot support each other's costs.
#[inline]
fn cost_before(edge: &LinkEdge, at_exit: f64) -> f64 {
    (at_exit + edge.cost).max(at_exit.next_up())
}
