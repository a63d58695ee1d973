//! Agents on a navigation mesh.

use std::sync::LazyLock;

use ai_navigation::ai_navmesh::{self, GROUND, Geometry, NavMesh, Shape};
use ai_navigation::{
    Agent, AgentId, Avoidance, DebugShape, Event, Link, Meaning, Navigation, Pattern, Point,
    Profile, Status, Target,
};
use rand::{RngExt, SeedableRng};

use crate::{DT, assert_arrived, gap, run, watch};

/// A wall across the ground floor, with a door 1 wide at z = 6 and one 2.5 wide at z = 17.
const WALLS: [[[f32; 3]; 2]; 3] = [
    [[20.0, 0.0, 0.0], [20.4, 2.8, 5.5]],
    [[20.0, 0.0, 6.5], [20.4, 2.8, 15.75]],
    [[20.0, 0.0, 18.25], [20.4, 2.8, 20.0]],
];

/// A ground floor of 30 × 20. Over x = 10 to 30 is an upper floor at y = 3, with no railing. A ramp
/// leads up to it along z = 0 to 3, from x = 2. The sizes have radii 0.3 and 0.8.
fn house() -> Navigation<3> {
    static MESH: LazyLock<NavMesh> = LazyLock::new(|| {
        let mut level = Geometry::new();
        level.add_box([0.0, -0.2, 0.0], [30.0, 0.0, 20.0], GROUND).unwrap();
        level.add_box([10.0, 2.8, 0.0], [30.0, 3.0, 20.0], GROUND).unwrap();
        let ramp = [[2.0, 0.0, 0.0], [2.0, 0.0, 3.0], [10.0, 3.0, 3.0], [10.0, 3.0, 0.0]];
        level.add_mesh(&ramp, &[[0, 1, 2], [0, 2, 3]], GROUND).unwrap();
        for [min, max] in WALLS {
            level.add_box(min, max, GROUND).unwrap();
        }
        let size = |radius| ai_navmesh::Agent { radius, ..Default::default() };
        let settings = ai_navmesh::Settings {
            agents: vec![size(0.3), size(0.8)],
            cell_size: Some(0.1),
            ..Default::default()
        };
        NavMesh::bake(&level, &settings).unwrap()
    });
    Navigation::new(MESH.clone()).unwrap()
}

/// Whether a point is on one of the house's floors and clear of its walls, judged without the mesh.
fn is_on_floor(point: Point<3>) -> bool {
    let [x, y, z] = point.into();
    let is_within = |low: [f32; 2], high: [f32; 2], margin: f32| {
        x > low[0] + margin && x < high[0] - margin && z > low[1] + margin && z < high[1] - margin
    };
    let is_in_wall = WALLS.iter().any(|[a, b]| is_within([a[0], a[2]], [b[0], b[2]], -0.1));
    let on_ground = y.abs() < 0.25 && is_within([0.0, 0.0], [30.0, 20.0], 0.1) && !is_in_wall;
    let upstairs = (y - 3.0).abs() < 0.25 && is_within([10.0, 0.0], [30.0, 20.0], 0.1);
    let on_ramp = (y - (x - 2.0) * 0.375).abs() < 0.45 && is_within([1.5, 0.0], [10.5, 3.4], 0.1);
    on_ground || upstairs || on_ramp
}

fn guard(world: &mut Navigation<3>, position: [f32; 3]) -> AgentId {
    world.add(Agent::new(position, 0.3, 4.0)).unwrap()
}

fn sent(world: &mut Navigation<3>, from: [f32; 3], to: [f32; 3]) -> AgentId {
    let id = guard(world, from);
    world.set_target(id, to).unwrap();
    id
}

/// Steps, and checks after each step that everyone who is not on a link is on a floor.
fn run_on_floors(world: &mut Navigation<3>, seconds: f32) -> Vec<Event<3>> {
    watch(world, seconds, |world| {
        for (id, position) in world.iter() {
            let is_on_link = world.status(id) == Some(Status::AtLink);
            assert!(is_on_link || is_on_floor(position), "{id} is at {position}");
        }
    })
}

fn ladder() -> Link<3> {
    Link::two_way([28.0, 0.0, 10.0], [28.0, 3.0, 10.0], 4.0)
}

#[test]
fn a_target_straight_overhead_is_reached_by_the_ramp_at_full_speed() {
    let mut world = house();
    let id = sent(&mut world, [15.0, 0.0, 10.0], [15.0, 3.0, 10.0]);
    world.set_target_within(id, [15.0, 3.0, 10.0], 0.1).unwrap();
    // About 14 m to the foot of the ramp, 7 up it and 9 back.
    let events = run_on_floors(&mut world, 8.5);
    assert_arrived(&world, id, [15.0, 3.0, 10.0]);
    assert_eq!(events, [Event::Arrived(id)]);
}

#[test]
fn an_agent_that_starts_on_an_edge_just_short_of_a_corner_goes_round_it() {
    let mut world = house();
    // The boxes are in rows, so paths run along the edges of several, and touch their corners.
    for n in 0..12u8 {
        let centre = [13.0 + 4.0 * f32::from(n % 4), 3.0, 6.0 + 4.0 * f32::from(n / 4)];
        let turn = if n < 8 { 0.0 } else { 0.04 * f32::from(n - 7) };
        world.add_obstacle(Shape::cuboid(centre, [0.3, 1.0, 0.3], turn)).unwrap();
    }
    let walls = Vec::from_iter(world.mesh().walls(0).filter(|wall| wall.from.y > 2.9));
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    let avoidance = Avoidance { layers: 0, avoids: 0, ..Avoidance::default() };
    for wall in walls {
        for [corner, other] in [[wall.from, wall.to], [wall.to, wall.from]] {
            for short in [1e-5, 0.01, 0.055] {
                let start = corner + (other - corner).cap_magnitude(short);
                let z = if rng.random() { corner.z } else { rng.random_range(4.0..19.0) };
                let goal = [if corner.x < 20.0 { 29.0 } else { 11.0 }, 3.0, z];
                let id = world.add(Agent { avoidance, ..Agent::new(start, 0.3, 1.4) }).unwrap();
                world.set_target_within(id, goal, 0.5).unwrap();
            }
        }
    }
    let events = run(&mut world, 26.0);
    let late = world.iter().filter(|&(id, _)| world.status(id) != Some(Status::Arrived));
    assert_eq!(Vec::from_iter(late), []);
    assert!(events.len() > 300 && events.iter().all(|event| matches!(event, Event::Arrived(_))));
}

#[test]
fn a_lone_agent_loses_little_time_among_clutter() {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(2);
    let mut spot = || [rng.random_range(11.0..29.0), 3.0, rng.random_range(1.0..19.0)];
    let mut world = house();
    for n in 0..70u8 {
        let half_extents = [0.1 + 0.1 * f32::from(n % 7), 1.0, 0.2];
        world.add_obstacle(Shape::cuboid(spot(), half_extents, f32::from(n % 3))).unwrap();
    }
    let id = guard(&mut world, [5.0, 1.0, 1.5]);
    let mut search = ai_navmesh::Search::new();
    let mut walks = 0;
    for _ in 0..200 {
        let goal = world.nearest_fit(spot(), 0.3).unwrap();
        let start = world.position(id).unwrap();
        let Some(length) = search.distance(world.mesh(), start, goal, &Default::default()) else {
            continue;
        };
        world.set_target(id, goal).unwrap();
        run(&mut world, 1.4 * length / 4.0 + 1.0);
        assert_arrived(&world, id, goal);
        walks += 1;
    }
    assert!(walks > 150);
}

#[test]
fn velocity_and_facing_have_three_dimensions() {
    let mut world = house();
    let id = sent(&mut world, [3.0, 0.4, 1.5], [20.0, 3.0, 1.5]);
    run(&mut world, 0.8);
    let velocity = world.velocity(id).unwrap();
    assert!((velocity.x - 4.0).abs() < 0.01 && (velocity.y - 1.5).abs() < 0.5, "{velocity}");
    assert!(world.facing(id).unwrap().x > 0.99);
}

#[test]
fn agents_avoid_only_those_on_their_own_storey() {
    let swerve = |other_height: f32| {
        let mut world = house();
        let id = sent(&mut world, [11.0, 0.0, 10.0], [19.0, 0.0, 10.0]);
        sent(&mut world, [19.0, other_height, 10.0], [11.0, other_height, 10.0]);
        let mut most = 0f32;
        watch(&mut world, 4.0, |it| most = most.max((it.position(id).unwrap().z - 10.0).abs()));
        assert_arrived(&world, id, [19.0, 0.0, 10.0]);
        most
    };
    assert!(swerve(3.0) < 1e-3 && swerve(0.0) > 0.2);
}

#[test]
fn avoidance_never_pushes_an_agent_off_the_mesh() {
    // A pile is spawned on the brink of the upper floor, and then crushed into a corner and back.
    let mut world = house();
    let ids: Vec<_> = (0..80).map(|_| guard(&mut world, [10.4, 3.0, 19.5])).collect();
    let bully = world.add(Agent::new([14.0, 3.0, 15.0], 0.8, 8.0)).unwrap();
    let mut agent = world.get(bully).unwrap();
    agent.avoidance.priority = 40;
    world.set(bully, agent).unwrap();
    world.set_target(bully, Target::patrol([[11.0, 3.0, 19.0], [14.0, 3.0, 15.0]])).unwrap();
    run_on_floors(&mut world, 3.0);
    for &id in &ids {
        world.set_target(id, [10.0, 3.0, 20.0]).unwrap();
    }
    run_on_floors(&mut world, 6.0);
    world.step(3.0);
    assert!(world.iter().all(|(_, position)| is_on_floor(position) && position.y > 2.7));
}

#[test]
fn a_crowd_crosses_both_storeys_and_the_doors_without_overlap_and_all_arrive() {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    let mut world = house();
    let spot = |n: usize| {
        let x = [12.0, 15.0, 18.0, 23.0, 26.0, 29.0][n % 6];
        [x, (n / 6 % 2 * 3) as f32, 4.0 + 2.0 * (n / 12) as f32]
    };
    let mut goals: Vec<_> = (0..96).map(spot).collect();
    let mut trips = Vec::new();
    for start in (0..96).map(spot) {
        let goal = goals.swap_remove(rng.random_range(0..goals.len()));
        trips.push((sent(&mut world, start, goal), goal));
    }
    let mut nearest = f32::INFINITY;
    for _ in 0..120 {
        run_on_floors(&mut world, 0.5);
        for (a, position) in world.iter() {
            for (b, _) in world.iter().filter(|&(b, _)| b < a) {
                nearest = nearest.min(gap(&world, b, position));
            }
        }
    }
    assert!(nearest > 0.5, "{nearest}");
    for (id, goal) in trips {
        assert_arrived(&world, id, goal);
    }
}

#[test]
fn opposing_streams_take_turns_at_the_narrow_door() {
    let mut world = house();
    world.add_obstacle(Shape::cuboid([20.2, 1.0, 17.0], [0.3, 1.0, 1.5], 0.0)).unwrap();
    let mut trips = Vec::new();
    for n in 0..12u8 {
        let z = 1.0 + f32::from(n);
        for [from, to] in [[15.0, 27.0], [25.0, 13.0]] {
            trips.push((sent(&mut world, [from, 0.0, z], [to, 0.0, z]), [to, 0.0, z]));
        }
    }
    let mut has_waited = false;
    for _ in 0..30 {
        run_on_floors(&mut world, 1.0);
        has_waited |=
            trips.iter().any(|&(id, _)| world.explain(id, DT).unwrap().waits_at.is_some());
    }
    assert!(has_waited);
    for (id, goal) in trips {
        assert_arrived(&world, id, goal);
    }
}

#[test]
fn each_size_takes_the_nearest_door_that_it_fits() {
    for (radius, door) in [(0.3, 6.0), (0.25, 6.0), (0.5, 17.0), (0.8, 17.0)] {
        let mut world = house();
        let id = world.add(Agent::new([15.0, 0.0, 6.0], radius, 4.0)).unwrap();
        world.set_target(id, [25.0, 0.0, 6.0]).unwrap();
        watch(&mut world, 9.0, |world| {
            let position = world.position(id).unwrap();
            assert!((position.x - 20.2).abs() > 0.2 || (position.z - door).abs() < 1.0, "{radius}");
        });
        assert_arrived(&world, id, [25.0, 0.0, 6.0]);
    }
}

#[test]
fn an_agent_that_grows_moves_to_its_new_size_and_one_too_large_is_refused() {
    let mut world = house();
    let id = guard(&mut world, [19.6, 0.0, 10.0]);
    world.set(id, Agent { radius: 0.8, ..world.get(id).unwrap() }).unwrap();
    run(&mut world, 1.0);
    assert!(world.position(id).unwrap().x < 19.3);
    let agent = Agent::new([5.0, 0.0, 10.0], 0.3, 4.0);
    for (agent, start) in [
        (Agent { radius: 0.9, ..agent }, "radius is 0.9"),
        (Agent { height: Some(2.5), ..agent }, "height is 2.5"),
        (Agent { link_speed: Some(0.0), ..agent }, "link_speed is 0"),
        (Agent { position: [5.0, f32::NAN, 5.0].into(), ..agent }, "position is NaN"),
    ] {
        let message = world.add(agent).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
    assert_eq!(world.len(), 1);
}

#[test]
fn a_chaser_under_its_quarry_goes_upstairs_and_a_fugitive_gets_away() {
    let mut world = house();
    let quarry = guard(&mut world, [15.0, 3.0, 10.0]);
    let chaser = guard(&mut world, [15.0, 0.0, 10.0]);
    let fugitive = guard(&mut world, [25.0, 3.0, 10.0]);
    world.set_target(chaser, quarry).unwrap();
    world.set_target(fugitive, Target::away_from([26.0, 3.0, 10.0], 9.0)).unwrap();
    run_on_floors(&mut world, 10.0);
    assert!(gap(&world, chaser, world.position(quarry).unwrap()) < 1.0);
    assert!(gap(&world, fugitive, [26.0, 3.0, 10.0]) > 8.9);
    world.set_target(quarry, [27.0, 0.0, 3.0]).unwrap();
    run_on_floors(&mut world, 16.0);
    assert!(gap(&world, chaser, [27.0, 0.0, 3.0]) < 1.2);
}

#[test]
fn the_nearest_place_is_nearest_by_path_and_a_patrol_uses_both_storeys() {
    let mut world = house();
    let places = world.add_places([[15.0, 3.0, 10.0], [25.0, 0.0, 6.0], [90.0, 0.0, 0.0]]).unwrap();
    let worker = guard(&mut world, [15.0, 0.0, 10.0]);
    let sentry = guard(&mut world, [1.0, 0.0, 8.0]);
    world.set_target(worker, places).unwrap();
    world.set_target(sentry, Target::patrol([[12.0, 3.0, 5.0], [12.0, 0.0, 5.0]])).unwrap();
    let events = run_on_floors(&mut world, 12.0);
    assert_arrived(&world, worker, [25.0, 0.0, 6.0]);
    let passed = Vec::from_iter(events.into_iter().filter(|event| event.agent() == sentry));
    assert_eq!(passed, [0, 1].map(|index| Event::Waypoint(sentry, index)));
}

#[test]
fn a_squad_climbs_the_ramp_in_formation() {
    let mut world = house();
    let squad: Vec<_> =
        (0..9u8).map(|n| guard(&mut world, [3.0, 0.0, 8.0 + f32::from(n)])).collect();
    world.order_group(&squad, [28.0, 3.0, 19.0], Pattern::Block).unwrap();
    run_on_floors(&mut world, 25.0);
    for id in squad {
        assert_eq!(world.status(id), Some(Status::Arrived));
        assert!(gap(&world, id, [28.0, 3.0, 19.0]) < 3.0 && world.position(id).unwrap().y > 2.7);
    }
}

#[test]
fn a_ladder_is_crossed_at_once_at_a_speed_or_by_the_game() {
    let walker = Agent::new([25.0, 0.0, 10.0], 0.3, 4.0);
    let goal = [25.0, 3.0, 10.0];
    let start = |agent| {
        let mut world = house();
        let link = world.add_link(ladder()).unwrap();
        let id = world.add(agent).unwrap();
        world.set_target(id, goal).unwrap();
        (world, id, link)
    };

    let (mut world, id, link) = start(walker);
    assert_eq!(run_on_floors(&mut world, 2.5), [Event::Crossed(id, link), Event::Arrived(id)]);

    let (mut world, id, link) = start(Agent { link_speed: Some(1.0), ..walker });
    let Link { from, to, .. } = ladder();
    assert_eq!(run_on_floors(&mut world, 2.2), [Event::AtLink { agent: id, link, from, to }]);
    assert!((world.position(id).unwrap().y - 1.55).abs() < 0.25);
    assert!(world.velocity(id).unwrap().y > 0.95 && world.status(id) == Some(Status::AtLink));
    assert_eq!(run_on_floors(&mut world, 3.0), [Event::Crossed(id, link), Event::Arrived(id)]);

    let (mut world, id, _) = start(Agent { manual_links: true, ..walker });
    run_on_floors(&mut world, 3.0);
    world.set_position(id, [28.0, 1.5, 10.0]).unwrap();
    run(&mut world, 1.0);
    assert_eq!(world.position(id), Some([28.0, 1.5, 10.0].into()));
    world.finish_link(id).unwrap();
    run_on_floors(&mut world, 2.0);
    assert_arrived(&world, id, goal);
}

#[test]
fn a_drop_is_one_way_and_a_link_can_be_forbidden_or_switched_off() {
    let mut world = house();
    let drop = Link { kind: 3, ..Link::one_way([10.5, 3.0, 15.0], [9.0, 0.0, 15.0], 3.0) };
    let link = world.add_link(drop).unwrap();
    assert_eq!(Vec::from_iter(world.links()), [(link, drop)]);
    let profile = world.add_profile(Profile::default().forbid(3)).unwrap();
    let jumper = sent(&mut world, [13.0, 3.0, 15.0], [5.0, 0.0, 15.0]);
    let climber = sent(&mut world, [5.0, 0.0, 17.0], [13.0, 3.0, 17.0]);
    let timid = world.add(Agent { profile, ..Agent::new([13.0, 3.0, 13.0], 0.3, 4.0) }).unwrap();
    let late = sent(&mut world, [29.0, 3.0, 15.0], [5.0, 0.0, 11.0]);
    world.set_target(timid, [5.0, 0.0, 13.0]).unwrap();
    let mut events = run_on_floors(&mut world, 2.0);
    world.set_link_enabled(link, false).unwrap();
    events.extend(run_on_floors(&mut world, 13.0));
    events.retain(|event| matches!(event, Event::Crossed(..)));
    assert_eq!(events, [Event::Crossed(jumper, link)]);
    for id in [jumper, climber, timid, late] {
        assert_eq!(world.status(id), Some(Status::Arrived));
    }
}

#[test]
fn an_obstacle_turns_agents_round_on_its_storey_alone_and_they_resume_when_it_goes() {
    let mut world = house();
    let below = sent(&mut world, [12.0, 0.0, 6.0], [27.0, 0.0, 6.0]);
    let above = sent(&mut world, [12.0, 3.0, 6.0], [27.0, 3.0, 6.0]);
    run(&mut world, 0.5);
    let door = |z| Shape::cuboid([20.2, 1.0, z], [0.3, 1.0, 1.5], 0.0);
    let near = world.add_obstacle(door(6.0)).unwrap();
    run_on_floors(&mut world, 2.0);
    assert!(world.position(below).unwrap().z > 10.0);
    assert!((world.position(above).unwrap().z - 6.0).abs() < 1e-3);

    world.add_obstacle(door(17.0)).unwrap();
    assert!(run_on_floors(&mut world, 5.0).contains(&Event::Blocked(below)));
    assert_eq!(world.can_reach(below, [27.0, 0.0, 6.0]), Some(false));
    world.remove_obstacle(near).unwrap();
    assert!(run_on_floors(&mut world, 14.0).contains(&Event::Resumed(below)));
    assert_arrived(&world, below, [27.0, 0.0, 6.0]);
}

#[test]
fn an_agent_inside_a_large_obstacle_is_put_beside_it_and_not_on_the_storey_below() {
    let mut world = house();
    let centre = [16.0, 3.0, 10.0];
    let inside = guard(&mut world, centre);
    let visitor = guard(&mut world, [28.0, 3.0, 10.0]);
    world.add_obstacle(Shape::cylinder(centre, 4.0, 2.0)).unwrap();
    world.set_target_within(visitor, centre, 5.0).unwrap();
    run_on_floors(&mut world, 4.0);
    for id in [inside, visitor] {
        assert!(world.position(id).unwrap().y > 2.7);
        assert!((4.2..5.3).contains(&gap(&world, id, centre)), "{}", gap(&world, id, centre));
    }
    assert_eq!(world.status(visitor), Some(Status::Arrived));
}

#[test]
fn a_profile_walks_round_an_expensive_area() {
    let mut world = house();
    let mud = Shape::cuboid([20.0, 3.5, 10.0], [3.0, 1.0, 3.0], 0.0);
    world.edit_mesh(|mesh| mesh.add_volume(mud, 1)).unwrap();
    let profile = world.add_profile(Profile::default().cost(1, 10.0)).unwrap();
    let id = world.add(Agent { profile, ..Agent::new([12.0, 3.0, 10.0], 0.3, 4.0) }).unwrap();
    world.set_target(id, [28.0, 3.0, 10.0]).unwrap();
    watch(&mut world, 6.0, |world| {
        let position = world.position(id).unwrap();
        assert!((position.x - 20.0).abs().max((position.z - 10.0).abs()) > 2.6, "{position}");
    });
    assert_arrived(&world, id, [28.0, 3.0, 10.0]);
}

#[test]
fn a_player_slides_along_walls_and_an_engine_s_physics_can_move_the_bodies() {
    let mut world = house();
    let player = guard(&mut world, [1.0, 0.0, 1.5]);
    let unit = sent(&mut world, [5.0, 0.0, 10.0], [15.0, 3.0, 10.0]);
    for _ in 0..300 {
        world.move_by(player, [0.1, 0.0, -0.05]).unwrap();
        world.steer(DT);
        // The engine reports the centre of a capsule, and not the feet.
        let centre = world.position(unit).unwrap() + ai_navigation::Vector::from([0.0, 0.9, 0.0]);
        world.set_position(unit, centre + world.velocity(unit).unwrap() * DT).unwrap();
        assert!(world.iter().all(|(_, position)| is_on_floor(position)));
    }
    run(&mut world, 1.0);
    assert!(gap(&world, player, [29.6, 3.0, 0.4]) < 0.4, "{:?}", world.position(player));
    assert_arrived(&world, unit, [15.0, 3.0, 10.0]);
}

#[test]
fn it_explains_an_agent_with_heights() {
    let mut world = house();
    let id = sent(&mut world, [1.0, 0.0, 1.5], [20.0, 3.0, 1.5]);
    run(&mut world, 0.1);
    let explanation = world.explain(id, DT).unwrap();
    assert!(explanation.to_string().starts_with("moving; 18."), "{explanation}");
    let is_upstairs = |shape: &DebugShape<3>| matches!(shape, DebugShape::Circle(Meaning::Destination, centre, _) if centre.y > 2.7);
    assert!(world.debug_shapes(id).iter().any(is_upstairs));
}

/// A world with something of everything under way.
fn busy() -> Navigation<3> {
    let mut world = house();
    world.set_search_budget(200);
    world.add_link(ladder()).unwrap();
    let climber = |n: u8| Agent {
        link_speed: Some(2.0),
        ..Agent::new([22.0 + f32::from(n % 4), 0.0, 8.0 + f32::from(n / 4)], 0.3, 4.0)
    };
    let ids: Vec<_> = (0..12).map(|n| world.add(climber(n)).unwrap()).collect();
    let places = world.add_places([[12.0, 0.0, 6.0], [12.0, 3.0, 18.0]]).unwrap();
    world.order_group(&ids[..4], [14.0, 3.0, 8.0], Pattern::Line).unwrap();
    for &id in &ids[4..10] {
        world.set_target_within(id, places, 1.5).unwrap();
    }
    world.set_target(ids[10], ids[0]).unwrap();
    world.set_target(ids[11], Target::away_from(ids[10], 9.0)).unwrap();
    let large = world.add(Agent::new([15.0, 0.0, 6.0], 0.8, 3.0)).unwrap();
    world.set_target(large, [25.0, 3.0, 16.0]).unwrap();
    sent(&mut world, [16.0, 0.0, 5.0], [26.0, 0.0, 3.0]);
    world
}

/// Steps, with the edits that belong to a tick.
fn play(world: &mut Navigation<3>, tick: u16) {
    world.step(0.1);
    if tick % 30 == 9 {
        let centre = [18.0 + f32::from(tick / 30), f32::from(tick / 30 % 2 * 3), 7.0];
        world.add_obstacle(Shape::cylinder(centre, 1.0, 1.5)).unwrap();
    } else if tick % 30 == 24 {
        let oldest = world.mesh().volumes().next().unwrap().0;
        world.remove_obstacle(oldest).unwrap();
    }
}

#[test]
fn a_save_or_a_rollback_changes_nothing_at_any_step_even_on_a_ladder() {
    let mut kept = busy();
    let mut loaded = busy();
    let mut steps_on_ladder = 0;
    for tick in 0..100 {
        if tick % 20 == 10 {
            loaded = serde_json::from_str(&serde_json::to_string(&loaded).unwrap()).unwrap();
        } else if tick % 3 == 1 {
            loaded = postcard::from_bytes(&postcard::to_stdvec(&loaded).unwrap()).unwrap();
        } else {
            let snapshot = loaded.snapshot();
            play(&mut loaded, tick);
            play(&mut loaded, tick + 1);
            loaded.restore(&snapshot);
        }
        play(&mut kept, tick);
        play(&mut loaded, tick);
        assert_eq!(
            (kept.checksum(), kept.events()),
            (loaded.checksum(), loaded.events()),
            "{tick}"
        );
        steps_on_ladder += usize::from(kept.iter().any(|(_, at)| at.x > 27.0 && at.y % 3.0 > 0.5));
    }
    assert!(steps_on_ladder > 20);
    assert!(postcard::to_stdvec(&kept).unwrap() == postcard::to_stdvec(&loaded).unwrap());
}

/// A floor of 6 × 4. One agent is on a link to [5, 0, 2], and another walks to [1, 0, 3].
const VERSION_1: &str = include_str!("../fixtures/mesh-v1.json");

#[test]
fn version_1_saves_open_and_go_on() {
    let json: Navigation<3> = serde_json::from_str(VERSION_1).unwrap();
    let binary = postcard::from_bytes(include_bytes!("../fixtures/mesh-v1.postcard")).unwrap();
    for mut world in [json, binary] {
        let ids: Vec<_> = world.iter().map(|(id, _)| id).collect();
        assert_eq!(world.status(ids[0]), Some(Status::AtLink));
        run(&mut world, 6.0);
        assert_arrived(&world, ids[0], [5.0, 0.0, 2.0]);
        assert_arrived(&world, ids[1], [1.0, 0.0, 3.0]);
    }
}

#[test]
fn a_damaged_save_is_refused_or_goes_on_without_a_panic() {
    // The mesh's own part of the save is tested in its crate.
    let whole = serde_json::from_str(VERSION_1).unwrap();
    crate::promises::damage::<3>(&whole, |path| !path.starts_with("/V1/mesh"));
    assert!(serde_json::from_value::<Navigation>(whole).is_err());
}

#[test]
fn warm_steps_and_orders_allocate_nothing() {
    let mut world = house();
    let ids: Vec<_> =
        (0..12u8).map(|n| guard(&mut world, [15.0, 0.0, 4.0 + f32::from(n)])).collect();
    let mut lap = || {
        for height in [3.0, 0.0] {
            for (&id, z) in ids.iter().zip(4u8..) {
                world.set_target(id, [25.0, height, f32::from(z)]).unwrap();
            }
            world.step(20.0);
        }
    };
    lap();
    lap();
    assert_eq!(allocation_counter::measure(lap).count_total, 0);
}
