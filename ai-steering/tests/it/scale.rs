//! Defaults that follow from the agent's size give the same behaviour at any scale.

use ai_steering::behaviour::{
    Feelers, PathFollower, PathSettings, PathStatus, avoid_walls, follow_path,
};
use ai_steering::pheromone::{Field, FieldSettings, Marks, MarksSettings};
use ai_steering::{Body, Obstacles, Point, Shape};

use crate::DT;

/// What happened in the scene, in units of the body's diameter.
#[derive(Debug, PartialEq)]
struct Outcome {
    track: Vec<Point>,
    arrival_step: Option<usize>,
    marks: Vec<Point>,
    concentrations: Vec<f32>,
}

/// A body follows a path beside a wall, and leaves both kinds of pheromone. Lengths are multiplied
/// by `scale`, and the settings are those for `radius`.
fn run(scale: f32, radius: f32) -> Outcome {
    let scaled = |point: [f32; 2]| point.map(|coordinate| coordinate * scale);
    let path = [[2.0, 2.0], [12.0, 2.0], [12.0, 12.0]].map(scaled);
    let wall = Shape::Wall(vec![scaled([13.0, 0.0]), scaled([13.0, 8.0])]);
    let walls = Obstacles::new([wall]).unwrap();
    let mut body = Body::new(path[0], 3.0 * scale);
    let mut follower = PathFollower::default();
    let mut marks = Marks::new(MarksSettings::for_radius(radius)).unwrap();
    let mut field = Field::new(FieldSettings::for_radius(radius)).unwrap();
    let mut track = Vec::new();
    let mut arrival_step = None;
    for number in 0..400 {
        let step = follow_path(&body, &mut follower, &path, &PathSettings::for_radius(radius), DT);
        let avoidance =
            avoid_walls(&body, &Feelers::for_radius(radius), |from, to| walls.cast(from, to));
        body.apply(step.force + avoidance, DT);
        marks.lay((), body.position, body.velocity, 99.0).unwrap();
        field.deposit(0, body.position, 1.0).unwrap();
        field.step(DT);
        track.push(body.position / scale);
        if step.status == PathStatus::Arrived {
            arrival_step.get_or_insert(number);
        }
    }
    let marks = marks.iter().map(|mark| mark.position / scale).collect();
    Outcome { track, arrival_step, marks, concentrations: field.values(0).to_vec() }
}

#[test]
fn a_scene_scaled_by_32_behaves_the_same() {
    let metres = run(1.0, 0.5);
    assert!(metres.arrival_step.is_some() && metres.marks.len() > 10);
    // Scaling by a power of two does not change the rounding.
    assert!(run(32.0, 16.0) == metres);
    assert!(run(32.0, 0.5).track != metres.track);
}

#[test]
fn the_defaults_are_those_of_the_first_release() {
    let path = PathSettings { look_ahead: 1.0, tolerance: 0.1, patience: 2.0, looped: false };
    assert_eq!(PathSettings::default(), path);
    assert_eq!(Feelers::default(), Feelers { look_ahead: 0.4, margin: 0.5 });
    assert_eq!(MarksSettings::default(), MarksSettings { spacing: 1.0, range: 4.0 });
    let field = FieldSettings::default();
    assert_eq!((field.cell_size, field.channels[0].diffusion), (1.0, 0.1));
}
