//! Saving, determinism, allocation and bad input, across the whole crate.

use ai_tactics::influence::{InfluenceMap, Settings, Source, Spread};
use ai_tactics::perception::{Agent, Id, Perception, Senses, Stimulus};
use ai_tactics::query::{Context, Outcome, Query, Search};
use ai_tactics::{
    Claims, Distances, Error, FieldOfView, Fog, Grid, OccupancyMap, Places, VisibilityPolygon,
};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::queries::SNIPER;
use crate::rng;

/// One of everything that can be saved.
#[derive(Clone, Serialize, Deserialize)]
struct Game {
    tick: u16,
    grid: Grid,
    places: Places<2>,
    perception: Perception<2>,
    fog: Fog,
    threat: InfluenceMap,
    occupancy: OccupancyMap,
    claims: Claims<2>,
    query: Query,
    search: Search<2>,
}

impl Game {
    fn new() -> Self {
        let grid = Grid::from_fn(12, 9, |x, y| x != 6 || y % 4 == 0).unwrap();
        let mut places =
            Places::new((0..24).map(|n| grid.centre([n % 6 * 2 + 1, n / 6 * 2])), []).unwrap();
        places.connect_within(2.1, |a, b| grid.line_of_sight(a, b)).unwrap();
        places.set_edge_open(0, 1, false);
        let mut threat = InfluenceMap::new(&grid);
        threat.set_settings(Settings { momentum: 0.2, decay: 0.5 }).unwrap();
        let mut game = Self {
            tick: 0,
            perception: Perception::new(),
            fog: Fog::new(&grid),
            occupancy: OccupancyMap::new(&places, Default::default()).unwrap(),
            claims: Claims::new(),
            query: Query::cover(3.0, 0.0).unwrap(),
            search: Search::new(),
            grid,
            places,
            threat,
        };
        for n in 0..6 {
            game.spawn(n % 2);
        }
        game
    }

    fn spawn(&mut self, team: u8) {
        let senses = Senses {
            range: 7.0,
            share_range: 5.0,
            calm_time: 1.0,
            memory_time: 1.5,
            ..Senses::default()
        };
        let agent =
            Agent::new([1.0; 2], team).with_senses(senses).with_samples([[0.0, 0.2], [0.0, -0.2]]);
        self.perception.add(agent).unwrap();
    }

    /// Errors are ignored, because a damaged save can have parts that do not fit each other.
    fn step(&mut self, has_deaths: bool) {
        let Self { tick, grid, places, perception, fog, threat, occupancy, claims, query, search } =
            self;
        *tick = (*tick + 1) % 120;
        let line_of_sight = |a, b| grid.line_of_sight(a, b);
        let mut ids = [Id::from_bits(0); 6];
        for (slot, (id, _)) in ids.iter_mut().zip(perception.agents()) {
            *slot = id;
        }
        let position = |id: Id| {
            let phase = f32::from(*tick) * std::f32::consts::TAU / 120.0 + id.index() as f32;
            [6.0 + 5.5 * libm::cosf(phase), 4.5 + 4.0 * libm::sinf(2.0 * phase)]
        };
        for id in ids {
            _ = perception.set_position(id, position(id));
            _ = perception.set_facing(id, position(id).map(|coordinate| 5.0 - coordinate));
        }
        perception.step(0.1, &mut 9, line_of_sight);
        let agent = ids[usize::from(*tick / 4 % 6)];
        _ = perception.emit(Stimulus {
            source: (*tick % 3 > 0).then_some(agent),
            ..Stimulus::noise(position(agent), 3.0)
        });
        fog.clear_visible();
        fog.reveal(grid, position(ids[0]), 3.0);
        let spread = |id: Id| [Spread::LineOfSight, Spread::AroundWalls][id.index() % 2];
        _ = threat.update(
            grid,
            ids.map(|id| Source::new(position(id), 3.0).with_spread(spread(id))),
            0.1,
        );
        if occupancy.is_empty() {
            _ = occupancy.reset(places, position(ids[1]));
        }
        occupancy.track(places, perception, 0, ids[1], 0.1);
        occupancy.clear_where(places, position(ids[0]), 2.0, |_| true);
        occupancy.claim_best(places, position(ids[0]), claims, 99u64);
        let context = Context::new(position(agent)).target(position(ids[1])).places(grid);
        let mut context = context.line_of_sight(line_of_sight).claims(claims, agent);
        if search.resume(&mut context, &mut 11) != Outcome::OutOfBudget {
            search.start(query, &context);
        }
        if has_deaths && *tick % 20 == 0 {
            perception.remove(ids[3]);
            self.spawn(1);
        }
    }

    fn after(ticks: usize) -> Self {
        let mut game = Self::new();
        for _ in 0..ticks {
            game.step(true);
        }
        game
    }

    fn bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap()
    }
}

#[test]
fn a_save_or_a_clone_at_any_tick_changes_nothing() {
    let mut straight = Game::new();
    let mut saved = Game::new();
    for tick in 0..240 {
        saved = match tick % 3 {
            0 => serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
            1 => postcard::from_bytes(&saved.bytes()).unwrap(),
            _ => saved.clone(),
        };
        straight.step(true);
        saved.step(true);
        assert!(saved.bytes() == straight.bytes(), "tick {tick}");
    }
}

#[test]
fn version_1_saves_open_and_go_on_with_the_same_bits() {
    let json: Game = serde_json::from_str(include_str!("../fixtures/game-v1.json")).unwrap();
    let binary: Game =
        postcard::from_bytes(include_bytes!("../fixtures/game-v1.postcard")).unwrap();
    assert!(!json.occupancy.is_empty() && json.claims.iter().len() > 1);
    assert_eq!(json.search.outcome(), Outcome::OutOfBudget);
    for mut game in [json, binary] {
        for _ in 0..30 {
            game.step(true);
        }
        assert!(game.bytes() == Game::after(70).bytes());
    }
}

/// Changes one to three bytes.
fn damaged(rng: &mut rand_pcg::Pcg32, bytes: &[u8], replacements: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let index = rng.random_range(0..bytes.len());
        bytes[index] = replacements[rng.random_range(0..replacements.len())];
    }
    bytes
}

#[test]
fn a_damaged_save_is_refused_or_runs() {
    let rng = &mut rng(1);
    let bytes = Game::after(40).bytes();
    let mut opened = 0;
    for _ in 0..4000 {
        let bytes = damaged(rng, &bytes, &[0, 1, 2, 3, 7, 9, 0x40, 0x7f, 0x80, 0xff]);
        let Ok(mut game) = postcard::from_bytes::<Game>(&bytes) else { continue };
        for _ in 0..4 {
            game.step(true);
        }
        postcard::from_bytes::<Game>(&game.bytes()).unwrap();
        opened += 1;
    }
    assert!((400..3600).contains(&opened), "{opened}");
}

#[test]
fn a_damaged_query_file_is_refused_or_runs() {
    let rng = &mut rng(2);
    let mut opened = 0;
    for _ in 0..5000 {
        let text =
            String::from_utf8(damaged(rng, SNIPER.as_bytes(), b"0199e-.,:()[]\" \n")).unwrap();
        match Query::from_ron("damaged.ron", &text) {
            Ok(query) => {
                let context = Context::new([0.0; 2]).target([1.0; 2]).line_of_sight(|_, _| true);
                let mut context = context.values(|_, _| Some(0.0));
                assert_eq!(
                    Search::new().run(&query, &mut context),
                    query.explain(&mut context).outcome
                );
                opened += 1;
            }
            Err(error) => assert!(error.line <= text.lines().count() + 1, "{error}"),
        }
    }
    assert!(opened > 100, "{opened}");
    assert!(Query::from_ron("deep.ron", &"(".repeat(100_000)).is_err());
    assert!(Query::from_ron("long.ron", &" ".repeat(2 << 20)).unwrap_err().cause.contains("over"));
}

#[test]
fn warm_ticks_allocate_nothing() {
    fn is_component<T: Clone + Send + Sync + 'static>(_: &T) {}

    let mut game = Game::new();
    let walls = game.grid.outline();
    let mut cone = VisibilityPolygon::new();
    let mut lap = || {
        for _ in 0..360 {
            game.step(false);
            cone.compute([3.0, 3.0], [1.0, 0.0], 2.0, 9.0, walls.iter().copied());
        }
    };
    lap();
    assert_eq!(allocation_counter::measure(lap).count_total, 0);
    is_component(&(game, cone));
}

#[test]
fn bad_input_is_refused_by_name() {
    let grid = Grid::new(4, 4).unwrap();
    let mut world = Perception::new();
    let agent = Agent::new([0.0; 2], 0);
    let errors: [(Option<Error>, &str); 10] = [
        (Grid::new(0, 4).err(), "a grid needs at least one cell"),
        (Grid::new(4, usize::MAX).err(), "there can be at most 8192 cells along a side of a grid"),
        (world.add(Agent::new([f32::NAN; 2], 0)).err(), "an agent's position must be"),
        (world.add(Agent::new([0.0; 2], 32)).err(), "there can be at most 32 teams"),
        (world.add(agent.clone().facing([0.0; 2])).err(), "an agent's facing has no length"),
        (world.add(agent.with_samples([[0.0; 2]; 9])).err(), "there can be at most 8 samples"),
        (world.emit(Stimulus::noise([0.0; 2], -1.0)).err(), "a stimulus's radius must be"),
        (Places::new([[0.0; 2]], [[0, 1]]).err(), "there is no place 1"),
        (
            InfluenceMap::new(&grid).stamp(&grid, Source::new([0.0; 2], 0.0)).err(),
            "a source's radius must be",
        ),
        (Claims::new().claim(0u64, [f32::INFINITY; 2], 1.0).err(), "a claim's position must be"),
    ];
    for (error, start) in errors {
        let message = error.unwrap().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn extreme_numbers_leave_a_state_that_can_be_saved() {
    let numbers = [
        f32::NAN,
        f32::INFINITY,
        f32::MIN,
        -1e9,
        -1.0,
        -0.0,
        1e-40,
        1e-6,
        0.5,
        3.0,
        9.0,
        1e9,
        f32::MAX,
    ];
    let rng = &mut rng(3);
    let mut game = Game::after(10);
    let mut fov = FieldOfView::new();
    let mut cone = VisibilityPolygon::new();
    for round in 0..3000 {
        let [x, y, a, b] = [(); 4].map(|()| numbers[rng.random_range(0..numbers.len())]);
        let Game {
            grid, places, perception, fog, threat, occupancy, claims, query, search, ..
        } = &mut game;
        let id = Id::from_bits(rng.random_range(0..7));
        _ = perception.set_position(id, [x, y]);
        _ = perception.set_facing(id, [a, b]);
        _ = perception.modify(id, |agent| {
            agent.senses = Some(Senses { range: a, share_range: b, ..Senses::default() })
        });
        _ = perception.emit(Stimulus::noise([x, y], a));
        perception.step_with_paths(b, &mut 5, |_, _| true, |_, _, _| Some(a));
        perception.dismiss_leads(id, a);
        grid.line_of_sight([x, y], [a, b]);
        fov.compute(grid, [x as i32, y as i32], a as u32);
        fov.restrict_to_cone([x as i32, y as i32], [a, b], b);
        fog.reveal(grid, [x, y], a);
        fog.reveal_circle([x, y], a);
        cone.compute([x, y], [1.0, b], b, a, [[[a, b], [x, 1.0]], [[0.0, 4.0], [4.0, 0.0]]]);
        assert!(cone.outline().iter().all(|point| point.x.is_finite() && point.y.is_finite()));
        let spread = [Spread::LineOfSight, Spread::AroundWalls, Spread::ThroughWalls][round % 3];
        _ = threat.update(grid, [Source::new([x, y], a).with_strength(b).with_spread(spread)], x);
        threat.highest(grid, [x, y], a);
        threat.apply(|value| value * a);
        Distances::new().between(places, [x, y], [a, b], a);
        _ = occupancy.reset(places, [x, y]);
        occupancy.spread(places, a.min(2.0));
        occupancy.clear_where(places, [a, b], x, |_| true);
        occupancy.claim_best(places, [y, a], claims, 1u64);
        let context = Context::new([x, y]).target([a, b]).places(grid).line_of_sight(|_, _| false);
        search.run(query, &mut context.path_cost(|_, _| Some(b)).claims(claims, 2u64));
        if round % 10 == 0 {
            let text = serde_json::to_string(&game).unwrap();
            serde_json::from_str::<Game>(&text).unwrap();
        }
    }
}
