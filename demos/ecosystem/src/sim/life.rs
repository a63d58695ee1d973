//! Eating, drinking, breeding and dying.

use ai_steering::flock::Boid;
use ai_steering::vector::length;
use ai_steering::{Id, Point, Vector};

use super::geometry::in_disc;
use super::mind::THINK_TICKS;
use super::{Activity, Animal, Carcass, DT, Ecosystem, Event, Kind, Target, Traits};

/// The seconds between an animal's turns.
const TURN: f32 = THINK_TICKS as f32 * DT;
/// Water is smelt from this many tiles.
pub(super) const SCENT_OF_WATER: f32 = 60.0;
/// An animal eats, drinks or mates at this distance.
const REACH: f32 = 1.1;
/// The seconds from a drink until it is parched.
const THIRST: f32 = 150.0;
/// Up to this share of its top speed it does not tire.
const TIRELESS: f32 = 0.55;
/// The fat that it puts into each of its young.
const BIRTH_COST: f32 = 0.4;
/// How much one bite adds to a plant's `grazed`.
const WOUND: f32 = 0.5;

impl Animal {
    /// The food that its carcass would hold.
    pub fn meat(&self) -> f32 {
        (0.4 + 1.3 * self.fat) * (0.5 + 0.5 * self.grown())
    }

    /// Lets a tick pass, in which the hunger meter falls and what it loses becomes fat.
    #[inline]
    pub(super) fn digest(&mut self) {
        let nature = self.kind.nature();
        let digested = self.meter.min(DT / nature.digestion);
        self.meter -= digested;
        self.hungry |= self.meter == 0.0;
        self.fat = (self.fat + digested * self.stomach() / nature.reserve).min(1.0);
    }

    /// Lets a turn pass, at this share of its top speed.
    fn metabolise(&mut self, effort: f32) {
        let nature = self.kind.nature();
        let parched = if self.thirst == 1.0 { 2.0 } else { 1.0 };
        let burnt = TURN * nature.upkeep * self.traits.cost() * parched;
        self.fat = (self.fat - burnt / nature.reserve).max(0.0);
        self.thirst = (self.thirst + TURN / THIRST).min(1.0);
        let tiring = if effort > TIRELESS {
            (effort - TIRELESS) / (1.0 - TIRELESS) / nature.stamina
        } else {
            0.2 * (effort - TIRELESS)
        };
        self.fatigue = (self.fatigue + tiring * TURN).clamp(0.0, 1.0);
        self.age += TURN;
        self.barren = (self.barren - TURN).max(0.0);
        self.chewing = (self.chewing - TURN).max(0.0);
    }
}

impl Ecosystem {
    /// An animal's turn at life: it grows older and hungrier, and gets what it has come for.
    pub(super) fn live(&mut self, id: Id, me: &Boid) {
        let target = self.animal(id).and_then(|animal| animal.target);
        let reached = target
            .filter(|&it| self.place_of(it).is_some_and(|at| length(at - me.position) < REACH));
        let Some(animal) = self.animals[id.slot()].as_mut().filter(|animal| animal.id == id) else {
            return;
        };
        animal.metabolise(length(me.velocity) / me.max_speed);
        // Its traits and the settings have been checked, so the flock takes it.
        _ = self.flock.set(id, animal.boid(me.position, me.velocity, &self.settings));
        let kind = animal.kind as usize;
        if animal.fat == 0.0 || animal.age > 1.5 * animal.kind.nature().prime {
            let cause =
                if animal.fat == 0.0 { &mut self.tally.starved } else { &mut self.tally.aged };
            cause[kind] = cause[kind].saturating_add(1);
            self.events.push(Event::Death(animal.kind, me.position));
            return self.fell(id);
        }
        if animal.chewing > 0.0 {
            return;
        }
        match reached {
            Some(Target::Patch(tile)) => {
                if let Some(place) = self.flora.on(tile as usize) {
                    let plant = &mut self.flora.plants[place];
                    animal.bite(&mut plant.leaf, &mut self.rng);
                    plant.grazed = (plant.grazed + WOUND).min(1.0);
                    (animal.chewing, animal.target) = (0.6, None);
                }
            }
            Some(Target::Carcass(place)) => {
                if let Some(meat) = self.carrion.meat_at(place) {
                    animal.bite(meat, &mut self.rng);
                    animal.chewing = 1.6;
                }
            }
            Some(Target::Mate(mate)) => self.breed(id, mate, me),
            _ if animal.activity == Activity::Drinking
                && self.land.shore.at(me.position) < REACH =>
            {
                (animal.thirst, animal.chewing) = (0.0, 2.0);
                self.events.push(Event::Sip(me.position));
            }
            _ => {}
        }
    }

    fn breed(&mut self, id: Id, mate: Id, me: &Boid) {
        let Some((genes, line)) = self.animal(mate).map(|mate| (mate.traits, mate.generation))
        else {
            return;
        };
        let Some(parent) = self.animal_mut(id).filter(|parent| parent.fat > BIRTH_COST) else {
            return;
        };
        parent.fat -= BIRTH_COST;
        (parent.barren, parent.target) = (parent.kind.nature().breeding, None);
        let (kind, own, generation) = (parent.kind, parent.traits, parent.generation.max(line));
        let traits = own.crossed(genes, self.settings.mutation, &mut self.rng);
        let place = me.position + in_disc(&mut self.rng) * 0.2;
        self.add(kind, traits, generation.saturating_add(1), place, me.velocity * 0.5);
        self.tally.born[kind as usize] = self.tally.born[kind as usize].saturating_add(1);
        self.events.push(Event::Birth(kind, place));
    }

    pub(super) fn kill(&mut self, hunter: Id, prey: Id) {
        let Some(place) = self.flock.position(prey) else { return };
        self.fell(prey);
        self.tally.kills = self.tally.kills.saturating_add(1);
        self.events.push(Event::Kill(place));
        if let Some(hunter) = self.animal_mut(hunter) {
            (hunter.target, hunter.chewing) = (Some(Target::Carcass(place)), 0.6);
        }
    }

    /// Ends a life. A grazer leaves a carcass, and any body feeds the soil.
    fn fell(&mut self, id: Id) {
        let Some((animal, place)) = self.remove(id) else { return };
        if animal.kind == Kind::Grazer {
            self.carrion.carcasses.push(Carcass { place, meat: animal.meat() });
        }
        if let Some(tile) = self.land.tile(place) {
            self.land.soil[tile] = 1.0;
        }
    }

    pub(super) fn remove(&mut self, id: Id) -> Option<(Animal, Point)> {
        let place = self.flock.remove(id)?.position;
        let animal = self.animals[id.slot()].take()?;
        self.alive[animal.kind as usize] -= 1;
        Some((animal, place))
    }

    /// Adds an animal with no parents.
    pub(super) fn add_founder(&mut self, kind: Kind, place: Point, heading: Vector) {
        let (traits, wobble) = (Traits::drawn(&mut self.rng), in_disc(&mut self.rng) * 0.3);
        let speed = 0.2 * traits.in_tiles(kind, &self.settings)[2];
        let Some(id) = self.add(kind, traits, 0, place, (heading + wobble) * speed) else { return };
        self.animals[id.slot()].iter_mut().for_each(|animal| animal.season(&mut self.rng));
    }

    fn add(
        &mut self,
        kind: Kind,
        traits: Traits,
        generation: u32,
        place: Point,
        velocity: Vector,
    ) -> Option<Id> {
        let place = self.land.confine(place);
        let id = self.flock.add(Boid::new(place, velocity, 1.0, 1.0)).ok()?;
        let animal = Animal::newborn(id, kind, traits, generation);
        _ = self.flock.set(id, animal.boid(place, velocity, &self.settings));
        self.animals.resize(self.animals.len().max(id.slot() + 1), None);
        self.animals[id.slot()] = Some(animal);
        self.alive[kind as usize] += 1;
        Some(id)
    }
}
