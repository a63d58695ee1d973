//! Heat maps, histograms and suspicion.

use ai_learning::places::{HeatMap, Histogram, Pocket, Suspicion};
use proptest::prelude::*;

#[test]
fn a_place_off_the_map_is_cold_and_adds_nothing() {
    let mut heat = HeatMap::new([4, 4], [-2.0, -2.0], 1.0, 9.0).unwrap();
    let mut suspicion = Suspicion::new([4, 4], 9.0).unwrap();
    for point in [[-2.01, 0.0], [0.0, 2.0], [1e30, -1e30]] {
        heat.add(point, 1.0).unwrap();
    }
    assert_eq!((heat.total(), heat.hottest(), heat.at([f32::NAN; 2])), (0.0, None, 0.0));
    suspicion.suspect([[3, 3], [4, 3]], 1.0).unwrap();
    suspicion.clear([i32::MIN, 0]);
    assert_eq!([[3, 3], [4, 3], [0, 4]].map(|tile| suspicion.at(tile)), [0.5, 0.0, 0.0]);
}

#[test]
fn suspicion_gathers_where_the_player_likes_to_hide_things() {
    let mut suspicion = Suspicion::new([4, 1], f32::INFINITY).unwrap();
    let route = [[0, 0], [1, 0], [2, 0]];
    suspicion.suspect_by(route, 2.0, |tile| if tile == [1, 0] { 6.0 } else { 1.0 }).unwrap();
    suspicion.fade(1e9);
    assert_eq!(route.map(|tile| suspicion.at(tile)), [0.25, 1.5, 0.25]);
    suspicion.clear([1, 0]);
    assert_eq!(suspicion.along(route), 0.5);
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn fading_in_one_step_or_in_many_equals_the_formula(events in prop::collection::vec((-40f32..40.0, 0f32..9.0, 0f32..30.0), 1..20), steps in 1..300u16) {
        let mut once = HeatMap::new([8, 1], [-40.0, 0.0], 10.0, 2.0).unwrap();
        let mut often = Histogram::new(8, 80.0, 2.0).unwrap();
        let mut plain = [0f64; 8];
        for (x, amount, seconds) in events {
            once.add([x, 1.0], amount).and(often.add(x + 40.0 - 160.0, amount)).unwrap();
            plain[((x + 40.0) / 10.0) as usize] += f64::from(amount);
            once.fade(seconds);
for _ in 0..steps { often.fade(seconds / f32::from(steps)); }
            plain = plain.map(|heat| heat * libm::exp2(f64::from(-seconds) / 2.0));
            for (((_, once), often), plain) in once.cells().zip(often.bins()).zip(plain) {
                assert!([once, often].iter().all(|&heat| (f64::from(heat) - plain).abs() <= 1e-4 * plain + 1e-20));
            }
        }
        assert!(((0..8).map(|bin| often.share(bin as f32 * 10.0 + 5.0)).sum::<f32>() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_pocket_matches_many_simulated_enemies() {
    use rand::{RngExt, SeedableRng};
    const FOES: u16 = 20_000;
    let habit = |held: usize, again: bool| if again { 0.8 } else { 0.15 * held as f32 };
    let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut pocket = Pocket::new(2).unwrap();
    let mut foes = vec![(0, false); FOES.into()];
    for event in "+.++...+....".chars() {
        if event == '+' {
            pocket.pick_up();
            for foe in foes.iter_mut() {
                *foe = (2.min(foe.0 + 1), false);
            }
            continue;
        }
        for (held, again) in &mut foes {
            *again = *held > 0 && rng.random::<f32>() < habit(*held, *again);
            *held -= usize::from(*again);
        }
        let dropped = foes.iter().filter(|foe| foe.1).count() as f32 / f32::from(FOES);
        let held = foes.iter().map(|foe| foe.0).sum::<usize>() as f32 / f32::from(FOES);
        assert!((pocket.step(habit) - dropped).abs() < 0.015);
        assert!((pocket.expected() - held).abs() < 0.025);
    }
    assert_eq!(pocket.step(|_, _| f32::NAN), 0.0);
    assert!(Pocket::new(0).is_err());
}

#[test]
fn a_version_1_pocket_opens_and_a_damaged_one_does_not() {
    let open = |text: &str| serde_json::from_str::<Pocket>(text);
    let saved = r#"{"V1":{"chances":[[0.25,0.25],[0.5,0.0]]}}"#;
    assert_eq!(open(saved).unwrap().expected(), 0.5);
    assert!(open(&saved.replace("0.5", "0.9")).is_err());
    assert!(open(r#"{"V1":{"chances":[]}}"#).is_err());
}
