//! Several objectives, and constraints.

use ai_genetic::Direction::{Maximise, Minimise};
use ai_genetic::{Bits, Error, Integers, Nsga2, Reals, Scores, Search, Settings, Stop, Stopped};
use proptest::prelude::*;

use crate::{budget, noise, noisy, reals, rng};

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn the_front_is_the_feasible_candidates_that_none_dominates(
        told in prop::collection::vec((prop::array::uniform4(0..5i32), 0..4i32), 2..60),
        objectives in 1..=4usize,
        cut_short: bool,
    ) {
        let nsga2 = Nsga2::new(reals(1), vec![Minimise; objectives]);
        let nsga2 = nsga2.with_population(told.len() as u32 + u32::from(cut_short));
        let mut search = Search::new(nsga2, budget(told.len() as u64)).unwrap();
        let points = Vec::from_iter(told.iter().map(|(values, load)| {
            Scores::new(&values.map(f64::from)[..objectives]).at_most(f64::from(*load), 2.0)
        }));
        for (candidate, scores) in search.ask().iter().zip(&points) {
            search.tell(candidate.id, scores.clone()).unwrap();
        }
        let feasible = Vec::from_iter(points.iter().filter(|p| p.violation == 0.0).map(|p| &p.objectives));
        let beats = |a: &Vec<f64>, b: &Vec<f64>| a != b && a.iter().zip(b).all(|(a, b)| a <= b);
        let mut expected = feasible.clone();
        expected.retain(|point| !feasible.iter().any(|other| beats(other, point)));
        expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
        expected.dedup();
        let front = search.front();
        prop_assert_eq!(Vec::from_iter(front.iter().map(|point| &point.objectives)), expected);
    }
}

#[test]
fn it_spreads_evenly_along_the_true_front_whatever_the_number_of_genes() {
    for genes in [2, 10, 60] {
        let nsga2 = Nsga2::new(Reals::new(genes, 0.0..=1.0).unwrap(), [Minimise, Maximise]);
        let mut search = Search::new(nsga2, budget(15_000)).unwrap();
        let waste = |x: &[f64]| x[1..].iter().map(|x| (x - 0.3) * (x - 0.3)).sum::<f64>();
        search.run(|x, _| [x[0] + waste(x), x[0] - waste(x)].into()).unwrap();
        let front = search.front();
        assert!(front.iter().all(|point| waste(point.genome) < 0.02), "{genes} genes");
        let gaps = front.windows(2).map(|pair| pair[1].objectives[0] - pair[0].objectives[0]);
        assert!(
            gaps.clone().sum::<f64>() > 0.98 && gaps.fold(0.0, f64::max) < 0.03,
            "{genes} genes"
        );
    }
}

#[test]
fn it_finds_a_small_feasible_region_from_an_infeasible_start() {
    let mut search = Search::new(Nsga2::new(reals(6), [Maximise; 2]), budget(10_000)).unwrap();
    let best = search.run(|x, _| Scores::new([x[0], x[1]]).at_most(crate::bowl(x), 0.25)).unwrap();
    assert_eq!(search.statistics()[0].failed, 100);
    assert!((1.47..=1.5).contains(&best.score), "{best:?}");
    let front = search.front();
    assert!(front.iter().all(|point| crate::bowl(point.genome) <= 0.25));
    // The true front is a quarter of a circle of radius 0.5.
    let radii = front.iter().map(|point| crate::bowl(&point.objectives).sqrt());
    let least = radii.fold(0.5, f64::min);
    assert!(front.len() >= 25 && least > 0.45, "{} points, from radius {least}", front.len());
}

#[test]
fn it_works_on_bits_and_stops_when_the_front_stagnates() {
    let stop = Stop { stagnation: Some(40), ..Stop::after(100_000) };
    let nsga2 = Nsga2::new(Bits::new(12).unwrap(), [Minimise, Maximise]);
    let mut search = Search::new(nsga2, Settings { stop, ..Settings::default() }).unwrap();
    // A knapsack: each item weighs 1, and is worth its number.
    let worth = |bits: &ai_genetic::BitString| {
        (1..).zip(bits.iter()).map(|(n, on)| n * u32::from(on)).sum::<u32>()
    };
    search.run(|bits, _| [bits.count_ones().into(), worth(bits).into()].into()).unwrap();
    assert_eq!(search.stopped(), Some(Stopped::Stagnation));
    let best = (0..=12).map(|items| vec![f64::from(items), f64::from(items * (25 - items) / 2)]);
    assert_eq!(
        Vec::from_iter(search.front().into_iter().map(|p| p.objectives)),
        Vec::from_iter(best)
    );
}

#[test]
fn under_noise_the_scores_of_the_front_hold_on_new_trials() {
    let nsga2 = Nsga2::new(Reals::new(3, 0.0..=1.0).unwrap(), [Minimise; 2]);
    let mut search = Search::new(nsga2, noisy(10_000, 1)).unwrap();
    let rng = &mut rng(1);
    let truth = |x: &[f64]| [x[0] + x[1], 1.0 - x[0] + x[2]];
    search.run(|x, _| truth(x).map(|value| value + 0.1 * noise(rng)).into()).unwrap();
    let front = search.front();
    let luck = front
        .iter()
        .map(|p| truth(p.genome).iter().sum::<f64>() - p.objectives.iter().sum::<f64>());
    let luck = luck.sum::<f64>() / (2 * front.len()) as f64;
    assert!(front.len() >= 10 && luck.abs() < 0.01, "{luck} over {}", front.len());
}

#[test]
fn a_score_of_the_wrong_length_is_refused_and_a_nan_has_failed() {
    let nsga2 = Nsga2::new(Integers::new(1, 0..=9).unwrap(), [Minimise; 2]);
    let mut search = Search::new(nsga2, budget(300)).unwrap();
    let message = "number of objectives in a score: must be from 2 to 2, not 1";
    assert_eq!(search.tell(0, [1.0].into()).unwrap_err().to_string(), message);
    assert_eq!(search.run(|_, _| [1.0].into()).unwrap_err().to_string(), message);
    assert_eq!(search.evaluations(), 0);
    let outcome = search.run(|x, _| match x[0] % 2 {
        0 => Scores::new([0.0, f64::NAN]),
        _ => Scores::new([0.0, 0.0]).at_least(f64::NAN, 0.0),
    });
    assert_eq!((outcome, search.front().len()), (Err(Error::NoScore), 0));
    assert!(Search::new(Nsga2::new(reals(1), []), budget(9)).is_err());
}
