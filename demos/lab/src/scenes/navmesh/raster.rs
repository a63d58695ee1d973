//! An orbit camera and a software depth buffer. egui has no depth test, and sorting a level's large
//! triangles by distance draws them wrongly. The buffer also gives the point under the mouse.

use ai_navmesh::nalgebra::Vector3;
use ai_navmesh::{Bounds, Point};
use ai_steering::vector::{at_angle, unit};
use shell::egui::{Color32, ColorImage, Pos2, Response, Vec2};

use crate::colours;

/// How far behind a surface a marking can be and still show, in world units. The mesh only
/// approximates stairs and bumps.
const DEPTH_BIAS: f32 = 0.5;

/// An orthographic camera that orbits a point.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Camera {
    focus: Point,
    yaw: f32,
    pitch: f32,
    /// The length of the level's diagonal.
    extent: f32,
    /// 1 shows the whole level.
    pub zoom: f32,
    /// Nothing above this height is drawn.
    pub cutaway: f32,
}

impl Camera {
    /// A camera that shows all of `bounds`.
    pub fn around(Bounds { min, max }: Bounds) -> Self {
        let extent = (max - min).norm().max(1.0);
        let focus = min + (max - min) * 0.5;
        Self { focus, yaw: 0.35, pitch: 0.7, extent, zoom: 1.0, cutaway: max.y + 1.0 }
    }

    /// The directions right, up and towards the viewer.
    fn axes(&self) -> [Vector3<f32>; 3] {
        let yaw = at_angle(self.yaw);
        let pitch = at_angle(self.pitch);
        let right = Vector3::new(yaw.x, 0.0, -yaw.y);
        let toward = Vector3::new(yaw.y * pitch.x, pitch.y, yaw.x * pitch.x);
        [right, toward.cross(&right), toward]
    }

    /// The length on the screen of one world unit, in a view of this size.
    pub fn scale(&self, view: Vec2) -> f32 {
        self.zoom * view.x.min(1.5 * view.y) / self.extent
    }

    /// Orbits on a drag, pans on a drag with another button, and zooms on the wheel.
    pub fn follow(&mut self, response: &Response) {
        let drag = response.drag_delta();
        if response.dragged_by(shell::egui::PointerButton::Primary) {
            self.yaw -= 0.006 * drag.x;
            self.pitch = (self.pitch + 0.006 * drag.y).clamp(0.1, 1.57);
        } else {
            let [right, up, _] = self.axes();
            self.focus += (up * drag.y - right * drag.x) / self.scale(response.rect.size());
        }
        if response.hovered() {
            let wheel = response.ctx.input(|input| input.smooth_scroll_delta.y);
            self.zoom = (self.zoom * libm::expf(0.003 * wheel)).clamp(0.5, 20.0);
        }
    }
}

/// How a triangle uses the depth buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    /// It hides what is behind it.
    Solid,
    /// It is painted on the solids that it nearly touches.
    Marking,
}

/// A picture with a depth for each pixel. Its methods take and give places in egui's points, measured
/// from the picture's corner.
#[derive(Default)]
pub struct Raster {
    camera: Camera,
    axes: [Vector3<f32>; 3],
    pixels_per_point: f32,
    pixels_per_unit: f32,
    image: ColorImage,
    /// Greater is nearer.
    depths: Vec<f32>,
}

impl Raster {
    /// An empty picture that covers `view` points.
    pub fn new(camera: Camera, view: Vec2, pixels_per_point: f32) -> Self {
        let size = [view.x, view.y].map(|side| (side * pixels_per_point).max(1.0) as usize);
        Self {
            camera,
            axes: camera.axes(),
            pixels_per_point,
            pixels_per_unit: camera.scale(view) * pixels_per_point,
            image: ColorImage::new(size, colours::GROUND),
            depths: vec![f32::MIN; size[0] * size[1]],
        }
    }

    /// Ends the drawing, and gives the picture. The depths stay.
    pub fn take_image(&mut self) -> ColorImage {
        ColorImage { size: self.image.size, pixels: std::mem::take(&mut self.image.pixels) }
    }

    /// A point's column, row and depth.
    fn project(&self, point: Point) -> Vector3<f32> {
        let offset = point - self.camera.focus;
        let [right, up, toward] = self.axes.map(|axis| axis.dot(&offset));
        let [width, height] = self.image.size.map(|side| side as f32);
        let scale = self.pixels_per_unit;
        Vector3::new(0.5 * width + right * scale, 0.5 * height - up * scale, toward)
    }

    fn unproject(&self, column: f32, row: f32, depth: f32) -> Point {
        let [right, up, toward] = self.axes;
        let [width, height] = self.image.size.map(|side| side as f32);
        let across = right * (column - 0.5 * width) + up * (0.5 * height - row);
        self.camera.focus + across / self.pixels_per_unit + toward * depth
    }

    fn index(&self, column: f32, row: f32) -> Option<usize> {
        let [width, height] = self.image.size;
        let is_inside =
            (0.0..width as f32).contains(&column) && (0.0..height as f32).contains(&row);
        is_inside.then(|| row as usize * width + column as usize)
    }

    /// Where a world point is in the picture.
    pub fn place(&self, point: Point) -> Vec2 {
        let pixel = self.project(point);
        Vec2::new(pixel.x, pixel.y) / self.pixels_per_point
    }

    /// Whether a solid is in front of a point.
    pub fn hides(&self, point: Point) -> bool {
        let pixel = self.project(point);
        self.index(pixel.x, pixel.y).is_some_and(|at| self.depths[at] > pixel.z + DEPTH_BIAS)
    }

    /// The point of the solid that shows at a place, if there is one.
    pub fn pick(&self, place: Vec2) -> Option<Point> {
        let Pos2 { x, y } = (place * self.pixels_per_point).to_pos2();
        let depth = self.depths[self.index(x, y)?];
        (depth > f32::MIN).then(|| self.unproject(x, y, depth))
    }

    /// Draws a lit triangle, unless it faces away. So a room's ceiling does not hide its floor.
    pub fn triangle(&mut self, corners: [Point; 3], colour: Color32, surface: Surface) {
        let normal = unit((corners[1] - corners[0]).cross(&(corners[2] - corners[0])));
        let toward = self.axes[2];
        if normal.dot(&toward) <= 0.0 {
            return;
        }
        // Level ground has its full colour, and walls differ by their direction.
        let light = 0.55 + 0.45 * normal.y + 0.14 * normal.z - 0.1 * normal.x;
        let colour = colours::GROUND.lerp_to_gamma(colour, light.clamp(0.2, 1.0));
        let [a, b, c] = corners.map(|corner| self.project(corner));
        let [width, height] = self.image.size;
        // The pixels whose centres are between two coordinates.
        let between = |low: f32, high: f32, side: usize| {
            (low + 0.5) as usize..((high + 0.5) as usize).min(side)
        };
        for row in between(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), height) {
            let y = row as f32 + 0.5;
            let mut left = Vector3::repeat(f32::MAX);
            let mut right = Vector3::repeat(f32::MIN);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if (from.y < y) != (to.y < y) {
                    let crossing = from + (to - from) * ((y - from.y) / (to.y - from.y));
                    left = if crossing.x < left.x { crossing } else { left };
                    right = if crossing.x > right.x { crossing } else { right };
                }
            }
            // The camera does not roll, so along a row the cutaway is a limit on depth.
            let nearest = (self.camera.cutaway - self.unproject(0.0, y, 0.0).y) / toward.y;
            let slope = (right.z - left.z) / (right.x - left.x);
            let (left_x, left_depth) = (left.x, left.z);
            let bias = if surface == Surface::Solid { 0.0 } else { DEPTH_BIAS };
            for column in between(left_x, right.x, width) {
                let depth = left_depth + slope * (column as f32 + 0.5 - left_x);
                let at = row * width + column;
                if depth <= nearest && depth + bias > self.depths[at] {
                    self.image.pixels[at] = colour;
                    if surface == Surface::Solid {
                        self.depths[at] = depth;
                    }
                }
            }
        }
    }

    /// Draws the top and the sides of a box.
    pub fn cuboid(&mut self, Bounds { min, max }: Bounds, colour: Color32, surface: Surface) {
        // Each bit of a corner's number chooses an end of one axis.
        const FACES: [[u8; 4]; 5] =
            [[2, 6, 7, 3], [4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2]];
        let corner = |bits: u8| {
            let end = |axis: usize| if bits >> axis & 1 == 1 { max[axis] } else { min[axis] };
            Point::new(end(0), end(1), end(2))
        };
        for face in &FACES[..if max.y > min.y { 5 } else { 1 }] {
            let [a, b, c, d] = face.map(corner);
            self.triangle([a, b, c], colour, surface);
            self.triangle([a, c, d], colour, surface);
        }
    }

    /// Draws a line that is `width` points wide. One wider than a point is dashed where it is hidden.
    pub fn line(&mut self, [from, to]: [Point; 2], width: f32, colour: Color32) {
        let start = self.project(from);
        let offset = self.project(to) - start;
        let steps = offset.x.abs().max(offset.y.abs()) as usize + 1;
        let side = (width * self.pixels_per_point).round().max(1.0) as usize;
        for step in 0..=steps {
            let share = step as f32 / steps as f32;
            let pixel = start + offset * share;
            let Some(centre) = self.index(pixel.x, pixel.y) else { continue };
            let is_clear = pixel.z + DEPTH_BIAS > self.depths[centre]
                && from.y + (to.y - from.y) * share <= self.camera.cutaway;
            if is_clear || (width > 1.0 && step % (3 * side) == 0) {
                for dot in 0..side * side {
                    let [x, y] = [dot % side, dot / side].map(|n| n as f32 - (side / 2) as f32);
                    if let Some(at) = self.index(pixel.x + x, pixel.y + y) {
                        self.image.pixels[at] = colour;
                    }
                }
            }
        }
    }
}
