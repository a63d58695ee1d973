//! GOAP against `rust_goap`.

use std::path::Path;

use ai_fsm::planning::Search;
use anyhow::{Result, bail};
use benches::planning::{Case, Clause, Constant, GOAL, Step, cases, errands};
use rust_goap::prelude::{Action, Assert, Effect, Goal, Mutation, Value, WorldState, make_plan};

use crate::race::{Race, time};

fn value(constant: Constant) -> Value {
    match constant {
        Constant::Bool(value) => value.into(),
        Constant::Int(value) => i64::from(value).into(),
    }
}

fn condition((variable, operator, constant): &Clause) -> Result<(String, Assert)> {
    let assert = match operator.as_str() {
        "==" => Assert::eq(value(*constant)),
        ">=" => Assert::gt_eq(value(*constant)),
        _ => bail!("the race does not translate `{operator}`"),
    };
    Ok((variable.clone(), assert))
}

fn action(step: &Step) -> Result<Action> {
    let mutation = |(variable, operator, constant): &Clause| match operator.as_str() {
        "+=" => Mutation::increment(variable, value(*constant)),
        "-=" => Mutation::decrement(variable, value(*constant)),
        _ => Mutation::set(variable, value(*constant)),
    };
    let effect =
        Effect { mutations: step.effects.iter().map(mutation).collect(), cost: step.cost as usize };
    let preconditions = step.needs.iter().map(condition).collect::<Result<_>>()?;
    Ok(Action { key: step.name.clone(), preconditions, effect: Some(effect) })
}

/// Our time includes everything after the domain is built: the analysis, the heuristic and the search.
pub fn goap(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("rust_goap 0.1");
    let cases = data.map_or_else(|| Ok(vec![errands(10)?]), cases)?;
    // The peer's plan for `trader` is not the cheapest, so its time there is for other work.
    for Case { name, problem, .. } in cases.iter().filter(|case| case.name != "trader") {
        let planner = problem.planner()?;
        let state = planner.initial_state();
        let mut search = Search::new();
        let mut ours = |(): &()| {
            let mut budget = u32::MAX;
            search.start(&planner, &state, GOAL).ok()?;
            search.run(&planner, &mut budget);
            search.cost()
        };

        let start = problem
            .state
            .iter()
            .fold(WorldState::new(), |state, (name, &first)| state.set(name, value(first)));
        let actions = problem.actions.iter().map(action).collect::<Result<Vec<_>>>()?;
        let goal =
            Goal::from_reqs(&problem.goal.iter().map(condition).collect::<Result<Vec<_>>>()?);
        let theirs = |(): &()| make_plan(&start, &actions, &goal).map(|(_, cost)| cost as f64);

        race.check(name, ours(&()).unwrap_or(f64::NAN), theirs(&()).unwrap_or(f64::NAN), 0.0)?;
        race.record(name, time(&[(); 10], ours), time(&[()], theirs));
    }
    Ok(race)
}
