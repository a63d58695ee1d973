//! The fitness plot, the grid of elites, and the landings.

use ai_genetic::Statistics;
use egui_plot::{Legend, Line, Plot};
use shell::egui::{self, Align2, Color32, FontId, Rect, Shape, TextureHandle, Ui, vec2};

use super::lander::{Flight, LONGEST, STEP};
use super::{Cast, SIDE};
use crate::canvas::Canvas;
use crate::colours;

pub fn fitness(ui: &mut Ui, statistics: &[Statistics]) {
    let line = |name, colour, figure: fn(&Statistics) -> f64| {
        let points = statistics.iter().map(|row| [row.generation as f64, figure(row)]);
        Line::new(name, Vec::from_iter(points)).color(colour).width(2.0)
    };
    let plot = Plot::new("fitness")
        .legend(Legend::default())
        .include_x(1.0)
        .include_x(10.0)
        .include_y(0.0);
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).show(ui, |plot| {
        plot.line(line("mean", colours::BLUE, |row| row.mean));
        plot.line(line("best", colours::GOLD, |row| row.best));
    });
}

/// Draws the grid with a ring on the `chosen` cell, and gives the cell that is held.
pub fn grid(
    ui: &mut Ui,
    texture: &mut Option<TextureHandle>,
    cast: &Cast,
    chosen: Option<[u32; 2]>,
) -> Option<[u32; 2]> {
    let side = SIDE as f32;
    let canvas = Canvas::new(ui, Rect::from_x_y_ranges(0.0..=side, 0.0..=side));
    let mut pixels = vec![colours::GROUND; (SIDE * SIDE) as usize];
    for ([x, y], elite) in cast.elites() {
        pixels[((SIDE - 1 - y) * SIDE + x) as usize] =
            colours::heat(1.0 - elite.score as f32 / 40.0);
    }
    canvas.picture(texture, [SIDE as usize; 2], pixels);
    if let Some([x, y]) = chosen {
        let centre = canvas.at([x as f32 + 0.5, side - y as f32 - 0.5]);
        canvas.painter.circle(centre, 5.0, colours::GREEN, (2.0, Color32::BLACK));
    }
    canvas.held().map(|[x, y]| [x, side - y].map(|place| (place as u32).min(SIDE - 1)))
}

/// Each flight's height over time, with a lander that replays it.
pub fn landings(ui: &mut Ui, flights: &[(&str, Color32, Flight)], clock: f32) {
    let (area, painter) =
        ui.allocate_painter(ui.available_size().max(vec2(1.0, 1.0)), egui::Sense::hover());
    painter.rect_filled(area.rect, 0, colours::GROUND);
    let sky = area.rect.shrink2(vec2(24.0, 14.0));
    let at = |step: usize, height: f32| {
        sky.lerp_inside(vec2(step as f32 * STEP / LONGEST, 1.0 - height / 105.0))
    };
    painter.hline(area.rect.x_range(), sky.bottom(), (2.0, Color32::GRAY));
    for (row, (name, colour, flight)) in flights.iter().enumerate() {
        let path = flight.track.iter().enumerate().map(|(step, point)| at(step, point[0]));
        painter.line(path.collect(), (2.0, *colour));
        let step = ((clock / STEP) as usize).min(flight.track.len().saturating_sub(1));
        if let Some(&[height, thrust]) = flight.track.get(step) {
            let foot = at(step, height);
            let spike = |half: f32, tip: f32, colour| {
                let corners = [vec2(-half, 0.0), vec2(0.0, tip), vec2(half, 0.0)];
                Shape::convex_polygon(
                    corners.map(|corner| foot + corner).into(),
                    colour,
                    egui::Stroke::NONE,
                )
            };
            let burn = if step + 1 < flight.track.len() { thrust } else { 0.0 };
            painter.extend([spike(4.0, 26.0 * burn, Color32::ORANGE), spike(9.0, -18.0, *colour)]);
        }
        let text = match flight.seconds() < LONGEST {
            true => {
                format!("{name}: down in {:.1} s, at {:.1} m/s", flight.seconds(), flight.impact)
            }
            false => format!("{name}: still in the air"),
        };
        let corner = sky.right_top() + vec2(0.0, 18.0 * row as f32);
        painter.text(corner, Align2::RIGHT_TOP, text, FontId::proportional(14.0), *colour);
    }
}
