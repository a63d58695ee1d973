//! The triangles of a level.

use crate::error::check_limit;
use crate::filter::check_area;
use crate::solids::enclosed_volumes;
use crate::xz::{Rect, Xz, max, min};
use crate::{Bounds, Error};

/// Triangles are indexed by `u32`; this many take 3 GB.
const MAX_TRIANGLES: usize = 1 << 26;

/// Triangles that were added together tend to lie together, so one rectangle around each batch of this
/// many lets a rebuild skip most of a level.
const BATCH: usize = 64;

/// The triangles of a box whose vertex `i` is at the high end of x, y and z by bits 0, 1 and 2.
#[rustfmt::skip]
const BOX_TRIANGLES: [[u32; 3]; 12] = [
    [0, 4, 6], [0, 6, 2], [1, 3, 7], [1, 7, 5], [0, 1, 5], [0, 5, 4],
    [2, 6, 7], [2, 7, 3], [0, 2, 3], [0, 3, 1], [4, 5, 7], [4, 7, 6],
];

/// A level's collision geometry, as a triangle soup with an area type for each triangle.
///
/// The y axis points up. Triangles wind counter-clockwise when seen from outside, as in OBJ and
/// glTF; a triangle that faces down is a ceiling. Triangles may overlap, intersect, repeat or have
/// no area.
///
/// ```
/// use ai_navmesh::{GROUND, Geometry};
///
/// let mut level = Geometry::new();
/// let ramp = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [8.0, 3.0, 4.0], [8.0, 3.0, 0.0]];
/// level.add_mesh(&ramp, &[[0, 1, 2], [0, 2, 3]], GROUND)?;
/// level.add_box([8.0, 0.0, 0.0], [12.0, 3.0, 4.0], GROUND)?;
/// assert_eq!(level.triangles().len(), 14);
/// # Ok::<(), ai_navmesh::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    pub(crate) triangles: Vec<Triangle>,
    batches: Vec<Rect>,
    bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Triangle {
    pub corners: [[f32; 3]; 3],
    pub area: u8,
    /// The signed volume of the closed surface that it is part of, or 0.
    pub enclosed_volume: f32,
}

impl Triangle {
    #[inline]
    pub fn rect(&self) -> Rect {
        let [a, b, c] = self.corners.map(|corner| Rect::at(Xz::new(corner[0], corner[2])));
        a.union(b).union(c)
    }
}

impl Default for Geometry {
    fn default() -> Self {
        Self::new()
    }
}

impl Geometry {
    /// A level with no triangles.
    pub fn new() -> Self {
        Self { triangles: Vec::new(), batches: Vec::new(), bounds: Bounds::EMPTY }
    }

    /// Adds triangles of one area type, or [`BLOCKED`](crate::BLOCKED) ones that nobody can stand on.
    /// Where two areas coincide, the higher number wins.
    ///
    /// Closed solids are recognised within one call, and get no walkable ground inside them.
    ///
    /// # Errors
    /// [`Error::Vertex`] for a vertex that is not finite, [`Error::VertexIndex`] for an index out of
    /// range, [`Error::Area`] for an unknown area, and [`Error::Limit`] past 2²⁶ triangles.
    pub fn add_mesh(
        &mut self,
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
        area: u8,
    ) -> Result<(), Error> {
        check_area(area)?;
        self.add_mesh_with_areas(vertices, triangles, &vec![area; triangles.len()])
    }

    /// [`add_mesh`](Self::add_mesh) with an area type for each triangle.
    ///
    /// # Errors
    /// Those of `add_mesh`, and [`Error::AreaCount`] unless there is one area for each triangle.
    pub fn add_mesh_with_areas(
        &mut self,
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
        areas: &[u8],
    ) -> Result<(), Error> {
        check_limit("triangles", self.triangles.len() + triangles.len(), MAX_TRIANGLES)?;
        check_faces(vertices, triangles, areas)?;
        let volumes = enclosed_volumes(vertices, triangles);
        self.triangles.reserve(triangles.len());
        for ((indices, &area), enclosed_volume) in triangles.iter().zip(areas).zip(volumes) {
            let corners = indices.map(|index| vertices[index as usize]);
            self.push(Triangle { corners, area, enclosed_volume });
        }
        Ok(())
    }

    /// Adds a solid axis-aligned box, given two opposite corners.
    ///
    /// # Errors
    /// [`Error::Vertex`] for a corner that is not finite, and [`Error::Area`] for an unknown area.
    pub fn add_box(
        &mut self,
        a: impl Into<[f32; 3]>,
        b: impl Into<[f32; 3]>,
        area: u8,
    ) -> Result<(), Error> {
        self.add_box_between(a.into(), b.into(), area)
    }

    fn add_box_between(&mut self, a: [f32; 3], b: [f32; 3], area: u8) -> Result<(), Error> {
        check_vertices(&[a, b])?;
        let Bounds { min, max } = Bounds::new(a, b);
        let vertices: [[f32; 3]; 8] = std::array::from_fn(|bits| {
            [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] })
        });
        self.add_mesh(&vertices, &BOX_TRIANGLES, area)
    }

    /// The box around every triangle.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The corners and area type of each triangle, in the order of adding.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = ([[f32; 3]; 3], u8)> {
        self.triangles.iter().map(|triangle| (triangle.corners, triangle.area))
    }

    /// The index and rectangle of each triangle whose rectangle overlaps `wanted`.
    pub(crate) fn overlapping(&self, wanted: Rect) -> impl Iterator<Item = (u32, Rect)> {
        let batches =
            self.batches.iter().zip(self.triangles.chunks(BATCH)).zip((0..).step_by(BATCH));
        let near = batches.filter(move |((rect, _), _)| rect.overlaps(wanted));
        let triangles =
            near.flat_map(|((_, batch), first)| (first..).zip(batch.iter().map(Triangle::rect)));
        triangles.filter(move |(_, rect)| rect.overlaps(wanted))
    }

    fn push(&mut self, triangle: Triangle) {
        let [a, b, c] = triangle.corners.map(|corner| corner[1]);
        let bounds = Bounds::prism(triangle.rect(), min(a, min(b, c)), max(a, max(b, c)));
        self.bounds = self.bounds.union(bounds);
        match self.batches.get_mut(self.triangles.len() / BATCH) {
            Some(batch) => *batch = batch.union(bounds.rect()),
            None => self.batches.push(bounds.rect()),
        }
        self.triangles.push(triangle);
    }
}

fn check_vertices(vertices: &[[f32; 3]]) -> Result<(), Error> {
    match vertices.iter().position(|vertex| !vertex.iter().all(|value| value.is_finite())) {
        Some(index) => Err(Error::Vertex { index, position: vertices[index] }),
        None => Ok(()),
    }
}

/// Checks an indexed mesh with one area for each face.
pub(crate) fn check_faces(
    vertices: &[[f32; 3]],
    faces: &[impl AsRef<[u32]>],
    areas: &[u8],
) -> Result<(), Error> {
    check_vertices(vertices)?;
    if faces.len() != areas.len() {
        return Err(Error::AreaCount { polygons: faces.len(), areas: areas.len() });
    }
    for (face, (indices, &area)) in faces.iter().zip(areas).enumerate() {
        check_area(area)?;
        if let Some(&index) = indices.as_ref().iter().find(|&&i| i as usize >= vertices.len()) {
            return Err(Error::VertexIndex { face, index, vertices: vertices.len() });
        }
    }
    Ok(())
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Geometry, Triangle, check_area, check_vertices};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<T> {
        V1 { triangles: T },
    }

    impl Serialize for Geometry {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved::V1 { triangles: &self.triangles }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Geometry {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::<Vec<Triangle>>::V1 { triangles } = Saved::deserialize(deserializer)?;
            let mut geometry = Self::new();
            for triangle in triangles {
                check_vertices(&triangle.corners).map_err(D::Error::custom)?;
                check_area(triangle.area).map_err(D::Error::custom)?;
                geometry.push(triangle);
            }
            Ok(geometry)
        }
    }
}
