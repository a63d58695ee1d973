//! Moods, litters, meals, deaths, and how a game ends.

use alien_farm::sim::{Circumstances, Death, GRAVE_DAYS, Mood, YEAR};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use runner::Outcome;

use super::*;

fn deaths(events: &[Event]) -> Vec<Death> {
    let death = |event: &Event| if let Event::Died(_, how) = event { Some(*how) } else { None };
    events.iter().filter_map(death).collect()
}

#[test]
fn the_mood_file_agrees_with_plain_arithmetic() {
    let grade = |x: f32, a: f32, b: f32| ((x - a) / (b - a)).clamp(0.0, 1.0);
    let hill = |x, [a, b, c, d]: [f32; 4]| grade(x, a, b) - grade(x, c, d);
    let (mut rules, mut rng) = (colony(1, &[]).rules, Pcg32::seed_from_u64(1));
    for _ in 0..500 {
        let [job, food, effort, age] =
            [1.0, 90.0, 50.0, 5.0].map(|most| rng.random_range(0.0..most));
        let crowding = f32::from(rng.random_range(1..7u8));
        let room = [crowding == 1.0, crowding == 2.0, crowding > 2.0].map(f32::from);
        let happy = 0.5 * grade(job, 0.6, 0.8) + 0.25 * (room[0] + grade(food, 40.0, 50.0));
        let normal = 0.5 * hill(job, [0.2, 0.4, 0.6, 0.8])
            + 0.25 * (room[1] + hill(food, [20.0, 30.0, 40.0, 50.0]));
        let active = 0.6 * grade(effort, 14.0, 0.0) + 0.4 * grade(age, 2.0, 1.0);
        let lazy = 0.6 * grade(effort, 14.0, 35.0) + 0.4 * grade(age, 3.0, 4.0);
        // Each input's sets add up to 1.
        let (sad, moderate) = (1.0 - happy - normal, 1.0 - active - lazy);
        let (happiness, activity) = (happy + 0.1 * normal - sad, active + 0.1 * moderate - lazy);
        let expected = [happy, normal, sad, active, moderate, lazy, happiness, activity];
        let now = Circumstances { job, crowding, food, effort, age, ..Circumstances::default() };
        let found = rules.mood(&now).values();
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5),
            "{now:?}: {found:?}"
        );
    }
}

#[test]
fn a_mood_drives_work_litters_speed_and_appetite() {
    for (level, zeal, size, days, speed, eats) in
        [(-1.0, 1.0, 2, 300, 0.6, 3), (0.0, 5.5, 4, 200, 0.9, 2), (1.0, 10.0, 6, 100, 1.2, 1)]
    {
        let mood = Mood { happiness: level, activity: level, ..Mood::default() };
        let litter = mood.litter();
        assert_eq!(
            (mood.zeal(), litter.size, litter.days, mood.appetite()),
            (zeal, size, days, eats)
        );
        assert!((mood.speed() - speed).abs() < 1e-6);
    }
    assert_eq!(Mood { sad: 1.0, active: 1.0, ..Mood::default() }.speed(), 2.0);
    assert_eq!(Mood { sad: 1.0, active: 0.2, ..Mood::default() }.craze(), 0.0);
}

#[test]
fn a_job_grows_on_those_who_love_it_and_stands_still_in_idleness() {
    let mut colony = rich(1, 9);
    assert!(colony.aliens.iter().all(|alien| alien.likes.verdict(Job::Mining).is_none()));
    colony.tick(&(0..9).map(|id| take(id, Job::Mining)).collect::<Vec<_>>());
    wait(&mut colony, 10 * WEEK);
    colony.tick(&(0..9).map(|id| take(id, Job::Idling)).collect::<Vec<_>>());
    wait(&mut colony, 4 * WEEK);
    for alien in colony.aliens.iter().filter(|a| a.likes.favourite() != Some(Job::Idling)) {
        let expected = if alien.likes.verdict(Job::Mining).unwrap() { 0.44 } else { 0.24 };
        assert!((alien.likes.satisfaction() - expected).abs() < 0.005);
    }
    let lover = colony.aliens.iter().find(|a| a.likes.favourite() == Some(Job::Mining)).unwrap().id;
    obey(&mut colony, take(lover, Job::Breeding));
    wait(&mut colony, 23);
    assert!((colony.alien(lover).unwrap().likes.satisfaction() - 0.3).abs() < 0.002);
}

#[test]
fn the_litter_born_is_the_one_announced_whatever_becomes_of_the_mood() {
    let mut colony = rich(1, 3);
    build(&mut colony, Kind::House, [0.0, 200.0]);
    let plain = colony.aliens[0].mood.happiness;
    obey(&mut colony, Command::Play(0));
    assert!(colony.aliens[0].mood.happiness > plain + 0.2);
    obey(&mut colony, take(0, Job::Breeding));
    let Some(&Event::Expecting(0, litter)) = colony.events.first() else { panic!("no word") };
    colony.grain = 200;
    wait(&mut colony, u32::from(litter.days) * 45 / 2 - 2);
    assert!(colony.population() == 3 && colony.aliens[0].mood.litter() != litter);
    assert!(wait(&mut colony, 3).contains(&Event::Born(0, 6)));
    assert_eq!((litter.size, colony.population(), colony.workers(Job::Idling)), (6, 9, 9));
}

#[test]
fn an_empty_store_kills_after_a_warning_and_the_dead_free_their_sites() {
    let mut colony = colony(1, &["opening_grain=0"]);
    obey(&mut colony, take(0, Job::Mining));
    let events = wait(&mut colony, 9 * WEEK);
    assert!(events.contains(&Event::Meal(0, 3)) && deaths(&events).is_empty());
    assert_eq!(deaths(&wait(&mut colony, 6 * WEEK)), [Death::Starvation; 3]);
    assert!(colony.land.sites.iter().all(|site| site.workers == 0));
    assert_eq!((colony.outcome(), colony.graves.len()), (Outcome::Lost, 3));
    wait(&mut colony, GRAVE_DAYS * 23);
    assert!(colony.graves.is_empty());
}

#[test]
fn life_is_four_years_or_five_if_happy_and_less_on_a_low_store() {
    let dies = |years: f32, grain: u32, housed: bool| {
        let mut colony = rich(1, 1);
        if housed {
            build(&mut colony, Kind::House, [0.0, 200.0]);
        }
        (colony.aliens[0].days, colony.grain, colony.lifespan) =
            ((years * YEAR as f32) as u32, grain, 1.0);
        deaths(&wait(&mut colony, 23)).pop()
    };
    assert_eq!([dies(3.95, 60, false), dies(4.0, 60, false)], [None, Some(Death::OldAge)]);
    assert_eq!([dies(4.95, 60, true), dies(5.0, 60, true)], [None, Some(Death::OldAge)]);
    assert_eq!([dies(2.45, 30, false), dies(2.5, 30, false)], [None, Some(Death::PoorDiet)]);
}

#[test]
fn the_matcher_wins_a_small_game_with_no_power_used() {
    let mut session = session(1, &["goal_aliens=7"]);
    runner::play(&mut session, 30_000, |colony| {
        assert!(!colony.events.iter().any(|e| matches!(e, Event::Invoked(_) | Event::Refused(..))));
    });
    let stats = session.sim().stats();
    assert_eq!(session.sim().outcome(), Outcome::Won);
    assert!(stats.population >= 7 && stats.happiness > 0.7, "{stats:?}");
}
