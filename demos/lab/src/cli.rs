//! The lab's command line.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use runner::{Options, Sim, Simulation};

use crate::{CARD, COLONY, Colony, ColonyView, Lab, SCENES};

/// One interactive scene for each technique, and the colony, which uses them together.
#[derive(Parser)]
#[command(name = "lab", args_conflicts_with_subcommands = true)]
#[command(after_help = format!("The options are the colony's. Its bots: {}", Colony::GAME.bots.join(", ")))]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    choice: Choice,
}

#[derive(Args)]
struct Choice {
    /// The scene to show [default: the first, or the colony if an option is given]
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(SCENES.iter().map(|entry| entry.name).chain([COLONY])))]
    scene: Option<String>,
    /// A file to open in it, and to reload whenever it is saved
    file: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(Args, Default)]
struct Pose {
    /// How many ticks the colony plays first
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Show the story of one of the colony's units
    #[arg(long)]
    inspect: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Let a bot play the colony with no window, and print the result as JSON
    Sim(Sim),
    /// Save a picture of a scene
    Shot {
        /// The picture to write
        #[arg(value_name = "FILE.png")]
        picture: PathBuf,
        #[command(flatten)]
        choice: Choice,
        #[command(flatten)]
        pose: Pose,
    },
}

/// The whole `main` of the lab.
pub fn main() -> ExitCode {
    runner::exit(run(Arguments::parse()))
}

fn run(arguments: Arguments) -> Result<()> {
    let (picture, Choice { scene, file, options }, pose) = match arguments.command {
        Some(Command::Sim(sim)) => return sim.run::<Colony>(),
        Some(Command::Shot { picture, choice, pose }) => (Some(picture), choice, pose),
        None => (None, arguments.choice, Pose::default()),
    };
    let Options { seed, bot, load, set, assets, map } = &options;
    let has_options = [load, assets, map].iter().any(|path| path.is_some())
        || (seed.is_some() || bot.is_some() || !set.is_empty())
        || (pose.ticks.is_some() || pose.inspect);
    let name = scene.as_deref().unwrap_or(if has_options { COLONY } else { SCENES[0].name });
    if name.eq_ignore_ascii_case(COLONY) {
        ensure!(file.is_none(), "the colony takes its files through --load, --map and --assets");
        let ticks = pose.ticks.unwrap_or(0);
        return match picture {
            Some(picture) => {
                shell::shot::<ColonyView>(CARD.title, picture, &options, ticks, pose.inspect)
            }
            None => shell::play::<ColonyView>(CARD.title, options),
        };
    }
    ensure!(!has_options, "only the colony takes options, and `{name}` does not");
    let entry = SCENES.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
    let lab = Lab::new(entry.context("no such scene")?, file)?;
    match picture {
        Some(picture) => shell::shoot(CARD.title, picture, |_| Ok(lab))?,
        None => shell::open(CARD.title, |_| Ok(lab))?,
    }
    Ok(())
}
