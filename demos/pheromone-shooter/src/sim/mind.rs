//! An alien's decisions. This file sees an alien's own body and percepts, and nothing of the world:
//! it has no map, plans no path, and is never told where the player is.

use ai_fsm::Never;
use ai_fsm::finite::{Agent, Change, Machine};
use ai_steering::behaviour::{
    Feelers, WallHit, Wander, WanderSettings, avoid_walls, flee, seek, separation, wander,
};
use ai_steering::{Body, Point, Vector};
use arrayvec::ArrayVec;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::settings::Settings;

/// How often an alien thinks, in seconds.
pub(super) const THOUGHT: f32 = 0.1;
/// Aliens nearer than this push each other apart.
pub(super) const ELBOW_ROOM: f32 = 1.1;
/// The rays with which an alien feels for walls.
pub const FEELERS: Feelers = Feelers { look_ahead: 0.25, margin: 0.6 };
/// An attacker means to close this many times its distance to the player in a second.
const CLOSING: f32 = 4.0;
const BITE_RANGE: f32 = 0.9;

ai_fsm::names! {
    /// What an alien is doing.
    pub enum State {
        /// Wandering, or following a signal.
        Search,
        /// Running away.
        Flee,
        /// Charging and biting.
        Attack,
    }

    /// What the rule file can ask.
    pub enum Guard {
        /// The player is within the view radius and in line of sight.
        SeesPlayer,
        /// So is another alien.
        SeesAlly,
        /// One more hit would kill it.
        BadlyHurt,
    }
}

/// The two kinds of mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scent {
    /// Left in flight, pointing back to the danger.
    Blue,
    /// Left in attack, pointing along the charge.
    Red,
}

/// The state machine of `alien.ron`. A save holds it, and so needs no other file.
pub type Rules = Machine<State, Never, Guard>;

/// Everything that an alien knows of the world at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Percepts {
    /// The player, if in sight.
    pub player: Option<Point>,
    /// How the player is seen to move; zero if out of sight.
    pub player_velocity: Vector,
    /// Whether another alien is in sight.
    pub ally: bool,
    /// Whether one more hit would kill it.
    pub hurt: bool,
    /// Some of the aliens that are jostling it.
    pub crowd: ArrayVec<Point, 10>,
    /// The way that the marks within its smell lead.
    pub trail: Option<Vector>,
    /// The direction from which a scream comes.
    pub scream: Option<Vector>,
    /// What each of its feelers touches.
    pub walls: [Option<WallHit>; 3],
}

impl Percepts {
    /// Answers the rule file.
    pub fn holds(&self, guard: Guard) -> bool {
        match guard {
            Guard::SeesPlayer => self.player.is_some(),
            Guard::SeesAlly => self.ally,
            Guard::BadlyHurt => self.hurt,
        }
    }
}

/// What an alien has decided.
pub(super) struct Intent {
    pub force: Vector,
    pub mark: Option<(Scent, Vector)>,
    pub bite: bool,
    pub scream: bool,
}

/// What an alien remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mind {
    /// Its place in the state machine.
    pub agent: Agent<State>,
    /// Its last change of state.
    pub change: Option<Change<State, Never, Guard>>,
    /// Where it last saw the player, until it gets there or gives up.
    pub last_seen: Option<Point>,
    wander: Wander,
}

impl Mind {
    pub(super) fn new(rules: &Rules, rng: &mut impl Rng) -> Self {
        let agent = rules.start(&mut |_| false, rng);
        Self { agent, change: None, last_seen: None, wander: Wander::default() }
    }

    pub(super) fn think(
        &mut self,
        body: &Body,
        percepts: &Percepts,
        rules: &Rules,
        settings: &Settings,
        rng: &mut impl Rng,
    ) -> Intent {
        let change = rules.tick(&mut self.agent, THOUGHT, &mut |guard| percepts.holds(guard), rng);
        self.change = change.filter(|change| change.from != change.to).or(self.change);
        let state = self.agent.state();
        let near = |place: Point, range: f32| (place - body.position).norm() < range;
        let remembered =
            self.last_seen.filter(|&place| state != State::Search && !near(place, 1.0));
        self.last_seen = percepts.player.or(remembered);

        let run = |direction: Vector| body.steer_to(direction * body.max_speed);
        let signal = percepts.scream.or(percepts.trail);
        let drive = match (state, self.last_seen, signal) {
            // It falls in beside a running player, and does not overshoot and mill about.
            (State::Attack, Some(player), _) if percepts.player.is_some() => {
                body.steer_to(percepts.player_velocity + (player - body.position) * CLOSING)
            }
            (State::Attack, Some(player), _) => seek(body, player),
            (State::Flee, Some(player), _) => flee(body, player),
            (State::Search | State::Attack, _, Some(direction)) => run(direction),
            (state, ..) => {
                let pace = if state == State::Search { settings.wander_pace } else { 1.0 };
                let stroll = WanderSettings { pace, turn_rate: 1.0, persistence: 1.0 };
                wander(body, &mut self.wander, &stroll, THOUGHT, rng)
            }
        };
        let mut feelers = percepts.walls.into_iter();
        let walls = avoid_walls(body, &FEELERS, |_, _| feelers.next().flatten());
        let crowd = separation(body, percepts.crowd.iter().copied(), ELBOW_ROOM, rng);
        let charging = state == State::Attack && percepts.player.is_some();
        Intent {
            force: drive + walls * if charging { 0.4 } else { 1.2 } + crowd * 1.5,
            mark: match state {
                State::Search => None,
                State::Flee => Some((Scent::Blue, -body.heading())),
                State::Attack => Some((Scent::Red, body.heading())),
            },
            bite: charging && percepts.player.is_some_and(|player| near(player, BITE_RANGE)),
            scream: charging,
        }
    }
}
