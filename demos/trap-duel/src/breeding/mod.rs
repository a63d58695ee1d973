//! Matches with no window: breeding the roster, and putting it on trial.

mod breed;
mod checkpoint;
mod command;
mod matches;
mod trial;

pub use self::breed::{Breeding, Plan};
pub use self::command::{Command, run};
pub use self::matches::{Contestant, Record, Ring, Rival};
pub use self::trial::{Caution, Trial};
