//! On random maps with random edits, whoever has a way arrives and comes to rest, and nobody enters
//! a wall. The oracle is a flood fill over plain arrays.

use ai_navigation::{Agent, Area, Link, Navigation, Point, Status};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::{DT, both_kinds, rectangle, seeded};

const SIDE: u16 = 28;

type Cell = [u16; 2];

fn is_free(boxes: &[[u16; 4]], [x, y]: Cell, size: u16) -> bool {
    let overlaps = |b: &[u16; 4]| b[0] < x + size && x < b[2] && b[1] < y + size && y < b[3];
    x + size <= SIDE && y + size <= SIDE && !boxes.iter().any(overlaps)
}

/// Whether a square of `size` cells can get from one cell to another.
fn has_way(boxes: &[[u16; 4]], links: &[[Cell; 2]], size: u16, from: Cell, to: Cell) -> bool {
    let mut seen = vec![from];
    let mut next = 0;
    while let Some(&[x, y]) = seen.get(next) {
        let steps = [[x + 1, y], [x, y + 1], [x.max(1) - 1, y], [x, y.max(1) - 1]];
        let jumps = links.iter().filter(|link| size == 1 && link[0] == [x, y]).map(|link| link[1]);
        for cell in steps.into_iter().chain(jumps) {
            if is_free(boxes, cell, size) && !seen.contains(&cell) {
                seen.push(cell);
            }
        }
        next += 1;
    }
    is_free(boxes, from, size) && seen.contains(&to)
}

fn middle(cell: Cell, size: u16) -> Point {
    cell.map(|n| f32::from(n) + 0.5 * f32::from(size)).into()
}

/// The distance to the nearest box or edge, which is zero or less inside one.
fn clearance(boxes: &[[u16; 4]], at: Point) -> f32 {
    let to_box = |b: &[u16; 4]| {
        let [a, b, c, d] = b.map(f32::from);
        (at - Point::from([at.x.clamp(a, c), at.y.clamp(b, d)])).norm()
    };
    let to_edge = at.coords.min().min(f32::from(SIDE) - at.coords.max());
    boxes.iter().map(to_box).fold(to_edge, f32::min)
}

fn play(seed: u64, kind: usize) -> Result<(), String> {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let any_box = |rng: &mut Pcg32| {
        let [x, y] = [(); 2].map(|()| rng.random_range(0..SIDE));
        let [long, short] = [rng.random_range(1..12), rng.random_range(1..3)];
        let [width, height] = if rng.random() { [long, short] } else { [short, long] };
        [x, y, (x + width).min(SIDE), (y + height).min(SIDE)]
    };
    let mut boxes: Vec<_> = (0..rng.random_range(8..26)).map(|_| any_box(rng)).collect();
    let mut world: Navigation = both_kinds([SIDE; 2], &boxes).into_iter().nth(kind).unwrap();
    let fixed = boxes.clone();
    let any_cell = |rng: &mut Pcg32, size| {
        let mut cells = std::iter::repeat_with(|| [(); 2].map(|()| rng.random_range(0..SIDE)));
        cells.find(|&cell| is_free(&fixed, cell, size)).unwrap()
    };
    let links: Vec<_> =
        (0..rng.random_range(0..3)).map(|_| [(); 2].map(|()| any_cell(rng, 1))).collect();
    for &[from, to] in &links {
        world
            .add_link(Link::one_way(middle(from, 1), middle(to, 1), rng.random_range(0.0..9.0)))
            .unwrap();
    }
    for _ in 0..rng.random_range(0..4) {
        world
            .add_area(Area::with_cost(rectangle(any_box(rng)), rng.random_range(0.5..9.0)))
            .unwrap();
    }
    let mut trips = Vec::<(_, u16, f32, Cell, Cell)>::new();
    for _ in 0..rng.random_range(1..7) {
        let radius: f32 = [0.2, 0.3, 0.4, 0.45, 0.8][rng.random_range(0..5u32) as usize];
        let size = (2.0 * radius).ceil() as u16;
        let [start, goal] = [(); 2].map(|()| any_cell(rng, size));
        let is_apart = |a: Cell, b: Cell| (middle(a, 1) - middle(b, 1)).norm() > 3.0;
        if trips.iter().all(|trip| is_apart(trip.3, start) && is_apart(trip.4, goal)) {
            let agent = Agent::new(middle(start, size), radius, rng.random_range(3.0..6.0));
            let id = world.add(agent).unwrap();
            world.set_target(id, middle(goal, size)).unwrap();
            trips.push((id, size, radius, start, goal));
        }
    }

    let mut doors = Vec::new();
    let mut still = 0;
    for step in 0..4000 {
        if step < 150 && step % 25 == 10 {
            if doors.is_empty() || rng.random_bool(0.6) {
                boxes.push(any_box(rng));
                doors.push(world.add_obstacle(rectangle(boxes[boxes.len() - 1])).unwrap());
            } else {
                boxes.pop();
                world.remove_obstacle(doors.pop().unwrap()).unwrap();
            }
        }
        world.step(DT);
        for &(id, ..) in &trips {
            let at = world.position(id).unwrap();
            if clearance(&boxes, at) <= 0.0 {
                return Err(format!("{id} is in a wall at {at} in step {step}"));
            }
        }
        let is_still = trips.iter().all(|trip| world.velocity(trip.0).unwrap().norm() == 0.0);
        still = if is_still && step > 150 { still + 1 } else { 0 };
        if still == 60 {
            break;
        }
    }
    for &(id, size, _, _, goal) in &trips {
        let at = world.position(id).unwrap();
        let cell = <[f32; 2]>::from(at).map(|x| (x - 0.5 * f32::from(size - 1)) as u16);
        let miss = (at - middle(goal, size)).norm();
        let has_arrived = world.status(id) == Some(Status::Arrived) && miss < 1.5;
        if still < 60 && world.status(id) != Some(Status::Arrived)
            || !has_arrived && has_way(&boxes, &links, size, cell, goal)
        {
            return Err(format!("{id} is at {at}, {miss} short: {:?}", world.explain(id, DT)));
        }
    }
    if still < 60 { Err("they never come to rest".into()) } else { Ok(()) }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn whoever_has_a_way_arrives_and_rests_and_nobody_enters_a_wall(seed: u64, kind in 0..2usize) {
        prop_assert_eq!(play(seed, kind), Ok(()));
    }
}

#[test]
#[ignore = "takes a minute; `.ci/full seeds` runs it"]
fn thousands_of_maps() {
    // On this map two agents must swap places in a dead end one agent wide, which needs a joint plan.
    let puzzle = 979;
    let cases = (0..2000).filter(|&seed| seed != puzzle).flat_map(|seed| [(seed, 0), (seed, 1)]);
    let fails = |(seed, kind)| play(seed, kind).err().map(|why| format!("{seed} {kind}: {why}"));
    let failures: Vec<_> = cases.filter_map(fails).collect();
    assert!(failures.is_empty(), "{} fail:\n{}", failures.len(), failures.join("\n"));
}
