//! The Pheromone Shooter.

fn main() -> std::process::ExitCode {
    shell::main::<pheromone_shooter::ShooterView>()
}
