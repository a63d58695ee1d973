//! A tile as it comes out of the bake, before obstacles and neighbours are taken into account.

use std::sync::Arc;

use crate::convex::{BORDER_LINES, Corner};
use crate::ground::{Ground, HeightMap};
use crate::settings::{Grid, Size};
use crate::xz::Rect;
use crate::{Error, Point};

/// One baked tile, for every agent size, that can be stored and streamed.
///
/// It comes from [`NavMesh::bake_tile`](crate::NavMesh::bake_tile) or
/// [`remove_tile`](crate::NavMesh::remove_tile), and fits that mesh, its clones and its saves. It
/// holds no obstacles or volumes: the mesh applies its own to the tile. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedTile {
    pub(crate) coordinates: [i32; 2],
    /// The fingerprint of the grid that it was baked on.
    pub(crate) grid: u64,
    /// One for each agent size.
    pub(crate) surfaces: Vec<Arc<Surface>>,
}

impl BakedTile {
    /// The tile's place in the grid, along x and z.
    pub fn coordinates(&self) -> [i32; 2] {
        self.coordinates
    }

    /// Whether no agent size has any ground in this tile.
    pub fn is_empty(&self) -> bool {
        self.surfaces.iter().all(|surface| surface.faces.list.is_empty())
    }

    pub(crate) fn check_fits(&self, grid: &Grid) -> Result<(), Error> {
        let is_inside = |(surface, size): (&Arc<Surface>, &Size)| {
            let rect = size.tile_rect(self.coordinates).grown(size.cell_size);
            surface.faces.corners.iter().all(|corner| rect.overlaps(Rect::at(corner.at)))
        };
        let fits = self.grid == grid.fingerprint()
            && self.surfaces.len() == grid.sizes.len()
            && grid.has_tile(self.coordinates)
            && self.surfaces.iter().zip(&grid.sizes).all(is_inside);
        if fits { Ok(()) } else { Err(Error::ForeignTile(self.coordinates)) }
    }
}

/// The ground of one tile for one agent size.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Surface {
    pub faces: Faces,
    pub maps: Vec<HeightMap>,
    pub jumps: Vec<Jump>,
}

/// Convex polygons that are not yet connected.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Faces {
    pub list: Vec<Face>,
    pub corners: Vec<Corner>,
    /// The number of lines that the corners refer to, the tile's borders included.
    pub lines: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Face {
    /// Its range of [`Faces::corners`].
    pub first: u32,
    pub end: u32,
    pub area: u8,
    pub ground: Ground,
}

/// A generated one-way link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Jump {
    pub from: Point,
    pub to: Point,
    pub area: u8,
}

impl Default for Faces {
    fn default() -> Self {
        Self { list: Vec::new(), corners: Vec::new(), lines: BORDER_LINES }
    }
}

impl Faces {
    #[inline]
    pub fn ring(&self, face: &Face) -> &[Corner] {
        &self.corners[face.first as usize..face.end as usize]
    }

    pub fn push(&mut self, ring: &[Corner], area: u8, ground: Ground) {
        let first = self.corners.len() as u32;
        self.corners.extend_from_slice(ring);
        self.list.push(Face { first, end: self.corners.len() as u32, area, ground });
    }

    pub fn new_line(&mut self) -> u32 {
        self.lines += 1;
        self.lines - 1
    }
}

#[cfg(feature = "serde")]
mod saved {
    use std::sync::Arc;

    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{BORDER_LINES, BakedTile, Faces, Surface};
    use crate::convex::WALL;
    use crate::error::{check_coordinates, check_save};
    use crate::ground::Relief;
    use crate::{AREAS, Error};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved {
        V1 { coordinates: [i32; 2], grid: u64, surfaces: Vec<Arc<Surface>> },
    }

    impl Serialize for BakedTile {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self { coordinates, grid, surfaces } = self.clone();
            Saved::V1 { coordinates, grid, surfaces }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for BakedTile {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::V1 { coordinates, grid, surfaces } = Saved::deserialize(deserializer)?;
            for surface in &surfaces {
                validate(surface).map_err(D::Error::custom)?;
            }
            Ok(Self { coordinates, grid, surfaces })
        }
    }

    fn validate(surface: &Surface) -> Result<(), Error> {
        let Faces { list, corners, lines } = &surface.faces;
        let most_lines = corners.len() + BORDER_LINES as usize;
        check_save(
            (BORDER_LINES as usize..=most_lines).contains(&(*lines as usize)),
            "a tile has a wrong number of lines",
        )?;
        for corner in corners {
            check_coordinates("a corner's coordinate", &[corner.at.x, corner.at.z])?;
            check_save(corner.line < *lines || corner.line == WALL, "an edge has an unknown line")?;
        }
        let mut end = 0;
        for face in list {
            let is_valid = face.first == end && face.end.saturating_sub(face.first) >= 3;
            check_save(is_valid, "a polygon has a wrong range of corners")?;
            end = face.end;
            check_save(usize::from(face.area) < AREAS, "a polygon has an unknown area")?;
            check_coordinates("a polygon's height", &[face.ground.low, face.ground.high])?;
            if let Relief::Map { index, .. } = face.ground.relief {
                check_save((index as usize) < surface.maps.len(), "a height map is missing")?;
            }
        }
        check_save(end as usize == corners.len(), "a tile's corners do not match its polygons")?;
        for map in &surface.maps {
            let [width, depth] = map.size.map(usize::from);
            let has_size = [width, depth].iter().all(|side| (2..=2048).contains(side));
            let is_valid = has_size && map.samples.len() == width * depth;
            check_save(is_valid, "a height map has a wrong size")?;
        }
        for jump in &surface.jumps {
            check_coordinates("a link's coordinate", jump.from.coords.as_slice())?;
            check_coordinates("a link's coordinate", jump.to.coords.as_slice())?;
            check_save(usize::from(jump.area) < AREAS, "a link has an unknown area")?;
        }
        Ok(())
    }
}
