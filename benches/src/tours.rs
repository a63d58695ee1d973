//! Random towns in a unit square, our tours of them, and hill climbing as the baseline.

use ai_genetic::{Ga, Permutations, Search, mutation};
use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::genetic::budget;

/// Where the towns are.
#[derive(Clone, Debug)]
pub struct Towns(Vec<[f64; 2]>);

impl Towns {
    /// `count` towns, spread evenly at random.
    pub fn random(count: usize, seed: u64) -> Self {
        let mut rng = Pcg64::seed_from_u64(seed);
        Self((0..count).map(|_| rng.random()).collect())
    }

    fn distance(&self, a: u32, b: u32) -> f64 {
        let [a, b] = [a, b].map(|town| self.0[town as usize]);
        ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
    }

    fn length(&self, tour: &[u32]) -> f64 {
        let out: f64 = tour.windows(2).map(|leg| self.distance(leg[0], leg[1])).sum();
        out + self.distance(tour[tour.len() - 1], tour[0])
    }

    /// The length of the tour that the default GA finds.
    pub fn evolve(&self, evaluations: u64, seed: u64) -> Result<f64> {
        let ga = Ga::new(Permutations::tours(self.0.len())?);
        Ok(Search::new(ga, budget(evaluations, seed))?.run(|tour, _| self.length(tour))?.score)
    }

    /// The length after trying so many random reversals, and keeping each that is no worse.
    pub fn hill_climb(&self, evaluations: u64, seed: u64) -> f64 {
        let mut rng = Pcg64::seed_from_u64(!seed);
        let count = self.0.len();
        let mut tour = Vec::from_iter(0..count as u32);
        mutation::shuffle(&mut tour, &mut rng);
        for _ in 0..evaluations {
            let first = rng.random_range(0..count);
            let second = (first + rng.random_range(2..count - 1)) % count;
            let [a, b, c, d] = [first, first + 1, second, second + 1].map(|at| tour[at % count]);
            if self.distance(a, c) + self.distance(b, d)
                <= self.distance(a, b) + self.distance(c, d)
            {
                tour[first.min(second) + 1..=first.max(second)].reverse();
            }
        }
        self.length(&tour)
    }
}
