//! Every row of the fuzzy engines' tables, and every rule file.

use std::path::{Path, PathBuf};

use ai_fuzzy::{Defuzzifier, Engine};
use anyhow::{Result, bail, ensure};
use benches::fuzzy::FuzzyCase;

fn files_under(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files_under(&path, extension)?);
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    Ok(found)
}

pub fn tables(data: &Path) -> Result<usize> {
    let folder = data.join("fuzzy");
    let mut pairs: Vec<_> = files_under(&folder, "fld")?
        .into_iter()
        .map(|rows| (rows.with_extension("fll"), rows))
        .collect();
    ensure!(pairs.len() == 28, "there are {} tables, not 28", pairs.len());
    pairs.push((folder.join("fcl/tipper.fcl"), folder.join("fcl/tipper.txt")));
    crate::each(&pairs, |(engine, rows)| {
        let case = FuzzyCase::load(engine, rows)?;
        let (mut call, mut results) = (case.caller(), Vec::new());
        for row in &case.rows {
            call(row, &mut results)?;
            for (output, (&ours, &theirs)) in
                results.iter().zip(&row[row.len() - results.len()..]).enumerate()
            {
                let near = |value: f32| {
                    // A table has infinity where a Tsukamoto sigmoid is at full strength. We, like
                    // fuzzylite 6, take the end of the range there, and give a value near it.
                    let [low, high] = case.engine.model().outputs[output].variable.range;
                    if theirs.is_infinite() {
                        return (value - theirs.clamp(low, high)).abs() <= 0.01 * (high - low);
                    }
                    f64::from(value - theirs).abs() <= case.tolerance(output)
                };
                let agree = ours.map_or(theirs.is_nan(), near)
                    || first_plateau(&case, row, output)?.is_some_and(near);
                ensure!(agree, "{}: output {output} of {row:?} is {ours:?}", engine.display());
            }
        }
        Ok(case.rows.len())
    })
}

/// fuzzylite's mean of maximum takes only the first of two equal plateaus. This is the middle of the
/// first, if there are two.
fn first_plateau(case: &FuzzyCase, row: &[f32], output: usize) -> Result<Option<f32>> {
    let own = &case.engine.model().outputs[output];
    let mut evaluator = case.engine.evaluator();
    case.engine.inputs().zip(row).try_for_each(|(input, &value)| evaluator.set(input, value))?;
    let (why, [low, high]) = (evaluator.explain(), own.variable.range);
    let samples: Vec<(f32, f64)> = (0..=8000)
        .map(|i| low + (high - low) * i as f32 / 8000.0)
        .map(|x| (x, why.height(output, x.into())))
        .collect();
    let top = samples.iter().fold(0.0, |top, sample| sample.1.max(top)) - 1e-6;
    let plateaus: Vec<_> =
        samples.chunk_by(|a, b| (a.1 > top) == (b.1 > top)).filter(|run| run[0].1 > top).collect();
    let tied = own.defuzzifier == Defuzzifier::MeanOfMaximum && plateaus.len() > 1;
    Ok(tied.then(|| plateaus[0][0].0.midpoint(plateaus[0][plateaus[0].len() - 1].0)))
}

pub fn files(data: &Path) -> Result<usize> {
    let folder = data.join("fuzzy");
    let paths =
        [files_under(&folder, "fis")?, files_under(&folder, "fcl")?, files_under(&folder, "fll")?]
            .concat();
    for path in &paths {
        let (file, text) = benches::read(path)?;
        match (Engine::read(&file, &text), path.ends_with("container_crane.fcl")) {
            (Ok(engine), false) => ensure!(
                Engine::from_fll(&file, &engine.to_fll())?.to_fll() == engine.to_fll(),
                "{file} changes when rewritten"
            ),
            (Err(error), true)
                if text
                    .lines()
                    .nth(error.line - 1)
                    .is_some_and(|line| line.contains("power IS pos_big")) => {}
            (Err(error), _) => bail!(error),
            (Ok(_), true) => bail!("{file} names an undefined term, but was not refused"),
        }
    }
    let mut call =
        FuzzyCase::load(&folder.join("fis/tipper.fis"), &folder.join("fcl/tipper.txt"))?.caller();
    for (inputs, exact) in [([2.0, 1.0], 7.01506), ([4.0, 5.0], 14.45301), ([7.0, 8.0], 20.34448)] {
        let mut tip = Vec::new();
        call(&inputs, &mut tip)?;
        ensure!(
            tip[0].is_some_and(|tip| (tip - exact).abs() < 1e-5),
            "the tip for {inputs:?} is {tip:?}, not {exact}"
        );
    }
    Ok(paths.len() + 3)
}
