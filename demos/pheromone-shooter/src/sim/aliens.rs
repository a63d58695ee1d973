//! The world's side of the aliens: what reaches their senses, and what comes of their decisions.

use ai_pathing::grid::{FlowField, FlowSettings};
use ai_steering::behaviour::WallHit;
use ai_steering::{Body, Point, SpatialIndex, Vector};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::mind::{ELBOW_ROOM, FEELERS, Intent, Mind, Percepts, Scent, THOUGHT};
use super::settings::{MAX_ALIENS, Signals};
use super::{DT, Event, Shooter};

/// The hits that it takes to kill an alien.
pub const ALIEN_HEALTH: f32 = 3.0;
const BADLY_HURT: f32 = 1.7;
const HEALING: f32 = 0.2;
const BITE_SECONDS: f32 = 0.8;
/// A scream is heard for a moment, and then the alien must draw breath.
const SCREAM_SECONDS: f32 = 0.6;
const BREATH_SECONDS: f32 = 2.5;
/// Each alien thinks on one tick in this many.
const TURNS: u32 = 3;

/// One alien.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alien {
    /// A number that no other alien of this game has.
    pub id: u32,
    /// Its position and velocity.
    pub body: Body,
    /// From 0 to [`ALIEN_HEALTH`].
    pub health: f32,
    /// What it remembers.
    pub mind: Mind,
    /// The force that it last decided on.
    pub force: Vector,
    since_bite: f32,
    since_scream: f32,
}

impl Alien {
    pub(super) fn set_speed(&mut self, speed: f32) {
        (self.body.max_speed, self.body.max_force) = (speed, 7.0 * speed);
    }
}

/// What the senses look things up in. It is rebuilt on every tick, and never saved.
#[derive(Debug)]
pub(super) struct Surroundings {
    pub index: SpatialIndex,
    /// The way along open floor to the nearest scream.
    screams: Option<FlowField>,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { index: SpatialIndex::new(2.0).unwrap_or_default(), screams: None }
    }
}

impl Shooter {
    /// Adds an alien somewhere in the cell round `centre`.
    pub(super) fn hatch(&mut self, centre: Point) {
        if self.aliens.len() < MAX_ALIENS as usize {
            let offset = Vector::<2>::from_fn(|_, _| self.rng.random_range(-0.2..0.2));
            let mut alien = Alien {
                id: self.hatched,
                body: Body::new(centre + offset, 0.0),
                health: ALIEN_HEALTH,
                mind: Mind::new(&self.rules, &mut self.rng),
                force: Vector::zeros(),
                since_bite: 0.0,
                since_scream: BREATH_SECONDS,
            };
            alien.set_speed(self.settings.alien_speed);
            self.aliens.push(alien);
            self.hatched = self.hatched.wrapping_add(1);
        }
    }

    /// Files the aliens by position, and lets their screams spread.
    pub(super) fn survey(&mut self) {
        let Self { surroundings, aliens, level, settings, .. } = self;
        let filed = surroundings.index.rebuild(aliens.iter().map(|alien| alien.body.position));
        debug_assert!(filed.is_ok(), "aliens stay on the map");
        let screamers = aliens.iter().filter(|alien| alien.since_scream < SCREAM_SECONDS);
        let cells = screamers.map(|alien| level.grid.cell_at(alien.body.position));
        let reach = FlowSettings { range: settings.scream_range, ..FlowSettings::default() };
        surroundings.screams = match surroundings.screams.take() {
            Some(mut field) => field.set_goals(cells).map(|()| field).ok(),
            None => FlowField::new(&level.grid, cells, reach).ok(),
        };
        surroundings.screams.iter_mut().for_each(|field| field.update(&level.grid));
    }

    /// What the alien at `index` in [`aliens`](Self::aliens) senses now.
    pub fn percepts(&self, index: usize) -> Percepts {
        let (alien, settings) = (&self.aliens[index], &self.settings);
        let here = alien.body.position;
        let clear = |place: Point| self.level.clear(here, place);
        let others = |radius: f32| {
            let near = self.surroundings.index.within(here, radius);
            near.filter(move |&(other, _)| other != index).map(|(_, place)| place)
        };
        let mut percepts = Percepts { hurt: alien.health < BADLY_HURT, ..Percepts::default() };
        // This stops at the first alien that there is no room for.
        let _ = others(ELBOW_ROOM.min(settings.view_radius))
            .filter(|&p| clear(p))
            .try_for_each(|p| percepts.crowd.try_push(p));
        percepts.ally = !percepts.crowd.is_empty() || others(settings.view_radius).any(clear);
        let in_view =
            |&place: &Point| (place - here).norm() <= settings.view_radius && clear(place);
        percepts.player = Some(self.player.position).filter(in_view);
        percepts.player_velocity =
            percepts.player.map_or_else(Vector::zeros, |_| self.player.moved / DT);
        percepts.trail =
            self.marks.follow(here, settings.smell(), 1.0, |mark| clear(mark.position));
        percepts.scream =
            self.surroundings.screams.as_ref().and_then(|field| field.direction(here));
        if let Some(tips) = FEELERS.tips(&alien.body) {
            let hits = tips.map(|tip| self.level.grid.raycast(here, tip));
            percepts.walls = hits.map(|hit| {
                hit.map(|hit| WallHit { fraction: hit.fraction, normal: hit.normal.into() })
            });
        }
        percepts
    }

    /// Lets a third of the aliens think, and moves them all.
    pub(super) fn step_aliens(&mut self) {
        for index in 0..self.aliens.len() {
            if self.aliens[index].id % TURNS == self.ticks % TURNS
                && self.aliens[index].health > 0.0
            {
                let percepts = self.percepts(index);
                let Alien { mind, body, .. } = &mut self.aliens[index];
                let intent =
                    mind.think(body, &percepts, &self.rules, &self.settings, &mut self.rng);
                self.carry_out(index, &intent);
            }
        }
        for Alien { body, force, .. } in &mut self.aliens {
            body.accelerate(*force, DT);
            let moved = self.level.walk(&mut body.position, body.velocity * DT);
            // A bump only halves its speed that way, so that its feelers still point at the wall.
            body.velocity = 0.5 * (body.velocity + moved / DT);
        }
    }

    fn carry_out(&mut self, index: usize, intent: &Intent) {
        let (alien, signals) = (&mut self.aliens[index], self.settings.signals);
        let here = alien.body.position;
        alien.force = intent.force;
        alien.health = (alien.health + HEALING * THOUGHT).min(ALIEN_HEALTH);
        alien.since_bite += THOUGHT;
        alien.since_scream += THOUGHT;
        if let Some((scent, direction)) = intent.mark
            && signals >= if scent == Scent::Red { Signals::Red } else { Signals::Blue }
            && self.settings.mark_seconds >= DT
        {
            let laid = self.marks.lay(scent, here, direction, self.settings.mark_seconds);
            debug_assert!(laid.is_ok(), "bodies and settings are checked");
        }
        if intent.scream && signals == Signals::All && alien.since_scream >= BREATH_SECONDS {
            alien.since_scream = 0.0;
            self.events.push(Event::Scream(here));
        }
        if intent.bite && alien.since_bite >= BITE_SECONDS && !self.player.rehearsing {
            alien.since_bite = 0.0;
            self.player.health = (self.player.health - self.settings.bite).max(0.0);
            self.events.push(Event::Bite(here));
        }
    }
}
