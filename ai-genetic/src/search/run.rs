//! The loop, written out: to the end, for a budget, or on many threads.

use crate::{Algorithm, Best, Error, GenomeOf, Search};

impl<A: Algorithm> Search<A> {
    /// Runs to the end. `evaluate` gets a genome and its [trial seed](crate::Candidate::seed).
    ///
    /// # Errors
    /// [`Error::NoScore`] if no score was usable, and [`Error::Invalid`] for
    /// [`Scores`](crate::Scores) with the wrong number of objectives.
    pub fn run(
        &mut self,
        mut evaluate: impl FnMut(&GenomeOf<A>, u64) -> A::Score,
    ) -> Result<Best<GenomeOf<A>>, Error> {
        while !self.is_done() {
            self.run_round(&mut { u32::MAX }, &mut evaluate, true)?;
        }
        self.winner()
    }

    /// Evaluates at most `budget` candidates, counts them off it, and says whether the search is
    /// done. Call it once a frame. The last candidate of a generation also breeds the next.
    /// [`Scores`](crate::Scores) with the wrong number of objectives count as failed.
    pub fn run_for(
        &mut self,
        budget: &mut u32,
        mut evaluate: impl FnMut(&GenomeOf<A>, u64) -> A::Score,
    ) -> bool {
        while *budget > 0 && !self.is_done() {
            // Without `strict` there is no error.
            _ = self.run_round(budget, &mut evaluate, false);
        }
        self.is_done()
    }

    /// Evaluates until the round ends or the budget is spent. If `strict`, a score of the wrong
    /// shape is an error.
    #[inline]
    fn run_round(
        &mut self,
        budget: &mut u32,
        evaluate: &mut impl FnMut(&GenomeOf<A>, u64) -> A::Score,
        strict: bool,
    ) -> Result<(), Error> {
        let round_seed = self.0.round_seed();
        let mut ended = false;
        while *budget > 0 && !ended {
            let slot = self.0.current().next;
            let (genome, seed) = self.0.trial(slot, round_seed);
            let score = evaluate(genome, seed);
            if strict {
                self.0.algorithm.check_score(&score)?;
            }
            *budget -= 1;
            ended = self.0.fill(slot, score);
        }
        Ok(())
    }

    /// As [`run`](Self::run), with each round spread over rayon's threads. The result does not
    /// depend on their number, so long as a score depends only on the genome and the seed.
    #[cfg(feature = "parallel")]
    pub fn run_parallel(
        &mut self,
        evaluate: impl Fn(&GenomeOf<A>, u64) -> A::Score + Sync,
    ) -> Result<Best<GenomeOf<A>>, Error>
    where
        GenomeOf<A>: Send,
        A::Score: Send,
    {
        use rayon::prelude::*;
        while !self.is_done() {
            // Matches differ in length, so each is a job of its own.
            let jobs = self.ask().into_par_iter().with_max_len(1);
            let scores: Vec<_> =
                jobs.map(|job| (job.id, evaluate(&job.genome, job.seed))).collect();
            scores.into_iter().try_for_each(|(id, score)| self.tell(id, score))?;
        }
        self.winner()
    }

    fn winner(&self) -> Result<Best<GenomeOf<A>>, Error> {
        let Best { genome, score, error, trials, failed } = self.best().ok_or(Error::NoScore)?;
        Ok(Best { genome: genome.clone(), score, error, trials, failed })
    }
}
