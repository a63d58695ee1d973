//! Finding a route: climb from both ends to the core, compare labels, and unpack the shortcuts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Hubs, NONE, Way};

/// The links of each end that a trial takes.
const LIKELIEST: usize = 3;

/// The cheapest way yet from one end to a node.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    cost: f64,
    edge: u32,
}

const UNREACHED: Arrival = Arrival { cost: f64::INFINITY, edge: NONE };

/// What one end has reached.
#[derive(Clone, Debug, Default)]
struct Climb {
    arrivals: Vec<Arrival>,
    contracted: Vec<u32>,
    core: Vec<u32>,
}

/// A query's ends, its result, and its scratch space.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    /// The nodes that the start and the goal are linked to, and at what cost.
    pub ends: [Vec<(u32, f64)>; 2],
    /// The nodes passed, from the start's to the goal's.
    pub nodes: Vec<u32>,
    /// While pruning: the least that a route by each link can cost, and the link.
    promises: [Vec<(f64, u32, f64)>; 2],
    climbs: [Climb; 2],
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    /// The start's distance to each hub; infinite between queries.
    to_hub: Vec<f64>,
    edges: Vec<u32>,
}

impl Hubs {
    /// Drops the links that cannot be on the cheapest route, given `estimate(end, node)`, a cost that
    /// the rest of the way is never below. A trial of the likeliest links sets the mark to beat.
    pub fn prune(&self, route: &mut Route, estimate: impl Fn(usize, u32) -> f64) {
        if route.ends.iter().map(Vec::len).sum::<usize>() < 8 * LIKELIEST {
            return;
        }
        for (end, (links, promises)) in route.ends.iter_mut().zip(&mut route.promises).enumerate() {
            promises.clear();
            promises.extend(
                links.drain(..).map(|(node, cost)| (cost + estimate(end, node), node, cost)),
            );
            // A few passes of selection sort, which leave the same order on every platform.
            for first in 0..LIKELIEST.min(promises.len()) {
                let best = (first..promises.len()).fold(first, |best, at| {
                    if promises[at].0 < promises[best].0 { at } else { best }
                });
                promises.swap(first, best);
                links.push((promises[first].1, promises[first].2));
            }
        }
        let mark = self.meet(route).0 * (1.0 + 1e-12);
        for (links, promises) in route.ends.iter_mut().zip(&route.promises) {
            links.clear();
            links.extend(
                promises
                    .iter()
                    .filter(|promise| promise.0 <= mark)
                    .map(|promise| (promise.1, promise.2)),
            );
        }
    }

    /// The cheapest cost between `route.ends`, and for each end the top of its climb and the step on.
    fn meet(&self, route: &mut Route) -> (f64, [(u32, u32); 2]) {
        for (climb, links) in route.climbs.iter_mut().zip(&route.ends) {
            self.climb(climb, links, &mut route.queue);
        }
        let [from, to] = &route.climbs;
        let total = |node: u32| from.arrivals[node as usize].cost + to.arrivals[node as usize].cost;
        let below = from.contracted.iter().map(|&node| (total(node), [(node, NONE); 2]));
        let meetings = below.chain(self.meet_at_hub(from, to, &mut route.to_hub));
        meetings.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, [(NONE, NONE); 2]))
    }

    /// The cost of the cheapest route between `route.ends`, whose nodes it leaves in `route.nodes`.
    pub fn route(&self, route: &mut Route) -> Option<f64> {
        let (cost, tops) = Some(self.meet(route)).filter(|meeting| meeting.0.is_finite())?;
        // The edges go on a stack, last first.
        let Route { nodes, edges, climbs: [from, to], .. } = route;
        edges.clear();
        self.descend(to, tops[1].0, edges);
        edges.reverse();
        self.toward_hub(tops[1].1, edges);
        let middle = edges.len();
        self.toward_hub(tops[0].1, edges);
        edges[middle..].reverse();
        let mut node = self.descend(from, tops[0].0, edges);
        nodes.clear();
        nodes.push(node);
        while let Some(edge) = edges.pop().map(|edge| &self.edges[edge as usize]) {
            match edge.halves {
                _ if !edge.ends.contains(&node) || nodes.len() > self.edges.len() * 4 => {
                    return None;
                }
                [NONE, _] => {
                    node = edge.other_end(node);
                    nodes.push(node);
                }
                [first, second] if edge.ends[0] == node => edges.extend([second, first]),
                halves => edges.extend(halves),
            }
        }
        Some(cost)
    }

    /// Follows the ways up from an end's links, in the order of contraction, as far as the core.
    fn climb(
        &self,
        climb: &mut Climb,
        links: &[(u32, f64)],
        queue: &mut BinaryHeap<Reverse<(u32, u32)>>,
    ) {
        let Climb { arrivals, contracted, core } = climb;
        contracted
            .drain(..)
            .chain(core.drain(..))
            .for_each(|node| arrivals[node as usize] = UNREACHED);
        if arrivals.len() < self.ways.len() {
            arrivals.resize(self.ways.len(), UNREACHED);
        }
        let mut reach =
            |arrivals: &mut [Arrival], queue: &mut BinaryHeap<_>, node: u32, arrival: Arrival| {
                let old = &mut arrivals[node as usize];
                match self.order[node as usize] {
                    _ if old.cost.is_finite() || !arrival.cost.is_finite() => {}
                    NONE => core.push(node),
                    order => queue.push(Reverse((order, node))),
                }
                *old = if arrival.cost < old.cost { arrival } else { *old };
            };
        links
            .iter()
            .for_each(|&(node, cost)| reach(arrivals, queue, node, Arrival { cost, edge: NONE }));
        while let Some(Reverse((_, node))) = queue.pop() {
            contracted.push(node);
            let (cost, ways) = (arrivals[node as usize].cost, &self.ways[node as usize]);
            // If coming down to it is cheaper, no shortest route climbs through it.
            if ways.iter().all(|way| arrivals[way.to as usize].cost + way.cost >= cost) {
                ways.iter().for_each(|way| {
                    reach(arrivals, queue, way.to, Arrival { cost: cost + way.cost, edge: way.via })
                });
            }
        }
    }

    /// The cost through the best hub, and for each end its core node and that node's step.
    fn meet_at_hub(
        &self,
        from: &Climb,
        to: &Climb,
        to_hub: &mut Vec<f64>,
    ) -> Option<(f64, [(u32, u32); 2])> {
        if to_hub.len() < self.core {
            to_hub.resize(self.core, f64::INFINITY);
        }
        let label = |climb: &Climb, node: u32| {
            (climb.arrivals[node as usize].cost, &self.ways[node as usize][..])
        };
        let mut written = 0;
        for (cost, label) in from.core.iter().map(|&node| label(from, node)) {
            written += label.len();
            for way in label {
                let (known, new) = (&mut to_hub[way.to as usize], cost + way.cost);
                *known = if new < *known { new } else { *known };
            }
        }
        let mut best: (f64, Option<(u32, Way)>) = (f64::INFINITY, None);
        for &node in &to.core {
            let (cost, label) = label(to, node);
            for way in label {
                let total = to_hub[way.to as usize] + way.cost + cost;
                if total < best.0 {
                    best = (total, Some((node, *way)));
                }
            }
        }
        let found = best.1.and_then(|(last, way)| {
            let first = from.core.iter().find_map(|&node| {
                let (cost, label) = label(from, node);
                let own = label[label.binary_search_by_key(&way.to, |own| own.to).ok()?];
                (cost + own.cost == to_hub[way.to as usize]).then_some((node, own.via))
            });
            Some((best.0, [first?, (last, way.via)]))
        });
        if written * 4 > self.core {
            to_hub[..self.core].fill(f64::INFINITY);
        } else {
            from.core
                .iter()
                .flat_map(|&node| &self.ways[node as usize])
                .for_each(|way| to_hub[way.to as usize] = f64::INFINITY);
        }
        found
    }

    /// Adds the edges from `node` down to where the climb began, and gives that node.
    fn descend(&self, climb: &Climb, mut node: u32, edges: &mut Vec<u32>) -> u32 {
        while let Some(edge) = self.edges.get(climb.arrivals[node as usize].edge as usize) {
            edges.push(climb.arrivals[node as usize].edge);
            node = edge.other_end(node);
        }
        node
    }

    fn toward_hub(&self, mut step: u32, edges: &mut Vec<u32>) {
        while let Some(own) = self.steps.get(step as usize).filter(|own| own.edge != NONE) {
            edges.push(own.edge);
            step = own.next;
        }
    }
}
