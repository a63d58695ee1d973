//! The command line of a game.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use runner::{Assets, Options, Session, Sim, Simulation};

use crate::{NoDisplay, Play, View};

#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments<Own: Subcommand> {
    #[command(subcommand)]
    command: Option<Command<Own>>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command<Own: Subcommand> {
    /// Let a bot play with no window, and print the result as JSON
    Sim(Sim),
    /// Let a bot play, and save a picture of the window
    Shot {
        /// The picture to write
        #[arg(value_name = "FILE.png")]
        file: PathBuf,
        #[command(flatten)]
        options: Options,
        /// How many ticks to play first
        #[arg(long, value_name = "N", default_value_t = 0)]
        ticks: u64,
        /// Show the AI inspector
        #[arg(long)]
        inspect: bool,
    },
    #[command(flatten)]
    Own(Own),
}

#[derive(Subcommand)]
enum NoneOfItsOwn {}

/// The whole `main` of a game.
pub fn main<V: View>() -> ExitCode {
    main_with::<V, NoneOfItsOwn>(|command| match command {})
}

/// The `main` of a game that has subcommands of its own, which `own` carries out.
pub fn main_with<V: View, Own: Subcommand>(own: fn(Own) -> Result<()>) -> ExitCode {
    let game = V::Sim::GAME;
    let bots = format!("Bots: {}", game.bots.join(", "));
    let command = Arguments::<Own>::command().name(game.name).about(V::CARD.blurb).after_help(bots);
    let arguments = Arguments::from_arg_matches(&command.get_matches());
    runner::exit(run::<V, Own>(arguments.unwrap_or_else(|error| error.exit()), own))
}

fn run<V: View, Own: Subcommand>(
    arguments: Arguments<Own>,
    own: fn(Own) -> Result<()>,
) -> Result<()> {
    match arguments.command {
        Some(Command::Own(command)) => own(command),
        Some(Command::Sim(sim)) => sim.run::<V::Sim>(),
        Some(Command::Shot { file, options, ticks, inspect }) => {
            shot::<V>(V::CARD.title, file, &options, ticks, inspect)
        }
        None => play::<V>(V::CARD.title, arguments.options),
    }
}

/// Opens a game in a window with this title.
pub fn play<V: View>(title: &str, options: Options) -> Result<()> {
    let (session, assets) = Play::<V>::prepare(&options)?;
    crate::open(title, move |speaker| Play::<V>::new(session, assets, options, speaker))
        .map_err(point_to_sim::<V>)
}

/// Lets a bot play for `ticks` ticks, and saves a picture of the window.
pub fn shot<V: View>(
    title: &str,
    file: PathBuf,
    options: &Options,
    ticks: u64,
    inspect: bool,
) -> Result<()> {
    runner::check_writable(&file)?;
    let assets = Assets::new(V::Sim::GAME.assets, options.assets.as_deref())?;
    let session = Session::unattended(options)?;
    crate::shoot(title, file, move |speaker| {
        Play::<V>::posed(session, assets, ticks, inspect, speaker)
    })
    .map_err(point_to_sim::<V>)
}

fn point_to_sim<V: View>(no_display: NoDisplay) -> anyhow::Error {
    anyhow!("{no_display}; `{} sim` plays without one", V::Sim::GAME.name)
}
