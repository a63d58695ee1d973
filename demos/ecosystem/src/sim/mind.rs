//! What an animal feels, what it therefore wants, and what it does about it.

use ai_fsm::Name;
use ai_fuzzy::{Batch, Explanation};
use ai_steering::flock::Boid;
use ai_steering::vector::length;
use ai_steering::{Id, Point, SpatialIndex};

use super::{Activity, Animal, Candidate, Ecosystem, Kind, Target};

/// Animals take turns to think, each once in this many ticks. They steer on every tick.
pub const THINK_TICKS: usize = 10;
/// A predator in sight grows more alarming from this many tiles in.
const FLIGHT_DISTANCE: f32 = 4.5;
/// A weaker desire than this is not acted on.
const THRESHOLD: f32 = 0.3;
/// The desire that is being acted on counts for this much more, so that it is seen through.
const RESOLVE: f32 = 0.15;

ai_fsm::names! {
    /// The inputs of `desires.fll`, where each is described.
    #[expect(missing_docs, reason = "desires.fll describes each")]
    pub enum Feeling { Hunger, Thirst, Danger, Fatigue, Fat, Crowding }

    /// The outputs of `desires.fll`.
    #[expect(missing_docs, reason = "the names say it")]
    pub enum Desire { Eat, Drink, Flee, Rest, Mate }
}

impl Desire {
    /// What an animal does about it.
    pub fn activity(self) -> Activity {
        match self {
            Self::Eat => Activity::Eating,
            Self::Drink => Activity::Drinking,
            Self::Flee => Activity::Fleeing,
            Self::Rest => Activity::Resting,
            Self::Mate => Activity::Courting,
        }
    }
}

/// Where the animals of one kind are.
#[derive(Debug, Default)]
pub(super) struct Roll {
    index: SpatialIndex,
    ids: Vec<Id>,
    places: Vec<Point>,
}

impl Roll {
    /// One for each kind, with cells to suit how closely it lives.
    pub fn of_both() -> [Self; 2] {
        [3.0, 10.0].map(|cell| Self {
            index: SpatialIndex::new(cell).unwrap_or_default(),
            ..Self::default()
        })
    }

    #[inline]
    pub fn within(&self, centre: Point, radius: f32) -> impl Iterator<Item = (Id, Point)> + '_ {
        let radius = if self.ids.is_empty() { -1.0 } else { radius };
        self.index.within(centre, radius).map(|(at, place)| (self.ids[at], place))
    }
}

/// Room to think in, which is not saved.
#[derive(Debug, Default)]
pub(super) struct Thoughts {
    batch: Option<Batch>,
    thinkers: Vec<(Id, Boid)>,
    candidates: Vec<Candidate>,
}

impl Ecosystem {
    /// Notes where everyone is, for the senses.
    pub(super) fn call_roll(&mut self) {
        for roll in &mut self.rolls {
            roll.ids.clear();
            roll.places.clear();
        }
        for (id, boid) in self.flock.iter_as_stored() {
            self.rolls[boid.species].ids.push(id);
            self.rolls[boid.species].places.push(boid.position);
        }
        for roll in &mut self.rolls {
            // The flock holds only finite places, and fewer than an index can.
            _ = roll.index.rebuild(roll.places.iter().copied());
        }
        self.carrion.survey();
    }

    /// Each [`Feeling`], from 0 to 1.
    fn feelings(&self, animal: &Animal, me: &Boid) -> [f32; 6] {
        let hunger = if animal.hungry { 1.0 } else { 0.5 * (1.0 - animal.meter) };
        let mut danger = 0.0f32;
        if animal.kind == Kind::Grazer {
            self.rolls[Kind::Predator as usize].within(me.position, me.sight).for_each(
                |(id, at)| {
                    let hunting = self
                        .animal(id)
                        .is_some_and(|it| matches!(it.target, Some(Target::Prey(_))));
                    let nearness = (1.0 - length(at - me.position) / FLIGHT_DISTANCE).max(0.0);
                    danger =
                        danger.max(if hunting { 0.15 + 0.85 * nearness } else { 0.3 * nearness });
                },
            );
        }
        let (range, crowd) = animal.kind.nature().crowd;
        let kin = self.rolls[me.species].within(me.position, range).count();
        let crowding = (kin.saturating_sub(1) as f32 / crowd as f32).min(1.0);
        [hunger, animal.thirst, danger, animal.fatigue, animal.fat, crowding]
    }

    /// What an animal feels and wants at this moment, and the rules that say so.
    pub fn explain_desires(&self, id: Id) -> Option<Explanation> {
        let (desires, feelings) =
            (&self.rules.desires, self.feelings(self.animal(id)?, &self.flock.get(id)?));
        let mut evaluator = desires.engine.evaluator();
        desires
            .inputs
            .iter()
            .zip(feelings)
            .try_for_each(|(&input, x)| evaluator.set(input, x))
            .ok()?;
        Some(evaluator.explain())
    }

    /// Lets the animals whose turn it is feel, want, choose and act.
    pub(super) fn think(&mut self) {
        let Thoughts { batch, mut thinkers, mut candidates } = std::mem::take(&mut self.thoughts);
        let turn = (self.ticks % THINK_TICKS as u64) as usize;
        let due = self.animals.iter().skip(turn).step_by(THINK_TICKS).flatten();
        thinkers.clear();
        thinkers.extend(due.filter_map(|animal| Some((animal.id, self.flock.get(animal.id)?))));
        let mut batch = batch.or_else(|| self.rules.desires.engine.batch(0).ok());
        if let Some(batch) = &mut batch
            && self.want(batch, &thinkers).is_ok()
        {
            for (at, (id, me)) in thinkers.iter().enumerate() {
                let outputs = &self.rules.desires.outputs;
                let desires = std::array::from_fn(|d| batch.get(at, outputs[d]).unwrap_or(0.0));
                self.decide(*id, me, desires, &mut candidates);
                self.live(*id, me);
            }
        }
        self.thoughts = Thoughts { batch, thinkers, candidates };
    }

    fn want(&self, batch: &mut Batch, thinkers: &[(Id, Boid)]) -> Result<(), ai_fuzzy::Error> {
        batch.resize(thinkers.len())?;
        for (at, (id, me)) in thinkers.iter().enumerate() {
            let feelings = self.animal(*id).map(|animal| self.feelings(animal, me));
            for (&input, feeling) in
                self.rules.desires.inputs.iter().zip(feelings.unwrap_or_default())
            {
                batch.set(at, input, feeling)?;
            }
        }
        batch.evaluate();
        Ok(())
    }

    /// Takes up the strongest desire that can be met. A Combs base has no vetoes, so they are here.
    fn decide(&mut self, id: Id, me: &Boid, desires: [f32; 5], candidates: &mut Vec<Candidate>) {
        let Some(animal) = self.animals[id.slot()].as_mut().filter(|animal| animal.id == id) else {
            return;
        };
        let (mut activity, mut strongest, mut drive) = (Activity::Roaming, THRESHOLD, 0.0);
        for (&desire, strength) in Desire::ALL.iter().zip(desires) {
            let possible = match desire {
                Desire::Eat => animal.hungry,
                Desire::Drink => self.land.shore.at(me.position) < super::life::SCENT_OF_WATER,
                Desire::Mate => animal.barren == 0.0,
                Desire::Flee | Desire::Rest => true,
            };
            let held = strength + RESOLVE * f32::from(desire.activity() == animal.activity);
            if possible && held >= strongest {
                (activity, strongest, drive) = (desire.activity(), held, strength);
            }
        }
        (animal.activity, animal.drive) = (activity, drive.clamp(0.0, 1.0));
        let target = self.choose(id, me, candidates);
        if let Some(animal) = self.animal_mut(id) {
            animal.target = target;
        }
    }
}
