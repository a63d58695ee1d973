//! Evenly spaced points along a path. On a path between cell centres, they are cell centres.

use super::Point;
use crate::{Crossing, Path};

/// A corner is skipped if it is nearer to the last sample than this fraction of the spacing.
/// Otherwise the many short legs of an arc would fill the look-ahead window.
const MIN_GAP: f32 = 0.5;

/// One sample of a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cursor {
    leg: u32,
    /// How many of the leg's steps come before this sample.
    step: u32,
}

/// The number of steps that a leg is divided into. Adding 0.99 rounds up, but does not let rounding
/// error add a step.
fn steps(from: Point, to: Point, spacing: f32) -> u32 {
    (((to - from).abs().max() / spacing + 0.99) as u32).max(1)
}

impl Cursor {
    pub fn at_corner(corner: usize) -> Self {
        Self { leg: corner as u32, step: 0 }
    }

    pub fn leg(self) -> usize {
        self.leg as usize
    }

    /// The link that starts at this sample's leg.
    pub fn crossing(self, path: Path<'_, Point>) -> Option<Crossing> {
        path.links.iter().find(|crossing| crossing.leg == self.leg()).copied()
    }

    /// Whether walking ends here, at a link or at the end of the path.
    pub fn is_stop(self, path: Path<'_, Point>) -> bool {
        self.leg() + 1 >= path.points.len() || self.crossing(path).is_some()
    }

    fn point(self, path: Path<'_, Point>, spacing: f32) -> Option<Point> {
        let from = *path.points.get(self.leg())?;
        let Some(&to) = path.points.get(self.leg() + 1) else { return Some(from) };
        let steps = steps(from, to, spacing);
        Some(from + (to - from) / steps as f32 * self.step.min(steps) as f32)
    }

    fn next(self, path: Path<'_, Point>, spacing: f32) -> Option<Self> {
        if self.is_stop(path) {
            return None;
        }
        let steps = steps(path.points[self.leg()], path.points[self.leg() + 1], spacing);
        let step = self.step.saturating_add(1);
        Some(if step < steps { Self { step, ..self } } else { Self::at_corner(self.leg() + 1) })
    }

    fn previous(self, path: Path<'_, Point>, spacing: f32) -> Option<Self> {
        if let Some(step) = self.step.checked_sub(1) {
            return Some(Self { step, ..self });
        }
        let start = Self::at_corner(self.leg().checked_sub(1)?);
        let ends = path.points.get(start.leg()..=self.leg())?;
        let step = steps(ends[0], ends[1], spacing) - 1;
        start.crossing(path).is_none().then_some(Self { step, ..start })
    }

    /// This sample and those after it, up to the next link or the end.
    pub fn onward(
        self,
        path: Path<'_, Point>,
        spacing: f32,
    ) -> impl Iterator<Item = (Self, Point)> {
        let mut last = None::<Point>;
        let cursors = std::iter::successors(Some(self), move |cursor| cursor.next(path, spacing));
        cursors.filter_map(move |cursor| {
            let point = cursor.point(path, spacing)?;
            let is_close = last.is_some_and(|last| (point - last).abs().max() < MIN_GAP * spacing);
            if is_close && cursor.step == 0 && !cursor.is_stop(path) {
                return None;
            }
            last = Some(point);
            Some((cursor, point))
        })
    }

    /// The samples before this one, back to the last link or the start.
    pub fn backward(
        self,
        path: Path<'_, Point>,
        spacing: f32,
    ) -> impl Iterator<Item = (Self, Point)> {
        let cursors = std::iter::successors(Some(self), move |at| at.previous(path, spacing));
        cursors.skip(1).filter_map(move |cursor| Some((cursor, cursor.point(path, spacing)?)))
    }
}
