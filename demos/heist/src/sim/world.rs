//! The things in the building that change: doors, crates, equipment, coins and darts.

use ai_navigation::{Agent, Navigation};
use ai_navmesh::{Search, Shape, VolumeId};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::building::{Area, Equipment, LOW_COVER, SLAB, STOREY_HEIGHT, Station};
use super::{Body, DT, Event, Level, Noise, Point, Sound, Vector};

const ALARM_SECONDS: f32 = 20.0;
const COIN_SECONDS: f32 = 0.6;
const DART_SPEED: f32 = 12.0;

/// Whether a door is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DoorState {
    /// It blocks nothing.
    Open,
    /// It blocks sight and muffles sound, until somebody walks through.
    Shut,
    /// It also stops guards.
    Locked,
}

/// A door.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Door {
    /// Whether it is open.
    pub state: DoorState,
    /// A locked door is cut out of the mesh only once a guard has found and reported it, so that no
    /// guard's path avoids a lock that nobody knows of.
    pub reported: Option<VolumeId>,
}

/// A crate that the thief can push.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Crate {
    /// The middle of its base.
    pub position: Point,
    obstacle: VolumeId,
}

/// A coin in flight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Coin {
    from: Point,
    to: Point,
    progress: f32,
}

impl Coin {
    /// Where it is on its arc.
    pub fn position(&self) -> Point {
        let height = (1.0 - self.progress) * (1.2 + 3.0 * self.progress);
        self.from + (self.to - self.from) * self.progress + Vector::y() * height
    }
}

/// A stun gun's dart in flight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dart {
    /// Where it is.
    pub position: Point,
    /// In metres a second.
    pub velocity: Vector,
}

/// The building as it is now. The lists are in the order of those in the level's building.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    /// What does not change.
    #[serde(skip)]
    pub level: Level,
    /// Moves the thief and the guards.
    pub navigation: Navigation<3>,
    /// The doors.
    pub doors: Vec<Door>,
    /// The crates.
    pub crates: Vec<Crate>,
    /// Whether each station still has its equipment.
    pub stocked: Vec<bool>,
    /// Coins in flight.
    pub coins: Vec<Coin>,
    /// Darts in flight.
    pub darts: Vec<Dart>,
    /// The seconds for which the alarm will go on ringing.
    pub alarm: f32,
    /// How often it has been rung.
    pub alarms: u32,
    /// What happened in the last tick.
    #[serde(skip)]
    pub events: Vec<Event>,
    /// Scratch space for the paths of sounds.
    #[serde(skip)]
    pub(super) search: Search,
}

fn obstacle(area: Area, floor: f32) -> Shape {
    let [width, depth] = area.size();
    Shape::cuboid(area.centre(floor + 0.5), [width / 2.0, 0.5, depth / 2.0], 0.0)
}

impl World {
    pub(super) fn new(level: Level) -> Result<Self> {
        let mut navigation = Navigation::new(level.bake()?)?;
        let mut crates = Vec::new();
        for &position in &level.building.crates {
            let obstacle =
                navigation.add_obstacle(obstacle(Area::around(position, 0.5), position.y))?;
            crates.push(Crate { position, obstacle });
        }
        let state =
            |index: usize| if index.is_multiple_of(3) { DoorState::Shut } else { DoorState::Open };
        let mut world = Self {
            navigation,
            doors: (0..level.building.doors.len())
                .map(|index| Door { state: state(index), reported: None })
                .collect(),
            crates,
            stocked: vec![true; level.building.stations.len()],
            coins: Vec::new(),
            darts: Vec::new(),
            alarm: 0.0,
            alarms: 0,
            events: Vec::new(),
            search: Search::new(),
            level: Level::default(),
        };
        world.restore(level)?;
        Ok(world)
    }

    /// Takes a level that was just generated, and puts the doors and crates into its voxels.
    pub(super) fn restore(&mut self, level: Level) -> Result<()> {
        let building = &level.building;
        ensure!(
            [self.doors.len(), self.crates.len(), self.stocked.len()]
                == [building.doors.len(), building.crates.len(), building.stations.len()],
            "its doors, crates or equipment are not those of its building"
        );
        ensure!(
            self.crates.iter().all(|item| level.contains(item.position)),
            "a crate is outside the building"
        );
        self.level = level;
        for door in 0..self.doors.len() {
            self.fill_door(door);
        }
        for item in 0..self.crates.len() {
            self.fill_crate(item, true);
        }
        Ok(())
    }

    fn fill_door(&mut self, door: usize) {
        let opening = self.level.building.doors[door];
        let floor = opening.centre().y;
        let is_solid = self.doors[door].state != DoorState::Open;
        self.level.voxels.fill(opening.area, [floor, floor + STOREY_HEIGHT - SLAB], is_solid);
    }

    fn fill_crate(&mut self, item: usize, is_solid: bool) {
        let position = self.crates[item].position;
        self.level.voxels.fill(
            Area::around(position, 0.5),
            [position.y, position.y + LOW_COVER],
            is_solid,
        );
    }

    /// Adds somebody who faces north.
    pub(super) fn spawn(&mut self, agent: Agent<3>) -> Result<Body> {
        let id = self.navigation.add(agent)?;
        let position = self.navigation.position(id).unwrap_or(agent.position);
        Ok(Body {
            agent: id,
            position,
            velocity: Vector::zeros(),
            facing: -Vector::z(),
            is_climbing: false,
        })
    }

    /// The corners that somebody has yet to pass.
    pub fn route(&self, body: &Body) -> &[Point] {
        self.navigation.route(body.agent)
    }

    /// Opens, shuts or locks a door.
    pub fn set_door(&mut self, door: usize, state: DoorState) {
        let old = std::mem::replace(&mut self.doors[door], Door { state, reported: None });
        if let Some(obstacle) = old.reported {
            _ = self.navigation.remove_obstacle(obstacle);
        }
        self.fill_door(door);
        let place = self.level.building.doors[door].centre();
        let is_lock = [state, old.state].contains(&DoorState::Locked);
        self.events.push(if is_lock { Event::Click(place) } else { Event::Door(place) });
    }

    /// Opens a door that somebody is walking into. A guard finds a locked one instead: it is
    /// reported, and returned.
    pub(super) fn pass_door(&mut self, body: &Body, is_guard: bool) -> Option<usize> {
        let door = self.level.door_at(body.position)?;
        let opening = self.level.building.doors[door];
        let ahead = (opening.centre() - body.position).dot(&opening.normal());
        let is_entering =
            ahead.abs() < 0.25 || body.velocity.dot(&opening.normal()) * ahead.signum() > 0.5;
        match self.doors[door].state {
            DoorState::Locked if is_guard => {
                if self.doors[door].reported.is_none() {
                    let shape = obstacle(opening.area, opening.centre().y);
                    self.doors[door].reported = self.navigation.add_obstacle(shape).ok();
                }
                return Some(door);
            }
            DoorState::Shut | DoorState::Locked if is_entering => {
                self.set_door(door, DoorState::Open)
            }
            _ => {}
        }
        None
    }

    /// Whether somebody stands in an area of the storey at this height.
    pub(super) fn is_occupied(&self, area: Area, floor: f32) -> bool {
        self.navigation
            .iter()
            .any(|(_, position)| area.contains(position) && (position.y - floor).abs() < 1.0)
    }

    /// Where a crate would go if it were pushed from `from`, if there is room.
    pub(super) fn push_destination(&self, item: usize, from: Point) -> Option<Point> {
        let position = self.crates[item].position;
        let away = position - from;
        let step = if away.x.abs() > away.z.abs() {
            Vector::x() * away.x.signum()
        } else {
            Vector::z() * away.z.signum()
        };
        let area = Area::around(position + step, 0.5);
        let building = &self.level.building;
        // A crate must not jam a door, or end on a ladder or the entrance.
        let mut landmarks =
            building.shortcuts.iter().flat_map(|it| [it.top, it.bottom]).chain([building.entrance]);
        let is_free = self.level.voxels.is_open_floor(area, position.y)
            && !self.is_occupied(area.grown(0.2), position.y)
            && !building
                .doors
                .iter()
                .any(|door| door.centre().y == position.y && door.area.overlaps(area))
            && !landmarks.any(|place| place.y == position.y && area.grown(0.2).contains(place));
        is_free.then_some(position + step)
    }

    /// Pushes a crate one metre away from a point, if there is room.
    pub fn push_crate(&mut self, item: usize, from: Point) {
        let Some(position) = self.push_destination(item, from) else { return };
        let Ok(obstacle) =
            self.navigation.add_obstacle(obstacle(Area::around(position, 0.5), position.y))
        else {
            return;
        };
        _ = self.navigation.remove_obstacle(self.crates[item].obstacle);
        self.fill_crate(item, false);
        self.crates[item] = Crate { position, obstacle };
        self.fill_crate(item, true);
        self.make_noise(Sound::Scrape, position);
    }

    /// Makes a noise, which guards hear in this tick.
    pub fn make_noise(&mut self, sound: Sound, position: Point) {
        self.events.push(Event::Noise(Noise { sound, position, range: sound.range() }));
    }

    /// Takes a station's weapon or key, or rings its alarm. Returns false if the thief was there first.
    pub(super) fn use_station(&mut self, station: usize) -> bool {
        let Station { position, equipment } = self.level.building.stations[station];
        let is_stocked = self.stocked[station];
        if equipment != Equipment::Alarm {
            self.stocked[station] = false;
        } else if is_stocked {
            self.alarm = ALARM_SECONDS;
            self.alarms = self.alarms.saturating_add(1);
        }
        self.events.push(Event::Click(position));
        is_stocked
    }

    /// The point before a door, on a side that somebody can reach: the nearer one if both are open.
    pub(super) fn doorstep(&self, door: usize, body: &Body) -> Point {
        let opening = self.level.building.doors[door];
        let towards =
            opening.normal() * (body.position - opening.centre()).dot(&opening.normal()).signum();
        let near = opening.centre() + towards;
        if self.navigation.can_reach(body.agent, near) == Some(false) {
            opening.centre() - towards
        } else {
            near
        }
    }

    /// A locked door that a guard has reported, on the same storey as a point and near it.
    pub(super) fn reported_door_near(&self, point: Point) -> Option<usize> {
        let mut reported =
            (0..self.doors.len()).filter(|&door| self.doors[door].reported.is_some());
        reported.find(|&door| {
            let offset = self.level.building.doors[door].centre() - point;
            offset.norm() < 10.0 && offset.y.abs() < 1.5
        })
    }

    /// Checks a body that was just loaded.
    pub(super) fn validate(&self, body: &Body) -> Result<()> {
        ensure!(self.navigation.position(body.agent).is_some(), "somebody has no navigation agent");
        ensure!(self.level.contains(body.position), "somebody is outside the building");
        Ok(())
    }

    /// Throws a coin, which falls short where it meets a wall.
    pub(super) fn throw_coin(&mut self, from: Point, to: Point) {
        let up = Vector::y() * 1.4;
        let share = self.level.voxels.cast(from + up, to + up) - 0.4 / (to - from).norm().max(0.4);
        self.coins.push(Coin { from, to: from + (to - from) * share.max(0.0), progress: 0.0 });
    }

    /// Fires a dart from somebody at `from` to somebody at `to`.
    pub(super) fn shoot(&mut self, from: Point, to: Point) {
        let direction = (to - from).try_normalize(1e-3).unwrap_or(Vector::x());
        self.darts
            .push(Dart { position: from + Vector::y() * 1.2, velocity: direction * DART_SPEED });
        self.events.push(Event::Shot(from));
    }

    /// Advances the alarm, the coins and the darts. Returns how many darts hit the thief.
    pub(super) fn step(&mut self, thief: Point) -> u8 {
        self.alarm = (self.alarm - DT).max(0.0);
        for index in 0..self.coins.len() {
            self.coins[index].progress += DT / COIN_SECONDS;
            if self.coins[index].progress >= 1.0 {
                self.make_noise(Sound::Coin, self.coins[index].to);
            }
        }
        self.coins.retain(|coin| coin.progress < 1.0);
        let mut hits = 0u8;
        self.darts.retain_mut(|dart| {
            let from = dart.position;
            dart.position += dart.velocity * DT;
            let is_hit = (dart.position - thief - Vector::y() * 1.2).norm() < 0.45;
            let is_flying = self.level.voxels.is_clear(from, dart.position);
            hits = hits.saturating_add((is_hit && is_flying).into());
            is_flying && !is_hit
        });
        hits
    }
}
