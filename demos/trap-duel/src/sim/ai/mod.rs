//! The opponent. Nothing here is given the match, only its own side's [`Percepts`](super::Percepts).

mod genome;
mod habits;
mod mind;
mod roster;
mod route;
mod targets;
mod tree;
mod watch;

pub use self::genome::{Genome, Risks};
pub use self::habits::{Habits, Lesson, Moment, Tactic};
pub use self::mind::Mind;
pub use self::roster::{Opponent, Roster, Style};
pub use self::route::Route;
pub use self::tree::{Decision, Guard, State, Tree};
pub use self::watch::Watch;
