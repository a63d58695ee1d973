//! A hall of fame: an archive of individuals that are both fit and diverse.

mod records;

use self::records::Records;
use crate::cost::Cost;
use crate::error::within;
use crate::search::Retrial;
use crate::{Direction, Error, Space};

/// A genome and its fitness.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "G: serde::Serialize", deserialize = "G: serde::Deserialize<'de>"))
)]
pub struct Individual<G> {
    /// The genome.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub genome: G,
    /// The mean fitness of its trials. During a noisy search this is optimistically biased. When
    /// the search is done, the scores in a hall of fame or a grid are means of new trials.
    #[doc(alias = "fitness")]
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub score: f64,
    /// The number of evaluations in the mean.
    pub trials: u32,
}

/// An individual as an archive stores it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Record<G> {
    pub genome: G,
    pub cost: Cost,
    pub trials: u32,
}

impl<G> Record<G> {
    pub fn add_trial(&mut self, cost: Cost) {
        self.trials = self.trials.saturating_add(1);
        self.cost = self.cost.toward(cost, 1.0 / f64::from(self.trials));
    }

    /// Replaces the score with that of new trials.
    pub fn revise(&mut self, result: &Retrial) {
        self.cost = result.cost;
        self.trials = result.trials;
    }

    pub fn view(&self, direction: Direction) -> Individual<&G> {
        Individual { genome: &self.genome, score: self.cost.score(direction), trials: self.trials }
    }
}

/// An archive of the best individuals seen, with a minimum distance between any two. Use it for a
/// varied cast of opponents.
///
/// A candidate enters if it beats every similar member, and those members leave. Offer genomes
/// yourself, or use [`Search::with_hall_of_fame`](crate::Search::with_hall_of_fame). The hall does
/// not influence the search; to search for diversity, use [`MapElites`](crate::MapElites).
///
/// A noisy search reserves up to a fifth of its budget for the hall. At the end it chooses the
/// members by new trials, and then scores them by further trials, to remove selection bias.
///
/// See [`offer_by`](Self::offer_by) for an example.
#[doc(alias = "archive", alias = "niching")]
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "G: serde::Serialize", deserialize = "G: serde::Deserialize<'de>"))
)]
pub struct HallOfFame<G> {
    size: u32,
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    apart: f64,
    direction: Direction,
    /// Records beyond `size` are reserves, because one new member can displace several.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    records: Records<G>,
}

impl<G: Clone + PartialEq> HallOfFame<G> {
    /// Creates a hall of `size` members that are at least `apart` by [`Space::distance`]. Start
    /// with a distance of 0.15.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless `size` is from 1 to 10,000, and `apart` is from 0 to 1.
    pub fn new(size: u32, apart: f64, direction: Direction) -> Result<Self, Error> {
        let hall = Self { size, apart, direction, records: Records::from_iter([]) };
        hall.check().map(|()| hall)
    }

    /// Offers a genome with its fitness. A genome that is already in the hall gets the mean of its
    /// scores.
    pub fn offer(&mut self, space: &impl Space<Genome = G>, genome: &G, score: f64) {
        let distance = |a: &G, b: &G| space.distance(a, b);
        let apart = self.apart;
        let is_similar = |a: &G, b: &G| space.is_within(a, b, apart);
        self.consider(genome, score, distance, is_similar, space.is_metric());
    }

    /// Like [`offer`](Self::offer), with your own `distance`, such as how differently two agents
    /// play. Pass the same function each time.
    ///
    /// ```
    /// use ai_genetic::{Direction, HallOfFame};
    ///
    /// let mut hall = HallOfFame::new(2, 0.3, Direction::Maximise)?;
    /// for (aggression, wins) in [(0.9, 80.0), (0.8, 75.0), (0.1, 60.0)] {
    ///     hall.offer_by(|a: &f64, b: &f64| (a - b).abs(), &aggression, wins);
    /// }
    /// assert!(hall.members().map(|member| *member.genome).eq([0.9, 0.1]));
    /// # Ok::<(), ai_genetic::Error>(())
    /// ```
    pub fn offer_by(&mut self, distance: impl Fn(&G, &G) -> f64, genome: &G, score: f64) {
        let apart = self.apart;
        self.consider(genome, score, &distance, |a, b| distance(a, b) < apart, false);
    }

    fn consider(
        &mut self,
        genome: &G,
        score: f64,
        distance: impl Fn(&G, &G) -> f64,
        is_similar: impl Fn(&G, &G) -> bool,
        is_metric: bool,
    ) {
        let cost = Cost::of(score, self.direction);
        let records = &mut self.records;
        let radius = records.radius(distance, genome);
        // An identical genome only adds a trial.
        if let Some(slot) = records.find(radius, 0.0, |_, record| record.genome == *genome) {
            let mut known = records.remove(slot);
            known.add_trial(cost);
            if !known.cost.failed() {
                records.insert(known, radius);
            }
            return;
        }
        // Keep three reserves for each member.
        let capacity = (self.size as usize).saturating_mul(4);
        let worst = records.ranked().next_back().filter(|_| records.len() >= capacity);
        if cost >= worst.map_or(Cost::FAILED, |slot| records.get(slot).cost) {
            return;
        }
        // Find the similar records. The genome is rejected if any is at least as good, and
        // otherwise replaces them all.
        let range = if is_metric || self.apart == 0.0 { self.apart } else { f64::INFINITY };
        let mut beaten = Vec::new();
        let better = records.find(radius, range, |slot, record| {
            let is_similar = is_similar(&record.genome, genome);
            if is_similar && cost < record.cost {
                beaten.push(slot);
            }
            is_similar && record.cost <= cost
        });
        if better.is_some() {
            return;
        }
        beaten.extend(worst.filter(|_| beaten.is_empty()));
        // From the last slot down, so that no removal moves a record that is still to go.
        beaten.sort_unstable();
        for slot in beaten.into_iter().rev() {
            records.remove(slot);
        }
        records.insert(Record { genome: genome.clone(), cost, trials: 1 }, radius);
    }

    /// The members, best first. There are fewer than `size` if too few were far enough apart.
    pub fn members(&self) -> impl ExactSizeIterator<Item = Individual<&G>> {
        self.records.iter().take(self.size as usize).map(|record| record.view(self.direction))
    }

    /// The members' and the reserves' genomes, the best first.
    pub(crate) fn genomes(&self) -> impl ExactSizeIterator<Item = &G> {
        self.records.iter().map(|record| &record.genome)
    }

    /// The maximum number of members after `more` further offers.
    pub(crate) fn members_after(&self, more: usize) -> usize {
        (self.records.len() + more).min(self.size as usize)
    }

    /// Gives the first records the `results` of new trials, and drops the others, whose scores can
    /// no longer be compared with theirs.
    pub(crate) fn revise(&mut self, results: &[Retrial]) {
        let revised = self.records.iter().zip(results).map(|(record, result)| {
            let mut record = record.clone();
            record.revise(result);
            record
        });
        self.records = revised.filter(|record| !record.cost.failed()).collect();
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        within("size of the hall of fame", self.size, 1..=10_000)?;
        within("distance in the hall of fame", self.apart, 0.0..=1.0)
    }
}
