//! Every model at once: saves, validation, determinism and memory use.

use ai_learning::adapt::*;
use ai_learning::places::*;
use ai_learning::predict::*;
use ai_learning::traits::{Profile, Trait, Traits};
use rand::RngExt;
use serde_json::Value;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Everything(
    Profile,
    Predictor,
    NGram,
    HeatMap,
    Histogram,
    Suspicion,
    Bandit,
    Rulebase,
    Difficulty,
    Worker,
);

impl Everything {
    fn new() -> Self {
        Self(
            Profile::new(&crate::traits::traits()),
            Predictor::with(2, 0, Settings { case_bits: 1, ..Default::default() }).unwrap(),
            NGram::new(2, 0).unwrap(),
            HeatMap::new([2, 2], [0.0; 2], 0.5, 4.0).unwrap(),
            Histogram::new(3, 1.0, 4.0).unwrap(),
            Suspicion::new([2, 2], 4.0).unwrap(),
            Bandit::new(2, BanditSettings { policy: Policy::Unpredictable, ..Default::default() })
                .unwrap(),
            Rulebase::new(3, Default::default()).unwrap(),
            Difficulty::new(Default::default()).unwrap(),
            Worker::new(2, Default::default()).unwrap(),
        )
    }

    /// Shows every model the same value, and counts those that refuse it.
    fn observe(&mut self, id: ai_learning::traits::TraitId, x: f32) -> usize {
        let symbol = if x.is_nan() { 9 } else { (x * 2.0) as usize };
        let results = [
            self.0.observe(id, x),
            self.1.observe(Some(symbol), Some(0), &[]),
            self.2.observe(symbol),
            self.3.add([x, 0.3], 1.0),
            self.4.add(x, 1.0),
            self.5.suspect([[0, 0], [1, 0]], x),
            self.6.observe(1, x),
            self.7.observe(&[1], x),
            self.8.observe(x),
            self.9.observe(Some(0), x),
        ];
        self.3.fade(x);
        results.iter().filter(|result| result.is_err()).count()
    }

    /// Plays on, and gives a hash of what the models say.
    fn play(&mut self, id: ai_learning::traits::TraitId, rounds: u32) -> u32 {
        let rng = &mut crate::rng();
        let mut hash = 0u32;
        for _ in 0..rounds {
            self.observe(id, rng.random());
            let predicted = [self.1.predict(&[])[0], self.2.predict()[0]];
            let choices = self.6.choose(rng) + self.9.choose(&[0.2; 2], rng).unwrap_or(5);
            let said = [
                self.0.get(id).value,
                self.3.total(),
                self.4.share(0.5),
                self.5.at([1, 0]),
                self.7.weights()[0],
                self.8.level(),
                choices as f32,
            ];
            for value in said.into_iter().chain(predicted) {
                assert!(value.is_finite());
                hash = hash.rotate_left(5) ^ value.to_bits();
            }
        }
        hash
    }
}

fn rushes() -> ai_learning::traits::TraitId {
    crate::traits::traits().id("rushes").unwrap()
}

fn saved(all: &Everything) -> String {
    serde_json::to_string(all).unwrap()
}

#[test]
fn a_nan_observation_is_refused_and_changes_nothing() {
    let mut all = Everything::new();
    all.play(rushes(), 9);
    let before = saved(&all);
    assert_eq!((all.observe(rushes(), f32::NAN), saved(&all)), (10, before));
}

#[test]
fn a_version_1_save_continues_identically() {
    let mut all = Everything::new();
    all.play(rushes(), 20);
    let play_on =
        |text: &str| serde_json::from_str::<Everything>(text).unwrap().play(rushes(), 500);
    assert_eq!(play_on(&saved(&all)), all.play(rushes(), 500));
    assert_eq!(play_on(include_str!("../fixtures/everything-v1.json")), 399372036);
}

#[test]
fn a_damaged_save_is_refused_or_harmless() {
    fn collect_paths(value: &Value, path: String, found: &mut Vec<String>) {
        match value {
            Value::Array(items) => {
                for (i, item) in items.iter().enumerate().take(12) {
                    collect_paths(item, format!("{path}/{i}"), found);
                }
            }
            Value::Object(map) => {
                for (key, item) in map {
                    collect_paths(item, format!("{path}/{key}"), found);
                }
            }
            _ => {}
        }
        found.push(path);
    }
    let text = include_str!("../fixtures/everything-v1.json");
    let (sound, mut paths): (Value, _) = (serde_json::from_str(text).unwrap(), vec![]);
    collect_paths(&sound, String::new(), &mut paths);
    for (path, wrong) in
        paths.iter().flat_map(|path| ["-1", "0", "7", "1e38", "[]"].map(|wrong| (path, wrong)))
    {
        let mut value = sound.clone();
        *value.pointer_mut(path).unwrap() = serde_json::from_str(wrong).unwrap();
        if let Ok(mut all) = serde_json::from_value::<Everything>(value) {
            all.play(rushes(), 3);
        }
    }
    for damaged in [
        &text.replacen("V1", "V2", 1),
        &text.replacen("\"doubt\":1.0", "\"doubt\":2.0", 1),
        &text[..99],
    ] {
        assert!(serde_json::from_str::<Everything>(damaged).is_err());
    }
}

#[test]
fn warm_models_allocate_nothing_so_memory_stays_flat() {
    let mut all = Everything::new();
    let rushes = rushes();
    all.play(rushes, 9);
    assert_eq!(allocation_counter::measure(|| _ = all.play(rushes, 50_000)).count_total, 0);
}

#[test]
fn refusals_read_as_plain_sentences() {
    let map = |half_life| HeatMap::new([4, 4], [0.0, 0.0], 32.0, half_life);
    assert_eq!(map(0.0).unwrap_err().to_string(), "the half-life is 0, but must be at least 1e-6");
    let error = map(1.0).unwrap().add([f32::NAN, 0.0], 1.0).unwrap_err();
    assert_eq!(error.to_string(), "a coordinate is NaN, but must be finite");

    let [old, new] = ["snipes", "camps"].map(|name| Traits::new([Trait::new(name)], &[]).unwrap());
    let error = Profile::new(&new).observe(old.id("snipes").unwrap(), true).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the trait that this handle refers to is not declared in this profile"
    );
}

#[test]
fn everything_fits_an_ecs() {
    fn fits<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    fits::<(Traits, Profile, ai_learning::traits::TraitId, ai_learning::traits::SituationId)>();
    fits::<(Predictor, NGram, Mixer)>();
    fits::<(HeatMap, Histogram, Suspicion, Pocket)>();
    fits::<(Bandit, Rulebase, Difficulty, Worker)>();
}

/// Every model in mid-work, with the types that [`Everything`] holds only within others or not at all.
fn at_work() -> (Everything, Pocket, Traits) {
    let mut all = Everything::new();
    all.play(rushes(), 20);
    let mut pocket = Pocket::new(3).unwrap();
    pocket.pick_up();
    pocket.step(|_, _| 0.25);
    (all, pocket, crate::traits::traits())
}

#[test]
fn version_1_postcard_and_json_saves_continue_identically() {
    let bytes = include_bytes!("../fixtures/everything-v1.postcard");
    let loaded: (Everything, Pocket, Traits) = postcard::from_bytes(bytes).unwrap();
    let mut from_json: Everything =
        serde_json::from_str(include_str!("../fixtures/everything-v1.json")).unwrap();
    assert_eq!(saved(&loaded.0), saved(&from_json));
    let (mut all, mut pocket, traits) = crate::reloaded(&loaded);
    assert_eq!(all.play(traits.id("rushes").unwrap(), 500), from_json.play(rushes(), 500));
    assert_eq!(pocket.step(|_, _| 1.0), 0.75);
}

#[test]
fn json_and_postcard_saves_after_every_round_change_nothing() {
    let mut plain = Everything::new();
    let mut restored = Everything::new();
    for round in 1..60u8 {
        for all in [&mut plain, &mut restored] {
            // An uneven half-life gives the heat map an age that needs all 17 digits.
            let seconds = f32::from(round) / 21.0;
            all.3 = HeatMap::new([2, 2], [0.0; 2], 0.5, 3.0 + seconds).unwrap();
            all.4.fade(seconds);
            all.5.fade(seconds);
            all.play(rushes(), 2);
        }
        restored = crate::reloaded(&restored);
    }
    assert_eq!(restored.play(rushes(), 100), plain.play(rushes(), 100));
}

#[test]
fn version_2_of_the_fading_models_opens_whole() {
    let json = include_str!("../fixtures/places-v2.json");
    let loaded: (HeatMap, Histogram, Suspicion) = serde_json::from_str(json).unwrap();
    let all: Everything =
        serde_json::from_str(include_str!("../fixtures/everything-v1.json")).unwrap();
    assert!((all.3.total() - at_work().0.3.total()).abs() < 1e-5);
    assert_eq!(loaded, (all.3, all.4, all.5));
}
