//! Taking agents across links.

use std::f32::consts::TAU;

use ai_pathing::Crossing;
use ai_steering::vector::at_angle;

use crate::map::distance;
use crate::walker::Motion;
use crate::{AgentId, Error, Event, Navigation, Point, Status};

/// An agent enters a link from this many radii.
const REACH: f32 = 0.75;
/// If the exit is taken, it waits for as long as walking this many radii takes, and then comes out
/// beside the exit.
const EXIT_WAIT: f32 = 6.0;
/// The rings of places round an exit that are tried, and the places on each.
const RINGS: usize = 3;
const PLACES: usize = 12;

impl Navigation {
    /// Puts an agent with [`manual_links`](crate::Agent::manual_links) at the exit of the link where it
    /// waits, and sends it on. Play your animation between [`Event::AtLink`] and this call.
    ///
    /// # Errors
    /// [`Error::NotAtLink`] if its status is not [`Status::AtLink`].
    pub fn finish_link(&mut self, id: AgentId) -> Result<(), Error> {
        let Motion::Manual(crossing, exit) = self.state.walker_mut(id)?.motion else {
            return Err(Error::NotAtLink(id));
        };
        let place = self.room_at(id, exit, true).unwrap_or(exit);
        self.come_out(id, crossing, place)
    }

    /// Takes across, or hands to the game, those who have reached the entrance of a link.
    pub(crate) fn cross_links(&mut self, dt: f32) {
        if self.map.features.links.is_empty() {
            return;
        }
        for number in 0..self.scratch.active.len() {
            self.cross_link(self.scratch.active[number] as usize, dt);
        }
    }

    fn cross_link(&mut self, slot: usize, dt: f32) -> Option<()> {
        let walker = self.state.walkers[slot].as_mut()?;
        let Motion::Enter(crossing, entrance) = walker.motion else { return None };
        let id = walker.id;
        let body = *self.crowd.get(id.0)?;
        // Someone may be resting on the entrance.
        let is_held_up = walker.held_for > EXIT_WAIT;
        let reach = if is_held_up { 3.0 } else { REACH } * body.radius + body.speed * dt;
        if distance(body.position, entrance) > reach || walker.trip.is_none() {
            return None;
        }
        let link = self.map.features.link(crossing.link).filter(|entry| entry.enabled)?.link;
        let exit = *walker.route.path.points.get(crossing.leg + 1)?;
        let is_forward = distance(exit, link.to) + distance(entrance, link.from)
            <= distance(exit, link.from) + distance(entrance, link.to);
        let [from, to] = if is_forward { [link.from, link.to] } else { [link.to, link.from] };
        let fit = self.map.walls.nearest_free(to, body.radius);
        let exit = fit
            .filter(|&fit| self.map.walls.is_clear(exit, fit, 0.9 * body.radius))
            .unwrap_or(exit);
        if walker.manual_links {
            walker.motion = Motion::Manual(crossing, exit);
            walker.status = Status::AtLink;
            walker.claim = None;
            self.state.events.push(Event::AtLink { agent: id, link: crossing.link, from, to });
            self.command(slot);
        } else {
            let place = self.room_at(id, exit, is_held_up)?;
            self.come_out(id, crossing, place).ok()?;
            self.state.events.push(Event::Crossed(id, crossing.link));
        }
        Some(())
    }

    /// A place at or beside an exit where an agent overlaps nobody.
    fn room_at(&self, id: AgentId, exit: Point, may_step_aside: bool) -> Option<Point> {
        let radius = self.crowd.get(id.0)?.radius;
        let avoids = self.crowd.settings(id.0)?.avoids;
        let is_free = |place: &Point| {
            self.crowd.iter().all(|(other, body)| {
                let gap = body.radius + radius;
                (body.position - place).norm_squared() >= gap * gap
                    || other == id.0
                    || self.crowd.settings(other).is_some_and(|it| it.layers & avoids == 0)
            })
        };
        let beside = (0..if may_step_aside { RINGS * PLACES } else { 0 }).map(|n| {
            let ring = (n / PLACES + 1) as f32;
            exit + at_angle(TAU * n as f32 / PLACES as f32) * (1.1 * ring * radius)
        });
        let mut places = [exit]
            .into_iter()
            .chain(beside.filter(|&it| self.map.walls.is_clear(exit, it, radius)));
        places.find(is_free)
    }

    fn come_out(&mut self, id: AgentId, crossing: Crossing, place: Point) -> Result<(), Error> {
        self.crowd.teleport(id.0, place)?;
        self.crowd.set_goal(id.0, place)?;
        let walker = self.state.walker_mut(id)?;
        if let Some(trip) = &mut walker.trip {
            trip.follower.cross(crossing);
        }
        walker.motion = Motion::Toward(place);
        walker.until_look = 0.0;
        walker.claim = None;
        walker.status = if walker.target.is_some() { Status::Moving } else { Status::Idle };
        Ok(())
    }
}
