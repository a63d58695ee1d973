//! GOAP's plans against the known least costs.

use std::path::Path;

use ai_fsm::planning::Outcome;
use anyhow::{Result, ensure};
use benches::planning::{Case, GOAL, cases};

/// Each plan must have the least cost, and the problem without a plan must be proven to have none.
pub fn least_costs(data: &Path) -> Result<usize> {
    let cases = cases(data)?;
    for Case { name, problem, least_cost } in &cases {
        let planner = problem.planner()?;
        let result = planner.plan(&planner.initial_state(), GOAL)?;
        let agrees =
            least_cost.map_or(result.outcome == Outcome::NoPlan, |cost| result.cost == cost);
        ensure!(agrees, "{name}: the least cost is {least_cost:?}, but we answer {result}");
    }
    Ok(cases.len())
}
