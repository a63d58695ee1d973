//! Moving AI files as people save them, and as they go wrong.

use ai_pathing::moving_ai::{Scenario, read_map, read_map_with_costs, read_scenarios};
use proptest::prelude::*;

use crate::oracle::drawn;

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nSTW.\n";
const SCEN: &str = "version 1\n0\tmy maps/a.map\t4\t2\t0\t0\t1\t0\t1.00\n";

fn variants(text: &str) -> [String; 8] {
    [
        text.into(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.trim_end().into(),
        format!("\u{feff}{text}\n\n \n"),
        text.to_uppercase(),
        text.to_lowercase().replace('\t', " "),
        text.replace(' ', " \t").replace('\n', "  \n\n"),
    ]
}

#[test]
fn files_load_however_they_were_saved() {
    for text in variants(MAP) {
        assert_eq!(
            read_map("a", &text).unwrap().fingerprint(),
            drawn(&["..##", ".##."]).fingerprint()
        );
    }
    let query =
        Scenario { map_size: [4, 2], start: [0, 0], goal: [1, 0], length: 1.0, decimals: 2 };
    for text in variants(SCEN) {
        assert_eq!(read_scenarios("a", &text).unwrap(), std::slice::from_ref(&query));
    }
}

#[test]
fn a_bad_map_gives_its_line_and_cause() {
    for (text, expected) in [
        (MAP.replace("STW.\n", ""), "a.map:5:1: the file ends after 1 of 2 rows"),
        (MAP.replace("STW.", "STW"), "a.map:6:4: this row has 3 cells"),
        (MAP.replace(".G@O", ".G@O.").replace('\n', "\r\n"), "a.map:5:5: this row has 5 cells"),
        (MAP.replace("height 2", "height 2000000000"), "a.map:2:8: the height is `2000000000`"),
        (MAP.replace(['2', '4'], "16000"), "a.map:4:1: a grid of 16000 × 16000"),
        (MAP.replace('G', "é"), "a.map:5:2: 'é' is not a cell"),
        (MAP.replace("width 4\n", ""), "a.map:3:1: `height` and `width` must"),
        (format!("{MAP}....\n"), "a.map:7:1: there are more rows"),
        (String::new(), "a.map:1:1: the file ends"),
    ] {
        let error = read_map("a.map", &text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_bad_query_gives_its_line_and_cause() {
    let error = |text: &str| read_scenarios::<i32>("s", text).unwrap_err().to_string();
    assert_eq!(error("version 1\n\n0 a 4 2 0 x 1 0 1"), "s:3:11: the start's y cannot be `x`");
    assert_eq!(error("version 1\n0 a 4 2 0"), "s:2:1: a query has 9 fields, and this has 5");
    assert_eq!(error(MAP), "s:1:1: the first line must be `version 1`");
}

#[test]
fn a_tenth_column_is_refused_and_a_name_may_end_in_a_number() {
    for tenth in ["7", "3.5", "note"] {
        for text in variants(&SCEN.replace("1.00", &format!("1.00\t{tenth}"))) {
            let error = read_scenarios::<i32>("s", &text).unwrap_err();
            assert_eq!(error.cause, "a query has 9 fields, and this has 10");
        }
    }
    let numbered = read_scenarios::<i32>("s", &SCEN.replace("maps/a.map", "level 2"));
    assert_eq!(numbered, read_scenarios("s", SCEN));
}

#[test]
fn symbols_with_a_cost_are_open() {
    for text in variants(MAP) {
        let grid = read_map_with_costs("a", &text, &[('g', 2.0), ('W', 8.0)]).unwrap();
        let costs = Vec::from_iter(grid.cells().map(|cell| grid.cost(cell).unwrap_or(0.0)));
        assert_eq!(costs, [1.0, 2.0, 0.0, 0.0, 1.0, 0.0, 8.0, 1.0]);
    }
    let error = read_map_with_costs("a", MAP, &[('W', -1.0)]).unwrap_err().to_string();
    assert!(error.starts_with("a:6:3: 'W' costs -1"), "{error}");
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn a_damaged_file_loads_or_names_a_line_that_it_has(at in 0..44usize, cut in 0..6usize, junk in "\\PC{0,3}") {
        let damage = |text: &str| format!("{}{junk}{}", &text[..at.min(text.len())], text.get(at + cut..).unwrap_or(""));
        let errors = [read_map("a", &damage(MAP)).err(), read_scenarios::<i32>("a", &damage(SCEN)).err()];
        assert!(errors.iter().flatten().all(|error| (1..=7).contains(&error.line)));
    }
}
