//! Which patch, which prey, which mate: the options in sight, and their weighted sums.

use ai_fsm::Never;
use ai_fsm::utility::{Agent, Explanation, Handler};
use ai_steering::flock::Boid;
use ai_steering::vector::{length, perpendicular, unit};
use ai_steering::{Id, Point};

use super::{Activity, Animal, Ecosystem, Kind, Target};

/// A plant with less food than this is not worth a bite.
const STUBBLE: f32 = 0.11;
/// A call to a mate carries this many sight ranges, by kind.
const CALL: [f32; 2] = [1.0, 4.0];
/// Carrion is smelt at this many sight ranges.
const SMELL: f32 = 1.5;
/// Where a grazer looks for leaves, as steps ahead and to the side: a few tiles at its feet, and
/// then shares of its sight.
const AT_FEET: [[f32; 2]; 4] = [[0.6, 0.0], [1.2, 0.7], [1.2, -0.7], [2.0, 0.0]];
const AFAR: [[f32; 2]; 6] =
    [[0.95, 0.0], [0.6, 0.35], [0.6, -0.35], [0.3, 0.8], [0.3, -0.8], [-0.6, 0.0]];

ai_fsm::names! {
    /// The kinds of option in `choices.ron`.
    #[expect(missing_docs, reason = "each is the `Target` of that name")]
    pub enum Choice { Patch, Prey, Carcass, Mate }

    /// The inputs of `choices.ron`, where each is described.
    #[expect(missing_docs, reason = "choices.ron describes each")]
    pub enum Factor { Distance, Ahead, Food, Frailty, Fat, Chosen }
}

/// Something that an animal could go for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// What it is.
    pub target: Target,
    /// Where it is.
    pub place: Point,
    factors: [f32; 6],
}

struct Candidates<'a>(&'a [Candidate]);

impl<'a> Handler<Choice, Factor> for Candidates<'a> {
    type Target = &'a Candidate;

    fn targets(&self, choice: Choice) -> impl Iterator<Item = &'a Candidate> {
        self.0.iter().filter(move |candidate| {
            choice
                == match candidate.target {
                    Target::Patch(_) => Choice::Patch,
                    Target::Prey(_) => Choice::Prey,
                    Target::Carcass(_) => Choice::Carcass,
                    Target::Mate(_) => Choice::Mate,
                }
        })
    }

    fn read(&self, factor: Factor, candidate: &Candidate) -> f32 {
        candidate.factors[factor as usize]
    }

    fn check(&self, guard: Never, _: &Candidate) -> bool {
        match guard {}
    }
}

impl Ecosystem {
    pub(super) fn choose(
        &mut self,
        id: Id,
        me: &Boid,
        room: &mut Vec<Candidate>,
    ) -> Option<Target> {
        room.clear();
        self.look(self.animal(id)?, me, room);
        if room.is_empty() {
            return None;
        }
        self.rules.choices.choose(&Candidates(room), &mut self.rng).map(|choice| choice.1.target)
    }

    /// The options that an animal has at this moment, for what it is doing.
    pub fn candidates(&self, id: Id) -> Vec<Candidate> {
        let mut found = Vec::new();
        if let Some((animal, me)) = self.animal(id).zip(self.flock.get(id)) {
            self.look(animal, &me, &mut found);
        }
        found
    }

    /// The scores of some [`candidates`](Self::candidates), best first.
    pub fn explain_choice<'a>(
        &self,
        candidates: &'a [Candidate],
    ) -> Explanation<Choice, Factor, Never, &'a Candidate> {
        self.rules.choices.explain(&Agent::new(), &Candidates(candidates))
    }

    fn look(&self, animal: &Animal, me: &Boid, found: &mut Vec<Candidate>) {
        let heading = unit(me.velocity);
        let mut offer = |target: Target, place: Point, food: f32, other: Option<&Animal>| {
            let (distance, chosen) = (length(place - me.position), animal.target == Some(target));
            let ahead = (place - me.position).dot(&heading) / distance.max(1e-3);
            let [frailty, fat] = other.map_or([0.0; 2], |other| [other.frailty(), other.fat]);
            let factors = [distance, ahead, food, frailty, fat, chosen.into()];
            found.push(Candidate { target, place, factors });
        };
        let seen = |kind: Kind, range: f32| {
            let near = self.rolls[kind as usize].within(me.position, range * me.sight);
            near.filter_map(|(id, place)| Some((self.animal(id)?, place)))
        };
        match (animal.activity, animal.kind) {
            (Activity::Eating, Kind::Grazer) => {
                let side = perpendicular(heading);
                let steps = AT_FEET.into_iter().chain(AFAR.map(|step| step.map(|x| x * me.sight)));
                let tiles =
                    steps.filter_map(|[x, y]| self.land.tile(me.position + heading * x + side * y));
                let chosen = match animal.target {
                    Some(Target::Patch(tile)) => Some(tile as usize),
                    _ => None,
                };
                for tile in tiles.filter(|&tile| Some(tile) != chosen).chain(chosen) {
                    let leaf = self.flora.on(tile).map_or(0.0, |at| self.flora.plants[at].leaf);
                    if leaf >= STUBBLE {
                        offer(Target::Patch(tile as u32), self.root(tile), leaf, None);
                    }
                }
            }
            (Activity::Eating, Kind::Predator) => {
                for (prey, place) in seen(Kind::Grazer, 1.0) {
                    offer(Target::Prey(prey.id), place, prey.meat(), Some(prey));
                }
                for carcass in self.carrion.within(me.position, SMELL * me.sight) {
                    offer(Target::Carcass(carcass.place), carcass.place, carcass.meat, None);
                }
            }
            (Activity::Courting, kind) => {
                for (mate, place) in seen(kind, CALL[kind as usize]) {
                    if mate.id != animal.id && mate.grown() == 1.0 {
                        offer(Target::Mate(mate.id), place, 0.0, Some(mate));
                    }
                }
            }
            _ => {}
        }
    }
}
