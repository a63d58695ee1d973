//! Crowds in the scenes of ordinary play: doors, corridors, clicks beside walls and formations.
//! Each scene is also run mirrored, turned and resized, at other step lengths.

use ai_steering::crowd::{Agent, Crowd, Status};
use ai_steering::{Obstacles, Point, Shape};
use rand::seq::SliceRandom;

use crate::{closest, rng};

/// Agents of radius 0.5 and speed 1.5, as starts and goals, among rectangles.
#[derive(Default)]
struct Scene {
    trips: Vec<[[f32; 2]; 2]>,
    boxes: Vec<[f32; 4]>,
}

/// What happened, in the scene's own coordinates.
struct Run {
    /// Everyone's position after each step, with the time.
    frames: Vec<(f32, Vec<Point>)>,
    statuses: Vec<Status>,
    /// Each agent's final distance to its goal.
    misses: Vec<f32>,
}

impl Run {
    fn worst_miss(&self) -> f32 {
        self.misses.iter().copied().fold(0.0, f32::max)
    }

    fn all_arrived(&self) -> bool {
        self.statuses.iter().all(|&status| status == Status::Arrived)
    }
}

impl Scene {
    /// Runs each variant until `is_done`, which must be within `seconds`.
    fn runs_until(&self, seconds: f32, is_done: fn(&Crowd, &[Point]) -> bool) -> [Run; 3] {
        [(1.0, 0.0, 1.0, 1.0 / 30.0), (-1.0, 0.7, 32.0, 1.0 / 20.0), (1.0, 2.5, 0.3, 0.1)].map(
            |(mirror, angle, scale, dt): (f32, f32, f32, f32)| {
                let (sin, cos) = libm::sincosf(angle);
                let place = |[x, y]: [f32; 2]| {
                    [scale * (cos * x - sin * y * mirror), scale * (sin * x + cos * y * mirror)]
                };
                let back = |p: Point| {
                    Point::from([cos * p.x + sin * p.y, mirror * (cos * p.y - sin * p.x)]) / scale
                };
                let mut crowd = Crowd::default();
                let polygon = |&[a, b, c, d]: &[f32; 4]| {
                    Shape::Polygon([[a, b], [c, b], [c, d], [a, d]].map(place).into())
                };
                crowd.set_obstacles(Obstacles::new(self.boxes.iter().map(polygon)).unwrap());
                for &[start, goal] in &self.trips {
                    let agent = Agent::new(place(start), 0.5 * scale, 1.5 * scale);
                    crowd.add(agent.going_to(place(goal))).unwrap();
                }
                let mut frames = vec![(0.0, self.trips.iter().map(|t| t[0].into()).collect())];
                loop {
                    crowd.step(dt);
                    let (time, before): &(f32, Vec<Point>) = frames.last().unwrap();
                    let now: Vec<Point> = crowd.iter().map(|it| back(it.1.position)).collect();
                    assert!(*time < seconds, "not done in {seconds} s at scale {scale}: {now:?}");
                    assert!(frames.len() % 4 != 0 || closest(&now) > 0.9);
                    assert!(now.iter().zip(before).all(|(a, b)| (a - b).norm() < 1.3 * 1.5 * dt));
                    assert!(crowd.iter().all(|it| !crowd.obstacles().contains(it.1.position)));
                    let done = is_done(&crowd, &now);
                    frames.push((time + dt, now));
                    if done {
                        break;
                    }
                }
                Run {
                    frames,
                    statuses: crowd.iter().map(|it| crowd.status(it.0).unwrap()).collect(),
                    misses: crowd
                        .iter()
                        .map(|(_, a)| (a.goal - a.position).norm() / scale)
                        .collect(),
                }
            },
        )
    }

    /// Runs each variant until nobody would move at all for another ten seconds.
    fn runs_to_rest(&self, seconds: f32) -> [Run; 3] {
        self.runs_until(seconds, |crowd, _| {
            let is_still = |(id, agent): (_, &Agent)| {
                agent.velocity.norm() == 0.0 && crowd.status(id) != Some(Status::Walking)
            };
            crowd.iter().all(is_still) && {
                let mut later = crowd.clone();
                later.step(10.0);
                later.iter().eq(crowd.iter())
            }
        })
    }
}

/// A block of `count` places, `rows` to a column, centred on the x axis.
fn block(count: usize, rows: usize, x: f32, spacing: f32) -> Vec<[f32; 2]> {
    let middle = (rows - 1) as f32 / 2.0;
    let place =
        |n: usize| [x + spacing * (n / rows) as f32, spacing * ((n % rows) as f32 - middle)];
    (0..count).map(place).collect()
}

fn all_to(starts: Vec<[f32; 2]>, goal: [f32; 2]) -> Vec<[[f32; 2]; 2]> {
    starts.into_iter().map(|start| [start, goal]).collect()
}

fn each_to(starts: Vec<[f32; 2]>, goals: Vec<[f32; 2]>) -> Vec<[[f32; 2]; 2]> {
    starts.into_iter().zip(goals).map(<[_; 2]>::from).collect()
}

#[test]
fn a_crowd_finds_a_door_and_queues_at_it() {
    for (half_width, count, rows, goal_y, seconds) in
        [(1.5, 100, 10, 0.0, 45.0), (0.65, 60, 8, 0.0, 90.0), (0.8, 24, 6, 25.0, 40.0)]
    {
        let scene = Scene {
            trips: all_to(block(count, rows, 5.0, 1.3), [-60.0, goal_y]),
            boxes: vec![[-0.1, half_width, 0.1, 200.0], [-0.1, -200.0, 0.1, -half_width]],
        };
        for run in scene.runs_until(seconds, |_, now| now.iter().all(|at| at.x < 0.0)) {
            let mut positions = run.frames.iter().flat_map(|frame| &frame.1);
            assert!(positions.all(|at| at.x < 0.0 || at.y.abs() < 14.0));
        }
    }
}

#[test]
fn opposed_columns_pass_in_a_corridor() {
    for half_width in [1.65, 1.2] {
        let trip = |side: f32, [x, y]: [f32; 2]| [[side * x, y], [side * (x - 50.0), y]];
        let column = |side| block(15, 2, 3.0, 1.1).into_iter().map(move |at| trip(side, at));
        let scene = Scene {
            trips: column(1.0).chain(column(-1.0)).collect(),
            boxes: vec![[-80.0, half_width, 80.0, 3.0], [-80.0, -3.0, 80.0, -half_width]],
        };
        assert!(scene.runs_to_rest(75.0).iter().all(|r| r.all_arrived() && r.worst_miss() < 0.15));
    }
}

#[test]
fn a_goal_inside_or_beside_an_obstacle_means_the_nearest_free_position() {
    let rock = vec![[-2.0, -2.0, 2.0, 2.0]];
    let corner = vec![[0.0, -9.0, 1.0, 9.0], [-9.0, 0.0, 1.0, 1.0]];
    let slit = vec![[0.0, 0.3, 9.0, 5.0], [0.0, -5.0, 9.0, -0.3]];
    for (boxes, start, goal, end) in [
        (&rock, [-8.0, 0.3], [0.0, 0.0], [-2.5, 0.0]),
        (&rock, [-8.0, 0.3], [1.0, 0.2], [2.5, 0.2]),
        (&rock, [-8.0, 0.3], [-2.1, 1.0], [-2.5, 1.0]),
        (&corner, [-6.0, -3.0], [-0.1, -0.2], [-0.5, -0.5]),
        (&corner, [-6.0, -3.0], [0.1, 0.1], [-0.5, -0.5]),
        (&slit, [-6.0, -1.0], [0.8, 0.0], [-0.4, 0.0]),
    ] {
        for run in (Scene { trips: vec![[start, goal]], boxes: boxes.clone() }).runs_to_rest(12.0) {
            let last = run.frames.last().unwrap().1[0];
            assert!(
                run.all_arrived() && (last - Point::from(end)).norm() < 0.35,
                "{goal:?}: {last}"
            );
        }
    }
}

#[test]
fn a_group_comes_to_rest_round_its_goal() {
    for (starts, goal, boxes, seconds, within) in [
        (block(20, 5, 8.0, 1.3), [0.0, 0.0], vec![[-2.0, -2.0, 2.0, 2.0]], 35.0, 6.0),
        (block(20, 5, 8.0, 1.3), [2.3, 0.0], vec![[-2.0, -19.0, 2.0, 19.0]], 30.0, 5.5),
        (block(150, 13, 5.0, 1.3), [-10.0, 0.0], vec![], 45.0, 10.0),
    ] {
        for run in (Scene { trips: all_to(starts, goal), boxes }).runs_to_rest(seconds) {
            assert!(run.all_arrived() && run.worst_miss() < within, "{}", run.worst_miss());
        }
    }
}

#[test]
fn a_formation_fills_slots_that_touch() {
    for side in [5, 8] {
        let [starts, slots] =
            [(5.0, 1.3), (-30.0, 1.0)].map(|it| block(side * side, side, it.0, it.1));
        for run in (Scene { trips: each_to(starts, slots), boxes: vec![] }).runs_to_rest(45.0) {
            assert!(run.all_arrived() && run.worst_miss() < 0.25);
        }
    }
}

#[test]
fn agents_that_cannot_reach_their_slots_report_gave_up() {
    let mut slots = block(100, 10, -30.0, 1.05);
    slots.shuffle(&mut rng());
    let scene = Scene { trips: each_to(block(100, 10, 5.0, 1.3), slots), boxes: vec![] };
    for run in scene.runs_to_rest(100.0) {
        assert!(run.misses.iter().sum::<f32>() < 350.0 && !run.all_arrived());
        for (status, miss) in run.statuses.iter().zip(&run.misses) {
            assert!(*status == Status::GaveUp || *status == Status::Arrived && *miss < 0.15);
        }
    }
}

#[test]
fn nobody_arrives_through_a_wall() {
    let mut trips = all_to(block(9, 3, -9.0, 1.3), [0.6, 0.0]);
    trips.insert(0, [[0.6, 0.0]; 2]);
    for run in (Scene { trips, boxes: vec![[0.03, -60.0, 0.05, 60.0]] }).runs_to_rest(30.0) {
        assert_eq!(run.statuses[0], Status::Arrived);
        assert_eq!(run.statuses[1..], [Status::Stalled; 9]);
    }
}
