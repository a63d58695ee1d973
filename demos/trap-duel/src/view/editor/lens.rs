//! Zooming and scrolling in the editor.

use macroquad::prelude::{KeyCode, Vec2, get_frame_time, vec2};
use shell::egui::{self, PointerButton, Response, Ui};
use shell::{Camera, input};

use crate::sim::Map;
use crate::view::world::{self, LARGEST_TILE};

/// One notch of the wheel multiplies the size of a tile by this.
const ZOOM_PER_NOTCH: f32 = 1.15;
const NOTCHES_PER_CLICK: f32 = 3.0;
/// How fast the arrow keys scroll, in points a second.
const SCROLL_SPEED: f32 = 700.0;

/// Which part of the map the editor shows.
pub struct Lens {
    /// The part of the window that the panels leave free.
    room: egui::Rect,
    /// The least size of a tile, in points. While the whole map fits at this size, it is fitted.
    tile: f32,
    /// The map point in the middle of the room.
    focus: Vec2,
}

impl Default for Lens {
    fn default() -> Self {
        let room = egui::Rect::from_min_size(egui::Pos2::ZERO, [800.0, 600.0].into());
        Self { room, tile: 1.0, focus: Vec2::ZERO }
    }
}

impl Lens {
    pub fn camera(&self, map: &Map) -> Camera {
        world::fit(map, self.room, self.focus, self.tile)
    }

    pub fn buttons(&mut self, map: &Map, ui: &mut Ui) {
        ui.label("Zoom");
        for (label, notches) in [("−", -NOTCHES_PER_CLICK), ("+", NOTCHES_PER_CLICK)] {
            if ui.button(label).clicked() {
                self.zoom(map, notches, self.room.center());
            }
        }
        if ui.button("Fit").clicked() {
            self.tile = 1.0;
        }
    }

    /// Follows the wheel, the keys and the middle button. `canvas` covers the free part of the window.
    pub fn update(&mut self, map: &Map, canvas: &Response) {
        self.room = canvas.rect.shrink(8.0);
        if let Some(pointer) = canvas.hover_pos() {
            self.zoom(map, input::wheel(), pointer);
        }
        let keys = |key: fn(KeyCode) -> bool, [less, more]: [KeyCode; 2]| {
            f32::from(key(more)) - f32::from(key(less))
        };
        let clicks = keys(input::pressed, [KeyCode::Minus, KeyCode::Equal]);
        self.zoom(map, clicks * NOTCHES_PER_CLICK, self.room.center());
        let arrows = vec2(
            keys(input::held, [KeyCode::Left, KeyCode::Right]),
            keys(input::held, [KeyCode::Up, KeyCode::Down]),
        );
        let mut scroll = arrows * SCROLL_SPEED * get_frame_time().min(0.1);
        if canvas.dragged_by(PointerButton::Middle) {
            scroll -= vec2(canvas.drag_delta().x, canvas.drag_delta().y);
        }
        // Starting from what is really shown keeps the focus from drifting beyond the map's edge.
        self.focus = self.point_at(map, self.room.center()) + scroll / self.camera(map).scale();
    }

    /// Zooms so that the map point under `anchor` stays there.
    fn zoom(&mut self, map: &Map, notches: f32, anchor: egui::Pos2) {
        if notches == 0.0 {
            return;
        }
        let point = self.point_at(map, anchor);
        let tile = self.camera(map).scale() * libm::powf(ZOOM_PER_NOTCH, notches);
        self.tile = tile.clamp(1.0, LARGEST_TILE);
        let offset = anchor - self.room.center();
        self.focus = point - vec2(offset.x, offset.y) / self.tile;
    }

    fn point_at(&self, map: &Map, place: egui::Pos2) -> Vec2 {
        let camera = self.camera(map);
        camera.visible().point() + vec2(place.x, place.y) / camera.scale()
    }
}
