//! Flocking metrics: the number of separate flocks, and their polarisation.

use super::FlockN;
use crate::error::positive;
use crate::vector::unit;
use crate::{Error, SpatialIndex};

/// Standard measures of flocking, for tuning weights or comparing runs.
#[doc(alias = "metrics", alias = "order parameter")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    /// The number of connected components of the neighbour graph. An isolated boid counts as one.
    pub flocks: usize,
    /// The number of boids in the largest component.
    pub largest: usize,
    /// The local alignment, from 0 (no better than chance) to 1 (identical headings).
    ///
    /// It is the mean cosine between a boid's heading and its neighbours' headings, averaged over
    /// the boids that have neighbours. Unlike the length of a mean heading, it is not biased by
    /// small groups.
    pub polarisation: f32,
}

impl<const D: usize> FlockN<D> {
    /// Measures one species. Two boids are neighbours if they are within `link` of each other, so
    /// use the same `link` in runs that you compare. This allocates.
    ///
    /// ```
    /// use ai_steering::flock::{Boid, Flock};
    ///
    /// let mut flock = Flock::default();
    /// for x in [0.0, 3.0, 50.0] {
    ///     flock.add(Boid::new([x, 0.0], [1.0, 0.0], 10.0, 5.0))?;
    /// }
    /// let census = flock.census(0, 5.0)?;
    /// assert_eq!((census.flocks, census.largest), (2, 2));
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] unless `link` is finite and above zero.
    pub fn census(&self, species: usize, link: f32) -> Result<Census, Error> {
        positive("link", link)?;
        let boids = self.iter().map(|(_, boid)| boid).filter(|boid| boid.species == species);
        let (positions, headings): (Vec<_>, Vec<_>) =
            boids.map(|boid| (boid.position, unit(boid.velocity))).unzip();
        let mut index = SpatialIndex::new(link)?;
        index.rebuild(positions.iter().copied())?;

        let mut census = Census::default();
        let mut agreement = 0.0;
        let mut boids_with_neighbours = 0u32;
        let mut visited = vec![false; positions.len()];
        let mut stack = Vec::new();
        // A depth-first search from each unvisited boid finds one component.
        for first in 0..positions.len() {
            if std::mem::replace(&mut visited[first], true) {
                continue;
            }
            stack.push(first);
            let mut members = 0;
            while let Some(me) = stack.pop() {
                let mut cosines = 0.0;
                let mut neighbours = 0u32;
                for (other, _) in index.within(positions[me], link).filter(|near| near.0 != me) {
                    cosines += headings[me].dot(&headings[other]);
                    neighbours += 1;
                    if !std::mem::replace(&mut visited[other], true) {
                        stack.push(other);
                    }
                }
                agreement += f64::from(cosines) / f64::from(neighbours.max(1));
                boids_with_neighbours += neighbours.min(1);
                members += 1;
            }
            census.flocks += 1;
            census.largest = census.largest.max(members);
        }
        if agreement > 0.0 {
            census.polarisation = (agreement / f64::from(boids_with_neighbours)).min(1.0) as f32;
        }
        Ok(census)
    }
}
