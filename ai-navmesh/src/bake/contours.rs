//! Stage 4: the outlines of regions are traced and simplified.
//!
//! Simplification is the Douglas–Peucker algorithm, with a tighter limit towards walls than away from
//! them. It preserves topology as Saalfeld (1999) describes: a segment that would sweep over another
//! vertex of its region is split again, so outlines never cross and no passage closes. A seam between
//! two regions is simplified in the same way from both sides.

use rustc_hash::{FxHashMap, FxHashSet};

use super::floors::{Floors, WEST};
use super::regions::{NONE, Regions};
use super::voxels::Window;
use crate::convex::{SIDES, cyclic_pairs};
use crate::settings::Size;

/// How far a simplified outline may cut into walkable ground, in cells.
const INWARD_ERROR: f32 = 1.5;

/// How far it may reach over the margin along a wall, in cells. With less than 1, the staircase of
/// a straight wall would not become one segment.
const OUTWARD_ERROR: f32 = 1.0;

/// What lies on the other side of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Beyond {
    Wall,
    /// A side of the tile.
    Border(u8),
    Region(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    pub at: [i32; 2],
    /// What is beyond the edge that starts here.
    pub beyond: Beyond,
    /// Whether simplification must keep it.
    is_fixed: bool,
    pub is_kept: bool,
}

/// A closed outline with its region on the left.
pub(super) type Contour = Vec<Vertex>;

/// The contours of every region, traced and simplified.
pub(super) fn outline(
    floors: &Floors,
    regions: &Regions,
    size: &Size,
    tile: Window,
) -> Vec<Vec<Contour>> {
    let mut outlines = vec![Vec::new(); regions.members.len()];
    // Every contour runs along the west end of some run.
    let mut is_traced = vec![false; regions.runs.len()];
    for (id, run) in regions.runs.iter().enumerate() {
        if run.region != NONE && !is_traced[id] {
            outlines[run.region as usize].push(trace(floors, regions, tile, id, &mut is_traced));
        }
    }

    // The narrowest agents have no margin to spare towards walls.
    let outward = OUTWARD_ERROR.min(0.5 * size.diameter as f32 - 0.51);
    let mut fixed_on_seams = FxHashSet::default();
    let mut pending: Vec<u32> = (0..outlines.len() as u32).collect();
    while let Some(region) = pending.pop() {
        let contours = &mut outlines[region as usize];
        for contour in contours.iter_mut() {
            for vertex in contour.iter_mut() {
                if let Beyond::Region(other) = vertex.beyond {
                    vertex.is_fixed |= fixed_on_seams.contains(&(other, region, vertex.at));
                }
            }
            simplify(contour, region, outward);
        }
        let repairs = find_repairs(contours);
        for &(contour, index) in &repairs {
            let vertex = &mut contours[contour][index];
            vertex.is_fixed = true;
            if let Beyond::Region(other) = vertex.beyond {
                fixed_on_seams.insert((region, other, vertex.at));
                pending.push(other);
            }
        }
        if !repairs.is_empty() {
            pending.push(region);
        }
    }
    outlines
}

/// Follows the contour that passes the west end of a run, keeping the region on the left.
fn trace(
    floors: &Floors,
    regions: &Regions,
    tile: Window,
    run: usize,
    is_traced: &mut [bool],
) -> Contour {
    // The corner of a cell at which the edge on each side starts.
    const EDGE_STARTS: [[i32; 2]; 4] = [[0, 1], [0, 0], [1, 0], [1, 1]];

    let start = &regions.runs[run];
    let neighbour = |span: u32, side: usize| floors.neighbours[span as usize][side];
    let mut contour = Contour::new();
    let mut span = start.span;
    let mut cell = [start.first_x, start.z];
    let mut side = WEST;
    let mut previous = None;
    loop {
        let next_cell = [cell[0] + SIDES[side][0], cell[1] + SIDES[side][1]];
        let other = regions.region_of(neighbour(span, side));
        let side_before = (side + 3) % 4;
        if other == start.region {
            span = neighbour(span, side);
            cell = next_cell;
            side = side_before;
        } else {
            let beyond = match other {
                _ if !tile.contains(next_cell) => Beyond::Border(side as u8),
                NONE => Beyond::Wall,
                _ => Beyond::Region(other),
            };
            if side == WEST {
                is_traced[regions.run_of[span as usize] as usize] = true;
            }
            if previous != Some((side, beyond)) {
                previous = Some((side, beyond));
                // If the cells on the two sides of this corner touch only diagonally, the other
                // region's seam ends here, and so must this one.
                let before = neighbour(span, side_before);
                let is_fixed = other != NONE
                    && regions.region_of(before) == other
                    && regions.region_of(neighbour(before, side)) != other;
                let at = [cell[0] + EDGE_STARTS[side][0], cell[1] + EDGE_STARTS[side][1]];
                contour.push(Vertex { at, beyond, is_fixed, is_kept: false });
            }
            side = (side + 1) % 4;
        }
        if span == start.span && side == WEST {
            break;
        }
    }
    // The trace may have started in the middle of a straight edge.
    if previous == Some((WEST, contour[0].beyond)) {
        contour.remove(0);
    }
    let mut before = contour[contour.len() - 1].beyond;
    for vertex in &mut contour {
        vertex.is_fixed |= vertex.beyond != before;
        before = vertex.beyond;
    }
    contour
}

/// Decides which vertices of a contour to keep.
fn simplify(contour: &mut Contour, region: u32, outward: f32) {
    for vertex in contour.iter_mut() {
        vertex.is_kept = vertex.is_fixed;
    }
    // A loop needs somewhere to start. Its least vertex is the same from both sides of a seam.
    if !contour.iter().any(|vertex| vertex.is_kept)
        && let Some(least) = contour.iter_mut().min_by_key(|vertex| vertex.at)
    {
        least.is_kept = true;
    }
    let mut segments = kept_segments(contour);
    while let Some(segment) = segments.pop() {
        if let Some(middle) = segment.worst_vertex(contour, region, outward, 1.0) {
            let count = contour.len();
            contour[middle % count].is_kept = true;
            segments.push(Segment { first: segment.first, last: middle });
            segments.push(Segment { first: middle, last: segment.last });
        }
    }

    // Early splits are often made needless by later ones. Seams are left alone, since this pass
    // depends on the direction.
    let segments = kept_segments(contour);
    let count = contour.len();
    let mut remaining = segments.len();
    let mut first = segments[0].first;
    for pair in segments.windows(2) {
        let vertex = contour[pair[1].first];
        let merged = Segment { first, last: pair[1].last };
        if remaining > 3
            && !vertex.is_fixed
            && vertex.beyond == Beyond::Wall
            && merged.worst_vertex(contour, region, outward, 1.0).is_none()
        {
            contour[pair[1].first % count].is_kept = false;
            remaining -= 1;
        } else {
            first = pair[1].first;
        }
    }
}

/// A stretch of a contour, by the indices of its ends. They wrap around past the contour's length.
#[derive(Clone, Copy, Debug)]
struct Segment {
    first: usize,
    last: usize,
}

fn kept_segments(contour: &[Vertex]) -> Vec<Segment> {
    let kept = Vec::from_iter((0..contour.len()).filter(|&index| contour[index].is_kept));
    let wrapped = |(first, last)| Segment {
        first,
        last: if last > first { last } else { last + contour.len() },
    };
    cyclic_pairs(&kept).map(wrapped).collect()
}

/// Coordinates along and to the left of a segment, multiplied by its length so that they are exact.
struct Frame {
    origin: [i32; 2],
    direction: [i32; 2],
}

impl Frame {
    #[inline]
    fn coordinates(&self, point: [i32; 2]) -> [i32; 2] {
        let [x, z] = [point[0] - self.origin[0], point[1] - self.origin[1]];
        let [dx, dz] = self.direction;
        [dx * x + dz * z, dx * z - dz * x]
    }
}

impl Segment {
    #[inline]
    fn point(contour: &[Vertex], index: usize) -> [i32; 2] {
        contour[if index < contour.len() { index } else { index % contour.len() }].at
    }

    fn ends(self, contour: &[Vertex]) -> [[i32; 2]; 2] {
        [self.first, self.last].map(|index| Self::point(contour, index))
    }

    fn frame(self, contour: &[Vertex]) -> Frame {
        let [origin, end] = self.ends(contour);
        Frame { origin, direction: [end[0] - origin[0], end[1] - origin[1]] }
    }

    /// The vertex between the ends that strays the most, if by more than `limit` times the error
    /// that is allowed on its side.
    fn worst_vertex(
        self,
        contour: &[Vertex],
        region: u32,
        outward: f32,
        limit: f32,
    ) -> Option<usize> {
        let frame = self.frame(contour);
        let [from, to] = self.ends(contour);
        let length_squared = frame.coordinates(to)[0];
        // A vertex to the left of the segment is a wall that the segment reaches over.
        let (left_error, right_error, prefers_later) =
            match contour[self.first % contour.len()].beyond {
                Beyond::Region(other) => (OUTWARD_ERROR, OUTWARD_ERROR, other < region),
                _ => (outward, INWARD_ERROR, false),
            };
        let mut worst = None;
        let mut worst_excess = limit;
        for index in self.first + 1..self.last {
            let point = Self::point(contour, index);
            let [along, left] = frame.coordinates(point);
            let distance_squared = if along <= 0 || along >= length_squared {
                let end = if along <= 0 { from } else { to };
                ((point[0] - end[0]).pow(2) + (point[1] - end[1]).pow(2)) as f32
            } else {
                left as f32 * left as f32 / length_squared as f32
            };
            let error = if left >= 0 { left_error } else { right_error };
            let excess = distance_squared / (error * error);
            // The two sides of a seam run in opposite directions, and must break ties alike.
            if excess > worst_excess || (excess == worst_excess && prefers_later && worst.is_some())
            {
                worst = Some(index);
                worst_excess = excess;
            }
        }
        worst
    }
}

/// The vertices to fix, by contour and index, so that no simplified segment sweeps over a vertex of
/// the region or coincides with another segment.
fn find_repairs(contours: &[Contour]) -> Vec<(usize, usize)> {
    // Points are sorted as single words, by x and then z. Flipping the sign bits keeps their order.
    let key = |[x, z]: [i32; 2]| {
        u64::from(x.cast_unsigned() ^ 1 << 31) << 32 | u64::from(z.cast_unsigned() ^ 1 << 31)
    };
    let point =
        |key: u64| [(key >> 32) as u32, key as u32].map(|bits| (bits ^ 1 << 31).cast_signed());
    let mut kept =
        Vec::from_iter(contours.iter().flatten().filter(|v| v.is_kept).map(|v| key(v.at)));
    kept.sort_unstable();
    let segments = Vec::from_iter(contours.iter().map(|contour| kept_segments(contour)));
    let undirected = |[a, b]: [[i32; 2]; 2]| [a.min(b), a.max(b)];
    let mut uses = FxHashMap::<_, u32>::default();
    for (contour, segments) in contours.iter().zip(&segments) {
        for segment in segments {
            *uses.entry(undirected(segment.ends(contour))).or_default() += 1;
        }
    }

    let mut repairs = Vec::new();
    for (number, (contour, segments)) in contours.iter().zip(&segments).enumerate() {
        for segment in segments.iter().filter(|segment| segment.last > segment.first + 1) {
            // The box, in the segment's frame, that holds the stretch of contour that it replaces.
            let frame = segment.frame(contour);
            let mut low = [0, 0];
            let mut high = [0, 0];
            for index in segment.first..=segment.last {
                let at = frame.coordinates(Segment::point(contour, index));
                low = [low[0].min(at[0]), low[1].min(at[1])];
                high = [high[0].max(at[0]), high[1].max(at[1])];
            }
            let ends = undirected(segment.ends(contour));
            // No vertex strays 2 cells from its segment, so only those that near in x can be swept over.
            let first = kept.partition_point(|&other| other < key([ends[0][0] - 2, i32::MIN]));
            let mut nearby = kept[first..]
                .iter()
                .map(|&key| point(key))
                .take_while(|at| at[0] <= ends[1][0] + 2);
            let is_swept = |at: [i32; 2]| {
                let [along, left] = frame.coordinates(at);
                (low[0]..=high[0]).contains(&along)
                    && (low[1]..=high[1]).contains(&left)
                    && !ends.contains(&at)
            };
            if ends[0] == ends[1] || uses[&ends] > 1 || nearby.any(is_swept) {
                // With a negative limit, every vertex strays enough.
                let worst = segment.worst_vertex(contour, 0, INWARD_ERROR, -1.0);
                repairs.extend(worst.map(|index| (number, index % contour.len())));
            }
        }
    }
    repairs
}
