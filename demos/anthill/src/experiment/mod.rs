//! Many games with no window: the `experiment` and `report` commands, and [`Run`] for the menu.

mod deathmatch;
mod gather;
mod ledger;
mod output;
mod reasoning;
mod run;
mod trial;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use runner::{Assets, Session, within};
use serde_json::{Value, json};

pub use self::output::Findings;
use self::output::Plots;
pub use self::run::Run;
use self::trial::{Played, Trial};
use crate::Anthill;
use crate::sim::Violations;

/// The armies with which teams start.
const ARMIES: std::ops::RangeInclusive<u32> = 1..=9;

/// The commands that only this game has.
#[derive(Debug, clap::Subcommand)]
pub enum Tool {
    /// Play many games on all cores, write tables and plots, and print a summary as JSON
    Experiment(Experiment),
    /// Write the log, the history and the plots of a saved game
    Report {
        /// A save, as from `sim --save`
        save: PathBuf,
        /// Where the files go
        #[arg(long, value_name = "DIR", default_value = "anthill-results")]
        out: PathBuf,
    },
}

impl Tool {
    /// Carries the command out.
    pub fn run(self) -> Result<()> {
        match self {
            Self::Experiment(experiment) => {
                Ok(writeln!(std::io::stdout(), "{}", experiment.run()?)?)
            }
            Self::Report { save, out } => {
                let files = crate::report::files(Session::<Anthill>::load(&save)?.sim())?;
                output::write_files(&out, &files)
            }
        }
    }
}

/// What is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Question {
    /// How long one team takes to gather everything, on two maps
    Gather,
    /// How often each AI beats each other one
    Deathmatch,
    /// The plans and actions of an ant in a minute
    Reasoning,
}

impl Question {
    /// Its name in files.
    fn name(self) -> &'static str {
        match self {
            Self::Gather => "gather",
            Self::Deathmatch => "deathmatch",
            Self::Reasoning => "reasoning",
        }
    }
}

/// The arguments of `experiment`.
#[derive(Clone, Debug, clap::Args)]
pub struct Experiment {
    /// What to measure
    pub question: Question,
    /// Games for each set-up [default: 10 for gather, 50 for deathmatch, 30 for reasoning]
    #[arg(long, value_name = "N")]
    pub runs: Option<u32>,
    /// Where the files go. Games that are recorded there are not played again
    #[arg(long, value_name = "DIR", default_value = "anthill-results")]
    pub out: PathBuf,
    /// In a death match, keep to armies of equal size
    #[arg(long)]
    pub equal_starts: bool,
    /// In a death match, set each AI against itself and not against the others
    #[arg(long)]
    pub self_play: bool,
    /// The AIs to compare
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        default_value = "basic,cooperative,advanced"
    )]
    pub ais: Vec<String>,
    /// A folder with AIs or maps of your own
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    /// The seed from which each game's is drawn
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

impl Experiment {
    /// The experiment with the three AIs, as the command runs it by default.
    pub fn new(question: Question, runs: u32, out: impl Into<PathBuf>) -> Self {
        Self {
            question,
            runs: Some(runs),
            out: out.into(),
            equal_starts: false,
            self_play: false,
            ais: ["basic", "cooperative", "advanced"].map(String::from).into(),
            assets: None,
            seed: 1,
        }
    }

    /// Plays the games that are not yet recorded, writes the files, and gives the summary.
    pub fn run(mut self) -> Result<Value> {
        let trials = self.trials()?;
        let assets = Assets::new(crate::ASSETS, self.assets.as_deref())?;
        let kit = trial::Kit::load(&assets, &trials)?;
        output::make_folder(&self.out)?;
        let games = ledger::play_all(self.question.name(), &trials, &kit, &self.out)?;
        let findings = self.findings(&games)?;
        output::write_files(&self.out, &findings.files()?)?;
        Ok(findings.summary)
    }

    /// Checks the arguments, and lists the games.
    fn trials(&mut self) -> Result<Vec<Trial>> {
        ensure!(!self.ais.is_empty(), "an experiment needs at least one AI");
        self.ais.iter_mut().for_each(|name| *name = name.trim().to_lowercase());
        let twice = (1..self.ais.len()).any(|index| self.ais[..index].contains(&self.ais[index]));
        ensure!(!twice, "--ais names an AI twice; --self-play sets one against itself");
        let usual_runs = match self.question {
            Question::Gather => 10,
            Question::Deathmatch => 50,
            Question::Reasoning => 30,
        };
        let runs = self.runs.unwrap_or(usual_runs);
        within("runs", runs, 1..=10_000)?;
        match self.question {
            Question::Gather => Ok(gather::trials(self, runs)),
            Question::Deathmatch => deathmatch::trials(self, runs),
            Question::Reasoning => reasoning::trials(self, runs),
        }
    }

    fn findings(&self, games: &[Played]) -> Result<Findings> {
        let name = self.question.name();
        let mut plots = Plots::default();
        let mut summary = match self.question {
            Question::Gather => gather::summarise(self, games, &mut plots),
            Question::Deathmatch => deathmatch::summarise(self, games, &mut plots),
            Question::Reasoning => reasoning::summarise(self, games, &mut plots),
        };
        summary["experiment"] = json!(name);
        summary["games"] = json!(games.len());
        summary["violations"] = json!(games.iter().map(|game| game.violations).sum::<Violations>());
        let errors = games.iter().filter_map(|game| game.script_error.as_ref());
        summary["games_with_script_errors"] = json!(errors.clone().count());
        summary["first_script_error"] = json!(errors.take(1).next());
        Ok(Findings { name, summary, table: output::table(games)?, charts: plots.0 })
    }
}
