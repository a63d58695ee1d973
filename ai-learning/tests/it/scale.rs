//! The defaults hold from the smallest size of each model to a large one.

use ai_learning::adapt::{Bandit, BanditSettings, Policy, Rulebase};
use ai_learning::places::{HeatMap, Histogram, Suspicion};
use ai_learning::predict::{NGram, Predictor, likeliest};
use rand::RngExt;

#[test]
fn a_two_move_table_is_learnt_whatever_the_number_of_moves() {
    for moves in [3, 8, 16, 17, 32, 64] {
        let rng = &mut crate::rng();
        let cases = moves * moves;
        let table = Vec::from_iter((0..cases).map(|_| rng.random_range(0..moves)));
        let mut predictor = Predictor::new(moves).unwrap();
        let mut ngram = NGram::new(moves, 2).unwrap();
        let mut last = 0;
        let mut before = 0;
        let warm_up = 300 + 8 * cases;
        let scored = 2000;
        let mut right = [0.0; 2];
        for round in 0..warm_up + scored {
            let habit = table[before * moves + last];
            let played = if rng.random_bool(0.9) { habit } else { rng.random_range(0..moves) };
            if round >= warm_up {
                right[0] += f64::from(likeliest(predictor.predict(&[])) == played);
                right[1] += f64::from(likeliest(ngram.predict()) == played);
            }
            predictor.observe(Some(played), Some(rng.random_range(0..moves)), &[]).unwrap();
            ngram.observe(played).unwrap();
            before = last;
            last = played;
        }
        let shares = right.map(|right| right / scored as f64);
        assert!(shares.iter().all(|&share| share > 0.86), "{moves} moves: {shares:?}");
    }
}

#[test]
fn sparse_rows_give_calibrated_probabilities() {
    let rng = &mut crate::rng();
    let mut ngram = NGram::new(200, 0).unwrap();
    let mut favourite = 0.0;
    for _ in 0..4000 {
        let played = if rng.random_bool(0.5) { 7 } else { rng.random_range(0..200) };
        ngram.observe(played).unwrap();
        favourite += ngram.predict()[7] / 4000.0;
        assert!((ngram.predict().iter().sum::<f32>() - 1.0).abs() < 1e-4);
    }
    assert!((0.3..0.55).contains(&favourite), "{favourite}");
    assert_eq!(crate::reloaded(&ngram).predict(), ngram.predict());
}

/// The share of `rounds` in which a new bandit chose the good tactic, which changes `phases` times.
fn share_of_best(tactics: usize, policy: Policy, rounds: usize, phases: usize) -> f64 {
    let rng = &mut crate::rng();
    let mut hits = 0.0;
    for run in 0..5 {
        let settings = BanditSettings { policy, ..Default::default() };
        let mut bandit = Bandit::new(tactics, settings).unwrap();
        for round in 0..rounds {
            let good = (run * 7 + round * phases / rounds) % tactics;
            let chosen = bandit.choose(rng);
            let won = rng.random_bool(if chosen == good { 0.8 } else { 0.3 });
            bandit.observe(chosen, won).unwrap();
            hits += f64::from(chosen == good);
        }
    }
    hits / (5 * rounds) as f64
}

#[test]
fn a_bandit_finds_the_best_tactic_whatever_their_number() {
    for tactics in [2, 4, 8, 16, 32, 64, 256] {
        let rounds = 200 + 30 * tactics;
        let steady = share_of_best(tactics, Policy::Optimistic, rounds, 1);
        let changing = share_of_best(tactics, Policy::Optimistic, 3 * rounds, 3);
        let unpredictable = share_of_best(tactics, Policy::Unpredictable, rounds, 1);
        let shares = format!("{tactics} tactics: {steady}, {changing}, {unpredictable}");
        assert!(steady >= 0.7 && changing >= 0.65 && unpredictable >= 0.5, "{shares}");
    }
}

#[test]
fn a_new_bandit_spreads_its_choices_and_says_so() {
    let rng = &mut crate::rng();
    let bandit = Bandit::new(8, BanditSettings::default()).unwrap();
    let mut counts = [0; 8];
    for _ in 0..800 {
        counts[bandit.choose(rng)] += 1;
    }
    assert!(counts.iter().all(|count| (60..140).contains(count)), "{counts:?}");
    assert!(bandit.explain().tactics.iter().all(|standing| standing.chance == 0.125));
}

#[test]
fn small_amounts_still_count_on_top_of_a_large_total() {
    let mut heat = HeatMap::new([2, 1], [0.0; 2], 1.0, f32::INFINITY).unwrap();
    let mut times = Histogram::new(1, 1.0, f32::INFINITY).unwrap();
    let mut traps = Suspicion::new([1, 1], f32::INFINITY).unwrap();
    heat.add([0.5, 0.5], 1_001_000.0).unwrap();
    heat.add([1.5, 0.5], 1e6).and(times.add(0.0, 1e6)).and(traps.suspect([[0, 0]], 1e6)).unwrap();
    let dt = 1.0 / 60.0;
    for _ in 0..120_000 {
        heat.add([1.5, 0.5], dt).and(times.add(0.0, dt)).and(traps.suspect([[0, 0]], dt)).unwrap();
    }
    assert_eq!([heat.at([1.5, 0.5]), times.total(), traps.at([0, 0])], [1_002_000.0; 3]);
    assert_eq!(heat.hottest(), Some([1.5, 0.5]));
}

#[test]
fn scripts_of_any_length_are_sorted_distinct_and_favour_heavy_rules() {
    let rng = &mut crate::rng();
    let mut script = Vec::new();
    for rules in [1, 2, 50, 5000, 65_536] {
        let mut base = Rulebase::new(rules, Default::default()).unwrap();
        let heavy = Vec::from_iter(0..rules / 10);
        for _ in 0..8 {
            base.observe(&heavy, 1.0).unwrap();
        }
        for length in [0, 1, rules / 50, rules / 2, rules - 1, rules, usize::MAX] {
            base.draw_script(length, &mut script, rng);
            assert_eq!(script.len(), length.min(rules));
            assert!(script.is_sorted_by(|a, b| a < b) && script.iter().all(|&rule| rule < rules));
        }
        if rules >= 5000 {
            // The heavy tenth has half of the weight.
            base.draw_script(rules / 50, &mut script, rng);
            let share =
                script.partition_point(|&rule| rule < heavy.len()) as f64 / script.len() as f64;
            assert!((0.38..0.6).contains(&share), "{share}");
        }
    }
}

#[test]
fn a_script_matches_sequential_sampling_without_replacement() {
    let rng = &mut crate::rng();
    let mut base = Rulebase::new(6, Default::default()).unwrap();
    for rule in [0, 0, 0, 5, 5, 3] {
        base.observe(&[rule], 1.0).unwrap();
    }
    let mut script = Vec::new();
    let mut seen = [[0.0; 6]; 6];
    for _ in 0..50_000 {
        base.draw_script(2, &mut script, rng);
        seen[script[0]][script[1]] += 1.0 / 50_000.0;
    }
    let weights = base.weights();
    let in_turn = |a: usize, b: usize| weights[a] / 6.0 * weights[b] / (6.0 - weights[a]);
    for (a, b) in (0..6).flat_map(|b| (0..b).map(move |a| (a, b))) {
        assert!((seen[a][b] - in_turn(a, b) - in_turn(b, a)).abs() < 0.007, "{a} and {b}");
    }
}

/// A player who cycles through 40 moves, spread over all 256.
fn cyclic_move(round: usize) -> usize {
    round % 40 * 6
}

#[test]
fn a_predictor_of_256_moves_learns_in_memory_proportional_to_what_it_has_seen() {
    let mut trained = None;
    let memory = allocation_counter::measure(|| {
        let mut predictor = Predictor::new(256).unwrap();
        for round in 0..400 {
            predictor.observe(Some(cyclic_move(round)), Some(round % 7), &[]).unwrap();
        }
        trained = Some(predictor);
    });
    assert!(memory.bytes_max < 1 << 20, "{} bytes", memory.bytes_max);
    let mut predictor = trained.unwrap();
    assert_eq!(likeliest(predictor.predict(&[])), cyclic_move(400));
    assert_eq!(crate::reloaded(&predictor).predict(&[]), predictor.predict(&[]));
}

#[test]
fn version_3_of_the_predictors_loads_and_a_damaged_one_does_not() {
    let mut predictor = Predictor::new(256).unwrap();
    let mut ngram = NGram::new(256, 2).unwrap();
    for round in 0..3 {
        predictor.observe(Some(cyclic_move(round)), None, &[]).unwrap();
        ngram.observe(cyclic_move(round)).unwrap();
    }
    let saved = include_str!("../fixtures/predictors-v3.json");
    let mut loaded: (Predictor, NGram) = serde_json::from_str(saved).unwrap();
    assert_eq!(loaded.0.predict(&[]), predictor.predict(&[]));
    assert_eq!(loaded.1.predict(), ngram.predict());
    for (from, to) in [
        ("\"0\":0", "\"0\":9999"),
        ("\"rows\":196608", "\"rows\":5"),
        ("\"keys\":[", "\"keys\":[0,"),
    ] {
        assert!(
            serde_json::from_str::<(Predictor, NGram)>(&saved.replace(from, to)).is_err(),
            "{to}"
        );
    }
}
