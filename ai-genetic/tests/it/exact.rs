//! Numbers come back from JSON bit for bit, in genomes of any shape.

use std::collections::BTreeMap;

use ai_genetic::exact::quote_floats;
use ai_genetic::{Candidate, Ga, Recipe, Search, Space};
use rand::{Rng, RngExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{budget, reloaded, rng};

fn candidate<G>(genome: G) -> Candidate<G> {
    Candidate { id: 0, seed: u64::MAX, genome }
}

fn through_json<G: Serialize + DeserializeOwned>(genome: G) -> G {
    let json = serde_json::to_vec(&candidate(genome)).unwrap();
    serde_json::from_reader::<_, Candidate<G>>(&json[..]).unwrap().genome
}

#[test]
fn any_float_keeps_its_bits() {
    let rng = &mut rng(1);
    let random = (0..5000).map(|_| f64::from_bits(rng.random())).filter(|x| !x.is_nan());
    let edges = [-0.0, 5e-324, f64::MAX, f64::INFINITY, f64::NEG_INFINITY];
    let mut misread = 0;
    for number in random.chain(edges) {
        assert_eq!(through_json(number).to_bits(), number.to_bits());
        if number.is_finite() {
            let bare = serde_json::to_string(&number).unwrap();
            let old = quote_floats(&format!(r#"{{"id":0,"seed":0,"genome":{bare}}}"#));
            let migrated: Candidate<f64> = serde_json::from_str(&old).unwrap();
            assert_eq!(migrated.genome.to_bits(), number.to_bits());
            misread += u32::from(serde_json::from_str::<f64>(&bare).ok() != Some(number));
        }
    }
    assert!(misread > 0, "`float_roundtrip` is on, so the tests cannot show that it is needless");
    for number in [0.1, -0.0, 7.038_531e-26, -7.038_531e-26, f32::MAX, f32::INFINITY] {
        assert_eq!(through_json(number).to_bits(), number.to_bits());
    }
    let (double, single) = through_json((f64::NAN, f32::NAN));
    assert!(double.is_nan() && single.is_nan());
}

#[test]
fn untagged_tagged_and_flattened_genomes_come_back() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(f64),
        Text(String),
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Chase { range: f64, speed: f32 },
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Genome {
        untagged: [Untagged; 2],
        #[serde(flatten)]
        tagged: Tagged,
        by_level: BTreeMap<u8, f64>,
        name: String,
    }
    let genome = Genome {
        untagged: [Untagged::Number(0.1 + 0.2), Untagged::Text("1.5".into())],
        tagged: Tagged::Chase { range: f64::INFINITY, speed: 0.1 },
        by_level: [(3, 1e-300)].into(),
        name: "1.5_f64".into(),
    };
    assert_eq!(through_json(genome.clone()), genome);
    assert_eq!(through_json((u128::MAX, i128::MIN)), (u128::MAX, i128::MIN));
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Formula {
    Constant(f64),
    Scaled(f64, Box<Formula>),
    Shifted { by: Option<f64>, inner: Box<Formula> },
}

impl Formula {
    fn value(&self) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Scaled(factor, inner) => factor * inner.value(),
            Self::Shifted { by, inner } => by.unwrap_or(0.0) + inner.value(),
        }
    }
}

/// Formulas whose constants are below this number.
#[derive(Clone, Serialize, Deserialize)]
struct Formulas(f64);

impl Space for Formulas {
    type Genome = Formula;
    fn random(&self, rng: &mut impl Rng) -> Formula {
        Formula::Constant(self.0 * rng.random::<f64>())
    }
    fn cross(&self, child: &mut Formula, mate: &Formula, _: &mut impl Rng) {
        *child = Formula::Shifted { by: Some(mate.value()), inner: Box::new(child.clone()) };
    }
    fn mutate(&self, genome: &mut Formula, rng: &mut impl Rng) {
        *genome = Formula::Scaled(rng.random(), Box::new(genome.clone()));
    }
    fn distance(&self, a: &Formula, b: &Formula) -> f64 {
        f64::from(a != b)
    }
}

#[test]
fn a_search_in_a_custom_space_with_recursive_genomes_resumes_exactly() {
    let recipe = Recipe { population: 6, ..Recipe::default() };
    let mut whole = Search::new(Ga::with_recipe(Formulas(1.0 / 3.0), recipe), budget(40)).unwrap();
    let mut steps = whole.clone();
    let evaluate = |formula: &Formula, _| (formula.value() - 1.0).abs();
    while !steps.is_done() {
        steps.run_for(&mut 1, evaluate);
        steps = reloaded(&steps);
    }
    assert_eq!(steps.run(evaluate).unwrap(), whole.run(evaluate).unwrap());
    let json = serde_json::to_string(&whole).unwrap();
    assert_eq!(quote_floats(&json), json, "there is a bare floating-point number");
}

#[test]
fn bare_numbers_are_read_and_other_text_is_refused() {
    let read = |genome: &str| {
        let json = format!(r#"{{"id":0,"seed":0,"genome":{genome}}}"#);
        serde_json::from_str::<Candidate<f64>>(&json).ok().map(|candidate| candidate.genome)
    };
    assert_eq!(["2", "-2.5", r#""0.5""#].map(read), [Some(2.0), Some(-2.5), Some(0.5)]);
    assert_eq!([r#""_f64""#, r#""half""#, "null", "[]"].map(read), [None; 4]);
}

#[test]
fn quoting_leaves_all_but_floats_alone() {
    let quoted = quote_floats(r#"["é\"1.5\\",-1e+3,true,-7,1.2.3,"cut 2.5"#);
    assert_eq!(quoted, r#"["é\"1.5\\","-1e+3_f64",true,-7,1.2.3,"cut 2.5"#);
}

#[test]
fn hand_written_settings_can_omit_the_goal_or_give_a_bare_one() {
    let goal = |json| serde_json::from_str::<ai_genetic::Stop>(json).unwrap().goal;
    assert_eq!(goal(r#"{"evaluations":9}"#), None);
    assert_eq!(goal(r#"{"evaluations":9,"goal":0.5}"#), Some(0.5));
}
