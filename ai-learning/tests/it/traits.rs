//! Traits, groups and situations.

use ai_learning::traits::{Profile, Trait, Traits};
use proptest::prelude::*;
use rand::RngExt;

pub fn traits() -> Traits {
    let snipes = Trait { prior: 0.1, rate: 0.05, ..Trait::new("snipes") };
    let groups = [
        Trait::group("bold", &[("rushes", 3.0), ("snipes", 1.0)]),
        Trait::group("all", &[("bold", 1.0), ("snipes", 1.0)]),
    ];
    Traits::new([Trait::new("rushes"), snipes].into_iter().chain(groups), &["winning", "losing"])
        .unwrap()
}

#[test]
fn before_any_observation_it_is_the_prior_with_no_confidence() {
    let traits = traits();
    let profile = Profile::new(&traits);
    for (name, prior) in [("snipes", 0.1), ("bold", 0.4), ("all", 0.25)] {
        let estimate =
            profile.get_in(traits.id(name).unwrap(), traits.situation("losing").unwrap());
        assert!((estimate.value - prior).abs() < 1e-6 && estimate.confidence == 0.0);
    }
}

#[test]
fn a_flipped_habit_crosses_a_half_within_ten_observations() {
    let traits = traits();
    let rng = &mut crate::rng();
    let rushes = traits.id("rushes").unwrap();
    let crossing = |_| {
        let mut profile = Profile::new(&traits);
        for _ in 0..100 {
            profile.observe(rushes, rng.random_bool(0.9)).unwrap();
        }
        (1..99)
            .find(|_| {
                profile.observe(rushes, rng.random_bool(0.1)).is_ok()
                    && profile.get(rushes).value < 0.5
            })
            .unwrap()
    };
    let mut counts = Vec::from_iter((0..2000).map(crossing));
    counts.sort();
    assert!(
        counts[1000] <= 4 && counts[1980] <= 10,
        "median {}, 99th percentile {}",
        counts[1000],
        counts[1980]
    );
}

#[test]
fn the_stated_error_is_the_real_one() {
    let traits = traits();
    let rng = &mut crate::rng();
    let mut profile = Profile::new(&traits);
    let snipes = traits.id("snipes").unwrap();
    let mut real = 0.0;
    let mut stated = 0.0;
    for _ in 0..50_000 {
        profile.observe(snipes, rng.random_bool(0.3)).unwrap();
        let estimate = profile.get(snipes);
        real += (estimate.value - 0.3) * (estimate.value - 0.3);
        stated += estimate.error * estimate.error;
    }
    assert!((real / stated - 1.0).abs() < 0.1, "{real} against {stated}");
}

#[test]
fn situations_are_kept_apart_and_an_unseen_one_is_judged_by_the_rest() {
    let traits = traits();
    let mut profile = Profile::new(&traits);
    let [winning, losing] = ["winning", "losing"].map(|name| traits.situation(name).unwrap());
    let rushes = traits.id("rushes").unwrap();
    for _ in 0..3 {
        profile.observe_in(rushes, winning, true).unwrap();
    }
    assert_eq!(profile.get_in(rushes, losing).value, profile.get(rushes).value);
    for _ in 0..9 {
        profile.observe_in(rushes, losing, false).unwrap();
    }
    assert!(
        profile.get_in(rushes, winning).value > 0.75 && profile.get_in(rushes, losing).value < 0.05
    );
    assert!(profile.explain().to_string().contains("rushes when winning: 0.78 ± "));
}

#[test]
fn a_saved_profile_loads_after_traits_are_added_dropped_and_reordered() {
    let old = traits();
    let mut profile = Profile::new(&traits());
    let snipes = old.id("snipes").unwrap();
    let losing = old.situation("losing").unwrap();
    profile.observe_in(snipes, losing, 0.8f32).unwrap();
    let new = Traits::new(
        [Trait::new("camps"), Trait::new("hides"), Trait { prior: 0.1, ..Trait::new("snipes") }],
        &["losing"],
    )
    .unwrap();
    let mut loaded: Profile =
        serde_json::from_str(&serde_json::to_string(&profile).unwrap()).unwrap();
    loaded.switch_to(&new);
    assert_eq!(loaded.get_in(snipes, losing), profile.get_in(snipes, losing));
    assert_eq!(loaded.get(new.id("camps").unwrap()).confidence, 0.0);
    assert!(loaded.observe(old.id("rushes").unwrap(), true).is_err());
}

#[test]
fn bad_declarations_are_refused_by_name() {
    let error = |list: &[Trait]| Traits::new(list.to_vec(), &[]).unwrap_err().to_string();
    assert_eq!(error(&[Trait::new("a"), Trait::new("a")]), "`a` is declared twice");
    assert_eq!(error(&[Trait::group("a", &[("a", 1.0)])]), "`a` has not been declared");
    assert_eq!(
        error(&[Trait { prior: f32::NAN, ..Trait::new("a") }]),
        "`a` needs a prior from 0 to 1"
    );
    assert!(
        Profile::new(&traits())
            .observe(traits().id("bold").unwrap(), true)
            .unwrap_err()
            .to_string()
            .contains("is a group")
    );
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_trait_is_the_textbook_average_and_stays_within_0_to_1(seen in prop::collection::vec(prop_oneof![Just(1.0), Just(0.0), 0f32..1.0], 0..300)) {
        let traits = traits();
        let mut profile = Profile::new(&traits);
        let mut plain = 0.1;
        for (count, observed) in seen.into_iter().enumerate() {
            profile.observe(traits.id("snipes").unwrap(), observed).unwrap();
            plain += (1.0 / (count as f32 + 2.0)).max(0.05) * (observed - plain);
            assert!((profile.get(traits.id("snipes").unwrap()).value - plain).abs() < 1e-5);
            assert!(profile.explain().0.iter().all(|row| (0.0..=1.0).contains(&row.2.value) && (0.0..=1.0).contains(&row.2.confidence)));
        }
    }
}

#[test]
fn an_estimate_shrinks_to_the_guess_unless_the_gap_is_significant() {
    let after = |every: u32| {
        let mut profile = Profile::new(&traits());
        let snipes = profile.traits().id("snipes").unwrap();
        assert_eq!(profile.get(snipes).toward(0.9, 0.1), 0.9);
        for turn in 0..60 {
            profile.observe(snipes, turn % every == 0).unwrap();
        }
        profile.get(snipes).toward(0.3, 2.0)
    };
    assert_eq!([after(3), after(4)], [0.3; 2]);
    assert!(after(1) > 0.95 && after(60) < 0.05);
}
