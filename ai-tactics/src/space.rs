//! The interface that a grid and a graph of places share.

use crate::{Grid, Point};

/// Prevents other crates from implementing [`Space`], so that its indices can be trusted.
pub trait Sealed {
    /// The space as a grid, for algorithms that have a faster version there.
    fn as_grid(&self) -> Option<&Grid>;
}

/// A set of numbered places and the edges between them: a [`Grid`] or [`Places`](crate::Places).
///
/// Influence maps, occupancy maps, path distances and position queries work on either. On a grid,
/// the place of cell `[x, y]` is `y * width + x`, and edges join the eight neighbours without
/// cutting the corner of a wall.
pub trait Space<const D: usize>: Sealed {
    /// The number of places, open or not.
    fn place_count(&self) -> usize;

    /// The position of a place, or `None` if `place` is out of range.
    fn position(&self, place: usize) -> Option<Point<D>>;

    /// Whether a place exists and is open.
    fn is_place_open(&self, place: usize) -> bool;

    /// The place that stands for a point: the open cell that contains the point, or the nearest open
    /// place of a graph. `None` if the point is in a wall or off the grid, or no place is open.
    fn place_at(&self, point: Point<D>) -> Option<usize>;

    /// Calls `visit` with each open place within a straight distance of `centre`, and its position.
    fn visit_within(&self, centre: Point<D>, radius: f32, visit: &mut dyn FnMut(usize, Point<D>));

    /// Calls `visit` with each place that an open edge leads to from `place`, and the edge's length.
    fn visit_neighbours(&self, place: usize, visit: impl FnMut(usize, f32))
    where
        Self: Sized;
}

/// The best place in a region of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak<const D: usize> {
    /// The index of the place.
    pub place: usize,
    /// The position of the place.
    pub position: Point<D>,
    /// The map's value there.
    pub value: f32,
}
