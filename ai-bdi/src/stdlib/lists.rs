//! Actions on lists, most of which also take strings, and on ranges and random numbers.

use super::collections;
use super::invocation::{Answer, Invocation, MAX_TEXT, holds, text};
use super::strings::replace_matches;
use crate::Term;
use crate::agent::Agent;
use crate::error::{Fallible, Fault};
use crate::solver::{Range, Solutions, Values};
use crate::term::mix;

/// The items of a list, or the letters of a string.
fn elements(term: &Term) -> Vec<Term> {
    match term.as_string() {
        Some(text) => {
            text.chars().map(|letter| Term::string(letter.encode_utf8(&mut [0; 4]))).collect()
        }
        None => term.items().cloned().collect(),
    }
}

/// The elements as a list, or as a string if `model` is one.
fn assemble<'t>(model: &Term, elements: impl IntoIterator<Item = &'t Term>) -> Term {
    match model.as_string() {
        Some(_) => {
            Term::string(&elements.into_iter().filter_map(Term::as_string).collect::<String>())
        }
        None => Term::list(elements.into_iter().cloned()),
    }
}

/// The elements of an argument, paid for.
fn elements_of(call: &mut Invocation<'_, '_>, index: usize) -> Fallible<Vec<Term>> {
    let sequence = call.sequence(index)?;
    call.spend(sequence.as_string().map_or(sequence.size(), |text| 4 * text.len() as u64))?;
    Ok(elements(sequence))
}

/// The length of a list, a string or a collection.
pub(super) fn length_of(agent: &Agent<'_>, term: &Term) -> Option<Term> {
    agent.env.spend(term.size() / 8);
    let length = match term.as_string() {
        Some(text) => text.chars().count(),
        None if term.is_list() => term.items().count(),
        None => collections::read(agent, term)?.len(),
    };
    Some((length as f64).into())
}

pub(super) fn length(call: &mut Invocation<'_, '_>) -> Answer {
    length_of(call.agent, &call.args[0]).map_or(holds(false), |length| call.give(length))
}

pub(super) fn empty(call: &mut Invocation<'_, '_>) -> Answer {
    let term = &call.args[0];
    holds(term.split().is_none() && length_of(call.agent, term) == Some(0.into()))
}

pub(super) fn member(call: &mut Invocation<'_, '_>) -> Answer {
    if call.args[1].is_list() {
        Ok(Solutions::Each(call.args[0].clone(), Values::Items(call.args[1].clone())))
    } else {
        collections::member(call)
    }
}

pub(super) fn nth(call: &mut Invocation<'_, '_>) -> Answer {
    let sequence = call.sequence(1)?;
    if call.args[0].is_var() {
        let items = (0_u32..).zip(elements_of(call, 1)?);
        let pattern = Term::cons(call.args[0].clone(), call.args[2].clone());
        return call.each(pattern, items.map(|(position, item)| Term::cons(position.into(), item)));
    }
    let index = call.integer(0)?;
    let position = usize::try_from(index).unwrap_or(usize::MAX);
    call.spend(sequence.size().min(position as u64) / 8)?;
    let found = match sequence.as_string() {
        Some(text) => text.chars().nth(position).map(|letter| Term::string(&letter.to_string())),
        None => sequence.items().nth(position).cloned(),
    };
    let missing = || Fault::new("unknown", format!("`{}` has no item {index}", sequence.brief()));
    call.give(found.ok_or_else(missing)?)
}

pub(super) fn concat(call: &mut Invocation<'_, '_>) -> Answer {
    call.spend_on_arguments()?;
    let last = call.last();
    if call.args[0].is_list() {
        let lists = (0..last).map(|index| call.list(index)).collect::<Fallible<Vec<_>>>()?;
        call.arg(last, "a list or a variable", |result| result.is_list() || result.is_var())?;
        return call.give(Term::list(lists.into_iter().flat_map(Term::items).cloned()));
    }
    let mut joined = String::new();
    for part in &call.args[..last] {
        let part = call.agent.with_contents(part.clone());
        let printed = text(&part, call.agent.variable_names(), MAX_TEXT - joined.len())?;
        let unquoted = printed.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        joined += unquoted.filter(|_| part.is_atom()).unwrap_or(&printed);
    }
    // A result that is not a variable is compared as it prints.
    if call.args[last].is_var() {
        call.give(Term::string(&joined))
    } else {
        holds(call.text(last)? == joined)
    }
}

pub(super) fn delete(call: &mut Invocation<'_, '_>) -> Answer {
    call.spend_on_arguments()?;
    let unwanted = &call.args[0];
    if unwanted.as_number().is_some() || call.args.len() == 4 {
        return delete_positions(call);
    }
    if let Some(pattern) = unwanted.as_string().filter(|_| !call.args[1].is_list()) {
        let whole = call.text(1)?;
        let result = replace_matches(call, &whole, pattern, "")?;
        return call.give(result);
    }
    let list = call.list(1)?;
    let env = &mut *call.agent.env;
    let mark = env.mark();
    let kept = list.items().filter(|item| {
        let unifies = env.unify(unwanted, 0, item, 0);
        env.undo(mark);
        !unifies
    });
    let kept = Term::list(kept.cloned());
    call.give(kept)
}

/// `.delete(Position,Sequence,Result)` and `.delete(From,To,Sequence,Result)`.
fn delete_positions(call: &mut Invocation<'_, '_>) -> Answer {
    let index = call.last() - 1;
    let sequence = call.sequence(index)?;
    let start = call.integer(0)?;
    let end = if index == 2 { call.integer(1)? } else { start + 1 };
    let items = elements_of(call, index)?;
    // As in Jason, a string stays whole if the range is not within it, and a list loses what is.
    if sequence.as_string().is_some() && (start < 0 || end > items.len() as i64) {
        return call.give(sequence.clone());
    }
    let kept = (0..).zip(&items).filter(|(position, _)| !(start..end).contains(position));
    call.give(assemble(sequence, kept.map(|(_, item)| item)))
}

pub(super) fn reverse(call: &mut Invocation<'_, '_>) -> Answer {
    call.spend_on_arguments()?;
    let sequence = call.sequence(0)?;
    call.give(match sequence.as_string() {
        Some(text) => Term::string(&text.chars().rev().collect::<String>()),
        None => sequence
            .items()
            .fold(sequence.end().clone(), |rest, item| Term::cons(item.clone(), rest)),
    })
}

/// The items of an argument that must be a list, paid for.
fn items(call: &mut Invocation<'_, '_>, index: usize) -> Fallible<Vec<Term>> {
    call.list(index)?;
    elements_of(call, index)
}

pub(super) fn sort(call: &mut Invocation<'_, '_>) -> Answer {
    let mut items = items(call, 0)?;
    items.sort();
    call.give(Term::list(items))
}

/// A Fisher-Yates shuffle.
pub(super) fn shuffle(call: &mut Invocation<'_, '_>) -> Answer {
    let mut items = items(call, 0)?;
    for position in (1..items.len()).rev() {
        items.swap(position, (call.agent.random() * (position + 1) as f64) as usize);
    }
    call.give(Term::list(items))
}

pub(super) fn min(call: &mut Invocation<'_, '_>) -> Answer {
    call.spend(call.args[0].size() / 2)?;
    call.list(0)?.items().min().map_or(holds(false), |least| call.give(least.clone()))
}

pub(super) fn max(call: &mut Invocation<'_, '_>) -> Answer {
    call.spend(call.args[0].size() / 2)?;
    call.list(0)?.items().max().map_or(holds(false), |greatest| call.give(greatest.clone()))
}

pub(super) fn union(call: &mut Invocation<'_, '_>) -> Answer {
    let both = items(call, 0)?.into_iter().chain(items(call, 1)?);
    call.give(Term::set_onto(both, Term::NIL))
}

/// The set of the first list's items that are, or are not, in the second.
fn select(call: &mut Invocation<'_, '_>, is_in_second: bool) -> Answer {
    let first = items(call, 0)?;
    let mut second = items(call, 1)?;
    second.sort();
    let kept = first.into_iter().filter(|item| second.binary_search(item).is_ok() == is_in_second);
    call.give(Term::set_onto(kept, Term::NIL))
}

pub(super) fn intersection(call: &mut Invocation<'_, '_>) -> Answer {
    select(call, true)
}

pub(super) fn difference(call: &mut Invocation<'_, '_>) -> Answer {
    select(call, false)
}

/// A solution for each of the spans of the second argument that the first matches. `spans` gets
/// the length of the whole, and that of the part if it is known.
fn parts<I>(call: &mut Invocation<'_, '_>, spans: impl FnOnce(usize, Option<usize>) -> I) -> Answer
where
    I: Iterator<Item = std::ops::Range<usize>>,
{
    let part = &call.args[0];
    let whole = &call.args[1];
    let items = elements_of(call, 1)?;
    let is_closed = part.end().is_nil() || part.as_string().is_some();
    let length = is_closed.then(|| elements(part).len());
    let spans =
        spans(items.len(), length).filter(|span| length.is_none_or(|length| span.len() == length));
    call.each(part.clone(), spans.filter_map(|span| Some(assemble(whole, items.get(span)?))))
}

/// Longest first.
pub(super) fn prefix(call: &mut Invocation<'_, '_>) -> Answer {
    parts(call, |count, _| (0..=count).rev().map(|end| 0..end))
}

/// Longest first.
pub(super) fn suffix(call: &mut Invocation<'_, '_>) -> Answer {
    parts(call, |count, _| (0..=count).map(move |start| start..count))
}

/// By start and then longest first, with the empty list last.
pub(super) fn sublist(call: &mut Invocation<'_, '_>) -> Answer {
    call.list(1)?;
    parts(call, |count, length| {
        let from = move |start: usize| {
            let lengths = length.map_or(1..=count - start, |length| length.max(1)..=length);
            lengths.rev().map(move |length| start..start + length)
        };
        (0..count).flat_map(from).chain(std::iter::once(0..0))
    })
}

pub(super) fn range(call: &mut Invocation<'_, '_>) -> Answer {
    let step = if call.args.len() == 4 { call.integer(3)? } else { 1 };
    let range = Range { next: call.integer(1)?, last: call.integer(2)?, step };
    if !call.args[0].is_var() {
        return holds((range.next..=range.last).contains(&call.integer(0)?));
    } else if step == 0 {
        return Err(call.wrong("a step of at least 1, up or down", 3));
    }
    Ok(Solutions::Each(call.args[0].clone(), Values::Range(range)))
}

pub(super) fn random(call: &mut Invocation<'_, '_>) -> Answer {
    let result = usize::from(call.args[0].is_list() && call.args.len() > 1);
    let count = match if call.args.len() > result + 1 { call.integer(result + 1)? } else { 1 } {
        // A count of 0 means no end.
        0 => u32::MAX,
        count => count.clamp(0, u32::MAX.into()) as u32,
    };
    let variable = call.arg(result, "a variable with no value", Term::is_var)?;
    Ok(Solutions::Each(
        variable.clone(),
        Values::Draws(call.args[..result].first().cloned(), count),
    ))
}

pub(super) fn set_random_seed(call: &mut Invocation<'_, '_>) -> Answer {
    call.agent.mind.stream = mix(1, call.integer(0)? as u64);
    call.agent.mind.draws = 0;
    holds(true)
}
