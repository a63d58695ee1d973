//! Position queries, their files, and claims.

use ai_tactics::perception::{Agent, Perception, Senses};
use ai_tactics::query::{
    Anchor, Context, Definition, Generator, Measure, Outcome, Pick, Query, Rejection, Search, Test,
};
use ai_tactics::{Claims, Distances, Grid, OccupancyMap, Places, Point};
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::{open_point, rng, rubble};

pub const SNIPER: &str = r#"// Keep a clear shot.
Query(
    generator: Ring(around: Target, radius: 12, count: 24),
    tests: [
        Require(LineOfSight(from: Target, height: 1.6)),
        AtMost(Influence("threat"), 0.5),
        Score(measure: PathCost(Agent), worst: 40, best: 0, weight: 2),
    ],
    pick: RandomOfBest(3),
    claim_radius: 2,
)
"#;

fn query(text: &str) -> Query {
    Query::from_ron("test.ron", text).unwrap()
}

fn random_query(rng: &mut Pcg32) -> Query {
    let anchors = [Anchor::Agent, Anchor::Target, Anchor::Threats, Anchor::Named("leader".into())];
    let anchor = |rng: &mut Pcg32| anchors[rng.random_range(0..4)].clone();
    let around = anchor(rng);
    let generator = match rng.random_range(0..4) {
        0 => Generator::Grid { around, radius: 5.0, spacing: 1.3 },
        1 => Generator::Ring { around, radius: 6.0, count: 20 },
        2 => Generator::Cone {
            from: around,
            toward: Anchor::Target,
            angle: 1.5,
            radius: 8.0,
            spacing: 1.5,
        },
        _ => Generator::Points { around, radius: 4.0 },
    };
    let tests = (0..rng.random_range(0..6)).map(|_| {
        let (measure, scale) = match rng.random_range(0..7) {
            0 => (Measure::Distance(anchor(rng)), 20.0),
            1 => (Measure::Angle { at: anchor(rng), from: anchor(rng) }, 3.0),
            2 => (Measure::Facing(Anchor::Target), 3.0),
            3 => (Measure::Influence("x".into()), 20.0),
            4 => (Measure::LineOfSight { from: anchor(rng), height: 0.0 }, 1.0),
            5 => (Measure::Custom("x".into()), 20.0),
            _ => (Measure::PathCost(anchor(rng)), 20.0),
        };
        let [a, b, weight] = [scale, scale, 2.0].map(|most| rng.random_range(0.0f32..most));
        match rng.random_range(0..10) {
            0 => Test::Require(measure),
            1 => Test::Reject(measure),
            2 => Test::AtLeast(measure, a),
            3 => Test::AtMost(measure, a),
            4 => Test::Between(measure, a.min(b), a.max(b)),
            5 | 6 => Test::Prefer { measure, ideal: a, tolerance: b + 0.1, weight },
            _ => Test::Score { measure, worst: a, best: b, weight },
        }
    });
    let tests = tests.collect();
    let pick = if rng.random_bool(0.5) { Pick::Best } else { Pick::RandomOfBest(4) };
    Query::new(Definition { generator, tests, pick, claim_radius: 1.0 }).unwrap()
}

#[test]
fn a_sliced_and_saved_search_equals_testing_every_candidate() {
    let rng = &mut rng(1);
    let grid = rubble(rng, 20, 20, 0.15);
    let mut distances = Distances::new();
    let mut found = 0;
    for case in 0..300 {
        let query = random_query(rng);
        assert_eq!(Query::from_ron("written.ron", &query.to_ron()).unwrap(), query);
        let [agent, target, threat, leader] = [(); 4].map(|()| Point::from(open_point(rng, &grid)));
        let threats = [threat];
        let named = [("leader", leader)];
        let mut claims = Claims::new();
        claims.claim(9u64, agent, 3.0).unwrap();
        let mut context = Context::new(agent)
            .target(target)
            .threats(&threats)
            .named(&named)
            .places(&grid)
            .seed(case)
            .claims(&mut claims, 1u64)
            .line_of_sight(|a, b| grid.line_of_sight(a, b))
            .path_cost(|a, b| distances.between(&grid, a, b, 25.0))
            .values(|_, point| Some(point.x));
        let expected = query.explain(&mut context).outcome;
        let mut search = Search::new();
        assert_eq!(search.run(&query, &mut context), expected, "{}", query.to_ron());
        search.start(&query, &context);
        while search.resume(&mut context, &mut 7) == Outcome::OutOfBudget {
            search = postcard::from_bytes(&postcard::to_stdvec(&search).unwrap()).unwrap();
        }
        assert_eq!(search.outcome(), expected);
        found += usize::from(expected.found().is_some());
    }
    assert!((120..280).contains(&found), "{found}");
}

#[test]
fn cover_is_hidden_reachable_and_needs_few_path_searches() {
    // The nearest hidden cells are inside a sealed hut.
    let is_hut_wall = |x: usize, y: usize| x.abs_diff(12).max(y.abs_diff(15)) == 2;
    let grid = Grid::from_fn(30, 30, |x, y| !is_hut_wall(x, y)).unwrap();
    let mut distances = Distances::new();
    let mut searches = 0;
    let context = Context::new([15.5, 15.5]).target([25.5, 15.5]).places(&grid);
    let mut context = context.line_of_sight(|a, b| grid.line_of_sight(a, b)).path_cost(|a, b| {
        searches += 1;
        distances.between(&grid, a, b, 40.0)
    });
    let spot = Search::new().run(&Query::cover(8.0, 0.0).unwrap(), &mut context).found().unwrap();
    assert!(!grid.line_of_sight([25.5, 15.5], spot.position));
    assert!(distances.between(&grid, [15.5, 15.5], spot.position, 8.0).is_some());
    assert!(searches < 30, "{searches}");
}

#[test]
fn in_3d_low_cover_hides_a_crouching_agent_and_a_flank_is_at_the_side() {
    let floor =
        Places::new((0..441).map(|n| [(n % 21) as f32 - 10.0, 0.0, (n / 21) as f32 - 10.0]), [])
            .unwrap();
    // A wall 1.2 high in the plane x = 4.5.
    let over_wall = |a: Point<3>, b: Point<3>| {
        (a.x < 4.5) == (b.x < 4.5) || a.y + (b.y - a.y) * (4.5 - a.x) / (b.x - a.x) > 1.2
    };
    let run = |query: Query| {
        let context = Context::new([3.0, 0.0, 0.0]).target([0.0; 3]).eye_height(1.6).places(&floor);
        Search::new().run(&query, &mut context.line_of_sight(over_wall))
    };
    assert_eq!(
        run(Query::cover(6.0, 0.8).unwrap()).found().unwrap().position,
        [5.0, 0.0, 0.0].into()
    );
    assert_eq!(run(Query::cover(6.0, 1.7).unwrap()), Outcome::NotFound(Rejection::Test(0)));
    let flank = run(Query::flank(6.0, 1.5).unwrap()).found().unwrap().position;
    assert_eq!((flank.x, flank.z.abs()), (0.0, 3.0));
}

#[test]
fn the_search_query_looks_where_the_target_could_be_and_the_agent_cannot_see() {
    let grid = Grid::from_fn(20, 20, |x, y| x != 10 || y > 14).unwrap();
    let mut map = OccupancyMap::new(&grid, Default::default()).unwrap();
    map.reset(&grid, [10.5, 15.5]).unwrap();
    map.spread(&grid, 1.0);
    let occupancy = map.relative(&grid);
    let context = Context::new([2.5, 15.5]).target([10.5, 15.5]).places(&grid);
    let mut context = context
        .line_of_sight(|a, b| grid.line_of_sight(a, b))
        .values(|_, point| Some(occupancy(point)));
    let spot = Search::new().run(&Query::search(9.0, 0.0).unwrap(), &mut context).found().unwrap();
    assert_eq!(spot.position, [11.5, 14.5].into());
}

#[test]
fn generators_make_the_points_that_they_describe() {
    let points = |generator: &str| {
        let mut context = Context::new([1.0, 7.0, 1.0]).facing([0.0, 0.0, 1.0]);
        let rows = query(&format!("(generator: {generator})")).explain(&mut context).rows;
        rows.iter()
            .map(|row| <[f32; 3]>::from(row.position).map(|x| (10.0 * x).round() as i32))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        points("Ring(around: Agent, radius: 2, count: 4)"),
        [[30, 70, 10], [10, 70, 30], [-10, 70, 10], [10, 70, -10]]
    );
    assert_eq!(points("Grid(around: Agent, radius: 0.3, spacing: 0.1)").len(), 29);
    assert_eq!(
        points("Cone(from: Agent, toward: Agent, angle: 1.1, radius: 2, spacing: 1)"),
        [[10, 70, 20], [20, 70, 28], [10, 70, 30], [0, 70, 28]]
    );
}

#[test]
fn two_agents_never_claim_one_spot_and_a_dead_agents_claim_is_freed() {
    let mut world = Perception::new();
    let ids = [(); 4].map(|()| world.add(Agent::new([0.0; 2], 0)).unwrap());
    let posts = [[1.0, 0.0], [2.0, 0.0], [3.0, 0.0]].map(Point::from);
    let nearest = query(
        "(generator: Points(around: Agent, radius: 9), claim_radius: 0,
          tests: [Score(measure: PathCost(Agent), worst: 9, best: 0)], pick: RandomOfBest(2))",
    );
    let mut claims = Claims::new();
    let mut searches = ids.map(|_| Search::new());
    for search in &mut searches {
        search.start(&nearest, &Context::new([0.0; 2]).points(&posts));
    }
    // All four searches are in progress at the same time.
    for _ in 0..10 {
        for (search, id) in searches.iter_mut().zip(ids) {
            search.resume(&mut Context::new([0.0; 2]).claims(&mut claims, id), &mut 1);
        }
    }
    let mut taken: Vec<_> = claims.iter().map(|(_, position)| position.x as i32).collect();
    taken.sort_unstable();
    assert_eq!(
        (taken, searches[3].outcome()),
        (vec![1, 2, 3], Outcome::NotFound(Rejection::Claimed))
    );

    let freed = claims.get(ids[1]).unwrap();
    world.remove(ids[1]);
    claims.release_removed(&world);
    let outcome = searches[3]
        .run(&nearest, &mut Context::new([0.0; 2]).points(&posts).claims(&mut claims, ids[3]));
    assert_eq!(outcome.found().unwrap().position, freed);
}

#[test]
fn a_random_pick_is_spread_over_the_best() {
    let best_three = query(
        "(generator: Ring(around: Agent, radius: 5, count: 12), pick: RandomOfBest(3),
          tests: [Score(measure: Facing(Agent), worst: 3.2, best: 0)])",
    );
    let mut counts = std::collections::BTreeMap::new();
    for seed in 0..300 {
        let spot = Search::new()
            .run(&best_three, &mut Context::new([0.0; 2]).facing([1.0, 0.0]).seed(seed));
        *counts.entry(spot.found().unwrap().position.y as i32).or_insert(0) += 1;
    }
    assert!(
        counts.keys().eq(&[-2, 0, 2]) && counts.values().all(|&count| count > 70),
        "{counts:?}"
    );
}

#[test]
fn a_query_with_no_valid_candidate_says_which_filter_removed_them() {
    let sniper = query(SNIPER);
    let context =
        || Context::new([0.0; 2]).target([5.0, 0.0]).line_of_sight(|_, point| point.y > 3.0);
    let mut threatened = context().values(|_, point| Some(point.y));
    assert_eq!(Search::new().run(&sniper, &mut threatened), Outcome::NotFound(Rejection::Test(0)));
    assert_eq!(
        sniper.explain(&mut threatened).to_string(),
        "test 0 removed the last candidates\n24 candidates\n\
         test 0: Require(LineOfSight(from: Target, height: 1.6)) removed 13\n\
         test 1: AtMost(Influence(\"threat\"), 0.5) removed 11\n\
         test 2: Score(measure: PathCost(Agent), worst: 40.0, best: 0.0, weight: 2.0) removed 0"
    );
    assert_eq!(Search::new().run(&sniper, &mut context()), Outcome::Missing { test: Some(1) });
    assert_eq!(
        Search::new().run(&sniper, &mut Context::new([0.0; 2])),
        Outcome::Missing { test: None }
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for text in [
        SNIPER.replace('\n', "\r\n"),
        SNIPER.replace('\n', "\r"),
        format!("\u{feff}{SNIPER}"),
        SNIPER.replace(' ', "\t\n\n").replace("//", "/*").replace("shot.", "*/"),
    ] {
        assert_eq!(query(&text), query(SNIPER));
    }
    let senses = Senses { up: Some(ai_tactics::Up::Z), range: 3.5, ..Senses::default() };
    assert_eq!(Senses::from_ron("senses.ron", &senses.to_ron()), Ok(senses));
}

#[test]
fn a_mistake_gives_its_line_and_cause() {
    for (right, wrong, line, cause) in [
        ("Require", "Requires", 5, "Requires"),
        ("count: 24", "count: 0", 3, "at least one point"),
        ("count: 24", "count: 999999", 3, "at most 262144"),
        ("radius: 12", "radius: NaN", 3, "radius must be"),
        ("worst: 40", "worst: 0", 7, "different values"),
        ("weight: 2", "wieght: 2", 7, "wieght"),
        ("Best(3)", "Best(0)", 9, "pick must be"),
        ("claim_radius: 2", "claim_radius: -2", 10, "claim_radius must be"),
    ] {
        let error = Query::from_ron("sniper.ron", &SNIPER.replace(right, wrong)).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
    let error =
        Senses::from_ron("guard.ron", "(\n  peripheral_field_of_view: 3,\n  field_of_view: 90,\n)");
    assert_eq!(
        error.unwrap_err().to_string(),
        "guard.ron:3:3: field_of_view must be from 0 to 6.3, but is 90"
    );
}
