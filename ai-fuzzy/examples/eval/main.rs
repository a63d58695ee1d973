//! Evaluates a rule file on a table of inputs, or with no table checks and summarises it.
#![allow(clippy::disallowed_methods, reason = "this program reports how long it took")]

mod table;

use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use ai_fuzzy::{Engine, Finding, InputId, OutputId};
use anyhow::{Context, Result};
use clap::Parser;

/// Evaluates a rule file on a table of inputs, or with no table checks and summarises it.
#[derive(Parser)]
struct Arguments {
    /// A `.fll`, `.fis` or `.fcl` file.
    engine: PathBuf,
    /// A table whose header names the inputs. Other columns are ignored, and columns are separated
    /// by spaces, tabs, commas or semicolons.
    table: Option<PathBuf>,
    /// The function block of an FCL file to use, in place of the first.
    #[arg(long, value_name = "NAME")]
    block: Option<String>,
    /// Prints the engine as FLL, and fails if fuzzylite cannot express it.
    #[arg(long, conflicts_with = "table")]
    to_fll: bool,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// A file's name and bytes.
fn read(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
    Ok((name, bytes))
}

fn run(arguments: &Arguments) -> Result<()> {
    let (name, bytes) = read(&arguments.engine)?;
    let engines = Engine::read_all(&name, &bytes)?;
    let names: Vec<&str> = engines.iter().map(|engine| engine.model().name.as_str()).collect();
    let wanted = arguments.block.as_deref().unwrap_or(names[0]);
    let index = names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let engine = &engines[index
        .with_context(|| format!("{name} has no block `{wanted}`, only {}", names.join(", ")))?];
    let mut out = BufWriter::new(std::io::stdout().lock());
    match &arguments.table {
        Some(path) => {
            for finding in engine
                .check(&mut 0)
                .iter()
                .filter(|finding| matches!(finding, Finding::Ambiguous { .. }))
            {
                eprintln!("note: {finding}");
            }
            let (name, bytes) = read(path)?;
            evaluate(engine, &table::read(engine, &name, &bytes)?, &mut out)
        }
        None if arguments.to_fll => {
            Ok(write!(out, "{}", engine.try_to_fll()?).and_then(|()| out.flush())?)
        }
        None => summarise(engine, &mut out),
    }
}

fn summarise(engine: &Engine, out: &mut impl Write) -> Result<()> {
    let model = engine.model();
    writeln!(
        out,
        "{}: {} rules",
        model.name,
        model.blocks.iter().map(|block| block.rules.len()).sum::<usize>()
    )?;
    let inputs = model.inputs.iter().map(|input| ("input".to_owned(), input));
    let outputs = model
        .outputs
        .iter()
        .map(|output| (format!("output by {:?}", output.defuzzifier), &output.variable));
    for (kind, variable) in inputs.chain(outputs) {
        let ([low, high], sets) =
            (variable.range, variable.sets.iter().map(|set| set.name.as_str()));
        writeln!(
            out,
            "  {}: {kind}, {low} to {high}: {}",
            variable.name,
            sets.collect::<Vec<_>>().join(", ")
        )?;
    }
    let findings = engine.check(&mut 5_000_000);
    for finding in &findings {
        writeln!(out, "note: {finding}")?;
    }
    if findings.is_empty() {
        writeln!(out, "no gaps, and every rule can fire")?;
    }
    Ok(out.flush()?)
}

fn evaluate(engine: &Engine, rows: &[Vec<f32>], out: &mut impl Write) -> Result<()> {
    let inputs: Vec<InputId> = engine.inputs().collect();
    let outputs: Vec<OutputId> = engine.outputs().collect();
    let mut results = Vec::with_capacity(rows.len() * outputs.len());
    // Short tables are run again, from a fresh start each time, until the timing is reliable.
    let started = Instant::now();
    let mut best = f64::INFINITY;
    while best.is_infinite() || started.elapsed().as_millis() < 20 {
        let mut evaluator = engine.evaluator();
        let pass = Instant::now();
        results.clear();
        for row in black_box(rows) {
            for (&input, &value) in inputs.iter().zip(row) {
                evaluator.set(input, value)?;
            }
            evaluator.evaluate();
            results.extend(outputs.iter().map(|&output| evaluator.get(output)));
        }
        best = best.min(pass.elapsed().as_secs_f64());
    }

    let model = engine.model();
    let variables = model.inputs.iter().chain(model.outputs.iter().map(|output| &output.variable));
    writeln!(
        out,
        "{}",
        variables.map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(" ")
    )?;
    for (row, results) in rows.iter().zip(results.chunks(outputs.len())) {
        let results =
            results.iter().map(|value| value.map_or("nan".into(), |value| value.to_string()));
        writeln!(
            out,
            "{}",
            row.iter().map(f32::to_string).chain(results).collect::<Vec<_>>().join(" ")
        )?;
    }
    out.flush()?;
    eprintln!("ns_per_eval={:.1}", best * 1e9 / rows.len().max(1) as f64);
    Ok(())
}
