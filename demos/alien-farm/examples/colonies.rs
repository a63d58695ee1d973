//! The game's targets: both bots play seeds 1 to 20, and 1,000 maps are checked for places that
//! cannot be reached. Prints the figures, and fails if one is missed. Arguments are `KEY=VALUE`
//! settings to try.

use std::process::ExitCode;

use alien_farm::Colony;
use alien_farm::sim::{Command, Kind, Order, RADIUS, Site, Stats};
use anyhow::{Result, ensure};
use runner::{Options, Outcome, Report, Session, Simulation, in_parallel};

const SEEDS: u64 = 20;
const MAPS: u64 = 1000;
/// The swamps and crystal fields that a map must have.
const SITES: usize = 17;
/// The matcher gives up after an hour.
const LIMIT_TICKS: u64 = 60 * 60 * 30;

fn main() -> ExitCode {
    runner::exit(experiment())
}

fn experiment() -> Result<()> {
    let matcher = games("matcher", LIMIT_TICKS)?;
    let times = winning_ticks(&matcher);
    let slowest = times.last().copied().unwrap_or(LIMIT_TICKS);
    let careless = games("careless", slowest)?;

    println!("| Bot | Wins | Losses | Minutes to win: least, median, most |\n|---|---|---|---|");
    for (bot, games) in [("matcher", &matcher), ("careless", &careless)] {
        let times = winning_ticks(games);
        let losses = games.iter().filter(|game| game.outcome == Outcome::Lost).count();
        let spread = minutes(&times).map(|[a, b, c]| format!("{a:.1}, {b:.1}, {c:.1}"));
        println!("| `{bot}` | {} | {losses} | {} |", times.len(), spread.unwrap_or("none".into()));
    }
    let all = || matcher.iter().chain(&careless).map(|game| game.stats);
    let stuck: u32 = all().map(|stats| stats.orders_stuck).sum();
    let intrusions: u32 = all().map(|stats| stats.obstacle_intrusions).sum();
    println!("\nOrders stuck: {stuck}. Obstacle intrusions: {intrusions}.");
    let seeds: Vec<u64> = (1..=MAPS).collect();
    let cut_off = in_parallel("maps", &seeds, |&seed| unreachable_sites(seed));
    let cut_off = cut_off.into_iter().sum::<Result<usize>>()?;
    println!("Swamps and crystal fields out of reach on {MAPS} maps: {cut_off}.");

    ensure!(times.len() >= 16, "the matcher wins fewer than 16 games");
    let median = minutes(&times).map_or(0.0, |spread| spread[1]);
    ensure!((20.0..=35.0).contains(&median), "the median win is not from 20 to 35 minutes");
    ensure!(2 * winning_ticks(&careless).len() <= times.len(), "feelings matter too little");
    ensure!(stuck == 0 && intrusions == 0 && cut_off == 0, "aliens do not get everywhere cleanly");
    Ok(())
}

fn start(seed: u64, bot: &str) -> Result<Session<Colony>> {
    let (bot, set) = (Some(bot.into()), std::env::args().skip(1).collect());
    Session::unattended(&Options { seed: Some(seed), bot, set, ..Options::default() })
}

fn games(bot: &str, ticks: u64) -> Result<Vec<Report<Stats>>> {
    let play = |&seed: &u64| {
        let mut session = start(seed, bot)?;
        runner::play(&mut session, ticks, |_| {});
        session.report()
    };
    in_parallel(bot, &(1..=SEEDS).collect::<Vec<_>>(), play).into_iter().collect()
}

/// Sorted.
fn winning_ticks(games: &[Report<Stats>]) -> Vec<u64> {
    let won = games.iter().filter(|game| game.outcome == Outcome::Won);
    let mut ticks: Vec<u64> = won.map(|game| game.ticks).collect();
    ticks.sort_unstable();
    ticks
}

/// The least, the median and the most.
fn minutes(ticks: &[u64]) -> Option<[f64; 3]> {
    let (&least, &most) = ticks.first().zip(ticks.last())?;
    let median = (ticks[(ticks.len() - 1) / 2] + ticks[ticks.len() / 2]) / 2;
    Some([least, median, most].map(|ticks| ticks as f64 / 1800.0))
}

fn unreachable_sites(seed: u64) -> Result<usize> {
    let mut colony = start(seed, "matcher")?.sim().again(seed)?;
    let land = &colony.land;
    let sites = land.all(Kind::Swamp).chain(land.all(Kind::Crystals));
    let sites: Vec<Site> = sites.map(|(_, site)| *site).collect();
    Ok(SITES - sites.iter().filter(|site| has_route(&mut colony, site)).count())
}

/// Whether the first alien, when sent to a site, gets a route that ends at it.
fn has_route(colony: &mut Colony, site: &Site) -> bool {
    colony.tick(&[Command::Order(0, Order::GoTo(site.centre))]);
    for _ in 0..30 {
        if let Some(&end) = colony.route(&colony.aliens[0]).last() {
            colony.tick(&[]);
            return site.covers(end, 4.0 * RADIUS) && !colony.aliens[0].tasks.is_idle();
        }
        colony.tick(&[]);
    }
    false
}
