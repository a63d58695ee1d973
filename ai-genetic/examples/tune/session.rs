//! One run: start or resume, evaluate, save, and print the result.
#![allow(clippy::disallowed_methods, reason = "the clock decides only when to save and to report")]

use std::io::Write;
use std::time::{Duration, Instant};

use ai_genetic::{Cmaes, Ga, Nsga2, Reals, Search, Settings, Stop};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arguments::{Algo, Arguments};
use crate::report::{Printable, Tunable};
use crate::{checkpoint, space_file};

/// A candidate's id, and the line that the program gets for it.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub id: u64,
    pub line: String,
}

/// Takes a candidate's id and the numbers of its answer.
pub type Tell<'a> = &'a mut dyn FnMut(u64, &[f64]) -> Result<()>;

/// Whatever gives scores.
pub trait Evaluator {
    /// Tells the answer to every question, in any order, or fails.
    fn evaluate(&mut self, questions: &[Question], tell: Tell<'_>) -> Result<()>;
}

pub fn run(arguments: &Arguments, evaluator: &mut dyn Evaluator) -> Result<()> {
    arguments.check()?;
    if let Some(path) = &arguments.space {
        return search_in(space_file::read(path)?, arguments, evaluator);
    }
    let ((dims, min), max) =
        arguments.dims.zip(arguments.min).zip(arguments.max).context("there are no genes")?;
    ensure!(min < max, "--min must be below --max");
    let space = Reals::new(dims, min..=max).context("cannot use --dims, --min and --max")?;
    search_in(space, arguments, evaluator)
}

fn search_in<S>(space: S, arguments: &Arguments, evaluator: &mut dyn Evaluator) -> Result<()>
where
    S: Printable + PartialEq + Serialize + DeserializeOwned,
{
    match arguments.algo {
        Algo::Ga => tune(Ga::new(space), arguments, evaluator),
        Algo::Cmaes => tune(Cmaes::new(space), arguments, evaluator),
        Algo::Diagonal => tune(Cmaes::new(space).diagonal(), arguments, evaluator),
        Algo::Nsga2 => {
            let directions = arguments.objectives.iter().map(|objective| objective.direction);
            tune(Nsga2::new(space, directions), arguments, evaluator)
        }
    }
}

fn tune<A>(algorithm: A, arguments: &Arguments, evaluator: &mut dyn Evaluator) -> Result<()>
where
    A: Tunable<Space: PartialEq> + Serialize + DeserializeOwned,
{
    let Arguments { seed, noisy, evals, .. } = *arguments;
    let stop = Stop::after(evals);
    let mut search = match checkpoint::load::<Search<A>>(arguments)? {
        Some(mut search) => {
            if let Some(path) = &arguments.space {
                let same = search.algorithm().space() == algorithm.space();
                ensure!(same, "the checkpoint has other genes than {} has now", path.display());
            }
            search
                .set_stop(stop)
                .context("--evals is too low for what the checkpoint has spent")?;
            eprintln!("resuming after {} evaluations", search.evaluations());
            search
        }
        None => {
            let direction = arguments.objectives[0].direction;
            let settings = Settings { direction, seed, noisy, stop, trials: None, history: false };
            Search::new(algorithm, settings)?
        }
    };
    let mut saved = Ok(());
    if !search.is_done() {
        // A file that cannot be written is found out before any work is done.
        checkpoint::save(arguments, &search)?;
        let outcome = work(&mut search, arguments, evaluator);
        saved = checkpoint::save(arguments, &search);
        let told = search.evaluations();
        outcome.with_context(|| match arguments.checkpoint.as_ref().filter(|_| saved.is_ok()) {
            Some(path) => format!("stopped after {told} evaluations, saved in {}", path.display()),
            None => format!("stopped after {told} evaluations"),
        })?;
    }
    // The result is worth printing even if the last save failed.
    writeln!(std::io::stdout(), "{}", A::report(&search, arguments)?)?;
    saved
}

fn questions<A: Tunable>(search: &Search<A>, arguments: &Arguments) -> Vec<Question> {
    let questions = search.ask().into_iter().map(|candidate| {
        let mut words = search.algorithm().space().words(&candidate.genome);
        if arguments.trial_seed {
            words.insert(0, (candidate.seed as u32).to_string());
        }
        Question { id: candidate.id, line: words.join(" ") + "\n" }
    });
    questions.collect()
}

/// Evaluates to the end. It saves after a score if the last save is a second old, so a slow program
/// loses nothing to a kill, and a fast one a second's work.
fn work<A: Tunable + Serialize>(
    search: &mut Search<A>,
    arguments: &Arguments,
    evaluator: &mut dyn Evaluator,
) -> Result<()> {
    let style = ProgressStyle::with_template("{bar:20} {pos}/{len}, {eta} left; {wide_msg}")?;
    let bar =
        ProgressBar::new(arguments.evals).with_style(style).with_position(search.evaluations());
    let mut saved = Instant::now();
    let mut tenths = 0;
    while !search.is_done() {
        evaluator.evaluate(&questions(search, arguments), &mut |id, numbers| {
            search.tell(id, A::score(numbers, arguments))?;
            bar.inc(1);
            if saved.elapsed() >= Duration::from_secs(1) {
                checkpoint::save(arguments, search)?;
                saved = Instant::now();
            }
            Ok(())
        })?;
        let latest = search.statistics().last().map_or(String::new(), ToString::to_string);
        // A log gets a line for each tenth of the budget in place of the bar.
        let tenth = u128::from(search.evaluations()) * 10 / u128::from(arguments.evals);
        if bar.is_hidden() && tenth > std::mem::replace(&mut tenths, tenth) {
            eprintln!("{}/{} {latest}", search.evaluations(), arguments.evals);
        }
        bar.set_message(latest);
    }
    Ok(())
}
