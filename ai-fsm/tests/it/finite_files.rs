//! Machine files as people save them, and as they go wrong.

use ai_fsm::Name;
use ai_fsm::finite::{Machine, State, Transition};

use crate::finite::{Fsm, G, Kind, S};

const TEXT: &str = "// Two states.\n[\n  (name: A, transitions: [\n    (to: B, on: Go, unless: [No], after: 1.5),\n  ]),\n  (name: B),\n]\n";

#[test]
fn text_gives_what_code_gives_however_it_was_saved() {
    let go = Transition::to(S::B).on(Kind::Go).unless(G::No).after(1.5);
    let built = Fsm::new([State::new(S::A, [go]), State::new(S::B, [])]).unwrap();
    let saved = format!("\u{feff}{}\n\n", TEXT.replace('\n', "\r\n").replace(' ', "\t"));
    let verbose = r#"#![enable(implicit_some)] /* a /* nested */ comment */ [State(name: r#A, parent: None,
        transitions: [Transition(to: Some(B), on: Some(Go), unless: [No,], after: +0_15e-1f32)]), (name: B)]"#;
    for text in [TEXT, verbose, &saved, &TEXT.to_lowercase()] {
        assert_eq!(Fsm::from_ron("m", text).unwrap().states(), built.states());
    }
}

#[test]
fn a_mistake_gives_its_line_and_cause() {
    for (from, to, expected) in [
        ("on: Go", "on: Gone", "m:4:17: `Gone` is unknown; expected one of: Go, Back, Next"),
        ("name: B", "name: A", "m:6:10: `A` is declared twice"),
        ("to: B", "to: C", "m:4:10: `C` is used, but not declared"),
        ("name: B", "name: B, parent: B", "m:6:10: `B` is inside itself"),
        ("1.5", "-1", "m:4:10: the timeout of `A` is -1"),
        ("after: 1.5", "weight: NaN", "m:4:10: the weight of `A` is NaN"),
        ("to: B, ", "", "m:4:10: a transition needs exactly one of"),
        ("after", "later", "m:4:35: `later` is unknown; expected one of the fields: to"),
        ("[No]", "No", "m:4:29: expected a list in square brackets"),
        ("1.5", "long", "m:4:42: expected a number"),
        ("1.5", "2s", "m:4:42: `2s` is not a number"),
        ("1.5", "2 s", "m:4:44: expected a comma or `)`"),
        ("after: 1.5", "when: [!P]", "m:4:42: there is no `not`: put the condition under `unless`"),
        ("after: 1.5", "when: [not P]", "m:4:42: there is no `not`"),
        ("after: 1.5", "when: [P && Q]", "m:4:44: there is no `and`"),
        ("after: 1.5", "when: [P or Q]", "m:4:44: there is no `or`"),
        ("after: 1.5", "when: [1 < P]", "m:4:42: a comparison starts with a name"),
        ("on: Go", "on: [Go, Back]", "m:4:17: expected one name, not a list"),
        ("after: 1.5", "# later", "m:4:35: a comment starts with `//`"),
        ("(name: B)", &"[".repeat(100_000), "m:6:"),
        (TEXT, "[]", "m:1:1: a machine needs at least one state"),
    ] {
        let error = Fsm::from_ron("m", &TEXT.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn absurd_nesting_is_refused_at_its_line() {
    ai_fsm::names! { enum Deep { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q } }
    let chain = Deep::ALL.windows(2).map(|w| format!("(name: {:?}, parent: {:?}),\n", w[1], w[0]));
    let text = format!("[(name: A),\n{}]", chain.collect::<String>());
    let error = Machine::<Deep>::from_ron("m", &text).unwrap_err();
    assert_eq!(error.to_string(), "m:17:8: `Q` passes the limit of 16 nested states");
}

#[test]
fn an_event_in_a_machine_that_has_none_is_refused_in_plain_words() {
    let error = Machine::<S, ai_fsm::Never, G>::from_ron("m", TEXT).unwrap_err();
    assert_eq!(error.cause, "`Go` is unknown; the game declares no names of this kind");
}

#[test]
fn an_agent_whose_state_a_reload_removed_is_explained_as_such() {
    let [old, new] = ["[(name: A)]", "[(name: B)]"].map(|text| Fsm::from_ron("m", text).unwrap());
    let rng = &mut crate::rng();
    let mut agent = old.start(&mut |_| false, rng);
    let before = new.explain(&agent, |_| false).to_string();
    assert_eq!(before, "in a state that is gone, and about to enter the first");
    new.tick(&mut agent, 0.1, &mut |_| false, rng);
    assert_eq!(new.explain(&agent, |_| false).to_string(), "in B");
}
