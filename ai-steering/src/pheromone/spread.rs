//! One pass of diffusion.

/// Differences below this do not flow, which keeps the far tail out of slow subnormal numbers.
const FAINTEST: f32 = 1e-30;

/// Moves `rate` of each difference between open cells that share a side. What one cell loses the
/// other gains, and equal cells exchange exactly nothing. A rate under a quarter is stable.
pub(super) fn spread(values: &[f32], open: &[f32], width: usize, rate: f32, out: &mut [f32]) {
    let height = values.len() / width;
    for (y, out) in out.chunks_exact_mut(width).enumerate() {
        // Past an edge a cell is its own neighbour.
        let rows = [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| y * width);
        let [below, here, above] = rows.map(|start| &values[start..start + width]);
        let [open_below, open_here, open_above] = rows.map(|start| &open[start..start + width]);
        let cell = |left: usize, x: usize, right: usize| {
            let from = |value: f32, open: f32| (value - here[x]) * open;
            let along = from(here[left], open_here[left]) + from(here[right], open_here[right]);
            let flow = along + (from(below[x], open_below[x]) + from(above[x], open_above[x]));
            here[x] + if flow.abs() < FAINTEST { 0.0 } else { flow } * rate * open_here[x]
        };
        for (x, out) in out.iter_mut().enumerate().take(width - 1).skip(1) {
            *out = cell(x - 1, x, x + 1);
        }
        out[0] = cell(0, 0, 1.min(width - 1));
        out[width - 1] = cell(width.saturating_sub(2), width - 1, width - 1);
    }
}
