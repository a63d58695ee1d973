//! Non-dominated sorting, and pruning a front by crowding distance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cost::Cost;

/// A candidate's objectives, with signs set so that lower is better.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Point {
    /// 0 if the candidate is feasible. If this has failed, so have all the costs.
    pub violation: Cost,
    pub costs: Vec<Cost>,
}

impl Point {
    pub fn failed(objectives: usize) -> Self {
        Self { violation: Cost::FAILED, costs: vec![Cost::FAILED; objectives] }
    }

    pub fn is_feasible(&self) -> bool {
        self.violation.get() == 0.0
    }

    /// Weak constrained domination: the smaller violation wins, and between equal violations no
    /// objective may be worse.
    #[inline]
    pub fn weakly_dominates(&self, other: &Self) -> bool {
        if self.violation != other.violation {
            return self.violation < other.violation;
        }
        // Comparing every objective is faster than stopping at one that cannot be predicted.
        let pairs = self.costs.iter().zip(&other.costs);
        pairs.fold(true, |weakly_dominates, (own, other)| {
            weakly_dominates & (own.get() <= other.get())
        })
    }

    /// Makes this the mean of `trials` trials, the last of which is `trial`.
    pub fn add_trial(&mut self, trial: &Self, trials: u32) {
        let fraction = 1.0 / f64::from(trials);
        self.violation = self.violation.toward(trial.violation, fraction);
        for (cost, &new) in self.costs.iter_mut().zip(&trial.costs) {
            *cost = cost.toward(new, fraction);
        }
    }
}

/// The indices of the points, front by front, best front first. Equal points go in successive
/// fronts, so that duplicates do not fill a population.
///
/// This is the efficient non-dominated sort with binary search, ENS-BS (Zhang and others, 2015). In
/// lexicographic order a point can be dominated only by earlier ones, so each goes straight to its
/// front.
pub(super) fn fronts(points: &[&Point]) -> Vec<Vec<usize>> {
    // The leading keys are copied, so that most comparisons need not follow a pointer.
    let keys = points.iter().map(|point| [point.violation.key(), point.costs[0].key()]);
    let mut order = Vec::from_iter(keys.zip(0..points.len()));
    order.sort_by(|(a_key, a), (b_key, b)| {
        a_key.cmp(b_key).then_with(|| points[*a].costs.cmp(&points[*b].costs))
    });
    if points.first().is_some_and(|point| point.costs.len() == 3) {
        return fronts_of_three(points, order.into_iter().map(|(_, index)| index));
    }
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    for (_, index) in order {
        let point = points[index];
        // With two objectives, a front's latest point is the only one that need be compared.
        let comparisons = if point.costs.len() <= 2 { 1 } else { usize::MAX };
        let rank = fronts.partition_point(|front| {
            front.iter().rev().take(comparisons).any(|&other| points[other].weakly_dominates(point))
        });
        match fronts.get_mut(rank) {
            Some(front) => front.push(index),
            None => fronts.push(vec![index]),
        }
    }
    fronts
}

/// [`fronts`] for three objectives, given the indices in lexicographic order. Every earlier point
/// is no worse in the first objective, so domination is a two-dimensional query on the other two.
fn fronts_of_three(points: &[&Point], order: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    let mut staircases: Vec<Staircase> = Vec::new();
    for index in order {
        let point = points[index];
        let rank = staircases.partition_point(|staircase| staircase.dominates(point));
        if rank == fronts.len() {
            fronts.push(Vec::new());
            staircases.push(Staircase { violation: point.violation, steps: Vec::new() });
        }
        fronts[rank].push(index);
        staircases[rank].insert(point);
    }
    fronts
}

/// The points of one front that are non-dominated in the second and third objectives.
struct Staircase {
    /// All points of a front have the same violation, or one would dominate another.
    violation: Cost,
    /// Ascending in the second objective, and so descending in the third.
    steps: Vec<[Cost; 2]>,
}

impl Staircase {
    fn dominates(&self, point: &Point) -> bool {
        let no_worse = self.steps.partition_point(|step| step[0] <= point.costs[1]);
        self.violation < point.violation
            || self.steps[..no_worse].last().is_some_and(|step| step[1] <= point.costs[2])
    }

    /// Adds a point that the staircase does not dominate, in place of the steps that it dominates.
    fn insert(&mut self, point: &Point) {
        let start = self.steps.partition_point(|step| step[0] < point.costs[1]);
        let count = self.steps[start..].partition_point(|step| step[1] >= point.costs[2]);
        self.steps.splice(start..start + count, [[point.costs[1], point.costs[2]]]);
    }
}

/// Prunes a front to the `keep` points with the largest crowding distances.
///
/// The most crowded point is removed and its neighbours' distances are updated, one point at a time
/// (Kukkonen and Deb, 2006). Removing them all at once, as plain NSGA-II does, leaves holes in the
/// front.
pub(super) fn prune(front: &mut Vec<usize>, points: &[&Point], keep: usize) {
    if front.len() <= keep {
        return;
    }
    let mut crowding = Crowding::new(front.iter().map(|&index| points[index]).collect());
    // A dropped point has no distance.
    let mut distances =
        Vec::from_iter((0..front.len()).map(|index| Some(crowding.distance(index))));
    let mut queue = BinaryHeap::from_iter(distances.iter().copied().zip(0..).map(Reverse));
    let mut remaining = front.len();
    while remaining > keep
        && let Some(Reverse((queued, index))) = queue.pop()
    {
        // Distances only grow, so one that is out of date need not be requeued until it comes up.
        if queued != distances[index] {
            queue.push(Reverse((distances[index], index)));
            continue;
        }
        distances[index] = None;
        remaining -= 1;
        crowding.unlink(index);
        for neighbour in crowding.links.iter().flat_map(|links| links[index]).flatten() {
            distances[neighbour] = Some(crowding.distance(neighbour));
        }
    }
    let mut distances = distances.into_iter();
    front.retain(|_| distances.next().flatten().is_some());
}

/// A front's points, in a linked list along each objective.
struct Crowding<'a> {
    points: Vec<&'a Point>,
    /// By objective and then by point: the next lower and the next higher point.
    links: Vec<Vec<[Option<usize>; 2]>>,
    /// Each objective's range over the front.
    ranges: Vec<f64>,
}

impl<'a> Crowding<'a> {
    fn new(points: Vec<&'a Point>) -> Self {
        let mut links = Vec::new();
        let mut ranges = Vec::new();
        for objective in 0..points[0].costs.len() {
            let mut order =
                Vec::from_iter(points.iter().map(|point| point.costs[objective]).zip(0..));
            order.sort_by_key(|&(cost, _)| cost.key());
            let mut list = vec![[None; 2]; points.len()];
            for (&(_, lower), &(_, higher)) in order.iter().zip(&order[1..]) {
                list[lower][1] = Some(higher);
                list[higher][0] = Some(lower);
            }
            links.push(list);
            ranges.push(order[order.len() - 1].0.get() - order[0].0.get());
        }
        Self { points, links, ranges }
    }

    /// The crowding distance: the sum of the gaps between a point's neighbours, each as a fraction
    /// of its objective's range. It is infinite at an end of the front. It is a `Cost` only for
    /// that type's total order.
    fn distance(&self, index: usize) -> Cost {
        let gap = |objective: usize| match self.links[objective][index] {
            [Some(lower), Some(higher)] => {
                let cost = |index: usize| self.points[index].costs[objective].get();
                (cost(higher) - cost(lower)) / self.ranges[objective]
            }
            _ => f64::INFINITY,
        };
        Cost::new((0..self.ranges.len()).filter(|&index| self.ranges[index] > 0.0).map(gap).sum())
    }

    /// Takes a point out of the lists. Its own links still name its last neighbours.
    fn unlink(&mut self, index: usize) {
        for links in &mut self.links {
            let [lower, higher] = links[index];
            if let Some(lower) = lower {
                links[lower][1] = higher;
            }
            if let Some(higher) = higher {
                links[higher][0] = lower;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::{Purpose, below, stream};

    #[test]
    fn three_objectives_sort_as_they_do_with_a_constant_fourth() {
        let rng = &mut stream(1, Purpose::Breeding, 0);
        // Few distinct values give many ties and duplicates.
        for values in [2, 5, 1000] {
            let mut cost = |values: usize| Cost::new(below(values, rng) as f64);
            let mut point = || Point {
                violation: cost(3),
                costs: vec![cost(values), cost(values), cost(values)],
            };
            let mut points = Vec::from_iter((0..300).map(|_| point()));
            let three = fronts(&Vec::from_iter(&points));
            for point in &mut points {
                point.costs.push(Cost::new(0.0));
            }
            assert_eq!(three, fronts(&Vec::from_iter(&points)));
        }
    }
}
