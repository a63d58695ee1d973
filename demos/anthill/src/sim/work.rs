//! What ants do once they are in reach: striking, picking up and unloading. And healing.

use rand::RngExt;

use super::ant::{Ant, AntId, Task};
use super::rules::{
    ANT_RADIUS, HANDLING_TICKS, HEALING_TICKS, HEALTH, REACH, SIGHT, TICKS_PER_SECOND, near,
};
use super::world::{Event, World};

impl World {
    pub(super) fn work(&mut self) {
        // The dead do not strike back, so a coin decides which end of the list goes first.
        let (count, backward) = (self.ants.len(), self.rng.random::<bool>());
        for turn in 0..count {
            let place = if backward { count - 1 - turn } else { turn };
            let ant = &mut self.ants[place];
            if ant.health == 0 {
                continue;
            }
            ant.cooldown = ant.cooldown.saturating_sub(1);
            ant.healing = if ant.health < HEALTH { ant.healing + 1 } else { 0 };
            if ant.healing >= HEALING_TICKS {
                (ant.health, ant.healing) = (ant.health + 1, 0);
            }
            ant.handling = ant.handling.saturating_sub(1);
            match ant.task {
                _ if ant.handling > 0 => {}
                Task::Attack(victim) => self.strike(place, victim),
                Task::Collect(_) | Task::Unload => _ = self.handle(place),
                Task::Idle | Task::Walk(_) => {}
            }
        }
    }

    fn strike(&mut self, place: usize, victim: AntId) {
        let Some(other) = self.place_of(victim).filter(|&other| self.ants[other].health > 0) else {
            return self.ants[place].begin(Task::Idle);
        };
        let (ant, victim) = (&self.ants[place], &self.ants[other]);
        if ant.orders.is_empty() && !near(ant.position, victim.position, SIGHT + REACH) {
            return self.ants[place].begin(Task::Idle);
        }
        if ant.cooldown > 0 || !near(ant.position, victim.position, ANT_RADIUS + REACH) {
            return;
        }
        let (team, ours) = (ant.team, &self.teams[ant.team]);
        let roll = self.rng.random_range(0..ours.strength().div_ceil(5));
        let health = victim.health.saturating_sub(ours.damage(&self.teams[victim.team], roll));
        self.events.push(Event::Struck { team: victim.team, at: victim.position });
        self.teams[team].kills += u32::from(health == 0);
        (self.ants[other].health, self.ants[place].cooldown) = (health, TICKS_PER_SECOND);
    }

    /// Picks up or unloads, if the ant is in reach and ready, and says whether it was. As in the
    /// original game, that takes effect at once and the ant then stands still.
    pub(super) fn handle(&mut self, place: usize) -> bool {
        let target = self.target(&self.ants[place]);
        let ant = &mut self.ants[place];
        let Some((at, reach)) = target else {
            ant.begin(Task::Idle);
            return false;
        };
        if ant.handling > 0 || !near(ant.position, at, reach) {
            return false;
        }
        let Ant { task, load, team, .. } = *ant;
        ant.begin(Task::Idle);
        ant.handling = HANDLING_TICKS;
        match (task, load) {
            (Task::Collect(field), None) => {
                if let Some(field) = self.place_of_field(field) {
                    self.fields[field].units -= 1;
                    self.ants[place].load = Some(self.fields[field].kind);
                }
            }
            (Task::Unload, Some(kind)) => {
                self.ants[place].load = None;
                self.teams[team].stores[kind as usize] += 1;
                self.teams[team].gathered[kind as usize] += 1;
                self.events.push(Event::Delivered { team, kind });
            }
            _ => {}
        }
        true
    }

    /// The blows of `ant` that `victim` can take in full, if every roll is the lowest.
    pub fn blows_endured(&self, ant: &Ant, victim: &Ant) -> u32 {
        victim.health / self.teams[ant.team].damage(&self.teams[victim.team], 0)
    }
}
