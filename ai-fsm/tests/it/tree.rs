//! Small trees whose behaviour can be followed by eye.

use ai_fsm::Status::{self, Failure, Running, Success};
use ai_fsm::tree::{Agent, Handler, Kind, MAX_NODES, Node, Tree};

use crate::rng;

ai_fsm::names! {
    pub enum A { Win, Lose, Run, Walk }
    pub enum G { Alarm, Armed }
}

pub type Bt = Tree<A, G>;

/// Writes down starts, acts and halts.
#[derive(Clone, Debug)]
pub struct Log {
    pub guards: [bool; 2],
    pub results: [Status; 4],
    pub hooks: Vec<(char, A)>,
}

impl Default for Log {
    fn default() -> Self {
        Self { guards: [false, true], results: [Success, Failure, Running, Running], hooks: vec![] }
    }
}

impl Log {
    /// The hooks since it was last asked.
    fn take(&mut self) -> String {
        self.hooks
            .drain(..)
            .map(|(sign, action)| format!("{sign}{action:?}"))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

impl Handler<A, G> for Log {
    fn check(&mut self, guard: G) -> bool {
        self.guards[guard as usize]
    }
    fn act(&mut self, action: A, _: f32) -> Status {
        let result = self.results[action as usize];
        self.hooks.push((if result == Running { '=' } else { '.' }, action));
        result
    }
    fn start(&mut self, action: A) {
        self.hooks.push(('+', action));
    }
    fn halt(&mut self, action: A) {
        self.hooks.push(('-', action));
    }
}

struct Play(Bt, Agent, Log);

impl Play {
    fn new(text: &str) -> Self {
        let tree = Bt::from_ron("test", text).unwrap();
        let agent = tree.start();
        Self(tree, agent, Log::default())
    }

    fn tick(&mut self) -> Status {
        self.0.tick(&mut self.1, 1.0 / 30.0, &mut self.2, &mut rng())
    }

    /// How the tree ends, and on which tick.
    fn finish(&mut self) -> Option<(Status, u32)> {
        (1..1000).map(|tick| (self.tick(), tick)).find(|(status, _)| *status != Running)
    }
}

pub const GUARD: &str =
    "ReactiveSelector([Sequence([Check(Alarm), Do(Run)]), Timeout(9, Do(Walk))])";

#[test]
fn a_running_action_is_halted_before_its_replacement_starts() {
    let mut play = Play::new(GUARD);
    play.tick();
    play.2.guards[0] = true;
    play.tick();
    play.0.stop(&mut play.1, &mut play.2);
    assert_eq!(play.2.take(), "+Walk =Walk -Walk +Run =Run -Run");
    assert!(!play.1.is_running());
}

#[test]
fn retrying_a_leaf_that_always_fails_does_not_hang_a_tick() {
    for text in ["UntilSuccess(Do(Lose))", "Forever(Do(Lose))", "Retry(65535, Do(Lose))"] {
        let mut play = Play::new(text);
        assert_eq!((play.tick(), play.2.take().as_str()), (Running, "+Lose .Lose"));
    }
}

#[test]
fn a_finished_tree_begins_again() {
    let mut play = Play::new("Sequence([Do(Win), Wait(1)])");
    assert_eq!([play.finish(), play.finish()], [Some((Success, 31)); 2]);
    assert_eq!(play.2.take(), "+Win .Win +Win .Win");
}

#[test]
fn a_wait_under_a_reactive_node_does_finish() {
    for (text, ticks) in [
        ("ReactiveSequence([Check(Armed), Wait(1)])", 31),
        ("ReactiveSequence([Wait(1), Check(Armed), Wait(1), Do(Win)])", 61),
        ("ReactiveSequence([Sequence([Check(Armed), Wait(1)]), Wait(1)])", 61),
        ("ReactiveSelector([Do(Lose), Wait(1)])", 31),
    ] {
        assert_eq!(Play::new(text).finish(), Some((Success, ticks)), "{text}");
    }
}

#[test]
fn a_reactive_sequence_restores_a_condition_that_has_lapsed() {
    let mut play = Play::new("ReactiveSequence([Selector([Check(Armed), Do(Win)]), Do(Run)])");
    play.tick();
    play.tick();
    play.2.guards[1] = false;
    play.tick();
    assert_eq!(play.2.take(), "+Run =Run =Run -Run +Win .Win +Run =Run");
}

#[test]
fn each_decorator_ends_as_documented() {
    for (text, expected) in [
        ("Invert(Do(Win))", (Failure, 1)),
        ("Succeed(Do(Lose))", (Success, 1)),
        ("Fail(Do(Win))", (Failure, 1)),
        ("Repeat(3, Do(Win))", (Success, 3)),
        ("Retry(4, Do(Lose))", (Failure, 4)),
        ("Timeout(0.5, Do(Run))", (Failure, 16)),
        ("UntilFailure(Cooldown(1, Do(Win)))", (Success, 2)),
        ("Repeat(2, UntilSuccess(Cooldown(1, Do(Win))))", (Success, 31)),
        ("Parallel(2, [Do(Win), Do(Run), Wait(1)])", (Success, 31)),
        ("Parallel(2, [Do(Lose), Do(Run), Fail(Wait(1))])", (Failure, 31)),
    ] {
        assert_eq!(Play::new(text).finish(), Some(expected), "{text}");
    }
}

#[test]
fn draws_match_their_weights_and_a_drawn_child_is_kept() {
    let Play(tree, mut agent, mut log) = Play::new(
        "Random([(0.1, Do(Win)), (0, Do(Run)), (0.3, Repeat(2, Do(Lose))), (0.6, Wait(0))])",
    );
    let rng = &mut rng();
    (0..10_000).for_each(|_| _ = tree.tick(&mut agent, 0.1, &mut log, rng));
    for (action, due) in [(A::Win, 1000), (A::Lose, 3000), (A::Run, 0)] {
        let count = log.hooks.iter().filter(|&&hook| hook == ('+', action)).count();
        assert!(count.abs_diff(due) <= due / 12);
    }
    let never = tree.with_weights(&[0.0; 4]).unwrap();
    assert_eq!(never.tick(&mut agent, 0.1, &mut log, rng), Failure);
    assert!(tree.with_weights(&[f32::NAN; 4]).is_err() && tree.with_weights(&[1.0]).is_err());

    let Play(tree, mut agent, mut log) = Play::new("Random([(1, Do(Run)), (1, Do(Walk))])");
    (0..50).for_each(|_| _ = tree.tick(&mut agent, 0.1, &mut log, rng));
    assert_eq!(log.hooks.iter().filter(|hook| hook.0 != '=').count(), 1);
}

#[test]
fn a_reload_keeps_the_action_of_the_same_name_or_else_starts_over() {
    let old = "Sequence([Do(Win), Parallel(2, [Do(Run), Do(Walk)])])";
    for (text, hooks) in [
        (old.replace('2', "1").as_str(), "=Run =Walk"),
        ("Sequence([Do(Win), Wait(1), Parallel(1, [Do(Walk), Invert(Do(Run))])])", "=Walk =Run"),
        ("Sequence([Do(Walk), Do(Run)])", "-Walk =Run"),
        ("Do(Win)", "-Run -Walk +Win .Win"),
    ] {
        let (mut play, new) = (Play::new(old), Play::new(text).0);
        play.tick();
        play.2.take();
        new.tick(&mut play.1.clone(), 0.1, &mut Log::default(), &mut rng());
        new.adopt(&play.0, &mut play.1, &mut play.2);
        new.tick(&mut play.1, 0.1, &mut play.2, &mut rng());
        assert_eq!(play.2.take(), hooks);
    }
}

#[test]
fn a_tree_of_another_shape_halts_the_running_actions_without_the_old_tree() {
    for is_saved in [false, true] {
        let mut play = Play::new("Parallel(2, [Do(Run), Do(Walk)])");
        play.tick();
        play.2.take();
        play.0 = Bt::from_ron("new", "Do(Win)").unwrap();
        if is_saved {
            play.1 = crate::reloaded(&play.1);
        }
        let mut stopped = play.1.clone();
        play.tick();
        assert_eq!(play.2.take(), "-Run -Walk +Win .Win");
        play.0.stop(&mut stopped, &mut play.2);
        assert_eq!(play.2.take(), "-Run -Walk");
    }
}

#[test]
fn a_resuming_sequence_continues_after_an_interruption_but_not_after_a_stop() {
    let mut play = Play::new(
        "ReactiveSelector([ReactiveSequence([Check(Alarm), Do(Run)]), ResumingSequence([Do(Win), Do(Walk)])])",
    );
    for alarm in [false, true, false] {
        play.2.guards[0] = alarm;
        play.tick();
        play.1 = crate::reloaded(&play.1);
    }
    assert_eq!(play.2.take(), "+Win .Win +Walk =Walk -Walk +Run =Run -Run +Walk =Walk");
    play.0.stop(&mut play.1, &mut play.2);
    play.tick();
    assert_eq!(play.2.take(), "-Walk +Win .Win +Walk =Walk");
}

#[test]
fn the_explanation_gives_each_node_status() {
    let Play(tree, mut agent, mut log) = Play::new(GUARD);
    tree.tick(&mut agent, 0.5, &mut log, &mut rng());
    let expected = "ReactiveSelector: running\n  Sequence: failed\n    Check Alarm: failed\n    \
                    Do Run\n  Timeout 9 s: running (0.5)\n    Do Walk: running";
    assert_eq!(tree.tick_explained(&mut agent, 0.5, &mut log, &mut rng()).to_string(), expected);
    let unticked = expected.replace("Sequence: failed", "Sequence");
    assert_eq!(tree.explain(&agent, |_| false).to_string(), unticked);
}

#[test]
fn a_tree_that_cannot_run_is_refused_by_name() {
    let leaf = || Node::action(A::Win);
    let abyss = (0..100_000).fold(leaf(), |node, _| node.under(Kind::Invert));
    for (node, expected) in [
        (abyss, "`Invert` passes the limit of 32 nested nodes"),
        (Node::sequence(vec![leaf(); MAX_NODES]), "`Win` passes the limit of 4096 nodes"),
        (Node::new(Kind::Invert, [leaf(), leaf()]), "`Invert` passes the limit of 1 children"),
        (Node::new(Kind::Random, [leaf()]), "each child of Random needs at least one weight"),
        (Node::sequence(Node::random([(0.5, leaf())]).children), "the weight of `Sequence` is 0.5"),
    ] {
        let error = Bt::new(node).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
