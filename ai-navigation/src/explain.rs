//! Why an agent does what it does, as data and as shapes to draw.

use std::fmt;

use ai_steering::crowd;

use crate::map::distance;
use crate::walker::{Motion, Need};
use crate::{AgentId, Navigation, Point, Status, Target};

/// What leads an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Means {
    /// Nothing: it is idle, or has arrived.
    Nothing,
    /// It walks in about the right direction while its route is found.
    Guess,
    /// A route of its own.
    Route,
    /// The route of its group.
    GroupRoute,
    /// The flow field of its set of places.
    FlowField,
}

/// Why an agent moves as it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// How it is getting on.
    pub status: Status,
    /// Where it was sent.
    pub target: Option<Target>,
    /// What leads it.
    pub means: Means,
    /// Its position, and then the corners of its route that are still to come.
    pub route: Vec<Point>,
    /// How far it has yet to walk along that route.
    pub distance: f32,
    /// Whether it has asked for a new route, and is waiting for its share of the search budget.
    pub wants_route: bool,
    /// The mouth of the narrow passage at which it waits for its turn.
    pub waits_at: Option<Point>,
    /// Its preferred velocity, and who and what is in the way.
    pub avoidance: crowd::Explanation,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.status {
            Status::Idle => return f.write_str("idle, with no target"),
            Status::Arrived => return f.write_str("arrived"),
            Status::AtLink => return f.write_str("waiting to be taken across a link"),
            Status::Moving => "moving",
            Status::Blocked => "no path leads to its target, so it goes as near as it can",
            Status::Stuck => "held up by other agents",
        })?;
        match self.means {
            Means::Nothing => {}
            Means::Guess => f.write_str("; its route is being found")?,
            Means::Route => write!(f, "; {:.1} to go on its own route", self.distance)?,
            Means::GroupRoute => write!(f, "; {:.1} to go on its group's route", self.distance)?,
            Means::FlowField => f.write_str("; following a flow field")?,
        }
        if self.waits_at.is_some() {
            f.write_str("; waiting for its turn at a narrow passage")?;
        }
        Ok(())
    }
}

/// What a [`DebugShape`] shows. The colours are yours to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// An agent's disc.
    Body,
    /// A second of its present velocity.
    Velocity,
    /// A leg of its route that it walks.
    Route,
    /// A leg that crosses a link.
    Link,
    /// The straight line along which it heads.
    Aim,
    /// Where it will stand.
    Destination,
    /// The mouth of a narrow passage that is open to it.
    OpenPassage,
    /// The mouth of one at which it must wait.
    ClosedPassage,
}

/// Something to draw, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DebugShape {
    /// A line between two points.
    Line(Meaning, Point, Point),
    /// A circle, by its centre and radius.
    Circle(Meaning, Point, f32),
}

impl Navigation {
    /// Why an agent moves as it does, in a step of `dt` seconds. It costs about a step.
    pub fn explain(&self, id: AgentId, dt: f32) -> Option<Explanation> {
        let walker = self.state.walker(id)?;
        let position = self.position(id)?;
        let means = match (walker.status, walker.trip, &walker.target) {
            (Status::Idle | Status::Arrived, ..) => Means::Nothing,
            (_, Some(_), _) if walker.slot.is_some_and(|it| it.shares_route) => Means::GroupRoute,
            (_, Some(_), _) => Means::Route,
            (_, None, Some(Target::Nearest(_))) if self.is_on_field(id) => Means::FlowField,
            (_, None, _) => Means::Guess,
        };
        let by_route = |trip: crate::walker::Trip| match walker.motion {
            Motion::Finish(end) => distance(position, end),
            _ => walker.route.remaining(trip.follower.leg(), position),
        };
        let waiting = walker.claim.filter(|claim| !claim.is_admitted);
        Some(Explanation {
            status: walker.status,
            target: walker.target.clone(),
            means,
            route: [position].iter().chain(self.route(id)).copied().collect(),
            distance: walker.trip.map_or(0.0, by_route),
            wants_route: walker.need != Need::None,
            waits_at: waiting.map(|claim| self.mouth_of(claim)),
            avoidance: self.crowd.explain(id.0, dt)?,
        })
    }

    /// Whether an agent is under way with neither a route nor a flow field, as its route is being found.
    pub fn is_waiting_for_route(&self, id: AgentId) -> bool {
        let is_waiting = |walker: &crate::walker::Walker| {
            walker.trip.is_none() && !matches!(walker.status, Status::Idle | Status::Arrived)
        };
        self.state.walker(id).is_some_and(is_waiting) && !self.is_on_field(id)
    }

    /// How many agents have asked for a route that they need now: they have none, or an edit has
    /// spoilt theirs.
    pub fn routes_wanted(&self) -> usize {
        self.state.walkers.iter().flatten().filter(|walker| walker.need == Need::Urgent).count()
    }

    /// An agent's body, route and aim, to draw. There are none if the agent is gone.
    pub fn debug_shapes(&self, id: AgentId) -> Vec<DebugShape> {
        let (Some(walker), Some(body)) = (self.state.walker(id), self.crowd.get(id.0)) else {
            return Vec::new();
        };
        let crowd::Agent { position, velocity, radius, goal, .. } = *body;
        let mut shapes = vec![
            DebugShape::Circle(Meaning::Body, position, radius),
            DebugShape::Line(Meaning::Velocity, position, position + velocity),
            DebugShape::Line(Meaning::Aim, position, goal),
        ];
        if let Some(trip) = walker.trip {
            let path = &walker.route.path;
            for (leg, ends) in path.points.windows(2).enumerate().skip(trip.follower.leg()) {
                let is_link = path.links.iter().any(|crossing| crossing.leg == leg);
                let meaning = if is_link { Meaning::Link } else { Meaning::Route };
                shapes.push(DebugShape::Line(meaning, ends[0], ends[1]));
            }
            shapes.push(DebugShape::Circle(Meaning::Destination, trip.end, radius));
        }
        if let Some(claim) = walker.claim {
            let meaning =
                if claim.is_admitted { Meaning::OpenPassage } else { Meaning::ClosedPassage };
            shapes.push(DebugShape::Circle(meaning, self.mouth_of(claim), radius));
        }
        shapes
    }

    fn mouth_of(&self, claim: crate::passages::Claim) -> Point {
        self.state.passages[claim.passage as usize].mouths[usize::from(claim.is_reverse)].point
    }

    fn is_on_field(&self, id: AgentId) -> bool {
        self.state.walker(id).is_some_and(|walker| {
            matches!(walker.target, Some(Target::Nearest(_)))
                && walker.need == Need::None
                && walker.until_look > 0.0
        })
    }
}
