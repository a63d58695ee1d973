//! The figures that `sim` prints.

use ai_pathing::grid::Search;
use serde::Serialize;

use super::{Shooter, State};

/// How a game stands, in numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stats {
    /// The aliens alive.
    pub aliens: usize,
    /// Those within two view radii of the player on foot, whatever their state.
    pub pursuing: usize,
    /// Those that are attacking.
    pub attacking: usize,
    /// Those that are fleeing.
    pub fleeing: usize,
    /// The marks on the ground.
    pub marks: usize,
    /// The present wave, from 1.
    pub wave: u32,
    /// Aliens killed.
    pub kills: u32,
    /// Ten points a kill, times the wave.
    pub score: u64,
    /// The player's health.
    pub health: f32,
    /// The player's rounds.
    pub ammo: u32,
}

impl Shooter {
    /// How many aliens are in a state.
    pub fn count(&self, state: State) -> usize {
        self.aliens.iter().filter(|alien| alien.mind.agent.state() == state).count()
    }

    /// How many aliens are within two view radii of the player on foot.
    pub fn pursuing(&self, search: &mut Search) -> usize {
        let (grid, reach) = (&self.level.grid, 2.0 * self.settings.view_radius);
        let player = grid.cell_at(self.player.position);
        let cells = self.aliens.iter().map(|alien| grid.cell_at(alien.body.position));
        let near = cells.filter(|cell| (cell - player).cast::<f32>().norm() <= reach);
        near.filter(|&cell| {
            grid.find_path(cell, player, search)
                .found()
                .is_some_and(|path| path.cost <= reach.into())
        })
        .count()
    }
}

impl From<&Shooter> for Stats {
    fn from(game: &Shooter) -> Self {
        Self {
            aliens: game.aliens.len(),
            pursuing: game.pursuing(&mut Search::new()),
            attacking: game.count(State::Attack),
            fleeing: game.count(State::Flee),
            marks: game.marks.iter().count(),
            wave: game.wave,
            kills: game.kills,
            score: game.score,
            health: game.player.health,
            ammo: game.player.ammo,
        }
    }
}
