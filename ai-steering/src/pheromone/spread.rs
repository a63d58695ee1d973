//! Diffusion on a grid with walls.
//!
//! An ordinary step uses the explicit forward-time, centred-space scheme, in as many passes as it
//! needs to be stable. A very long step uses backward Euler along one axis at a time (the locally
//! one-dimensional method of Yanenko, 1971), which is stable for any length of time.

/// Differences below this do not flow, which keeps the far tail out of slow subnormal numbers.
const FAINTEST: f32 = 1e-30;
/// The explicit scheme is stable below a rate of a quarter.
const MAX_RATE: f32 = 0.2;
/// Past this many explicit passes, the implicit ones are cheaper.
const MAX_EXPLICIT_PASSES: f32 = 4096.0;
/// Each implicit pass takes scent round one corner. More passes also give a truer bell curve.
const IMPLICIT_PASSES: usize = 128;

/// The cells of a field, row by row.
#[derive(Clone, Copy)]
pub(super) struct Floor<'a> {
    /// 1 for an open cell and 0 for a wall.
    pub open: &'a [f32],
    pub width: usize,
}

impl Floor<'_> {
    /// Diffuses `values`. `mixing` is the diffusion coefficient times the time, in square cells.
    #[inline(always)]
    pub fn diffuse(self, values: &mut Vec<f32>, spare: &mut Vec<f32>, mixing: f32) {
        let passes = (mixing / MAX_RATE).ceil();
        if passes > MAX_EXPLICIT_PASSES {
            return self.diffuse_implicitly(values, spare, mixing);
        }
        for _ in 0..passes as usize {
            self.explicit_pass(values, (mixing / passes).min(MAX_RATE), spare);
            std::mem::swap(values, spare);
        }
    }

    #[inline(always)]
    fn explicit_pass(self, values: &[f32], rate: f32, out: &mut [f32]) {
        let Self { open, width } = self;
        let count = values.len();
        // All but the first and last rows, as one run. With every slice cut to one length, the loop
        // has no bounds checks and compiles to SIMD. It is wrong at the ends of each row.
        if let Some(inner) = count.checked_sub(2 * width) {
            let strip = |start: usize| (&values[start..][..inner], &open[start..][..inner]);
            let here = strip(width);
            let [left, right] = [strip(width - 1), strip(width + 1)];
            let [below, above] = [strip(0), strip(2 * width)];
            for (x, out) in out[width..][..inner].iter_mut().enumerate() {
                let at =
                    |(values, open): (&[f32], &[f32])| Cell { value: values[x], open: open[x] };
                *out = at(here).exchange([at(left), at(right), at(below), at(above)], rate);
            }
        }
        // The cells round the edge. Past an edge a cell is its own neighbour, so nothing flows.
        for row in (0..count).step_by(width) {
            let below = row.saturating_sub(width);
            let above = (row + width).min(count - width);
            let last = width - 1;
            let stride = if below == row || above == row { 1 } else { last.max(1) };
            let mut x = 0;
            while x < width {
                let at = |cell: usize| Cell { value: values[cell], open: open[cell] };
                let [left, right] = [row + x.saturating_sub(1), row + last.min(x + 1)];
                let sides = [at(left), at(right), at(below + x), at(above + x)];
                out[row + x] = at(row + x).exchange(sides, rate);
                x += stride;
            }
        }
    }

    #[cold]
    fn diffuse_implicitly(self, values: &mut [f32], spare: &mut [f32], mixing: f32) {
        // This rate levels any row at once, and keeps the sums finite.
        let rate = f64::from(mixing).min(1e30) / IMPLICIT_PASSES as f64;
        let width = self.width;
        let count = values.len();
        for _ in 0..IMPLICIT_PASSES {
            for row in (0..count).step_by(width) {
                self.solve_line(row..row + width, values, spare, rate);
            }
            for column in 0..width {
                self.solve_line((column..count).step_by(width), values, spare, rate);
            }
        }
    }

    /// One backward Euler step along a line of cells, by the Thomas algorithm. It is arranged to
    /// have no subtraction, so no scent becomes negative and a huge rate loses no precision.
    fn solve_line(
        self,
        line: impl DoubleEndedIterator<Item = usize> + Clone,
        values: &mut [f32],
        shares: &mut [f32],
        rate: f64,
    ) {
        // Each cell's result is a part of its own, plus a share of the next cell's result.
        let mut capacity = 0.0;
        let mut mass = 0.0;
        let mut cells = line.clone().peekable();
        while let Some(cell) = cells.next() {
            let next_open = cells.peek().map_or(0.0, |&next| self.open[next]);
            let link = rate * f64::from(self.open[cell] * next_open);
            capacity += 1.0;
            mass += f64::from(values[cell]);
            let kept = 1.0 / (capacity + link);
            values[cell] = (mass * kept) as f32;
            // The complement of the share is stored, because the share can be too near 1 for f32.
            shares[cell] = (capacity * kept) as f32;
            capacity *= link * kept;
            mass *= link * kept;
        }
        let mut next = 0.0;
        for cell in line.rev() {
            next = f64::from(values[cell]) + (1.0 - f64::from(shares[cell])) * next;
            values[cell] = if next < f64::from(FAINTEST) { 0.0 } else { next as f32 };
        }
    }
}

#[derive(Clone, Copy)]
struct Cell {
    value: f32,
    open: f32,
}

impl Cell {
    /// The new value, when `rate` of each difference moves between open cells that share a side.
    /// What one cell loses the other gains, and equal cells exchange exactly nothing.
    #[inline(always)]
    fn exchange(self, [left, right, below, above]: [Self; 4], rate: f32) -> f32 {
        let inflow = |side: Self| (side.value - self.value) * side.open;
        let flow = (inflow(left) + inflow(right)) + (inflow(below) + inflow(above));
        self.value + if flow.abs() < FAINTEST { 0.0 } else { flow } * rate * self.open
    }
}
