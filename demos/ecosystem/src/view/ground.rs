//! The land and water, painted by a shader from one texel a tile.

use ::rand::{RngExt, SeedableRng};
use anyhow::{Result, anyhow};
use macroquad::prelude::*;

use crate::sim::{Ecosystem, FULL_LEAF, PlantState};

/// About this many tiles are brought up to date in a frame.
const TILES_A_FRAME: usize = 6000;
const NOISE: usize = 128;

pub struct Backdrop {
    material: Material,
    tiles: Texture2D,
    /// A material does not keep its textures alive.
    _noise: Texture2D,
    /// The edition of the land that is shown, and the next row to bring up to date.
    edition: Option<u32>,
    row: usize,
}

impl Backdrop {
    pub fn new(world: &Ecosystem) -> Result<Self> {
        let (vertex, fragment) = (include_str!("ground.vert"), include_str!("ground.frag"));
        let uniforms = vec![
            UniformDesc::new("Tiles", UniformType::Float2),
            UniformDesc::new("Seconds", UniformType::Float1),
        ];
        let params =
            MaterialParams { uniforms, textures: vec!["Noise".into()], ..Default::default() };
        let material = load_material(ShaderSource::Glsl { vertex, fragment }, params)
            .map_err(|error| anyhow!("cannot draw the ground: {error}"))?;
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        let knots: Vec<[u8; 4]> = (0..NOISE * NOISE).map(|_| rng.random()).collect();
        let wrapped =
            |at: usize| knots[at / NOISE % (NOISE - 1) * NOISE + at % NOISE % (NOISE - 1)];
        let noise: Vec<u8> = (0..NOISE * NOISE).flat_map(wrapped).collect();
        let noise = Texture2D::from_rgba8(NOISE as u16, NOISE as u16, &noise);
        material.set_texture("Noise", noise.clone());
        let (width, height) = (world.land.width, world.land.height);
        let tiles =
            Texture2D::from_rgba8(width as u16, height as u16, &vec![0; 4 * width * height]);
        Ok(Self { material, tiles, _noise: noise, edition: None, row: 0 })
    }

    pub fn draw(&mut self, world: &Ecosystem, seconds: f32) {
        let (width, height) = (world.land.width, world.land.height);
        let rows = if self.edition.replace(world.land.edition) == Some(world.land.edition) {
            self.row..(self.row + TILES_A_FRAME.div_ceil(width)).min(height)
        } else {
            0..height
        };
        self.row = rows.end % height;
        let bytes =
            (rows.start * width..rows.end * width).flat_map(|tile| texel(world, tile)).collect();
        let band = Image { bytes, width: width as u16, height: rows.len() as u16 };
        self.tiles.update_part(&band, 0, rows.start as i32, width as i32, rows.len() as i32);

        self.material.set_uniform("Tiles", self.tiles.size());
        self.material.set_uniform("Seconds", seconds);
        gl_use_material(&self.material);
        draw_texture(&self.tiles, 0.0, 0.0, WHITE);
        gl_use_default_material();
    }
}

fn texel(world: &Ecosystem, tile: usize) -> [u8; 4] {
    let (land, flora) = (&world.land, &world.flora);
    let (column, last) = (tile % land.width, land.ground.len() - 1);
    let (mut green, mut worn) = (0.0, 0.0);
    for near in [
        tile,
        tile - usize::from(column > 0),
        tile + usize::from(column + 1 < land.width),
        tile.checked_sub(land.width).unwrap_or(tile),
        Some(tile + land.width).filter(|&below| below <= last).unwrap_or(tile),
    ] {
        worn += (1.0 - land.soil[near] / 0.45).max(0.0);
        if let Some(at) = flora.on(near) {
            let (state, leaf) = (&flora.states[at], flora.plants[at].leaf / FULL_LEAF);
            green += state.degree(PlantState::Thriving) * (0.5 + 0.5 * leaf)
                + 0.4 * state.degree(PlantState::Seedling);
            worn += 0.7 * state.degree(PlantState::Overgrazed);
        }
    }
    let green = 0.14 * green + 0.35 * land.wetness(tile, world.settings.rain);
    let [shore, crag] =
        [&land.shore, &land.crags].map(|distance| (distance.of_tile(tile) + 2.2) / 3.2);
    [shore, crag, green, 0.2 * worn].map(|share| (share * 255.0) as u8)
}
