//! The Ecosystem.

fn main() -> std::process::ExitCode {
    shell::main::<ecosystem::EcosystemView>()
}
