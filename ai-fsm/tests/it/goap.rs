//! GOAP against exhaustive search, and its explanations.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use ai_fsm::goap::{Goal, Planner};
use ai_fsm::planning::{
    Action, Condition, Effect, Explanation, Operation, Outcome, Search, Settings, Variable,
};
use ai_fsm::{Relation, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::reloaded;

/// Variables 0 to 3 are booleans, and 4 and 5 are integers. Each is named by its index.
pub type State = [i32; 6];

fn index(variable: &str) -> usize {
    variable[1..].parse().unwrap()
}

pub fn holds(conditions: &[Condition], state: &State) -> bool {
    conditions
        .iter()
        .all(|c| c.relation.holds(f64::from(state[index(&c.variable)]), c.value.number()))
}

/// The state after an action, if its preconditions hold.
pub fn apply(action: &Action, mut state: State) -> Option<State> {
    holds(&action.preconditions.conditions, &state).then_some(())?;
    for effect in &action.effects {
        let value = &mut state[index(&effect.variable)];
        *value = match effect.operation {
            Operation::Set(new) => new.number() as i32,
            Operation::Add(amount) => *value + amount,
        };
    }
    Some(state)
}

pub fn conditions(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Condition>> {
    use Relation::*;
    let flag = (0..4, select(vec![Equal, Equal, NotEqual]), any::<bool>())
        .prop_map(|(at, relation, value)| Condition::new(format!("v{at}"), relation, value));
    let number =
        (4..6, select(vec![Equal, NotEqual, Less, AtMost, Greater, AtLeast, AtLeast]), -3..8)
            .prop_map(|(at, relation, value)| Condition::new(format!("v{at}"), relation, value));
    vec(prop_oneof![flag, number], count)
}

pub fn actions(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Action>> {
    let effect = prop_oneof![
        5 => (0..4, any::<bool>()).prop_map(|(at, value)| Effect::set(format!("v{at}"), value)),
        5 => (4..6, -3..5).prop_map(|(at, amount)| Effect::add(format!("v{at}"), amount)),
        1 => (4..6, -3..8).prop_map(|(at, value)| Effect::set(format!("v{at}"), value)),
    ];
    vec((0..24u8, conditions(0..3), vec(effect, 1..4)), count).prop_map(|actions| {
        let build = |(at, (quarters, conditions, effects))| {
            let mut action = Action {
                effects,
                ..Action::new(format!("a{at}"), ()).cost(f32::from(quarters) / 4.0)
            };
            action.preconditions.conditions = conditions;
            action
        };
        (0..).zip(actions).map(build).collect()
    })
}

pub fn states() -> impl Strategy<Value = State> {
    [0..2, 0..2, 0..2, 0..2, -1..3, -1..3]
}

pub fn settings(start: State, max_nodes: u32) -> Settings {
    let variable = |(at, value): (usize, i32)| {
        if at < 4 {
            Variable::new(format!("v{at}"), value == 1)
        } else {
            Variable::new(format!("v{at}"), value)
        }
    };
    Settings {
        variables: start.into_iter().enumerate().map(variable).collect(),
        max_nodes,
        ..Settings::default()
    }
}

/// Dijkstra's algorithm on plain states, with integers kept within ±`bound`. Costs are in quarters.
fn least_cost(actions: &[Action], goal: &[Condition], start: State, bound: i32) -> Option<u32> {
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    let mut closed = BTreeSet::new();
    while let Some(Reverse((cost, state))) = queue.pop() {
        if holds(goal, &state) {
            return Some(cost);
        }
        if state.iter().all(|value| value.abs() <= bound) && closed.insert(state) {
            queue.extend(
                actions.iter().filter_map(|a| {
                    Some(Reverse((cost + (a.cost * 4.0) as u32, apply(a, state)?)))
                }),
            );
        }
    }
    None
}

/// Plans with the planner and the search saved and loaded on the way, and a small budget.
pub fn plan_in_pieces<K>(planner: &ai_fsm::planning::Planner<K>, goal: &str) -> Explanation
where
    ai_fsm::planning::Planner<K>: serde::Serialize + serde::de::DeserializeOwned,
{
    let loaded = reloaded(planner);
    let mut search = Search::new();
    search.start(planner, &planner.initial_state(), goal).unwrap();
    let mut budget = 1;
    while search.run(&loaded, &mut budget.clone()) == Outcome::OutOfBudget {
        let mut copy = search.clone();
        search = reloaded(&search);
        // One step later, a loaded search and a clone still have the same nodes.
        let mut loaded_copy = search.clone();
        assert_eq!(copy.run(planner, &mut 1), loaded_copy.run(&loaded, &mut 1));
        assert_eq!(postcard::to_stdvec(&copy), postcard::to_stdvec(&loaded_copy));
        budget *= 3;
    }
    reloaded(&search).explain(&loaded)
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    /// Preconditions keep the integers in a range, so the exhaustive search is complete.
    #[test]
    fn a_plan_costs_what_exhaustive_search_finds(mut actions in actions(2..14), goal in conditions(1..5), start in states()) {
        for action in &mut actions {
            for effect in action.effects.clone() {
                if let Operation::Add(amount) = effect.operation {
                    let (relation, limit) = if amount > 0 { (Relation::Less, 9) } else { (Relation::Greater, -4) };
                    action.preconditions.conditions.push(Condition::new(effect.variable, relation, limit));
                }
            }
        }
        let planner: Planner = Planner::new(actions.clone(), [Goal::new("g", goal.clone())], settings(start, 100_000)).unwrap();
        let result = planner.plan(&planner.initial_state(), "g").unwrap();
        if let Some(quarters) = least_cost(&actions, &goal, start, 1000) {
            assert_eq!((result.outcome, result.cost * 4.0), (Outcome::Found, quarters.into()));
            let end = result.steps.iter().try_fold(start, |state, step| apply(&actions[index(step)], state));
            assert!(holds(&goal, &end.unwrap()));
        } else {
            assert_eq!(result.outcome, Outcome::NoPlan);
            assert!(!result.unmet.is_empty());
        }
        assert_eq!(plan_in_pieces(&planner, "g"), result);
    }

    /// With unbounded integers the exhaustive search sees only part of the space, so it gives an
    /// upper bound on the cost.
    #[test]
    fn unbounded_problems_end_and_are_never_wrong(actions in actions(2..8), goal in conditions(1..4), start in states()) {
        let planner: Planner = Planner::new(actions.clone(), [Goal::new("g", goal.clone())], settings(start, 3000)).unwrap();
        let result = planner.plan(&planner.initial_state(), "g").unwrap();
        let bound = least_cost(&actions, &goal, start, 16);
        match result.outcome {
            Outcome::Found => {
                assert!(bound.is_none_or(|quarters| result.cost * 4.0 <= quarters.into()));
                let end = result.steps.iter().try_fold(start, |state, step| apply(&actions[index(step)], state));
                assert!(holds(&goal, &end.unwrap()));
            }
            Outcome::NoPlan => assert_eq!(bound, None),
            outcome => assert_eq!(outcome, Outcome::OutOfNodes),
        }
        if result.work % 8 == 0 {
            assert_eq!(plan_in_pieces(&planner, "g"), result);
        }
    }
}

/// Errands along a corridor.
fn errands() -> Planner {
    let fetch = |item: usize| {
        let room = item * 5 % 9;
        format!("(name: \"take{item}\", when: [at == {room}], effects: [has{item} = true]),")
    };
    let text = format!(
        "(variables: [at = 4, has0 = false, has1 = false, has2 = false, has3 = false], actions: [{}
            (name: \"right\", when: [at < 9], effects: [at += 1]),
            (name: \"leap\", cost: 3.5, when: [at < 6], effects: [at += 3]),
            (name: \"left\", when: [at > 0], effects: [at -= 1]),
        ], goals: [(name: All, wants: [has0, has1, has2, has3])])",
        String::from_iter((0..4).map(fetch))
    );
    Planner::from_ron("errands", &text).unwrap()
}

fn paused(planner: &Planner, mut work: u32) -> Search {
    let mut search = Search::new();
    search.start(planner, &planner.initial_state(), "All").unwrap();
    assert_eq!(search.run(planner, &mut work), Outcome::OutOfBudget);
    search
}

#[test]
fn a_saved_search_continues_from_its_nodes_without_repeating_its_work() {
    let planner = errands();
    let expected = planner.plan(&planner.initial_state(), "All").unwrap();
    let search = paused(&planner, 20);
    crate::check_fixture("search-v2", &search);
    // A replay of this much work would finish the search without any budget.
    let json = serde_json::to_string(&search).unwrap().replace("\"work\":20", "\"work\":9020");
    let mut loaded: Search = serde_json::from_str(&json).unwrap();
    assert_eq!(loaded.run(&planner, &mut 0), Outcome::OutOfBudget);
    assert_eq!(loaded.run(&planner, &mut ai_fsm::unlimited()), Outcome::Found);
    assert_eq!(loaded.explain(&planner), Explanation { work: expected.work + 9000, ..expected });
}

#[test]
fn damaged_nodes_in_a_saved_search_cause_no_panic_or_endless_loop() {
    let planner = errands();
    let bytes = postcard::to_stdvec(&paused(&planner, 20)).unwrap();
    let mut runs = 0;
    for position in 0..bytes.len() {
        for value in [0, 1, 5, 30, 127] {
            let mut damaged = bytes.clone();
            damaged[position] = value;
            if let Ok(mut search) = postcard::from_bytes::<Search>(&damaged) {
                assert_ne!(search.run(&planner, &mut 100_000), Outcome::OutOfBudget);
                search.explain(&planner);
                runs += 1;
            }
        }
    }
    assert!(runs > bytes.len());
}

fn solve(variables: &str, actions: &str, wants: &str) -> Explanation {
    let text = format!(
        "(max_nodes: 5000, variables: [{variables}], actions: [{actions}], goals: [(name: Win, wants: [{wants}])])"
    );
    let planner: Planner = Planner::from_ron("p", &text).unwrap();
    planner.plan(&planner.initial_state(), "Win").unwrap()
}

#[test]
fn without_a_plan_the_explanation_names_the_condition() {
    let variables = "open = false, key = false, gold = 0, inside = false";
    let unlock = "(name: Unlock, when: [key], effects: [open = true])";
    for (actions, wants, expected) in [
        (
            unlock,
            "open",
            "Win needs open == true, whose actions cannot run\n  Unlock needs key == true, which no action achieves",
        ),
        (
            &format!(
                "{unlock}, (name: Buy, when: [gold >= 9], effects: [key = true]), (name: Beg, when: [gold < 3], effects: [gold += 1])"
            ),
            "open",
            "Buy needs gold >= 9, which no sequence of actions reaches",
        ),
        (
            "(name: Enter, effects: [inside = true, open = false]), (name: Leave, effects: [inside = false, open = true])",
            "inside, open",
            "Win needs open == true, which never holds together with its other conditions",
        ),
    ] {
        let text = solve(variables, actions, wants).to_string();
        assert!(text.starts_with("Win: no plan\n") && text.ends_with(expected), "{text}");
    }
}

#[test]
fn unbounded_counters_end_in_a_clear_outcome() {
    let trade = "(name: Earn, effects: [gold += 2]), (name: Spend, effects: [gold -= 2])";
    assert_eq!(solve("gold = 0", trade, "gold == 7").outcome, Outcome::OutOfNodes);
    assert_eq!(
        solve("gold = 0", "(name: Earn, effects: [gold += 2])", "gold == 7").outcome,
        Outcome::NoPlan
    );
    let shop = "(name: Earn, effects: [gold += 2]),
        (name: A, when: [gold >= 5], effects: [gold -= 5, a = true, b = false]),
        (name: B, when: [gold >= 5], effects: [gold -= 5, b = true, a = false])";
    assert_eq!(solve("gold = 0, a = false, b = false", shop, "a, b").outcome, Outcome::NoPlan);
    let free = "(name: Earn, cost: 0, effects: [gold += 1000000000]), (name: Buy, when: [gold >= 2147483647], effects: [a = true])";
    assert_eq!(solve("gold = 0, a = false", free, "a").steps, ["Earn", "Earn", "Earn", "Buy"]);
}

#[test]
fn gathering_several_resources_does_not_search_every_order() {
    let actions = "(name: Chop, effects: [wood += 3]), (name: Dig, cost: 2, effects: [stone += 1]), (name: Pan, cost: 0.5, effects: [gold += 2]),
        (name: Build, when: [wood >= 100, stone >= 100, gold >= 100], effects: [wood -= 100, castle = true])";
    let result = solve("wood = 0, stone = 0, gold = 0, castle = false", actions, "castle");
    assert_eq!(result.cost, 34.0 + 200.0 + 25.0 + 1.0);
    assert!(result.work < 400, "{}", result.work);
}

#[test]
fn a_long_chain_of_booleans_spans_several_words_and_a_warm_search_allocates_nothing() {
    let step = |at: usize| {
        let action =
            Action::new(format!("a{at}"), ()).when(Condition::equal(format!("v{at}"), true));
        action
            .effect(Effect::set(format!("v{at}"), false))
            .effect(Effect::set(format!("v{}", at + 1), true))
    };
    let settings = Settings {
        variables: (0..=200).map(|at| Variable::new(format!("v{at}"), at == 0)).collect(),
        ..Settings::default()
    };
    let planner: Planner = Planner::new(
        (0..200).map(step),
        [Goal::new("g", [Condition::equal("v200", true)])],
        settings,
    )
    .unwrap();
    let mut state = planner.initial_state();
    state.set("v50", true).unwrap();
    assert_eq!(state.get("v50"), Ok(Value::Bool(true)));
    assert!(state.set("v50", 1).is_err());
    let mut search = Search::new();
    let mut work = || {
        search.start(&planner, &state, "g").unwrap();
        assert_eq!(search.run(&planner, &mut 10_000), Outcome::Found);
        assert_eq!(search.steps(&planner).count(), 150);
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
    let other = planner.with_parameter("a7.cost", 2.0).unwrap();
    assert_eq!(search.run(&other, &mut 1), Outcome::NotStarted);
    assert!(search.start(&other, &state, "g").is_err());
}
