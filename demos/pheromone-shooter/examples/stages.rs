//! The paper's experiment: the `lap` bot runs round the level under each stage of the aliens'
//! signals, on seeds 1 to 20. Prints a table, and fails if the paper's claim does not hold.

use std::process::ExitCode;

use ai_pathing::grid::Search;
use anyhow::{Result, ensure};
use pheromone_shooter::Shooter;
use runner::{Options, Session};

const SEEDS: u64 = 20;
/// A run that has not gathered half the aliens by now is given up.
const LIMIT_SECONDS: u32 = 900;

const STAGES: [(&str, &[&str]); 6] = [
    ("No signals, open field", &["signals=none", "level=open"]),
    ("1. Lasting blue marks, open field", &["signals=blue", "level=open", "mark_seconds=inf"]),
    ("No signals, rooms", &["signals=none"]),
    ("2. Blue marks that expire, rooms", &["signals=blue"]),
    ("3. Red marks too", &["signals=red"]),
    ("4. Wider smell, and screams", &["signals=all"]),
];

fn main() -> ExitCode {
    runner::exit(experiment())
}

fn experiment() -> Result<()> {
    println!("| Stage | Seconds to gather half | Pursuing after 3 minutes |\n|---|---|---|");
    let mut medians = Vec::new();
    for (name, sets) in STAGES {
        let runs = (1..=SEEDS).map(|seed| run(seed, sets)).collect::<Result<Vec<_>>>()?;
        let [seconds, share] =
            [0, 1].map(|column| quartiles(runs.iter().map(|run| run[column]).collect()));
        let figure =
            |x: f64| if x.is_finite() { format!("{x:.0}") } else { format!(">{LIMIT_SECONDS}") };
        let cell = |[low, median, high]: [f64; 3], unit: &str| {
            format!("{}{unit} ({} to {})", figure(median), figure(low), figure(high))
        };
        println!("| {name} | {} | {} |", cell(seconds, ""), cell(share, "%"));
        medians.push([seconds[1], share[1]]);
    }
    let (none, red) = (medians[2], medians[4]);
    ensure!(red[1] >= 80.0, "with red marks, under 80% are pursuing after 3 minutes");
    ensure!(red[0] <= 0.75 * none[0], "red marks do not gather the pack clearly sooner");
    Ok(())
}

/// The seconds until half the aliens pursue, and the percentage that do at three minutes.
fn run(seed: u64, sets: &[&str]) -> Result<[f64; 2]> {
    let set = sets.iter().map(|&set| set.into()).collect();
    let options = Options { seed: Some(seed), bot: Some("lap".into()), set, ..Options::default() };
    let (mut session, mut search) = (Session::<Shooter>::unattended(&options)?, Search::new());
    let (mut gathered, mut at_three) = (None, 0.0);
    for second in 1..=LIMIT_SECONDS {
        runner::play(&mut session, 30, |_| {});
        let share =
            100.0 * session.sim().pursuing(&mut search) as f64 / session.sim().aliens.len() as f64;
        gathered = gathered.or((share >= 50.0).then_some(second));
        if second == 180 {
            at_three = share;
        }
        if second >= 180 && gathered.is_some() {
            break;
        }
    }
    Ok([gathered.map_or(f64::INFINITY, f64::from), at_three])
}

fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3]
        .map(|quarter| values.len() * quarter / 4)
        .map(|at| (values[at - 1] + values[at]) / 2.0)
}
