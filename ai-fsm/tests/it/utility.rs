//! Choosing by utility: a grazer among patches of food.

use ai_fsm::utility::{Action, Agent, Chooser, Handler, Pick, Settings};
use ai_fsm::{Name, Never};
use proptest::collection::vec;
use proptest::prelude::*;
use rand::RngExt;

use crate::fuzzy::{self, numbers, readings};
use crate::{reloaded, rng};

ai_fsm::names! {
    pub enum A { Eat, Rest, Hunt }
    pub enum I { Distance, Hunger }
    pub enum G { Poisoned }
}
use A::*;

pub type Mind = Chooser<A, I, G>;

#[derive(Default)]
pub struct Field {
    pub distances: Vec<f32>,
    poisoned: Option<usize>,
    hooks: Vec<String>,
}

impl Handler<A, I, G> for Field {
    type Target = usize;

    fn targets(&self, action: A) -> impl Iterator<Item = usize> {
        0..if action == Eat { self.distances.len() } else { 1 }
    }
    fn read(&self, input: I, patch: usize) -> f32 {
        if input == I::Distance { self.distances[patch] } else { 0.5 }
    }
    fn check(&self, _: G, patch: usize) -> bool {
        self.poisoned == Some(patch)
    }
    fn start(&mut self, action: A, patch: usize) {
        self.hooks.push(format!("+{action:?}{patch}"));
    }
    fn halt(&mut self, action: A, patch: usize) {
        self.hooks.push(format!("-{action:?}{patch}"));
    }
}

pub fn grazer(settings: &str) -> Mind {
    let text = format!(
        "({settings} actions: [
            (name: Eat, unless: [Poisoned], factors: [(input: Distance, from: 100, to: 0)]),
            (name: Rest, factors: [(input: Hunger, weight: 0.2)]),
        ])"
    );
    Mind::from_ron("test", &text).unwrap()
}

fn field(distances: &[f32]) -> Field {
    Field { distances: distances.to_vec(), ..Field::default() }
}

/// The hooks called while the patches are at each of these distances in turn, for a second each.
fn hooks(chooser: &Mind, steps: &[&[f32]]) -> String {
    let (mut agent, mut field, rng) = (Agent::new(), Field::default(), &mut rng());
    for step in steps {
        field.distances = step.to_vec();
        chooser.tick(&mut agent, 1.0, &mut field, rng);
    }
    field.hooks.join(" ")
}

#[test]
fn a_much_better_target_replaces_the_current_one_which_is_halted_first() {
    assert_eq!(hooks(&grazer(""), &[&[70.0], &[69.0], &[68.0, 10.0]]), "+Eat0 -Eat0 +Eat1");
}

#[test]
fn two_near_equal_options_do_not_alternate() {
    let steps = [&[50.0, 52.0][..], &[52.0, 50.0]].repeat(20);
    assert_eq!(hooks(&grazer(""), &steps), "+Eat0");
    assert_eq!(hooks(&grazer("pick: Weighted,"), &steps).split(' ').count(), 1);
    assert_eq!(hooks(&grazer("margin: 0,"), &steps).split(' ').count(), 79);
}

#[test]
fn a_hold_outlasts_a_better_option_but_not_a_veto_or_a_lost_target() {
    let (chooser, better) = (grazer("hold: 2,"), &[70.0, 10.0][..]);
    assert_eq!(hooks(&chooser, &[&[70.0], better]), "+Eat0");
    assert_eq!(hooks(&chooser, &[&[70.0], better, better]), "+Eat0 -Eat0 +Eat1");
    assert_eq!(hooks(&chooser, &[&[70.0], &[]]), "+Eat0 -Eat0 +Rest0");
    let (mut agent, mut field) = (Agent::new(), field(better));
    chooser.tick(&mut agent, 0.1, &mut field, &mut rng());
    field.poisoned = Some(1);
    assert_eq!(chooser.tick(&mut agent, 0.1, &mut field, &mut rng()), Some((Eat, 0)));
    let expected = "Eat 0: 0.30, Distance +0.30 (running)\nRest 0: 0.10, Hunger +0.10\n\
                    Eat 1: vetoed, as Poisoned is true";
    assert_eq!(chooser.explain(&agent, &field).to_string(), expected);
    agent.finish();
    chooser.tick(&mut agent, 0.1, &mut field, &mut rng());
    assert_eq!(field.hooks.join(" "), "+Eat1 -Eat1 +Eat0 +Eat0");
}

#[test]
fn a_randomly_drawn_low_score_is_kept_until_the_scores_change() {
    let (chooser, mut field, rng) = (grazer("pick: Weighted,"), field(&[40.0]), &mut rng());
    let mut agent = Agent::new();
    while chooser.tick(&mut agent, 0.1, &mut field, rng) != Some((Rest, 0)) {
        agent.finish();
    }
    assert!((0..100).all(|_| chooser.tick(&mut agent, 0.1, &mut field, rng) == Some((Rest, 0))));
    field.distances[0] = 0.0;
    let changed =
        (0..1000).filter(|_| chooser.tick(&mut { agent }, 0.1, &mut field, rng) == Some((Eat, 0)));
    assert!((880..940).contains(&changed.count()));
}

#[test]
fn draws_match_their_scores_and_zero_or_nan_ones_give_the_first() {
    let (chooser, mut counts, rng) = (grazer("pick: Weighted,"), [0i32; 5], &mut rng());
    let patches = field(&[70.0, 100.0, 40.0, f32::NAN]);
    for _ in 0..10_000 {
        let (action, patch) = chooser.choose(&patches, rng).unwrap();
        counts[if action == Eat { patch } else { 4 }] += 1;
    }
    assert!(
        counts.iter().zip([3000, 0, 6000, 0, 1000]).all(|(n, due)| (n - due).abs() <= due / 12)
    );
    assert_eq!(chooser.weights(), [0.0, 1.0, 0.0, 0.2]);
    assert_eq!(chooser.with_weights(&[0.0; 4]).unwrap().choose(&patches, rng), Some((Eat, 0)));
    assert!(chooser.with_weights(&[f32::NAN; 4]).is_err() && chooser.with_weights(&[]).is_err());
}

#[test]
fn expected_utility_is_the_mean_of_simulated_outcomes() {
    let text = "(actions: [(name: Hunt, base: -1, outcomes: [
        (chance: 0.8, given: [(input: Hunger)], value: 6, factors: [(input: Hunger, weight: 8)]),
        (chance: 0.1, value: -20),
    ])])";
    let score = |text: &str| {
        Mind::from_ron("m", text).unwrap().explain(&Agent::new(), &field(&[])).options[0].score
    };
    let rng = &mut rng();
    let hunt = |_| match rng.random::<f64>() {
        ..0.4 => 9.0,
        ..0.5 => -21.0,
        _ => -1.0,
    };
    let mean = (0..200_000).map(hunt).sum::<f64>() / 200_000.0;
    assert!((f64::from(score(text)) - mean).abs() < 0.06);
    // Chances of 0.4 and 0.8 become a third and two thirds.
    assert!((score(&text.replace("0.1", "0.8")) + 11.0).abs() < 1e-5);
}

#[test]
fn a_reload_keeps_the_action_of_the_same_name_or_else_chooses_again() {
    for (actions, expected) in [
        ("(name: Hunt, base: 0.05), (name: Eat)", "+Eat0"),
        ("(name: Hunt), (name: Rest)", "+Eat0 -Eat0 +Hunt0"),
    ] {
        let (mut agent, mut field) = (Agent::new(), field(&[10.0]));
        grazer("").tick(&mut agent, 0.1, &mut field, &mut rng());
        let new = Mind::from_ron("m", &format!("(actions: [{actions}])")).unwrap();
        new.tick(&mut agent, 0.1, &mut field, &mut rng());
        assert_eq!(field.hooks.join(" "), expected);
    }
}

#[test]
fn every_target_is_scored() {
    struct Crowd;
    impl Handler<A, I> for Crowd {
        type Target = usize;
        fn targets(&self, _: A) -> impl Iterator<Item = usize> {
            0..100_000
        }
        fn read(&self, _: I, target: usize) -> f32 {
            target as f32
        }
        fn check(&self, guard: Never, _: usize) -> bool {
            match guard {}
        }
    }
    let text = "(actions: [(name: Eat, factors: [(input: Distance, to: 1e6)])])";
    let chooser = Chooser::<A, I>::from_ron("m", text).unwrap();
    assert_eq!(chooser.choose(&Crowd, &mut rng()), Some((Eat, 99_999)));
    assert_eq!(chooser.explain(&Agent::new(), &Crowd).options.len(), 100_000);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_running_choice_is_never_far_behind_the_best_sum_and_a_save_loses_nothing(
        factors in vec(vec((-1f32..1.0, readings()), 0..4), 3), margin in 0f32..0.3,
        steps in vec((numbers(), proptest::array::uniform4(numbers())), 1..20),
    ) {
        let actions = A::ALL.iter().zip(&factors).map(|(&name, factors)| {
            factors.iter().fold(Action::new(name), |action, &(w, reading)| action.factor(w, reading))
        });
        let settings = Settings { pick: Pick::Best, margin, hold: 0.0 };
        let (chooser, mut agent) = (Chooser::<A, fuzzy::I>::new(actions, settings).unwrap(), Agent::new());
        for (dt, inputs) in steps {
            let mut read = |input: fuzzy::I| inputs[input.index()];
            let sum = |a: A| factors[a.index()].iter().map(|(w, r)| w * r.at(inputs[r.input.index()])).sum();
            let best = A::ALL.iter().map(|&action| sum(action)).fold(f32::MIN, f32::max);
            assert_eq!(sum(chooser.choose(&read, &mut rng()).unwrap().0), best);
            let (running, ()) = chooser.tick(&mut agent, dt, &mut read, &mut rng()).unwrap();
            assert!(best - sum(running) <= margin);
            assert_eq!(reloaded(&agent), agent);
        }
    }
}
