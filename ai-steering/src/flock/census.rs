//! How orderly a species is: the groups that it falls into, and how well they line up.

use super::FlockN;
use crate::error::positive;
use crate::vector::unit;
use crate::{Error, SpatialIndex};

/// The usual measures of flocking, for tuning weights or comparing runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    /// The groups that chains of neighbours join. A boid with no neighbour is a group of one.
    pub flocks: usize,
    /// The boids in the largest.
    pub largest: usize,
    /// How well neighbours' headings agree: 1 if they are all the same, and 0 if they agree no
    /// better than by chance. It is the mean cosine between a boid's heading and its neighbours',
    /// averaged over the boids that have any, so small groups do not flatter it.
    pub polarisation: f32,
}

impl<const D: usize> FlockN<D> {
    /// Measures one species. Two of its boids are neighbours if they are within `link` of each
    /// other; keep that the same in runs that are to be compared. It allocates.
    pub fn census(&self, species: usize, link: f32) -> Result<Census, Error> {
        positive("link", link)?;
        let kin = self.iter().map(|entry| entry.1).filter(|boid| boid.species == species);
        let kin: Vec<_> = kin.map(|boid| (boid.position, unit(boid.velocity))).collect();
        let mut index = SpatialIndex::new(link)?;
        index.rebuild(kin.iter().map(|boid| boid.0))?;

        let (mut census, mut agreement, mut accompanied) = (Census::default(), 0.0, 0u32);
        let (mut found, mut waiting) = (vec![false; kin.len()], Vec::new());
        for first in 0..kin.len() {
            if std::mem::replace(&mut found[first], true) {
                continue;
            }
            waiting.push(first);
            let mut members = 0;
            while let Some(me) = waiting.pop() {
                let (mut cosines, mut neighbours) = (0.0, 0u32);
                for (other, _) in index.within(kin[me].0, link).filter(|near| near.0 != me) {
                    cosines += kin[me].1.dot(&kin[other].1);
                    neighbours += 1;
                    if !std::mem::replace(&mut found[other], true) {
                        waiting.push(other);
                    }
                }
                agreement += f64::from(cosines) / f64::from(neighbours.max(1));
                accompanied += neighbours.min(1);
                members += 1;
            }
            (census.flocks, census.largest) = (census.flocks + 1, census.largest.max(members));
        }
        if agreement > 0.0 {
            census.polarisation = (agreement / f64::from(accompanied)).min(1.0) as f32;
        }
        Ok(census)
    }
}
