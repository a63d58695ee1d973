//! The save format of a queue, including its unfinished searches.

use std::ops::Range;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::answers::{Answer, Answers};
use super::{Map, Queue, Request, Ticket};
use crate::outcome::Status;

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Saved<R, S, P, A> {
    V1 {
        requests: Vec<(u64, Option<R>)>,
        search: Option<S>,
        /// Agent, status, the bits of the cost, and the part of `points` that is its path.
        finished: Vec<(u64, Status<P>, u64, Range<usize>)>,
        points: Vec<P>,
    },
    V2 {
        lanes: [SavedLane<R, S>; 3],
        turn: u8,
        answers: A,
    },
}

#[derive(Serialize, Deserialize)]
struct SavedLane<R, S> {
    requests: Vec<SavedTicket<R>>,
    /// The budget spent on the first request, and its search.
    begun: Option<(u32, S)>,
}

#[derive(Serialize, Deserialize)]
struct SavedTicket<R> {
    agent: u64,
    request: Option<R>,
    level: u8,
}

impl<M: Map<Place: Serialize, Settings: Serialize, Search: Serialize>> Serialize for Queue<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ticket = |&agent: &u64| {
            let ticket = self.tickets.get(&agent)?;
            Some(SavedTicket { agent, request: ticket.request.as_ref(), level: ticket.level })
        };
        let lanes = self.lanes.each_ref().map(|lane| SavedLane {
            requests: lane.order.iter().filter_map(ticket).collect(),
            begun: lane.spent.map(|spent| (spent, &lane.search)),
        });
        let turn = self.turn as u8;
        Saved::<_, _, M::Place, _>::V2 { lanes, turn, answers: &self.answers }.serialize(serializer)
    }
}

type Loaded<M> =
    Saved<Request<M>, <M as Map>::Search, <M as Map>::Place, Answers<<M as Map>::Place>>;

impl<'de, M: Map<Place: Deserialize<'de>, Settings: Deserialize<'de>, Search: Deserialize<'de>>>
    Deserialize<'de> for Queue<M>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(Loaded::<M>::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("the saved queue is inconsistent"))
    }
}

fn load<M: Map>(saved: Loaded<M>) -> Option<Queue<M>> {
    match saved {
        Saved::V1 { requests, search, finished, points } => {
            // Version 1 forgot its answers at the next `work`, whether or not they were read.
            let mut answers = Answers { read: finished.len().into(), ..Answers::default() };
            for (agent, status, cost, path) in finished {
                if path.start != answers.points.len() {
                    return None;
                }
                answers.points.extend_from_slice(points.get(path.clone())?);
                answers.list.push(Answer { agent, status, cost, points: path.len(), links: 0 });
            }
            let ticket = |(agent, request)| SavedTicket { agent, request, level: 0 };
            let first = SavedLane {
                requests: requests.into_iter().map(ticket).collect(),
                begun: search.map(|search| (0, search)),
            };
            let empty = || SavedLane { requests: Vec::new(), begun: None };
            load(Saved::V2 { lanes: [first, empty(), empty()], turn: 0, answers })
        }
        Saved::V2 { lanes, turn, answers } => {
            let mut queue = Queue { turn: turn.into(), answers, ..Queue::new() };
            for (number, saved) in lanes.into_iter().enumerate() {
                let lane = &mut queue.lanes[number];
                for SavedTicket { agent, request, level } in saved.requests {
                    let ticket = Ticket { request, level };
                    if ticket.lane() != number || queue.tickets.insert(agent, ticket).is_some() {
                        return None;
                    }
                    lane.order.push_back(agent);
                }
                if let Some((spent, search)) = saved.begun {
                    if lane.order.is_empty() {
                        return None;
                    }
                    lane.spent = Some(spent);
                    lane.search = search;
                }
            }
            (queue.turn < queue.lanes.len() && queue.answers.is_consistent()).then_some(queue)
        }
    }
}
