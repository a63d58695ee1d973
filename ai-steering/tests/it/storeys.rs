//! Agents at different heights in one crowd.

use ai_steering::crowd::{Agent, Crowd, Fence, MAX_FENCES};

use crate::crowds::{all_arrived, crowd_of, person, positions};
use crate::saves::resumes;
use crate::{DT, closest};

/// Two agents that swap places head on, with the given vertical spans.
fn head_on(spans: [Option<[f32; 2]>; 2]) -> Crowd {
    let mut crowd = Crowd::default();
    for (x, span) in [-3.0, 3.0].into_iter().zip(spans) {
        let id = crowd.add(person([x, 0.0]).going_to([-x, 0.0])).unwrap();
        crowd.set_vertical_span(id, span).unwrap();
        assert_eq!(crowd.vertical_span(id), span);
    }
    crowd
}

/// Runs the crowd, and returns the least distance between two agents.
fn closest_approach(crowd: &mut Crowd) -> f32 {
    let mut least = f32::INFINITY;
    for _ in 0..300 {
        crowd.step(DT);
        least = least.min(closest(&positions(crowd)));
    }
    least
}

#[test]
fn agents_avoid_each_other_only_if_their_spans_overlap() {
    for (other, avoids) in [
        (Some([3.0, 5.0]), false),
        (Some([2.0, 4.0]), false),
        (Some([1.9, 3.9]), true),
        (None, true),
    ] {
        let mut crowd = head_on([Some([0.0, 2.0]), other]);
        let least = closest_approach(&mut crowd);
        assert!(if avoids { least > 0.98 } else { least < 0.1 }, "{other:?}: {least}");
        assert!(all_arrived(&crowd));
    }
}

#[test]
fn a_dense_crowd_upstairs_does_not_hide_a_neighbour_from_a_large_agent() {
    let giant = Agent::new([-12.0, 0.0], 4.0, 1.5).going_to([30.0, 0.0]);
    let mut crowd = crowd_of([]);
    let giant = crowd.add(giant).unwrap();
    let oncoming = crowd.add(person([12.0, 0.0]).going_to([-30.0, 0.0])).unwrap();
    for id in [giant, oncoming] {
        crowd.set_vertical_span(id, Some([0.0, 2.0])).unwrap();
    }
    for number in 0..100 {
        let position = [-18.0 + 1.2 * (number % 10) as f32, -6.0 + 1.2 * (number / 10) as f32];
        let id = crowd.add(person(position)).unwrap();
        crowd.set_vertical_span(id, Some([3.0, 5.0])).unwrap();
    }
    assert_eq!(crowd.explain(giant, DT).unwrap().neighbours, [oncoming]);
    let upstairs = positions(&crowd).split_off(2);
    crowd.step(2.0);
    assert_eq!(positions(&crowd)[2..], upstairs);
}

#[test]
fn spans_are_validated_and_saved() {
    let mut crowd = head_on([Some([0.0, 2.0]), Some([3.0, 5.0])]);
    let (id, _) = crowd.iter().next().unwrap();
    for span in [[1.0, 1.0], [f32::NAN, 1.0], [0.0, f32::INFINITY]] {
        assert!(crowd.set_vertical_span(id, Some(span)).is_err());
    }
    resumes(crowd, closest_approach);

    let saved = include_str!("../fixtures/crowd-v3.json");
    let mut loaded: Crowd = serde_json::from_str(saved).unwrap();
    assert_eq!(loaded.vertical_span(id), Some([0.0, 2.0]));
    assert!(closest_approach(&mut loaded) < 0.1);
    assert!(serde_json::from_str::<Crowd>(&saved.replace("[3.0,5.0]", "[5.0,3.0]")).is_err());
}

#[test]
fn fences_hold_only_their_own_agent_even_when_it_is_pushed() {
    let fence = Fence { point: [2.0, 0.0].into(), normal: [-1.0, 0.0].into() };
    let mut crowd = crowd_of([person([0.0, 9.0]).going_to([9.0, 9.0])]);
    let mut fenced = Vec::new();
    for x in [-3.0, -1.5, 0.0, 1.5] {
        fenced.push(crowd.add(person([x, 0.0]).going_to([9.0, 0.0])).unwrap());
        crowd.set_fences(fenced[fenced.len() - 1], &[fence]).unwrap();
    }
    resumes(crowd.clone(), closest_approach);
    for _ in 0..300 {
        crowd.step(DT);
        assert!(positions(&crowd)[1..].iter().all(|position| position.x < 2.001));
    }
    assert!(positions(&crowd)[0].x > 8.9);

    assert!(crowd.set_fences(fenced[0], &[fence; MAX_FENCES + 1]).is_err());
    assert!(crowd.set_fences(fenced[0], &[Fence::default()]).is_err());
    crowd.remove(fenced[0]);
    let newcomer = crowd.add(person([0.0, -9.0])).unwrap();
    assert!(crowd.fences(newcomer).is_empty());
}
