//! Files of fuzzy machines, choosers, trees and playbooks as people save them, and as they go wrong.

use std::fmt::Debug;

use ai_fsm::tasks::{Otherwise, Playbook, Task};
use ai_fsm::tree::{Kind, MAX_DEPTH, Node};
use ai_fsm::utility::{Action, Outcome, Pick};
use ai_fsm::{Curve, Name, ParseError, Reading};

use crate::fuzzy::Fusm;
use crate::tasks::Jobs;
use crate::tree::Bt;
use crate::utility::Mind;

/// `text` must give what was `built`, however it is saved, and each edit must give its error.
fn check<T: Debug + serde::Serialize + serde::de::DeserializeOwned>(
    read: fn(&str, &str) -> Result<T, ParseError>,
    text: &str,
    built: T,
    mistakes: &[(&str, &str, &str)],
) {
    let saved = format!("\u{feff}{}\n\n", text.replace('\n', "\r\n").replace(' ', "\t"));
    for text in [text, &saved, &text.to_lowercase(), &text.replace('(', " ( ").replace(':', " : ")]
    {
        assert_eq!(format!("{:?}", read("m", text).unwrap()), format!("{built:?}"));
    }
    assert_eq!(format!("{:?}", crate::reloaded(&built)), format!("{built:?}"));
    for (from, to, expected) in mistakes {
        let error = read("m", &text.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    assert_eq!(
        read("m", &" ".repeat(2 << 20)).unwrap_err().cause,
        "the file is over 1048576 bytes"
    );
    assert!((0..text.len()).all(|end| read("m", &text[..end]).is_err()));
}

#[test]
fn a_fuzzy_machine_file_round_trips_and_reports_mistakes() {
    use ai_fsm::fuzzy::{Acting, Settings, State, Transition};

    use crate::fuzzy::{I, S};
    let text = "( // A margin: below.
acting: Strongest, margin: 0.2, states: [
(name: A, rise: 2, fall: 3, degree: [(input: W, from: 9, to: 4, curve: Power(2))]),
(name: B, transitions: [
(to: A, when: [(input: X, curve: Peak)], rate: 0.5, weight: 0.7)]),
])";
    let near = Reading::of(I::W).between(9.0, 4.0).curved(Curve::Power(2.0));
    let way = Transition::to(S::A).when(Reading::of(I::X).curved(Curve::Peak));
    let states = [
        State::new(S::A, []).limited(2.0, 3.0).reading(near),
        State::new(S::B, [way.at_rate(0.5).weighted(0.7)]),
    ];
    let settings = Settings { acting: Acting::Strongest, margin: 0.2, ..Settings::default() };
    let mistakes = [
        ("input: W", "input: V", "m:3:46: `V` is unknown; expected one of: W, X"),
        ("name: B", "name: A", "m:4:8: `A` is declared twice"),
        ("to: A", "to: C", "m:5:6: `C` is used, but not declared"),
        ("to: 4", "to: 9", "m:3:46: the range of `W` is 0"),
        ("Power(2)", "Power(0)", "m:3:46: the power of `W` is 0"),
        ("Peak", "Bump", "m:5:34: `Bump` is unknown; expected one of: Linear"),
        ("curve: Peak", "weight: 0.5", "m:5:24: only a factor has a `weight`"),
        ("0.5", "NaN", "m:5:6: the rate of `B` is NaN"),
        ("name: B", "name: B, weight: 0.5", "m:4:8: the weight of `B` is 0.5"),
        ("below.\n", "below.\r", "m:1:3: this comment ends in a bare carriage return"),
        ("name: B", "name: \"B\"", "m:4:8: expected a name, without quotes"),
        (text, " \n", "m:1:1: the file is empty"),
        ("0.2", "1", "m:2:20: the margin of `settings` is 1"),
        (text, "(states: [])", "m:1:1: a machine needs at least one state"),
    ];
    let built = Fusm::new(states, settings).unwrap();
    check(Fusm::from_ron, built.to_ron().trim_end(), built.clone(), &[]);
    check(Fusm::from_ron, text, built, &mistakes);
}

#[test]
fn a_utility_file_round_trips_and_reports_mistakes() {
    use crate::utility::{A, G, I};
    let text = "(pick: Weighted, hold: 2, actions: [
(name: Eat, unless: [Poisoned], factors: [
(input: Distance, weight: -0.5, curve: Logistic(10))]),
(name: Hunt, base: 0.1, outcomes: [(chance: 0.3, value: 4, given: [(input: Hunger)])]),
])";
    let far = Reading::of(I::Distance).curved(Curve::Logistic(10.0));
    let actions = [
        Action::new(A::Eat).unless(G::Poisoned).factor(-0.5, far),
        Action::new(A::Hunt)
            .base(0.1)
            .outcome(Outcome::new(0.3, 4.0).given(Reading::of(I::Hunger))),
    ];
    let settings = ai_fsm::utility::Settings { pick: Pick::Weighted, hold: 2.0, margin: 0.1 };
    let mistakes = [
        ("Weighted", "Any", "m:1:8: `Any` is unknown; expected one of: Best, W"),
        ("Hunt", "Eat", "m:4:8: `Eat` is declared twice"),
        ("-0.5", "inf", "m:3:9: the weight of `Distance` is inf"),
        ("0.3", "30", "m:4:8: the chance of `Hunt` is 30, but must be from 0 to 1"),
        ("2", "-2", "m:1:18: the hold of `settings` is -2"),
        ("base", "basis", "m:4:"),
    ];
    let built = Mind::new(actions, settings).unwrap();
    check(Mind::from_ron, built.to_ron().trim_end(), built.clone(), &[]);
    check(Mind::from_ron, text, built, &mistakes);
}

#[test]
fn a_tree_file_round_trips_and_reports_mistakes() {
    use crate::tree::{A, G};
    let text = "ReactiveSelector([
Sequence([Invert(Check(Armed)), Timeout(2, Do(Run))]),
Parallel(1, [Wait(0.5), Retry(3, Do(Win))]),
Random([(0.3, Do(Walk))]),
])";
    let unarmed = Node::check(G::Armed).under(Kind::Invert);
    let root = Node::reactive_selector([
        Node::sequence([unarmed, Node::action(A::Run).under(Kind::Timeout(2.0))]),
        Node::new(Kind::Parallel(1), [Node::wait(0.5), Node::action(A::Win).under(Kind::Retry(3))]),
        Node::random([(0.3, Node::action(A::Walk))]),
    ]);
    let nested = |depth| format!("{}Do(Win){}", "Random([(1, ".repeat(depth), ")])".repeat(depth));
    assert!(Bt::from_ron("m", &nested(MAX_DEPTH - 1)).is_ok());
    let mistakes = [
        ("Run", "Fly", "m:2:47: `Fly` is unknown; expected one of: Win, Lose"),
        ("Wait", "Nap", "m:3:14: `Nap` is unknown; expected one of: Do, Check"),
        ("Do(Run)", "Run", "m:2:44: `Run` is an action, not a node; put it in `Do(…)`"),
        ("Check(Armed)", "Armed", "m:2:18: `Armed` is a guard, not a node; put it in `Check(…)`"),
        ("0.5", "-1", "m:3:14: the time of `Wait` is -1"),
        ("Parallel(1", "Parallel(3", "m:3:1: the count of `Parallel` is 3"),
        ("Retry(3", "Retry(0", "m:3:25: the count of `Retry` is 0"),
        ("0.3", "3", "m:4:16: the weight of `Walk` is 3"),
        ("(0.3, Do(Walk))", "", "m:4:1: Random needs at least one child"),
        ("Wait(0.5)", &nested(MAX_DEPTH - 2), "m:3:377: `Win` passes the limit of 32 nested nodes"),
        ("Wait(0.5)", &"Invert(".repeat(100_000), "m:3:"),
    ];
    check(Bt::from_ron, text, Bt::new(root).unwrap(), &mistakes);
}

#[test]
fn a_task_file_round_trips_and_reports_mistakes() {
    use crate::tasks::{G, K};
    let text = "[
(name: Gather, steps: [Deliver], repeat: true, restart: true, until: [Night]),
(name: Deliver, steps: [GoTo], when: [Full], otherwise: Skip),
(name: GoTo, abort: [Taken]),
]";
    let tasks = [
        Task::new(K::Gather).steps([K::Deliver]).repeating().restarting().until(G::Night),
        Task::new(K::Deliver).steps([K::GoTo]).when(G::Full).otherwise(Otherwise::Skip),
        Task::new(K::GoTo).abort(G::Taken),
    ];
    let mistakes = [
        ("Night", "Day", "m:2:71: `Day` is unknown"),
        ("name: GoTo", "name: Gather", "m:4:8: `Gather` is declared twice"),
        ("[GoTo]", "[Fill]", "m:3:25: `Fill` is used, but not declared"),
        ("[GoTo]", "[Gather]", "m:3:25: `Gather` is inside itself"),
        (
            "[GoTo]",
            &format!("[{}]", "GoTo,".repeat(257)),
            "m:3:8: `Deliver` passes the limit of 256",
        ),
        (text, "[]", "m:1:1: a playbook needs at least one task"),
    ];
    check(Jobs::from_ron, text, Jobs::new(tasks).unwrap(), &mistakes);

    ai_fsm::names! { enum Deep { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q } }
    let chain = Deep::ALL.windows(2).map(|w| format!("(name: {:?}, steps: [{:?}]),\n", w[1], w[0]));
    let error =
        Playbook::<Deep>::from_ron("m", &format!("[(name: A),\n{}]", String::from_iter(chain)));
    assert_eq!(error.unwrap_err().to_string(), "m:16:8: `P` passes the limit of 16 nested tasks");
}
