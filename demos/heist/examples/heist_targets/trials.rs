//! The experiments behind Heist's targets. The tests run them too, on fewer seeds.

use ai_navmesh::{Query, Search};
use anyhow::{Context, Result};
use heist::sim::building::{Area, Equipment, Hideout, storey_of};
use heist::sim::{Command, DT, DoorState, Gait, Heist, Mood, Point, SearchMethod, Settings};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use runner::{Assets, Outcome, Session, Simulation};

/// A search that has found nothing ends after this many seconds.
pub const SEARCH_LIMIT: f32 = 120.0;

/// A new game that no bot plays.
pub fn game(seed: u64, guards: usize, search: SearchMethod) -> Result<Heist> {
    let assets = Assets::new(Heist::GAME.assets, None)?;
    Heist::new(seed, Settings { guards, coins: 5, search }, &assets, None)
}

/// A new game that a bot plays.
pub fn session(seed: u64, guards: usize, bot: &str) -> Result<Session<Heist>> {
    let mut session = Session::start(seed, game(seed, guards, SearchMethod::Occupancy)?);
    session.set_bot(bot)?;
    Ok(session)
}

/// Moves the thief at once, without a sound.
pub fn place_thief(game: &mut Heist, point: Point) -> Result<()> {
    let body = &mut game.thief.body;
    game.world.navigation.set_position(body.agent, point)?;
    body.position = game.world.navigation.position(body.agent).context("the thief is gone")?;
    Ok(())
}

/// Moves a guard at once.
pub fn place_guard(game: &mut Heist, guard: usize, point: Point) -> Result<()> {
    let body = &mut game.squad.guards[guard].body;
    game.world.navigation.set_position(body.agent, point)?;
    body.position = game.world.navigation.position(body.agent).context("the guard is gone")?;
    Ok(())
}

/// Makes the guards remember the thief for longer than any experiment lasts.
fn lengthen_memory(game: &mut Heist) -> Result<()> {
    game.rules.senses.memory_time = 2.0 * SEARCH_LIMIT;
    game.reload(game.settings, &Assets::new(Heist::GAME.assets, None)?)
}

/// Tells every guard that the thief was lost at a point, and starts the search there.
pub fn report_thief(game: &mut Heist, point: Point) -> Result<()> {
    game.squad.perception.tell_all(game.squad.thief, point)?;
    Ok(game.squad.occupancy.reset(&game.world.level.places, point)?)
}

/// The building's places in a random order.
fn shuffled_places(game: &Heist, seed: u64) -> Vec<Point> {
    let mut places = game.world.level.places.points().to_vec();
    places.shuffle(&mut Pcg32::seed_from_u64(seed));
    places
}

/// Three guards stand where the thief was lost. The thief crouches out of sight, 10 to 20 metres
/// away on foot, in the given kind of place or any but the open. Returns the seconds until a guard
/// notices the thief.
pub fn time_to_find(mut game: Heist, kind: Option<Hideout>) -> Result<f32> {
    let places = shuffled_places(&game, game.seed);
    let level = &game.world.level;
    let mut search = Search::new();
    let mut is_hideout = |lost: Point, point: Point| {
        let hideout = Hideout::at(point, &level.voxels);
        let up = heist::sim::Vector::y() * 1.5;
        kind.map_or(hideout != Hideout::Open, |kind| kind == hideout)
            && (point - lost).norm() < 20.0
            && !level.voxels.is_clear(lost + up, point + up)
            && level.door_at(point).is_none()
            && level.building.treasures.iter().all(|treasure| (treasure - point).norm() > 2.0)
            && search
                .distance(game.world.navigation.mesh(), lost, point, &Query::default())
                .is_some_and(|metres| (10.0..20.0).contains(&metres))
    };
    let pair = places
        .iter()
        .find_map(|&lost| Some([lost, *places.iter().find(|&&it| is_hideout(lost, it))?]));
    let [lost, hidden] = pair.context("there is nowhere to hide")?;
    lengthen_memory(&mut game)?;
    place_thief(&mut game, hidden)?;
    for guard in 0..game.squad.guards.len() {
        place_guard(&mut game, guard, lost + heist::sim::Vector::x() * 0.1 * guard as f32)?;
    }
    report_thief(&mut game, lost)?;
    let is_found = |game: &Heist| game.squad.guards.iter().any(|guard| guard.beliefs.sees_thief);
    while !is_found(&game) && (game.ticks as f32) < SEARCH_LIMIT / DT {
        game.tick(&[Command::Gait(Gait::Crouch)]);
    }
    Ok(game.ticks as f32 * DT)
}

/// The first steps of the plans that a guard follows until the game ends, without repeats.
fn steps_taken(game: &mut Heist, guard: usize) -> Vec<String> {
    let mut steps: Vec<String> = Vec::new();
    let mut previous = None;
    while !game.is_over() && (game.ticks as f32) < SEARCH_LIMIT / DT {
        game.tick(&[]);
        // A step that is dropped at once, because the one before it had no effect, does not count.
        let guard = &game.squad.guards[guard];
        let step = guard.plan.steps().next().map(String::from);
        steps.extend(step.clone().filter(|_| step == previous));
        previous = step;
        steps.dedup();
    }
    steps
}

/// A game in which only the second guard, who has this much courage, can do anything.
fn lone_guard(seed: u64, courage: f32) -> Result<Heist> {
    let mut game = game(seed, 2, SearchMethod::Occupancy)?;
    let large = game.squad.guards.remove(0);
    game.world.navigation.remove(large.body.agent);
    game.squad.perception.remove(large.observer);
    game.squad.guards[0].courage = courage;
    lengthen_memory(&mut game)?;
    Ok(game)
}

fn remove_equipment(game: &mut Heist, equipment: Equipment) {
    for (station, is_stocked) in
        game.world.level.building.stations.iter().zip(&mut game.world.stocked)
    {
        *is_stocked &= station.equipment != equipment;
    }
}

/// A bold guard is sent after a thief who has locked every door of a room, and has perhaps taken
/// the keys. Returns the guard's steps, or `None` if this building has no such room.
pub fn locked_in(seed: u64, takes_keys: bool) -> Result<Option<Vec<String>>> {
    let mut game = lone_guard(seed, 1.0)?;
    let building = game.world.level.building.clone();
    let guard = game.squad.guards[0].body.position;
    let Some(&(room, storey)) = building.rooms.iter().find(|&&(room, storey)| {
        let holds = |point: Point| storey_of(point) == storey && room.grown(0.5).contains(point);
        let mut ways_in = building.arches.iter().map(|arch| arch.centre());
        let mut fittings = building.stations.iter().map(|station| station.position);
        let mut ladders = building.shortcuts.iter().flat_map(|it| [it.top, it.bottom]);
        storey == storey_of(guard)
            && !holds(guard)
            && !ways_in.any(holds)
            && !fittings.any(holds)
            && !ladders.any(holds)
    }) else {
        return Ok(None);
    };
    let is_inside = |area: Area, point: Point| storey_of(point) == storey && area.contains(point);
    for (door, opening) in building.doors.iter().enumerate() {
        if is_inside(room.grown(0.5), opening.centre()) {
            game.world.set_door(door, DoorState::Locked);
        }
    }
    if takes_keys {
        remove_equipment(&mut game, Equipment::Key);
    }
    let inside =
        shuffled_places(&game, seed).into_iter().find(|&it| is_inside(room.grown(-1.5), it));
    let inside = inside.context("the room has no floor")?;
    place_thief(&mut game, inside)?;
    report_thief(&mut game, inside)?;
    Ok(Some(steps_taken(&mut game, 0)))
}

/// A timid guard is sent after the thief, who has perhaps hidden the weapons. Returns its steps.
pub fn timid_guard(seed: u64, hides_weapons: bool) -> Result<Vec<String>> {
    let mut game = lone_guard(seed, 0.0)?;
    if hides_weapons {
        remove_equipment(&mut game, Equipment::Weapon);
    }
    let entrance = game.thief.body.position;
    report_thief(&mut game, entrance)?;
    Ok(steps_taken(&mut game, 0))
}

/// Everything that the guards decide during a minute's hunt, tick by tick. Twice a second the thief
/// moves to a random place that is at least `distance`, or two storeys, from every guard.
pub fn decisions(seed: u64, thief_seed: u64, distance: f32) -> Result<Vec<String>> {
    let mut game = game(seed, 9, SearchMethod::Occupancy)?;
    let places = shuffled_places(&game, thief_seed);
    let mut places = places.iter().copied().cycle().take(1_000_000);
    let lost = game.world.level.building.treasures[1];
    let mut log = Vec::new();
    for tick in 0..1800 {
        if tick % 15 == 0 {
            let level = &game.world.level;
            let place = places.find(|&place| {
                let is_far = game.squad.guards.iter().all(|guard| {
                    guard.body.distance(place) >= distance
                        || (guard.body.position.y - place.y).abs() > 5.5
                });
                is_far
                    && level.door_at(place).is_none()
                    && level.building.treasures.iter().all(|it| (it - place).norm() > 2.0)
            });
            place_thief(&mut game, place.context("no place is far from every guard")?)?;
        }
        if tick == 300 {
            report_thief(&mut game, lost)?;
        }
        game.tick(&[]);
        let guards = game.squad.guards.iter();
        log.push(
            guards
                .map(|it| {
                    format!("{:?}", (it.body, it.beliefs, it.destination, it.plan.steps().next()))
                })
                .collect(),
        );
    }
    Ok(log)
}

/// How movement went in one building.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// Whether a thief alone in the building failed to fetch every treasure.
    pub is_unwinnable: bool,
    /// The guards that were stuck.
    pub stuck: usize,
    /// The most guards that were off the mesh at once.
    pub off_mesh: usize,
}

/// Lets a thief walk the empty building. Then lets the guards patrol it for a minute, and answer two
/// false alarms, which send them all through the same doors and stairs.
pub fn movement_faults(seed: u64) -> Result<Faults> {
    let mut alone = session(seed, 0, "reckless")?;
    runner::play(&mut alone, 30 * 300, |_| {});
    let mut faults =
        Faults { is_unwinnable: alone.sim().outcome() != Outcome::Won, ..Faults::default() };
    let mut game = game(seed, 9, SearchMethod::Occupancy)?;
    game.squad.perception.modify(game.squad.thief, |thief| thief.team = 0)?;
    let mut alarms = shuffled_places(&game, seed).into_iter();
    for tick in 1..=3600 {
        if tick == 1800 || tick == 2700 {
            let place = alarms.next().context("there are no places")?;
            for guard in &game.squad.guards {
                game.squad.perception.tell(guard.observer, game.squad.thief, place)?;
            }
            game.squad.occupancy.reset(&game.world.level.places, place)?;
        }
        game.tick(&[]);
        if tick % 5 == 0 {
            let stats = game.stats();
            faults.stuck = stats.guards_stuck;
            faults.off_mesh = faults.off_mesh.max(stats.guards_off_mesh);
        }
    }
    Ok(faults)
}

/// A moment at which a game is saved.
pub type Moment = (&'static str, fn(&Heist) -> bool);

/// The moments that are hardest to save.
pub const MOMENTS: [Moment; 4] = [
    ("in mid-plan", |game| game.squad.guards.iter().any(|guard| guard.plan.steps().count() > 1)),
    ("in mid-search", |game| {
        game.squad.guards.iter().any(|guard| guard.beliefs.mood == Mood::Searching)
    }),
    ("with the thief on a ladder", |game| game.thief.body.is_climbing),
    ("with a guard on a ladder", |game| {
        game.squad.guards.iter().any(|guard| guard.body.is_climbing)
    }),
];

/// Plays until `is_due`, saves, and says whether the loaded game has the same hash ten seconds later.
/// Returns `None` if the moment never comes.
pub fn resumes_exactly(
    mut session: Session<Heist>,
    is_due: impl Fn(&Heist) -> bool,
) -> Result<Option<bool>> {
    while !is_due(session.sim()) {
        if session.sim().is_over() || session.ticks() > 9000 {
            return Ok(None);
        }
        session.tick(&[]);
    }
    let mut loaded = Session::<Heist>::from_bytes(&session.to_bytes()?)?;
    runner::play(&mut session, 300, |_| {});
    runner::play(&mut loaded, 300, |_| {});
    Ok(Some(session.report()?.hash == loaded.report()?.hash))
}
