//! Paths on navigation meshes of 3D levels, against the verdicts and lengths of Recast and Detour.

use std::collections::BTreeMap;
use std::path::Path;

use ai_navmesh::{Outcome, Point, Query, Search};
use anyhow::{Result, bail, ensure};
use benches::levels::{LEVELS, Level};

pub fn paths(data: &Path) -> Result<usize> {
    crate::each(&LEVELS, |name| {
        let level = Level::load(data, name)?;
        let mesh = level.bake()?;
        let triangles = Triangles::of(&level);
        // Above any step that the agent can climb, and below its head.
        let lift = 0.5 * (level.agent.climb + level.agent.height);
        let query = Query::default();
        let mut search = Search::new();
        let mut our_total = 0.0;
        let mut detour_total = 0.0;
        for pair in &level.pairs {
            let (path, lengths) =
                match (search.find(&mesh, pair.start, pair.goal, &query), pair.lengths) {
                    (Outcome::Found(path), Some(lengths)) => (path, lengths),
                    (Outcome::Unreachable, None) => continue,
                    (outcome, _) => bail!("{name}: {outcome}, for {pair:?}"),
                };
            let legs = path.points.windows(2);
            let length: f64 =
                legs.clone().map(|leg| f64::from((leg[1] - leg[0]).xz().norm())).sum();
            let allowed = 0.95 * lengths.least - 0.5..=1.05 * lengths.most + 0.5;
            ensure!(allowed.contains(&length), "{name}: the length is {length}, for {pair:?}");
            let is_sound =
                (length - path.cost).abs() < 0.02 && mesh.path_holds(path, &query.filter);
            ensure!(is_sound, "{name}: the path for {pair:?} is not what it claims: {path:?}");
            for leg in legs {
                let [from, to] =
                    [leg[0], leg[1]].map(|point| Point::new(point.x, point.y + lift, point.z));
                ensure!(!triangles.block(from, to), "{name}: {leg:?} passes through the level");
            }
            our_total += length;
            detour_total += lengths.detour;
        }
        let ratio = our_total / detour_total;
        ensure!(ratio <= 1.0, "{name}: our paths are {ratio} times as long as Detour's");
        Ok(level.pairs.len())
    })
}

/// A level's triangles, listed in the squares that their bounds touch.
struct Triangles(BTreeMap<[i32; 2], Vec<[[f64; 3]; 3]>>);

/// The side of a square, in metres.
const SQUARE: f32 = 2.0;

/// The squares that the bounds of some points touch.
fn squares(points: &[[f32; 3]]) -> impl Iterator<Item = [i32; 2]> + use<> {
    let [xs, zs] = [0, 2].map(|axis| {
        let cells = points.iter().map(|point| (point[axis] / SQUARE).floor() as i32);
        cells.clone().fold(i32::MAX, i32::min)..=cells.fold(i32::MIN, i32::max)
    });
    xs.flat_map(move |x| zs.clone().map(move |z| [x, z]))
}

impl Triangles {
    fn of(level: &Level) -> Self {
        let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for triangle in &level.triangles {
            let corners = triangle.map(|index| level.vertices[index as usize]);
            for square in squares(&corners) {
                lists.entry(square).or_default().push(corners.map(|corner| corner.map(f64::from)));
            }
        }
        Self(lists)
    }

    /// Whether a segment passes through any triangle.
    fn block(&self, from: Point, to: Point) -> bool {
        let pieces = ((to - from).norm() / SQUARE).ceil().max(1.0);
        let at = |piece: u32| (from + (to - from) * (piece as f32 / pieces)).into();
        let mut touched = Vec::from_iter(
            (0..pieces as u32).flat_map(|piece| squares(&[at(piece), at(piece + 1)])),
        );
        touched.sort_unstable();
        touched.dedup();
        let [p, q] = [from, to].map(|point| [point.x, point.y, point.z].map(f64::from));
        touched.iter().filter_map(|square| self.0.get(square)).flatten().any(|&[a, b, c]| {
            if volume(a, b, c, p) * volume(a, b, c, q) >= 0.0 {
                return false;
            }
            let sides = [volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)];
            sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
        })
    }
}

/// Six times the signed volume of a tetrahedron.
fn volume(a: [f64; 3], b: [f64; 3], c: [f64; 3], d: [f64; 3]) -> f64 {
    let from_a = |point: [f64; 3]| [point[0] - a[0], point[1] - a[1], point[2] - a[2]];
    let [u, v, w] = [from_a(b), from_a(c), from_a(d)];
    u[0] * (v[1] * w[2] - v[2] * w[1])
        + u[1] * (v[2] * w[0] - v[0] * w[2])
        + u[2] * (v[0] * w[1] - v[1] * w[0])
}
