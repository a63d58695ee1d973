//! Giving agents their targets.

use crate::error::{at_most, check_distance, check_point};
use crate::walker::{Motion, Need, Walker};
use crate::{AgentId, Error, Navigation, Point, Status, Target, Threat};

/// The most waypoints of one target.
const MAX_WAYPOINTS: usize = 1 << 16;

impl Navigation {
    /// Sends an agent to a point, after another agent, or to any other [`Target`]. It starts to move
    /// in the next step, even before its path is found.
    ///
    /// It is cheap to call every tick. The same target changes nothing, and for one that has moved the
    /// agent keeps walking its old path while a new one is found.
    #[inline]
    pub fn set_target(&mut self, id: AgentId, target: impl Into<Target>) -> Result<(), Error> {
        self.set_target_within(id, target, 0.0)
    }

    /// [`set_target`](Self::set_target), but the agent stops once its centre is `within` this distance
    /// of the target with no wall between. A target inside an obstacle, such as the middle of a
    /// building, needs only the distance.
    pub fn set_target_within(
        &mut self,
        id: AgentId,
        target: impl Into<Target>,
        within: f32,
    ) -> Result<(), Error> {
        let target = target.into();
        let walker = self.state.walker_mut(id)?;
        if walker.target.as_ref() == Some(&target) && walker.within == within {
            return Ok(());
        }
        check_distance("within", within)?;
        self.check_target(&target)?;
        if let Target::Agent(other) | Target::AwayFrom { threat: Threat::Agent(other), .. } = target
        {
            self.body(other)?;
        }
        self.state.walker_mut(id)?.retarget(target, within);
        Ok(())
    }

    /// Adds a point to the end of an agent's waypoints, as with a click while Shift is held. If it is
    /// not on its way to a point or along waypoints, this becomes its target.
    pub fn queue_target(&mut self, id: AgentId, point: impl Into<[f32; 2]>) -> Result<(), Error> {
        let point = Point::from(point.into());
        let walker = self.state.walker_mut(id)?;
        let earlier = match &walker.target {
            _ if walker.status == Status::Arrived => &[],
            Some(Target::Point(first)) => std::slice::from_ref(first),
            Some(Target::Waypoints(points)) => points,
            _ => &[][..],
        };
        if earlier.is_empty() {
            return self.set_target(id, point);
        }
        let target = Target::waypoints(earlier.iter().copied().chain([point]));
        self.check_target(&target)?;
        self.state.walker_mut(id)?.target = Some(target);
        Ok(())
    }

    /// Makes an agent idle. It stops, makes way for others, and steps back.
    pub fn stop(&mut self, id: AgentId) -> Result<(), Error> {
        let walker = self.state.walker_mut(id)?;
        if walker.target.is_some() && !walker.is_crossing() {
            self.crowd.halt(id.0)?;
        }
        walker.make_idle();
        Ok(())
    }

    /// An agent's target, if it has one.
    pub fn target(&self, id: AgentId) -> Option<&Target> {
        self.state.walker(id)?.target.as_ref()
    }

    pub(crate) fn check_target(&self, target: &Target) -> Result<(), Error> {
        match target {
            Target::Point(point) => check_point("target", *point),
            Target::Agent(_) => Ok(()),
            Target::Nearest(places) => self.places(*places).map(drop),
            Target::Waypoints(points) | Target::Patrol(points) => {
                points.first().ok_or(Error::Empty("waypoint"))?;
                at_most("waypoints", points.len(), MAX_WAYPOINTS)?;
                points.iter().try_for_each(|&point| check_point("a waypoint", point))
            }
            Target::AwayFrom { threat, distance } => {
                if let Threat::Point(point) = threat {
                    check_point("threat", *point)?;
                }
                check_distance("distance", *distance)
            }
        }
    }
}

impl Walker {
    pub fn retarget(&mut self, target: Target, within: f32) {
        // A point that has moved keeps its trip. The next look decides whether it is still of use.
        let has_moved = self.slot.is_none()
            && matches!(
                (&self.target, &target),
                (Some(Target::Point(_)), Target::Point(_))
                    | (Some(Target::AwayFrom { .. }), Target::AwayFrom { .. })
            );
        self.target = Some(target);
        self.within = within;
        self.waypoint = 0;
        self.slot = None;
        self.until_look = 0.0;
        if !has_moved {
            self.start_afresh();
        }
        if matches!(self.status, Status::Idle | Status::Arrived) || !has_moved {
            self.status = if self.is_crossing() { Status::AtLink } else { Status::Moving };
        }
    }

    /// Forgets how it was getting on with its last goal.
    pub fn start_afresh(&mut self) {
        self.drop_trip();
        self.is_blocked = false;
        self.is_announced = false;
        self.held_for = 0.0;
        self.retries = 0;
    }

    pub fn make_idle(&mut self) {
        self.start_afresh();
        self.target = None;
        self.slot = None;
        self.need = Need::None;
        if !self.is_crossing() {
            self.status = Status::Idle;
            self.motion = Motion::Halt;
        }
    }
}
