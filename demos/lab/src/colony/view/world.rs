//! Drawing the ground, the sites and the units.

use ai_navigation::{DebugShape, Grid, Meaning};
use anyhow::Result;
use macroquad::prelude::*;
use runner::Assets;
use shell::egui::Color32;
use shell::theme::{ink, rgb};
use shell::{Frame, Sprite};

use super::{ColonyView, Tool, bounds, xy};
use crate::colony::sim::{Area, Colony, DT, SITE, Story, Task, Unit, centre};
use crate::colours::{BLUE, GOLD, GREEN, GROUND, RED};

pub const WALL: Color32 = rgb(0x5d6f88);
pub const FLOOR: Color32 = rgb(0x1a2430);
const DROWSY: Color32 = rgb(0xa08cf0);
/// What a unit's colour means.
pub const LEGEND: [(&str, Color32); 4] =
    [("eager", GREEN), ("weary", DROWSY), ("cross", RED), ("marching", BLUE)];

pub struct Art {
    haulers: [Sprite; 2],
    gem: Sprite,
    depot: Sprite,
    /// A pixel for each cell, after the fingerprint of the grid that it shows.
    ground: Option<(u64, Texture2D)>,
    /// The same for the minimap.
    pub minimap: Option<(u64, shell::egui::TextureHandle)>,
    /// The way that each unit last walked.
    facings: Vec<Vec2>,
}

impl Art {
    pub fn load(assets: &Assets) -> Result<Self> {
        let sprite = |name, pixels| Sprite::load(assets, name, pixels);
        Ok(Self {
            haulers: [sprite("hauler-a.svg", 48)?, sprite("hauler-b.svg", 48)?],
            gem: sprite("gem.svg", 32)?,
            depot: sprite("depot.svg", 256)?,
            ground: None,
            minimap: None,
            facings: Vec::new(),
        })
    }

    fn draw_ground(&mut self, grid: &Grid) {
        self.ground.take_if(|ground| ground.0 != grid.fingerprint());
        let (_, texture) = self.ground.get_or_insert_with(|| {
            let pixels = grid.cells().flat_map(|cell| {
                let (open, below_wall) = (grid.is_open(cell), !grid.is_open([cell.x, cell.y - 1]));
                let colour = match open {
                    true if below_wall => FLOOR.lerp_to_gamma(GROUND, 0.6),
                    true => FLOOR,
                    false if grid.is_open([cell.x, cell.y + 1]) => WALL.lerp_to_gamma(FLOOR, 0.3),
                    false => WALL,
                };
                let speck = ((cell.x * 7919 + cell.y * 104_729) ^ (cell.x * cell.y * 31)) % 13;
                colour.lerp_to_gamma(Color32::WHITE, speck as f32 * 0.0016).to_array()
            });
            let (width, height) = (grid.width() as u16, grid.height() as u16);
            let texture = Texture2D::from_rgba8(width, height, &pixels.collect::<Vec<u8>>());
            texture.set_filter(FilterMode::Nearest);
            (grid.fingerprint(), texture)
        });
        draw_texture(texture, 0.0, 0.0, WHITE);
    }
}

pub fn colour(unit: &Unit) -> Color32 {
    if unit.is_marching() {
        return BLUE;
    }
    let share = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let zeal = DROWSY.lerp_to_gamma(GREEN, share(unit.state.zeal, 0.35, 0.75));
    zeal.lerp_to_gamma(RED, share(unit.state.temper, 0.3, 0.8))
}

/// Where a unit is in this frame, and its velocity.
pub fn motion(colony: &Colony, unit: u32, frame: &Frame) -> (Vec2, Vec2) {
    let body = colony.units[unit as usize].state.body;
    let velocity = colony.world.navigation.velocity(body).map_or(Vec2::ZERO, xy);
    (xy(colony.position(unit)) - velocity * DT * (1.0 - frame.between), velocity)
}

pub fn is_asleep(unit: &Unit) -> bool {
    unit.tasks.doing().next_back().is_some_and(|(task, _)| task == Task::Doze)
}

impl ColonyView {
    pub(super) fn draw_world(&mut self, colony: &Colony, frame: &Frame) {
        clear_background(ink(GROUND, 1.0));
        self.camera.activate();
        self.art.draw_ground(colony.world.grid());
        self.draw_sites(colony);
        if let Some((unit, story)) = &self.story {
            self.draw_story(colony, *unit, story, frame);
        }
        self.draw_units(colony, frame);
        if self.tool == Tool::Select {
            self.drag.draw(&self.camera, ink(BLUE, 1.0));
        } else if frame.pointer_free {
            if !is_mouse_button_down(MouseButton::Left) {
                self.anchor = self.camera.pointer();
            }
            let Area { low, high } = self.dragged();
            let (corner, size) = (xy(low.cast()), xy((high - low).cast()) + 1.0);
            let area = Rect::new(corner.x, corner.y, size.x, size.y).intersect(bounds(colony));
            let colour = ink(if self.tool == Tool::Build { BLUE } else { RED }, 0.5);
            area.into_iter().for_each(|Rect { x, y, w, h }| draw_rectangle(x, y, w, h, colour));
        }
    }

    fn draw_sites(&self, colony: &Colony) {
        let (world, art) = (&colony.world, &self.art);
        let seen = |cell| Some(xy(centre(cell))).filter(|&at| self.camera.sees(at, 6.0));
        for at in world.depots.iter().filter_map(|&depot| seen(depot)) {
            art.depot.draw(at, 2.2 * SITE, Vec2::X, WHITE);
        }
        let mines = || world.mines.iter().filter_map(|mine| Some((seen(mine.cell)?, mine.stock)));
        for (at, _) in mines() {
            draw_poly(at.x, at.y, 9, SITE, 10.0, ink(rgb(0x3a2f22), 1.0));
            draw_poly(at.x, at.y, 7, 0.75 * SITE, 0.0, ink(rgb(0x2a2118), 1.0));
        }
        for (at, stock) in mines() {
            // A sunflower's spiral, which fills outward.
            for gem in 0..(24.0 * stock / world.share()).min(24.0) as u32 {
                let way = vec2(libm::cosf(2.4 * gem as f32), libm::sinf(2.4 * gem as f32));
                art.gem.draw(at + way * 0.55 * (gem as f32).sqrt(), 1.0, way, WHITE);
            }
        }
    }

    fn draw_units(&mut self, colony: &Colony, frame: &Frame) {
        let (art, pixel) = (&mut self.art, 1.0 / self.camera.scale());
        art.facings.resize(colony.units.len(), Vec2::X);
        let mut seen = Vec::new();
        for ((number, unit), facing) in (0..).zip(&colony.units).zip(&mut art.facings) {
            let (at, velocity) = motion(colony, number, frame);
            let walking = velocity.length() > 0.5;
            if walking {
                *facing = (*facing + velocity * 0.15).normalize_or(*facing);
            }
            if self.camera.sees(at, 1.0) {
                let pose =
                    usize::from(walking && (self.time * 9.0 + number as f32 * 0.37) % 2.0 < 1.0);
                seen.push((unit, at, *facing, pose));
            }
        }
        for &unit in &self.selected {
            let at = motion(colony, unit, frame).0;
            if self.camera.sees(at, 1.0) {
                draw_poly(at.x, at.y, 10, (4.0 * pixel).max(0.85), 0.0, WHITE.with_alpha(0.35));
            }
        }
        let size = (5.0 * pixel).max(1.4);
        for (pose, sprite) in art.haulers.iter().enumerate() {
            for &(unit, at, facing, _) in seen.iter().filter(|seen| seen.3 == pose) {
                sprite.draw(at, size, facing, ink(colour(unit), 1.0));
            }
        }
        for &(_, at, facing, _) in seen.iter().filter(|seen| seen.0.state.carrying) {
            art.gem.draw(at - facing * 0.12, 0.45 * size, facing, WHITE);
        }
    }

    /// A unit's route, and with the inspector on, its aim, its neighbours and its velocities.
    fn draw_story(&self, colony: &Colony, unit: u32, story: &Story, frame: &Frame) {
        let (world, at) = (&colony.world, motion(colony, unit, frame).0);
        let line = |from: Vec2, to: Vec2, pixels: f32, colour: Color| {
            draw_line(from.x, from.y, to.x, to.y, pixels / self.camera.scale(), colour);
        };
        let mut from = at;
        for &corner in story.navigation.route.iter().skip(1) {
            line(from, xy(corner), 2.0, ink(BLUE, 0.8));
            from = xy(corner);
        }
        if !frame.inspecting {
            return;
        }
        for shape in world.navigation.debug_shapes(colony.units[unit as usize].state.body) {
            if let DebugShape::Line(Meaning::Aim, _, aim) = shape {
                line(at, xy(aim), 1.0, WHITE.with_alpha(0.6));
                draw_circle(aim.x, aim.y, 0.25, WHITE);
            }
        }
        let avoidance = &story.navigation.avoidance;
        for (body, position) in world.navigation.iter() {
            if avoidance.neighbours.iter().any(|other| other.slot() == body.slot()) {
                line(at, xy(position), 1.0, ink(RED, 0.7));
            }
        }
        line(at, at + xy(avoidance.wanted) * 0.5, 3.0, ink(GOLD, 1.0));
        line(at, at + xy(avoidance.chosen) * 0.5, 3.0, ink(GREEN, 1.0));
    }
}
