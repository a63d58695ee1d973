//! The lab's command line.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};

use crate::{CARD, Lab, SCENES};

/// One interactive scene for each technique.
#[derive(Parser)]
#[command(name = "lab", args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    choice: Choice,
}

#[derive(Args)]
struct Choice {
    /// The scene to show
    #[arg(default_value = SCENES[0].name, ignore_case = true, value_parser = PossibleValuesParser::new(SCENES.iter().map(|entry| entry.name)))]
    scene: String,
    /// A file to open in it, and to reload whenever it is saved
    file: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Save a picture of a scene
    Shot {
        /// The picture to write
        #[arg(value_name = "FILE.png")]
        picture: PathBuf,
        #[command(flatten)]
        choice: Choice,
    },
}

/// The whole `main` of the lab.
pub fn main() -> ExitCode {
    runner::exit(run(Arguments::parse()))
}

fn run(arguments: Arguments) -> Result<()> {
    let (picture, choice) = match arguments.command {
        Some(Command::Shot { picture, choice }) => (Some(picture), choice),
        None => (None, arguments.choice),
    };
    let entry = SCENES
        .iter()
        .find(|entry| entry.name.eq_ignore_ascii_case(&choice.scene))
        .context("no such scene")?;
    let lab = Lab::new(entry, choice.file)?;
    match picture {
        Some(picture) => shell::shoot(CARD.title, picture, |_| Ok(lab))?,
        None => shell::open(CARD.title, |_| Ok(lab))?,
    }
    Ok(())
}
