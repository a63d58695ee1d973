//! A new map for each seed.

use std::f32::consts::PI;

use ai_steering::Point;
use ai_steering::vector::at_angle;
use rand::{Rng, RngExt};

use super::land::to_edge;
use super::{HALF_SIZE, Kind, Land, Site};

/// Each kind, how many there are, and their least and greatest diameter.
const NATURE: [(Kind, usize, [f32; 2]); 4] = [
    (Kind::Swamp, 10, [220.0, 300.0]),
    (Kind::Crystals, 7, [130.0, 160.0]),
    (Kind::Rock, 15, [180.0, 335.0]),
    (Kind::Grove, 5, [190.0, 245.0]),
];
/// The gap between any two of them.
const GAP: f32 = 110.0;
/// The radius of the clearing in the middle.
const CLEARING: f32 = 280.0;
/// The first swamp and crystal field lie within these corners, so that every start is fair and
/// both are in view.
const HOMES: [[[f32; 2]; 2]; 2] =
    [[[330.0, -220.0], [480.0, 180.0]], [[-480.0, -110.0], [-350.0, 90.0]]];

/// Scatters nature round a clearing with one silo in it.
pub(super) fn land(rng: &mut impl Rng) -> Land {
    let mut sites: Vec<Site> = Vec::new();
    let homes = NATURE.into_iter().zip(HOMES);
    let anywhere = [HALF_SIZE.map(|half| -half), HALF_SIZE];
    let others = NATURE.into_iter().enumerate().flat_map(|(at, nature)| {
        std::iter::repeat_n((nature, anywhere), nature.1 - usize::from(at < HOMES.len()))
    });
    for ((kind, _, [least, most]), [low, high]) in homes.chain(others) {
        let radius = rng.random_range(least..=most) / 2.0;
        let mut place = || Point::from([0, 1].map(|axis| rng.random_range(low[axis]..high[axis])));
        let has_room = |&centre: &Point| {
            centre.coords.norm() > CLEARING + radius
                && to_edge(centre) > radius + GAP
                && !sites.iter().any(|site| site.covers(centre, radius + GAP))
        };
        // Should the map ever have no place left, it goes without.
        let centre = (0..100_000).map(|_| place()).find(has_room);
        sites.extend(centre.map(|centre| Site { kind, centre, radius, workers: 0 }));
    }
    let radius = Kind::Silo.building_radius().unwrap_or_default();
    sites.push(Site { kind: Kind::Silo, centre: Point::from([0.0, -80.0]), radius, workers: 0 });
    Land { sites }
}

/// Points that wind out from `centre` as a sunflower's seeds do, at least `spacing` apart.
pub fn spiral(centre: Point, spacing: f32) -> impl Iterator<Item = Point> {
    let golden_angle = PI * (3.0 - 5.0f32.sqrt());
    (0..20_000u16).map(f32::from).map(move |n| {
        let distance = if n == 0.0 { 0.0 } else { spacing * (0.4 * n + 0.6).sqrt() };
        centre + at_angle(n * golden_angle) * distance
    })
}
