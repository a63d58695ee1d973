//! Budgets for work that is spread over several frames.

/// A budget that is large enough to ignore: about four billion evaluations.
///
/// ```
/// use ai_genetic::{Bits, Ga, Search, Settings, unlimited};
///
/// let mut search = Search::new(Ga::new(Bits::new(16)?), Settings::default())?;
/// let is_done = search.run_for(&mut unlimited(), |bits, _| f64::from(bits.count_ones()));
/// assert!(is_done);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
pub fn unlimited() -> u32 {
    u32::MAX
}
