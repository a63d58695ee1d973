//! Finding a way and following it, through any walls that are worth breaking.

use ai_pathing::grid::{Search, Settings};
use serde::{Deserialize, Serialize};

use crate::sim::{Order, Percepts, STEP_TICKS, STRIKE_TICKS, Tile, Way};

/// The tiles still to walk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Route {
    /// The next is last.
    tiles: Vec<Tile>,
    #[serde(skip)]
    search: Search,
}

impl Route {
    /// The tiles ahead, the next first.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        self.tiles.iter().rev().copied()
    }

    /// Where it ends, unless that has been reached.
    pub fn goal(&self) -> Option<Tile> {
        self.tiles.first().copied()
    }

    /// Gives it up.
    pub fn clear(&mut self) {
        self.tiles.clear();
    }

    /// Plans by A* to the cheapest of the goals, and says whether there is a way. A wall costs the
    /// time to break it, and each tile costs its `danger` in steps.
    pub fn plan(
        &mut self,
        seen: &Percepts<'_>,
        goals: impl IntoIterator<Item = Tile>,
        danger: impl Fn(Tile) -> f32,
    ) -> bool {
        const BLOW: f32 = STRIKE_TICKS as f32 / STEP_TICKS as f32;
        self.tiles.clear();
        self.search.begin_any(seen.here(), goals, Settings::default());
        let outcome =
            self.search.run_with_costs(seen.arena.grid(), &mut ai_pathing::unlimited(), |cell| {
                BLOW * f32::from(seen.arena.blows(cell.into())) + danger(cell.into())
            });
        let Some(path) = outcome.found() else { return false };
        self.tiles.extend(path.cells().skip(1).map(Tile::from));
        self.tiles.reverse();
        true
    }

    /// The next step or blow, or `None` at the end or if it has strayed.
    pub fn follow(&mut self, seen: &Percepts<'_>) -> Option<Order> {
        let next = *self.tiles.last()?;
        let Some(way) = Way::ALL.into_iter().find(|way| way.from(seen.here()) == next) else {
            self.tiles.clear();
            return None;
        };
        let strike = seen.arena.blows(next) > 0;
        if !strike {
            self.tiles.pop();
        }
        Some(Order { walk: Some(way), strike, lay: false })
    }
}
