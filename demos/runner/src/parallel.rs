//! Many runs on all cores.

use rayon::prelude::*;

use crate::progress::Progress;

/// Does every job, on all cores (or `RAYON_NUM_THREADS`), with a progress bar on standard error. The
/// results are in the order of the jobs, however many threads there are.
pub fn in_parallel<J: Sync, R: Send>(
    label: &str,
    jobs: &[J],
    work: impl Fn(&J) -> R + Sync,
) -> Vec<R> {
    let progress = Progress::new(label, jobs.len() as u64);
    jobs.par_iter().with_max_len(1).map(&work).inspect(|_| progress.step()).collect()
}
