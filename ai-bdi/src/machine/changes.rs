//! Changes of belief that plans and messages make.

use super::library::Arguments;
use super::{Machine, not_literal};
use crate::Term;
use crate::beliefs::{FACT, Place, short_hash};
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::Origin;
use crate::literal::{Literal, has, only};
use crate::term::{Op, Trigger};

impl Machine<'_> {
    /// Adds a belief or annotates a known one. Returns the subject of the event, if anything is
    /// new.
    pub(super) fn believe(&mut self, belief: Literal, last: bool) -> Fallible<Option<Literal>> {
        let hash = short_hash(&belief.term);
        let known = self.mind.beliefs.find(&belief.term, hash);
        self.room_for_belief(&belief, known.is_none())?;
        let Some(place) = known else {
            self.mind.beliefs.insert(belief.clone(), hash, FACT, last);
            return Ok(Some(belief));
        };
        let notes = self.mind.beliefs.annotate(place, &belief);
        Ok((!notes.is_nil()).then(|| Literal::of(belief.term, &notes, belief.vars)))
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
        let pattern = Literal::new(pattern.clone(), 0, Term::SELF).whole();
        let (kept, table) = (self.env.mark().slots, self.mind.beliefs.table(key));
        let Some(place) = table.and_then(|table| self.first_match(&pattern, (table, 0))) else {
            return Ok(None);
        };
        let removed = self.literal(&pattern, &mut Renamer::new(0, 0));
        self.env.settle(kept);
        self.take_away(place, removed.as_ref().map_err(Clone::clone)?);
        removed.map(Some)
    }

    /// Takes a literal's annotations from a belief.
    fn take_away(&mut self, place: Place, removed: &Literal) {
        if self.mind.beliefs.at(place).literal.packed == removed.packed {
            self.mind.beliefs.remove(place);
        } else {
            // `source(ann)` also names `source(ann)[source(bob)]`.
            let notes = removed.notes();
            self.mind.beliefs.strip(place, |note| has(&notes, note) || has(&notes, &note.bare()));
        }
    }

    /// For `-+b`: removes the first belief with the same name, arity and source.
    pub(super) fn make_way(&mut self, belief: &Literal) {
        let beliefs = &self.mind.beliefs;
        let Some(table) = belief.term.key().and_then(|key| beliefs.table(key)) else { return };
        let mut removed = match belief.packed.is_atom() {
            true => belief.clone(),
            false => Literal::of(
                belief.term.clone(),
                &only(&belief.packed, Term::is_source),
                belief.vars,
            ),
        };
        let has_sources = |old: &Literal| match removed.packed.is_atom() {
            true => old.is_from(&removed.packed),
            false => removed.packed.items().all(|source| has(&old.notes(), source)),
        };
        let mut entries = beliefs.tables[table].entries.iter().enumerate();
        if let Some((place, old)) =
            entries.find(|(_, old)| old.rule == FACT && has_sources(&old.literal))
        {
            (removed.term, removed.vars) =
                (old.literal.term.clone(), old.literal.vars.max(belief.vars));
            self.take_away((table, place), &removed);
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
                if let Some(removed) = self.mind.beliefs.remove(place) {
                    self.raise(Trigger::Removed, removed, Origin::Outside);
                }
                from = place;
            }
        }
        Ok(())
    }
}
