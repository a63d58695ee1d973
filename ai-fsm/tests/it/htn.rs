//! HTN planning against exhaustive search.

use ai_fsm::htn::{Method, Planner, Task};
use ai_fsm::planning::{Action, Outcome};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::goap::{State, actions, apply, conditions, holds, plan_in_pieces, settings, states};

/// Every decomposition of `name` from `state`, in order of preference, with the state that it leaves.
fn decompositions(
    actions: &[Action],
    tasks: &[Task],
    name: &str,
    state: State,
) -> Vec<(Vec<String>, State)> {
    if let Some(action) = actions.iter().find(|action| action.name == name) {
        return Vec::from_iter(apply(action, state).map(|end| (vec![name.into()], end)));
    }
    let task = tasks.iter().find(|task| task.name == name).unwrap();
    let mut all = Vec::new();
    for method in
        task.methods.iter().filter(|method| holds(&method.preconditions.conditions, &state))
    {
        let mut partial = vec![(Vec::new(), state)];
        for subtask in &method.subtasks {
            let extend = |(steps, state): (Vec<String>, State)| {
                let endings = decompositions(actions, tasks, subtask, state);
                endings.into_iter().map(move |(more, end)| ([steps.clone(), more].concat(), end))
            };
            partial = partial.into_iter().flat_map(extend).collect();
        }
        all.extend(partial);
    }
    all
}

/// Four tasks over five actions. A task uses only later tasks, so every decomposition is finite.
fn tasks() -> impl Strategy<Value = Vec<Task>> {
    vec(vec((conditions(0..2), vec(0..9usize, 0..4)), 1..4), 4).prop_map(|tasks| {
        let mut built = Vec::new();
        for (at, methods) in tasks.into_iter().enumerate() {
            let name = |pick: &usize| {
                if (at + 1..4).contains(&(pick / 2)) {
                    format!("t{}", pick / 2)
                } else {
                    format!("a{}", pick % 5)
                }
            };
            let mut task = Task::new(format!("t{at}"), []);
            for (conditions, picks) in methods {
                let mut method = Method {
                    subtasks: picks.iter().map(name).collect(),
                    ..Method::new(format!("m{}", task.methods.len()), [])
                };
                method.preconditions.conditions = conditions;
                task.methods.push(method);
            }
            built.push(task);
        }
        built
    })
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn the_plan_is_the_first_of_all_decompositions(actions in actions(5..6), tasks in tasks(), start in states()) {
        let planner: Planner = Planner::new(actions.clone(), tasks.clone(), settings(start, 1 << 20)).unwrap();
        let result = planner.plan(&planner.initial_state(), "t0").unwrap();
        match decompositions(&actions, &tasks, "t0", start).first() {
            Some((steps, _)) => assert_eq!((result.outcome, &result.steps), (Outcome::Found, steps)),
            None => assert_eq!((result.outcome, result.unmet.is_empty()), (Outcome::NoPlan, false)),
        }
        assert_eq!(plan_in_pieces(&planner, "t0"), result);
    }
}

#[test]
fn recursion_ends_in_a_plan_or_at_the_node_limit() {
    let text = "(variables: [wood = 0], actions: [(name: Chop, effects: [wood += 1])],
        tasks: [(name: Stock, methods: [(when: [wood == 20000]), (subtasks: [Chop, Stock])])])";
    let plan = |text: &str| {
        let planner: Planner = Planner::from_ron("p", text).unwrap();
        planner.plan(&planner.initial_state(), "Stock").unwrap()
    };
    assert_eq!(plan(text).steps.len(), 20_000);
    assert_eq!(plan(&text.replace("20000", "-1")).outcome, Outcome::OutOfNodes);
    assert_eq!(plan(&text.replace("Chop, Stock", "Stock, Chop")).outcome, Outcome::OutOfNodes);
}
