//! The belief base, with one table for each name and arity.

mod table;

pub(crate) use table::{ANY, Belief, FACT, MAX_INDEXED_SIZE, Table, index_key};

use crate::Term;
use crate::literal::{Literal, has, only, union};

/// Added to a position in [`Beliefs::learned`] to give a [`Belief::rule`].
pub(crate) const LEARNED: u32 = 1 << 31;

#[derive(Clone, Debug, Default)]
pub(crate) struct Beliefs {
    /// Sorted by key. Only an addition moves them, so a query can hold a position.
    pub tables: Vec<Table>,
    /// Those of the tables, apart so that a search touches little memory.
    keys: Vec<u64>,
    /// Whether each current percept is known to be believed, with `source(percept)` alone. A percept
    /// that stays then needs no looking up. It is only a shortcut, and is not saved.
    pub has_all_percepts: bool,
    pub count: u32,
    /// The sum of the sizes of the terms.
    pub size: u64,
    /// The bodies of the rules that were added at run time. An empty list marks a free position.
    pub learned: Vec<Term>,
}

/// A table and a position in it.
pub(crate) type Position = (usize, usize);

#[inline]
pub(crate) fn short_hash(term: &Term) -> u32 {
    index_key(term.digest())
}

impl Beliefs {
    #[inline]
    pub fn table(&self, key: u64) -> Option<usize> {
        match self.keys.len() {
            0..=8 => self.keys.iter().position(|known| *known == key),
            _ => self.keys.binary_search(&key).ok(),
        }
    }

    #[inline]
    pub fn at(&self, (table, position): Position) -> &Belief {
        &self.tables[table].entries()[position]
    }

    /// The body of a rule that was added at run time.
    #[inline]
    pub fn learned_body(&self, belief: &Belief) -> Option<&Term> {
        self.learned.get(belief.rule.checked_sub(LEARNED)? as usize)
    }

    /// Adds a rule that is not part of the agent's program.
    pub fn learn(&mut self, head: Literal, body: Term, last: bool) {
        self.size += body.size();
        let position = self.learned.iter().position(Term::is_nil).unwrap_or(self.learned.len());
        match self.learned.get_mut(position) {
            Some(free) => *free = body,
            None => self.learned.push(body),
        }
        self.insert(head, 0, LEARNED + position as u32, last);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Belief> {
        self.tables.iter().flat_map(Table::entries)
    }

    /// The plain belief that is `term`, whatever its annotations.
    #[inline]
    pub fn find(&self, term: &Term, hash: u32) -> Option<Position> {
        let table = self.table(term.key()?)?;
        Some((table, self.tables[table].find(term, hash)?))
    }

    /// Adds a belief that is not there yet.
    #[inline]
    pub fn insert(&mut self, literal: Literal, hash: u32, rule: u32, last: bool) {
        let key = literal.term.key().unwrap_or_default();
        let table = self.table(key).unwrap_or_else(|| {
            // Empty tables are kept, as percepts come and go, but not without end.
            if self.tables.len() > 32 + 2 * self.count as usize {
                self.tables.retain(|table| !table.entries().is_empty());
                self.keys = self.tables.iter().map(|table| table.key).collect();
            }
            let position = self.tables.partition_point(|table| table.key < key);
            self.keys.insert(position, key);
            self.tables.insert(position, Table::new(key));
            position
        });
        self.count += 1;
        self.size += literal.size();
        self.tables[table].insert(Belief::new(literal, hash, rule), last);
    }

    /// Adds annotations to a belief, and returns those that are new. One that would grow past the
    /// limit of a term takes none.
    pub fn annotate(&mut self, (table, position): Position, more: &Literal) -> Term {
        let known = self.tables[table].literal_mut(position);
        if known.packed == more.packed {
            return Term::NIL;
        }
        self.has_all_percepts &= known.packed != Term::PERCEPT;
        let annots = known.annots();
        let new = only(&more.annots(), |annot| !has(&annots, annot));
        let vars = known.vars.max(new.var_count());
        let merged = Literal::of(known.term.clone(), &union(&annots, new.items().cloned()), vars);
        if !merged.fits() {
            return Term::NIL;
        }
        self.size = self.size + merged.size() - known.size();
        *known = merged;
        new
    }

    #[inline]
    pub fn remove(&mut self, (table, position): Position) -> Option<Literal> {
        let removed = self.tables[table].remove(position)?;
        Some(self.account_for_removal(removed))
    }

    /// Removes the entries of one table at `positions`, which ascend. Returns them in order.
    pub fn remove_all(&mut self, table: usize, positions: &[usize]) -> Vec<Literal> {
        let removed = self.tables[table].remove_all(positions);
        removed.into_iter().map(|belief| self.account_for_removal(belief)).collect()
    }

    #[inline]
    fn account_for_removal(&mut self, removed: Belief) -> Literal {
        if removed.rule != FACT
            && let Some(body) = self.learned.get_mut(removed.rule.wrapping_sub(LEARNED) as usize)
        {
            self.size = self.size.saturating_sub(std::mem::replace(body, Term::NIL).size());
        }
        self.has_all_percepts &= !removed.literal.is_from(&Term::PERCEPT);
        self.count -= 1;
        self.size -= removed.literal.size();
        removed.literal
    }

    /// Takes annotations from a belief, which goes with its last source.
    pub fn strip(&mut self, (table, position): Position, gone: impl Fn(&Term) -> bool) {
        let known = self.tables[table].literal_mut(position);
        self.has_all_percepts = false;
        let left = only(&known.annots(), |annot| !gone(annot));
        if left.items().any(Term::is_source) {
            self.size -= known.size();
            *known = Literal::of(known.term.clone(), &left, known.vars);
            self.size += known.size();
        } else {
            self.remove((table, position));
        }
    }

    /// Removes the rules of the agent's program.
    pub fn forget_rules(&mut self) {
        for table in 0..self.tables.len() {
            for position in (0..self.tables[table].entries().len()).rev() {
                if self.at((table, position)).rule < LEARNED {
                    self.remove((table, position));
                }
            }
        }
    }
}
