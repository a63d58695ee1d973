//! The colony's rules, on maps small enough to be quick.

use ai_pathing::Cell;
use ai_pathing::grid::{Guidance, Means};
use lab::Colony;
use lab::colony::sim::{Area, Command, Task};
use runner::{Assets, Options, Session, Simulation};

fn start(set: &str) -> Session<Colony> {
    let options = Options { set: set.split(' ').map(String::from).collect(), ..Options::default() };
    Session::open(&options, &Assets::new(Colony::GAME.assets, None).unwrap()).unwrap()
}

fn run(session: &mut Session<Colony>, seconds: u64) {
    runner::play(session, 30 * seconds, |_| {});
}

fn cell(session: &Session<Colony>, unit: u32) -> Cell {
    session.sim().world.grid.cell_at(session.sim().position(unit))
}

#[test]
fn under_the_foreman_every_unit_delivers_and_warm_ticks_allocate_nothing() {
    let mut session = start("units=60 size=96 doorway=2");
    session.set_bot("foreman").unwrap();
    run(&mut session, 2);
    let (mut walled_in, mut marching) = (false, 0);
    let work = || {
        runner::play(&mut session, 30 * 296, |colony| {
            let grid = &colony.world.grid;
            assert!((0..60).all(|unit| grid.is_open(grid.cell_at(colony.position(unit)))));
            walled_in |= colony.units.iter().any(|unit| unit.state.walled_in);
            marching = colony.units.iter().filter(|unit| unit.is_marching()).count().max(marching);
        });
    };
    assert_eq!(allocation_counter::measure(work).count_total, 0);
    let stats = session.sim().stats();
    assert_eq!((stats.units_without_delivery, walled_in, marching), (0, true, 60), "{stats:?}");
    assert_eq!(stats.walls, start("units=60 size=96 doorway=2").sim().stats().walls);
}

#[test]
fn a_unit_walled_in_says_so_and_carries_on_when_freed() {
    for laden in [false, true] {
        let mut session = start("units=1 size=96");
        while session.sim().units[0].state.laden != laden {
            session.tick(&[]);
        }
        let pen = Area::round(cell(&session, 0), 1).sides();
        session.tick(&pen.map(Command::Build));
        run(&mut session, 3);
        let (stats, story) = (session.sim().stats(), session.sim().story(0).unwrap());
        assert_eq!((stats.walled_in, stats.deliveries), (1, 0));
        let why = if laden { story.journey.unwrap().to_string() } else { story.choice.to_string() };
        assert!(why.contains(if laden { "cut off" } else { "CutOff is true" }), "{why}");
        session.tick(&pen.map(Command::Clear));
        run(&mut session, 70);
        let stats = session.sim().stats();
        assert!(stats.walled_in == 0 && stats.deliveries > 0, "{stats:?}");
    }
}

#[test]
fn a_group_shares_a_field_keeps_its_queue_and_goes_back_to_work() {
    let mut session = start("units=30 size=64");
    let stops = [0, 1].map(|mine| session.sim().world.mines[mine].cell);
    let march =
        |to, queued| (0..30).map(move |unit| Command::March { unit, to, company: 30, queued });
    session.tick(&march(stops[0], false).chain(march(stops[1], true)).collect::<Vec<_>>());
    let story = (0..30)
        .map(|unit| session.sim().story(unit).unwrap())
        .find(|it| it.journey.is_some())
        .unwrap();
    assert!(matches!(story.journey.unwrap().means, Means::Field { .. }));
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
        for unit in [3, 9, 15, 21, 30, 40]
            .into_iter()
            .filter(|&n| world.navigator.guidance(n) == Guidance::Waiting)
        {
            waiting[usize::from(unit >= 24)] |= tick > 6;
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
