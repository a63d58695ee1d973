//! Snap rounding (Hobby, "Practical segment intersection with finite precision output", 1999).
//!
//! Outlines cross at points that are not on the lattice. Each lattice point nearest to an
//! intersection or a corner is *hot* (the paper's hot pixel), and every side that passes through
//! the unit square round a hot point is bent to go through the point. The bent sides meet only at
//! their ends. Whether a side bends at a point depends only on the sides nearby, so an edit can
//! redo one area and get just what a new scene would have.

use std::sync::Arc;

use super::lattice::{Area, LatticePoint, direction, dot, orient, sides};
use crate::Error;
use crate::error::check_limit;

/// The most bends in all outlines together.
const MAX_BENDS: usize = 4_000_000;
/// With this few sides, testing every pair is faster than subdividing the area again.
const FEW_SIDES: usize = 24;
/// The tests of a side against an area, a side or a point that take one unit of budget.
const TESTS_PER_UNIT: usize = 32;

/// The ring of a boundary or an obstacle, with the free side on its left.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub area: Area,
    pub ring: Arc<[LatticePoint]>,
    /// For each side, the hot points between its ends, in order.
    bends: Arc<Vec<Vec<LatticePoint>>>,
    /// Whether its walls are in the mesh.
    placed: bool,
}

impl Outline {
    pub fn new(mut ring: Vec<LatticePoint>) -> Self {
        ring.dedup();
        // This also empties a ring that is smaller than a lattice step.
        if ring.first() == ring.last() {
            ring.pop();
        }
        Self {
            area: Area::around(ring.iter().copied()),
            bends: Arc::new(vec![Vec::new(); ring.len()]),
            ring: ring.into(),
            placed: false,
        }
    }
}

/// The changes that an edit requires in the mesh.
#[derive(Clone, Debug)]
pub(super) struct WallChanges {
    /// Outside this, nothing has turned from free to solid or back.
    pub area: Area,
    pub removed: Vec<[LatticePoint; 2]>,
    pub added: Vec<[LatticePoint; 2]>,
    /// The hot points of the area, in spatial order.
    pub vertices: Vec<LatticePoint>,
}

impl WallChanges {
    fn none(area: Area) -> Self {
        Self { area, removed: Vec::new(), added: Vec::new(), vertices: Vec::new() }
    }
}

#[derive(Clone, Debug)]
struct Side {
    ends: [LatticePoint; 2],
    outline: u32,
    index: u32,
    /// The hot points of the area that it passes.
    bends: Vec<LatticePoint>,
}

/// Snap rounding of one area, in small steps. No outline is changed until it cannot fail.
#[derive(Clone, Debug)]
pub(super) struct Snapper {
    /// The number of outlines that have been scanned for sides in the area.
    gathered: usize,
    sides: Vec<Side>,
    /// The parts of the area that are still to be processed, each with the sides that meet it.
    parts: Vec<(Area, Vec<u32>)>,
    /// The sides whose bends have been written back.
    rerouted: usize,
    /// The bends of all outlines, once this is over.
    pub total_bends: usize,
    changes: WallChanges,
}

impl Snapper {
    /// For an area that holds every new outline, in a scene that has `total_bends` so far.
    pub fn new(area: Area, total_bends: usize) -> Self {
        let changes = WallChanges::none(area);
        let parts = vec![(area, Vec::new())];
        Self { gathered: 0, sides: Vec::new(), parts, rerouted: 0, total_bends, changes }
    }

    /// For an outline that has been taken out of the list.
    pub fn without(outline: &Outline, total_bends: usize) -> Self {
        let mut snapper = Self::new(outline.area, total_bends);
        for ((from, to), bends) in sides(&outline.ring).zip(outline.bends.iter()) {
            snapper.total_bends -= bends.len();
            snapper.changes.removed.extend(walls([from, to], bends));
        }
        snapper
    }

    /// Does one piece of work and returns its cost. Returns `None` when `changes` is complete.
    pub fn step(&mut self, outlines: &mut [Outline]) -> Result<Option<u32>, Error> {
        check_bends(self.total_bends)?;
        let tests = if self.gathered < outlines.len() {
            self.gather(outlines)
        } else if let Some((area, members)) = self.parts.pop() {
            if let Some(halves) = self.divide(area, &members) {
                self.parts.extend(halves);
                4 * members.len()
            } else {
                self.find_bends(area, &members)?
            }
        } else if self.rerouted < self.sides.len() {
            self.reroute(outlines);
            0
        } else {
            return Ok(None);
        };
        Ok(Some(u32::try_from(1 + tests / TESTS_PER_UNIT).unwrap_or(u32::MAX)))
    }

    pub fn take_changes(&mut self) -> WallChanges {
        std::mem::replace(&mut self.changes, WallChanges::none(Area::EMPTY))
    }

    /// Takes the sides that meet the area from the next outline that has any.
    fn gather(&mut self, outlines: &[Outline]) -> usize {
        let area = self.changes.area;
        let rest = &outlines[self.gathered..];
        let Some(skipped) = rest.iter().position(|outline| outline.area.overlaps(&area)) else {
            self.gathered = outlines.len();
            return rest.len();
        };
        let outline = &rest[skipped];
        let number = (self.gathered + skipped) as u32;
        for ((index, (from, to)), bends) in (0..).zip(sides(&outline.ring)).zip(&*outline.bends) {
            if meets([from, to], area) {
                self.total_bends -= bends.iter().filter(|&&bend| area.contains(bend)).count();
                self.parts[0].1.push(self.sides.len() as u32);
                self.sides.push(Side {
                    ends: [from, to],
                    outline: number,
                    index,
                    bends: Vec::new(),
                });
            }
        }
        self.gathered += skipped + 1;
        skipped + 4 * outline.ring.len()
    }

    /// The corners that lie in an area. Each starts one of the sides that meet the area.
    fn corners<'a>(
        &'a self,
        area: Area,
        members: &'a [u32],
    ) -> impl Iterator<Item = LatticePoint> + 'a {
        let starts = members.iter().map(|&member| self.sides[member as usize].ends[0]);
        starts.filter(move |&start| area.contains(start))
    }

    /// Splits an area in two as a k-d tree does, if that will save work.
    fn divide(&self, area: Area, members: &[u32]) -> Option<[(Area, Vec<u32>); 2]> {
        if members.len() <= FEW_SIDES {
            return None;
        }
        let cut = |axis: usize, within: Area| {
            let middle = within.low[axis] + within.extent(axis) / 2;
            let mut halves = [area; 2];
            halves[0].low[axis] = middle + 1;
            halves[1].high[axis] = middle;
            halves.map(|half| {
                let is_inside = |&member: &u32| meets(self.sides[member as usize].ends, half);
                (half, members.iter().copied().filter(is_inside).collect::<Vec<u32>>())
            })
        };
        let corners = Area::around(self.corners(area, members));
        let axis = usize::from(corners.extent(1) > corners.extent(0));
        if corners.extent(axis) > 0 && self.corners(area, members).count() > FEW_SIDES / 4 {
            return Some(cut(axis, corners));
        }
        // Sides that overlap or meet at one point can never be separated, so a split must shrink
        // both halves by a quarter.
        let axes = (0..2).filter(|&axis| area.extent(axis) > 0);
        axes.map(|axis| cut(axis, area))
            .find(|halves| halves.iter().all(|half| 4 * half.1.len() <= 3 * members.len()))
    }

    /// Finds the hot points of an area and the sides that pass through them. Returns the number of
    /// tests.
    fn find_bends(&mut self, area: Area, members: &[u32]) -> Result<usize, Error> {
        let mut hot: Vec<LatticePoint> = self.corners(area, members).collect();
        let mut lines: Vec<[LatticePoint; 2]> =
            members.iter().map(|&member| self.sides[member as usize].ends).collect();
        // Copies of one obstacle would otherwise cost the square of their number.
        lines.sort_unstable();
        lines.dedup();
        for (index, &line) in lines.iter().enumerate() {
            let crossings = lines[..index].iter().filter_map(|&other| crossing(line, other));
            hot.extend(crossings.filter(|&coords| area.contains(coords)));
            if hot.len() > 2 * MAX_BENDS {
                hot.sort_unstable();
                hot.dedup();
                if hot.len() > MAX_BENDS {
                    self.total_bends = hot.len();
                }
                check_bends(self.total_bends)?;
            }
        }
        hot.sort_unstable();
        hot.dedup();
        for &member in members {
            let Side { ends, bends, .. } = &mut self.sides[member as usize];
            let before = bends.len();
            bends.extend(
                hot.iter().filter(|&&coords| !ends.contains(&coords) && passes(*ends, coords)),
            );
            self.total_bends += bends.len() - before;
            check_bends(self.total_bends)?;
        }
        self.changes.vertices.extend(&hot);
        Ok(lines.len() * lines.len() / 2 + members.len() * hot.len())
    }

    /// Gives the next side its new bends, and lists the walls that this removes and adds.
    fn reroute(&mut self, outlines: &mut [Outline]) {
        let Side { ends, outline, index, ref mut bends } = self.sides[self.rerouted];
        let mut bends = std::mem::take(bends);
        self.rerouted += 1;
        let outline = &mut outlines[outline as usize];
        let old = &outline.bends[index as usize];
        bends.extend(old.iter().filter(|&&bend| !self.changes.area.contains(bend)));
        let along = direction(ends[0], ends[1]);
        let position = |bend: &LatticePoint| dot(along, direction(ends[0], *bend));
        bends.sort_unstable_by_key(position);
        if !outline.placed {
            self.changes.added.extend(walls(ends, &bends));
            outline.placed = index as usize + 1 == outline.ring.len();
        } else if bends != *old {
            // Walls at either end that stay as they are need no work.
            let old: Vec<[LatticePoint; 2]> = walls(ends, old).collect();
            let new: Vec<[LatticePoint; 2]> = walls(ends, &bends).collect();
            let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
            let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
            self.changes.removed.extend(&old[head..old.len() - tail]);
            self.changes.added.extend(&new[head..new.len() - tail]);
        }
        if bends != *old {
            Arc::make_mut(&mut outline.bends)[index as usize] = bends;
        }
    }
}

fn check_bends(count: usize) -> Result<(), Error> {
    check_limit("intersections on the walls of a scene", count, MAX_BENDS)
}

/// The straight pieces of a bent side.
fn walls(
    [from, to]: [LatticePoint; 2],
    bends: &[LatticePoint],
) -> impl Iterator<Item = [LatticePoint; 2]> + '_ {
    let starts = [from].into_iter().chain(bends.iter().copied());
    starts.zip(bends.iter().copied().chain([to])).map(Into::into)
}

/// Whether a side may pass through the unit square of any point of an area.
#[inline]
fn meets([from, to]: [LatticePoint; 2], area: Area) -> bool {
    if !Area::around([from, to]).overlaps(&area) {
        return false;
    }
    if area.contains(from) {
        return true;
    }
    // The side misses the enlarged area only if all four corners are on the same side of it.
    let [left, bottom] = area.low.map(|x| x - 1);
    let [right, top] = area.high.map(|x| x + 1);
    let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
    let signs = corners.map(|corner| orient(from, to, corner).signum());
    signs.iter().sum::<i64>().abs() < 4
}

/// Whether a side passes through the unit square around a point. The square includes its lower and
/// left edges but not the others, so that every position rounds to exactly one lattice point.
#[inline]
fn passes([from, to]: [LatticePoint; 2], coords: LatticePoint) -> bool {
    let [x, y] = direction(from, to).map(i64::from);
    let offset = 2 * orient(from, to, coords);
    let cuts_square = offset.abs() < x.abs() + y.abs();
    let touches_lower_left = offset == x - y;
    (cuts_square || touches_lower_left) && Area::around([from, to]).contains(coords)
}

/// The lattice point nearest to the intersection of two sides, if they cross between their ends.
#[inline]
fn crossing([a, b]: [LatticePoint; 2], [c, d]: [LatticePoint; 2]) -> Option<LatticePoint> {
    let [from_a, from_b] = [a, b].map(|end| orient(c, d, end));
    if from_a.signum() * from_b.signum() >= 0
        || orient(a, b, c).signum() * orient(a, b, d).signum() >= 0
    {
        return None;
    }
    let part = i128::from(from_a.abs());
    let whole = part + i128::from(from_b.abs());
    Some([0, 1].map(|axis| {
        let length = i128::from(b[axis] - a[axis]);
        a[axis] + (2 * length * part + whole).div_euclid(2 * whole) as i32
    }))
}
