//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Algo {
    /// A genetic algorithm: for many false optima, and genes that act more or less alone.
    Ga,
    /// CMA-ES with restarts: for genes that interact, and for small budgets.
    Cmaes,
}

/// Minimises any program.
///
/// COMMAND starts once and stays running. For each genome it reads a line of numbers, and writes and
/// flushes a line with one number, or `nan` if that evaluation failed.
#[derive(Clone, Debug, Parser)]
pub struct Arguments {
    /// How to search.
    #[arg(long)]
    pub algo: Algo,
    /// How many numbers make a genome.
    #[arg(long, value_name = "N")]
    pub dims: usize,
    /// The lowest value of each.
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    pub min: f64,
    /// The highest value of each.
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    pub max: f64,
    /// The budget, counting repeats and all that a checkpoint has spent.
    #[arg(long, value_name = "N")]
    pub evals: u64,
    /// The seed of everything random.
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// One genome can get different answers. The fitness printed is then a mean of fresh trials.
    #[arg(long)]
    pub noisy: bool,
    /// Begin each line with a 32-bit trial seed, shared by the genomes that are compared.
    #[arg(long)]
    pub trial_seed: bool,
    /// Save progress here, and resume from it if it exists.
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The program and its arguments.
    #[arg(last = true, required = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

impl Arguments {
    /// The options that a checkpoint must share with a run that resumes it.
    pub fn problem(&self) -> String {
        let Self { algo, dims, min, max, seed, .. } = self;
        let flags = [(self.noisy, " --noisy"), (self.trial_seed, " --trial-seed")];
        let flags = String::from_iter(flags.map(|(given, flag)| if given { flag } else { "" }));
        format!("--algo {algo:?} --dims {dims} --min {min} --max {max} --seed {seed}{flags}")
            .to_lowercase()
    }

    /// The command, for messages.
    pub fn command_line(&self) -> String {
        self.command.join(" ".as_ref()).to_string_lossy().into_owned()
    }
}
