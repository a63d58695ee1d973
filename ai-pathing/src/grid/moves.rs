//! Grid connectivity: which steps a unit can take, and how long they are.

use super::Cell;

/// √2 rounded to 32 binary places. Sums of it are exact, so paths of equal length tie exactly.
pub(super) const DIAGONAL: f64 = 6_074_001_000.0 / 4_294_967_296.0;

/// The steps by number: four straight ones, and then the diagonal between each and the next. Sets
/// of steps are bit masks in this order. With y pointing down:
///
/// ```text
/// 6 3 7
/// 2 . 0
/// 5 1 4
/// ```
pub(super) const STEPS: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// The number that stands for no step.
pub(super) const NO_STEP: usize = 8;

/// For each incoming step, the steps that are worth trying on any terrain.
///
/// Three are left out: the one back to the parent, and the two to cells that are one straight step
/// from the parent. The parent always reaches those more cheaply itself.
pub(super) const NOT_BACKWARD: [u8; NO_STEP + 1] = {
    let mut table = [u8::MAX; NO_STEP + 1];
    let mut index = 0;
    while index < 8 * 8 {
        let incoming = index / 8;
        let step = index % 8;
        let from_parent_x = STEPS[incoming][0] + STEPS[step][0];
        let from_parent_y = STEPS[incoming][1] + STEPS[step][1];
        if from_parent_x.abs() + from_parent_y.abs() <= 1 {
            table[incoming] &= !(1 << step);
        }
        index += 1;
    }
    table
};

/// The move rule: 4-connected or 8-connected, and whether corners may be cut.
///
/// A diagonal step passes between two *side cells*. The rules differ in how many of those must be
/// open.
///
/// ```
/// use ai_pathing::grid::{Grid, Moves, Search};
///
/// let grid = Grid::new(5, 5)?.with_moves(Moves::Four);
/// let mut search = Search::new();
/// assert_eq!(grid.find_path([0, 0], [4, 4], &mut search).found().unwrap().cost, 8.0);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("connectivity", "diagonal", "corner cutting"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Moves {
    /// No diagonal steps.
    Four,
    /// A diagonal step needs both side cells, so a path never cuts a corner. This is the default,
    /// and the only rule that jump point search supports.
    #[default]
    Eight,
    /// A diagonal step needs one side cell, so a path may cut a corner.
    EightCutting,
    /// A diagonal step needs no side cell, so a path may pass between two walls that meet at a
    /// corner.
    EightSqueezing,
}

/// For each rule and each 3 × 3 pattern of open cells, the steps that are allowed from its centre.
/// One lookup replaces up to sixteen tests.
static ALLOWED: [[u8; 512]; 4] = [
    Moves::Four.table(),
    Moves::Eight.table(),
    Moves::EightCutting.table(),
    Moves::EightSqueezing.table(),
];

impl Moves {
    /// Whether a line may pass exactly between two side cells.
    pub(super) const fn passes_between(self, one_open: bool, other_open: bool) -> bool {
        match self {
            Self::Four | Self::Eight => one_open && other_open,
            Self::EightCutting => one_open || other_open,
            Self::EightSqueezing => true,
        }
    }

    /// A bit for each of [`STEPS`] that is allowed in a 3 × 3 neighbourhood, whose nine bits go row
    /// by row.
    #[inline]
    pub(super) fn allowed(self, neighbourhood: usize) -> u8 {
        ALLOWED[self as usize][neighbourhood & 511]
    }

    const fn table(self) -> [u8; 512] {
        const fn open(neighbourhood: usize, dx: i32, dy: i32) -> bool {
            neighbourhood >> (4 + dx + 3 * dy) & 1 == 1
        }
        let steps = if matches!(self, Self::Four) { 4 } else { 8 };
        let mut table = [0; 512];
        let mut entry = 0;
        while entry < 512 * steps {
            let neighbourhood = entry / steps;
            let step = entry % steps;
            let [dx, dy] = STEPS[step];
            let passes = step < 4
                || self.passes_between(open(neighbourhood, dx, 0), open(neighbourhood, 0, dy));
            table[neighbourhood] |= ((passes && open(neighbourhood, dx, dy)) as u8) << step;
            entry += 1;
        }
        table
    }

    /// The octile distance (Manhattan under [`Moves::Four`]), given the absolute offset on each
    /// axis.
    #[inline]
    pub(super) fn span(self, dx: i32, dy: i32) -> f64 {
        let extra = if self == Self::Four { 1.0 } else { DIAGONAL - 1.0 };
        f64::from(dx.max(dy)) + extra * f64::from(dx.min(dy))
    }

    /// The length of the shortest path between two cells if there were no walls.
    #[inline]
    pub(super) fn distance(self, a: Cell, b: Cell) -> f64 {
        self.span((a.x - b.x).abs(), (a.y - b.y).abs())
    }
}

/// The cell that one of [`STEPS`] leads to.
#[inline]
pub(super) fn neighbour(cell: Cell, step: usize) -> Cell {
    Cell::new(cell.x + STEPS[step % 8][0], cell.y + STEPS[step % 8][1])
}

/// The one of [`STEPS`] that leads from one cell toward another, or [`NO_STEP`] if they are the
/// same.
#[inline]
pub(super) fn step_between(from: Cell, to: Cell) -> usize {
    let gap = (to - from).map(i32::signum);
    // The diagram at `STEPS`, row by row.
    [6, 3, 7, 2, NO_STEP, 0, 5, 1, 4][(4 + gap.x + 3 * gap.y) as usize]
}

/// The length of one of [`STEPS`].
#[inline]
pub(super) fn step_length(step: usize) -> f64 {
    [1.0, DIAGONAL][step >> 2 & 1]
}

/// The indices of the set bits, lowest first.
#[inline]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
