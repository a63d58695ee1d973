//! Choosing the grid's cell size when a few boids have a much larger perception radius than the
//! rest.
//!
//! Every boid's cost grows with the volume of a cell. A boid whose radius exceeds the cell size
//! also needs a search of its own. This module picks the size that minimises the sum of the two
//! costs.

use crate::cells::min_and_max;

/// A smaller flock is fast with any cell size.
const SMALL_FLOCK: usize = 256;
/// If a quarter of the boids have at least this fraction of the largest radius, smaller cells
/// cannot help.
const FAR_FRACTION: f32 = 0.7;
/// The cost of an individual search, relative to searching the same volume in a block of eight.
const SEARCH_COST: f32 = 2.0;
/// The searches may cost at most this many ordinary steps. Without this bound, tiny cells could be
/// chosen for a sparse flock, where they save nothing.
const SEARCH_BUDGET: f32 = 4.0;
/// Radii are counted in a histogram with four bins per octave. A bin is a float's bits shifted
/// right by this.
const BIN_SHIFT: u32 = 21;
/// Enough bins for any radii from 1e-6 to 1e6.
const BINS: usize = 164;

/// One histogram bin.
#[derive(Clone, Copy, Default)]
struct Bin {
    count: u32,
    longest: f32,
}

/// The range for [`Cells::sort`](crate::cells::Cells::sort), given every boid's perception radius.
#[inline(always)]
pub(super) fn choose_range<const D: usize>(radii: &[f32]) -> f32 {
    let (shortest, longest) = min_and_max(radii);
    let is_far = |radius: f32| radius > FAR_FRACTION * longest;
    let far_sighted =
        || radii.iter().map(|&radius| u32::from(is_far(radius))).sum::<u32>() as usize;
    if radii.len() < SMALL_FLOCK || is_far(shortest) || 4 * far_sighted() >= radii.len() {
        return longest;
    }
    cheapest_range::<D>(radii, longest)
}

fn cheapest_range<const D: usize>(radii: &[f32], longest: f32) -> f32 {
    let top = longest.to_bits() >> BIN_SHIFT;
    let mut bins = [Bin::default(); BINS];
    // Most boids are in the same bin as the previous one, so count them a run at a time.
    for run in radii.chunk_by(|a, b| a.to_bits() >> BIN_SHIFT == b.to_bits() >> BIN_SHIFT) {
        let bin = &mut bins[(top - (run[0].to_bits() >> BIN_SHIFT)) as usize];
        bin.count += run.len() as u32;
        bin.longest = run.iter().fold(bin.longest, |largest, &radius| largest.max(radius));
    }
    let boids = radii.len() as f32;
    let volume = |ratio: f32| (0..D).map(|_| ratio).product::<f32>();
    let used = bins.iter().rposition(|bin| bin.count > 0).unwrap_or(0);

    // Costs are relative to using the largest radius. A smaller range must at least halve the cost.
    let mut min_cost = 0.5;
    let mut best = longest;
    for (index, bin) in bins.iter().enumerate().take(used + 1).skip(1) {
        let ceiling = f32::from_bits((top - index as u32 + 1) << BIN_SHIFT);
        let range = if bin.count > 0 { bin.longest } else { ceiling };
        let mut searches = 0.0;
        for far in bins[..index].iter().filter(|bin| bin.count > 0) {
            // No search reads more than the whole flock. An ordinary boid reads about 64 others.
            let cells = volume(far.longest / range).min(boids / 64.0);
            searches += SEARCH_COST * cells * far.count as f32 / boids;
        }
        let cost = volume(range / longest) * (1.0 + searches);
        if searches <= SEARCH_BUDGET && cost < min_cost {
            min_cost = cost;
            best = range;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::choose_range;

    fn range(groups: &[(usize, f32)]) -> f32 {
        let radii: Vec<f32> = groups.iter().flat_map(|&(n, radius)| vec![radius; n]).collect();
        choose_range::<2>(&radii)
    }

    #[test]
    fn only_many_large_radii_enlarge_the_cells() {
        assert_eq!(range(&[(5000, 10.0), (1, 100.0)]), 10.0);
        assert_eq!(range(&[(5000, 1e-6), (1, 1e6)]), 1e-6);
        assert_eq!(range(&[(5000, 10.0), (9, 30.0), (1, 1e4)]), 10.0);
        assert_eq!(range(&[(5000, 10.0), (1, 11.0)]), 11.0);
        assert_eq!(range(&[(3000, 10.0), (2000, 100.0)]), 100.0);
        assert!(range(&[(90_000, 0.01), (10_000, 10.0)]) > 2.0);
    }
}
