//! Cutting volumes into a tile's polygons.
//!
//! A convex polygon minus a convex volume is a set of convex pieces: cut along each side of the volume
//! in turn, and keep the part outside that side. What remains is inside the volume, and is dropped or
//! given the volume's area.

use std::sync::Arc;

use super::locator::Locator;
use super::volumes::Volume;
use crate::convex::{BORDER_LINES, HalfPlane, Ring, cyclic_pairs};
use crate::ground::{Ground, HeightMap};
use crate::hash::{mix, mix_floats};
use crate::settings::Size;
use crate::tile::{Faces, Surface};
use crate::xz::{Rect, Xz, max, min};
use crate::{BLOCKED, Bounds};

/// A tile's polygons for one agent size, with the volumes cut in.
#[derive(Debug)]
pub(crate) struct Carved {
    pub coordinates: [i32; 2],
    /// The baked form, which holds the height maps.
    pub surface: Arc<Surface>,
    pub faces: Faces,
    /// The rectangle around each face.
    pub rects: Vec<Rect>,
    /// The box around the baked faces.
    pub bounds: Bounds,
    /// The edges on each side of the tile.
    pub borders: [Vec<FaceEdge>; 4],
    pub locator: Locator,
    /// A hash of the faces. A position that has this stamp names the right polygon.
    pub stamp: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FaceEdge {
    pub from: Xz,
    pub to: Xz,
    pub face: u32,
}

/// A volume, widened for one agent size.
struct Cutter {
    reach: Bounds,
    sides: Vec<HalfPlane>,
    area: u8,
}

/// A convex part of a baked face.
struct Piece {
    ring: Ring,
    area: u8,
}

impl Carved {
    pub fn new(
        coordinates: [i32; 2],
        surface: Arc<Surface>,
        size: &Size,
        volumes: &[Volume],
    ) -> Self {
        let tile = size.tile_rect(coordinates);
        let mut cutters = Vec::new();
        for volume in volumes {
            let reach = volume.reach(size);
            if reach.rect().overlaps(tile) {
                // Every side costs polygons. An obstacle's sides decide where agents fit, so they get more.
                let error = size.cell_size * if volume.area == BLOCKED { 0.25 } else { 1.0 };
                let sides = volume.shape.widened(size.agent.radius, error);
                cutters.push(Cutter { reach, sides, area: volume.area });
            }
        }

        let mut faces = Faces { lines: surface.faces.lines, ..Faces::default() };
        faces.list.reserve(surface.faces.list.len() + 12 * cutters.len());
        faces.corners.reserve(surface.faces.corners.len() + 48 * cutters.len());
        let mut bounds = Bounds::EMPTY;
        let mut carver = Carver {
            maps: &surface.maps,
            tolerance: size.tolerance(tile.min),
            pieces: Vec::new(),
            rects: Vec::new(),
        };
        for face in &surface.faces.list {
            let ring = surface.faces.ring(face);
            let rect = Rect::around(ring.iter().map(|corner| corner.at));
            let face_bounds = Bounds::prism(rect, face.ground.low, face.ground.high);
            bounds = bounds.union(face_bounds);
            let mut nearby =
                cutters.iter().filter(|cutter| cutter.reach.overlaps(face_bounds)).peekable();
            if nearby.peek().is_none() {
                faces.push(ring, face.area, face.ground);
                continue;
            }
            carver.push(Piece { ring: Ring::from_slice(ring), area: face.area });
            for cutter in nearby {
                carver.cut(cutter, &face.ground, &mut faces);
            }
            for piece in carver.pieces.iter().filter(|piece| piece.area != BLOCKED) {
                faces.push(&piece.ring, piece.area, face.ground);
            }
            carver.pieces.clear();
            carver.rects.clear();
        }

        let mut rects = Vec::with_capacity(faces.list.len());
        let mut borders: [Vec<FaceEdge>; 4] = Default::default();
        let mut hash = 0;
        for (index, face) in (0..).zip(&faces.list) {
            let ring = faces.ring(face);
            rects.push(Rect::around(ring.iter().map(|corner| corner.at)));
            hash = mix_floats(mix(hash, face.area.into()), face.ground.low, face.ground.high);

            for (from, to) in cyclic_pairs(ring) {
                // Summing lets the corners' hashes be computed side by side.
                hash = hash.wrapping_add(mix_floats(0, from.at.x, from.at.z));
                if from.line < BORDER_LINES {
                    borders[from.line as usize].push(FaceEdge {
                        from: from.at,
                        to: to.at,
                        face: index,
                    });
                }
            }
        }
        let locator = Locator::new(bounds.rect(), &rects);
        Self { coordinates, surface, faces, rects, bounds, borders, locator, stamp: hash as u32 }
    }

    /// If one side of the tile is the same as in `old` but for the polygons' indices, the sorted pairs of
    /// old and new index that differ.
    pub fn renumbering(&self, old: &Self, side: usize) -> Option<Vec<(u32, u32)>> {
        if !Arc::ptr_eq(&self.surface, &old.surface)
            || self.borders[side].len() != old.borders[side].len()
        {
            return None;
        }
        let mut changes: Vec<(u32, u32)> = Vec::new();
        for (before, after) in old.borders[side].iter().zip(&self.borders[side]) {
            let was = &old.faces.list[before.face as usize];
            let is = &self.faces.list[after.face as usize];
            let is_split =
                changes.last().is_some_and(|&(old, new)| old == before.face && new != after.face);
            if is_split
                || (before.from, before.to, was.area, was.ground)
                    != (after.from, after.to, is.area, is.ground)
            {
                return None;
            }
            changes.push((before.face, after.face));
        }
        changes.retain(|(old, new)| old != new);
        Some(changes)
    }

    #[inline]
    pub fn height(&self, face: u32, point: Xz) -> f32 {
        self.faces.list[face as usize].ground.height_at(point, &self.surface.maps)
    }
}

/// The pieces of the face that is being carved.
struct Carver<'a> {
    maps: &'a [HeightMap],
    tolerance: f32,
    pieces: Vec<Piece>,
    /// The rectangle around each piece, kept apart so that a scan for overlaps is quick.
    rects: Vec<Rect>,
}

impl Carver<'_> {
    fn push(&mut self, piece: Piece) {
        self.rects.push(Rect::around(piece.ring.iter().map(|corner| corner.at)));
        self.pieces.push(piece);
    }

    /// Cuts one volume into the pieces. `faces` numbers the new lines.
    fn cut(&mut self, cutter: &Cutter, ground: &Ground, faces: &mut Faces) {
        let reach = cutter.reach.rect();
        for index in 0..self.pieces.len() {
            if !self.rects[index].overlaps(reach) || self.pieces[index].area == cutter.area {
                continue;
            }
            if cutter
                .sides
                .iter()
                .any(|side| side.excludes(&self.pieces[index].ring, self.tolerance))
            {
                continue;
            }
            let count = self.pieces.len();
            let area = self.pieces[index].area;
            let mut inside = Ring::from_slice(&self.pieces[index].ring);
            for side in &cutter.sides {
                let ring = side.cut(&mut inside, faces.lines, self.tolerance);
                if inside.is_empty() {
                    break;
                }
                if !ring.is_empty() {
                    faces.new_line();
                    self.push(Piece { ring, area });
                }
            }
            if !inside.is_empty() && self.reaches(cutter, &inside, ground) {
                // Nothing is cut out of an obstacle.
                let corners = inside.iter().filter(|_| cutter.area != BLOCKED);
                self.rects[index] = Rect::around(corners.map(|corner| corner.at));
                self.pieces[index] = Piece { ring: inside, area: cutter.area };
            } else {
                self.pieces.truncate(count);
                self.rects.truncate(count);
            }
        }
    }

    /// Whether the ground within a ring is at a height that the volume affects.
    fn reaches(&self, cutter: &Cutter, ring: &Ring, ground: &Ground) -> bool {
        let sum = ring.iter().fold(Xz::default(), |sum, corner| sum + (corner.at - ring[0].at));
        let center = ring[0].at + sum * (1.0 / ring.len() as f32);
        let mut low = ground.height_at(center, self.maps);
        let mut high = low;
        for corner in ring {
            let height = ground.height_at(corner.at, self.maps);
            low = min(low, height);
            high = max(high, height);
        }
        low <= cutter.reach.max.y && high >= cutter.reach.min.y
    }
}
