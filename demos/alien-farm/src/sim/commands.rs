//! What a player or a bot can ask for.

use ai_steering::Point;

use super::{
    AlienId, Colony, Event, Job, Kind, MAX_ALIENS, Power, Refusal, SiteId, Target, Task, WEEK,
};
use crate::lessons::LESSONS;

/// The days for which being played with lifts an alien's mood.
pub const PLAY_DAYS: u32 = 8 * WEEK;
/// The days between two games, so that play helps a few aliens and cannot carry a colony.
const PLAY_WAIT: u32 = 2 * WEEK;

/// What an alien can be told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Walk there, or to the wall of whatever stands there.
    GoTo(Point),
    /// Work at this farm or crystal field, or unload at this silo.
    Use(SiteId),
    /// Take up a job, at the best site that is free. Idling drops every order.
    Take(Job),
}

/// What a player or a bot can ask for. A command that is refused gives [`Event::Refused`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Give an alien an order in place of those that it has.
    Order(AlienId, Order),
    /// Give it one for afterwards. A gatherer first delivers its cart.
    Queue(AlienId, Order),
    /// Play with an alien.
    Play(AlienId),
    /// Put up a building.
    Build(Kind, Point),
    /// Use a god power.
    Invoke(Power),
    /// Let idle aliens choose their own jobs, or not.
    FreeWill(bool),
    /// Note how far the tutorial has come, so that a save keeps the place. A game that begins with
    /// the first lesson gets the crystals that the lessons need.
    Lesson(Option<u8>),
}

impl Colony {
    pub(super) fn obey(&mut self, command: Command) {
        let (alien, result) = match command {
            Command::Order(id, order) => (Some(id), self.order(id, order, false)),
            Command::Queue(id, order) => (Some(id), self.order(id, order, true)),
            Command::Play(id) => (None, self.play_with(id)),
            Command::Build(kind, centre) => (None, self.build(kind, centre)),
            Command::Invoke(power) => (None, self.invoke(power)),
            Command::FreeWill(on) => return self.will.on = on,
            Command::Lesson(step) => return self.note_lesson(step),
        };
        if let Err(why) = result {
            self.events.push(Event::Refused(alien, why));
        }
    }

    fn note_lesson(&mut self, step: Option<u8>) {
        self.is_subsidised |= step == Some(0) && self.ticks == 0;
        // The crystals come a lesson at a time, as all at once would earn a god power.
        if let Some(lesson) = step.and_then(|step| LESSONS.get(usize::from(step)))
            && self.is_subsidised
            && step > self.lesson
        {
            let cost = lesson.buildings.iter().map(|&kind| self.cost(kind)).sum();
            self.crystals = self.crystals.max(cost);
        }
        self.lesson = step;
    }

    fn order(&mut self, id: AlienId, order: Order, queued: bool) -> Result<(), Refusal> {
        let index = self.index_of(id).ok_or(Refusal::NoSuchAlien)?;
        let task = self.task_for(index, order, queued)?;
        self.events.push(match task {
            Some((_, Target::Litter(litter))) => Event::Expecting(id, litter),
            _ => Event::Ordered(id),
        });
        match task {
            Some(task) => self.assign(index, task, queued)?,
            None if queued => {
                let here = Target::Point(self.aliens[index].position);
                self.assign(index, (Task::GoTo, here), true)?;
            }
            None => self.dismiss(index),
        }
        Ok(())
    }

    /// The task that an order stands for, or none for idling.
    fn task_for(
        &self,
        index: usize,
        order: Order,
        queued: bool,
    ) -> Result<Option<(Task, Target)>, Refusal> {
        let alien = &self.aliens[index];
        let site = |kind: Kind| {
            let own = alien.site.filter(|&id| self.land.sites[id as usize].kind == kind);
            let found = own.or_else(|| self.land.vacancy(kind, alien.position));
            found.map(Target::Site).ok_or(Refusal::NoVacancy(kind))
        };
        Ok(Some(match order {
            Order::GoTo(point) if point.iter().all(|x| x.abs() < 1e6) => {
                (Task::GoTo, Target::Point(point))
            }
            Order::GoTo(_) => return Err(Refusal::NoSuchPlace),
            Order::Use(id) => match self.land.site(id).ok_or(Refusal::NoSuchPlace)?.kind {
                Kind::Farm => (Task::Farm, Target::Site(id)),
                Kind::Crystals => (Task::Mine, Target::Site(id)),
                Kind::Silo if queued || alien.cart.grain.max(alien.cart.crystals) >= 1.0 => {
                    (Task::Deliver, Target::Site(id))
                }
                Kind::Silo => return Err(Refusal::EmptyCart),
                kind => return Err(Refusal::NoWorkAt(kind)),
            },
            Order::Take(Job::Farming) => (Task::Farm, site(Kind::Farm)?),
            Order::Take(Job::Mining) => (Task::Mine, site(Kind::Crystals)?),
            Order::Take(Job::Breeding) => {
                let litter = alien.mood.litter();
                if alien.tasks.orders().any(|(task, _)| task == Task::Breed) {
                    return Err(Refusal::AlreadyExpecting);
                }
                if self.population() + self.expected() + u32::from(litter.size) > MAX_ALIENS {
                    return Err(Refusal::ColonyFull);
                }
                (Task::Breed, Target::Litter(litter))
            }
            Order::Take(Job::Idling) => return Ok(None),
        }))
    }

    fn play_with(&mut self, id: AlienId) -> Result<(), Refusal> {
        let index = self.index_of(id).ok_or(Refusal::NoSuchAlien)?;
        if self.play_wait > 0 {
            return Err(Refusal::PlayWait(self.play_wait));
        }
        (self.aliens[index].play_days, self.play_wait) = (PLAY_DAYS, PLAY_WAIT);
        self.feel(index);
        self.events.push(Event::Played(id));
        Ok(())
    }

    fn build(&mut self, kind: Kind, centre: Point) -> Result<(), Refusal> {
        let site = self.may_build(kind, centre)?;
        self.crystals -= self.cost(kind);
        if kind == Kind::Silo {
            self.spend_free_silo();
        }
        self.land.sites.push(site);
        if kind.blocks() {
            // The plot is a disc on the map, so navigation cannot refuse it.
            _ = self.navigation.add_obstacle(site.shape());
        }
        self.events.push(Event::Built(kind, centre));
        Ok(())
    }
}
