//! Off-mesh links: adding them, and taking agents across them.

use std::f32::consts::TAU;
use std::sync::Arc;

use ai_pathing::Crossing;
use ai_steering::vector::at_angle;

use crate::agent::position_of;
use crate::changes::Change;
use crate::error::{check_distance, check_point};
use crate::geometry::{cast, distance, flat};
use crate::profile::check_kind;
use crate::walker::Motion;
use crate::{AgentId, Error, Event, LinkId, Navigation, Point, Status};

/// An agent enters a link from this many radii away.
const REACH: f32 = 0.75;
/// The same for an agent that is held up, since another may be resting on the entrance.
const HELD_UP_REACH: f32 = 3.0;
/// If the exit is occupied, an agent waits this long, in radii of walking, and then comes out beside
/// the exit.
const EXIT_WAIT: f32 = 6.0;
/// The number of circles round an exit on which a free position is looked for.
const RINGS: usize = 3;
/// The positions tried on each circle.
const POSITIONS_A_RING: usize = 12;

/// An off-mesh link: a jump, a ladder, a drop or a teleporter. Paths use it when that is cheapest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "OffMeshLink", alias = "off-mesh connection")]
pub struct Link<const D: usize = 2> {
    /// The entrance.
    pub from: Point<D>,
    /// The exit.
    pub to: Point<D>,
    /// The cost of crossing, as a distance on plain ground, from 0 to 1e9.
    pub cost: f32,
    /// Whether the link can also be crossed from `to` to `from`.
    pub two_way: bool,
    /// The kind by which a [`Profile`](crate::Profile) prices or forbids the link, below
    /// [`KINDS`](crate::KINDS). The default is 0.
    pub kind: u8,
}

impl<const D: usize> Link<D> {
    /// A link of kind 0 that can only be crossed from `from` to `to`.
    pub fn one_way(from: impl Into<[f32; D]>, to: impl Into<[f32; D]>, cost: f32) -> Self {
        let from = Point::from(from.into());
        let to = Point::from(to.into());
        Self { from, to, cost, two_way: false, kind: 0 }
    }

    /// A link of kind 0 that can be crossed in both directions.
    pub fn two_way(from: impl Into<[f32; D]>, to: impl Into<[f32; D]>, cost: f32) -> Self {
        Self { two_way: true, ..Self::one_way(from, to, cost) }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_point("a link's end", self.from)?;
        check_point("a link's end", self.to)?;
        check_distance("a link's cost", self.cost)?;
        check_kind(self.kind)
    }

    pub(crate) fn cast<const E: usize>(self) -> Link<E> {
        let Self { from, to, cost, two_way, kind } = self;
        Link { from: cast(from), to: cast(to), cost, two_way, kind }
    }
}

impl<const D: usize> Navigation<D> {
    /// Adds a link. An agent can use it while the agent fits at or beside both ends.
    ///
    /// ```
    /// use ai_navigation::{Agent, Event, Grid, Link, Navigation};
    ///
    /// let mut world = Navigation::new(Grid::from_fn(20, 5, |x, _| x != 10)?)?; // a chasm
    /// let jump = world.add_link(Link::one_way([9.5, 2.5], [11.5, 2.5], 4.0))?;
    /// let id = world.add(Agent::new([2.5, 2.5], 0.4, 3.0))?;
    /// world.set_target(id, [18.5, 2.5])?;
    /// world.step(10.0);
    /// assert_eq!(world.events(), [Event::Crossed(id, jump), Event::Arrived(id)]);
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] if a field is out of range, and [`Error::Limit`] if a 2D map has 1,024 links
    /// already. A navigation mesh reports its own limits.
    pub fn add_link(&mut self, link: Link<D>) -> Result<LinkId, Error> {
        link.validate()?;
        let id = Arc::make_mut(&mut self.map).add_link(link)?;
        self.record_change(Change::LinkOpened)?;
        Ok(id)
    }

    /// Removes a link, and returns it. An agent that is already on the link finishes crossing.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link<D>, Error> {
        let (link, _) = self.map.link(id).ok_or(unknown_link(id))?;
        Arc::make_mut(&mut self.map).remove_link(id)?;
        self.record_change(Change::LinkClosed(id))?;
        Ok(link)
    }

    /// Enables or disables a link.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such link.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        let (_, was_enabled) = self.map.link::<D>(id).ok_or(unknown_link(id))?;
        if was_enabled == enabled {
            return Ok(());
        }
        Arc::make_mut(&mut self.map).set_link_enabled(id, enabled)?;
        self.record_change(if enabled { Change::LinkOpened } else { Change::LinkClosed(id) })
    }

    /// The links, enabled or not, oldest first.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, Link<D>)> {
        self.map.link_ids().into_iter().filter_map(|id| Some((id, self.map.link(id)?.0)))
    }

    /// Puts an agent with [`manual_links`](crate::Agent::manual_links) at the exit of the link where it
    /// waits, and lets it walk on. Play your animation between [`Event::AtLink`] and this call.
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Link, Navigation, Status};
    ///
    /// let mut world = Navigation::new(Grid::from_fn(20, 5, |x, _| x != 10)?)?;
    /// world.add_link(Link::one_way([9.5, 2.5], [11.5, 2.5], 4.0))?;
    /// let id = world.add(Agent { manual_links: true, ..Agent::new([2.5, 2.5], 0.4, 3.0) })?;
    /// world.set_target(id, [18.5, 2.5])?;
    /// world.step(10.0);
    /// assert_eq!(world.status(id), Some(Status::AtLink));
    /// world.finish_link(id)?;
    /// assert_eq!(world.position(id), Some([11.5, 2.5].into()));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed, and [`Error::NotAtLink`] if its status is not
    /// [`Status::AtLink`].
    pub fn finish_link(&mut self, id: AgentId) -> Result<(), Error> {
        let Motion::Manual(crossing, exit) = self.state.walker_mut(id)?.motion else {
            return Err(Error::NotAtLink(id));
        };
        let position = self.free_position_at(id, exit, true).unwrap_or(exit);
        self.leave_link(id, crossing, position)
    }

    /// Starts the crossing of each agent that has reached the entrance of a link.
    pub(crate) fn cross_links(&mut self, dt: f32) {
        for index in 0..self.scratch.active.len() {
            self.cross_link(self.scratch.active[index] as usize, dt);
        }
    }

    #[inline]
    fn cross_link(&mut self, slot: usize, dt: f32) -> Option<()> {
        let walker = self.state.walkers[slot].as_ref()?;
        let Motion::Enter(crossing, entrance) = walker.motion else { return None };
        let id = walker.id;
        let body = self.crowd.get(id.0)?;
        let is_held_up = walker.held_for > EXIT_WAIT;
        let radii = if is_held_up { HELD_UP_REACH } else { REACH };
        let reach = radii * body.radius + body.speed * dt;
        if distance(self.position(id)?, entrance) > reach || walker.trip.is_none() {
            return None;
        }
        let (link, _) = self.map.link::<D>(crossing.link).filter(|&(_, enabled)| enabled)?;
        let corner = *walker.route.path.points.get(crossing.leg + 1)?;
        let is_forward = distance(corner, link.to) + distance(entrance, link.from)
            <= distance(corner, link.from) + distance(entrance, link.to);
        let (from, to) = if is_forward { (link.from, link.to) } else { (link.to, link.from) };
        let exit = self.ground_of(id)?.link_exit(corner, to);

        let has_link_speed = self.footings.get(slot).is_some_and(|it| it.link_speed.is_some());
        if walker.manual_links || has_link_speed {
            let walker = self.state.walkers[slot].as_mut()?;
            walker.motion = Motion::Manual(crossing, exit);
            walker.status = Status::AtLink;
            walker.claim = None;
            self.state.events.push(Event::AtLink { agent: id, link: crossing.link, from, to });
            self.command(slot);
        } else {
            let position = self.free_position_at(id, exit, is_held_up)?;
            self.leave_link(id, crossing, position).ok()?;
            self.state.events.push(Event::Crossed(id, crossing.link));
        }
        Some(())
    }

    /// A position at or beside an exit where an agent overlaps no other.
    fn free_position_at(
        &self,
        id: AgentId,
        exit: Point<D>,
        may_step_aside: bool,
    ) -> Option<Point<D>> {
        let radius = self.crowd.get(id.0)?.radius;
        let avoids = self.crowd.settings(id.0)?.avoids;
        let is_free = |position: Point<D>| {
            self.crowd.iter().all(|(other, body)| {
                let gap = body.radius + radius;
                let offset = position_of::<D>(body, &self.footings, other.slot()) - position;
                offset.norm_squared() >= gap * gap
                    || other == id.0
                    || self.crowd.settings(other).is_some_and(|it| it.layers & avoids == 0)
            })
        };
        if is_free(exit) {
            return Some(exit);
        }
        let ground = self.ground_of(id).filter(|_| may_step_aside)?;
        (0..RINGS * POSITIONS_A_RING).find_map(|index| {
            let ring = (index / POSITIONS_A_RING + 1) as f32;
            let angle = TAU * index as f32 / POSITIONS_A_RING as f32;
            let beside = flat(exit) + at_angle(angle) * (1.1 * ring * radius);
            ground.step_aside(exit, beside).filter(|&position| is_free(position))
        })
    }

    /// Puts an agent at the far end of a link, and lets it follow its route from there.
    pub(crate) fn leave_link(
        &mut self,
        id: AgentId,
        crossing: Crossing,
        position: Point<D>,
    ) -> Result<(), Error> {
        let walker = self.state.walker_mut(id)?;
        if let Some(trip) = &mut walker.trip {
            trip.follower.cross(crossing);
        }
        walker.motion = Motion::Toward(position);
        walker.until_look = 0.0;
        walker.claim = None;
        walker.status = if walker.target.is_some() { Status::Moving } else { Status::Idle };
        self.teleport(id, position)?;
        Ok(self.crowd.set_goal(id.0, flat(position))?)
    }
}

pub(crate) fn unknown_link(id: LinkId) -> Error {
    Error::Unknown { what: "link", number: id.number() }
}
