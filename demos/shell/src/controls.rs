//! What a strategy game's mouse does: scrolling the map, selecting with a box, and the minimap.

use macroquad::prelude::*;

use crate::{Camera, Frame, egui, input};

/// Points from the window's edge within which the pointer scrolls the map.
const EDGE: f32 = 6.0;
/// The same over a panel, where it is narrower to leave the panel's widgets alone.
const EDGE_OVER_PANEL: f32 = 3.0;
/// Points that the pointer must move for a click to become a drag.
const DRAG: f32 = 6.0;

impl Camera {
    /// Scrolls by the arrow keys, the window's edges and dragging with the middle button, and zooms
    /// by the wheel between the heights in `zoom`. The middle of the view stays within `world`.
    pub fn roam(&mut self, world: Rect, zoom: [f32; 2], frame: &Frame) {
        use KeyCode::{Down, Left, Right, Up};
        if !frame.in_play {
            return;
        }
        let held = |key: KeyCode| f32::from(input::held(key));
        let push = vec2(held(Right) - held(Left), held(Down) - held(Up)) + edge_push(frame);
        if frame.pointer_free {
            if is_mouse_button_down(MouseButton::Middle) {
                self.centre += mouse_delta_position() * self.visible().size() / 2.0;
            }
            let anchor = self.pointer();
            self.zoom_by_wheel(zoom[0], zoom[1]);
            self.centre += anchor - self.pointer();
        }
        self.centre += push * self.height * get_frame_time().min(0.1);
        self.centre = self.centre.clamp(world.point(), world.point() + world.size());
    }
}

/// The direction in which the pointer scrolls the map by resting at the window's edge.
fn edge_push(frame: &Frame) -> Vec2 {
    let mouse = Vec2::from(mouse_position());
    let window = vec2(screen_width(), screen_height());
    let edge = if frame.pointer_free { EDGE } else { EDGE_OVER_PANEL };
    let push = Vec2::from(mouse.cmpge(window - edge)) - Vec2::from(mouse.cmple(Vec2::splat(edge)));
    let dragging_widget = !frame.pointer_free && is_mouse_button_down(MouseButton::Left);
    if push == Vec2::ZERO || dragging_widget || !input::pointer_is_inside() {
        return Vec2::ZERO;
    }
    push
}

/// What the left button has picked, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    /// A click here.
    Point(Vec2),
    /// A box that was dragged out.
    Area(Rect),
}

/// Tells clicks of the left button from drags.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoxSelect {
    start: Option<Vec2>,
}

impl BoxSelect {
    /// Call once a frame. Gives the pick when the button comes up or the pointer leaves the window,
    /// if the button went down over the world.
    pub fn update(&mut self, camera: &Camera, frame: &Frame) -> Option<Pick> {
        if input::clicked(MouseButton::Left) {
            self.start = frame.pointer_free.then(|| camera.pointer());
        }
        if !frame.in_play {
            self.start = None;
        }
        if self.start.is_none()
            || is_mouse_button_down(MouseButton::Left) && input::pointer_is_inside()
        {
            return None;
        }
        let pick = self.pick(camera);
        self.start = None;
        pick
    }

    /// Draws the box that is being dragged, with the camera active.
    pub fn draw(&self, camera: &Camera, colour: Color) {
        if let Some(Pick::Area(Rect { x, y, w, h })) = self.pick(camera) {
            draw_rectangle(x, y, w, h, colour.with_alpha(0.12));
            draw_rectangle_lines(x, y, w, h, 3.0 / camera.scale(), colour);
        }
    }

    fn pick(&self, camera: &Camera) -> Option<Pick> {
        let (start, end) = (self.start?, camera.pointer());
        let (corner, size) = (start.min(end), (end - start).abs());
        Some(if size.max_element() * camera.scale() < DRAG {
            Pick::Point(start)
        } else {
            Pick::Area(Rect::new(corner.x, corner.y, size.x, size.y))
        })
    }
}

/// A small picture of the whole world, in a panel.
pub struct Minimap {
    /// Paints on it, in screen points.
    pub painter: egui::Painter,
    world: Rect,
    scale: f32,
}

impl std::fmt::Debug for Minimap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Minimap").field("world", &self.world).finish_non_exhaustive()
    }
}

impl Minimap {
    /// Shows `world` within `room` points, as `paint` draws it, with a frame round the camera's view.
    /// The left button moves the camera. Gives the world point of a right click.
    pub fn show(
        ui: &mut egui::Ui,
        world: Rect,
        room: [f32; 2],
        camera: &mut Camera,
        paint: impl FnOnce(&Self),
    ) -> Option<Vec2> {
        let scale = (Vec2::from(room) / world.size()).min_element();
        let size = (world.size() * scale).to_array().into();
        let (response, painter) = ui.allocate_painter(size, egui::Sense::click_and_drag());
        let map = Self { painter: painter.with_clip_rect(response.rect), world, scale };
        let pointer = response.interact_pointer_pos().map(|pointer| {
            let offset = response.rect.clamp(pointer) - response.rect.min;
            world.point() + vec2(offset.x, offset.y) / scale
        });
        if let Some(pointer) = pointer
            .filter(|_| response.clicked() || response.dragged_by(egui::PointerButton::Primary))
        {
            camera.centre = pointer;
        }
        paint(&map);
        let seen = camera.visible();
        let corners =
            [seen.point(), seen.point() + seen.size()].map(|corner| map.to_screen(corner));
        let stroke = egui::Stroke::new(1.0f32, ui.visuals().text_color());
        map.painter.rect_stroke(corners.into(), 0, stroke, egui::StrokeKind::Inside);
        pointer.filter(|_| response.secondary_clicked())
    }

    /// Where a world point is on the screen.
    pub fn to_screen(&self, point: impl Into<[f32; 2]>) -> egui::Pos2 {
        let offset = (Vec2::from(point.into()) - self.world.point()) * self.scale;
        self.painter.clip_rect().min + offset.to_array().into()
    }

    /// Fills the whole of it.
    pub fn fill(&self, colour: egui::Color32) {
        self.painter.rect_filled(self.painter.clip_rect(), 0, colour);
    }

    /// Paints a disc given in world units, never too small to see.
    pub fn dot(&self, centre: impl Into<[f32; 2]>, radius: f32, colour: egui::Color32) {
        self.painter.circle_filled(self.to_screen(centre), (radius * self.scale).max(1.5), colour);
    }
}
