//! The launcher: every game in one window.

mod address;
mod cabinet;
mod launcher;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::cabinet::CABINETS;
use crate::launcher::Launcher;

/// Opens the launcher. With no display, bots play each game briefly and the results are printed.
#[derive(Parser)]
struct Arguments {}

fn main() -> ExitCode {
    if !runner::page::IN_BROWSER {
        Arguments::parse();
    }
    match shell::open(launcher::TITLE, |_| Ok(Launcher::default())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(no_display) => {
            eprintln!("{no_display}, so bots will play each game for a minute of game time");
            runner::exit(demonstrate())
        }
    }
}

fn demonstrate() -> Result<()> {
    CABINETS.iter().try_for_each(|cabinet| (cabinet.demonstrate)())
}
