//! Flow fields: the way to a goal from every cell at once.

mod bands;
mod flood;
#[cfg(feature = "serde")]
mod saved;

use std::ops::Range;

use nalgebra::{Point2, Vector2};

use self::bands::Bands;
use super::moves::{neighbour, ones, step_length};
use super::{Cell, Grid, astar, goals};
use crate::Error;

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
/// goal. It keeps its own copy of the grid, and takes about 10 bytes a cell in all.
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
/// field.update(&grid); // mends only the cells whose way has changed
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

    /// Builds the field, or mends it after edits to `grid`. It finds the edits by itself, and costs
    /// almost nothing when there are none.
    pub fn update(&mut self, grid: &Grid) {
        while !self.update_within(grid, &mut { u32::MAX }) {}
    }

    /// [`update`](Self::update) at one unit of budget a cell; says whether the field is up to date.
    /// Work in hand is finished before later edits are taken up, and until then a cell may have no
    /// way, or an old one.
    pub fn update_within(&mut self, grid: &Grid, budget: &mut u32) -> bool {
        (self.grid.origin, self.grid.cell_size) = (grid.origin, grid.cell_size);
        while self.work(budget) {
            if self.grid.fingerprint() == grid.fingerprint() {
                return true;
            }
            self.take_up_edits(grid);
        }
        false
    }

    /// The cost from a cell to the nearest goal, if one can be reached within the range.
    #[inline]
    pub fn cost(&self, cell: impl Into<[i32; 2]>) -> Option<f64> {
        let cell = Cell::from(cell.into());
        self.grid.contains(cell).then(|| self.at(cell)).filter(|cost| cost.is_finite())
    }

    /// The cell to step to next. `None` at a goal, and where there is no way.
    #[inline]
    pub fn next(&self, cell: impl Into<[i32; 2]>) -> Option<Cell> {
        let cell = Cell::from(cell.into());
        let here = self.cost(cell)?;
        self.best_step(cell).map(|(_, next)| next).filter(|&next| self.at(next) < here)
    }

    /// The unit vector along which to walk from a world point. On open ground it turns smoothly
    /// from cell to cell, and beside a wall it aims at the next cell's centre, so that it never
    /// leads into the wall. `None` in a goal's cell, and where there is no way.
    pub fn direction(&self, point: impl Into<[f32; 2]>) -> Option<Vector2<f32>> {
        let point = Point2::from(point.into());
        let cell = self.grid.cell_at(point);
        let next = self.next(cell)?;
        let offset = (point - self.grid.centre(cell)) / self.grid.cell_size;
        let unit = |vector: Vector2<f32>| vector / vector.norm_squared().sqrt();
        let own = (next - cell).cast::<f32>();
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
            let theirs = (self.next(other)? - other).cast::<f32>();
            let alike = theirs.dot(&own) > 0.0 && self.grid.cost(other) == self.grid.cost(cell);
            alike.then(|| blend + unit(theirs) * weight)
        });
        Some(unit(blend.unwrap_or(own - offset)))
    }

    /// The fingerprint of the grid that it is, or is being, fitted to.
    pub(super) fn fingerprint(&self) -> u64 {
        self.grid.fingerprint()
    }

    /// Makes room for mending the whole field.
    pub(super) fn reserve(&mut self) {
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

    /// Each neighbour that a unit can step to, with the step's number and its cost.
    #[inline]
    fn steps(&self, cell: Cell) -> impl Iterator<Item = (usize, Cell, f64)> + '_ {
        let unit = self.grid.footprint(self.settings.size);
        let (steps, here) =
            if unit.fits(cell) { (unit.steps(cell), unit.cost(cell)) } else { (0, 0.0) };
        let plain = self.grid.costs.is_plain();
        ones(steps.into()).map(move |step| {
            let (next, length) = (neighbour(cell, step), step_length(step));
            let priced = || astar::step_cost(length, here, unit.cost(next), 0.0);
            (step, next, if plain { length } else { priced() })
        })
    }

    /// The neighbour through which a goal is cheapest, after that cost; of equals, the nearer to it.
    #[inline]
    fn best_step(&self, cell: Cell) -> Option<(f64, Cell)> {
        let mut best = None::<(f64, Cell)>;
        for (_, next, cost) in self.steps(cell) {
            let through = self.at(next) + cost;
            if best.is_none_or(|best| through <= best.0) {
                best = Some((through, next));
            }
        }
        best
    }
}
