//! The answers of a queue, kept until they are read.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::outcome::Ending;
use crate::{Crossing, Outcome, Path};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Answer<P> {
    pub agent: u64,
    pub ending: Ending<P>,
    /// As bits, which every format keeps exactly.
    pub cost: u64,
    /// How many of the points and of the crossings are its own.
    pub points: usize,
    pub links: usize,
}

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Answers<P> {
    pub list: Vec<Answer<P>>,
    pub points: Vec<P>,
    pub links: Vec<Crossing>,
    /// How many of the first answers have been read. Reading needs only a shared reference.
    pub read: AtomicUsize,
}

impl<P> Default for Answers<P> {
    fn default() -> Self {
        Self { list: Vec::new(), points: Vec::new(), links: Vec::new(), read: 0.into() }
    }
}

impl<P: Clone> Clone for Answers<P> {
    fn clone(&self) -> Self {
        Self {
            list: self.list.clone(),
            points: self.points.clone(),
            links: self.links.clone(),
            read: self.read.load(Ordering::Relaxed).into(),
        }
    }
}

impl<P: Clone> Answers<P> {
    pub fn reserve(&mut self, answers: usize, points: usize) {
        self.list.reserve(answers);
        self.points.reserve(points);
    }

    pub fn push(&mut self, agent: u64, outcome: &Outcome<'_, P>) {
        let path = outcome.path().unwrap_or(Path { points: &[], cost: 0.0, links: &[] });
        self.points.extend_from_slice(path.points);
        self.links.extend_from_slice(path.links);
        self.list.push(Answer {
            agent,
            ending: Ending::of(outcome),
            cost: path.cost.to_bits(),
            points: path.points.len(),
            links: path.links.len(),
        });
    }

    pub fn read(&self) -> impl Iterator<Item = (u64, Outcome<'_, P>)> {
        let mut points = self.points.as_slice();
        let mut links = self.links.as_slice();
        self.list.iter().enumerate().filter_map(move |(number, answer)| {
            self.read.fetch_max(number + 1, Ordering::Relaxed);
            let path = Path {
                points: points.split_off(..answer.points)?,
                cost: f64::from_bits(answer.cost),
                links: links.split_off(..answer.links)?,
            };
            Some((answer.agent, answer.ending.with_path(path)))
        })
    }

    pub fn forget_read(&mut self) {
        let mut points = 0;
        let mut links = 0;
        for answer in self.list.drain(..std::mem::take(self.read.get_mut())) {
            points += answer.points;
            links += answer.links;
        }
        self.points.drain(..points);
        self.links.drain(..links);
    }

    /// Whether each answer has a path exactly if its ending needs one, and the lists agree.
    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        let mut points = self.points.as_slice();
        let mut links = self.links.as_slice();
        let holds = |answer: &Answer<P>| {
            let (Some(points), Some(links)) =
                (points.split_off(..answer.points), links.split_off(..answer.links))
            else {
                return false;
            };
            let cost = f64::from_bits(answer.cost);
            let outcome = answer.ending.with_path(Path { points, cost, links });
            outcome.is_final()
                && outcome.path().is_some() != points.is_empty()
                && cost >= 0.0
                && links.iter().all(|crossing| crossing.leg < points.len().saturating_sub(1))
        };
        self.list.iter().all(holds)
            && points.is_empty()
            && links.is_empty()
            && self.read.load(Ordering::Relaxed) <= self.list.len()
    }
}
