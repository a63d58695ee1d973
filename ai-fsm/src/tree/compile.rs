//! Validating a list of nodes, and precomputing what a tick needs to know about each.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::agent::{ActionLeaf, Layout, Register};
use super::{Duration, Kind, Label, MAX_DEPTH, MAX_NODES, Score, Slot, Tree, children};
use crate::error::Fault;
use crate::fingerprint::fnv32;
use crate::leaf::{Call, describe};
use crate::name::find;
use crate::{Bindings, Blackboard, Error, Key, Leaf, Type};

impl<A: Leaf, G: Leaf, B: Blackboard> Slot<A, G, B> {
    pub(super) fn new(kind: Kind<A, G, B>, weight: Option<f32>, depth: usize) -> Self {
        // Each node has one form, so that a tree equals the tree that its text reads back as.
        let kind = match kind {
            Kind::DoWith(action, bindings) if bindings == Bindings::NONE => Kind::Do(action),
            Kind::CheckWith(guard, bindings) if bindings == Bindings::NONE => Kind::Check(guard),
            Kind::WaitFor(Duration::Fixed(seconds)) => Kind::Wait(seconds),
            Kind::TimeoutAfter(Duration::Fixed(seconds)) => Kind::Timeout(seconds),
            Kind::CooldownFor(Duration::Fixed(seconds), None) => Kind::Cooldown(seconds),
            kind => kind,
        };
        Self { kind, weight, depth, parent: 0, end: 0, register: 0, is_condition: false }
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> Tree<A, G, B> {
    /// Compiles nodes that are listed in pre-order.
    pub(super) fn compile(mut slots: Vec<Slot<A, G, B>>) -> Result<Self, Fault> {
        for (at, slot) in slots.iter().enumerate() {
            let item = slot.kind.subject().unwrap_or(slot.kind.keyword());
            Error::check_limit(item, "nodes", at + 1, MAX_NODES)
                .and(Error::check_limit(item, "nested nodes", slot.depth + 1, MAX_DEPTH))
                .and(Error::check_weight(item, slot.weight.unwrap_or(0.0)))
                .map_err(|error| error.at(at))?;
        }
        link(&mut slots);
        for at in 0..slots.len() {
            check_children(&slots, at)
                .and(check_arguments(slots[at].kind))
                .map_err(|error| error.at(at))?;
        }
        let persistent = assign_persistent_registers(&mut slots)?;
        let mut layout = Layout {
            outline: outline(&slots),
            nodes: slots.len(),
            register_count: assign_shared_registers(&mut slots, 0, persistent).into(),
            registers: Vec::new(),
            actions: Some(Vec::new()),
        };
        let mut cooldowns = Vec::new();
        let mut leaves = BTreeMap::<u64, Vec<u16>>::new();
        for (node, slot) in (0..).zip(&slots) {
            if slot.kind.has_register() {
                let owner = (!slot.kind.is_persistent()).then_some(node);
                layout.registers.push(Register { index: slot.register, owner });
            }
            if slot.kind.is_cooldown() {
                cooldowns.push(slot.register);
            }
            if let (Some((action, bindings)), Some(actions)) =
                (slot.kind.action(), &mut layout.actions)
            {
                let identity = bindings.identity(action);
                let same = leaves.entry(identity).or_default();
                let occurrence = same.len() as u16;
                same.push(node);
                actions.push(ActionLeaf {
                    node,
                    call: Call::new(action, bindings),
                    identity,
                    occurrence,
                });
            }
        }
        cooldowns.sort_unstable();
        cooldowns.dedup();
        Ok(Self {
            slots,
            cooldowns,
            leaves,
            layout: Arc::new(layout),
            #[cfg(feature = "ron")]
            source: None,
        })
    }
}

/// Fills in each node's `end`, `parent` and `is_condition`, from the leaves upwards.
fn link<A, G, B>(slots: &mut [Slot<A, G, B>]) {
    let mut endings = vec![Endings::NEITHER; slots.len()];
    for at in (0..slots.len()).rev() {
        let mut next = at + 1;
        let mut below = Vec::new();
        while slots.get(next).is_some_and(|slot| slot.depth > slots[at].depth) {
            slots[next].parent = at as u16;
            below.push(endings[next]);
            next = slots[next].end.into();
        }
        endings[at] = Endings::of(&slots[at].kind, &below);
        slots[at].end = next as u16;
        slots[at].is_condition = endings[at].success;
    }
}

fn check_children<A: Leaf, G: Leaf, B: Blackboard>(
    slots: &[Slot<A, G, B>],
    at: usize,
) -> Result<(), Error> {
    use Kind::*;
    let kind = slots[at].kind;
    let item = kind.keyword();
    let count = children(slots, at).count();
    let most = match kind {
        Do(_) | DoWith(..) | Check(_) | CheckWith(..) | Compare(_) => 0,
        Set(..) | Add(..) | Wait(_) | WaitFor(_) | ResetCooldown(_) => 0,
        _ if kind.is_composite() => MAX_NODES,
        _ => 1,
    };
    Error::check_limit(item, "children", count, most)?;
    if most > 0 && count == 0 {
        return Err(Error::Empty { item, what: "child" });
    }
    let is_option =
        at > 0 && matches!(slots[usize::from(slots[at].parent)].kind, UtilitySelector(_));
    if is_option != matches!(kind, Score(_)) {
        let rule = "every child of a `UtilitySelector` is a `Score`, and no other node is";
        return Err(Error::Misplaced { item, rule });
    }
    let root_weight = slots[at].weight.filter(|_| at == 0);
    let child_weight = children(slots, at).find_map(|child| slots[child].weight);
    if let Some(weight) = root_weight.or(child_weight.filter(|_| kind != Random)) {
        return Error::check(false, item, "weight", weight, "given only to a child of `Random`");
    }
    match kind {
        Random if children(slots, at).any(|child| slots[child].weight.is_none()) => {
            Err(Error::Empty { item: "each child of Random", what: "weight" })
        }
        Parallel(needed) => {
            let is_valid = (1..=count).contains(&needed.into());
            Error::check(
                is_valid,
                item,
                "count",
                needed.into(),
                "from 1 to the number of its children",
            )
        }
        _ => Ok(()),
    }
}

fn check_arguments<A: Leaf, G: Leaf, B: Blackboard>(kind: Kind<A, G, B>) -> Result<(), Error> {
    use Kind::*;
    let item = kind.keyword();
    match kind {
        Do(action) => Bindings::<B>::NONE.check(action),
        Check(guard) => Bindings::<B>::NONE.check(guard),
        DoWith(action, bindings) => bindings.check(action),
        CheckWith(guard, bindings) => bindings.check(guard),
        Set(key, value) => value.typed(key.ty()).map(drop),
        Add(key, value) => key.check(Type::Float).and(value.typed(key.ty()).map(drop)),
        Wait(seconds) | Timeout(seconds) | Cooldown(seconds) => {
            Error::check_non_negative(item, "time", seconds)
        }
        WaitFor(time) | TimeoutAfter(time) | CooldownFor(time, _) => check_duration(item, time),
        Repeat(count) | Retry(count) => {
            Error::check(count > 0, item, "count", count.into(), "1 or more")
        }
        UtilitySelector(margin) => Error::check_non_negative(item, "margin", margin),
        Score(score) => check_score(score),
        _ => Ok(()),
    }
}

fn check_duration<B: Blackboard>(item: &'static str, time: Duration<B>) -> Result<(), Error> {
    match time {
        Duration::Fixed(seconds) => Error::check_non_negative(item, "time", seconds),
        Duration::Between(min, max) => Error::check_non_negative(item, "time", min)
            .and(Error::check_non_negative(item, "time", max)),
        Duration::Key(key) => key.check(Type::Float),
    }
}

fn check_score<B: Blackboard>(score: Score<B>) -> Result<(), Error> {
    let check_key = |key: Key<B>| {
        key.check(Type::Float).or_else(|error| key.check(Type::Bool).map_err(|_| error))
    };
    let weight = match score {
        Score::Fixed(score) => score,
        Score::Key(key, weight) => check_key(key).map(|()| weight)?,
        Score::Reading(reading, weight) => {
            check_key(reading.input)?;
            reading.check_as(reading.input.name())?;
            weight
        }
    };
    Error::check(weight.is_finite(), "Score", "weight", weight, "finite")
}

/// Gives a register of its own to each node whose state outlives its run, and returns their number.
/// Cooldowns with the same label get the same register.
fn assign_persistent_registers<A: Leaf, G: Leaf, B: Blackboard>(
    slots: &mut [Slot<A, G, B>],
) -> Result<u16, Fault> {
    let mut count = 0;
    let mut labelled: Vec<(Label, u16)> = Vec::new();
    let register_of = |labelled: &[(Label, u16)], label: Label| {
        find(labelled.iter().map(|entry| entry.0.as_str()), label.as_str())
            .map(|index| labelled[index].1)
    };
    for slot in slots.iter_mut().filter(|slot| slot.kind.is_persistent()) {
        if let Kind::CooldownFor(_, Some(label)) = slot.kind {
            if let Some(register) = register_of(&labelled, label) {
                slot.register = register;
                continue;
            }
            labelled.push((label, count));
        }
        slot.register = count;
        count += 1;
    }
    for (at, slot) in slots.iter_mut().enumerate() {
        if let Kind::ResetCooldown(label) = slot.kind {
            let known = labelled.iter().map(|entry| entry.0.as_str());
            slot.register = register_of(&labelled, label)
                .ok_or_else(|| Error::unknown(label.as_str(), known).at(at))?;
        }
    }
    Ok(count)
}

/// Assigns the other registers in the subtree at `at`, from `first` on, and returns the first one
/// that is still free. Nodes that never run at the same time share one, which keeps agents small.
fn assign_shared_registers<A: Leaf, G: Leaf, B: Blackboard>(
    slots: &mut [Slot<A, G, B>],
    at: usize,
    mut first: u16,
) -> u16 {
    use Kind::{Random, ResumingSequence, Selector, Sequence};
    let kind = slots[at].kind;
    if kind.has_register() && !kind.is_persistent() {
        slots[at].register = first;
        first += 1;
    }
    // A reactive node ticks one child while another is still running, so its children cannot share.
    let is_exclusive = matches!(kind, Sequence | ResumingSequence | Selector | Random);
    let mut free = first;
    for child in Vec::from_iter(children(slots, at)) {
        free = free.max(assign_shared_registers(
            slots,
            child,
            if is_exclusive { first } else { free },
        ));
    }
    free
}

/// The results that a node can reach by checks alone, with no action and no wait.
#[derive(Clone, Copy)]
struct Endings {
    success: bool,
    failure: bool,
}

impl Endings {
    const NEITHER: Self = Self { success: false, failure: false };

    fn of<A, G, B>(kind: &Kind<A, G, B>, children: &[Self]) -> Self {
        use Kind::*;
        let child = children.first().copied().unwrap_or(Self::NEITHER);
        let all_succeed = children.iter().all(|child| child.success);
        let all_fail = children.iter().all(|child| child.failure);
        let (success, failure) = match *kind {
            Do(_) | DoWith(..) | Set(..) | Add(..) | ResetCooldown(_) => (false, false),
            Wait(_) | WaitFor(_) | Forever => (false, false),
            Check(_) | CheckWith(..) | Compare(_) => (true, true),
            Sequence | ReactiveSequence | ResumingSequence => {
                // A child can only fail the sequence if the children before it can succeed.
                let decisive = children.iter().find(|child| child.failure || !child.success);
                (all_succeed, decisive.is_some_and(|child| child.failure))
            }
            Selector | ReactiveSelector => {
                let decisive = children.iter().find(|child| child.success || !child.failure);
                (decisive.is_some_and(|child| child.success), all_fail)
            }
            Parallel(_) | Random | UtilitySelector(_) => (all_succeed, all_fail),
            Invert => (child.failure, child.success),
            Succeed => (child.success && child.failure, false),
            Fail => (false, child.success && child.failure),
            Repeat(count) => (child.success && count == 1, child.failure),
            Retry(count) => (child.success, child.failure && count == 1),
            UntilSuccess => (child.success, false),
            UntilFailure => (child.failure, false),
            Timeout(_) | TimeoutAfter(_) | Score(_) | Subtree(_) => (child.success, child.failure),
            Cooldown(_) | CooldownFor(..) => (false, child.failure),
        };
        Self { success, failure }
    }
}

/// A hash of the tree's shape and names. Numbers are left out, so that agents continue when only
/// numbers are edited. Saves hold the hash, so it must not change for a tree that is already valid.
fn outline<A: Leaf, G: Leaf, B: Blackboard>(slots: &[Slot<A, G, B>]) -> u32 {
    let mut bytes = Vec::new();
    for slot in slots {
        bytes.extend(slot.kind.keyword().bytes());
        bytes.extend(slot.kind.subject().unwrap_or_default().bytes());
        if let Some((action, bindings)) = slot.kind.action()
            && describe(action).0.fields.iter().any(|field| !field.ty.is_number())
        {
            bytes.extend(bindings.identity(action).to_le_bytes());
        }
        match slot.kind {
            // These count down, whereas the fixed forms count up.
            Kind::WaitFor(_) | Kind::TimeoutAfter(_) => bytes.push(b'~'),
            Kind::CooldownFor(_, Some(label)) => bytes.extend(label.as_str().bytes()),
            _ => {}
        }
        bytes.push(slot.depth as u8);
    }
    fnv32(&bytes)
}
