//! What agents believe at birth, and what they perceive. Coordinates are whole numbers.

use ai_bdi::Term;
use ai_steering::Point;

use super::{ANTHILL, TICK_MS};
use crate::sim::ant::{Ant, AntId, Field, FieldId};
use crate::sim::rules::{
    BASE_SPEED, FIELD_RADIUS, HILL_RADIUS, PERCEPTION_TICKS, Purchase, REACH, SIGHT, TOP_SPEED,
    near,
};
use crate::sim::team::Team;
use crate::sim::world::World;

/// Milliseconds between an agent's perceptions.
pub(super) const UPDATE_RATE: u32 = PERCEPTION_TICKS * TICK_MS;

fn rounded(point: Point) -> [u32; 2] {
    [point.x, point.y].map(|x| (x + 0.5) as u32)
}

pub(super) fn coordinates(point: Point) -> [Term; 2] {
    rounded(point).map(Term::from)
}

/// An ant's name, as its `Display` gives it but with no allocation.
fn name(AntId(mut number): AntId) -> Term {
    let (mut text, end) = (*b"ant0000000000", 4 + number.max(1).ilog10() as usize);
    for digit in text[3..end].iter_mut().rev() {
        (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
    }
    Term::atom(str::from_utf8(&text[..end]).unwrap_or_default())
}

fn multiplier(speed: u32) -> f64 {
    f64::from(speed) / f64::from(BASE_SPEED)
}

pub(super) fn starting_beliefs(team: &Team, is_ant: bool) -> Vec<Term> {
    let mut beliefs = vec![
        Term::structure("home", coordinates(team.home)),
        Term::structure("update_rate", [UPDATE_RATE]),
    ];
    if is_ant {
        beliefs.push(Term::structure("anthill", [Term::atom(ANTHILL)]));
    } else {
        beliefs.push(Term::structure("speed_cap", [multiplier(TOP_SPEED)]));
        beliefs.push(Term::structure("new_ant_price", team.price(Purchase::Ant)));
    }
    beliefs
}

/// Where an ant perceives itself to be. The original game's ants pass through each other and end a
/// walk exactly at its goal, which its scripts test for. Here others may be in the way, so an ant
/// that has ended a walk is at its goal for as long as it could pick up or unload there.
pub(super) fn perceived_position(ant: &Ant, world: &World) -> Point {
    let is_in_reach = |goal: &Point| {
        let radius = if *goal == world.teams[ant.team].home { HILL_RADIUS } else { FIELD_RADIUS };
        near(ant.position, *goal, radius + REACH)
    };
    ant.reached.filter(is_in_reach).unwrap_or(ant.position)
}

pub(super) fn of_ant(
    ant: &Ant,
    world: &World,
    sightings: &mut Sightings,
    percepts: &mut Vec<Term>,
) {
    percepts.push(Term::structure("pos", coordinates(perceived_position(ant, world))));
    percepts.push(Term::structure("hp", [ant.health]));
    percepts.extend(ant.load.map(|kind| Term::structure("collected", [Term::atom(kind.name())])));
    for field in world.fields_in_sight(ant.position) {
        percepts.push(sightings.of_field(field));
    }
    world.ant_index.within(ant.position, SIGHT).for_each(|(place, _)| {
        if world.ants[place].id != ant.id {
            percepts.push(sightings.of(place, ant.team, world));
        }
    });
}

/// How one team last perceived each ant and field. In a crowd, fifty ants share one term, and an
/// agent knows a percept that has not changed by its address.
#[derive(Clone, Debug, Default)]
pub(super) struct Sightings {
    /// By place in the world's list.
    ants: Vec<Option<(AntId, [u32; 2], Term)>>,
    /// By id, modulo [`FIELD_SIGHTINGS`], with the units that the field held.
    fields: Vec<Option<(FieldId, u32, Term)>>,
}

/// Several times the fields that a team usually has in sight.
const FIELD_SIGHTINGS: usize = 256;

impl Sightings {
    fn of_field(&mut self, field: &Field) -> Term {
        self.fields.resize(FIELD_SIGHTINGS, None);
        let known = &mut self.fields[field.id.0 as usize % FIELD_SIGHTINGS];
        known.take_if(|(id, units, _)| (*id, *units) != (field.id, field.units));
        let (_, _, term) = known.get_or_insert_with(|| {
            let [x, y] = coordinates(field.position);
            let args = [x, y, field.units.into(), Term::atom(field.kind.name())];
            (field.id, field.units, Term::structure("resource", args))
        });
        term.clone()
    }

    fn of(&mut self, place: usize, team: usize, world: &World) -> Term {
        let (ant, at) = (&world.ants[place], rounded(world.ants[place].position));
        self.ants.resize(world.ants.len(), None);
        if let Some((id, last, term)) = &self.ants[place]
            && (*id, *last) == (ant.id, at)
        {
            return term.clone();
        }
        let side = if world.allied(team, ant.team) { "friend" } else { "enemy" };
        let term = Term::structure(side, [at[0].into(), at[1].into(), name(ant.id)]);
        self.ants[place] = Some((ant.id, at, term.clone()));
        term
    }
}

pub(super) fn of_anthill(team: &Team, lost: impl Iterator<Item = AntId>, percepts: &mut Vec<Term>) {
    percepts.extend([
        Term::structure("food", [team.stores[0]]),
        Term::structure("water", [team.stores[1]]),
        Term::structure("army", [team.army]),
        Term::structure("attack", [team.attack]),
        Term::structure("armor", [team.armour]),
        Term::structure("speed", [multiplier(team.pace())]),
        Term::structure("attack_upgrade_price", team.price(Purchase::Attack)),
        Term::structure("armor_upgrade_price", team.price(Purchase::Armour)),
        Term::structure("speed_upgrade_price", team.price(Purchase::Speed)),
    ]);
    percepts.extend(lost.map(|ant| Term::structure("lost", [name(ant)])));
}
