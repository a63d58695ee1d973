//! Improving the points where a path crosses between areas of different cost.
//!
//! The search tries only a few points on each such portal. Afterwards each crossing slides along its
//! portal to where Snell's law holds, as far as the path's corridor allows.

use super::astar::{AStar, Entry, Task};
use crate::xz::{Xz, max, min};

/// Neighbouring crossings pull on each other, so they are moved in turn several times.
const MAX_SWEEPS: usize = 16;

/// Halvings of a portal, which find a crossing to 1/4096 of its length.
const BISECTIONS: usize = 12;

impl AStar {
    /// Moves the crossings of the path that ends at vertex `end`, and corrects that vertex's cost.
    pub fn refract(&mut self, task: Task<'_>, end: u32) {
        for _ in 0..MAX_SWEEPS {
            let mut saving = 0.0;
            let mut after = end;
            while after != 0 {
                let crossing = self.tree.get(after).parent;
                let node = &self.nodes[self.tree.get(crossing).node as usize];
                if crossing != 0
                    && node.entry == Entry::Point
                    && node.funnel.apex == crossing
                    && !self.is_link_exit(after)
                {
                    saving += self.slide(task, crossing, after);
                }
                after = crossing;
            }
            let cost = &mut self.tree.vertices[end as usize].cost;
            *cost -= saving;
            if saving <= 1e-5 * *cost {
                return;
            }
        }
    }

    /// Moves one crossing between its neighbours, and returns the cost that this saves.
    fn slide(&mut self, task: Task<'_>, crossing: u32, after: u32) -> f32 {
        let vertex = *self.tree.get(crossing);
        let before = *self.tree.get(vertex.parent);
        let after = *self.tree.get(after);
        let [left, right] = self.portal(task.layer, vertex.node);
        let previous_node = self.nodes[vertex.node as usize].parent;
        let [rate, next_rate] = [previous_node, vertex.node].map(|node| self.rate(task, node));

        // The part of the portal from which both legs still pass through the portals on their way.
        let mut low = 0.0;
        let mut high = 1.0;
        for (pivot, first, last, sign) in [
            (before.at, before.node, previous_node, 1.0),
            (after.at, vertex.node, after.node, -1.0),
        ] {
            let mut node = last;
            while node > first {
                for (end, side) in self.portal(task.layer, node).into_iter().zip([sign, -sign]) {
                    // This is linear along the portal, and must not be negative.
                    let [at_left, at_right] =
                        [left, right].map(|point| side * (point - pivot).cross(end - pivot));
                    if at_left < 0.0 {
                        low = max(
                            low,
                            if at_right > 0.0 { at_left / (at_left - at_right) } else { 1.0 },
                        );
                    }
                    if at_right < 0.0 {
                        high = min(
                            high,
                            if at_left > 0.0 { at_left / (at_left - at_right) } else { 0.0 },
                        );
                    }
                }
                node = self.nodes[node as usize].parent;
            }
        }
        if low > high {
            return 0.0;
        }
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (low + high);
            let point = left.lerp(right, middle);
            let gradient =
                (point - before.at).unit() * rate + (point - after.at).unit() * next_rate;
            *(if gradient.dot(right - left) > 0.0 { &mut high } else { &mut low }) = middle;
        }
        let best = left.lerp(right, 0.5 * (low + high));
        let cost =
            |point: Xz| rate * point.distance(before.at) + next_rate * point.distance(after.at);
        let saving = cost(vertex.at) - cost(best);
        if saving > 0.0 {
            self.tree.vertices[crossing as usize].at = best;
        }
        max(saving, 0.0)
    }
}
