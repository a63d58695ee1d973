//! The actions of scripts. Most end at once: they start a task, or buy.

use ai_bdi::{ActionId, AgentId, Call, Failure, Host, Outcome, Term};
use ai_steering::Point;

use super::{Effort, Member, name_of};
use crate::sim::ant::{Ant, AntId, Field, Task};
use crate::sim::journal::{Journal, ScriptError};
use crate::sim::rules::{Purchase, REACH, SIGHT, near};
use crate::sim::settings::Mode;
use crate::sim::world::World;

/// What one team's agents act on during a tick.
pub(super) struct Bridge<'a> {
    pub world: &'a mut World,
    pub journal: &'a mut Journal,
    pub team: usize,
    pub members: &'a mut [Option<Member>],
    pub effort: &'a mut Effort,
}

impl Bridge<'_> {
    /// An agent's ant. The anthill has none.
    pub fn body(&self, agent: AgentId) -> Option<AntId> {
        self.members.get(agent.index())?.as_ref()?.ant
    }

    /// The ant of this name, if `viewer` has it in sight or has had a moment ago.
    pub fn in_sight(&self, viewer: &Ant, name: &str) -> Option<&Ant> {
        let other = self.world.ant(AntId::named(name)?)?;
        near(viewer.position, other.position, SIGHT + REACH).then_some(other)
    }

    /// The task that an action starts, if it is one and can be done.
    fn task(&self, ant: &Ant, action: &Term) -> Option<Task> {
        match (action.name(), action.args()) {
            ("crawl", [x, y]) => {
                let goal = Point::from([x.as_number()? as f32, y.as_number()? as f32]);
                Some(Task::Walk(self.world.clamped(goal)))
            }
            ("collect", [kind]) if ant.load.is_none() => {
                let fields = self.world.fields_in_sight(ant.position);
                let wanted = fields.filter(|field| Some(field.kind.name()) == kind.as_text());
                let gap = |field: &&Field| (field.position - ant.position).norm_squared();
                Some(Task::Collect(wanted.min_by(|a, b| gap(a).total_cmp(&gap(b)))?.id))
            }
            ("unload", []) => ant.load.map(|_| Task::Unload),
            ("attack", [name]) => {
                let other = self.in_sight(ant, name.as_text()?)?;
                (!self.world.allied(ant.team, other.team)).then_some(Task::Attack(other.id))
            }
            ("stop_attack", []) => {
                Some(if let Task::Attack(_) = ant.task { Task::Idle } else { ant.task })
            }
            _ => None,
        }
    }

    /// `Running` if the ant has picked up or unloaded on the spot.
    fn act_as_ant(&mut self, ant: AntId, action: &Term) -> Option<Outcome> {
        self.effort.actions += 1;
        let place = self.world.place_of(ant)?;
        let task = self.task(&self.world.ants[place], action)?;
        // The player's orders override the AI, which carries on unawares.
        if !self.world.ants[place].orders.is_empty() {
            return Some(Outcome::Done);
        }
        self.world.ants[place].begin(task);
        let is_handled =
            matches!(task, Task::Collect(_) | Task::Unload) && self.world.handle(place);
        Some(if is_handled { Outcome::Running } else { Outcome::Done })
    }

    fn act_as_anthill(&mut self, action: &Term) -> Option<Outcome> {
        let purchase = match (action.name(), action.args()) {
            ("new_agent", []) => Purchase::Ant,
            ("upgrade_attack", []) => Purchase::Attack,
            ("upgrade_armor", []) => Purchase::Armour,
            ("upgrade_speed", []) => Purchase::Speed,
            _ => return None,
        };
        // The player's stores are the player's to spend.
        let overridden = self.team == 0 && self.world.mode != Mode::Simulation;
        (overridden || self.world.buy(self.team, purchase)).then_some(Outcome::Done)
    }
}

impl Host for Bridge<'_> {
    fn act(&mut self, agent: AgentId, action: &Term, id: ActionId) -> Outcome {
        let Some(Some(member)) = self.members.get_mut(agent.index()) else {
            return Outcome::Failed;
        };
        let has_fresh_percepts = member.fresh_on.take() == Some(self.world.tick);
        if action.name() == "update_percepts" {
            if has_fresh_percepts {
                return Outcome::Done;
            }
            member.waiting.push(id);
            return Outcome::Running;
        }
        let outcome = match member.ant {
            Some(ant) => self.act_as_ant(ant, action),
            None => self.act_as_anthill(action),
        };
        // The script's next step must see the load that it has just picked up or put down.
        if let (Some(Outcome::Running), Some(member)) = (outcome, &mut self.members[agent.index()])
        {
            member.waiting.push(id);
            member.must_perceive = true;
        }
        outcome.unwrap_or(Outcome::Failed)
    }

    fn internal(&mut self, call: &mut Call<'_>) -> Result<bool, String> {
        self.answer(call)
    }

    fn print(&mut self, agent: &str, text: &str) {
        self.journal.print(self.world.tick, self.team, agent, text);
    }

    fn fault(&mut self, agent: AgentId, failure: &Failure) {
        let error = ScriptError {
            file: failure.file.clone(),
            line: failure.line,
            agent: name_of(self.body(agent)),
            message: failure.message.clone(),
            count: 1,
        };
        self.journal.fail(self.world.tick, self.team, error);
    }
}
