//! Giving orders, and working through them.

use super::agent::Frame;
use super::{Agent, Cause, End, Handler, MAX_ORDERS, Otherwise, Outcome, Playbook, Report, Task};
use crate::name::failed_guard;
use crate::{Error, Name, Status, time};

/// The most tasks that one tick looks at, however many are skipped. The next tick continues from there.
const MAX_VISITS: usize = 256;

/// How a new order relates to the orders that an agent already has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Order {
    /// They are all dropped.
    Replace,
    /// It waits behind them.
    Join,
    /// It goes first, and then the current order resumes.
    Interrupt,
}

/// The result of visiting one task.
enum Next<G> {
    Proceed,
    Wait,
    Done,
    Fail(Cause<G>),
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

    /// Drops every order, as when the character dies.
    pub fn stop<H: Handler<K, G>>(&self, agent: &mut Agent<K, H::Target>, handler: &mut H) {
        unwind(agent, 0, End::Halted, handler);
    }

    /// Works for `dt` seconds on the current order, with at most one call of [`Handler::act`]. If
    /// that order ends, it returns a report. A negative or NaN `dt` counts as 0.
    pub fn tick<H: Handler<K, G>>(
        &self,
        agent: &mut Agent<K, H::Target>,
        dt: f32,
        handler: &mut H,
    ) -> Option<Report<K, G, H::Target>> {
        let base = agent.base();
        let order = *agent.frames.get(base)?;
        let report = |outcome| Some(Report { task: order.task.0, target: order.target, outcome });
        let mut at = base;
        let mut has_acted = false;
        for _ in 0..MAX_VISITS {
            let mut culprit = agent.frames[at].task.0;
            let Some(task) = self.task(culprit) else {
                unwind(agent, base, End::Halted, handler);
                return report(Outcome::Failed(culprit, Cause::Undeclared));
            };
            let mut next = task.check_conditions(&mut agent.frames[at], handler);
            if matches!(next, Next::Proceed) {
                task.locate_step(agent, at, handler);
                let Frame { target, step, .. } = agent.frames[at];
                if at + 1 < agent.frames.len() {
                    at += 1;
                    continue;
                } else if let Some(&step) = task.steps.get(usize::from(step)) {
                    if let Some(target) = handler.aim(step, target) {
                        agent.frames.push(Frame::new(step, target, false));
                        at += 1;
                        continue;
                    }
                    culprit = step;
                    next = Next::Fail(Cause::NoTarget);
                } else {
                    has_acted = true;
                    next = match handler.act(task.name, target, time::step(dt)) {
                        Status::Success if !task.repeat => Next::Done,
                        Status::Failure => Next::Fail(Cause::Action),
                        _ => Next::Wait,
                    };
                }
            }
            if matches!(next, Next::Proceed | Next::Wait) {
                break;
            }
            unwind(agent, at + 1, End::Halted, handler);
            if let Next::Fail(cause) = next {
                unwind(agent, base, End::Failed, handler);
                return report(Outcome::Failed(culprit, cause));
            }
            let Some(repeats) = self.advance(agent, handler) else { return report(Outcome::Done) };
            if has_acted || repeats {
                break;
            }
            at = agent.frames.len() - 1;
        }
        None
    }

    /// Ends the innermost task as done, and each parent that is then finished. Returns whether
    /// the remaining task has begun a repetition, or `None` if the order is done.
    fn advance<H: Handler<K, G>>(
        &self,
        agent: &mut Agent<K, H::Target>,
        handler: &mut H,
    ) -> Option<bool> {
        loop {
            let was_ordered = agent.frames.last()?.ordered;
            unwind(agent, agent.frames.len() - 1, End::Done, handler);
            let outer = agent.frames.last_mut().filter(|_| !was_ordered)?;
            let task = self.task(outer.task.0)?;
            let is_finished = usize::from(outer.step) + 1 >= task.steps.len();
            outer.step = if is_finished { 0 } else { outer.step + 1 };
            if !is_finished || task.repeat {
                return Some(is_finished);
            }
        }
    }

    fn interrupt<H: Handler<K, G>>(&self, agent: &mut Agent<K, H::Target>, handler: &mut H) {
        let base = agent.base();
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
    /// Applies the conditions to stop and to start, and starts the task if it is due to.
    fn check_conditions<H: Handler<K, G>>(
        &self,
        frame: &mut Frame<K, H::Target>,
        handler: &mut H,
    ) -> Next<G> {
        let mut holds = |guard| handler.check(guard, frame.target);
        if let Some(guard) = self.abort.iter().find(|&guard| holds(guard)) {
            return Next::Fail(Cause::Aborted(guard));
        }
        if self.until.iter().any(&mut holds) {
            return Next::Done;
        }
        if !frame.started {
            match (failed_guard(self.when, self.unless, holds), self.otherwise) {
                (None, _) => handler.start(self.name, frame.target),
                (Some(_), Otherwise::Wait) => return Next::Wait,
                (Some(_), Otherwise::Skip) => return Next::Done,
                (Some(failed), Otherwise::Fail) => return Next::Fail(Cause::from(failed)),
            }
            frame.started = true;
        }
        Next::Proceed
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
