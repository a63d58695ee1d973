//! A rectangle of some world, drawn as large as fits.

use shell::egui::{
    self, Color32, ColorImage, Painter, Pos2, Rect, Response, Sense, TextureHandle, Ui,
    emath::RectTransform,
};

use crate::colours;

/// A place to draw in world units, with y running down. It senses clicks and drags.
pub struct Canvas {
    pub painter: Painter,
    pub response: Response,
    to_screen: RectTransform,
}

impl Canvas {
    /// Takes the largest part of the space left in `ui` that has the shape of `world`.
    pub fn new(ui: &mut Ui, world: Rect) -> Self {
        let scale = (ui.available_size() / world.size()).min_elem().max(1e-6);
        let (response, painter) =
            ui.allocate_painter(world.size() * scale, Sense::click_and_drag());
        painter.rect_filled(response.rect, 0, colours::GROUND);
        Self { to_screen: RectTransform::from_to(world, response.rect), painter, response }
    }

    /// Where a world point is on the screen.
    pub fn at(&self, point: impl Into<[f32; 2]>) -> Pos2 {
        self.to_screen * Pos2::from(point.into())
    }

    /// The world point under the mouse, while a button that went down on the canvas is held.
    pub fn held(&self) -> Option<[f32; 2]> {
        self.response.interact_pointer_pos().map(|place| (self.to_screen.inverse() * place).into())
    }

    /// The world point under the mouse, while the mouse is over the canvas.
    pub fn hovered(&self) -> Option<[f32; 2]> {
        self.response.hover_pos().map(|place| (self.to_screen.inverse() * place).into())
    }

    /// Covers the canvas with a picture that is `size` pixels, row by row. `texture` keeps it alive.
    pub fn picture(
        &self,
        texture: &mut Option<TextureHandle>,
        size: [usize; 2],
        pixels: Vec<Color32>,
    ) {
        let (image, options) = (ColorImage { size, pixels }, egui::TextureOptions::NEAREST);
        let texture = texture.insert(self.painter.ctx().load_texture("picture", image, options));
        self.painter.image(
            texture.id(),
            self.response.rect,
            Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
            Color32::WHITE,
        );
    }
}
