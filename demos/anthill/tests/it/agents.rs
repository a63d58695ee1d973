//! The three AIs, the guide's, and what happens to faulty ones.

use anthill::Anthill;
use anthill::sim::{AntId, Task};
use runner::{Assets, Outcome, Simulation};

use crate::{open, place, play, until, yard};

/// A game in the yard whose AI `mine` has this ant and a blank anthill.
fn scripted(sets: &str, ant: &str) -> anyhow::Result<Anthill> {
    let files = [("ais/mine/ant.asl", ant), ("ais/mine/anthill.asl", "")];
    open(&format!("map=yard mode=simulation teams=mine,blank {sets}"), &files)
}

fn believes(game: &Anthill, ant: Option<u32>, start: &str) -> usize {
    let beliefs = game.minds[0].explain(ant.map(AntId)).unwrap().beliefs;
    beliefs.iter().filter(|belief| belief.to_string().starts_with(start)).count()
}

#[test]
fn each_ai_clears_the_yard_and_only_the_basic_one_is_silent() {
    for ai in ["basic", "cooperative", "advanced"] {
        let mut game = yard(&format!("mode=simulation teams={ai} ants=3"));
        until(&mut game, |game| game.outcome() == Outcome::Won);
        assert_eq!((game.world.teams[0].gathered, &game.journal.errors[..]), ([3, 2], &[][..]));
        assert_eq!(game.minds[0].effort().messages == 0, ai == "basic");
    }
}

#[test]
fn the_basic_ant_fights_or_runs_by_its_rule() {
    let cases = [
        (1, 1, 100, true),
        (1, 1, 90, false),
        (2, 1, 10, true),
        (2, 2, 100, false),
        (1, 2, 100, false),
    ];
    for (ours, theirs, health, fights) in cases {
        let mut game = yard(&format!("mode=simulation teams=basic,blank ants={ours},{theirs}"));
        let column =
            |x: f32, count: u8| (0..count).map(move |row| [x, 100.0 + 22.0 * f32::from(row)]);
        place(&mut game, &column(250.0, ours).chain(column(290.0, theirs)).collect::<Vec<_>>());
        game.world.ants[0].health = health;
        // Until its first perception it believes that it is at home.
        play(&mut game, 4);
        assert_eq!(
            matches!(game.world.ants[0].task, Task::Attack(_)),
            fights,
            "{ours} against {theirs}"
        );
    }
}

#[test]
fn a_finder_tells_no_more_ants_than_the_field_has_units() {
    let mut game = yard("mode=simulation teams=cooperative ants=4");
    play(&mut game, 4);
    place(&mut game, &[[300.0, 500.0], [600.0, 560.0], [700.0, 100.0], [800.0, 100.0]]);
    play(&mut game, 16);
    assert_eq!([1, 2, 3, 4].map(|ant| believes(&game, Some(ant), "field(300,520")), [1, 1, 0, 0]);
}

#[test]
fn the_anthill_assigns_no_more_ants_than_units_and_frees_the_dead_at_once() {
    let mut game = yard("mode=simulation teams=advanced ants=9");
    until(&mut game, |game| believes(game, None, "assigned(") == 3);
    for _ in 0..6 {
        game.tick(&[]);
        assert!(believes(&game, None, "assigned(") <= 3);
    }
    let assigned = |game: &Anthill, ant: u32| believes(game, None, &format!("assigned(ant{ant},"));
    let victim = (1..=9).rfind(|&ant| assigned(&game, ant) == 1).unwrap();
    game.world.ants[victim as usize - 1].health = 0;
    assert!(until(&mut game, |game| assigned(game, victim) == 0) <= 5);
}

#[test]
fn an_outmatched_advanced_ant_gathers_a_force_or_declines() {
    for (helpers, expected) in [(2, "order(charge"), (1, "danger(")] {
        let mut game =
            yard(&format!("mode=simulation teams=advanced,blank ants={},2", helpers + 1));
        let ours = [[700.0, 300.0], [900.0, 400.0], [950.0, 300.0]];
        // Helpers bid from where they last perceived themselves to be, so they get time to look.
        place(&mut game, &[&ours[..=helpers], &[[300.0, 40.0], [330.0, 40.0]]].concat());
        play(&mut game, 4);
        place(&mut game, &[&ours[..=helpers], &[[650.0, 290.0], [650.0, 310.0]]].concat());
        until(&mut game, |game| {
            assert!(
                game.world.ants.iter().all(|ant| ant.health == 100) && game.world.tick < 160,
                "{}",
                game.minds[0].explain(Some(AntId(1))).unwrap()
            );
            game.minds[0]
                .recent_messages(100)
                .any(|sent| sent.0.content.to_string().starts_with(expected))
        });
    }
}

#[test]
fn a_script_error_names_its_line_and_stops_only_that_agent() {
    let script = "!go.\n+!go : .my_name(ant2)\n<- actions.dead(1, 2); crawl(400, 50).\n+!go <- crawl(400, 50).";
    let mut game = scripted("ants=3", script).unwrap();
    play(&mut game, 100);
    let moved: Vec<bool> = game.world.ants[..3].iter().map(|ant| ant.position.x > 300.0).collect();
    assert_eq!(moved, [true, false, true]);
    let error = game.journal.errors[0].to_string();
    assert!(error.contains("ant.asl:3: ant2: ") && error.contains("takes 1 arg"), "{error}");
    let error = scripted("", "!go.\n+!go <- actions.fly.").unwrap_err().to_string();
    assert!(error.contains("ant.asl:2:"), "{error}");
}

#[test]
fn an_endless_loop_holds_nothing_up_and_no_script_sees_a_distant_enemy() {
    let script = "!spin. !spy. +!spin <- !spin.
        +!spy : actions.getPosition(ant2, _, _) <- .print(seen).
        +!spy : actions.getHome(ant1, X, Y) & actions.getUpdateRate(R) <- .print(X, \" \", Y, \" \", R).";
    let mut game = scripted("ants=1", script).unwrap();
    play(&mut game, 50);
    assert_eq!(game.stats().printed, ["0:00 Red ant1: 100 300 200"]);
}

/// The idiom of the original game's scripts: walk to a point, test for being exactly there, act, and
/// walk on at once.
#[test]
fn ants_that_test_for_an_exact_position_gather_in_a_crowd() {
    let script = "!loop.
        +!loop : .my_name(Me) & actions.finishedMovement(Me) <- update_percepts; !!next; .wait(200); !loop.
        +!loop <- update_percepts; .wait(200); !loop.
        +!next : collected(_) & pos(X,Y) & home(X,Y) <- actions.addReasoningAction; unload; not collected(_); !next.
        +!next : collected(_) & home(X,Y) <- crawl(X,Y).
        +!next : pos(X,Y) & resource(X,Y,_,Kind) <- collect(Kind); ?collected(_); !next.
        +!next <- crawl(180,300).
        -!next[error(action_failed)].
        -!next <- .print(stale).";
    let mut game = scripted("ants=8,1 new_fields=false", script).unwrap();
    game.world.fields[0].units = 40;
    game.world.supplied = game.world.held();
    assert!(until(&mut game, |game| game.world.teams[0].gathered[0] >= 30) < 1200);
    assert!(game.journal.errors.is_empty() && game.stats().printed.is_empty());
}

#[test]
fn the_internal_actions_answer_as_the_originals_do() {
    let script = "!g. +!g
        <- actions.isCloser(9,0, 2,0, 0,0); not actions.isCloser(2,0, 9,0, 0,0);
           actions.calculateDistance(0.9,0, 3,4.9, 25);
           ?pos(X,Y); actions.getEscapeDirection(ant1,ant99,X,Y); .print(done).";
    let mut game = scripted("ants=1", script).unwrap();
    play(&mut game, 2);
    assert_eq!(game.stats().printed, ["0:00 Red ant1: done"]);
}

#[test]
fn an_endless_proof_is_spread_over_many_ticks() {
    let mut game = scripted("ants=1", "p :- p. !g. +!g <- ?p.").unwrap();
    assert!(until(&mut game, |game| !game.journal.errors.is_empty()) > 100);
}

#[test]
fn a_script_includes_files_from_its_folder() {
    let files = [
        ("ais/mine/ant.asl", "{ include(\"shared.asl\") } !greet."),
        ("ais/mine/anthill.asl", ""),
        ("ais/mine/shared.asl", "+!greet <- .print(hello)."),
    ];
    let mut game = open("map=yard mode=simulation teams=mine ants=1", &files).unwrap();
    play(&mut game, 2);
    assert_eq!(game.stats().printed, ["0:00 Red ant1: hello"]);
}

#[test]
fn a_saved_script_takes_over_and_a_broken_one_changes_nothing() {
    let (mut game, folder) = (scripted("ants=1", "").unwrap(), tempfile::tempdir().unwrap());
    std::fs::create_dir_all(folder.path().join("ais/mine")).unwrap();
    let assets = Assets::new(Anthill::GAME.assets, Some(folder.path())).unwrap();
    for (script, sound) in [("!go. +!go <- .wait(100); .print(new).", true), ("+!go <- (", false)] {
        std::fs::write(folder.path().join("ais/mine/ant.asl"), script).unwrap();
        assert_eq!(game.reload(game.settings().clone(), &assets).is_ok(), sound);
    }
    play(&mut game, 5);
    assert_eq!(game.stats().printed, ["0:00 Red ant1: new"]);
}

#[test]
fn the_guide_leads_from_the_blank_ai_to_one_that_gathers_on_its_map() {
    let guide = include_str!("../../../../docs/anthill.md");
    let blocks =
        |kind: &'static str| guide.split("```").filter_map(move |block| block.strip_prefix(kind));
    let [wander, carry, remember, grow] = blocks("prolog").collect::<Vec<_>>()[..] else {
        panic!()
    };
    let ant = include_str!("../../assets/ais/blank/ant.asl");
    let ant = ant.replace("\n+!act.", &format!("{carry}{remember}{wander}+!act."));
    let anthill = include_str!("../../assets/ais/blank/anthill.asl")
        .replace("\n+!buy.", &format!("{grow}+!buy."));
    let map = blocks("toml").next().unwrap();
    let files = [
        ("ais/worker/ant.asl", &ant[..]),
        ("ais/worker/anthill.asl", &anthill),
        ("maps/pond.toml", map),
    ];
    let mut game = open("mode=simulation teams=worker map=pond new_fields=false", &files).unwrap();
    until(&mut game, |game| game.outcome() == Outcome::Won);
    assert!(game.world.teams[0].army > 4 && game.journal.errors.is_empty());
}
