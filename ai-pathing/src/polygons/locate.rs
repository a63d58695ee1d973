//! Finding the triangles that a spot is in.

use super::exact::{Spot, side};
use super::mesh::Mesh;

/// Square buckets, about as many as there are triangles, each listing those that touch it.
#[derive(Clone, Debug, Default)]
pub(super) struct Buckets {
    low: [i64; 2],
    /// A bucket is `1 << shift` wide.
    shift: u32,
    size: [i64; 2],
    /// Where each bucket's list begins in `triangles`, and lastly where they all end.
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl Buckets {
    pub fn new(mesh: &Mesh) -> Self {
        let along = |axis: usize| mesh.edges.iter().map(move |edge| i64::from(edge.from[axis]));
        let low = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let size_at = |shift: u32| {
            [0, 1].map(|axis| ((along(axis).max().unwrap_or(0) - low[axis]) >> shift) + 1)
        };
        let extent = size_at(0);
        let shift = (0..31)
            .find(|shift| {
                ((extent[0] >> shift) + 1) * ((extent[1] >> shift) + 1)
                    <= 2 * mesh.regions.len() as i64
            })
            .unwrap_or(31);
        let size = size_at(shift);

        let mut pairs = Vec::new();
        for triangle in 0..mesh.regions.len() as u32 {
            let corners = mesh.triangle(triangle);
            let span = |axis: usize| {
                let [a, b, c] =
                    corners.map(|corner| (i64::from(corner[axis]) - low[axis]) >> shift);
                a.min(b).min(c)..=a.max(b).max(c)
            };
            for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
                // The bucket is missed if even its corner farthest to an edge's left is on the right.
                let touches = |edge: usize| {
                    let (a, b) = (corners[edge], corners[(edge + 1) % 3]);
                    let farthest = [
                        low[0] + ((x + i64::from(b[1] < a[1])) << shift),
                        low[1] + ((y + i64::from(b[0] > a[0])) << shift),
                    ];
                    side(a, b, farthest.map(|x| x.min(1 << 30) as i32)) >= 0
                };
                pairs.extend((0..3).all(touches).then_some(((y * size[0] + x) as u32, triangle)));
            }
        }
        pairs.sort_unstable();
        let starts = (0..=(size[0] * size[1]) as u32)
            .map(|bucket| pairs.partition_point(|pair| pair.0 < bucket) as u32)
            .collect();
        Self { low, shift, size, starts, triangles: pairs.into_iter().map(|pair| pair.1).collect() }
    }

    /// The triangles that cover a spot: none if it is not free, and several if it is on their edges.
    #[inline]
    pub fn locate<'a>(&'a self, mesh: &'a Mesh, spot: Spot) -> impl Iterator<Item = u32> + 'a {
        self.listed(spot).iter().copied().filter(move |&triangle| mesh.covers(triangle, spot))
    }

    /// The triangles that touch a spot's bucket.
    #[inline]
    pub fn listed(&self, spot: Spot) -> &[u32] {
        let [x, y] = [0, 1].map(|axis| (i64::from(spot[axis]) - self.low[axis]) >> self.shift);
        let inside = (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y);
        let bucket = (y * self.size[0] + x) as usize;
        if inside {
            &self.triangles[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
        } else {
            &[]
        }
    }
}
