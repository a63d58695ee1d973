use ai_bevy::{NextStableId, TreeState};
use serde::{Deserialize, Serialize};

use crate::game::*;
use crate::order::{Errands, populate};

fn village() -> (Game, Handle<Rules<Errands>>) {
    let (mut game, rules) = crate::order::village();
    game.0.add_plugins(SensesPlugin::<NavWalls>::default());
    (game, rules)
}

/// A village in mid-play, in which three teams watch each other.
fn busy_village(population: u32) -> Game {
    let (mut game, rules) = village();
    for number in 0..population {
        let entity = populate(&mut game, &rules, number);
        let senses = (Perceivable::new(number as u8 % 3), Perceiver::new(6.0));
        game.world().entity_mut(entity).insert(senses);
    }
    game.run(40);
    game
}

fn awareness(game: &mut Game) -> Vec<(StableId, Vec<f32>)> {
    let mut query = game.world().query::<(&StableId, &Memories)>();
    let read = |(&id, memories): (&StableId, &Memories)| {
        (id, memories.all().iter().map(|memory| memory.awareness).collect())
    };
    let mut awareness: Vec<_> = query.iter(game.world()).map(read).collect();
    awareness.sort_by_key(|entry| entry.0);
    awareness
}

/// What a game would put in its save file.
#[derive(Serialize, Deserialize)]
struct Save {
    next_id: NextStableId,
    nav: NavWorld,
    flock: Flock2d,
    perception: PerceptionWorld,
    entities: Vec<SavedEntity>,
}

#[derive(Serialize, Deserialize)]
struct SavedEntity {
    id: StableId,
    translation: Vec3,
    rotation: Quat,
    velocity: AgentVelocity,
    senses: (Perceivable, Perceiver),
    boid: Option<Boid2d>,
    villager: Option<(NavAgent, Destination, TreeState)>,
}

fn save(game: &mut Game) -> Save {
    let world = game.world();
    let mut query = world.query_filtered::<EntityRef, With<StableId>>();
    let entities = query.iter(world).map(|entity| SavedEntity {
        id: *entity.get().unwrap(),
        translation: entity.get::<Transform>().unwrap().translation,
        rotation: entity.get::<Transform>().unwrap().rotation,
        velocity: *entity.get().unwrap(),
        senses: (entity.get::<Perceivable>().unwrap().clone(), *entity.get().unwrap()),
        boid: entity.get().copied(),
        villager: entity.get::<Brain<Errands>>().map(|brain| {
            let destination = entity.get::<Destination>().unwrap().clone();
            (*entity.get().unwrap(), destination, brain.state().unwrap().clone())
        }),
    });
    Save {
        next_id: *world.resource(),
        nav: world.resource::<NavWorld>().clone(),
        flock: world.resource::<Flock2d>().clone(),
        perception: world.resource::<PerceptionWorld>().clone(),
        entities: entities.collect(),
    }
}

fn load(save: Save) -> Game {
    let (mut game, rules) = village();
    game.0.insert_resource(save.next_id).insert_resource(save.nav).insert_resource(save.flock);
    game.0.insert_resource(save.perception);
    for saved in save.entities.into_iter().rev() {
        let transform =
            Transform::from_translation(saved.translation).with_rotation(saved.rotation);
        let mut entity = game.world().spawn((saved.id, transform, saved.velocity, FaceMovement));
        entity.insert(saved.senses);
        if let Some(boid) = saved.boid {
            entity.insert(boid);
        }
        if let Some((agent, destination, state)) = saved.villager {
            entity.insert((agent, destination, Brain::resume(rules.clone(), state)));
        }
    }
    game
}

#[test]
fn a_save_goes_on_in_another_app_as_if_it_had_not_been_made() {
    let mut game = busy_village(12);
    let json = serde_json::to_string(&save(&mut game)).unwrap();
    let bytes = postcard::to_stdvec(&save(&mut game)).unwrap();
    game.run(100);
    for save in [serde_json::from_str(&json).unwrap(), postcard::from_bytes(&bytes).unwrap()] {
        let mut loaded = load(save);
        loaded.run(100);
        assert_eq!(loaded.poses(), game.poses());
        assert_eq!(awareness(&mut loaded), awareness(&mut game));
    }
}

#[test]
fn a_version_1_save_opens_whole() {
    let text = include_str!("../fixtures/village-v1.json");
    let mut game = load(serde_json::from_str(text).unwrap());
    let before = game.poses();
    game.run(1);
    assert_eq!(game.nav().len(), 2);
    assert_eq!(game.world().resource::<Flock2d>().flock.len(), 1);
    let remembered = awareness(&mut game).into_iter().flat_map(|entry| entry.1);
    assert!(remembered.fold(0.0, f32::max) > 0.5, "one tick cannot build this awareness");
    assert_ne!(game.poses(), before);
    assert!(game.take::<Rejected>().is_empty());
}

#[test]
fn a_damaged_list_of_members_is_refused_or_repaired() {
    let mut game = busy_village(3);
    let whole = serde_json::to_value(save(&mut game)).unwrap();

    let mut damaged = whole.clone();
    damaged["nav"]["roster"]["V1"].as_array_mut().unwrap().reverse();
    assert!(serde_json::from_value::<Save>(damaged).is_err());

    let mut damaged = whole;
    damaged["perception"]["roster"]["V1"][0]["member"]["id"]["index"] = u32::MAX.into();
    let mut loaded = load(serde_json::from_value(damaged).unwrap());
    loaded.run(2);
    let world = loaded.world().resource::<PerceptionWorld>().clone();
    assert!(loaded.poses().iter().all(|pose| world.agent(pose.0).is_some()));
}

#[test]
#[ignore = "prints a fixture for a new version of the format"]
fn print_fixture() {
    println!("{}", serde_json::to_string(&save(&mut busy_village(3))).unwrap());
}
