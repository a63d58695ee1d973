//! Moving a group in formation.
//!
//! The members share one route. Each follows it at its own lateral offset, as far as the walls leave
//! room, and at a speed that keeps it level with the others. So the formation narrows at a door and
//! forms again beyond it, and no member has to stop for another.

use std::any::Any;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use ai_pathing::follow::Follower;
use ai_steering::formation::{Assignment, MAX_SLOTS};
use ai_steering::vector::{direction, perpendicular};

use crate::error::{at_most, check_distance, check_point};
use crate::geometry::{Bounds, cast, distance, flat, nearest_of, shifted, wrong_dimension};
use crate::ground::Ground;
use crate::walker::{Motion, Route, Trip};
use crate::{AgentId, Error, Event, Navigation, Pattern, Point, Status, Target, Vector};

/// The most agents in one group.
pub const MAX_GROUP: usize = 4096;
/// The default spacing, in radii of the widest member.
const SPACING: f32 = 3.0;
/// The least spacing, in the same unit: just more than touching.
const MIN_SPACING: f32 = 2.05;
/// A group walks at this share of its slowest member's speed, so that stragglers can catch up.
const PACE: f32 = 0.85;
/// A member that is this many spacings behind doubles its speed.
const CATCH_UP: f32 = 2.0;
/// A member that is ahead slows to no less than this share of the group's speed.
const SLOWEST: f32 = 0.3;
/// A member steers for its slot beside this sample of the route.
const AHEAD: usize = 4;

/// The shape that a group keeps, for [`Navigation::order_group`]. A [`Pattern`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formation {
    /// The default is [`Pattern::Block`].
    pub pattern: Pattern,
    /// The distance between neighbours, in world units, from 0 to 1e9. It is raised to what the
    /// widest member needs. The default, `None`, is three of that member's radii.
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

/// An agent's place in its formation.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Slot {
    pub group: u32,
    /// How far the agent keeps to the left of the route.
    pub left: f32,
    /// How far it keeps behind the front.
    pub back: f32,
    /// Whether its route is the group's, and not one of its own to its final place.
    pub shares_route: bool,
    /// How far it has yet to walk.
    pub lag: f32,
    pub speed: f32,
}

/// A group's totals, which every step recounts. An entry with no members is free for reuse.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Group {
    pub spacing: f32,
    /// The number of members that are under way.
    pub members: u32,
    pub total_lag: f32,
    /// The lowest preferred speed among them.
    pub slowest: f32,
}

impl Slot {
    /// The agent's place beside the route a little way ahead, if it can walk straight there.
    pub fn aim<const D: usize>(
        &self,
        ground: &Ground<'_, D>,
        position: Point<D>,
        samples: impl Iterator<Item = Point<D>>,
    ) -> Option<Point<D>> {
        let mut ahead = samples.skip(AHEAD - 1);
        let before = ahead.next()?;
        let point = ahead.next()?;
        let after = ahead.next()?;
        let side = perpendicular(direction(flat(after) - flat(before))?) * self.left.signum();
        let aim = shifted(point, side * ground.room_beside(point, side, self.left.abs()));
        let highest = ground.cost_at(position).max(ground.cost_at(point));
        ground.is_open(position, aim, highest).then_some(aim)
    }
}

/// A group's route, and what each member needs to join it.
struct GroupPlan<const D: usize> {
    route: Route<D>,
    is_blocked: bool,
    /// By slot: the offset from the leader's place, with x forward and y to the left.
    offsets: Vec<Point>,
    /// By slot: the final place.
    places: Vec<Point<D>>,
    /// By member: its slot.
    slots: Vec<usize>,
}

/// Orders a group in a world of either dimension. This function is not generic, so its work is
/// compiled once here and not again in every crate that calls it.
#[inline(never)]
fn order_formation(
    world: &mut dyn Any,
    members: &[AgentId],
    target: Point<3>,
    formation: Formation,
) -> Result<(), Error> {
    #[cfg(feature = "navmesh")]
    if let Some(world) = world.downcast_mut::<Navigation<3>>() {
        return world.order_formation(members, target, formation);
    }
    let world: &mut Navigation<2> = world.downcast_mut().unwrap_or_else(|| wrong_dimension());
    world.order_formation(members, flat(target), formation)
}

impl<const D: usize> Navigation<D> {
    /// Sends agents to a point in formation, with one search for them all.
    ///
    /// Each member's target becomes its own slot there. Slots that a wall blocks are moved to
    /// reachable ground. A member that loses sight of the route, or has another profile than the
    /// widest member, finds a path of its own. A new target takes an agent out of the group.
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
    /// [`Error::Empty`] or [`Error::Limit`] unless there are 1 to [`MAX_GROUP`] members,
    /// [`Error::Gone`] or [`Error::Repeated`] for a member that was removed or is listed twice, and
    /// [`Error::Number`] if the target or the spacing is out of range.
    #[doc(alias = "squad")]
    pub fn order_group(
        &mut self,
        members: &[AgentId],
        target: impl Into<[f32; D]>,
        formation: impl Into<Formation>,
    ) -> Result<(), Error> {
        order_formation(self, members, cast(Point::from(target.into())), formation.into())
    }

    fn order_formation(
        &mut self,
        members: &[AgentId],
        target: Point<D>,
        formation: Formation,
    ) -> Result<(), Error> {
        check_point("target", target)?;
        check_distance("spacing", formation.spacing.unwrap_or(0.0))?;
        at_most("agents in a group", members.len(), MAX_GROUP)?;
        let mut widest: Option<(AgentId, f32)> = None;
        let mut seen = BTreeSet::new();
        for &id in members {
            let radius = self.body(id)?.radius;
            if !seen.insert(id) {
                return Err(Error::Repeated(id));
            }
            if widest.is_none_or(|(_, largest)| radius > largest) {
                widest = Some((id, radius));
            }
        }
        let (leader, radius) = widest.ok_or(Error::Empty("agent in a group"))?;
        let profile = self.state.walker_mut(leader)?.profile;
        let spacing = formation.spacing.unwrap_or(SPACING * radius).max(MIN_SPACING * radius);
        let plan = self.plan_group(members, leader, target, formation.pattern, spacing)?;

        let group = self.new_group(spacing);
        let route = Arc::new(plan.route);
        for (&id, slot) in members.iter().zip(plan.slots) {
            let speed = self.body(id)?.speed;
            let walker = self.state.walker_mut(id)?;
            let end = plan.places[slot];
            // A blocked group keeps the true target, so that it resumes when a path opens.
            let goal = if plan.is_blocked { target } else { end };
            walker.retarget(Target::Point(goal), 0.0);
            walker.reset_progress();
            let shares_route = walker.profile == profile && !walker.is_crossing();
            let [forward, left] = plan.offsets[slot].into();
            walker.slot = Some(Slot { group, left, back: -forward, shares_route, lag: 0.0, speed });
            if shares_route {
                walker.route = route.clone();
                walker.trip = Some(Trip { follower: Follower::default(), goal, end });
                walker.is_blocked = plan.is_blocked;
            }
            if shares_route && plan.is_blocked {
                walker.status = Status::Blocked;
                self.state.pending.push(Event::Blocked(id));
            }
        }
        Ok(())
    }

    /// Finds a route for `leader`'s size and profile, and lays out the formation at both ends.
    fn plan_group(
        &mut self,
        members: &[AgentId],
        leader: AgentId,
        target: Point<D>,
        pattern: Pattern,
        spacing: f32,
    ) -> Result<GroupPlan<D>, Error> {
        // The route starts at the member nearest to the centroid, which may itself be in a wall.
        let positions: Vec<_> = members.iter().filter_map(|&id| self.position(id)).collect();
        let total: Vector<D> = positions.iter().map(|&position| position - positions[0]).sum();
        let start = nearest_of(&positions, positions[0] + total / members.len() as f32);

        self.repair_hierarchies(u32::MAX);
        let layer = self.state.walker_mut(leader)?.layer;
        let ground = self.map.ground(layer, self.body(leader)?.radius, None);
        let mut route = Route::default();
        let found =
            ground.search(start, &vec![target], &mut self.scratch.searches, &mut route.path);
        self.state.debt = self.state.debt.saturating_add(found.work);
        route.bounds = Bounds::around(&route.path.points);
        let corners = &route.path.points;
        let (end, is_reached) = ground.ending(corners[corners.len() - 1], found);
        let is_blocked = !is_reached && !ground.is_solid(target);

        // Corners very near to either end say little about the direction of travel.
        let is_far = |a: Point<D>, b: Point<D>| distance(a, b) > 2.0 * spacing;
        let heading = |from: Point<D>, to: Point<D>| {
            direction(flat(to) - flat(from)).unwrap_or_else(Vector::x)
        };
        let first_corner = corners.iter().find(|&&corner| is_far(corner, start));
        let last_corner = corners.iter().rfind(|&&corner| is_far(corner, end));
        let first_heading = heading(start, *first_corner.unwrap_or(&target));
        let last_heading = heading(*last_corner.unwrap_or(&start), end);

        let offsets: Vec<_> = pattern.slots(members.len(), spacing, [0.0; 2], [1.0, 0.0]).collect();
        let in_formation_space = |&position: &Point<D>| {
            let offset = flat(position) - flat(start);
            Point::from([offset.dot(&first_heading), offset.dot(&perpendicular(first_heading))])
        };
        let current: Vec<_> = positions.iter().map(in_formation_space).collect();
        let slots = assign(&current, &offsets)?;
        let places = final_places(&ground, &offsets, end, last_heading, spacing);
        Ok(GroupPlan { route, is_blocked, offsets, places, slots })
    }

    /// Starts a group in an unused entry, and returns its index.
    fn new_group(&mut self, spacing: f32) -> u32 {
        let groups = &mut self.state.groups;
        let index = groups.iter().position(|group| group.members == 0).unwrap_or(groups.len());
        groups.resize(groups.len().max(index + 1), Group::default());
        groups[index] = Group { spacing, members: 1, ..Group::default() };
        index as u32
    }

    /// Sets each member's speed so that it keeps level with its group.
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
            let Some(walker) = &mut self.state.walkers[index] else { continue };
            let Some(slot) = &mut walker.slot else { continue };
            let group = &self.state.groups[slot.group as usize];
            let behind = slot.lag - group.total_lag / group.members as f32;
            let share = (1.0 + behind / (CATCH_UP * group.spacing)).clamp(SLOWEST, 2.0);
            slot.speed = (PACE * group.slowest * share).clamp(1e-6, 1e6);
            if matches!(walker.motion, Motion::Toward(_)) && !walker.is_waiting() {
                self.command(index);
            }
        }
    }
}

/// The slot of each member, such that few members cross each other's paths.
fn assign(members: &[Point], slots: &[Point]) -> Result<Vec<usize>, Error> {
    if members.len() <= MAX_SLOTS {
        return Ok(Assignment::default().assign(members, slots)?.to_vec());
    }
    // The Hungarian method would take too long, so both lists are sorted into rows and matched.
    let in_rows = |points: &[Point]| {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&a, &b| points[b].x.total_cmp(&points[a].x));
        for row in order.chunks_mut(points.len().isqrt()) {
            row.sort_by(|&a, &b| points[a].y.total_cmp(&points[b].y));
        }
        order
    };
    let mut assigned = vec![0; members.len()];
    for (member, slot) in in_rows(members).into_iter().zip(in_rows(slots)) {
        assigned[member] = slot;
    }
    Ok(assigned)
}

/// The position of each slot at the end of the route. A slot that cannot be reached in a straight
/// line from `end` takes the nearest free point of a lattice that is flood-filled from there.
fn final_places<const D: usize>(
    ground: &Ground<'_, D>,
    offsets: &[Point],
    end: Point<D>,
    heading: Vector,
    spacing: f32,
) -> Vec<Point<D>> {
    let in_world = |x: f32, y: f32| flat(end) + heading * x + perpendicular(heading) * y;
    let walk_to = |from: Point<D>, to: Point| {
        if flat(from) == to { Some(from) } else { ground.walk_to(from, to) }
    };
    let ideal: Vec<_> = offsets.iter().map(|slot| walk_to(end, in_world(slot.x, slot.y))).collect();
    let mut taken: Vec<Point<D>> = ideal.iter().flatten().copied().collect();

    // The lattice is finer than the spacing, so that it passes through doors.
    let pitch = 0.5 * spacing.min(2.0 * ground.spacing());
    let node_at = |[x, y]: [i32; 2]| in_world(x as f32 * pitch, y as f32 * pitch);
    let mut reached = BTreeSet::from([[0, 0]]);
    let mut open = VecDeque::from([([0, 0], end)]);
    let limit = 64 * (offsets.len() + 16);
    let mut next_free = || {
        while let Some(([x, y], place)) = open.pop_front() {
            for node in [[x - 1, y], [x, y + 1], [x, y - 1], [x + 1, y]] {
                if reached.len() < limit
                    && !reached.contains(&node)
                    && let Some(next) = walk_to(place, node_at(node))
                {
                    reached.insert(node);
                    open.push_back((node, next));
                }
            }
            if taken.iter().all(|&other| distance(other, place) > 0.95 * spacing) {
                taken.push(place);
                return place;
            }
        }
        end
    };
    ideal.into_iter().map(|place| place.unwrap_or_else(&mut next_free)).collect()
}
