//! A multi-agent system: its agents, their programs, and the calls that a game makes on each tick.

use std::sync::{Mutex, PoisonError};

use crate::agent::{Agent, Buffers};
use crate::cycle::{self, start};
use crate::intention::{Origin, State};
use crate::mind::{Mind, Timers};
use crate::post::{Address, Mail, Messaging, check_name};
use crate::shared::Shared;
use crate::solver::Solver;
use crate::term::mix;
use crate::{ActionId, AgentId, Error, Host, Performative, Program, Settings, Term};

pub(crate) const MAX_AGENTS: usize = 1_000_000;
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
    for percept in percepts {
        if !percept.is_ground() {
            return Err(percept.refuse("holds a variable, so it cannot be a percept"));
        }
        percept.check_literal()?;
    }
    Ok(())
}

/// A multi-agent system: BDI agents that can send each other messages, and their shared virtual clock.
///
/// In the belief-desire-intention model, an agent has *beliefs* about the world, goals that it
/// *desires*, and *intentions*: the plans that it has committed to. Each change of a belief or a goal is
/// an event. In each reasoning cycle the agent takes one event, selects a plan whose trigger matches it
/// and whose context follows from the beliefs, and executes one step of one intention. See Rao,
/// "AgentSpeak(L): BDI agents speak out in a logical computable language" (1996), and Bordini, Hübner
/// and Wooldridge, *Programming Multi-Agent Systems in AgentSpeak using Jason* (2007).
///
/// Nothing runs until [`step`](Self::step) or [`run`](Self::run) is called, and the results are
/// deterministic. With the `serde` feature a society can be saved between any two calls, together with
/// its programs. The [crate's page](crate) has an example.
#[doc(alias = "multi-agent system", alias = "MAS", alias = "interpreter")]
#[derive(Clone, Debug)]
pub struct Society {
    pub(crate) shared: Shared,
    pub(crate) post: Messaging,
    /// By slot. That of a removed agent is empty.
    pub(crate) minds: Vec<Mind>,
    pub(crate) timers: Timers,
    pub(crate) seed: u64,
    /// How many agents there have ever been.
    pub(crate) added: u64,
    pub(crate) scratch: Scratch,
}

/// Memory that is reused between calls. It holds no state. The mutex is never locked: it only
/// lets a society be shared between threads.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Mutex<(Buffers, Solver)>);

impl Scratch {
    #[inline]
    pub fn get(&mut self) -> &mut (Buffers, Solver) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Society {
    /// Creates an empty society at time 0. Each agent's random stream is derived from `seed`.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] if a setting is out of range.
    pub fn new(seed: u64, settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            shared: Shared { settings, programs: Vec::new(), now: 0 },
            post: Messaging::default(),
            minds: Vec::new(),
            timers: Timers::new(),
            seed,
            added: 0,
            scratch: Scratch::default(),
        })
    }

    /// The resource limits.
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    /// Adds an agent with the program's initial beliefs and goals.
    ///
    /// # Errors
    ///
    /// - [`Error::Invalid`] if `name` is taken, empty, over 255 bytes, `self` or `percept`.
    /// - [`Error::Start`] if an initial belief or goal cannot be evaluated, or exceeds a limit.
    /// - [`Error::Limit`] if there are already 1,000,000 agents.
    #[doc(alias = "spawn")]
    pub fn add(&mut self, name: &str, program: &Program) -> Result<AgentId, Error> {
        self.add_with(name, program, [])
    }

    /// Adds an agent with further initial beliefs, which follow those of its program.
    ///
    /// # Errors
    ///
    /// Those of [`add`](Self::add), and [`Error::Invalid`] if a belief is not an atom or a structure.
    pub fn add_with(
        &mut self,
        name: &str,
        program: &Program,
        beliefs: impl IntoIterator<Item = Term>,
    ) -> Result<AgentId, Error> {
        let beliefs: Vec<Term> = beliefs.into_iter().collect();
        for belief in &beliefs {
            belief.check_literal()?;
        }
        self.register(name, program, Mind::default(), |agent, solver| {
            start::start(agent, solver, beliefs)
        })
    }

    /// Adds an agent with this mind, if `prepare` succeeds on it.
    pub(crate) fn register(
        &mut self,
        name: &str,
        program: &Program,
        mind: Mind,
        prepare: impl FnOnce(&mut Agent<'_>, &mut Solver) -> Result<(), Error>,
    ) -> Result<AgentId, Error> {
        check_name(name)?;
        if self.find(name).is_some() {
            return Err(Error::Invalid {
                item: name.into(),
                cause: "is already the name of an agent",
            });
        }
        let is_new = self.post.slots.len() == self.minds.len();
        if is_new && self.minds.len() >= MAX_AGENTS {
            return Err(Error::Limit { what: "agents", limit: MAX_AGENTS });
        }
        let is_free = |slot: &usize| self.post.addresses[*slot].name.is_none();
        let slot =
            (self.post.first_free..self.minds.len()).find(is_free).unwrap_or(self.minds.len());
        self.post.first_free = slot;
        if is_new {
            self.minds.push(Mind::default());
            self.post.add_slot();
        }
        let slot = slot as u32;
        let mind = Mind { stream: mix(mix(0, self.seed), self.added), ..mind };
        if let Err(error) = self.change(slot, mind, Some(program), prepare) {
            if is_new {
                self.minds.pop();
                self.post.addresses.pop();
            }
            return Err(error);
        }
        self.post.addresses[slot as usize].name = Some(Term::atom(name));
        self.post.slots.insert(Term::atom(name), slot);
        self.added = self.added.wrapping_add(1);
        Ok(self.post.id(slot))
    }

    /// Removes an agent with its intentions and unread messages. Returns false if it was already removed.
    ///
    /// Another agent's question that it has not answered fails with `receiver_not_found`, unless the
    /// question has a timeout.
    #[doc(alias = "despawn", alias = "kill")]
    pub fn remove(&mut self, agent: AgentId) -> bool {
        let Some(name) = self.name(agent).map(Term::atom) else { return false };
        self.post.slots.remove(&name);
        self.abandon_questions(agent, &name);
        self.post.directory.remove_agent(&name);
        self.post.first_free = self.post.first_free.min(agent.index());
        let generation = agent.generation.wrapping_add(1);
        self.post.addresses[agent.index()] = Address { generation, ..Address::default() };
        self.post.set_awake(agent.slot, false);
        if let Some(time) = std::mem::take(&mut self.minds[agent.index()]).timer {
            self.timers.remove(&(time, agent.slot));
        }
        true
    }

    /// Tells those who wait for an answer from an agent that none will come.
    fn abandon_questions(&mut self, agent: AgentId, name: &Term) {
        let mind = &self.minds[agent.index()];
        let unread =
            self.post.addresses[agent.index()].mail.iter().filter(|mail| !mail.is_answer());
        let queued = mind.events.iter().filter_map(|event| match event.origin {
            Origin::Request(_, ticket) => Some((event.subject.packed.clone(), ticket)),
            _ => None,
        });
        let being_answered =
            mind.intentions.iter().filter_map(|intention| intention.asker.as_ref());
        let questions: Vec<(Term, u64)> = (unread.map(|mail| (mail.source.clone(), mail.ticket)))
            .chain(queued)
            .chain(being_answered.map(|asker| (asker.source.clone(), asker.ticket)))
            .chain(mind.extras.iter().flat_map(|extras| extras.unanswered.clone()))
            .filter(|(_, ticket)| *ticket != 0)
            .collect();
        for (asker, ticket) in questions {
            let Some(slot) = self.post.look_up(&asker) else { continue };
            let content = Term::atom("removed");
            let time = self.shared.now;
            let mail = Mail {
                source: name.clone(),
                performative: Performative::Custom,
                content,
                vars: 0,
                time,
                ticket,
            };
            self.post.push(slot, mail);
        }
    }

    /// Looks up an agent by name.
    pub fn find(&self, name: &str) -> Option<AgentId> {
        self.post.find(name)
    }

    /// An agent's name, or `None` if it has been removed.
    pub fn name(&self, agent: AgentId) -> Option<&str> {
        self.post.name(agent).map(Term::name)
    }

    /// The agents, in the order in which [`step`](Self::step) runs them.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.post.living()
    }

    /// Hot reload: replaces an agent's program while it runs.
    ///
    /// The agent keeps its beliefs and intentions. Running plans finish as they were written, and every
    /// new event uses the new plans, so a recursive goal changes at its next call. The agent gets the new
    /// rules, and those initial beliefs whose name and arity the old program did not have. Plans and
    /// rules that it added at run time stay. A paused proof starts again.
    ///
    /// ```
    /// use ai_bdi::{Program, Settings, Society};
    ///
    /// let script = |mood| format!("!live. +!live <- -+mood({mood}); .wait(100); !live.");
    /// let mut society = Society::new(1, Settings::default())?;
    /// let agent = society.add("a", &Program::parse("a.asl", &script("calm"))?)?;
    /// society.step(&mut (), 10);
    /// society.set_program(agent, &Program::parse("a.asl", &script("wild"))?)?;
    /// society.advance(100);
    /// society.step(&mut (), 10);
    /// assert_eq!(society.beliefs(agent).next().unwrap().to_string(), "mood(wild)[source(self)]");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoAgent`] if the agent has been removed, and [`Error::Start`] if a new initial belief
    /// cannot be evaluated or exceeds a limit. The agent then keeps its old program.
    #[doc(alias = "hot reload")]
    pub fn set_program(&mut self, agent: AgentId, program: &Program) -> Result<(), Error> {
        let mind = self.mind(agent).ok_or(Error::NoAgent)?;
        let old = self.shared.programs[mind.program as usize].clone();
        if old == *program {
            return Ok(());
        }
        self.change(agent.slot, mind.clone(), Some(program), |agent, solver| {
            start::change_from(agent, solver, &old.0)
        })
    }

    /// Drops an agent's intentions and events, and posts its initial goals again. The agent keeps its
    /// beliefs and its unread messages.
    ///
    /// # Errors
    ///
    /// [`Error::NoAgent`] if the agent has been removed, and [`Error::Start`] if an initial goal cannot
    /// be evaluated or exceeds a limit.
    pub fn restart(&mut self, agent: AgentId) -> Result<(), Error> {
        let mind = self.mind(agent).ok_or(Error::NoAgent)?.clone();
        self.change(agent.slot, mind, None, start::restart)
    }

    /// Replaces all of an agent's percepts. The [crate's page](crate) has an example.
    ///
    /// In its next cycle the agent removes the beliefs that it no longer perceives, and adds the new ones
    /// with `source(percept)`. Only the changes raise events.
    ///
    /// # Errors
    ///
    /// - [`Error::NoAgent`] if the agent has been removed.
    /// - [`Error::Invalid`] if a percept is not a ground atom or structure.
    /// - [`Error::Limit`] if there are more than 4,096 percepts.
    #[doc(alias = "belief update", alias = "sense")]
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

    /// Sends a message from outside the society, such as a player's order. `from` need not be an agent.
    ///
    /// ```
    /// use ai_bdi::{Performative, Program, Settings, Society, Term};
    ///
    /// let mut society = Society::new(1, Settings::default())?;
    /// let ant = society.add("ant", &Program::parse("ant.asl", "+!guard(P) <- +post(P).")?)?;
    /// society.send("player", ant, Performative::Achieve, Term::parse("guard(gate)")?)?;
    /// society.step(&mut (), 10);
    /// assert_eq!(society.beliefs(ant).next().unwrap().to_string(), "post(gate)[source(self)]");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::NoAgent`] if the receiver has been removed.
    /// - [`Error::Invalid`] if the content does not suit the performative.
    /// - [`Error::MailboxFull`] if the receiver has too many unread messages.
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

    /// Reports the result of an action that was [`Running`](crate::Outcome::Running). Returns false if
    /// no intention waits for the action any more.
    ///
    /// ```
    /// use ai_bdi::{ActionId, AgentId, Host, Outcome, Program, Settings, Society, Term};
    ///
    /// struct World(Vec<ActionId>);
    /// impl Host for World {
    ///     fn act(&mut self, _: AgentId, _: &Term, id: ActionId) -> Outcome {
    ///         self.0.push(id);
    ///         Outcome::Running
    ///     }
    /// }
    /// let mut world = World(Vec::new());
    /// let mut society = Society::new(1, Settings::default())?;
    /// let agent = society.add("a", &Program::parse("a.asl", "!g. +!g <- walk; +arrived.")?)?;
    /// society.step(&mut world, 10);
    /// assert_eq!(society.beliefs(agent).count(), 0);
    /// society.finish(world.0[0], true);
    /// society.step(&mut world, 10);
    /// assert_eq!(society.beliefs(agent).count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Whether an intention still waits for a running action. If not, the host can cancel the action.
    pub fn is_awaited(&self, action: ActionId) -> bool {
        self.mind(action.agent).is_some_and(|mind| mind.awaiting(action.ticket).is_some())
    }

    /// The virtual time, in milliseconds, which is the unit of `.wait`.
    pub fn now(&self) -> u64 {
        self.shared.now
    }

    /// Advances the virtual clock, and wakes the agents whose waits have ended.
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
    /// A cycle updates the percepts, reads one message, handles one event, and executes one step of one
    /// intention. An agent with nothing to do sleeps, and costs nothing until something wakes it.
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
    /// When an agent's budget is spent, its turn ends. A proof in progress pauses, and continues in
    /// the next call with the same beliefs. Work that cannot pause, such as one `.sort`, is charged to
    /// the agent's next turns.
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
            agent.switch_to(mind, slot);
        }
        if !self.post.changes.is_empty() {
            self.apply_changes(host);
        }
        total
    }

    /// Runs one agent until it has nothing to do, or until `budget` is spent. The budget counts reasoning
    /// cycles, and the work is limited as in [`step`](Self::step). [`unlimited`](crate::unlimited) has
    /// an example.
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

    /// Pauses or resumes an agent. Messages to a paused agent wait in its mailbox, up to the limit. Does
    /// nothing if the agent has been removed.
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

    /// The next virtual time at which a wait ends or a timer is due, in milliseconds.
    pub fn next_timer(&self) -> Option<u64> {
        self.timers.range((self.shared.now.saturating_add(1), 0)..).next().map(|timer| timer.0)
    }

    /// Whether nothing more will happen without input from the host: no agent is awake, and none is
    /// waiting for a time.
    pub fn is_idle(&self) -> bool {
        let mut awake =
            std::iter::successors(self.post.next_awake(0), |slot| self.post.next_awake(slot + 1));
        !awake.any(|slot| self.is_awake(self.post.id(slot))) && self.next_timer().is_none()
    }

    pub(crate) fn mind(&self, agent: AgentId) -> Option<&Mind> {
        self.post.name(agent).map(|_| &self.minds[agent.index()])
    }

    /// Works on the agent in a slot, outside its turn.
    pub(crate) fn with_agent(&mut self, slot: u32, work: impl FnOnce(&mut Agent<'_>)) {
        let mind = &mut self.minds[slot as usize];
        work(&mut Agent::new(
            mind,
            slot,
            &mut self.post,
            &self.shared,
            &mut self.scratch.get().0,
            None,
        ));
        self.scratch.get().0.env.refuel(self.shared.settings.work);
        mind.set_timer(slot, &mut self.timers);
        self.post.set_awake(slot, true);
    }

    /// Puts `mind` in the slot, if `work` on it succeeds.
    fn change(
        &mut self,
        slot: u32,
        mut mind: Mind,
        program: Option<&Program>,
        work: impl FnOnce(&mut Agent<'_>, &mut Solver) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut replaced = None;
        if let Some(program) = program {
            let position = self.position_of(program);
            mind.program = position as u32;
            replaced = Some(self.put_program(position, Some(program.clone())));
        }
        if let Some(extras) = &mut mind.extras {
            extras.paused = None;
        }
        let (buffers, solver) = self.scratch.get();
        let outcome = work(
            &mut Agent::new(&mut mind, slot, &mut self.post, &self.shared, buffers, None),
            solver,
        );
        buffers.env.refuel(self.shared.settings.work);
        if outcome.is_err() {
            if let Some(old) = replaced {
                self.put_program(mind.program as usize, old);
            }
            return outcome;
        }
        self.minds[slot as usize] = mind;
        self.with_agent(slot, |agent| agent.publish_message_handling());
        Ok(())
    }

    /// Where to keep a program: in place of an equal one, or of one that nothing uses any more, or
    /// else at the end. After a load the equal one is replaced by the host's copy, which the next
    /// call then recognises by its address.
    fn position_of(&self, program: &Program) -> usize {
        if let Some(position) = self.shared.programs.iter().position(|known| known == program) {
            return position;
        }
        let mut is_used = vec![false; self.shared.programs.len()];
        for mind in self.agents().map(|agent| &self.minds[agent.index()]) {
            is_used[mind.program as usize] = true;
            for frame in mind.intentions.iter().flat_map(|intention| &intention.frames) {
                is_used[frame.program as usize] = true;
            }
        }
        is_used.iter().position(|is_used| !is_used).unwrap_or(is_used.len())
    }

    /// Stores a program, and returns the one that it replaces. Storing that result undoes the change.
    fn put_program(&mut self, position: usize, program: Option<Program>) -> Option<Program> {
        let programs = &mut self.shared.programs;
        match (program, programs.get_mut(position)) {
            (Some(program), Some(old)) => Some(std::mem::replace(old, program)),
            (Some(program), None) => {
                programs.push(program);
                None
            }
            (None, _) => programs.pop(),
        }
    }
}
