//! The decision tree of `tree.ron`: simple states, of which the next is drawn by weight.

use ai_fsm::finite::{Machine, Target};
use ai_fsm::{Name, Never};
use anyhow::Result;
use rand::Rng;
use runner::TextFile;
use serde::{Deserialize, Serialize};

/// A decision passes through at most this many states, so that a tree with a loop still ends.
const MAX_DEPTH: usize = 12;

ai_fsm::names! {
    /// A state of the tree. Those from `Grab` on are things to do; to end in any other is to pause.
    #[derive(Serialize, Deserialize)]
    pub enum State {
        /// The root.
        Think,
        /// The enemy is far.
        Calm,
        /// The enemy is near.
        Wary,
        /// The enemy is in reach.
        Melee,
        /// The enemy is near, and health is low.
        Hurt,
        /// Going for some token.
        Gather,
        /// Laying a trap somewhere.
        Scheme,
        /// Looking for a fight.
        Hunt,
        /// Passing the time.
        Idle,
        /// Take the token that is cheapest to reach.
        Grab,
        /// Take a trap or a snare.
        Arm,
        /// Take power or a heart.
        Strengthen,
        /// Beat the enemy to the token that it is likeliest to want.
        Contest,
        /// Lay a trap on the spot.
        LayHere,
        /// Lay one in a doorway.
        LayAtDoor,
        /// Lay one beside a token spot.
        LayByToken,
        /// Strike once.
        Strike,
        /// Run at the enemy, and strike.
        Chase,
        /// Stand, and strike if the enemy comes by.
        Ambush,
        /// Run from the enemy.
        Flee,
        /// Go to the middle of the token spots.
        Camp,
        /// Go to any spot.
        Roam,
        /// Stand still.
        Rest,
    }

    /// What the tree can ask.
    #[derive(Serialize, Deserialize)]
    pub enum Guard {
        /// A strike would land.
        FoeInReach,
        /// The enemy is within [`Risks::wariness`](super::Risks::wariness).
        FoeNear,
        /// Health is under [`Risks::weakness`](super::Risks::weakness).
        Weak,
        /// There is a trap or a snare in hand.
        Armed,
        /// There is a token on the map.
        AnyToken,
        /// One of them is a trap or a snare.
        ArmsToken,
        /// One of them is power or a heart.
        StrengthToken,
        /// One of them is no farther off than it is from the enemy.
        CanContest,
    }
}

/// One way down the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// The states, from the root.
    pub path: Vec<State>,
    /// The guards that held.
    pub facts: Vec<Guard>,
}

impl Decision {
    /// Where it ended.
    pub fn action(&self) -> State {
        self.path.last().copied().unwrap_or(State::Think)
    }
}

/// A tree with its weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tree(pub(super) Machine<State, Never, Guard>);

impl Tree {
    /// Reads a `tree.ron`.
    pub fn read(file: &TextFile) -> Result<Self> {
        Ok(Self(Machine::from_ron(&file.name, &file.text)?))
    }

    /// Goes down from the root, under the decision's facts, until there is no way on.
    pub(super) fn decide(&self, Decision { path, facts }: &mut Decision, rng: &mut impl Rng) {
        let holds = &mut |guard: Guard| facts.contains(&guard);
        let mut agent = self.0.start(holds, rng);
        path.clear();
        path.push(agent.state());
        while path.len() < MAX_DEPTH && self.0.tick(&mut agent, 0.0, holds, rng).is_some() {
            path.push(agent.state());
        }
    }

    /// The weighted ways out of a state: where each leads, its weight, and whether the facts allow it.
    pub fn options(&self, from: State, facts: &[Guard]) -> Vec<(State, f32, bool)> {
        let states = self.0.states().iter().filter(|state| state.name == from);
        let ways = states.flat_map(|state| &state.transitions).filter_map(|way| {
            let Target::To(to) = way.target else { return None };
            let holds = |guard: Guard| facts.contains(&guard);
            Some((to, way.weight?, way.when.iter().all(holds) && !way.unless.iter().any(holds)))
        });
        ways.collect()
    }

    /// A name for each weight, such as `Calm-Gather`.
    pub(super) fn weight_names(&self) -> impl Iterator<Item = String> {
        self.0.states().iter().flat_map(|state| {
            state.transitions.iter().filter(|way| way.weight.is_some()).map(|way| {
                let to = if let Target::To(to) = way.target { to } else { state.name };
                format!("{}-{}", state.name.name(), to.name())
            })
        })
    }
}
