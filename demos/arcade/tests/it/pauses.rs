//! Orders that are given in a pause show at once, and are saved.

use runner::{Assets, Options, Session, Simulation, ViewState};

/// A person's game, a second after its start.
fn paused<S: Simulation>(sets: &str) -> Session<S> {
    let set = sets.split_whitespace().map(String::from).collect();
    let assets = Assets::new(S::GAME.assets, None).unwrap();
    let mut session = Session::open(&Options { set, ..Options::default() }, &assets).unwrap();
    runner::play(&mut session, 30, |_| {});
    session
}

/// Applies the commands and saves. Checks that no time passed, that `shows` holds before and after
/// loading, and that the loaded game goes on as the unsaved one does.
fn check<S: Simulation>(
    mut session: Session<S>,
    commands: &[S::Command],
    shows: impl Fn(&S) -> bool,
) {
    assert!(!shows(session.sim()));
    session.apply(commands);
    let mut loaded = Session::<S>::from_bytes(&session.to_bytes().unwrap()).unwrap();
    assert!(shows(session.sim()) && shows(loaded.sim()));
    assert_eq!(loaded.ticks(), 30);
    runner::play(&mut session, 200, |_| {});
    runner::play(&mut loaded, 200, |_| {});
    assert_eq!(loaded.report().unwrap().hash, session.report().unwrap().hash);
}

#[test]
fn a_house_is_built_and_paid_for() {
    use alien_farm::sim::{Command, Kind, spiral};
    let session = paused::<alien_farm::Colony>("opening_crystals=500");
    let colony = session.sim();
    let mut places = spiral([0.0, 0.0].into(), 12.0);
    let place = places.find(|&at| colony.may_build(Kind::House, at).is_ok()).unwrap();
    let sites = colony.land.sites.len();
    check(session, &[Command::Build(Kind::House, place)], |colony| {
        colony.land.sites.len() == sites + 1 && colony.crystals < 500
    });
}

#[test]
fn an_ant_is_bought_and_another_takes_its_task() {
    use anthill::sim::{Command, Order, Purchase, Task};
    let mut session = Session::start(1, paused::<anthill::Anthill>("").sim().again(1).unwrap());
    let world = &mut session.before_play().unwrap().world;
    for kind in 0..2 {
        world.teams[0].stores[kind] += 100;
        world.supplied[kind] += 100;
    }
    let army = world.teams[0].army;
    let first = world.ants[0].id;
    let order = Order::Move(world.teams[1].home);
    runner::play(&mut session, 30, |_| {});
    let commands =
        [Command::Buy(Purchase::Ant), Command::Order { ants: vec![first], order, queued: false }];
    check(session, &commands, |game| {
        game.world.teams[0].army == army + 1 && matches!(game.world.ants[0].task, Task::Walk(_))
    });
}

#[test]
fn strokes_and_sliders_change_the_ecosystem() {
    use ecosystem::sim::{Brush, Command, Ground, Kind, Settings};
    let session =
        paused::<ecosystem::Ecosystem>("size=30 water=0 rock=0 plants=400 grazers=40 predators=0");
    let commands = [
        Command::Paint(Brush::Ground(Ground::Water), [5.0, 5.0].into(), 3.0),
        Command::Paint(Brush::Net, [25.0, 5.0].into(), 6.0),
        Command::Paint(Brush::Animal(Kind::Predator), [15.0, 12.0].into(), 2.0),
        Command::Tune(Settings { perception: 2.0, ..session.sim().settings }),
    ];
    check(session, &commands, |world| {
        let is_wet = world.land.ground.contains(&Ground::Water);
        is_wet && world.counts()[2] == 1 && world.settings.perception == 2.0
    });
}

#[test]
fn a_hauler_is_sent_marching() {
    let session = paused::<lab::Colony>("units=20 size=64");
    let to = session.sim().world.depots[0];
    let march = lab::colony::sim::Command::March { unit: 0, to, company: 1, queued: false };
    check(session, &[march], |colony| colony.units[0].is_marching());
}

#[test]
fn the_state_of_a_view_is_saved_and_an_empty_one_changes_no_byte() {
    let mut session = paused::<trap_duel::Duel>("");
    let plain = session.to_bytes().unwrap();
    session.view = ViewState::of(&[7, 8]).unwrap();
    let mut loaded = Session::<trap_duel::Duel>::from_bytes(&session.to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.view.read(), Some([7, 8]));
    loaded.view = ViewState::default();
    assert_eq!(loaded.to_bytes().unwrap(), plain);
}
