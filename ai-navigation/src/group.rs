//! Moving a group in formation.
//!
//! The members share one route. Each follows it at its own distance to the side, as far as the walls
//! leave room, and at a speed that keeps it level with the others. So the formation narrows at a door
//! and forms again beyond it, and no member ever has to wait for another.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use ai_pathing::follow::{Follower, Ground};
use ai_steering::formation::{Assignment, MAX_SLOTS};
use ai_steering::vector::{direction, perpendicular};

use crate::error::{at_most, check_distance, check_point};
use crate::map::{AgentGround, Bounds, distance};
use crate::walker::{Motion, Route, Trip};
use crate::{AgentId, Error, Event, Navigation, Pattern, Point, Status, Target, Vector};

/// The most agents in one group.
pub const MAX_GROUP: usize = 4096;
/// The default spacing, in radii of the widest member.
const SPACING: f32 = 3.0;
/// A group walks at this share of its slowest member's speed, so that stragglers can catch up.
const PACE: f32 = 0.85;
/// A member that is this many spacings out of place doubles its speed, or slows to the least share.
const CATCH_UP: f32 = 2.0;
const SLOWEST: f32 = 0.3;
/// A member steers for its place beside this sample of the route.
const AHEAD: usize = 4;

/// The shape that a group keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formation {
    /// The default is [`Pattern::Block`].
    pub pattern: Pattern,
    /// The distance between neighbours, in world units. It is raised to what the widest member needs.
    /// The default, `None`, is three of that member's radii.
    pub spacing: Option<f32>,
}

impl Default for Formation {
    fn default() -> Self {
        Pattern::Block.into()
    }
}

impl From<Pattern> for Formation {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, spacing: None }
    }
}

/// An agent's place in its group.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Slot {
    pub group: u32,
    /// How far it keeps to the left of the route, and behind the front.
    pub left: f32,
    pub back: f32,
    /// Whether its route is the group's, and not one of its own to its final place.
    pub shares_route: bool,
    /// How far it has yet to walk.
    pub lag: f32,
    pub speed: f32,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Group {
    pub spacing: f32,
    /// The members that are under way, the sum of their lags, and the least of their speeds.
    pub members: u32,
    pub total_lag: f32,
    pub slowest: f32,
}

impl Slot {
    /// Its place beside the route a little way ahead, if it can walk straight there.
    pub fn aim(
        &self,
        ground: &AgentGround<'_>,
        position: Point,
        samples: impl Iterator<Item = Point>,
    ) -> Option<Point> {
        let mut ahead = self.shares_route.then_some(samples)?.skip(AHEAD - 1);
        let [before, point, after] = [ahead.next()?, ahead.next()?, ahead.next()?];
        let side = perpendicular(direction(after - before)?) * self.left.signum();
        let margin = 1.2 * ground.radius;
        let reach = self.left.abs() + margin;
        let room = ground.walls.cast(point, point + side * reach).map_or(1.0, |hit| hit.fraction);
        let aim = point + side * (room * reach - margin).max(0.0);
        let highest = ground.cost_at(position).max(ground.cost_at(point));
        ground.is_open(position, aim, highest).then_some(aim)
    }
}

impl Navigation {
    /// Sends agents to a point in formation, with one search for them all.
    ///
    /// Each member's target becomes its own place there, which it can reach: places that a wall spoils
    /// are moved. A member that loses sight of the route, or has another profile than the widest
    /// member, finds its own way. A new target takes an agent out of the group.
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Navigation, Pattern, Status};
    ///
    /// let mut world = Navigation::new(Grid::from_fn(40, 20, |x, y| x != 20 || y == 9)?)?;
    /// let add = |n: u8| world.add(Agent::new([3.0, 6.0 + f32::from(n)], 0.4, 3.0));
    /// let squad = (0..6).map(add).collect::<Result<Vec<_>, _>>()?;
    /// world.order_group(&squad, [35.0, 10.0], Pattern::Wedge)?;
    /// world.step(40.0);
    /// assert!(squad.iter().all(|&id| world.status(id) == Some(Status::Arrived)));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no members or over [`MAX_GROUP`], one is gone or listed twice, or a number is out of
    /// range.
    pub fn order_group(
        &mut self,
        members: &[AgentId],
        target: impl Into<[f32; 2]>,
        formation: impl Into<Formation>,
    ) -> Result<(), Error> {
        let target = Point::from(target.into());
        let formation = formation.into();
        check_point("target", target)?;
        check_distance("spacing", formation.spacing.unwrap_or(0.0))?;
        at_most("agents in a group", members.len(), MAX_GROUP)?;
        let mut seen = BTreeSet::new();
        let mut positions = Vec::new();
        let mut widest = (0.0, *members.first().ok_or(Error::Empty("agent in a group"))?);
        for &id in members {
            let body = self.body(id)?;
            seen.insert(id).then_some(()).ok_or(Error::Repeated(id))?;
            positions.push(body.position);
            widest = if body.radius > widest.0 { (body.radius, id) } else { widest };
        }
        let (radius, leader) = widest;
        let leader = self.state.walker_mut(leader)?;
        let (layer, profile) = (leader.layer, leader.profile);
        let spacing = formation.spacing.unwrap_or(SPACING * radius).max(2.05 * radius);

        // The route starts at the member nearest to the middle, since the middle may be in a wall.
        let offsets: Vector = positions.iter().map(|&at| at - positions[0]).sum();
        let start =
            crate::map::nearest_of(&positions, positions[0] + offsets / members.len() as f32);
        let mut route = Route::default();
        self.repair(u32::MAX);
        let found =
            self.map.search(layer, start, &[target], &mut self.scratch.searches, &mut route.path);
        self.state.debt = self.state.debt.saturating_add(found.work);
        route.bounds = Bounds::around(&route.path.points);
        let corners = &route.path.points;
        let (end, is_reached) = self.map.ending(layer, corners[corners.len() - 1], found, radius);
        let is_blocked = !is_reached && !self.map.is_solid(target);

        let is_apart = |from: Point| move |at: &&Point| distance(**at, from) > 2.0 * spacing;
        let forward = |way: Vector| direction(way).unwrap_or_else(Vector::x);
        let first_heading =
            forward(*corners.iter().find(is_apart(start)).unwrap_or(&target) - start);
        let last_heading = forward(end - *corners.iter().rfind(is_apart(end)).unwrap_or(&start));
        let shape: Vec<Point> =
            formation.pattern.slots(members.len(), spacing, [0.0; 2], [1.0, 0.0]).collect();
        let in_frame = |at: &Point| {
            let offset = at - start;
            Point::from([offset.dot(&first_heading), offset.dot(&perpendicular(first_heading))])
        };
        let taken = assign(&positions.iter().map(in_frame).collect::<Vec<_>>(), &shape)?;
        let places =
            final_places(&self.map.ground(layer, radius), &shape, end, last_heading, spacing);

        let group = self.free_group(spacing);
        let route = Arc::new(route);
        for (&id, slot) in members.iter().zip(taken) {
            let speed = self.body(id)?.speed;
            let walker = self.state.walker_mut(id)?;
            // Those who cannot get there keep the true target, so that they resume when a way opens.
            let goal = if is_blocked { target } else { places[slot] };
            walker.retarget(Target::Point(goal), 0.0);
            walker.start_afresh();
            let shares_route = walker.profile == profile && !walker.is_crossing();
            let [forward, left] = shape[slot].into();
            walker.slot = Some(Slot { group, left, back: -forward, shares_route, lag: 0.0, speed });
            if shares_route {
                walker.route = route.clone();
                walker.trip = Some(Trip { follower: Follower::default(), goal, end: places[slot] });
                walker.is_blocked = is_blocked;
            }
            if shares_route && is_blocked {
                walker.status = Status::Blocked;
                self.state.pending.push(Event::Blocked(id));
            }
        }
        Ok(())
    }

    /// The number of a group that has no members.
    fn free_group(&mut self, spacing: f32) -> u32 {
        let groups = &mut self.state.groups;
        let index = groups.iter().position(|group| group.members == 0).unwrap_or(groups.len());
        groups.resize(groups.len().max(index + 1), Group::default());
        groups[index] = Group { spacing, members: 1, ..Group::default() };
        index as u32
    }

    /// Sets each member's speed, so that it keeps level with its group.
    pub(crate) fn keep_formations(&mut self, dt: f32) {
        let state = &mut self.state;
        if state.groups.iter().all(|group| group.members == 0) {
            return;
        }
        for group in &mut state.groups {
            *group = Group { spacing: group.spacing, slowest: f32::MAX, ..Group::default() };
        }
        for &index in &self.scratch.active {
            let Some(walker) = &mut state.walkers[index as usize] else { continue };
            if matches!(walker.motion, Motion::Finish(_)) {
                walker.slot = None;
            }
            if let Some(slot) = &mut walker.slot
                && let Some(body) = self.crowd.get(walker.id.0)
            {
                let group = &mut state.groups[slot.group as usize];
                slot.lag -= body.velocity.norm() * dt;
                group.members += 1;
                group.total_lag += slot.lag;
                group.slowest = group.slowest.min(body.speed);
            }
        }
        for number in 0..self.scratch.active.len() {
            let index = self.scratch.active[number] as usize;
            if let Some(walker) = &mut self.state.walkers[index]
                && let Some(slot) = &mut walker.slot
            {
                let group = &self.state.groups[slot.group as usize];
                let behind = slot.lag - group.total_lag / group.members as f32;
                let share = (1.0 + behind / (CATCH_UP * group.spacing)).clamp(SLOWEST, 2.0);
                slot.speed = (PACE * group.slowest * share).clamp(1e-6, 1e6);
                if matches!(walker.motion, Motion::Toward(_))
                    && walker.claim.is_none_or(|it| it.is_admitted)
                {
                    self.command(index);
                }
            }
        }
    }
}

/// The slot of each member, such that few cross each other's way.
fn assign(members: &[Point], slots: &[Point]) -> Result<Vec<usize>, Error> {
    if members.len() <= MAX_SLOTS {
        return Ok(Assignment::default().assign(members, slots)?.to_vec());
    }
    // The Hungarian method would take too long, so both are sorted into ranks.
    let in_ranks = |points: &[Point]| {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&a, &b| points[b].x.total_cmp(&points[a].x));
        for rank in order.chunks_mut(points.len().isqrt()) {
            rank.sort_by(|&a, &b| points[a].y.total_cmp(&points[b].y));
        }
        order
    };
    let mut taken = vec![0; members.len()];
    for (member, slot) in in_ranks(members).into_iter().zip(in_ranks(slots)) {
        taken[member] = slot;
    }
    Ok(taken)
}

/// Where each slot of `shape` is at the end of the route. One that cannot be seen from `end` takes the
/// nearest spare point of a lattice that is flooded from there.
fn final_places(
    ground: &AgentGround<'_>,
    shape: &[Point],
    end: Point,
    heading: Vector,
    spacing: f32,
) -> Vec<Point> {
    let in_world = |x: f32, y: f32| end + heading * x + perpendicular(heading) * y;
    let is_reachable = |from: Point, to: Point| from == to || ground.walk(from, to).is_some();
    let ideal = shape.iter().map(|slot| in_world(slot.x, slot.y));
    let ideal: Vec<_> =
        ideal.map(|place| Some(place).filter(|&it| is_reachable(end, it))).collect();
    let mut taken: Vec<Point> = ideal.iter().flatten().copied().collect();

    // The lattice is finer than the spacing, so that it passes through doors.
    let pitch = 0.5 * spacing.min(2.0 * ground.spacing());
    let at = |[x, y]: [i32; 2]| in_world(x as f32 * pitch, y as f32 * pitch);
    let mut reached = BTreeSet::from([[0, 0]]);
    let mut open = VecDeque::from([[0, 0]]);
    let limit = 64 * (shape.len() + 16);
    let mut next_spare = || {
        while let Some([x, y]) = open.pop_front() {
            let place = at([x, y]);
            for next in [[x - 1, y], [x, y + 1], [x, y - 1], [x + 1, y]] {
                if reached.len() < limit
                    && !reached.contains(&next)
                    && is_reachable(place, at(next))
                {
                    reached.insert(next);
                    open.push_back(next);
                }
            }
            if taken.iter().all(|&other| distance(other, place) > 0.95 * spacing) {
                taken.push(place);
                return place;
            }
        }
        end
    };
    ideal.into_iter().map(|place| place.unwrap_or_else(&mut next_spare)).collect()
}
