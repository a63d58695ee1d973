//! The ratios as a bar chart.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const WIN: RGBColor = RGBColor(0, 114, 178);
const LOSS: RGBColor = RGBColor(213, 94, 0);

/// The text of an SVG file with a bar for each label and ratio. Bars begin at 1, on a log scale.
pub fn bars(rows: &[(String, f64)]) -> Result<String> {
    let (mut svg, count) = (String::new(), rows.len() as f64);
    let low = rows.iter().fold(1.0, |low, row| row.1.min(low)) / 2.0;
    let high = rows.iter().fold(1.0, |high, row| row.1.max(high)) * 3.0;
    let text = |side| TextStyle::from(("sans-serif", 17)).pos(Pos::new(side, VPos::Center));
    {
        let size = (860, 70 + 26 * rows.len() as u32);
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        let mut plot = ChartBuilder::on(&area)
            .margin(12)
            .margin_left(330)
            .x_label_area_size(46)
            .build_cartesian_2d((low..high).log_scale(), 0.0..count)?;
        let mut mesh = plot.configure_mesh();
        mesh.x_desc("The peer's time ÷ ours").x_label_formatter(&|ratio| format!("{ratio}×"));
        mesh.label_style(("sans-serif", 17)).disable_y_mesh().max_light_lines(0).draw()?;
        let bars = plot.plotting_area();
        for (index, (label, ratio)) in rows.iter().enumerate() {
            let y = count - index as f64 - 0.5;
            let colour = if *ratio >= 1.0 { WIN } else { LOSS };
            bars.draw(&Rectangle::new([(1.0, y + 0.35), (*ratio, y - 0.35)], colour.filled()))?;
            let digits = usize::from(*ratio < 10.0) + usize::from(*ratio < 1.0);
            let figure = format!("{ratio:.digits$}×");
            bars.draw(&Text::new(figure, (ratio.max(1.0) * 1.1, y), text(HPos::Left)))?;
            bars.draw(&Text::new(label.as_str(), (low, y), text(HPos::Right)))?;
        }
        area.present()?;
    }
    Ok(svg)
}
