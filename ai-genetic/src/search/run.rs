//! Ready-made evaluation loops: to the end, within a budget, or in parallel.

use crate::{Algorithm, Best, Error, GenomeOf, Search, unlimited};

impl<A: Algorithm> Search<A> {
    /// Runs the search to the end. The fitness function `evaluate` receives a genome and its [trial
    /// seed](crate::Candidate::seed).
    ///
    /// # Errors
    /// [`Error::NoScore`] if every evaluation failed, and [`Error::Invalid`] for
    /// [`Scores`](crate::Scores) with the wrong number of objectives.
    pub fn run(
        &mut self,
        mut evaluate: impl FnMut(&GenomeOf<A>, u64) -> A::Score,
    ) -> Result<Best<GenomeOf<A>>, Error> {
        while !self.is_done() {
            self.run_round(&mut unlimited(), &mut evaluate, true)?;
        }
        self.winner()
    }

    /// Evaluates at most `budget` candidates, subtracts their number from `budget`, and returns
    /// whether the search is done. Call it once a frame.
    ///
    /// The last evaluation of a generation also breeds the next. [`Scores`](crate::Scores) with the
    /// wrong number of objectives count as failed.
    ///
    /// ```
    /// use ai_genetic::{Ga, Reals, Search, Settings};
    ///
    /// let mut search = Search::new(Ga::new(Reals::new(2, -1.0..=1.0)?), Settings::default())?;
    /// let is_done = search.run_for(&mut 20, |genes, _| genes[0].abs() + genes[1].abs());
    /// assert!(!is_done && search.evaluations() == 20);
    /// # Ok::<(), ai_genetic::Error>(())
    /// ```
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

    /// Like [`run`](Self::run), but evaluates each round on rayon's threads. The result does not
    /// depend on the number of threads, provided that a score depends only on the genome and the
    /// seed.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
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
            // Matches differ in length, so make each a separate job.
            let jobs = self.ask().into_par_iter().with_max_len(1);
            let scores: Vec<_> =
                jobs.map(|job| (job.id, evaluate(&job.genome, job.seed))).collect();
            for (id, score) in scores {
                self.tell(id, score)?;
            }
        }
        self.winner()
    }

    fn winner(&self) -> Result<Best<GenomeOf<A>>, Error> {
        let Best { genome, score, error, trials, failed } = self.best().ok_or(Error::NoScore)?;
        Ok(Best { genome: genome.clone(), score, error, trials, failed })
    }
}
