//! Crowds: avoidance against its definition, and the behaviour of a few agents.

use ai_steering::crowd::{Agent, Crowd, NEIGHBOURS, Status, avoiding_velocity};
use ai_steering::{Obstacles, Point, Shape, Vector};
use proptest::prelude::*;

use crate::{DT, closest, hash};

pub fn crowd_of(agents: impl IntoIterator<Item = Agent>) -> Crowd {
    let mut crowd = Crowd::default();
    for agent in agents {
        assert!(crowd.add(agent).is_ok());
    }
    crowd
}

pub fn positions(crowd: &Crowd) -> Vec<Point> {
    crowd.iter().map(|(_, agent)| agent.position).collect()
}

pub fn all_arrived(crowd: &Crowd) -> bool {
    crowd.iter().all(|(id, _)| crowd.status(id) == Some(Status::Arrived))
}

pub fn person(position: [f32; 2]) -> Agent {
    Agent::new(position, 0.5, 1.5)
}

fn anyone(extent: f32) -> impl Strategy<Value = Agent> {
    let pair = |size: f32| prop::array::uniform2(-size..size);
    (pair(extent), pair(1.0), pair(99.0), 0.3f32..1.2).prop_map(|(at, velocity, goal, radius)| {
        Agent { velocity: velocity.into(), ..Agent::new(at, radius, 1.5).going_to(goal) }
    })
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn two_orca_agents_do_not_collide_within_the_time_horizon(a in anyone(3.0), b in anyone(3.0)) {
        let [a, b] = [a, b].map(|agent| Agent { horizon: 4.0, max_speed: 9.0, ..agent });
        prop_assume!((a.position - b.position).norm() > 1.06 * (a.radius + b.radius));
        let choose = |me: &Agent, it: &Agent| avoiding_velocity(me, it.position - me.position, [it], &Obstacles::default(), DT);
        let closing = choose(&a, &b) - choose(&b, &a);
        assert!((0..=80).all(|i| (a.position - b.position + closing * (0.05 * i as f32)).norm() > a.radius + b.radius));
    }

    #[test]
    fn the_crowd_finds_the_nearest_and_chooses_the_best_velocity(mut agents in prop::collection::vec(anyone(14.0), 1..90), odd in 0..3) {
        match odd {
            0 => agents[0].radius = 9.0,
            1 => agents[0].sight = 90.0,
            _ => {}
        }
        let crowd = crowd_of(agents);
        for (id, me) in crowd.iter().take(12) {
            let why = crowd.explain(id, DT).unwrap();
            let distance = |other: &Agent| (other.position - me.position).norm();
            let range = |other: &Agent| (me.sight + (other.radius - me.radius).max(0.0)).max(me.radius + other.radius + 2.5 * 1.5 * DT);
            let mut near: Vec<_> = crowd.iter().filter(|it| it.0 != id && distance(it.1) < range(it.1)).map(|it| distance(it.1) - it.1.radius).collect();
            near.sort_by(f32::total_cmp);
            let avoided: Vec<&Agent> = why.neighbours.iter().map(|&other| crowd.get(other).unwrap()).collect();
            assert_eq!(avoided.len(), near.len().min(NEIGHBOURS));
            assert!(avoided.iter().zip(near).all(|(it, gap)| (distance(it) - it.radius - gap).abs() < 3e-3));

            // No sampled velocity violates less, or is permitted and closer to the preferred one.
            let worst = |v: Vector| why.agent_planes.iter().map(|plane| plane.shortfall(v)).fold(0.0, f32::max);
            let lattice = (0..900).map(|i| Vector::from([i % 30, i / 30].map(|i| 0.1 * i as f32 - 1.45)));
            for other in lattice.filter(|v| v.norm() <= 1.5) {
                assert!(worst(why.chosen) <= worst(other) + 1e-3);
                assert!(worst(other) > 0.0 || (why.chosen - why.wanted).norm() <= (other - why.wanted).norm() + 1e-3);
            }
        }
    }
}

#[test]
fn coincident_agents_separate_deterministically() {
    let run = |goal: [f32; 2]| {
        let mut crowd = crowd_of([person([2.0; 2]).going_to(goal); 50]);
        for _ in 0..400 {
            crowd.step(0.1);
        }
        assert!(all_arrived(&crowd) && closest(&positions(&crowd)) > 0.97);
        assert!(crowd.iter().all(|(_, agent)| (agent.position - agent.goal).norm() < 6.0));
        hash(positions(&crowd))
    };
    assert_eq!([run([2.0; 2]), run([12.0, 0.0])], [run([2.0; 2]), run([12.0, 0.0])]);
}

#[test]
fn five_idle_agents_in_a_row_make_way_and_step_back() {
    for (spacing, corridor, dt) in
        [(1.0, false, DT), (1.2, false, 0.25), (1.0, true, 0.1), (1.2, true, DT)]
    {
        let row = (-2..=2).map(|i| person([0.0, spacing * i as f32]));
        let mut crowd = crowd_of(row.chain([person([-6.0, 0.0]).going_to([6.0, 0.0])]));
        let wall = |y: f32| Shape::Wall(vec![[-20.0, y], [20.0, y]]);
        if corridor {
            crowd.set_obstacles(
                Obstacles::new([1.0, -1.0].map(|side| wall(side * (2.0 * spacing + 0.55))))
                    .unwrap(),
            );
        }
        let mut shoved = 0f32;
        for _ in 0..(25.0 / dt) as usize {
            crowd.step(dt);
            assert!(closest(&positions(&crowd)) > 0.97);
            shoved = crowd
                .iter()
                .take(5)
                .map(|(_, a)| (a.position - a.goal).norm())
                .fold(shoved, f32::max);
        }
        assert!(shoved < 2.0, "shoved {shoved} at {spacing}, {corridor}");
        assert!(
            crowd.iter().all(|(_, a)| (a.position - a.goal).norm() < 0.15),
            "{spacing}, {corridor}: {:?}",
            positions(&crowd)
        );
    }
}

#[test]
fn a_group_settles_round_one_point_and_a_five_second_step_does_not_scatter_it() {
    let start = |i: usize| [-15.0 - 1.5 * (i / 6) as f32, 1.5 * (i % 6) as f32];
    let mut crowd = crowd_of((0..48).map(|i| person(start(i)).going_to([0.0; 2])));
    for _ in 0..700 {
        crowd.step(0.1);
    }
    let settled = positions(&crowd);
    // Tightly packed, they would fill a disc of radius 3.6.
    assert!(all_arrived(&crowd) && settled.iter().all(|at| at.coords.norm() < 5.2), "{settled:?}");
    crowd.step(5.0);
    let moved =
        positions(&crowd).iter().zip(&settled).map(|(a, b)| (a - b).norm()).fold(0.0, f32::max);
    assert!(moved < 0.05 && closest(&positions(&crowd)) > 0.97, "moved {moved}");
}

#[test]
fn a_fast_agent_tunnels_through_neither_a_thin_wall_nor_touching_circles() {
    let circles = (-20..=20).map(|i| Shape::Circle { centre: [0.0, 2.0 * i as f32], radius: 1.0 });
    let thin = Shape::Polygon(vec![[0.0, -40.0], [0.0, 40.0]]);
    for (shapes, dt) in [(circles.collect(), DT), (vec![thin.clone()], DT), (vec![thin], 5.0)] {
        let mut crowd = crowd_of(
            (0..6).map(|i| Agent::new([-9.0, 0.5 * i as f32], 0.1, 300.0).going_to([1.0, 1.0])),
        );
        crowd.set_obstacles(Obstacles::new(shapes).unwrap());
        for _ in 0..20 {
            crowd.step(dt);
            assert!(positions(&crowd).iter().all(|at| at.x < -0.09));
        }
    }
}

#[test]
fn a_square_a_circle_or_a_fixed_agent_dead_ahead_is_walked_round() {
    let square = Shape::Polygon(vec![[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0]]);
    for shape in [Some(square), Some(Shape::Circle { centre: [0.0; 2], radius: 3.0 }), None] {
        let mut crowd = crowd_of([person([-9.0, 0.0]).going_to([9.0, 0.0])]);
        let fixed = shape.is_none().then(|| crowd.add(Agent::new([0.0; 2], 3.0, 0.0)).unwrap());
        crowd.set_obstacles(Obstacles::new(shape).unwrap());
        for _ in 0..250 {
            crowd.step(0.1);
            assert!(positions(&crowd)[0].coords.norm() > 3.48);
        }
        assert!(all_arrived(&crowd), "{:?}", positions(&crowd));
        assert!(fixed.is_none_or(|id| crowd.get(id).unwrap().position == Point::origin()));
    }
}

#[test]
fn agents_that_swap_places_through_a_pillar_get_round_it() {
    let mut stuck = Vec::new();
    for half in [0.3, 1.0, 2.0, 3.0] {
        let square =
            Shape::Polygon(vec![[-half, -half], [half, -half], [half, half], [-half, half]]);
        for shape in [square, Shape::Circle { centre: [0.0; 2], radius: half }] {
            for (count, offset, dt) in (2..=6)
                .flat_map(|count| [0.0, 0.2, -0.6].map(|offset| (count, offset)))
                .flat_map(|(count, offset)| [DT, 0.25].map(|dt| (count, offset, dt)))
            {
                let mut crowd = crowd_of((0..count).map(|i| {
                    let (sin, cos) = libm::sincosf(std::f32::consts::TAU * i as f32 / count as f32);
                    person([9.0 * cos, 9.0 * sin + offset])
                        .going_to([-9.0 * cos, offset - 9.0 * sin])
                }));
                crowd.set_obstacles(Obstacles::new([shape.clone()]).unwrap());
                if !(0..(60.0 / dt) as u32).any(|_| (crowd.step(dt), all_arrived(&crowd)).1) {
                    stuck.push(format!("{count} at {offset}, dt {dt}, {shape:?}"));
                }
            }
        }
    }
    assert!(stuck.is_empty(), "{} are stuck: {stuck:#?}", stuck.len());
}

#[test]
fn agents_are_added_removed_teleported_and_steered_between_steps() {
    let mut crowd = crowd_of([person([0.0; 2]), person([5.0, 0.0])]);
    crowd.set_obstacles(
        Obstacles::new([Shape::Circle { centre: [0.0, 9.0], radius: 2.0 }]).unwrap(),
    );
    let ids: Vec<_> = crowd.iter().map(|(id, _)| id).collect();
    crowd.remove(ids[0]).unwrap();
    let newcomer = crowd.add(person([0.0, 8.0])).unwrap();
    assert_eq!(crowd.get(newcomer).unwrap().position, Point::from([0.0, 6.5]));
    assert_eq!(
        crowd.set_goal(ids[0], [1.0; 2]).unwrap_err().to_string(),
        "member 0.0 has been removed, or belongs to another flock or crowd"
    );
    crowd.teleport(ids[1], [25.0, 0.0]).unwrap();
    crowd.steer(DT);
    let walker = crowd.get(ids[1]).unwrap();
    assert!(walker.position.x == 25.0 && (walker.velocity.x + 1.5).abs() < 1e-3);
    let why = crowd.explain(ids[1], DT).unwrap().to_string();
    assert_eq!(
        why,
        "Walking: preferred speed 1.50, chosen speed 1.50; constrained by 0 of 0 neighbours and 0 surfaces"
    );
}

#[test]
fn a_group_comes_to_rest_in_a_corridor_and_when_its_goals_differ_a_little() {
    for (jitter, half_width) in [(0.0, 1.2), (0.01, 50.0)] {
        let walker =
            |i: usize| person([-9.0 - 1.5 * i as f32, 0.0]).going_to([jitter * i as f32, 0.0]);
        let mut crowd = crowd_of((0..20).map(walker));
        let walls = [half_width, -half_width].map(|y| Shape::Wall(vec![[-90.0, y], [90.0, y]]));
        crowd.set_obstacles(Obstacles::new(walls).unwrap());
        for _ in 0..900 {
            crowd.step(0.1);
        }
        assert!(all_arrived(&crowd) && closest(&positions(&crowd)) > 0.97, "{jitter}");
        assert!(crowd.iter().all(|(_, agent)| agent.velocity.norm() < 0.05), "{jitter}");
    }
}

#[test]
fn avoiding_velocity_finds_the_nearest_neighbour_at_the_end_of_a_long_list() {
    let agent = Agent { velocity: [1.5, 0.0].into(), ..person([0.0, 0.0]) };
    let oncoming = Agent { velocity: [-1.5, 0.0].into(), ..person([2.0, 0.2]) };
    let distant: Vec<_> = (0..30).map(|number| person([number as f32, 50.0])).collect();
    let obstacles = Obstacles::default();
    let alone = avoiding_velocity(&agent, [1.5, 0.0], [&oncoming], &obstacles, 0.1);
    let neighbours = distant.iter().chain([&oncoming]);
    assert!(alone.y < -0.1);
    assert_eq!(avoiding_velocity(&agent, [1.5, 0.0], neighbours, &obstacles, 0.1), alone);
}

#[test]
fn agents_whose_goals_overlap_come_to_rest() {
    use rand::RngExt;

    let rng = &mut crate::rng();
    for (count, spread) in [(2, 0.5), (5, 1.0), (12, 2.0)] {
        for scene in 0..10 {
            let mut point = |range: f32| [(); 2].map(|()| rng.random_range(-range..range));
            let mut crowd = crowd_of(
                (0..count).map(|_| Agent::new(point(7.0), 0.4, 4.0).going_to(point(spread))),
            );
            for _ in 0..1200 {
                crowd.step(1.0 / 30.0);
            }
            let rests = |id| matches!(crowd.status(id), Some(Status::Arrived | Status::GaveUp));
            assert!(
                crowd.iter().all(|(id, agent)| rests(id) && agent.velocity.norm() == 0.0),
                "{count} agents, scene {scene}"
            );
        }
    }
}
