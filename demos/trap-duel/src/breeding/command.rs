//! The `breed` and `trial` commands.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use runner::{Options, TextFile, write_atomically};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Breeding, Plan, Ring, Trial};
use crate::sim::ai::Roster;

/// The game's own commands.
#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Breed a roster of opponents, on all cores
    Breed {
        /// The roster to write. FILE.svg gets a plot of fitness, and FILE.checkpoint lets the same
        /// command go on after an interruption, or for more generations
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Stop after this many generations
        #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u32).range(1..=100_000))]
        generations: u32,
        /// Stop sooner, once the best fifth of every family has this fitness, from 0 to 1
        #[arg(long, value_name = "FITNESS", default_value_t = 0.75)]
        goal: f64,
        /// What decides its course.
        #[command(flatten)]
        plan: Plan,
        /// The rules.
        #[command(flatten)]
        rules: Rules,
    },
    /// Measure what breeding, suspicion and learning are worth, and print it as JSON
    Trial {
        /// The matches in each comparison
        #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..=1_000_000))]
        matches: u32,
        /// The seed of everything random. No seed gives a match that breeding played
        #[arg(long, value_name = "S", default_value_t = 1)]
        seed: u64,
        /// A roster from `breed`, in place of the game's own
        #[arg(long, value_name = "FILE")]
        roster: Option<PathBuf>,
        /// The rules.
        #[command(flatten)]
        rules: Rules,
    },
}

/// Changes to the rules.
#[derive(Debug, clap::Args)]
pub struct Rules {
    /// Change a key of the game's settings file; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A folder whose files replace the embedded ones
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
}

impl Rules {
    fn ring(self) -> Result<Ring> {
        Ring::new(&Options { set: self.set, assets: self.assets, ..Options::default() })
    }
}

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Checkpoint {
    V1(Progress),
    /// The same fields, with each `f64` as a string.
    V2(Progress),
}

#[derive(Serialize, Deserialize)]
struct Progress {
    rules: String,
    finished: bool,
    #[serde(with = "ai_genetic::exact")]
    breeding: Breeding,
}

/// Carries out a command.
pub fn run(command: Command) -> Result<()> {
    let report = match command {
        Command::Breed { out, generations, goal, plan, rules } => {
            ensure!((0.0..=1.0).contains(&goal), "--goal is {goal}, but must be from 0 to 1");
            breed(&rules.ring()?, plan, generations as usize, goal, &out)?
        }
        Command::Trial { matches, seed, roster, rules } => {
            let mut ring = rules.ring()?;
            if let Some(path) = roster {
                ring.kit.roster = Roster::read(&TextFile::read(&path)?, &ring.kit.default)?;
            }
            let mut report = Trial::run(&ring, matches, seed)?.to_json();
            (report["matches"], report["seed"]) = (matches.into(), seed.into());
            report
        }
    };
    Ok(writeln!(std::io::stdout(), "{report}")?)
}

fn breed(ring: &Ring, plan: Plan, generations: usize, goal: f64, out: &Path) -> Result<Value> {
    ensure!(!out.is_dir(), "--out: {} is a folder", out.display());
    let [plot, checkpoint] = ["svg", "checkpoint"].map(|ending| {
        let mut path = out.as_os_str().to_owned();
        path.push(format!(".{ending}"));
        PathBuf::from(path)
    });
    let rules = serde_json::to_vec(&(&ring.settings, &ring.kit.default))?;
    let rules = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&rules));
    let resumed = resume(&checkpoint, &rules, &plan, generations).with_context(|| {
        format!("cannot go on from {}; remove it, or give another --out", checkpoint.display())
    })?;
    let mut breeding = resumed.map_or_else(|| Breeding::new(plan, ring), Ok)?;
    let keep = |breeding: &Breeding, finished| {
        let state = Progress { rules: rules.clone(), finished, breeding: breeding.clone() };
        write_atomically(&checkpoint, &serde_json::to_vec(&Checkpoint::V2(state))?)?;
        write_atomically(&plot, breeding.chart().to_svg()?.as_bytes())
    };
    keep(&breeding, false)?;
    while breeding.generations() < generations
        && (breeding.generations() == 0 || breeding.fitness().any(|fitness| fitness < goal))
    {
        breeding.advance(ring)?;
        keep(&breeding, false)?;
        let fitness: Vec<String> = breeding.fitness().map(|one| format!("{one:.3}")).collect();
        eprintln!("generation {} of {generations}: {}", breeding.generations(), fitness.join(" "));
    }
    let roster = breeding.roster(ring)?;
    write_atomically(out, roster.to_toml()?.as_bytes())?;
    keep(&breeding, true)?;
    let styles = roster.opponents.iter().map(|one| json!({ "name": one.name, "style": one.style }));
    Ok(json!({
        "generations": breeding.generations(),
        "fitness": Vec::from_iter(breeding.fitness()),
        "opponents": Vec::from_iter(styles),
    }))
}

/// The breeding in a checkpoint, if it is this one. Another is an error, unless it was finished.
fn resume(path: &Path, own_rules: &str, plan: &Plan, most: usize) -> Result<Option<Breeding>> {
    if !path.exists() {
        return Ok(None);
    }
    // Version 1 has bare numbers, whose last bit serde_json may misread.
    let json = ai_genetic::exact::quote_floats(&TextFile::read(path)?.text);
    let (Checkpoint::V1(progress) | Checkpoint::V2(progress)) =
        serde_json::from_str(&json).context("it is damaged")?;
    let Progress { rules, finished, breeding } = progress;
    let same = rules == own_rules && breeding.plan == *plan && breeding.generations() <= most;
    ensure!(same || finished, "it is of an unfinished run with other arguments");
    if same {
        eprintln!("going on from generation {}", breeding.generations());
    }
    Ok(same.then_some(breeding))
}
