//! AgentSpeak against the Python interpreter `agentspeak`, run by `$PYTHON` or else `python3`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use benches::agents::{Cast, play};

use crate::race::{Race, time};

fn load(data: &Path, operations: u32, names: &[&str]) -> Result<Cast> {
    let path = |name| data.join(format!("agentspeak/speed/{name}.asl"));
    Cast::load(operations, &Vec::from_iter(names.iter().map(path)))
}

pub fn goals(data: Option<&Path>) -> Result<Race> {
    race("a subgoal", &data.map_or(Ok(Cast::goals()), |data| load(data, 100_000, &["count"]))?)
}

pub fn messages(data: Option<&Path>) -> Result<Race> {
    let cast = data.map_or(Ok(Cast::messages()), |data| load(data, 20_000, &["ping", "pong"]))?;
    race("a message", &cast)
}

pub fn query(data: Option<&Path>) -> Result<Race> {
    let Some(data) = data else { return race("a query", &Cast::queries()) };
    // A thousand queries would take the peer half a minute, so both sides make a hundred.
    let mut cast = load(data, 100, &["query"])?;
    let text = &mut cast.scripts[0].1;
    ensure!(text.contains("N < 1000 "), "query.asl does not count to 1000");
    *text = text.replace("N < 1000 ", "N < 100 ");
    race("a query", &cast)
}

fn race(what: &str, cast: &Cast) -> Result<Race> {
    let (mut race, society) = (Race::against("agentspeak 0.2.2 (Python)"), cast.society()?);
    let (seconds, answer) = python(cast)?;
    let printed = play(society.clone()).printed.pop().unwrap_or_default();
    let ours = printed.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    race.check(what, ours.parse().context("we printed no number")?, answer, 0.0)?;
    let (ours_ns, count) = (time(&[()], |()| play(society.clone())), f64::from(cast.operations));
    race.record(what, ours_ns / count, seconds * 1e9 / count);
    Ok(race)
}

/// The peer's seconds in the best of three runs, and the number that it printed.
fn python(cast: &Cast) -> Result<(f64, f64)> {
    let (folder, python) = (tempfile::tempdir()?, std::env::var_os("PYTHON"));
    let mut command = Command::new(python.unwrap_or_else(|| "python3".into()));
    command.args(["-c", include_str!("agentspeak.py")]);
    for (name, text) in &cast.scripts {
        let path = folder.path().join(format!("{name}.asl"));
        std::fs::write(&path, text)?;
        command.arg(path);
    }
    let output = command.output().context("Python is not installed")?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let Some((seconds, answer)) = printed.trim().split_once(' ') else {
        let errors = String::from_utf8_lossy(&output.stderr);
        bail!(
            "{}; the peer needs `pip install agentspeak==0.2.2`, in `python3` or in `$PYTHON`",
            errors.lines().last().unwrap_or_default()
        );
    };
    Ok((seconds.parse()?, answer.parse()?))
}
