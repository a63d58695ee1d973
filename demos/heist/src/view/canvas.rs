//! Flat-shaded boxes and marks on the floor, batched into few draw calls.

use std::f32::consts::TAU;

use macroquad::prelude::*;

use super::palette::NIGHT;
use crate::sim::building::Area;

/// macroquad takes fewer than 5,000 indices in one call.
const MAX_INDICES: usize = 4800;
const TOWARDS_LIGHT: Vec3 = vec3(-0.36, 0.86, 0.36);

pub struct Canvas {
    mesh: Mesh,
    /// From 0 to 1: how far colours fade into the night. Lower storeys use it.
    pub fog: f32,
}

/// A colour between two others.
pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}

/// The horizontal unit vector at an angle from south towards east.
pub fn heading(angle: f32) -> Vec3 {
    vec3(libm::sinf(angle), 0.0, libm::cosf(angle))
}

impl Canvas {
    pub fn new() -> Self {
        Self { mesh: Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None }, fog: 0.0 }
    }

    /// Draws what has been added. Call it before changing the camera.
    pub fn flush(&mut self) {
        draw_mesh(&self.mesh);
        self.mesh.vertices.clear();
        self.mesh.indices.clear();
    }

    /// A quadrilateral with a colour at each corner.
    pub fn gradient(&mut self, corners: [Vec3; 4], colours: [Color; 4]) {
        if self.mesh.indices.len() >= MAX_INDICES {
            self.flush();
        }
        let first = self.mesh.vertices.len() as u16;
        for (corner, colour) in corners.into_iter().zip(colours) {
            let colour = mix(colour, NIGHT.with_alpha(colour.a), self.fog);
            self.mesh.vertices.push(Vertex::new2(corner, Vec2::ZERO, colour));
        }
        self.mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
    }

    /// A horizontal rectangle.
    pub fn tile(&mut self, area: Area, y: f32, colour: Color) {
        self.gradient(corners(area, y), [colour; 4]);
    }

    /// A soft shadow round a footprint.
    pub fn shadow(&mut self, area: Area, y: f32, reach: f32) {
        let inner = corners(area, y);
        let outer = corners(area.grown(reach), y);
        let [dark, clear] = [0.42, 0.0].map(|alpha| NIGHT.with_alpha(alpha));
        for side in 0..4 {
            let next = (side + 1) % 4;
            self.gradient(
                [inner[side], inner[next], outer[next], outer[side]],
                [dark, dark, clear, clear],
            );
        }
    }

    /// A lit face, wound anticlockwise as seen from outside.
    pub fn face(&mut self, corners: [Vec3; 4], colour: Color) {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or_zero();
        let light = 0.62 + 0.44 * normal.dot(TOWARDS_LIGHT);
        self.gradient(corners, [mix(NIGHT.with_alpha(colour.a), colour, light); 4]);
    }

    /// A box with its centre and size given in the space of `pose`.
    pub fn cuboid(&mut self, pose: Mat4, centre: [f32; 3], size: [f32; 3], colour: Color) {
        let pose =
            pose * Mat4::from_translation(centre.into()) * Mat4::from_scale(Vec3::from(size) / 2.0);
        for (normal, across) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            for normal in [normal, -normal] {
                let up = normal.cross(across);
                let corners = [across + up, up - across, -across - up, across - up];
                self.face(corners.map(|corner| pose.transform_point3(normal + corner)), colour);
            }
        }
    }

    /// An axis-aligned box.
    pub fn block(&mut self, area: Area, heights: [f32; 2], colour: Color) {
        let [width, depth] = area.size();
        let centre = area.centre((heights[0] + heights[1]) / 2.0);
        self.cuboid(Mat4::IDENTITY, centre.into(), [width, heights[1] - heights[0], depth], colour);
    }

    /// A cut stone that stands on its point.
    pub fn gem(&mut self, centre: Vec3, radius: f32, angle: f32, colour: Color) {
        for side in 0..6u8 {
            let [a, b] =
                [side, side + 1].map(|step| heading(angle + TAU * f32::from(step) / 6.0) * radius);
            let table = centre + Vec3::Y * radius * 0.55;
            let tip = centre - Vec3::Y * radius * 1.1;
            self.face(
                [centre + a, centre + b, table + b * 0.55, table + a * 0.55],
                mix(colour, WHITE, f32::from(side % 2) * 0.3),
            );
            self.face([table, table + a * 0.55, table + b * 0.55, table], mix(colour, WHITE, 0.6));
            self.face([tip, centre + b, centre + a, tip], colour);
        }
    }

    /// A horizontal ring, with a radius and a colour for its inner and its outer edge.
    pub fn ring(&mut self, centre: Vec3, radii: [f32; 2], colours: [Color; 2]) {
        const SEGMENTS: u8 = 32;
        let [inner, outer] = colours;
        for segment in 0..SEGMENTS {
            let [a, b] = [segment, segment + 1]
                .map(|step| heading(TAU * f32::from(step) / f32::from(SEGMENTS)));
            let corners = [a * radii[0], b * radii[0], b * radii[1], a * radii[1]];
            self.gradient(corners.map(|corner| centre + corner), [inner, inner, outer, outer]);
        }
    }

    /// A pool of light or shade.
    pub fn glow(&mut self, centre: Vec3, radius: f32, colour: Color) {
        self.ring(centre, [0.0, radius], [colour, colour.with_alpha(0.0)]);
    }

    /// A line that is `width` metres wide as seen from above.
    pub fn line(&mut self, from: Vec3, to: Vec3, width: f32, colour: Color) {
        let side = (to - from).cross(Vec3::Y).try_normalize().unwrap_or(Vec3::X) * width / 2.0;
        self.gradient([from - side, from + side, to + side, to - side], [colour; 4]);
    }
}

fn corners(Area { min, max }: Area, y: f32) -> [Vec3; 4] {
    [
        vec3(min[0], y, min[1]),
        vec3(min[0], y, max[1]),
        vec3(max[0], y, max[1]),
        vec3(max[0], y, min[1]),
    ]
}
