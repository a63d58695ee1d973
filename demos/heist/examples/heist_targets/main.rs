//! Measures each of Heist's targets, and fails if one is missed. Name some to measure only those:
//! `glue`, `stealth`, `search`, `plans`, `fairness`, `movement`, `speed` or `saves`.

mod trials;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use heist::sim::building::Hideout;
use heist::sim::{Habits, Level, SearchMethod};
use runner::{Estimate, Outcome, Simulation, Stopwatch, in_parallel};

/// A target's name, and the experiment that prints its figures and says whether it is met.
type Target = (&'static str, fn() -> Result<bool>);

const TARGETS: [Target; 8] = [
    ("glue", glue),
    ("stealth", stealth),
    ("search", search),
    ("plans", plans),
    ("fairness", fairness),
    ("movement", movement),
    ("speed", speed),
    ("saves", saves),
];

fn main() -> ExitCode {
    runner::exit(check())
}

fn check() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names = TARGETS.map(|target| target.0);
    for name in &wanted {
        ensure!(names.contains(&name.as_str()), "`{name}` is not one of {}", names.join(", "));
    }
    let mut missed = Vec::new();
    for (name, measure) in TARGETS {
        if (wanted.is_empty() || wanted.iter().any(|it| it == name)) && !measure()? {
            missed.push(name);
        }
    }
    ensure!(missed.is_empty(), "missed: {}", missed.join(", "));
    Ok(())
}

/// Runs a trial for the seeds from 1 to `count`.
fn on_seeds<R: Send>(
    label: &str,
    count: u64,
    trial: impl Fn(u64) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    in_parallel(label, &Vec::from_iter(1..=count), |&seed| trial(seed)).into_iter().collect()
}

fn glue() -> Result<bool> {
    let files = [
        include_str!("../../src/sim/guards/mod.rs"),
        include_str!("../../src/sim/guards/senses.rs"),
        include_str!("../../src/sim/guards/actions.rs"),
        include_str!("../../src/sim/guards/habits.rs"),
    ];
    let lines = || files.iter().flat_map(|file| file.lines()).map(str::trim);
    let code = lines().filter(|line| !line.is_empty() && !line.starts_with("//")).count();
    println!("glue: {code} lines of code; {} with comments and blank lines", lines().count());
    Ok(code <= 400)
}

fn stealth() -> Result<bool> {
    let mut wins = Vec::new();
    for bot in ["sneak", "reckless"] {
        let games = on_seeds(bot, 100, |seed| {
            let mut session = trials::session(seed, 9, bot)?;
            runner::play(&mut session, 30 * 60 * 30, |_| {});
            Ok((session.sim().outcome() == Outcome::Won).then(|| session.sim().seconds()))
        })?;
        let first = games[..20].iter().flatten().count();
        let mut times: Vec<u64> = games.into_iter().flatten().collect();
        times.sort_unstable();
        let quartiles =
            [1, 2, 3].map(|quarter| times.get(times.len() * quarter / 4).copied().unwrap_or(0));
        println!(
            "stealth: {bot} wins {first} of seeds 1 to 20, and {} of 100; quartiles {quartiles:?} s",
            times.len()
        );
        wins.push(first);
    }
    Ok(wins[0] >= 12 && wins[1] <= 2)
}

fn search() -> Result<bool> {
    let mean =
        |label: &str, method: SearchMethod, kind: Option<Hideout>, lessons: u32| -> Result<f64> {
            let times = on_seeds(label, 200, |seed| {
                let mut game = trials::game(seed, 3, method)?;
                let mut habits = Habits::new()?;
                for kind in (0..lessons).filter_map(|_| kind) {
                    habits.observe(kind)?;
                }
                game.squad.set_habits(habits, &game.world.level)?;
                trials::time_to_find(game, kind)
            })?;
            let misses = times.iter().filter(|&&time| time >= trials::SEARCH_LIMIT).count();
            let estimate = Estimate::of_mean(times.into_iter().map(f64::from));
            println!("search: {label} takes {estimate:.1} s, and gives up {misses} times in 200");
            Ok(estimate.mean)
        };
    let random = mean("at random", SearchMethod::Random, None, 0)?;
    let ratio = random / mean("by the occupancy map", SearchMethod::Occupancy, None, 0)?;
    println!("search: the occupancy map is {ratio:.2} times as fast");
    mean("a thief in a corner", SearchMethod::Occupancy, Some(Hideout::Corner), 0)?;
    mean(
        "a thief in a corner, after 8 such games",
        SearchMethod::Occupancy,
        Some(Hideout::Corner),
        8,
    )?;
    Ok(ratio >= 1.5)
}

fn plans() -> Result<bool> {
    let has = |steps: &[String], step: &str| steps.iter().any(|it| it == step);
    let mut is_met = true;
    for (takes_keys, expected) in
        [(false, &["UnlockDoor", "ForceDoor"][..]), (true, &["ForceDoor"])]
    {
        let runs = on_seeds("locks", 40, |seed| trials::locked_in(seed, takes_keys))?;
        let runs: Vec<Vec<String>> = runs.into_iter().flatten().collect();
        let replanned =
            runs.iter().filter(|steps| expected.iter().any(|step| has(steps, step))).count();
        println!(
            "plans: locked in, keys taken: {takes_keys}; {replanned} of {} open the door, as in {:?}",
            runs.len(),
            runs.first()
        );
        is_met &= replanned == runs.len() && replanned > 0;
    }
    let runs = on_seeds("weapons", 40, |seed| trials::timid_guard(seed, true))?;
    let spoilt: Vec<_> = runs.iter().filter(|steps| has(steps, "FetchWeapon")).collect();
    let replanned = spoilt.iter().filter(|steps| has(steps, "TackleAnyway")).count();
    println!(
        "plans: weapons hidden; {replanned} of {} attack without one, as in {:?}",
        spoilt.len(),
        spoilt.first()
    );
    Ok(is_met && replanned == spoilt.len() && replanned > 0)
}

fn fairness() -> Result<bool> {
    let same = on_seeds("fairness", 20, |seed| {
        Ok(trials::decisions(seed, 1, 11.5)? == trials::decisions(seed, 2, 11.5)?)
    })?;
    let count = same.iter().filter(|&&is_same| is_same).count();
    println!("fairness: {count} of 20 hunts are the same wherever an unseen thief moves");
    Ok(count == 20)
}

fn movement() -> Result<bool> {
    let faults = on_seeds("buildings", 200, trials::movement_faults)?;
    let faulty: Vec<_> =
        (1..).zip(faults).filter(|(_, faults)| *faults != trials::Faults::default()).collect();
    println!("movement: {} of 200 buildings have a fault", faulty.len());
    for (seed, faults) in &faulty {
        println!("  seed {seed}: {faults:?}");
    }
    Ok(faulty.is_empty())
}

fn speed() -> Result<bool> {
    let mut bakes = Vec::new();
    for seed in 1..=21 {
        let level = Level::new(seed, 9)?;
        let watch = Stopwatch::start();
        level.bake()?;
        bakes.push(watch.seconds() * 1e3);
    }
    bakes.sort_by(f64::total_cmp);
    println!(
        "speed: a bake takes {:.1} ms at the median, and {:.1} ms at most",
        bakes[10], bakes[20]
    );

    let mut game = trials::game(1, 200, SearchMethod::Occupancy)?;
    let mut slowest: f64 = 0.0;
    for phase in ["patrolling", "after an alarm"] {
        let watch = Stopwatch::start();
        // An alarm lasts a little longer than these 25 seconds.
        for _ in 0..750 {
            game.tick(&[]);
        }
        let milliseconds = watch.seconds() * 1e3 / 750.0;
        let hunting = game.stats().guards_hunting;
        println!("speed: 200 guards tick in {milliseconds:.3} ms {phase}, with {hunting} hunting");
        slowest = slowest.max(milliseconds);
        let treasure = game.world.level.building.treasures[1];
        trials::report_thief(&mut game, treasure)?;
    }
    Ok(bakes[10] < 100.0 && slowest < 1.0)
}

fn saves() -> Result<bool> {
    let mut is_met = true;
    for (name, is_due) in trials::MOMENTS {
        let runs = on_seeds(name, 40, |seed| {
            let bot = if seed % 2 == 0 { "sneak" } else { "reckless" };
            trials::resumes_exactly(trials::session(seed, 9, bot)?, is_due)
        })?;
        let saved = runs.iter().flatten().count();
        let exact = runs.iter().filter(|&&run| run == Some(true)).count();
        println!("saves: {exact} of {saved} games saved {name} go on with the same hash");
        is_met &= exact == saved && saved > 0;
    }
    Ok(is_met)
}
