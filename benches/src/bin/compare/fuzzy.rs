//! Fuzzy inference against the `fuzzylite` program.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use benches::fuzzy::{FuzzyCase, table};

use crate::race::{Race, time};

const PEER: &str = "fuzzylite 6";
const MAMDANI: [&str; 9] = [
    "engines/mamdani/ObstacleAvoidance",
    "engines/mamdani/SimpleDimmer",
    "engines/mamdani/matlab/tipper",
    "engines/mamdani/octave/mamdani_tip_calculator",
    "engines/mamdani/AllTerms",
    "engines/mamdani/matlab/mam22",
    "game-sized/grid49",
    "game-sized/combs15",
    "game-sized/mood243",
];
const SUGENO: [&str; 3] = [
    "engines/takagi-sugeno/matlab/sltbu_fl",
    "engines/takagi-sugeno/octave/heart_disease_risk",
    "engines/takagi-sugeno/matlab/invkine1",
];

fn load(data: &Path, names: &[&str]) -> Result<Vec<FuzzyCase>> {
    let path = |name: &str, extension: &str| data.join(format!("fuzzy/{name}.{extension}"));
    names.iter().map(|name| FuzzyCase::load(&path(name, "fll"), &path(name, "fld"))).collect()
}

pub fn mamdani(data: Option<&Path>) -> Result<Race> {
    one_at_a_time(match data {
        Some(data) => load(data, &MAMDANI)?,
        None => vec![
            FuzzyCase::matrix(2, 7, false)?,
            FuzzyCase::combs(5, 3)?,
            FuzzyCase::matrix(5, 3, false)?,
        ],
    })
}

pub fn sugeno(data: Option<&Path>) -> Result<Race> {
    one_at_a_time(match data {
        Some(data) => load(data, &SUGENO)?,
        None => vec![FuzzyCase::matrix(1, 3, true)?, FuzzyCase::matrix(2, 7, true)?],
    })
}

fn one_at_a_time(cases: Vec<FuzzyCase>) -> Result<Race> {
    let mut race = Race::against(PEER);
    for case in cases {
        let ((answers, peer_ns), mut call, mut results) =
            (fuzzylite(&case)?, case.caller(), Vec::new());
        for (row, answer) in case.rows.iter().zip(answers) {
            call(row, &mut results)?;
            check(&mut race, &case, &results, &answer)?;
        }
        race.record(&case.name, time(&case.rows, |row| call(row, &mut results)), peer_ns);
    }
    Ok(race)
}

pub fn batch(data: Option<&Path>) -> Result<Race> {
    let mut case = data.map_or_else(
        || FuzzyCase::combs(5, 3),
        |data| Ok(load(data, &["game-sized/combs15"])?.remove(0)),
    )?;
    case.rows = case.rows.iter().cycle().take(10_000).cloned().collect();
    let (mut race, (answers, peer_ns)) = (Race::against(PEER), fuzzylite(&case)?);
    let column = |(at, input)| (input, case.rows.iter().map(|row| row[at]).collect::<Vec<f32>>());
    let columns: Vec<_> = case.engine.inputs().enumerate().map(column).collect();
    let (mut batch, output, mut results) =
        (case.engine.batch(case.rows.len())?, case.engine.output("y")?, Vec::new());
    let ours_ns = time(&[()], |()| {
        let set = columns.iter().try_for_each(|(input, values)| batch.set_all(*input, values));
        batch.evaluate();
        results.clear();
        results.extend(batch.get_all(output));
        set
    });
    results
        .iter()
        .zip(answers)
        .try_for_each(|(&ours, answer)| check(&mut race, &case, &[ours], &answer))?;
    race.record(&case.name, ours_ns / case.rows.len() as f64, peer_ns);
    Ok(race)
}

fn check(race: &mut Race, case: &FuzzyCase, ours: &[Option<f32>], theirs: &[f32]) -> Result<()> {
    ours.iter().zip(theirs).enumerate().try_for_each(|(output, (ours, &theirs))| {
        race.check(
            &case.name,
            ours.map_or(f64::NAN, f64::from),
            theirs.into(),
            case.tolerance(output),
        )
    })
}

/// The peer's outputs for each row, and its nanoseconds a row in the best of ten passes.
fn fuzzylite(case: &FuzzyCase) -> Result<(Vec<Vec<f32>>, f64)> {
    let (folder, inputs) = (tempfile::tempdir()?, case.engine.inputs().len());
    let line = |row: &Vec<f32>| {
        row[..inputs].iter().map(|value| format!("{value} ")).collect::<String>() + "\n"
    };
    // Our files ask for fine sampling. The peer is timed at the resolution that its own examples use.
    std::fs::write(
        folder.path().join("e.fll"),
        case.text.replace("Centroid 1000", "Centroid 100"),
    )?;
    std::fs::write(folder.path().join("e.fld"), case.rows.iter().map(line).collect::<String>())?;
    let run = |arguments: &str| -> Result<String> {
        let output = Command::new("fuzzylite")
            .args(arguments.split(' '))
            .current_dir(folder.path())
            .output();
        let output = output.context(
            "the `fuzzylite` program is not installed; on Debian, `apt-get install fuzzylite`",
        )?;
        ensure!(
            output.status.success(),
            "fuzzylite failed: {}",
            String::from_utf8_lossy(&output.stdout)
        );
        Ok(String::from_utf8(output.stdout)?)
    };
    let answers = table(&run("-i e.fll -of fld -d e.fld -decimals 9 -dinputs false")?);
    ensure!(
        answers.len() == case.rows.len(),
        "fuzzylite answered {} of {} rows",
        answers.len(),
        case.rows.len()
    );
    let passes = run("benchmark e.fll e.fld 10")?;
    let times = passes
        .split_whitespace()
        .rev()
        .take(10)
        .map(str::parse)
        .collect::<Result<Vec<f64>, _>>()?;
    Ok((answers, times.into_iter().fold(f64::INFINITY, f64::min) / case.rows.len() as f64))
}
