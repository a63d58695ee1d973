//! The agents of a game: adding them, changing their programs and removing them.

use std::sync::{Mutex, PoisonError};

use crate::agent::{Agent, Buffers};
use crate::cycle::start;
use crate::intention::Origin;
use crate::mind::{Mind, Timers};
use crate::post::{Address, Mail, Post, check_name};
use crate::shared::Shared;
use crate::solver::Solver;
use crate::term::mix;
use crate::{AgentId, Error, Performative, Program, Settings, Term};

pub(crate) const MAX_AGENTS: usize = 1_000_000;

/// Agents that can send each other messages, and the virtual clock that they share.
///
/// Nothing runs until [`step`](Self::step) or [`run`](Self::run) is called, and the same calls
/// always give the same result. With the `serde` feature it can be saved between any two calls,
/// programs included.
#[derive(Clone, Debug)]
pub struct Society {
    pub(crate) shared: Shared,
    pub(crate) post: Post,
    /// By slot. That of a removed agent is empty.
    pub(crate) minds: Vec<Mind>,
    pub(crate) timers: Timers,
    pub(crate) seed: u64,
    /// How many agents there have ever been.
    pub(crate) added: u64,
    pub(crate) scratch: Scratch,
}

/// Memory that is kept warm between calls. It holds no state. The mutex is never locked: it only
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
    /// No agents, at time 0. `seed` gives each agent its own random numbers.
    pub fn new(seed: u64, settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            shared: Shared { settings, programs: Vec::new(), now: 0 },
            post: Post::default(),
            minds: Vec::new(),
            timers: Timers::new(),
            seed,
            added: 0,
            scratch: Scratch::default(),
        })
    }

    /// The limits in force.
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    /// Adds an agent with the program's beliefs and goals. No two living agents share a name.
    pub fn add(&mut self, name: &str, program: &Program) -> Result<AgentId, Error> {
        self.add_with(name, program, [])
    }

    /// Adds an agent that has more beliefs, as if they followed those of its program.
    pub fn add_with(
        &mut self,
        name: &str,
        program: &Program,
        beliefs: impl IntoIterator<Item = Term>,
    ) -> Result<AgentId, Error> {
        let beliefs: Vec<Term> = beliefs.into_iter().collect();
        beliefs.iter().try_for_each(Term::check_literal)?;
        self.enrol(name, program, Mind::default(), |agent, solver| {
            start::start(agent, solver, beliefs)
        })
    }

    /// Adds an agent with this mind, if `prepare` succeeds on it.
    pub(crate) fn enrol(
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
        let (slot, is_new) = match self.post.slots.len() == self.minds.len() {
            true if self.minds.len() >= MAX_AGENTS => {
                return Err(Error::Limit { what: "agents", limit: MAX_AGENTS });
            }
            true => (self.minds.len(), true),
            false => (
                self.post.addresses.iter().position(|at| at.name.is_none()).unwrap_or_default(),
                false,
            ),
        };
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

    /// Removes an agent with its intentions and its unread mail. False if it was not there.
    ///
    /// A question that it has not answered fails with `receiver_not_found`, unless that has a timeout.
    pub fn remove(&mut self, agent: AgentId) -> bool {
        let Some(name) = self.name(agent).map(Term::atom) else { return false };
        self.post.slots.remove(&name);
        self.abandon_questions(agent, &name);
        self.post.directory.providers.retain(|entry| entry.1 != name);
        self.post.directory.subscribers.retain(|entry| entry.1 != name);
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
        let in_hand = mind.intentions.iter().filter_map(|intention| intention.asker.as_ref());
        let questions: Vec<(Term, u64)> = (unread.map(|mail| (mail.source.clone(), mail.ticket)))
            .chain(queued)
            .chain(in_hand.map(|asker| (asker.source.clone(), asker.ticket)))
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

    /// The living agent with this name.
    pub fn find(&self, name: &str) -> Option<AgentId> {
        self.post.find(name)
    }

    /// The name of a living agent.
    pub fn name(&self, agent: AgentId) -> Option<&str> {
        self.post.name(agent).map(Term::name)
    }

    /// The living agents, in the order in which [`step`](Self::step) runs them.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.post.living()
    }

    /// Swaps an agent's program while it runs.
    ///
    /// It keeps its beliefs and intentions. Plans that have begun end as they were written, and
    /// every new event gets a new plan, so a goal that calls itself changes at its next round. It
    /// takes the new rules, and the new initial beliefs of kinds that the old program did not have.
    /// Plans and rules that it added at run time stay. A proof that has paused begins again.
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

    /// Drops an agent's intentions and events, and gives it its initial goals again. It keeps its
    /// beliefs and its unread mail.
    pub fn restart(&mut self, agent: AgentId) -> Result<(), Error> {
        let mind = self.mind(agent).ok_or(Error::NoAgent)?.clone();
        self.change(agent.slot, mind, None, start::restart)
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
        let before = self.shared.programs.clone();
        if let Some(program) = program {
            mind.program = self.place_of(program);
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
            self.shared.programs = before;
            return outcome;
        }
        self.minds[slot as usize] = mind;
        self.with_agent(slot, |agent| agent.publish_message_handling());
        Ok(())
    }

    /// Where the program is kept. A new one takes the place of one that nothing uses any more.
    fn place_of(&mut self, program: &Program) -> u32 {
        if let Some(place) = self.shared.programs.iter().position(|known| known == program) {
            // After a load this is the host's copy, which the next call knows without reading it.
            self.shared.programs[place] = program.clone();
            return place as u32;
        }
        let mut is_used = vec![false; self.shared.programs.len()];
        for mind in self.agents().map(|agent| &self.minds[agent.index()]) {
            let frames = mind.intentions.iter().flat_map(|intention| &intention.frames);
            for place in frames.map(|frame| frame.program).chain([mind.program]) {
                is_used[place as usize] = true;
            }
        }
        let place = is_used.iter().position(|is_used| !is_used).unwrap_or(is_used.len());
        match self.shared.programs.get_mut(place) {
            Some(unused) => *unused = program.clone(),
            None => self.shared.programs.push(program.clone()),
        }
        place as u32
    }
}
