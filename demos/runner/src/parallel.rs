//! Many runs on all cores.

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// Does every job, on all cores (or `RAYON_NUM_THREADS`), with a progress bar on standard error. The
/// results are in the order of the jobs, however many threads there are.
pub fn in_parallel<J: Sync, R: Send>(
    label: &str,
    jobs: &[J],
    work: impl Fn(&J) -> R + Sync,
) -> Vec<R> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    let progress = ProgressBar::new(jobs.len() as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label.to_owned());
    let results = jobs.par_iter().with_max_len(1).map(&work).inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();
    results
}
