//! Giving agents their targets.

use crate::error::{at_most, check_distance, check_point};
use crate::{AgentId, Error, Navigation, Point, Status, Target, Threat};

/// The most waypoints of one target.
const MAX_WAYPOINTS: usize = 1 << 16;

impl<const D: usize> Navigation<D> {
    /// Sends an agent to a point, after another agent, or to any other [`Target`]. The agent starts
    /// to move in the next step, even before its path is found.
    ///
    /// This is cheap to call every tick. The same target changes nothing. If the target has moved,
    /// the agent keeps following its old path while it replans. An agent that is sent after itself
    /// has arrived at once.
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent or the agent in the target was removed, [`Error::Number`] if a
    /// coordinate or distance is NaN or out of range, [`Error::Empty`] or [`Error::Limit`] unless
    /// there are 1 to 65,536 waypoints, and [`Error::Unknown`] for another world's set of places.
    #[inline]
    #[doc(alias = "set_destination", alias = "move_to")]
    pub fn set_target(&mut self, id: AgentId, target: impl Into<Target<D>>) -> Result<(), Error> {
        self.set_target_within(id, target, 0.0)
    }

    /// [`set_target`](Self::set_target) with a stopping distance: the agent stops once its centre is
    /// `within` this distance of the target, with no wall between them. A target inside an obstacle,
    /// such as the middle of a building, needs only the distance. In 3D the distance is horizontal,
    /// and the agent must be on the target's storey.
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Navigation, Status};
    ///
    /// let mut world = Navigation::new(Grid::new(30, 10)?)?;
    /// let archer = world.add(Agent::new([2.0, 5.0], 0.4, 3.0))?;
    /// world.set_target_within(archer, [28.0, 5.0], 8.0)?;
    /// world.step(10.0);
    /// assert_eq!(world.status(archer), Some(Status::Arrived));
    /// assert!((world.position(archer).unwrap().x - 20.0).abs() < 0.5);
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`set_target`](Self::set_target), and [`Error::Number`] unless `within` is from 0 to
    /// 1e9.
    #[doc(alias = "stopping_distance")]
    pub fn set_target_within(
        &mut self,
        id: AgentId,
        target: impl Into<Target<D>>,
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

    /// Appends a point to an agent's waypoints, as a click with Shift held does in a strategy game.
    /// If the agent is not on its way to a point or along waypoints, this point becomes its target.
    ///
    /// ```
    /// # use ai_navigation::{Agent, Grid, Navigation, Target};
    /// # let mut world = Navigation::new(Grid::new(10, 10)?)?;
    /// let scout = world.add(Agent::new([1.0, 1.0], 0.4, 3.0))?;
    /// world.queue_target(scout, [8.0, 1.0])?;
    /// world.queue_target(scout, [8.0, 8.0])?;
    /// assert_eq!(world.target(scout), Some(&Target::waypoints([[8.0, 1.0], [8.0, 8.0]])));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`set_target`](Self::set_target).
    pub fn queue_target(&mut self, id: AgentId, point: impl Into<[f32; D]>) -> Result<(), Error> {
        let point = Point::from(point.into());
        let walker = self.state.walker_mut(id)?;
        let earlier: &[Point<D>] = match &walker.target {
            _ if walker.status == Status::Arrived => &[],
            Some(Target::Point(first)) => std::slice::from_ref(first),
            Some(Target::Waypoints(points)) => points,
            _ => &[],
        };
        if earlier.is_empty() {
            return self.set_target(id, Target::Point(point));
        }
        let target = Target::Waypoints(earlier.iter().copied().chain([point]).collect());
        self.check_target(&target)?;
        self.state.walker_mut(id)?.target = Some(target);
        Ok(())
    }

    /// Makes an agent idle. It stops where it is, still makes way for others, and then steps back.
    ///
    /// # Errors
    /// [`Error::Gone`] if the agent was removed.
    pub fn stop(&mut self, id: AgentId) -> Result<(), Error> {
        let walker = self.state.walker_mut(id)?;
        if walker.target.is_some() && !walker.is_crossing() {
            self.crowd.halt(id.0)?;
        }
        walker.make_idle();
        Ok(())
    }

    /// An agent's target, if it has one.
    pub fn target(&self, id: AgentId) -> Option<&Target<D>> {
        self.state.walker(id)?.target.as_ref()
    }

    pub(crate) fn check_target(&self, target: &Target<D>) -> Result<(), Error> {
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
