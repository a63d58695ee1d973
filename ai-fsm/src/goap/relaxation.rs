//! The delete relaxation: a simpler problem in which a condition that is once true stays true.
//!
//! Every distinct condition is a *fact*, and an action *achieves* a fact if it could turn it from
//! false to true. A fact that is unreachable in the relaxed problem is unreachable in the real one,
//! and costs in the relaxed problem are lower bounds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::fmt;

use super::CompiledGoal;
use crate::Relation;
use crate::planning::Snapshot;
use crate::planning::model::{Operator, Test, Update};

/// A cost in fixed point, so that sums are exact and do not depend on their order.
pub(super) type Cost = u64;
pub(super) const UNREACHABLE: Cost = Cost::MAX;

pub(super) struct Fact {
    pub test: Test,
    /// The actions that could make it true.
    pub achievers: Vec<usize>,
    /// The actions that could help: its achievers, and those that assign a counter's starting point.
    helpers: Vec<usize>,
    /// The actions that have it as a precondition.
    consumers: Vec<usize>,
}

/// The facts of a planner, and how its actions and goals relate to them.
pub(super) struct Facts {
    pub all: Vec<Fact>,
    /// For each action, the facts that it needs.
    pub preconditions: Vec<Vec<usize>>,
    /// For each action, the facts that it achieves.
    achieved: Vec<Vec<usize>>,
    /// For each goal, the facts that it wants.
    pub goals: Vec<Vec<usize>>,
}

/// The facts follow from the rest of the model, so they stay out of its fingerprint.
impl fmt::Debug for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Facts")
    }
}

fn can_achieve(update: Update, test: Test) -> bool {
    match test.relation {
        _ if !update.is_relative => test.accepts(update.amount),
        Relation::Equal | Relation::NotEqual => update.amount != 0,
        Relation::Greater | Relation::AtLeast => update.amount > 0,
        Relation::Less | Relation::AtMost => update.amount < 0,
    }
}

impl Facts {
    pub fn new(operators: &[Operator], goals: &[CompiledGoal]) -> Self {
        let mut all = Vec::new();
        let mut indices = BTreeMap::new();
        let mut intern = |tests: &[Test]| {
            let mut facts = Vec::new();
            for &test in tests {
                let fact = *indices.entry(test).or_insert_with(|| {
                    all.push(Fact {
                        test,
                        achievers: Vec::new(),
                        helpers: Vec::new(),
                        consumers: Vec::new(),
                    });
                    all.len() - 1
                });
                if !facts.contains(&fact) {
                    facts.push(fact);
                }
            }
            facts
        };
        let preconditions =
            Vec::from_iter(operators.iter().map(|operator| intern(&operator.requirement.tests)));
        let goals = Vec::from_iter(goals.iter().map(|goal| intern(&goal.tests)));

        let mut writers = BTreeMap::<usize, Vec<(usize, Update)>>::new();
        for (action, operator) in operators.iter().enumerate() {
            for &update in &operator.updates {
                writers.entry(update.variable).or_default().push((action, update));
            }
            for &fact in &preconditions[action] {
                all[fact].consumers.push(action);
            }
        }
        let mut achieved = vec![Vec::new(); operators.len()];
        for (index, fact) in all.iter_mut().enumerate() {
            let writers = writers.get(&fact.test.variable).map_or(&[][..], Vec::as_slice);
            let is_counter = writers.iter().any(|(_, update)| update.is_relative);
            for &(action, update) in writers {
                let achieves = can_achieve(update, fact.test);
                if achieves {
                    fact.achievers.push(action);
                    achieved[action].push(index);
                }
                if achieves || (is_counter && !update.is_relative) {
                    fact.helpers.push(action);
                }
            }
        }
        Self { all, preconditions, achieved, goals }
    }
}

/// The analysis of the relaxed problem for one search.
#[derive(Clone, Debug, Default)]
pub(super) struct Relaxation {
    /// The actions that the search can use. It shrinks as the analysis proceeds.
    pub usable: Vec<bool>,
    /// For each fact, its h-max value: the cost of the most expensive chain of actions that it needs.
    pub fact_costs: Vec<Cost>,
    /// For each action, its most expensive precondition.
    pub supporters: Vec<Option<usize>>,
    /// The facts that the goal depends on.
    pub is_needed: Vec<bool>,
    /// For each action, the number of its preconditions that are not yet reached.
    missing: Vec<usize>,
    queue: BinaryHeap<Reverse<(Cost, usize)>>,
    stack: Vec<usize>,
}

/// Sets the length and every element of a buffer, keeping its allocation.
pub(super) fn refill<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.resize(length, value);
}

impl Relaxation {
    /// Computes `fact_costs` and `supporters` by Dijkstra's algorithm, with the usable actions.
    pub fn explore(&mut self, facts: &Facts, start: &Snapshot, costs: &[Cost]) {
        refill(&mut self.fact_costs, facts.all.len(), UNREACHABLE);
        refill(&mut self.supporters, costs.len(), None);
        self.missing.clear();
        self.missing.extend(facts.preconditions.iter().map(Vec::len));
        self.stack.clear();
        for (index, fact) in facts.all.iter().enumerate() {
            if fact.test.holds(&start.values) {
                self.fact_costs[index] = 0;
                self.stack.push(index);
            }
        }
        for (action, &cost) in costs.iter().enumerate() {
            if self.missing[action] == 0 && self.usable[action] {
                self.relax(facts, action, 0, cost);
            }
        }
        // Facts at the current cost wait on the stack, which spares most of them the heap.
        while let Some(fact) = self.stack.pop().or_else(|| self.pop_cheapest()) {
            for &action in &facts.all[fact].consumers {
                self.missing[action] -= 1;
                if self.missing[action] == 0 && self.usable[action] {
                    self.supporters[action] = Some(fact);
                    self.relax(facts, action, self.fact_costs[fact], costs[action]);
                }
            }
        }
    }

    fn pop_cheapest(&mut self) -> Option<usize> {
        loop {
            let Reverse((cost, fact)) = self.queue.pop()?;
            if cost == self.fact_costs[fact] {
                return Some(fact);
            }
        }
    }

    #[inline]
    fn relax(&mut self, facts: &Facts, action: usize, base: Cost, cost: Cost) {
        let total = base + cost;
        for &fact in &facts.achieved[action] {
            if total < self.fact_costs[fact] {
                self.fact_costs[fact] = total;
                if cost == 0 {
                    self.stack.push(fact);
                } else {
                    self.queue.push(Reverse((total, fact)));
                }
            }
        }
    }

    /// After [`explore`](Self::explore), keeps only the actions that can run and that help `goal`,
    /// directly or through another such action. An optimal plan needs no others.
    pub fn prune(&mut self, facts: &Facts, goal: &[usize]) {
        for (usable, missing) in self.usable.iter_mut().zip(&mut self.missing) {
            // From here on, `missing` is 0 only for actions that can run and are not yet kept.
            *missing += usize::from(!*usable);
            *usable = false;
        }
        refill(&mut self.is_needed, facts.all.len(), false);
        self.stack.extend(goal);
        while let Some(fact) = self.stack.pop() {
            if std::mem::replace(&mut self.is_needed[fact], true) {
                continue;
            }
            for &action in &facts.all[fact].helpers {
                if std::mem::replace(&mut self.missing[action], 1) == 0 {
                    self.usable[action] = true;
                    self.stack.extend(&facts.preconditions[action]);
                }
            }
        }
    }
}
