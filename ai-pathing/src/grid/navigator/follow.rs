//! Following a path or a field: an agent heads for the furthest cell of its way that is near and in
//! plain sight. Sight is taken from where it really stands, so being pushed does not mislead it.

use nalgebra::{Point2, Vector2};

use super::traveller::Traveller;
use super::{Field, Goal, Guidance, Navigator, Occasion};
use crate::{Cell, Grid, Queue};

/// An agent under way looks about it once in this many ticks, or a third as often while the point
/// for which it heads is over half its sight away.
const LOOK_EVERY: u32 = 6;
/// The most cells that it looks ahead.
const SIGHT: usize = 9;
/// The steps that it looks back along its path before it counts as having strayed.
const HINDSIGHT: u32 = 16;

impl Navigator {
    /// What an agent that stands at a world point should do. Call it once a tick for each agent.
    #[inline]
    pub fn guide(&mut self, grid: &Grid, agent: usize, position: impl Into<[f32; 2]>) -> Guidance {
        let position = Point2::from(position.into());
        let turn = self.clock.wrapping_add(agent as u32);
        let is_due = |aim: Point2<f32>| match (aim - position).abs().max() / grid.cell_size {
            cells if cells > 0.5 * SIGHT as f32 => turn.is_multiple_of(3 * LOOK_EVERY),
            cells if cells > 0.5 => turn.is_multiple_of(LOOK_EVERY),
            _ => true,
        };
        match self.guidance(agent) {
            Guidance::Idle => Guidance::Idle,
            Guidance::Toward(aim) if !is_due(aim) => Guidance::Toward(aim),
            _ => self.look(grid, agent, position),
        }
    }

    fn look(&mut self, grid: &Grid, agent: usize, position: Point2<f32>) -> Guidance {
        let Self { travellers, fields, queue, settings, .. } = self;
        let (me, cell) = (&mut travellers[agent], grid.cell_at(position));
        let (clearance, lane) = (settings.clearance, settings.lane);
        let place = 0.25 + (agent * 3 % 7) as f32 / 8.0;
        let eye = Eye { grid, position, cell, clearance, lane, place };
        me.guidance = match (me.field, me.goal) {
            _ if !grid.is_open(cell) => Guidance::CutOff,
            (Some(field), _) => me.follow_field(&eye, &fields[usize::from(field)]),
            (None, Some(Goal::Cell(goal) | Goal::Shared(goal))) => {
                me.follow_path(&eye, goal).unwrap_or_else(|| me.ask(&eye, goal, agent, queue))
            }
            (None, _) => Guidance::CutOff,
        };
        me.guidance
    }
}

impl Traveller {
    fn follow_field(&self, eye: &Eye<'_>, field: &Field) -> Guidance {
        if field.flow.cost(eye.cell).is_some_and(|cost| cost <= f64::from(self.within)) {
            return Guidance::Arrived;
        }
        let (mut ahead, mut count) = ([eye.cell; SIGHT], 0);
        let way = std::iter::successors(Some(eye.cell), |&cell| field.flow.next(cell)).skip(1);
        for (slot, cell) in ahead.iter_mut().zip(way) {
            (*slot, count) = (cell, count + 1);
        }
        let tries = [SIGHT, 6, 4, 3, 2, 1].into_iter().filter(|&n| n == SIGHT || n < count);
        let mut cells = tries.filter_map(|n| ahead[..n.min(count)].last());
        match cells.find(|&&cell| eye.sees(cell)) {
            Some(&cell) => eye.toward(cell),
            None if field.is_current(eye.grid) => Guidance::CutOff,
            None => self.held_up(),
        }
    }

    /// `None` if it needs a path.
    fn follow_path(&mut self, eye: &Eye<'_>, goal: Cell) -> Option<Guidance> {
        let gap = eye.cell.cast::<f32>() - goal.cast::<f32>();
        if gap.norm_squared() <= self.within * self.within && eye.grid.line_of_sight(eye.cell, goal)
        {
            return Some(Guidance::Arrived);
        }
        self.corners.first()?;
        let is_near = |cell: Cell| (cell - eye.cell).abs().max() <= SIGHT as i32;
        let onward = [6, 3, 1].map(|steps| self.along.saturating_add(steps));
        let found =
            (onward.into_iter().chain((self.along.saturating_sub(HINDSIGHT)..=self.along).rev()))
                .filter_map(|steps| Some((steps, self.cell_along(steps)?)))
                .find(|&(steps, cell)| (steps <= self.along || is_near(cell)) && eye.sees(cell));
        match found {
            Some((_, cell)) if cell == eye.cell && self.ends_at(cell) => {
                self.lose_path(Occasion::NextStage);
            }
            Some((steps, cell)) => {
                self.along = steps;
                return Some(eye.toward(cell));
            }
            None => self.lose_path(Occasion::Strayed),
        }
        None
    }

    fn ends_at(&self, cell: Cell) -> bool {
        self.corners.last() == Some(&[cell.x as i16, cell.y as i16])
    }

    /// Joins the queue, unless it is there already or the regions say that there is no way.
    fn ask(
        &mut self,
        eye: &Eye<'_>,
        goal: Cell,
        agent: usize,
        queue: &mut Queue<Grid>,
    ) -> Guidance {
        let (grid, was_cut_off) = (eye.grid, self.guidance == Guidance::CutOff);
        let known = grid.regions_are_fresh();
        if if known { grid.region(eye.cell) != grid.region(goal) } else { was_cut_off } {
            return Guidance::CutOff;
        }
        if !std::mem::replace(&mut self.asked, true) {
            queue.request(agent as u64, eye.cell, goal, Default::default());
        }
        if was_cut_off {
            self.occasion = Occasion::Freed;
        }
        Guidance::Waiting
    }

    /// What it is told while its field is unfinished.
    fn held_up(&self) -> Guidance {
        if self.guidance == Guidance::CutOff { Guidance::CutOff } else { Guidance::Waiting }
    }
}

/// The view from where an agent stands, which is in an open cell.
struct Eye<'a> {
    grid: &'a Grid,
    position: Point2<f32>,
    cell: Cell,
    clearance: f32,
    lane: f32,
    /// Its place across its lane, from 0 in the middle of a passage to 1 at the side.
    place: f32,
}

impl Eye<'_> {
    fn sees(&self, cell: Cell) -> bool {
        if (cell - self.cell).abs().max() <= 1 {
            return self.grid.line_of_sight(self.cell, cell);
        }
        self.is_clear(self.grid.centre(cell), cell)
    }

    /// Whether a straight walk to `point` meets no wall, and no ground dearer than both the
    /// agent's cell and `cell`.
    fn is_clear(&self, point: Point2<f32>, cell: Cell) -> bool {
        let (grid, unit) = (self.grid, self.grid.footprint(1));
        let side = self.aside(point) * (self.clearance * grid.cell_size);
        let is_cheap = || {
            let most = unit.cost(self.cell).max(unit.cost(cell));
            unit.trace(self.cell, grid.cell_at(point), |cell| unit.cost(cell) <= most)
        };
        [side, -side].iter().all(|side| grid.raycast(self.position + side, point + side).is_none())
            && (grid.costs.is_plain() || grid.is_open(cell) && is_cheap())
    }

    /// The unit vector to the lane's side of the way to `point`.
    fn aside(&self, point: Point2<f32>) -> Vector2<f32> {
        let way = point - self.position;
        Vector2::new(way.y, -way.x) / way.norm_squared().sqrt().max(f32::MIN_POSITIVE)
    }

    /// Aims at a cell that it sees, or beside it if that is clear: at its own place in its own
    /// half of the room that there is.
    fn toward(&self, cell: Cell) -> Guidance {
        let (grid, centre) = (self.grid, self.grid.centre(cell));
        let most = self.lane.min(0.7 * ((cell - self.cell).abs().max() - 1) as f32);
        let step = self.aside(centre) * grid.cell_size;
        let room = |step: Vector2<f32>| {
            let is_open = |&n: &u8| grid.is_open(grid.cell_at(centre + step * f32::from(n)));
            most.min((1..=(most + 0.99) as u8).take_while(is_open).count() as f32)
        };
        let (own, other) = (room(step), room(-step));
        let middle = 0.5 * (own - other);
        let beside = centre + step * (middle + (own - middle) * self.place);
        Guidance::Toward(if beside != centre && self.is_clear(beside, cell) {
            beside
        } else {
            centre
        })
    }
}
