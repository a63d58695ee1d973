//! Dividing a step into chunks, which threads can process in any order.

/// The number of agents in a chunk. It is fixed, so the result is the same on any number of
/// threads.
pub(super) const CHUNK: usize = 2048;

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

/// Sets the length of three lists, and fills them in one pass with the values for each index.
#[inline]
pub(super) fn fill_together<A: Item, B: Item, C: Item>(
    (first, second, third): (&mut Vec<A>, &mut Vec<B>, &mut Vec<C>),
    count: usize,
    values: impl Fn(usize) -> (A, B, C) + Sync,
) {
    first.resize(count, A::default());
    second.resize(count, B::default());
    third.resize(count, C::default());
    let work = |(index, ((a, b), c)): (usize, ((&mut A, &mut B), &mut C))| {
        (*a, *b, *c) = values(index);
    };
    #[cfg(feature = "parallel")]
    if count > CHUNK {
        use rayon::prelude::*;
        let items = first.par_iter_mut().zip(second).zip(third);
        return items.enumerate().with_min_len(CHUNK / 2).for_each(work);
    }
    for item in first.iter_mut().zip(second).zip(third).enumerate() {
        work(item);
    }
}

/// An item of a working list.
pub(super) trait Item: Send + Clone + Default {}

impl<T: Send + Clone + Default> Item for T {}

/// Replaces each item with the value for its index.
#[inline]
pub(super) fn fill<T: Item>(items: &mut Vec<T>, count: usize, value: impl Fn(usize) -> T + Sync) {
    items.resize(count, T::default());
    for_chunks(items, CHUNK, |number, chunk| {
        for (offset, item) in chunk.iter_mut().enumerate() {
            *item = value(number * CHUNK + offset);
        }
    });
}
