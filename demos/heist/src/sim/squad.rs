//! The guards' bodies: putting them in the building, moving them, and showing the world to their senses.

use ai_fsm::planning;
use ai_navigation::Agent;
use ai_tactics::perception::{self, Perception, Senses, Stimulus};
use ai_tactics::{Claims, OccupancyMap, OccupancySettings};
use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::building::GUARDS_PER_WING;
use super::{
    Beliefs, Event, Gait, Guard, Habits, LARGE_RADIUS, Mood, RADIUS, Rules, Sound, Squad, Thief,
    Vector, World,
};

pub(super) const GUARDS: u8 = 0;
const THIEVES: u8 = 1;
/// A guard's top speed, in metres a second. The thief can outrun it, but is heard doing so.
pub const GUARD_RUN: f32 = 3.6;
/// The height of a guard's eyes.
pub const EYE_HEIGHT: f32 = 1.65;

impl Guard {
    /// The radius of its body.
    pub fn radius(&self) -> f32 {
        if self.is_large { LARGE_RADIUS } else { RADIUS }
    }
}

impl Squad {
    pub(super) fn new(seed: u64, world: &mut World, rules: &Rules) -> Result<Self> {
        let mut rng = Pcg32::seed_from_u64(!seed);
        let mut perception = Perception::new();
        let thief =
            perception.add(perception::Agent::new(world.level.building.entrance, THIEVES))?;
        let mut guards = Vec::new();
        for (index, patrol) in world.level.building.patrols.clone().into_iter().enumerate() {
            let is_large = index % GUARDS_PER_WING == 0;
            let (radius, top_speed) =
                if is_large { (LARGE_RADIUS, 0.85 * GUARD_RUN) } else { (RADIUS, GUARD_RUN) };
            let body = world.spawn(Agent {
                link_speed: Some(1.8),
                ..Agent::new(patrol[0], radius, top_speed)
            })?;
            let observer = perception::Agent::new(body.position, GUARDS).with_senses(rules.senses);
            guards.push(Guard {
                body,
                observer: perception.add(observer.with_eye(Vector::y() * EYE_HEIGHT))?,
                is_large,
                courage: if is_large { 1.0 } else { rng.random() },
                beliefs: Beliefs {
                    armed: index % 3 == index / 3 % 3 && !is_large,
                    ..Beliefs::default()
                },
                tree: rules.tree.start(),
                plan: planning::Agent::new(),
                patrol,
                destination: None,
                door: None,
                gaze: None,
                aim: None,
                action_time: 0.0,
                alert_time: 0.0,
            });
        }
        let settings = OccupancySettings {
            speed: Gait::Run.speed(),
            hiding_distance: Some(15.0),
            wander: 0.05,
            slip_chance: 0.5,
            half_distance: 6.0,
            claim_radius: 4.0,
        };
        Ok(Self {
            guards,
            perception,
            thief,
            occupancy: OccupancyMap::new(&world.level.places, settings)?,
            claims: Claims::new(),
            habits: Habits::new()?,
            emptied: vec![false; world.stocked.len()],
            rng,
        })
    }

    /// Checks a squad that was just loaded.
    pub(super) fn validate(&self, world: &World) -> Result<()> {
        ensure!(self.emptied.len() == world.stocked.len(), "its guards know of other equipment");
        ensure!(
            self.guards.len() == world.level.building.patrols.len(),
            "it has the wrong number of guards"
        );
        for guard in &self.guards {
            ensure!(!guard.patrol.is_empty(), "a guard has no patrol");
            ensure!(
                guard.door.is_none_or(|door| door < world.doors.len()),
                "a guard knows of a missing door"
            );
            world.validate(&guard.body)?;
        }
        Ok(())
    }

    pub(super) fn set_senses(&mut self, senses: Senses) -> Result<()> {
        for guard in &self.guards {
            self.perception.modify(guard.observer, |agent| agent.senses = Some(senses))?;
        }
        Ok(())
    }

    /// How aware of the thief a guard is, from 0 to 1.
    pub fn awareness(&self, guard: &Guard) -> f32 {
        self.memory(guard).map_or(0.0, |memory| memory.awareness)
    }

    /// Follows the navigation's step.
    pub(super) fn move_bodies(&mut self, world: &mut World) {
        for guard in &mut self.guards {
            let turn_rate = if guard.beliefs.mood == Mood::Alert { 9.0 } else { 3.5 };
            guard.body.follow(&world.navigation, guard.gaze, turn_rate);
            guard.door = world.pass_door(&guard.body, true).or(guard.door);
        }
    }

    /// Gives `ai-tactics` the true poses.
    pub(super) fn expose(&mut self, thief: &Thief) -> Result<(), ai_tactics::Error> {
        for guard in &self.guards {
            self.perception.set_position(guard.observer, guard.body.position)?;
            self.perception.set_facing(guard.observer, guard.body.facing)?;
        }
        self.perception.set_position(self.thief, thief.body.position)?;
        self.perception.set_samples(self.thief, &[Vector::y() * thief.height()])?;
        self.perception.set_visibility(self.thief, thief.visibility())
    }

    /// Gives `ai-tactics` the noises among the world's events. A coin does not give the thief away.
    pub(super) fn emit_noises(&mut self, world: &World) -> Result<(), ai_tactics::Error> {
        for event in &world.events {
            if let Event::Noise(noise) = event {
                let stimulus = Stimulus::noise(noise.position, noise.range);
                self.perception.emit(if noise.sound == Sound::Coin {
                    stimulus
                } else {
                    stimulus.caused_by(self.thief)
                })?;
            }
        }
        Ok(())
    }
}
