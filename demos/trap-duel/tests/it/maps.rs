//! Map files, generated maps, and the editor's history.

use rand::SeedableRng;
use runner::TextFile;
use trap_duel::sim::{Brush, Draft, Ground, MAX_SIDE, Map, Obstacle};

const MAP: &str =
    "  2  3\n\n  1100  4\n  0 12  4\n\n  0  0  2\n  0  0  0\n\n  1  0  0\n  2  1  2\n  3  1  1\n";

fn read(text: &str) -> Result<Map, String> {
    Map::read(&TextFile { name: "a.map".into(), text: text.into() }).map_err(|e| format!("{e:#}"))
}

#[test]
fn a_map_reads_the_same_however_it_is_typed() {
    let map = read(MAP).unwrap();
    assert_eq!((map.size(), map.starts(), map.spots()), ([3, 2], [[0, 0], [2, 1]], &[[1, 1]][..]));
    assert_eq!(
        (map.at([1, 0]).0, map.at([2, 0])),
        (Ground::Water, (Ground::Flowers, Obstacle::Crate))
    );
    assert_eq!(map.to_string(), MAP);
    let spaced = MAP.replace("1100", "1 100").replace("  ", " ");
    for text in [
        format!("\u{feff}{}", MAP.replace('\n', "\r\n")),
        MAP.replace('\n', " \t \n\n"),
        MAP.replace("\n\n", "\n").replace("\n  ", "\n").trim().into(),
        spaced.replace(' ', "\t").replace('\n', "\r"),
        spaced,
    ] {
        assert_eq!(read(&text).as_ref(), Ok(&map), "{text}");
    }
}

#[test]
fn a_mistake_gives_its_line_and_cause() {
    for (good, bad, cause) in [
        (
            "  0 12  4",
            "  0 12",
            "line 4: this row of tiles is too short: it needs 3 numbers and has 2",
        ),
        ("  0 12  4", "0 1 2 4", "line 4: this row of tiles is too long"),
        ("  0 12  4", "100 100", "line 4: this row of tiles is too short"),
        (" 12", " 13", "line 4: unknown tile id 13"),
        (" 12", " x", "line 4: \"x\" is not a whole number"),
        ("  0  0  2", "  0  0  9", "line 6: unknown obstacle id 9"),
        ("  2  1  2\n", "", "line 10: the opponent's start is missing"),
        ("  2  1  2", "  1  1  2", "line 10: the player's start is given twice"),
        ("  2  1  2", "  2  0  2", "line 10: row 0, column 2 is in water or under an obstacle"),
        ("  2  1  2", "  2  2  2", "line 10: row 2, column 2 is off the map"),
        ("  3  1  1\n", "", "line 10: the map has no token spot"),
        ("  0  0  0", "  1  0  0", "line 10: there is no way from the player's start"),
        ("  2  3", "99999 99999", "line 1: the size is 99999 rows"),
        ("  2  3", "0 3", "line 1: the size is 0 rows"),
        ("  2  3", "2 99999999999999", "is too large"),
        (&MAP[18..], "", "line 3: the file ends after 1 of the 2 rows"),
        (MAP, "\n", "the file is empty"),
    ] {
        let error = read(&MAP.replacen(good, bad, 1)).unwrap_err();
        assert!(error.starts_with("a.map, line") && error.contains(cause), "{error}");
    }
}

#[test]
fn the_largest_map_is_read_back_though_its_numbers_touch() {
    let mut map = Map::blank([MAX_SIDE; 2]);
    map.paint([101, 120], Brush::Spot);
    map.name = "a".into();
    assert!(map.to_string().starts_with("128128\n"));
    assert_eq!(read(&map.to_string()), Ok(map));
}

#[test]
fn generated_maps_can_be_played_and_favour_neither_side() {
    for seed in 0..200 {
        let map = Map::generate(&mut rand_pcg::Pcg32::seed_from_u64(seed));
        assert_eq!(map.flaw(), None);
        assert!(map.tiles().all(|[x, y]| map.at([x, y]) == map.at([22 - x, 14 - y])));
        assert!(map.spots().iter().all(|[x, y]| map.spots().contains(&[22 - x, 14 - y])));
    }
}

#[test]
fn a_stroke_is_undone_whole_and_unfinished_work_can_be_opened_again() {
    let (blank, stone) = (Map::blank([7, 5]), Brush::Obstacle(Obstacle::Stone));
    let mut draft = Draft::new(blank.clone());
    (1..4).for_each(|y| draft.paint([1, y], stone));
    draft.lift();
    let walled = draft.map().clone();
    assert!(walled.is_clear([1, 1]) && !walled.is_clear([1, 2]), "a start cannot be painted over");
    draft.paint([1, 2], Brush::Spot);
    draft.undo();
    assert_eq!(draft.map(), &walled);
    draft.undo();
    assert!(draft.map() == &blank && !draft.is_changed());
    draft.redo();
    assert!(draft.map() == &walled && draft.is_changed());
    let file = TextFile { name: "untitled.map".into(), text: walled.to_string() };
    assert!(Map::read(&file).is_err());
    assert_eq!(Map::read_unfinished(&file).unwrap(), walled);
}
