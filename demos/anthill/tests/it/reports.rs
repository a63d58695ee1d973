//! What a player is shown at the start, and what is reported of games and experiments.

use anthill::experiment::{Experiment, Question, Run};
use anthill::report;
use anthill::sim::{Kind, library};
use runner::Outcome;

use super::*;

#[test]
fn food_is_in_view_at_the_start_of_every_map() {
    let assets = Assets::new(Anthill::GAME.assets, None).unwrap();
    for map in library::map_names(&assets) {
        let world = open(&format!("map={map} teams=blank"), &[]).unwrap().world;
        let mut food = world.known_fields().filter(|field| field.kind == Kind::Food);
        assert!(food.any(|it| world.fog.is_explored(it.position.into())), "{map}");
        assert!(world.known_fields().count() < world.fields.len(), "{map}");
    }
}

#[test]
fn a_lost_game_names_the_loser_while_its_rivals_fight_on() {
    let mut game = yard("teams=blank,blank,blank");
    assert!(report::verdict(&game).starts_with("No winner yet"));
    game.world.ants[0].health = 0;
    game.tick(&[]);
    assert_eq!(game.outcome(), Outcome::Lost);
    assert!(report::verdict(&game).starts_with("Red lost"));
    let (seconds, last) = game.history(0).last().unwrap();
    assert_eq!((seconds, last.army, last.activity.unwrap().created), (0.05, 0, 1));
    // The yard's fields, and the body.
    assert_eq!(last.activity.unwrap().uncollected, [3 + 3, 2]);
}

#[test]
fn the_menu_s_experiment_finds_what_the_command_does_and_averages_the_stores() {
    // This anthill buys nothing, so its stores only rise, to all that the map holds.
    let folder = tempfile::tempdir().unwrap();
    let assets = Assets::new(Anthill::GAME.assets, None).unwrap();
    let map =
        "size = [400, 400]\nanthills = [[200, 200]]\nfood = [{ at = [260, 200], units = 10 }]";
    let ant = assets.get("ais/basic/ant.asl").unwrap().text;
    for (name, text) in [
        ("maps/meadow.toml", map),
        ("maps/prairie.toml", map),
        ("ais/miser/ant.asl", &ant),
        ("ais/miser/anthill.asl", ""),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let experiment = Experiment {
        ais: vec!["miser".into()],
        assets: Some(folder.path().into()),
        ..Experiment::new(Question::Gather, 1, folder.path().join("out"))
    };
    let assets = Assets::new(Anthill::GAME.assets, Some(folder.path())).unwrap();
    let mut run = Run::new(experiment.clone(), &assets).unwrap();
    let findings = std::iter::repeat_with(|| run.advance(7).unwrap()).flatten().next().unwrap();
    assert_eq!(findings.summary, experiment.run().unwrap());
    assert!(findings.table.lines().skip(1).all(|row| row.ends_with(",10,0")), "{}", findings.table);
    let mean = findings.summary["unspent_food"]["miser"].as_f64().unwrap();
    assert!((1.0..8.0).contains(&mean), "{mean}");
}
