//! The executor: it chooses a goal, runs its plan, and replans when a step fails or the world changes.

use super::agent::Planning;
use super::model::{Model, Rules, decode, encode};
use super::{Agent, Outcome, Plan, Planner, Snapshot};
use crate::time::{self, Timer};
use crate::{Blackboard, HasBlackboard, Leaf, Never, Status, htn};

/// The game's side of a planner: it runs the actions `A`, evaluates the guards `G`, and can adjust
/// costs and priorities for its agent. It also implements [`HasBlackboard`].
///
/// Each `start` is followed by calls of `act`, until `act` returns success or failure or `halt` is
/// called. [`goap`](crate::goap) has an example.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<A, G = Never> {
    /// Whether a guard holds. Each guard of the planner is checked once on every tick, so cache an
    /// expensive one.
    fn check(&mut self, guard: G) -> bool;

    /// Runs an action for `dt` seconds. Unless [`apply_effects`](super::Settings::apply_effects) is
    /// set, the blackboard must show the action's effects by the tick after it succeeds.
    fn act(&mut self, action: A, dt: f32) -> Status;

    /// Called before the first `act` of a step.
    fn start(&mut self, action: A) {}

    /// Called when a running step is interrupted, before its replacement starts.
    fn halt(&mut self, action: A) {}

    /// The cost of an action for this agent, given the declared cost. It is asked once when a search
    /// begins. Infinity or NaN disables the action, and a negative cost counts as 0.
    fn cost(&mut self, action: A, declared: f32) -> f32 {
        declared
    }

    /// The priority of a GOAP goal for this agent, given the declared priority. It is asked on every
    /// tick. NaN disables the goal.
    fn priority(&mut self, goal: &str, declared: f32) -> f32 {
        declared
    }
}

/// What an agent did on one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Progress {
    /// No goal needs any work.
    Idle,
    /// It has no plan yet, and its search continues on the next tick.
    Planning,
    /// It ran a step, and its plan is not finished.
    Running,
    /// Its plan has finished, or its goal has come true.
    Finished,
    /// A step has failed. It replans on the next tick.
    StepFailed,
    /// No active goal has a plan. It searches again when something changes.
    NoPlan,
    /// As `NoPlan`, but a search reached [`max_nodes`](super::Settings::max_nodes), so a plan may exist.
    OutOfNodes,
}

/// The memory that searches need, shared by all the agents that one thread ticks. An agent borrows
/// a search from it, and keeps that only while it waits for more budget. It need not be saved.
#[derive(Debug, Default)]
pub struct Workspace {
    #[expect(clippy::vec_box, reason = "agents borrow the boxes, which must not be reallocated")]
    spare: Vec<Box<Planning>>,
    /// The world of the agent that is being ticked.
    world: Snapshot,
    ranking: Vec<(u16, f32)>,
    simulated: Vec<i32>,
}

impl Workspace {
    /// An empty workspace.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<K, A: Leaf, G: Leaf, B: Blackboard> Planner<K, A, G, B> {
    /// Advances an agent by `dt` seconds: observes the world, plans if necessary, and runs the
    /// current step. A negative or NaN `dt` counts as 0. [`goap`](crate::goap) has an example.
    ///
    /// The agent replans when a step fails, and when a variable, a guard or the order of its goals
    /// changes in a way that its plan did not predict. It keeps a plan that is still valid unless
    /// the new one is better: for a more important goal, cheaper, or by a preferred HTN method.
    ///
    /// Searching counts `budget` down, in the units of [`Search::run`](super::Search::run). If that
    /// runs out, a valid plan keeps running and the search continues on the next tick. Give each
    /// agent its own budget, so that none can starve another.
    #[doc(alias = "replan", alias = "execute")]
    pub fn tick(
        &self,
        agent: &mut Agent,
        dt: f32,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
        workspace: &mut Workspace,
        budget: &mut u32,
    ) -> Progress {
        let dt = time::step(dt);
        self.take_over(agent, handler);
        agent.advance(Timer::new(dt));
        self.read_world(agent, handler, &mut workspace.world);
        if agent.current_step().is_some()
            && self.model.is_achieved(agent.state.plan.goal, &workspace.world.values)
        {
            self.halt_running(agent, handler);
            return finish_plan(agent);
        }
        agent.hide_progress(&self.model, &mut workspace.world.values);
        self.rank_goals(&workspace.world, handler, &mut workspace.ranking);
        self.model.notice_changes(agent, workspace);
        if !agent.state.is_up_to_date && !agent.is_planning() {
            self.begin_planning(agent, handler, workspace);
        }
        let adopted = self.model.continue_planning(agent, workspace, budget);

        if agent.state.running != agent.current_step() {
            self.halt_running(agent, handler);
        }
        match (agent.current_step(), agent.state.outcome) {
            (Some(step), _) => self.run_step(agent, step, dt, handler),
            _ if adopted => finish_plan(agent),
            _ if agent.is_planning() || !agent.state.is_up_to_date => Progress::Planning,
            (None, Outcome::NoPlan) => Progress::NoPlan,
            (None, Outcome::OutOfNodes) => Progress::OutOfNodes,
            (None, _) => Progress::Idle,
        }
    }

    /// Halts the running step and forgets the plan, as when the character dies or gets an order.
    pub fn stop(&self, agent: &mut Agent, handler: &mut impl Handler<A, G>) {
        self.take_over(agent, handler);
        self.halt_running(agent, handler);
        *agent = Agent::new();
    }

    fn take_over(&self, agent: &mut Agent, handler: &mut impl Handler<A, G>) {
        if let Some(removed) = agent.bind(&self.model).and_then(|call| call.resolve(&())) {
            handler.halt(removed);
        }
    }

    fn halt_running(&self, agent: &mut Agent, handler: &mut impl Handler<A, G>) {
        if let Some(running) = agent.state.running.take() {
            handler.halt(self.actions[usize::from(running)].leaf);
        }
    }

    /// Variables that are not on the blackboard follow the plan's own predictions.
    fn read_world(
        &self,
        agent: &Agent,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
        world: &mut Snapshot,
    ) {
        world.values.clone_from(&agent.state.expected.values);
        if world.values.is_empty() {
            world
                .values
                .extend(self.model.variables.iter().map(|variable| encode(variable.initial)));
        }
        self.read_keys(handler.blackboard(), &mut world.values);
        self.read_guards(handler, &mut world.guards);
    }

    /// Lists the active goals with their priorities, most important first. HTN has only its root.
    pub(super) fn rank_goals(
        &self,
        world: &Snapshot,
        handler: &mut impl Handler<A, G>,
        ranking: &mut Vec<(u16, f32)>,
    ) {
        ranking.clear();
        let Rules::Goap(rules) = &self.model.rules else { return ranking.push((0, 0.0)) };
        for (index, (goal, compiled)) in (0..).zip(self.goals.iter().zip(&rules.goals)) {
            let is_relevant = compiled.relevance.failure(&world.values, &world.guards).is_none();
            if is_relevant && !self.model.is_achieved(index, &world.values) {
                // Adding zero turns −0 into 0, which `total_cmp` would tell apart.
                let priority = handler.priority(&goal.name, goal.priority) + 0.0;
                ranking.extend((!priority.is_nan()).then_some((index, priority)));
            }
        }
        ranking.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    }

    fn begin_planning(
        &self,
        agent: &mut Agent,
        handler: &mut impl Handler<A, G>,
        workspace: &mut Workspace,
    ) {
        agent.state.is_up_to_date = true;
        agent.state.outcome = Outcome::NotStarted;
        let Some((&first, others)) = agent.state.goals.split_first() else { return };
        let mut planning = workspace.spare.pop().unwrap_or_default();
        planning.fallbacks.clear();
        planning.fallbacks.extend(others.iter().rev());
        planning.completed.clear();
        planning.hit_node_limit = false;
        let start = planning.search.start_mut();
        start.assign(&workspace.world);
        self.read_costs(handler, &mut start.costs);
        agent.disable_failed(&mut start.costs);
        planning.search.restart(&self.model, first);
        agent.state.planning = Some(planning);
    }

    fn run_step(
        &self,
        agent: &mut Agent,
        step: u16,
        dt: f32,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
    ) -> Progress {
        let leaf = self.actions[usize::from(step)].leaf;
        if agent.state.running.replace(step).is_none() {
            handler.start(leaf);
        }
        let status = handler.act(leaf, dt);
        if status == Status::Running {
            return Progress::Running;
        }
        agent.state.running = None;
        if status == Status::Failure {
            agent.note_failure(step, self.model.settings.retry_delay);
            agent.drop_plan();
            // A search that began before the failure could return the same action.
            agent.state.planning = None;
            return Progress::StepFailed;
        }
        self.model.operators[usize::from(step)].apply(&mut agent.state.expected.values);
        if self.model.settings.apply_effects {
            self.write_effects(step, handler.blackboard());
        }
        if let Some(planning) = &mut agent.state.planning {
            planning.completed.push(step);
        }
        agent.state.progress += 1;
        if agent.current_step().is_some() { Progress::Running } else { finish_plan(agent) }
    }

    fn write_effects(&self, step: u16, blackboard: &mut B) {
        for update in &self.model.operators[usize::from(step)].updates {
            if let Some(&(_, key)) = self.keys.iter().find(|entry| entry.0 == update.variable) {
                let value = update.applied_to(encode(blackboard.get(key)));
                blackboard.set(key, decode(key.ty(), value));
            }
        }
    }
}

fn finish_plan(agent: &mut Agent) -> Progress {
    agent.drop_plan();
    agent.forgive_failures();
    Progress::Finished
}

impl Model {
    /// Whether a GOAP goal holds. An HTN task is finished only by its steps.
    fn is_achieved(&self, goal: u16, values: &[i32]) -> bool {
        let Rules::Goap(rules) = &self.rules else { return false };
        rules.goals[usize::from(goal)].tests.iter().all(|test| test.holds(values))
    }

    /// If the world is not as the agent expects, schedules a search, and drops a plan that no longer works.
    fn notice_changes(&self, agent: &mut Agent, workspace: &mut Workspace) {
        let goals = workspace.ranking.iter().map(|entry| entry.0);
        if agent.state.expected == workspace.world
            && goals.clone().eq(agent.state.goals.iter().copied())
        {
            return;
        }
        agent.state.expected.assign(&workspace.world);
        agent.state.goals.clear();
        agent.state.goals.extend(goals);
        agent.replan();
        if !self.is_valid(&agent.state.plan, agent.state.progress, &agent.state.goals, workspace) {
            agent.drop_plan();
        }
    }

    /// Whether the steps of `plan` from `first` on would work in the current world.
    fn is_valid(
        &self,
        plan: &Plan,
        first: usize,
        active_goals: &[u16],
        workspace: &mut Workspace,
    ) -> bool {
        let Workspace { world, simulated, .. } = workspace;
        simulated.clone_from(&world.values);
        let mut methods =
            plan.methods.iter().skip_while(|used| (used.first_step as usize) < first).peekable();
        for (index, &step) in plan.steps.iter().enumerate().skip(first) {
            // The conditions of an HTN method must hold when its first step starts.
            while let (Some(used), Rules::Htn(rules)) =
                (methods.next_if(|used| used.first_step as usize <= index), &self.rules)
            {
                if rules.methods[usize::from(used.method)]
                    .requirement
                    .failure(simulated, &world.guards)
                    .is_some()
                {
                    return false;
                }
            }
            let operator = &self.operators[usize::from(step)];
            if operator.requirement.failure(simulated, &world.guards).is_some() {
                return false;
            }
            operator.apply(simulated);
        }
        match &self.rules {
            Rules::Goap(_) => {
                active_goals.contains(&plan.goal) && self.is_achieved(plan.goal, simulated)
            }
            Rules::Htn(rules) => methods.all(|used| {
                rules.methods[usize::from(used.method)]
                    .requirement
                    .failure(simulated, &world.guards)
                    .is_none()
            }),
        }
    }

    /// Runs the agent's search, if it has one, and says whether the agent has adopted a new plan.
    fn continue_planning(
        &self,
        agent: &mut Agent,
        workspace: &mut Workspace,
        budget: &mut u32,
    ) -> bool {
        let Some(mut planning) = agent.state.planning.take() else { return false };
        let adopted = loop {
            let outcome = planning.search.advance(self, budget);
            planning.hit_node_limit |= outcome == Outcome::OutOfNodes;
            if outcome == Outcome::OutOfBudget {
                agent.state.planning = Some(planning);
                return false;
            }
            if outcome == Outcome::Found {
                agent.state.outcome = Outcome::Found;
                break self.adopt_if_better(agent, &planning, workspace);
            }
            let Some(next) = planning.fallbacks.pop() else {
                agent.state.outcome =
                    if planning.hit_node_limit { Outcome::OutOfNodes } else { Outcome::NoPlan };
                agent.forgive_failures();
                break false;
            };
            planning.search.restart(self, next);
        };
        workspace.spare.push(planning);
        adopted
    }

    /// The search began some ticks ago, so its plan is first checked against the current world.
    fn adopt_if_better(
        &self,
        agent: &mut Agent,
        planning: &Planning,
        workspace: &mut Workspace,
    ) -> bool {
        let new = planning.search.plan();
        let shares_history = new.steps.starts_with(&planning.completed);
        let first = if shares_history { planning.completed.len() } else { 0 };
        let is_valid = self.is_valid(new, first, &agent.state.goals, workspace);
        if !is_valid || !shares_history {
            agent.replan();
        }
        let old = &agent.state.plan;
        let rank = |goal: u16| agent.state.goals.iter().position(|&active| active == goal);
        let costs = planning.search.costs();
        let is_better = match self.rules {
            _ if agent.current_step().is_none() => true,
            Rules::Goap(_) if new.goal != old.goal => rank(new.goal) < rank(old.goal),
            Rules::Goap(_) => new.cost(first, costs) < old.cost(agent.state.progress, costs),
            Rules::Htn(_) => htn::is_preferred(&new.methods, &old.methods, agent.state.progress),
        };
        if is_valid && is_better {
            agent.state.plan.assign(new);
            agent.state.progress = first;
        }
        is_valid && is_better
    }
}
