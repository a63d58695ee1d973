//! The player: walking, shooting and picking things up.

use ai_steering::{Point, Vector};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Command, DT, Event, Shooter};

/// The player's health when whole.
pub const MAX_HEALTH: f32 = 100.0;
/// The most rounds that the player can carry.
pub const MAX_AMMO: u32 = 300;
/// A bullet's speed, in cells a second.
pub const BULLET_SPEED: f32 = 36.0;
const BULLET_TICKS: u32 = 16;
const TICKS_A_SHOT: u32 = 3;
const SPREAD: f32 = 0.04;
/// How near to an alien's centre a bullet must pass.
const HIT_RADIUS: f32 = 0.5;
/// An alien this near slows the player to `WADING` of full speed.
const GRIP: f32 = 0.7;
const WADING: f32 = 0.7;
const REACH: f32 = 1.1;

/// The marine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    /// Where the marine is.
    pub position: Point,
    /// How far the last tick moved them.
    pub moved: Vector,
    /// The unit vector along the gun.
    pub aim: Vector,
    /// From 0 to [`MAX_HEALTH`].
    pub health: f32,
    /// Rounds left.
    pub ammo: u32,
    /// See [`Command::Rehearse`].
    pub rehearsing: bool,
    walk: Vector,
    trigger: bool,
    cooldown: u32,
}

/// A round in flight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bullet {
    /// Where it is.
    pub position: Point,
    /// The unit vector along which it flies.
    pub direction: Vector,
    ticks_left: u32,
}

/// What a pickup gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Supply {
    /// 45 rounds.
    Ammo,
    /// 25 health.
    Medkit,
}

impl Player {
    pub(super) fn new(position: Point) -> Self {
        let (moved, walk, aim) = (Vector::zeros(), Vector::zeros(), Vector::x());
        Self {
            position,
            moved,
            aim,
            health: MAX_HEALTH,
            ammo: 180,
            rehearsing: false,
            walk,
            trigger: false,
            cooldown: 0,
        }
    }

    /// Takes this tick's commands, and says whether the trigger was down at any time.
    pub(super) fn obey(&mut self, commands: &[Command]) -> bool {
        let mut pulled = false;
        for command in commands {
            match *command {
                Command::Walk(walk) if walk.norm().is_finite() => {
                    self.walk = walk.cap_magnitude(1.0)
                }
                Command::Aim(aim) if aim.norm().is_normal() => self.aim = aim.normalize(),
                Command::Walk(_) | Command::Aim(_) => {}
                Command::Trigger(down) => (self.trigger, pulled) = (down, pulled || down),
                Command::Rehearse(on) => self.rehearsing = on,
            }
        }
        pulled || self.trigger
    }

    /// Takes a pickup unless there is no use for it.
    fn take(&mut self, supply: Supply) -> bool {
        match supply {
            Supply::Ammo if self.ammo < MAX_AMMO => self.ammo = (self.ammo + 45).min(MAX_AMMO),
            Supply::Medkit if self.health < MAX_HEALTH => {
                self.health = (self.health + 25.0).min(MAX_HEALTH)
            }
            _ => return false,
        }
        true
    }
}

impl Shooter {
    pub(super) fn step_player(&mut self, commands: &[Command]) {
        let player = &mut self.player;
        let firing = player.obey(commands);
        let gripped = !player.rehearsing
            && self.surroundings.index.within(player.position, GRIP).next().is_some();
        let step =
            player.walk * (self.settings.player_speed * DT * if gripped { WADING } else { 1.0 });
        player.moved = self.level.walk(&mut player.position, step);

        player.cooldown = player.cooldown.saturating_sub(1);
        if firing && player.cooldown == 0 && player.ammo == 0 {
            player.cooldown = 4 * TICKS_A_SHOT;
            self.events.push(Event::Empty);
        } else if firing && player.cooldown == 0 {
            (player.cooldown, player.ammo) = (TICKS_A_SHOT, player.ammo - 1);
            let stray = Vector::<2>::from_fn(|_, _| self.rng.random_range(-SPREAD..SPREAD));
            let direction = (player.aim + stray).normalize();
            self.bullets.push(Bullet {
                position: player.position,
                direction,
                ticks_left: BULLET_TICKS,
            });
            self.events.push(Event::Shot);
        }

        self.pickups.retain(|&(supply, place)| {
            let taken = (place - player.position).norm() < REACH && player.take(supply);
            self.events.extend(taken.then_some(Event::Pickup(supply, place)));
            !taken
        });
    }

    pub(super) fn step_bullets(&mut self) {
        let mut bullets = std::mem::take(&mut self.bullets);
        bullets.retain_mut(|bullet| self.fly(bullet));
        self.bullets = bullets;
    }

    /// Moves a bullet, and says whether it flies on.
    fn fly(&mut self, bullet: &mut Bullet) -> bool {
        let (from, direction) = (bullet.position, bullet.direction);
        let wall = self.level.grid.raycast(from, from + direction * (BULLET_SPEED * DT));
        let length = BULLET_SPEED * DT * wall.map_or(1.0, |wall| wall.fraction);
        let along = |place: Point| (place - from).dot(&direction).clamp(0.0, length);
        let struck =
            self.surroundings.index.within(from, length + HIT_RADIUS).filter(|&(index, place)| {
                self.aliens[index].health > 0.0
                    && (from + direction * along(place) - place).norm() < HIT_RADIUS
            });
        if let Some((index, place)) = struck.min_by(|a, b| along(a.1).total_cmp(&along(b.1))) {
            let alien = &mut self.aliens[index];
            // A little over 1, so that healing between three quick hits does not save it.
            alien.health -= 1.1;
            alien.body.velocity = direction * (0.5 * alien.body.max_speed);
            self.events.push(if alien.health > 0.0 {
                Event::Hit(place, direction)
            } else {
                Event::Kill(place, direction)
            });
            return false;
        }
        self.events.extend(wall.map(|wall| Event::Spark(wall.point, wall.normal)));
        bullet.position += direction * length;
        bullet.ticks_left = bullet.ticks_left.saturating_sub(1);
        wall.is_none() && bullet.ticks_left > 0
    }
}
