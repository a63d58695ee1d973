//! The five steering rules. The flock works out separation, alignment, cohesion and the fear of
//! predators; each animal's will adds its look ahead for obstacles and its pull toward a target.

use ai_steering::behaviour::pursue;
use ai_steering::flock::{self, Boid, Species, Will};
use ai_steering::{Body, Id, Point, Vector};

use super::geometry::{length, unit};
use super::{Activity, Animal, DT, Ecosystem, Kind, Land, Settings, Target};

/// An animal's greatest acceleration, in top speeds a second.
pub const AGILITY: f32 = 3.0;
/// The kin that an animal must see to heed their heading by half, by kind.
const QUORUM: [f32; 2] = [45.0, 1.0];
/// The radius that it keeps clear of water and rock.
const BODY: f32 = 0.25;
/// A contact with a rock has ended once it is this far away again.
const CONTACT: f32 = 0.3;
/// It looks for obstacles over this share of its sight when at top speed.
const LOOK_AHEAD: f32 = 0.27;
/// It keeps this share of its sight away from them, if it can.
const BERTH: f32 = 0.08;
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

/// What an animal adds to the rules of its species in one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Intent {
    /// Its pace, its wish for company and its fear, with the pull toward its target.
    will: Will,
    avoidance: Vector,
}

impl Intent {
    fn will(self) -> Will {
        Will { urge: self.will.urge + self.avoidance, ..self.will }
    }
}

impl Ecosystem {
    /// Each rule's pull on an animal at this moment. Their sum, cut to length 1, is the share of
    /// its agility that it uses. The last, `pace`, keeps it at the speed of what it is doing.
    pub fn explain_forces(&self, id: Id) -> Option<[(&'static str, Vector); 6]> {
        let intent = self.intent(self.animal(id)?, &self.flock.get(id)?);
        let urges = self.flock.explain_with(id, intent.will)?;
        Some([
            ("separation", urges.separation),
            ("alignment", urges.alignment),
            ("cohesion", urges.cohesion),
            ("avoidance", intent.avoidance),
            ("survival", urges.survival + urges.rivals),
            ("pace", urges.cruise),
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

    #[inline]
    fn intent(&self, animal: &Animal, me: &Boid) -> Intent {
        let body = |boid: &Boid, pace: f32| Body {
            velocity: boid.velocity,
            response: 1.0,
            ..Body::new(boid.position, pace * boid.max_speed)
        };
        let toward = |way: Vector, pace: f32| unit(way) * pace - me.velocity / me.max_speed;
        let goal =
            animal.target.and_then(|target| self.place_of(target)).map(|at| at - me.position);
        // The pace, the weights of company and of fear, and the pull.
        let (pace, company, rivalry, pull) = match (animal.activity, animal.target, goal) {
            (Activity::Fleeing, ..) => (animal.drive, 1.0, 2.0 * animal.drive, Vector::zeros()),
            _ if animal.chewing > 0.0
                && animal.kind == Kind::Grazer
                && animal.activity == Activity::Eating =>
            {
                (0.25, 1.0, 0.3, me.velocity * (-2.0 / me.max_speed))
            }
            _ if animal.chewing > 0.0 || animal.activity == Activity::Resting => {
                (0.05, 0.3, 0.3, me.velocity * (-3.0 / me.max_speed))
            }
            (Activity::Drinking, ..) => {
                (0.4, 0.7, 0.5, toward(-self.land.shore.slope(me.position), 0.4))
            }
            (_, Some(Target::Prey(prey)), Some(way)) => {
                let pace = if length(way) < DASH { 1.0 } else { 0.5 };
                let chase = |prey| pursue(&body(me, pace), &body(&prey, 1.0), 0.5);
                (pace, 0.0, 0.0, self.flock.get(prey).map_or(way, chase) * (3.0 / me.max_speed))
            }
            (_, Some(Target::Patch(_)), Some(way)) => (0.28, 1.0, 0.5, toward(way, 0.28)),
            (_, _, Some(way)) => (0.45, 0.5, 0.5, toward(way, 0.45) * 2.0),
            (Activity::Eating, ..) => (0.45, 1.0, 0.5, Vector::zeros()),
            _ => (0.28, 1.0, 0.5, Vector::zeros()),
        };
        // One that wants to reach a shore or a meal beside a rock must not shy from it.
        let wanted = match animal.activity {
            Activity::Drinking
                if self.land.shore.at(me.position) < self.land.crags.at(me.position) =>
            {
                self.land.shore.at(me.position) - 0.5
            }
            _ if animal.kind == Kind::Predator => goal.map_or(f32::MAX, length),
            _ => f32::MAX,
        };
        // The more pressing an obstacle is, the less say have the herd and the predators.
        let avoidance = avoid(&self.land, me, wanted) * self.settings.avoidance;
        let [company, rivalry] =
            [company, rivalry].map(|say| say / (1.0 + 4.0 * length(avoidance)));
        Intent {
            will: Will {
                pace,
                company,
                quorum: QUORUM[me.species],
                rivalry,
                urge: pull * self.settings.survival,
            },
            avoidance,
        }
    }

    /// Steers and moves every animal, and settles the chases that end in a catch.
    pub(super) fn step_animals(&mut self) {
        let mut wills = std::mem::take(&mut self.wills);
        wills.resize(self.animals.len(), Will::default());
        for (id, me) in self.flock.iter() {
            wills[id.slot()] =
                self.animal(id).map_or_else(Will::default, |it| self.intent(it, &me).will());
        }
        self.flock.steer_with(DT, |id, _| wills[id.slot()]);
        self.wills = wills;

        let Self { flock, land, animals, tally, .. } = self;
        let mut chases = Vec::new();
        flock.move_with(|id, me| {
            let (place, gap) = walk(land, me);
            if let Some(animal) = &mut animals[id.slot()] {
                let touching = gap < if animal.touching { CONTACT } else { 0.0 };
                let bumped = touching && !animal.touching && animal.kind == Kind::Grazer;
                tally.rock_contacts = tally.rock_contacts.saturating_add(bumped.into());
                animal.touching = touching;
                if let Some(Target::Prey(prey)) = animal.target {
                    chases.push((id, place, prey));
                }
            }
            place
        });
        for (hunter, place, prey) in chases {
            if self.flock.position(prey).is_some_and(|at| length(at - place) < JAWS) {
                self.kill(hunter, prey);
            }
        }
    }
}

/// Looks along the heading, no further than `most`, and turns along whatever is in the way. The
/// look advances by the clearance at each point, so open ground costs one step.
#[inline]
fn avoid(land: &Land, me: &Boid, most: f32) -> Vector {
    if land.surely_clear(me.position, BODY + LOOK_AHEAD * me.sight) {
        return Vector::zeros();
    }
    let (effort, mut gap) =
        (length(me.velocity) / me.max_speed, land.clearance(me.position) - BODY);
    let (range, berth) = ((LOOK_AHEAD * me.sight * effort).min(most), (BERTH * me.sight).min(most));
    if gap >= range.max(berth) || berth <= 0.0 {
        return Vector::zeros();
    }
    let (heading, mut push, mut along) = (unit(me.velocity), Vector::zeros(), 0.0);
    if gap < berth {
        let nearness = 1.0 - gap.max(0.0) / berth;
        push = land.outward(me.position) * (6.0 * nearness * nearness);
    }
    loop {
        along += gap.max(0.2);
        if along >= range {
            return push;
        }
        let point = me.position + heading * along;
        gap = land.clearance(point) - BODY;
        if gap < 0.2 {
            let (out, side) = (unit(land.outward(point)), Vector::from([-heading.y, heading.x]));
            let side = if side.dot(&out) < 0.0 { -side } else { side };
            return push + (side + out * 0.5) * (5.0 * effort * (1.0 - along / range));
        }
    }
}

/// Where a tick's step ends, and its gap from rock if it comes near an obstacle. An animal slides
/// along what it meets, and scrambles out of ground that has been painted over it.
#[inline]
fn walk(land: &Land, me: &Boid) -> (Point, f32) {
    let to = land.confine(me.position + me.velocity * DT);
    if land.surely_clear(to, BODY + CONTACT) {
        return (to, CONTACT);
    }
    let gap = land.obstacles.at(to) - BODY;
    if gap >= 0.0 {
        return (to, gap);
    }
    let out = land.confine(to + unit(land.obstacles.slope(to)) * (-gap).min(0.2));
    let better = land.obstacles.at(out) >= land.obstacles.at(me.position).min(0.8 * BODY);
    (if better { out } else { me.position }, land.crags.at(to) - BODY)
}
