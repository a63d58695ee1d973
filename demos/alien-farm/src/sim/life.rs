//! The calendar, and what it brings: moods, meals, births and deaths.

use ai_steering::Point;
use serde::{Deserialize, Serialize};

use super::land::to_edge;
use super::{
    Alien, Circumstances, Colony, Death, Event, Gift, Kind, Likes, Litter, Power, RADIUS, Target,
    spiral,
};

/// Days in a week.
pub const WEEK: u32 = 7;
/// Days in a year.
pub const YEAR: u32 = 52 * WEEK;
/// How many sleep in one house.
pub const BEDS: u32 = 4;
/// How long a grave stays.
pub const GRAVE_DAYS: u32 = 20 * WEEK;
/// In years: a life on a full store, and the longest that happiness can make it.
pub(super) const FULL_LIFE: f32 = 4.0;
const LONGEST_LIFE: f32 = 5.0;
/// The most years that the lifespan loses in a day, so that a litter kills nobody by being born.
const DECLINE: f32 = 0.1 / WEEK as f32;

/// Where an alien died.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grave {
    /// Whose it is.
    pub name: String,
    /// Where it is.
    pub position: Point,
    /// The days until it is gone.
    pub days_left: u32,
}

impl Colony {
    /// How many are alive.
    pub fn population(&self) -> u32 {
        self.aliens.len() as u32
    }

    /// How many are in the litters that have been announced.
    pub fn expected(&self) -> u32 {
        let targets = self.aliens.iter().flat_map(|alien| alien.tasks.orders());
        targets.map(|(_, to)| if let Target::Litter(l) = to { l.size.into() } else { 0 }).sum()
    }

    /// How many the houses have room for.
    pub fn beds(&self) -> u32 {
        BEDS * self.land.count(Kind::House)
    }

    /// Grain in store for each alien.
    pub fn food(&self) -> f32 {
        self.grain as f32 / self.population().max(1) as f32
    }

    /// The grain that the next meal will take.
    pub fn appetite(&self) -> u32 {
        self.aliens.iter().map(|alien| alien.mood.appetite()).sum()
    }

    /// The mean happiness bar and the mean activity bar.
    pub fn mean_bars(&self) -> [f32; 2] {
        let bars = self.aliens.iter().map(|a| [a.mood.happiness_bar(), a.mood.activity_bar()]);
        let sums = bars.fold([0.0; 2], |sums, bars| [sums[0] + bars[0], sums[1] + bars[1]]);
        sums.map(|sum| sum / self.population().max(1) as f32)
    }

    /// What an alien's mood depends on.
    pub fn circumstances(&self, alien: &Alien) -> Circumstances {
        with_own(self.shared_circumstances(), alien)
    }

    fn shared_circumstances(&self) -> Circumstances {
        let crowding = match self.beds() {
            0 => 3,
            beds => self.population().div_ceil(beds),
        };
        let active = |power| matches!(self.gift(power), Gift::Active { .. });
        Circumstances {
            crowding: crowding as f32,
            food: self.food(),
            vigour: active(Power::Vigour),
            bliss: active(Power::Bliss),
            ..Circumstances::default()
        }
    }

    /// Brings the moods of the aliens from `first` on up to date.
    pub(super) fn feel(&mut self, first: usize) {
        let shared = self.shared_circumstances();
        for alien in &mut self.aliens[first..] {
            alien.mood = self.rules.mood(&with_own(shared, alien));
        }
    }

    /// Adds aliens on the free ground nearest to `centre`, and says how many.
    pub(super) fn hatch(&mut self, centre: Point, count: u32) -> u32 {
        let before = self.aliens.len();
        // A multitude spreads over half the map, or it could not get out of its own way.
        let spacing = if count > 30 { (6e6 / count as f32).sqrt().min(90.0) } else { 3.2 * RADIUS };
        let mut places = spiral(centre, spacing);
        for _ in 0..count {
            let is_free = |&place: &Point| {
                let near = |other: &Alien| (other.position - place).norm() < 2.0 * RADIUS;
                to_edge(place) > RADIUS
                    && !self.land.blockers().any(|site| site.covers(place, RADIUS))
                    && !self.aliens[..before].iter().any(near)
            };
            let place = places.find(is_free).unwrap_or(centre);
            let (id, speed) = (self.tally.hatched, self.settings.walk_speed);
            let likes = Likes::deal(&mut self.deck, &mut self.rng);
            let alien = Alien::new(id, place, likes, speed, &mut self.navigation, &mut self.rng);
            self.aliens.extend(alien);
            self.tally.hatched += 1;
        }
        self.feel(before);
        (self.aliens.len() - before) as u32
    }

    pub(super) fn give_birth(&mut self, parent: usize, litter: Litter) {
        let born = self.hatch(self.aliens[parent].position, litter.size.into());
        self.events.push(Event::Born(self.aliens[parent].id, born));
    }

    pub(super) fn pass_day(&mut self) {
        for alien in &mut self.aliens {
            alien.days = alien.days.saturating_add(1);
            alien.play_days = alien.play_days.saturating_sub(1);
            let tried = alien.likes.pass_day(alien.job(), self.settings.trial_weeks * WEEK);
            self.events.extend(tried.map(|job| Event::Tried(alien.id, job)));
        }
        self.play_wait = self.play_wait.saturating_sub(1);
        self.graves.retain_mut(|grave| {
            grave.days_left = grave.days_left.saturating_sub(1);
            grave.days_left > 0
        });
        self.wear_powers();
        if self.day().is_multiple_of(WEEK.into()) {
            self.eat();
        }
        let by_diet = 1.0 + (FULL_LIFE - 1.0) * (self.food() / 60.0).min(1.0);
        self.lifespan = by_diet.max(self.lifespan - DECLINE);
        self.feel(0);
        self.bury();
        self.choose_jobs();
        self.won |= self.population() >= self.settings.goal_aliens
            && self.mean_bars()[0] > self.settings.goal_happiness;
    }

    /// The weekly meal. The oldest eat first, and whoever gets less than a whole meal goes hungry.
    fn eat(&mut self) {
        let (before, mut hungry) = (self.grain, 0);
        for alien in &mut self.aliens {
            let fed = self.grain >= alien.mood.appetite();
            self.grain = self.grain.saturating_sub(alien.mood.appetite());
            alien.hunger = alien.hunger.saturating_add_signed(if fed { -2 } else { 1 });
            hungry += u32::from(!fed);
        }
        let gathered = std::mem::take(&mut self.tally.grain_this_week) as f32;
        self.harvest += (gathered - self.harvest) / 6.0;
        self.events.push(Event::Meal(before - self.grain, hungry));
    }

    /// How many more meals an alien can miss. They differ, so a famine takes them one by one.
    pub fn meals_left(&self, alien: &Alien) -> u32 {
        let weeks = self.settings.starving_weeks;
        (weeks + weeks * (alien.id % 6) / 5).saturating_sub(alien.hunger)
    }

    fn fate(&self, alien: &Alien) -> Option<Death> {
        let spared = alien.mood.happiness_bar() >= 0.6 && alien.age() < LONGEST_LIFE;
        if self.meals_left(alien) == 0 {
            Some(Death::Starvation)
        } else if alien.age() < self.lifespan || spared {
            None
        } else {
            Some(if alien.age() < FULL_LIFE { Death::PoorDiet } else { Death::OldAge })
        }
    }

    fn bury(&mut self) {
        for index in (0..self.aliens.len()).rev() {
            if let Some(death) = self.fate(&self.aliens[index]) {
                self.dismiss(index);
                let Alien { name, position, body, .. } = self.aliens.remove(index);
                self.navigation.remove(body);
                self.events.push(Event::Died(name.clone(), death));
                self.graves.push(Grave { name, position, days_left: GRAVE_DAYS });
            }
        }
    }
}

fn with_own(shared: Circumstances, alien: &Alien) -> Circumstances {
    let (job, play) = (alien.likes.satisfaction(), alien.play_days > 0);
    Circumstances { job, play, effort: alien.effort, age: alien.age(), ..shared }
}
