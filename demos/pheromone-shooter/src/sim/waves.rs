//! What comes into the level and leaves it: waves, the dead, and supplies.

use ai_steering::Point;
use rand::RngExt;

use super::player::Supply;
use super::{DT, Event, Shooter};

/// Aliens hatch at least this far from the player, which is out of the picture.
const OUT_OF_SIGHT: f32 = 22.0;
const BROOD: u32 = 3;
/// The oldest pickup goes when there are more than this.
const MAX_PICKUPS: usize = 60;

impl Shooter {
    /// Scatters the first aliens over the whole level.
    pub(super) fn populate(&mut self) {
        for _ in 0..self.settings.aliens {
            let spot = self.level.spot(
                self.player.position,
                [0.6 * OUT_OF_SIGHT, f32::INFINITY],
                &mut self.rng,
            );
            self.hatch(spot);
        }
        self.resupply();
    }

    /// The seconds until the next wave.
    pub fn next_wave_in(&self) -> f32 {
        self.settings.wave_seconds - self.wave_ticks as f32 * DT
    }

    pub(super) fn step_waves(&mut self) {
        if self.player.rehearsing {
            return;
        }
        self.wave_ticks = self.wave_ticks.saturating_add(1);
        if self.next_wave_in() > 0.0 {
            return;
        }
        let count =
            self.settings.wave_growth.saturating_mul(self.wave).min(super::settings::MAX_ALIENS);
        (self.wave, self.wave_ticks) = (self.wave.saturating_add(1), 0);
        let mut nest = self.player.position;
        for number in 0..count {
            if number % BROOD == 0 {
                nest = self.level.spot(
                    self.player.position,
                    [OUT_OF_SIGHT, 1.6 * OUT_OF_SIGHT],
                    &mut self.rng,
                );
            }
            self.hatch(nest);
        }
        self.resupply();
        self.events.push(Event::Wave(self.wave));
    }

    /// Removes the dead, who are worth points and may drop something.
    pub(super) fn bury(&mut self) {
        let mut aliens = std::mem::take(&mut self.aliens);
        for dead in aliens.extract_if(.., |alien| alien.health <= 0.0) {
            self.kills = self.kills.saturating_add(1);
            self.score = self.score.saturating_add(10 * u64::from(self.wave));
            match self.rng.random_range(0..100) {
                0..9 => self.drop_supply(Supply::Ammo, dead.body.position),
                9..12 => self.drop_supply(Supply::Medkit, dead.body.position),
                _ => {}
            }
        }
        self.aliens = aliens;
    }

    fn resupply(&mut self) {
        for supply in [Supply::Ammo, Supply::Ammo, Supply::Medkit] {
            let spot = self.level.spot(self.player.position, [6.0, 22.0], &mut self.rng);
            self.drop_supply(supply, spot);
        }
    }

    fn drop_supply(&mut self, supply: Supply, place: Point) {
        if self.pickups.len() >= MAX_PICKUPS {
            self.pickups.remove(0);
        }
        self.pickups.push((supply, place));
    }
}
