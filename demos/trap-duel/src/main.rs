//! Trap Duel.

fn main() -> std::process::ExitCode {
    shell::main_with::<trap_duel::DuelView, _>(trap_duel::breeding::run)
}
