//! Minimises any program, in any language. `demos/cluster` runs the same modules over MPI.

mod arguments;
mod checkpoint;
mod program;
mod session;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::program::Program;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match session::run(&arguments, &mut Program::new(&arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
