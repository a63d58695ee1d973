//! Bringing the beliefs in line with new percepts: removals first, then additions in order.

use super::Agent;
use crate::Term;
use crate::beliefs::{FACT, short_hash};
use crate::intention::Origin;
use crate::literal::{Literal, has, source, union};
use crate::term::Trigger;

impl Agent<'_> {
    pub fn take_percepts(&mut self) {
        let mut old = std::mem::take(&mut self.mind.percepts);
        let new = std::mem::take(&mut self.mind.next_percepts);
        let mut hashes = std::mem::take(self.hashes);
        hashes.clear();
        hashes.extend(new.iter().map(short_hash));
        for percept in &old {
            let hash = short_hash(percept);
            let alike = hashes.iter().zip(&new).filter(|(other, _)| **other == hash);
            let alike = alike.map(|(_, term)| term);
            if !alike.clone().any(|other| other == percept) {
                self.lose_percept(percept, hash, alike);
            }
        }
        for (percept, hash) in new.iter().zip(&hashes) {
            self.gain_percept(percept, *hash);
        }
        old.clear();
        self.mind.percepts = new;
        self.mind.next_percepts = old;
        *self.hashes = hashes;
        self.mind.has_percepts = false;
        // A condition may ask the host, whose world has moved on.
        self.mind.stirred |= !self.mind.waiting.is_empty();
    }

    /// `alike` holds the new percepts that may be the same but for their annotations.
    fn lose_percept<'t>(
        &mut self,
        percept: &Term,
        hash: u32,
        alike: impl Iterator<Item = &'t Term> + Clone,
    ) {
        let bare = (!percept.notes().is_nil()).then(|| percept.bare());
        let (term, beliefs) = (bare.as_ref().unwrap_or(percept), &mut self.mind.beliefs);
        let Some(place) = beliefs.find(term, hash) else { return };
        let still = alike.filter(|other| other.bare() == *term);
        let is_lost = still.clone().next().is_none();
        let known = &beliefs.at(place).literal;
        let was_perceived = known.is_from(&Term::PERCEPT);
        if is_lost && known.packed == Term::PERCEPT {
            beliefs.remove(place);
        } else {
            let perceived = source(&Term::PERCEPT);
            beliefs.strip(place, |note| match *note == perceived {
                true => is_lost,
                false => {
                    has(percept.notes(), note)
                        && !still.clone().any(|other| has(other.notes(), note))
                }
            });
        }
        if was_perceived && is_lost {
            self.raise_percept(Trigger::Removed, term, &Term::PERCEPT);
        }
    }

    fn gain_percept(&mut self, percept: &Term, hash: u32) {
        let belief = match percept.notes().is_nil() {
            true => Literal { term: percept.clone(), packed: Term::PERCEPT, vars: 0 },
            false => Literal::of(
                percept.bare(),
                &union(percept.notes(), [source(&Term::PERCEPT)].into_iter()),
                0,
            ),
        };
        let known = self.mind.beliefs.find(&belief.term, hash);
        if known.is_some_and(|place| self.mind.beliefs.at(place).literal.packed == belief.packed) {
            return;
        }
        if let Err(fault) = self.room_for_belief(&belief, known.is_none()) {
            return self.report_lost(&fault, Trigger::Added, &belief);
        }
        if known.is_none_or(|place| !self.mind.beliefs.annotate(place, &belief).is_nil()) {
            self.raise_percept(Trigger::Added, &belief.term, &belief.packed);
        }
        if known.is_none() {
            self.mind.beliefs.insert(belief, hash, FACT, false);
        }
    }

    /// Builds an event only if something would see it.
    #[inline]
    fn raise_percept(&mut self, trigger: Trigger, term: &Term, packed: &Term) {
        if self.has_plan_for(trigger, term) || self.awaits(trigger) {
            let subject = Literal { term: term.clone(), packed: packed.clone(), vars: 0 };
            self.raise(trigger, subject, Origin::Outside);
        }
    }
}
