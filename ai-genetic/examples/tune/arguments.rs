//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use ai_genetic::Direction;
use anyhow::{Result, bail, ensure};
use clap::{Parser, ValueEnum, value_parser};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Algo {
    /// A genetic algorithm: for many local optima, and genes that are mostly independent.
    Ga,
    /// CMA-ES with restarts: for genes that interact, and for small budgets.
    Cmaes,
    /// CMA-ES that learns only each gene's scale: for hundreds of genes.
    Diagonal,
    /// NSGA-II: for several objectives, or constraints. It prints the Pareto front.
    Nsga2,
}

/// One of the numbers that the program answers with.
#[derive(Clone, Debug)]
pub struct Objective {
    pub name: String,
    pub direction: Direction,
}

const DEFAULT_OBJECTIVE: &str = "fitness:min";

impl Objective {
    fn parse(text: &str) -> Result<Self> {
        let (name, direction) = text.rsplit_once(':').unwrap_or((text, "min"));
        let direction = match direction.trim().to_lowercase().as_str() {
            "min" => Direction::Minimise,
            "max" => Direction::Maximise,
            _ => bail!("write NAME:min or NAME:max"),
        };
        ensure!(!name.trim().is_empty(), "it needs a name");
        Ok(Self { name: name.trim().into(), direction })
    }
}

/// Tunes the parameters of any program.
///
/// COMMAND starts once and stays running. For each genome it reads a line with the genes, and
/// writes and flushes a line with a number for each objective and constraint, or `nan` if that evaluation failed.
#[derive(Clone, Debug, Parser)]
pub struct Arguments {
    /// The algorithm.
    #[arg(long)]
    pub algo: Algo,
    /// A TOML file of named genes: real, integer or choice. It replaces --dims, --min and --max.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["dims", "min", "max"])]
    pub space: Option<PathBuf>,
    /// How many real numbers make a genome.
    #[arg(long, value_name = "N", required_unless_present = "space")]
    pub dims: Option<usize>,
    /// The lowest value of each.
    #[arg(long, value_name = "A", allow_hyphen_values = true, required_unless_present = "space")]
    pub min: Option<f64>,
    /// The highest value of each.
    #[arg(long, value_name = "B", allow_hyphen_values = true, required_unless_present = "space")]
    pub max: Option<f64>,
    /// The numbers of an answer, such as win_rate:max,minutes:min. Several need --algo nsga2.
    #[arg(long, value_name = "NAME:min|max,…", value_delimiter = ',')]
    #[arg(value_parser = Objective::parse, default_value = DEFAULT_OBJECTIVE)]
    pub objectives: Vec<Objective>,
    /// How many more numbers an answer has, each of which must be at most 0. Needs --algo nsga2.
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=64))]
    pub constraints: u16,
    /// How many copies of the program run at once. The result does not depend on it.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    pub jobs: u16,
    /// The budget of evaluations, including re-evaluations and those before a checkpoint.
    #[arg(long, value_name = "N")]
    pub evals: u64,
    /// The seed of all randomness.
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// Fitness is noisy. The printed fitness is then a mean of new trials.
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
    /// Refuses options that do not go together.
    pub fn check(&self) -> Result<()> {
        let plain = self.answer_length() == 1;
        ensure!(
            plain || matches!(self.algo, Algo::Nsga2),
            "several objectives, and constraints, need --algo nsga2"
        );
        for (index, Objective { name, .. }) in self.objectives.iter().enumerate() {
            let repeated = self.objectives[..index].iter().any(|other| other.name == *name);
            ensure!(!repeated, "--objectives has `{name}` twice");
        }
        Ok(())
    }

    /// How many numbers an answer has.
    pub fn answer_length(&self) -> usize {
        self.objectives.len() + usize::from(self.constraints)
    }

    /// The options that a checkpoint must share with a run that resumes it. Those at their defaults
    /// are left out, as they are in checkpoints from before they existed.
    pub fn problem(&self) -> String {
        let genes = match (self.dims, self.min, self.max) {
            (Some(dims), Some(min), Some(max)) => format!("--dims {dims} --min {min} --max {max}"),
            _ => "--space FILE".into(),
        };
        let objectives = self.objectives.iter().map(|Objective { name, direction }| {
            format!("{name}:{}", if *direction == Direction::Minimise { "min" } else { "max" })
        });
        let objectives = Vec::from_iter(objectives).join(",");
        let options = [
            (true, format!("--algo {:?}", self.algo).to_lowercase()),
            (true, format!("{genes} --seed {}", self.seed)),
            (self.noisy, "--noisy".into()),
            (self.trial_seed, "--trial-seed".into()),
            (objectives != DEFAULT_OBJECTIVE, format!("--objectives {objectives}")),
            (self.constraints > 0, format!("--constraints {}", self.constraints)),
        ];
        let given = options.into_iter().filter_map(|(given, text)| given.then_some(text));
        Vec::from_iter(given).join(" ")
    }

    /// The command, for messages.
    pub fn command_line(&self) -> String {
        self.command.join(" ".as_ref()).to_string_lossy().into_owned()
    }
}
