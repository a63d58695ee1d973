//! `tune` over MPI: rank 0 runs the search, and the others run the program.

#[path = "../../../ai-genetic/examples/tune/arguments.rs"]
mod arguments;
#[path = "../../../ai-genetic/examples/tune/checkpoint.rs"]
mod checkpoint;
#[path = "../../../ai-genetic/examples/tune/jobs.rs"]
mod jobs;
#[path = "../../../ai-genetic/examples/tune/program.rs"]
mod program;
mod ranks;
#[path = "../../../ai-genetic/examples/tune/report.rs"]
mod report;
#[path = "../../../ai-genetic/examples/tune/session.rs"]
mod session;
#[path = "../../../ai-genetic/examples/tune/space_file.rs"]
mod space_file;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use mpi::Threading;
use mpi::traits::Communicator;

use crate::arguments::Arguments;
use crate::jobs::Jobs;
use crate::program::Program;

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    // Other threads read the program's output, but only this one calls MPI.
    let (universe, _) =
        mpi::initialize_with_threading(Threading::Funneled).context("cannot start MPI")?;
    let world = universe.world();
    match (world.rank(), world.size()) {
        (0, 1) => session::run(arguments, &mut Jobs::new(arguments)),
        (0, _) => {
            let mut workers = ranks::Workers(&world);
            ensure!(
                arguments.jobs == 1,
                "each rank runs one program; in place of --jobs, add ranks"
            );
            session::run(arguments, &mut workers)
        }
        _ => ranks::serve(&world, Program::new(arguments)),
    }
}
