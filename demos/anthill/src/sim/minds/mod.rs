//! The agents of one team, and how they are joined to the bodies.
//!
//! Each team is a society of its own, so no message can reach the enemy.

mod actions;
mod internal;
mod percepts;

use ai_bdi::{ActionId, AgentId, Explanation, Message, Society, Term};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use self::actions::Bridge;
pub use self::internal::internal_actions;
use super::ant::AntId;
use super::journal::Journal;
use super::library::Ai;
use super::rules::{MAX_ARMY, PERCEPTION_TICKS, TICKS_PER_SECOND};
use super::world::World;

/// The name of every team's anthill.
pub const ANTHILL: &str = "anthill";
const TICK_MS: u32 = 1_000 / TICKS_PER_SECOND;
/// The reasoning cycles that an agent may run in a tick.
const CYCLES: u32 = 100;
/// The units of work that an agent may do in a tick, about 30 µs. A longer proof goes on in the next
/// tick, so no script can hold the game up.
const WORK: u32 = 1_500;
/// The further cycles and work that an anthill has, for each of its ants.
const HILL_CYCLES_PER_ANT: u32 = 20;
const HILL_WORK_PER_ANT: u32 = 500;

/// What a team's agents have done. The first two count only ants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effort {
    /// Plans started.
    pub plans: u64,
    /// Actions taken, other than `update_percepts`.
    pub actions: u64,
    /// Messages sent.
    pub messages: u64,
}

/// An agent and its body.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Member {
    agent: AgentId,
    /// `None` for the anthill.
    ant: Option<AntId>,
    /// Its actions that end at its next perception.
    waiting: Vec<ActionId>,
    /// Whether it perceives in the next tick, even if that is not its turn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    must_perceive: bool,
    /// The tick of a perception that no `update_percepts` was waiting for, until its next action.
    #[serde(skip)]
    fresh_on: Option<u32>,
}

/// One team's AI at work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Minds {
    /// Its scripts.
    pub ai: Ai,
    team: usize,
    society: Society,
    /// By the agent's index.
    members: Vec<Option<Member>>,
    /// All actions, and the plans and messages of the dead.
    effort: Effort,
    /// The ants that have died since the anthill last perceived.
    lost: Vec<AntId>,
    #[serde(skip)]
    percepts: Vec<Term>,
    #[serde(skip)]
    sightings: percepts::Sightings,
}

impl Minds {
    /// An agent for the team's anthill and for each of its ants.
    pub(super) fn new(seed: u64, ai: Ai, team: usize, world: &World) -> Result<Self> {
        // An anthill may hear from every ant at once.
        let plenty = 4 * MAX_ARMY;
        let limits =
            ai_bdi::Settings { history: 8, mailbox: plenty, work: 200_000, ..Default::default() };
        let mut society = Society::new(seed.wrapping_mul(4).wrapping_add(team as u64), limits)?;
        society.advance(u64::from(world.tick) * u64::from(TICK_MS));
        let (members, effort, lost, percepts, sightings) = Default::default();
        let mut minds = Self { ai, team, society, members, effort, lost, percepts, sightings };
        minds.enrol(None, world)?;
        for ant in world.ants.iter().filter(|ant| ant.team == team) {
            minds.enrol(Some(ant.id), world)?;
        }
        Ok(minds)
    }

    /// Fresh agents that run other scripts.
    pub(super) fn replaced(&self, seed: u64, ai: Ai, world: &World) -> Result<Self> {
        Ok(Self { effort: self.effort(), ..Self::new(seed, ai, self.team, world)? })
    }

    pub(super) fn enrol(&mut self, ant: Option<AntId>, world: &World) -> Result<()> {
        let program = if ant.is_some() { &self.ai.ant } else { &self.ai.anthill };
        let beliefs = percepts::starting_beliefs(&world.teams[self.team], ant.is_some());
        let agent = self.society.add_with(&name_of(ant), program, beliefs)?;
        self.members.resize(self.members.len().max(agent.index() + 1), None);
        self.members[agent.index()] =
            Some(Member { agent, ant, waiting: Vec::new(), must_perceive: false, fresh_on: None });
        self.perceive(agent.index(), world);
        Ok(())
    }

    pub(super) fn dismiss(&mut self, ant: AntId) {
        if let Some(agent) = self.agent(Some(ant)) {
            let counts = self.society.counts(agent);
            self.effort.plans += counts.plans;
            self.effort.messages += counts.sent;
            self.society.remove(agent);
            self.members[agent.index()] = None;
            self.lost.push(ant);
        }
    }

    /// One tick: those whose turn it is perceive, and all that have something to do reason and act.
    pub(super) fn think(&mut self, world: &mut World, journal: &mut Journal) {
        let mut anthill = None;
        for index in 0..self.members.len() {
            let Some(member) = &mut self.members[index] else { continue };
            let due = match member.ant {
                Some(ant) => ant.perceives_on(world.tick),
                None => {
                    anthill = Some(member.agent);
                    world.tick.is_multiple_of(PERCEPTION_TICKS)
                }
            };
            if std::mem::take(&mut member.must_perceive) || due {
                member.fresh_on = member.waiting.is_empty().then_some(world.tick);
                self.perceive(index, world);
            }
        }
        let mut cycles = HILL_CYCLES_PER_ANT * world.teams[self.team].army;
        let mut work = HILL_WORK_PER_ANT * world.teams[self.team].army;
        let (team, members, effort) = (self.team, &mut self.members[..], &mut self.effort);
        let mut bridge = Bridge { world, journal, team, members, effort };
        self.society.step_within(&mut bridge, CYCLES, WORK);
        if let Some(anthill) = anthill {
            self.society.run_within(anthill, &mut bridge, &mut cycles, &mut work);
        }
        self.society.advance(TICK_MS.into());
    }

    fn perceive(&mut self, index: usize, world: &World) {
        let Some(member) = &mut self.members[index] else { return };
        match member.ant.and_then(|ant| world.ant(ant)) {
            Some(ant) => percepts::of_ant(ant, world, &mut self.sightings, &mut self.percepts),
            None => percepts::of_anthill(
                &world.teams[self.team],
                self.lost.drain(..),
                &mut self.percepts,
            ),
        }
        // This fails only for an agent that has filled its own memory, which then sees nothing new.
        let _ = self.society.perceive(member.agent, self.percepts.drain(..));
        for action in member.waiting.drain(..) {
            self.society.finish(action, true);
        }
    }

    pub(super) fn check(&self, team: usize, world: &World) -> Result<()> {
        ensure!(self.team == team, "the AIs are out of order");
        for (index, member) in self.members.iter().enumerate() {
            let Some(Member { agent, ant, .. }) = *member else { continue };
            let embodied = ant.is_none_or(|ant| world.ant(ant).is_some_and(|ant| ant.team == team));
            let named = self.agent(ant) == Some(agent) && agent.index() == index;
            ensure!(embodied && named, "the agent {} has no body", name_of(ant));
        }
        Ok(())
    }

    fn agent(&self, ant: Option<AntId>) -> Option<AgentId> {
        self.society.find(&name_of(ant))
    }

    /// The beliefs, intentions and messages of an ant, or with `None` of the anthill.
    pub fn explain(&self, ant: Option<AntId>) -> Option<Explanation> {
        self.society.explain(self.agent(ant)?)
    }

    /// The messages that have been read in the last `milliseconds`, with their age.
    pub fn recent_messages(&self, milliseconds: u64) -> impl Iterator<Item = (&Message, u64)> {
        let received = self.society.agents().flat_map(|agent| {
            let name = self.society.name(agent);
            self.society.history(agent).filter(move |message| message.to.as_text() == name)
        });
        let aged =
            received.map(|message| (message, self.society.now().saturating_sub(message.time)));
        aged.filter(move |&(_, age)| age < milliseconds)
    }

    /// What its agents have done so far, the dead included.
    pub fn effort(&self) -> Effort {
        self.members.iter().flatten().fold(self.effort, |mut effort, member| {
            let counts = self.society.counts(member.agent);
            effort.plans += if member.ant.is_some() { counts.plans } else { 0 };
            effort.messages += counts.sent;
            effort
        })
    }
}

fn name_of(ant: Option<AntId>) -> String {
    ant.map_or_else(|| ANTHILL.into(), |ant| ant.to_string())
}
