//! Saving and loading, of sound, old and damaged saves.

use ai_navmesh::*;
use rand::{RngExt, SeedableRng};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::levels::*;

const START: [f32; 3] = [1.0, 0.0, 1.0];
const GOAL: [f32; 3] = [7.0, 1.0, 1.0];

/// One of everything that can be saved.
#[derive(Serialize, Deserialize)]
struct World {
    mesh: NavMesh,
    search: Search,
    position: Position,
    tile: BakedTile,
    baker: Baker,
}

fn world() -> World {
    let mut level = ground(8.0, 6.0);
    level.add_box([5.0, 0.0, 0.0], [8.0, 1.0, 2.5], 2).unwrap();
    add_quad(
        &mut level,
        [[6.0, 1.0, 2.5], [6.0, 0.0, 4.5], [8.0, 0.0, 4.5], [8.0, 1.0, 2.5]],
        GROUND,
    );
    let settings =
        Settings { cell_size: Some(0.25), tile_size: 16, max_drop: 2.0, ..Settings::default() };
    let mut mesh = NavMesh::bake(&level, &settings).unwrap();
    mesh.add_obstacle(Shape::cylinder([3.0, 0.0, 2.0], 0.3, 1.0)).unwrap();
    mesh.add_volume(Shape::cuboid([4.0, 0.0, 4.0], [0.2; 3], 0.5), 1).unwrap();
    mesh.add_link(Link::two_way([1.0, 0.0, 5.0], [5.0, 0.0, 5.0], 9.0), 3).unwrap();
    let mut search = Search::new();
    let filter = ANY.with_cost(1, 2.0).unwrap().excluding(9);
    search.begin(START, GOAL, &Query { reach: Some(f32::INFINITY), ..filter.into() });
    assert!(!search.run(&mesh, &mut 3).is_final());
    let mut baker = Baker::new(level, &settings).unwrap();
    assert!(baker.run(&mut 1).is_none());
    let tile = mesh.tiles().next().unwrap().clone();
    World { position: mesh.locate(START, &ANY).unwrap(), mesh, search, tile, baker }
}

fn round_trips<T: Serialize + DeserializeOwned>(value: &T) -> [T; 2] {
    let json = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    [json, postcard::from_bytes(&postcard::to_stdvec(value).unwrap()).unwrap()]
}

/// Uses every part of a world, and describes the results.
fn play(World { mut mesh, mut search, position, tile, mut baker }: World) -> String {
    let mut log = String::new();
    for _ in 0..200 {
        log += &format!("{:?}\n", search.run(&mesh, &mut 2));
    }
    log += &format!("{:?} {:?}\n", mesh.move_along(position, GOAL, &ANY), mesh.insert_tile(tile));
    log += &format!("{:?}\n", mesh.add_obstacle(Shape::cylinder([2.0, 0.0, 4.0], 0.2, 1.0)));
    log += &format!(
        "{:?} {:?}\n",
        mesh.revision(),
        search.find(&mesh, GOAL, START, &Query::default())
    );
    log + &format!("{:?} {:?}", polygons(&mesh), baker.run(&mut 8).map(|mesh| mesh.revision()))
}

#[test]
fn a_loaded_world_goes_on_as_if_it_had_not_been_saved() {
    let expected = play(world());
    assert!(expected.contains("OutOfBudget") && expected.matches("Found").count() > 100);
    for loaded in round_trips(&world()) {
        assert_eq!(play(loaded), expected);
    }
}

/// Loading connects every tile afresh, so this also checks the shortcuts that edits take.
#[test]
fn an_edited_mesh_searches_exactly_as_its_save_does() {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(4);
    let mut mesh = NavMesh::bake(
        &random_level(4, [0.0; 3]),
        &Settings { max_drop: 3.0, tile_size: 64, ..Settings::default() },
    )
    .unwrap();
    for round in 0..30 {
        let id = mesh.add_volume(random_shape(rng, [0.0; 3]), [BLOCKED, 1][round % 2]).unwrap();
        match round % 5 {
            0 => mesh.remove_volume(id).unwrap(),
            1 => mesh.move_volume(id, random_shape(rng, [0.0; 3])).unwrap(),
            2 => {
                let tiles =
                    [[0, 1], [1, round as i32 % 3]].map(|tile| mesh.remove_tile(tile).unwrap());
                tiles.into_iter().try_for_each(|tile| mesh.insert_tile(tile)).unwrap();
            }
            _ => {}
        }
        let loaded: NavMesh = postcard::from_bytes(&postcard::to_stdvec(&mesh).unwrap()).unwrap();
        assert_eq!(polygons(&loaded), polygons(&mesh));
        for pair in random_positions(&mesh, rng, 20).chunks(2) {
            let [ours, theirs] = [&mesh, &loaded].map(|mesh| {
                let mut search = Search::new();
                let outcome = format!(
                    "{:?}",
                    search.find(mesh, pair[0].point(), pair[1].point(), &ANY.excluding(1).into())
                );
                (outcome, Vec::from_iter(search.visited(mesh)))
            });
            assert_eq!(ours, theirs);
        }
    }
}

#[test]
fn version_1_opens() {
    let json = serde_json::from_str(include_str!("../fixtures/world-v1.json")).unwrap();
    let binary = postcard::from_bytes(include_bytes!("../fixtures/world-v1.postcard")).unwrap();
    for World { mut mesh, mut search, position, tile, mut baker } in [json, binary] {
        let path = search.run(&mesh, &mut unlimited()).found().unwrap();
        assert!((path.cost - 9.3).abs() < 0.1 && mesh.path_holds(path, &ANY), "{path:?}");
        assert_eq!(
            (mesh.refresh(position, &ANY).unwrap().point(), mesh.volumes().count()),
            (START.into(), 2)
        );
        assert!(mesh.insert_tile(tile).is_ok() && baker.run(&mut unlimited()).is_some());
    }
}

#[test]
fn a_damaged_save_is_refused_or_works() {
    let bytes = postcard::to_stdvec(&world()).unwrap();
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    let mut refused = 0;
    let trials = std::env::var("NAVMESH_SEEDS").map_or(8, |count| count.parse().unwrap()) * 60;
    for _ in 0..trials {
        let mut damaged = bytes.clone();
        for _ in 0..rng.random_range(1..4) {
            damaged[rng.random_range(0..bytes.len())] = rng.random();
        }
        match postcard::from_bytes(&damaged) {
            Ok(world) => drop(play(world)),
            Err(_) => refused += 1,
        }
    }
    assert!((trials / 10..trials).contains(&refused));
}
