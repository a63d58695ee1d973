//! The results of a queue, stored until they are read. All paths share two buffers, so that storing
//! a result allocates nothing once they are warm.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::outcome::Status;
use crate::{Crossing, Outcome, Path};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Answer<P> {
    pub agent: u64,
    #[cfg_attr(feature = "serde", serde(rename = "ending"))]
    pub status: Status<P>,
    /// The bits of the cost, which every format stores exactly.
    pub cost: u64,
    /// How many of the shared points and crossings belong to this answer.
    pub points: usize,
    pub links: usize,
}

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Answers<P> {
    pub list: Vec<Answer<P>>,
    pub points: Vec<P>,
    pub links: Vec<Crossing>,
    /// How many answers at the front have been read. It is atomic so that reading needs only a
    /// shared reference.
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
            status: Status::of(outcome),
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
            Some((answer.agent, answer.status.with_path(path)))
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

    /// Whether each answer has a path exactly if its status needs one, and the buffer lengths
    /// agree.
    #[cfg(feature = "serde")]
    pub fn is_consistent(&self) -> bool {
        let mut points = self.points.as_slice();
        let mut links = self.links.as_slice();
        let holds = |answer: &Answer<P>| {
            let (Some(points), Some(links)) =
                (points.split_off(..answer.points), links.split_off(..answer.links))
            else {
                return false;
            };
            let cost = f64::from_bits(answer.cost);
            let outcome = answer.status.with_path(Path { points, cost, links });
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
