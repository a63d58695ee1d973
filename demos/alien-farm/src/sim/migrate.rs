//! Opening a version 1 save, which has a crowd of `ai-steering` in place of the navigation world.

use ai_navigation::{Grid, Navigation};
use anyhow::{Context, Result, ensure};

use super::{Colony, map};

/// What a version 1 save has for a world until it is migrated.
#[expect(clippy::expect_used, reason = "it is fixed, and the test of a version 1 save runs it")]
pub(super) fn empty_world() -> Navigation {
    let grid = Grid::from_fn(1, 1, |_, _| true).expect("one cell is a grid");
    Navigation::new(grid).expect("the grid is at the origin")
}

impl Colony {
    /// Moves the bodies of a version 1 save into a new world. Walkers still have their orders, so
    /// they find their routes again in the next tick.
    pub(super) fn migrate(&mut self) -> Result<()> {
        let Some(crowd) = self.version_1_crowd.take() else { return Ok(()) };
        ensure!(crowd.len() == self.aliens.len(), "there is not one body for each alien");
        self.navigation = self.land.navigation(0, self.settings.swamp_pace)?;
        for alien in &mut self.aliens {
            let body = crowd.iter().find(|(id, _)| id.slot() == alien.body.slot());
            let (_, body) = body.context("an alien has no body")?;
            alien.body = map::add_body(&mut self.navigation, body.position, body.max_speed)?;
        }
        Ok(())
    }
}
