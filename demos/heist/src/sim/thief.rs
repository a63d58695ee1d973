//! The thief: moving, using things, taking treasures, and winning or losing.

use ai_navigation::{Agent, Avoidance};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::building::{Hideout, storey_of};
use super::{Body, Command, DT, DoorState, Event, Heist, Point, RADIUS, Sound, Vector, World};

/// This many darts end the game.
pub const MAX_HITS: u8 = 3;
/// The height of the point that guards look for on a standing thief.
pub const STANDING_HEIGHT: f32 = 1.5;
/// The same for a crouching thief, which is below low cover.
pub const CROUCHING_HEIGHT: f32 = 0.8;
/// How near the middle of a pedestal the thief must stand.
pub const TREASURE_REACH: f32 = 1.6;
const TREASURE_SECONDS: f32 = 4.0;
const THROW_RANGE: f32 = 10.0;
const TICKS_PER_FOOTSTEP: u32 = 10;
/// Standing still for this long with a guard nearby counts as hiding.
const HIDING_TICKS: u32 = 90;

/// How the thief moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gait {
    /// Slowly, below low cover.
    Crouch,
    /// Quietly.
    Walk,
    /// Loudly, and faster than any guard.
    Run,
}

impl Gait {
    /// In metres a second.
    pub const fn speed(self) -> f32 {
        match self {
            Self::Crouch => 1.5,
            Self::Walk => 2.3,
            Self::Run => 4.8,
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// The thief left with every treasure.
    Escaped,
    /// A guard touched the thief.
    Caught,
    /// Too many darts hit the thief.
    Stunned,
}

/// Something within the thief's reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interaction {
    /// The door with this index.
    Door(usize),
    /// The crate with this index.
    Crate(usize),
    /// The station with this index.
    Station(usize),
    /// A ladder or a drop that leads to this point.
    Climb(Point),
}

/// The player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thief {
    /// Where the thief is.
    pub body: Body,
    /// How the thief moves.
    pub gait: Gait,
    /// Which treasures have been taken.
    pub treasures: [bool; 3],
    /// How far the taking of a treasure has come, from 0 to 1.
    pub progress: f32,
    /// The coins that are left.
    pub coins: u8,
    /// The darts that have hit.
    pub hits: u8,
    /// How the game ended, if it has.
    pub fate: Option<Fate>,
    /// Where the thief has hidden. Guards learn this only after the game.
    pub hideouts: Vec<Hideout>,
    /// The direction of the movement keys.
    direction: Vector,
    still_ticks: u32,
}

impl Thief {
    pub(super) fn new(world: &mut World, coins: u8) -> Result<Self> {
        // Guards must not steer round a thief whom they have not noticed.
        let avoidance = Avoidance { layers: 0, avoids: 0, ..Avoidance::default() };
        let agent = Agent::new(world.level.building.entrance, RADIUS, Gait::Run.speed());
        Ok(Self {
            body: world.spawn(Agent {
                avoidance,
                speed: Gait::Walk.speed(),
                link_speed: Some(2.2),
                ..agent
            })?,
            gait: Gait::Walk,
            treasures: [false; 3],
            progress: 0.0,
            coins,
            hits: 0,
            fate: None,
            hideouts: Vec::new(),
            direction: Vector::zeros(),
            still_ticks: 0,
        })
    }

    /// How many treasures have been taken.
    pub fn treasure_count(&self) -> usize {
        self.treasures.iter().filter(|&&is_taken| is_taken).count()
    }

    /// Whether every treasure has been taken.
    pub fn has_everything(&self) -> bool {
        !self.treasures.contains(&false)
    }

    /// The height of the point that guards look for.
    pub fn height(&self) -> f32 {
        if self.gait == Gait::Crouch { CROUCHING_HEIGHT } else { STANDING_HEIGHT }
    }

    /// How quickly guards notice the thief, where 1 is for walking upright.
    pub fn visibility(&self) -> f32 {
        let stance = match self.gait {
            Gait::Crouch => 0.6,
            Gait::Run if self.body.is_moving() => 1.5,
            Gait::Walk | Gait::Run => 1.0,
        };
        if self.body.is_moving() { stance } else { 0.7 * stance }
    }
}

impl Heist {
    /// What [`Command::Use`] would act on: the nearest thing in reach.
    pub fn interaction(&self) -> Option<Interaction> {
        let world = &self.world;
        let building = &world.level.building;
        let body = &self.thief.body;
        let up = Vector::y() * 1.4;
        let mut nearest = None;
        let mut least = f32::INFINITY;
        let mut offer = |interaction: Interaction, place: Point, reach: f32| {
            let distance = body.distance(place);
            // A door is solid itself, so the ray stops short of each thing.
            let before = place + (body.position - place) * (0.6 / distance.max(0.6));
            let is_door = matches!(interaction, Interaction::Door(_));
            if distance < reach.min(least)
                && (is_door || world.level.voxels.is_clear(body.position + up, before + up))
            {
                least = distance;
                nearest = Some(interaction);
            }
        };
        for (index, door) in building.doors.iter().enumerate() {
            if body.distance(door.centre()) < 2.2
                && !world.is_occupied(door.area.grown(0.05), door.centre().y)
            {
                offer(Interaction::Door(index), door.centre(), 2.2);
            }
        }
        for (index, item) in world.crates.iter().enumerate() {
            if body.distance(item.position) < 2.0
                && world.push_destination(index, body.position).is_some()
            {
                offer(Interaction::Crate(index), item.position, 2.0);
            }
        }
        for (index, station) in
            building.stations.iter().enumerate().filter(|(index, _)| world.stocked[*index])
        {
            offer(Interaction::Station(index), station.position, 1.2);
        }
        for shortcut in &building.shortcuts {
            offer(Interaction::Climb(shortcut.bottom), shortcut.top, 1.3);
            if shortcut.is_ladder {
                offer(Interaction::Climb(shortcut.top), shortcut.bottom, 1.3);
            }
        }
        nearest.filter(|_| !body.is_climbing)
    }

    /// Carries out a command. One with a NaN in it does nothing.
    pub(super) fn obey(&mut self, command: Command) {
        let Body { agent, position, .. } = self.thief.body;
        match command {
            Command::Move(direction) => {
                let level = Vector::new(direction.x, 0.0, direction.z);
                self.thief.direction =
                    if level.norm().is_normal() { level.normalize() } else { Vector::zeros() };
            }
            Command::GoTo(point) => _ = self.world.navigation.set_target(agent, point),
            Command::Gait(gait) => {
                self.thief.gait = gait;
                _ = self.world.navigation.set_speed(agent, gait.speed());
            }
            Command::Throw(point)
                if self.thief.coins > 0 && (point - position).norm().is_finite() =>
            {
                self.thief.coins -= 1;
                self.world
                    .throw_coin(position, position + (point - position).cap_magnitude(THROW_RANGE));
            }
            Command::Throw(_) => {}
            Command::Lock => {
                if let Some(Interaction::Door(door)) = self.interaction()
                    && self.world.doors[door].state != DoorState::Locked
                {
                    self.world.set_door(door, DoorState::Locked);
                }
            }
            Command::Use => match self.interaction() {
                Some(Interaction::Door(door)) => {
                    let is_open = self.world.doors[door].state == DoorState::Open;
                    self.world
                        .set_door(door, if is_open { DoorState::Shut } else { DoorState::Open });
                }
                Some(Interaction::Crate(item)) => self.world.push_crate(item, position),
                Some(Interaction::Station(station)) => {
                    self.world.stocked[station] = false;
                    self.world.events.push(Event::Click(position));
                }
                Some(Interaction::Climb(end)) => {
                    self.thief.direction = Vector::zeros();
                    _ = self.world.navigation.set_target(agent, end);
                }
                None => {}
            },
        }
    }

    /// Moves the thief as the keys ask, in place of any path.
    pub(super) fn steer_thief(&mut self) {
        let Thief { body, direction, gait, .. } = self.thief;
        if direction != Vector::zeros() && !body.is_climbing {
            _ = self.world.navigation.stop(body.agent);
            _ = self.world.navigation.move_by(body.agent, direction * gait.speed() * DT);
        }
    }

    /// The consequences of where the thief now is.
    pub(super) fn step_thief(&mut self) {
        let Self { thief, world, .. } = self;
        thief.body.follow(&world.navigation, None, 16.0);
        let body = thief.body;
        world.pass_door(&body, false);
        if thief.gait == Gait::Run
            && body.is_moving()
            && self.ticks.is_multiple_of(TICKS_PER_FOOTSTEP)
        {
            world.make_noise(Sound::Footstep, body.position);
        }
        let treasures = &world.level.building.treasures;
        let in_reach = (0..3).find(|&index| {
            !thief.treasures[index] && body.distance(treasures[index]) < TREASURE_REACH
        });
        thief.progress =
            if in_reach.is_some() { thief.progress + DT / TREASURE_SECONDS } else { 0.0 };
        if let Some(index) = in_reach.filter(|_| thief.progress >= 1.0) {
            thief.treasures[index] = true;
            thief.progress = 0.0;
            world.make_noise(Sound::Glass, body.position);
        }
        let hits = world.step(body.position);
        thief.hits = thief.hits.saturating_add(hits);
        world.events.extend((hits > 0).then_some(Event::Hit));

        let guards = || self.squad.guards.iter();
        let is_in_danger = guards().any(|guard| {
            guard.body.distance(body.position) < 9.0
                && storey_of(guard.body.position) == storey_of(body.position)
        });
        thief.still_ticks = if is_in_danger && !body.is_moving() && in_reach.is_none() {
            thief.still_ticks.saturating_add(1)
        } else {
            0
        };
        if thief.still_ticks == HIDING_TICKS {
            thief.hideouts.push(Hideout::at(body.position, &world.level.voxels));
        }
        thief.fate = if thief.has_everything() && body.distance(world.level.building.entrance) < 1.2
        {
            Some(Fate::Escaped)
        } else if thief.hits >= MAX_HITS {
            Some(Fate::Stunned)
        } else {
            let up = Vector::y() * STANDING_HEIGHT;
            guards()
                .filter(|guard| guard.body.distance(body.position) < guard.radius() + RADIUS + 0.1)
                .any(|guard| {
                    world.level.voxels.is_clear(guard.body.position + up, body.position + up)
                })
                .then_some(Fate::Caught)
        };
        world.events.extend(thief.fate.map(|fate| Event::Ended(fate == Fate::Escaped)));
    }
}
