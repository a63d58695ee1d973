//! Which steps a unit may take, and how long they are.

use super::Cell;

/// √2 to 32 binary places. Sums of it are exact, so routes of equal length tie exactly.
pub(super) const DIAGONAL: f64 = 6_074_001_000.0 / 4_294_967_296.0;

/// The steps by number: four straight ones, then the diagonal between each and the next.
pub(super) const STEPS: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// The number that stands for no step.
pub(super) const NO_STEP: usize = 8;

/// After each of [`STEPS`], a bit for each step that does not lead back to the last cell or to one
/// that is a straight step from it. No cost can make those three worth taking.
pub(super) const NOT_BACKWARD: [u8; 9] = [0x9b, 0x37, 0x6e, 0xcd, 0xb3, 0x76, 0xec, 0xd9, 0xff];

/// The move rule. A diagonal step passes between two *side cells*, and the rules differ in how many
/// of them must be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Moves {
    /// No diagonals.
    Four,
    /// Diagonals need both side cells, so a path never touches a wall's corner.
    #[default]
    Eight,
    /// Diagonals need one side cell, so a path may brush a corner.
    EightCutting,
    /// Diagonals need no side cell, so a path may slip between two walls that meet at a corner.
    EightSqueezing,
}

/// For each rule and each 3 × 3 patch of open cells, the steps allowed from its centre.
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

    /// A bit for each of [`STEPS`] that is allowed in `patch`, whose nine bits go row by row.
    #[inline]
    pub(super) fn allowed(self, patch: usize) -> u8 {
        ALLOWED[self as usize][patch & 511]
    }

    const fn table(self) -> [u8; 512] {
        const fn open(patch: usize, dx: i32, dy: i32) -> bool {
            patch >> (4 + dx + 3 * dy) & 1 == 1
        }
        let steps = if matches!(self, Self::Four) { 4 } else { 8 };
        let mut table = [0; 512];
        let mut entry = 0;
        while entry < 512 * steps {
            let (patch, step) = (entry / steps, entry % steps);
            let [dx, dy] = STEPS[step];
            let passes = step < 4 || self.passes_between(open(patch, dx, 0), open(patch, 0, dy));
            table[patch] |= ((passes && open(patch, dx, dy)) as u8) << step;
            entry += 1;
        }
        table
    }

    /// The length of the shortest walk across open ground, given the gap on each axis.
    #[inline]
    pub(super) fn span(self, dx: i32, dy: i32) -> f64 {
        let extra = if self == Self::Four { 1.0 } else { DIAGONAL - 1.0 };
        f64::from(dx.max(dy)) + extra * f64::from(dx.min(dy))
    }

    /// The length of the shortest walk between two cells of a map across open ground.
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

/// The one of [`STEPS`] that leads from one cell toward another, or [`NO_STEP`] if they are the same.
#[inline]
pub(super) fn step_between(from: Cell, to: Cell) -> usize {
    let gap = (to - from).map(i32::signum);
    [6, 3, 7, 2, NO_STEP, 0, 5, 1, 4][(4 + gap.x + 3 * gap.y) as usize]
}

/// The length of one of [`STEPS`].
#[inline]
pub(super) fn step_length(step: usize) -> f64 {
    [1.0, DIAGONAL][step >> 2 & 1]
}

/// The numbers of the bits that are set, lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
