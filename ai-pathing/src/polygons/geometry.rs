//! Everything that is derived from a scene's shapes: their outlines on the lattice, and the mesh.

use std::collections::VecDeque;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::lattice::{Area, Frame, LatticePoint, distance, to_f64};
use super::mesh::{Location, Mesh, Projection, Update};
use super::snap::{Outline, Snapper};
use super::{Obstacle, Point, SceneSettings};
use crate::{Error, unlimited};

/// The number of edits that are logged, so that a running search can tell quickly that they did not
/// affect it.
const REMEMBERED_EDITS: usize = 32;

#[derive(Clone, Debug)]
struct Edit {
    layout_before: u64,
    touched: Arc<[u32]>,
}

#[derive(Clone, Debug)]
pub(super) struct Geometry {
    /// The boundary's bounding box, in world units.
    pub bounds: [[f64; 2]; 2],
    pub frame: Frame,
    pub mesh: Mesh,
    /// The boundary's, and then the obstacles' in the scene's order.
    outlines: Vec<Outline>,
    bends: usize,
    /// A hash of the outlines, in any order.
    pub fingerprint: u64,
    /// A hash of the sequence of edits. Two meshes with the same value also number their triangles
    /// alike.
    pub layout: u64,
    edits: VecDeque<Edit>,
}

/// Brings the mesh up to date with the outlines, in small steps.
#[derive(Clone, Debug)]
pub(super) enum Meshing {
    Snapping(Box<Snapper>),
    Updating(Box<Update>),
}

impl Meshing {
    /// For a geometry that has all its outlines and no mesh yet.
    pub fn whole() -> Self {
        Self::Snapping(Box::new(Snapper::new(Area::ALL, 0)))
    }

    /// Does one piece of work and returns its cost. Returns `None` when the mesh is up to date.
    pub fn step(&mut self, geometry: &mut Geometry) -> Result<Option<u32>, Error> {
        match self {
            Self::Updating(update) => update.step(&mut geometry.mesh),
            Self::Snapping(snapper) => {
                if let Some(work) = snapper.step(&mut geometry.outlines)? {
                    return Ok(Some(work));
                }
                geometry.bends = snapper.total_bends;
                *self = Self::Updating(Box::new(Update::new(
                    &mut geometry.mesh,
                    snapper.take_changes(),
                )));
                Ok(Some(1))
            }
        }
    }
}

impl Geometry {
    /// A geometry with only its boundary's outline, and no mesh yet.
    pub fn new(boundary: &Obstacle, settings: &SceneSettings) -> Self {
        // The frame depends on no obstacle, so that no edit moves the lattice.
        let bounds = boundary.bounds();
        let frame = Frame::new(bounds, settings.radius.into());
        let area = Area::around(frame.ring(&bounds));
        let mut geometry = Self {
            bounds,
            frame,
            mesh: Mesh::new(area, 0),
            outlines: Vec::new(),
            bends: 0,
            fingerprint: frame.fingerprint(),
            layout: frame.fingerprint(),
            edits: VecDeque::new(),
        };
        geometry.push_outline(boundary.outline(true, settings, &frame));
        geometry
    }

    /// Adds an outline before the mesh is built.
    pub fn push_outline(&mut self, ring: Vec<LatticePoint>) {
        let outline = Outline::new(ring);
        let hash = hash_of(&outline);
        self.fingerprint = self.fingerprint.wrapping_add(hash);
        self.layout = mix(&[self.layout, hash]);
        self.outlines.push(outline);
    }

    /// Adds an obstacle's outline at its position among the obstacles.
    pub fn insert(&mut self, position: usize, ring: Vec<LatticePoint>) -> Result<(), Error> {
        let outline = Outline::new(ring);
        let hash = hash_of(&outline);
        let snapper = Snapper::new(outline.area, self.bends);
        self.outlines.insert(position + 1, outline);
        let result = self.edit(snapper, position, hash);
        if result.is_err() {
            self.outlines.remove(position + 1);
        }
        result
    }

    /// Removes the outline of the obstacle at a position.
    pub fn remove(&mut self, position: usize) -> Result<(), Error> {
        let outline = self.outlines.remove(position + 1);
        self.edit(
            Snapper::without(&outline, self.bends),
            position,
            hash_of(&outline).wrapping_neg(),
        )
    }

    fn edit(&mut self, snapper: Snapper, position: usize, change: u64) -> Result<(), Error> {
        let mut meshing = Meshing::Snapping(Box::new(snapper));
        while meshing.step(self)?.is_some() {}
        if self.edits.len() == REMEMBERED_EDITS {
            self.edits.pop_front();
        }
        if let Meshing::Updating(update) = meshing {
            self.edits
                .push_back(Edit { layout_before: self.layout, touched: update.touched.into() });
        }
        self.fingerprint = self.fingerprint.wrapping_add(change);
        self.layout = mix(&[self.layout, position as u64, change]);
        Ok(())
    }

    /// The triangles that have changed since the mesh had this layout, if the log goes back that
    /// far.
    pub fn touched_since(&self, layout: u64) -> Option<impl Iterator<Item = u32> + '_> {
        let first = if layout == self.layout {
            self.edits.len()
        } else {
            self.edits.iter().rposition(|edit| edit.layout_before == layout)?
        };
        Some(self.edits.range(first..).flat_map(|edit| edit.touched.iter().copied()))
    }

    /// Locates a point in free space. A point that is inside a wall by no more than rounding error
    /// counts as on the wall.
    #[inline]
    pub fn locate_free(&self, point: Point) -> Option<Location> {
        let location = self.mesh.locate(self.frame.lattice_point(to_f64(point))?)?;
        if self.mesh.free_triangles(location).next().is_some() {
            return Some(location);
        } else if self.mesh.is_clear_of_edges(location, self.frame.tolerance()) {
            return None;
        }
        let target = location.coords.map(i64::from);
        self.locate_beside(self.mesh.nearest_wall(
            target,
            self.frame.tolerance(),
            &mut unlimited(),
            |_| true,
        )?)
    }

    /// Like [`locate_free`](Self::locate_free), but a point that is a vertex rounded to `f32` snaps
    /// to that vertex. Consecutive points of a path then have line of sight.
    #[inline]
    pub fn locate_snapped(&self, point: Point) -> Option<Location> {
        let location = self.locate_free(point)?;
        if self.mesh.is_clear_of_edges(location, self.frame.tolerance()) {
            return Some(location);
        }
        let mut nearest: Option<(f64, LatticePoint)> = None;
        self.mesh.walls_near(
            location.coords.map(i64::from),
            2.0 * self.frame.tolerance(),
            |projection| {
                let vertex = self.mesh.origin(projection.edge);
                let candidate = (distance(vertex, location.coords), vertex);
                if self.frame.world_point(vertex) == point
                    && nearest.is_none_or(|best| candidate < best)
                {
                    nearest = Some(candidate);
                }
            },
        );
        nearest.map_or(Some(location), |(_, vertex)| self.mesh.locate(vertex))
    }

    pub fn locate_beside(&self, projection: Projection) -> Option<Location> {
        self.mesh.locate(self.mesh.free_coords_beside(projection))
    }

    pub fn memory(&self) -> usize {
        let corners: usize = self.outlines.iter().map(|outline| outline.ring.len()).sum();
        self.mesh.memory()
            + size_of_val(&self.outlines[..])
            + corners * size_of::<Vec<LatticePoint>>()
            + (corners + self.bends) * size_of::<LatticePoint>()
    }
}

fn hash_of(outline: &Outline) -> u64 {
    let bytes: Vec<u8> = outline.ring.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
    xxh3_64(&bytes)
}

/// A hash of a few words, in order.
pub(super) fn mix(words: &[u64]) -> u64 {
    let combine = |hash: u64, word: &u64| {
        xxh3_64(&(u128::from(hash) << 64 | u128::from(*word)).to_le_bytes())
    };
    words.iter().fold(0, combine)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn built(rings: &[Vec<LatticePoint>]) -> Geometry {
        let boundary = Obstacle::rectangle([-1.0, -1.0], [1.0, 1.0]);
        let mut geometry = Geometry::new(&boundary, &SceneSettings::default());
        for ring in rings {
            geometry.push_outline(ring.clone());
        }
        let mut meshing = Meshing::whole();
        while meshing.step(&mut geometry).unwrap().is_some() {}
        geometry
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// At a scale of 1 nearly every side is bent; at the largest, rings reach past the
        /// boundary.
        #[test]
        fn an_edited_mesh_equals_a_new_one(
            edits in vec((vec([-9..10, -9..10], 3), any::<Option<prop::sample::Index>>()), 1..14),
            scale in prop::sample::select(vec![1, 3, 1000, 1 << 24]),
        ) {
            let mut geometry = built(&[]);
            let mut rings = Vec::new();
            for (corners, removal) in edits {
                let mut ring: Vec<LatticePoint> = corners.iter().map(|corner| corner.map(|x| x * scale)).collect();
                if super::super::lattice::orient(ring[0], ring[1], ring[2]) > 0 {
                    ring.reverse();
                }
                geometry.insert(0, ring.clone()).unwrap();
                rings.insert(0, ring);
                if let Some(position) = removal.filter(|index| index.index(5) % 2 == 0).map(|index| index.index(rings.len())) {
                    geometry.remove(position).unwrap();
                    rings.remove(position);
                }
                let fresh = built(&rings);
                assert_eq!(geometry.mesh.canonical(), fresh.mesh.canonical());
                assert_eq!((geometry.fingerprint, geometry.bends), (fresh.fingerprint, fresh.bends));
            }
        }
    }
}
