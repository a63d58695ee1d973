//! Belief revision: the changes that plans and messages make to the belief base.

use super::Agent;
use crate::Term;
use crate::beliefs::{ANY, FACT, Position, short_hash};
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::intention::Origin;
use crate::literal::{Literal, has, only};
use crate::term::{Op, Trigger};

/// What storing a belief counts as: about as long as this many units of a proof.
const BELIEF_WORK: u64 = 12;
/// Removing one belief shifts its table. After this many, `.abolish` rebuilds the table instead.
const MAX_SINGLE_REMOVALS: usize = 128;

impl Agent<'_> {
    /// Adds a belief or annotates a known one. Returns the subject of the event, if anything is
    /// new.
    pub fn add_belief(&mut self, belief: Literal, last: bool) -> Fallible<Option<Literal>> {
        self.env.spend(BELIEF_WORK);
        let hash = short_hash(&belief.term);
        let known = self.mind.beliefs.find(&belief.term, hash);
        self.check_belief_limits(&belief, known.is_none())?;
        let Some(position) = known else {
            self.mind.beliefs.insert(belief.clone(), hash, FACT, last);
            return Ok(Some(belief));
        };
        let annots = self.mind.beliefs.annotate(position, &belief);
        Ok((!annots.is_nil()).then(|| Literal::of(belief.term, &annots, belief.vars)))
    }

    #[inline]
    pub fn check_belief_limits(&self, belief: &Literal, is_new: bool) -> Fallible<()> {
        let beliefs = &self.mind.beliefs;
        let settings = &self.shared.settings;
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
    fn first_match(&mut self, pattern: &Term, (table, start): Position) -> Option<Position> {
        let mark = self.env.mark();
        let beliefs = &self.mind.beliefs.tables[table];
        let first =
            if pattern.op() == Op::Plain { self.env.first_argument_key(pattern, 0) } else { ANY };
        let next = |position: &usize| beliefs.next_match(position + 1, first);
        for position in std::iter::successors(beliefs.next_match(start, first), next) {
            let belief = &beliefs.entries()[position];
            let base = self.env.reserve(belief.literal.vars);
            if self.env.spend(1)
                && belief.rule == FACT
                && self.env.matches((pattern, 0), &belief.literal, base, 0)
            {
                return Some((table, position));
            }
            self.env.undo(mark);
        }
        None
    }

    /// Takes the pattern's annotations, or the agent's own source, from the first belief that
    /// matches. Returns the subject of the event.
    pub fn delete_belief(&mut self, pattern: &Term) -> Fallible<Option<Literal>> {
        self.env.check()?;
        let key = pattern.key().ok_or_else(|| Fault::not_literal(pattern))?;
        let pattern = Literal::new(pattern.clone(), 0, Term::SELF).whole();
        let kept = self.env.mark().slots;
        let table = self.mind.beliefs.table(key);
        let Some(position) = table.and_then(|table| self.first_match(&pattern, (table, 0))) else {
            return Ok(None);
        };
        let removed = self.literal(&pattern);
        self.env.keep_solution(kept);
        self.remove_annotations(position, removed.as_ref().map_err(Clone::clone)?);
        removed.map(Some)
    }

    /// Takes a literal's annotations from a belief.
    fn remove_annotations(&mut self, position: Position, removed: &Literal) {
        if self.mind.beliefs.at(position).literal.packed == removed.packed {
            self.remove_belief(position);
        } else {
            // `source(ann)` also names `source(ann)[source(bob)]`.
            let annots = removed.annots();
            self.mind
                .beliefs
                .strip(position, |annot| has(&annots, annot) || has(&annots, &annot.bare()));
        }
    }

    /// For `-+b`: removes the first belief with the same name, arity and source.
    pub fn remove_replaced(&mut self, belief: &Literal) {
        let beliefs = &self.mind.beliefs;
        let Some(table) = belief.term.key().and_then(|key| beliefs.table(key)) else { return };
        let mut removed = if belief.packed.is_atom() {
            belief.clone()
        } else {
            Literal::of(belief.term.clone(), &only(&belief.packed, Term::is_source), belief.vars)
        };
        let has_sources = |old: &Literal| {
            if removed.packed.is_atom() {
                old.is_from(&removed.packed)
            } else {
                removed.packed.items().all(|source| has(&old.annots(), source))
            }
        };
        let mut entries = beliefs.tables[table].entries().iter().enumerate();
        if let Some((position, old)) =
            entries.find(|(_, old)| old.rule == FACT && has_sources(&old.literal))
        {
            removed.term = old.literal.term.clone();
            removed.vars = old.literal.vars.max(belief.vars);
            self.remove_annotations((table, position), &removed);
            self.raise(Trigger::Removed, removed, Origin::Outside);
        }
    }

    fn remove_belief(&mut self, (table, position): Position) -> Option<Literal> {
        // The entries on the nearer side move up.
        let after = self.mind.beliefs.tables[table].entries().len() - position;
        self.env.spend(position.min(after) as u64 / 64);
        self.mind.beliefs.remove((table, position))
    }

    /// Removes every plain belief that matches, whatever its source.
    pub fn abolish(&mut self, pattern: &Term) {
        let mark = self.env.mark();
        let tables = match pattern.key() {
            Some(key) => self.mind.beliefs.table(key).map_or(0..0, |table| table..table + 1),
            None => 0..self.mind.beliefs.tables.len(),
        };
        for table in tables {
            let mut from = (table, 0);
            let mut removals = 0;
            while let Some(position) = self.first_match(pattern, from) {
                self.env.undo(mark);
                if removals == MAX_SINGLE_REMOVALS {
                    self.abolish_in_one_pass(pattern, position);
                    break;
                }
                if let Some(removed) = self.remove_belief(position) {
                    self.raise(Trigger::Removed, removed, Origin::Outside);
                }
                removals += 1;
                from = position;
            }
        }
    }

    /// Removes the matching beliefs of one table, from `start` on.
    #[cold]
    fn abolish_in_one_pass(&mut self, pattern: &Term, (table, mut start): Position) {
        let mark = self.env.mark();
        let mut positions = Vec::new();
        while let Some((_, position)) = self.first_match(pattern, (table, start)) {
            self.env.undo(mark);
            positions.push(position);
            start = position + 1;
        }
        self.env.spend(2 * self.mind.beliefs.tables[table].entries().len() as u64);
        for removed in self.mind.beliefs.remove_all(table, &positions) {
            self.raise(Trigger::Removed, removed, Origin::Outside);
        }
    }

    /// Each rule as a self-contained term, with its position.
    pub fn rules(&self) -> Vec<(Position, Term)> {
        let beliefs = &self.mind.beliefs;
        self.env.spend(u64::from(beliefs.count) / 8);
        let mut rules = Vec::new();
        for (table, entries) in beliefs.tables.iter().enumerate() {
            for (position, belief) in entries.entries().iter().enumerate() {
                let own =
                    self.code.beliefs.get(belief.rule as usize).and_then(|rule| rule.body.as_ref());
                if let Some(body) = own.or(beliefs.learned_body(belief)) {
                    self.env.spend(body.size() / 4 + 4);
                    let head = belief.literal.term.clone();
                    rules.push(((table, position), Term::operator(Op::Rule, [head, body.clone()])));
                }
            }
        }
        rules
    }

    /// The position of the rule that is the same as this one, apart from annotations.
    fn find_rule(&mut self, rule: &Term) -> Option<Position> {
        let bare =
            self.env.export(&rule.with_args([rule.args()[0].bare(), rule.args()[1].clone()]));
        self.rules().into_iter().find(|known| known.1 == bare).map(|known| known.0)
    }

    /// Adds a rule that is given as a term, unless the agent has it.
    pub fn add_rule(&mut self, rule: &Term, last: bool) -> Fallible<()> {
        let mut names = Renamer::new(0, 0);
        let head = self.env.copy(&rule.args()[0], 0, &mut names);
        let body = self.env.copy(&rule.args()[1], 0, &mut names);
        let head = self.with_source(head, names.end())?;
        if self.find_rule(rule).is_none() {
            self.check_belief_limits(&head, true)?;
            self.mind.beliefs.learn(head, if body.is_nil() { Term::FALSE } else { body }, last);
        }
        Ok(())
    }

    pub fn remove_rule(&mut self, rule: &Term) {
        if let Some(position) = self.find_rule(rule) {
            self.remove_belief(position);
        }
    }
}
