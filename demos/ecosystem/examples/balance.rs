//! The experiments of the README, each on seeds 1 to 20. Prints their tables, and fails if a claim
//! does not hold. Name some of `lasts`, `perception` and `overgrazing` to run only those; selection
//! is part of `lasts`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use ecosystem::Ecosystem;
use ecosystem::sim::{Brush, Command, Stats, Traits};
use runner::{Estimate, Options, Session, Simulation};

const MINUTE: u64 = 1800;
/// The minutes for which grazers are left with no predators, and after which traits are compared.
const GRAZING: u64 = 12;

fn main() -> ExitCode {
    runner::exit(experiments())
}

fn experiments() -> Result<()> {
    let named: Vec<String> = std::env::args().skip(1).collect();
    let all = ["lasts", "perception", "overgrazing"];
    ensure!(named.iter().all(|name| all.contains(&name.as_str())), "the experiments are {all:?}");
    let [lasts, perception, overgrazing] =
        all.map(|name| named.is_empty() || named.contains(&name.into()));
    let mut missed = Vec::new();
    if perception {
        missed.extend(self::perception()?);
    }
    if lasts || overgrazing {
        let unhunted = on_all_seeds("no predators", &["predators=0"], graze_and_rest)?;
        missed.extend(self::overgrazing(&unhunted));
        if lasts {
            let hunted = on_all_seeds("default", &[], |world| minutes(world, 30))?;
            missed.extend(self::lasts(&hunted).into_iter().chain(selection(&hunted, &unhunted)));
        }
    }
    ensure!(missed.is_empty(), "{}", missed.join("; "));
    Ok(())
}

/// A run's figures at the start and after each minute, or each step of some other length.
type Run = Vec<Stats>;

fn on_all_seeds(
    label: &str,
    sets: &[&str],
    run: fn(&mut Session<Ecosystem>) -> Run,
) -> Result<Vec<Run>> {
    let set: Vec<String> = sets.iter().map(|&set| set.into()).collect();
    let runs = runner::in_parallel(label, &Vec::from_iter(1..=20), |&seed| {
        let options = Options { seed: Some(seed), set: set.clone(), ..Options::default() };
        let assets = runner::Assets::new(Ecosystem::GAME.assets, None)?;
        Ok(run(&mut Session::open(&options, &assets)?))
    });
    runs.into_iter().collect()
}

fn sample(world: &mut Session<Ecosystem>, steps: u64, ticks: u64) -> Run {
    let step = |step| {
        runner::play(world, if step == 0 { 0 } else { ticks }, |_| {});
        world.sim().stats()
    };
    (0..=steps).map(step).collect()
}

fn minutes(world: &mut Session<Ecosystem>, minutes: u64) -> Run {
    sample(world, minutes, MINUTE)
}

fn graze_and_rest(world: &mut Session<Ecosystem>) -> Run {
    let mut run = minutes(world, GRAZING);
    world.tick(&[Command::Paint(Brush::Net, [0.0, 0.0].into(), 1e4)]);
    run.extend(&minutes(world, 10)[1..]);
    run
}

fn mean(runs: &[Run], figure: impl Fn(&Run) -> f64) -> Estimate {
    Estimate::of_mean(runs.iter().map(figure))
}

fn lasts(runs: &[Run]) -> Option<&'static str> {
    let counts = |stats: &Stats| [stats.plants, stats.grazers, stats.predators];
    // Nothing comes back once it has died out, so the last minute tells.
    let alive: Vec<&Run> = runs.iter().filter(|run| !counts(&run[30]).contains(&0)).collect();
    println!(
        "\nAll three species last 30 minutes on {} of 20 seeds. On those, each minute had:",
        alive.len()
    );
    for (species, name) in ["plants", "grazers", "predators"].into_iter().enumerate() {
        let mut all: Vec<usize> =
            alive.iter().copied().flatten().map(|it| counts(it)[species]).collect();
        all.sort_unstable();
        if let [least, .., most] = all[..] {
            println!("- {least} to {most} {name}, with a median of {}", all[all.len() / 2]);
        }
    }
    (alive.len() < 16).then_some("fewer than 16 worlds last")
}

fn perception() -> Result<Vec<&'static str>> {
    println!(
        "| Perception | Polarisation | Flocks | Kills | Rock contacts |\n|---|---|---|---|---|"
    );
    let row = |name: &str, set: &str| {
        let runs = on_all_seeds(name, &[set], |world| sample(world, 18, MINUTE / 6))?;
        let over_time = |figure: fn(&Stats) -> f64| {
            mean(&runs, |run| run[1..].iter().map(figure).sum::<f64>() / 18.0)
        };
        let (order, flocks) =
            (over_time(|it| it.polarisation.into()), over_time(|it| it.flocks as f64));
        let kills = mean(&runs, |run| run[18].kills_per_grazer);
        let rocks = mean(&runs, |run| run[18].rock_contacts_per_grazer);
        println!("| {name} | {order:.2} | {flocks:.1} | {kills:.3} | {rocks:.3} |");
        anyhow::Ok([order, flocks, kills, rocks].map(|estimate| estimate.mean))
    };
    let (half, usual) = (row("Halved", "perception=0.5")?, row("As it is", "perception=1")?);
    let (double, wary) =
        (row("Doubled", "perception=2")?, row("Grazers' doubled", "grazer_perception=2")?);
    let claims = [
        (half[0] < usual[0] && usual[0] < double[0], "polarisation does not rise with perception"),
        (half[1] > usual[1] && usual[1] > double[1], "flocks do not get fewer with perception"),
        (wary[2] < usual[2], "keener grazers are not killed less"),
        (wary[3] < usual[3], "keener grazers do not hit fewer rocks"),
    ];
    Ok(claims.into_iter().filter(|claim| !claim.0).map(|claim| claim.1).collect())
}

fn overgrazing(runs: &[Run]) -> Option<&'static str> {
    println!("\n| Minute | Grazers | Plant yield |\n|---|---|---|");
    let [start, grazed, _, rested] = [0, GRAZING, GRAZING + 1, GRAZING + 10].map(|minute| {
        let food = mean(runs, |run| run[minute as usize].plant_yield);
        println!(
            "| {minute} | {:.0} | {food:.1} |",
            mean(runs, |run| run[minute as usize].grazers as f64)
        );
        food
    });
    let holds = grazed.high < start.low && rested.mean > 0.9 * start.mean;
    (!holds).then_some("yield does not fall and recover")
}

fn selection(hunted: &[Run], unhunted: &[Run]) -> Vec<&'static str> {
    println!("\n| Grazers' trait at minute {GRAZING} | With predators | Without |\n|---|---|---|");
    let [sight, speed, space, _appetite] = [0, 1, 2, 3].map(|at| {
        let [with, without] = [hunted, unhunted].map(|runs| {
            let means = runs.iter().filter_map(|run| run[GRAZING as usize].grazer_traits);
            Estimate::of_mean(means.map(|traits| traits.values()[at].into()))
        });
        println!("| {} | {with:.2} | {without:.2} |", Traits::NAMES[at]);
        [with, without]
    });
    // Each claim has a direction, and holds only if the 95% intervals are apart in that direction.
    let rises = |[with, without]: [Estimate; 2]| with.low > without.high;
    let falls = |[with, without]: [Estimate; 2]| with.high < without.low;
    let claims = [
        (rises(sight), "predators do not select for longer sight"),
        (rises(speed), "predators do not select for speed"),
        (falls(space), "predators do not select for less personal space"),
    ];
    claims.into_iter().filter(|claim| !claim.0).map(|claim| claim.1).collect()
}
