//! Everything that is worked out from a scene's shapes: their outlines on the lattice, and the mesh.

use std::collections::VecDeque;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::exact::{Area, Frame, Spot, distance, wide};
use super::mesh::{Foot, Mesh, Place, Update};
use super::snap::{Outline, Snapper};
use super::{Obstacle, Point, SceneSettings};
use crate::Error;

/// The edits that are remembered, so that a search under way can tell quickly that they missed it.
const REMEMBERED_EDITS: usize = 32;

#[derive(Clone, Debug)]
struct Edit {
    layout_before: u64,
    touched: Arc<[u32]>,
}

#[derive(Clone, Debug)]
pub(super) struct World {
    /// The box round the boundary, in world units.
    pub bounds: [[f64; 2]; 2],
    pub frame: Frame,
    pub mesh: Mesh,
    /// The boundary's, and then the obstacles' in the scene's order.
    outlines: Vec<Outline>,
    bends: usize,
    /// A hash of the outlines, in any order.
    pub fingerprint: u64,
    /// A hash of the history. Two worlds that share it also number their triangles alike.
    pub layout: u64,
    edits: VecDeque<Edit>,
}

/// Brings a world's mesh in line with its outlines, in small steps.
#[derive(Clone, Debug)]
pub(super) enum Meshing {
    Snapping(Box<Snapper>),
    Updating(Box<Update>),
}

impl Meshing {
    /// For a world that has all its outlines and no mesh yet.
    pub fn whole() -> Self {
        Self::Snapping(Box::new(Snapper::new(Area::ALL, 0)))
    }

    /// Does a little of the work and says how much, or gives `None` when it is done.
    pub fn step(&mut self, world: &mut World) -> Result<Option<u32>, Error> {
        match self {
            Self::Updating(update) => update.step(&mut world.mesh),
            Self::Snapping(snapper) => {
                if let Some(work) = snapper.step(&mut world.outlines)? {
                    return Ok(Some(work));
                }
                world.bends = snapper.total_bends;
                *self =
                    Self::Updating(Box::new(Update::new(&mut world.mesh, snapper.take_changes())));
                Ok(Some(1))
            }
        }
    }
}

impl World {
    /// A world with only its boundary's outline, and no mesh yet.
    pub fn new(boundary: &Obstacle, settings: &SceneSettings) -> Self {
        // The frame depends on no obstacle, so that no edit moves the lattice.
        let bounds = boundary.bounds();
        let frame = Frame::new(bounds, settings.radius.into());
        let area = Area::around(frame.ring(&bounds));
        let mut world = Self {
            bounds,
            frame,
            mesh: Mesh::new(area, 0),
            outlines: Vec::new(),
            bends: 0,
            fingerprint: frame.fingerprint(),
            layout: frame.fingerprint(),
            edits: VecDeque::new(),
        };
        world.push_outline(boundary.outline(true, settings, &frame));
        world
    }

    /// Adds an outline to a world whose mesh is still to be built.
    pub fn push_outline(&mut self, ring: Vec<Spot>) {
        let outline = Outline::new(ring);
        let hash = hash_of(&outline);
        self.fingerprint = self.fingerprint.wrapping_add(hash);
        self.layout = mix(&[self.layout, hash]);
        self.outlines.push(outline);
    }

    /// Adds an obstacle's outline at its position among the obstacles.
    pub fn insert(&mut self, position: usize, ring: Vec<Spot>) -> Result<(), Error> {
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

    /// The triangles that have changed since the world had this layout, if that is remembered.
    pub fn touched_since(&self, layout: u64) -> Option<impl Iterator<Item = u32> + '_> {
        let first = if layout == self.layout {
            self.edits.len()
        } else {
            self.edits.iter().rposition(|edit| edit.layout_before == layout)?
        };
        Some(self.edits.range(first..).flat_map(|edit| edit.touched.iter().copied()))
    }

    /// The free place for a point. One that is inside a wall by no more than rounding counts as on it.
    #[inline]
    pub fn free_place(&self, point: Point) -> Option<Place> {
        let place = self.mesh.locate(self.frame.spot(wide(point))?)?;
        if self.mesh.free_triangles(place).next().is_some() {
            return Some(place);
        } else if self.mesh.is_clear_of_edges(place, self.frame.slack()) {
            return None;
        }
        let target = place.spot.map(i64::from);
        self.place_beside(self.mesh.nearest_wall(
            target,
            self.frame.slack(),
            &mut crate::unlimited(),
            |_| true,
        )?)
    }

    /// [`free_place`](Self::free_place), but the vertex itself for a point that is one rounded to
    /// `f32`, so that a path's own points see each other.
    #[inline]
    pub fn snapped_place(&self, point: Point) -> Option<Place> {
        let place = self.free_place(point)?;
        if self.mesh.is_clear_of_edges(place, self.frame.slack()) {
            return Some(place);
        }
        let mut nearest: Option<(f64, Spot)> = None;
        self.mesh.walls_near(place.spot.map(i64::from), 2.0 * self.frame.slack(), |foot| {
            let vertex = self.mesh.spot(foot.edge);
            let candidate = (distance(vertex, place.spot), vertex);
            if self.frame.point(vertex) == point && nearest.is_none_or(|best| candidate < best) {
                nearest = Some(candidate);
            }
        });
        nearest.map_or(Some(place), |(_, vertex)| self.mesh.locate(vertex))
    }

    pub fn place_beside(&self, foot: Foot) -> Option<Place> {
        self.mesh.locate(self.mesh.spot_beside(foot))
    }

    pub fn memory(&self) -> usize {
        let corners: usize = self.outlines.iter().map(|outline| outline.ring.len()).sum();
        self.mesh.memory()
            + size_of_val(&self.outlines[..])
            + corners * size_of::<Vec<Spot>>()
            + (corners + self.bends) * size_of::<Spot>()
    }
}

fn hash_of(outline: &Outline) -> u64 {
    let bytes: Vec<u8> = outline.ring.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
    xxh3_64(&bytes)
}

/// A hash of a few words, in order.
pub(super) fn mix(words: &[u64]) -> u64 {
    let stir = |hash: u64, word: &u64| {
        xxh3_64(&(u128::from(hash) << 64 | u128::from(*word)).to_le_bytes())
    };
    words.iter().fold(0, stir)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn built(rings: &[Vec<Spot>]) -> World {
        let boundary = Obstacle::rectangle([-1.0, -1.0], [1.0, 1.0]);
        let mut world = World::new(&boundary, &SceneSettings::default());
        for ring in rings {
            world.push_outline(ring.clone());
        }
        let mut meshing = Meshing::whole();
        while meshing.step(&mut world).unwrap().is_some() {}
        world
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// At a scale of 1 nearly every side is bent; at the largest, rings reach past the boundary.
        #[test]
        fn edits_leave_the_very_mesh_of_a_new_world(
            edits in vec((vec([-9..10, -9..10], 3), any::<Option<prop::sample::Index>>()), 1..14),
            scale in prop::sample::select(vec![1, 3, 1000, 1 << 24]),
        ) {
            let mut world = built(&[]);
            let mut rings = Vec::new();
            for (corners, removal) in edits {
                let mut ring: Vec<Spot> = corners.iter().map(|corner| corner.map(|x| x * scale)).collect();
                if super::super::exact::side(ring[0], ring[1], ring[2]) > 0 {
                    ring.reverse();
                }
                world.insert(0, ring.clone()).unwrap();
                rings.insert(0, ring);
                if let Some(position) = removal.filter(|index| index.index(5) % 2 == 0).map(|index| index.index(rings.len())) {
                    world.remove(position).unwrap();
                    rings.remove(position);
                }
                let fresh = built(&rings);
                assert_eq!(world.mesh.canonical(), fresh.mesh.canonical());
                assert_eq!((world.fingerprint, world.bends), (fresh.fingerprint, fresh.bends));
            }
        }
    }
}
