//! Who should do what.

use super::Outlook;
use crate::sim::{Alien, Command, Job, Kind, Order};

/// Grain for each alien: below the first every farm must be worked, and below the second by anyone.
const LOW: f32 = 70.0;
const DIRE: f32 = 35.0;
/// A litter is ordered if the store has this much for each alien, the litter included.
const FOR_A_LITTER: f32 = 42.0;

impl Outlook<'_> {
    /// The most urgent order, if any is needed.
    pub(super) fn next_order(&self) -> Option<Command> {
        let (alien, job) = (self.staff_farms())
            .or_else(|| self.start_litter())
            .or_else(|| self.free_farm_for_a_lover())
            .or_else(|| {
                self.available().find_map(|alien| Some((alien, self.change_for(alien)?)))
            })?;
        Some(Command::Order(alien.id, Order::Take(job)))
    }

    /// Those who are not in the middle of a litter.
    fn available(&self) -> impl Iterator<Item = &Alien> {
        self.colony.aliens.iter().filter(|alien| alien.expecting().is_none())
    }

    fn has_room(&self, job: Job) -> bool {
        let kind = if job == Job::Farming { Kind::Farm } else { Kind::Crystals };
        self.colony.land.all(kind).any(|(_, site)| site.has_room())
    }

    /// Whether an alien is in its favourite job, or resting on the joy of a litter.
    fn is_content(&self, alien: &Alien) -> bool {
        match self.favourite(alien) {
            Some(Job::Breeding) => alien.likes.satisfaction() > 0.4,
            favourite => favourite.is_some() && favourite == alien.job(),
        }
    }

    /// How much would be lost by giving an alien a job: the least for one who loves it.
    fn reluctance(&self, alien: &Alien, job: Job) -> u8 {
        match alien.job() {
            _ if self.favourite(alien) == Some(job) => 0,
            _ if self.is_content(alien) => 5,
            Some(Job::Farming) => 4,
            _ if self.is_untried(alien, job) => 1,
            Some(Job::Idling) => 2,
            _ => 3,
        }
    }

    fn staff_farms(&self) -> Option<(&Alien, Job)> {
        (self.food() < LOW && self.has_room(Job::Farming)).then_some(())?;
        let others = self.available().filter(|alien| alien.job() != Some(Job::Farming));
        let alien = others.min_by_key(|alien| self.reluctance(alien, Job::Farming))?;
        (self.food() < DIRE || !self.is_content(alien)).then_some((alien, Job::Farming))
    }

    fn start_litter(&self) -> Option<(&Alien, Job)> {
        let colony = self.colony;
        let will_live = |alien: &&Alien| alien.age() + 0.7 < colony.lifespan.max(3.0);
        let parents = self.available().filter(will_live);
        let parent = parents.min_by_key(|alien| self.reluctance(alien, Job::Breeding))?;
        let after = self.mouths() + u32::from(parent.mood.litter().size);
        let young = colony.aliens.iter().filter(|alien| alien.age() < 3.2).count() as u32;
        let heirs = colony.aliens.iter().filter(|alien| alien.age() < 2.2).count() as u32;
        let dying_out = heirs + colony.expected() == 0;
        let wanted = young + colony.expected() < colony.settings.goal_aliens
            || self.favourite(parent) == Some(Job::Breeding) && !self.is_content(parent);
        let fed = colony.grain as f32 >= FOR_A_LITTER * after as f32
            && self.farms_for(after) <= colony.land.count(Kind::Farm) + 1;
        (dying_out || wanted && fed).then_some((parent, Job::Breeding))
    }

    /// Moves a farmer who does not love it off a farm, if one who does or might is waiting.
    fn free_farm_for_a_lover(&self) -> Option<(&Alien, Job)> {
        let wants = |alien: &Alien| {
            self.favourite(alien) == Some(Job::Farming) || self.is_untried(alien, Job::Farming)
        };
        let farms = |alien: &Alien| alien.job() == Some(Job::Farming);
        let waiting = self.available().any(|alien| wants(alien) && !farms(alien));
        (waiting && !self.has_room(Job::Farming)).then_some(())?;
        Some((self.available().find(|alien| farms(alien) && !wants(alien))?, Job::Idling))
    }

    /// The job to which an alien should change, if any.
    fn change_for(&self, alien: &Alien) -> Option<Job> {
        let now = alien.job()?;
        let needed = now == Job::Farming && self.food() < LOW + 20.0;
        if self.is_content(alien) || needed || now != Job::Idling && self.is_untried(alien, now) {
            return None;
        }
        let gathering =
            || [Job::Farming, Job::Mining].into_iter().filter(|&job| self.has_room(job));
        let wanted = |&job: &Job| self.favourite(alien) == Some(job) || self.is_untried(alien, job);
        let is_idler = self.favourite(alien) == Some(Job::Idling)
            || self.is_untried(alien, Job::Idling) && !self.is_untried(alien, Job::Farming);
        // Once there are enough aliens only their mood counts, and a disliked job lowers it.
        let enough = self.colony.population() >= self.colony.settings.goal_aliens;
        let spared =
            enough && self.favourite(alien).is_some() && alien.likes.satisfaction() >= 0.28;
        let job = match gathering().find(wanted) {
            Some(job) => job,
            None if is_idler || spared => Job::Idling,
            None if now == Job::Idling => gathering().next_back()?,
            None => now,
        };
        (job != now).then_some(job)
    }
}
