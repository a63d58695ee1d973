//! The panes, boxes and arrows of which the diagrams are made.

use shell::egui::epaint::QuadraticBezierShape;
use shell::egui::text::{LayoutJob, TextWrapping};
use shell::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, vec2,
};

use crate::{CARD, colours};

pub const TEXT: Color32 = CARD.palette.text;
/// For whatever is not in play.
pub const DIM: Color32 = shell::theme::rgb(0x66758a);
/// The height of a line of text.
pub const LINE: f32 = 16.0;

/// A titled part of the stage.
pub struct Pane {
    pub painter: Painter,
    /// The room that is left.
    pub rect: Rect,
}

impl Pane {
    pub fn new(ui: &Ui, rect: Rect, title: &str) -> Self {
        let (painter, mut inner) = (ui.painter_at(rect), rect.shrink(10.0));
        painter.rect_filled(rect, 6, colours::GROUND);
        painter.text(inner.min, Align2::LEFT_TOP, title, shell::theme::bold_font(14.0), TEXT);
        inner.min.y += 24.0;
        Self { painter, rect: inner }
    }

    /// One line of text, cut short if it would pass the pane's right edge.
    pub fn text(&self, place: Pos2, align: Align2, text: impl ToString, colour: Color32) {
        let mut job =
            LayoutJob::simple_singleline(text.to_string(), FontId::proportional(12.0), colour);
        let room = (self.rect.right() - place.x) / (1.0 - align.x().to_factor()).max(0.5);
        job.wrap = TextWrapping::truncate_at_width(room.max(60.0));
        let galley = self.painter.layout_job(job);
        self.painter.galley(align.anchor_size(place, galley.size()).min, galley, colour);
    }

    /// Takes `count` lines off the bottom, and writes as many of `lines` as fit there.
    pub fn footer(&mut self, count: usize, lines: impl IntoIterator<Item = (String, Color32)>) {
        self.rect.max.y -= LINE * count as f32;
        for (row, (text, colour)) in lines.into_iter().take(count).enumerate() {
            let place = self.rect.left_bottom() + vec2(0.0, 4.0 + LINE * row as f32);
            self.text(place, Align2::LEFT_TOP, text, colour);
        }
    }

    /// An outline, tinted inside by `fill` from 0 to 1.
    pub fn frame(&self, rect: Rect, colour: Color32, fill: f32) {
        let inside = colours::GROUND.lerp_to_gamma(colour, fill);
        self.painter.rect(rect, 5, inside, (1.5, colour), StrokeKind::Inside);
    }

    /// An arrow from the edge of one box to the edge of another. It keeps to its own side, so that
    /// the one coming back does not hide it.
    pub fn arrow(&self, from: Rect, to: Rect, stroke: impl Into<Stroke>) {
        let (stroke, way) = (stroke.into(), (to.center() - from.center()).normalized());
        if from.intersects(to) {
            return;
        }
        let reach = |rect: Rect| (rect.size() / 2.0 / way.abs()).min_elem() + 2.0;
        let side = way.rot90() * 9.0;
        let (tail, tip) =
            (from.center() + way * reach(from) + side, to.center() - way * reach(to) + side);
        let bend = tail.lerp(tip, 0.5) + side * tail.distance(tip) / 90.0;
        let head = (tip - bend).normalized() * (6.0 + stroke.width);
        let points = [tail, bend, tip - head * 0.8];
        self.painter.add(QuadraticBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            stroke,
        ));
        let corners = vec![tip, tip - head + head.rot90() * 0.6, tip - head - head.rot90() * 0.6];
        self.painter.add(Shape::convex_polygon(corners, stroke.color, Stroke::NONE));
    }
}
