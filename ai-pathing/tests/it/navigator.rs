//! The navigator, leading points that walk wherever it says.

use ai_pathing::grid::{
    Goal, Guidance, Means, Moves, Navigator, NavigatorSettings, Occasion, Search,
};
use ai_pathing::nalgebra::Point2;
use ai_pathing::{Cell, Grid, Link};
use proptest::prelude::*;

use crate::{reloaded, seeded};

const SPEED: f32 = 0.3;

#[derive(serde::Serialize, serde::Deserialize)]
struct Walk {
    grid: Grid,
    navigator: Navigator,
    places: Vec<Point2<f32>>,
}

impl Walk {
    /// An agent at each start. They go to `goal` by a path, a shared field and a field of places in
    /// turn.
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
                    let step = (aim - *place).cap_magnitude(SPEED);
                    if self.grid.raycast(*place, *place + step).is_none() {
                        *place += step;
                        longest = longest.max(step.norm());
                    }
                }
            }
            furthest += longest;
        }
        furthest
    }

    fn guidance(&self) -> Vec<Guidance> {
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
    fn every_reachable_goal_is_reached_and_a_save_changes_nothing(
        open in prop::collection::vec(prop::bool::weighted(0.75), 24 * 24),
        cells in prop::collection::vec((0..24, 0..24).prop_map(|(x, y)| Cell::new(x, y)), 30),
        budget in 30..400u32,
        pause in 1..30u32,
    ) {
        let goal = cells[0];
        let starts = &cells[1..10];
        let edits = &cells[10..];
        let mut walk = Walk::new(Grid::from_slice(24, 24, &open).unwrap(), starts, goal);
        walk.run(pause, budget);
        for &cell in edits.iter() {
            walk.grid.set_open(cell, !walk.grid.is_open(cell)).unwrap();
        }
        walk.places[0] = walk.grid.centre(edits[0]);
        walk.run(pause % 4, budget);
        let mut loaded = reloaded(&walk);
        for walk in [&mut walk, &mut loaded] {
            walk.run(600, budget);
        }
        prop_assert_eq!(walk.text(), loaded.text());
        for (&place, guidance) in walk.places.iter().zip(walk.guidance()) {
            let cell = walk.grid.cell_at(place);
            let joined = walk.grid.find_path(cell, goal, &mut Search::new()).found().is_some();
            let expected = if joined { Guidance::Arrived } else { Guidance::CutOff };
            prop_assert_eq!((guidance, cell == goal && joined), (expected, joined));
        }
    }
}

#[test]
fn agents_replan_at_once_for_a_new_wall_and_resume_when_a_gap_opens() {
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
    assert_eq!(walk.guidance(), [Guidance::CutOff; 3]);
    walk.grid.set_open([30, 9], true).unwrap();
    let walked = walk.run(200, 5000);
    assert_eq!(walk.guidance(), [Guidance::Arrived; 3]);
    assert_eq!(walk.means(0), Means::Path(Occasion::Freed));
    assert!(walked < 45.0, "{walked}");
}

#[test]
fn a_path_of_hundreds_of_corners_is_walked_in_stages() {
    let grid = Grid::from_fn(201, 4, |x, y| x % 2 == 0 || y == x / 2 % 2 * 3).unwrap();
    let mut walk = Walk::new(grid, &[Cell::new(0, 0)], Cell::new(200, 0));
    walk.run(2500, 1000);
    assert_eq!(
        (walk.guidance()[0], walk.means(0)),
        (Guidance::Arrived, Means::Path(Occasion::NextStage))
    );
}

#[test]
fn shortcuts_avoid_expensive_terrain() {
    let is_bog = |x, y| (8..12).contains(&x) && y < 9;
    let grid = Grid::from_costs(20, 12, |x, y| Some(if is_bog(x, y) { 50.0 } else { 1.0 }));
    let mut walk = Walk::new(grid.unwrap(), &[Cell::new(5, 1); 3], Cell::new(14, 1));
    for _ in 0..150 {
        walk.run(1, 5000);
        let is_deep = |p: &Point2<f32>| (9.0..11.0).contains(&p.x) && p.y < 8.0;
        assert!(!walk.places.iter().any(is_deep));
    }
    assert_eq!(walk.guidance(), [Guidance::Arrived; 3]);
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
fn places_of_another_navigator_do_not_alias_a_spare_field() {
    let mut grid = Grid::new(9, 9).unwrap();
    let settings = NavigatorSettings { spare_fields: 0, ..Default::default() };
    let mut other = Navigator::new(&grid, 0, settings).unwrap();
    let foreign = other.add_places(&grid, [[0, 0]]).unwrap();

    let mut navigator = Navigator::new(&grid, 2, Default::default()).unwrap();
    navigator.send(0, Goal::shared([8, 8]), 0.0);
    navigator.send(1, Goal::Nearest(foreign), 0.0);
    assert_eq!(navigator.set_places(foreign, [[1, 1]]), Err(ai_pathing::Error::UnknownPlaces));
    navigator.work(&mut grid, &mut 20_000);
    assert_eq!(navigator.reaches(&grid, [4, 4], Goal::Nearest(foreign)), Some(false));
    assert_eq!(navigator.guide(&grid, 1, [4.5, 4.5]), Guidance::CutOff);
}

#[test]
fn the_first_edits_allocate_nothing() {
    let mut walk = two_doors();
    walk.run(1, 100);
    let work = || {
        walk.run(40, 100);
        walk.grid.set_open([30, 2], false).unwrap();
        walk.run(300, 100);
    };
    assert_eq!(allocation_counter::measure(work).count_total, 0);
    assert_eq!(walk.guidance(), [Guidance::Arrived; 3]);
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
    let guidance = asked.map(|(agent, x)| navigator.guide(&grid, agent, [x, 1.0]));
    assert_eq!(guidance, [Guidance::CutOff, Guidance::CutOff, Guidance::CutOff, Guidance::Idle]);
}

#[test]
fn a_version_1_save_resumes_and_a_damaged_one_does_not_panic() {
    let text = include_str!("../fixtures/navigator-v1.json");
    let mut walk: Walk = serde_json::from_str(text).unwrap();
    walk.run(60, 50);
    assert_eq!(walk.guidance(), [Guidance::Arrived; 4]);
    for value in crate::promises::damaged(&serde_json::from_str(text).unwrap()) {
        if let Ok(mut walk) = serde_json::from_value::<Walk>(value) {
            walk.run(8, 50);
        }
    }
}

/// The navigator's own example: a point that walks wherever it is guidance, through walls too.
fn walk_freely(
    grid: &mut Grid,
    start: [i32; 2],
    ticks: u32,
    mut each: impl FnMut(u32, &mut Grid, &mut Navigator, &mut Point2<f32>),
) -> Guidance {
    let mut navigator = Navigator::new(grid, 1, Default::default()).unwrap();
    let mut position = grid.centre(start);
    for tick in 0..ticks {
        each(tick, grid, &mut navigator, &mut position);
        navigator.work(grid, &mut 20_000);
        if let Guidance::Toward(point) = navigator.guide(grid, 0, position) {
            position += (point - position).cap_magnitude(0.25);
        }
    }
    navigator.guidance(0)
}

const GOALS: [fn(Cell) -> Goal; 2] = [Goal::Cell, Goal::Shared];

#[test]
fn every_start_arrives_under_every_move_rule() {
    for moves in [Moves::Four, Moves::Eight, Moves::EightCutting, Moves::EightSqueezing] {
        let wall = Grid::from_fn(20, 20, |x, y| x != 10 || y == 17).unwrap();
        let slope = Grid::from_fn(20, 20, |x, y| x != y + 5 && (x * 7 + y * 3) % 11 != 0).unwrap();
        for mut grid in [wall, slope].map(|grid| grid.with_moves(moves)) {
            for (number, start) in grid.cells().filter(|cell| cell.x < 10).enumerate() {
                let goal = Cell::new(18, 2);
                if grid.reaches(start, goal) == Some(true) {
                    let guidance =
                        walk_freely(&mut grid, start.into(), 260, |_, grid, navigator, at| {
                            navigator.send(0, GOALS[number % 2](goal), 0.0);
                            let near = [-0.01, 0.01].map(|by| grid.cell_at(at.map(|x| x + by)));
                            let other =
                                [Cell::new(near[0].x, near[1].y), Cell::new(near[1].x, near[0].y)];
                            assert!(
                                near.iter().chain(&other).any(|&cell| grid.is_open(cell)),
                                "{at}"
                            );
                        });
                    assert_eq!(guidance, Guidance::Arrived, "{moves:?} from {start}");
                }
            }
        }
    }
}

#[test]
fn agents_avoid_fire_that_is_lit_while_they_move() {
    let fire = [[20, 7], [21, 7], [20, 8], [21, 8]].map(Cell::from);
    for (row, lit_at, goal) in
        (0..16).flat_map(|row| [0, 30, 62].map(|at| (row, at, GOALS[row % 2])))
    {
        let mut grid = Grid::new(40, 16).unwrap();
        let guidance = walk_freely(&mut grid, [1, row as i32], 260, |tick, grid, navigator, at| {
            navigator.send(0, goal(Cell::new(38, 15 - row as i32)), 0.0);
            if tick == lit_at {
                for &cell in fire.iter() {
                    grid.set_cost(cell, 1000.0).unwrap();
                }
            }
            assert!(!fire.contains(&grid.cell_at(*at)), "row {row}, lit at {lit_at}");
        });
        assert_eq!(guidance, Guidance::Arrived);
    }
}

#[test]
fn a_chaser_keeps_walking() {
    for (goal, pace) in GOALS.into_iter().flat_map(|goal| [(goal, 1), (goal, u32::MAX)]) {
        let cost =
            |x, y| (x % 50 != 25 || y % 100 < 4).then_some(1.0 + ((x / 7 + y / 5) % 3) as f32);
        let mut grid = Grid::from_costs(200, 200, cost).unwrap();
        let mut last = Point2::origin();
        let mut still = 0;
        walk_freely(&mut grid, [1, 1], 180, |tick, _, navigator, at| {
            navigator.send(0, goal(Cell::new(199, 199 - (tick / pace) as i32)), 0.0);
            still += u32::from(std::mem::replace(&mut last, *at) == *at);
        });
        assert!(still < 8, "it stood for {still} ticks");
    }
}

#[test]
fn an_enclosed_agent_is_freed_during_a_stream_of_distant_edits() {
    let is_fence = |x: usize, y: usize| x.abs_diff(10).max(y.abs_diff(10)) == 2;
    let mut grid = Grid::from_fn(800, 800, |x, y| !is_fence(x, y)).unwrap();
    let guidance = walk_freely(&mut grid, [10, 10], 120, |tick, grid, navigator, _| {
        navigator.send(0, Goal::Cell(Cell::new(25, 10)), 0.0);
        grid.set_open([700, 700], tick % 2 == 0).unwrap();
        if tick == 20 {
            assert_eq!(navigator.guidance(0), Guidance::CutOff);
            grid.set_open([12, 10], true).unwrap();
        }
    });
    assert_eq!(guidance, Guidance::Arrived);
}

#[test]
fn the_arrival_radius_is_in_cells_whatever_the_terrain_costs() {
    for cost in [0.1, 8.0] {
        let mut walk = Walk::new(
            Grid::from_costs(30, 1, |_, _| Some(cost)).unwrap(),
            &[Cell::new(0, 0); 3],
            Cell::new(29, 0),
        );
        for agent in 0..3 {
            let goal = walk.navigator.explain(&walk.grid, agent, [0.5; 2]).unwrap().goal;
            walk.navigator.send(agent, goal, 12.0);
        }
        walk.run(90, 5000);
        assert_eq!(walk.guidance(), [Guidance::Arrived; 3]);
        assert!(walk.places.iter().all(|at| (17.0..18.0).contains(&at.x)), "{:?}", walk.places);
    }
}

#[test]
fn an_agent_waits_at_a_link_until_it_is_taken_across() {
    for goal in GOALS {
        let mut grid = Grid::from_fn(30, 9, |x, _| x != 15).unwrap();
        let jump = grid.add_link(Link::one_way([12, 7], [20, 1], 2.0)).unwrap();
        let guidance = walk_freely(&mut grid, [1, 1], 130, |_, grid, navigator, at| {
            navigator.send(0, goal(Cell::new(28, 7)), 0.0);
            if let Some((link, exit)) = navigator.link(0) {
                assert_eq!((link, grid.cell_at(*at)), (jump, Cell::new(12, 7)));
                *at = grid.centre(exit);
            }
        });
        assert_eq!(guidance, Guidance::Arrived);
    }
}

#[test]
fn on_a_large_grid_a_save_among_edits_changes_nothing() {
    let cost = |x, y| (x % 40 != 20 || y % 60 < 3).then_some(1.0 + ((x / 9 + y / 5) % 4) as f32);
    let starts: Vec<_> = (0..12).map(|n| Cell::new(n, 15 * n)).collect();
    let first = Walk::new(Grid::from_costs(170, 170, cost).unwrap(), &starts, Cell::new(165, 99));
    let mut walks = [reloaded(&first), first];
    for round in 0..5 {
        for walk in &mut walks {
            for y in 0..40 {
                walk.grid.set_cost([30 + 9 * round, y], 9.0).unwrap();
            }
            walk.run(4, 6000);
        }
        assert!(walks[0].text() == walks[1].text(), "round {round}");
        walks[0] = reloaded(&walks[0]);
    }
}

mod queue {
    use ai_pathing::grid::Settings;
    use ai_pathing::{Grid, Outcome, Queue};

    fn mixed_terrain_with_an_enclosure() -> Grid {
        let is_fence = |x: usize, y: usize| x.abs_diff(280).max(y.abs_diff(280)) == 2;
        let cost = |x, y| (!is_fence(x, y)).then_some(1.0 + ((x * 7 + y * 13) % 5) as f32);
        Grid::from_costs(300, 300, cost).unwrap()
    }

    /// The tick in which each of two agents is first answered.
    fn answered(mut each: impl FnMut(u32, &mut Grid, &mut Queue<Grid>)) -> [Option<u32>; 2] {
        let mut grid = mixed_terrain_with_an_enclosure();
        let mut queue = Queue::new();
        let mut ticks = [None; 2];
        for tick in 0..200 {
            each(tick, &mut grid, &mut queue);
            if tick == 0 {
                queue.request(1, [5, 5], [6, 5], Settings::default());
            }
            queue.work(&grid, &mut 2500);
            for (agent, _) in queue.finished().filter(|answer| answer.0 < 2) {
                ticks[agent as usize].get_or_insert(tick);
            }
        }
        ticks
    }

    #[test]
    fn no_request_blocks_another_or_starves() {
        for edit_every in [1, 30] {
            let ticks = answered(|tick, grid, queue| {
                if tick % edit_every == 0 {
                    grid.set_open([150, 299], tick / edit_every % 2 == 1).unwrap();
                }
                if tick == 0 {
                    queue.request(0, [0, 0], [280, 280], Settings::default());
                }
            });
            assert!(ticks[0].is_some() && ticks[1] == Some(0), "{ticks:?}");
        }
        let ticks =
            answered(|_, _, queue| queue.request(0, [0, 0], [299, 299], Settings::default()));
        assert!(ticks[0].is_some() && ticks[1] == Some(0), "{ticks:?}");
        let ticks = answered(|tick, _, queue| {
            for agent in 2..9 {
                queue.request(agent, [0, tick as i32], [299, 299], Settings::default());
            }
        });
        assert!(ticks[1].is_some_and(|tick| tick < 5), "{ticks:?}");
    }

    #[test]
    fn answers_are_kept_until_they_are_read() {
        let grid = Grid::new(9, 9).unwrap();
        let mut queue = Queue::<Grid>::new();
        for agent in 0..3 {
            queue.request(agent, [0, 0], [8, agent as i32], Settings::default());
            queue.work(&grid, &mut 1000);
        }
        assert_eq!(queue.finished().next().unwrap().0, 0);
        queue = crate::reloaded(&queue);
        queue.work(&grid, &mut 1000);
        let end = |(agent, outcome): (u64, Outcome<'_, ai_pathing::Cell>)| {
            (agent, outcome.found().unwrap().points.last().unwrap().y)
        };
        assert_eq!(queue.finished().map(end).collect::<Vec<_>>(), [(1, 1), (2, 2)]);
        queue.work(&grid, &mut 1000);
        assert_eq!(queue.finished().count(), 0);
    }

    #[test]
    fn a_saved_answer_that_is_found_but_has_no_points_is_refused() {
        let text = |end: u32| {
            format!(
                r#"{{"V1":{{"requests":[],"search":null,"finished":[[7,"Found",0,{{"start":0,"end":{end}}}]],"points":[[1,1]]}}}}"#
            )
        };
        assert!(serde_json::from_str::<Queue<Grid>>(&text(1)).is_ok());
        assert!(serde_json::from_str::<Queue<Grid>>(&text(0)).is_err());
    }
}
