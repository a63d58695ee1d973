//! An experiment that is played a few ticks at a time, so that a window can show it.

use anyhow::Result;
use runner::Assets;

use super::trial::{Kit, Match, Played, Trial};
use super::{Experiment, Findings};

/// An experiment under way on one thread. It finds what [`Experiment::run`] does, and uses no files.
pub struct Run {
    experiment: Experiment,
    trials: Vec<Trial>,
    kit: Kit,
    games: Vec<Played>,
    current: Option<Match>,
}

impl std::fmt::Debug for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Run").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

impl Run {
    /// Loads the maps and the AIs from `assets`. The experiment's own folders are not used.
    ///
    /// # Errors
    /// If the experiment is not valid, or an AI or a map cannot be loaded.
    pub fn new(mut experiment: Experiment, assets: &Assets) -> Result<Self> {
        let trials = experiment.trials()?;
        let kit = Kit::load(assets, &trials)?;
        Ok(Self { experiment, trials, kit, games: Vec::new(), current: None })
    }

    /// The games that are finished, and all of them.
    pub fn progress(&self) -> [usize; 2] {
        [self.games.len(), self.trials.len()]
    }

    /// Plays at most this many ticks, and gives the findings once every game is finished.
    ///
    /// # Errors
    /// If a game cannot be set up.
    pub fn advance(&mut self, ticks: u32) -> Result<Option<Findings>> {
        let Some(trial) = self.trials.get(self.games.len()) else {
            return self.experiment.findings(&self.games).map(Some);
        };
        let current = match &mut self.current {
            Some(current) => current,
            empty => empty.insert(trial.start(&self.kit)?),
        };
        if let Some(played) = current.advance(ticks) {
            self.games.push(played);
            self.current = None;
        }
        Ok(None)
    }
}
