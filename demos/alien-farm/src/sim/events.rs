//! What the simulation tells the player.

use std::fmt;

use ai_steering::Point;

use super::{AlienId, Job, Kind, Litter, MAX_ALIENS, Power};

/// Something that happened in the last tick, for the picture and the sound.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// This alien took an order.
    Ordered(AlienId),
    /// A command was refused, perhaps by an alien.
    Refused(Option<AlienId>, Refusal),
    /// A building went up here.
    Built(Kind, Point),
    /// A cart was emptied.
    Unloaded {
        /// Where.
        at: Point,
        /// The grain that it held.
        grain: u32,
        /// The crystals that it held.
        crystals: u32,
    },
    /// This alien announced a litter.
    Expecting(AlienId, Litter),
    /// This alien had a litter of so many.
    Born(AlienId, u32),
    /// The alien of this name died.
    Died(String, Death),
    /// This alien made up its mind about a job.
    Tried(AlienId, Job),
    /// The weekly meal took this much grain, and so many went without.
    Meal(u32, u32),
    /// This alien was played with.
    Played(AlienId),
    /// A god power was earned.
    Earned(Power),
    /// A god power was used.
    Invoked(Power),
}

/// Why an alien died.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    /// It had a full life.
    OldAge,
    /// A low store cut its life short.
    PoorDiet,
    /// It missed too many meals.
    Starvation,
}

/// Why a command was not carried out. It prints as a sentence for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each prints its meaning")]
pub enum Refusal {
    NotABuilding,
    NearEdge,
    NeedsSwamp,
    OnTopOf(Kind),
    NoWalkingRoom(Kind),
    OnAlien,
    Crystals(u32),
    NoSuchAlien,
    NoSuchPlace,
    NoWorkAt(Kind),
    NoVacancy(Kind),
    SiteTaken,
    EmptyCart,
    NoWay,
    TooManyOrders,
    AlreadyExpecting,
    ColonyFull,
    PlayWait(u32),
    NotEarned,
    Spent,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: u32| if count == 1 { "" } else { "s" };
        match *self {
            Self::NotABuilding => write!(f, "Only houses, farms and silos can be built"),
            Self::NearEdge => write!(f, "Too near the edge of the world"),
            Self::NeedsSwamp => write!(f, "A farm must be on a swamp"),
            Self::OnTopOf(kind) => write!(f, "A {} is in the way", kind.name()),
            Self::NoWalkingRoom(kind) => write!(f, "Leave room to walk past the {}", kind.name()),
            Self::OnAlien => write!(f, "An alien is standing there"),
            Self::Crystals(n) => write!(f, "You need {n} more crystal{}", plural(n)),
            Self::NoSuchAlien => write!(f, "That alien is no longer alive"),
            Self::NoSuchPlace => write!(f, "There is no such place"),
            Self::NoWorkAt(kind) => write!(f, "There is no work at a {}", kind.name()),
            Self::NoVacancy(Kind::Farm) => write!(f, "No farm is free: build one on a swamp"),
            Self::NoVacancy(kind) => write!(f, "Every {} is full", kind.name()),
            Self::SiteTaken => write!(f, "That place is taken"),
            Self::EmptyCart => write!(f, "There is nothing to unload"),
            Self::NoWay => write!(f, "There is no way there"),
            Self::TooManyOrders => write!(f, "That is too many orders to remember"),
            Self::AlreadyExpecting => write!(f, "A litter is already on its way"),
            Self::ColonyFull => write!(f, "The world holds at most {MAX_ALIENS} aliens"),
            Self::PlayWait(n) => write!(f, "You can play again in {n} day{}", plural(n)),
            Self::NotEarned => write!(f, "That power has not been earned yet"),
            Self::Spent => write!(f, "That power has been used"),
        }
    }
}
