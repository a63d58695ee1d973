//! Delayed and broadcast messages between agents, on game time.
//!
//! A [`Dispatcher`] is a priority queue of messages ordered by delivery time, after the message
//! dispatcher in Buckland, *Programming Game AI by Example* (2005). It reads no clock: the game
//! advances it by each tick's `dt`, so messages pause with the game and survive a save. The game
//! takes the due messages and passes them to [`Machine::handle`](crate::finite::Machine::handle),
//! or to anything else.
//!
//! ```
//! use ai_fsm::finite::{Machine, State, Transition};
//! use ai_fsm::messages::Dispatcher;
//! use ai_fsm::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//!
//! ai_fsm::names! { enum Mode { Calm, Alert } enum Event { Alarm } }
//! let machine: Machine<Mode, Event> = Machine::new([
//!     State::new(Mode::Calm, [Transition::to(Mode::Alert).on(Event::Alarm)]),
//!     State::new(Mode::Alert, []),
//! ])?;
//! let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
//! let mut guards = vec![machine.start(&mut |_| false, rng); 3];
//! let mut dispatcher = Dispatcher::new();
//! for id in 0..guards.len() {
//!     dispatcher.subscribe(id);
//! }
//! dispatcher.broadcast(0, Event::Alarm, 1.5)?;
//!
//! dispatcher.advance(2.0);
//! while let Some(message) = dispatcher.receive() {
//!     machine.handle(&mut guards[message.recipient], &message.event, &mut |_| false, rng);
//! }
//! assert_eq!(Vec::from_iter(guards.iter().map(|g| g.state())), [Mode::Calm, Mode::Alert, Mode::Alert]);
//! # Ok::<(), ai_fsm::Error>(())
//! ```

use std::cmp::Ordering;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Bound;

use crate::Error;
use crate::time::Timer;

/// The most messages that can be pending. A broadcast counts as one.
pub const MAX_PENDING: usize = 1 << 20;

/// Identifies a pending message, so that it can be cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MessageId(u64);

/// A message that is due.
#[doc(alias = "telegram")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message<Id, V> {
    /// The agent that sent it.
    pub sender: Id,
    /// The agent that it is for.
    pub recipient: Id,
    /// The event, with any payload.
    pub event: V,
}

/// A message that is not yet delivered, for an inspector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pending<Id, V> {
    /// Its id.
    pub id: MessageId,
    /// The agent that sent it.
    pub sender: Id,
    /// The agent that it is for, or `None` for a broadcast.
    pub recipient: Option<Id>,
    /// The event.
    pub event: V,
    /// The seconds until it is due.
    pub remaining: f32,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Envelope<Id, V> {
    due: Timer,
    id: MessageId,
    sender: Id,
    address: Address<Id>,
    event: V,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Address<Id> {
    Agent(Id),
    /// Every subscriber after the one that was served last.
    Subscribers {
        served: Option<Id>,
    },
}

/// Reversed, so that the heap's greatest envelope is the earliest.
impl<Id, V> Ord for Envelope<Id, V> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.due, other.id).cmp(&(self.due, self.id))
    }
}

impl<Id, V> PartialOrd for Envelope<Id, V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Id, V> PartialEq for Envelope<Id, V> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<Id, V> Eq for Envelope<Id, V> {}

/// A queue of messages with events `V`, between agents that the game identifies by `Id`.
///
/// Messages arrive in order of their due time, and then in the order in which they were sent. A
/// message never arrives before the next [`advance`](Self::advance), so agents that answer each other
/// cannot stall a frame. With the `serde` feature it can be saved, if `Id` and `V` can. The
/// [module's page](self) has an example.
#[doc(alias = "MessageDispatcher", alias = "mailbox", alias = "event bus")]
#[derive(Clone, Debug)]
pub struct Dispatcher<Id, V> {
    now: Timer,
    next_id: MessageId,
    /// The id of the first message that was sent after the last `advance`.
    first_held: MessageId,
    subscribers: BTreeSet<Id>,
    queue: BinaryHeap<Envelope<Id, V>>,
}

impl<Id: Copy + Ord, V: Clone> Default for Dispatcher<Id, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: Copy + Ord, V: Clone> Dispatcher<Id, V> {
    /// A dispatcher with no messages and no subscribers.
    pub fn new() -> Self {
        Self {
            now: Timer::ZERO,
            next_id: MessageId(0),
            first_held: MessageId(0),
            subscribers: BTreeSet::new(),
            queue: BinaryHeap::new(),
        }
    }

    /// Makes an agent receive broadcasts. Direct messages need no subscription.
    pub fn subscribe(&mut self, agent: Id) {
        self.subscribers.insert(agent);
    }

    /// Stops an agent from receiving broadcasts.
    pub fn unsubscribe(&mut self, agent: Id) {
        self.subscribers.remove(&agent);
    }

    /// Unsubscribes an agent and cancels the messages addressed to it. Call it when the agent dies,
    /// so that a new agent with the same id does not receive them.
    pub fn remove(&mut self, agent: Id) {
        self.unsubscribe(agent);
        self.queue
            .retain(|envelope| !matches!(envelope.address, Address::Agent(id) if id == agent));
    }

    /// Sends `event` to one agent, which can be the sender, after `delay` seconds of game time.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] if `delay` is negative or not finite, and [`Error::Limit`] if there are
    /// already [`MAX_PENDING`] messages.
    pub fn send(
        &mut self,
        sender: Id,
        recipient: Id,
        event: V,
        delay: f32,
    ) -> Result<MessageId, Error> {
        self.post(sender, Address::Agent(recipient), event, delay)
    }

    /// Sends `event` to every subscriber except the sender, after `delay` seconds of game time. The
    /// agents that are subscribed on delivery receive it, in order of their ids.
    ///
    /// # Errors
    ///
    /// Those of [`send`](Self::send).
    pub fn broadcast(&mut self, sender: Id, event: V, delay: f32) -> Result<MessageId, Error> {
        self.post(sender, Address::Subscribers { served: None }, event, delay)
    }

    fn post(
        &mut self,
        sender: Id,
        address: Address<Id>,
        event: V,
        delay: f32,
    ) -> Result<MessageId, Error> {
        Error::check_non_negative("a message", "delay", delay)?;
        Error::check_limit(
            "the dispatcher",
            "pending messages",
            self.queue.len() + 1,
            MAX_PENDING,
        )?;
        let id = self.next_id;
        self.next_id.0 = id.0.wrapping_add(1);
        self.queue.push(Envelope {
            due: self.now.plus(Timer::deadline(delay)),
            id,
            sender,
            address,
            event,
        });
        Ok(id)
    }

    /// Cancels a message, and says whether it was still pending. It takes time in proportion to the
    /// number of pending messages.
    pub fn cancel(&mut self, id: MessageId) -> bool {
        let before = self.queue.len();
        self.queue.retain(|envelope| envelope.id != id);
        self.queue.len() < before
    }

    /// Advances game time by `dt` seconds. A negative or NaN `dt` counts as 0.
    pub fn advance(&mut self, dt: f32) {
        self.now = self.now.plus(Timer::new(dt));
        self.first_held = self.next_id;
    }

    /// Takes the next message that is due. Those that are not taken stay pending, so a game can
    /// spread a large broadcast over several frames.
    pub fn receive(&mut self) -> Option<Message<Id, V>> {
        loop {
            let mut next = self
                .queue
                .peek_mut()
                .filter(|next| next.due <= self.now && next.id < self.first_held)?;
            let sender = next.sender;
            let recipient = match next.address {
                Address::Agent(recipient) => Some(recipient),
                Address::Subscribers { served } => {
                    let unserved =
                        (served.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded);
                    if let Some(&recipient) =
                        self.subscribers.range(unserved).find(|&&id| id != sender)
                    {
                        next.address = Address::Subscribers { served: Some(recipient) };
                        return Some(Message { sender, recipient, event: next.event.clone() });
                    }
                    None
                }
            };
            let event = std::collections::binary_heap::PeekMut::pop(next).event;
            if let Some(recipient) = recipient {
                return Some(Message { sender, recipient, event });
            }
        }
    }

    /// The pending messages, in order of delivery.
    pub fn pending(&self) -> Vec<Pending<Id, V>> {
        let describe = |envelope: Envelope<Id, V>| Pending {
            id: envelope.id,
            sender: envelope.sender,
            recipient: if let Address::Agent(id) = envelope.address { Some(id) } else { None },
            event: envelope.event,
            remaining: envelope.due.minus(self.now).seconds(),
        };
        self.queue.clone().into_sorted_vec().into_iter().rev().map(describe).collect()
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Dispatcher, Envelope, MAX_PENDING, MessageId, Timer};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<Id, V> {
        V1 {
            now: Timer,
            next_id: MessageId,
            first_held: MessageId,
            subscribers: Vec<Id>,
            queue: Vec<Envelope<Id, V>>,
        },
    }

    impl<Id: Copy + Ord + Serialize, V: Clone + Serialize> Serialize for Dispatcher<Id, V> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let Self { now, next_id, first_held, subscribers, queue } = self.clone();
            let subscribers = subscribers.into_iter().collect();
            Saved::V1 { now, next_id, first_held, subscribers, queue: queue.into_sorted_vec() }
                .serialize(serializer)
        }
    }

    impl<'de, Id: Ord + Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Dispatcher<Id, V> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::V1 { now, next_id, first_held, subscribers, queue } =
                Saved::deserialize(deserializer)?;
            let has_future_id =
                first_held > next_id || queue.iter().any(|envelope| envelope.id >= next_id);
            if has_future_id || queue.len() > MAX_PENDING {
                return Err(D::Error::custom(
                    "a dispatcher holds messages that it cannot have sent",
                ));
            }
            Ok(Self {
                now,
                next_id,
                first_held,
                subscribers: subscribers.into_iter().collect(),
                queue: queue.into(),
            })
        }
    }
}
