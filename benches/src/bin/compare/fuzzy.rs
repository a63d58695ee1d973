//! Fuzzy inference against the `fuzzylite` program.

use std::path::Path;
use std::process::Command;

use ai_fuzzy::{Defuzzifier, SNorm};
use anyhow::{Context, Result, ensure};
use benches::fuzzy::{FuzzyCase, table};
use rand::SeedableRng;
use rand::seq::SliceRandom;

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
    one_at_a_time(mamdani_cases(data)?)
}

fn mamdani_cases(data: Option<&Path>) -> Result<Vec<FuzzyCase>> {
    Ok(match data {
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
        let (answers, peer_ns) = fuzzylite(&case)?;
        let mut call = case.caller();
        let mut results = Vec::new();
        for (row, answer) in case.rows.iter().zip(answers) {
            call(row, &mut results)?;
            check(&mut race, &case, &results, &answer)?;
        }
        race.record(&case.name, time(&case.rows, |row| call(row, &mut results)), peer_ns);
    }
    Ok(race)
}

/// Gaussian sets, in a small and a large engine, under three aggregations and three defuzzifiers.
pub fn curved(_: Option<&Path>) -> Result<Race> {
    let mut race = Race::against(PEER);
    for (inputs, sets) in [(1, 3), (2, 7)] {
        for aggregation in [SNorm::Maximum, SNorm::UnboundedSum, SNorm::AlgebraicSum] {
            for defuzzifier in
                [Defuzzifier::Centroid, Defuzzifier::Bisector, Defuzzifier::MeanOfMaximum]
            {
                let mut case = FuzzyCase::gaussian(inputs, sets, aggregation, defuzzifier)?;
                let mut call = case.caller();
                let mut results = Vec::new();
                let peer_ns = fuzzylite(&case)?.1;
                race.record(&case.name, time(&case.rows, |row| call(row, &mut results)), peer_ns);

                // At the resolution that it is timed at, the peer's own error would hide ours.
                case.rows.truncate(100);
                let fine = at_resolution(&case.text, 10_000);
                for (row, answer) in case.rows.iter().zip(Peer::new(&case, &fine)?.answers()?) {
                    call(row, &mut results)?;
                    if defuzzifier == Defuzzifier::MeanOfMaximum {
                        check_height(&mut race, &case, row, answer[0])?;
                    } else {
                        check(&mut race, &case, &results, &answer)?;
                    }
                }
            }
        }
    }
    Ok(race)
}

/// On a top that is level to within the peer's tolerance, the two maxima can lie far apart. They
/// agree if the shape is as high at one as at the other.
fn check_height(race: &mut Race, case: &FuzzyCase, row: &[f32], theirs: f32) -> Result<()> {
    let mut evaluator = case.engine.evaluator();
    for (input, &value) in case.engine.inputs().zip(row) {
        evaluator.set(input, value)?;
    }
    let why = evaluator.explain();
    let ours = why.outputs[0].value.context("no rule fired")?;
    race.check(&case.name, why.height(0, ours.into()), why.height(0, theirs.into()), 5e-4)
}

pub fn batch(data: Option<&Path>) -> Result<Race> {
    in_batches(match data {
        Some(data) => load(data, &["game-sized/combs15"])?,
        None => vec![FuzzyCase::combs(5, 3)?],
    })
}

pub fn batch_all(data: Option<&Path>) -> Result<Race> {
    in_batches(mamdani_cases(data)?)
}

fn in_batches(cases: Vec<FuzzyCase>) -> Result<Race> {
    const AGENTS: usize = 10_000;
    let mut race = Race::against(PEER);
    for mut case in cases {
        // The tables are sorted, and neighbours in a game's batch have nothing in common.
        case.rows.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(1));
        let (answers, peer_ns) = fuzzylite(&case)?;
        let column = |at: usize| case.rows.iter().cycle().take(AGENTS).map(|row| row[at]).collect();
        let columns: Vec<Vec<f32>> = (0..case.engine.inputs().len()).map(column).collect();
        let mut batch = case.engine.batch(AGENTS)?;
        let mut results = vec![Vec::new(); case.engine.outputs().len()];
        let mut tick = || -> Result<()> {
            for (input, values) in case.engine.inputs().zip(&columns) {
                batch.set_all(input, values)?;
            }
            batch.evaluate();
            for (output, values) in case.engine.outputs().zip(&mut results) {
                values.clear();
                values.extend(batch.get_all(output));
            }
            Ok(())
        };
        tick()?;
        race.record(&case.name, time(&[()], |()| tick()) / AGENTS as f64, peer_ns);
        for (agent, answer) in answers.iter().cycle().take(AGENTS).enumerate() {
            let ours: Vec<Option<f32>> = results.iter().map(|values| values[agent]).collect();
            check(&mut race, &case, &ours, answer)?;
        }
    }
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

/// The text with `samples` in the place of the fine sampling that `to_fll` asks for.
fn at_resolution(text: &str, samples: u32) -> String {
    let line = |line: &str| match line.strip_suffix(" 1000") {
        Some(start) if line.contains("defuzzifier:") => format!("{start} {samples}\n"),
        _ => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

/// The peer's outputs for each row, and its nanoseconds a row, at the resolution of its own examples.
fn fuzzylite(case: &FuzzyCase) -> Result<(Vec<Vec<f32>>, f64)> {
    let peer = Peer::new(case, &at_resolution(&case.text, 100))?;
    Ok((peer.answers()?, peer.nanoseconds()?))
}

/// An engine and its rows, in a folder for the `fuzzylite` program.
struct Peer {
    folder: tempfile::TempDir,
    rows: usize,
}

impl Peer {
    fn new(case: &FuzzyCase, text: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let inputs = case.engine.inputs().len();
        let line = |row: &Vec<f32>| {
            row[..inputs].iter().map(|value| format!("{value} ")).collect::<String>() + "\n"
        };
        std::fs::write(folder.path().join("e.fll"), text)?;
        std::fs::write(
            folder.path().join("e.fld"),
            case.rows.iter().map(line).collect::<String>(),
        )?;
        Ok(Self { folder, rows: case.rows.len() })
    }

    fn run(&self, arguments: &str) -> Result<String> {
        let output = Command::new("fuzzylite")
            .args(arguments.split(' '))
            .current_dir(self.folder.path())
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
    }

    fn answers(&self) -> Result<Vec<Vec<f32>>> {
        let answers = table(&self.run("-i e.fll -of fld -d e.fld -decimals 9 -dinputs false")?);
        ensure!(
            answers.len() == self.rows,
            "fuzzylite answered {} of {} rows",
            answers.len(),
            self.rows
        );
        Ok(answers)
    }

    /// For one row, in the best of ten passes.
    fn nanoseconds(&self) -> Result<f64> {
        let passes = self.run("benchmark e.fll e.fld 10")?;
        let times = passes
            .split_whitespace()
            .rev()
            .take(10)
            .map(str::parse)
            .collect::<Result<Vec<f64>, _>>()?;
        Ok(times.into_iter().fold(f64::INFINITY, f64::min) / self.rows as f64)
    }
}
