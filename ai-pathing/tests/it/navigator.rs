//! The navigator, leading points that walk wherever it says.

use ai_pathing::grid::{Goal, Guidance, Means, Navigator, NavigatorSettings, Occasion, Search};
use ai_pathing::nalgebra::Point2;
use ai_pathing::{Cell, Grid};
use proptest::prelude::*;

use crate::{reloaded, seeded};

const STRIDE: f32 = 0.3;

#[derive(serde::Serialize, serde::Deserialize)]
struct Walk {
    grid: Grid,
    navigator: Navigator,
    places: Vec<Point2<f32>>,
}

impl Walk {
    /// An agent at each start. They go to `goal` by a path, a shared field and a field of places in turn.
    fn new(grid: Grid, starts: &[Cell], goal: Cell) -> Self {
        let mut navigator = Navigator::new(&grid, starts.len(), Default::default()).unwrap();
        let nearest = Goal::Nearest(navigator.add_places(&grid, [goal]).unwrap());
        for agent in 0..starts.len() {
            navigator.send(agent, [Goal::Cell(goal), Goal::Shared(goal), nearest][agent % 3], 0.0);
        }
        Self { places: starts.iter().map(|&cell| grid.centre(cell)).collect(), grid, navigator }
    }

    /// Gives the furthest that anyone walked. Like a body, an agent stops short of a wall.
    fn run(&mut self, ticks: u32, budget: u32) -> f32 {
        let mut furthest = 0.0;
        for _ in 0..ticks {
            self.navigator.work(&mut self.grid, &mut { budget });
            let mut longest = 0f32;
            for (agent, place) in self.places.iter_mut().enumerate() {
                if let Guidance::Toward(aim) = self.navigator.guide(&self.grid, agent, *place) {
                    let step = (aim - *place).cap_magnitude(STRIDE);
                    if self.grid.raycast(*place, *place + step).is_none() {
                        (*place, longest) = (*place + step, longest.max(step.norm()));
                    }
                }
            }
            furthest += longest;
        }
        furthest
    }

    fn told(&self) -> Vec<Guidance> {
        (0..self.places.len()).map(|agent| self.navigator.guidance(agent)).collect()
    }

    fn means(&self, agent: usize) -> Means {
        self.navigator.explain(&self.grid, agent, self.places[agent]).unwrap().means
    }

    fn text(&self) -> String {
        serde_json::to_string(self).unwrap()
    }
}

/// Three agents on one side of a wall whose doors are in rows 2 and 17.
fn two_doors() -> Walk {
    let grid = Grid::from_fn(40, 20, |x, y| x != 30 || y == 2 || y == 17).unwrap();
    Walk::new(grid, &[Cell::new(1, 2); 3], Cell::new(38, 2))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn everyone_arrives_or_is_truly_cut_off_and_a_save_changes_nothing(
        open in prop::collection::vec(prop::bool::weighted(0.75), 24 * 24),
        cells in prop::collection::vec((0..24, 0..24).prop_map(|(x, y)| Cell::new(x, y)), 30),
        budget in 30..400u32,
        pause in 1..30u32,
    ) {
        let (goal, starts, edits) = (cells[0], &cells[1..10], &cells[10..]);
        let mut walk = Walk::new(Grid::from_slice(24, 24, &open).unwrap(), starts, goal);
        walk.run(pause, budget);
        edits.iter().for_each(|&cell| walk.grid.set_open(cell, !walk.grid.is_open(cell)).unwrap());
        walk.places[0] = walk.grid.centre(edits[0]);
        walk.run(pause % 4, budget);
        let mut loaded = reloaded(&walk);
        for walk in [&mut walk, &mut loaded] {
            walk.run(600, budget);
        }
        prop_assert_eq!(walk.text(), loaded.text());
        for (&place, told) in walk.places.iter().zip(walk.told()) {
            let cell = walk.grid.cell_at(place);
            let joined = walk.grid.find_path(cell, goal, &mut Search::new()).found().is_some();
            let expected = if joined { Guidance::Arrived } else { Guidance::CutOff };
            prop_assert_eq!((told, cell == goal && joined), (expected, joined));
        }
    }
}

#[test]
fn a_wall_turns_agents_round_at_once_and_a_gap_frees_them() {
    let mut walk = two_doors();
    walk.run(5, 5000);
    walk.grid.set_open([30, 2], false).unwrap();
    walk.run(8, 5000);
    assert_eq!(walk.means(0), Means::Path(Occasion::Blocked));
    for agent in 0..3 {
        let journey = walk.navigator.explain(&walk.grid, agent, walk.places[agent]).unwrap();
        assert!(journey.way.iter().any(|cell| cell.y == 17), "{journey}");
    }
    walk.grid.set_open([30, 17], false).unwrap();
    walk.run(10, 5000);
    assert_eq!(walk.told(), [Guidance::CutOff; 3]);
    walk.grid.set_open([30, 9], true).unwrap();
    let walked = walk.run(200, 5000);
    assert_eq!(walk.told(), [Guidance::Arrived; 3]);
    assert_eq!(walk.means(0), Means::Path(Occasion::Freed));
    assert!(walked < 45.0, "{walked}");
}

#[test]
fn a_path_of_hundreds_of_corners_is_walked_in_stages() {
    let grid = Grid::from_fn(201, 4, |x, y| x % 2 == 0 || y == x / 2 % 2 * 3).unwrap();
    let mut walk = Walk::new(grid, &[Cell::new(0, 0)], Cell::new(200, 0));
    walk.run(2500, 1000);
    assert_eq!(
        (walk.told()[0], walk.means(0)),
        (Guidance::Arrived, Means::Path(Occasion::NextStage))
    );
}

#[test]
fn short_cuts_keep_off_dear_ground() {
    let is_bog = |x, y| (8..12).contains(&x) && y < 9;
    let grid = Grid::from_costs(20, 12, |x, y| Some(if is_bog(x, y) { 50.0 } else { 1.0 }));
    let mut walk = Walk::new(grid.unwrap(), &[Cell::new(5, 1); 3], Cell::new(14, 1));
    for _ in 0..150 {
        walk.run(1, 5000);
        let is_deep = |p: &Point2<f32>| (9.0..11.0).contains(&p.x) && p.y < 8.0;
        assert!(!walk.places.iter().any(is_deep));
    }
    assert_eq!(walk.told(), [Guidance::Arrived; 3]);
}

#[test]
fn a_shared_goal_gets_paths_while_no_field_is_spare() {
    let grid = Grid::new(9, 9).unwrap();
    let settings = NavigatorSettings { spare_fields: 1, ..Default::default() };
    let mut navigator = Navigator::new(&grid, 3, settings).unwrap();
    let mut followers = |agent, x| {
        navigator.send(agent, Goal::Shared(Cell::new(x, 0)), 0.0);
        match navigator.explain(&grid, agent, [4.0, 4.0]).unwrap().means {
            Means::Field { followers, .. } => followers,
            Means::Path(_) => 0,
        }
    };
    let sent = [(0, 1), (1, 1), (2, 5), (0, 5), (1, 5), (2, 5)];
    assert_eq!(sent.map(|(agent, x)| followers(agent, x)), [1, 2, 0, 0, 1, 2]);
}

#[test]
fn edits_that_it_has_never_met_allocate_nothing() {
    let mut walk = two_doors();
    walk.run(1, 100);
    let work = || {
        walk.run(40, 100);
        walk.grid.set_open([30, 2], false).unwrap();
        walk.run(300, 100);
    };
    assert_eq!(allocation_counter::measure(work).count_total, 0);
    assert_eq!(walk.told(), [Guidance::Arrived; 3]);
}

#[test]
fn bad_input_is_refused_or_gets_a_defined_answer() {
    let Walk { mut grid, mut navigator, .. } = two_doors();
    let settings = NavigatorSettings { lane: f32::NAN, ..Default::default() };
    assert!(Navigator::new(&grid, 1, settings).unwrap_err().to_string().contains("lane"));
    assert!(navigator.resize(usize::MAX).is_err());
    navigator.send(0, Goal::Shared(Cell::new(i32::MIN, i32::MAX)), f32::NAN);
    navigator.work(&mut grid, &mut 5000);
    let asked = [(0, 1.0), (1, f32::NAN), (2, -1e30), (3, 1.0)];
    let told = asked.map(|(agent, x)| navigator.guide(&grid, agent, [x, 1.0]));
    assert_eq!(told, [Guidance::CutOff, Guidance::CutOff, Guidance::CutOff, Guidance::Idle]);
}

#[test]
fn a_version_1_save_goes_on_and_a_damaged_one_does_not_panic() {
    let text = include_str!("../fixtures/navigator-v1.json");
    let mut walk: Walk = serde_json::from_str(text).unwrap();
    assert_eq!(walk.text(), text.trim());
    walk.run(60, 50);
    assert_eq!(walk.told(), [Guidance::Arrived; 4]);
    for value in crate::promises::damaged(&serde_json::from_str(text).unwrap()) {
        serde_json::from_value(value).iter_mut().for_each(|walk: &mut Walk| _ = walk.run(8, 50));
    }
}
