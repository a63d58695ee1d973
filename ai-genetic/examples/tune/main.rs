//! Tunes any program, in any language. `demos/cluster` runs the same modules over MPI.

mod arguments;
mod checkpoint;
mod jobs;
mod program;
mod report;
mod session;
mod space_file;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::jobs::Jobs;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match session::run(&arguments, &mut Jobs::new(&arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
