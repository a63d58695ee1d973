//! A new map for each seed.

use std::f32::consts::PI;

use ai_steering::{Point, Vector};
use rand::{Rng, RngExt};

use super::land::to_edge;
use super::{HALF_SIZE, Kind, Land, Site};

/// Each kind, how many there are, and their least and greatest diameter.
const NATURE: [(Kind, u32, [f32; 2]); 4] = [
    (Kind::Swamp, 10, [220.0, 300.0]),
    (Kind::Crystals, 7, [130.0, 160.0]),
    (Kind::Rock, 15, [180.0, 335.0]),
    (Kind::Grove, 5, [190.0, 245.0]),
];
/// The gap between any two of them.
const GAP: f32 = 110.0;
/// The radius of the clearing in the middle.
const CLEARING: f32 = 280.0;
/// The first swamp and crystal field touch this box round the middle, so that every start is fair
/// and both are in view.
const NEAR: [f32; 2] = [400.0, 260.0];

/// Scatters nature round a clearing with one silo in it.
pub(super) fn land(rng: &mut impl Rng) -> Land {
    let mut sites: Vec<Site> = Vec::new();
    for (kind, count, [least, most]) in NATURE {
        for number in 0..count {
            let radius = rng.random_range(least..=most) / 2.0;
            let near = number == 0 && matches!(kind, Kind::Swamp | Kind::Crystals);
            // Nature and its gaps cover under half of the map, so a place is soon found.
            for attempt in 0.. {
                let [x, y] =
                    if near && attempt < 200 { NEAR.map(|x| x + radius / 2.0) } else { HALF_SIZE };
                let centre = Point::from([rng.random_range(-x..x), rng.random_range(-y..y)]);
                if centre.coords.norm() > CLEARING + radius
                    && to_edge(centre) > radius + GAP
                    && !sites.iter().any(|site| site.covers(centre, radius + GAP))
                {
                    sites.push(Site { kind, centre, radius, workers: 0 });
                    break;
                }
            }
        }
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
        centre + heading(n * golden_angle) * distance
    })
}

/// The unit vector at an angle.
pub(super) fn heading(angle: f32) -> Vector {
    Vector::from([libm::cosf(angle), libm::sinf(angle)])
}
