//! Every saved type but the crowd: in mid-work, in JSON and in postcard, and as 0.1.0 wrote it.

use std::fmt::Debug;

use ai_steering::behaviour::{
    Facing, Feelers, PathFollower, PathSettings, PathStatus, Wander, WanderSettings, follow_path,
    wander,
};
use ai_steering::flock::{Boid, Flock};
use ai_steering::formation::Pattern;
use ai_steering::pheromone::{Channel, Field, FieldSettings, Marks, MarksSettings};
use ai_steering::{Body, Obstacles, Shape, Tile, Tiles, Vehicle};
use rand::{RngExt, SeedableRng};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::DT;
use crate::flocks::scattered;

fn bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap()
}

/// The value after a trip through JSON, and after one through postcard.
pub fn round_trips<T: Serialize + DeserializeOwned>(value: &T) -> [T; 2] {
    let json = serde_json::to_string(value).unwrap();
    [serde_json::from_str(&json).unwrap(), postcard::from_bytes(&bytes(value)).unwrap()]
}

/// Checks that loaded copies of `value` go through `work` exactly as the original does.
pub fn resumes<T: Serialize + DeserializeOwned, R: PartialEq + Debug>(
    mut value: T,
    work: impl Fn(&mut T) -> R,
) {
    let copies = round_trips(&value);
    let expected = work(&mut value);
    for mut copy in copies {
        assert_eq!(work(&mut copy), expected);
        assert!(bytes(&copy) == bytes(&value));
    }
}

/// Loads a fixture, which holds a value that 0.1.0 saved and the result that 0.1.0 then got from
/// `work`. Checks that result, and that the value can be saved again in mid-work.
fn check_fixture<T, R>(name: &str, make: impl Fn() -> T, work: impl Fn(&mut T) -> R)
where
    T: Serialize + DeserializeOwned,
    R: Serialize + DeserializeOwned + PartialEq + Debug,
{
    let path = format!("{}/tests/fixtures/{name}.postcard", env!("CARGO_MANIFEST_DIR"));
    let saved = std::fs::read(path).unwrap();
    let (mut loaded, expected): (T, R) = postcard::from_bytes(&saved).unwrap();
    assert_eq!(work(&mut loaded), expected);
    resumes(loaded, &work);

    let mut fresh = make();
    work(&mut fresh);
    resumes(fresh, &work);
}

fn shapes() -> Obstacles {
    Obstacles::new([
        Shape::Circle { centre: [3.0, 4.0], radius: 2.5 },
        Shape::Polygon(vec![[-9.0, -9.0], [-2.0, -8.0], [-6.0, -6.0], [-6.0, -1.0]]),
        Shape::Wall(vec![[12.0, -9.0], [12.0, 9.0], [0.0, 14.0]]),
    ])
    .unwrap()
}

fn tiles() -> Tiles {
    let tiles = Tiles::from_fn(23, 17, |x, y| Tile::solid_if((x * 7 + y * 3) % 19 == 0)).unwrap();
    tiles.placed([-34.0, -25.0], 3.0).unwrap()
}

/// What every public query says at some fixed places.
pub fn survey(obstacles: &mut Obstacles) -> Vec<f32> {
    let rng = &mut crate::rng();
    let mut answers = Vec::new();
    for _ in 0..40 {
        let from = [(); 2].map(|()| rng.random_range(-15..15) as f32);
        let to = [(); 2].map(|()| rng.random_range(-20.0..20.0));
        answers.push(f32::from(obstacles.contains(from)));
        answers.extend(obstacles.cast(from, to).map(|hit| hit.fraction));
        answers.extend(obstacles.nearest(from, 6.0).map(|(gap, normal)| gap + normal.x));
        answers.extend(obstacles.slide(from, to, 0.5).iter());
    }
    answers
}

#[test]
fn obstacles_and_tiles_resume() {
    check_fixture("obstacles-v1", shapes, survey);
    check_fixture("obstacles-v2", || shapes().with_tiles(tiles()), survey);
    check_fixture("tiles-v1", tiles, |tiles| survey(&mut tiles.clone().into()));
}

#[test]
fn a_flock_resumes() {
    let make = || {
        let mut flock = scattered(3, 60, [40.0; 2], 2, 1.0);
        flock.set_obstacles(shapes().with_tiles(tiles()));
        flock
    };
    check_fixture("flock-v1", make, |flock: &mut Flock| {
        let (_, first) = flock.iter().next().unwrap();
        let added = flock.add(Boid { species: 1, ..first }).unwrap();
        for _ in 0..30 {
            flock.step(DT);
        }
        let (gone, _) = flock.iter().nth(7).unwrap();
        flock.remove(gone);
        (added, flock.settings().clone(), flock.iter().collect::<Vec<_>>())
    });
}

#[test]
fn a_field_resumes() {
    let make = || {
        let channels = vec![Channel::default(), Channel { diffusion: 9.0, ..Channel::default() }];
        let settings =
            FieldSettings { cells: [21, 6], cell_size: 0.5, origin: [-1.0; 2], channels };
        let mut field = Field::new(settings).unwrap();
        for y in 1..6 {
            field.set_wall([9, y], true).unwrap();
        }
        field
    };
    check_fixture("field-v1", make, |field: &mut Field| {
        for step in 0..12 {
            field.deposit(step % 2, [0.7 * step as f32, 0.4], 3.0).unwrap();
            field.step(0.1);
        }
        [0, 1].map(|channel| field.values(channel).to_vec())
    });
}

#[test]
fn marks_resume() {
    let make = || Marks::new(MarksSettings { spacing: 0.7, range: 2.0 }).unwrap();
    check_fixture("marks-v1", make, |marks: &mut Marks<u8>| {
        let rng = &mut rand_pcg::Pcg32::seed_from_u64(marks.iter().count() as u64);
        let mut sensed = Vec::new();
        for step in 0..80 {
            let position = [(); 2].map(|()| rng.random_range(-6.0..6.0));
            let lifetime = if step % 9 == 0 { f32::INFINITY } else { 5.0 };
            marks.lay(step % 2, position, [position[1], 1.0], lifetime).unwrap();
            marks.step(0.1);
            sensed.push(marks.sense(position, 3.0, |mark| mark.kind == 0));
        }
        (sensed, marks.freshest([0.0; 2], 4.0, |_| true).copied())
    });
}

/// The small types that a game keeps in its components.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Components {
    vehicle: Vehicle,
    follower: PathFollower,
    path_settings: PathSettings,
    status: PathStatus,
    bird: Body<3>,
    head: Facing<3>,
    wander: Wander<3>,
    wander_settings: WanderSettings,
    feelers: Feelers,
    pattern: Pattern,
}

#[test]
fn bodies_and_behaviour_states_resume() {
    let make = || Components {
        vehicle: Vehicle::new([0.0, 1.0], [0.0, 1.0], 3.0, 2.0),
        follower: PathFollower::default(),
        path_settings: PathSettings { looped: true, ..PathSettings::default() },
        status: PathStatus::Stuck,
        bird: Body::new([1.0, 2.0, 3.0], 4.0),
        head: Facing::new([0.0, 0.0, 1.0], 3.0),
        wander: Wander::default(),
        wander_settings: WanderSettings::default(),
        feelers: Feelers::default(),
        pattern: Pattern::Wedge,
    };
    check_fixture("components-v1", make, |all: &mut Components| {
        let path = [[0.0, 0.0], [4.0, 0.0], [4.0, 5.0]];
        let rng = &mut crate::rng();
        for _ in 0..100 {
            let body = &all.vehicle.body;
            let step = follow_path(body, &mut all.follower, &path, &all.path_settings, DT);
            all.status = step.status;
            all.vehicle.apply(step.force, DT);
            all.bird.apply(wander(&all.bird, &mut all.wander, &all.wander_settings, DT, rng), DT);
            all.head.apply(all.head.turn_to(all.bird.velocity), DT);
        }
        *all
    });
}

#[test]
fn infinite_limits_survive_json() {
    let path = PathSettings { patience: f32::INFINITY, ..PathSettings::default() };
    let wander = WanderSettings { persistence: f32::INFINITY, ..WanderSettings::default() };
    let settings = (path, wander, Facing::new([1.0, 0.0], f32::INFINITY));
    assert_eq!(round_trips(&settings), [settings; 2]);
}

#[test]
fn a_body_that_could_not_be_loaded_is_refused_when_it_is_saved() {
    let body = Body { max_force: f32::INFINITY, ..Body::new([0.0; 2], 1.0) };
    assert!(serde_json::to_string(&body).unwrap_err().to_string().starts_with("max_force is inf"));
    let vehicle = Vehicle { grip: f32::NAN, ..Vehicle::new([0.0; 2], [1.0, 0.0], 1.0, 1.0) };
    assert!(postcard::to_allocvec(&vehicle).is_err());
}
