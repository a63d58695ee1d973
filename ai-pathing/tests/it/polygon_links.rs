//! Links in scenes, against Dijkstra's algorithm over walks in the same scene without links.

use ai_pathing::polygons::{MAX_LINKS, Obstacle, Point, Scene, SceneSettings, Search, Settings};
use ai_pathing::{Crossing, Error, Link, Outcome, unlimited};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::polygon_properties::{WORLD, cost, points, scene, shapes};
use crate::reloaded;

/// A few links, many that are a little cheaper than walking, or so many of any cost that
/// the heuristic has to approximate them. Each is enabled or not.
fn links() -> impl Strategy<Value = Vec<(Link<Point>, bool)>> {
    let link = (points(), points(), prop_oneof![Just(0f32), 0f32..3.0, 0f32..30.0], any::<bool>())
        .prop_map(|(from, to, cost, two_way)| Link { two_way, ..Link::one_way(from, to, cost) });
    let switched = (link, prop::bool::weighted(0.85)).boxed();
    let jump = (points(), points(), 0.5f32..1.0).prop_map(|(from, to, share)| {
        (Link::two_way(from, to, share * (Point::from(from) - Point::from(to)).norm()), true)
    });
    let jumps = (vec(jump, 40..60), vec(switched.clone(), 0..3)).prop_map(|(a, b)| [a, b].concat());
    prop_oneof![10 => vec(switched.clone(), 0..5), 1 => jumps, 1 => vec(switched, 60..80)]
}

/// The cheapest cost to any goal by walks in `plain` and by `links`.
fn cheapest(plain: &Scene, links: &[Link<Point>], start: [f32; 2], goals: &[[f32; 2]]) -> f64 {
    let reversed = links.iter().filter(|link| link.two_way);
    let reversed = reversed.map(|link| Link { from: link.to, to: link.from, ..*link });
    let mut unused: Vec<_> =
        links.iter().copied().chain(reversed).map(|link| (link, f64::INFINITY)).collect();
    let mut best = f64::INFINITY;
    let mut here = start;
    let mut spent = 0.0;
    loop {
        for &goal in goals {
            best = best.min(spent + cost(plain, here, goal));
        }
        for (link, at_exit) in &mut unused {
            *at_exit =
                at_exit.min(spent + cost(plain, here, link.from.into()) + f64::from(link.cost));
        }
        unused.sort_by(|a, b| b.1.total_cmp(&a.1));
        match unused.pop() {
            Some((link, at_exit)) if at_exit < best => (here, spent) = (link.to.into(), at_exit),
            _ => return best,
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn paths_take_links_when_that_is_cheapest(
        shapes in shapes(),
        links in links(),
        start in points(),
        goals in prop_oneof![4 => vec(points(), 1..3), 1 => vec(points(), 17..30)],
    ) {
        let plain = scene(&shapes, SceneSettings::default());
        let mut linked = plain.clone();
        for &(link, enabled) in &links {
            let id = linked.add_link(link).unwrap();
            linked.set_link_enabled(id, enabled).unwrap();
        }
        let linked = reloaded(&linked);
        let enabled: Vec<_> = links.iter().filter(|link| link.1).map(|link| link.0).collect();
        let expected = cheapest(&plain, &enabled, start, &goals);
        assert_eq!(goals.iter().any(|&goal| linked.reaches(start, goal)), expected.is_finite());

        let mut search = Search::new();
        search.begin_any(start, goals, Settings::default());
        let Some(path) = search.run(&linked, &mut unlimited()).found() else {
            assert!(expected.is_infinite());
            return Ok(());
        };
        assert!((path.cost - expected).abs() < 1e-5, "{path:?} is not {expected}");
        assert!(linked.can_follow(path) && linked.path_holds(path.points));
        let leg_cost = |(index, leg): (usize, &[Point])| {
            let crossing = path.links.iter().find(|crossing| crossing.leg == index);
            crossing.map_or((leg[1] - leg[0]).norm(), |it| linked.link(it.link).unwrap().cost)
        };
        let summed: f32 = path.points.windows(2).enumerate().map(leg_cost).sum();
        assert!((f64::from(summed) - path.cost).abs() < 1e-3);
    }
}

fn river() -> Scene {
    let river = Obstacle::rectangle([5.0, 0.0], [7.0, 12.0]);
    Scene::new(WORLD, [river], SceneSettings::default()).unwrap()
}

#[test]
fn a_link_closes_when_it_is_switched_off_built_on_or_too_near_a_wall() {
    let mut scene = river();
    let mut search = Search::new();
    let ferry = scene.add_link(Link::one_way([4.5, 3.0], [8.0, 3.0], 1.0)).unwrap();
    let path = scene.find_path([1.0, 3.0], [9.0, 3.0], &mut search).found().unwrap().to_owned();
    assert_eq!((path.cost, &path.links[..]), (5.5, &[Crossing { leg: 1, link: ferry }][..]));
    assert_eq!(scene.find_path([9.0, 3.0], [1.0, 3.0], &mut search), Outcome::Unreachable);
    let is_open = |scene: &Scene| {
        let answers = [
            scene.path_holds(&path.points),
            scene.can_follow(path.as_path()),
            scene.find_path([1.0, 3.0], [9.0, 3.0], &mut Search::new()).found().is_some(),
        ];
        assert_eq!(answers, [scene.reaches([1.0, 3.0], [9.0, 3.0]); 3]);
        answers[0]
    };
    let fingerprint = scene.fingerprint();

    scene.set_link_enabled(ferry, false).unwrap();
    assert!(
        !is_open(&scene) && !scene.is_link_enabled(ferry) && scene.fingerprint() != fingerprint
    );
    scene.set_link_enabled(ferry, true).unwrap();
    let hut = scene.add(Obstacle::circle([8.0, 3.0], 0.5)).unwrap();
    assert!(!is_open(&scene));
    scene.remove(hut).unwrap();
    assert!(is_open(&scene) && scene.fingerprint() == fingerprint);
    assert!(is_open(&scene.with_radius(0.4).unwrap()));
    assert!(!is_open(&scene.with_radius(0.6).unwrap()));

    let link = scene.remove_link(ferry).unwrap();
    assert_eq!(scene.remove_link(ferry), Err(Error::UnknownLink(ferry)));
    assert_ne!(scene.add_link(link).unwrap(), ferry);
    assert!(scene.path_holds(&path.points) && !scene.can_follow(path.as_path()));
}

#[test]
fn the_nearest_place_may_be_beyond_a_link() {
    let mut scene = river();
    scene.add_link(Link::one_way([4.0, 3.0], [8.0, 3.0], 1.0)).unwrap();
    let mut search = Search::new();
    let outcome =
        scene.find_path_with([1.0, 3.0], [6.5, 3.0], Settings { or_nearest: true }, &mut search);
    assert!(
        matches!(outcome, Outcome::Partial(path) if path.points.last() == Some(&Point::new(7.0, 3.0)))
    );
}

#[test]
fn bad_links_are_refused() {
    let mut scene = river();
    for cost in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(scene.add_link(Link::one_way([1.0, 1.0], [2.0, 2.0], cost)).is_err());
    }
    assert!(scene.add_link(Link::one_way([1.0, f32::NAN], [2.0, 2.0], 1.0)).is_err());
    assert_eq!(scene.links().count(), 0);

    scene.add_link(Link::one_way([1.0, 1.0], [9.0, 2.0], 1.5)).unwrap();
    let saved = serde_json::to_value(&scene).unwrap();
    for value in crate::promises::damaged(&saved) {
        if let Ok(scene) = serde_json::from_value::<Scene>(value) {
            let mut search = Search::new();
            let path = scene.find_path([1.0, 2.0], [9.0, 9.0], &mut search).found();
            assert!(path.is_none_or(|path| path.cost >= 0.0 && scene.can_follow(path)));
        }
    }
    let mut full = saved;
    let links = &mut full["V2"]["links"];
    let entry = |id: usize| {
        let mut entry = links["entries"][0].clone();
        entry["id"] = id.into();
        entry
    };
    links["entries"] = (0..MAX_LINKS).map(entry).collect();
    links["next_id"] = MAX_LINKS.into();
    let mut full: Scene = serde_json::from_value(full).unwrap();
    let error = full.add_link(Link::one_way([1.0, 1.0], [2.0, 2.0], 1.0)).unwrap_err();
    assert_eq!(error, Error::Limit { what: "links", limit: MAX_LINKS });
}
