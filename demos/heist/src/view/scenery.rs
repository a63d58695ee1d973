//! Drawing one storey of the building, and the things in it.

use macroquad::prelude::*;

use super::camera::xyz;
use super::canvas::{Canvas, mix};
use super::effects::Effects;
use super::palette::{self, CARPETS, DANGER, GEMS, GLASS, GOLD, INK, PAPER, THIEF, WOOD};
use crate::sim::building::{
    Area, Block, Equipment, Material, STOREY_HEIGHT, Space, floor_of, storey_of,
};
use crate::sim::{DoorState, Heist, Point};

/// Walls and tall furniture on the thief's storey are cut off at this height.
const CUT: f32 = 1.45;
const BRASS: Color = Color::from_hex(0xd9a955);
const LEAVES: Color = Color::from_hex(0x4fae6d);

/// What is drawn of one storey.
pub struct Storey<'a> {
    pub game: &'a Heist,
    pub effects: &'a Effects,
    pub index: usize,
    /// Whether the thief is on it.
    pub is_current: bool,
    pub visible: Area,
}

impl Storey<'_> {
    fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = self.game.world.level.building.blocks.iter();
        blocks.filter(|block| block.storey == self.index && block.area.overlaps(self.visible))
    }

    fn holds(&self, point: Point) -> bool {
        storey_of(point) == self.index && self.visible.contains(point)
    }

    pub fn draw_floors(&self, canvas: &mut Canvas) {
        for block in self.blocks() {
            if let Material::Floor(space) = block.material {
                canvas.block(block.area, block.heights, self.floor_colour(space));
            }
        }
    }

    fn floor_colour(&self, space: Space) -> Color {
        match space {
            Space::Room => CARPETS[self.index],
            Space::Corridor | Space::Stairs => Color::from_hex(0x3b3a5c),
            Space::Hall => Color::from_hex(0x4d4a73),
        }
    }

    /// Tiles, rugs, shadows and pools of light. They lie on the floor, and need no depth test.
    pub fn draw_floor_marks(&self, canvas: &mut Canvas) {
        let building = &self.game.world.level.building;
        let y = floor_of(self.index);
        for block in self.blocks() {
            if matches!(block.material, Material::Floor(space) if space != Space::Room) {
                chequer(canvas, block.area, y);
            }
        }
        for &(room, _) in building
            .rooms
            .iter()
            .filter(|room| room.1 == self.index && room.0.overlaps(self.visible))
        {
            let carpet = CARPETS[self.index];
            canvas.tile(room.grown(-1.1), y, mix(carpet, BRASS, 0.22));
            canvas.tile(room.grown(-1.2), y, mix(carpet, PAPER, 0.05));
            canvas.glow(xyz(room.centre(y)), 3.6, GLASS.with_alpha(0.1));
        }
        for block in self
            .blocks()
            .filter(|block| !matches!(block.material, Material::Floor(_) | Material::Railing))
        {
            canvas.shadow(block.area, y, if block.material == Material::Wall { 0.6 } else { 0.35 });
        }
        for shortcut in building.shortcuts.iter().filter(|shortcut| self.holds(shortcut.top)) {
            if shortcut.is_ladder {
                canvas.tile(Area::around(shortcut.bottom, 0.6), y, BRASS);
                canvas.tile(Area::around(shortcut.bottom, 0.52), y, palette::NIGHT);
            } else {
                chevrons(canvas, xyz(shortcut.top), -Vec3::Z, GOLD.with_alpha(0.7));
            }
        }
        for &[foot, head] in &building.flights {
            for (end, other) in [(foot, head), (head, foot)] {
                if self.holds(end) {
                    chevrons(
                        canvas,
                        xyz(end),
                        Vec3::X * (other.x - end.x).signum(),
                        PAPER.with_alpha(0.35),
                    );
                }
            }
        }
        for (index, &treasure) in building.treasures.iter().enumerate() {
            if self.holds(treasure) && !self.game.thief.treasures[index] {
                canvas.glow(xyz(treasure), 2.8, GEMS[index].with_alpha(0.6));
            }
        }
        if self.holds(building.entrance) {
            let pulse = if self.game.thief.has_everything() {
                0.25 * libm::sinf(self.effects.clock * 5.0)
            } else {
                0.0
            };
            canvas.glow(xyz(building.entrance), 2.0, THIEF.with_alpha(0.45 + pulse));
            chevrons(canvas, xyz(building.entrance), Vec3::Z, THIEF);
        }
    }

    pub fn draw_solids(&self, canvas: &mut Canvas) {
        for block in self.blocks() {
            self.draw_block(canvas, block);
        }
        self.draw_doors(canvas);
        self.draw_fittings(canvas);
        let world = &self.game.world;
        for (item, &shown) in world.crates.iter().zip(&self.effects.crates) {
            if self.holds(item.position) {
                let pose = Mat4::from_translation(shown);
                canvas.cuboid(pose, [0.0, 0.45, 0.0], [0.96, 0.9, 0.96], Color::from_hex(0xe0a95e));
                for turn in [0.785, -0.785] {
                    canvas.cuboid(
                        pose * Mat4::from_rotation_y(turn),
                        [0.0, 0.9, 0.0],
                        [1.15, 0.05, 0.14],
                        WOOD,
                    );
                }
                for y in [0.08, 0.8] {
                    canvas.cuboid(pose, [0.0, y, 0.0], [1.0, 0.14, 1.0], WOOD);
                }
            }
        }
        for (index, &treasure) in world.level.building.treasures.iter().enumerate() {
            if self.holds(treasure) && !self.game.thief.treasures[index] {
                let height = 1.5 + 0.07 * libm::sinf(self.effects.clock * 2.0);
                canvas.gem(xyz(treasure) + Vec3::Y * height, 0.42, self.effects.clock, GEMS[index]);
            }
        }
    }

    fn draw_block(&self, canvas: &mut Canvas, block: &Block) {
        let Block { area, heights: [bottom, top], material, .. } = *block;
        let cut = if self.is_current { top.min(bottom + CUT) } else { top };
        match material {
            Material::Floor(_) => {}
            Material::Wall | Material::Pillar => {
                canvas.block(area.grown(0.02), [bottom, bottom + 0.4], Color::from_hex(0x6b5f96));
                canvas.block(area, [bottom, cut], palette::WALL);
                canvas.tile(area, cut + 0.01, palette::WALL_TOP);
                canvas.tile(area.grown(-0.09), cut + 0.03, Color::from_hex(0x2a2450));
            }
            Material::Step => {
                let colour = mix(
                    Color::from_hex(0x5c5788),
                    palette::WALL_TOP,
                    (top - bottom) / STOREY_HEIGHT,
                );
                canvas.block(area, [bottom, top - 0.06], mix(colour, INK, 0.45));
                canvas.block(area.grown(-0.02), [top - 0.06, top], colour);
            }
            Material::Railing => {
                canvas.block(area, [top - 0.08, top], BRASS);
                let [start, end] = [area.grown(-0.05).min, area.grown(-0.05).max].map(Vec2::from);
                let posts = start.distance(end).ceil().max(1.0);
                for post in 0..=posts as u32 {
                    let foot = start.lerp(end, post as f32 / posts);
                    canvas.block(
                        Area::new([foot.x; 2], [foot.y; 2]).grown(0.03),
                        [bottom, top - 0.08],
                        BRASS,
                    );
                }
            }
            Material::Shelf => {
                canvas.block(area, [bottom, cut], Color::from_hex(0x8a5238));
                canvas.block(
                    area.grown(0.02),
                    [bottom + 0.35, bottom + 0.65],
                    Color::from_hex(0x5f8fb0),
                );
                canvas.block(
                    area.grown(0.02),
                    [bottom + 0.85, bottom + 1.15],
                    Color::from_hex(0xc9695e),
                );
                canvas.tile(area.grown(-0.09), cut + 0.02, Color::from_hex(0x2a2450));
            }
            Material::Showcase => {
                canvas.block(area, [bottom, top - 0.25], WOOD);
                canvas.block(area.grown(-0.1), [top - 0.25, top - 0.12], mix(GLASS, INK, 0.25));
                canvas.gem(xyz(area.centre(top - 0.1)), 0.16, area.min[0], mix(BRASS, PAPER, 0.4));
            }
            Material::Planter => {
                canvas.block(area, [bottom, bottom + 0.5], Color::from_hex(0xc4705a));
                canvas.block(area.grown(-0.1), [bottom + 0.5, top - 0.2], LEAVES);
                canvas.block(area.grown(-0.28), [top - 0.2, top], mix(LEAVES, GOLD, 0.2));
            }
            Material::Pedestal => {
                canvas.block(area.grown(-0.12), [bottom, top - 0.15], PAPER);
                canvas.block(area, [bottom, bottom + 0.15], PAPER);
                canvas.block(area, [top - 0.15, top - 0.05], BRASS);
                canvas.block(area.grown(-0.12), [top - 0.05, top], Color::from_hex(0x7a2140));
            }
        }
    }

    /// Each door has two leaves, which slide into the wall.
    fn draw_doors(&self, canvas: &mut Canvas) {
        let world = &self.game.world;
        for (index, opening) in world.level.building.doors.iter().enumerate() {
            if !self.holds(opening.centre()) {
                continue;
            }
            let turn = if opening.normal().x > 0.0 { std::f32::consts::FRAC_PI_2 } else { 0.0 };
            let pose = Mat4::from_translation(xyz(opening.centre())) * Mat4::from_rotation_y(turn);
            let width = 0.98 - 0.84 * self.effects.doors[index];
            for side in [-1.0, 1.0] {
                canvas.cuboid(
                    pose,
                    [side * (1.0 - width / 2.0), 0.68, 0.0],
                    [width, 1.36, 0.26],
                    WOOD,
                );
                canvas.cuboid(pose, [side * (1.05 - width), 0.7, 0.0], [0.08, 1.4, 0.3], BRASS);
            }
            if world.doors[index].state == DoorState::Locked {
                canvas.cuboid(pose, [0.0, 1.3, 0.0], [1.3, 0.3, 0.44], DANGER);
            }
        }
    }

    fn draw_fittings(&self, canvas: &mut Canvas) {
        let world = &self.game.world;
        let building = &world.level.building;
        for (station, &is_stocked) in building.stations.iter().zip(&world.stocked) {
            if !self.holds(station.position) {
                continue;
            }
            // The board leans back, so that the camera sees its face.
            let pose = Mat4::from_translation(xyz(station.position) + vec3(0.0, 0.95, -0.5))
                * Mat4::from_rotation_x(-0.45);
            canvas.cuboid(
                pose,
                [0.0; 3],
                [1.0, 0.9, 0.1],
                if is_stocked { PAPER } else { palette::CARPETS[2] },
            );
            let mut part = |centre: [f32; 2], size: [f32; 2], colour: Color| {
                canvas.cuboid(pose, [centre[0], centre[1], 0.1], [size[0], size[1], 0.12], colour);
            };
            match station.equipment {
                _ if !is_stocked => {}
                Equipment::Alarm => {
                    part([0.0, 0.08], [0.4, 0.46], DANGER);
                    part([0.0, -0.18], [0.66, 0.14], DANGER);
                    part([0.0, -0.31], [0.14, 0.12], INK);
                }
                Equipment::Weapon => {
                    part([0.0, 0.13], [0.74, 0.22], INK);
                    part([-0.24, -0.12], [0.2, 0.34], INK);
                }
                Equipment::Key => {
                    part([-0.24, 0.0], [0.3, 0.36], Color::from_hex(0xe09a2b));
                    part([0.12, 0.04], [0.5, 0.12], Color::from_hex(0xe09a2b));
                    part([0.29, -0.1], [0.12, 0.2], Color::from_hex(0xe09a2b));
                }
            }
        }
        for shortcut in building.shortcuts.iter().filter(|shortcut| shortcut.is_ladder) {
            let rungs = match (self.holds(shortcut.bottom), self.holds(shortcut.top)) {
                (true, _) => 1..8,
                (_, true) => 10..13u8,
                _ => continue,
            };
            let pose = Mat4::from_translation(xyz(shortcut.bottom) - Vec3::Z * 0.45);
            for y in rungs.map(|rung| f32::from(rung) * 0.31) {
                canvas.cuboid(pose, [0.0, y, 0.0], [0.7, 0.07, 0.07], BRASS);
                for x in [-0.35, 0.35] {
                    canvas.cuboid(pose, [x, y - 0.1, 0.0], [0.09, 0.42, 0.09], BRASS);
                }
            }
        }
        if self.holds(building.entrance) {
            let pose = Mat4::from_translation(xyz(building.entrance) + Vec3::Z * 1.25);
            canvas.cuboid(pose, [0.0, 0.76, 0.0], [2.0, 1.52, 0.6], mix(THIEF, INK, 0.25));
            canvas.cuboid(pose, [0.0, 0.76, 0.0], [0.06, 1.56, 0.64], INK);
        }
    }
}

/// Lightens every other square metre of an area.
fn chequer(canvas: &mut Canvas, area: Area, y: f32) {
    for z in area.min[1] as u32..=area.max[1] as u32 {
        for x in (area.min[0] as u32..=area.max[0] as u32).filter(|x| (x + z) % 2 == 0) {
            let [xs, zs] = [(0, x), (1, z)].map(|(axis, low)| {
                [low, low + 1].map(|edge| (edge as f32).clamp(area.min[axis], area.max[axis]))
            });
            canvas.tile(Area::new(xs, zs), y, PAPER.with_alpha(0.055));
        }
    }
}

/// Two arrowheads on the floor.
fn chevrons(canvas: &mut Canvas, centre: Vec3, direction: Vec3, colour: Color) {
    for ahead in [-0.05, 0.35] {
        let tip = centre + direction * ahead;
        for side in [-0.4, 0.4] {
            canvas.line(
                tip,
                tip - direction * 0.35 + direction.cross(Vec3::Y) * side,
                0.12,
                colour,
            );
        }
    }
}
