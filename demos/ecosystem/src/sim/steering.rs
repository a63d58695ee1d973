//! The five steering rules. The flock works out separation, alignment, cohesion and the fear of
//! predators; each animal's will adds its look ahead for obstacles and its pull toward a target.

use ai_steering::behaviour::pursue;
use ai_steering::flock::{self, Boid, Flock, Species, Will};
use ai_steering::vector::{length, unit};
use ai_steering::{Body, Id, Point, Vector};

use super::obstacles::{CONTACT, avoid, walk};
use super::{Activity, Animal, DT, Ecosystem, Kind, Settings, Target};

/// An animal's greatest acceleration, in top speeds a second.
pub const AGILITY: f32 = 3.0;
/// The number of visible neighbours at which alignment has half its weight, for each species.
const QUORUM: [f32; 2] = [45.0, 1.0];
/// Paces, as shares of top speed.
const AMBLE: f32 = 0.28;
const TROT: f32 = 0.45;
/// A predator stalks until it is this near, and then runs.
const DASH: f32 = 5.0;
/// It has caught a grazer that is this near.
const JAWS: f32 = 0.7;

/// The flock's rules under some settings.
pub(super) fn flock_settings(settings: &Settings) -> flock::Settings {
    let species = |[separation, alignment, cohesion]: [f32; 3], attitudes| Species {
        separation: separation * settings.separation,
        alignment: alignment * settings.alignment,
        cohesion: cohesion * settings.cohesion,
        cruise: 1.0,
        attitudes,
        agility: AGILITY,
        ..Species::default()
    };
    let grazer = species([0.2, 5.0, 0.3], vec![0.0, -settings.survival]);
    let predator = species([0.15, 0.6, 0.15], Vec::new());
    flock::Settings { species: vec![grazer, predator], ..Default::default() }
}

/// All that steering needs to know of an animal. It is small, so that the aims of a large world
/// stay in the processor's cache while the flock asks for them in its own order.
#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    /// Go with the herd at this pace.
    Roam(f32),
    /// Run from predators, at this pace.
    Flee(f32),
    /// Chew on the move.
    Nibble,
    Stand,
    Drink,
    Graze(Point),
    /// Make for a mate or a carcass.
    Meet(Point),
    Chase(Id),
}

impl Ecosystem {
    /// Each rule's pull on an animal at this moment. Their sum, cut to length 1, is the share of
    /// its agility that it uses. The last, `pace`, keeps it at the speed of what it is doing.
    pub fn explain_forces(&self, id: Id) -> Option<[(&'static str, Vector); 6]> {
        let (aim, me) = (self.aim(self.animal(id)?), self.flock.get(id)?);
        let (will, avoidance) = self.will(&self.flock, aim, &me);
        let forces = self.flock.explain_with(id, will)?;
        Some([
            ("separation", forces.separation),
            ("alignment", forces.alignment),
            ("cohesion", forces.cohesion),
            ("avoidance", avoidance),
            ("survival", forces.survival + forces.rivals),
            ("pace", forces.cruise),
        ])
    }

    /// Where a target is, if it still is.
    #[inline]
    pub fn place_of(&self, target: Target) -> Option<Point> {
        match target {
            Target::Patch(tile) => Some(self.root(tile as usize)),
            Target::Prey(id) | Target::Mate(id) => self.flock.position(id),
            Target::Carcass(place) => Some(place),
        }
    }

    #[inline(always)]
    fn aim(&self, animal: &Animal) -> Aim {
        let (chewing, roam) = (animal.chewing > 0.0, Aim::Roam(AMBLE));
        match (animal.activity, animal.target) {
            (Activity::Fleeing, _) => Aim::Flee(animal.drive),
            (Activity::Eating, _) if chewing && animal.kind == Kind::Grazer => Aim::Nibble,
            (activity, _) if chewing || activity == Activity::Resting => Aim::Stand,
            (Activity::Drinking, _) => Aim::Drink,
            (_, Some(Target::Prey(prey))) => Aim::Chase(prey),
            (_, Some(Target::Patch(tile))) => Aim::Graze(self.root(tile as usize)),
            (_, Some(target)) => self.place_of(target).map_or(roam, Aim::Meet),
            (Activity::Eating, None) => Aim::Roam(TROT),
            (_, None) => roam,
        }
    }

    /// What an animal adds to the rules of its species in this tick, and apart from that its
    /// avoidance of obstacles.
    #[inline(always)]
    fn will(&self, flock: &Flock, aim: Aim, me: &Boid) -> (Will, Vector) {
        let (none, going) = (Vector::zeros(), me.velocity / me.max_speed);
        let toward = |way: Vector, pace: f32| unit(way) * pace - going;
        // The pace, the weights of company and of fear, and the pull.
        let (pace, company, rivalry, pull) = match aim {
            Aim::Roam(pace) => (pace, 1.0, 0.5, none),
            Aim::Flee(pace) => (pace, 1.0, 2.0 * pace, none),
            Aim::Nibble => (0.25, 1.0, 0.3, going * -2.0),
            Aim::Stand => (0.05, 0.3, 0.3, going * -3.0),
            Aim::Drink => (0.4, 0.7, 0.5, toward(-self.land.shore.slope(me.position), 0.4)),
            Aim::Graze(at) => (AMBLE, 1.0, 0.5, toward(at - me.position, AMBLE)),
            Aim::Meet(at) => (TROT, 0.5, 0.5, toward(at - me.position, TROT) * 2.0),
            Aim::Chase(prey) => {
                let (pace, pull) = flock.get(prey).map_or((TROT, none), |prey| chase(me, &prey));
                (pace, 0.0, 0.0, pull)
            }
        };
        // One that wants to reach a shore, or a meal beside a rock, must not shy from it.
        let wanted = || match aim {
            Aim::Drink => {
                let [shore, crag] =
                    [&self.land.shore, &self.land.crags].map(|it| it.at(me.position));
                if shore < crag { shore - 0.5 } else { f32::MAX }
            }
            Aim::Meet(at) if me.species == Kind::Predator as usize => length(at - me.position),
            Aim::Chase(prey) => {
                flock.position(prey).map_or(f32::MAX, |at| length(at - me.position))
            }
            _ => f32::MAX,
        };
        let (quorum, urge) = (QUORUM[me.species], pull * self.settings.survival);
        let will = Will { pace, company, quorum, rivalry, urge };
        let Some(avoidance) = avoid(&self.land, me, wanted) else { return (will, none) };
        // The more pressing an obstacle is, the less say have the herd and the predators.
        let avoidance = avoidance * self.settings.avoidance;
        let say = 1.0 / (1.0 + 4.0 * length(avoidance));
        (Will { company: company * say, rivalry: rivalry * say, ..will }, avoidance)
    }

    /// Steers and moves every animal, and settles the chases that end in a catch.
    pub(super) fn step_animals(&mut self) {
        let (mut aims, mut chases) = (std::mem::take(&mut self.aims), Vec::new());
        aims.clear();
        for slot in 0..self.animals.len() {
            self.animals[slot].iter_mut().for_each(Animal::digest);
            let animal = self.animals[slot].as_ref();
            aims.push(animal.map_or(Aim::Stand, |animal| self.aim(animal)));
            if let (Some(hunter), Aim::Chase(prey)) = (animal, aims[slot]) {
                chases.push([hunter.id, prey]);
            }
        }
        let mut flock = std::mem::take(&mut self.flock);
        flock.steer_with(DT, |flock, id, me| {
            let (will, avoidance) = self.will(flock, aims[id.slot()], me);
            Will { urge: will.urge + avoidance, ..will }
        });
        let mut touching = Vec::new();
        flock.move_with(|id, me| {
            let (place, gap) = walk(&self.land, me);
            if gap < CONTACT && me.species == Kind::Grazer as usize {
                let already = self.touching.binary_search(&id).is_ok();
                let new = !already && gap < 0.0;
                self.tally.rock_contacts = self.tally.rock_contacts.saturating_add(new.into());
                touching.extend((already || new).then_some(id));
            }
            place
        });
        touching.sort_unstable();
        (self.flock, self.aims, self.touching) = (flock, aims, touching);
        for pair in chases {
            if let [Some(hunter), Some(prey)] = pair.map(|id| self.flock.position(id))
                && length(prey - hunter) < JAWS
            {
                self.kill(pair[0], pair[1]);
            }
        }
    }
}

/// A hunter's pace, and its pull toward where it can meet its prey.
fn chase(me: &Boid, prey: &Boid) -> (f32, Vector) {
    let pace = if length(prey.position - me.position) < DASH { 1.0 } else { 0.5 };
    let body = |boid: &Boid, pace: f32| Body {
        velocity: boid.velocity,
        response: 1.0,
        ..Body::new(boid.position, pace * boid.max_speed)
    };
    (pace, pursue(&body(me, pace), &body(prey, 1.0), 0.5) * (3.0 / me.max_speed))
}
