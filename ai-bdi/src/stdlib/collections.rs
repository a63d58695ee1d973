//! `.set.*`, `.map.*` and `.queue.*`: mutable collections.
//!
//! A collection is stored in its agent, and scripts refer to it by a handle term. As in Jason,
//! actions change it in place, and backtracking does not undo the change. Items are exported from
//! the bindings when they are stored, and imported with new variables when they are read. Their
//! size counts towards `Settings::memory`.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::invocation::{FormulaResult, Invocation, holds};
use crate::Term;
use crate::agent::Agent;
use crate::collections::Collection;
use crate::error::{Fallible, Fault};
use crate::term::{CollectionKind, Op};

/// The memory charged for an empty collection, in term nodes.
const COLLECTION_OVERHEAD: u64 = 8;
/// The memory charged for each item in addition to its own size, in term nodes.
const ITEM_OVERHEAD: u64 = 3;

/// Returns the collection that a handle refers to, or the read-only copy that another agent sent.
pub(super) fn read<'c>(agent: &'c Agent<'_>, term: &Term) -> Option<Cow<'c, Collection>> {
    if let Op::Contents(kind) = term.op() {
        agent.env.spend(term.size());
        return Some(Cow::Owned(Collection::from_contents(kind, &term.args()[0])));
    }
    agent.mind.extras.as_ref()?.collections.get(term).map(Cow::Borrowed)
}

/// Returns the kind of collection in the action's name, such as `set` in `.set.add`.
fn expected_kind(call: &Invocation<'_, '_>) -> CollectionKind {
    call.call.name().split('.').nth(1).and_then(CollectionKind::of).unwrap_or(CollectionKind::Set)
}

/// Returns the collection in the first argument, which must be of the action's kind.
fn target<'c>(call: &'c Invocation<'_, '_>) -> Fallible<Cow<'c, Collection>> {
    let expected = expected_kind(call);
    let is_expected = |kind| {
        kind == expected
            || (kind, expected) == (CollectionKind::PriorityQueue, CollectionKind::Queue)
    };
    let collection = read(call.agent, &call.args[0]).filter(|found| is_expected(found.kind()));
    collection.ok_or_else(|| call.wrong_argument(&format!("a {}", expected.name()), 0))
}

/// Charges `nodes` term nodes to the work and memory limits.
fn reserve(call: &mut Invocation<'_, '_>, nodes: u64) -> Fallible<()> {
    call.spend(nodes)?;
    let limit = call.agent.shared.settings.memory;
    let collections = &mut call.agent.mind.extras_mut().collections;
    if collections.size.saturating_add(nodes) > limit.into() {
        return Err(Fault::limit(limit, "parts of terms in an agent's sets, maps and queues"));
    }
    collections.size += nodes;
    Ok(())
}

/// Stores a new collection in the agent, and returns its handle.
fn store(call: &mut Invocation<'_, '_>, collection: Collection) -> Fallible<Term> {
    reserve(call, COLLECTION_OVERHEAD + collection.size())?;
    Ok(call.agent.mind.extras_mut().collections.add(collection))
}

/// Like [`target`], but mutable. An unbound variable is first bound to a new set or map.
fn target_mut<'c>(call: &'c mut Invocation<'_, '_>) -> Fallible<&'c mut Collection> {
    let kind = expected_kind(call);
    let mut handle = call.args[0].clone();
    if handle.is_var() && kind != CollectionKind::Queue {
        handle = store(call, Collection::new(kind))?;
        call.unify(0, handle.clone());
    } else {
        target(call)?;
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

/// Exports a term for storing in a collection, and reserves its memory.
fn storable(call: &mut Invocation<'_, '_>, term: &Term) -> Fallible<Term> {
    let term = call.agent.env.export(term);
    reserve(call, ITEM_OVERHEAD + term.size())?;
    Ok(term)
}

/// Imports stored items into the current bindings, each with new variables.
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

/// Unifies argument `index` with a stored item. Has no solution if `item` is `None`.
fn unify_stored(call: &mut Invocation<'_, '_>, index: usize, item: Option<Term>) -> FormulaResult {
    let item = item.map(|item| call.agent.env.import(&item));
    holds(item.is_some_and(|item| call.unify(index, item)))
}

/// Releases the memory reserved for an item that has been removed.
fn release(call: &mut Invocation<'_, '_>, item: Option<&Term>) {
    let size = &mut call.agent.mind.extras_mut().collections.size;
    *size = size.saturating_sub(item.map_or(0, |item| ITEM_OVERHEAD + item.size()));
}

/// `.set.create(Set)`, `.map.create(Map)` and `.queue.create(Queue[,priority])`.
pub(super) fn create(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let is_priority = call.args.get(1).is_some_and(|kind| kind.as_text() == Some("priority"));
    let kind = if is_priority { CollectionKind::PriorityQueue } else { expected_kind(call) };
    let handle = store(call, Collection::new(kind))?;
    holds(call.unify(0, handle))
}

pub(super) fn copy(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let copy = target(call)?.into_owned();
    let handle = store(call, copy)?;
    call.unify_result(handle)
}

pub(super) fn clear(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let collection = target_mut(call)?;
    *collection = Collection::new(collection.kind());
    holds(true)
}

pub(super) fn to_list(call: &mut Invocation<'_, '_>) -> FormulaResult {
    target(call)?;
    let items = items_of(call, 0)?;
    call.unify_result(Term::list(items))
}

/// Adds items to a set or a queue. In a priority queue, equal items stay in insertion order.
fn insert(call: &mut Invocation<'_, '_>, items: &[Term]) -> FormulaResult {
    let items: Vec<Term> =
        items.iter().map(|item| storable(call, item)).collect::<Fallible<_>>()?;
    let mut duplicates = Vec::new();
    let mut moved = 0;
    match target_mut(call)? {
        Collection::Set(set) => {
            for item in items {
                if let Some(duplicate) = set.replace(item) {
                    duplicates.push(duplicate);
                }
            }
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
    for duplicate in &duplicates {
        release(call, Some(duplicate));
    }
    // Shifting items is a block copy, which is far cheaper than other work for each item.
    call.spend(moved / 256)?;
    holds(true)
}

pub(super) fn add(call: &mut Invocation<'_, '_>) -> FormulaResult {
    insert(call, &call.args[1..])
}

pub(super) fn add_all(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let items = items_of(call, 1)?;
    insert(call, &items)
}

/// `.member(Item,Collection)`. A ground item is looked up in a set without enumerating the set.
pub(super) fn member(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let item = &call.args[0];
    match read(call.agent, &call.args[1]).as_deref() {
        None | Some(Collection::Map(_)) => {
            return Err(call.wrong_argument("a list, a set or a queue", 1));
        }
        Some(Collection::Set(set)) if item.is_ground() => {
            return holds(call.agent.env.spend(4 + item.size()) && set.contains(item));
        }
        Some(_) => {}
    }
    let items = items_of(call, 1)?;
    call.solutions(item.clone(), items)
}

pub(super) fn set_remove(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let item = call.agent.env.export(&call.args[1]);
    if let Collection::Set(set) = target_mut(call)? {
        let removed = set.take(&item);
        release(call, removed.as_ref());
    }
    holds(true)
}

/// Retains the set's items whose membership in the second argument equals `is_in_second`.
fn set_retain(call: &mut Invocation<'_, '_>, is_in_second: bool) -> FormulaResult {
    let others: BTreeSet<Term> = items_of(call, 1)?.into_iter().collect();
    if let Collection::Set(set) = target_mut(call)? {
        let work = (set.len() + others.len()) as u64;
        set.retain(|item| others.contains(item) == is_in_second);
        call.spend(work)?;
    }
    holds(true)
}

pub(super) fn set_difference(call: &mut Invocation<'_, '_>) -> FormulaResult {
    set_retain(call, false)
}

pub(super) fn set_intersection(call: &mut Invocation<'_, '_>) -> FormulaResult {
    set_retain(call, true)
}

/// `.map.put(Map,Key,Value)`.
pub(super) fn map_put(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let key = storable(call, &call.args[1])?;
    let value = storable(call, &call.args[2])?;
    if let Collection::Map(map) = target_mut(call)?
        && let Some(old) = map.insert(key.clone(), value)
    {
        release(call, Some(&key));
        release(call, Some(&old));
    }
    holds(true)
}

/// `.map.get(Map,Key,Value[,Default])`.
pub(super) fn map_get(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let key = call.agent.env.export(&call.args[1]);
    call.spend(4 + key.size())?;
    let found =
        if let Collection::Map(map) = &*target(call)? { map.get(&key).cloned() } else { None };
    match call.args.get(3) {
        Some(default) if found.is_none() => holds(call.unify(2, default.clone())),
        _ => unify_stored(call, 2, found),
    }
}

/// `.map.remove(Map,Key,Value)`: has no solution if the key is missing.
pub(super) fn map_remove(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let key = call.agent.env.export(&call.args[1]);
    let removed =
        if let Collection::Map(map) = target_mut(call)? { map.remove(&key) } else { None };
    release(call, removed.as_ref().and(Some(&key)));
    release(call, removed.as_ref());
    unify_stored(call, 2, removed)
}

/// Returns one solution for each key (column 0) or each value (column 1).
fn map_column(call: &mut Invocation<'_, '_>, column: usize) -> FormulaResult {
    let terms: Vec<Term> =
        target(call)?.items().iter().filter_map(|pair| pair.args().get(column).cloned()).collect();
    let terms = imported(call, &terms)?;
    call.solutions(call.args[1].clone(), terms)
}

pub(super) fn map_key(call: &mut Invocation<'_, '_>) -> FormulaResult {
    map_column(call, 0)
}

pub(super) fn map_value(call: &mut Invocation<'_, '_>) -> FormulaResult {
    map_column(call, 1)
}

pub(super) fn queue_head(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let head = match &*target(call)? {
        Collection::Queue(queue) | Collection::PriorityQueue(queue) => queue.front().cloned(),
        _ => None,
    };
    unify_stored(call, 1, head)
}

pub(super) fn queue_remove(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let head = match target_mut(call)? {
        Collection::Queue(queue) | Collection::PriorityQueue(queue) => queue.pop_front(),
        _ => None,
    };
    release(call, head.as_ref());
    unify_stored(call, 1, head)
}
