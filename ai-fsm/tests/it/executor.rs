//! Running plans, and replanning.

use ai_fsm::planning::{Agent, Handler, Planner, Progress, Workspace};
use ai_fsm::{HasBlackboard, Status, goap, htn};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::reloaded;

ai_fsm::names! {
    enum Act { FetchAxe, Chop, Gather, Light, Flee, Rest }
    enum Guard { TreeNearby }
}
ai_fsm::blackboard! {
    struct Camp { axe: bool, wood: i32, fire: bool, wolf: bool, birds: i32, warmth: f32 }
}

const ACTIONS: &str = "apply_effects: true, actions: [
    (name: FetchAxe, cost: 2, effects: [axe = true]),
    (name: Chop, cost: 2, when: [axe, TreeNearby], effects: [wood += 3]),
    (name: Gather, cost: 2, effects: [wood += 1]),
    (name: Light, when: [wood >= 3], effects: [wood -= 3, fire = true]),
    (name: \"run away\", do: Flee, effects: [wolf = false]),
    (name: Rest, when: [birds >= 0]),
]";
const GOALS: &str =
    "goals: [(name: Warm, wants: [fire]), (name: Safe, priority: 5, wants: [wolf == false])]";
const TASKS: &str = "tasks: [
    (name: Live, methods: [
        (name: Escape, when: [wolf], subtasks: [\"run away\"]),
        (name: Camp, unless: [fire], subtasks: [GetWood, Light, Rest]),
        (name: Relax, subtasks: [Rest]),
    ]),
    (name: GetWood, methods: [
        (name: Enough, when: [wood >= 3]),
        (name: Fell, subtasks: [Chop]),
        (name: Pick, subtasks: [Gather, GetWood]),
    ]),
]";

type Goap = goap::Planner<Act, Guard, Camp>;
type Htn = htn::Planner<Act, Guard, Camp>;

fn goap() -> Goap {
    reloaded(&Goap::from_ron("p", &format!("({ACTIONS}, {GOALS})")).unwrap())
}

fn htn() -> Htn {
    reloaded(&Htn::from_ron("p", &format!("({ACTIONS}, {TASKS})")).unwrap())
}

#[derive(Default)]
struct Camper {
    camp: Camp,
    no_tree: bool,
    expensive: Option<Act>,
    /// The result of the next `act`; by default the action keeps running.
    result: Option<Status>,
    hooks: Vec<(char, Act)>,
}

impl HasBlackboard<Camp> for Camper {
    fn blackboard(&mut self) -> &mut Camp {
        &mut self.camp
    }
}

impl Handler<Act, Guard> for Camper {
    fn check(&mut self, _: Guard) -> bool {
        !self.no_tree
    }
    fn act(&mut self, action: Act, _: f32) -> Status {
        self.hooks.extend(self.result.map(|_| ('.', action)));
        self.result.take().unwrap_or(Status::Running)
    }
    fn start(&mut self, action: Act) {
        self.hooks.push(('+', action));
    }
    fn halt(&mut self, action: Act) {
        self.hooks.push(('-', action));
    }
    fn cost(&mut self, action: Act, declared: f32) -> f32 {
        if self.expensive == Some(action) { 100.0 } else { declared }
    }
}

struct Play<K> {
    planner: Planner<K, Act, Guard, Camp>,
    agent: Agent,
    camper: Camper,
    workspace: Workspace,
    budget: u32,
}

impl<K> Play<K> {
    fn new(planner: Planner<K, Act, Guard, Camp>) -> Self {
        Self {
            planner,
            agent: Agent::new(),
            camper: Camper::default(),
            workspace: Workspace::new(),
            budget: 1000,
        }
    }

    fn step(&mut self) -> Progress {
        self.planner.tick(
            &mut self.agent,
            0.25,
            &mut self.camper,
            &mut self.workspace,
            &mut self.budget.clone(),
        )
    }

    /// Changes the world, ticks, saves, and gives the hooks.
    fn after(&mut self, change: impl FnOnce(&mut Camper)) -> String {
        change(&mut self.camper);
        self.step();
        self.agent = reloaded(&self.agent);
        Vec::from_iter(
            self.camper.hooks.drain(..).map(|(sign, action)| format!("{sign}{action:?}")),
        )
        .join(" ")
    }

    fn finish_step(&mut self) -> String {
        self.after(|camper| camper.result = Some(Status::Success))
    }
}

#[test]
fn goap_runs_the_cheapest_plan_for_this_agent_and_then_idles() {
    let mut play = Play::new(goap());
    assert_eq!(
        [(); 3].map(|()| play.finish_step()),
        ["+FetchAxe .FetchAxe", "+Chop .Chop", "+Light .Light"]
    );
    assert_eq!((play.step(), play.camper.camp.fire), (Progress::Idle, true));
    assert_eq!(Play::new(goap()).after(|camper| camper.expensive = Some(Act::Chop)), "+Gather");
    assert_eq!(Play::new(goap()).after(|camper| camper.no_tree = true), "+Gather");
}

#[test]
fn goap_replans_only_when_a_change_matters() {
    let mut play = Play::new(goap());
    assert_eq!(play.after(|_| {}), "+FetchAxe");
    assert_eq!(play.after(|camper| camper.camp.birds = 4), "");
    assert_eq!(play.after(|camper| camper.camp.wolf = true), "-FetchAxe +Flee");
    assert_eq!(play.agent.goal(), Some("Safe"));
    assert_eq!(play.after(|camper| camper.camp.wolf = false), "-Flee");
    assert_eq!(play.after(|_| {}), "+FetchAxe");
    assert_eq!(play.after(|camper| camper.no_tree = true), "-FetchAxe +Gather");
    assert_eq!(play.after(|camper| camper.camp.wood = 3), "-Gather +Light");
    // The action spends its wood before it finishes.
    assert_eq!(play.after(|camper| camper.camp.wood = 1), "");
    play.planner.stop(&mut play.agent, &mut play.camper);
    assert_eq!(play.camper.hooks, [('-', Act::Light)]);
}

#[test]
fn a_failed_step_is_avoided_for_longer_each_time() {
    let mut play = Play::new(goap());
    play.camper.camp.axe = true;
    for ticks in [4, 8, 16] {
        assert!(play.after(|camper| camper.result = Some(Status::Failure)).ends_with(".Chop"));
        assert_eq!(play.after(|_| {}), "+Gather");
        assert_eq!((2..).find(|_| play.after(|_| {}) == "-Gather +Chop"), Some(ticks));
    }
}

#[test]
fn a_goal_without_a_plan_yields_to_the_next_and_is_explained() {
    let text =
        format!("({}, {GOALS})", ACTIONS.replace("do: Flee,", "do: Flee, unless: [TreeNearby],"));
    let mut play = Play::new(Goap::from_ron("p", &text).unwrap());
    assert_eq!(play.after(|camper| camper.camp.wolf = true), "+FetchAxe");
    let expected = "pursuing Warm: FetchAxe, Chop, Light\nSafe: no plan\n  Safe needs wolf == false, whose actions cannot run\n  \
        run away needs TreeNearby == false, which does not hold\nWarm: FetchAxe, Chop, Light (cost 5)";
    assert_eq!(play.planner.explain(&play.agent, &mut play.camper).to_string(), expected);
    play.after(|camper| camper.camp.fire = true);
    assert_eq!([play.step(), play.step()], [Progress::NoPlan; 2]);
}

#[test]
fn a_world_that_changes_on_every_tick_does_not_starve_a_small_budget() {
    let mut play = Play::new(goap());
    play.budget = 1;
    assert_eq!(play.step(), Progress::Planning);
    crate::check_fixture("planning-agent-v1", &play.agent);
    let hooks = Vec::from_iter((0..40).map(|birds| play.after(|camper| camper.camp.birds = birds)));
    assert_eq!(hooks.concat(), "+FetchAxe");
}

#[test]
fn a_reload_keeps_a_running_action_that_the_new_plan_starts_with() {
    for (from, to, hooks) in [
        ("cost: 2", "cost: 1.5", ""),
        ("Gather, cost: 2", "Gather, cost: 0", "-FetchAxe +Gather"),
        ("name: FetchAxe", "name: Gone, do: Rest", "-FetchAxe +Rest"),
    ] {
        let mut play = Play::new(goap());
        play.after(|_| {});
        play.planner =
            Goap::from_ron("p", &format!("({}, {GOALS})", ACTIONS.replacen(from, to, 1))).unwrap();
        assert_eq!(play.after(|_| {}), hooks);
    }
}

#[test]
fn htn_switches_when_a_better_method_becomes_possible_and_not_otherwise() {
    let mut play = Play::new(htn());
    assert_eq!(play.after(|_| {}), "+Gather");
    assert_eq!(play.after(|camper| camper.camp.birds = 1), "");
    assert_eq!(play.after(|camper| camper.camp.axe = true), "-Gather +Chop");
    assert_eq!(play.finish_step(), ".Chop");
    assert_eq!(play.after(|_| {}), "+Light");
    // `GetWood.Enough` is now possible, but that task is done.
    assert_eq!(play.after(|camper| camper.camp.birds = 2), "");
    assert_eq!(play.after(|camper| camper.camp.wolf = true), "-Light +Flee");
    assert_eq!(
        [play.finish_step(), play.finish_step(), play.after(|_| {})],
        [".Flee", "+Light .Light", "+Rest"]
    );
    assert_eq!(play.after(|camper| camper.camp.birds = -1), "-Rest");
    assert_eq!(play.step(), Progress::NoPlan);
}

#[test]
fn warm_ticks_allocate_nothing() {
    fn check<K>(mut play: Play<K>) {
        let mut work = || {
            play.camper.camp = Camp::default();
            for tick in 0..30 {
                play.camper.camp.wolf |= tick == 2;
                play.camper.result = (tick % 2 == 1).then_some((tick != 5).into());
                play.camper.hooks.clear();
                play.step();
            }
        };
        work();
        work();
        assert_eq!(allocation_counter::measure(work).count_total, 0);
    }
    check(Play::new(goap()));
    check(Play::new(htn()));
}

#[test]
fn a_mistake_in_a_file_gives_its_line() {
    let text = format!("({ACTIONS},\n{TASKS})");
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n").to_lowercase());
    assert_eq!(
        Htn::from_ron("p", &saved).unwrap().to_ron().to_lowercase(),
        htn().to_ron().to_lowercase()
    );
    for (from, to, expected) in [
        ("axe = true", "ax = true", "p:2:41: `ax` is unknown"),
        ("axe = true", "axe = 3", "p:2:47: expected true or false"),
        ("axe = true", "axe += 1", "p:2:41: `axe` has the wrong type"),
        ("axe = true", "axe == true", "p:2:41: expected an effect"),
        ("cost: 2", "cost: -2", "p:2:12: the cost of `FetchAxe` is -2"),
        ("TreeNearby", "Tree", "p:3:39: `Tree` is unknown; expected one of: axe"),
        ("name: Gather", "name: Chop", "p:4:12: `Chop` is declared twice"),
        ("name: Gather", "name: Dance", "p:4:12: `Dance` is unknown"),
        ("wood >= 3", "warmth >= 3", "p:5:26: `warmth` is an `f32`, which a planner cannot use"),
        ("wood >= 3", "wood", "p:5:26: `wood` is not true or false"),
        ("GetWood, Light", "GetWood, Lite", "p:12:58: `Lite` is unknown"),
        ("apply_effects: true", "max_nodes: 0", "p:1:2: the max_nodes of `settings` is 0"),
    ] {
        let error = Htn::from_ron("p", &text.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

/// The hooks of a life in which each step changes the world or ends the running action.
fn life<K>(mut play: Play<K>, steps: &[(u8, u32)], save: bool) -> Vec<(char, Act)> {
    for &(change, budget) in steps {
        let camper = &mut play.camper;
        match change {
            0 => camper.camp.wolf ^= true,
            1 => camper.camp.axe ^= true,
            2 => camper.camp.fire ^= true,
            3 => camper.camp.wood = (camper.camp.wood + 2) % 5,
            4 => camper.no_tree ^= true,
            _ => camper.result = Some((change > 5).into()),
        }
        play.budget = budget;
        play.step();
        if save {
            play.agent = reloaded(&play.agent);
        }
    }
    play.planner.stop(&mut play.agent, &mut play.camper);
    play.camper.hooks
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn every_start_has_one_end_and_a_save_changes_nothing(steps in vec((0..9u8, 0..15u32), 0..60)) {
        let lives = [false, true].map(|save| [life(Play::new(goap()), &steps, save), life(Play::new(htn()), &steps, save)]);
        assert_eq!(lives[0], lives[1]);
        for pair in lives[0].iter().flat_map(|hooks| hooks.chunks(2)) {
            assert!(matches!(pair, [('+', a), ('.' | '-', b)] if a == b), "{pair:?}");
        }
    }
}

#[test]
fn a_damaged_save_is_refused_or_runs_without_a_panic() {
    fn check<K>(mut play: Play<K>) {
        play.step();
        play.budget = 2;
        play.after(|camper| camper.camp.birds = 1);
        let text = serde_json::to_string(&play.agent).unwrap();
        let mut loaded = 0;
        for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
            if let Ok(agent) =
                serde_json::from_str(&format!("{}77{}", &text[..at], &text[at + 1..]))
            {
                play.agent = agent;
                play.budget = 1000;
                play.after(|camper| camper.camp.birds = 2);
                play.finish_step();
                loaded += 1;
            }
        }
        assert!(loaded > 10);
    }
    check(Play::new(goap()));
    check(Play::new(htn()));
}
