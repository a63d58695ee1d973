//! The `sim` command: a bot plays with no window.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::progress::Progress;
use crate::{Options, Session, Simulation, Stopwatch};

/// The arguments of `sim`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Sim {
    /// How to set the game up.
    #[command(flatten)]
    pub options: Options,
    /// How many more ticks to play, unless the game ends first [default: 30 game minutes]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Save the game here afterwards
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl Sim {
    /// Plays, saves if asked, and prints the report and the tick times.
    pub fn run<S: Simulation>(&self) -> Result<()> {
        let mut session = Session::<S>::unattended(&self.options)?;
        if let Some(path) = &self.save {
            crate::check_writable(path)?;
        }
        let ticks = self.ticks.unwrap_or(30 * 60 * u64::from(S::GAME.ticks_per_second));
        let progress = Progress::new("ticks", ticks);
        let (mut total, mut longest, mut watch) = (0.0, 0.0f64, Stopwatch::start());
        let played = play(&mut session, ticks, |_| {
            let ms = watch.seconds() * 1e3;
            (total, longest) = (total + ms, longest.max(ms));
            progress.step();
            watch = Stopwatch::start();
        });
        drop(progress);
        if let Some(path) = &self.save {
            session.save(path)?;
        }
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&session.report()?)?)?;
        eprintln!("mean_tick_ms={:.4} max_tick_ms={longest:.4}", total / played.max(1) as f64);
        Ok(())
    }
}

/// Lets the bot play `ticks` ticks or to the end, with a call after each. Says how many it played.
pub fn play<S: Simulation>(session: &mut Session<S>, ticks: u64, mut after: impl FnMut(&S)) -> u64 {
    let mut played = 0;
    while played < ticks && !session.sim().is_over() {
        session.tick(&[]);
        after(session.sim());
        played += 1;
    }
    played
}
