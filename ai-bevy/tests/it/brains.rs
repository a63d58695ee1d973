use std::path::Path;

use ai_bevy::ai_fsm::finite::{self, Machine, Raise};
use ai_bevy::ai_fsm::planning::{self, Progress, Workspace};
use ai_bevy::ai_fsm::tree::{self, Tree};
use ai_bevy::ai_fsm::{self, Never, Status, goap, htn};
use ai_bevy::ai_fuzzy::Engine;
use ai_bevy::rules::RuleFile;

use crate::game::*;

ai_fsm::names! {
    pub enum Act { Dig, Rest, Sing }
    pub enum Mode { Calm, Idle, Alert }
    pub enum Signal { Noise }
}
ai_fsm::blackboard! { pub struct Mine { gold: i32 } }

/// A handler that writes down its calls.
#[derive(Default)]
pub struct Log(pub Vec<String>);

impl tree::Handler<Act> for Log {
    fn check(&mut self, guard: Never) -> bool {
        match guard {}
    }
    fn act(&mut self, _: Act, _: f32) -> Status {
        Status::Running
    }
    fn start(&mut self, action: Act) {
        self.0.push(format!("start {action:?}"));
    }
    fn halt(&mut self, action: Act) {
        self.0.push(format!("halt {action:?}"));
    }
}

impl finite::Handler<Mode, Signal, Never> for Log {
    type Event = Signal;
    fn check(&mut self, guard: Never, _: Option<&Signal>) -> bool {
        match guard {}
    }
    fn enter(&mut self, state: Mode, _: Option<&Signal>, _: &mut Raise<Signal>) {
        self.0.push(format!("enter {state:?}"));
    }
    fn exit(&mut self, state: Mode, _: &mut Raise<Signal>) {
        self.0.push(format!("exit {state:?}"));
    }
}

impl planning::Handler<Act> for Mine {
    fn check(&mut self, guard: Never) -> bool {
        match guard {}
    }
    fn act(&mut self, _: Act, _: f32) -> Status {
        Status::Success
    }
}

fn game_with<D: ai_bevy::Definition>(text: &str) -> (Game, Entity) {
    let mut game = Game::new(AiPlugin::xy()).with_assets(Path::new("."), false);
    game.0.add_plugins(RulesPlugin::<D>::default());
    let rules = game.add_rules::<D>(text);
    let entity = game.world().spawn(Brain::new(rules)).id();
    game.run(1);
    (game, entity)
}

fn replace<D: ai_bevy::Definition>(game: &mut Game, entity: Entity, text: &str) {
    let id = game.get::<Brain<D>>(entity).handle().id();
    let rules = Rules::from(<D as RuleFile>::read("test", text, &[]).unwrap());
    game.world().resource_mut::<Assets<Rules<D>>>().insert(id, rules).unwrap();
    game.run(1);
}

#[test]
fn a_tree_keeps_its_running_action_until_the_rules_lose_it() {
    type Miner = Tree<Act>;
    let (mut game, entity) = game_with::<Miner>("Do(Dig)");
    let log = &mut Log::default();
    assert_eq!(game.edit::<Brain<Miner>>(entity).tick(DT, log), Some(Status::Running));
    replace::<Miner>(&mut game, entity, "Sequence([Do(Sing), Do(Dig)])");
    game.edit::<Brain<Miner>>(entity).tick(DT, log);
    assert_eq!(log.0, ["start Dig"]);

    let other = game.add_rules::<Miner>("Do(Rest)");
    game.edit::<Brain<Miner>>(entity).set_handle(other);
    game.run(1);
    game.edit::<Brain<Miner>>(entity).tick(DT, log);
    game.edit::<Brain<Miner>>(entity).stop(log);
    assert_eq!(log.0, ["start Dig", "halt Dig", "start Rest", "halt Rest"]);
}

#[test]
fn a_machine_leaves_the_states_that_a_reload_removes() {
    type Moods = Machine<Mode, Signal>;
    let nested = "[(name: Calm), (name: Idle, parent: Calm)]";
    let (mut game, entity) = game_with::<Moods>(nested);
    let log = &mut Log::default();
    game.edit::<Brain<Moods>>(entity).tick(DT, log);
    assert_eq!(game.get::<Brain<Moods>>(entity).current(), Some(Mode::Idle));

    let flat = "[(name: Idle, transitions: [(to: Alert, on: Noise)]), (name: Alert)]";
    replace::<Moods>(&mut game, entity, flat);
    let change = game.edit::<Brain<Moods>>(entity).send(&Signal::Noise, log).unwrap();
    assert_eq!(change.to, Mode::Alert);
    game.edit::<Brain<Moods>>(entity).stop(log);
    let count = |verb: &str, state: &str| {
        log.0.iter().filter(|line| **line == format!("{verb} {state}")).count()
    };
    for state in ["Calm", "Idle", "Alert"] {
        assert!(count("enter", state) > 0);
        assert_eq!(count("enter", state), count("exit", state), "{:?}", log.0);
    }
}

fn gold_mined<K>(text: &str) -> i32
where
    planning::Planner<K, Act, Never, Mine>: RuleFile,
{
    let (mut game, entity) = game_with::<planning::Planner<K, Act, Never, Mine>>(text);
    let mut brain = game.edit::<Brain<planning::Planner<K, Act, Never, Mine>>>(entity);
    let mut mine = Mine::default();
    let workspace = &mut Workspace::new();
    assert_eq!(brain.tick(DT, &mut mine, workspace, 0), Some(Progress::Planning));
    while brain.tick(DT, &mut mine, workspace, 1000) == Some(Progress::Running) {}
    mine.gold
}

#[test]
fn both_planners_run_on_a_budget() {
    let actions = "apply_effects: true, actions: [(name: Dig, effects: [gold += 1])]";
    let goals = "goals: [(name: Rich, wants: [gold >= 3])]";
    assert_eq!(gold_mined::<goap::Goap>(&format!("({actions}, {goals})")), 3);
    let tasks = "tasks: [(name: Work, methods: [(name: Twice, subtasks: [Dig, Dig])])]";
    assert_eq!(gold_mined::<htn::Htn>(&format!("({actions}, {tasks})")), 2);
}

#[test]
fn a_fuzzy_controller_keeps_its_inputs_across_a_reload() {
    let rules = |alarm: f32| {
        format!(
            "Engine: guard
             InputVariable: distance\n range: 0 10\n term: near Ramp 4 0
             OutputVariable: alarm\n range: 0 10\n defuzzifier: WeightedAverage
             term: high Constant {alarm}
             RuleBlock:\n rule: if distance is near then alarm is high"
        )
    };
    let (mut game, entity) = game_with::<Engine>(&rules(3.0));
    let engine = game.get::<Brain<Engine>>(entity).rules().unwrap();
    let (distance, alarm) = (engine.input("distance").unwrap(), engine.output("alarm").unwrap());
    game.edit::<Brain<Engine>>(entity).evaluator().unwrap().set(distance, 1.0).unwrap();

    replace::<Engine>(&mut game, entity, &rules(8.0));
    let mut brain = game.edit::<Brain<Engine>>(entity);
    let evaluator = brain.evaluator().unwrap();
    evaluator.evaluate();
    assert_eq!(evaluator.get(alarm), Some(8.0));
}
