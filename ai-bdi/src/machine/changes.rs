//! Changes of belief: by plans, and by what the agent perceives.

use super::library::Arguments;
use super::{Machine, not_literal};
use crate::Term;
use crate::beliefs::{FACT, Place, short_hash};
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::Origin;
use crate::literal::{Literal, has, only, union};
use crate::term::{Op, Trigger};

impl Machine<'_> {
    /// Adds a belief or annotates a known one. Returns the subject of the event, if anything is new.
    pub(super) fn believe(&mut self, belief: Literal, last: bool) -> Fallible<Option<Literal>> {
        let hash = short_hash(&belief.term);
        let known = self.mind.beliefs.find(&belief.term, hash);
        self.room_for_belief(&belief, known.is_none())?;
        let Some(place) = known else {
            self.mind.beliefs.insert(belief.clone(), hash, FACT, last);
            return Ok(Some(belief));
        };
        let notes = self.mind.beliefs.annotate(place, &belief.notes);
        Ok((!notes.is_nil()).then_some(Literal { notes, ..belief }))
    }

    #[inline]
    pub(super) fn room_for_belief(&self, belief: &Literal, is_new: bool) -> Fallible<()> {
        let (beliefs, settings) = (&self.mind.beliefs, &self.shared.settings);
        if is_new && beliefs.count >= settings.beliefs {
            Err(Fault::limit(settings.beliefs, "beliefs"))
        } else if beliefs.size + belief.size() > settings.memory.into() {
            Err(Fault::limit(settings.memory, "parts of terms in an agent's beliefs"))
        } else if !belief.fits() {
            Err(Fault::new(Fault::LIMIT, "the belief is too large or nests too deeply"))
        } else {
            Ok(())
        }
    }

    /// The first plain belief from `start` on that matches. The match is left bound.
    fn first_match(&mut self, pattern: &Term, (table, start): Place) -> Option<Place> {
        let (mark, entries) = (self.env.mark(), &self.mind.beliefs.tables[table].entries);
        for (place, belief) in (start..).zip(entries.range(start.min(entries.len())..)) {
            let base = self.env.reserve(belief.literal.vars);
            if self.env.spend(1)
                && belief.rule == FACT
                && self.env.matches((pattern, 0), &belief.literal, base, 0)
            {
                return Some((table, place));
            }
            self.env.undo(mark);
        }
        None
    }

    /// Takes the pattern's annotations, or the agent's own source, from the first belief that
    /// matches. Returns the subject of the event.
    pub(super) fn disbelieve(&mut self, pattern: &Term) -> Fallible<Option<Literal>> {
        self.env.check()?;
        let key = pattern.key().ok_or_else(|| not_literal(pattern))?;
        let pattern = Literal::new(pattern.clone(), 0, &self.shared.own).whole();
        let (kept, table) = (self.env.mark().slots, self.mind.beliefs.table(key));
        let Some(place) = table.and_then(|table| self.first_match(&pattern, (table, 0))) else {
            return Ok(None);
        };
        let removed = self.literal(&pattern, &mut Renamer::new(0, 0));
        self.env.settle(kept);
        let removed = removed?;
        // `source(ann)` also names `source(ann)[source(bob)]`.
        let is_named = |note: &Term| {
            has(&removed.notes, note)
                || (!note.notes().is_nil() && has(&removed.notes, &note.with_notes(Term::NIL)))
        };
        self.mind.beliefs.strip(place, is_named);
        Ok(Some(removed))
    }

    /// For `-+b`: removes the first belief with the same name, arity and source.
    pub(super) fn make_way(&mut self, belief: &Literal) {
        let beliefs = &mut self.mind.beliefs;
        let Some(table) = belief.term.key().and_then(|key| beliefs.table(key)) else { return };
        let sources = || belief.notes.items().filter(|note| note.is_source());
        let found = beliefs.tables[table].entries.iter().enumerate().find(|(_, old)| {
            old.rule == FACT && sources().all(|source| has(&old.literal.notes, source))
        });
        if let Some((place, old)) = found {
            let notes = match belief.notes.items().all(Term::is_source) {
                true => belief.notes.clone(),
                false => only(&belief.notes, Term::is_source),
            };
            let removed = Literal {
                term: old.literal.term.clone(),
                vars: old.literal.vars.max(belief.vars),
                notes,
            };
            beliefs.strip((table, place), |note| has(&removed.notes, note));
            self.raise(Trigger::Removed, removed, Origin::Outside);
        }
    }

    pub(super) fn abolish(&mut self, call: &Arguments<'_>) -> Fallible<()> {
        let (pattern, mark) = (&call.args[0], self.env.mark());
        let tables = match pattern.key() {
            Some(key) => self.mind.beliefs.table(key).map_or(0..0, |table| table..table + 1),
            None if pattern.is_var() || pattern.op() == Op::Marked => {
                0..self.mind.beliefs.tables.len()
            }
            None => return Err(call.wrong("a belief", 0)),
        };
        for table in tables {
            let mut from = (table, 0);
            while let Some(place) = self.first_match(pattern, from) {
                self.env.undo(mark);
                let after = self.mind.beliefs.tables[table].entries.len() - place.1;
                self.env.spend(place.1.min(after) as u64 / 64);
                let removed = self.mind.beliefs.get(place).map(|belief| belief.literal.clone());
                self.mind.beliefs.strip(place, |_| true);
                removed
                    .into_iter()
                    .for_each(|removed| self.raise(Trigger::Removed, removed, Origin::Outside));
                from = place;
            }
        }
        Ok(())
    }

    /// Brings the beliefs in line with the new percepts: removals first, then additions in order.
    pub(super) fn take_percepts(&mut self) {
        let (mut old, new) =
            (std::mem::take(&mut self.mind.percepts), std::mem::take(&mut self.mind.next_percepts));
        let mut hashes = std::mem::take(&mut self.scratch.hashes);
        hashes.clear();
        hashes.extend(new.iter().map(short_hash));
        for (place, percept) in old.iter().enumerate() {
            if new.get(place) != Some(percept) {
                let hash = short_hash(percept);
                let alike = hashes.iter().zip(&new).filter(|(other, _)| **other == hash);
                self.lose_percept(percept, hash, alike.map(|(_, term)| term));
            }
        }
        for (percept, hash) in new.iter().zip(&hashes) {
            self.gain_percept(percept, *hash);
        }
        old.clear();
        (self.mind.percepts, self.mind.next_percepts, self.scratch.hashes) = (new, old, hashes);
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
        let bare = |term: &Term| {
            if term.notes().is_nil() { term.clone() } else { term.with_notes(Term::NIL) }
        };
        let (term, perceived) = (bare(percept), &self.shared.perceived);
        let Some(place) = self.mind.beliefs.find(&term, hash) else { return };
        let still = alike.filter(|other| bare(other) == term);
        let stays = still.clone().next().is_some();
        if stays && percept.notes().is_nil() {
            return;
        }
        let was_perceived = self.mind.beliefs.get(place).is_some_and(|belief| {
            perceived.items().all(|source| has(&belief.literal.notes, source))
        });
        self.mind.beliefs.strip(place, |note| match has(perceived, note) {
            true => !stays,
            false => {
                has(percept.notes(), note) && !still.clone().any(|other| has(other.notes(), note))
            }
        });
        if was_perceived && !stays {
            self.raise_percept(Trigger::Removed, &term, perceived);
        }
    }

    fn gain_percept(&mut self, percept: &Term, hash: u32) {
        let perceived = &self.shared.perceived;
        let belief = match percept.notes().is_nil() {
            true => Literal { term: percept.clone(), notes: perceived.clone(), vars: 0 },
            false => Literal {
                term: percept.with_notes(Term::NIL),
                notes: union(percept.notes(), perceived),
                vars: 0,
            },
        };
        let known = self.mind.beliefs.find(&belief.term, hash);
        if let Err(fault) = self.room_for_belief(&belief, known.is_none()) {
            return self.report(&fault, (self.mind.program, 0), Trigger::Added, &belief, true);
        }
        if known.is_none_or(|place| !self.mind.beliefs.annotate(place, &belief.notes).is_nil()) {
            self.raise_percept(Trigger::Added, &belief.term, &belief.notes);
        }
        if known.is_none() {
            self.mind.beliefs.insert(belief, hash, FACT, false);
        }
    }

    /// Builds an event only if something would see it.
    #[inline]
    fn raise_percept(&mut self, trigger: Trigger, term: &Term, notes: &Term) {
        if self.heeds(trigger, term) || self.awaits(trigger) {
            self.raise(
                trigger,
                Literal { term: term.clone(), notes: notes.clone(), vars: 0 },
                Origin::Outside,
            );
        }
    }
}
