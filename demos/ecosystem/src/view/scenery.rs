//! What stands on the ground: plants, boulders and bones.

use ai_fsm::Name;
use macroquad::prelude::*;
use shell::Camera;
use shell::theme::{ink, rgb};

use super::art::Art;
use super::{bearing, scatter, xy};
use crate::sim::{Ecosystem, FULL_LEAF, Ground, PlantState};

/// With fewer pixels to a tile than this, the ground's colour stands for the plants and rocks.
const LEAST_SCALE: f32 = 6.0;
const PETALS: [u32; 4] = [0xffffff, 0xffd9ec, 0xfff0a0, 0xd9c4ff];

pub fn draw(world: &Ecosystem, camera: &Camera, art: &Art, seconds: f32) {
    if camera.scale() < LEAST_SCALE {
        return;
    }
    let (land, seen) = (&world.land, camera.visible());
    let span =
        |low: f32, high: f32, side: usize| (low - 1.0) as usize..((high + 2.0) as usize).min(side);
    let columns = span(seen.left(), seen.right(), land.width);
    let tiles = span(seen.top(), seen.bottom(), land.height)
        .flat_map(|row| columns.clone().map(move |column| row * land.width + column));
    let plants = tiles.clone().filter_map(|tile| Some((tile, world.flora.on(tile)?)));
    let plants = plants.filter(|&(tile, _)| land.shore.at(world.root(tile)) > 0.35);
    let plants: Vec<(usize, usize)> = plants.collect();
    // Gusts cross the land in waves.
    let swayed = |tile: usize| {
        let root = xy(world.root(tile));
        let gust = libm::sinf(1.7 * seconds - 0.35 * root.x - 0.2 * root.y);
        (root + vec2(0.045, 0.02) * gust, bearing(6.0 * scatter(tile, 0) + 0.12 * gust))
    };
    for &state in PlantState::ALL.iter().rev() {
        for &(tile, at) in &plants {
            let degree = world.flora.states[at].degree(state);
            if degree > 0.2 {
                let leaf = world.flora.plants[at].leaf / FULL_LEAF;
                let full = [0.5, 0.45 + 0.55 * leaf, 0.55, 0.85][state as usize];
                let size = full * (0.5 + 0.5 * degree) * (0.8 + 0.4 * scatter(tile, 1));
                let ((place, facing), opacity) = (swayed(tile), (2.5 * (degree - 0.2)).min(0.85));
                let tint = Color::new(0.85 + 0.15 * scatter(tile, 2), 1.0, 0.9, opacity);
                art.plants[state as usize].draw(place, size, facing, tint);
            }
        }
    }
    for (tile, at) in plants.into_iter().filter(|&(tile, _)| scatter(tile, 3) < 0.16) {
        let thriving = world.flora.states[at].degree(PlantState::Thriving);
        let bloom = (thriving * world.flora.plants[at].leaf / FULL_LEAF - 0.75) * 4.0;
        if bloom > 0.0 {
            let ((place, facing), petals) =
                (swayed(tile), PETALS[(4.0 * scatter(tile, 4)) as usize]);
            art.flower.draw(place + facing * 0.1, 0.3 * bloom, facing, ink(rgb(petals), 1.0));
        }
    }

    let rocks = tiles.filter(|&tile| land.ground[tile] == Ground::Rock).map(|tile| {
        let height = (-land.crags.of_tile(tile)).clamp(0.0, 1.2);
        (
            xy(world.root(tile)).lerp(xy(land.middle(tile)), 0.1),
            0.85 + (0.5 + 1.3 * height) * scatter(tile, 1),
            tile,
        )
    });
    let mut rocks: Vec<_> = rocks.collect();
    rocks.sort_by(|a, b| a.1.total_cmp(&b.1));
    for &(place, size, _) in &rocks {
        art.puff.draw(place + vec2(0.2, 0.3), 1.3 * size, Vec2::X, BLACK.with_alpha(0.3));
    }
    for (place, size, tile) in rocks {
        let shade = 0.85 + 0.15 * scatter(tile, 2);
        art.boulder.draw(
            place,
            size,
            bearing(1.6 * scatter(tile, 0) - 0.8),
            Color::new(shade, shade, shade, 1.0),
        );
    }

    let dead = world.carrion.carcasses.iter().filter(|carcass| camera.sees(carcass.place, 1.0));
    for carcass in dead.clone() {
        let stain = ink(rgb(0x8c2a20), (0.7 * carcass.meat).min(0.75));
        art.puff.draw(xy(carcass.place), 1.1, Vec2::X, stain);
    }
    for carcass in dead {
        let (facing, opacity) = (bearing(97.0 * carcass.place.x), (4.0 * carcass.meat).min(1.0));
        art.bones.draw(xy(carcass.place), 1.05, facing, WHITE.with_alpha(opacity));
    }
}
