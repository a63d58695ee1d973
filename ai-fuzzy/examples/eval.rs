//! Evaluates a rule file on a table of inputs, or with no table checks and summarises it.
#![allow(clippy::disallowed_methods, reason = "this program reports how long it took")]

use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use ai_fuzzy::{Engine, InputId, OutputId};
use anyhow::{Context, Result, bail, ensure};
use clap::Parser;

/// Evaluates a rule file on a table of inputs, or with no table checks and summarises it.
#[derive(Parser)]
struct Arguments {
    /// A `.fll`, `.fis` or `.fcl` file.
    engine: PathBuf,
    /// A table whose header names the inputs. Other columns are ignored, and columns are separated
    /// by spaces, tabs, commas or semicolons.
    table: Option<PathBuf>,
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

fn read(path: &Path) -> Result<(String, String)> {
    let name = path.display().to_string();
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
    Ok((name, text))
}

fn run(arguments: &Arguments) -> Result<()> {
    let (name, text) = read(&arguments.engine)?;
    let engine = Engine::read(&name, &text)?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    match &arguments.table {
        Some(path) => {
            let (name, text) = read(path)?;
            evaluate(&engine, &read_table(&engine, &name, &text)?, &mut out)
        }
        None => summarise(&engine, &mut out),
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
    findings.iter().try_for_each(|finding| writeln!(out, "note: {finding}"))?;
    if findings.is_empty() {
        writeln!(out, "no gaps, and every rule can fire")?;
    }
    Ok(out.flush()?)
}

/// Each row's inputs, in the engine's order.
fn read_table(engine: &Engine, file: &str, text: &str) -> Result<Vec<Vec<f32>>> {
    let lines =
        text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).zip(1..);
    let mut lines = lines.filter(|(line, _)| line.contains(|c: char| c.is_alphanumeric()));
    let (header, _): (&str, usize) = lines.next().with_context(|| format!("{file} is empty"))?;
    let separator = [';', ','].into_iter().find(|&mark| header.contains(mark));
    // Tabs separate only where they must: for names with spaces, or cells that are empty.
    let tabbed = header
        .split('\t')
        .any(|name| name.trim().contains(' ') && engine.input(name.trim()).is_ok())
        || header.contains('\t') && !header.contains(' ');
    let separator = separator.or(tabbed.then_some('\t'));
    let cells = |line: &str| -> Result<Vec<String>> {
        let Some(mark) = separator else {
            return Ok(line.split_whitespace().map(String::from).collect());
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(mark as u8)
            .has_headers(false)
            .trim(csv::Trim::All)
            .from_reader(line.as_bytes());
        Ok(reader.deserialize().next().transpose()?.unwrap_or_default())
    };
    let names = cells(header.trim_start_matches(['#', '@']))?;
    let columns = engine.inputs().zip(&engine.model().inputs).map(|(input, variable)| {
        match (0..names.len())
            .filter(|&at| engine.input(&names[at]) == Ok(input))
            .collect::<Vec<_>>()[..]
        {
            [column] => Ok((input, column)),
            [] => bail!("{file}: the first line has no column for the input `{}`", variable.name),
            _ => bail!(
                "{file}: the first line has several columns for the input `{}`",
                variable.name
            ),
        }
    });
    let (columns, mut evaluator) = (columns.collect::<Result<Vec<_>>>()?, engine.evaluator());
    let mut row = |line: &str| -> Result<Vec<f32>> {
        let cells = cells(line)?;
        let fits = cells.iter().skip(names.len()).all(String::is_empty);
        ensure!(
            fits,
            "this row has {} values, but the header has {} names",
            cells.len(),
            names.len()
        );
        let values = columns.iter().map(|&(input, column)| {
            let cell = cells
                .get(column)
                .with_context(|| format!("this row has no `{}`", names[column]))?;
            let value = cell
                .parse()
                .with_context(|| format!("`{}` cannot be `{cell:.40}`", names[column]))?;
            Ok(evaluator.set(input, value).map(|()| value)?)
        });
        values.collect()
    };
    let rows = lines.filter(|(line, _)| !line.trim_start().starts_with("# "));
    rows.map(|(line, number)| row(line).with_context(|| format!("{file}:{number}"))).collect()
}

fn evaluate(engine: &Engine, rows: &[Vec<f32>], out: &mut impl Write) -> Result<()> {
    let (inputs, outputs): (Vec<InputId>, Vec<OutputId>) =
        (engine.inputs().collect(), engine.outputs().collect());
    let mut results = Vec::with_capacity(rows.len() * outputs.len());
    // Short tables are run again, from a fresh start each time, until the clock has enough to go on.
    let (started, mut best) = (Instant::now(), f64::INFINITY);
    while best.is_infinite() || started.elapsed().as_millis() < 20 {
        let (mut evaluator, pass) = (engine.evaluator(), Instant::now());
        results.clear();
        for row in black_box(rows) {
            inputs.iter().zip(row).try_for_each(|(&input, &value)| evaluator.set(input, value))?;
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
