//! Choosing the cell size of the grid when a few boids see much further than the rest.
//!
//! Every boid pays for the volume of a cell, and a boid that sees further than the cell size pays
//! again for a search of its own. This picks the size for which the two costs add up to the least.

use crate::cells::least_and_most;

/// A smaller flock is quick with any cell size.
const SMALL_FLOCK: usize = 256;
/// If a quarter of the boids see this share of the longest sight, smaller cells cannot pay.
const FAR_SHARE: f32 = 0.7;
/// What a search of its own costs, relative to a search of the same volume in a block of eight.
const SEARCH_COST: f32 = 2.0;
/// The searches may cost at most this many ordinary steps. Without this bound, tiny cells could be
/// chosen for a sparse flock, where they save nothing.
const SEARCH_BUDGET: f32 = 4.0;
/// Sights are counted in classes of a quarter of an octave: a float's bits, less this many.
const CLASS_SHIFT: u32 = 21;
/// Enough classes for any two sights from 1e-6 to 1e6.
const CLASSES: usize = 164;

/// The boids with similar sights.
#[derive(Clone, Copy, Default)]
struct Class {
    count: u32,
    longest: f32,
}

/// The distance within which the grid should make boids each other's candidates.
#[inline(always)]
pub(super) fn choose_reach<const D: usize>(sights: &[f32]) -> f32 {
    let (shortest, longest) = least_and_most(sights);
    let is_far = |sight: f32| sight > FAR_SHARE * longest;
    let far_sighted = || sights.iter().map(|&sight| u32::from(is_far(sight))).sum::<u32>() as usize;
    if sights.len() < SMALL_FLOCK || is_far(shortest) || 4 * far_sighted() >= sights.len() {
        return longest;
    }
    cheapest_reach::<D>(sights, longest)
}

fn cheapest_reach<const D: usize>(sights: &[f32], longest: f32) -> f32 {
    let top = longest.to_bits() >> CLASS_SHIFT;
    let mut classes = [Class::default(); CLASSES];
    // Most boids are in the class of the one before, so they are counted a run at a time.
    for run in sights.chunk_by(|a, b| a.to_bits() >> CLASS_SHIFT == b.to_bits() >> CLASS_SHIFT) {
        let class = &mut classes[(top - (run[0].to_bits() >> CLASS_SHIFT)) as usize];
        class.count += run.len() as u32;
        class.longest = run.iter().fold(class.longest, |most, &sight| most.max(sight));
    }
    let boids = sights.len() as f32;
    let volume = |ratio: f32| (0..D).map(|_| ratio).product::<f32>();
    let used = classes.iter().rposition(|class| class.count > 0).unwrap_or(0);

    // Costs are relative to the longest sight's. A smaller reach must at least halve the cost.
    let mut least_cost = 0.5;
    let mut best = longest;
    for (index, class) in classes.iter().enumerate().take(used + 1).skip(1) {
        let ceiling = f32::from_bits((top - index as u32 + 1) << CLASS_SHIFT);
        let reach = if class.count > 0 { class.longest } else { ceiling };
        let mut searches = 0.0;
        for far in classes[..index].iter().filter(|class| class.count > 0) {
            // No search reads more than the whole flock. An ordinary boid reads about 64 others.
            let cells = volume(far.longest / reach).min(boids / 64.0);
            searches += SEARCH_COST * cells * far.count as f32 / boids;
        }
        let cost = volume(reach / longest) * (1.0 + searches);
        if searches <= SEARCH_BUDGET && cost < least_cost {
            least_cost = cost;
            best = reach;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::choose_reach;

    fn reach(groups: &[(usize, f32)]) -> f32 {
        let sights: Vec<f32> = groups.iter().flat_map(|&(n, sight)| vec![sight; n]).collect();
        choose_reach::<2>(&sights)
    }

    #[test]
    fn a_few_long_sights_do_not_set_the_reach_but_many_do() {
        assert_eq!(reach(&[(5000, 10.0), (1, 100.0)]), 10.0);
        assert_eq!(reach(&[(5000, 1e-6), (1, 1e6)]), 1e-6);
        assert_eq!(reach(&[(5000, 10.0), (9, 30.0), (1, 1e4)]), 10.0);
        assert_eq!(reach(&[(5000, 10.0), (1, 11.0)]), 11.0);
        assert_eq!(reach(&[(3000, 10.0), (2000, 100.0)]), 100.0);
        assert!(reach(&[(90_000, 0.01), (10_000, 10.0)]) > 2.0);
    }
}
