//! The player's controls, which are remembered until the fighter is ready for them.

use serde::{Deserialize, Serialize};

use super::{Order, Way};

/// What a player or a bot can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Keep walking this way, or stop. However briefly it holds, it gives one step.
    Walk(Option<Way>),
    /// Keep striking, or stop. However briefly it holds, it gives one strike.
    Strike(bool),
    /// Lay a trap or a snare.
    Lay,
    /// Between rounds: go on.
    Ready,
    /// Make the AI forget all that it has learnt.
    Forget,
}

/// What is held down, and what was pressed and has not been acted on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pad {
    held: Order,
    pressed: Order,
}

impl Pad {
    pub fn press(&mut self, command: Command) {
        let Self { held, pressed } = self;
        match command {
            Command::Walk(way) if way != held.walk => {
                (held.walk, pressed.walk) = (way, way.or(pressed.walk));
            }
            Command::Strike(down) => {
                pressed.strike |= down && !held.strike;
                held.strike = down;
            }
            Command::Lay => pressed.lay = true,
            _ => {}
        }
    }

    pub fn take(&mut self) -> Order {
        let Order { lay, walk, strike } = std::mem::take(&mut self.pressed);
        Order { lay, walk: self.held.walk.or(walk), strike: strike || self.held.strike }
    }
}
