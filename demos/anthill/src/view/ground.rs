//! What lies under and over the ants: grass and rocks, and the fog.

use macroquad::prelude::*;
use shell::egui::Color32;
use shell::theme::ink;
use shell::{Camera, Sprite};

use super::{art, xy};
use crate::sim::{FOG_CELL, Window, World};

/// The fog's picture, in samples. It covers the view, so its cost is the same on any map.
const FOG_SIZE: [usize; 2] = [160, 96];

pub fn draw(world: &World, camera: &Camera, grass: &Sprite) {
    const PLOT: f32 = 70.0;
    let (view, fade) = (camera.visible(), (2.0 - camera.height / 1100.0).min(1.0));
    let plots = |from: f32, length: f32| (from / PLOT) as u32..=((from + length) / PLOT) as u32;
    for row in plots(view.y, view.h).filter(|_| fade > 0.0) {
        for column in plots(view.x, view.w) {
            let hash = xxhash_rust::xxh3::xxh3_64(&(row << 16 | column).to_le_bytes());
            let [x, y, size, shade, ..] = hash.to_le_bytes().map(|byte| f32::from(byte) / 255.0);
            let green =
                Color::new(0.28 + 0.28 * shade, 0.40 + 0.26 * shade, 0.18 + 0.12 * shade, fade);
            let at = vec2(column as f32 + x, row as f32 + y) * PLOT;
            grass.draw(at, 14.0 + 14.0 * size, Vec2::X, green);
        }
    }
    for corners in &world.terrain.map().obstacles {
        let [a, b, c] = [0, 1, 2].map(|corner| xy(corners[corner].0));
        let (peak, shadow) = ((a + b + c) / 3.0, vec2(5.0, 7.0));
        draw_triangle(a + shadow, b + shadow, c + shadow, BLACK.with_alpha(0.25));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let outward = (to - from).perp().normalize_or_zero();
            let light = outward.dot(vec2(-0.6, -0.8)) * outward.dot(from - peak).signum();
            let tint = if light > 0.0 { Color32::WHITE } else { Color32::BLACK };
            draw_triangle(
                from,
                to,
                peak,
                ink(art::ROCK.lerp_to_gamma(tint, 0.3 * light.abs()), 1.0),
            );
            draw_line(from.x, from.y, to.x, to.y, 2.0, Color::from_hex(0x3d3b35));
        }
    }
}

pub struct FogLayer {
    texture: Texture2D,
    darkness: Vec<u8>,
}

impl FogLayer {
    pub fn new() -> Self {
        let [width, height] = FOG_SIZE;
        let texture =
            Texture2D::from_rgba8(width as u16, height as u16, &vec![0; width * height * 4]);
        Self { texture, darkness: Vec::new() }
    }

    pub fn draw(&mut self, world: &World, camera: &Camera) {
        let (view, samples) = (camera.visible(), Vec2::from(FOG_SIZE.map(|side| side as f32)));
        // Samples keep their places on the ground, so that the fog does not shimmer as the view moves.
        let step = FOG_CELL * (view.size() / (samples - 6.0) / FOG_CELL).max_element().ceil();
        let corner = ((view.point() / step).floor() - 2.0) * step;
        world.shade(Window { corner: corner.into(), step, size: FOG_SIZE }, &mut self.darkness);
        // A blur along the rows and then the columns rounds the cells off.
        for stride in [1, FOG_SIZE[0]] {
            let sharp = self.darkness.clone();
            let trios = sharp.iter().zip(&sharp[stride..]).zip(&sharp[2 * stride..]);
            for (dark, ((last, this), next)) in self.darkness[stride..].iter_mut().zip(trios) {
                *dark = last / 4 + this / 2 + next / 4;
            }
        }
        let [r, g, b, _] = art::VOID.to_array();
        let pixels: Vec<[u8; 4]> = self.darkness.iter().map(|&dark| [r, g, b, dark]).collect();
        self.texture.update_from_bytes(
            FOG_SIZE[0] as u32,
            FOG_SIZE[1] as u32,
            pixels.as_flattened(),
        );
        let params = DrawTextureParams { dest_size: Some(samples * step), ..Default::default() };
        draw_texture_ex(&self.texture, corner.x, corner.y, WHITE, params);
    }
}
