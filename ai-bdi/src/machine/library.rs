//! The standard actions on lists and strings. They see only their arguments.

use super::actions::Effect;
use super::choices::Values;
use super::functions::length;
use crate::Term;
use crate::bindings::Bindings;
use crate::error::{Fallible, Fault};
use crate::intention::Range;
use crate::term::{Action, MAX_SIZE};

/// The bytes in the longest string.
pub(super) const MAX_TEXT: usize = 8 * (MAX_SIZE as usize - 1);

/// A call whose arguments have their values.
pub(super) struct Arguments<'t> {
    pub name: &'t Term,
    pub args: &'t [Term],
}

/// A string as it is, and any other term as it prints.
pub(super) fn text(term: &Term, names: &[String], room: usize) -> Fallible<String> {
    let text = match term.as_string() {
        Some(text) => Some(text.into()).filter(|_| text.len() <= room),
        None => term.printed(names, room).ok().filter(|text| text.len() <= room),
    };
    text.ok_or_else(|| Fault::limit(MAX_TEXT, "bytes in a string"))
}

/// The items of a list, or the letters of a string.
fn elements(term: &Term) -> Vec<Term> {
    match term.as_string() {
        Some(text) => {
            text.chars().map(|letter| Term::string(letter.encode_utf8(&mut [0; 4]))).collect()
        }
        None => term.items().cloned().collect(),
    }
}

fn set(items: impl Iterator<Item = Term>) -> Term {
    Term::set_onto(items, Term::NIL)
}

impl Arguments<'_> {
    pub fn wrong(&self, needs: &str, index: usize) -> Box<Fault> {
        Fault::wrong(self.name.name(), needs, &self.args[index])
    }

    pub fn list(&self, index: usize) -> Fallible<&Term> {
        Some(&self.args[index])
            .filter(|arg| arg.is_list())
            .ok_or_else(|| self.wrong("a list", index))
    }

    fn sequence(&self, index: usize) -> Fallible<&Term> {
        let is_sequence = |arg: &&Term| arg.is_list() || arg.as_string().is_some();
        Some(&self.args[index])
            .filter(is_sequence)
            .ok_or_else(|| self.wrong("a list or a string", index))
    }

    pub fn whole(&self, index: usize) -> Fallible<i64> {
        let value = self.args[index].as_number().filter(|value| !value.is_nan());
        value
            .map(|value| value.clamp(-9e15, 9e15) as i64)
            .ok_or_else(|| self.wrong("a number", index))
    }

    fn place(&self, index: usize) -> Fallible<usize> {
        Ok(self.whole(index)?.clamp(0, i32::MAX.into()) as usize)
    }

    fn text(&self, index: usize) -> Fallible<String> {
        text(&self.args[index], &[], MAX_TEXT)
    }

    pub fn range(&self) -> Fallible<Range> {
        let step = if self.args.len() == 4 { self.whole(3)? } else { 1 };
        match step {
            0 => Err(self.wrong("a step of at least 1, up or down", 3)),
            _ => Ok(Range { next: self.whole(1)?, last: self.whole(2)?, step }),
        }
    }

    pub fn run(&self, action: Action, env: &mut Bindings) -> Fallible<Effect> {
        let (first, last) = (&self.args[0], &self.args[self.args.len() - 1]);
        let size = || self.args.iter().map(Term::size).sum::<u64>();
        let holds = |holds| Ok(Effect::Holds(holds));
        match action {
            Action::Atom => return holds(first.as_text().is_some() && first.as_string().is_none()),
            Action::Number => return holds(first.as_number().is_some()),
            Action::String => return holds(first.as_string().is_some()),
            Action::List => return holds(first.is_list()),
            Action::Ground => return holds(first.is_ground()),
            Action::Empty => return holds(first.is_nil() || first.as_string() == Some("")),
            Action::Member => {
                return Ok(Effect::Each(first.clone(), Values::Items(self.list(1)?.clone())));
            }
            Action::Range => return self.within_range(),
            Action::Length | Action::Nth => env.spend(size() / 8),
            _ => env.spend(size()),
        };
        env.check()?;
        let result = match action {
            Action::Nth => return self.nth(env),
            Action::Substring => return self.substring(env),
            Action::Length => length(first).map(Term::number),
            Action::Concat => Some(self.concat()?),
            Action::Delete => Some(self.delete(env)?),
            Action::Min => self.list(0)?.items().min().cloned(),
            Action::Max => self.list(0)?.items().max().cloned(),
            Action::Reverse if first.is_list() => Some(
                first
                    .items()
                    .fold(first.end().clone(), |rest, item| Term::cons(item.clone(), rest)),
            ),
            Action::Reverse => Some(Term::string(&self.text(0)?.chars().rev().collect::<String>())),
            Action::Sort => {
                let mut items = elements(self.list(0)?);
                items.sort();
                Some(Term::list(items))
            }
            Action::Union => Some(set(self.list(0)?.items().chain(self.list(1)?.items()).cloned())),
            _ => {
                let mut others = elements(self.list(1)?);
                others.sort();
                let wanted = action == Action::Intersection;
                let kept = self
                    .list(0)?
                    .items()
                    .filter(|item| others.binary_search(item).is_ok() == wanted);
                Some(set(kept.cloned()))
            }
        };
        holds(result.is_some_and(|result| give(env, last, result)))
    }

    fn within_range(&self) -> Fallible<Effect> {
        let range = self.range()?;
        if self.args[0].is_var() {
            return Ok(Effect::Each(self.args[0].clone(), Values::Range(range)));
        }
        let value = self.whole(0)?;
        let (low, high) =
            if range.step > 0 { (range.next, range.last) } else { (range.last, range.next) };
        Ok(Effect::Holds((low..=high).contains(&value)))
    }

    fn nth(&self, env: &mut Bindings) -> Fallible<Effect> {
        let (index, sequence, item) = (&self.args[0], self.sequence(1)?, &self.args[2]);
        if index.is_var() {
            env.spend(4 * length(sequence).unwrap_or_default() as u64);
            env.check()?;
            let pairs = (0..)
                .zip(elements(sequence))
                .map(|(place, item)| Term::cons(Term::from(place as u32), item));
            let pairs = env.fitting(Term::list(pairs));
            return Ok(Effect::Each(Term::cons(index.clone(), item.clone()), Values::Items(pairs)));
        }
        let place = usize::try_from(self.whole(0)?).unwrap_or(usize::MAX);
        let found = match sequence.as_string() {
            Some(text) => text.chars().nth(place).map(|letter| Term::string(&letter.to_string())),
            None => sequence.items().nth(place).cloned(),
        };
        let missing =
            || Fault::new("unknown", format!("`{}` has no item {index}", sequence.brief()));
        Ok(Effect::Holds(give(env, item, found.ok_or_else(missing)?)))
    }

    fn concat(&self) -> Fallible<Term> {
        let parts = 0..self.args.len() - 1;
        if self.args[0].is_list() {
            let lists = parts.map(|index| self.list(index)).collect::<Fallible<Vec<_>>>()?;
            return Ok(Term::list(lists.into_iter().flat_map(Term::items).cloned()));
        }
        let mut joined = String::new();
        for part in &self.args[parts] {
            joined += &text(part, &[], MAX_TEXT - joined.len())?;
        }
        Ok(Term::string(&joined))
    }

    fn delete(&self, env: &mut Bindings) -> Fallible<Term> {
        let (what, from) = (&self.args[0], self.args.len() - 2);
        if what.as_number().is_some() || from == 2 {
            let (start, sequence) = (self.whole(0)?, self.sequence(from)?);
            let gone = start..if from == 2 { self.whole(1)? } else { start + 1 };
            return Ok(match sequence.as_string() {
                Some(text) => {
                    let kept = (0..).zip(text.chars()).filter(|(place, _)| !gone.contains(place));
                    Term::string(&kept.map(|(_, letter)| letter).collect::<String>())
                }
                None => {
                    let kept =
                        (0..).zip(sequence.items()).filter(|(place, _)| !gone.contains(place));
                    Term::list(kept.map(|(_, item)| item.clone()))
                }
            });
        }
        if let (Some(part), false) = (what.as_string(), self.args[1].is_list()) {
            return Ok(Term::string(&self.text(1)?.replace(part, "")));
        }
        let mark = env.mark();
        let stays = |item: &&Term| {
            let unifies = env.unify(what, 0, item, 0);
            env.undo(mark);
            !unifies
        };
        Ok(Term::list(self.list(1)?.items().filter(stays).cloned()))
    }

    fn substring(&self, env: &mut Bindings) -> Fallible<Effect> {
        let whole = self.text(1)?;
        if self.args.len() == 4 || (self.args.len() == 3 && self.args[0].is_var()) {
            let (start, count) = (self.place(2)?, whole.chars().count());
            let end = if self.args.len() == 4 { self.place(3)? } else { count };
            let part: String = whole.chars().take(end).skip(start).collect();
            let fits = start <= end && end <= count;
            return Ok(Effect::Holds(fits && give(env, &self.args[0], Term::string(&part))));
        }
        let part = self.text(0)?;
        let Some(position) = self.args.get(2) else {
            return Ok(Effect::Holds(whole.contains(&part)));
        };
        let starts = (0_u32..).zip(whole.char_indices());
        let found = starts
            .take_while(|_| env.spend(1 + part.len() as u64 / 64))
            .filter(|(_, (byte, _))| whole[*byte..].starts_with(&part));
        Ok(Effect::Each(position.clone(), Values::Items(Term::list(found.map(|(place, _)| place)))))
    }
}

/// Unifies an argument with a result.
pub(super) fn give(env: &mut Bindings, arg: &Term, result: Term) -> bool {
    let result = env.fitting(result);
    env.is_sound() && env.unify(arg, 0, &result, 0)
}
