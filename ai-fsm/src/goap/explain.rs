//! Finding the condition that keeps a goal from having a plan.

use super::Rules;
use super::relaxation::UNREACHABLE;
use super::search::{Engine, Phase};
use crate::planning::model::{Failure, Model};
use crate::planning::{Cause, Snapshot, Unmet};

impl Engine {
    /// Whether the search saw a state in which all these facts hold. If the relaxed problem had no
    /// solution, no state was searched, and the answer comes from that problem.
    fn reached(&self, rules: &Rules, facts: &[usize]) -> bool {
        if self.phase == Phase::Relaxing {
            return facts.iter().all(|&fact| self.relaxation.fact_costs[fact] != UNREACHABLE);
        }
        let checks = facts.iter().map(|&fact| self.packing.check(rules.facts.all[fact].test));
        let Some(checks) = checks.collect::<Option<Vec<_>>>() else { return true };
        self.states().any(|state| checks.iter().all(|check| check.passes::<true>(state)))
    }

    /// The first of `facts` that never holds, or else the first that never holds together with those
    /// before it. The flag is set in the second case.
    fn first_unmet(&self, rules: &Rules, facts: &[usize]) -> Option<(usize, bool)> {
        let alone = facts.iter().find(|&&fact| !self.reached(rules, &[fact]));
        let together = || (0..facts.len()).find(|&last| !self.reached(rules, &facts[..=last]));
        alone.map(|&fact| (fact, false)).or_else(|| together().map(|last| (facts[last], true)))
    }

    /// The chain from a condition of the goal, through an action that would achieve it, to the
    /// root cause.
    pub(crate) fn unmet(
        &self,
        model: &Model,
        rules: &Rules,
        start: &Snapshot,
        goal: u16,
    ) -> Vec<Unmet> {
        let facts = &rules.facts;
        let wanted = &facts.goals[usize::from(goal)];
        let mut chain = Vec::new();
        let mut visited = Vec::new();
        let mut owner = model.goal_name(goal);
        // A widened search can reach a goal that the real one did not.
        let mut next =
            self.first_unmet(rules, wanted).or(wanted.first().map(|&fact| (fact, false)));
        while let Some((fact, is_conflict)) = next.take() {
            visited.push(fact);
            let condition = model.describe_test(facts.all[fact].test);
            let achievers = &facts.all[fact].achievers;
            let mut link = Unmet { owner: owner.into(), condition, cause: Cause::Unreachable };
            if is_conflict || achievers.is_empty() {
                link.cause = if is_conflict { Cause::Conflict } else { Cause::NoAction };
                chain.push(link);
                break;
            }
            let mut disabled = None;
            for &action in achievers {
                let operator = &model.operators[action];
                let failure = operator
                    .requirement
                    .failed_guard(&start.guards)
                    .or(start.costs[action].is_none().then_some(Failure::Disabled));
                if let Some(failure) = failure {
                    disabled = Some(Unmet::new(model, &operator.name, failure));
                    break;
                }
                if next.is_none() {
                    next = self
                        .first_unmet(rules, &facts.preconditions[action])
                        .filter(|(fact, _)| !visited.contains(fact));
                    owner = &operator.name;
                }
            }
            if disabled.is_some() || next.is_some() {
                link.cause = Cause::ActionsBlocked;
            }
            chain.push(link);
            if let Some(disabled) = disabled {
                chain.push(disabled);
                break;
            }
        }
        chain
    }
}
