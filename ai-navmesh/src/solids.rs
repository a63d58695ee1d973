//! Finding closed solids in a triangle soup, and the points inside them.
//!
//! A voxeliser sees only surfaces, so the floor that runs on under a large crate looks like a room.
//! A connected set of triangles is closed if each edge is used equally often in both directions. A
//! point is inside a solid if the smallest closed surface around it faces outward. That allows for a
//! crate in a sealed room, and for a sealed room in a mountain.

use rustc_hash::{FxHashMap, FxHashSet};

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

/// For each triangle, the signed volume of the closed surface that it belongs to, or 0 if it belongs
/// to none. A solid's volume is positive, and that of a room whose faces look inward is negative.
pub(crate) fn enclosed_volumes(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<f32> {
    let mut volumes = vec![0.0; triangles.len()];
    // First by index, which keeps a crate apart from a floor that has a vertex at its corner. Then
    // by position, for meshes that repeat their vertices for each face.
    measure_closed(vertices, triangles, &mut volumes);
    if volumes.contains(&0.0) {
        let welded = weld(vertices);
        let mut seen = FxHashSet::with_capacity_and_hasher(triangles.len(), Default::default());
        let mut cleaned = Vec::with_capacity(triangles.len());
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| welded[index as usize]);
            // A repeated triangle would unbalance its edges, so it is collapsed to a point.
            let is_new = seen.insert([a, b, c].min([b, c, a]).min([c, a, b]));
            cleaned.push(if is_new { [a, b, c] } else { [a; 3] });
        }
        measure_closed(vertices, &cleaned, &mut volumes);
    }
    volumes
}

/// Finds the closed components among the triangles that have no volume yet.
fn measure_closed(vertices: &[[f32; 3]], triangles: &[[u32; 3]], volumes: &mut [f32]) {
    // An edge's hash changes sign with its direction, so the hashes of a closed component sum to
    // zero. Those of an open one do so with a chance of 2⁻⁶⁴.
    let edge_hash = |from: u32, to: u32| {
        let hash = mix(0, u64::from(from.min(to)) << 32 | u64::from(from.max(to)));
        hash.wrapping_mul((i64::from(from) - i64::from(to)).signum() as u64)
    };
    let is_pending = |[a, b, c]: [u32; 3], volume: f32| volume == 0.0 && a != b && b != c && c != a;
    let pending = || {
        triangles
            .iter()
            .zip(&*volumes)
            .filter(|(triangle, volume)| is_pending(**triangle, **volume))
    };
    let mut components = DisjointSets::new(vertices.len());
    let mut sums = vec![0u64; vertices.len()];
    for (&[a, b, c], _) in pending() {
        components.join(a, b);
        components.join(a, c);
        let sum = edge_hash(a, b).wrapping_add(edge_hash(b, c)).wrapping_add(edge_hash(c, a));
        sums[a as usize] = sums[a as usize].wrapping_add(sum);
    }
    let roots =
        Vec::from_iter((0..vertices.len() as u32).map(|vertex| components.find(vertex) as usize));
    for (vertex, &root) in roots.iter().enumerate().filter(|&(vertex, &root)| vertex != root) {
        sums[root] = sums[root].wrapping_add(sums[vertex]);
    }

    let mut totals = vec![0.0f64; vertices.len()];
    for (triangle, _) in pending() {
        let root = roots[triangle[0] as usize];
        if sums[root] == 0 {
            // The tetrahedron between the triangle and one vertex of its component.
            let [a, b, c] = triangle.map(|index| {
                [0, 1, 2]
                    .map(|axis| f64::from(vertices[index as usize][axis] - vertices[root][axis]))
            });
            let minor = |i: usize, j: usize| b[i] * c[j] - b[j] * c[i];
            totals[root] += (a[0] * minor(1, 2) + a[1] * minor(2, 0) + a[2] * minor(0, 1)) / 6.0;
        }
    }
    for (triangle, volume) in
        triangles.iter().zip(volumes).filter(|(triangle, volume)| is_pending(**triangle, **volume))
    {
        *volume = totals[roots[triangle[0] as usize]] as f32;
    }
}

/// Whether a point is inside a solid, given at least the closed triangles above it.
pub(crate) fn is_inside(closed: &[&Triangle], [x, y, z]: [f64; 3]) -> bool {
    // The winding number of each surface, which is known by its volume.
    let mut windings: Vec<(f32, i32)> = Vec::new();
    for triangle in closed {
        let [a, b, c] = triangle.corners.map(|corner| corner.map(f64::from));
        let weight = |p: [f64; 3], q: [f64; 3]| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
        let [wa, wb, wc] = [weight(b, c), weight(c, a), weight(a, b)];
        let faces_up = wa > 0.0 && wb > 0.0 && wc > 0.0;
        let faces_down = wa < 0.0 && wb < 0.0 && wc < 0.0;
        if (faces_up || faces_down) && (wa * a[1] + wb * b[1] + wc * c[1]) / (wa + wb + wc) > y {
            let crossing = if faces_up { 1 } else { -1 };
            match windings.iter_mut().find(|(volume, _)| *volume == triangle.enclosed_volume) {
                Some((_, winding)) => *winding += crossing,
                None => windings.push((triangle.enclosed_volume, crossing)),
            }
        }
    }
    let around = windings.into_iter().filter(|&(_, winding)| winding != 0);
    around.min_by_key(|(volume, _)| volume.abs().to_bits()).is_some_and(|(_, winding)| winding > 0)
}
