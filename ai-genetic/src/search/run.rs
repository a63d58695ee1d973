//! The loop, written out: to the end, for a budget, or on many threads.

use crate::{Algorithm, Best, Error, GenomeOf, Search};

impl<A: Algorithm> Search<A> {
    /// Runs to the end. `evaluate` gets a genome and its [trial seed](crate::Candidate::seed). It is
    /// an error if no score was usable.
    pub fn run(
        &mut self,
        mut evaluate: impl FnMut(&GenomeOf<A>, u64) -> A::Score,
    ) -> Result<Best<GenomeOf<A>>, Error> {
        while !self.run_for(&mut { u32::MAX }, &mut evaluate) {}
        self.winner()
    }

    /// Evaluates at most `budget` candidates, counts them off it, and says whether the search is
    /// done. Call it once a frame. The last candidate of a generation also breeds the next.
    pub fn run_for(
        &mut self,
        budget: &mut u32,
        mut evaluate: impl FnMut(&GenomeOf<A>, u64) -> A::Score,
    ) -> bool {
        while *budget > 0 && !self.is_done() {
            let (round_seed, mut ended) = (self.0.round_seed(), false);
            while *budget > 0 && !ended {
                let slot = self.0.current().next;
                let (genome, seed) = self.0.trial(slot, round_seed);
                let score = evaluate(genome, seed);
                *budget -= 1;
                ended = self.0.fill(slot, score);
            }
        }
        self.is_done()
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
