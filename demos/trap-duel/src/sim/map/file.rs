//! Map files: the size, the tile ids, the obstacle ids, and a line for each start and token spot.

use std::fmt::{self, Debug, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use runner::TextFile;

use super::{Ground, MAX_SIDE, MAX_SPOTS, Map, Obstacle, Tile};

/// The largest map takes about 100 kB.
const MAX_BYTES: usize = 4 << 20;
const STARTS: [&str; 2] = ["the player's start", "the opponent's start"];

/// The lines that are not blank, and the number of the last one taken.
struct Lines<'a> {
    rest: std::str::Lines<'a>,
    number: usize,
}

impl Lines<'_> {
    /// The next line's numbers, of which there must be `count`.
    fn next(&mut self, count: usize, what: fmt::Arguments<'_>) -> Result<Option<Vec<i32>>> {
        let Some(line) = self.rest.by_ref().inspect(|_| self.number += 1).find(has_text) else {
            return Ok(None);
        };
        let mut words: Vec<&str> = line.split_whitespace().collect();
        if words.len() < count {
            words = in_threes(line.trim()).filter(|cut| cut.len() > words.len()).unwrap_or(words);
        }
        let numbers = words.iter().map(|word| number(word)).collect::<Result<Vec<_>>>()?;
        let found = numbers.len();
        let fault = if found < count { "short" } else { "long" };
        ensure!(found == count, "{what} is too {fault}: it needs {count} numbers and has {found}");
        Ok(Some(numbers))
    }

    fn block<T: Copy + Debug>(
        &mut self,
        [width, height]: [i32; 2],
        name: &str,
        kinds: &[T],
        id: fn(T) -> i32,
    ) -> Result<Vec<T>> {
        let mut block = Vec::new();
        for row in 0..height {
            let ids = self.next(width as usize, format_args!("this row of {name}s"))?;
            let ended = || format!("the file ends after {row} of the {height} rows of {name}s");
            for found in ids.with_context(ended)? {
                block.push(*kinds.iter().find(|&&kind| id(kind) == found).with_context(|| {
                    let known = kinds.iter().map(|&kind| format!("{} {kind:?}", id(kind)));
                    let known = known.collect::<Vec<_>>().join(", ").to_lowercase();
                    format!("unknown {name} id {found}; the ids are {known}")
                })?);
            }
        }
        Ok(block)
    }
}

fn has_text(line: &&str) -> bool {
    !line.trim().is_empty()
}

fn number(word: &str) -> Result<i32> {
    word.parse().map_err(|_| {
        let shown = word.chars().take(20).collect::<String>();
        let digits = word.bytes().all(|byte| byte.is_ascii_digit());
        anyhow!("{shown:?} is {}", if digits { "too large" } else { "not a whole number" })
    })
}

/// Cuts a line into numbers right-aligned in three columns, if that is what it holds.
fn in_threes(line: &str) -> Option<Vec<&str>> {
    let cut = line.as_bytes().rchunks(3).rev().map(|field| {
        let word = str::from_utf8(field).ok()?.trim_start_matches(' ');
        let digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        (digits && (word == "0" || !word.starts_with('0'))).then_some(word)
    });
    cut.collect()
}

impl Map {
    /// Reads a map that can be played. An error gives the line and the cause.
    pub fn read(file: &TextFile) -> Result<Self> {
        Self::read_with(file, true)
    }

    /// Reads a map that may still have a [`flaw`](Self::flaw), for the editor.
    pub fn read_unfinished(file: &TextFile) -> Result<Self> {
        Self::read_with(file, false)
    }

    fn read_with(file: &TextFile, playable: bool) -> Result<Self> {
        ensure!(file.text.len() <= MAX_BYTES, "{}: a map file is at most 4 MiB", file.name);
        let text = file.text.replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = Lines { rest: text.trim_start_matches('\u{feff}').lines(), number: 0 };
        let map = Self::parse(&mut lines, playable)
            .with_context(|| format!("{}, line {}", file.name, lines.number.max(1)))?;
        let name = Path::new(&file.name).file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, ..map })
    }

    fn parse(lines: &mut Lines<'_>, playable: bool) -> Result<Self> {
        let counts = lines.next(2, format_args!("the line of the rows and columns"))?;
        let counts = counts.context("the file is empty")?;
        let size @ [width, height] = [counts[1], counts[0]];
        ensure!(
            size.iter().all(|side| (1..=MAX_SIDE).contains(side)),
            "the size is {height} rows by {width} columns, but each must be from 1 to {MAX_SIDE}"
        );
        let ground = lines.block(size, "tile", &Ground::ALL, |kind| kind as i32)?;
        let obstacles = lines.block(size, "obstacle", &Obstacle::ALL, |kind| kind as i32)?;
        let tiles = ground.into_iter().zip(obstacles).collect();
        let mut map =
            Self { name: String::new(), size, tiles, starts: [[-1; 2]; 2], spots: vec![] };

        let mut marks: Vec<(Tile, usize)> = Vec::new();
        let what = "a start or token spot (kind, row, column)";
        while let Some(numbers) = lines.next(3, format_args!("{what}"))? {
            marks.push((map.mark(numbers[0], [numbers[2], numbers[1]])?, lines.number));
        }
        if let Some(side) = map.starts.iter().position(|&start| map.index(start).is_none()) {
            bail!("{} is missing: add a line `{} ROW COLUMN`", STARTS[side], side + 1);
        }
        if let Some((tile, cause)) = map.flaw().filter(|_| playable) {
            let mark = marks.iter().find(|mark| Some(mark.0) == tile);
            lines.number = mark.map_or(lines.number, |mark| mark.1);
            bail!("{cause}{}", if tile.is_none() { ": add a line `3 ROW COLUMN`" } else { "" });
        }
        Ok(map)
    }

    fn mark(&mut self, kind: i32, tile @ [x, y]: Tile) -> Result<Tile> {
        ensure!(
            (1..=3).contains(&kind),
            "unknown id {kind}; 1 is the player's start, 2 the opponent's and 3 a token spot"
        );
        let place = format!("row {y}, column {x}");
        ensure!(self.index(tile).is_some(), "{place} is off the map; they count from 0");
        ensure!(self.is_clear(tile), "{place} is in water or under an obstacle");
        ensure!(!self.is_marked(tile), "{place} is already a start or a token spot");
        if let Some(&start) = self.starts.get(kind as usize - 1) {
            ensure!(self.index(start).is_none(), "{} is given twice", STARTS[kind as usize - 1]);
            self.starts[kind as usize - 1] = tile;
        } else {
            ensure!(self.spots.len() < MAX_SPOTS, "there are over {MAX_SPOTS} token spots");
            self.spots.push(tile);
        }
        Ok(tile)
    }
}

/// Prints the text of its file.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        writeln!(f, "{height:3}{width:3}\n")?;
        for block in 0..2 {
            for row in self.tiles.chunks(width as usize) {
                for &(ground, obstacle) in row {
                    write!(f, "{:3}", [ground as i32, obstacle as i32][block])?;
                }
                f.write_char('\n')?;
            }
            f.write_char('\n')?;
        }
        let mut marks = self.starts.iter().chain(&self.spots).zip(1..);
        marks.try_for_each(|([x, y], kind)| writeln!(f, "{:3}{y:3}{x:3}", i32::min(kind, 3)))
    }
}

impl TryFrom<(String, String)> for Map {
    type Error = anyhow::Error;

    fn try_from((name, text): (String, String)) -> Result<Self> {
        Ok(Self { name, ..Self::read(&TextFile { name: "the saved map".into(), text })? })
    }
}

impl From<Map> for (String, String) {
    fn from(map: Map) -> Self {
        let text = map.to_string();
        (map.name, text)
    }
}
