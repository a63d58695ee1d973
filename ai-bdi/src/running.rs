//! What a game calls each tick: percepts in, time on, cycles run.

use crate::agent::Agent;
use crate::cycle;
use crate::intention::State;
use crate::post::Mail;
use crate::{ActionId, AgentId, Error, Host, Performative, Society, Term};

pub(crate) const MAX_PERCEPTS: usize = 4096;

/// The work that an agent may do in one call by default: about a quarter of a millisecond.
const WORK_PER_CALL: u32 = 10_000;
/// A caller that asks for many cycles gets this much for each, which ordinary cycles stay well below.
const WORK_PER_CYCLE: u32 = 100;

fn default_work(cycles: u32) -> u32 {
    cycles.saturating_mul(WORK_PER_CYCLE).max(WORK_PER_CALL)
}

pub(crate) fn check_percepts(percepts: &[Term]) -> Result<(), Error> {
    if percepts.len() > MAX_PERCEPTS {
        return Err(Error::Limit { what: "percepts", limit: MAX_PERCEPTS });
    }
    percepts.iter().try_for_each(|percept| match percept.is_ground() {
        true => percept.check_literal(),
        false => Err(percept.refuse("holds a variable, so it cannot be a percept")),
    })
}

impl Society {
    /// Replaces all of an agent's percepts, of which there can be 4,096.
    ///
    /// At its next cycle it loses the beliefs that it no longer perceives and gains the new ones,
    /// with `source(percept)`. Only the changes raise events.
    pub fn perceive(
        &mut self,
        agent: AgentId,
        percepts: impl IntoIterator<Item = Term>,
    ) -> Result<(), Error> {
        self.post.name(agent).ok_or(Error::NoAgent)?;
        let mind = &mut self.minds[agent.index()];
        let earlier = mind.next_percepts.len();
        mind.next_percepts.extend(percepts.into_iter().take(MAX_PERCEPTS + 1));
        if let Err(error) = check_percepts(&mind.next_percepts[earlier..]) {
            mind.next_percepts.truncate(earlier);
            return Err(error);
        }
        mind.next_percepts.drain(..earlier);
        mind.has_percepts = true;
        self.post.set_awake(agent.slot, true);
        Ok(())
    }

    /// Sends a message from outside, such as a player's order. `from` need not be an agent.
    pub fn send(
        &mut self,
        from: &str,
        to: AgentId,
        performative: Performative,
        content: Term,
    ) -> Result<(), Error> {
        self.post.name(to).ok_or(Error::NoAgent)?;
        let mail = Mail::checked(Term::atom(from), performative, content, self.shared.now)?;
        self.post.deliver(to.slot, mail, &self.shared.settings)
    }

    /// Ends an action that was [`Running`](crate::Outcome::Running). False if nothing waits for it
    /// any more.
    pub fn finish(&mut self, action: ActionId, success: bool) -> bool {
        let Some(id) = self.mind(action.agent).and_then(|mind| mind.awaiting(action.ticket)) else {
            return false;
        };
        let mind = &mut self.minds[action.agent.index()];
        if let State::Acting { result, .. } = &mut mind.get_mut(id).state {
            *result = Some(success);
        }
        mind.finished.push_back(id);
        self.post.set_awake(action.agent.slot, true);
        true
    }

    /// Whether an intention still waits for a running action. If not, the host can call it off.
    pub fn is_awaited(&self, action: ActionId) -> bool {
        self.mind(action.agent).is_some_and(|mind| mind.awaiting(action.ticket).is_some())
    }

    /// The virtual time, in milliseconds, which is the unit of `.wait`.
    pub fn now(&self) -> u64 {
        self.shared.now
    }

    /// Moves the clock on, and wakes the agents whose waits are over.
    #[inline]
    pub fn advance(&mut self, milliseconds: u64) {
        self.shared.now = self.shared.now.saturating_add(milliseconds);
        while let Some(&(time, slot)) = self.timers.first()
            && time <= self.shared.now
        {
            self.timers.pop_first();
            self.minds[slot as usize].timer = None;
            self.post.set_awake(slot, true);
        }
    }

    /// Gives each agent in turn up to `cycles` reasoning cycles, and returns how many were run.
    ///
    /// A cycle takes the percepts, one message and one event, and runs one step of one intention.
    /// An agent stops when it has nothing to do, and then costs nothing until something wakes it.
    ///
    /// Each agent may do 10,000 units of work, or 100 for each cycle if that is more; see
    /// [`step_within`](Self::step_within).
    #[inline]
    pub fn step(&mut self, host: &mut dyn Host, cycles: u32) -> u64 {
        self.step_within(host, cycles, default_work(cycles))
    }

    /// [`step`](Self::step), with a budget of `work` units for each agent. A unit is about one belief
    /// tried or one part of a term copied, and takes some 10 to 30 ns.
    ///
    /// When an agent's budget is spent, its turn ends. A proof that is under way pauses, and goes on
    /// in the next call with the same beliefs. Work that cannot pause, such as one `.sort`, is paid
    /// off in the agent's next turns.
    ///
    /// ```
    /// # use ai_bdi::{Program, Settings, Society};
    /// let program = Program::parse("a.asl", "!g. +!g <- .count(.range(_,1,9000),N); +total(N).")?;
    /// let mut society = Society::new(1, Settings::default())?;
    /// let agent = society.add("a", &program)?;
    /// let mut frames = 0;
    /// while society.step_within(&mut (), 10, 1000) > 0 {
    ///     frames += 1;
    /// }
    /// assert!(frames > 9);
    /// assert_eq!(society.beliefs(agent).next().unwrap().to_string(), "total(9000)[source(self)]");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn step_within(&mut self, host: &mut dyn Host, cycles: u32, work: u32) -> u64 {
        let Some(first) = self.post.next_awake(0) else { return 0 };
        let mut minds = self.minds[first as usize..].iter_mut();
        let Some(mind) = minds.next() else { return 0 };
        let (buffers, solver) = self.scratch.get();
        let mut agent = Agent::new(mind, first, &mut self.post, &self.shared, buffers, Some(host));
        let mut total = 0;
        loop {
            let mut left = cycles;
            cycle::run(&mut agent, solver, &mut left, work, &mut self.timers);
            total += u64::from(cycles - left);
            let Some(slot) = agent.post.next_awake(agent.me + 1) else { break };
            let Some(mind) = minds.nth((slot - agent.me - 1) as usize) else { break };
            agent.turn_to(mind, slot);
        }
        if !self.post.changes.is_empty() {
            self.apply_changes(host);
        }
        total
    }

    /// Runs one agent until it has nothing to do, or until `budget`, which counts cycles, is spent.
    /// Its work is limited as in [`step`](Self::step).
    pub fn run(&mut self, agent: AgentId, host: &mut dyn Host, budget: &mut u32) {
        self.run_within(agent, host, budget, &mut default_work(*budget));
    }

    /// [`run`](Self::run), with a budget of work as in [`step_within`](Self::step_within). Both
    /// budgets are counted down, so several agents can share one.
    pub fn run_within(
        &mut self,
        agent: AgentId,
        host: &mut dyn Host,
        cycles: &mut u32,
        work: &mut u32,
    ) {
        if self.is_awake(agent) {
            let (buffers, solver) = self.scratch.get();
            let mind = &mut self.minds[agent.index()];
            let mut agent =
                Agent::new(mind, agent.slot, &mut self.post, &self.shared, buffers, Some(host));
            *work = cycle::run(&mut agent, solver, cycles, *work, &mut self.timers);
            self.apply_changes(host);
        }
    }

    /// Keeps an agent from running, or lets it run again. Its mail waits, up to the limit.
    pub fn set_paused(&mut self, agent: AgentId, paused: bool) {
        if self.post.name(agent).is_some() {
            self.minds[agent.index()].paused = paused;
            self.post.set_awake(agent.slot, !paused);
        }
    }

    /// Whether a cycle would give the agent something to do.
    pub fn is_awake(&self, agent: AgentId) -> bool {
        self.mind(agent).is_some_and(|mind| {
            !mind.paused && (mind.has_work(self.shared.now) || self.post.has_mail(agent.slot))
        })
    }

    /// The next time at which a wait ends.
    pub fn next_timer(&self) -> Option<u64> {
        self.timers.range((self.shared.now.saturating_add(1), 0)..).next().map(|timer| timer.0)
    }

    /// Whether nothing more will happen unless the host makes it: no agent is awake, and none waits
    /// for a time.
    pub fn is_idle(&self) -> bool {
        let mut awake =
            std::iter::successors(self.post.next_awake(0), |slot| self.post.next_awake(slot + 1));
        !awake.any(|slot| self.is_awake(self.post.id(slot))) && self.next_timer().is_none()
    }
}
