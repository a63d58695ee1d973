//! The ants as agents of `ai-navigation`, which finds their paths and keeps them apart.

use ai_navigation::{Agent, AgentId, Navigation, Settings, Status, Target};
use ai_steering::vector::limit;
use ai_steering::{Obstacles, Point, Vector};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::ant::{Ant, Task};
use super::map::Terrain;
use super::orders::Order;
use super::rules::{ANT_RADIUS, BASE_SPEED, FIELD_RADIUS, HILL_RADIUS, REACH, TICKS_PER_SECOND};
use super::world::World;

/// An ant walks this far inside its reach, so that a jostle does not interrupt its work.
const SLACK: f32 = 6.0;

/// One agent for each living ant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Bodies {
    navigation: Navigation,
    /// In the order of [`World::ants`].
    agents: Vec<AgentId>,
}

impl Bodies {
    /// Idle agents where these ants stand.
    pub fn new(seed: u64, terrain: &Terrain, ants: &[Ant]) -> Result<Self> {
        // Requests are served in the order of the ants, so a budget would favour the first team.
        let settings = Settings { search_budget: u32::MAX, seed };
        let navigation = Navigation::with_settings(terrain.scene().clone(), settings)?;
        let mut bodies = Self { navigation, agents: Vec::new() };
        for ant in ants {
            bodies.add(ant.position)?;
        }
        Ok(bodies)
    }

    /// Adds the agent of an ant that goes last in the list.
    pub fn add(&mut self, position: Point) -> Result<()> {
        let agent = Agent::new(position, ANT_RADIUS, BASE_SPEED as f32);
        self.agents.push(self.navigation.add(agent)?);
        Ok(())
    }

    /// Removes the agent of the ant at this place in the list.
    pub fn remove(&mut self, place: usize) {
        self.navigation.remove(self.agents.remove(place));
    }

    /// Checks that each ant has an agent of its own, and puts that where the ant is.
    pub fn restore(&mut self, ants: &[Ant]) -> Result<()> {
        let mut listed = self.agents.clone();
        listed.sort_by_key(|agent| agent.slot());
        let is_complete = self.navigation.iter().map(|(agent, _)| agent).eq(listed);
        ensure!(is_complete && self.agents.len() == ants.len(), "an ant has no body of its own");
        for (&agent, ant) in self.agents.iter().zip(ants) {
            if self.navigation.position(agent) != Some(ant.position) {
                self.navigation.set_position(agent, ant.position)?;
            }
        }
        Ok(())
    }

    /// The obstacles and the edge of the map.
    pub fn walls(&self) -> &Obstacles {
        self.navigation.walls()
    }

    /// Whether an agent has got as near to its target as the ground and the others allow.
    fn has_finished(&self, agent: AgentId) -> bool {
        let is_on_last_leg = || self.navigation.route(agent).len() <= 1;
        let is_still = || self.navigation.velocity(agent) == Some(Vector::<2>::zeros());
        match self.navigation.status(agent) {
            Some(Status::Arrived) => true,
            Some(Status::Blocked) => is_on_last_leg() && is_still(),
            Some(Status::Stuck) => is_on_last_leg(),
            _ => false,
        }
    }
}

impl World {
    /// Where an ant's task takes it, and within what distance of there it can do it.
    pub fn target(&self, ant: &Ant) -> Option<(Point, f32)> {
        match ant.task {
            Task::Idle => None,
            Task::Walk(goal) => Some((goal, 0.0)),
            Task::Collect(field) => Some((self.field(field)?.position, FIELD_RADIUS + REACH)),
            Task::Unload => Some((self.teams[ant.team].home, HILL_RADIUS + REACH)),
            Task::Attack(other) => Some((self.ant(other)?.before, ANT_RADIUS + REACH)),
        }
    }

    /// The corners that an ant has yet to pass, the next one first.
    pub fn route(&self, ant: &Ant) -> &[Point] {
        let Bodies { navigation, agents } = &self.bodies;
        self.place_of(ant.id).map_or(&[], |place| navigation.route(agents[place]))
    }

    /// Moves all ants at once, so none is favoured.
    pub(super) fn move_ants(&mut self) {
        // Each ant has an agent, and all places are on the map, so neither call is refused.
        for place in 0..self.ants.len() {
            _ = self.direct(place);
        }
        self.bodies.navigation.step(1.0 / TICKS_PER_SECOND as f32);
        for place in 0..self.ants.len() {
            _ = self.follow_agent(place);
        }
    }

    /// Gives an ant's agent its speed and its target.
    fn direct(&mut self, place: usize) -> Result<(), ai_navigation::Error> {
        let ant = &self.ants[place];
        let agent = self.bodies.agents[place];
        let target = match ant.task {
            _ if ant.handling > 0 => None,
            Task::Attack(victim) => {
                self.place_of(victim).map(|other| (Target::Agent(self.bodies.agents[other]), 0.0))
            }
            _ => self.target(ant).map(|(goal, reach)| (goal.into(), (reach - SLACK).max(0.0))),
        };
        // An agent with no speed is fixed: others cannot push it.
        let holds = ant.orders.front() == Some(&Order::Hold);
        let speed = if holds { 0.0 } else { self.teams[ant.team].pace() as f32 };
        let navigation = &mut self.bodies.navigation;
        if let Some(old) = navigation.get(agent).filter(|old| old.max_speed != speed) {
            navigation.set(agent, Agent { speed, max_speed: speed, ..old })?;
        }
        match target {
            Some((target, within)) => navigation.set_target_within(agent, target, within),
            None => navigation.stop(agent),
        }
    }

    /// Moves an ant to where its agent has gone, and ends a walk that is over.
    fn follow_agent(&mut self, place: usize) -> Result<(), ai_navigation::Error> {
        let agent = self.bodies.agents[place];
        let before = self.ants[place].position;
        let reached = self.bodies.navigation.position(agent).unwrap_or(before);
        // A push can carry an agent faster than it walks, which the rules forbid.
        let step = reached - before;
        let allowed = limit(step, self.teams[self.ants[place].team].stride());
        let position = self.clamped(if allowed == step { reached } else { before + allowed });
        if position != reached {
            self.bodies.navigation.set_position(agent, position)?;
        }
        let ant = &mut self.ants[place];
        ant.before = before;
        ant.position = position;
        if matches!(ant.task, Task::Walk(_)) && self.bodies.has_finished(agent) {
            ant.arrive();
            self.bodies.navigation.stop(agent)?;
        }
        Ok(())
    }
}
