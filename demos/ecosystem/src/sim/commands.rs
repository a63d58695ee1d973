//! What a player or a bot can do to the world.

use ai_steering::vector::{length, unit};
use ai_steering::{Id, Point};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::geometry::in_disc;
use super::{Ecosystem, Ground, Kind, Settings};

/// The tick at which a bot acts: five minutes in.
pub const DEED_TICK: u64 = 5 * 60 * 30;

/// What can be painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// Floods the ground, or digs it out to earth again.
    Ground(Ground),
    /// Plants some of the bare earth.
    Plants,
    /// Sets down one new animal.
    Animal(Kind),
    /// Takes every animal away.
    Net,
}

/// What a player or a bot can ask for. One that makes no sense is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// One dab of a brush, on the disc of this middle and radius.
    Paint(Brush, Point, f32),
    /// Takes up these settings, but for those that shaped the start.
    Tune(Settings),
}

/// Who plays when nobody does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bot {
    /// Touches nothing.
    Watcher,
    /// Takes every animal away at [`DEED_TICK`].
    Ranger,
    /// Paints the world solid with rock at [`DEED_TICK`].
    Mason,
}

impl Bot {
    pub(super) fn play(self, world: &Ecosystem) -> Option<Command> {
        let brush = match self {
            Self::Watcher => return None,
            Self::Ranger => Brush::Net,
            Self::Mason => Brush::Ground(Ground::Rock),
        };
        let radius = 2.0 * world.land.width as f32;
        (world.ticks == DEED_TICK).then_some(Command::Paint(brush, Point::origin(), radius))
    }
}

impl Ecosystem {
    pub(super) fn obey(&mut self, commands: &[Command]) {
        let mut reshaped = false;
        for &command in commands {
            match command {
                Command::Paint(brush, at, radius) => {
                    // What is set down must see the ground as earlier dabs have left it.
                    if !matches!(brush, Brush::Ground(_)) && std::mem::take(&mut reshaped) {
                        self.land.survey();
                    }
                    if [at.x, at.y, radius].iter().all(|x| x.abs() < 1e6) && radius > 0.0 {
                        reshaped |= self.paint(brush, at, radius);
                    }
                }
                Command::Tune(new) => {
                    let Settings { size, water, rock, plants, grazers, predators, .. } =
                        self.settings;
                    _ = self.tune(Settings {
                        size,
                        water,
                        rock,
                        plants,
                        grazers,
                        predators,
                        ..new
                    });
                }
            }
        }
        if reshaped {
            self.land.survey();
        }
    }

    /// Says whether the ground has changed.
    fn paint(&mut self, brush: Brush, at: Point, radius: f32) -> bool {
        let (tiles, mut reshaped) = (self.land.tiles_within(at, radius), false);
        match brush {
            Brush::Ground(ground) => {
                for tile in tiles {
                    if std::mem::replace(&mut self.land.ground[tile], ground) != ground {
                        self.flora.uproot(tile);
                        reshaped = true;
                    }
                }
            }
            Brush::Plants => {
                for tile in tiles {
                    if self.rng.random_ratio(1, 3) {
                        self.plant_grown(tile);
                    }
                }
            }
            Brush::Animal(kind) => {
                let mut near = (0..8).map(|_| at + in_disc(&mut self.rng) * radius);
                if let Some(place) = near.find(|&place| self.land.clearance(place) > 0.3) {
                    let heading = unit(in_disc(&mut self.rng));
                    self.add_founder(kind, place, heading);
                }
            }
            Brush::Net => {
                let caught = self.flock.iter().filter(|(_, it)| length(it.position - at) <= radius);
                let caught: Vec<Id> = caught.map(|(id, _)| id).collect();
                caught.into_iter().for_each(|id| _ = self.remove(id));
            }
        }
        reshaped
    }
}
