//! Checking a loaded game, and rebuilding what a save leaves out.

use std::collections::BTreeSet;

use ai_steering::Point;
use anyhow::{Context, Result, ensure};

use super::land::to_edge;
use super::{Alien, Colony, Land, MAX_ALIENS, Target};

/// More than can be built on one map.
const MAX_SITES: usize = 5_000;

impl Colony {
    pub(super) fn check_and_rebuild(&mut self) -> Result<()> {
        self.settings.validate()?;
        let sites = &self.land.sites;
        ensure!(sites.len() <= MAX_SITES, "it has over {MAX_SITES} sites");
        ensure!(
            sites.iter().all(|site| on_map(site.centre) && (1.0..=500.0).contains(&site.radius)),
            "a site is off the map, or of an impossible size"
        );
        ensure!(self.aliens.len() <= MAX_ALIENS as usize, "it has over {MAX_ALIENS} aliens");
        self.migrate()?;
        ensure!(
            self.land.matches(&self.navigation, self.settings.swamp_pace),
            "the obstacles or swamps are not those of the map"
        );
        let ids =
            self.aliens.iter().map(|alien| alien.id).chain([self.tally.hatched, u32::MAX / 2]);
        ensure!(ids.is_sorted_by(|a, b| a < b), "the aliens' numbers are out of order");
        let bodies: BTreeSet<_> = self.aliens.iter().map(|alien| alien.body).collect();
        ensure!(
            [bodies.len(), self.navigation.len()] == [self.aliens.len(); 2],
            "there is not one body for each alien"
        );
        ensure!(self.graves.iter().all(|grave| on_map(grave.position)), "a grave is off the map");
        ensure!(
            (1.0..=5.0).contains(&self.lifespan)
                && (0.0..1e10).contains(&self.harvest)
                && self.will.stimuli.iter().all(|stimulus| (0.0..=1.0).contains(stimulus)),
            "a figure of the colony is out of range"
        );
        self.land.sites.iter_mut().for_each(|site| site.workers = 0);
        for alien in &mut self.aliens {
            alien.position =
                self.navigation.position(alien.body).context("an alien has no body")?;
            alien.previous = alien.position;
            let route = self.navigation.route(alien.body);
            check(alien, route, &self.land).with_context(|| format!("alien {}", alien.id))?;
            if let Some(id) = alien.site {
                let site = self.land.sites.get_mut(id as usize).filter(|site| site.has_room());
                site.context("an alien works where there is no place")?.workers += 1;
            }
        }
        Ok(())
    }
}

fn on_map(point: Point) -> bool {
    point.iter().all(|x| x.is_finite()) && to_edge(point) >= 0.0
}

fn check(alien: &Alien, route: &[Point], land: &Land) -> Result<()> {
    ensure!(
        route.iter().copied().chain([alien.position]).all(on_map),
        "it or its route is off the map"
    );
    ensure!(
        alien.colour < 3
            && alien.name.len() <= 40
            && alien.worker.thresholds().len() == 3
            && (0.0..=50.0).contains(&alien.effort)
            && [alien.cart.grain, alien.cart.crystals].iter().all(|x| (0.0..=1e4).contains(x))
            && alien.mood.values().iter().all(|x| (-1.0..=1.0).contains(x)),
        "one of its figures is out of range"
    );
    let is_sound = |(_, target)| match target {
        Target::Point(point) => point.iter().all(|x| x.abs() < 1e6),
        Target::Site(id) => land.site(id).is_some(),
        Target::Litter(litter) => litter.size <= 6 && (100..=300).contains(&litter.days),
    };
    ensure!(alien.tasks.orders().chain(alien.tasks.doing()).all(is_sound), "a task has no target");
    Ok(())
}
