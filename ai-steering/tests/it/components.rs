//! What a game keeps in its components and its saves.

use ai_steering::behaviour::{
    ContextMap, Facing, Feelers, PathFollower, PathSettings, PathStatus, Wander, WanderSettings,
};
use ai_steering::pheromone::{Field, Marks};
use ai_steering::{Body, Id, Obstacles, SpatialIndex, Vehicle, crowd, flock, formation};

#[test]
fn everything_fits_an_ecs() {
    fn fits<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    fits::<(Body, Body<3>, Vehicle, Facing, Wander, PathFollower, ContextMap)>();
    fits::<(flock::Flock, flock::Flock3, flock::Boid, crowd::Crowd, crowd::Agent, Id)>();
    fits::<(Obstacles, SpatialIndex, formation::Assignment, Marks<u8>, Field)>();
}

#[test]
fn a_walker_can_be_saved_with_its_settings() {
    let path = PathSettings { look_ahead: 32.0, looped: true, ..PathSettings::default() };
    let walker = (path, PathStatus::Stuck, WanderSettings::default(), Feelers::default());
    let text = serde_json::to_string(&walker).unwrap();
    assert_eq!(walker, serde_json::from_str(&text).unwrap());
}
