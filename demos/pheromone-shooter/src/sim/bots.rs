//! The bots, which play through the same commands as a person.

use ai_pathing::follow::{Follower, Heading, OnGrid};
use ai_pathing::grid::{Search, Settings};
use ai_pathing::{Cell, Path};
use ai_steering::{Point, Vector};
use serde::{Deserialize, Serialize};

use super::level::GIRTH;
use super::player::{BULLET_SPEED, Supply};
use super::{Command, DT, Shooter};

/// How far the fighter looks, which is less than the screen shows.
const SIGHT: f32 = 10.0;
/// The fighter backs away from aliens nearer than this.
const COMFORT: f32 = 5.5;

/// A bot and its state.
#[derive(Debug, Serialize, Deserialize)]
pub enum Bot {
    /// Shoots what it sees, backs away from what is near, and looks for supplies.
    Fighter(Tour),
    /// Rehearses: runs through every room, and round again, and never shoots.
    Lap(Tour),
}

/// A walk that goes to the nearest room not yet visited.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Tour {
    unvisited: Vec<Cell>,
    #[serde(default)]
    path: Vec<Point>,
    #[serde(default)]
    follower: Follower,
    /// From a version 1 save: the corners still to pass, last first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    route: Vec<Cell>,
    #[serde(skip)]
    search: Search,
}

impl Tour {
    /// Plans a route to the nearest of `errands`, or else to the next room.
    fn plan(&mut self, game: &Shooter, errands: &[Cell]) {
        let (grid, here) = (&game.level.grid, game.level.grid.cell_at(game.player.position));
        if self.unvisited.is_empty() {
            self.unvisited.clone_from(&game.level.rooms);
        }
        let goals = if errands.is_empty() { &self.unvisited } else { errands };
        self.search.begin_any(here, goals.iter().copied(), Settings::default());
        let path = self.search.run(grid, &mut ai_pathing::unlimited()).found();
        let corners = path.map_or(&[][..], |path| path.points);
        self.unvisited.retain(|room| corners.last().is_some_and(|end| end != room));
        self.path = corners.iter().map(|&cell| grid.centre(cell)).collect();
        self.follower = Follower::default();
    }

    /// The direction along the path, or `None` once that has ended or is lost.
    fn follow(&mut self, game: &Shooter) -> Option<Vector> {
        let here = game.player.position;
        let path = Path { points: &self.path, cost: 0.0, links: &[] };
        let ground = OnGrid { grid: &game.level.grid, radius: GIRTH };
        // Over half a stride, so that it cannot step across the end.
        let reach = 0.6 * game.settings.player_speed * DT;
        match self.follower.follow(path, &ground, here) {
            Heading::Toward(aim) => (aim - here).try_normalize(0.0),
            Heading::End(aim) => (aim - here).try_normalize(reach),
            Heading::Link(_) | Heading::Lost => None,
        }
    }

    /// The way to walk now, at full speed.
    fn walk(&mut self, game: &Shooter, errands: impl FnOnce() -> Vec<Cell>) -> Vector {
        if !self.route.is_empty() {
            let corners = self.route.drain(..).rev().map(|cell| game.level.grid.centre(cell));
            self.path = std::iter::once(game.player.position).chain(corners).collect();
        }
        self.follow(game).unwrap_or_else(|| {
            self.plan(game, &errands());
            self.follow(game).unwrap_or_default()
        })
    }
}

impl Bot {
    pub(super) fn play(&mut self, game: &Shooter, commands: &mut Vec<Command>) {
        match self {
            Self::Lap(tour) => {
                let walk = tour.walk(game, Vec::new);
                commands.extend([
                    Command::Rehearse(true),
                    Command::Trigger(false),
                    Command::Walk(walk),
                    Command::Aim(walk),
                ]);
            }
            Self::Fighter(tour) => fight(tour, game, commands),
        }
    }
}

fn fight(tour: &mut Tour, game: &Shooter, commands: &mut Vec<Command>) {
    let here = game.player.position;
    let distance = |place: Point| (place - here).norm();
    let bodies = game.aliens.iter().map(|alien| &alien.body);
    let seen = bodies
        .filter(|body| distance(body.position) < SIGHT && game.level.clear(here, body.position));
    let target = seen.min_by(|a, b| distance(a.position).total_cmp(&distance(b.position)));
    let target = target.filter(|_| game.player.ammo > 0);
    let walk = match target {
        Some(threat) if distance(threat.position) < COMFORT => {
            tour.route.clear();
            tour.path.clear();
            retreat(game, threat.position)
        }
        _ => tour.walk(game, || errands(game)),
    };
    let aim = target
        .map_or(walk, |t| t.position + t.velocity * (distance(t.position) / BULLET_SPEED) - here);
    commands.extend([
        Command::Rehearse(false),
        Command::Walk(walk),
        Command::Aim(aim),
        Command::Trigger(target.is_some()),
    ]);
}

/// Of eight directions, the one that leads furthest from `threat` before a wall.
fn retreat(game: &Shooter, threat: Point) -> Vector {
    let here = game.player.position;
    let gain = |way: &Vector| {
        let room =
            game.level.grid.raycast(here, here + way * 4.0).map_or(1.0, |wall| wall.fraction);
        room * (1.2 + way.dot(&(here - threat).try_normalize(0.0).unwrap_or_default()))
    };
    let ways = (0..9).filter_map(|i| {
        Vector::<2>::new((i % 3 - 1) as f32, (i / 3 - 1) as f32).try_normalize(0.0)
    });
    ways.max_by(|a, b| gain(a).total_cmp(&gain(b))).unwrap_or_default()
}

/// The pickups that the fighter needs, which the minimap shows.
fn errands(game: &Shooter) -> Vec<Cell> {
    let needed = game.pickups.iter().filter(|(supply, _)| match supply {
        Supply::Ammo => game.player.ammo < 200,
        Supply::Medkit => game.player.health < 75.0,
    });
    needed.map(|&(_, place)| game.level.grid.cell_at(place)).collect()
}
