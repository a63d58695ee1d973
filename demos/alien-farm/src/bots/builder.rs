//! What to build next, and where.

use ai_steering::Point;

use super::Outlook;
use crate::sim::{Command, Job, Kind, Site, spiral};

/// A silo is worth building where the workers' hauls add up to this.
const LONG_HAULS: f32 = 1100.0;

impl Outlook<'_> {
    /// The building that is needed most, once it can be paid for.
    pub(super) fn next_building(&self) -> Option<Command> {
        let (colony, land) = (self.colony, &self.colony.land);
        let farms = land.count(Kind::Farm);
        let lovers = colony.aliens.iter().filter(|a| self.favourite(a) == Some(Job::Farming));
        let remote = self.remote_site();
        let wishes = [
            (Kind::Farm, farms == 0),
            (Kind::House, colony.beds() < self.mouths()),
            (Kind::Silo, remote.is_some()),
            (Kind::Farm, farms < self.farms_for(self.mouths() + 4).max(lovers.count() as u32)),
            (Kind::Farm, self.food() < 50.0 && colony.workers(Job::Farming) == farms),
        ];
        let (kind, _) = wishes.into_iter().find(|wish| wish.1)?;
        (colony.cost(kind) <= colony.crystals).then_some(())?;
        let place = match kind {
            Kind::Farm => self.farm_plot(),
            Kind::Silo => remote.and_then(|site| self.plot_near(kind, site.centre, 20.0)),
            _ => self.plot_near(kind, Point::from([0.0, 120.0]), 50.0),
        };
        Some(Command::Build(kind, place?))
    }

    /// The farms that would feed so many, going by the present harvest.
    pub(super) fn farms_for(&self, mouths: u32) -> u32 {
        let each = self.colony.harvest / self.colony.workers(Job::Farming).max(1) as f32;
        (2.3 * mouths as f32 / each.max(8.0)).ceil() as u32
    }

    /// The swamp or crystal field whose workers walk furthest, if a silo there would pay.
    fn remote_site(&self) -> Option<&Site> {
        let land = &self.colony.land;
        let hauls = |site: &Site| match site.kind {
            // A farmer makes several trips for each of a miner's.
            Kind::Swamp => {
                let farms = land.all(Kind::Farm).filter(|(_, farm)| site.covers(farm.centre, 0.0));
                2.0 * farms.count() as f32 * land.haul(site)
            }
            _ if site.workers > 0 => 0.5 * site.workers as f32 * land.haul(site),
            _ => 0.0,
        };
        let costs = land.sites.iter().map(|site| (site, hauls(site)));
        let worst = costs.filter(|&(site, cost)| cost > LONG_HAULS && land.haul(site) > 150.0);
        worst.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(site, _)| site)
    }

    fn plot_near(&self, kind: Kind, centre: Point, spacing: f32) -> Option<Point> {
        spiral(centre, spacing).take(3000).find(|&place| self.colony.plot(kind, place).is_ok())
    }

    /// The free plot of swamp that is nearest to a silo.
    fn farm_plot(&self) -> Option<Point> {
        let land = &self.colony.land;
        let places = land.all(Kind::Swamp).flat_map(|(_, swamp)| {
            spiral(swamp.centre, 14.0).take_while(|&place| swamp.covers(place, 0.0))
        });
        let plots = places.filter_map(|place| self.colony.plot(Kind::Farm, place).ok());
        let hauls = plots.map(|farm| (farm.centre, land.haul(&farm)));
        hauls.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }
}
