//! Heist.

fn main() -> std::process::ExitCode {
    shell::main::<heist::HeistView>()
}
