//! Predicts people's moves in recorded games of rock-paper-scissors.
//!
//! Prints one line for each game: its number, a comma, and for each round the move that was expected from the
//! rounds before. The accuracy goes to standard error.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ai_learning::predict::{Predictor, likeliest};
use anyhow::{Context, Result, bail, ensure};
use clap::Parser;

/// Each move beats the one before it.
const LETTERS: [char; 3] = ['R', 'P', 'S'];

/// Predicts people's moves in recorded games of rock-paper-scissors.
#[derive(Parser)]
struct Arguments {
    /// A table with the columns `game`, `human` and `bot`. The last two have one letter for each round: R, P,
    /// S, or `-` for no move.
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
}

/// A game's number, and the human's and the bot's move in each round.
type Game = (f64, Vec<(Option<usize>, Option<usize>)>);

fn main() -> ExitCode {
    let file = Arguments::parse().file;
    match read(&file).with_context(|| file.display().to_string()).and_then(|games| predict(&games))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn read(file: &Path) -> Result<Vec<Game>> {
    let text = std::fs::read_to_string(file)?;
    let header = text.lines().find(|line| line.contains(char::is_alphabetic)).unwrap_or_default();
    let separator =
        b",;\t".iter().copied().find(|&mark| header.contains(char::from(mark))).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let mut rows =
        reader.records().filter(|row| !row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty)));
    let names = rows.next().context("the file is empty")??;
    let column = |name: &str| {
        names
            .iter()
            .position(|own| own.eq_ignore_ascii_case(name))
            .with_context(|| format!("the first line has no column `{name}`"))
    };
    let columns = [column("game")?, column("human")?, column("bot")?];
    let game = |row: &csv::StringRecord| -> Result<Game> {
        let [Some(number), Some(human), Some(bot)] = columns.map(|column| row.get(column)) else {
            bail!("the row is too short")
        };
        let human = moves(human)?;
        let bot = moves(bot)?;
        ensure!(
            human.len() == bot.len(),
            "`human` has {} rounds, but `bot` has {}",
            human.len(),
            bot.len()
        );
        let number =
            number.parse().with_context(|| format!("`{number:.40}` is not a game's number"))?;
        Ok((number, human.into_iter().zip(bot).collect()))
    };
    let mut games = Vec::new();
    for row in rows {
        let row = row?;
        let line = row.position().map_or(0, csv::Position::line);
        games.push(game(&row).with_context(|| format!("line {line}"))?);
    }
    Ok(games)
}

fn moves(letters: &str) -> Result<Vec<Option<usize>>> {
    let read = |letter: char| match LETTERS.iter().position(|own| own.eq_ignore_ascii_case(&letter))
    {
        None if letter != '-' => bail!("{letter:?} is not R, P, S or -"),
        symbol => Ok(symbol),
    };
    letters.chars().filter(|letter| !letter.is_whitespace()).map(read).collect()
}

fn predict(games: &[Game]) -> Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    let mut right = 0u32;
    let mut scored = 0u32;
    for (number, rounds) in games {
        let mut predictor = Predictor::new(3)?;
        let mut expected = String::new();
        for &(human, bot) in rounds {
            let guess = likeliest(predictor.predict(&[]));
            expected.push(LETTERS[guess]);
            right += u32::from(human == Some(guess));
            scored += u32::from(human.is_some());
            predictor.observe(human, bot, &[])?;
        }
        writeln!(out, "{number},{expected}")?;
    }
    out.flush()?;
    eprintln!("accuracy={:.4} moves={scored}", f64::from(right) / f64::from(scored.max(1)));
    Ok(())
}
