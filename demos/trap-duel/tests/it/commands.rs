//! `sim`, saves and settings.

use std::fs;

use runner::Session;
use trap_duel::Duel;

use crate::run;

#[test]
fn a_saved_game_goes_on_as_an_unsaved_one() {
    for (seed, bot) in (1..).zip(trap_duel::sim::Habit::NAMES) {
        let [mut straight, mut broken] = [(); 2].map(|()| crate::session(seed, bot, &[]));
        // In a round, between two, and in a later one.
        for ticks in [1000, 850, 1003, 500] {
            broken = Session::from_bytes(&broken.to_bytes().unwrap()).unwrap();
            runner::play(&mut straight, ticks, |_| {});
            runner::play(&mut broken, ticks, |_| {});
        }
        assert_eq!(straight.report().unwrap().hash, broken.report().unwrap().hash);
    }
}

#[test]
fn a_version_1_save_opens_whole() {
    let fixture = include_bytes!("../fixtures/v1.save");
    let mut session = Session::<Duel>::from_bytes(fixture).unwrap();
    // The second fixture is the first as version 2 saves it.
    let second = Session::<Duel>::from_bytes(include_bytes!("../fixtures/v2.save")).unwrap();
    assert_eq!(session.to_bytes().unwrap(), second.to_bytes().unwrap());
    runner::play(&mut session, 2000, |_| {});
    assert_eq!(session.report().unwrap().hash, "53b45b0683fa79cd");
}

#[test]
fn a_save_that_makes_no_sense_is_an_error() {
    let damages: [fn(&mut Duel); 5] = [
        |game| game.bout.fighters[1].body.tile = [i32::MAX, 0],
        |game| game.bout.fighters[0].body.power = u32::MAX,
        |game| game.bout.settings.token_seconds = 0.0,
        |game| game.mind.genome.risks.fear = f32::NAN,
        |game| game.kit.roster.opponents.clear(),
    ];
    for damage in damages {
        let mut session = crate::session(1, "random", &[]);
        damage(session.before_play().unwrap());
        let error = Session::<Duel>::from_bytes(&session.to_bytes().unwrap()).unwrap_err();
        assert!(error.to_string().contains("damaged"));
    }
}

#[test]
fn bad_arguments_name_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let roster =
        |genes: &str| format!("version = 1\n[[opponent]]\nname = 'A'\ngenes = {{ {genes} }}\n");
    write("short.map", "2 3\n0 0\n");
    write("range", &roster("Calm-Gather = 2"));
    write("typo", &roster("feer = 2"));
    write("syntax", &roster("fear = much"));
    write("newer", &roster("").replace('1', "2"));
    for (arguments, cause) in [
        ("sim --map short.map", "short.map, line 2"),
        ("sim --set opponent=nobody", "choose any, default, Bramble"),
        ("sim --set arena=moon", "courtyard, orchard"),
        ("sim --set rounds=0", "`rounds` is 0"),
        ("sim --set lay_chance=nan", "`lay_chance` is NaN"),
        ("sim --save no/such/folder", "there is no folder"),
        ("trial --matches 0", "--matches"),
        ("trial --roster range", "`Calm-Gather` is 2"),
        ("trial --roster typo", "no gene \"feer\""),
        ("trial --roster syntax", "syntax, line 4"),
        ("trial --roster newer", "its version is 2"),
        ("breed --out no/such/folder", "cannot write"),
        ("breed --out r --goal nan", "--goal"),
    ] {
        let error = run(folder.path(), arguments).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}
