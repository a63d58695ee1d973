//! A perspective camera that looks down on the thief from the south.

use macroquad::prelude::*;
use shell::{egui, input};

use crate::sim::Point;
use crate::sim::building::{Area, Building, Material, floor_of};

/// The direction from the focus to the eye. It is steep, so that walls hide little of the floor.
const BACKWARDS: Vec3 = vec3(0.0, 0.83, 0.56);
const FIELD_OF_VIEW: f32 = 0.62;

/// A simulation's point or vector as macroquad's.
pub fn xyz(value: impl Into<[f32; 3]>) -> Vec3 {
    value.into().into()
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub focus: Vec3,
    pub distance: f32,
}

struct Pass {
    matrix: Mat4,
    tests_depth: bool,
}

impl macroquad::camera::Camera for Pass {
    fn matrix(&self) -> Mat4 {
        self.matrix
    }

    fn depth_enabled(&self) -> bool {
        self.tests_depth
    }

    fn render_pass(&self) -> Option<RenderPass> {
        None
    }

    fn viewport(&self) -> Option<(i32, i32, i32, i32)> {
        None
    }
}

fn aspect() -> f32 {
    screen_width().max(1.0) / screen_height().max(1.0)
}

impl Camera {
    pub fn new(focus: Vec3) -> Self {
        Self { focus, distance: 27.0 }
    }

    /// Eases towards the thief, and keeps the building in the middle of the window.
    pub fn follow(&mut self, thief: Vec3, building: &Building, seconds: f32) {
        let [width, depth] = building.size;
        let margin = (vec2(0.24 * aspect(), 0.24) * self.distance).min(vec2(width, depth) / 2.0);
        let x = thief.x.clamp(margin.x, width - margin.x);
        let z = thief.z.clamp(margin.y, depth - margin.y);
        self.focus = self.focus.lerp(vec3(x, thief.y, z), (seconds * 5.0).min(1.0));
    }

    pub fn zoom_by_wheel(&mut self) {
        self.distance = (self.distance * libm::powf(0.9, input::wheel())).clamp(14.0, 60.0);
    }

    fn matrix(&self) -> Mat4 {
        let eye = self.focus + BACKWARDS * self.distance;
        Mat4::perspective_rh_gl(FIELD_OF_VIEW, aspect(), 5.0, 120.0)
            * Mat4::look_at_rh(eye, self.focus, Vec3::Y)
    }

    /// Makes macroquad draw in metres. Without the depth test, later shapes cover earlier ones.
    pub fn activate(&self, tests_depth: bool) {
        set_camera(&Pass { matrix: self.matrix(), tests_depth });
    }

    /// A part of the plan that holds everything in view.
    pub fn visible(&self) -> Area {
        let half = vec2(0.45 * aspect(), 0.55) * self.distance + 3.0;
        let centre = self.focus.xz();
        Area { min: (centre - half).into(), max: (centre + half).into() }
    }

    /// Where a point is, for an egui painter.
    pub fn to_screen(self, point: Vec3) -> egui::Pos2 {
        let clip = self.matrix().project_point3(point);
        egui::pos2((1.0 + clip.x) * screen_width() / 2.0, (1.0 - clip.y) * screen_height() / 2.0)
    }

    /// The point of a floor or a step that is under the mouse, when the storeys above are cut away.
    pub fn pointer(&self, building: &Building, storey: usize) -> Point {
        let (x, y) = mouse_position();
        let clip =
            vec2(2.0 * x / screen_width().max(1.0) - 1.0, 1.0 - 2.0 * y / screen_height().max(1.0));
        let inverse = self.matrix().inverse();
        let [near, far] = [-1.0, 1.0].map(|depth| inverse.project_point3(clip.extend(depth)));
        let at_height =
            |y: f32| Point::from(near.lerp(far, (y - near.y) / (far.y - near.y)).to_array());
        let mut highest: Option<Point> = None;
        for block in building.blocks.iter().filter(|block| block.storey <= storey) {
            let hit = at_height(block.heights[1]);
            // The margin covers the risers between steps.
            if matches!(block.material, Material::Floor(_) | Material::Step)
                && block.area.grown(0.1).contains(hit)
                && highest.is_none_or(|best| hit.y > best.y)
            {
                highest = Some(hit);
            }
        }
        highest.unwrap_or_else(|| at_height(floor_of(storey)))
    }
}
