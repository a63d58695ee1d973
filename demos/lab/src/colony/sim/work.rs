//! How a unit carries out each task.

use ai_fsm::tasks::{End, Handler};
use ai_fsm::{Never, Status};
use ai_navigation::Status as Progress;

use super::{Mine, Place, RADIUS, State, Task, World, centre};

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
    /// Its speed in the best of moods.
    pub speed: f32,
}

impl Worker<'_> {
    /// Gives the unit the target of a task.
    fn send(&mut self, task: Task, place: Place) -> Result<(), ai_navigation::Error> {
        let point = centre(place.cell);
        let target = match task {
            Task::Carry => self.world.depot_places.into(),
            Task::Walk if place.company >= MANY => self.world.rally(point)?.into(),
            _ => ai_navigation::Target::Point(point),
        };
        let is_site = place.mine.is_some() || self.me.detour == Some(place.cell);
        let within = match task {
            // Units with one target pack round it.
            Task::Gather => 0.0,
            // A company has arrived once it is within a disc that has room for all of it.
            Task::Walk if !is_site => 1.0 + 1.5 * RADIUS * (place.company as f32).sqrt(),
            _ => SITE,
        };
        self.world.navigation.set_speed(self.me.body, self.me.pace(self.speed))?;
        self.world.navigation.set_target_within(self.me.body, target, within)
    }

    /// Sends the unit if it has no target yet, and says how it is getting on. `None` if the place is
    /// out of range.
    fn progress(&mut self, task: Task, place: Place) -> Option<Progress> {
        match self.world.navigation.status(self.me.body)? {
            Progress::Idle => self.send(task, place).ok().map(|()| Progress::Moving),
            progress => Some(progress),
        }
    }

    fn travel(&mut self, task: Task, place: Place, dt: f32) -> Status {
        let progress = self.progress(task, place);
        let me = &mut *self.me;
        let speed = self.world.navigation.velocity(me.body).unwrap_or_default().norm();
        me.delay += (f32::from(speed < 0.5 * me.pace(self.speed)) - me.delay) * dt / 4.0;
        match progress {
            Some(Progress::Arrived) => Status::Success,
            // With a gem there is nothing else to do, so it waits for a way to open.
            Some(Progress::Blocked) if task == Task::Carry => Status::Running,
            Some(Progress::Blocked) | None => {
                me.detour = None;
                Status::Failure
            }
            Some(_) => {
                me.fatigue = (me.fatigue + dt / STAMINA).min(1.0);
                Status::Running
            }
        }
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
        self.me.timer = 0.0;
        if let Some(mine) = self.mine(place).filter(|_| task == Task::Fetch) {
            mine.visitors = mine.visitors.saturating_add(1);
        }
    }

    fn act(&mut self, task: Task, place: Place, dt: f32) -> Status {
        self.me.timer += dt;
        let done_if = |done: bool| if done { Status::Success } else { Status::Running };
        match task {
            Task::Walk | Task::Carry => self.travel(task, place, dt),
            Task::Load | Task::Unload if self.me.timer < HANDLING => Status::Running,
            Task::Load => {
                let Some(mine) = self.mine(place).filter(|mine| mine.stock >= 1.0) else {
                    return Status::Failure;
                };
                mine.stock -= 1.0;
                self.me.carrying = true;
                Status::Success
            }
            Task::Unload if self.me.carrying => {
                self.me.deliveries = self.me.deliveries.saturating_add(1);
                (self.me.carrying, self.me.detour, self.me.since_delivery) = (false, None, 0.0);
                Status::Success
            }
            Task::Doze => {
                self.me.fatigue = (self.me.fatigue - dt / SLEEP).max(0.0);
                self.me.delay = (self.me.delay - dt / SLEEP).max(0.0);
                done_if(self.me.fatigue == 0.0 && self.me.timer > 2.0)
            }
            Task::Gather => {
                self.progress(task, place);
                done_if(self.me.timer > STANDING)
            }
            _ => Status::Failure,
        }
    }

    fn end(&mut self, task: Task, place: Place, _: End) {
        if let Some(mine) = self.mine(place).filter(|_| task == Task::Fetch) {
            mine.visitors = mine.visitors.saturating_sub(1);
        }
        _ = self.world.navigation.stop(self.me.body);
    }
}
