//! The map: everything on it is a disc.

use ai_steering::Point;
use serde::{Deserialize, Serialize};

use super::{Colony, Gift, Power, RADIUS, Refusal};

/// Half the world's width and height. The origin is in the middle.
pub const HALF_SIZE: [f32; 2] = [2000.0, 1500.0];
/// The least gap between two things that block the way. Two aliens can pass in it, so no building
/// can ever shut anyone in.
pub const WALKING_ROOM: f32 = 68.0;

/// What a site is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Blocks the way.
    Rock,
    /// Blocks the way.
    Grove,
    /// Slows a walker, and can be farmed.
    Swamp,
    /// Blocks the way, and has room for three miners.
    Crystals,
    /// Has four beds.
    House,
    /// Carts unload here.
    Silo,
    /// Lies on a swamp, and has room for one farmer.
    Farm,
}

impl Kind {
    /// Whether walkers must go round it.
    pub fn blocks(self) -> bool {
        !matches!(self, Self::Swamp | Self::Farm)
    }

    /// How many can work there at once.
    pub fn places(self) -> u32 {
        match self {
            Self::Farm => 1,
            Self::Crystals => 3,
            _ => 0,
        }
    }

    /// Its radius, if it is a building.
    pub fn building_radius(self) -> Option<f32> {
        match self {
            Self::House => Some(44.0),
            Self::Silo | Self::Farm => Some(48.0),
            _ => None,
        }
    }

    /// What to call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rock => "rock",
            Self::Grove => "grove",
            Self::Swamp => "swamp",
            Self::Crystals => "crystal field",
            Self::House => "house",
            Self::Silo => "silo",
            Self::Farm => "farm",
        }
    }
}

/// A site's place in [`Land::sites`]. Sites are never removed.
pub type SiteId = u32;

/// One thing on the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// What it is.
    pub kind: Kind,
    /// Its middle.
    pub centre: Point,
    /// Its size.
    pub radius: f32,
    /// How many have it as their work site.
    #[serde(skip)]
    pub workers: u32,
}

impl Site {
    /// The distance from its edge to a point, which is negative inside.
    pub fn gap(&self, point: Point) -> f32 {
        (point - self.centre).norm() - self.radius
    }

    /// Whether a point is less than `margin` outside it.
    pub fn covers(&self, point: Point, margin: f32) -> bool {
        (point - self.centre).norm_squared() < (self.radius + margin) * (self.radius + margin)
    }

    /// Whether an alien that walks straight from one point to another runs into it.
    pub(super) fn meets(&self, from: Point, to: Point) -> bool {
        let way = to - from;
        let along = (self.centre - from).dot(&way) / way.norm_squared().max(1e-6);
        self.covers(from + way * along.clamp(0.0, 1.0), 0.9 * RADIUS)
    }

    /// Whether one more can work there.
    pub fn has_room(&self) -> bool {
        self.workers < self.kind.places()
    }
}

/// Everything that stands still.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Land {
    /// Nature, and then the buildings in the order in which they were built.
    pub sites: Vec<Site>,
}

/// The distance from a point to the nearest edge of the world, which is negative outside.
pub(super) fn to_edge(point: Point) -> f32 {
    (HALF_SIZE[0] - point.x.abs()).min(HALF_SIZE[1] - point.y.abs())
}

impl Land {
    /// A site, if there is one of that number.
    pub fn site(&self, id: SiteId) -> Option<&Site> {
        self.sites.get(id as usize)
    }

    /// The sites of one kind.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = (SiteId, &Site)> + Clone {
        (0..).zip(&self.sites).filter(move |(_, site)| site.kind == kind)
    }

    /// How many sites of a kind there are.
    pub fn count(&self, kind: Kind) -> u32 {
        self.all(kind).count() as u32
    }

    /// The site under a point. A farm hides its swamp.
    pub fn at(&self, point: Point) -> Option<(SiteId, &Site)> {
        (0..).zip(&self.sites).filter(|(_, site)| site.covers(point, 0.0)).last()
    }

    /// The nearest site of a kind.
    pub fn nearest(&self, kind: Kind, point: Point) -> Option<(SiteId, &Site)> {
        self.all(kind).min_by(|a, b| a.1.gap(point).total_cmp(&b.1.gap(point)))
    }

    /// The distance from a site's edge to the nearest silo's.
    pub fn haul(&self, site: &Site) -> f32 {
        self.nearest(Kind::Silo, site.centre).map_or(0.0, |(_, silo)| silo.gap(site.centre))
            - site.radius
    }

    /// The work site of a kind that has room and suits someone at `point` best. The haul to a silo
    /// counts for more than the walk there, since it is made again and again.
    pub fn vacancy(&self, kind: Kind, point: Point) -> Option<SiteId> {
        let free = self.all(kind).filter(|(_, site)| site.has_room());
        let costs = free.map(|(id, site)| (id, site.gap(point) + 6.0 * self.haul(site)));
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    /// The sites that walkers must go round.
    pub fn blockers(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter().filter(|site| site.kind.blocks())
    }

    /// Whether a point is in a swamp.
    pub fn is_wet(&self, point: Point) -> bool {
        self.all(Kind::Swamp).any(|(_, swamp)| swamp.covers(point, 0.0))
    }
}

impl Colony {
    /// What a building costs now, in crystals.
    pub fn cost(&self, kind: Kind) -> u32 {
        match kind {
            Kind::House => self.settings.house_cost,
            Kind::Farm => self.settings.farm_cost,
            _ if matches!(self.gift(Power::FreeSilo), Gift::Active { .. }) => 0,
            _ => self.settings.silo_cost,
        }
    }

    /// The building that would stand at `centre`, whatever it costs, or why none can.
    pub fn plot(&self, kind: Kind, centre: Point) -> Result<Site, Refusal> {
        let radius = kind.building_radius().ok_or(Refusal::NotABuilding)?;
        let room = if kind.blocks() { WALKING_ROOM } else { 0.0 };
        if !(centre.x.is_finite() && centre.y.is_finite()) || to_edge(centre) < radius + room {
            return Err(Refusal::NearEdge);
        }
        let mut swamps = self.land.all(Kind::Swamp);
        if kind == Kind::Farm && !swamps.any(|(_, swamp)| swamp.covers(centre, -radius / 2.0)) {
            return Err(Refusal::NeedsSwamp);
        }
        let mut others =
            self.land.sites.iter().filter(|site| (kind, site.kind) != (Kind::Farm, Kind::Swamp));
        if let Some(site) = others.find(|site| site.covers(centre, radius)) {
            return Err(Refusal::OnTopOf(site.kind));
        }
        if let Some(site) = self.land.blockers().find(|site| site.covers(centre, radius + room)) {
            return Err(Refusal::NoWalkingRoom(site.kind));
        }
        let site = Site { kind, centre, radius, workers: 0 };
        if self.aliens.iter().any(|alien| site.covers(alien.position, RADIUS)) {
            return Err(Refusal::OnAlien);
        }
        Ok(site)
    }

    /// [`plot`](Self::plot), if the colony can also pay.
    pub fn may_build(&self, kind: Kind, centre: Point) -> Result<Site, Refusal> {
        let site = self.plot(kind, centre)?;
        match self.cost(kind).saturating_sub(self.crystals) {
            0 => Ok(site),
            short => Err(Refusal::Crystals(short)),
        }
    }
}
