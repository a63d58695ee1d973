//! Draws a [`Chart`] with plotters.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

use super::Chart;

/// Colours that stay apart for colour-blind readers.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

impl Chart {
    /// The text of an SVG file.
    pub fn to_svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, (800, 480)).into_drawing_area())?;
        Ok(svg)
    }

    fn draw(&self, area: &DrawingArea<SVGBackend<'_>, plotters::coord::Shift>) -> Result<()> {
        let font = |size: u32| ("sans-serif", size);
        area.fill(&WHITE)?;
        let mut plot = ChartBuilder::on(area)
            .caption(&self.title, font(24))
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(68)
            .build_cartesian_2d(self.span(0, 0.0), self.span(1, 0.08))?;
        let mut mesh = plot.configure_mesh();
        mesh.x_desc(&self.x_label).y_desc(&self.y_label).label_style(font(16));
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.1)).draw()?;
        for ((name, points), colour) in self.lines.iter().zip(COLOURS.iter().cycle()) {
            let style = colour.stroke_width(2);
            plot.draw_series(LineSeries::new(finite(points).map(|&[x, y]| (x, y)), style))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        let mut legend = plot.configure_series_labels();
        legend.label_font(font(16)).background_style(WHITE.mix(0.85)).draw()?;
        Ok(area.present()?)
    }

    /// What an axis must show, with a share to spare at each end.
    fn span(&self, axis: usize, spare: f64) -> Range<f64> {
        let values = || self.lines.iter().flat_map(|line| finite(&line.1)).map(|point| point[axis]);
        let low = values().reduce(f64::min).unwrap_or(0.0);
        let high = values().reduce(f64::max).unwrap_or(0.0);
        let margin = if high > low { (high - low) * spare } else { 1.0 };
        low - margin..high + margin
    }
}

fn finite(points: &[[f64; 2]]) -> impl Iterator<Item = &[f64; 2]> {
    points.iter().filter(|point| point.iter().all(|value| value.is_finite()))
}
