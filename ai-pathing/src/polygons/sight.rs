//! What can be seen from a spot, and where a ray stops.

use super::exact::{Spot, distance, side};
use super::mesh::{Mesh, NONE, next, previous};

/// A half-edge to look through, between the rays to a right-hand and a left-hand spot.
pub(super) type Window = (u32, Spot, Spot);

impl Mesh {
    /// Reports the corners that `eye` sees and grazes, by triangular expansion (Bungiu and others).
    /// `triangles` are those that cover it. A corner hides what is exactly behind it, and a path goes
    /// on from that corner in a straight line. Between two rays that are not `wanted`, it need not look.
    #[inline]
    pub fn look(
        &self,
        eye: Spot,
        triangles: impl Iterator<Item = u32>,
        windows: &mut Vec<Window>,
        wanted: impl Fn(Spot, Spot) -> bool,
        mut seen: impl FnMut(u32),
    ) {
        let mut see = |edge: u32| {
            let corner = self.edges[edge as usize].corner;
            if self
                .corners
                .get(corner as usize)
                .is_some_and(|own| own.at != eye && own.is_grazed_from(eye))
            {
                seen(corner);
            }
        };
        for edge in triangles.flat_map(|triangle| 3 * triangle..3 * triangle + 3) {
            see(edge);
            let (right, left, beyond) =
                (self.spot(edge), self.spot(next(edge)), self.edges[edge as usize].twin);
            if beyond != NONE && side(eye, right, left) > 0 {
                windows.push((beyond, right, left));
            }
        }
        while let Some((mut entry, right, mut left)) = windows.pop() {
            let mut open = wanted(right, left);
            while open && entry != NONE {
                // The triangle is entered by `entry`, and left by the edge on one side of its apex.
                let (right_exit, left_exit) = (next(entry), previous(entry));
                let apex = self.spot(left_exit);
                let (past_right, short_of_left) =
                    (side(eye, right, apex) > 0, side(eye, left, apex) < 0);
                if past_right && short_of_left {
                    see(left_exit);
                    windows.push((self.edges[left_exit as usize].twin, apex, left));
                    (left, open) = (apex, wanted(right, apex));
                }
                entry = self.edges[if past_right { right_exit } else { left_exit } as usize].twin;
            }
        }
    }

    /// Follows the segment from `from`, which `triangle` covers, to `to`. Gives the wall that stops
    /// it and how far along that is, or `None` if it arrives. Grazing a wall does not stop it.
    pub fn cast(&self, from: Spot, mut triangle: u32, to: Spot) -> Option<(u32, f64)> {
        loop {
            let ends = |edge: u32| (self.spot(edge), self.spot(next(edge)));
            let leaves = |&edge: &u32| {
                let (right, left) = ends(edge);
                side(right, left, to) < 0 && side(from, to, right) <= 0 && side(from, to, left) >= 0
            };
            let exit = (3 * triangle..3 * triangle + 3).find(leaves)?;
            let (right, left) = ends(exit);
            let Some(vertex) =
                [exit, next(exit)].into_iter().find(|&edge| side(from, to, self.spot(edge)) == 0)
            else {
                if self.edges[exit as usize].twin == NONE {
                    let (before, after) =
                        (side(right, left, from) as f64, side(right, left, to) as f64);
                    return Some((exit, before / (before - after)));
                }
                triangle = self.edges[exit as usize].twin / 3;
                continue;
            };
            // It leaves through a vertex, and goes on if a triangle of the same fan opens that way.
            let clockwise = |&edge: &u32| {
                Some(self.edges[edge as usize].twin).filter(|&twin| twin != NONE).map(next)
            };
            let (at, wall) = (
                self.spot(vertex),
                std::iter::successors(Some(vertex), clockwise).last().unwrap_or(vertex),
            );
            let opens = |&edge: &u32| {
                side(at, self.spot(next(edge)), to) >= 0
                    && side(at, self.spot(previous(edge)), to) <= 0
            };
            match self.fan(wall).find(opens) {
                Some(edge) => triangle = edge / 3,
                None => {
                    let faces = side(at, self.spot(next(wall)), to) < 0;
                    let wall =
                        if faces { wall } else { previous(self.fan(wall).last().unwrap_or(wall)) };
                    return Some((wall, distance(from, at) / distance(from, to)));
                }
            }
        }
    }

    /// The free spot on a wall of `region`, or of any, that is nearest to `target`, and its distance.
    pub fn nearest_on_wall(&self, target: [f64; 2], region: Option<u32>) -> Option<(Spot, f64)> {
        let walls = self
            .walls
            .iter()
            .filter(|&&wall| region.is_none_or(|region| self.regions[wall as usize / 3] == region));
        let feet = walls.map(|&wall| {
            let [a, b] = [wall, next(wall)].map(|edge| self.spot(edge).map(f64::from));
            let (along, to) = ([b[0] - a[0], b[1] - a[1]], [target[0] - a[0], target[1] - a[1]]);
            let share = ((along[0] * to[0] + along[1] * to[1])
                / (along[0] * along[0] + along[1] * along[1]))
                .clamp(0.0, 1.0);
            let foot = [a[0] + along[0] * share, a[1] + along[1] * share];
            (
                (foot[0] - target[0]) * (foot[0] - target[0])
                    + (foot[1] - target[1]) * (foot[1] - target[1]),
                wall,
                foot,
            )
        });
        let (squared, wall, foot) = feet.min_by(|a, b| a.0.total_cmp(&b.0))?;
        // The foot is seldom on the lattice. Draw it toward the triangle's apex until it rounds to inside.
        let apex = self.spot(previous(wall));
        let drawn = (0..=32).map(|step| {
            [0, 1].map(|axis| {
                let share = ((1u64 << step) - 1) as f64 / f64::from(u32::MAX);
                libm::round(foot[axis] + (f64::from(apex[axis]) - foot[axis]) * share) as i32
            })
        });
        Some((
            drawn.into_iter().find(|&spot| self.covers(wall / 3, spot)).unwrap_or(apex),
            squared.sqrt(),
        ))
    }
}
