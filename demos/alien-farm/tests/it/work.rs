//! Buildings, jobs, orders and god powers.

use alien_farm::sim::{Gift, Power, State};

use super::*;

#[test]
fn a_refused_building_says_why_and_costs_nothing() {
    let mut colony = colony(1, &["opening_crystals=10"]);
    let (swamp, alien) = (colony.land.sites[0].centre, colony.aliens[1].position);
    let rock = colony.land.all(Kind::Rock).next().unwrap().1.centre;
    let short = colony.settings.farm_cost - 10;
    for (kind, place, why) in [
        (Kind::Farm, [0.0, 200.0].into(), Refusal::NeedsSwamp),
        (Kind::House, swamp, Refusal::OnTopOf(Kind::Swamp)),
        (Kind::Silo, rock, Refusal::OnTopOf(Kind::Rock)),
        (Kind::House, [110.0, -80.0].into(), Refusal::NoWalkingRoom(Kind::Silo)),
        (Kind::House, [alien.x, 100.0].into(), Refusal::OnAlien),
        (Kind::House, [1990.0, 0.0].into(), Refusal::NearEdge),
        (Kind::House, [f32::NAN, 0.0].into(), Refusal::NearEdge),
        (Kind::Rock, [0.0, 200.0].into(), Refusal::NotABuilding),
        (Kind::Farm, swamp, Refusal::Crystals(short)),
    ] {
        assert_eq!(refusal(&mut colony, Command::Build(kind, place)), Some(why));
    }
    assert_eq!((colony.crystals, colony.land.sites.len()), (10, 38));
}

#[test]
fn a_refused_order_says_why() {
    let mut colony = rich(1, 3);
    let silo = colony.land.all(Kind::Silo).next().unwrap().0;
    obey(&mut colony, take(1, Job::Breeding));
    obey(&mut colony, Command::Play(2));
    for (command, why) in [
        (take(0, Job::Farming), Refusal::NoVacancy(Kind::Farm)),
        (take(1, Job::Breeding), Refusal::AlreadyExpecting),
        (take(9, Job::Mining), Refusal::NoSuchAlien),
        (Command::Order(0, Order::Use(silo)), Refusal::EmptyCart),
        (Command::Order(0, Order::Use(0)), Refusal::NoWorkAt(Kind::Swamp)),
        (Command::Order(0, Order::Use(999)), Refusal::NoSuchPlace),
        (Command::Order(0, Order::GoTo([f32::NAN; 2].into())), Refusal::NoSuchPlace),
        (Command::Play(0), Refusal::PlayWait(14)),
        (Command::Invoke(Power::Bliss), Refusal::NotEarned),
    ] {
        assert_eq!(refusal(&mut colony, command), Some(why));
    }
}

#[test]
fn a_farm_takes_one_and_a_field_three_and_the_next_goes_idle() {
    let mut colony = rich(1, 4);
    let field = colony.land.all(Kind::Crystals).next().unwrap().0;
    for (site, places) in [(build_farm(&mut colony), 1), (field, 3)] {
        (0..places).for_each(|id| obey(&mut colony, Command::Order(id, Order::Use(site))));
        obey(&mut colony, Command::Order(3, Order::GoTo([0.0, 250.0].into())));
        let last = Command::Order(3, Order::Use(site));
        assert_eq!(refusal(&mut colony, last), Some(Refusal::SiteTaken));
        assert_eq!(colony.aliens[3].state(), State::Idle);
        obey(&mut colony, take(0, Job::Idling));
        obey(&mut colony, last);
        obey(&mut colony, take(3, Job::Idling));
    }
}

#[test]
fn a_gatherer_repeats_at_the_nearest_silo_until_a_queued_order_relieves_it() {
    let mut colony = rich(1, 1);
    let farm = build_farm(&mut colony);
    let farm = colony.land.sites[farm as usize];
    let silo = build(&mut colony, Kind::Silo, farm.centre);
    let (silo, cart) = (colony.land.sites[silo as usize], colony.settings.grain_cart);
    let loads = |events: Vec<Event>| {
        let is_load = |event: &&Event| matches!(event, Event::Unloaded { at, grain, .. } if *grain == cart && silo.gap(*at) < 25.0);
        events.iter().filter(is_load).count()
    };
    obey(&mut colony, take(0, Job::Farming));
    assert!(loads(wait(&mut colony, 16 * WEEK)) >= 3);
    while colony.aliens[0].cart.grain == 0.0 {
        colony.tick(&[]);
    }
    obey(&mut colony, Command::Queue(0, Order::Take(Job::Mining)));
    assert_eq!(loads(wait(&mut colony, 8 * WEEK)), 1);
    assert_eq!(colony.aliens[0].job(), Some(Job::Mining));
    assert!(colony.land.all(Kind::Farm).all(|(_, farm)| farm.has_room()));
}

#[test]
fn farming_is_nine_times_as_fast_as_mining_and_both_follow_happiness() {
    let mut colony = rich(1, 1);
    build_farm(&mut colony);
    for (job, factor) in [(Job::Farming, 9.0), (Job::Mining, 1.0)] {
        obey(&mut colony, take(0, job));
        while colony.aliens[0].state() != State::Performing {
            colony.tick(&[]);
        }
        let (before, bar) = (colony.aliens[0].cart, colony.aliens[0].mood.happiness_bar());
        colony.tick(&[]);
        let after = colony.aliens[0].cart;
        let a_week = (after.grain - before.grain + after.crystals - before.crystals) * 157.5;
        let expected = factor * colony.settings.mining_rate * (1.0 + 9.0 * bar);
        assert!((a_week / expected - 1.0).abs() < 1e-3, "{a_week} and not {expected}");
    }
}

#[test]
fn each_power_is_earned_once_and_lasts_its_time() {
    let mut colony = rich(3, 15);
    (0..40).for_each(|_| _ = build(&mut colony, Kind::House, [0.0, 0.0]));
    assert_eq!(colony.powers, [Gift::Ready; 3]);
    colony.aliens[0].effort = 50.0;
    wait(&mut colony, 23);
    let before = colony.aliens[0].mood;
    Power::ALL.into_iter().for_each(|power| obey(&mut colony, Command::Invoke(power)));
    let after = colony.aliens[0].mood;
    assert!(before.lazy > 0.5 && (after.active, after.lazy) == (1.0, 0.0));
    assert!((after.happy - before.happy - 0.3).abs() < 1e-6 && after.sad == 0.0);
    for cost in [0, colony.settings.silo_cost] {
        let held = colony.crystals;
        build(&mut colony, Kind::Silo, [0.0, 0.0]);
        assert_eq!(held - colony.crystals, cost);
    }
    for (weeks, spent) in [(19, 1), (1, 2), (9, 2), (1, 3)] {
        wait(&mut colony, weeks * WEEK);
        assert_eq!(colony.powers.iter().filter(|&&gift| gift == Gift::Spent).count(), spent);
    }
    assert_eq!(refusal(&mut colony, Command::Invoke(Power::Vigour)), Some(Refusal::Spent));
}

#[test]
fn with_free_will_the_idle_take_the_waiting_jobs_and_become_specialists() {
    let mut colony = rich(1, 6);
    build_farm(&mut colony);
    wait(&mut colony, 3 * WEEK);
    assert_eq!(colony.workers(Job::Idling), 6);
    obey(&mut colony, Command::FreeWill(true));
    wait(&mut colony, 20 * WEEK);
    assert!(colony.workers(Job::Farming) == 1 && colony.workers(Job::Mining) >= 3);
    let farmer = colony.aliens.iter().find(|alien| alien.job() == Some(Job::Farming)).unwrap();
    assert!(farmer.worker.thresholds()[0] < 0.3 && farmer.worker.thresholds()[1] > 0.5);
}
