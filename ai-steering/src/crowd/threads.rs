//! Splitting a step into bands, which threads can take in any order.

/// The agents in a band. The split depends on nothing else, so any number of threads gives the
/// same bits.
pub(super) const BAND: usize = 2048;

/// Calls `work` with the number and the contents of each chunk of `size` items.
#[inline]
pub(super) fn for_chunks<T: Send>(
    items: &mut [T],
    size: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    #[cfg(feature = "parallel")]
    if items.len() > size {
        use rayon::prelude::*;
        items.par_chunks_mut(size).enumerate().for_each(|(number, chunk)| work(number, chunk));
        return;
    }
    for (number, chunk) in items.chunks_mut(size).enumerate() {
        work(number, chunk);
    }
}

/// Replaces each item with the value for its index.
#[inline]
pub(super) fn fill<T: Send + Clone + Default>(
    items: &mut Vec<T>,
    count: usize,
    value: impl Fn(usize) -> T + Sync,
) {
    items.resize(count, T::default());
    for_chunks(items, BAND, |band, chunk| {
        for (offset, item) in chunk.iter_mut().enumerate() {
            *item = value(band * BAND + offset);
        }
    });
}
