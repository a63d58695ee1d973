//! Alien Farm.

fn main() -> std::process::ExitCode {
    shell::main::<alien_farm::ColonyView>()
}
