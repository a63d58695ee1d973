//! Hot reload: moving an agent to a tree other than the one that it last ran on.

use std::sync::Arc;

use super::agent::{ActionLeaf, Mark};
use super::{Agent, Handler, Kind, Tree};
use crate::{Blackboard, HasBlackboard, Leaf};

impl<A: Leaf, G: Leaf, B: Blackboard> Tree<A, G, B> {
    /// Moves an agent from another tree to this one, and keeps its running actions where possible.
    ///
    /// If only numbers differ, the agent keeps everything. Otherwise timers and counters restart,
    /// and each running action continues at the leaf with the same name and the same non-numeric
    /// arguments: at the second such leaf if it was at the second. An action without such a leaf is
    /// halted. Without this call, [`tick`](Self::tick) halts them all and begins at the root.
    ///
    /// ```
    /// use ai_fsm::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
    /// use ai_fsm::tree::{Handler, Node, Tree};
    /// use ai_fsm::{Never, Status};
    ///
    /// ai_fsm::names! { enum Act { Dig } }
    /// struct Miner;
    /// impl Handler<Act> for Miner {
    ///     fn check(&mut self, guard: Never) -> bool { match guard {} }
    ///     fn act(&mut self, _: Act, _dt: f32) -> Status { Status::Running }
    /// }
    /// let old: Tree<Act> = Tree::new(Node::action(Act::Dig))?;
    /// let mut agent = old.start();
    /// old.tick(&mut agent, 0.1, &mut Miner, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    ///
    /// let new = Tree::new(Node::sequence([Node::wait(5.0), Node::action(Act::Dig)]))?;
    /// new.migrate(&mut agent, &mut Miner);
    /// assert!(agent.is_running());
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    #[doc(alias = "hot reload")]
    pub fn migrate(
        &self,
        agent: &mut Agent,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
    ) {
        self.take_over(agent, handler, true);
    }

    /// Does the same as [`migrate`](Self::migrate), given the `old` tree. That is only needed for
    /// an agent from a version 1 save, which does not name its running actions.
    pub fn adopt(
        &self,
        old: &Self,
        agent: &mut Agent,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
    ) {
        old.bind(agent);
        self.migrate(agent, handler);
    }

    /// Gives the agent this tree's layout if their shapes match, and says whether they do.
    #[inline]
    pub(super) fn bind(&self, agent: &mut Agent) -> bool {
        Arc::ptr_eq(&agent.layout, &self.layout) || self.rebind(agent)
    }

    #[cold]
    fn rebind(&self, agent: &mut Agent) -> bool {
        let matches = self.layout.matches(&agent.layout);
        if matches {
            *agent = Agent::restore(Arc::clone(&self.layout), agent.marks(), agent.values());
        }
        matches
    }

    /// Makes the agent one of this tree's. If the shape has changed, each running action is halted,
    /// unless `keep_actions` is set and it can continue here.
    #[inline]
    pub(super) fn take_over(
        &self,
        agent: &mut Agent,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
        keep_actions: bool,
    ) {
        if !self.bind(agent) {
            self.restart(agent, handler, keep_actions);
        }
    }

    #[cold]
    fn restart(
        &self,
        agent: &mut Agent,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
        keep_actions: bool,
    ) {
        let old = std::mem::replace(agent, self.start());
        for leaf in old.running(&old.layout) {
            if keep_actions && self.resume(agent.parts_mut().0, leaf) {
                continue;
            }
            // An action that a patch has removed from the enum has nothing left to halt.
            if let Some(action) = leaf.call.resolve(handler.blackboard()) {
                handler.halt(action);
            }
        }
    }

    /// Marks the counterpart of `old` and its ancestors as running. Returns false if there is none,
    /// or if it cannot run together with what is already marked.
    fn resume(&self, marks: &mut [Mark], old: &ActionLeaf) -> bool {
        let Some(same) = self.leaves.get(&old.identity) else { return false };
        let leaf = usize::from(same[usize::from(old.occurrence).min(same.len() - 1)]);
        let parent = |&at: &usize| (at > 0).then(|| usize::from(self.slots[at].parent));
        let path = std::iter::successors(Some(leaf), parent);
        // Only a parallel node can have a second running child.
        let junction = path.clone().find(|&at| marks[at] == Mark::Running);
        if junction.is_some_and(|at| !matches!(self.slots[at].kind, Kind::Parallel(_))) {
            return false;
        }
        for at in path {
            marks[at] = Mark::Running;
        }
        true
    }
}
