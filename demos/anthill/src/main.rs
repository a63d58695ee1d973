//! Anthill.

fn main() -> std::process::ExitCode {
    shell::main_with::<anthill::AnthillView, _>(anthill::experiment::Tool::run)
}
