//! The spatial index and the marks, against looking at everything.

use ai_steering::pheromone::{Marks, MarksSettings};
use ai_steering::{Body, Error, Point, SpatialIndex};
use proptest::array::uniform;
use proptest::collection::vec;
use proptest::prelude::*;

fn equals_all_pairs<const D: usize>(points: &[[f32; D]], cell: f32, radius: f32) {
    let mut index = SpatialIndex::new(cell).unwrap();
    index.rebuild(points.iter().copied()).unwrap();
    for &centre in points.iter().take(10) {
        let near = |&id: &usize| {
            (Point::from(points[id]) - Point::from(centre)).norm_squared() <= radius * radius
        };
        let mut found = Vec::from_iter(index.within(centre, radius).map(|(id, _)| id));
        found.sort();
        assert_eq!(found, Vec::from_iter((0..points.len()).filter(near)));
    }
}

fn coordinate() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![30 => -50f32..50.0, 1 => Just(1e9), 1 => Just(-3e30)]
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn the_index_equals_all_pairs(points in vec(uniform::<_, 3>(coordinate()), 0..200), cell in 0.1f32..30.0, radius in 0f32..60.0) {
        equals_all_pairs(&points, cell, radius);
        equals_all_pairs(&Vec::from_iter(points.iter().map(|p| [p[0], p[1]])), cell, radius);
    }

    #[test]
    fn marks_equal_a_plain_list(
        laid in vec((any::<bool>(), uniform::<_, 2>(coordinate()), 0.5f32..30.0), 1..150),
        spacing in 0f32..9.0, range in 0.2f32..9.0, radius in 0f32..40.0,
    ) {
        let mut marks = Marks::new(MarksSettings { spacing, range }).unwrap();
        let mut list: Vec<(bool, Point, f32, f32)> = Vec::new();
        for (kind, at, lifetime) in laid {
            marks.lay(kind, at, [1.0, 0.0], lifetime).unwrap();
            marks.step(0.25);
            let gap = |i: &usize| (list[*i].1 - Point::from(at)).norm();
            let near = (0..list.len()).filter(|i| list[*i].0 == kind && gap(i) < spacing);
            let renewed = near.min_by(|a, b| gap(a).total_cmp(&gap(b)));
            let place = renewed.map_or(at.into(), |i| list.remove(i).1);
            list.push((kind, place, 0.0, lifetime));
            list.retain_mut(|mark| { mark.2 += 0.25; mark.2 < mark.3 });
        }
        let loaded: Marks<bool> = serde_json::from_str(&serde_json::to_string(&marks).unwrap()).unwrap();
        assert!(loaded.iter().eq(marks.iter()));
        assert!(loaded.within([0.0; 2], radius).eq(marks.within([0.0; 2], radius)));
        list.retain(|mark| mark.1.coords.norm() <= radius);
        assert_eq!(marks.within([0.0; 2], radius).count(), list.len());
        let freshest = marks.freshest([0.0; 2], radius, |mark| mark.kind).map(|mark| mark.position);
        assert_eq!(freshest, list.iter().rfind(|mark| mark.0).map(|mark| mark.1));
    }
}

#[test]
fn bad_data_is_refused_by_name_and_changes_nothing() {
    let mut index = SpatialIndex::new(1.0).unwrap();
    index.rebuild([[0.0, 0.0]]).unwrap();
    assert_eq!(index.rebuild([[1.0, 1.0], [f32::NAN, 0.0]]), Err(Error::Point(1)));
    assert_eq!(index.within([0.0; 2], f32::INFINITY).count(), 1);
    assert_eq!(index.within([0.0; 2], -1.0).count() + index.within([f32::NAN; 2], 1.0).count(), 0);
    let mut marks = Marks::new(MarksSettings::default()).unwrap();
    marks.lay((), [0.0; 2], [1.0, 0.0], f32::INFINITY).unwrap();
    assert!(
        marks
            .lay((), [0.0; 2], [1.0, 0.0], f32::NAN)
            .unwrap_err()
            .to_string()
            .starts_with("lifetime")
    );
    assert!(
        marks
            .lay((), [f32::NAN; 2], [1.0, 0.0], 1.0)
            .unwrap_err()
            .to_string()
            .starts_with("position")
    );
    marks.step(1e9);
    assert_eq!(marks.iter().count(), 1);
}

#[test]
fn a_warm_index_and_warm_marks_allocate_nothing() {
    let mut index = SpatialIndex::new(2.0).unwrap();
    let mut marks = Marks::new(MarksSettings::default()).unwrap();
    let mut work = || {
        index.rebuild((0..500).map(|i| [i as f32, 1e9 * (i % 2) as f32])).unwrap();
        for (_, at) in index.within([9.0, 0.0], 9.0) {
            marks.lay((), at, [1.0, 0.0], 1.0).unwrap();
        }
        marks.step(0.5);
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

#[test]
fn a_version_1_save_opens_and_a_damaged_one_is_refused() {
    let saved = include_str!("../fixtures/body-and-marks-v1.json");
    let (body, marks): (Body, Marks<u8>) = serde_json::from_str(saved).unwrap();
    assert_eq!(body, Body::new([1.0, 2.0], 3.0));
    assert_eq!(marks.sense([5.0, 5.0], 2.0, |mark| mark.kind == 7).as_slice(), [0.0, 0.75]);
    for (from, to) in [("12.0", "-1"), ("8.0", "0"), ("V1", "V2")] {
        assert!(serde_json::from_str::<(Body, Marks<u8>)>(&saved.replace(from, to)).is_err());
    }
}

#[test]
fn short_steps_leave_a_trail_and_a_second_walker_adds_nothing() {
    let mut marks = Marks::new(MarksSettings::default()).unwrap();
    for _walker in 0..2 {
        for step in 0..80 {
            marks.lay((), [step as f32 / 8.0, 0.0], [1.0, 0.0], 9.0).unwrap();
        }
        assert_eq!(marks.iter().count(), 10);
    }
}

#[test]
fn a_follower_passes_a_stray_mark_and_turns_onto_a_newer_trail() {
    let mut marks = Marks::new(MarksSettings::default()).unwrap();
    for x in 0..30 {
        marks.lay((), [x as f32, 0.0], [1.0, 0.0], 99.0).unwrap();
    }
    marks.lay((), [8.0, 1.0], [0.0, 1.0], 99.0).unwrap();
    marks.step(10.0);
    for y in -9..20 {
        marks.lay((), [20.0, y as f32], [0.0, 1.0], 99.0).unwrap();
    }
    let mut at = Point::from([0.0, 1.5]);
    for _ in 0..200 {
        at += marks.follow(at, 2.5, 1.0, |_| true).unwrap_or_default() * 0.25;
    }
    assert!((at.x - 20.0).abs() < 0.5 && at.y > 19.0, "{at}");
}

#[test]
fn marks_are_found_and_saved_as_their_number_grows_and_shrinks() {
    let mut marks = Marks::new(MarksSettings::default()).unwrap();
    for i in 0..20_000 {
        let position = [i % 500, i / 500].map(|cell| 2.0 * cell as f32 - 30.0);
        marks.lay((), position, [1.0, 0.0], 1.0 + (i % 500) as f32).unwrap();
    }
    // The table is first too large for the marks that remain, and is then made smaller.
    for (seconds, columns) in [(0.0, 500), (300.0, 200), (150.0, 50)] {
        marks.step(seconds);
        assert_eq!(marks.iter().count(), 40 * columns);
        assert_eq!(marks.within([960.0, 0.0], 4.0).count(), 13);
        crate::saves::resumes(marks.clone(), |marks| {
            marks.lay((), [7.0; 2], [0.0, 1.0], 1.0).unwrap();
            marks.step(0.5);
            marks.sense([0.0; 2], 1e4, |_| true)
        });
    }
    let saved = serde_json::to_string(&marks).unwrap().replace("V1", "V2");
    let with_buckets =
        |count: u64| format!("{},\"buckets\":{count}}}}}", &saved[..saved.len() - 2]);
    assert!(serde_json::from_str::<Marks<()>>(&with_buckets(1 << 13)).is_ok());
    for count in [0, 9000, 1 << 40] {
        assert!(serde_json::from_str::<Marks<()>>(&with_buckets(count)).is_err());
    }
}
