//! Dropping, ending, suspending and resuming goals, in whichever intentions they are.
//!
//! A pattern is self-contained, and its annotations are in its term.

use super::Agent;
use crate::bindings::{Bindings, Renamer};
use crate::error::Fault;
use crate::extras::Timer;
use crate::intention::{Event, Origin, State};
use crate::literal::Literal;

/// Binds nothing.
fn is_match(env: &mut Bindings, pattern: &Literal, goal: &Literal) -> bool {
    let mark = env.mark();
    let left = env.reserve(pattern.vars);
    let right = env.reserve(goal.vars);
    let matches = env.spend(1) && env.matches((&pattern.term, left), goal, right, 0);
    env.undo(mark);
    matches
}

impl Agent<'_> {
    /// The position of an intention's outermost plan for a matching goal.
    fn position_of_goal(&mut self, id: u32, pattern: &Literal) -> Option<usize> {
        let mut frames = self.mind.get(id).frames.iter();
        frames.position(|frame| frame.is_goal() && is_match(self.env, pattern, &frame.goal))
    }

    /// The intentions that work on a matching goal, in ascending order.
    pub fn intentions_for(&mut self, pattern: &Literal) -> Vec<u32> {
        let all = 0..self.mind.intentions.len() as u32;
        all.filter(|id| self.position_of_goal(*id, pattern).is_some()).collect()
    }

    /// The intentions with the branches of their forks, and theirs in turn, in ascending order.
    fn with_branches(&mut self, mut ids: Vec<u32>) -> Vec<u32> {
        loop {
            ids.sort_unstable();
            ids.dedup();
            let is_listed = |id: u32| ids.binary_search(&id).is_ok();
            let branches: Vec<u32> = (0..self.mind.intentions.len() as u32)
                .filter(|id| {
                    !is_listed(*id) && self.mind.fork_of(*id).is_some_and(|fork| is_listed(fork.0))
                })
                .collect();
            if branches.is_empty() || !self.env.spend(self.mind.intentions.len() as u64) {
                return ids;
            }
            ids.extend(branches);
        }
    }

    /// Takes out the events of matching goals that have no plan yet.
    fn take_desires(&mut self, pattern: &Literal, held_too: bool) -> Vec<Event> {
        let mut matches =
            |event: &Event| event.is_desire() && is_match(self.env, pattern, &event.subject);
        let (mut taken, kept): (Vec<_>, Vec<_>) =
            self.mind.events.drain(..).partition(&mut matches);
        self.mind.events.extend(kept);
        taken.extend(self.mind.held.extract_if(.., |event| held_too && matches(event)));
        taken
    }

    /// Drops the matching goals that have no plan yet, with the intentions that wait for them.
    pub fn drop_events(&mut self, pattern: &Literal) {
        for event in self.take_desires(pattern, true) {
            if let Some(id) = event.intention() {
                self.drop_intention(id);
            }
        }
    }

    /// Drops each intention that works on a matching goal. Returns which they were.
    pub fn drop_intentions(&mut self, pattern: &Literal) -> Vec<u32> {
        let found = self.intentions_for(pattern);
        for id in &found {
            self.drop_intention(*id);
        }
        found
    }

    /// Drops every event but the messages that wait among them. Intentions go with their events.
    pub fn drop_all_events(&mut self) {
        let is_dropped = |event: &Event| !matches!(event.origin, Origin::Request(..));
        let events = self.mind.events.iter().chain(&self.mind.held);
        let owners: Vec<u32> = events.filter_map(Event::intention).collect();
        self.mind.events.retain(|event| !is_dropped(event));
        self.mind.held.retain(|event| !is_dropped(event));
        for id in owners {
            self.drop_intention(id);
        }
    }

    /// Drops every intention but `current` and those that forked it. With `desires`, also drops the
    /// goals that have no plan yet.
    pub fn drop_all(&mut self, desires: bool, current: Option<u32>) {
        let parent = |id: &u32| self.mind.fork_of(*id).map(|fork| fork.0);
        let mut spared: Vec<u32> = std::iter::successors(current, parent).collect();
        spared.sort_unstable();
        let is_spared = |id: &u32| spared.binary_search(id).is_ok();
        let stays = |event: &Event| match event.origin {
            Origin::Outside => !desires || event.trigger.is_notification(),
            origin => matches!(origin, Origin::Request(..)),
        };
        // Emptying the queues at once spares a search of them for each intention.
        let mind = &mut *self.mind;
        mind.events.retain(stays);
        mind.held.retain(stays);
        mind.ready.clear();
        mind.finished.clear();
        mind.waiting.retain(is_spared);
        mind.exclusive = None;
        if let Some(extras) = &mut mind.extras {
            extras.timers.retain(|(_, timer)| !matches!(timer, Timer::Event(..)));
        }
        mind.set_alarm();
        let others: Vec<u32> =
            mind.living().map(|(id, _)| id).filter(|id| !is_spared(id)).collect();
        for id in others {
            self.goals_changed(id, 0, &["dropped", "finished"], "");
            self.end(id);
        }
        // Each fork that is spared has only its spared branch left.
        for id in &spared {
            if let Some((_, join)) = self.mind.fork_of(*id) {
                join.left = 1;
            }
        }
    }

    /// Takes an intention out of its queue, and drops all but its first `depth` plans.
    fn cut_back(&mut self, id: u32, depth: usize, state: &str) {
        self.mind.withdraw(id);
        self.mind.get_mut(id).suspended = false;
        self.goals_changed(id, depth, &[state, "finished"], "");
        self.mind.get_mut(id).frames.truncate(depth);
    }

    /// Fails the goal of the plan at a position in an intention.
    pub fn fail_plan(&mut self, id: u32, position: usize, fault: &Fault, on_purpose: bool) {
        self.cut_back(id, position + 1, "dropped");
        if on_purpose { self.fail_silently(id, fault) } else { self.fail(id, fault) }
    }

    /// `.succeed_goal`, or `.fail_goal` if there is a fault. Returns the intentions that had a plan
    /// for the goal.
    pub fn conclude(&mut self, pattern: &Literal, fault: Option<&Fault>) -> Vec<u32> {
        let found = self.intentions_for(pattern);
        for id in &found {
            self.mind.withdraw(*id);
        }
        let desires = self.take_desires(pattern, true);
        let positions: Vec<Option<usize>> =
            found.iter().map(|id| self.position_of_goal(*id, pattern)).collect();
        for (id, position) in found.iter().copied().zip(positions) {
            match (position, fault) {
                (Some(position), Some(fault)) => self.fail_plan(id, position, fault, true),
                (Some(position), None) => {
                    self.cut_back(id, position, "achieved");
                    self.advance(id);
                    self.continue_from(id);
                }
                // The work ran out, which the caller reports.
                (None, _) => self.drop_intention(id),
            }
        }
        for event in desires {
            self.conclude_desire(event, fault);
        }
        found
    }

    fn conclude_desire(&mut self, event: Event, fault: Option<&Fault>) {
        let owner = event.intention();
        if let Some(id) = owner {
            self.cut_back(id, self.mind.get(id).frames.len(), "");
        }
        if self.may_observe_itself() {
            self.goal_changed(
                &event.subject,
                if fault.is_some() { "failed" } else { "achieved" },
                "",
            );
            if fault.is_none() || self.handler(event.trigger, &event.subject).is_none() {
                self.goal_changed(&event.subject, "finished", "");
            }
        }
        match (fault, self.handler(event.trigger, &event.subject), owner) {
            (None, _, Some(id)) => {
                self.advance(id);
                self.continue_from(id);
            }
            (Some(fault), Some(failed), _) => {
                let goal = self.with_error(
                    &event.subject,
                    fault,
                    &self.no_location(),
                    &event.subject.term,
                );
                self.raise(failed, goal, event.origin);
            }
            (Some(fault), None, Some(id)) => self.fail_silently(id, fault),
            _ => {}
        }
    }

    /// The pattern as the first goal that matches it binds it, among the goals that are suspended or
    /// among those that are not. Jason's `.suspend` and `.resume` narrow their argument so, and its
    /// pattern for a queue of goals relies on that.
    fn narrowed(&mut self, pattern: &Literal, suspended: bool) -> Literal {
        let mind = &*self.mind;
        let intentions =
            mind.intentions.iter().filter(|intention| intention.suspended == suspended);
        let planned =
            intentions.flat_map(|intention| &intention.frames).filter(|frame| frame.is_goal());
        let events = (mind.held.iter().filter(|_| suspended))
            .chain(mind.events.iter().filter(|_| !suspended));
        let desired = events.filter(|event| event.is_desire()).map(|event| &event.subject);
        let mut goals = planned.map(|frame| &frame.goal).chain(desired);
        let mut narrowed = pattern.clone();
        if pattern.vars > 0
            && let Some(goal) = goals.find(|goal| is_match(self.env, pattern, goal))
        {
            let mark = self.env.mark();
            let left = self.env.reserve(pattern.vars);
            let right = self.env.reserve(goal.vars);
            let mut names = Renamer::new(0, 0);
            self.env.matches((&pattern.term, left), goal, right, 0);
            narrowed.term = self.env.copy(&pattern.term, left, &mut names);
            narrowed.vars = names.end();
            self.env.undo(mark);
        }
        narrowed
    }

    pub fn suspend(&mut self, pattern: &Literal) {
        let pattern = &self.narrowed(pattern, false);
        let desires = self.take_desires(pattern, false);
        for event in &desires {
            self.goal_changed(&event.subject, "suspended", "suspend_ia");
        }
        let mut owners = self.intentions_for(pattern);
        owners.extend(desires.iter().filter_map(Event::intention));
        for id in self.with_branches(owners) {
            self.suspend_intention(id);
        }
        let mind = &mut *self.mind;
        let is_suspended = |id: u32| mind.intentions[id as usize].suspended;
        mind.ready.retain(|id| !is_suspended(*id));
        let (held, kept): (Vec<_>, Vec<_>) =
            mind.events.drain(..).partition(|event| event.intention().is_some_and(is_suspended));
        mind.events.extend(kept);
        mind.held.extend(desires.into_iter().chain(held));
    }

    /// Marks an intention as suspended. The caller takes it out of its queue.
    pub fn suspend_intention(&mut self, id: u32) {
        self.mind.exclusive.take_if(|holder| *holder == id);
        if !std::mem::replace(&mut self.mind.get_mut(id).suspended, true) {
            self.goals_changed(id, 0, &["suspended"], "suspend_ia");
        }
    }

    pub fn resume(&mut self, pattern: &Literal) {
        let pattern = &self.narrowed(pattern, true);
        let owners = self.intentions_for(pattern);
        let owners = self.with_branches(owners);
        for id in &owners {
            if self.mind.get(*id).suspended {
                let state =
                    if self.mind.get(*id).wait().is_some() { "waiting" } else { "executing" };
                self.goals_changed(*id, 0, &["resumed", state], "resume_ia");
            }
        }
        let resumes = |event: &mut Event| {
            event.intention().is_some_and(|id| owners.binary_search(&id).is_ok())
                || (event.is_desire() && is_match(self.env, pattern, &event.subject))
        };
        for event in self.mind.held.extract_if(.., resumes).collect::<Vec<_>>() {
            if let Some(id) = event.intention() {
                self.mind.get_mut(id).suspended = false;
            }
            if event.is_desire() {
                self.goal_changed(&event.subject, "resumed", "resume_ia");
            }
            self.mind.queue(event);
        }
        for id in owners {
            let intention = self.mind.get_mut(id);
            let was_suspended = std::mem::take(&mut intention.suspended);
            if was_suspended && matches!(intention.state, State::Ready) {
                self.mind.make_ready(id, self.mind.get(id).is_atomic());
            }
        }
    }
}
