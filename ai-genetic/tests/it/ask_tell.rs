//! The loop: ids, seeds, stopping, and what is reported.

use std::collections::BTreeSet;

use ai_genetic::{Cmaes, Direction, Error, Ga, Search, Settings, Stop, Stopped};

use crate::{bowl, budget, noisy, reals};

#[test]
fn a_score_told_twice_or_for_an_unknown_candidate_is_an_error() {
    let mut search = Search::new(Ga::new(reals(2)), budget(150)).unwrap();
    let first = search.ask();
    search.tell(first[7].id, 5.0).unwrap();
    assert_eq!(search.tell(first[7].id, -1.0), Err(Error::ToldTwice(first[7].id)));
    assert_eq!(search.tell(100, -1.0), Err(Error::UnknownCandidate(100)));
    assert_eq!(search.tell(u64::MAX, -1.0), Err(Error::UnknownCandidate(u64::MAX)));
    assert_eq!(search.ask().len(), 99);
    search.run_for(&mut 99, |_, _| 9.0);
    assert_eq!(search.tell(first[0].id, -1.0), Err(Error::ToldTwice(first[0].id)));
    // The budget ends half way through the second generation.
    assert_eq!(search.tell(170, -1.0), Err(Error::UnknownCandidate(170)));
    assert_eq!(search.run(|_, _| 9.0).unwrap().genome, first[7].genome);
}

#[test]
fn a_nan_score_is_never_best() {
    for direction in [Direction::Minimise, Direction::Maximise] {
        for noisy in [false, true] {
            let settings = Settings { direction, noisy, ..budget(1500) };
            let holed = |x: &Vec<f64>, _| if x[0] > 0.0 { f64::NAN } else { bowl(x) };
            let mut ga = Search::new(Ga::new(reals(2)), settings).unwrap();
            let mut cmaes = Search::new(Cmaes::new(reals(2)), settings).unwrap();
            for best in [ga.run(holed).unwrap(), cmaes.run(holed).unwrap()] {
                assert!(best.genome[0] <= 0.0 && best.score.is_finite(), "{best:?}");
            }
            assert!(ga.statistics()[0].failed > 30);
            let mut hopeless = Search::new(Cmaes::new(reals(2)), settings).unwrap();
            assert_eq!(hopeless.run(|_, _| f64::NAN), Err(Error::NoScore));
        }
    }
}

#[test]
fn the_reported_best_has_the_reported_score_and_asking_evaluates_nothing() {
    for evaluations in [1, 99, 100, 777] {
        let mut search = Search::new(Ga::new(reals(3)), budget(evaluations)).unwrap();
        let mut seen = vec![];
        let mut watched = |x: &Vec<f64>, _| {
            seen.push(bowl(x));
            bowl(x)
        };
        let best = search.run(&mut watched).unwrap();
        assert_eq!(search.run(&mut watched).unwrap(), best);
        assert_eq!(search.best().map(|best| best.score), Some(bowl(&best.genome)));
        assert_eq!(seen.iter().copied().reduce(f64::min), Some(best.score));
        assert_eq!((seen.len() as u64, search.evaluations()), (evaluations, evaluations));
    }
}

#[test]
fn a_round_shares_one_trial_seed_and_the_winners_trials_have_new_ones() {
    let mut search = Search::new(Ga::new(reals(2)), noisy(1000, 1)).unwrap();
    let mut used = BTreeSet::new();
    while !search.is_done() {
        let round = search.ask();
        let seeds = BTreeSet::from_iter(round.iter().map(|candidate| candidate.seed));
        let expected = match search.evaluations() {
            ..900 => 1,
            900 => 25,
            _ => 50,
        };
        assert!(seeds.len() == expected && seeds.is_disjoint(&used), "{}", search.explain());
        used.extend(seeds);
        for candidate in round.iter() {
            search.tell(candidate.id, bowl(&candidate.genome)).unwrap();
        }
    }
}

#[test]
fn it_stops_on_a_goal_a_budget_or_stagnation_and_says_why() {
    let run = |stop, cost: fn(&[f64]) -> f64| {
        let mut search = Search::new(Ga::new(reals(2)), Settings { stop, ..budget(1) }).unwrap();
        search.run(|x, _| cost(x)).unwrap();
        assert!(search.ask().is_empty());
        search
    };
    let search = run(Stop { goal: Some(1e-4), ..Stop::default() }, bowl);
    let met = search.statistics().iter().position(|row| row.best <= 1e-4).unwrap();
    assert_eq!((search.stopped(), search.generations()), (Some(Stopped::Goal), met as u64 + 1));
    let search = run(Stop { stagnation: Some(4), ..Stop::default() }, |_| 3.0);
    assert_eq!((search.stopped(), search.generations()), (Some(Stopped::Stagnation), 5));
    assert_eq!(
        run(Stop::after(250), |_| 3.0).explain().to_string(),
        "250 of 250 evaluations\n\
         generation 2: best 3.000e0, mean 3.000e0, worst 3.000e0; 1 since the last improvement\n\
         done: the budget is spent"
    );
}

#[test]
fn statistics_describe_the_scores_that_were_told() {
    let settings = Settings { direction: Direction::Maximise, ..budget(4) };
    let mut search = Search::new(Cmaes::new(reals(1)), settings).unwrap();
    for (candidate, score) in search.ask().iter().zip([2.0, f64::NAN, 8.0, 5.0]) {
        search.tell(candidate.id, score).unwrap();
    }
    let row = search.statistics()[0];
    assert_eq!([row.best, row.mean, row.worst, row.deviation], [8.0, 5.0, 2.0, 3.0]);
    assert_eq!((row.generation, row.evaluations, row.failed), (1, 4, 1));
}
