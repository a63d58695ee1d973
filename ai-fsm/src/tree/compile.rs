//! Checking a list of nodes, and working out what a tick needs to know of each.

use super::agent::Shape;
use super::{Kind, MAX_DEPTH, MAX_NODES, Slot, Tree, children};
use crate::{Error, Name};

impl<A: Name, G: Name> Slot<A, G> {
    pub(super) fn new(kind: Kind<A, G>, weight: Option<f32>, depth: usize) -> Self {
        Self { kind, weight, depth, end: 0, number: 0, is_condition: false }
    }
}

impl<A: Name, G: Name> Tree<A, G> {
    /// `slots` has parents before children. An error comes with the position of the node at fault.
    pub(super) fn compile(mut slots: Vec<Slot<A, G>>) -> Result<Self, (Error, usize)> {
        let (mut numbers, mut cooldowns) = (0, Vec::new());
        for (at, slot) in slots.iter_mut().enumerate() {
            let item = slot.kind.subject().unwrap_or(slot.kind.keyword());
            Error::check_limit(item, "nodes", at + 1, MAX_NODES)
                .and(Error::check_limit(item, "nested nodes", slot.depth + 1, MAX_DEPTH))
                .and(Error::check_weight(item, slot.weight.unwrap_or(0.0)))
                .map_err(|error| (error, at))?;
            slot.number = numbers;
            cooldowns.extend(matches!(slot.kind, Kind::Cooldown(_)).then_some(numbers));
            numbers += u16::from(slot.kind.has_number());
        }
        let mut by_checks = vec![[false; 2]; slots.len()];
        for at in (0..slots.len()).rev() {
            let under = slots[at + 1..].iter().take_while(|slot| slot.depth > slots[at].depth);
            slots[at].end = (at + 1 + under.count()) as u16;
            let below: Vec<[bool; 2]> = children(&slots, at).map(|c| by_checks[c]).collect();
            by_checks[at] = ends_by_checks(slots[at].kind, &below);
            slots[at].is_condition = by_checks[at][0];
        }
        (0..slots.len()).try_for_each(|at| check(&slots, at).map_err(|error| (error, at)))?;
        let shape = Shape { hash: hash(&slots), nodes: slots.len() as u16, numbers };
        Ok(Self { slots, cooldowns, shape })
    }
}

fn check<A: Name, G: Name>(slots: &[Slot<A, G>], at: usize) -> Result<(), Error> {
    use Kind::*;
    let (kind, count) = (slots[at].kind, children(slots, at).count());
    let item = kind.keyword();
    let most = match kind {
        Do(_) | Check(_) | Wait(_) => 0,
        Sequence | Selector | ReactiveSequence | ReactiveSelector | Parallel(_) | Random => {
            MAX_NODES
        }
        _ => 1,
    };
    Error::check_limit(item, "children", count, most)?;
    if most > 0 && count == 0 {
        return Err(Error::Empty { item, what: "child" });
    }
    let stray = slots[at].weight.filter(|_| at == 0);
    let below = children(slots, at).find_map(|child| slots[child].weight);
    if let Some(weight) = stray.or(below.filter(|_| kind != Random)) {
        return Error::check(false, item, "weight", weight, "given only to a child of `Random`");
    }
    match kind {
        Random if children(slots, at).any(|child| slots[child].weight.is_none()) => {
            Err(Error::Empty { item: "each child of Random", what: "weight" })
        }
        Wait(seconds) | Timeout(seconds) | Cooldown(seconds) => {
            Error::check_amount(item, "time", seconds)
        }
        Repeat(n) | Retry(n) => Error::check(n > 0, item, "count", n.into(), "1 or more"),
        Parallel(n) => {
            let fine = (1..=count).contains(&n.into());
            Error::check(fine, item, "count", n.into(), "from 1 to the number of its children")
        }
        _ => Ok(()),
    }
}

/// Whether a node can succeed, and whether it can fail, with no action and no wait, given the same
/// of its children.
fn ends_by_checks<A, G>(kind: Kind<A, G>, below: &[[bool; 2]]) -> [bool; 2] {
    let [succeeds, fails] = below.first().copied().unwrap_or_default();
    // Whether some child can end the other way, once those before it have ended `way`.
    let breaks =
        |way: usize| below.iter().find(|c| c[1 - way] || !c[way]).is_some_and(|c| c[1 - way]);
    let count = |way: usize| below.iter().filter(|child| child[way]).count();
    match kind {
        Kind::Do(_) | Kind::Wait(_) | Kind::Forever => [false, false],
        Kind::Check(_) => [true, true],
        Kind::Sequence | Kind::ReactiveSequence => [count(0) == below.len(), breaks(0)],
        Kind::Selector | Kind::ReactiveSelector => [breaks(1), count(1) == below.len()],
        Kind::Parallel(_) | Kind::Random => [count(0) == below.len(), count(1) == below.len()],
        Kind::Invert => [fails, succeeds],
        Kind::Succeed => [succeeds && fails, false],
        Kind::Fail => [false, succeeds && fails],
        Kind::Repeat(n) => [succeeds && n == 1, fails],
        Kind::Retry(n) => [succeeds, fails && n == 1],
        Kind::UntilSuccess => [succeeds, false],
        Kind::UntilFailure => [fails, false],
        Kind::Timeout(_) => [succeeds, fails],
        Kind::Cooldown(_) => [false, fails],
    }
}

/// FNV-1a over the tree's outline and names. Times, counts and weights are left out, so that agents
/// carry on when only those are edited.
fn hash<A: Name, G: Name>(slots: &[Slot<A, G>]) -> u32 {
    let bytes = slots.iter().flat_map(|slot| {
        let words = slot.kind.keyword().bytes().chain(slot.kind.subject().unwrap_or("").bytes());
        words.chain([slot.depth as u8])
    });
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
