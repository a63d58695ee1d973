//! Keeping individuals that are both good and unlike each other.

use crate::cost::Cost;
use crate::error::within;
use crate::{Direction, Error, Space};

/// A genome and what it scored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "G: serde::Serialize", deserialize = "G: serde::Deserialize<'de>"))
)]
pub struct Individual<G> {
    /// Its genes.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub genome: G,
    /// The mean of its trials. Under noise it flatters one that was kept for it after few trials.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub score: f64,
    /// How often it was evaluated.
    pub trials: u32,
}

/// An individual as it is kept.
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

    pub fn view(&self, direction: Direction) -> Individual<&G> {
        Individual { genome: &self.genome, score: self.cost.score(direction), trials: self.trials }
    }
}

/// The best individuals seen, no two of them alike: a cast of opponents, and not one in many copies.
///
/// A newcomer gets in if it beats every member that it resembles, and those leave. Offer genomes
/// yourself, or let [`Search::with_hall_of_fame`](crate::Search::with_hall_of_fame) offer them all.
/// It only watches, so it holds what a search met on its way. To search for variety, use
/// [`MapElites`](crate::MapElites).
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
    /// The best first. Those past `size` are reserves, since one newcomer can drive out several.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    records: Vec<Record<G>>,
}

impl<G: Clone + PartialEq> HallOfFame<G> {
    /// A hall for `size` members, from 1 to 10,000, that are at least `apart` by
    /// [`Space::distance`], from 0 to 1. 0.15 is a good first value.
    pub fn new(size: u32, apart: f64, direction: Direction) -> Result<Self, Error> {
        let hall = Self { size, apart, direction, records: Vec::new() };
        hall.check().map(|()| hall)
    }

    /// Offers a genome. One that is in the hall already gets the mean of its scores.
    pub fn offer(&mut self, space: &impl Space<Genome = G>, genome: &G, score: f64) {
        let (cost, room) =
            (Cost::of(score, self.direction), (self.size as usize).saturating_mul(4));
        if let Some(known) = self.records.iter_mut().find(|record| record.genome == *genome) {
            known.add_trial(cost);
            self.records.retain(|record| !record.cost.failed());
            return self.records.sort_by_key(|record| record.cost);
        }
        let rank = self.records.partition_point(|record| record.cost <= cost);
        let alike = |record: &Record<G>| space.distance(&record.genome, genome) < self.apart;
        if cost.failed() || rank >= room || self.records[..rank].iter().any(alike) {
            return;
        }
        self.records.extract_if(rank.., |record| alike(record)).for_each(drop);
        self.records.insert(rank, Record { genome: genome.clone(), cost, trials: 1 });
        self.records.truncate(room);
    }

    /// The members, the best first. There are fewer than asked for if too few were unlike enough.
    pub fn members(&self) -> impl ExactSizeIterator<Item = Individual<&G>> {
        self.records.iter().take(self.size as usize).map(|record| record.view(self.direction))
    }

    /// The members' and the reserves' genomes.
    #[cfg(feature = "serde")]
    pub(crate) fn genomes(&self) -> impl Iterator<Item = &G> {
        self.records.iter().map(|record| &record.genome)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        within("size of the hall of fame", self.size, 1..=10_000)?;
        within("distance in the hall of fame", self.apart, 0.0..=1.0)
    }
}
