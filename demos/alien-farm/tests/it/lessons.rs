//! The tutorial, played to the letter, and what an alien's card says about its mood.

use alien_farm::lessons::{FARMS, LESSONS};
use alien_farm::sim::{Gift, Trouble};

use super::*;

/// What a player does for a lesson. The next call comes a second later.
fn follow(colony: &mut Colony, title: &str) {
    let silo = colony.land.all(Kind::Silo).last().unwrap().1.centre;
    let first_farm = colony.land.all(Kind::Farm).next().map(|(_, farm)| farm.centre);
    let idle = colony.aliens.iter().find(|alien| alien.tasks.is_idle()).map(|alien| alien.id);
    match title {
        "Farms go on swamps" | "More mouths, more farms" => _ = build(colony, Kind::Farm, silo),
        "A bed for everyone" | "Beds for the young" => _ = build(colony, Kind::House, [0.0, 150.0]),
        "A shorter haul" => _ = build(colony, Kind::Silo, first_farm.unwrap()),
        "Weekly meals" => obey(colony, take(0, Job::Farming)),
        "Crystals pay for buildings" => obey(colony, take(1, Job::Mining)),
        "Litters" => obey(colony, take(2, Job::Breeding)),
        "Work for the young" => {
            for id in idle.unwrap()..colony.population() {
                let needs_farmers = colony.workers(Job::Farming) < FARMS;
                obey(colony, take(id, if needs_farmers { Job::Farming } else { Job::Mining }));
            }
        }
        _ => {}
    }
}

#[test]
fn the_tutorial_ends_with_a_colony_that_is_growing() {
    for seed in 1..=8 {
        let mut colony = colony(seed, &[]);
        for (step, lesson) in (0..).zip(LESSONS) {
            obey(&mut colony, Command::Lesson(Some(step)));
            // The time to read it.
            wait(&mut colony, 10 * 30);
            while lesson.is_done.is_some_and(|is_done| !is_done(&colony, 1)) {
                follow(&mut colony, lesson.title);
                wait(&mut colony, 30);
                assert!(colony.ticks < 8 * 60 * 30, "seed {seed} is stuck at {:?}", lesson.title);
            }
        }
        assert!(colony.population() >= 7 && colony.beds() >= colony.population(), "seed {seed}");
        assert!(
            colony.food() > 50.0 && colony.mean_bars()[0] > 0.6,
            "seed {seed}: {:?}",
            colony.stats()
        );
        assert_eq!(colony.powers, [Gift::Locked; 3], "seed {seed}");
        let [grain, crystals] = [colony.grain, colony.crystals];
        wait(&mut colony, 15 * WEEK);
        assert!(
            colony.grain > grain && colony.crystals > crystals,
            "seed {seed}: {grain}, {:?}",
            colony.stats()
        );
    }
}

#[test]
fn troubles_come_worst_first_and_keep_a_favourite_secret() {
    let mut colony = rich(1, 3);
    colony.aliens[0].effort = 10.0;
    assert_eq!(colony.troubles(&colony.aliens[0]), [Trouble::Crowding, Trouble::Tiredness]);
    build(&mut colony, Kind::House, [0.0, 200.0]);
    for id in 0..3 {
        obey(&mut colony, take(id, Job::Mining));
    }
    let job_troubles = |colony: &Colony| {
        let troubles = colony.aliens.iter().flat_map(|alien| colony.troubles(alien));
        troubles.filter(|trouble| matches!(trouble, Trouble::DislikedJob(_))).count()
    };
    wait(&mut colony, 2 * WEEK);
    assert!(colony.aliens.iter().all(|alien| alien.likes.opinion(alien.job()).is_none()));
    assert_eq!(job_troubles(&colony), 0);
    wait(&mut colony, 2 * WEEK);
    let haters = colony.aliens.iter().filter(|it| it.likes.verdict(Job::Mining) == Some(false));
    assert_eq!([job_troubles(&colony), haters.count()], [2; 2]);
}
