//! Measures the colony against its targets. It fails if a unit is stuck, a detour is found late, or a
//! warm tick allocates other than just after an edit or a march. Times are reported, and not judged.
//! Name `stuck`, `detours` or `times` to run only that part.

use std::sync::LazyLock;

use ai_fsm::Name;
use ai_navigation::{AgentId, Navigation, Point};
use anyhow::{Result, ensure};
use lab::Colony;
use lab::colony::sim::{Area, Command, Laps, Phase, Watchdog};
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

/// A wall across the map, with one gap at its end.
fn long_wall(colony: &Colony) -> Area {
    let side = colony.world.grid().width() as i32;
    Area::new([side / 2 + 16, 0], [side / 2 + 16, side - 12])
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
    let wall = long_wall(colony);
    match tick {
        300 => commands.extend((0..count).map(|unit| march(unit, unit as usize % mines.len(), 1))),
        700 | 1400 => commands.push(Command::Build(wall)),
        1000 | 1700 => commands.push(Command::Clear(wall)),
        1200 => commands.extend((0..count).map(|unit| march(unit, 0, count))),
        _ => {}
    }
}

/// Plays, and counts the allocations of warm ticks. The first two seconds are not warm. Nor is the
/// second after an edit of the map or a march, in which flow fields are made and repaired.
fn play(
    session: &mut Session<Colony>,
    ticks: u32,
    script: Script,
    mut after: impl FnMut(&Colony, f64),
) -> u64 {
    let marching = |colony: &Colony| colony.units.iter().filter(|unit| unit.is_marching()).count();
    let mut commands = Vec::new();
    let mut allocations = 0;
    let mut warm_from = 60;
    for tick in 0..ticks {
        commands.clear();
        script(session.sim(), tick, &mut commands);
        let walls = session.sim().world.grid().fingerprint();
        let marchers = marching(session.sim());
        let watch = Stopwatch::start();
        let counted = allocation_counter::measure(|| session.tick(&commands)).count_total;
        let colony = session.sim();
        after(colony, watch.seconds() * 1e3);
        if walls != colony.world.grid().fingerprint() || marching(colony) > marchers {
            warm_from = warm_from.max(tick + 30);
        }
        if tick >= warm_from {
            allocations += counted;
        }
    }
    allocations
}

/// Prints the times of the first minute, and gives the mean.
fn time(name: &str, bot: &str, set: &str, script: Script) -> Result<f64> {
    static CLOCK: LazyLock<Stopwatch> = LazyLock::new(Stopwatch::start);
    let mut best = vec![(f64::INFINITY, Laps::default()); MINUTE as usize];
    let mut allocations = 0;
    for _ in 0..REPEATS {
        let (mut session, mut ticks) = (start(1, bot, set)?, best.iter_mut());
        session.sim().profile.clock.set(Some(|| CLOCK.seconds()));
        allocations += play(&mut session, MINUTE, script, |colony, ms| {
            ticks
                .next()
                .filter(|best| ms < best.0)
                .into_iter()
                .for_each(|best| *best = (ms, colony.profile.laps));
        });
    }
    let mean = best.iter().map(|tick| tick.0).sum::<f64>() / f64::from(MINUTE);
    let worst = best.iter().map(|tick| tick.0).fold(0.0, f64::max);
    println!("{name}: mean {mean:.2} ms, worst {worst:.2} ms");
    for (number, phase) in Phase::ALL.iter().enumerate() {
        let laps = || best.iter().map(|tick| tick.1[number]);
        let (mean, worst) = (laps().sum::<f32>() / MINUTE as f32, laps().fold(0.0, f32::max));
        println!("  {:9} {mean:6.3} {worst:6.3}", phase.name());
    }
    ensure!(allocations == 0, "{name}: {allocations} allocations once warm");
    Ok(mean)
}

/// Five minutes under the foreman, with every unit watched at every tick.
fn stuck(seed: u64, set: &str) -> Result<()> {
    let mut session = start(seed, "foreman", set)?;
    let mut watchdog = Watchdog::new(session.sim());
    let mut verdict = Ok(());
    let mut ticks_to_all = 1;
    let watch = |colony: &Colony, _| {
        ticks_to_all += u32::from(colony.units.iter().any(|unit| unit.state.deliveries == 0));
        if verdict.is_ok() {
            verdict = watchdog.check(colony);
        }
    };
    let allocations = play(&mut session, 5 * MINUTE, |_, _, _| {}, watch);
    let stats = session.sim().stats();
    println!(
        "seed {seed} {set}: all have delivered by {} s; {} deliveries, longest wait {} s, longest stay {:.0} s",
        ticks_to_all / 30,
        stats.deliveries,
        stats.longest_wait_seconds,
        watchdog.longest_stay(),
    );
    verdict?;
    ensure!(allocations == 0, "{allocations} allocations once warm");
    Ok(())
}

/// The upheaval until its first wall, and then until nobody waits for a route round that wall.
fn detours(seed: u64) -> Result<()> {
    let mut session = start(seed, "", "")?;
    play(&mut session, 700, upheaval, |_, _| {});
    let navigation = &session.sim().world.navigation;
    let wall = long_wall(session.sim());
    // This looks at the routes themselves, so it does not rely on what the crate says that it wants.
    let is_spoilt = |navigation: &Navigation, body: AgentId, position: Point| {
        let route = navigation.route(body);
        let mut legs = [position].into_iter().chain(route.iter().copied()).zip(route);
        legs.any(|(from, &to)| crosses(wall, from, to))
    };
    let spoilt = navigation.iter().filter(|it| is_spoilt(navigation, it.0, it.1)).count();
    ensure!(spoilt > 100, "the wall crosses only {spoilt} routes");
    let mut waiting: Vec<AgentId> = navigation.iter().map(|(body, _)| body).collect();
    session.tick(&[Command::Build(wall)]);
    let mut ticks = 1;
    loop {
        let navigation = &session.sim().world.navigation;
        waiting.retain(|&body| {
            let position = session.sim().world.position(body);
            navigation.is_waiting_for_route(body) || is_spoilt(navigation, body, position)
        });
        if waiting.is_empty() && navigation.routes_wanted() == 0 || ticks == MINUTE {
            break;
        }
        session.tick(&[]);
        ticks += 1;
    }
    let seconds = ticks as f32 / 30.0;
    println!("seed {seed}: a wall crossed {spoilt} routes; all detours found in {seconds:.1} s");
    ensure!(seconds <= 3.0, "the last detour took over 3 s");
    Ok(())
}

/// Whether a line crosses the middle of a wall that runs along a column.
fn crosses(wall: Area, from: Point, to: Point) -> bool {
    let share = (wall.low.x as f32 + 0.5 - from.x) / (to.x - from.x);
    (0.0..=1.0).contains(&share) && from.y + share * (to.y - from.y) < (wall.high.y + 1) as f32
}

fn main() -> Result<()> {
    let wanted = |part: &str| std::env::args().nth(1).is_none_or(|name| name == part);
    let parts = ["stuck", "detours", "times"];
    ensure!(parts.into_iter().any(wanted), "the parts are `stuck`, `detours` and `times`");
    if wanted("stuck") {
        for (seed, set) in (1..=8).map(|seed| (seed, "")).chain([(5, "doorway=2")]) {
            stuck(seed, set)?;
        }
    }
    if wanted("detours") {
        (1..=4).try_for_each(detours)?;
    }
    if wanted("times") {
        let small = time("2,000 units", "foreman", "", |_, _, _| {})?;
        time("2,000 units in upheaval", "", "", upheaval)?;
        let large = time("20,000 units", "foreman", "units=20000", |_, _, _| {})?;
        println!("ten times the units and area cost {:.1} times as much", large / small);
    }
    Ok(())
}
