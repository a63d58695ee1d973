//! A camera over a world whose y runs down the screen.

use macroquad::prelude::*;

use crate::{egui, input};

/// One notch of the wheel multiplies the height in view by this.
const ZOOM_PER_NOTCH: f32 = 0.9;

/// A simulation's point or vector as macroquad's, to which nalgebra does not convert.
pub fn xy(value: impl Into<[f32; 2]>) -> Vec2 {
    value.into().into()
}

/// What part of the world the window shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The world point in the middle of the window.
    pub centre: Vec2,
    /// The world units from the top of the window to the bottom.
    pub height: f32,
}

impl Camera {
    /// Screen points to a world unit.
    pub fn scale(&self) -> f32 {
        screen_height().max(1.0) / self.height
    }

    /// The part of the world that is in view.
    pub fn visible(&self) -> Rect {
        let size = vec2(screen_width().max(1.0) / self.scale(), self.height);
        Rect::new(self.centre.x - size.x / 2.0, self.centre.y - size.y / 2.0, size.x, size.y)
    }

    /// Whether anything within `margin` of a point could be in view.
    pub fn sees(&self, point: impl Into<[f32; 2]>, margin: f32) -> bool {
        let gap = (Vec2::from(point.into()) - self.centre).abs() - self.visible().size() / 2.0;
        gap.max_element() <= margin
    }

    /// Makes macroquad draw in world units.
    pub fn activate(&self) {
        set_camera(&Camera2D {
            target: self.centre,
            zoom: 2.0 / self.visible().size(),
            ..Camera2D::default()
        });
    }

    /// Where a world point is, for an egui painter.
    pub fn to_screen(&self, point: impl Into<[f32; 2]>) -> egui::Pos2 {
        ((Vec2::from(point.into()) - self.visible().point()) * self.scale()).to_array().into()
    }

    /// The world point under the mouse.
    pub fn pointer(&self) -> Vec2 {
        self.visible().point() + Vec2::from(mouse_position()) / self.scale()
    }

    /// Zooms by as much as the wheel has turned, keeping the height from `least` to `most`.
    pub fn zoom_by_wheel(&mut self, least: f32, most: f32) {
        let notches = input::wheel();
        if notches != 0.0 {
            self.height = (self.height * libm::powf(ZOOM_PER_NOTCH, notches)).clamp(least, most);
        }
    }
}
