//! Planning problems: those of the outside data, and generated ones.

// The `plan` example's reader, so that the checks cover what its users run.
#[path = "../../ai-fsm/examples/plan/problem.rs"]
mod problem;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

pub use self::problem::{Clause, Constant, GOAL, Problem, Step};

/// A problem with its known answer.
#[derive(Debug)]
pub struct Case {
    /// The name of its file.
    pub name: &'static str,
    /// The problem.
    pub problem: Problem,
    /// The cost of the cheapest plan, or `None` if there is no plan.
    pub least_cost: Option<f64>,
}

fn case(name: &'static str, json: Value) -> Result<Case> {
    let least_cost = json["least_cost"].as_f64();
    Ok(Case { name, problem: serde_json::from_value(json).context(name)?, least_cost })
}

/// The five problems of the outside data.
pub fn cases(data: &Path) -> Result<Vec<Case>> {
    let read = |name| {
        let (file, text) = crate::read(&data.join(format!("planning/{name}.json")))?;
        case(name, serde_json::from_str(&text).context(file)?)
    };
    ["soldier", "soldier-none", "crafting", "heist", "trader"].into_iter().map(read).collect()
}

/// A corridor of `rooms` rooms with an item in each. The goal is to bring every second item back to
/// the first room.
pub fn errands(rooms: usize) -> Result<Case> {
    let mut state = json!({});
    let mut goal = vec![json!(["at_0", "==", true])];
    let mut actions = Vec::new();
    for room in 0..rooms {
        let here = format!("at_{room}");
        let item = format!("has_{room}");
        state[&here] = json!(room == 0);
        state[&item] = json!(false);
        goal.extend((room % 2 == 1).then(|| json!([item, "==", true])));
        actions.push(json!({
            "name": format!("take_{room}"), "cost": 1,
            "needs": [[here, "==", true], [item, "==", false]], "effects": [[item, "=", true]],
        }));
        for next in (0..rooms).filter(|next| next.abs_diff(room) == 1) {
            actions.push(json!({
                "name": format!("go_{room}_{next}"), "cost": 2, "needs": [[here, "==", true]],
                "effects": [[here, "=", false], [format!("at_{next}"), "=", true]],
            }));
        }
    }
    let items = rooms / 2;
    let farthest = (2 * items).saturating_sub(1);
    case(
        "errands",
        json!({"state": state, "goal": goal, "actions": actions, "least_cost": items + 4 * farthest}),
    )
}
