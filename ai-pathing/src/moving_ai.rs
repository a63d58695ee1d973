//! Readers for the `.map` and `.scen` files of the Moving AI benchmarks (Sturtevant, "Benchmarks
//! for grid-based pathfinding", 2012).
//!
//! A `.map` file is a grid drawn in ASCII. A `.scen` file lists queries on that grid, each with the
//! length of its shortest path.
//!
//! Both readers accept any line ending, a byte-order mark, blank lines, either letter case and any
//! spacing between words. They take text and open no files: the `file` argument only names the
//! source in errors.

use std::str::FromStr;

use crate::grid::{MAX_COST, MAX_SIDE, MIN_COST, check_size};
use crate::{Grid, ParseError};

/// One query of a `.scen` file.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario<T = i32> {
    /// The width and height, in cells, of the map that the query is for.
    pub map_size: [usize; 2],
    /// Where the path starts.
    pub start: [T; 2],
    /// Where the path ends.
    pub goal: [T; 2],
    /// The length of the shortest path, as the file states it.
    pub length: f64,
    /// The number of decimal places in the file's `length`, for choosing a tolerance.
    pub decimals: usize,
}

/// A line that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    file: &'a str,
    number: usize,
    text: &'a str,
}

fn lines<'a>(file: &'a str, text: &'a str) -> impl Iterator<Item = Line<'a>> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    lines
        .map(move |(text, number)| Line { file, number, text })
        .filter(|l| !l.text.trim().is_empty())
}

impl Line<'_> {
    /// An error at `part`, which is a slice of this line.
    fn error(&self, part: &str, cause: impl Into<String>) -> ParseError {
        let offset = (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        let column = self.text.get(..offset).map_or(0, |before| before.chars().count()) + 1;
        ParseError { file: self.file.into(), line: self.number, column, cause: cause.into() }
    }

    fn number<T: FromStr>(&self, word: &str, what: &str) -> Result<T, ParseError> {
        word.parse().map_err(|_| self.error(word, format!("{what} cannot be `{word:.40}`")))
    }

    fn side(&self, word: &str, what: &str) -> Result<usize, ParseError> {
        let side = word.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        let cause = || format!("{what} is `{word:.40}`, but must be from 1 to {MAX_SIDE}");
        side.ok_or_else(|| self.error(word, cause()))
    }
}

/// Reads a map. `.`, `G` and `S` are open; `@`, `O`, `T` and `W` are walls.
///
/// ```
/// let text = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";
/// let grid = ai_pathing::moving_ai::read_map("tiny.map", text)?;
/// assert!(grid.is_open([0, 0]) && !grid.is_open([1, 0]));
/// # Ok::<(), ai_pathing::ParseError>(())
/// ```
///
/// # Errors
/// If the header, a row's length or a symbol is wrong.
pub fn read_map(file: &str, text: &str) -> Result<Grid, ParseError> {
    read_map_with_costs(file, text, &[])
}

/// [`read_map`] for terrain: each symbol in `costs`, in either case, is walkable at that cost.
///
/// ```
/// let text = "type octile\nheight 1\nwidth 3\nmap\n.W@\n";
/// let grid = ai_pathing::moving_ai::read_map_with_costs("tiny.map", text, &[('W', 8.0)])?;
/// assert_eq!([0, 1, 2].map(|x| grid.cost([x, 0])), [Some(1.0), Some(8.0), None]);
/// # Ok::<(), ai_pathing::ParseError>(())
/// ```
///
/// # Errors
/// As for [`read_map`], and at the first cell whose cost is out of range.
pub fn read_map_with_costs(
    file: &str,
    text: &str,
    costs: &[(char, f32)],
) -> Result<Grid, ParseError> {
    let mut lines = lines(file, text);
    let mut last = Line { file, number: 1, text: "" };
    let mut width = None;
    let mut height = None;
    let (width, height) = loop {
        last = lines.next().ok_or_else(|| last.error("", "the file ends before the line `map`"))?;
        let words: Vec<&str> = last.text.split_whitespace().take(3).collect();
        match (words[0].to_ascii_lowercase().as_str(), &words[1..]) {
            ("type", [kind]) if kind.eq_ignore_ascii_case("octile") => {}
            ("width", [word]) if width.is_none() => width = Some(last.side(word, "the width")?),
            ("height", [word]) if height.is_none() => height = Some(last.side(word, "the height")?),
            ("map", []) => {
                let missing = || last.error("", "`height` and `width` must come before `map`");
                break width.zip(height).ok_or_else(missing)?;
            }
            _ => {
                let cause = "expected `type octile`, `height N`, `width N` and `map`, once each";
                return Err(last.error(words[0], cause));
            }
        }
    };
    check_size(width, height).map_err(|error| last.error("", error.to_string()))?;
    let mut cells = Vec::new();
    for y in 0..height {
        let truncated = || last.error("", format!("the file ends after {y} of {height} rows"));
        last = lines.next().ok_or_else(truncated)?;
        let row = last.text.trim();
        for (at, symbol) in row.char_indices() {
            cells.push(
                cost_of_symbol(symbol, costs).map_err(|cause| last.error(&row[at..], cause))?,
            );
        }
        let length = cells.len() - y * width;
        if length != width {
            let cause = format!("this row has {length} cells, but the width is {width}");
            let excess = row.char_indices().nth(width).map_or(row.len(), |(at, _)| at);
            return Err(last.error(&row[excess..], cause));
        }
    }
    if let Some(line) = lines.next() {
        return Err(line.error("", format!("there are more rows than the height of {height}")));
    }
    Grid::from_costs(width, height, |x, y| cells[y * width + x])
        .map_err(|error| last.error("", error.to_string()))
}

/// What a symbol costs, or `None` for a wall.
fn cost_of_symbol(symbol: char, costs: &[(char, f32)]) -> Result<Option<f32>, String> {
    let given = costs.iter().find(|(other, _)| other.eq_ignore_ascii_case(&symbol));
    match (given, symbol.to_ascii_uppercase()) {
        (Some(&(_, cost)), _) if (MIN_COST..=MAX_COST).contains(&cost) => Ok(Some(cost)),
        (Some((_, cost)), _) => {
            Err(format!("{symbol:?} costs {cost}, but a cost is from {MIN_COST} to {MAX_COST}"))
        }
        (None, '.' | 'G' | 'S') => Ok(Some(1.0)),
        (None, '@' | 'O' | 'T' | 'W') => Ok(None),
        (None, _) => Err(format!("{symbol:?} is not a cell: open is .GS and wall is @OTW")),
    }
}

/// Reads the queries of a `.scen` file: a line `version 1`, then rows of bucket, map name, width,
/// height, start x and y, goal x and y, and length. `T` is `i32` for grids and `f32` for polygons.
///
/// ```
/// let text = "version 1\n0 tiny.map 3 2 0 0 2 0 4.00\n";
/// let queries = ai_pathing::moving_ai::read_scenarios::<i32>("tiny.map.scen", text)?;
/// assert_eq!(queries[0].goal, [2, 0]);
/// # Ok::<(), ai_pathing::ParseError>(())
/// ```
///
/// # Errors
/// If the header is missing, a row has too few or too many fields, or a number is malformed. A
/// map's name may contain spaces; if its last word is then a number, tabs must separate the fields.
pub fn read_scenarios<T: FromStr>(file: &str, text: &str) -> Result<Vec<Scenario<T>>, ParseError> {
    let mut lines = lines(file, text);
    let first = lines.next().unwrap_or(Line { file, number: 1, text: "" });
    let header = first.text.to_ascii_lowercase();
    if !matches!(header.split_whitespace().collect::<Vec<_>>()[..], ["version", "1" | "1.0"]) {
        return Err(first.error("", "the first line must be `version 1`"));
    }
    lines.map(read_scenario).collect()
}

fn read_scenario<T: FromStr>(line: Line<'_>) -> Result<Scenario<T>, ParseError> {
    let words: Vec<&str> = line.text.split_whitespace().collect();
    // The map's name may hold spaces, so the numbers are counted from the end.
    let miscounted = |count: usize| format!("a query has 9 fields, and this has {count}");
    let [_, _, ref rest_of_name @ .., width, height, x1, y1, x2, y2, length] = words[..] else {
        return Err(line.error("", miscounted(words.len())));
    };
    // Numbers at the end of the name are really extra columns, unless tabs show otherwise.
    let numbers = rest_of_name.iter().rev().take_while(|word| word.parse::<f64>().is_ok()).count();
    let tabbed = line.text.split('\t').filter(|field| !field.trim().is_empty());
    let from_width = tabbed.clone().skip(2).flat_map(str::split_whitespace).count();
    if numbers > 0 && !(tabbed.count() == 9 && from_width == 7) {
        return Err(line.error(words[words.len() - numbers], miscounted(9 + numbers)));
    }
    let decimals = length.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let scenario = Scenario {
        map_size: [line.number(width, "the width")?, line.number(height, "the height")?],
        start: [line.number(x1, "the start's x")?, line.number(y1, "the start's y")?],
        goal: [line.number(x2, "the goal's x")?, line.number(y2, "the goal's y")?],
        length: line.number(length, "the length")?,
        decimals,
    };
    if !scenario.length.is_finite() {
        return Err(line.error(length, "the length must be finite"));
    }
    Ok(scenario)
}
