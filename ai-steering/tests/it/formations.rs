//! Patterns, and slot assignment against trying every order.

use ai_steering::Point;
use ai_steering::formation::{Assignment, MAX_SLOTS, Pattern};
use proptest::prelude::*;

use crate::closest;

#[test]
fn every_pattern_keeps_its_spacing_and_turns_with_the_heading() {
    for pattern in [Pattern::Line, Pattern::Column, Pattern::Wedge, Pattern::Circle, Pattern::Block]
    {
        for count in 2..30 {
            let east: Vec<Point> = pattern.slots(count, 2.0, [0.0; 2], [1.0, 0.0]).collect();
            assert!((closest(&east) - 2.0).abs() < 1e-3, "{pattern:?} of {count}");
            let north = pattern.slots(count, 2.0, [5.0, 0.0], [0.0, 3.0]);
            assert!(
                north.zip(&east).all(|(n, e)| (n - Point::from([5.0 - e.y, e.x])).norm() < 1e-4)
            );
        }
    }
}

#[test]
fn too_few_slots_too_many_and_a_nan_are_refused() {
    let refusal = |members: &[[f32; 2]], slots: &[[f32; 2]]| {
        Assignment::default().assign(members, slots).unwrap_err().to_string()
    };
    assert_eq!(refusal(&[[0.0; 2]; 2], &[[0.0; 2]]), "there must be at least 2 slots");
    assert_eq!(refusal(&[], &[[0.0; 2]; MAX_SLOTS + 1]), "there can be at most 256 slots");
    assert!(refusal(&[[f32::NAN; 2]], &[[0.0; 2]]).starts_with("a member's position is NaN"));
}

fn cost(a: [f32; 3], b: [f32; 3]) -> f32 {
    (Point::from(a) - Point::from(b)).norm_squared()
}

fn least(members: &[[f32; 3]], slots: &[[f32; 3]], used: u32) -> f32 {
    let Some((&first, rest)) = members.split_first() else { return 0.0 };
    let free = (0..slots.len()).filter(|slot| used >> slot & 1 == 0);
    free.map(|slot| cost(first, slots[slot]) + least(rest, slots, used | 1 << slot))
        .fold(f32::MAX, f32::min)
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn no_other_assignment_is_cheaper(points in prop::collection::vec(prop::array::uniform3((-4..4).prop_map(|x| x as f32)), 0..14)) {
        let (members, slots) = points.split_at(points.len() / 2);
        let mut taken = Assignment::default().assign(members, slots).unwrap().to_vec();
        let total: f32 = members.iter().zip(&taken).map(|(&at, &slot)| cost(at, slots[slot])).sum();
        assert_eq!(total, least(members, slots, 0));
        taken.sort_unstable();
        taken.dedup();
        assert_eq!(taken.len(), members.len());
    }
}

#[test]
fn a_nan_spacing_puts_every_slot_at_the_anchor() {
    let slots: Vec<Point> = Pattern::Block.slots(3, f32::NAN, [5.0, 2.0], [1.0, 0.0]).collect();
    assert_eq!(slots, [Point::from([5.0, 2.0]); 3]);
}

#[test]
fn a_large_assignment_to_distant_slots_is_optimal() {
    use rand::RngExt;

    let rng = &mut crate::rng();
    let members: Vec<[f32; 2]> =
        (0..80).map(|_| [(); 2].map(|()| rng.random_range(0.0..30.0))).collect();
    let mut slots: Vec<Point> = Pattern::Block.slots(80, 1.0, [500.0, 0.0], [1.0, 0.2]).collect();
    let full = Assignment::default().assign(&members, &slots).unwrap().to_vec();
    // A spare slot that no member wants turns off the shortcut for equal numbers.
    slots.push([1e5, 0.0].into());
    assert_eq!(Assignment::default().assign(&members, &slots).unwrap(), full);
}
