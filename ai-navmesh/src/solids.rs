//! Finding closed solids in a triangle soup, and the points inside them.
//!
//! A voxeliser sees only surfaces, so the floor that runs on under a large crate looks like a room.
//! A connected set of triangles is closed if each edge is used equally often in both directions. A
//! point is inside if the winding number of the closed surfaces above it is positive.

use rustc_hash::FxHashMap;

use crate::geometry::Triangle;
use crate::hash::mix;

/// Disjoint sets of numbers (union-find). The smallest member represents each set.
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.0[member as usize];
            if parent == member {
                return member;
            }
            self.0[member as usize] = self.0[parent as usize];
            member = self.0[member as usize];
        }
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b) as usize] = a.min(b);
    }
}

/// For each vertex, the index of the first vertex at the same position.
pub(crate) fn weld(vertices: &[[f32; 3]]) -> Vec<u32> {
    let mut first_at = FxHashMap::with_capacity_and_hasher(vertices.len(), Default::default());
    let mut welded = Vec::with_capacity(vertices.len());
    for (index, vertex) in (0..).zip(vertices) {
        // Adding zero turns -0 into +0.
        welded.push(*first_at.entry(vertex.map(|value| (value + 0.0).to_bits())).or_insert(index));
    }
    welded
}

/// For each triangle, whether it belongs to a closed surface.
pub(crate) fn closed_triangles(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<bool> {
    let mut closed = vec![false; triangles.len()];
    // First by index, which keeps a crate apart from a floor that has a vertex at its corner. Then
    // by position, for meshes that repeat their vertices for each face.
    mark_closed(vertices.len(), triangles, &mut closed);
    if closed.contains(&false) {
        let welded = weld(vertices);
        if !(0..).zip(&welded).all(|(index, &first)| index == first) {
            let triangles = Vec::from_iter(triangles.iter().map(|t| t.map(|i| welded[i as usize])));
            mark_closed(vertices.len(), &triangles, &mut closed);
        }
    }
    closed
}

/// Marks the closed components among the triangles that are not marked yet.
fn mark_closed(vertices: usize, triangles: &[[u32; 3]], closed: &mut [bool]) {
    // An edge's hash changes sign with its direction, so the hashes of a closed component sum to
    // zero. Those of an open one do so with a chance of 2⁻⁶⁴.
    let edge_hash = |from: u32, to: u32| {
        let hash = mix(0, u64::from(from.min(to)) << 32 | u64::from(from.max(to)));
        hash.wrapping_mul((i64::from(from) - i64::from(to)).signum() as u64)
    };
    let mut components = DisjointSets::new(vertices);
    let mut sums = vec![0u64; vertices];
    for (&[a, b, c], _) in triangles.iter().zip(&*closed).filter(|(_, closed)| !**closed) {
        components.join(a, b);
        components.join(a, c);
        let sum = edge_hash(a, b).wrapping_add(edge_hash(b, c)).wrapping_add(edge_hash(c, a));
        sums[a as usize] = sums[a as usize].wrapping_add(sum);
    }
    for vertex in 0..vertices {
        let root = components.find(vertex as u32) as usize;
        if root != vertex {
            sums[root] = sums[root].wrapping_add(sums[vertex]);
        }
    }
    for (triangle, closed) in triangles.iter().zip(closed) {
        *closed |= sums[components.find(triangle[0]) as usize] == 0;
    }
}

/// Whether a point is inside a solid, given at least the closed triangles above it.
pub(crate) fn is_inside(closed: &[&Triangle], [x, y, z]: [f64; 3]) -> bool {
    // Both sides of a double-sided sheet are at one height. Counting undersides as this much lower
    // makes the ray enter such a sheet before it leaves, despite rounding.
    const UNDERSIDE_BIAS: f64 = 1e-3;

    let mut crossings: Vec<(f64, bool)> = Vec::new();
    for triangle in closed {
        let [a, b, c] = triangle.corners.map(|corner| corner.map(f64::from));
        let weight = |p: [f64; 3], q: [f64; 3]| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
        let weights = [weight(b, c), weight(c, a), weight(a, b)];
        let faces_up = weights.iter().all(|&weight| weight > 0.0);
        if faces_up || weights.iter().all(|&weight| weight < 0.0) {
            let [wa, wb, wc] = weights;
            let height = (wa * a[1] + wb * b[1] + wc * c[1]) / (wa + wb + wc);
            if height > y {
                crossings.push((if faces_up { height } else { height - UNDERSIDE_BIAS }, faces_up));
            }
        }
    }
    crossings.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    // Going down from the sky. The depth stays at zero under the ceiling of an inward-facing room.
    let mut depth = 0u32;
    for (_, faces_up) in crossings {
        depth = if faces_up { depth + 1 } else { depth.saturating_sub(1) };
    }
    depth > 0
}
