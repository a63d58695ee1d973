//! The mental state of one agent: its beliefs, events and intentions, and the queues that schedule them.

use std::collections::{BTreeSet, VecDeque};

use crate::beliefs::Beliefs;
use crate::extras::Extras;
use crate::intention::{Awaited, Event, Intention, Join, State};
use crate::literal::Literal;
use crate::term::Trigger;
use crate::{Failure, Message, Term};

/// The times at which agents must wake, with their slots.
pub(crate) type Timers = BTreeSet<(u64, u32)>;

/// An agent's activity counters, since it was added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Counts {
    /// Reasoning cycles. A sleeping agent has none. One that pauses counts again each time that it
    /// resumes.
    pub cycles: u64,
    /// Plans started.
    pub plans: u64,
    /// Calls of [`Host::act`](crate::Host::act).
    pub actions: u64,
    /// Messages sent, one for each receiver.
    pub sent: u64,
    /// Messages read.
    pub received: u64,
    /// Calls of [`Host::fault`](crate::Host::fault).
    pub faults: u64,
}

/// Intentions are named by their positions in `intentions`.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Mind {
    pub program: u32,
    pub beliefs: Beliefs,
    /// The percepts that are among the beliefs.
    pub percepts: Vec<Term>,
    /// Those that the next cycle will take, if `has_percepts`.
    pub next_percepts: Vec<Term>,
    pub has_percepts: bool,
    pub events: VecDeque<Event>,
    /// The events of suspended goals.
    pub held: Vec<Event>,
    pub intentions: Vec<Intention>,
    pub free: Vec<u32>,
    pub ready: VecDeque<u32>,
    /// Those whose actions have ended.
    pub finished: VecDeque<u32>,
    /// In the order in which they began to wait.
    pub waiting: Vec<u32>,
    /// The atomic intention that keeps the others from running. It is not in `ready`.
    pub exclusive: Option<u32>,
    /// An event or a percept has arrived since the conditions of `.wait` were last tested.
    #[cfg_attr(feature = "serde", serde(rename = "stirred"))]
    pub must_check_waits: bool,
    /// Events that the waiting intentions have yet to see.
    pub raised: Vec<(Trigger, Literal)>,
    pub paused: bool,
    /// The last number given to an action or a question.
    pub ticket: u64,
    /// The agent's own random stream, and how many numbers it has drawn.
    pub stream: u64,
    pub draws: u64,
    /// The work done since its memory was last measured.
    pub unmeasured: u64,
    pub counts: Counts,
    pub history: VecDeque<Message>,
    pub last_failure: Option<Box<Failure>>,
    /// Saved apart, as version 1 has no place for it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub extras: Option<Box<Extras>>,
    /// The earliest time at which a wait ends or a timer is due.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub alarm: Option<u64>,
    /// The `alarm` that the society knows of.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub timer: Option<u64>,
}

impl Mind {
    #[inline]
    pub fn get(&self, id: u32) -> &Intention {
        &self.intentions[id as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, id: u32) -> &mut Intention {
        &mut self.intentions[id as usize]
    }

    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// The intention that forked this one and its fork, if that is still waiting for its branches.
    pub fn fork_of(&mut self, id: u32) -> Option<(u32, &mut Join)> {
        let branch = self.get(id).branch()?;
        let State::Waiting(wait) = &mut self.intentions.get_mut(branch.parent as usize)?.state
        else {
            return None;
        };
        match &mut wait.on {
            Awaited::Join(join) if join.ticket == branch.ticket => Some((branch.parent, join)),
            _ => None,
        }
    }

    pub fn living(&self) -> impl Iterator<Item = (u32, &Intention)> {
        (0..).zip(&self.intentions).filter(|(_, intention)| !intention.is_free())
    }

    /// Whether a cycle would do anything, mail apart.
    #[inline(always)]
    pub fn has_work(&self, now: u64) -> bool {
        let can_continue = match self.exclusive {
            None => !self.events.is_empty() || !self.ready.is_empty(),
            Some(id) => matches!(self.get(id).state, State::Ready | State::Deciding),
        };
        can_continue
            || self.has_percepts
            || self.must_check_waits
            || !self.finished.is_empty()
            || self.alarm.is_some_and(|alarm| alarm <= now)
    }

    #[inline]
    pub fn new_intention(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.intentions.push(Intention::default());
            self.intentions.len() as u32 - 1
        })
    }

    /// Gives an atomic intention the agent to itself, unless another has it.
    #[inline]
    pub fn claim(&mut self, id: u32, atomic: bool) -> bool {
        let claims = atomic && !self.get(id).suspended;
        claims && *self.exclusive.get_or_insert(id) == id
    }

    /// Queues an intention for its next step.
    #[inline(always)]
    pub fn make_ready(&mut self, id: u32, atomic: bool) {
        self.get_mut(id).set_state(State::Ready);
        if !self.claim(id, atomic) && !self.get(id).suspended {
            self.exclusive.take_if(|holder| *holder == id);
            self.ready.push_back(id);
        }
    }

    #[inline(always)]
    pub fn queue(&mut self, event: Event) {
        if let Some(id) = event.intention() {
            self.get_mut(id).set_state(State::Deciding);
            if self.get(id).suspended {
                return self.held.push(event);
            }
            self.claim(id, self.get(id).is_atomic());
        }
        self.events.push_back(event);
    }

    /// Takes an intention out of every queue. The caller must then give it a new state.
    pub fn withdraw(&mut self, id: u32) {
        self.exclusive.take_if(|holder| *holder == id);
        match std::mem::replace(&mut self.get_mut(id).state, State::Ready) {
            State::Free => {}
            State::Ready => self.ready.retain(|other| *other != id),
            State::Acting { .. } => self.finished.retain(|other| *other != id),
            State::Deciding => {
                self.events.retain(|event| event.intention() != Some(id));
                self.held.retain(|event| event.intention() != Some(id));
            }
            State::Waiting(wait) => {
                self.waiting.retain(|other| *other != id);
                if matches!(wait.on, Awaited::Join(_)) {
                    self.extras_mut().forks_changed = true;
                }
                // Many intentions often wait for the same time.
                let shares = |other: &u32| {
                    self.get(*other).wait().is_some_and(|other| other.until == self.alarm)
                };
                if wait.until.is_some()
                    && wait.until == self.alarm
                    && !self.waiting.iter().any(shares)
                {
                    self.set_alarm();
                }
            }
        }
    }

    pub fn set_alarm(&mut self) {
        let timer = self.extras.as_ref().and_then(|extras| extras.timers.first());
        let waits = self.waiting.iter().filter_map(|id| self.get(*id).wait()?.until);
        self.alarm = waits.chain(timer.map(|timer| timer.0)).min();
    }

    /// Tells the society when to wake the agent in `slot`.
    #[inline(always)]
    pub fn set_timer(&mut self, slot: u32, timers: &mut Timers) {
        if self.timer != self.alarm {
            self.move_timer(slot, timers);
        }
    }

    fn move_timer(&mut self, slot: u32, timers: &mut Timers) {
        if let Some(time) = std::mem::replace(&mut self.timer, self.alarm) {
            timers.remove(&(time, slot));
        }
        timers.extend(self.alarm.map(|time| (time, slot)));
    }

    /// The intention that waits for an action.
    pub fn awaiting(&self, action: u64) -> Option<u32> {
        self.living().find_map(|(id, intention)| match intention.state {
            State::Acting { ticket, result: None, .. } if ticket == action => Some(id),
            _ => None,
        })
    }

    #[inline]
    pub fn remember(&mut self, limit: u32, message: impl FnOnce() -> Message) {
        if limit > 0 {
            if self.history.len() >= limit as usize {
                self.history.pop_front();
            }
            self.history.push_back(message());
        }
    }
}
