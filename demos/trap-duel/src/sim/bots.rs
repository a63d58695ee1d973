//! Players with habits, for the AI to learn. They see what a player sees, and fear no traps.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::ai::Route;
use super::{Doing, MAX_HAND, Order, Percepts, Place};

/// Where or when a bot lays its traps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Habit {
    /// In each doorway that it passes.
    Doorways,
    /// Beside token spots.
    Tokens,
    /// All in a row, once its hand is full.
    Hoarder,
    /// At the feet of the enemy, whom it runs at whenever it is armed or close.
    Rusher,
    /// With the same chance at every step.
    Random,
}

impl Habit {
    /// All five.
    pub const ALL: [Self; 5] =
        [Self::Doorways, Self::Tokens, Self::Hoarder, Self::Rusher, Self::Random];
    /// Their names on the command line.
    pub const NAMES: [&str; 5] = ["doorways", "tokens", "hoarder", "rusher", "random"];
}

/// A player that runs for the nearest token, and fights when it is not the weaker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bot {
    habit: Habit,
    route: Route,
    /// Whether a hoarder is emptying its hand.
    spending: bool,
    /// Whether it has taken a step since it last thought of laying.
    moved: bool,
    /// The tokens that there were when it planned.
    tokens: u32,
    rng: Pcg32,
}

impl Bot {
    /// A bot with this habit.
    pub fn new(seed: u64, habit: Habit) -> Self {
        let (route, rng) = (Route::default(), Pcg32::seed_from_u64(seed));
        Self { habit, route, spending: false, moved: false, tokens: 0, rng }
    }

    /// What it does now. Call it whenever its body is ready.
    pub fn act(&mut self, seen: &Percepts<'_>) -> Order {
        let lay = self.moved && self.wants_to_lay(seen);
        let rusher = self.habit == Habit::Rusher;
        let order = if seen.enemy_in_reach() && (rusher || seen.me.body.health >= seen.enemy.health)
        {
            Order { strike: true, ..Order::default() }
        } else {
            let rushing = rusher && (seen.gap() <= 4 || !seen.me.hand.is_empty());
            self.plan(seen, rushing && seen.enemy.doing != Doing::Down);
            self.route.follow(seen).unwrap_or_default()
        };
        self.moved = order.walk.is_some() && !order.strike;
        Order { lay, ..order }
    }

    fn wants_to_lay(&mut self, seen: &Percepts<'_>) -> bool {
        let (held, place) = (seen.me.hand.len(), seen.arena.place(seen.here()));
        self.spending = held == MAX_HAND || self.spending && held > 0;
        held > 0
            && match self.habit {
                Habit::Doorways => place == Some(Place::Doorway),
                Habit::Tokens => place == Some(Place::BesideToken),
                Habit::Hoarder => self.spending,
                Habit::Rusher => seen.gap() <= 2,
                Habit::Random => self.rng.random_ratio(1, 10),
            }
    }

    fn plan(&mut self, seen: &Percepts<'_>, rushing: bool) {
        let (tokens, spots) = (seen.tokens.iter().map(|token| token.0), seen.arena.map().spots());
        let changed = std::mem::replace(&mut self.tokens, tokens.len() as u32) != self.tokens;
        let goal = self.route.goal();
        if rushing {
            self.route.plan(seen, [seen.enemy.tile], |_| 0.0);
        } else if tokens.len() > 0 {
            if changed || !tokens.clone().any(|tile| Some(tile) == goal) {
                self.route.plan(seen, tokens, |_| 0.0);
            }
        } else if goal.is_none() {
            let spot = spots[self.rng.random_range(0..spots.len() as u32) as usize];
            self.route.plan(seen, [spot], |_| 0.0);
        }
    }
}
