//! Lower bounds on the cost of a whole path through a portal.

use super::funnel::{Approach, Funnel, Tree};
use crate::Filter;
use crate::mesh::Layer;
use crate::xz::{Xz, min};

/// With more shortcuts than this, measuring the distance to each costs more than it saves.
const MAX_SHORTCUTS: usize = 128;

/// A link that costs less than walking its length could.
#[derive(Clone, Copy, Debug)]
struct Shortcut {
    entrance: Xz,
    exit: Xz,
    cost: f32,
    /// A lower bound on the cost from its entrance, through it, to the goal.
    remaining: f32,
}

#[derive(Debug, Default)]
pub(super) struct Heuristic {
    goal: Xz,
    /// The lowest cost of a unit of length.
    rate: f32,
    shortcuts: Vec<Shortcut>,
    /// The least `remaining` of any shortcut.
    by_shortcut: f32,
}

impl Heuristic {
    pub fn reset(&mut self, layer: &Layer, filter: &Filter, goal: Xz) {
        self.goal = goal;
        self.rate = filter.lowest_cost();
        self.shortcuts.clear();
        self.by_shortcut = f32::INFINITY;
        // Links that save under 1% are not worth a weaker heuristic. They are common, since a link
        // that costs its own length grows a little when its ends are attached.
        let threshold = 0.99 * self.rate;
        let has_shortcuts =
            |&(area, rate): &(u8, f32)| filter.allows(area) && rate * filter.cost(area) < threshold;
        if !layer.links.lowest_rates.iter().any(has_shortcuts) {
            return;
        }
        for link in layer.links.departures.iter().filter(|link| filter.allows(link.area)) {
            let cost = link.cost * filter.cost(link.area);
            if cost < threshold * link.from.at.distance(link.to.at) {
                let remaining = cost + self.rate * link.to.at.distance(goal);
                self.by_shortcut = min(self.by_shortcut, remaining);
                self.shortcuts.push(Shortcut {
                    entrance: link.from.at,
                    exit: link.to.at,
                    cost,
                    remaining,
                });
            }
        }
        if self.shortcuts.len() <= MAX_SHORTCUTS {
            self.chain_shortcuts();
        }
    }

    /// Lowers each bound to allow for further shortcuts after the first, by Dijkstra's algorithm, and
    /// drops the shortcuts that are no better than walking straight to the goal.
    fn chain_shortcuts(&mut self) {
        let shortcuts = &mut self.shortcuts;
        for settled in 0..shortcuts.len() {
            let mut best = settled;
            for index in settled..shortcuts.len() {
                if shortcuts[index].remaining < shortcuts[best].remaining {
                    best = index;
                }
            }
            shortcuts.swap(settled, best);
            let next = shortcuts[settled];
            for other in &mut shortcuts[settled + 1..] {
                let chained =
                    other.cost + self.rate * other.exit.distance(next.entrance) + next.remaining;
                other.remaining = min(other.remaining, chained);
            }
        }
        shortcuts.retain(|link| link.remaining < self.rate * link.entrance.distance(self.goal));
    }

    /// Whether walking straight on at `rate` is as cheap as any way to the goal could be.
    #[inline]
    fn is_exact(&self, rate: f32) -> bool {
        rate == self.rate && self.shortcuts.is_empty()
    }

    /// The bound for a path that has reached `point` at `cost`.
    pub fn at_point(&self, point: Xz, cost: f32) -> f32 {
        cost + self.with_shortcuts(self.rate * point.distance(self.goal), point, point)
    }

    /// The bound for the paths of a funnel, within which a unit of length costs `rate`. `ends` are the
    /// approaches to its left and right end, and `before` is the bound at the previous portal.
    #[inline(always)]
    pub fn at_portal(
        &self,
        tree: &Tree,
        funnel: Funnel,
        [left, right]: [Approach; 2],
        rate: f32,
        before: f32,
    ) -> f32 {
        if !self.is_exact(rate) {
            return self.at_portal_with_costs(tree, funnel, rate);
        }
        // The best path through the portal bends at one of its ends, or else passes between them.
        let mirrored = self.mirrored_goal(left.at, right.at);
        let goal = mirrored.unwrap_or(self.goal);
        if funnel.left > funnel.apex && left.incoming.cross(goal - left.at) > 0.0 {
            left.cost + rate * left.at.distance(self.goal)
        } else if funnel.right > funnel.apex && right.incoming.cross(goal - right.at) < 0.0 {
            right.cost + rate * right.at.distance(self.goal)
        } else if mirrored.is_none() {
            // This portal has not bent the path that was the best through the previous one.
            before
        } else {
            tree.approach(funnel, goal, rate).cost
        }
    }

    #[inline(never)]
    fn at_portal_with_costs(&self, tree: &Tree, funnel: Funnel, rate: f32) -> f32 {
        let left = tree.get(funnel.left).at;
        let right = tree.get(funnel.right).at;
        let direct =
            tree.approach(funnel, self.mirrored_goal(left, right).unwrap_or(self.goal), rate).cost;
        // Only the way to the portal is known to cost `rate`, and only walking is known to be as long
        // as the straight line.
        let apex = tree.get(funnel.apex);
        let to_portal = apex.at.distance(apex.at.nearest_on(left, right));
        let beyond = (direct - apex.cost) / rate - to_portal;
        apex.cost + rate * to_portal + self.with_shortcuts(self.rate * beyond, left, right)
    }

    /// If the goal is behind a portal's line, its mirror image in that line. A path through the portal is
    /// equally long to either point.
    #[inline(always)]
    fn mirrored_goal(&self, left: Xz, right: Xz) -> Option<Xz> {
        let forward = (right - left).left();
        let ahead = forward.dot(self.goal - left);
        (ahead < 0.0).then(|| self.goal - forward * (2.0 * ahead / forward.length_squared()))
    }

    /// Lowers `walking`, a bound on the cost from a segment to the goal, to allow for shortcuts.
    fn with_shortcuts(&self, walking: f32, a: Xz, b: Xz) -> f32 {
        if self.shortcuts.len() > MAX_SHORTCUTS {
            return min(walking, self.by_shortcut);
        }
        let mut bound = walking;
        // They are sorted by what remains after them.
        for link in &self.shortcuts {
            if link.remaining >= bound {
                break;
            }
            let to_entrance = link.entrance.distance(link.entrance.nearest_on(a, b));
            bound = min(bound, self.rate * to_entrance + link.remaining);
        }
        bound
    }
}
