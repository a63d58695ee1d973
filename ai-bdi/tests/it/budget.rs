//! Long proofs pause and resume, and lookups use the index.

use ai_bdi::{Program, Settings, Society, Term};
use proptest::prelude::*;

use crate::toy::World;
use crate::{cast, play, reloaded, saved, seeded};

/// Plays to the end with so much work a call. Returns what was printed, and the number of calls.
fn sliced(scripts: &[&str], work: u32, reloads: bool) -> (Vec<String>, u32, String) {
    let mut society = cast(Settings::default(), scripts);
    let mut world = World::default();
    let mut calls = 0;
    while society.step_within(&mut world, 1, work) > 0 {
        calls += 1;
        assert!(calls < 5000);
        if reloads {
            society = reloaded(&society);
        }
    }
    assert_eq!(world.faults, []);
    (world.printed, calls, saved(&society))
}

#[test]
fn a_proof_pauses_wherever_it_is_and_gives_the_same_answer() {
    let rules = "n(1). n(2)[a(1),a(2)]. n(3). n(4). n(5).
        slow(N) :- .count(.range(X,1,9) & n(_) & n(Y)[source(_)] & not (n(Z) & Z > X + Y),N).
        { register_function(\"my.slow\",0,\"slow\") } !g.";
    for plans in [
        "+!g : slow(1) <- .print(no). +!g : slow(N) <- .print(N).",
        "+!g <- ?slow(N); .print(N).",
        "+!g <- if (slow(N)) { .print(N) }.",
        "+!g <- while (not done & slow(N)) { +done; .print(N) }.",
        "+!g <- for (n(5) & slow(N)) { .print(N) }.",
        "+!g <- .findall(f(N),slow(N),[f(M)]); .print(M).",
        "+!g <- .max(.count(slow(_)) * N,slow(N),M); .print(M).",
        "+!g <- !h(my.slow). +!h(N) <- .print(N).",
        "+!g <- +m(my.slow). +m(N) <- .print(N).",
        "+!g <- .print(my.slow).",
        "+!g <- .wait(slow(N)); .print(N).",
        "+!g <- !!h; .wait(go & slow(N)); .print(N). +!h <- +go.",
        "+!g <- .send(a,askOne,slow(_),slow(N)); .print(N).",
        "+!g <- .send(a,askAll,slow(_),[slow(N)]); .print(N).",
        "+!g <- +{ own(N) :- B = slow(N) & B }; ?own(N); .print(N).",
        "@g[atomic] +!g <- !!h; ?slow(N); .print(N); .drop_desire(h). +!h <- .print(no).",
    ] {
        let script = [&format!("{rules} {plans}")[..]];
        let whole = sliced(&script, u32::MAX, false);
        let paused = sliced(&script, 1, false);
        // 5 choices of n(_), times the 39 of the 45 pairs whose sum is at least 5.
        assert_eq!(whole.0, ["a: 195"], "{plans}");
        assert_eq!(paused.0, whole.0, "{plans}");
        assert!(paused.1 > whole.1 + 5, "{plans} did not pause");
        assert_eq!(sliced(&script, 1, true), paused, "{plans}");
    }
}

#[test]
fn an_endless_proof_spends_its_budget_in_each_call_and_fails_at_the_limit() {
    for script in [
        "p :- p.",
        "p :- not p.",
        "p :- .range(X,1,1e15) & X < 0.",
        "p :- .range(0.5,1,2) | p & q.",
    ] {
        let settings = Settings { work: 50_000, ..Settings::default() };
        let mut society = cast(settings, &[&format!("{script} !g. +!g <- ?p.")]);
        let mut world = World::default();
        let mut calls = 0;
        while society.step_within(&mut world, 100, 1000) > 0 {
            calls += 1;
        }
        assert!((45..=55).contains(&calls), "{script}: {calls}");
        assert_eq!(world.faults[0].error, "limit_exceeded");
    }
}

#[test]
fn work_that_cannot_pause_is_paid_off_in_later_calls() {
    let script = "!g. +!g : big(L) <- while (true) { .sort(L,_); .print(sorted) }.";
    let mut society = Society::new(1, Settings::default()).unwrap();
    let big = Term::structure("big", [Term::list(0..10_000)]);
    society.add_with("a", &Program::parse("a.asl", script).unwrap(), [big]).unwrap();
    let mut world = World::default();
    for _ in 0..100 {
        society.step_within(&mut world, 100, 1000);
    }
    assert!((8..=10).contains(&world.printed.len()), "{}", world.printed.len());
}

#[test]
fn a_paused_proof_sees_the_percepts_that_it_began_with_and_gives_way_to_a_new_program() {
    let script = |word| {
        format!(
            "!g. +!g <- .count(.range(_,1,3000) & p(_),N); .print({word},N); !h. +!h <- .print({word})."
        )
    };
    for swaps in [false, true] {
        let mut society = cast(Settings::default(), &[&script("old")]);
        let agent = society.find("a").unwrap();
        society.perceive(agent, [Term::structure("p", [1])]).unwrap();
        society.step_within(&mut (), 9, 500);
        assert_eq!(society.explain(agent).unwrap().intentions[0].state, "proving");
        society.perceive(agent, []).unwrap();
        if swaps {
            society.set_program(agent, &Program::parse("a.asl", &script("new")).unwrap()).unwrap();
        }
        let expected = if swaps { ["a: old0", "a: new"] } else { ["a: old3000", "a: old"] };
        assert_eq!(play(&mut society, 99, true).printed, expected);
    }
}

#[test]
fn a_lookup_by_first_argument_costs_the_same_in_any_table() {
    for first in ["N", "at(N,a)", "[N,N]"] {
        let script = format!(
            "!g. +!g <- for (.range(N,1,3000)) {{ +f({first},N) }};
             .count(.range(N,1,3000) & f({first},N),All); .print(All)."
        );
        // Scanning would take 4,500,000 units.
        let mut society = cast(Settings { work: 40_000, ..Settings::default() }, &[&script]);
        assert_eq!(play(&mut society, 20_000, false).printed, ["a: 3000"]);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    /// A plain list is the oracle. The table grows past the length that is indexed, and shrinks again.
    #[test]
    fn an_indexed_table_answers_in_the_order_of_a_list(changes in prop::collection::vec((0..10_u32, 0..12_u32, 0..40_u32), 300)) {
        let mut oracle: Vec<(Option<u32>, u32)> = Vec::new();
        let mut steps = Vec::new();
        let mut expected = Vec::new();
        for (turn, (kind, key, value)) in changes.into_iter().enumerate() {
            let entry = ((key > 0).then_some(key), value);
            let written = format!("f({},{value})", if key > 0 { key.to_string() } else { "_".into() });
            let matches = |known: &(Option<u32>, u32)| known.0.is_none_or(|first| first == key);
            if kind == 0 || turn > 250 {
                steps.push(format!("-f({key},_); .findall(V,f({key},V),L{turn}); .print(L{turn})"));
                oracle.iter().position(matches).map(|place| oracle.remove(place));
                expected.push(format!("a: {}", Term::list(oracle.iter().filter(|known| matches(known)).map(|known| known.1))));
            } else {
                steps.push(format!("{}{written}", if kind < 5 { "+" } else { "+>" }));
                if !oracle.contains(&entry) {
                    oracle.insert(if kind < 5 { 0 } else { oracle.len() }, entry);
                }
            }
        }
        let mut society = cast(Settings::default(), &[&format!("!g. +!g <- {}.", steps.join("; "))]);
        prop_assert_eq!(play(&mut society, 2000, false).printed, expected);
    }
}
