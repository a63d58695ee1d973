//! An admissible heuristic that is prepared once for a search, and then costs almost nothing a state.
//!
//! A *landmark* is a set of actions of which every plan uses at least one. A path that has not yet
//! used any of them must still pay for one. A *counter* is an integer that must still rise or fall by
//! some amount, which costs at least that amount at the best available rate. Each action's cost is
//! divided among the landmarks and counters that it serves (cost partitioning), so their sum never
//! overestimates.

use super::packing::{Packing, UNKNOWN};
use super::relaxation::{Cost, Facts, Relaxation, refill};
use crate::Relation;
use crate::planning::Snapshot;
use crate::planning::model::{Model, Test};

/// A node keeps its open landmarks as the bits of one word. Leaving further ones out only makes the
/// heuristic weaker.
const MAX_LANDMARKS: usize = 64;
/// Caps the counters' part of the heuristic, so that adding a path's cost cannot overflow.
const MAX_COUNTER_COST: Cost = 1 << 61;

#[derive(Clone, Copy, Debug)]
struct Counter {
    word: usize,
    /// 1 if it must rise, and -1 if it must fall.
    direction: i64,
    target: i64,
    /// The greatest common divisor of the amounts by which actions move it that way.
    unit: u64,
    /// The least cost of a unit.
    rate: Cost,
    /// It applies while all these landmarks are open: none for a condition of the goal, and for a
    /// precondition the landmark of its action.
    while_open: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Heuristic {
    /// For each action, the part of its cost that no landmark or counter has taken yet.
    remaining_costs: Vec<Cost>,
    /// For each action, a bit for each landmark that contains it.
    memberships: Vec<u64>,
    landmark_costs: Vec<Cost>,
    counters: Vec<Counter>,
    is_marked: Vec<bool>,
    stack: Vec<(usize, Option<usize>)>,
    zone: Vec<usize>,
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

impl Heuristic {
    /// Starts the preparation, with the full cost of each action still to be divided.
    pub fn reset(&mut self, costs: &[Cost]) {
        self.remaining_costs.clear();
        self.remaining_costs.extend_from_slice(costs);
        refill(&mut self.memberships, costs.len(), 0);
        self.landmark_costs.clear();
        self.counters.clear();
    }

    /// Finds the counters. They take their share of the costs before the landmarks do.
    pub fn add_counters(
        &mut self,
        model: &Model,
        facts: &Facts,
        relaxation: &Relaxation,
        packing: &Packing,
        start: &Snapshot,
        goal: &[usize],
    ) {
        // Every plan must make these facts true: those of the goal, and the preconditions of an
        // action that is the only achiever of one of them.
        refill(&mut self.is_marked, facts.all.len(), false);
        self.stack.extend(goal.iter().map(|&fact| (fact, None)));
        while let Some((index, consumer)) = self.stack.pop() {
            let fact = &facts.all[index];
            if std::mem::replace(&mut self.is_marked[index], true) || fact.test.holds(&start.values)
            {
                continue;
            }
            self.add_counter(model, packing, fact.test, start, consumer);
            let mut achievers = fact.achievers.iter().filter(|&&action| relaxation.usable[action]);
            if let (Some(&only), None) = (achievers.next(), achievers.next()) {
                self.stack.extend(facts.preconditions[only].iter().map(|&fact| (fact, Some(only))));
            }
        }
    }

    /// Adds a counter for a test that is false at the start, if only additions can make it true.
    fn add_counter(
        &mut self,
        model: &Model,
        packing: &Packing,
        test: Test,
        start: &Snapshot,
        consumer: Option<usize>,
    ) {
        let Some(place) = packing.places[test.variable] else { return };
        // Half of the bits are left for the landmarks of LM-cut.
        if !model.variables[test.variable].ty.is_number()
            || self.landmark_costs.len() >= MAX_LANDMARKS / 2
        {
            return;
        }
        let value = i64::from(test.value);
        let target = match test.relation {
            Relation::NotEqual => return,
            Relation::Greater => value + 1,
            Relation::Less => value - 1,
            Relation::Equal | Relation::AtLeast | Relation::AtMost => value,
        };
        let direction = (target - i64::from(start.values[test.variable])).signum();
        let writes = packing.moves.iter().filter_map(|step| {
            let updates = &model.operators[step.action].updates;
            Some((step.action, *updates.iter().find(|update| update.variable == test.variable)?))
        });
        if writes.clone().any(|(_, update)| !update.is_relative) {
            return;
        }
        let gains = writes.filter_map(|(action, update)| {
            let gain = direction * i64::from(update.amount);
            (gain > 0).then_some((action, gain as u64))
        });
        let unit =
            gains.clone().fold(0, |divisor, (_, gain)| greatest_common_divisor(divisor, gain));
        let rate =
            gains.clone().map(|(action, gain)| self.remaining_costs[action] / (gain / unit)).min();
        let Some(rate @ 1..) = rate else { return };
        for (action, gain) in gains {
            self.remaining_costs[action] -= rate * (gain / unit);
        }
        let mut while_open = 0;
        if let Some(consumer) = consumer {
            while_open = 1 << self.landmark_costs.len();
            self.memberships[consumer] |= while_open;
            self.landmark_costs.push(0);
        }
        self.counters.push(Counter { word: place.word, direction, target, unit, rate, while_open });
    }

    /// One round of LM-cut. Returns false when there is no further landmark.
    pub fn add_landmark(
        &mut self,
        facts: &Facts,
        relaxation: &mut Relaxation,
        start: &Snapshot,
        goal: &[usize],
    ) -> bool {
        if self.landmark_costs.len() == MAX_LANDMARKS {
            return false;
        }
        relaxation.explore(facts, start, &self.remaining_costs);
        let hardest = goal.iter().copied().max_by_key(|&fact| relaxation.fact_costs[fact]);
        let Some(hardest) = hardest.filter(|&fact| relaxation.fact_costs[fact] > 0) else {
            return false;
        };

        // The goal zone: the facts from which free actions lead to the hardest one. All are false at
        // the start, so every plan enters the zone by an action whose supporter is outside it.
        refill(&mut self.is_marked, facts.all.len(), false);
        self.is_marked[hardest] = true;
        self.zone.clear();
        self.zone.push(hardest);
        let achievers = |fact: usize| {
            facts.all[fact].achievers.iter().copied().filter(|&action| relaxation.usable[action])
        };
        let mut next = 0;
        while let Some(&fact) = self.zone.get(next) {
            next += 1;
            for action in achievers(fact).filter(|&action| self.remaining_costs[action] == 0) {
                if let Some(supporter) = relaxation.supporters[action]
                    && !std::mem::replace(&mut self.is_marked[supporter], true)
                {
                    self.zone.push(supporter);
                }
            }
        }
        let cut = self.zone.iter().flat_map(|&fact| achievers(fact));
        let cut = cut.filter(|&action| {
            relaxation.supporters[action].is_none_or(|fact| !self.is_marked[fact])
        });
        let Some(cost @ 1..) = cut.clone().map(|action| self.remaining_costs[action]).min() else {
            return false;
        };
        let bit = 1 << self.landmark_costs.len();
        for action in cut {
            if self.memberships[action] & bit == 0 {
                self.memberships[action] |= bit;
                self.remaining_costs[action] -= cost;
            }
        }
        self.landmark_costs.push(cost);
        true
    }

    /// The landmarks that are open at the start: all of them.
    pub fn initial(&self) -> Open {
        self.landmarks(u64::MAX)
    }

    /// The landmarks whose bits are set in `bits`. Bits that stand for no landmark are ignored.
    pub fn landmarks(&self, bits: u64) -> Open {
        let mut open = Open { bits: 0, cost: 0 };
        for (index, cost) in self.landmark_costs.iter().enumerate() {
            if bits >> index & 1 == 1 {
                open.bits |= 1 << index;
                open.cost += cost;
            }
        }
        open
    }

    /// The landmarks that are still open after `action`.
    #[inline(always)]
    pub fn after(&self, open: Open, action: usize) -> Open {
        let mut closed = open.bits & self.memberships[action];
        let mut result = Open { bits: open.bits & !closed, cost: open.cost };
        while closed != 0 {
            result.cost -= self.landmark_costs[closed.trailing_zeros() as usize];
            // Clears the lowest set bit.
            closed &= closed - 1;
        }
        result
    }

    /// A lower bound on the cost from `state` to the goal.
    #[inline(always)]
    pub fn lower_bound(&self, open: Open, state: &[i64]) -> Cost {
        let mut total: Cost = 0;
        for counter in &self.counters {
            let value = state[counter.word];
            if counter.while_open & !open.bits == 0 && value != UNKNOWN {
                let distance = ((counter.target - value) * counter.direction).max(0) as u64;
                total = total
                    .saturating_add(distance.div_ceil(counter.unit).saturating_mul(counter.rate));
            }
        }
        total.min(MAX_COUNTER_COST) + open.cost
    }
}

/// The landmarks that a path has not yet used, and the sum of their costs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Open {
    pub bits: u64,
    cost: Cost,
}
