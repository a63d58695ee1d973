//! Predictors, against players whose habits are known.

use ai_learning::predict::{Context, NGram, Predictor, Settings, likeliest};
use proptest::prelude::*;
use rand::RngExt;

/// The share of right guesses in each round of a player who moves by `habit(round, own, other)`.
fn play(
    predictor: &mut Predictor,
    rounds: usize,
    mut habit: impl FnMut(usize, usize, usize) -> usize,
) -> Vec<bool> {
    let rng = &mut crate::rng();
    let mut own = 0;
    let mut other = 0;
    let round = |round| {
        let guess = likeliest(predictor.predict(&[]));
        own = habit(round, own, other);
        other = rng.random_range(0..3u32) as usize;
        predictor.observe(Some(own), Some(other), &[]).unwrap();
        guess == own
    };
    (0..rounds).map(round).collect()
}

#[test]
fn predictions_start_uniform_and_never_reach_zero() {
    let mut predictor = Predictor::new(4).unwrap();
    let mut ngram = NGram::new(4, 3).unwrap();
    assert_eq!([predictor.predict(&[]), ngram.predict()], [[0.25; 4]; 2]);
    for _ in 0..500 {
        predictor.observe(Some(1), None, &[]).and(ngram.observe(1)).unwrap();
    }
    assert!([predictor.predict(&[]), ngram.predict()].iter().all(|p| p[1] > 0.99 && p[3] > 0.0));
    assert!(predictor.observe(Some(4), None, &[]).is_err() && ngram.observe(4).is_err());
}

#[test]
fn it_finds_a_habit_names_it_and_follows_a_change() {
    let mut predictor = Predictor::new(3).unwrap();
    let right = play(
        &mut predictor,
        100,
        |round, own, other| if round < 50 { (own + 2) % 3 } else { (other + 1) % 3 },
    );
    let misses = Vec::from_iter((0..100).filter(|&round| !right[round]));
    let missed = |rounds: std::ops::Range<usize>| {
        misses.iter().filter(|round| rounds.contains(round)).count()
    };
    assert!(missed(5..50) == 0 && missed(60..100) <= 4, "{misses:?}");
    assert!(
        predictor.explain(&[]).habits[0].name.contains("our last"),
        "{}",
        predictor.explain(&[])
    );
}

#[test]
fn random_moves_give_chance_accuracy_and_low_confidence() {
    let mut predictor = Predictor::new(3).unwrap();
    let mut dice = rand_pcg::Pcg32::new(7, 7);
    let mut boldest = 0.0;
    let right = play(&mut predictor, 30_000, |_, _, _| dice.random_range(0..3u32) as usize);
    assert!(
        (right.iter().filter(|&&right| right).count() as f32 / 30_000.0 - 1.0 / 3.0).abs() < 0.01
    );
    for _ in 0..1000 {
        boldest += predictor.predict(&[]).iter().copied().fold(0.0, f32::max) / 1000.0;
        predictor
            .observe(
                Some(dice.random_range(0..3u32) as usize),
                Some(dice.random_range(0..3u32) as usize),
                &[],
            )
            .unwrap();
    }
    assert!(boldest < 0.42, "{boldest}");
}

#[test]
fn a_context_of_the_games_own_is_used() {
    let mut predictor = Predictor::with(5, 1, Settings::default()).unwrap();
    let rng = &mut crate::rng();
    for round in 0..80 {
        let weapon = rng.random_range(0..3u64);
        let extra = [Context::from(weapon.wrapping_mul(0x1234_5678_9abc_def1))];
        assert!(round < 30 || likeliest(predictor.predict(&extra)) == weapon as usize + 2);
        predictor.observe(Some(weapon as usize + 2), None, &extra).unwrap();
    }
}

#[test]
fn an_ngram_backs_off_from_an_unseen_sequence() {
    let mut ngram = NGram::new(4, 3).unwrap();
    for symbol in [0, 1, 0, 1, 0, 1, 3, 2, 0] {
        ngram.observe(symbol).unwrap();
    }
    assert!(ngram.predict()[1] > 0.7);
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn probabilities_sum_to_1_and_predicting_changes_nothing(symbols in 1..9usize, rounds: Vec<(Option<u8>, Option<u8>, u64, u8)>) {
        let mut asked = Predictor::with(symbols, 1, Settings::default()).unwrap();
        let mut ngram = NGram::new(symbols, 7).unwrap();
        let mut unasked = asked.clone();
        for (own, other, key, relative_to) in rounds {
            let [own, other] = [own, other].map(|symbol| symbol.map(|s| usize::from(s) % symbols));
            let extra = [Context { key, relative_to }];
            for odds in [asked.predict(&extra[..key as usize % 2]), ngram.predict()] {
                assert!((odds.iter().sum::<f32>() - 1.0).abs() < 1e-5 && odds.iter().all(|&p| p > 0.0));
            }
            asked.observe(own, other, &extra).and(unasked.observe(own, other, &extra)).and(ngram.observe(own.unwrap_or(0))).unwrap();
        }
        assert_eq!(asked.predict(&[]), unasked.predict(&[]));
    }
}
