//! Fixed runs whose hashes must be the same on every platform. `.ci/full` runs them natively and as
//! wasm, and compares the two.

mod bdi;
mod fsm;
mod fuzzy;
mod genetic;
mod learning;
mod navigation;
mod navmesh;
mod pathing;
mod steering;
mod tactics;

use anyhow::{Result, ensure};
use pheromone_shooter::Shooter;
use runner::{Options, Session, Simulation};

const PROBES: &[fn() -> Result<u64>] = &[
    || game::<Shooter>("fighter", &[], 3000),
    || game::<Shooter>("lap", &[], 3000),
    || game::<alien_farm::Colony>("matcher", &[], 20_000),
    || game::<anthill::Anthill>("ai", &["teams=basic,cooperative,advanced"], 6000),
    || game::<trap_duel::Duel>("doorways", &[], 10_000),
    || game::<ecosystem::Ecosystem>("ranger", &[], 3000),
    || game::<heist::Heist>("sneak", &[], 6000),
    || game::<heist::Heist>("reckless", &[], 3000),
    heist_across_saves,
    || game::<lab::Colony>("foreman", &["units=200", "size=128"], 3000),
    fuzzy::hash,
    pathing::hash,
    navmesh::hash,
    navigation::hash,
    learning::hash,
    fsm::hash,
    steering::flock_and_crowd,
    steering::flock_in_3d,
    steering::scent,
    genetic::hash,
    bdi::hash,
    tactics::hash,
];

/// The hash that `GAME sim --bot BOT --set SET… --ticks TICKS` prints.
fn game<S: Simulation>(bot: &str, set: &[&str], ticks: u64) -> Result<u64> {
    let set = set.iter().map(ToString::to_string).collect();
    let mut session =
        Session::<S>::unattended(&Options { bot: Some(bot.into()), set, ..Options::default() })?;
    runner::play(&mut session, ticks, |_| {});
    Ok(u64::from_str_radix(&session.report()?.hash, 16)?)
}

/// Games of Heist that are saved and loaded whenever somebody starts to climb or a guard starts a plan.
fn heist_across_saves() -> Result<u64> {
    let moments = |game: &heist::Heist| {
        let guards = || game.squad.guards.iter();
        let is_climbing = game.thief.body.is_climbing || guards().any(|it| it.body.is_climbing);
        [is_climbing, guards().any(|guard| guard.plan.steps().count() > 1)]
    };
    let mut hash = 0;
    let mut saves = [0; 2];
    for seed in 1..=4 {
        let options =
            Options { seed: Some(seed), bot: Some("reckless".into()), ..Options::default() };
        let mut session = Session::<heist::Heist>::unattended(&options)?;
        let mut before = [false; 2];
        while !session.sim().is_over() && session.ticks() < 1500 {
            session.tick(&[]);
            let now = moments(session.sim());
            for moment in (0..2).filter(|&moment| now[moment] && !before[moment]) {
                session = Session::from_bytes(&session.to_bytes()?)?;
                saves[moment] += 1;
            }
            before = now;
        }
        let unsaved = {
            let mut unsaved = Session::<heist::Heist>::unattended(&options)?;
            runner::play(&mut unsaved, 1500, |_| {});
            unsaved.report()?.hash
        };
        ensure!(session.report()?.hash == unsaved, "saving changed the game of seed {seed}");
        hash = stir(hash, u64::from_str_radix(&unsaved, 16)?);
    }
    ensure!(!saves.contains(&0), "no game was saved on a ladder, or none in mid-plan");
    Ok(hash)
}

/// Mixes one more number into a hash.
fn stir(hash: u64, bits: impl Into<u64>) -> u64 {
    (hash ^ bits.into()).wrapping_mul(0x100_0000_01b3).rotate_left(23)
}

/// How many probes there are.
#[expect(unsafe_code, reason = "a wasm export needs a fixed name")]
#[unsafe(no_mangle)]
pub extern "C" fn probe_count() -> usize {
    PROBES.len()
}

/// The hash of one probe, or 0 if it failed.
#[expect(unsafe_code, reason = "a wasm export needs a fixed name")]
#[unsafe(no_mangle)]
pub extern "C" fn probe_hash(index: usize) -> u64 {
    PROBES.get(index).and_then(|probe| probe().ok()).unwrap_or(0)
}
