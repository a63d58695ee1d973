//! How a unit carries out each task. This is where the navigator meets the crowd.

use ai_fsm::tasks::{End, Handler};
use ai_fsm::{Never, Status};
use ai_pathing::grid::{Goal, Guidance};

use super::{Mine, Place, RADIUS, State, Task, World};

/// How near a unit must be to use a mine or a depot, in cells.
pub const SITE: f32 = 4.0;
/// A company of this many shares a flow field.
const MANY: u32 = 24;
/// In seconds: to load or unload, to stand where it was sent, to tire out, and to sleep that off.
const HANDLING: f32 = 0.5;
const STANDING: f32 = 8.0;
const STAMINA: f32 = 180.0;
const SLEEP: f32 = 15.0;

/// One unit at work.
pub(super) struct Worker<'a> {
    pub world: &'a mut World,
    pub me: &'a mut State,
    pub number: usize,
    /// Its speed in the best of moods.
    pub speed: f32,
}

impl Worker<'_> {
    fn travel(&mut self, task: Task, dt: f32) -> Status {
        let (World { grid, navigator, crowd, .. }, me) = (&mut *self.world, &mut *self.me);
        let Some(&body) = crowd.get(me.body) else { return Status::Failure };
        let pace = self.speed * (0.6 + 0.4 * me.zeal);
        me.delay += (f32::from(body.velocity.norm() < 0.5 * pace) - me.delay) * dt / 4.0;
        match navigator.guide(grid, self.number, body.position) {
            Guidance::Toward(point) => {
                me.fatigue = (me.fatigue + dt / STAMINA).min(1.0);
                _ = crowd.head_for(me.body, point, pace);
            }
            Guidance::Arrived => return Status::Success,
            // With a gem there is nothing else to do, so it waits for a way to open.
            Guidance::CutOff if task == Task::Walk => {
                me.detour = None;
                return Status::Failure;
            }
            _ => _ = crowd.halt(me.body),
        }
        Status::Running
    }

    fn mine(&mut self, place: Place) -> Option<&mut Mine> {
        self.world.mines.get_mut(place.mine? as usize)
    }
}

impl Handler<Task> for Worker<'_> {
    type Target = Place;

    fn check(&mut self, guard: Never, _: Place) -> bool {
        match guard {}
    }

    fn start(&mut self, task: Task, place: Place) {
        let World { grid, navigator, crowd, any_depot, .. } = &mut *self.world;
        self.me.timer = 0.0;
        match task {
            Task::Walk => {
                let goal = if place.company < MANY { Goal::Cell } else { Goal::Shared };
                let room = 1.0 + 1.5 * RADIUS * (place.company as f32).sqrt();
                let is_site = place.mine.is_some() || self.me.detour == Some(place.cell);
                navigator.send(self.number, goal(place.cell), if is_site { SITE } else { room });
            }
            Task::Carry => navigator.send(self.number, Goal::Nearest(*any_depot), SITE),
            // Bodies with one goal pack round it.
            Task::Gather => _ = crowd.set_goal(self.me.body, grid.centre(place.cell)),
            Task::Fetch => self
                .mine(place)
                .into_iter()
                .for_each(|mine| mine.visitors = mine.visitors.saturating_add(1)),
            _ => {}
        }
    }

    fn act(&mut self, task: Task, place: Place, dt: f32) -> Status {
        self.me.timer += dt;
        let done_if = |done: bool| if done { Status::Success } else { Status::Running };
        match task {
            Task::Walk | Task::Carry => self.travel(task, dt),
            Task::Load | Task::Unload if self.me.timer < HANDLING => Status::Running,
            Task::Load => {
                let Some(mine) = self.mine(place).filter(|mine| mine.stock >= 1.0) else {
                    return Status::Failure;
                };
                mine.stock -= 1.0;
                self.me.laden = true;
                Status::Success
            }
            Task::Unload if self.me.laden => {
                self.me.deliveries = self.me.deliveries.saturating_add(1);
                (self.me.laden, self.me.detour, self.me.since_delivery) = (false, None, 0.0);
                Status::Success
            }
            Task::Doze => {
                self.me.fatigue = (self.me.fatigue - dt / SLEEP).max(0.0);
                self.me.delay = (self.me.delay - dt / SLEEP).max(0.0);
                done_if(self.me.fatigue == 0.0 && self.me.timer > 2.0)
            }
            Task::Gather => done_if(self.me.timer > STANDING),
            _ => Status::Failure,
        }
    }

    fn end(&mut self, task: Task, place: Place, _: End) {
        if let Some(mine) = self.mine(place).filter(|_| task == Task::Fetch) {
            mine.visitors = mine.visitors.saturating_sub(1);
        }
        self.world.navigator.stop(self.number);
        _ = self.world.crowd.halt(self.me.body);
    }
}
