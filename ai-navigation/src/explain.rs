//! Debugging: why an agent does what it does, as data and as shapes to draw.

use std::fmt;

use ai_steering::crowd;

use crate::geometry::{distance, height, lift};
use crate::passages::Claim;
use crate::walker::{Motion, Need, Walker};
use crate::{AgentId, Navigation, Point, Status, Target};

/// What an agent is following.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Means {
    /// Nothing: the agent is idle, or has arrived.
    Nothing,
    /// The agent walks in about the right direction while it waits for its route.
    Guess,
    /// A route of its own.
    Route,
    /// The route of its group.
    GroupRoute,
    /// The flow field of its set of places.
    FlowField,
}

/// Why an agent moves as it does, from [`Navigation::explain`]. `Display` gives one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<const D: usize = 2> {
    /// The agent's status.
    pub status: Status,
    /// The agent's target.
    pub target: Option<Target<D>>,
    /// What the agent is following.
    pub means: Means,
    /// The agent's position, and then the corners of its route that are still to come.
    pub route: Vec<Point<D>>,
    /// The remaining distance along that route, without links.
    pub distance: f32,
    /// Whether the agent has requested a new route, and is waiting for search budget.
    pub wants_route: bool,
    /// The mouth of the narrow passage at which the agent waits for its turn.
    pub waits_at: Option<Point<D>>,
    /// The preferred velocity, and the agents and walls that constrain it. In 3D, its x and y are
    /// the world's x and z.
    pub avoidance: crowd::Explanation,
}

impl<const D: usize> fmt::Display for Explanation<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.status {
            Status::Idle => return f.write_str("idle, with no target"),
            Status::Arrived => return f.write_str("arrived"),
            Status::AtLink => return f.write_str("crossing a link"),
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

/// What a [`DebugShape`] shows. Choose a colour for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// The agent's disc.
    Body,
    /// One second of its current velocity.
    Velocity,
    /// A leg of its route that it walks.
    Route,
    /// A leg that crosses a link.
    Link,
    /// The straight line to its aim point.
    Aim,
    /// Where it will stand.
    Destination,
    /// The mouth of a narrow passage that admits it.
    OpenPassage,
    /// The mouth of a narrow passage at which it must wait.
    ClosedPassage,
}

/// A shape to draw, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "gizmo")]
pub enum DebugShape<const D: usize = 2> {
    /// A line between two points.
    Line(Meaning, Point<D>, Point<D>),
    /// A circle, by its centre and radius. In 3D it is horizontal.
    Circle(Meaning, Point<D>, f32),
}

impl<const D: usize> Navigation<D> {
    /// Why an agent would move as it does in a step of `dt` seconds, or `None` if it was removed. This
    /// costs about as much as a step.
    ///
    /// ```
    /// # use ai_navigation::{Agent, Grid, Navigation};
    /// let mut world = Navigation::new(Grid::new(20, 5)?)?;
    /// let id = world.add(Agent::new([2.5, 2.5], 0.4, 3.0))?;
    /// world.set_target(id, [18.5, 2.5])?;
    /// world.step(1.0);
    /// let explanation = world.explain(id, 1.0 / 30.0).unwrap();
    /// assert_eq!(explanation.to_string(), "moving; 13.0 to go on its own route");
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    pub fn explain(&self, id: AgentId, dt: f32) -> Option<Explanation<D>> {
        let walker = self.state.walker(id)?;
        let position = self.position(id)?;
        let remaining = match (walker.trip, walker.motion) {
            (None, _) => 0.0,
            (Some(_), Motion::Finish(end)) => distance(position, end),
            (Some(trip), _) => walker.route.remaining(trip.follower.leg(), position),
        };
        let waiting = walker.claim.filter(|claim| !claim.is_admitted);
        Some(Explanation {
            status: walker.status,
            target: walker.target.clone(),
            means: walker.means(),
            route: [position].iter().chain(self.route(id)).copied().collect(),
            distance: remaining,
            wants_route: walker.need != Need::None,
            waits_at: waiting.map(|claim| self.mouth_of(claim)),
            avoidance: self.crowd.explain(id.0, dt)?,
        })
    }

    /// Whether an agent is under way with neither a route nor a flow field, because its route has not
    /// been found yet.
    #[doc(alias = "path_pending")]
    pub fn is_waiting_for_route(&self, id: AgentId) -> bool {
        self.state.walker(id).is_some_and(|walker| walker.means() == Means::Guess)
    }

    /// The number of agents that need a route now: they have none, or an edit has blocked theirs. If
    /// this is often high, raise [`Settings::search_budget`](crate::Settings::search_budget).
    pub fn routes_wanted(&self) -> usize {
        self.state.walkers.iter().flatten().filter(|walker| walker.need == Need::Urgent).count()
    }

    /// An agent's body, velocity, aim and route, to draw. There are none if the agent was removed.
    pub fn debug_shapes(&self, id: AgentId) -> Vec<DebugShape<D>> {
        self.try_debug_shapes(id).unwrap_or_default()
    }

    fn try_debug_shapes(&self, id: AgentId) -> Option<Vec<DebugShape<D>>> {
        let walker = self.state.walker(id)?;
        let crowd::Agent { radius, goal, .. } = *self.crowd.get(id.0)?;
        let position = self.position(id)?;
        let aim_height = match walker.motion {
            Motion::Toward(aim) | Motion::Finish(aim) | Motion::Enter(_, aim) => height(aim),
            Motion::Halt | Motion::Manual(..) => height(position),
        };
        let mut shapes = vec![
            DebugShape::Circle(Meaning::Body, position, radius),
            DebugShape::Line(Meaning::Velocity, position, position + self.velocity(id)?),
            DebugShape::Line(Meaning::Aim, position, lift(goal, aim_height)),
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
        Some(shapes)
    }

    fn mouth_of(&self, claim: Claim) -> Point<D> {
        self.state.passages[claim.passage as usize].entry(claim).point
    }
}

impl<const D: usize> Walker<D> {
    fn means(&self) -> Means {
        // Following a field is the only way to look ahead with no route and without requesting one.
        let is_on_field = matches!(self.target, Some(Target::Nearest(_)))
            && self.need == Need::None
            && self.until_look > 0.0;
        match (self.status, self.trip) {
            (Status::Idle | Status::Arrived, _) => Means::Nothing,
            (_, Some(_)) if self.slot.is_some_and(|slot| slot.shares_route) => Means::GroupRoute,
            (_, Some(_)) => Means::Route,
            (_, None) if is_on_field => Means::FlowField,
            (_, None) => Means::Guess,
        }
    }
}
