//! Moving an agent to a tree that replaces its own.

use super::agent::Mark;
use super::{Agent, Handler, Kind, Tree, children};
use crate::Name;

impl<A: Name, G: Name> Tree<A, G> {
    /// Moves an agent over from the `old` tree that this one replaces.
    ///
    /// If only times, counts or weights differ, it keeps everything. Otherwise timers and counters
    /// begin again, and each running action goes on at the leaf of the same name: the second of that
    /// name, say, if it was the second. One that has no such leaf is halted, and with none left the
    /// agent begins at the root.
    pub fn adopt(&self, old: &Self, agent: &mut Agent, handler: &mut impl Handler<A, G>) {
        if agent.shape == self.shape {
            return;
        }
        let before = std::mem::replace(agent, self.start());
        if before.shape != old.shape {
            return;
        }
        for (at, slot) in old.slots.iter().enumerate() {
            if let (Kind::Do(action), Mark::Running) = (slot.kind, before.parts().0[at]) {
                let nth = old.leaves(action).take_while(|&leaf| leaf < at).count();
                let leaf = self.leaves(action).take(nth + 1).last();
                if !leaf.is_some_and(|leaf| self.resume(agent.parts_mut().0, leaf)) {
                    handler.halt(action);
                }
            }
        }
    }

    fn leaves(&self, action: A) -> impl Iterator<Item = usize> + '_ {
        (0..self.slots.len()).filter(move |&at| self.slots[at].kind == Kind::Do(action))
    }

    /// Marks a leaf and those above it as running, unless it cannot run beside what is marked.
    fn resume(&self, marks: &mut [Mark], leaf: usize) -> bool {
        let holds_leaf = |at: usize| (at..self.slots[at].end.into()).contains(&leaf);
        let path = || (0..=leaf).filter(|&at| holds_leaf(at));
        let is_elsewhere = |at: usize| {
            !matches!(self.slots[at].kind, Kind::Parallel(_))
                && children(&self.slots, at).any(|c| marks[c] != Mark::Idle && !holds_leaf(c))
        };
        let fits = marks[leaf] == Mark::Idle && !path().any(is_elsewhere);
        path().filter(|_| fits).for_each(|at| marks[at] = Mark::Running);
        fits
    }
}
