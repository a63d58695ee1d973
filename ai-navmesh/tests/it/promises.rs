//! Determinism, budgets and allocation.

use std::hint::black_box;

use ai_navmesh::*;
use rand::SeedableRng;

use crate::levels::*;

fn settings() -> Settings {
    let agents = vec![Agent::default(), Agent { radius: 0.7, ..Agent::default() }];
    Settings { agents, max_drop: 3.0, max_jump: 1.0, tile_size: 64, ..Settings::default() }
}

/// The hash is the same with and without the `parallel` feature.
#[test]
fn a_bake_has_the_same_bits_at_once_and_in_steps() {
    let level = random_level(5, [0.0; 3]);
    let bytes = postcard::to_stdvec(&NavMesh::bake(&level, &settings()).unwrap()).unwrap();
    let mut baker = Baker::new(level, &settings()).unwrap();
    let mut runs = 1;
    let mesh = loop {
        if let Some(mesh) = baker.run(&mut 1) {
            break mesh;
        }
        baker = postcard::from_bytes(&postcard::to_stdvec(&baker).unwrap()).unwrap();
        runs += 1;
    };
    assert!(runs >= 9 && postcard::to_stdvec(&mesh).unwrap() == bytes);
    let hash = bytes
        .iter()
        .fold(0u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    assert_eq!(hash, 3_133_229_665_714_310_801);
}

#[test]
fn a_search_gives_the_same_path_on_any_budget_and_walkable_ones_meanwhile() {
    let mesh = NavMesh::bake(&random_level(5, [0.0; 3]), &settings()).unwrap();
    let query = Query { partial: true, ..ANY.with_cost(1, 2.0).unwrap().into() };
    let [mut whole, mut stepped] = [Search::new(), Search::new()];
    for pair in random_positions(&mesh, &mut rand_pcg::Pcg32::seed_from_u64(1), 20).chunks(2) {
        stepped.begin(pair[0].point(), pair[1].point(), &query);
        let mut runs = 1;
        while let Outcome::OutOfBudget(path) = stepped.run(&mesh, &mut 1) {
            assert!(mesh.path_holds(path, &query.filter), "{path:?}");
            runs += 1;
        }
        assert_eq!(
            stepped.run(&mesh, &mut 0),
            whole.find(&mesh, pair[0].point(), pair[1].point(), &query)
        );
        assert_eq!(runs, whole.explain().expanded);
    }
}

#[test]
fn queries_and_snapshots_allocate_nothing_once_warm() {
    fn is_shareable<T: Clone + Send + Sync + 'static>(_: &T) {}

    let mesh = NavMesh::bake(&random_level(5, [0.0; 3]), &settings()).unwrap();
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    let positions = random_positions(&mesh, &mut rng, 40);
    let mut search = Search::new();
    is_shareable(&(mesh.clone(), search.clone(), positions[0]));
    let mut walls = Vec::new();
    let mut work = || {
        for pair in positions.windows(2) {
            let [from, to] = [pair[0].point(), pair[1].point()];
            let path =
                search.find(&mesh, from, to, &Query { partial: true, ..Query::default() }).path();
            assert!(mesh.path_holds(path.unwrap(), &ANY));
            mesh.walls_near(pair[0], 3.0, &ANY, &mut walls);
            black_box((
                mesh.move_along(pair[0], to, &ANY),
                mesh.random_point(pair[0], 3.0, &ANY, &mut rng),
            ));
            black_box((mesh.is_reachable(pair[0], pair[1]), mesh.height(to, &ANY), mesh.clone()));
        }
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}
