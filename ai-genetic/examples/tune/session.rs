//! One run: start or resume, evaluate, save, and print the winner.
#![allow(clippy::disallowed_methods, reason = "the clock decides only when to save and to report")]

use std::io::Write;
use std::time::{Duration, Instant};

use ai_genetic::{Algorithm, Candidate, Cmaes, Error, Ga, Reals, Search, Settings, Stop};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::arguments::{Algo, Arguments};
use crate::checkpoint;

/// Takes a candidate's id and its score.
pub type Tell<'a> = &'a mut dyn FnMut(u64, f64) -> Result<()>;

/// Whatever gives scores.
pub trait Evaluator {
    /// Tells the score of every candidate, in any order, or fails.
    fn evaluate(&mut self, candidates: &[Candidate<Vec<f64>>], tell: Tell<'_>) -> Result<()>;
}

/// What is printed.
#[derive(Serialize)]
struct Report<'a> {
    genome: &'a [f64],
    fitness: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<f64>,
}

pub fn run(arguments: &Arguments, evaluator: &mut impl Evaluator) -> Result<()> {
    let Arguments { dims, min, max, .. } = *arguments;
    ensure!(min < max, "--min must be below --max");
    let space = Reals::new(dims, min..=max).context("cannot use --dims, --min and --max")?;
    match arguments.algo {
        Algo::Ga => tune(Ga::new(space), arguments, evaluator),
        Algo::Cmaes => tune(Cmaes::new(space), arguments, evaluator),
    }
}

fn tune<A>(algorithm: A, arguments: &Arguments, evaluator: &mut impl Evaluator) -> Result<()>
where
    A: Algorithm<Space = Reals, Score = f64> + Serialize + DeserializeOwned,
{
    let Arguments { seed, noisy, evals, .. } = *arguments;
    let stop = Stop::after(evals);
    let mut search = match checkpoint::load::<Search<A>>(arguments)? {
        Some(mut search) => {
            search
                .set_stop(stop)
                .context("--evals is too low for what the checkpoint has spent")?;
            eprintln!("resuming after {} evaluations", search.evaluations());
            search
        }
        None => Search::new(
            algorithm,
            Settings { seed, noisy, stop, history: false, ..Settings::default() },
        )?,
    };
    if !search.is_done() {
        // A file that cannot be written is found out before any work is done.
        checkpoint::save(arguments, &search)?;
        let outcome = work(&mut search, arguments, evaluator);
        let saved = checkpoint::save(arguments, &search);
        let told = search.evaluations();
        outcome.with_context(|| match arguments.checkpoint.as_ref().filter(|_| saved.is_ok()) {
            Some(path) => format!("stopped after {told} evaluations, saved in {}", path.display()),
            None => format!("stopped after {told} evaluations"),
        })?;
        // The winner is worth printing even if the last save failed.
        return print(&search).and(saved);
    }
    print(&search)
}

fn print<A: Algorithm<Space = Reals>>(search: &Search<A>) -> Result<()> {
    let best = search.best().ok_or(Error::NoScore)?;
    if best.failed > 0 {
        eprintln!(
            "warning: {} of the winner's trials failed, and are not in its mean",
            best.failed
        );
    }
    let error = search.settings().noisy.then_some(best.error);
    let report =
        serde_json::to_string(&Report { genome: best.genome, fitness: best.score, error })?;
    Ok(writeln!(std::io::stdout(), "{report}")?)
}

/// Evaluates to the end. It saves after a score if the last save is a second old, so a slow program
/// loses nothing to a kill, and a fast one a second's work.
fn work<A>(
    search: &mut Search<A>,
    arguments: &Arguments,
    evaluator: &mut impl Evaluator,
) -> Result<()>
where
    A: Algorithm<Space = Reals, Score = f64> + Serialize,
{
    let style = ProgressStyle::with_template("{bar:20} {pos}/{len}, {eta} left; {wide_msg}")?;
    let bar =
        ProgressBar::new(arguments.evals).with_style(style).with_position(search.evaluations());
    let (mut saved, mut tenths) = (Instant::now(), 0);
    while !search.is_done() {
        evaluator.evaluate(&search.ask(), &mut |id, score| {
            search.tell(id, score)?;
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
