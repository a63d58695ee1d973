//! What can be seen from a spot, by triangular expansion (Bungiu and others, 2014), and where a ray
//! stops.

use super::{Mesh, Place, WALL, edges_of, next, previous, triangle_of};
use crate::polygons::exact::{Direction, Spot, cross, direction, distance, side};

/// A half-edge to look through, between two rays from the eye. The rays themselves are left out: a
/// corner hides what is exactly behind it, and a path goes on from that corner in a straight line.
#[derive(Clone, Copy, Debug)]
pub(in crate::polygons) struct Window {
    /// The half-edge, in the triangle nearer to the eye.
    pub edge: u32,
    pub right: Direction,
    pub left: Direction,
    /// The triangles crossed since the window was made.
    pub crossed: u32,
}

/// Is told what an eye sees, and says where it need not look.
pub(in crate::polygons) trait Observer {
    /// The vertex at the start of this half-edge is in sight.
    fn see(&mut self, edge: u32);

    /// Whether to go through a window into the next triangle.
    fn enters(&mut self, window: &Window) -> bool;

    /// Whether to look between two rays at all.
    fn wants(&self, _right: Direction, _left: Direction) -> bool {
        true
    }
}

impl Mesh {
    /// Shows an observer the vertices of a triangle that covers the eye, starting from `first`, and
    /// adds the windows that lead out of it.
    #[inline]
    pub fn look_within(
        &self,
        eye: Spot,
        first: u32,
        windows: &mut Vec<Window>,
        observer: &mut impl Observer,
    ) {
        for edge in [first, next(first), previous(first)] {
            let [right, left] = self.ends(edge).map(|end| direction(eye, end));
            if right != [0, 0] {
                observer.see(edge);
            }
            if cross(right, left) > 0 {
                windows.push(Window { edge, right, left, crossed: 0 });
            }
        }
    }

    /// Follows every window, and those that it splits into, as far as the observer wishes.
    #[inline]
    pub fn look_through(&self, eye: Spot, windows: &mut Vec<Window>, observer: &mut impl Observer) {
        while let Some(mut window) = windows.pop() {
            let mut wanted = observer.wants(window.right, window.left);
            while wanted && self.depth(window.edge) != WALL && observer.enters(&window) {
                // The next triangle is left by the edge on one side of its apex, or by both.
                let entry = self.twin(window.edge);
                let left_exit = previous(entry);
                let apex = direction(eye, self.spot(left_exit));
                let past_right = cross(window.right, apex) > 0;
                window.crossed += 1;
                if past_right && cross(window.left, apex) < 0 {
                    observer.see(left_exit);
                    if self.depth(left_exit) != WALL {
                        windows.push(Window { edge: left_exit, right: apex, ..window });
                    }
                    window.left = apex;
                    wanted = observer.wants(window.right, apex);
                }
                window.edge = if past_right { next(entry) } else { left_exit };
            }
        }
    }

    /// Follows the segment from a free place to a spot. Gives the wall that stops it and how far along
    /// that is, or `None` if it arrives. Grazing a wall does not stop it.
    #[inline]
    pub fn cast(&self, from: Place, to: Spot) -> Option<(u32, f64)> {
        // From a point where obstacles touch, it may set out on either side.
        let mut farthest: Option<(u32, f64)> = None;
        for edge in self.free_triangles(from) {
            let hit = self.cast_from(from.spot, triangle_of(edge), to)?;
            farthest = farthest.filter(|best| best.1 >= hit.1).or(Some(hit));
        }
        farthest
    }

    /// [`cast`](Self::cast), setting out through one triangle that covers `from`.
    fn cast_from(&self, from: Spot, mut triangle: u32, to: Spot) -> Option<(u32, f64)> {
        loop {
            let ends = |edge: u32| (self.spot(edge), self.spot(next(edge)));
            let leaves = |&edge: &u32| {
                let (right, left) = ends(edge);
                side(right, left, to) < 0 && side(from, to, right) <= 0 && side(from, to, left) >= 0
            };
            let exit = edges_of(triangle).into_iter().find(leaves)?;
            let (right, left) = ends(exit);
            let Some(vertex) =
                [exit, next(exit)].into_iter().find(|&edge| side(from, to, self.spot(edge)) == 0)
            else {
                if self.depth(exit) == WALL {
                    let (before, after) =
                        (side(right, left, from) as f64, side(right, left, to) as f64);
                    return Some((exit, before / (before - after)));
                }
                triangle = triangle_of(self.twin(exit));
                continue;
            };
            // It leaves through a vertex, and goes on if a triangle of the same fan opens that way.
            let at = self.spot(vertex);
            let wall = self.fan_clockwise(vertex).last().unwrap_or(vertex);
            let opens = |&edge: &u32| {
                side(at, self.spot(next(edge)), to) >= 0
                    && side(at, self.spot(previous(edge)), to) <= 0
            };
            match self.fan(wall).find(opens) {
                Some(edge) => triangle = triangle_of(edge),
                None => {
                    let faces = side(at, self.spot(next(wall)), to) < 0;
                    let wall =
                        if faces { wall } else { previous(self.fan(wall).last().unwrap_or(wall)) };
                    return Some((wall, distance(from, at) / distance(from, to)));
                }
            }
        }
    }
}
