//! Map files, and generated maps.

use anthill::Anthill;
use anthill::sim::{Map, Terrain, library};
use runner::{Assets, Simulation, TextFile};

use crate::{YARD, open, play};

fn read(text: &str) -> Result<Map, String> {
    let terrain = Terrain::read(&TextFile { name: "my.toml".into(), text: text.into() });
    terrain.map(|terrain| terrain.map().clone()).map_err(|error| format!("{error:#}"))
}

#[test]
fn four_teams_keep_the_rules_on_every_map() {
    let names = library::map_names(&Assets::new(Anthill::GAME.assets, None).unwrap());
    assert_eq!(names.len(), 8);
    for name in names {
        let sets = format!("map={name} mode=simulation teams=basic,cooperative,advanced,advanced");
        let mut game = open(&sets, &[]).unwrap();
        play(&mut game, 700);
        assert!(game.world.teams.iter().any(|team| team.gathered != [0, 0]), "{name}");
        assert_eq!(game.journal.errors, []);
    }
}

#[test]
fn generated_maps_can_be_played_and_differ() {
    for seed in 0..30 {
        let size = [[400, 400], [1600, 1000], [400, 3000]][seed as usize % 3];
        assert_ne!(Map::generate(seed, size), Map::generate(seed + 1, size));
        Terrain::try_from(Map::generate(seed, size)).unwrap();
    }
}

#[test]
fn a_version_1_map_reads_the_same_however_it_is_saved() {
    let text = include_str!("../fixtures/map-v1.toml");
    let map = read(text).unwrap();
    assert_eq!((map.size.0, map.obstacles.len(), map.water[0].units), ([800.0, 500.0], 1, 40));
    assert_eq!(read(&format!("\u{feff}\n{}", text.to_uppercase().replace('\n', " \r\n"))), Ok(map));
}

#[test]
fn a_bad_map_is_refused_by_name() {
    let fence =
        "[[[200, 610], [300, 400], [210, 610]], [[400, 610], [300, 400], [390, 610]], [[480";
    let cases = [
        ("[900, 300]", "[500, 200]", "my.toml: anthill 2 at [500, 200] is inside obstacle 1"),
        ("[900, 300]", "[995, 300]", "anthill 2 at [995, 300] is within 10 units"),
        ("[900, 80]", "[900, 280]", "anthill 3 at [900, 280] overlaps anthill 2"),
        ("[[[480", fence, "water field 1 at [300, 520] cannot be reached"),
        ("[180, 300]", "[500, 300]", "food field 1 at [500, 300] is inside obstacle 1"),
        ("[180, 300]", "[nan, 300]", "food field 1 at [NaN, 300] is off the map"),
        ("units = 2", "units = 0", "water field 1 at [300, 520] must hold from 1"),
        ("[500, 500]", "[500, 100]", "obstacle 1 has its corners on one line"),
        ("[500, 500]", "[500, 500], [400, 400]", "obstacle 1 has 4 corners"),
        ("[1000, 600]", "[1000, 60000]", "each side must be from 400 to 8000"),
        ("[180, 300]", "[180, 300, 5]", "my.toml:4: [180.0, 300.0, 5.0] should be two numbers"),
        ("water", "wine", "my.toml:5: unknown field `wine`"),
        ("size", "version = 2\nsize", "version 2"),
    ];
    for (from, to, expected) in cases {
        let error = read(&YARD.replace(from, to)).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
