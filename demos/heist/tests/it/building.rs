//! The generator, the ray casts and the mesh.

use ai_navmesh::{Filter, Query, Search};
use heist::sim::building::{Block, Building, Material, PASSAGE, Voxels};
use heist::sim::{Level, Point};
use rand::{RngExt, SeedableRng};

use crate::trials;

#[test]
fn every_building_has_its_features_and_grows_with_the_guards() {
    for seed in 0..200 {
        let building = Building::generate(seed, 9);
        let ladders = building.shortcuts.iter().filter(|it| it.is_ladder).count();
        let counts = [
            building.treasures.len(),
            building.flights.len(),
            ladders,
            building.shortcuts.len(),
            building.stations.len(),
        ];
        assert_eq!(counts, [3, 4, 2, 3, 9], "seed {seed}");
        assert!(
            building.patrols.iter().all(|patrol| (patrol[0] - building.entrance).norm() > 10.0),
            "seed {seed}"
        );
    }
    let area = |guards| Building::generate(1, guards).size.iter().product::<f32>();
    assert!(area(90) > 9.0 * area(9));
}

/// The slab test of a segment against a box that is grown by `margin`.
fn crosses(block: &Block, from: Point, to: Point, margin: f32) -> bool {
    let low = [block.area.min[0], block.heights[0], block.area.min[1]];
    let high = [block.area.max[0], block.heights[1], block.area.max[1]];
    let mut span = [0.0f32, 1.0];
    for axis in 0..3 {
        let [a, b] = [low[axis] - margin, high[axis] + margin]
            .map(|side| (side - from[axis]) / (to[axis] - from[axis]));
        span = [span[0].max(a.min(b)), span[1].min(a.max(b))];
    }
    span[0] <= span[1]
}

#[test]
fn voxel_rays_agree_with_testing_every_box() {
    let building = Building::generate(5, 9);
    let voxels = Voxels::new(&building);
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    let mut clear = 0;
    for _ in 0..3000 {
        let from = Point::new(
            rng.random_range(1.0..48.0),
            rng.random_range(0.1..8.5),
            rng.random_range(1.0..18.0),
        );
        let to = from.map(|value| value + rng.random_range(-3.0..3.0));
        let to = Point::new(to.x.clamp(0.6, 49.0), to.y.clamp(0.1, 8.6), to.z.clamp(0.6, 18.9));
        // Floors end in the middle of a wall, which is half a voxel short.
        let is_hit = |margin| {
            building.blocks.iter().any(|block| {
                block.material != Material::Railing && crosses(block, from, to, margin)
            })
        };
        if voxels.is_clear(from, to) {
            clear += 1;
            assert!(!is_hit(-0.001), "{from} to {to}");
        } else {
            assert!(is_hit(0.001), "{from} to {to}");
        }
    }
    assert!((500..2500).contains(&clear), "{clear}");
}

#[test]
fn only_small_agents_use_narrow_passages_and_drops_lead_only_down() {
    let level = Level::new(1, 9).unwrap();
    let mesh = level.bake().unwrap();
    let distance = |size, from: Point, to: Point| {
        Search::new().distance(&mesh, from, to, &Query::from(Filter::for_agent(size))).unwrap()
    };
    let passages: Vec<_> =
        level.building.arches.iter().filter(|arch| arch.area.size().contains(&PASSAGE)).collect();
    assert!(!passages.is_empty());
    for passage in passages {
        let [from, to] = [-1.0, 1.0].map(|side| passage.centre() + passage.normal() * side);
        assert!(distance(0, from, to) < 2.1 && distance(1, from, to) > 4.0);
    }
    let drop = level.building.shortcuts.iter().find(|it| !it.is_ladder).unwrap();
    assert!(distance(0, drop.top, drop.bottom) < 5.0 && distance(0, drop.bottom, drop.top) > 10.0);
}

#[test]
fn treasures_can_be_fetched_and_guards_keep_moving() {
    for seed in 1..=3 {
        assert_eq!(
            trials::movement_faults(seed).unwrap(),
            trials::Faults::default(),
            "seed {seed}"
        );
    }
}
