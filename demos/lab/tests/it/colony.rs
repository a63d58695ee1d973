//! The colony's rules, on maps small enough to be quick.

use ai_navigation::{Cell, Means};
use lab::Colony;
use lab::colony::sim::{Area, Command, Task, Watchdog};
use runner::{Assets, Options, Session, Simulation};

fn start(set: &str) -> Session<Colony> {
    let options = Options { set: set.split(' ').map(String::from).collect(), ..Options::default() };
    Session::open(&options, &Assets::new(Colony::GAME.assets, None).unwrap()).unwrap()
}

fn run(session: &mut Session<Colony>, seconds: u64) {
    runner::play(session, 30 * seconds, |_| {});
}

fn cell(session: &Session<Colony>, unit: u32) -> Cell {
    session.sim().world.grid().cell_at(session.sim().position(unit))
}

fn follows_a_field(session: &Session<Colony>, unit: u32) -> bool {
    session.sim().story(unit).unwrap().navigation.means == Means::FlowField
}

#[test]
fn under_the_foreman_every_unit_delivers_and_warm_ticks_allocate_nothing() {
    let mut session = start("units=60 size=96 doorway=2");
    session.set_bot("foreman").unwrap();
    // The colony is warm once the depots are in enough demand to have their flow field.
    run(&mut session, 9);
    assert!((0..60).any(|unit| follows_a_field(&session, unit)));
    let (mut walled_in, mut marching) = (false, 0);
    let mut watchdog = Watchdog::new(session.sim());
    for second in 9..298 {
        let work = || {
            runner::play(&mut session, 30, |colony| {
                let grid = colony.world.grid();
                assert!((0..60).all(|unit| grid.is_open(grid.cell_at(colony.position(unit)))));
                watchdog.check(colony).unwrap();
                walled_in |= colony.units.iter().any(|unit| unit.state.walled_in);
                marching =
                    colony.units.iter().filter(|unit| unit.is_marching()).count().max(marching);
            });
        };
        let allocations = allocation_counter::measure(work).count_total;
        // In these seconds of each minute the foreman edits the map or orders a march.
        let is_eventful = [10, 20, 30, 40, 44, 55].contains(&(second % 60));
        assert!(is_eventful || allocations == 0, "{allocations} allocations in second {second}");
    }
    let stats = session.sim().stats();
    assert_eq!((stats.units_without_delivery, walled_in, marching), (0, true, 60), "{stats:?}");
    assert_eq!(stats.walls, start("units=60 size=96 doorway=2").sim().stats().walls);
}

#[test]
fn a_unit_walled_in_says_so_and_carries_on_when_freed() {
    for carrying in [false, true] {
        let mut session = start("units=1 size=96");
        while session.sim().units[0].state.carrying != carrying {
            session.tick(&[]);
        }
        let pen = Area::round(cell(&session, 0), 1).sides();
        session.tick(&pen.map(Command::Build));
        run(&mut session, 3);
        let (stats, story) = (session.sim().stats(), session.sim().story(0).unwrap());
        assert_eq!((stats.walled_in, stats.deliveries), (1, 0));
        let why = if carrying { story.navigation.to_string() } else { story.choice.to_string() };
        assert!(why.contains(if carrying { "no path leads" } else { "CutOff is true" }), "{why}");
        session.tick(&pen.map(Command::Clear));
        run(&mut session, 70);
        let stats = session.sim().stats();
        assert!(stats.walled_in == 0 && stats.deliveries > 0, "{stats:?}");
    }
}

/// The watchdog's first complaint in some seconds of play, if it has one.
fn complaint(
    session: &mut Session<Colony>,
    seconds: u32,
    script: impl Fn(u32) -> Vec<Command>,
) -> Option<String> {
    let mut watchdog = Watchdog::new(session.sim());
    (0..30 * seconds).find_map(|tick| {
        session.tick(&script(tick));
        watchdog.check(session.sim()).err().map(|error| error.to_string())
    })
}

#[test]
fn the_watchdog_names_a_unit_that_is_stuck_and_no_other() {
    let set = "units=3 size=64";
    assert_eq!(complaint(&mut start(set), 300, |_| Vec::new()), None);

    let mut session = start(set);
    session.tick(&Area::round(cell(&session, 1), 1).sides().map(Command::Build));
    let penned = complaint(&mut session, 300, |_| Vec::new()).unwrap();
    assert!(penned.contains("unit 1 is stuck: it has been near"), "{penned}");

    // This one keeps walking, but is turned round before it can do any work.
    let mut session = start(set);
    let ends = [session.sim().world.mines[0].cell, session.sim().world.depots[0]];
    let to_and_fro = |tick: u32| {
        let to = ends[tick as usize / 150 % 2];
        let march = Command::March { unit: 2, to, company: 1, queued: false };
        tick.is_multiple_of(150).then_some(march).into_iter().collect()
    };
    let pacing = complaint(&mut session, 300, to_and_fro).unwrap();
    assert!(pacing.contains("unit 2 is stuck: it has delivered nothing"), "{pacing}");
}

#[test]
fn a_large_company_shares_a_flow_field() {
    let mut session = start("units=200 size=96 path_budget=1000");
    let to = session.sim().world.mines[0].cell;
    let march = |unit| Command::March { unit, to, company: 200, queued: false };
    session.tick(&(0..200).map(march).collect::<Vec<_>>());
    run(&mut session, 2);
    assert_eq!(session.sim().stats().waiting_for_paths, 0);
    let followers = (0..200).filter(|&unit| follows_a_field(&session, unit)).count();
    // The first to ask got routes of their own, and those near the mine are already there.
    assert!(followers > 50, "{followers}");
}

#[test]
fn a_group_keeps_its_queue_and_goes_back_to_work() {
    let mut session = start("units=30 size=64");
    let stops = [0, 1].map(|mine| session.sim().world.mines[mine].cell);
    let march =
        |to, queued| (0..30).map(move |unit| Command::March { unit, to, company: 30, queued });
    session.tick(&march(stops[0], false).chain(march(stops[1], true)).collect::<Vec<_>>());
    let story = session.sim().story(0).unwrap();
    assert_eq!((story.tasks.queued[0].0, story.tasks.queued[0].1.cell), (Task::March, stops[1]));
    let mut visited = [0; 30];
    for _ in 0..100 {
        run(&mut session, 1);
        for (unit, visited) in (0..).zip(&mut visited) {
            let is_at = |stop: &Cell| (stop - cell(&session, unit)).abs().max() < 6;
            *visited += usize::from(stops.get(*visited).is_some_and(is_at));
        }
    }
    assert_eq!((visited, session.sim().stats().marching), ([2; 30], 0));
}

#[test]
fn a_save_at_any_tick_changes_nothing_even_with_searches_in_flight() {
    let set = "units=60 size=96 path_budget=1000";
    let (mut plain, mut saved, mut waiting) = (start(set), start(set), [false; 2]);
    for tick in 0..60 {
        let world = &plain.sim().world;
        let march =
            |unit| Command::March { unit, to: world.depots[0], company: unit, queued: false };
        let commands: Vec<_> = match tick {
            5 => (0..50).map(march).collect(),
            8 | 30 => vec![Command::Build(world.doorways[tick / 30])],
            33 => vec![Command::Clear(Area::new([20, 20], [50, 50]))],
            _ => Vec::new(),
        };
        for unit in [3, 9, 15, 21, 30, 40] {
            let is_waiting =
                world.navigation.is_waiting_for_route(plain.sim().units[unit].state.body);
            waiting[usize::from(unit >= 24)] |= is_waiting && tick > 6;
        }
        plain.tick(&commands);
        saved.tick(&commands);
        saved = Session::from_bytes(&saved.to_bytes().unwrap()).unwrap();
    }
    assert_eq!(waiting, [true; 2], "no path, or no field, was ever awaited");
    assert_eq!(plain.report().unwrap().hash, saved.report().unwrap().hash);
}

#[test]
fn commands_that_name_nothing_do_no_harm() {
    let mut session = start("units=5 size=64");
    let (walls, far) = (session.sim().stats().walls, Cell::new(i32::MAX, i32::MIN));
    let march = |unit| Command::March { unit, to: far, company: u32::MAX, queued: true };
    session.tick(&[march(0), march(5), Command::Dismiss(9), Command::Build(Area::round(far, 9))]);
    run(&mut session, 1);
    assert_eq!((session.sim().stats().walls, session.sim().stats().marching), (walls, 0));
    let everywhere = Area::new(far, [i32::MIN, i32::MAX]);
    for (command, walled_in) in [(Command::Build(everywhere), 5), (Command::Clear(everywhere), 0)] {
        session.tick(&[command]);
        run(&mut session, 3);
        assert_eq!(session.sim().stats().walled_in, walled_in);
    }
}
