//! The foreman, who makes trouble to a timetable.

use ai_pathing::Cell;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{Area, Colony, Command, map};

/// A player that is not a person.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Bot {
    /// Each minute it marches a group, walls up a depot's doorway, pens a unit, marches everyone
    /// and cuts their way, and then undoes it all. It holds the walls that it has built.
    Foreman(Pcg32, [Option<Area>; 3]),
    /// It leaves the units to their work.
    Idle,
}

impl Bot {
    pub(super) fn new(name: &str, colony: &Colony) -> Self {
        let rng = Pcg32::from_rng(&mut colony.rng.clone());
        if name == "idle" { Self::Idle } else { Self::Foreman(rng, [None; 3]) }
    }

    pub(super) fn play(&mut self, colony: &Colony, commands: &mut Vec<Command>) {
        let Self::Foreman(rng, [doorway, pen, cut]) = self else { return };
        let (world, everyone) = (&colony.world, 0..colony.units.len() as u32);
        commands.reserve(everyone.len() + 4);
        if !colony.ticks.is_multiple_of(30) {
            return;
        }
        let cell_of = |unit: u32| world.grid().cell_at(colony.position(unit));
        let gap = |a: Cell, b: Cell| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y));
        let doorway_by = |cell| world.doorways.iter().copied().min_by_key(|d| gap(d.low, cell));
        let march = |to, company| move |unit| Command::March { unit, to, company, queued: false };
        let someone = cell_of(rng.random_range(everyone.clone()));
        // The mine in the middle of the list is where everyone musters.
        let muster = world.mines[world.mines.len() / 2].cell;
        match colony.ticks / 30 % 60 {
            10 => {
                let group = everyone.filter(|&unit| gap(cell_of(unit), someone) < 40);
                commands.extend(group.clone().map(march(someone, group.count() as u32)));
            }
            20 => {
                *doorway = doorway_by(
                    world.depots[rng.random_range(0..world.depots.len() as u32) as usize],
                );
                commands.extend(doorway.map(Command::Build));
            }
            30 => {
                let in_the_open =
                    everyone.map(cell_of).find(|&cell| map::has_room(world.grid(), cell, 4));
                *pen = in_the_open.map(|cell| Area::round(cell, 2));
                commands.extend(pen.iter().flat_map(|pen| pen.sides()).map(Command::Build));
            }
            40 => commands.extend(everyone.clone().map(march(muster, everyone.end))),
            44 => {
                *cut = doorway_by(muster);
                commands.extend(cut.map(Command::Build));
            }
            50 => commands.extend(everyone.map(Command::Dismiss)),
            55 => commands.extend(
                [doorway, pen, cut].into_iter().filter_map(Option::take).map(Command::Clear),
            ),
            _ => {}
        }
    }
}
