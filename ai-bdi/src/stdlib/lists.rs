//! Actions on lists, most of which also take strings, and on ranges and random numbers.

use super::collections;
use super::invocation::{FormulaResult, Invocation, MAX_STRING_BYTES, holds, text};
use super::strings::replace_matches;
use crate::Term;
use crate::agent::Agent;
use crate::error::{Fallible, Fault};
use crate::solver::{Range, Solutions, Values};
use crate::term::mix;

/// Returns the items of a list, or the characters of a string as one-character strings.
fn elements(term: &Term) -> Vec<Term> {
    match term.as_string() {
        Some(text) => {
            text.chars().map(|character| Term::string(character.encode_utf8(&mut [0; 4]))).collect()
        }
        None => term.items().cloned().collect(),
    }
}

/// The inverse of [`elements`]: builds a string if `original` is one, and otherwise a list.
fn assemble<'t>(original: &Term, elements: impl IntoIterator<Item = &'t Term>) -> Term {
    match original.as_string() {
        Some(_) => {
            Term::string(&elements.into_iter().filter_map(Term::as_string).collect::<String>())
        }
        None => Term::list(elements.into_iter().cloned()),
    }
}

/// Returns the elements of a list or string argument, and charges for the work.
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

pub(super) fn length(call: &mut Invocation<'_, '_>) -> FormulaResult {
    length_of(call.agent, &call.args[0]).map_or(holds(false), |length| call.unify_result(length))
}

pub(super) fn empty(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let term = &call.args[0];
    holds(term.split().is_none() && length_of(call.agent, term) == Some(0.into()))
}

/// `.member(Item,List)`: one solution for each matching item.
pub(super) fn member(call: &mut Invocation<'_, '_>) -> FormulaResult {
    if call.args[1].is_list() {
        Ok(Solutions::Each(call.args[0].clone(), Values::Items(call.args[1].clone())))
    } else {
        collections::member(call)
    }
}

/// `.nth(Index,Sequence,Item)`, counting from 0. An unbound index enumerates the items.
pub(super) fn nth(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let sequence = call.sequence(1)?;
    if call.args[0].is_var() {
        let items = (0_u32..).zip(elements_of(call, 1)?);
        let pattern = Term::cons(call.args[0].clone(), call.args[2].clone());
        return call
            .solutions(pattern, items.map(|(position, item)| Term::cons(position.into(), item)));
    }
    let index = call.integer(0)?;
    let position = usize::try_from(index).unwrap_or(usize::MAX);
    call.spend(sequence.size().min(position as u64) / 8)?;
    let found = match sequence.as_string() {
        Some(text) => {
            text.chars().nth(position).map(|character| Term::string(&character.to_string()))
        }
        None => sequence.items().nth(position).cloned(),
    };
    let missing = || Fault::new("unknown", format!("`{}` has no item {index}", sequence.brief()));
    call.unify_result(found.ok_or_else(missing)?)
}

/// `.concat(Parts…,Result)`: joins lists if the first part is a list, and otherwise joins text.
pub(super) fn concat(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.spend_on_arguments()?;
    let last = call.last();
    if call.args[0].is_list() {
        let lists = (0..last).map(|index| call.list(index)).collect::<Fallible<Vec<_>>>()?;
        call.arg(last, "a list or a variable", |result| result.is_list() || result.is_var())?;
        return call.unify_result(Term::list(lists.into_iter().flat_map(Term::items).cloned()));
    }
    let mut joined = String::new();
    for part in &call.args[..last] {
        let part = call.agent.with_contents(part.clone());
        let printed = text(&part, call.agent.variable_names(), MAX_STRING_BYTES - joined.len())?;
        let unquoted = printed.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        joined += unquoted.filter(|_| part.is_atom()).unwrap_or(&printed);
    }
    // A bound result is compared by its printed form.
    if call.args[last].is_var() {
        call.unify_result(Term::string(&joined))
    } else {
        holds(call.text(last)? == joined)
    }
}

/// `.delete(X,Sequence,Result)`, where `X` is an index, a term to match or a regular expression.
pub(super) fn delete(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.spend_on_arguments()?;
    let unwanted = &call.args[0];
    if unwanted.as_number().is_some() || call.args.len() == 4 {
        return delete_positions(call);
    }
    if let Some(pattern) = unwanted.as_string().filter(|_| !call.args[1].is_list()) {
        let whole = call.text(1)?;
        let result = replace_matches(call, &whole, pattern, "")?;
        return call.unify_result(result);
    }
    let list = call.list(1)?;
    let env = &mut *call.agent.env;
    let mark = env.mark();
    let mut kept = Vec::new();
    for item in list.items() {
        if !env.unify(unwanted, 0, item, 0) {
            kept.push(item.clone());
        }
        env.undo(mark);
    }
    call.unify_result(Term::list(kept))
}

/// `.delete(Position,Sequence,Result)` and `.delete(From,To,Sequence,Result)`.
fn delete_positions(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let index = call.last() - 1;
    let sequence = call.sequence(index)?;
    let start = call.integer(0)?;
    let end = if index == 2 { call.integer(1)? } else { start + 1 };
    let items = elements_of(call, index)?;
    // As in Jason, a range that is partly out of bounds leaves a string unchanged, but removes the
    // items of a list that it does cover.
    if sequence.as_string().is_some() && (start < 0 || end > items.len() as i64) {
        return call.unify_result(sequence.clone());
    }
    let kept = (0..).zip(&items).filter(|(position, _)| !(start..end).contains(position));
    call.unify_result(assemble(sequence, kept.map(|(_, item)| item)))
}

pub(super) fn reverse(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.spend_on_arguments()?;
    let sequence = call.sequence(0)?;
    call.unify_result(match sequence.as_string() {
        Some(text) => Term::string(&text.chars().rev().collect::<String>()),
        None => sequence
            .items()
            .fold(sequence.end().clone(), |rest, item| Term::cons(item.clone(), rest)),
    })
}

/// Returns the items of a list argument, and charges for the work.
fn items(call: &mut Invocation<'_, '_>, index: usize) -> Fallible<Vec<Term>> {
    call.list(index)?;
    elements_of(call, index)
}

pub(super) fn sort(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let mut items = items(call, 0)?;
    items.sort();
    call.unify_result(Term::list(items))
}

/// A Fisher-Yates shuffle.
pub(super) fn shuffle(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let mut items = items(call, 0)?;
    for position in (1..items.len()).rev() {
        items.swap(position, (call.agent.random() * (position + 1) as f64) as usize);
    }
    call.unify_result(Term::list(items))
}

pub(super) fn min(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.spend(call.args[0].size() / 2)?;
    call.list(0)?.items().min().map_or(holds(false), |minimum| call.unify_result(minimum.clone()))
}

pub(super) fn max(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.spend(call.args[0].size() / 2)?;
    call.list(0)?.items().max().map_or(holds(false), |maximum| call.unify_result(maximum.clone()))
}

pub(super) fn union(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let both = items(call, 0)?.into_iter().chain(items(call, 1)?);
    call.unify_result(Term::set_onto(both, Term::NIL))
}

/// Returns, as a sorted set, the first list's items whose membership in the second equals
/// `is_in_second`.
fn filter_by_membership(call: &mut Invocation<'_, '_>, is_in_second: bool) -> FormulaResult {
    let first = items(call, 0)?;
    let mut second = items(call, 1)?;
    second.sort();
    let kept = first.into_iter().filter(|item| second.binary_search(item).is_ok() == is_in_second);
    call.unify_result(Term::set_onto(kept, Term::NIL))
}

pub(super) fn intersection(call: &mut Invocation<'_, '_>) -> FormulaResult {
    filter_by_membership(call, true)
}

pub(super) fn difference(call: &mut Invocation<'_, '_>) -> FormulaResult {
    filter_by_membership(call, false)
}

/// Returns one solution for each span of the second argument that unifies with the first. `spans`
/// receives the length of the whole sequence, and the length of the part if it is known.
fn subsequences<I>(
    call: &mut Invocation<'_, '_>,
    spans: impl FnOnce(usize, Option<usize>) -> I,
) -> FormulaResult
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
    call.solutions(part.clone(), spans.filter_map(|span| Some(assemble(whole, items.get(span)?))))
}

/// `.prefix(Prefix,Sequence)`: the longest prefix comes first.
pub(super) fn prefix(call: &mut Invocation<'_, '_>) -> FormulaResult {
    subsequences(call, |count, _| (0..=count).rev().map(|end| 0..end))
}

/// `.suffix(Suffix,Sequence)`: the longest suffix comes first.
pub(super) fn suffix(call: &mut Invocation<'_, '_>) -> FormulaResult {
    subsequences(call, |count, _| (0..=count).map(move |start| start..count))
}

/// `.sublist(Part,List)`: ordered by start, then longest first, with the empty list last.
pub(super) fn sublist(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.list(1)?;
    subsequences(call, |count, length| {
        let from = move |start: usize| {
            let lengths = length.map_or(1..=count - start, |length| length.max(1)..=length);
            lengths.rev().map(move |length| start..start + length)
        };
        (0..count).flat_map(from).chain(std::iter::once(0..0))
    })
}

/// `.range(X,From,To[,Step])`: enumerates the integers from `From` to `To` inclusive, or tests a
/// bound `X`.
pub(super) fn range(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let step = if call.args.len() == 4 { call.integer(3)? } else { 1 };
    let range = Range { next: call.integer(1)?, last: call.integer(2)?, step };
    if step == 0 {
        return Err(call.wrong_argument("a step of at least 1, up or down", 3));
    }
    if !call.args[0].is_var() {
        return holds(range.includes(call.integer(0)?));
    }
    Ok(Solutions::Each(call.args[0].clone(), Values::Range(range)))
}

/// `.random(X[,Count])` draws numbers from 0 to 1, and `.random(List,X[,Count])` draws items.
pub(super) fn random(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let result = usize::from(call.args[0].is_list() && call.args.len() > 1);
    let requested = if call.args.len() > result + 1 { call.integer(result + 1)? } else { 1 };
    let count = match requested {
        // A count of 0 means unlimited.
        0 => u32::MAX,
        count => count.clamp(0, u32::MAX.into()) as u32,
    };
    let variable = call.arg(result, "a variable with no value", Term::is_var)?;
    Ok(Solutions::Each(
        variable.clone(),
        Values::Draws(call.args[..result].first().cloned(), count),
    ))
}

/// `.set_random_seed(Seed)`: restarts this agent's random stream.
pub(super) fn set_random_seed(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.agent.mind.stream = mix(1, call.integer(0)? as u64);
    call.agent.mind.draws = 0;
    holds(true)
}
