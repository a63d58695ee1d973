//! Flow fields: the way to a goal from every cell at once.

mod bands;
mod edits;
mod flood;
#[cfg(feature = "serde")]
mod saved;

use std::ops::Range;

use nalgebra::{Point2, Vector2};

use self::bands::Bands;
use super::links::Hop;
use super::moves::{neighbour, ones, step_length};
use super::{Cell, Grid, astar, goals};
use crate::{Error, LinkId};

/// The options of a [`FlowField`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FlowSettings {
    /// The width in cells of the units that will follow it.
    pub size: u8,
    /// The cost beyond which the field is not filled in. A small range makes it cheap on any map,
    /// as for the reach of a sound or of one turn's movement.
    pub range: f32,
}

impl Default for FlowSettings {
    fn default() -> Self {
        Self { size: 1, range: f32::MAX }
    }
}

/// The cheapest way from every cell to the nearest of some goals. It pays when many units share a
/// goal. It uses the grid's links. It keeps its own copy of the grid, and takes about 10 bytes a cell in all.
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
/// field.update(&grid); // repairs only the cells whose way has changed
/// assert!(field.cost([0, 4]) > Some(8.0));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "saved::Loaded"))]
pub struct FlowField {
    grid: Grid,
    settings: FlowSettings,
    /// In the order of their rows.
    goals: Vec<Cell>,
    /// By node; infinite where no goal can be reached.
    costs: Vec<f64>,
    /// The nodes outside this range are all infinite.
    filled: Range<usize>,
    /// The nodes that still hold the costs of an earlier field. No cell has a cost until none do.
    outdated: Range<usize>,
    /// While edits are being copied from the grid, the next block to compare.
    copying: Option<usize>,
    /// The three stages of the work: cells whose cost may be too low, cells whose cost may be too
    /// high, and cells whose neighbours' may be.
    doubted: Vec<Cell>,
    unsettled: Vec<Cell>,
    bands: Bands,
}

impl FlowField {
    /// A field that is empty until it is [updated](Self::update). Goals in walls count once they are
    /// open, and a goal off the map is an error.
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
            doubted: Vec::new(),
            unsettled: Vec::new(),
            bands: Bands::default(),
        };
        field.set_goals(goals)?;
        Ok(field)
    }

    /// Empties the field and aims it at other goals, keeping its memory.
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
        self.start_over();
        Ok(())
    }

    /// The goals, in the order of their rows.
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    /// Builds the field, or repairs it after edits to `grid`. It finds the edits by itself, and costs
    /// almost nothing when there are none.
    pub fn update(&mut self, grid: &Grid) {
        while !self.update_within(grid, &mut crate::unlimited()) {}
    }

    /// [`update`](Self::update) at one unit of budget for each cell that is filled in, and about
    /// seven for each that is repaired; says whether the field is up to date. Work in hand is finished
    /// before later edits are taken up, and until then a cell may have no way, or an old one.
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

    /// The cell to move to next: a neighbour, or the exit of a [link](Self::link). `None` at a goal,
    /// and where there is no way.
    #[inline]
    pub fn next(&self, cell: impl Into<[i32; 2]>) -> Option<Cell> {
        self.next_move(cell.into().into()).map(|best| best.to)
    }

    /// The link to cross from a cell, if that is the next move.
    pub fn link(&self, cell: impl Into<[i32; 2]>) -> Option<LinkId> {
        self.next_move(cell.into().into())?.link
    }

    /// A cell and then those on its way to a goal, each with the link by which it is reached.
    pub fn trace(&self, cell: impl Into<[i32; 2]>) -> impl Iterator<Item = (Cell, Option<LinkId>)> {
        let next = |&(cell, _): &(Cell, _)| self.next_move(cell).map(|best| (best.to, best.link));
        std::iter::successors(Some((cell.into().into(), None)), next)
    }

    /// Whether a cell of `grid` is as the field has taken it into account. While an update is under
    /// way this says where the field's old directions can still be followed.
    pub fn agrees_with(&self, grid: &Grid, cell: impl Into<[i32; 2]>) -> bool {
        let cell = Cell::from(cell.into());
        let is_settled = || match self.best_move(cell) {
            Some(best) => best.total <= self.at(cell) * (1.0 + 1e-9) || self.at(cell) == 0.0,
            None => self.at(cell) == 0.0,
        };
        grid.cost(cell).is_some() && self.grid.cost(cell) == grid.cost(cell) && is_settled()
    }

    /// The unit vector along which to walk from a world point. On open ground it turns smoothly
    /// from cell to cell, and beside a wall it aims at the next cell's centre, so that it never
    /// leads into the wall. `None` in a goal's cell, where the next move is a [link](Self::link),
    /// and where there is no way.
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
        // Blend the steps of the four cells whose centres surround the point, if they are alike.
        let side = offset.map(|part| if part < 0.0 { -1 } else { 1 });
        let (across, down) = (offset.x.abs(), offset.y.abs());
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

    /// The fingerprint of the grid that it is, or is being, fitted to.
    pub(super) fn fingerprint(&self) -> u64 {
        self.grid.fingerprint()
    }

    /// Makes room for repairing the whole field, so that no update allocates.
    pub fn reserve(&mut self) {
        let cells = self.grid.cell_count();
        self.goals.reserve(2);
        self.doubted.reserve(cells);
        self.unsettled.reserve(cells);
        self.bands.reserve(cells);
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
        let (steps, here) =
            if unit.fits(cell) { (unit.steps(cell), unit.cost(cell)) } else { (0, 0.0) };
        let plain = self.grid.costs.is_plain();
        ones(steps.into()).map(move |step| {
            let next = neighbour(cell, step);
            let length = step_length(step);
            let priced = || astar::step_cost(length, here, unit.cost(next), 0.0);
            (next, if plain { length } else { priced() })
        })
    }

    /// The move through which a goal is cheapest; of equal steps, the one that ends nearer to it.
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
        for hop in self.grid.links.leaving(cell) {
            let total = cost_before(hop, self.at(hop.to));
            if best.is_none_or(|best| total < best.total) && unit.fits(cell) && unit.fits(hop.to) {
                best = Some(Move { total, to: hop.to, link: Some(hop.link) });
            }
        }
        best
    }
}

/// A step or a crossing from a cell.
#[derive(Clone, Copy)]
struct Move {
    /// The cost to a goal by way of it.
    total: f64,
    to: Cell,
    link: Option<LinkId>,
}

/// The cost at a link's entrance, given that at its exit. It is higher by at least the last bit, so
/// that the ends of a link that costs nothing cannot each account for the other.
#[inline]
fn cost_before(hop: &Hop, at_exit: f64) -> f64 {
    (at_exit + hop.cost).max(at_exit.next_up())
}
