//! Checks what the three AIs must achieve, over many games. Give a number of runs for finer figures.

use anthill::experiment::{Experiment, Question};
use anyhow::{Result, ensure};
use serde_json::Value;

fn main() -> Result<()> {
    let runs: u32 = std::env::args().nth(1).map_or(Ok(20), |runs| runs.parse())?;
    let folder = tempfile::tempdir()?;
    let duel = Experiment {
        equal_starts: true,
        ..Experiment::new(Question::Deathmatch, runs, folder.path())
    };
    let gather = Experiment::new(Question::Gather, runs.div_ceil(10), folder.path()).run()?;
    let mirror =
        Experiment { self_play: true, runs: Some(runs.div_ceil(2)), ..duel.clone() }.run()?;
    let duel = duel.run()?;

    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    let mut missed = 0;
    let mut check = |name: &str, value: f64, least: f64, most: f64| {
        let met = (least..=most).contains(&value);
        println!(
            "{name}: {value:.3}, wanted from {least:.3} to {most:.3}{}",
            if met { "" } else { "  MISSED" }
        );
        missed += u32::from(!met);
    };
    for (ai, least) in [("cooperative", 0.05), ("advanced", 0.2)] {
        let saved = 1.0 - number(&gather["seconds"][ai]) / number(&gather["seconds"]["basic"]);
        check(&format!("gathering time that {ai} saves"), saved, least, 1.0);
    }
    let wins = [
        ("cooperative_vs_basic", 0.55),
        ("advanced_vs_basic", 0.65),
        ("advanced_vs_cooperative", 0.55),
    ];
    for (pair, least) in wins {
        check(pair, number(&duel["win_rate"][pair]), least, 1.0);
        check("  draws", number(&duel["draw_rate"][pair]), 0.0, 0.1);
    }
    // Three standard errors of a fair coin.
    let chance = 1.5 / (number(&mirror["games"]) / 3.0).sqrt();
    for pair in ["basic_vs_basic", "cooperative_vs_cooperative", "advanced_vs_advanced"] {
        check(pair, number(&mirror["win_rate"][pair]), 0.5 - chance, 0.5 + chance);
        check("  draws", number(&mirror["draw_rate"][pair]), 0.0, 0.1);
    }
    let total = |pointer: &str| {
        [&gather, &duel, &mirror]
            .iter()
            .map(|all| all.pointer(pointer).map_or(f64::NAN, number))
            .sum()
    };
    for fault in ["inside_obstacle", "too_fast", "unaccounted"] {
        check(fault, total(&format!("/violations/{fault}")), 0.0, 0.0);
    }
    check("games with script errors", total("/games_with_script_errors"), 0.0, 0.0);
    ensure!(missed == 0, "{missed} targets were missed");
    Ok(())
}
