//! The internal actions, `actions.NAME`. None tells of an enemy that is out of sight, except that
//! it is dead.

use ai_bdi::{Call, Performative};
use ai_steering::Point;

use super::actions::Bridge;
use super::percepts::{UPDATE_RATE, coordinates, perceived_position};
use super::{ANTHILL, TICK_MS};
use crate::sim::ant::{Ant, AntId, Task};

/// Each internal action, with its number of arguments.
const ACTIONS: [(&str, usize); 13] = [
    ("actions.addReasoningAction", 0),
    ("actions.calculateDistance", 5),
    ("actions.dead", 1),
    ("actions.finishedMovement", 1),
    ("actions.getEscapeDirection", 4),
    ("actions.getGameTime", 1),
    ("actions.getHome", 3),
    ("actions.getPosition", 3),
    ("actions.getRandomDirection", 2),
    ("actions.getUpdateRate", 1),
    ("actions.isCloser", 6),
    ("actions.isWeaker", 2),
    ("actions.teamBroadcast", 2),
];

/// The names that scripts may call.
pub fn internal_actions() -> [&'static str; 13] {
    ACTIONS.map(|action| action.0)
}

/// The squared distance between the points whose x are the arguments `a` and `b`. Coordinates are
/// whole numbers.
fn squared_distance(call: &Call<'_>, a: usize, b: usize) -> Result<f64, String> {
    let dx = call.number(a)?.trunc() - call.number(b)?.trunc();
    let dy = call.number(a + 1)?.trunc() - call.number(b + 1)?.trunc();
    Ok(dx * dx + dy * dy)
}

/// Gives a point, if there is one, as the arguments from `first` on.
fn give(call: &mut Call<'_>, first: usize, point: Option<Point>) -> bool {
    point.map(coordinates).is_some_and(|[x, y]| call.unify(first, x) && call.unify(first + 1, y))
}

impl Bridge<'_> {
    /// The ant that an argument names, if it is of the caller's team or in its sight.
    fn known(&self, call: &Call<'_>, argument: usize) -> Result<Option<&Ant>, String> {
        let name = call.text(argument)?;
        let ant = AntId::named(name).and_then(|ant| self.world.ant(ant));
        let seen = || self.in_sight(self.world.ant(self.body(call.agent())?)?, name);
        Ok(ant.filter(|ant| ant.team == self.team).or_else(seen))
    }

    pub(super) fn answer(&mut self, call: &mut Call<'_>) -> Result<bool, String> {
        let Some(&(name, arguments)) = ACTIONS.iter().find(|action| action.0 == call.name()) else {
            return Err(format!("there is no {}", call.name()));
        };
        if call.args().len() != arguments {
            return Err(format!("{name} takes {arguments} arguments, not {}", call.args().len()));
        }
        let (world, home) = (&*self.world, self.world.teams[self.team].home);
        Ok(match &name["actions.".len()..] {
            "calculateDistance" => call.unify(4, squared_distance(call, 0, 2)?),
            "isCloser" => squared_distance(call, 2, 4)? < squared_distance(call, 0, 4)?,
            // The original's scripts count their plans with it. The interpreter counts them here.
            "addReasoningAction" => true,
            "dead" => AntId::named(call.text(0)?).is_some_and(|ant| world.ant(ant).is_none()),
            "finishedMovement" => self
                .known(call, 0)?
                .is_some_and(|ant| ant.task == Task::Idle && ant.orders.is_empty()),
            "getEscapeDirection" => {
                // From an enemy that is dead or out of sight there is no need to run.
                let enemy = self.known(call, 1)?;
                let refuge = |ant: &Ant| {
                    enemy.map_or(ant.position, |enemy| world.escape(ant.position, enemy.position))
                };
                let refuge = self.known(call, 0)?.map(refuge);
                give(call, 2, refuge)
            }
            "isWeaker" => {
                (self.known(call, 0)?.zip(self.known(call, 1)?)).is_some_and(|(enemy, ant)| {
                    world.blows_endured(ant, enemy) <= world.blows_endured(enemy, ant)
                })
            }
            "getHome" | "getPosition" if call.text(0)? == ANTHILL => give(call, 1, Some(home)),
            "getHome" => {
                let ours = self.known(call, 0)?.filter(|ant| ant.team == self.team);
                give(call, 1, ours.map(|_| home))
            }
            "getPosition" => {
                give(call, 1, self.known(call, 0)?.map(|ant| perceived_position(ant, world)))
            }
            "getGameTime" => call.unify(0, f64::from(world.tick) * f64::from(TICK_MS)),
            "getUpdateRate" => call.unify(0, UPDATE_RATE),
            "getRandomDirection" => {
                let world = &mut *self.world;
                give(call, 0, Some(world.terrain.random_spot(&mut world.rng, &mut world.search)))
            }
            _ => self.broadcast(call)?,
        })
    }

    /// Sends a message to every other ant of the team. A full mailbox misses it.
    fn broadcast(&self, call: &mut Call<'_>) -> Result<bool, String> {
        let performative =
            call.text(0)?.parse::<Performative>().map_err(|error| error.to_string())?;
        let (sender, content) = (call.agent(), call.args()[1].clone());
        for member in self.members.iter().flatten() {
            if member.ant.is_some() && member.agent != sender {
                let _ = call.send(member.agent, performative, content.clone());
            }
        }
        Ok(true)
    }
}
