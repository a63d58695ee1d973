//! The `breed` and `trial` commands.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use runner::{Options, TextFile, write_atomically};
use serde_json::{Value, json};

use super::{Breeding, Plan, Ring, Trial, checkpoint};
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
        /// Stop sooner, once the best fifth of a generation has this fitness, from 0 to 1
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
    let [plot, saved] = ["svg", "checkpoint"].map(|ending| {
        let mut path = out.as_os_str().to_owned();
        path.push(format!(".{ending}"));
        PathBuf::from(path)
    });
    let resumed = checkpoint::read(&saved, ring, &plan, generations).with_context(|| {
        format!("cannot go on from {}; remove it, or give another --out", saved.display())
    })?;
    let (mut breeding, mut finished) = match resumed {
        Some(progress) => {
            eprintln!("going on from generation {}", progress.breeding.generations());
            (progress.breeding, progress.finished && out.exists())
        }
        None => (Breeding::new(plan, ring)?, false),
    };
    let keep = |breeding: &Breeding, finished| {
        checkpoint::write(&saved, ring, breeding, finished)?;
        write_atomically(&plot, breeding.chart().to_svg()?.as_bytes())
    };
    if !finished {
        // A file that cannot be written is found out before any work is done.
        keep(&breeding, false)?;
    }
    while breeding.generations() < generations && breeding.fitness().is_none_or(|now| now < goal) {
        breeding.advance(ring)?;
        finished = false;
        keep(&breeding, false)?;
        eprintln!(
            "generation {} of {generations}: fitness {:.3}, {} styles",
            breeding.generations(),
            breeding.fitness().unwrap_or_default(),
            breeding.styles()
        );
    }
    let roster = if finished {
        eprintln!("{} is up to date", out.display());
        Roster::read(&TextFile::read(out)?, &ring.kit.default)?
    } else {
        let roster = breeding.roster(ring)?;
        write_atomically(out, roster.to_toml()?.as_bytes())?;
        keep(&breeding, true)?;
        roster
    };
    let styles = roster.opponents.iter().map(|one| json!({ "name": one.name, "style": one.style }));
    Ok(json!({
        "generations": breeding.generations(),
        "fitness": Vec::from_iter(breeding.fitness()),
        "opponents": Vec::from_iter(styles),
    }))
}
