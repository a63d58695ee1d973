//! Scores that vary by luck.

use ai_genetic::{Algorithm, Bits, Cmaes, Ga, Reals, Search, Settings, Stop, Stopped};

use crate::{bowl, noise, noisy, reals, rng, rough_bowl};

#[test]
fn with_pure_noise_an_elites_estimate_falls_to_the_mean() {
    let mut once = 0.0;
    let mut twice = 0.0;
    let rng = &mut rng(1);
    let mut search = Search::new(Ga::new(reals(3)), noisy(20_200, 1)).unwrap();
    search.run_for(&mut 100, |_, _| 10.0 + noise(rng));
    let lucky = Vec::from_iter(search.population().take(20).map(|m| (m.genome.clone(), m.score)));
    search.run_for(&mut 100, |_, _| 10.0 + noise(rng));
    for (genome, first) in lucky {
        let member = search.population().find(|member| *member.genome == genome).unwrap();
        assert_eq!(member.trials, 2);
        once += (first - 10.0) / 20.0;
        twice += (member.score - 10.0) / 20.0;
    }
    // One more trial halves the luck, and the fresh trials of the winner have none.
    assert!(once < -1.0 && (twice - once / 2.0).abs() < 0.3, "{once}, {twice}");
    let best = search.run(|_, _| 10.0 + noise(rng)).unwrap();
    assert!((best.score - 10.0).abs() < 3.0 * best.error && (0.07..0.13).contains(&best.error));
    assert!(search.statistics().iter().all(|row| row.best < 9.0));
}

fn judge<A: Algorithm<Space = Reals, Score = f64>>(make: fn(Reals) -> A) {
    let mut worth = 0.0;
    let mut bias = 0.0;
    let mut covered = 0;
    for seed in 0..200 {
        let mut search = Search::new(make(reals(4)), noisy(2000, seed)).unwrap();
        let best = search.run(|x, seed| rough_bowl(x, seed)).unwrap();
        let off = best.score - bowl(&best.genome);
        worth += bowl(&best.genome) / 200.0;
        bias += off / 200.0;
        covered += u32::from(off.abs() < 2.0 * best.error);
    }
    assert!(
        worth < 0.1 && f64::abs(bias) < 0.025 && (180..199).contains(&covered),
        "{worth}, {bias}, {covered}"
    );
}

#[test]
fn the_winner_is_good_and_its_score_and_error_are_unbiased() {
    judge(Ga::new);
    judge(Cmaes::new);
}

#[test]
fn noise_that_a_whole_round_shares_does_not_bias_the_result() {
    let mut search = Search::new(Ga::new(Bits::new(40).unwrap()), noisy(4000, 1)).unwrap();
    let best =
        search.run(|bits, seed| f64::from(bits.count_ones()) + 1000.0 * noise(&mut rng(seed)));
    assert_eq!(best.unwrap().genome.count_ones(), 0);
}

#[test]
fn an_average_that_falls_between_two_good_regions_loses_the_play_off() {
    let founders = (0..100).map(|member| vec![if member % 2 == 0 { -4.0 } else { 4.0 }]);
    let settings =
        Settings { stop: Stop { generations: Some(1), ..Stop::default() }, ..noisy(1, 1) };
    let mut search = Search::new(Ga::new(reals(1)).starting_with(founders), settings).unwrap();
    let rng = &mut rng(1);
    assert_eq!(search.run(|x, _| noise(rng) - x[0].abs()).unwrap().genome[0].abs(), 4.0);
}

#[test]
fn a_lucky_score_does_not_meet_the_goal() {
    let settings = Settings { stop: Stop { goal: Some(-1.0), ..Stop::after(3000) }, ..noisy(1, 1) };
    let mut search = Search::new(Ga::new(reals(2)), settings).unwrap();
    let rng = &mut rng(1);
    search.run(|_, _| noise(rng)).unwrap();
    assert_eq!(search.stopped(), Some(Stopped::Budget));
}

#[test]
fn a_late_restart_does_not_lose_the_winner() {
    let mut search = Search::new(Cmaes::new(reals(2)), noisy(99_000, 1)).unwrap();
    while search.algorithm().restarts() == 0 {
        assert!(!search.run_for(&mut 1, |x, _| bowl(x).floor()));
    }
    search.run_for(&mut 60, |x, _| bowl(x).floor());
    assert!(bowl(&search.favourite().unwrap()) < 1.0);
}
