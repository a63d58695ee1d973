//! Holds the default GA and CMA-ES to their share of the targets of the BBOB suite, whose 24
//! functions come from PyPI's `ioh`, in `$PYTHON` or else `python3`.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, ExitCode, Stdio};

use ai_genetic::{Algorithm, Cmaes, Ga, Reals, Search};
use anyhow::{Context, Result, ensure};
use benches::genetic::{budget, median};

const FUNCTIONS: u32 = 24;
const GENES: usize = 10;
const EVALUATIONS: u64 = 10_000;
/// The targets run from 1e2 to 1e-8 above the optimum, five to a decade.
const TARGETS: u32 = 51;

/// The Python process.
struct Suite {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Suite {
    /// How far each genome is above the optimum.
    fn evaluate(
        &mut self,
        function: u32,
        instance: u64,
        genomes: &[&Vec<f64>],
    ) -> Result<Vec<f64>> {
        let question = serde_json::to_string(&(function, instance, genomes))? + "\n";
        let mut answer = String::new();
        let exchange = self.input.write_all(question.as_bytes());
        let read = exchange.and_then(|()| self.output.read_line(&mut answer));
        ensure!(
            read.is_ok_and(|bytes| bytes > 0),
            "Python ended; it needs `pip install ioh==0.4.2`"
        );
        let gaps: Vec<f64> = serde_json::from_str(&answer)?;
        ensure!(gaps.len() == genomes.len(), "Python did not score every genome");
        Ok(gaps)
    }

    /// The share of all the targets that are reached with one seed, which also picks the instance.
    fn share<A>(&mut self, make: fn(Reals) -> A, seed: u64) -> Result<f64>
    where
        A: Algorithm<Space = Reals, Score = f64>,
    {
        let mut reached = 0;
        for function in 1..=FUNCTIONS {
            let mut settings = budget(EVALUATIONS, seed);
            settings.stop.goal = Some(1e-9);
            let mut search = Search::new(make(Reals::new(GENES, -5.0..=5.0)?), settings)?;
            while !search.is_done() {
                let candidates = search.ask();
                let genomes = Vec::from_iter(candidates.iter().map(|candidate| &candidate.genome));
                for (candidate, gap) in
                    candidates.iter().zip(self.evaluate(function, seed, &genomes)?)
                {
                    search.tell(candidate.id, gap)?;
                }
            }
            let best = search.best().context("no score was usable")?.score;
            let targets = (0..TARGETS).map(|index| libm::exp10(2.0 - f64::from(index) / 5.0));
            reached += targets.filter(|&target| best <= target).count();
        }
        Ok(reached as f64 / f64::from(FUNCTIONS * TARGETS))
    }
}

fn report() -> Result<()> {
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into()))
        .args(["-c", include_str!("functions.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("Python is not installed")?;
    let (input, output) = python.stdin.take().zip(python.stdout.take()).context("no pipes")?;
    let mut suite = Suite { input, output: BufReader::new(output) };
    let ga = 100.0 * median(|seed| suite.share(Ga::new, seed))?;
    println!("GA      {ga:.1}% of the targets, and at least 35% are wanted");
    let cmaes = 100.0 * median(|seed| suite.share(Cmaes::new, seed))?;
    println!("CMA-ES  {cmaes:.1}% of the targets, and at least 65% are wanted");
    drop(suite);
    python.wait()?;
    ensure!(ga >= 35.0 && cmaes >= 65.0, "too few targets were reached");
    Ok(())
}

fn main() -> ExitCode {
    runner::exit(report())
}
