//! Measures the colony against its targets. It fails if a unit is stuck or a warm tick allocates;
//! times are reported, and not judged. Name `stuck` or `times` to run only that part.

use std::sync::LazyLock;

use ai_fsm::Name;
use anyhow::{Result, ensure};
use lab::Colony;
use lab::colony::sim::{Area, Command, Phase};
use runner::{Options, Session, Simulation, Stopwatch};

const MINUTE: u32 = 60 * 30;
/// The same ticks are timed this often, and each counts at its quickest, which leaves out the
/// moments when the machine was busy with something else.
const REPEATS: usize = 3;

type Script = fn(&Colony, u32, &mut Vec<Command>);

fn start(seed: u64, bot: &str, set: &str) -> Result<Session<Colony>> {
    let set = set.split_whitespace().map(String::from).collect();
    let bot = Some(bot.into()).filter(|_| !bot.is_empty());
    let assets = runner::Assets::new(Colony::GAME.assets, None)?;
    Session::open(&Options { seed: Some(seed), bot, set, ..Options::default() }, &assets)
}

/// Everyone is sent to a mine of its own, far away, and later all to one place. Then a wall with
/// one gap is built across the map, and taken away with all that was under it.
fn upheaval(colony: &Colony, tick: u32, commands: &mut Vec<Command>) {
    let (mines, count) = (&colony.world.mines, colony.units.len() as u32);
    let march = |unit, mine: usize, company| Command::March {
        unit,
        to: mines[mine].cell,
        company,
        queued: false,
    };
    let side = colony.world.grid.width() as i32;
    let wall = Area::new([side / 2 + 16, 0], [side / 2 + 16, side - 12]);
    match tick {
        300 => commands.extend((0..count).map(|unit| march(unit, unit as usize % mines.len(), 1))),
        700 | 1400 => commands.push(Command::Build(wall)),
        1000 | 1700 => commands.push(Command::Clear(wall)),
        1200 => commands.extend((0..count).map(|unit| march(unit, 0, count))),
        _ => {}
    }
}

/// Plays, and says how often the ticks after the first two seconds allocated.
fn play(
    session: &mut Session<Colony>,
    ticks: u32,
    script: Script,
    mut after: impl FnMut(&Colony, f64),
) -> u64 {
    let (mut commands, mut allocations) = (Vec::new(), 0);
    for tick in 0..ticks {
        commands.clear();
        script(session.sim(), tick, &mut commands);
        let watch = Stopwatch::start();
        let counted = allocation_counter::measure(|| session.tick(&commands)).count_total;
        after(session.sim(), watch.seconds() * 1e3);
        allocations += if tick < 60 { 0 } else { counted };
    }
    allocations
}

/// Prints the times of the first minute, and gives the mean.
fn time(name: &str, bot: &str, set: &str, script: Script) -> Result<f64> {
    static CLOCK: LazyLock<Stopwatch> = LazyLock::new(Stopwatch::start);
    let mut best = vec![(f64::INFINITY, [0.0; 6]); MINUTE as usize];
    for _ in 0..REPEATS {
        let (mut session, mut ticks) = (start(1, bot, set)?, best.iter_mut());
        session.sim().profile.clock.set(Some(|| CLOCK.seconds()));
        let allocations = play(&mut session, MINUTE, script, |colony, ms| {
            ticks
                .next()
                .filter(|best| ms < best.0)
                .into_iter()
                .for_each(|best| *best = (ms, colony.profile.laps));
        });
        ensure!(allocations == 0, "{name}: {allocations} allocations once warm");
    }
    let mean = best.iter().map(|tick| tick.0).sum::<f64>() / f64::from(MINUTE);
    let worst = best.iter().map(|tick| tick.0).fold(0.0, f64::max);
    println!("{name}: mean {mean:.2} ms, worst {worst:.2} ms, no allocation once warm");
    for (number, phase) in Phase::ALL.iter().enumerate() {
        let laps = || best.iter().map(|tick| tick.1[number]);
        let (mean, worst) = (laps().sum::<f32>() / MINUTE as f32, laps().fold(0.0, f32::max));
        println!("  {:9} {mean:6.3} {worst:6.3}", phase.name());
    }
    Ok(mean)
}

fn main() -> Result<()> {
    let wanted = |part: &str| std::env::args().nth(1).is_none_or(|name| name == part);
    ensure!(wanted("stuck") || wanted("times"), "the parts are `stuck` and `times`");
    if wanted("stuck") {
        for (seed, set) in (1..=8).map(|seed| (seed, "")).chain([(5, "doorway=2")]) {
            let mut session = start(seed, "foreman", set)?;
            let mut ticks_to_all = 1;
            let allocations = play(
                &mut session,
                5 * MINUTE,
                |_, _, _| {},
                |colony, _| {
                    ticks_to_all +=
                        u32::from(colony.units.iter().any(|unit| unit.state.deliveries == 0));
                },
            );
            let stats = session.sim().stats();
            ensure!(stats.units_without_delivery == 0, "seed {seed}: a unit is stuck: {stats:?}");
            let (deliveries, wait) = (stats.deliveries, stats.longest_wait_seconds);
            print!("seed {seed} {set}: all have delivered by {} s; ", ticks_to_all / 30);
            println!("{deliveries} deliveries, longest wait {wait} s");
            ensure!(wait < 300, "a unit went five minutes without a delivery");
            ensure!(allocations == 0, "{allocations} allocations once warm");
        }
    }
    if wanted("times") {
        let small = time("2,000 units", "foreman", "", |_, _, _| {})?;
        time("2,000 units in upheaval", "", "", upheaval)?;
        let large = time("20,000 units", "foreman", "units=20000", |_, _, _| {})?;
        println!("ten times the units and area cost {:.1} times as much", large / small);
    }
    Ok(())
}
