//! Saved societies.

use ai_bdi::{Settings, Society};
use serde_json::Value;

use crate::{TRADER, cast, play, saved};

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
fn a_version_1_save_goes_on_as_if_it_had_not_been_made() {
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

#[test]
fn a_damaged_save_is_an_error_or_runs_without_a_panic() {
    let (whole, mut all): (Value, _) = (serde_json::from_str(VERSION_1).unwrap(), Vec::new());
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
            play(&mut society, 40, false);
            ran += society.agents().filter_map(|agent| society.explain(agent)).count();
        }
    }
    assert!(refused > 100 && ran > 100, "{refused} {ran}");
}
