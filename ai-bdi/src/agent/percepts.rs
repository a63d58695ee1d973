//! Bringing the beliefs in line with new percepts: removals first, then additions in order.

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
    /// A hash table of the new percepts by chaining: the first place in each bucket, and for each
    /// place the next.
    buckets: Vec<u16>,
    chains: Vec<u16>,
    /// Whether each new percept is also an old one.
    is_old: Vec<bool>,
}

const NO_PLACE: u16 = u16::MAX;

impl Comparison {
    fn index(&mut self, percepts: &[Term]) {
        self.hashes.clear();
        self.hashes.extend(percepts.iter().map(short_hash));
        self.buckets.clear();
        self.buckets.resize((2 * percepts.len()).next_power_of_two(), NO_PLACE);
        self.is_old.clear();
        self.is_old.resize(percepts.len(), false);
        self.chains.clear();
        let mask = self.buckets.len() - 1;
        for (place, hash) in (0..).zip(&self.hashes) {
            self.chains.push(std::mem::replace(&mut self.buckets[*hash as usize & mask], place));
        }
    }

    /// The places of the new percepts that have this hash.
    #[inline]
    fn places(&self, hash: u32) -> impl Iterator<Item = usize> + Clone {
        let place = |place: u16| (place != NO_PLACE).then_some(usize::from(place));
        let first = place(self.buckets[hash as usize & (self.buckets.len() - 1)]);
        std::iter::successors(first, move |last| place(self.chains[*last]))
            .filter(move |place| self.hashes[*place] == hash)
    }
}

/// Remembers whether events for the last name and arity are needed, as percepts come in runs.
struct Watch {
    trigger: Trigger,
    last: Option<(Option<u64>, bool)>,
}

impl Agent<'_> {
    pub fn take_percepts(&mut self) {
        let mut old = std::mem::take(&mut self.mind.percepts);
        let new = std::mem::take(&mut self.mind.next_percepts);
        let mut comparison = std::mem::take(self.comparison);
        let were_intact = self.mind.beliefs.has_all_percepts;
        comparison.index(&new);
        let mut watch = Watch { trigger: Trigger::Removed, last: None };
        for percept in old.drain(..) {
            let hash = short_hash(&percept);
            let same = comparison.places(hash).find(|place| new[*place] == percept);
            match same {
                Some(place) => comparison.is_old[place] = were_intact && percept.annots().is_nil(),
                None => {
                    let alike = comparison.places(hash).map(|place| &new[place]);
                    self.lose_percept(&percept, hash, alike, &mut watch);
                }
            }
        }
        self.mind.beliefs.has_all_percepts = true;
        let mut watch = Watch { trigger: Trigger::Added, last: None };
        for (place, percept) in new.iter().enumerate() {
            if !comparison.is_old[place] {
                self.gain_percept(percept, comparison.hashes[place], &mut watch);
            }
        }
        self.mind.percepts = new;
        self.mind.next_percepts = old;
        *self.comparison = comparison;
        self.mind.has_percepts = false;
        // A condition may ask the host, whose world has moved on.
        self.mind.stirred |= !self.mind.waiting.is_empty();
    }

    /// `alike` holds the new percepts that may be the same but for their annotations.
    #[inline]
    fn lose_percept<'t>(
        &mut self,
        percept: &Term,
        hash: u32,
        alike: impl Iterator<Item = &'t Term> + Clone,
        watch: &mut Watch,
    ) {
        let bare = (!percept.annots().is_nil()).then(|| percept.bare());
        let term = bare.as_ref().unwrap_or(percept);
        let beliefs = &mut self.mind.beliefs;
        let Some(place) = beliefs.find(term, hash) else { return };
        let still = alike.filter(|other| other.bare() == *term);
        let is_lost = still.clone().next().is_none();
        let known = &beliefs.at(place).literal;
        let was_perceived = known.is_from(&Term::PERCEPT);
        if is_lost && known.packed == Term::PERCEPT {
            beliefs.remove(place);
        } else {
            let perceived = source(&Term::PERCEPT);
            beliefs.strip(place, |annot| match *annot == perceived {
                true => is_lost,
                false => {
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
    fn gain_percept(&mut self, percept: &Term, hash: u32, watch: &mut Watch) {
        let belief = match percept.annots().is_nil() {
            true => Literal { term: percept.clone(), packed: Term::PERCEPT, vars: 0 },
            false => {
                let annots = union(percept.annots(), [source(&Term::PERCEPT)].into_iter());
                Literal::of(percept.bare(), &annots, 0)
            }
        };
        let known = self.mind.beliefs.find(&belief.term, hash);
        if known.is_some_and(|place| self.mind.beliefs.at(place).literal.packed == belief.packed) {
            return;
        }
        // One that is merged with another source is looked at again each time.
        self.mind.beliefs.has_all_percepts &= known.is_none();
        if let Err(fault) = self.room_for_belief(&belief, known.is_none()) {
            self.mind.beliefs.has_all_percepts = false;
            return self.report_lost(&fault, Trigger::Added, &belief);
        }
        if known.is_none_or(|place| !self.mind.beliefs.annotate(place, &belief).is_nil()) {
            self.raise_percept(watch, &belief.term, &belief.packed);
        }
        if known.is_none() {
            self.mind.beliefs.insert(belief, hash, FACT, false);
        }
    }

    /// Builds an event only if something would see it.
    #[inline]
    fn raise_percept(&mut self, watch: &mut Watch, term: &Term, packed: &Term) {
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
