//! Runs a game with no graphics: the [`Simulation`] trait, settings and assets, saves and their
//! hashes, stored records, the `sim` command, and what experiments of many runs need.

mod assets;
mod cbor;
mod chart;
mod clock;
mod envelope;
mod estimate;
mod files;
mod options;
pub mod page;
mod parallel;
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "disk.rs")]
mod platform;
mod progress;
mod session;
mod settings;
mod sim;
mod simulation;
mod storage;
mod view_state;

pub use assets::Assets;
pub use chart::Chart;
pub use clock::{Stopwatch, minutes_and_seconds};
pub use estimate::Estimate;
pub use files::{TextFile, WatchedFile, check_writable, write_atomically};
pub use options::Options;
pub use parallel::in_parallel;
pub use session::{Report, SaveFormat, Session};
pub use settings::within;
pub use sim::{Sim, play};
pub use simulation::{Game, Outcome, Simulation};
pub use storage::Storage;
pub use view_state::ViewState;

use std::process::ExitCode;

/// Ends a program: an error becomes one line on standard error, and a failing exit code.
pub fn exit(result: anyhow::Result<()>) -> ExitCode {
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
