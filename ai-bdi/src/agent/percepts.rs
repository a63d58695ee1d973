//! Belief update: replacing the old percepts with the new ones. Removals come first, and then
//! additions in order.

use super::Agent;
use crate::Term;
use crate::beliefs::{FACT, short_hash};
use crate::intention::Origin;
use crate::literal::{Literal, has, source, union};
use crate::term::Trigger;

/// Memory for comparing two lists of percepts, which holds no state between them.
#[derive(Debug, Default)]
pub(super) struct Comparison {
    /// Of the new percepts.
    hashes: Vec<u32>,
    /// A hash table of the new percepts by chaining: the first position in each bucket, and for each
    /// position the next.
    buckets: Vec<u16>,
    chains: Vec<u16>,
    /// Whether each new percept is also an old one.
    is_old: Vec<bool>,
}

const NO_POSITION: u16 = u16::MAX;

impl Comparison {
    fn index(&mut self, percepts: &[Term]) {
        self.hashes.clear();
        self.hashes.extend(percepts.iter().map(short_hash));
        self.buckets.clear();
        self.buckets.resize((2 * percepts.len()).next_power_of_two(), NO_POSITION);
        self.is_old.clear();
        self.is_old.resize(percepts.len(), false);
        self.chains.clear();
        let mask = self.buckets.len() - 1;
        for (position, hash) in (0..).zip(&self.hashes) {
            self.chains.push(std::mem::replace(&mut self.buckets[*hash as usize & mask], position));
        }
    }

    /// The positions of the new percepts that have this hash.
    #[inline]
    fn positions(&self, hash: u32) -> impl Iterator<Item = usize> + Clone {
        let position = |position: u16| (position != NO_POSITION).then_some(usize::from(position));
        let first = position(self.buckets[hash as usize & (self.buckets.len() - 1)]);
        std::iter::successors(first, move |last| position(self.chains[*last]))
            .filter(move |position| self.hashes[*position] == hash)
    }
}

/// Remembers whether events for the last name and arity are needed, as percepts come in runs.
struct EventFilter {
    trigger: Trigger,
    last: Option<(Option<u64>, bool)>,
}

impl Agent<'_> {
    pub fn update_percepts(&mut self) {
        let mut old = std::mem::take(&mut self.mind.percepts);
        let new = std::mem::take(&mut self.mind.next_percepts);
        let mut comparison = std::mem::take(self.comparison);
        let were_intact = self.mind.beliefs.has_all_percepts;
        comparison.index(&new);
        let mut watch = EventFilter { trigger: Trigger::Removed, last: None };
        for percept in old.drain(..) {
            let hash = short_hash(&percept);
            let same = comparison.positions(hash).find(|position| new[*position] == percept);
            match same {
                Some(position) => {
                    comparison.is_old[position] = were_intact && percept.annots().is_nil()
                }
                None => {
                    let alike = comparison.positions(hash).map(|position| &new[position]);
                    self.remove_percept(&percept, hash, alike, &mut watch);
                }
            }
        }
        self.mind.beliefs.has_all_percepts = true;
        let mut watch = EventFilter { trigger: Trigger::Added, last: None };
        for (position, percept) in new.iter().enumerate() {
            if !comparison.is_old[position] {
                self.add_percept(percept, comparison.hashes[position], &mut watch);
            }
        }
        self.mind.percepts = new;
        self.mind.next_percepts = old;
        *self.comparison = comparison;
        self.mind.has_percepts = false;
        // A condition may ask the host, whose world has moved on.
        self.mind.must_check_waits |= !self.mind.waiting.is_empty();
    }

    /// `alike` holds the new percepts that may be the same but for their annotations.
    #[inline]
    fn remove_percept<'t>(
        &mut self,
        percept: &Term,
        hash: u32,
        alike: impl Iterator<Item = &'t Term> + Clone,
        watch: &mut EventFilter,
    ) {
        let bare = (!percept.annots().is_nil()).then(|| percept.bare());
        let term = bare.as_ref().unwrap_or(percept);
        let beliefs = &mut self.mind.beliefs;
        let Some(position) = beliefs.find(term, hash) else { return };
        let still = alike.filter(|other| other.bare() == *term);
        let is_lost = still.clone().next().is_none();
        let known = &beliefs.at(position).literal;
        let was_perceived = known.is_from(&Term::PERCEPT);
        if is_lost && known.packed == Term::PERCEPT {
            beliefs.remove(position);
        } else {
            let perceived = source(&Term::PERCEPT);
            beliefs.strip(position, |annot| {
                if *annot == perceived {
                    is_lost
                } else {
                    has(percept.annots(), annot)
                        && !still.clone().any(|other| has(other.annots(), annot))
                }
            });
        }
        if was_perceived && is_lost {
            self.raise_percept(watch, term, &Term::PERCEPT);
        }
    }

    #[inline]
    fn add_percept(&mut self, percept: &Term, hash: u32, watch: &mut EventFilter) {
        let belief = if percept.annots().is_nil() {
            Literal { term: percept.clone(), packed: Term::PERCEPT, vars: 0 }
        } else {
            let annots = union(percept.annots(), [source(&Term::PERCEPT)].into_iter());
            Literal::of(percept.bare(), &annots, 0)
        };
        let known = self.mind.beliefs.find(&belief.term, hash);
        if known
            .is_some_and(|position| self.mind.beliefs.at(position).literal.packed == belief.packed)
        {
            return;
        }
        // One that is merged with another source is looked at again each time.
        self.mind.beliefs.has_all_percepts &= known.is_none();
        if let Err(fault) = self.check_belief_limits(&belief, known.is_none()) {
            self.mind.beliefs.has_all_percepts = false;
            return self.report_lost(&fault, Trigger::Added, &belief);
        }
        if known.is_none_or(|position| !self.mind.beliefs.annotate(position, &belief).is_nil()) {
            self.raise_percept(watch, &belief.term, &belief.packed);
        }
        if known.is_none() {
            self.mind.beliefs.insert(belief, hash, FACT, false);
        }
    }

    /// Builds an event only if something would see it.
    #[inline]
    fn raise_percept(&mut self, watch: &mut EventFilter, term: &Term, packed: &Term) {
        let is_needed = match watch.last {
            Some((key, is_needed)) if key == term.key() => is_needed,
            _ => self.has_plan_for(watch.trigger, term) || self.awaits(watch.trigger),
        };
        watch.last = Some((term.key(), is_needed));
        if is_needed {
            let subject = Literal { term: term.clone(), packed: packed.clone(), vars: 0 };
            self.raise(watch.trigger, subject, Origin::Outside);
        }
    }
}
