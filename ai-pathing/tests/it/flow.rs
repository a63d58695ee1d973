//! Flow fields against Dijkstra, and repaired ones against fresh ones.

use ai_pathing::Grid;
use ai_pathing::grid::{FlowField, FlowSettings};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::{all_maps, any_maps, assert_close};
use crate::reloaded;

fn costs(field: &FlowField, grid: &Grid) -> Vec<Option<f64>> {
    grid.cells().map(|cell| field.cost(cell)).collect()
}

fn built(grid: &Grid, goals: &[[i32; 2]], settings: FlowSettings) -> FlowField {
    let mut field = FlowField::new(grid, goals.iter().copied(), settings).unwrap();
    field.update(grid);
    field
}

fn settings() -> impl Strategy<Value = FlowSettings> {
    let range = prop_oneof![3 => Just(f32::INFINITY), 1 => 0f32..40.0];
    (prop_oneof![3 => Just(1), 1 => 2..4u8], range)
        .prop_map(|(size, range)| FlowSettings { size, range })
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_field_equals_dijkstra(map in all_maps(), goals in vec(any::<u32>(), 0..5), settings in settings()) {
        let grid = map.grid();
        let size = settings.size.into();
        let goals = Vec::from_iter(goals.into_iter().map(|goal| map.pick(goal)));
        let truths = Vec::from_iter(goals.iter().map(|&goal| map.reversed().dijkstra(goal, size, &|_| 0.0)));
        let mut field = built(&grid, &[[0, 0]], settings);
        field.set_goals(goals.clone()).unwrap();
        field.update(&grid);
        for cell in grid.cells().map(<[i32; 2]>::from) {
            let truth = truths.iter().filter_map(|truth| truth.get(&cell)).copied().reduce(f64::min);
            let truth = truth.filter(|&cost| cost <= settings.range.into());
            assert_close(field.cost(cell).unwrap_or(-1.0), truth.unwrap_or(-1.0));
            assert_eq!(field.next(cell).is_some(), truth.is_some() && !goals.contains(&cell));
            if let Some(next) = field.next(cell) {
                let step = match field.link(cell) {
                    Some(link) => grid.link(link).unwrap().cost.into(),
                    None => map.step(cell, next.into(), size, &|_| 0.0).unwrap(),
                };
                assert_close(field.cost(next).unwrap() + step, truth.unwrap());
            }
        }
    }

    #[test]
    fn a_repaired_field_equals_a_fresh_one(
        mut map in all_maps(), goals: [u32; 2], settings in settings(),
        rounds in vec((vec((any::<u32>(), prop::option::weighted(0.05, 0.1f32..30.0)), 1..6), 0..400u32), 1..12),
    ) {
        let mut grid = map.grid();
        let goals = goals.map(|goal| map.pick(goal));
        let mut field = built(&grid, &goals, settings);
        for (edits, budget) in rounds {
            for (cell, cost) in edits {
                let link = grid.links().nth(cell as usize % 8).filter(|_| cell % 3 == 0);
                if let Some((id, _)) = link {
                    grid.set_link_enabled(id, !grid.is_link_enabled(id)).unwrap();
                }
                match cost {
                    Some(cost) => grid.set_cost(map.pick(cell), cost).unwrap(),
                    None => map.toggle(&mut grid, map.pick(cell)),
                }
            }
            if field.update_within(&grid, &mut { budget }) {
                assert_eq!(costs(&field, &grid), costs(&built(&grid, &goals, settings), &grid));
            }
        }
        field.update(&grid);
        assert_eq!(costs(&field, &grid), costs(&built(&grid, &goals, settings), &grid));
    }

    #[test]
    fn a_save_in_mid_work_changes_nothing(mut map in all_maps(), goal: u32, edits: [u32; 6], slice in 1..150u32) {
        let mut grid = map.grid();
        let mut field = FlowField::new(&grid, [map.pick(goal)], FlowSettings::default()).unwrap();
        let mut saved = field.clone();
        for edit in edits {
            saved = reloaded(&saved);
            assert_eq!(field.update_within(&grid, &mut { slice }), saved.update_within(&grid, &mut { slice }));
            assert_eq!(costs(&field, &grid), costs(&saved, &grid));
            map.toggle(&mut grid, map.pick(edit));
        }
    }

    #[test]
    fn following_the_directions_arrives_and_meets_no_wall(map in any_maps(), goal: u32, start: u32, shift in [-0.9f32..0.9, -0.9f32..0.9]) {
        let grid = map.grid().placed([5.0, -5.0], 2.0).unwrap();
        let field = built(&grid, &[map.pick(goal)], FlowSettings::default());
        if field.cost(map.pick(start)).is_some() {
            let mut at = grid.centre(map.pick(start)) + ai_pathing::nalgebra::Vector2::from(shift);
            for _ in 0..20_000 {
                let Some(direction) = field.direction(at) else { break };
                at += direction * 0.3;
            }
            assert_eq!(grid.cell_at(at), map.pick(goal).into());
        }
    }
}

#[test]
fn a_far_edit_costs_little_to_repair_and_allocates_nothing_once_warm() {
    let mut grid = Grid::new(200, 200).unwrap();
    let mut field = built(&grid, &[[0, 0]], FlowSettings::default());
    let mut work = || {
        for open in [false, true] {
            grid.set_open([190, 150], open).unwrap();
            assert!(field.update_within(&grid, &mut 200));
        }
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

#[test]
fn a_large_field_is_cleared_within_the_budget_and_can_be_saved_meanwhile() {
    let grid = Grid::from_fn(8192, 33, |x, y| y == 0 && x < 9).unwrap();
    let mut field = built(&grid, &[[0, 0]], FlowSettings::default());
    field.set_goals([[8, 0]]).unwrap();
    assert!(!field.update_within(&grid, &mut 5_000));
    assert_eq!(field.cost([1, 0]), None);
    let mut left = [20_000; 2];
    for (mut field, budget) in [reloaded(&field), field].into_iter().zip(&mut left) {
        assert!(field.update_within(&grid, budget));
        assert_eq!(field.cost([1, 0]), Some(7.0));
    }
    assert_eq!(left[0], left[1]);
}
