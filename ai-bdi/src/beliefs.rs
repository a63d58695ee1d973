//! What an agent believes, filed by name and arity.

use std::collections::VecDeque;

use crate::Term;
use crate::literal::{Literal, has, only, union};

/// In [`Belief::rule`], for a plain belief.
pub(crate) const FACT: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Belief {
    pub literal: Literal,
    /// Its place among the clauses of the agent's program.
    pub rule: u32,
    hash: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    key: u64,
    /// In the order in which they are tried.
    pub entries: VecDeque<Belief>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Beliefs {
    /// Sorted by key. Only an addition moves them, so a query can hold a place.
    pub tables: Vec<Table>,
    pub count: u32,
    /// The sum of the sizes of the terms.
    pub size: u64,
}

/// A table and a place in it.
pub(crate) type Place = (usize, usize);

#[inline]
pub(crate) fn short_hash(term: &Term) -> u32 {
    (term.digest() >> 32) as u32
}

impl Beliefs {
    #[inline]
    pub fn table(&self, key: u64) -> Option<usize> {
        match self.tables.len() {
            0..=8 => self.tables.iter().position(|table| table.key == key),
            _ => self.tables.binary_search_by_key(&key, |table| table.key).ok(),
        }
    }

    #[inline]
    pub fn at(&self, (table, place): Place) -> &Belief {
        &self.tables[table].entries[place]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Belief> {
        self.tables.iter().flat_map(|table| &table.entries)
    }

    /// The plain belief that is `term`, whatever its annotations.
    #[inline]
    pub fn find(&self, term: &Term, hash: u32) -> Option<Place> {
        let table = self.table(term.key()?)?;
        let same = |belief: &Belief| {
            belief.hash == hash && belief.rule == FACT && belief.literal.term == *term
        };
        Some((table, self.tables[table].entries.iter().position(same)?))
    }

    /// Adds a belief that is not there yet.
    #[inline]
    pub fn insert(&mut self, literal: Literal, hash: u32, rule: u32, last: bool) {
        let key = literal.term.key().unwrap_or_default();
        let table = self.table(key).unwrap_or_else(|| {
            // Empty tables are kept, as percepts come and go, but not without end.
            if self.tables.len() > 32 + 2 * self.count as usize {
                self.tables.retain(|table| !table.entries.is_empty());
            }
            let place = self.tables.partition_point(|table| table.key < key);
            self.tables.insert(place, Table { key, entries: VecDeque::with_capacity(1) });
            place
        });
        self.count += 1;
        self.size += literal.size();
        let (entries, belief) = (&mut self.tables[table].entries, Belief { literal, rule, hash });
        if last { entries.push_back(belief) } else { entries.push_front(belief) }
    }

    /// Adds annotations to a belief, and returns those that are new. One that would grow past the
    /// limit of a term takes none.
    pub fn annotate(&mut self, (table, place): Place, more: &Literal) -> Term {
        let known = &mut self.tables[table].entries[place].literal;
        if known.packed == more.packed {
            return Term::NIL;
        }
        let notes = known.notes();
        let new = only(&more.notes(), |note| !has(&notes, note));
        let vars = known.vars.max(new.var_count());
        let merged = Literal::of(known.term.clone(), &union(&notes, new.items().cloned()), vars);
        if !merged.fits() {
            return Term::NIL;
        }
        self.size = self.size + merged.size() - known.size();
        *known = merged;
        new
    }

    #[inline]
    pub fn remove(&mut self, (table, place): Place) -> Option<Literal> {
        let entries = &mut self.tables[table].entries;
        // Percepts go in the order in which they came, which is from the back.
        let removed =
            if place + 1 == entries.len() { entries.pop_back() } else { entries.remove(place) }?;
        self.count -= 1;
        self.size -= removed.literal.size();
        Some(removed.literal)
    }

    /// Takes annotations from a belief, which goes with its last source.
    pub fn strip(&mut self, (table, place): Place, gone: impl Fn(&Term) -> bool) {
        let known = &mut self.tables[table].entries[place].literal;
        let left = only(&known.notes(), |note| !gone(note));
        if left.items().any(Term::is_source) {
            self.size -= known.size();
            *known = Literal::of(known.term.clone(), &left, known.vars);
            self.size += known.size();
        } else {
            self.remove((table, place));
        }
    }

    pub fn forget_rules(&mut self) {
        for table in &mut self.tables {
            table.entries.retain(|belief| belief.rule == FACT);
        }
        self.count = self.iter().count() as u32;
        self.size = self.iter().map(|belief| belief.literal.size()).sum();
    }
}
