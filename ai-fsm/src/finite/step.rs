//! The general interpreter: selecting transitions, and leaving and entering states.
//!
//! An agent's configuration is its list of active leaves, one for each parallel region. The leaves
//! are in order of declaration, so those inside any one state are consecutive.

use rand::Rng;

use super::agent::Timers;
use super::{
    Agent, Change, Event, Handler, Leaves, MAX_DEPTH, Machine, Raise, Rule, Target, Verdict,
};
use crate::draw::Draw;
use crate::name::{ByName, failed_guard};
use crate::time::Timer;
use crate::{Blackboard, HasBlackboard, Name};

/// One call of the machine on one agent.
pub(super) struct Step<
    'm,
    'a,
    S: Name,
    E: Name,
    G: Name,
    B: Blackboard,
    H: Handler<S, E, G, B>,
    R: ?Sized,
> {
    pub machine: &'m Machine<S, E, G, B>,
    pub agent: &'a mut Agent<S>,
    pub handler: &'a mut H,
    pub rng: &'a mut R,
    pub events: &'a mut Raise<H::Event>,
    pub last: Option<Taken<'m, S, E, G, B>>,
}

/// A [`Change`] that borrows its transition. It is passed in registers, and the large `Change` is
/// only built at the last moment, where the compiler can drop it if the caller does.
pub(super) struct Taken<'a, S, E, G: Name, B> {
    pub from: S,
    pub to: S,
    pub rule: &'a Rule<S, E, G, B>,
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Taken<'_, S, E, G, B> {
    #[inline(always)]
    pub fn change(&self) -> Change<S, E, G, B> {
        Change { from: self.from, to: self.to, transition: self.rule.transition }
    }
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Rule<S, E, G, B> {
    /// The first condition other than a guard that disables this rule, for `leaf` in `region`.
    #[inline]
    pub(super) fn blocker(
        &self,
        agent: &Agent<S>,
        region: usize,
        leaf: S,
        blackboard: &B,
    ) -> Option<Verdict<G>> {
        if self.deadline > Timer::ZERO {
            let elapsed = agent.elapsed(region, (self.owner != leaf).then_some(self.depth));
            if elapsed < self.deadline {
                return Some(Verdict::Early(
                    Timer::new(self.transition.after).minus(elapsed).seconds(),
                ));
            }
        }
        match self.transition.target {
            Target::Pop if agent.stack().count() == 0 => return Some(Verdict::StackEmpty),
            Target::Push(_) if agent.stack().count() == MAX_DEPTH => {
                return Some(Verdict::StackFull);
            }
            _ => {}
        }
        if B::FIELDS.is_empty() {
            return None;
        }
        let mut comparisons = self.transition.comparisons.iter();
        comparisons
            .position(|(comparison, expected)| comparison.holds(blackboard) != expected)
            .map(Verdict::Comparison)
    }

    /// Whether this rule is enabled. Guards come last, because the game's code may be expensive.
    #[inline]
    pub(super) fn is_enabled<H: Handler<S, E, G, B> + HasBlackboard<B>>(
        &self,
        agent: &Agent<S>,
        region: usize,
        leaf: S,
        event: Option<&H::Event>,
        handler: &mut H,
    ) -> bool {
        self.blocker(agent, region, leaf, handler.blackboard()).is_none()
            && failed_guard(self.transition.when, self.transition.unless, |guard| {
                handler.check(guard, event)
            })
            .is_none()
    }
}

impl<S: Name, E: Name, G: Name, B: Blackboard> Machine<S, E, G, B> {
    /// Appends the leaves that become active when `state` is entered. It enters the `targets` where
    /// it can, and otherwise follows history or takes first children. `deep` says whether an ancestor
    /// that is being entered has deep history.
    fn descend(
        &self,
        agent: &Agent<S>,
        state: S,
        targets: &[S],
        deep: bool,
        leaves: &mut Leaves<S>,
    ) {
        let node = self.node(state);
        // Naming a state as the target overrides the history of the states around it.
        let deep = node.deep_history || (deep && !targets.contains(&state));
        let Some(&first_child) = node.children.first() else { return leaves.push(state) };
        if node.parallel {
            for &region in &node.children {
                self.descend(agent, region, targets, deep, leaves);
            }
            return;
        }
        let depth = node.path.len();
        let towards_target =
            targets.iter().find_map(|&target| match self.path(target).get(depth - 1..=depth) {
                Some(&[parent, child]) if parent == state => Some(child),
                _ => None,
            });
        let remembered = || {
            agent
                .last_child(state)
                .filter(|child| (node.history || deep) && node.children.contains(child))
        };
        self.descend(
            agent,
            towards_target.or_else(remembered).unwrap_or(first_child),
            targets,
            deep,
            leaves,
        );
    }

    /// The valid configuration that has as many of the states in `wanted` as possible.
    fn nearest_configuration(&self, agent: &Agent<S>, wanted: &[S]) -> Leaves<S> {
        let initial = [self.states[0].name];
        let (root, targets) = match wanted.iter().find_map(|&state| self.path(state).first()) {
            Some(&root) => (root, wanted),
            None => (self.path(initial[0])[0], &initial[..]),
        };
        let mut leaves = Leaves::new();
        self.descend(agent, root, targets, false, &mut leaves);
        leaves
    }
}

impl<'m, S, E, G, B, H, R> Step<'m, '_, S, E, G, B, H, R>
where
    S: Name,
    E: Name,
    G: Name,
    B: Blackboard,
    H: Handler<S, E, G, B> + HasBlackboard<B>,
    R: Rng + ?Sized,
{
    #[inline]
    pub fn finish(mut self) -> Option<Taken<'m, S, E, G, B>> {
        self.handle_raised();
        self.last
    }

    #[inline]
    pub fn handle_raised(&mut self) {
        while let Some(event) = self.events.next() {
            self.dispatch(Some(&event));
        }
    }

    #[inline]
    pub fn update(&mut self, dt: f32) {
        if self.machine.has_regions {
            for (_, state) in self.machine.active_states(&self.agent.leaves()) {
                self.handler.update(state, dt, self.events);
            }
        } else {
            for &state in self.machine.path(self.agent.state()) {
                self.handler.update(state, dt, self.events);
            }
        }
    }

    /// Offers an event, or a tick, to the active states.
    #[inline(always)]
    pub fn dispatch(&mut self, event: Option<&H::Event>) {
        if self.machine.has_regions {
            return self.dispatch_to_regions(event);
        }
        let leaf = self.agent.state();
        if let Some(rule) = self.select(0, leaf, 0, event) {
            self.take(rule, leaf, event);
        }
    }

    #[inline(never)]
    fn dispatch_to_regions(&mut self, event: Option<&H::Event>) {
        let machine = self.machine;
        let leaves = self.agent.leaves();
        let mut last_source = None;
        // One bit for each of `leaves` that a transition has left. Its replacement must not
        // receive the same event.
        let mut exited = 0u64;
        for (index, &leaf) in leaves.iter().enumerate() {
            let region = self.agent.states().position(|state| state == leaf);
            let Some(region) = region.filter(|_| exited >> index & 1 == 0) else { continue };
            // An ancestor of several regions is tried once, after its last region, and only if
            // none of its regions has taken a transition.
            let shared_with =
                |other: Option<S>| other.map_or(0, |other| machine.common_depth(leaf, other));
            let min_depth =
                shared_with(leaves.get(index + 1).copied()).max(shared_with(last_source));
            let Some(rule) = self.select(region, leaf, min_depth, event) else { continue };
            last_source = Some(leaf);
            if let Some(outermost) = self.take(rule, leaf, event) {
                for (index, &other) in leaves.iter().enumerate() {
                    exited |= u64::from(machine.path(other).contains(&outermost)) << index;
                }
            }
        }
    }

    /// The rule to take for `leaf`, among those of the states at `min_depth` or deeper.
    #[inline(always)]
    fn select(
        &mut self,
        region: usize,
        leaf: S,
        min_depth: usize,
        event: Option<&H::Event>,
    ) -> Option<&'m Rule<S, E, G, B>> {
        let mut draw = Draw::<&Rule<S, E, G, B>>::new();
        for rule in self.machine.rules(leaf, event.map(Event::kind)) {
            let weight = rule.transition.weight;
            let is_outside_draw =
                draw.drawn.is_some_and(|drawn| drawn.owner != rule.owner || weight.is_none());
            if rule.depth < min_depth
                || is_outside_draw
                || !rule.is_enabled(self.agent, region, leaf, event, self.handler)
            {
                continue;
            }
            let Some(weight) = weight else { return Some(rule) };
            draw.offer(rule, weight, self.rng);
        }
        draw.drawn
    }

    /// Takes a transition of the leaf `from`, and returns the outermost state that it left.
    #[inline]
    fn take(&mut self, rule: &'m Rule<S, E, G, B>, from: S, event: Option<&H::Event>) -> Option<S> {
        let machine = self.machine;
        let target = match rule.transition.target {
            Target::To(target) => Some(target),
            Target::Push(target) => {
                self.agent.memory_mut().stack.push(ByName(from));
                Some(target)
            }
            Target::Pop => self.agent.memory_mut().stack.pop().map(|ByName(state)| {
                if machine.path(state).is_empty() { machine.states[0].name } else { state }
            }),
            Target::Stay => None,
        };
        let moved = target.map(|target| {
            if machine.has_regions {
                self.move_regions(target, event)
            } else {
                self.move_leaf(target, event)
            }
        });
        let to = moved.map_or(from, |(_, to)| to);
        let taken = self.last.insert(Taken { from, to, rule });
        self.handler.changed(&taken.change(), event);
        moved.map(|(outermost, _)| outermost)
    }

    /// [`move_regions`](Self::move_regions) for a machine that has only one active leaf.
    #[inline]
    fn move_leaf(&mut self, target: S, event: Option<&H::Event>) -> (S, S) {
        let machine = self.machine;
        let left = machine.path(self.agent.state());
        // A leaf contains no other state, so at least the leaf is left.
        let kept = machine.kept_depth(self.agent.state(), target);
        for &state in left[kept..].iter().rev() {
            self.exit(state);
        }
        let mut to = target;
        if !machine.node(target).is_leaf {
            let mut leaves = Leaves::new();
            machine.descend(self.agent, target, &[], false, &mut leaves);
            to = leaves[0];
        }
        self.agent.move_to(to, kept);
        for &state in &machine.path(to)[kept..] {
            self.handler.enter(state, event, self.events);
        }
        (left[kept], to)
    }

    /// Leaves the states that cannot be active together with `target`, and enters `target`. Returns
    /// the outermost state that was left, and the first new leaf inside `target`.
    #[inline(never)]
    fn move_regions(&mut self, target: S, event: Option<&H::Event>) -> (S, S) {
        let machine = self.machine;
        let old = self.agent.leaves();
        let nearest = (0..old.len())
            .max_by_key(|&index| machine.common_depth(old[index], target))
            .unwrap_or(0);
        let kept = machine.kept_depth(old[nearest], target);
        let outermost = machine.path(old[nearest])[kept];
        let is_left = |leaf: &S| machine.path(*leaf).get(kept) == Some(&outermost);
        let left = old.iter().position(is_left).unwrap_or(nearest)
            ..1 + old.iter().rposition(is_left).unwrap_or(nearest);
        for (depth, state) in machine.active_states(&old[left.clone()]).rev() {
            if depth >= kept {
                self.exit(state);
            }
        }
        let mut new = Leaves::new();
        machine.descend(self.agent, machine.path(target)[kept], &[target], false, &mut new);
        let mut timers = self.agent.timers(nearest);
        timers.restart(kept);
        self.agent.replace_regions(left, &new, timers);
        for (depth, state) in machine.active_states(&new) {
            if depth >= kept {
                self.handler.enter(state, event, self.events);
            }
        }
        let inside_target = new.iter().find(|&&leaf| machine.path(leaf).contains(&target));
        (outermost, *inside_target.unwrap_or(&target))
    }

    #[inline]
    fn exit(&mut self, state: S) {
        self.handler.exit(state, self.events);
        if let [.., parent, _] = *self.machine.path(state)
            && self.machine.node(parent).records_child
        {
            self.agent.record_history(parent, state);
        }
    }

    pub fn enter_initial(&mut self) {
        let leaves = self.machine.nearest_configuration(self.agent, &[]);
        self.set_leaves(&leaves);
        for (_, state) in self.machine.active_states(&leaves) {
            self.handler.enter(state, None, self.events);
        }
    }

    /// Replaces all regions, with timers at zero.
    fn set_leaves(&mut self, leaves: &[S]) {
        match (leaves, self.agent.states().count()) {
            (&[leaf], 1) => self.agent.move_to(leaf, 0),
            (_, regions) => self.agent.replace_regions(0..regions, leaves, Timers::default()),
        }
    }

    /// Repairs an agent whose configuration is not valid in this machine, after a reload or a load.
    #[inline]
    pub fn repair_if_needed(&mut self) {
        let machine = self.machine;
        let is_valid = if machine.has_regions {
            let leaves = self.agent.leaves();
            machine.nearest_configuration(self.agent, &leaves) == leaves
        } else {
            machine.node(self.agent.state()).is_leaf && !self.agent.has_regions()
        };
        if !is_valid {
            self.repair(machine);
        }
    }

    /// Moves the agent to the nearest valid configuration. `old` gives the parents that its states
    /// had. A state stays active if it and all its ancestors are the same before and after.
    #[cold]
    pub fn repair(&mut self, old: &Machine<S, E, G, B>) {
        let machine = self.machine;
        let previous = self.agent.clone();
        let before = previous.leaves();
        let after = machine.nearest_configuration(&previous, &before);
        let stays = |state: S| {
            old.path(state) == machine.path(state)
                && before.iter().any(|&leaf| old.path(leaf).contains(&state))
                && after.iter().any(|&leaf| machine.path(leaf).contains(&state))
        };
        for &unknown in before.iter().rev().filter(|&&leaf| old.path(leaf).is_empty()) {
            self.handler.exit(unknown, self.events);
        }
        for (_, state) in old.active_states(&before).rev().filter(|&(_, state)| !stays(state)) {
            self.handler.exit(state, self.events);
        }
        self.set_leaves(&after);
        for (region, &leaf) in after.iter().enumerate() {
            let mut timers = Timers::default();
            for (depth, &state) in
                machine.path(leaf).iter().enumerate().filter(|&(_, &state)| stays(state))
            {
                let source =
                    before.iter().position(|&leaf| old.path(leaf).contains(&state)).unwrap_or(0);
                timers.parents[depth] =
                    previous.elapsed(source, (before[source] != state).then_some(depth));
                if state == leaf {
                    timers.leaf = timers.parents[depth];
                }
            }
            self.agent.set_region(region, leaf, timers);
        }
        for (_, state) in machine.active_states(&after).filter(|&(_, state)| !stays(state)) {
            self.handler.enter(state, None, self.events);
        }
    }
}
