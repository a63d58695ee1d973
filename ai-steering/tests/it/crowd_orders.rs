//! What a game can ask of a crowd: time steps, orders, settings and saves.

use ai_steering::crowd::{Agent, Crowd, Settings, Status};
use ai_steering::{Id, Obstacles, Point, Shape, Vector};
use rand::RngExt;

use crate::crowds::{all_arrived, crowd_of, person, positions};
use crate::{DT, closest, hash, rng};

fn ids(crowd: &Crowd) -> Vec<Id> {
    crowd.iter().map(|(id, _)| id).collect()
}

fn run(crowd: &mut Crowd, seconds: f32) {
    for _ in 0..(seconds / DT).round() as usize {
        crowd.step(DT);
    }
}

#[test]
fn no_time_is_dropped_whatever_the_step_and_the_speeds() {
    for dt in [DT, 1.0, 20.0, 3000.0] {
        let bullet = Agent::new([0.0, 500.0], 0.02, 50.0).going_to([1e6, 500.0]);
        let mut crowd = crowd_of([person([0.0; 2]).going_to([1e4, 0.0]), bullet]);
        crowd.step(dt);
        for (at, speed) in positions(&crowd).iter().zip([1.5, 50.0]) {
            assert!((at.x / (speed * dt) - 1.0).abs() < 1e-3, "{at} after {dt}");
        }
    }
}

#[test]
fn a_small_fast_agent_elsewhere_does_not_change_the_others_steps() {
    let walkers =
        [person([-4.0, 0.0]).going_to([4.0, 0.0]), person([4.0, 0.1]).going_to([-4.0, 0.0])];
    let bullet = Agent::new([0.0, 500.0], 0.02, 50.0).going_to([900.0, 500.0]);
    let mut crowds = [crowd_of(walkers), crowd_of(walkers.into_iter().chain([bullet]))];
    for crowd in crowds.iter_mut() {
        run(crowd, 4.0);
    }
    assert_eq!(positions(&crowds[0]), positions(&crowds[1])[..2]);
}

#[test]
fn a_giant_and_a_bullet_cross_a_field_of_people_without_overlap() {
    let place = |n: usize| [2.0 * (n % 12) as f32, 2.0 * (n / 12) as f32];
    for odd in [Agent::new([-12.0, 11.0], 6.0, 1.0), Agent::new([-12.0, 11.3], 0.05, 20.0)] {
        let people = (0..144).map(|n| person(place(n)));
        let mut crowd = crowd_of([odd.going_to([40.0, 10.0])].into_iter().chain(people));
        for _ in 0..1200 {
            crowd.step(0.1);
            let all = positions(&crowd);
            let gap = all[1..].iter().map(|at| (at - all[0]).norm()).fold(f32::MAX, f32::min);
            assert!(gap > odd.radius + 0.5 - 0.2 * odd.radius.min(0.5), "{gap}");
        }
        assert!((positions(&crowd)[0] - Point::from([40.0, 10.0])).norm() < odd.radius);
    }
}

#[test]
fn the_speed_given_to_head_for_lasts_until_the_next_order() {
    let mut crowd = crowd_of([person([0.0; 2])]);
    let id = ids(&crowd)[0];
    let speed = |crowd: &mut Crowd| {
        crowd.step(DT);
        crowd.get(id).unwrap().velocity.norm()
    };
    crowd.head_for(id, [50.0, 0.0], 0.25).unwrap();
    assert!((speed(&mut crowd) - 0.25).abs() < 1e-4 && crowd.get(id).unwrap().speed == 1.5);
    crowd.set_goal(id, [50.0, 0.0]).unwrap();
    assert!((speed(&mut crowd) - 1.5).abs() < 1e-4);
    crowd.head_for(id, [50.0, 0.0], 0.0).unwrap();
    crowd.halt(id).unwrap();
    crowd.teleport(id, [9.0, 0.0]).unwrap();
    assert!((speed(&mut crowd) - 1.5).abs() < 1e-4);
}

#[test]
fn coarse_coordinates_are_refused_and_the_slowest_walk_adds_up() {
    let mut crowd = Crowd::default();
    let error = crowd.add(person([1e6, 0.0])).unwrap_err().to_string();
    assert!(error.starts_with("position is 1000000") && error.contains("too coarse"), "{error}");
    let id = crowd.add(Agent::new([2e5, 0.0], 0.5, 0.05).going_to([3e5, 0.0])).unwrap();
    assert!(crowd.teleport(id, [0.0, -1e6]).is_err());
    run(&mut crowd, 20.0);
    assert!((positions(&crowd)[0].x - 200_001.0).abs() < 0.02);
}

#[test]
fn five_hundred_agents_on_one_point_separate_within_five_seconds() {
    for (jitter, speed) in [(0.0, 1.5), (1.0, 1.5), (0.0, 5.0)] {
        let mut rng = rng();
        let mut place = || [(); 2].map(|()| jitter * rng.random_range(-1.0..1.0f32));
        let mut crowd = crowd_of((0..500).map(|_| Agent::new(place(), 0.5, speed)));
        for _ in 0..150 {
            crowd.step(DT);
            // At 1.5 no agent could reach the edge of the packed disc in time.
            let most = 1.3 * speed.max(3.0);
            assert!(crowd.iter().all(|(_, agent)| agent.velocity.norm() < most));
        }
        assert!(closest(&positions(&crowd)) > 0.9, "{jitter}, {speed}");
    }
}

#[test]
fn a_blocked_agent_continues_when_the_path_opens() {
    let mut crowd =
        crowd_of([person([-5.0, 0.0]).going_to([5.0, 0.0]), Agent::new([0.0; 2], 0.6, 0.0)]);
    let [walker, plug] = ids(&crowd)[..] else { unreachable!() };
    let sides = [0.7, -0.7].map(|y| Shape::Wall(vec![[-50.0, y], [50.0, y]]));
    let gate = Shape::Wall(vec![[2.0, -50.0], [2.0, 50.0]]);
    crowd.set_obstacles(Obstacles::new(sides.iter().cloned().chain([gate])).unwrap());
    run(&mut crowd, 20.0);
    assert_eq!(crowd.status(walker), Some(Status::GaveUp));
    crowd.remove(plug);
    run(&mut crowd, 10.0);
    assert_eq!(crowd.status(walker), Some(Status::Stalled));
    assert!((positions(&crowd)[0].x - 1.5).abs() < 0.1);
    crowd.set_obstacles(Obstacles::new(sides).unwrap());
    run(&mut crowd, 5.0);
    assert!(all_arrived(&crowd) && positions(&crowd)[0].x > 4.9);
}

/// How far each of two agents that meet head on strays from its line, and how near they come.
fn meeting(settings: [Settings; 2]) -> ([f32; 2], f32) {
    let mut crowd = crowd_of([-6.0, 6.0].map(|x| person([x, 0.0]).going_to([-x, 0.0])));
    for (id, settings) in ids(&crowd).into_iter().zip(settings) {
        crowd.set_settings(id, settings).unwrap();
    }
    let mut strays = [0f32; 2];
    let mut nearest = f32::MAX;
    for _ in 0..450 {
        crowd.step(DT);
        let now = positions(&crowd);
        strays = [0, 1].map(|n| strays[n].max(now[n].y.abs()));
        nearest = nearest.min(closest(&now));
    }
    assert!(all_arrived(&crowd));
    (strays, nearest)
}

#[test]
fn layers_and_priorities_decide_who_yields() {
    let plain = Settings::default();
    let (strays, nearest) = meeting([plain; 2]);
    assert!(strays.iter().all(|&stray| stray > 0.3) && nearest > 0.99);
    let (strays, nearest) = meeting([plain, Settings { layers: 2, avoids: 2, ..plain }]);
    assert!(strays == [0.0; 2] && nearest < 0.1);
    for boss in [Settings { avoids: 0, ..plain }, Settings { priority: 1, ..plain }] {
        let (strays, nearest) = meeting([boss, plain]);
        assert!(strays[0] < 0.05 && strays[1] > 0.95 && nearest > 0.98, "{strays:?} {nearest}");
    }
}

#[test]
fn acceleration_and_turning_keep_to_their_limits() {
    let mut crowd = crowd_of([Agent::new([0.0; 2], 0.5, 4.0).going_to([20.0, 0.0])]);
    let id = ids(&crowd)[0];
    let settings = Settings { max_acceleration: Some(2.0), turn_rate: 1.0, ..Settings::default() };
    crowd.set_settings(id, settings).unwrap();
    let mut velocity = Vector::<2>::zeros();
    let mut facing = crowd.facing(id).unwrap();
    for tick in 0..900 {
        match tick {
            90 => crowd.halt(id).unwrap(),
            240 => crowd.set_goal(id, [-20.0, 3.0]).unwrap(),
            _ => {}
        }
        crowd.step(DT);
        let agent = crowd.get(id).unwrap();
        let now = crowd.facing(id).unwrap();
        assert!((agent.velocity - velocity).norm() <= 2.001 * DT, "at tick {tick}");
        assert!((now - facing).norm() <= 1.001 * DT && agent.position.x > -20.05);
        velocity = agent.velocity;
        facing = now;
    }
    assert!(all_arrived(&crowd) && facing.x < -0.99);
    assert!(crowd.set_settings(id, Settings { turn_rate: f32::NAN, ..settings }).is_err());
}

/// A crowd with something of everything under way.
fn busy(count: usize) -> Crowd {
    let mut rng = rng();
    let side = 0.9 * (count as f32).sqrt();
    let mut place = || [(); 2].map(|()| rng.random_range(-side..side));
    let mut crowd = crowd_of((0..count).map(|n| match n {
        0 => Agent::new(place(), 3.0, 1.0).going_to(place()),
        1 => Agent::new(place(), 0.05, 20.0).going_to([900.0, 0.0]),
        2..10 => person([4.0; 2]),
        _ => person(place()).going_to(if n % 3 == 0 { [0.0; 2] } else { place() }),
    }));
    crowd.set_obstacles(
        Obstacles::new([Shape::Circle { centre: [-3.0, 0.0], radius: 2.0 }]).unwrap(),
    );
    let heavy =
        Settings { priority: 2, layers: 3, max_acceleration: Some(1.0), ..Settings::default() };
    crowd.set_settings(ids(&crowd)[10], heavy).unwrap();
    crowd.head_for(ids(&crowd)[11], [30.0, 0.0], 0.7).unwrap();
    crowd
}

#[test]
fn a_save_in_json_or_postcard_changes_nothing_at_any_step() {
    let mut crowds = [busy(40), busy(40), busy(40)];
    for _ in 0..120 {
        crowds[1] = serde_json::from_str(&serde_json::to_string(&crowds[1]).unwrap()).unwrap();
        crowds[2] = postcard::from_bytes(&postcard::to_stdvec(&crowds[2]).unwrap()).unwrap();
        for crowd in crowds.iter_mut() {
            crowd.step(0.1);
        }
    }
    let [plain, json, binary] = crowds.map(|crowd| postcard::to_stdvec(&crowd).unwrap());
    assert!(plain == json && plain == binary);
}

#[test]
fn version_1_saves_load_and_continue() {
    let mut crowd: Crowd = serde_json::from_str(include_str!("../fixtures/crowd-v1.json")).unwrap();
    let statuses: Vec<_> = ids(&crowd).iter().filter_map(|&id| crowd.status(id)).collect();
    assert_eq!(statuses, [&[Status::Arrived; 5][..], &[Status::Walking]].concat());
    assert_eq!(positions(&crowd)[0], Point::from([-0.134_922_89, 1.700_573_1]));
    run(&mut crowd, 20.0);
    assert!(all_arrived(&crowd));

    let (mut crowd, first, status): (Crowd, Agent, Status) =
        postcard::from_bytes(include_bytes!("../fixtures/crowd-v1.postcard")).unwrap();
    assert_eq!((crowd.iter().next().unwrap().1, status), (&first, Status::Arrived));
    run(&mut crowd, 30.0);
    assert!(crowd.len() == 6 && crowd.iter().all(|(_, a)| (a.goal - a.position).norm() < 0.1));
}

/// The crowd is large enough to be split between threads under the `parallel` feature.
#[test]
fn a_large_crowd_gives_the_pinned_bits() {
    let mut crowd = busy(5000);
    run(&mut crowd, 1.0);
    assert_eq!(hash(positions(&crowd)), 3_965_143_943);
}

#[test]
fn an_agent_resting_in_a_group_wakes_when_its_goal_becomes_a_waypoint() {
    let mut crowd = Crowd::default();
    let agent = |x: f32| Agent::new([x, 0.0], 0.5, 2.0).going_to([0.0, 0.0]);
    let ids = [0.0, 3.0, 6.0].map(|x| crowd.add(agent(x)).unwrap());
    crowd.step(20.0);
    assert_eq!(crowd.status(ids[2]), Some(Status::Arrived));
    crowd.head_for(ids[2], [0.0, 0.0], 2.0).unwrap();
    crowd.step(0.03);
    assert_eq!(crowd.status(ids[2]), Some(Status::Walking));
}
