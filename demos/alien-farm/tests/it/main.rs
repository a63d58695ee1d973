//! The game's tests.
#![cfg(test)]

mod commands;
mod lessons;
mod life;
mod movement;
mod saves;
mod work;

use ai_steering::Point;
use alien_farm::Colony;
use alien_farm::sim::{Command, Event, Job, Kind, Order, Refusal, SiteId, spiral};
use runner::{Options, Session, Simulation};

/// The ticks in a week, rounded up.
const WEEK: u32 = 158;

fn session(seed: u64, sets: &[&str]) -> Session<Colony> {
    let set = sets.iter().map(|&set| set.into()).collect();
    Session::unattended(&Options { seed: Some(seed), set, ..Options::default() }).unwrap()
}

fn colony(seed: u64, sets: &[&str]) -> Colony {
    session(seed, sets).sim().again(seed).unwrap()
}

/// A colony that wants for nothing, and cannot win.
fn rich(seed: u64, aliens: u32) -> Colony {
    let aliens = format!("aliens={aliens}");
    colony(seed, &[&aliens, "opening_crystals=100000", "opening_grain=5000", "goal_aliens=2000"])
}

/// Lets time pass, and gives what happened.
fn wait(colony: &mut Colony, ticks: u32) -> Vec<Event> {
    let tick = |_| {
        colony.tick(&[]);
        colony.events.clone()
    };
    (0..ticks).flat_map(tick).collect()
}

/// Gives a command, and says why it was refused, if it was.
fn refusal(colony: &mut Colony, command: Command) -> Option<Refusal> {
    colony.tick(&[command]);
    colony.events.iter().find_map(|event| match event {
        Event::Refused(_, why) => Some(*why),
        _ => None,
    })
}

#[track_caller]
fn obey(colony: &mut Colony, command: Command) {
    assert_eq!(refusal(colony, command), None, "{command:?}");
}

fn take(id: u32, job: Job) -> Command {
    Command::Order(id, Order::Take(job))
}

/// Builds as near to a point as is allowed.
fn build(colony: &mut Colony, kind: Kind, near: impl Into<Point>) -> SiteId {
    let place = spiral(near.into(), 12.0).find(|&at| colony.plot(kind, at).is_ok());
    obey(colony, Command::Build(kind, place.unwrap()));
    colony.land.sites.len() as SiteId - 1
}

fn build_farm(colony: &mut Colony) -> SiteId {
    let swamp = colony.land.sites[0].centre;
    build(colony, Kind::Farm, swamp)
}
