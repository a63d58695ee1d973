//! Trap Duel.
#[derive(clap::Parser)]
struct A {
    #[command(subcommand)]
    c: trap_duel::breeding::Command,
}
fn main() -> std::process::ExitCode {
    runner::exit(trap_duel::breeding::run(<A as clap::Parser>::parse().c))
}
