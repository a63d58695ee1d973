//! Alien Farm's mood file against reference values.

use std::path::Path;

use alien_farm::Colony;
use alien_farm::sim::{Circumstances, MoodRules};
use anyhow::{Result, bail, ensure};
use runner::{Assets, Simulation};

const HEADER: &str =
    "job,crowding,food,effort,age,happy,normal,sad,active,moderate,lazy,happiness,activity";

pub fn moods(data: &Path) -> Result<usize> {
    let (name, text) = benches::read(&data.join("alien-mood.csv"))?;
    let mut rules = MoodRules::read(&Assets::new(Colony::GAME.assets, None)?.get("mood.fll")?)?;
    let mut lines = text.lines();
    ensure!(lines.next() == Some(HEADER), "{name} does not begin with {HEADER}");
    let (mut answers, mut worst) = (0, 0.0f32);
    for line in lines {
        let row = line.split(',').map(str::parse).collect::<Result<Vec<f32>, _>>()?;
        let Some((&[job, crowding, food, effort, age], expected @ [_, _, _, _, _, _, _, _])) =
            row.split_first_chunk()
        else {
            bail!("{line} is not 13 numbers")
        };
        let now = Circumstances { job, crowding, food, effort, age, ..Circumstances::default() };
        let mood = rules.mood(&now);
        for (found, expected) in mood.values().iter().zip(expected) {
            ensure!((found - expected).abs() <= 1e-4, "{line} gives {mood:?}");
            (answers, worst) = (answers + 1, worst.max((found - expected).abs()));
        }
    }
    ensure!(answers > 0, "{name} has no rows");
    eprintln!("alien-mood: off by at most {worst:.1e}");
    Ok(answers)
}
