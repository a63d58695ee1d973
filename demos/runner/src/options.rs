//! The options that every game takes.

use std::path::PathBuf;

/// How to set a game up.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// The seed of everything random [default: 1, or a new one each time in a window]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The bot that plays
    #[arg(long, value_name = "NAME")]
    pub bot: Option<String>,
    /// Go on from a save
    #[arg(long, value_name = "FILE", conflicts_with = "map")]
    pub load: Option<PathBuf>,
    /// Change a key of the game's settings file; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// A folder whose files replace the embedded ones, and reload when they are saved
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    /// Play on this map
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
}
