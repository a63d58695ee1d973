//! Choosing an agent's steering target, along its own path or down a flow field.

use nalgebra::{Point2, Vector2};

use super::agent::{Agent, Route, cell_of, centre_of};
use super::{Field, Goal, Guidance, Navigator, NavigatorSettings, Occasion};
use crate::follow::{Ground, Heading, LOOK_AHEAD, OnGrid, Walk};
use crate::{Cell, Crossing, Grid, Queue};

type Point = Point2<f32>;

/// A moving agent's steering target is updated once in this many ticks, or a third as often while
/// that target is more than [`FAR`] cells away. Agents are staggered, which spreads the work.
const UPDATE_INTERVAL: u32 = 6;
const FAR: f32 = 4.5;
/// The most cells of a flow field that are traced to see whether a goal is within the arrival
/// radius.
const MAX_TRACE: usize = 256;
/// An agent that rounding has left this far inside a wall, in cells, counts as beside the wall.
const WALL_TOLERANCE: f32 = 0.01;

impl Navigator {
    /// Returns what an agent at a world position should do. Call it once a tick for each agent,
    /// after [`work`](Self::work). An agent that is out of range is [`Guidance::Idle`].
    #[inline]
    pub fn guide(&mut self, grid: &Grid, agent: usize, position: impl Into<[f32; 2]>) -> Guidance {
        let position = Point::from(position.into());
        let Some(state) = self.agents.get(agent) else { return Guidance::Idle };
        let turn = self.clock.wrapping_add(agent as u32);
        let is_due = |aim: Point| match (aim - position).abs().max() / grid.cell_size {
            cells if cells > FAR => turn.is_multiple_of(3 * UPDATE_INTERVAL),
            cells if cells > 0.5 => turn.is_multiple_of(UPDATE_INTERVAL),
            _ => true,
        };
        let is_in_range = || {
            let gap = grid.cell_at(position).cast::<f32>() - state.route.goal.cast::<f32>();
            gap.norm_squared() <= state.within * state.within
        };
        match state.guidance {
            Guidance::Idle => Guidance::Idle,
            Guidance::Toward(aim) if !state.needs_update && !is_due(aim) && !is_in_range() => {
                Guidance::Toward(aim)
            }
            _ => self.update_guidance(grid, agent, position),
        }
    }

    /// Recomputes an agent's guidance.
    fn update_guidance(&mut self, grid: &Grid, agent: usize, position: Point) -> Guidance {
        let state = &mut self.agents[agent];
        state.needs_update = false;
        state.at_link = None;
        let Some(view) = View::new(grid, &self.settings, agent, position) else {
            state.guidance = Guidance::CutOff;
            return state.guidance;
        };
        state.cell = Some(view.cell);
        state.guidance = match (state.goal, state.field) {
            (Some(Goal::Cell(goal) | Goal::Shared(goal)), _)
                if view.is_near(goal, state.within) =>
            {
                Guidance::Arrived
            }
            (_, Some(field)) => state.follow_field(&view, &self.fields[usize::from(field)]),
            (Some(Goal::Cell(goal) | Goal::Shared(goal)), None) => {
                state.follow_path(&view, goal, agent, &mut self.queue)
            }
            _ => Guidance::CutOff,
        };
        state.guidance
    }
}

impl Agent {
    fn follow_field(&mut self, view: &View<'_>, field: &Field) -> Guidance {
        let is_current = field.is_current(view.grid());
        let stalled = if is_current || self.guidance == Guidance::CutOff {
            Guidance::CutOff
        } else {
            Guidance::Waiting
        };
        if field.flow.cost(view.cell).is_none() {
            return stalled;
        }
        if matches!(self.goal, Some(Goal::Nearest(_))) {
            // A path to a goal within the arrival radius seldom has more than twice as many steps.
            let steps = (2.0 * self.within).min(MAX_TRACE as f32) as usize;
            let cells = std::iter::successors(Some(view.cell), |&cell| field.flow.next(cell));
            let end = cells.take(steps + 1).last().unwrap_or(view.cell);
            if field.flow.cost(end) == Some(0.0) {
                self.route.goal = end;
                if view.is_near(end, self.within) {
                    return Guidance::Arrived;
                }
            }
        } else if let Some(Goal::Shared(goal)) = self.goal {
            self.route.goal = goal;
        }
        let Route { corners, links, .. } = &mut self.route;
        corners.clear();
        links.clear();
        // The next few cells of the field serve as a temporary path. During a repair, it stops
        // before any cell that the field has not caught up with.
        for (cell, link) in field.flow.trace(view.cell).take(LOOK_AHEAD) {
            if !is_current && !field.flow.agrees_with(view.grid(), cell) {
                break;
            }
            links.extend(link.map(|link| Crossing { leg: corners.len() - 1, link }));
            corners.push(centre_of(cell));
        }
        self.route.follower = Default::default();
        let guidance = if self.route.corners.len() > 1 { self.follow_route(view) } else { None };
        self.route.clear();
        guidance.unwrap_or(stalled)
    }

    fn follow_path(
        &mut self,
        view: &View<'_>,
        goal: Cell,
        agent: usize,
        queue: &mut Queue<Grid>,
    ) -> Guidance {
        let mut guidance = None;
        if self.route.corners.last().is_some_and(|&end| cell_of(end) == view.cell) {
            let occasion =
                if self.route.goal == goal { Occasion::NextStage } else { self.occasion };
            self.lose_path(occasion);
        } else if !self.route.is_empty() {
            guidance = self.follow_route(view);
            if guidance.is_none() {
                self.lose_path(Occasion::Strayed);
            }
        }
        let is_on_course = guidance.is_some() && self.route.goal == goal;
        if !is_on_course && !self.request_path(view, goal, agent, queue) {
            self.route.clear();
            return Guidance::CutOff;
        }
        // The agent keeps following its old path while it waits for a new one.
        guidance.unwrap_or(Guidance::Waiting)
    }

    /// Follows the stored path. Returns `None` if the agent has lost sight of it.
    fn follow_route(&mut self, view: &View<'_>) -> Option<Guidance> {
        let Route { corners, links, follower, .. } = &mut self.route;
        let path = crate::Path { points: corners, cost: 0.0, links };
        let next_link = links.iter().find(|crossing| crossing.leg >= follower.leg());
        if let Some(&crossing) = next_link.filter(|it| cell_of(corners[it.leg + 1]) == view.cell) {
            follower.cross(crossing);
        }
        let aim = match follower.follow(path, view, view.position) {
            Heading::Toward(aim) | Heading::End(aim) => aim,
            Heading::Link(crossing) if cell_of(corners[crossing.leg]) == view.cell => {
                self.at_link = Some((crossing.link, cell_of(corners[crossing.leg + 1])));
                return Some(Guidance::Waiting);
            }
            Heading::Link(crossing) => corners[crossing.leg],
            Heading::Lost => return None,
        };
        Some(Guidance::Toward(view.to_world(view.in_lane(aim))))
    }

    /// Requests a path, unless a request is already waiting. Returns `false` if the regions show
    /// that the goal is unreachable.
    fn request_path(
        &mut self,
        view: &View<'_>,
        goal: Cell,
        agent: usize,
        queue: &mut Queue<Grid>,
    ) -> bool {
        let was_cut_off = self.guidance == Guidance::CutOff;
        if !view.grid().reaches(view.cell, goal).unwrap_or(!was_cut_off) {
            return false;
        }
        if self.asked.is_none() {
            self.asked = Some(goal);
            queue.request(agent as u64, view.cell, goal, Default::default());
        }
        if was_cut_off {
            self.occasion = Occasion::Freed;
        }
        true
    }
}

/// The grid around an agent that is in an open cell. Points are in cell units.
struct View<'a> {
    ground: OnGrid<'a>,
    position: Point,
    cell: Cell,
    lane: f32,
    /// The agent's offset within its lane, from 0 in the middle of a passage to 1 at the side.
    lane_offset: f32,
}

impl<'a> View<'a> {
    /// `None` if the agent is in a wall.
    fn new(grid: &'a Grid, settings: &NavigatorSettings, agent: usize, at: Point) -> Option<Self> {
        let nudges = [[0.0, 0.0], [1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]];
        let mut nudged =
            nudges.into_iter().map(|by| at + Vector2::from(by) * (WALL_TOLERANCE * grid.cell_size));
        let at = nudged.find(|&point| grid.is_open(grid.cell_at(point)))?;
        Some(Self {
            ground: OnGrid { grid, radius: settings.clearance * grid.cell_size },
            position: grid.to_cell_units(at.into()).into(),
            cell: grid.cell_at(at),
            lane: settings.lane,
            // Seven offsets from 0.25 to 1, shuffled so that consecutive agents are apart.
            lane_offset: 0.25 + (agent * 3 % 7) as f32 / 8.0,
        })
    }

    fn grid(&self) -> &'a Grid {
        self.ground.grid
    }

    fn to_world(&self, point: Point) -> Point {
        self.grid().origin + point.coords * self.grid().cell_size
    }

    fn is_near(&self, goal: Cell, within: f32) -> bool {
        let gap = self.cell.cast::<f32>() - goal.cast::<f32>();
        gap.norm_squared() <= within * within && self.grid().line_of_sight(self.cell, goal)
    }

    /// Shifts a steering target sideways, to the agent's own offset in the right half of the
    /// passage, if the straight line there is just as good.
    fn in_lane(&self, aim: Point) -> Point {
        // A near target is shifted less, so that the agent does not swerve.
        let most = self.lane.min(0.7 * ((cell_of(aim) - self.cell).abs().max() - 1) as f32);
        if most <= 0.0 {
            return aim;
        }
        let forward = aim - self.position;
        let right = Vector2::new(forward.y, -forward.x) / forward.norm_squared().sqrt();
        let room = |step: Vector2<f32>| {
            let is_open = |&n: &u8| {
                let beside = aim + step * f32::from(n);
                beside.coords.min() >= 0.0 && self.grid().is_open(cell_of(beside))
            };
            most.min((1..=(most + 0.99) as u8).take_while(is_open).count() as f32)
        };
        let own = room(right);
        let middle = 0.5 * (own - room(-right));
        let beside = aim + right * (middle + (own - middle) * self.lane_offset);
        let lowest = self.cost_at(self.position).min(self.cost_at(aim));
        if beside != aim && self.is_open(self.position, beside, lowest) { beside } else { aim }
    }
}

impl Ground for View<'_> {
    fn spacing(&self) -> f32 {
        1.0
    }

    fn walk(&self, from: Point, to: Point) -> Option<Walk> {
        self.ground.walk(self.to_world(from), self.to_world(to))
    }

    fn cost_at(&self, point: Point) -> f32 {
        self.grid().cost(cell_of(point)).unwrap_or(1.0)
    }

    fn approach(&self, from: Point, to: Point) -> Option<Point> {
        let aim = self.ground.approach(self.to_world(from), self.to_world(to))?;
        Some(if aim == self.to_world(to) {
            to
        } else {
            self.grid().to_cell_units(aim.into()).into()
        })
    }
}
