//! From percepts to beliefs.

use ai_tactics::perception::Sense::{Report, Sight};
use ai_tactics::perception::{Level, Memory};

use super::{Guard, Mood, Squad};
use crate::sim::{DT, Event, GUARDS, Rules, World};

/// The inputs of `nerve.fll`.
pub const NERVE_INPUTS: [&str; 4] = ["courage", "allies", "weapon", "pursuit"];

impl Squad {
    /// What a guard remembers of the thief.
    pub fn memory(&self, guard: &Guard) -> Option<Memory<3>> {
        self.perception.memory(guard.observer, self.thief)
    }

    /// Lets every guard see and hear, and updates the map of where the thief could be.
    pub(crate) fn perceive(&mut self, world: &mut World, rules: &Rules, tick: u32) {
        let level = &world.level;
        let mesh = world.navigation.mesh();
        let sight = |eye, point| level.can_see(eye, point);
        let hearing = |from, to, max| level.sound_distance(mesh, &mut world.search, from, to, max);
        self.perception.step_with_paths(DT, &mut ai_tactics::unlimited(), sight, hearing);
        for index in 0..self.guards.len() {
            self.believe(index, world);
        }

        let level = &world.level;
        self.occupancy.track(&level.places, &self.perception, GUARDS, self.thief, DT);
        // The slower work is done for one guard in ten on each tick.
        for index in (tick as usize % 10..self.guards.len()).step_by(10) {
            let guard = &self.guards[index];
            if let Some(view) = self.perception.view(guard.observer) {
                let sight = |eye, place| level.can_see_low(eye, place);
                self.occupancy.clear_view(&level.places, &view, sight);
            }
            let is_alert = guard.beliefs.mood == Mood::Alert;
            let nerve = || self.nerve(guard, rules)?.get(rules.nerve.output("nerve").ok()?);
            let threshold = if guard.beliefs.shaken { 0.55 } else { 0.4 };
            let is_shaken = is_alert && nerve().is_some_and(|nerve| nerve < threshold);
            self.guards[index].beliefs.has_backup = is_alert && self.allies(guard) > 0;
            self.guards[index].beliefs.shaken = is_shaken;
        }
    }

    fn believe(&mut self, index: usize, world: &mut World) {
        let memory = self.memory(&self.guards[index]);
        let guard = &mut self.guards[index];
        let beliefs = &mut guard.beliefs;
        beliefs.has_lead = self.perception.lead(guard.observer).is_some();
        let mood = match memory {
            Some(it) if it.level == Level::Alert && it.age < 1.0 => Mood::Alert,
            Some(_) if beliefs.mood >= Mood::Searching => beliefs.mood,
            _ if beliefs.has_lead => Mood::Suspicious,
            _ => Mood::Calm,
        };
        let event = Event::Mood(guard.body.position, mood);
        world.events.extend((mood > beliefs.mood).then_some(event));
        guard.alert_time = if mood == Mood::Alert { guard.alert_time + DT } else { 0.0 };
        if mood == Mood::Alert {
            self.perception.dismiss_leads(guard.observer, 0.0);
        }
        guard.door = guard.door.filter(|&door| world.doors[door].reported.is_some());
        let can_reach = || world.navigation.can_reach(guard.body.agent, memory?.position);

        beliefs.mood = mood;
        beliefs.sees_thief = memory.is_some_and(|it| it.visible);
        beliefs.has_contact = memory.is_some_and(|it| it.sense == Sight && it.age < 2.0);
        beliefs.in_position &= beliefs.has_contact;
        beliefs.door_locked = guard.door.is_some();
        beliefs.cut_off = beliefs.door_locked && can_reach() == Some(false);
        beliefs.alarm_raised = world.alarm > 0.0 || memory.is_some_and(|it| it.sense == Report);
    }

    fn allies(&self, guard: &Guard) -> usize {
        let alert = self.guards.iter().filter(|other| other.beliefs.mood == Mood::Alert);
        let others = alert.filter(|other| other.observer != guard.observer);
        others.filter(|other| other.body.distance(guard.body.position) < 10.0).count()
    }

    /// The rules of `nerve.fll`, evaluated for a guard.
    pub fn nerve(&self, guard: &Guard, rules: &Rules) -> Option<ai_fuzzy::Evaluator> {
        let allies = self.allies(guard) as f32;
        let values = [guard.courage, allies, guard.beliefs.armed.into(), guard.alert_time];
        let mut evaluator = rules.nerve.evaluator();
        for (name, value) in NERVE_INPUTS.into_iter().zip(values) {
            evaluator.set(rules.nerve.input(name).ok()?, value).ok()?;
        }
        evaluator.evaluate();
        Some(evaluator)
    }
}
