//! Giving orders, and working through them.

use super::agent::Frame;
use super::{Agent, Cause, End, Handler, MAX_ORDERS, Otherwise, Outcome, Playbook, Report, Task};
use crate::name::failed_guard;
use crate::{Error, Name, Status, time};

/// The maximum number of tasks that one tick visits. It bounds a tick in which many tasks are skipped;
/// the next tick continues from there.
const MAX_VISITS: usize = 256;

/// How a new order relates to the orders that an agent already has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Order {
    /// Cancels all the other orders.
    Replace,
    /// Goes to the back of the queue.
    #[doc(alias = "enqueue", alias = "append")]
    Join,
    /// Goes to the front of the queue. The current order resumes afterwards.
    Interrupt,
}

/// The result of visiting one task.
enum Visit<K, G> {
    /// The task is composite, and the next frame holds its current subtask.
    Descend,
    /// Nothing more can happen on this tick.
    Wait,
    /// The task has succeeded, by the handler's action or by its conditions alone.
    Done { has_acted: bool },
    /// This task has failed: the visited one, or a subtask that has no target.
    Failed(K, Cause<G>),
}

/// What follows the success of a task.
enum Continuation {
    NextStep,
    /// A repeating task has returned to its first step.
    Repetition,
    OrderDone,
}

impl<K: Name, G: Name> Playbook<K, G> {
    /// Gives an agent an order. The tasks that it displaces end now, and it starts on a later tick.
    /// The [module's page](super) has an example.
    ///
    /// # Errors
    ///
    /// [`Error::Undeclared`] if the playbook lacks the task, and [`Error::Limit`] if the queue already
    /// has [`MAX_ORDERS`]. Nothing changes then.
    pub fn order<H: Handler<K, G>>(
        &self,
        agent: &mut Agent<K, H::Target>,
        how: Order,
        task: K,
        target: H::Target,
        handler: &mut H,
    ) -> Result<(), Error> {
        self.task(task).ok_or(Error::Undeclared(task.name()))?;
        let kept = if how == Order::Replace { 0 } else { agent.orders().count() };
        Error::check_limit(task.name(), "orders", kept + 1, MAX_ORDERS)?;
        match how {
            Order::Replace => self.stop(agent, handler),
            Order::Interrupt => self.interrupt(agent, handler),
            Order::Join => {}
        }
        let at = if how == Order::Join { 0 } else { agent.frames.len() };
        agent.frames.insert(at, Frame::new(task, target, true));
        Ok(())
    }

    /// Cancels every order, for example when the character dies.
    pub fn stop<H: Handler<K, G>>(&self, agent: &mut Agent<K, H::Target>, handler: &mut H) {
        unwind(agent, 0, End::Halted, handler);
    }

    /// Works on the current order for `dt` seconds, with at most one call of [`Handler::act`].
    /// Returns a report if that order ends. A negative or NaN `dt` counts as 0. The
    /// [module's page](super) has an example.
    pub fn tick<H: Handler<K, G>>(
        &self,
        agent: &mut Agent<K, H::Target>,
        dt: f32,
        handler: &mut H,
    ) -> Option<Report<K, G, H::Target>> {
        let base = agent.current_order();
        let order = *agent.frames.get(base)?;
        let report = |outcome| Some(Report { task: order.task.0, target: order.target, outcome });
        let mut index = base;
        for _ in 0..MAX_VISITS {
            let name = agent.frames[index].task.0;
            let Some(task) = self.task(name) else {
                unwind(agent, base, End::Halted, handler);
                return report(Outcome::Failed(name, Cause::Undeclared));
            };
            match task.visit(agent, index, dt, handler) {
                Visit::Descend => index += 1,
                Visit::Wait => break,
                Visit::Failed(culprit, cause) => {
                    unwind(agent, index + 1, End::Halted, handler);
                    unwind(agent, base, End::Failed, handler);
                    return report(Outcome::Failed(culprit, cause));
                }
                Visit::Done { has_acted } => {
                    unwind(agent, index + 1, End::Halted, handler);
                    match self.complete_innermost(agent, handler) {
                        Continuation::OrderDone => return report(Outcome::Done),
                        Continuation::NextStep if !has_acted => index = agent.frames.len() - 1,
                        Continuation::NextStep | Continuation::Repetition => break,
                    }
                }
            }
        }
        None
    }

    /// Ends the innermost task as done, and then each parent whose last step that was.
    fn complete_innermost<H: Handler<K, G>>(
        &self,
        agent: &mut Agent<K, H::Target>,
        handler: &mut H,
    ) -> Continuation {
        while let Some(&Frame { ordered, .. }) = agent.frames.last() {
            unwind(agent, agent.frames.len() - 1, End::Done, handler);
            if ordered {
                break;
            }
            let Some(parent) = agent.frames.last_mut() else { break };
            let Some(task) = self.task(parent.task.0) else { break };
            if usize::from(parent.step) + 1 < task.steps.len() {
                parent.step += 1;
                return Continuation::NextStep;
            }
            parent.step = 0;
            if task.repeat {
                return Continuation::Repetition;
            }
        }
        Continuation::OrderDone
    }

    fn interrupt<H: Handler<K, G>>(&self, agent: &mut Agent<K, H::Target>, handler: &mut H) {
        let base = agent.current_order();
        for frame in agent.frames[base..].iter_mut().rev().filter(|frame| frame.started) {
            frame.started = false;
            handler.end(frame.task.0, frame.target, End::Interrupted);
        }
        let restarts = |&at: &usize| self.task(agent.frames[at].task.0).is_some_and(|t| t.restart);
        if let Some(at) = (base..agent.frames.len()).find(restarts) {
            agent.frames.truncate(at + 1);
            agent.frames[at].step = 0;
        }
    }
}

impl<K: Name, G: Name> Task<K, G> {
    /// Runs this task, whose frame is at `index`: its conditions first, and then its action, or the
    /// selection of its current subtask.
    fn visit<H: Handler<K, G>>(
        &self,
        agent: &mut Agent<K, H::Target>,
        index: usize,
        dt: f32,
        handler: &mut H,
    ) -> Visit<K, G> {
        if let Some(result) = self.check_conditions(&mut agent.frames[index], handler) {
            return result;
        }
        self.locate_step(agent, index, handler);
        if index + 1 < agent.frames.len() {
            return Visit::Descend;
        }
        let Frame { target, step, .. } = agent.frames[index];
        if let Some(&subtask) = self.steps.get(usize::from(step)) {
            let Some(target) = handler.aim(subtask, target) else {
                return Visit::Failed(subtask, Cause::NoTarget);
            };
            agent.frames.push(Frame::new(subtask, target, false));
            return Visit::Descend;
        }
        match handler.act(self.name, target, time::step(dt)) {
            Status::Success if !self.repeat => Visit::Done { has_acted: true },
            Status::Failure => Visit::Failed(self.name, Cause::Action),
            Status::Success | Status::Running => Visit::Wait,
        }
    }

    /// Evaluates the conditions to stop and to start, and starts the task if necessary. Returns
    /// `None` if the task can run.
    fn check_conditions<H: Handler<K, G>>(
        &self,
        frame: &mut Frame<K, H::Target>,
        handler: &mut H,
    ) -> Option<Visit<K, G>> {
        let mut holds = |guard| handler.check(guard, frame.target);
        if let Some(guard) = self.abort.iter().find(|&guard| holds(guard)) {
            return Some(Visit::Failed(self.name, Cause::Aborted(guard)));
        }
        if self.until.iter().any(&mut holds) {
            return Some(Visit::Done { has_acted: false });
        }
        if !frame.started {
            if let Some(failed) = failed_guard(self.when, self.unless, holds) {
                return Some(match self.otherwise {
                    Otherwise::Wait => Visit::Wait,
                    Otherwise::Skip => Visit::Done { has_acted: false },
                    Otherwise::Fail => Visit::Failed(self.name, Cause::from(failed)),
                });
            }
            handler.start(self.name, frame.target);
            frame.started = true;
        }
        None
    }

    /// Finds a frame's position among these steps, which a hot reload may have changed.
    fn locate_step<H: Handler<K, G>>(
        &self,
        agent: &mut Agent<K, H::Target>,
        at: usize,
        handler: &mut H,
    ) {
        let reached = agent.frames.get(at + 1).map(|frame| frame.task.0);
        let declared = self.steps.get(usize::from(agent.frames[at].step)).copied();
        if declared.is_none() || reached.is_some_and(|task| Some(task) != declared) {
            let found = self.steps.iter().position(|&step| Some(step) == reached);
            if found.is_none() {
                unwind(agent, at + 1, End::Halted, handler);
            }
            agent.frames[at].step = found.unwrap_or(0) as u8;
        }
    }
}

/// Drops the frames from `keep` on, innermost first, and ends those that had started.
fn unwind<K: Name, G, H: Handler<K, G>>(
    agent: &mut Agent<K, H::Target>,
    keep: usize,
    why: End,
    handler: &mut H,
) {
    for frame in agent.frames.drain(keep..).rev().filter(|frame| frame.started) {
        handler.end(frame.task.0, frame.target, why);
    }
}
