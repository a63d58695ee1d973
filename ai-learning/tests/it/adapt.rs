//! Bandits, scripts, difficulty and labour, in simulated play.

use ai_learning::adapt::*;
use proptest::prelude::*;
use rand::RngExt;

#[test]
fn a_bandit_follows_a_player_who_changes() {
    for (policy, least) in [(Policy::Optimistic, 0.62), (Policy::Unpredictable, 0.55)] {
        let mut bandit = Bandit::new(4, BanditSettings { policy, ..Default::default() }).unwrap();
        let rng = &mut crate::rng();
        let mut wins = 0.0;
        for round in 0..8000 {
            let tactic = bandit.choose(rng);
            let won = rng.random_bool(if tactic == round / 100 % 4 { 0.8 } else { 0.3 });
            bandit.observe(tactic, won).unwrap();
            wins += f32::from(won) / 8000.0;
        }
        // Any fixed tactic wins 42.5%, and an oracle 80%.
        assert!(wins > least, "{policy:?} wins {wins}");
        assert!(
            bandit
                .explain()
                .to_string()
                .lines()
                .nth(3)
                .unwrap()
                .starts_with("tactic 3: mean reward")
        );
        assert!(
            (bandit.explain().tactics.iter().map(|standing| standing.chance).sum::<f32>() - 1.0)
                .abs()
                < 1e-5
        );
    }
}

#[test]
fn rules_are_drawn_by_their_weights() {
    let mut rules = Rulebase::new(3, Default::default()).unwrap();
    let rng = &mut crate::rng();
    let mut script = vec![];
    let mut counts = [0.0; 3];
    rules.observe(&[0], 1.0).and(rules.observe(&[1], 0.0)).unwrap();
    for _ in 0..30_000 {
        rules.draw_script(1, &mut script, rng);
        counts[script[0]] += 1e-4;
    }
    assert!(
        rules.weights()[0] > 1.5
            && counts
                .iter()
                .zip(rules.weights())
                .all(|(count, weight)| (count - weight).abs() < 0.04)
    );
    rules.draw_script(9, &mut script, rng);
    assert_eq!(script, [0, 1, 2]);
}

#[test]
fn weak_and_strong_players_settle_at_the_chosen_win_rate() {
    let rng = &mut crate::rng();
    for (win_rate, steepness) in [(0.5, 8.0), (0.6, 20.0), (0.8, 10.0)] {
        for skill in [0.2, 0.35, 0.5, 0.7, 0.9] {
            let mut difficulty =
                Difficulty::new(DifficultySettings { win_rate, ..Default::default() }).unwrap();
            let mut results = (0..).map(|_| {
                let won = rng.random::<f32>()
                    < 1.0 / (1.0 + libm::expf(steepness * (difficulty.level() - skill)));
                difficulty.observe(won).map(|()| f32::from(won)).unwrap()
            });
            let settled = results.by_ref().skip(30).take(200).sum::<f32>() / 200.0;
            assert!(
                (settled - win_rate).abs() <= 0.05,
                "skill {skill} wins {settled}, not {win_rate}"
            );
        }
    }
}

/// Runs a colony in which a job takes 5 seconds. Gives each worker's count of each job, in the
/// second half of the run.
fn work(colony: &mut [Worker], demand: [f32; 2], rng: &mut rand_pcg::Pcg32) -> Vec<[u32; 2]> {
    let mut stimuli = [0.0; 2];
    let mut counts = vec![[0; 2]; colony.len()];
    for round in 0..1200 {
        for turn in 0..colony.len() {
            let index = (turn * 7 + round) % colony.len();
            let share = 0.02 / colony.len() as f32;
            stimuli = [0, 1].map(|job| stimuli[job] + demand[job] * share);
            let job = colony[index].choose(&stimuli, rng);
            colony[index].observe(job, 5.0).unwrap();
            if let Some(job) = job {
                stimuli[job] = (stimuli[job] - 0.02f32).max(0.0);
                counts[index][job] += u32::from(round >= 600);
            }
        }
    }
    counts
}

#[test]
fn identical_workers_specialise_and_adapt_to_new_demand() {
    let mut colony = vec![Worker::new(2, LabourSettings::default()).unwrap(); 30];
    let rng = &mut crate::rng();
    for demand in [[20.0, 7.0], [7.0, 20.0]] {
        let counts = work(&mut colony, demand, rng);
        let specialists = [0, 1]
            .map(|job| counts.iter().filter(|own| own[job] > 9 * own[1 - job]).count() as f32);
        assert!(specialists[0] + specialists[1] >= 27.0, "{counts:?}");
        assert!((specialists[0] / 30.0 - demand[0] / 27.0).abs() < 0.12, "{specialists:?}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn script_weights_keep_their_total_and_their_bounds(
        rules in 1..12usize, lowest in 0.001f32..1.0, highest in 1f32..5.0, reward in 0f32..10.0,
        fights in prop::collection::vec((prop::collection::vec(0..12usize, 0..12), 0f32..1.0), 0..200),
    ) {
        let mut base = Rulebase::new(rules, RulebaseSettings { lowest, highest, reward, ..Default::default() }).unwrap();
        for (used, fitness) in fights {
            base.observe(&Vec::from_iter(used.iter().map(|rule| rule % rules)), fitness).unwrap();
            assert!((base.weights().iter().sum::<f32>() - rules as f32).abs() < 1e-4);
            assert!(base.weights().iter().all(|weight| (lowest..=highest).contains(weight)));
        }
    }
}
