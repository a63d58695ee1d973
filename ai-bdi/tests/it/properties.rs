//! Random programs, against oracles and invariants.

use std::collections::BTreeSet;

use ai_bdi::{Settings, Term};
use proptest::prelude::*;
use proptest::sample::select;

use crate::toy::World;
use crate::{cast, play, saved, seeded};

const TERMS: &[&str] = &[
    "X",
    "Y",
    "_",
    "1",
    "a",
    "f(X)",
    "[X|Y]",
    "[1,Z]",
    "X + 1",
    "p(Y)[k(X)]",
    "Z[source(Y)]",
    "~X",
    "\"s\"",
    ".count(p(_))",
    "Y::p(X)",
    "{!g(X); Y}",
    "{+!h(Z) <- +p(Z)}",
];
const GOALS: &[&str] = &["g(#)", "h(#)", "g(X)", "h(_)", "X"];
const TESTS: &[&str] = &[
    "p(#)",
    "not p(#)",
    "r(#,#)",
    "# = #",
    "# < #",
    "# =.. #",
    "X",
    "true",
    "true",
    "p(#)[|Z]",
    "(p(#) | r(#,#))",
    ".member(#,#)",
    ".findall(#,p(#),#)",
    ".intend(#)",
    ".desire(#,#)",
    ".nth(#,#,#)",
    ".concat(#,#,#)",
    ".delete(#,#,#)",
    ".substring(#,#,#)",
    ".random(#,#)",
    ".range(X,1,2)",
    ".abolish(#)",
    ".count(.range(_,1,200) & p(#),#)",
    ".set.add(X,#)",
    ".map.put(Y,#,#)",
    ".intention(#,_,#)",
    ".relevant_plans({+!@},#)",
    ".term2string(#,#)",
];
const STEPS: &[&str] = &[
    "!@",
    "!@",
    "!!@",
    "!!@",
    "?p(#)",
    "?$",
    "$",
    "+p(#)",
    "++p(#)",
    "-p(#)",
    "-+p(#)",
    "+#",
    "walk(#)",
    "bad",
    "see([p(1)[k(2)],~p(2)])",
    "see([])",
    ".print(#)",
    ".wait(3)",
    ".wait($,9)",
    ".wait({+p(#)},5,Z)",
    ".wait({-!@})",
    ".suspend",
    ".suspend(@)",
    ".resume(@)",
    ".resume(_)",
    ".succeed_goal(@)",
    ".fail_goal(@)",
    ".drop_intention(@)",
    ".drop_desire(@)",
    ".drop_all_intentions",
    ".drop_all_desires",
    ".broadcast(tell,p(#))",
    ".send(a,achieve,@)",
    ".send(b,unachieve,@)",
    ".send(a,untell,p(#))",
    ".send(b,askOne,p(#),#)",
    ".send([a,b],askAll,r(#,#),Z,4)",
    ".send(a,askOne,p(#))",
    "if ($) { !@ } else { +p(#) }",
    "for ($) { !@; ?$ }",
    "while ($) { !@ }",
    "!@ |&| (.wait(2); !@)",
    "!@ ||| $",
    "!g(#)[hard_deadline(4)]",
    ".add_plan(#)",
    "+{+!@ <- !@}",
    "+{p(#) :- $}",
    ".remove_plan(p__2)",
    ".drop_all_events",
    ".send(a,tellHow,#)",
    ".kill_agent(b,3)",
    "X",
];
const HEADS: &[&str] = &[
    "+!@",
    "+!@",
    "+!@",
    "-!@",
    "+p(#)",
    "-p(#)",
    "+?p(#)",
    "-?p(#)",
    "^!g(#)[state(Z)]",
    "+jag_sleeping",
    "+!kqml_received(_,Z,#,Y)",
    "@l[atomic] +!g(#)",
    "@l[atomic] -!h(#)",
];

/// A program whose every choice is taken from `picks`.
fn script(picks: &[usize]) -> String {
    let mut picks = picks.iter().cycle();
    let mut pick = |options: &[&'static str]| options[picks.next().unwrap() % options.len()];
    let mut text = String::from("p(1). p(f(_)). r(X,Y) :- p(X) & $. !g(1). !h(Y). !g(a).\n");
    for _ in 0..7 {
        let (head, steps) = (pick(HEADS), [pick(STEPS), pick(STEPS), pick(STEPS)].join("; "));
        text += &format!(
            "{} : {} <- {}.\n",
            head.replace("@l", "§"),
            pick(&["true", "true", "$"]),
            steps.replace("+#", "+Z")
        );
    }
    text += "+!G <- .wait(2); !G. -!G <- .print(G).";
    for (hole, options) in [('$', TESTS), ('@', GOALS), ('#', TERMS)] {
        while text.contains(hole) {
            text = text.replacen(hole, pick(options), 1);
        }
    }
    text.replace('§', "@l")
}

/// An expression, and its value by Rust's arithmetic.
fn expression() -> impl Strategy<Value = (String, f64)> {
    let number = (-9..9_i32).prop_map(|value| (value.to_string(), f64::from(value)));
    number.prop_recursive(4, 16, 2, |inner| {
        (inner.clone(), select(&["+", "-", "*", "/"][..]), inner).prop_map(
            |((a, x), sign, (b, y))| {
                let value = match sign {
                    "+" => x + y,
                    "-" => x - y,
                    "*" => x * y,
                    _ if y == 0.0 => f64::NAN,
                    _ => x / y,
                };
                (format!("({a} {sign} {b})"), value)
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    /// A load checks every invariant of the interpreter, so this also shows that none is broken.
    #[test]
    fn any_program_runs_the_same_through_saves(picks in prop::collection::vec(0..9999_usize, 400)) {
        let settings = Settings { work: 3000, stack: 8, events: 12, intentions: 8, mailbox: 6, memory: 900, ..Settings::default() };
        let mut plain = cast(settings, &[&script(&picks[..200]), &script(&picks[200..])]);
        let mut reloaded = plain.clone();
        let mut worlds = [World::default(), World::default()];
        for _ in 0..60 {
            for (society, world) in [&mut plain, &mut reloaded].into_iter().zip(&mut worlds) {
                society.step_within(world, 1, 100);
                society.advance(1);
            }
            reloaded = crate::reloaded(&reloaded);
        }
        prop_assert_eq!(&worlds[0].printed, &worlds[1].printed);
        prop_assert_eq!(saved(&plain), saved(&reloaded));
    }

    #[test]
    fn arithmetic_agrees_with_rust((text, value) in expression()) {
        let mut society = cast(Settings::default(), &[&format!("!g. +!g <- +is({text}).")]);
        let world = play(&mut society, 9, false);
        let found = society.beliefs(society.find("a").unwrap()).next().and_then(|belief| belief.args()[0].as_number());
        prop_assert_eq!((found, world.faults.len()), if value.is_nan() { (None, 1) } else { (Some(value), 0) });
    }

    /// The query is asked as written, which takes the short cuts, and through a variable, which
    /// does not.
    #[test]
    fn rules_find_the_paths_that_a_closure_finds(edges in prop::collection::btree_set((0..7_u32, 1..4_u32), 0..12)) {
        let mut paths: BTreeSet<_> = edges.iter().map(|(from, step)| (*from, from + step)).collect();
        let facts: String = paths.iter().map(|(from, to)| format!("edge({from},{to}). ")).collect();
        for via in 0..10 {
            let through = |(a, b): &(u32, u32), (c, d): &(u32, u32)| (*b == via && *c == via).then_some((*a, *d));
            let more = Vec::from_iter(paths.iter().flat_map(|first| paths.iter().filter_map(|second| through(first, second))));
            paths.extend(more);
        }
        let rules = "path(A,B) :- edge(A,B). path(A,B) :- edge(A,C) & C > A & path(C,B). !g.
            +!g <- Q = (path(A,B) & B > 0); .findall([A,B],Q,L); .findall([A,B],path(A,B) & B > 0,L); .union(L,[],S); .print(S).";
        let expected = Term::list(paths.iter().map(|(from, to)| Term::list([*from, *to])));
        prop_assert_eq!(play(&mut cast(Settings::default(), &[&(facts + rules)]), 9, false).printed, [format!("a: {expected}")]);
    }

    #[test]
    fn the_beliefs_are_always_the_last_percepts(sights in prop::collection::vec(prop::collection::vec((0..4_u32, 0..3_u32), 0..6), 1..6)) {
        let mut society = cast(Settings::default(), &[""]);
        let agent = society.find("a").unwrap();
        for sight in sights {
            let percept = |place: u32, notes: &mut dyn Iterator<Item = u32>| {
                notes.filter(|note| *note > 0).map(Term::from).fold(Term::structure("p", [place]), Term::annotated)
            };
            society.perceive(agent, sight.iter().map(|(place, note)| percept(*place, &mut [*note].into_iter()))).unwrap();
            society.step(&mut (), 1);
            let merged = sight.iter().map(|(place, _)| {
                let mut notes = sight.iter().filter(|seen| seen.0 == *place).map(|seen| seen.1);
                percept(*place, &mut notes).annotated(Term::parse("source(percept)").unwrap())
            });
            prop_assert_eq!(Vec::from_iter(BTreeSet::from_iter(merged)), { let mut all = Vec::from_iter(society.beliefs(agent)); all.sort(); all });
        }
    }
}
