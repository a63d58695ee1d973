//! The agents of a game: adding them, changing their programs and removing them.

use crate::machine::{Machine, Scratch, Shared, Timers};
use crate::mind::Mind;
use crate::post::{Address, Post};
use crate::term::mix;
use crate::{AgentId, Error, Program, Settings, Term};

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

pub(crate) fn check_name(name: &str) -> Result<(), Error> {
    let cause = match name {
        "" => "is too short for an agent's name",
        "self" | "percept" => "cannot name an agent, as the language uses it for a source",
        _ if name.len() > 255 => "begins a name of more than 255 bytes",
        _ => return Ok(()),
    };
    Err(Error::Invalid { item: format!("{name:.60}"), cause })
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
        check_name(name)?;
        if self.find(name).is_some() {
            return Err(Error::Invalid {
                item: name.into(),
                cause: "is already the name of an agent",
            });
        }
        let beliefs: Vec<Term> = beliefs.into_iter().collect();
        beliefs.iter().try_for_each(Term::check_literal)?;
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
        let (slot, stream) = (slot as u32, mix(mix(0, self.seed), self.added));
        let mind = Mind { stream, ..Mind::default() };
        if let Err(error) = self.change(slot, mind, Some(program), |machine| machine.start(beliefs))
        {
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
    pub fn remove(&mut self, agent: AgentId) -> bool {
        let Some(name) = self.name(agent).map(Term::atom) else { return false };
        self.post.slots.remove(&name);
        let generation = agent.generation.wrapping_add(1);
        self.post.addresses[agent.index()] = Address { generation, ..Address::default() };
        self.post.set_awake(agent.slot, false);
        if let Some(time) = std::mem::take(&mut self.minds[agent.index()]).timer {
            self.timers.remove(&(time, agent.slot));
        }
        true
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
    pub fn set_program(&mut self, agent: AgentId, program: &Program) -> Result<(), Error> {
        let mind = self.mind(agent).ok_or(Error::NoAgent)?;
        let old = self.shared.programs[mind.program as usize].clone();
        if old == *program {
            return Ok(());
        }
        self.change(agent.slot, mind.clone(), Some(program), |machine| machine.change_from(&old.0))
    }

    /// Drops an agent's intentions and events, and gives it its initial goals again. It keeps its
    /// beliefs and its unread mail.
    pub fn restart(&mut self, agent: AgentId) -> Result<(), Error> {
        let mind = self.mind(agent).ok_or(Error::NoAgent)?.clone();
        self.change(agent.slot, mind, None, |machine| machine.restart())
    }

    pub(crate) fn mind(&self, agent: AgentId) -> Option<&Mind> {
        self.post.name(agent).map(|_| &self.minds[agent.index()])
    }

    /// Puts `mind` in the slot, if `work` on it succeeds.
    fn change(
        &mut self,
        slot: u32,
        mut mind: Mind,
        program: Option<&Program>,
        work: impl FnOnce(&mut Machine<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let before = self.shared.programs.clone();
        if let Some(program) = program {
            mind.program = self.place_of(program);
        }
        let mut machine =
            Machine::new((&mut mind, slot), &mut self.post, &self.shared, &mut self.scratch, None);
        let outcome = work(&mut machine);
        drop(machine);
        if outcome.is_err() {
            self.shared.programs = before;
            return outcome;
        }
        mind.set_timer(slot, &mut self.timers);
        self.minds[slot as usize] = mind;
        self.post.set_awake(slot, true);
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
            frames
                .map(|frame| frame.program)
                .chain([mind.program])
                .for_each(|place| is_used[place as usize] = true);
        }
        let place = is_used.iter().position(|is_used| !is_used).unwrap_or(is_used.len());
        match self.shared.programs.get_mut(place) {
            Some(unused) => *unused = program.clone(),
            None => self.shared.programs.push(program.clone()),
        }
        place as u32
    }
}
