//! The guards' AI. Nothing in this folder reads the thief: it knows only what `ai-tactics` reports.

mod actions;
mod habits;
mod senses;

use ai_fsm::{planning, tree};
use ai_tactics::perception::{Id, Perception};
use ai_tactics::{Claims, OccupancyMap};
use serde::{Deserialize, Serialize};

pub use self::actions::{Act, Place, query_context};
pub use self::habits::Habits;
pub use self::senses::NERVE_INPUTS;
use super::{Body, Point, Vector};

ai_fsm::names! {
    /// How worried a guard is.
    #[derive(PartialOrd, Ord, Serialize, Deserialize)]
    pub enum Mood { Calm, Suspicious, Searching, Alert }
}

ai_fsm::blackboard! {
    /// What the tree tests, and the world state that the planner searches.
    #[derive(Serialize, Deserialize)]
    pub struct Beliefs {
        pub mood: Mood,
        pub sees_thief: bool,
        pub has_contact: bool,   // saw the thief a moment ago
        pub has_lead: bool,      // has a noise or a glimpse to look into
        pub has_backup: bool,
        pub shaken: bool,
        pub armed: bool,
        pub has_key: bool,
        pub in_position: bool,
        pub door_locked: bool,
        pub cut_off: bool,       // by that door, from the thief
        pub alarm_raised: bool,
        pub searches_at_random: bool,
        pub thief_stopped: bool, // never true, because the game is over by then
    }
}

/// One guard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guard {
    pub body: Body,
    pub observer: Id,
    pub is_large: bool,
    pub courage: f32,
    pub beliefs: Beliefs,
    pub tree: tree::Agent,
    pub plan: planning::Agent,
    pub patrol: Vec<Point>,
    pub destination: Option<Point>,
    pub door: Option<usize>,
    pub gaze: Option<Vector>,
    pub aim: Option<Point>,
    /// Seconds spent on the present action.
    pub action_time: f32,
    /// Seconds spent alert.
    pub alert_time: f32,
}

/// The guards, and what they share by radio.
#[derive(Debug, Serialize, Deserialize)]
pub struct Squad {
    pub guards: Vec<Guard>,
    pub perception: Perception<3>,
    pub thief: Id,
    pub occupancy: OccupancyMap,
    pub claims: Claims<3>,
    pub habits: Habits,
    /// The stations that a guard has emptied, or found empty.
    pub emptied: Vec<bool>,
    pub rng: rand_pcg::Pcg32,
}
