//! Diffusion on a grid with walls.
//!
//! An ordinary step uses the explicit forward-time, centred-space scheme, in as many passes as it
//! needs to be stable. A very long step uses backward Euler along one axis at a time (the locally
//! one-dimensional method of Yanenko, 1971), which is stable for any length of time.

/// Smaller flows are flushed to zero, because subnormal numbers are slow.
const MIN_FLOW: f32 = 1e-30;
/// The explicit scheme is stable below a rate of a quarter.
const MAX_RATE: f32 = 0.2;
/// Past this many explicit passes, the implicit ones are cheaper.
const MAX_EXPLICIT_PASSES: f32 = 4096.0;
/// Each implicit pass carries pheromone around one corner. More passes also give a better Gaussian.
const IMPLICIT_PASSES: usize = 128;

/// The cells of a field, row by row.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    /// 1 for an open cell and 0 for a wall.
    pub open: &'a [f32],
    pub width: usize,
}

impl Grid<'_> {
    /// Diffuses `values`. `diffusion_number` is the diffusion coefficient × the time step ÷ the
    /// cell area.
    #[inline(always)]
    pub fn diffuse(self, values: &mut Vec<f32>, scratch: &mut Vec<f32>, diffusion_number: f32) {
        let passes = (diffusion_number / MAX_RATE).ceil();
        if passes > MAX_EXPLICIT_PASSES {
            return self.diffuse_implicitly(values, scratch, diffusion_number);
        }
        for _ in 0..passes as usize {
            self.explicit_pass(values, (diffusion_number / passes).min(MAX_RATE), scratch);
            std::mem::swap(values, scratch);
        }
    }

    #[inline(always)]
    fn explicit_pass(self, values: &[f32], rate: f32, out: &mut [f32]) {
        let Self { open, width } = self;
        let count = values.len();
        // Treat all but the first and last rows as one run. With every slice the same length, the
        // loop has no bounds checks and vectorises. The ends of each row are wrong, and are redone
        // below.
        if let Some(inner) = count.checked_sub(2 * width) {
            let strip = |start: usize| (&values[start..][..inner], &open[start..][..inner]);
            let here = strip(width);
            let left = strip(width - 1);
            let right = strip(width + 1);
            let below = strip(0);
            let above = strip(2 * width);
            for (x, out) in out[width..][..inner].iter_mut().enumerate() {
                let at =
                    |(values, open): (&[f32], &[f32])| Cell { value: values[x], open: open[x] };
                *out = at(here).exchange([at(left), at(right), at(below), at(above)], rate);
            }
        }
        // The border cells. A cell is its own neighbour beyond the border, so nothing flows out.
        for row in (0..count).step_by(width) {
            let below = row.saturating_sub(width);
            let above = (row + width).min(count - width);
            let last = width - 1;
            let stride = if below == row || above == row { 1 } else { last.max(1) };
            let mut x = 0;
            while x < width {
                let at = |cell: usize| Cell { value: values[cell], open: open[cell] };
                let left = row + x.saturating_sub(1);
                let right = row + last.min(x + 1);
                let sides = [at(left), at(right), at(below + x), at(above + x)];
                out[row + x] = at(row + x).exchange(sides, rate);
                x += stride;
            }
        }
    }

    #[cold]
    fn diffuse_implicitly(self, values: &mut [f32], scratch: &mut [f32], diffusion_number: f32) {
        // This rate levels any row at once, and keeps the sums finite.
        let rate = f64::from(diffusion_number).min(1e30) / IMPLICIT_PASSES as f64;
        let width = self.width;
        let count = values.len();
        for _ in 0..IMPLICIT_PASSES {
            for row in (0..count).step_by(width) {
                self.solve_line(row..row + width, values, scratch, rate);
            }
            for column in 0..width {
                self.solve_line((column..count).step_by(width), values, scratch, rate);
            }
        }
    }

    /// One backward Euler step along a line of cells, by the Thomas algorithm. It is arranged to
    /// avoid cancellation, so no concentration becomes negative and a huge rate loses no precision.
    fn solve_line(
        self,
        line: impl DoubleEndedIterator<Item = usize> + Clone,
        values: &mut [f32],
        complements: &mut [f32],
        rate: f64,
    ) {
        // Forward elimination: each cell's result is a constant plus a fraction of the next cell's.
        let mut capacity = 0.0;
        let mut mass = 0.0;
        let mut cells = line.clone().peekable();
        while let Some(cell) = cells.next() {
            let next_open = cells.peek().map_or(0.0, |&next| self.open[next]);
            let coupling = rate * f64::from(self.open[cell] * next_open);
            capacity += 1.0;
            mass += f64::from(values[cell]);
            let inverse_pivot = 1.0 / (capacity + coupling);
            values[cell] = (mass * inverse_pivot) as f32;
            // Store 1 − the fraction, because the fraction can be too close to 1 for `f32`.
            complements[cell] = (capacity * inverse_pivot) as f32;
            capacity *= coupling * inverse_pivot;
            mass *= coupling * inverse_pivot;
        }
        // Back substitution.
        let mut next = 0.0;
        for cell in line.rev() {
            next = f64::from(values[cell]) + (1.0 - f64::from(complements[cell])) * next;
            values[cell] = if next < f64::from(MIN_FLOW) { 0.0 } else { next as f32 };
        }
    }
}

#[derive(Clone, Copy)]
struct Cell {
    value: f32,
    open: f32,
}

impl Cell {
    /// The five-point stencil: `rate` of each difference flows between adjacent open cells. The
    /// total is conserved, and equal cells exchange exactly nothing.
    #[inline(always)]
    fn exchange(self, [left, right, below, above]: [Self; 4], rate: f32) -> f32 {
        let inflow = |side: Self| (side.value - self.value) * side.open;
        let flow = (inflow(left) + inflow(right)) + (inflow(below) + inflow(above));
        self.value + if flow.abs() < MIN_FLOW { 0.0 } else { flow } * rate * self.open
    }
}
