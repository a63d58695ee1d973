//! Runs a game with no graphics: the [`Simulation`] trait, settings and assets, saves and their
//! hashes, stored records, and the `sim` command.

mod assets;
mod clock;
mod envelope;
mod files;
mod options;
mod session;
mod settings;
mod sim;
mod simulation;
mod storage;

pub use assets::Assets;
pub use clock::Stopwatch;
pub use files::{TextFile, WatchedFile, write_atomically};
pub use options::Options;
pub use session::{Report, Session};
pub use settings::within;
pub use sim::{Sim, play};
pub use simulation::{Game, Outcome, Simulation};
pub use storage::Storage;

use std::process::ExitCode;

/// Ends a program: an error becomes one line on standard error, and a failing exit code.
pub fn exit(result: anyhow::Result<()>) -> ExitCode {
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
