#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod algorithm;
mod budget;
mod cmaes;
mod cost;
pub mod crossover;
mod draw;
mod error;
#[cfg(feature = "serde")]
pub mod exact;
mod ga;
mod hall;
mod map_elites;
pub mod mutation;
mod nsga2;
mod search;
mod selection;
mod settings;
mod space;
mod statistics;

pub use algorithm::{Algorithm, GenomeOf};
pub use budget::unlimited;
pub use cmaes::Cmaes;
pub use error::Error;
pub use ga::{Ga, Recipe, Survival};
pub use hall::{HallOfFame, Individual};
pub use map_elites::{Axis, MapElites};
pub use nsga2::{Nsga2, Scores, Solution};
pub use rand;
pub use search::{Best, Candidate, Explanation, Search};
pub use selection::{Selection, Selector};
pub use settings::{Direction, Settings, Stop, Stopped};
pub use space::{
    BitString, Bits, Cut, Gene, Integers, Mixed, Numeric, Permutations, RealCrossover,
    RealMutation, Reals, Reorder, Space, Splice, Value,
};
pub use statistics::Statistics;
