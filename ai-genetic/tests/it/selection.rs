//! Each selection picks with the chances that it promises.

use ai_genetic::Direction::{self, Maximise, Minimise};
use ai_genetic::Selection::{self, Rank, Roulette, Tournament, Truncation};
use ai_genetic::Selector;

const ALL: [Selection; 4] = [Tournament(2), Rank, Roulette, Truncation(0.5)];

fn shares(selection: Selection, scores: &[f64], direction: Direction) -> Vec<f64> {
    let selector = Selector::new(selection, scores, direction).unwrap();
    let rng = &mut crate::rng(1);
    let mut shares = vec![0.0; scores.len()];
    for _ in 0..20_000 {
        shares[selector.pick(rng)] += 1.0 / 20_000.0;
    }
    shares
}

#[track_caller]
fn assert_odds(shares: &[f64], odds: &[u32]) {
    let whole = f64::from(odds.iter().sum::<u32>());
    let near = |(share, &odds): (&f64, &u32)| (share - f64::from(odds) / whole).abs() < 0.015;
    assert!(shares.iter().zip(odds).all(near), "{shares:?} is not {odds:?}");
}

#[test]
fn roulette_on_costs_1_and_9_favours_the_1() {
    assert_odds(&shares(Roulette, &[1.0, 9.0], Minimise), &[11, 1]);
    assert_odds(&shares(Roulette, &[1.0, 9.0], Maximise), &[1, 11]);
}

#[test]
fn zero_equal_negative_and_huge_scores_still_select() {
    for selection in ALL {
        for equal in [[0.0, -0.0, 0.0], [7.0; 3], [-2.0; 3], [f64::NAN; 3], [f64::INFINITY; 3]] {
            assert_odds(&shares(selection, &equal, Maximise), &[1, 1, 1]);
        }
        for scores in [[-9.0, -1.0], [f64::MIN, f64::MAX], [0.0, f64::INFINITY]] {
            assert!(shares(selection, &scores, Maximise)[1] > 0.6, "{selection:?} on {scores:?}");
        }
    }
}

#[test]
fn selection_probabilities_match_the_textbook() {
    let scores = [30.0, 10.0, 40.0, 20.0];
    assert_odds(&shares(Tournament(2), &scores, Minimise), &[3, 7, 1, 5]);
    assert_odds(&shares(Tournament(3), &scores, Minimise), &[7, 37, 1, 19]);
    assert_odds(&shares(Rank, &scores, Minimise), &[2, 4, 1, 3]);
    assert_odds(&shares(Truncation(0.5), &scores, Minimise), &[0, 1, 0, 1]);
}

#[test]
fn a_nan_is_never_picked_before_a_number() {
    for (selection, direction) in ALL.into_iter().flat_map(|s| [(s, Minimise), (s, Maximise)]) {
        let shares = shares(selection, &[f64::NAN, -3.0, -f64::NAN], direction);
        assert_eq!([shares[0], shares[2]], [0.0; 2]);
    }
}
