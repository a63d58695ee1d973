//! Everything that has a place on the map, and the order of a tick.

use ai_pathing::polygons::Search;
use ai_steering::vector::length;
use ai_steering::{Point, SpatialIndex};
use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::ant::{Ant, AntId, Field, FieldId, Task};
use super::bodies::Bodies;
use super::fog::Fog;
use super::map::Terrain;
use super::rules::{ANT_RADIUS, HEALTH, Kind, Purchase, SIGHT, spiral};
use super::saved::SavedWorld;
use super::settings::{Mode, Settings};
use super::team::Team;

/// Something that happened in the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the team's index, the ant, the place and so on")]
pub enum Event {
    /// An ant came out of its anthill.
    Born { team: usize, ant: AntId },
    /// An ant was killed.
    Died { team: usize, ant: AntId, at: Point },
    /// An ant was struck.
    Struck { team: usize, at: Point },
    /// A unit reached the stores.
    Delivered { team: usize, kind: Kind },
    /// An anthill spent stores.
    Bought { team: usize, purchase: Purchase },
}

/// The state of the rules. It knows nothing of the AIs, which only set tasks and buy.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "SavedWorld")]
pub struct World {
    /// The settings in force.
    pub settings: Settings,
    /// Who runs the first team now.
    pub mode: Mode,
    /// The ground.
    pub terrain: Terrain,
    /// Ticks since the start.
    pub tick: u32,
    /// The teams. The first is the player's.
    pub teams: Vec<Team>,
    /// The living ants, by id.
    pub ants: Vec<Ant>,
    /// The fields, by id.
    pub fields: Vec<Field>,
    /// The ground that the player has seen.
    pub fog: Fog,
    /// The food and water that have entered the game: on the map, in new fields, and as bodies.
    pub supplied: [u64; 2],
    /// What happened in the last tick.
    #[serde(skip)]
    pub events: Vec<Event>,
    pub(super) rng: Pcg32,
    pub(super) last_ant: u32,
    pub(super) last_field: u32,
    pub(super) bodies: Bodies,
    /// Where the ants were when the last tick ended.
    #[serde(skip)]
    pub(super) ant_index: SpatialIndex,
    #[serde(skip)]
    pub(super) field_index: SpatialIndex,
    #[serde(skip)]
    pub(super) search: Search,
}

impl World {
    pub(super) fn new(seed: u64, settings: Settings, terrain: Terrain) -> Result<Self> {
        let (entries, map) = (settings.entries()?, terrain.map());
        let (count, places) = (entries.len(), map.anthills.len());
        ensure!(count <= places, "there are {count} teams, but the map has room for {places}");
        let turn = (settings.rotation % count as u32) as usize;
        let teams = entries.iter().enumerate().map(|(team, entry)| Team {
            alliance: entry.alliance,
            home: map.anthills[(team + turn) % count].0.into(),
            ..Team::default()
        });
        let mut world = Self {
            mode: settings.mode,
            settings,
            terrain: terrain.clone(),
            tick: 0,
            teams: teams.collect(),
            ants: Vec::new(),
            fields: Vec::new(),
            fog: Fog::new(map.size.0),
            supplied: [0; 2],
            events: Vec::new(),
            rng: Pcg32::seed_from_u64(seed),
            last_ant: 0,
            last_field: 0,
            bodies: Bodies::new(seed, &terrain, &[])?,
            ant_index: SpatialIndex::default(),
            field_index: SpatialIndex::default(),
            search: Search::new(),
        };
        for (kind, _, patch) in map.patches() {
            world.supply(patch.at.0.into(), kind, patch.units);
        }
        for (team, entry) in entries.iter().enumerate() {
            world.muster(team, entry.ants)?;
        }
        world.restore()?;
        world.look_round(true);
        world.reveal_first_food();
        Ok(world)
    }

    /// Stands a team's first ants round its anthill, on ground that is nearer to it than to another.
    fn muster(&mut self, team: usize, ants: u32) -> Result<()> {
        let home = self.teams[team].home;
        let ours = |spot: &Point| {
            let nearer =
                |other: &Team| length(other.home - spot) < length(home - spot) + 2.0 * ANT_RADIUS;
            !self.teams.iter().any(|other| other.home != home && nearer(other))
        };
        let tried = spiral(home).skip(5).take(1_000 + 20 * ants as usize).filter(ours);
        let open = tried.filter(|&spot| self.terrain.is_open(spot, &mut self.search));
        let spots: Vec<Point> = open.take(ants as usize).collect();
        let room = spots.len();
        ensure!(
            room == ants as usize,
            "`ants` is {ants}, but an anthill of this map has room for {room}"
        );
        spots.into_iter().for_each(|spot| self.hatch_at(team, spot));
        Ok(())
    }

    /// Checks what the rules rely on, and builds the indices.
    pub(super) fn restore(&mut self) -> Result<()> {
        const PLENTY: u32 = 1 << 30;
        self.settings.validate()?;
        let map = self.terrain.map();
        ensure!(self.teams.len() == self.settings.teams.0.len(), "a team is missing");
        ensure!(self.fog.covers(map.size.0), "the fog does not fit the map");
        ensure!(self.tick.max(self.last_ant).max(self.last_field) < PLENTY, "a count is too large");
        let ants = self.ants.iter().map(|ant| ant.id.0).chain([self.last_ant + 1]);
        let fields = self.fields.iter().map(|field| field.id.0).chain([self.last_field + 1]);
        let rising = |a: &u32, b: &u32| a < b;
        ensure!(ants.is_sorted_by(rising) && fields.is_sorted_by(rising), "ids are out of order");
        for ant in &self.ants {
            let goal = if let Task::Walk(goal) = ant.task { goal } else { ant.position };
            let places = [ant.position, ant.before, goal, ant.reached.unwrap_or(goal)];
            let sound = places.iter().all(|&place| map.contains(place.into()))
                && ant.team < self.teams.len()
                && (1..=HEALTH).contains(&ant.health)
                && ant.handling.max(ant.healing) < PLENTY;
            ensure!(sound, "{} cannot be as it is", ant.id);
        }
        for (index, team) in self.teams.iter().enumerate() {
            let counts = [team.attack, team.armour, team.speed, team.kills, team.losses];
            let mut counts =
                [team.stores, team.gathered, team.spent].into_iter().flatten().chain(counts);
            let sound = counts.all(|count| count < PLENTY)
                && map.contains(team.home.into())
                && self.ants.iter().filter(|ant| ant.team == index).count() == team.army as usize;
            ensure!(sound, "team {} cannot be as it is", index + 1);
        }
        ensure!(self.held() == self.supplied, "food or water is missing");
        self.bodies.restore(&self.ants)?;
        (self.ant_index, self.field_index) =
            (SpatialIndex::new(SIGHT)?, SpatialIndex::new(2.0 * SIGHT)?);
        self.ant_index.rebuild(self.ants.iter().map(|ant| ant.position))?;
        Ok(self.field_index.rebuild(self.fields.iter().map(|field| field.position))?)
    }

    /// The part of a tick that follows the commands and the thinking.
    pub(super) fn advance(&mut self) {
        let fields_before = (self.last_field, self.fields.len());
        self.follow_orders();
        self.move_ants();
        self.work();
        self.bury();
        self.tick += 1;
        self.grow_fields();
        self.remove_empty_fields();
        // Positions are finite and few, so the indices always take them.
        let _ = self.ant_index.rebuild(self.ants.iter().map(|ant| ant.position));
        if fields_before != (self.last_field, self.fields.len()) {
            let _ = self.field_index.rebuild(self.fields.iter().map(|field| field.position));
        }
        self.look_round(false);
        for team in &mut self.teams {
            team.ant_ticks = team.ant_ticks.saturating_add(team.army.into());
        }
    }

    /// Where an ant is in [`ants`](Self::ants), if it lives.
    pub fn place_of(&self, id: AntId) -> Option<usize> {
        self.ants.binary_search_by_key(&id, |ant| ant.id).ok()
    }

    /// An ant, if it lives.
    pub fn ant(&self, id: AntId) -> Option<&Ant> {
        self.place_of(id).map(|place| &self.ants[place])
    }

    pub(super) fn place_of_field(&self, id: FieldId) -> Option<usize> {
        let place = self.fields.binary_search_by_key(&id, |field| field.id).ok();
        place.filter(|&place| self.fields[place].units > 0)
    }

    /// A field, unless it has been emptied.
    pub fn field(&self, id: FieldId) -> Option<&Field> {
        self.place_of_field(id).map(|place| &self.fields[place])
    }

    /// The ants within `radius` of a point.
    pub fn ants_near(&self, point: Point, radius: f32) -> impl Iterator<Item = &Ant> {
        self.ant_index.within(point, radius).map(|(place, _)| &self.ants[place])
    }

    /// The fields that an ant at this point perceives.
    pub fn fields_in_sight(&self, point: Point) -> impl Iterator<Item = &Field> {
        let fields = self.field_index.within(point, SIGHT).map(|(place, _)| &self.fields[place]);
        fields.filter(|field| field.units > 0)
    }

    /// Whether two teams are one, or allies.
    pub fn allied(&self, one: usize, other: usize) -> bool {
        self.teams[one].alliance == self.teams[other].alliance
    }
}
