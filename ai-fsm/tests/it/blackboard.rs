//! Trees with arguments, a blackboard and subtrees.

use ai_fsm::Status::{self, Failure, Running, Success};
use ai_fsm::tree::{Agent, Handler, Tree};
use ai_fsm::{Error, HasBlackboard};

use crate::{reloaded, rng};

ai_fsm::names! { pub enum Place { Post, Cover } }
ai_fsm::leaves! {
    pub enum Act { Look, Miss, Throw, MoveTo { place: Place, speed: f32 = 2.0 } }
    pub enum Guard { Armed, Near { range: i32 } }
}
ai_fsm::blackboard! {
    pub struct Memory { pub morale: f32 = 1.0, pub hunger: f32, pub ammo: i32, pub alert: bool, pub goal: Place }
}

type Bt = Tree<Act, Guard, Memory>;

#[derive(Default)]
struct Soldier {
    memory: Memory,
    log: Vec<String>,
}

impl HasBlackboard<Memory> for Soldier {
    fn blackboard(&mut self) -> &mut Memory {
        &mut self.memory
    }
}

impl Handler<Act, Guard> for Soldier {
    fn check(&mut self, guard: Guard) -> bool {
        guard == Guard::Near { range: 5 }
    }
    fn act(&mut self, action: Act, _: f32) -> Status {
        match action {
            Act::Throw => Success,
            Act::Miss => Failure,
            _ => Running,
        }
    }
    fn start(&mut self, action: Act) {
        self.log.push(format!("+{action:?}"));
    }
    fn halt(&mut self, action: Act) {
        self.log.push(format!("-{action:?}"));
    }
}

struct Play {
    tree: Bt,
    agent: Agent,
    soldier: Soldier,
}

impl Play {
    /// The tree and, after each tick, the agent go through a save.
    fn new(text: &str) -> Self {
        let tree = Bt::from_ron("t", text).unwrap();
        assert_eq!(reloaded(&tree), tree);
        assert_eq!(reloaded(&tree.with_weights(&tree.weights()).unwrap()), tree);
        Self { agent: tree.start(), tree: reloaded(&tree), soldier: Soldier::default() }
    }

    fn tick(&mut self) -> (Status, String) {
        let status = self.tree.tick(&mut self.agent, 1.0, &mut self.soldier, &mut rng());
        self.agent = reloaded(&self.agent);
        (status, std::mem::take(&mut self.soldier.log).join(" "))
    }
}

const SOLDIER: &str = r#"DefineSubtree("search", parameters: [place, speed: 1.5], Sequence([
    Do(MoveTo($place, speed: $speed)), Wait(1..3)]))
Selector([
    Sequence([Check(Morale < 0.3), Do(MoveTo(Cover, speed: 4)), Subtree("search", Post)]),
    Repeat(2, Subtree("search", place: Goal, speed: Ammo)),
])"#;

#[test]
fn leaves_receive_constants_parameters_and_keys() {
    let mut play = Play::new(SOLDIER);
    play.soldier.memory.morale = 0.2;
    assert_eq!(play.tick().1, "+MoveTo { place: Cover, speed: 4.0 }");
    let mut play = Play::new(SOLDIER);
    play.soldier.memory = Memory { ammo: 7, goal: Place::Cover, ..Memory::default() };
    assert_eq!(play.tick().1, "+MoveTo { place: Cover, speed: 7.0 }");
    let text = play.tree.explain_with(&play.agent, &play.soldier.memory, |_| false).to_string();
    assert!(
        text.contains("Check morale < 0.3: failed") && text.contains("Subtree \"search\": running"),
        "{text}"
    );
}

#[test]
fn conditions_compare_every_type() {
    for (condition, holds) in [
        ("Morale <= 0.3", true),
        ("Morale < 0.3", false),
        ("Morale == 0.3", true),
        ("Ammo > Morale", true),
        ("Ammo>=-2", true),
        ("Ammo != 5", false),
        ("Hunger >= 0", false),
        ("Alert", true),
        ("alert == FALSE", false),
        ("Goal == Post", true),
        ("Near(5)", true),
        ("Near(range: Ammo)", true),
        ("Near(4)", false),
    ] {
        let mut play = Play::new(&format!("Check({condition})"));
        play.soldier.memory =
            Memory { morale: 0.3, hunger: f32::NAN, ammo: 5, alert: true, goal: Place::Post };
        assert_eq!(play.tick().0, holds.into(), "{condition}");
    }
}

#[test]
fn a_tree_writes_to_the_blackboard() {
    let mut play = Play::new(
        "Sequence([Set(Goal, Cover), Add(Ammo, -3), Set(Hunger, Ammo), Add(Morale, 0.5)])",
    );
    play.tick();
    assert_eq!(
        play.soldier.memory,
        Memory { morale: 1.5, hunger: -3.0, ammo: -3, alert: false, goal: Place::Cover }
    );
}

#[test]
fn a_wrong_name_or_type_is_reported_at_its_line() {
    for (from, to, expected) in [
        ("Morale", "Moral", "t:4:21: `Moral` is unknown; expected one of: morale, h"),
        (
            "0.3",
            "Cover",
            "t:4:30: `Cover` is unknown; expected a number, or a blackboard key: morale",
        ),
        ("Morale < 0.3", "Ammo < 0.3", "t:4:28: expected a whole number"),
        ("Morale < 0.3", "Goal < Cover", "t:4:21: `goal` has the wrong type; expected a number"),
        ("Morale < 0.3", "Morale", "t:4:21: `morale` has the wrong type; expected true or false"),
        ("< 0.3", "= 0.3", "t:4:21: `=` does not compare"),
        ("Cover,", "Bed,", "t:4:46: `Bed` is unknown; expected one of Post, Cover"),
        ("speed: 4", "speed: Alert", "t:4:60: `alert` has the wrong type"),
        ("speed: 4", "sped: 4", "t:4:53: `sped` is unknown"),
        ("speed: 4", "4, 5", "t:4:56: too many arguments"),
        ("speed: 4", "place: Post", "t:4:60: `place` is given twice"),
        ("Cover, speed", "speed", "t:4:39: `MoveTo` needs the argument `place`"),
        ("\"search\", Post", "\"serch\", Post", "t:4:73: `serch` is unknown"),
        ("\"search\", Post", "\"search\", 3", "t:4:83: expected one of Post, Cover"),
        ("\"search\", Post", "\"search\"", "t:4:65: `search` needs the argument `place`"),
        ("$speed", "$pace", "t:2:30: `$pace` is unknown"),
        ("Wait(1..3)", "Subtree(\"search\", Post)", "t:2:40: the subtree `search` contains itself"),
        ("Wait(1..3)", "Wait(Goal)", "t:2:45: `goal` has the wrong type"),
        ("Wait(1..3)", "Wait(-1..3)", "t:2:40: the time of `Wait` is -1"),
        ("Wait(1..3)", "ResetCooldown(\"x\")", "t:2:40: `x` is unknown"),
        ("Wait(1..3)", "Score(1, Wait(1))", "t:2:40: `Score` is misplaced"),
        ("Wait(1..3)", "Add(Alert, true)", "t:2:40: `alert` has the wrong type"),
        ("Selector", "DefineSubtree(\"unused\", Do(Fly)) Selector", "t:3:28: `Fly` is unknown"),
    ] {
        let error = Bt::from_ron("t", &SOLDIER.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    assert!((0..SOLDIER.len()).all(|end| Bt::from_ron("t", &SOLDIER[..end]).is_err()));
}

#[test]
fn subtrees_that_multiply_or_nest_without_bound_are_refused() {
    for body in [
        "Sequence([Subtree(NEXT, $n), Subtree(NEXT, $n)])",
        "Subtree(NEXT, Sequence([$n, $n]))",
        "Subtree(NEXT, $n)",
    ] {
        let define = |level| {
            format!(
                "DefineSubtree(s{level}, parameters: [n], {})\n",
                body.replace("NEXT", &format!("s{}", level + 1))
            )
        };
        let text = String::from_iter((0..60).map(define))
            + "DefineSubtree(s60, parameters: [n], $n) Subtree(s0, Do(Look))";
        let error = Bt::from_ron("t", &text).unwrap_err().cause;
        assert!(error.contains("passes the limit"), "{error}");
    }
}

#[test]
fn a_wait_takes_its_length_from_the_blackboard_or_a_range_when_it_starts() {
    let mut play = Play::new("Wait(Ammo)");
    play.soldier.memory.ammo = 3;
    play.tick();
    play.soldier.memory.ammo = 100;
    assert_eq!([play.tick().0, play.tick().0, play.tick().0], [Running, Running, Success]);

    let Play { tree, mut agent, mut soldier } = Play::new("Wait(2..6)");
    let rng = &mut rng();
    let mut counts = [0i32; 8];
    for _ in 0..4000 {
        counts
            [(0..).find(|_| tree.tick(&mut agent, 1.0, &mut soldier, rng) == Success).unwrap()] +=
            1;
    }
    assert!(
        counts
            .iter()
            .zip([0, 0, 0, 1000, 1000, 1000, 1000, 0])
            .all(|(n, due)| (n - due).abs() <= due / 10)
    );
}

#[test]
fn a_named_cooldown_is_shared_and_can_be_reset() {
    let mut play = Play::new(
        r#"Selector([
            Sequence([Check(Alert), Set(Alert, false), ResetCooldown("grenade")]),
            Cooldown(50, name: "grenade", Do(Throw)),
            Cooldown(50, name: "grenade", Do(Throw)),
        ])"#,
    );
    assert_eq!([play.tick().0, play.tick().0], [Success, Failure]);
    play.soldier.memory.alert = true;
    assert_eq!([play.tick().1, play.tick().1, play.tick().1], ["", "+Throw", ""]);
    play.tree.reset_cooldown(&mut play.agent, "grenade").unwrap();
    assert_eq!([play.tick().0, play.tick().0], [Success, Failure]);
    play.tree.reset_cooldowns(&mut play.agent);
    assert_eq!(play.tick().0, Success);
    assert!(play.tree.reset_cooldown(&mut play.agent, "rocket").is_err());
}

#[test]
fn a_utility_selector_takes_the_best_child_that_works_with_hysteresis() {
    let mut play = Play::new(
        "UtilitySelector(margin: 0.2, [
            Score(0.5, Do(Look)), Score(Hunger, to: 100, Do(MoveTo(Post))), Score(Alert, weight: 9, Do(Miss))])",
    );
    let mut with_hunger = |hunger| {
        play.soldier.memory.hunger = hunger;
        play.tick().1.replace(" { place: Post, speed: 2.0 }", "")
    };
    assert_eq!(
        [0.0, 65.0, 75.0, 35.0, 25.0].map(&mut with_hunger),
        ["+Look", "", "-Look +MoveTo", "", "-MoveTo +Look"]
    );
    play.soldier.memory.alert = true;
    assert_eq!(play.tick(), (Running, "-Look +Miss +Look".into()));
}

#[test]
fn every_number_is_a_named_parameter_and_tuning_keeps_agents_running() {
    let mut play = Play::new(SOLDIER);
    let parameters = play.tree.parameters();
    let listed =
        Vec::from_iter(parameters.iter().map(|p| (p.name.as_str(), p.value, p.is_integer)));
    let expected = [
        ("search.speed", 1.5, false),
        ("search.Wait.min", 1.0, false),
        ("search.Wait.max", 3.0, false),
        ("Morale", 0.3, false),
        ("MoveTo.speed", 4.0, false),
        ("Repeat", 2.0, true),
    ];
    assert_eq!(listed, expected);
    play.tick();
    play.tree = play.tree.with_parameters(&[1.0, 2.0, 2.5, 0.1, 4.5, 6.7]).unwrap();
    assert_eq!(
        Vec::from_iter(play.tree.parameters().iter().map(|p| p.value)),
        [1.0, 2.0, 2.5, 0.1, 4.5, 7.0]
    );
    assert_eq!(play.tick(), (Running, String::new()));
    assert!(
        matches!(play.tree.with_parameter("Repeat", 0.2), Err(Error::Parameter { name, .. }) if name == "Repeat")
    );
    assert!(
        play.tree.with_parameter("Morale", f32::NAN).is_err()
            && play.tree.with_parameters(&[1.0]).is_err()
    );
}

#[test]
fn a_patched_game_halts_the_saved_actions_by_name() {
    ai_fsm::names! { enum NewPlace { Home, Cover } }
    ai_fsm::leaves! { enum NewAct { MoveTo { crouch: bool = true, speed: f32, place: NewPlace }, Idle } }
    struct Patched(Vec<NewAct>);
    impl Handler<NewAct> for Patched {
        fn check(&mut self, guard: ai_fsm::Never) -> bool {
            match guard {}
        }
        fn act(&mut self, _: NewAct, _: f32) -> Status {
            Running
        }
        fn halt(&mut self, action: NewAct) {
            self.0.push(action);
        }
    }
    let mut play = Play::new("Parallel(2, [Do(Look), Do(MoveTo(Cover, 4))])");
    play.tick();
    crate::check_fixture("tree-agent-v2", &play.agent);
    let mut patched = Patched(Vec::new());
    Tree::<NewAct>::from_ron("t", "Do(Idle)").unwrap().tick(
        &mut play.agent,
        0.1,
        &mut patched,
        &mut rng(),
    );
    assert_eq!(patched.0, [NewAct::MoveTo { crouch: true, speed: 4.0, place: NewPlace::Cover }]);
}

impl Handler<Act, Guard> for Memory {
    fn check(&mut self, _: Guard) -> bool {
        true
    }
    fn act(&mut self, _: Act, _: f32) -> Status {
        Success
    }
}

#[test]
fn ticks_with_a_blackboard_allocate_nothing() {
    let waits = format!("Sequence([{}])", "Wait(1), ".repeat(18));
    for text in [SOLDIER, &waits] {
        let tree = Bt::from_ron("t", text).unwrap();
        let work = || {
            let mut agent = tree.start();
            for _ in 0..50 {
                tree.tick(&mut agent, 0.5, &mut Memory::default(), &mut rng());
            }
        };
        assert_eq!(allocation_counter::measure(work).count_total, 0);
    }
}
