//! Work budgets, which spread a long computation over several frames (time slicing).

/// The largest budget, for a call that should run to completion. Pass it as `&mut unlimited()`.
///
/// Every long computation in this crate takes a budget: a `&mut u32` that counts work units, such
/// as node expansions, down to zero. This one holds `u32::MAX` units, which is minutes of work.
///
/// ```
/// use ai_pathing::grid::{Grid, Search, Settings};
/// use ai_pathing::unlimited;
///
/// let grid = Grid::new(100, 100)?;
/// let mut search = Search::new();
/// search.begin([0, 0], [99, 40], Settings::default());
/// assert!(search.run(&grid, &mut unlimited()).is_final());
/// # Ok::<(), ai_pathing::Error>(())
/// ```
pub fn unlimited() -> u32 {
    u32::MAX
}
