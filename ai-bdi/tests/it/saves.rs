//! Saved societies.

use ai_bdi::{
    ActionId, AgentId, Counts, Failure, Host, Message, Outcome, Program, Settings, Society, Source,
    Term,
};
use serde_json::Value;

use crate::toy::World;
use crate::{TRADER, cast, play, reloaded, saved};

const VERSION_1: &str = include_str!("../fixtures/society-v1.json");

fn market() -> Society {
    cast(Settings { history: 1, ..Settings::default() }, &[TRADER, TRADER])
}

#[test]
fn a_save_at_every_cycle_changes_nothing() {
    let (mut plain, mut reloaded) = (market(), market());
    let printed = play(&mut plain, 300, false).printed;
    assert!(printed.len() > 10);
    assert_eq!(play(&mut reloaded, 300, true).printed, printed);
    assert_eq!(saved(&plain), saved(&reloaded));
}

#[test]
fn a_version_1_save_resumes_exactly() {
    let mut fresh = market();
    play(&mut fresh, 100, false);
    let mut loaded: Society = serde_json::from_str(VERSION_1).unwrap();
    assert_eq!(play(&mut loaded, 500, false).printed, play(&mut fresh, 500, false).printed);
}

/// The paths of all the values, each before its own parts.
fn paths(value: &Value, path: String, all: &mut Vec<String>) {
    all.push(path.clone());
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, item)| paths(item, format!("{path}/{at}"), all))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, item)| paths(item, format!("{path}/{name}"), all))
        }
        _ => {}
    }
}

/// A society that uses everything that version 2 added, in the middle of a proof.
fn guild() -> Society {
    let text = "{ include(\"rules.asl\") } !work. !think.
        +!work <- .df_register(smith); .df_subscribe(smith); .queue.create(Q,priority);
            .queue.add_all(Q,[2,1]); .map.put(M,jobs,Q); .at(\"now +90\",{+!say(later)});
            +{ +!say(What) <- .wait(40); .print(What) }; +{ odd(N) :- n(N) & N mod 2 == 1 };
            !say(M)[hard_deadline(30)] ||| (.wait(25); !say(Q)); ?odd(N); .print(N).
        +!think <- .wait(22); .findall(X,.range(X,1,3000) & not big(X),L); .print(L).";
    let rules = || Source {
        file: "rules.asl".into(),
        text: "n(1). n(2). big(X) :- n(Y) & X > Y + 2.".into(),
    };
    let program = Program::parse_including("guild.asl", text, &[], |_, _| Ok(rules())).unwrap();
    let mut society = Society::new(1, Settings::default()).unwrap();
    society.add("a", &program).unwrap();
    while !saved(&society).contains("collectors") {
        assert!(World::default().round(&mut society));
    }
    society
}

const VERSION_2: &str = include_str!("../fixtures/society-v2.json");

#[test]
fn a_version_2_save_resumes_exactly() {
    assert!(VERSION_2.contains("\"collectors\":[{") && VERSION_2.contains("Join"));
    let from_json: Society = serde_json::from_str(VERSION_2).unwrap();
    let from_postcard =
        postcard::from_bytes(include_bytes!("../fixtures/society-v2.postcard")).unwrap();
    for mut society in [from_json, from_postcard, guild()] {
        assert_eq!(
            play(&mut society, 500, false).printed,
            ["a: [1,2,3]", "a: [1, 2]", "a: 1", "a: later"]
        );
    }
}

#[test]
fn a_damaged_save_is_an_error_or_runs_without_a_panic() {
    damage(VERSION_1, 40);
    damage(VERSION_2, 6);
}

fn damage(save: &str, rounds: u32) {
    let (whole, mut all): (Value, _) = (serde_json::from_str(save).unwrap(), Vec::new());
    paths(&whole, String::new(), &mut all);
    let (mut refused, mut ran) = (0, 0);
    for path in all.iter().filter(|path| !path.contains("/programs")) {
        let changes = match whole.pointer(path).unwrap() {
            Value::Number(number) => {
                let number = number.as_u64().unwrap_or(0);
                vec![(number ^ 1).into(), (number % 99 + 7).into(), u32::MAX.into()]
            }
            Value::Bool(flag) => vec![(!flag).into()],
            Value::Null => vec![0.into()],
            Value::Array(items) if !items.is_empty() => {
                vec![items[1..].into(), [&items[..], &items[..1]].concat().into()]
            }
            _ => Vec::new(),
        };
        for change in changes {
            let mut damaged = whole.clone();
            *damaged.pointer_mut(path).unwrap() = change;
            let Ok(mut society) = serde_json::from_value::<Society>(damaged) else {
                refused += 1;
                continue;
            };
            play(&mut society, rounds, false);
            ran += society.agents().filter_map(|agent| society.explain(agent)).count();
        }
    }
    assert!(refused > 100 && ran > 100, "{refused} {ran}");
}

#[test]
fn a_version_1_postcard_save_keeps_its_bytes_and_resumes() {
    let bytes = include_bytes!("../fixtures/society-v1.postcard");
    let (mut loaded, parts): (Society, Parts) = postcard::from_bytes(bytes).unwrap();
    assert_eq!(postcard::to_stdvec(&(&loaded, parts)).unwrap(), bytes);
    let mut fresh = busy_market();
    let printed = play(&mut fresh, 500, false).printed;
    assert!(!printed.is_empty());
    assert_eq!(play(&mut loaded, 500, false).printed, printed);
    let minds =
        |society: &Society| Vec::from_iter(society.agents().map(|agent| society.explain(agent)));
    assert_eq!(minds(&loaded), minds(&fresh));
}

fn busy_market() -> Society {
    let mut society = market();
    play(&mut society, 100, false);
    society
}

/// A society that waits for an action, and every type that a game can keep beside it.
type Parts = (Society, ActionId, AgentId, Program, Term, Message, Failure, Counts, Settings);

fn parts() -> Parts {
    struct Slow(Option<ActionId>);
    impl Host for Slow {
        fn act(&mut self, _: AgentId, _: &Term, id: ActionId) -> Outcome {
            self.0 = Some(id);
            Outcome::Running
        }
    }
    let script = "!g. +!g <- X = 0.1 + 0.2; .send(a, tell, sum(X)); walk; .print(X); bad.";
    let settings = Settings { history: 1, ..Settings::default() };
    let mut society = cast(settings.clone(), &[script]);
    let mut host = Slow(None);
    society.step(&mut host, 20);
    let action = host.0.unwrap();
    let agent = action.agent();
    let message = society.history(agent).next().unwrap().clone();
    let counts = society.counts(agent);
    let failure =
        play(&mut cast(settings.clone(), &["!g. +!g <- bad."]), 20, false).faults.remove(0);
    let numbers = [0.1 + 0.2, 5e-324, f64::MAX, f64::NEG_INFINITY, f64::NAN];
    let term = Term::structure("numbers", numbers.map(Term::from));
    let program = Program::parse("a.asl", script).unwrap();
    (society, action, agent, program, term, message, failure, counts, settings)
}

#[test]
fn a_loaded_action_id_finishes_the_action_in_a_loaded_society() {
    let (mut society, action, _, _, term, ..) = reloaded(&parts());
    assert_eq!(term, parts().4);
    assert!(society.finish(action, true));
    let (mut unsaved, action, ..) = parts();
    unsaved.finish(action, true);
    let printed = play(&mut society, 20, false).printed;
    assert_eq!(printed.len(), 1);
    assert_eq!(printed, play(&mut unsaved, 20, false).printed);
}
