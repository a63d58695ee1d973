//! `.set.*`, `.map.*` and `.queue.*`. As in Jason these change a collection in place, and
//! backtracking does not undo the change.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::invocation::{Answer, Invocation, holds};
use crate::Term;
use crate::agent::Agent;
use crate::collections::Collection;
use crate::error::{Fallible, Fault};
use crate::term::{CollectionKind, Op};

/// The agent's collection that a term refers to, or the contents that another agent sent.
pub(super) fn read<'c>(agent: &'c Agent<'_>, term: &Term) -> Option<Cow<'c, Collection>> {
    if let Op::Contents(kind) = term.op() {
        agent.env.spend(term.size());
        return Some(Cow::Owned(Collection::from_contents(kind, &term.args()[0])));
    }
    agent.mind.extras.as_ref()?.collections.get(term).map(Cow::Borrowed)
}

/// The kind of collection that the action's name begins with.
fn expected_kind(call: &Invocation<'_, '_>) -> CollectionKind {
    call.call.name().split('.').nth(1).and_then(CollectionKind::of).unwrap_or(CollectionKind::Set)
}

/// The first argument, which must be of the action's kind.
fn first<'c>(call: &'c Invocation<'_, '_>) -> Fallible<Cow<'c, Collection>> {
    let expected = expected_kind(call);
    let is_expected = |kind| {
        kind == expected
            || (kind, expected) == (CollectionKind::PriorityQueue, CollectionKind::Queue)
    };
    let collection = read(call.agent, &call.args[0]).filter(|found| is_expected(found.kind()));
    collection.ok_or_else(|| call.wrong(&format!("a {}", expected.name()), 0))
}

/// Makes room for so many more parts of terms.
fn grow(call: &mut Invocation<'_, '_>, parts: u64) -> Fallible<()> {
    call.spend(parts)?;
    let limit = call.agent.shared.settings.memory;
    let collections = &mut call.agent.mind.extras_mut().collections;
    if collections.size.saturating_add(parts) > limit.into() {
        return Err(Fault::limit(limit, "parts of terms in an agent's sets, maps and queues"));
    }
    collections.size += parts;
    Ok(())
}

/// Keeps a new collection, and returns its handle.
fn keep(call: &mut Invocation<'_, '_>, collection: Collection) -> Fallible<Term> {
    grow(call, 8 + collection.size())?;
    Ok(call.agent.mind.extras_mut().collections.add(collection))
}

/// The first argument, to change. A variable with no value becomes a new set or map.
fn first_mut<'c>(call: &'c mut Invocation<'_, '_>) -> Fallible<&'c mut Collection> {
    let kind = expected_kind(call);
    let mut handle = call.args[0].clone();
    if handle.is_var() && kind != CollectionKind::Queue {
        handle = keep(call, Collection::new(kind))?;
        call.unify(0, handle.clone());
    } else {
        first(call)?;
    }
    let name = call.call.name();
    call.agent.mind.extras_mut().collections.get_mut(&handle).ok_or_else(|| {
        Fault::wrong(
            name,
            "the agent's own collection, such as a copy of one that it was sent",
            &handle,
        )
    })
}

/// An argument as a term that can be kept in a collection.
fn storable(call: &mut Invocation<'_, '_>, term: &Term) -> Fallible<Term> {
    let term = call.agent.env.export(term);
    grow(call, 3 + term.size()).map(|()| term)
}

/// Terms from a collection, each with variables of its own.
fn imported(call: &mut Invocation<'_, '_>, items: &[Term]) -> Fallible<Vec<Term>> {
    call.spend(items.len() as u64)?;
    Ok(items.iter().map(|item| call.agent.env.import(item)).collect())
}

/// The items of an argument that is a list or a collection.
fn items_of(call: &mut Invocation<'_, '_>, index: usize) -> Fallible<Vec<Term>> {
    match read(call.agent, &call.args[index]).map(|collection| collection.items()) {
        Some(items) => imported(call, &items),
        None => Ok(call.list(index)?.items().cloned().collect()),
    }
}

/// Gives a term from a collection as an argument, or fails if there is none.
fn give_stored(call: &mut Invocation<'_, '_>, index: usize, item: Option<Term>) -> Answer {
    let item = item.map(|item| call.agent.env.import(&item));
    holds(item.is_some_and(|item| call.unify(index, item)))
}

/// Counts a term that has left a collection.
fn release(call: &mut Invocation<'_, '_>, item: Option<&Term>) {
    let size = &mut call.agent.mind.extras_mut().collections.size;
    *size = size.saturating_sub(item.map_or(0, |item| 3 + item.size()));
}

pub(super) fn create(call: &mut Invocation<'_, '_>) -> Answer {
    let is_priority = call.args.get(1).is_some_and(|kind| kind.as_text() == Some("priority"));
    let kind = if is_priority { CollectionKind::PriorityQueue } else { expected_kind(call) };
    let handle = keep(call, Collection::new(kind))?;
    holds(call.unify(0, handle))
}

pub(super) fn copy(call: &mut Invocation<'_, '_>) -> Answer {
    let copy = first(call)?.into_owned();
    let handle = keep(call, copy)?;
    call.give(handle)
}

pub(super) fn clear(call: &mut Invocation<'_, '_>) -> Answer {
    let collection = first_mut(call)?;
    *collection = Collection::new(collection.kind());
    holds(true)
}

pub(super) fn to_list(call: &mut Invocation<'_, '_>) -> Answer {
    first(call)?;
    let items = items_of(call, 0)?;
    call.give(Term::list(items))
}

fn insert(call: &mut Invocation<'_, '_>, items: &[Term]) -> Answer {
    let items: Vec<Term> =
        items.iter().map(|item| storable(call, item)).collect::<Fallible<_>>()?;
    let mut repeats = Vec::new();
    let mut moved = 0;
    match first_mut(call)? {
        Collection::Set(set) => {
            repeats.extend(items.into_iter().filter_map(|item| set.replace(item)))
        }
        Collection::Queue(queue) => queue.extend(items),
        Collection::PriorityQueue(queue) => {
            for item in items {
                let position = queue.partition_point(|other| *other <= item);
                moved += position.min(queue.len() - position) as u64;
                queue.insert(position, item);
            }
        }
        Collection::Map(_) => {}
    }
    for repeat in &repeats {
        release(call, Some(repeat));
    }
    call.spend(moved / 256)?;
    holds(true)
}

pub(super) fn add(call: &mut Invocation<'_, '_>) -> Answer {
    insert(call, &call.args[1..])
}

pub(super) fn add_all(call: &mut Invocation<'_, '_>) -> Answer {
    let items = items_of(call, 1)?;
    insert(call, &items)
}

/// `.member` of a collection.
pub(super) fn member(call: &mut Invocation<'_, '_>) -> Answer {
    let item = &call.args[0];
    match read(call.agent, &call.args[1]).as_deref() {
        None | Some(Collection::Map(_)) => return Err(call.wrong("a list, a set or a queue", 1)),
        Some(Collection::Set(set)) if item.is_ground() => {
            return holds(call.agent.env.spend(4 + item.size()) && set.contains(item));
        }
        Some(_) => {}
    }
    let items = items_of(call, 1)?;
    call.each(item.clone(), items)
}

pub(super) fn set_remove(call: &mut Invocation<'_, '_>) -> Answer {
    let item = call.agent.env.export(&call.args[1]);
    if let Collection::Set(set) = first_mut(call)? {
        let removed = set.take(&item);
        release(call, removed.as_ref());
    }
    holds(true)
}

/// Keeps the set's items that are, or are not, in the second argument.
fn set_retain(call: &mut Invocation<'_, '_>, is_in_second: bool) -> Answer {
    let others: BTreeSet<Term> = items_of(call, 1)?.into_iter().collect();
    if let Collection::Set(set) = first_mut(call)? {
        let work = (set.len() + others.len()) as u64;
        set.retain(|item| others.contains(item) == is_in_second);
        call.spend(work)?;
    }
    holds(true)
}

pub(super) fn set_difference(call: &mut Invocation<'_, '_>) -> Answer {
    set_retain(call, false)
}

pub(super) fn set_intersection(call: &mut Invocation<'_, '_>) -> Answer {
    set_retain(call, true)
}

pub(super) fn map_put(call: &mut Invocation<'_, '_>) -> Answer {
    let key = storable(call, &call.args[1])?;
    let value = storable(call, &call.args[2])?;
    if let Collection::Map(map) = first_mut(call)?
        && let Some(old) = map.insert(key.clone(), value)
    {
        release(call, Some(&key));
        release(call, Some(&old));
    }
    holds(true)
}

/// `.map.get(Map,Key,Value[,Default])`.
pub(super) fn map_get(call: &mut Invocation<'_, '_>) -> Answer {
    let key = call.agent.env.export(&call.args[1]);
    call.spend(4 + key.size())?;
    let found =
        if let Collection::Map(map) = &*first(call)? { map.get(&key).cloned() } else { None };
    match call.args.get(3) {
        Some(default) if found.is_none() => holds(call.unify(2, default.clone())),
        _ => give_stored(call, 2, found),
    }
}

pub(super) fn map_remove(call: &mut Invocation<'_, '_>) -> Answer {
    let key = call.agent.env.export(&call.args[1]);
    let removed = if let Collection::Map(map) = first_mut(call)? { map.remove(&key) } else { None };
    release(call, removed.as_ref().and(Some(&key)));
    release(call, removed.as_ref());
    give_stored(call, 2, removed)
}

/// A solution for each key, or for each value.
fn map_column(call: &mut Invocation<'_, '_>, column: usize) -> Answer {
    let terms: Vec<Term> =
        first(call)?.items().iter().filter_map(|pair| pair.args().get(column).cloned()).collect();
    let terms = imported(call, &terms)?;
    call.each(call.args[1].clone(), terms)
}

pub(super) fn map_key(call: &mut Invocation<'_, '_>) -> Answer {
    map_column(call, 0)
}

pub(super) fn map_value(call: &mut Invocation<'_, '_>) -> Answer {
    map_column(call, 1)
}

pub(super) fn queue_head(call: &mut Invocation<'_, '_>) -> Answer {
    let head = match &*first(call)? {
        Collection::Queue(queue) | Collection::PriorityQueue(queue) => queue.front().cloned(),
        _ => None,
    };
    give_stored(call, 1, head)
}

pub(super) fn queue_remove(call: &mut Invocation<'_, '_>) -> Answer {
    let head = match first_mut(call)? {
        Collection::Queue(queue) | Collection::PriorityQueue(queue) => queue.pop_front(),
        _ => None,
    };
    release(call, head.as_ref());
    give_stored(call, 1, head)
}
