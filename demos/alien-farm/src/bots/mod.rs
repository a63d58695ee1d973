//! Bots. They give a player's commands, and leave the god powers alone. They live outside
//! [`sim`](crate::sim), so the compiler keeps them from whatever the screen does not show.

mod builder;
mod foreman;

use ai_steering::Point;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::sim::{Alien, Colony, Command, HALF_SIZE, Job, Order};

/// Ticks between two looks at the colony. Each look gives at most one order and one building.
const THOUGHT: u64 = 30;

/// Who plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bot {
    /// Finds out what each alien likes, and assigns that.
    Matcher,
    /// The same, but blind to likes.
    Careless,
    /// Keeps everyone marching to random places, to time the simulation.
    Drill,
}

impl Bot {
    pub(crate) fn play(self, colony: &Colony, commands: &mut Vec<Command>) {
        if self == Self::Drill {
            drill(colony, commands);
        } else if colony.ticks.is_multiple_of(THOUGHT) {
            let outlook = Outlook { colony, sees_likes: self == Self::Matcher };
            commands.extend(outlook.next_building());
            commands.extend(outlook.next_order());
        }
    }
}

/// The colony as a bot sees it. `sees_likes` is the only difference between the two players.
struct Outlook<'a> {
    colony: &'a Colony,
    sees_likes: bool,
}

impl Outlook<'_> {
    fn favourite(&self, alien: &Alien) -> Option<Job> {
        alien.likes.favourite().filter(|_| self.sees_likes)
    }

    /// Whether trying a job would tell something about an alien.
    fn is_untried(&self, alien: &Alien, job: Job) -> bool {
        self.sees_likes && alien.likes.verdict(job).is_none()
    }

    /// The living and the expected.
    fn mouths(&self) -> u32 {
        self.colony.population() + self.colony.expected()
    }

    /// The grain in store for each of those.
    fn food(&self) -> f32 {
        self.colony.grain as f32 / self.mouths().max(1) as f32
    }
}

fn drill(colony: &Colony, commands: &mut Vec<Command>) {
    let mut rng = Pcg32::seed_from_u64(colony.ticks);
    for alien in colony.aliens.iter().filter(|alien| alien.tasks.is_idle()) {
        let place = HALF_SIZE.map(|half| rng.random_range(-half..half));
        commands.push(Command::Order(alien.id, Order::GoTo(Point::from(place))));
    }
}
