//! Line plots on a page.

use egui_plot::{GridInput, GridMark, Line, Plot};
use runner::Chart;
use shell::egui::{Color32, Ui};
use shell::theme;

/// Draws charts in rows that share the height that is left. `colour` takes the number of a chart and
/// of a line in it, and `unit` follows each value on the x axis.
pub fn grid(charts: &[Chart], unit: &str, ui: &mut Ui, colour: impl Fn(usize, usize) -> Color32) {
    let columns = if ui.available_width() > 800.0 { 3 } else { 2 };
    let rows = charts.len().div_ceil(columns).clamp(1, 3) as f32;
    let height = ((ui.clip_rect().bottom() - ui.cursor().top()) / rows - 38.0).clamp(110.0, 300.0);
    for (row, charts) in charts.chunks(columns).enumerate() {
        ui.columns(columns, |cells| {
            for (column, (ui, chart)) in cells.iter_mut().zip(charts).enumerate() {
                let number = row * columns + column;
                ui.label(theme::bold(&chart.title, 14.0));
                plot(number, unit, height).show(ui, |plot| {
                    for (line, (name, points)) in chart.lines.iter().enumerate() {
                        let finite = points.iter().copied().filter(|point| point[1].is_finite());
                        let points: Vec<_> = finite.collect();
                        plot.line(
                            Line::new(name, points).color(colour(number, line)).width(2.0f32),
                        );
                    }
                });
            }
        });
    }
}

fn plot(number: usize, unit: &str, height: f32) -> Plot<'_> {
    Plot::new(("chart", number))
        .height(height)
        .include_y(0.0)
        .include_y(1.0)
        .include_x(1.0)
        .grid_spacing(8.0..=1500.0)
        .x_grid_spacer(|input| marks(input, 5.0))
        .y_grid_spacer(|input| marks(input, 3.5))
        .y_axis_formatter(|mark, _| (mark.value as f32).to_string())
        .x_axis_formatter(move |mark, _| format!("{} {unit}", mark.value as f32))
        .y_axis_min_width(28.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
}

/// Round values that cut an axis into at most `parts`. The default marks come in powers of ten, which on a small
/// plot can leave room for no label but 0.
fn marks(input: GridInput, parts: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let least = (high - low) / parts;
    let power = libm::pow(10.0, libm::floor(libm::log10(least)));
    let mut steps = [1.0, 2.0, 5.0, 10.0].into_iter().map(|digit| digit * power);
    let Some(step_size) = steps.find(|&step| step >= least && step > 0.0) else {
        return Vec::new();
    };
    let counts = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    counts.map(|count| GridMark { value: count as f64 * step_size, step_size }).collect()
}
