//! Stage 1: triangles become columns of solid spans (a heightfield).
//!
//! Rasterisation is conservative: a triangle marks every column that it touches. Each row of a
//! triangle is found by walking its edges, with no polygon clipping. Heights stay `f32`, so steps and
//! headroom are compared exactly. Spans that are too close for any agent to fit between are merged.

use crate::BLOCKED;
use crate::geometry::Triangle;
use crate::settings::Grid;
use crate::xz::{Rect, Xz, floor, max, min};

/// Ends a column's list of spans. Span 0 is in the window's corner, where nothing can stand.
pub(super) const NO_SPAN: u32 = 0;

/// A solid stretch of a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub bottom: f32,
    pub top: f32,
    /// The height of the highest surface in the span that is gentle enough to stand on.
    pub floor: f32,
    /// The next span up.
    pub next: u32,
    /// The area of that surface.
    pub area: u8,
    /// One bit for each agent size that can stand on that surface's slope.
    pub agents: u8,
}

impl Span {
    /// The head of an empty column: a span infinitely high up.
    const EMPTY: Self = Self::wall(f32::INFINITY, f32::INFINITY);

    const fn wall(bottom: f32, top: f32) -> Self {
        Self { bottom, top, floor: f32::MIN, next: NO_SPAN, area: BLOCKED, agents: 0 }
    }

    /// Whether an agent size could stand on the span's floor, given headroom.
    #[inline]
    pub fn has_floor_for(&self, agent: usize) -> bool {
        self.agents >> agent & 1 != 0 && self.area != BLOCKED
    }

    /// Floors within `same_level` of each other count as one, and the higher area wins.
    #[inline]
    fn absorb(&mut self, other: Self, same_level: f32) {
        self.bottom = min(self.bottom, other.bottom);
        self.top = max(self.top, other.top);
        if other.floor > self.floor + same_level {
            self.area = other.area;
            self.agents = other.agents;
        } else if other.agents != 0 && other.floor >= self.floor - same_level {
            self.area = self.area.max(other.area);
            self.agents |= other.agents;
        }
        self.floor = max(self.floor, other.floor);
    }
}

/// A rectangle of cells: `min` is inside and `end` is just outside.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Window {
    pub min: [i32; 2],
    pub end: [i32; 2],
}

impl Window {
    pub fn grown(self, cells: i32) -> Self {
        Self { min: self.min.map(|low| low - cells), end: self.end.map(|high| high + cells) }
    }

    pub fn intersection(self, other: Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let end = [0, 1].map(|axis| self.end[axis].min(other.end[axis]).max(min[axis]));
        Self { min, end }
    }

    #[inline]
    pub fn width(self) -> usize {
        (self.end[0] - self.min[0]) as usize
    }

    #[inline]
    pub fn depth(self) -> usize {
        (self.end[1] - self.min[1]) as usize
    }

    #[inline]
    pub fn contains(self, [x, z]: [i32; 2]) -> bool {
        (self.min[0]..self.end[0]).contains(&x) && (self.min[1]..self.end[1]).contains(&z)
    }

    /// The index of a cell in row-major order.
    #[inline]
    pub fn index(self, [x, z]: [i32; 2]) -> usize {
        (z - self.min[1]) as usize * self.width() + (x - self.min[0]) as usize
    }
}

/// The spans of a window of columns.
#[derive(Debug, Default)]
pub(super) struct Voxels {
    pub window: Window,
    /// The lowest span of each column, in row-major order, followed by all higher spans.
    pub spans: Vec<Span>,
    /// The least headroom of any agent size.
    min_gap: f32,
    same_level: f32,
    /// The range of heights in each cell of the row being rasterised.
    row: Vec<[f32; 2]>,
}

/// A point of a triangle's cross-section: x in cells, and the height.
#[derive(Clone, Copy)]
struct RowPoint {
    x: f32,
    y: f32,
}

/// A triangle's vertex, with x and z in cells.
#[derive(Clone, Copy)]
struct Vertex {
    x: f32,
    y: f32,
    z: f32,
}

/// How a triangle's heights are sampled.
enum Sampling {
    /// A floor or ceiling: its height at the centre of the cell, from its gradient per cell.
    Centre(Xz),
    /// A wall: its whole range of heights within the cell.
    Range,
}

impl Voxels {
    /// Rasterises triangles into `window`, or the part of it that they cover.
    pub fn fill(&mut self, grid: &Grid, window: Window, triangles: &[&Triangle]) {
        let covered = triangles.iter().fold(Rect::EMPTY, |rect, t| rect.union(t.rect()));
        let cell = |point: Xz| {
            let at = (point - grid.origin) * (1.0 / grid.cell_size);
            [floor(at.x), floor(at.z)]
        };
        self.window = Window::default();
        if !triangles.is_empty() {
            // Floors need an empty column beside them to be recognised as ledges.
            let covered = Window { min: cell(covered.min), end: cell(covered.max) }.grown(3);
            self.window = window.intersection(covered);
        }
        self.min_gap = grid.sizes.iter().map(|size| size.headroom).fold(f32::MAX, min);
        self.same_level = 0.5 * grid.cell_height;
        self.spans.clear();
        self.spans.resize(self.window.width() * self.window.depth(), Span::EMPTY);
        self.row.resize(self.window.width(), [0.0; 2]);
        if !self.spans.is_empty() {
            for triangle in triangles {
                self.add_triangle(grid, triangle);
            }
        }
    }

    /// The spans of a column with their indices, from the bottom up.
    pub fn column(&self, cell: [i32; 2]) -> impl Iterator<Item = (usize, &Span)> {
        let head = self.window.contains(cell).then(|| self.window.index(cell));
        let above =
            |&index: &usize| Some(self.spans[index].next as usize).filter(|&next| next != 0);
        let spans = std::iter::successors(head, above).map(|index| (index, &self.spans[index]));
        spans.filter(|(_, span)| span.bottom < f32::INFINITY)
    }

    /// The height of the ceiling above a span.
    #[inline]
    pub fn ceiling(&self, span: &Span) -> f32 {
        if span.next == NO_SPAN { f32::INFINITY } else { self.spans[span.next as usize].bottom }
    }

    fn add_triangle(&mut self, grid: &Grid, triangle: &Triangle) {
        let [p, q, r] = triangle.corners;
        let first = Xz::of(q) - Xz::of(p);
        let second = Xz::of(r) - Xz::of(p);
        let normal_y = second.cross(first);
        let normal_xz = (second * (q[1] - p[1]) - first * (r[1] - p[1])).left() * -1.0;
        let length = (normal_y * normal_y + normal_xz.length_squared()).sqrt();
        if length == 0.0 {
            return;
        }
        let mut agents = 0;
        for (bit, size) in grid.sizes.iter().enumerate() {
            agents |= u8::from(normal_y.abs() >= size.min_normal_y * length) << bit;
        }
        let sampling = match agents {
            0 => Sampling::Range,
            _ => Sampling::Centre(normal_xz * (-grid.cell_size / normal_y)),
        };
        let agents = if normal_y > 0.0 { agents } else { 0 };

        // Cells are counted from the grid's origin and not the window's, so that neighbouring tiles
        // compute the same bits for the columns that they share.
        let [mut a, mut b, mut c] = triangle.corners.map(|corner| {
            let at = (Xz::of(corner) - grid.origin) * (1.0 / grid.cell_size);
            Vertex { x: at.x, y: corner[1], z: at.z }
        });
        let order = |low: &mut Vertex, high: &mut Vertex| {
            if low.z > high.z {
                std::mem::swap(low, high);
            }
        };
        order(&mut a, &mut b);
        order(&mut b, &mut c);
        order(&mut a, &mut b);

        let flat = |vertex: Vertex| RowPoint { x: vertex.x, y: vertex.y };
        let on_edge = |from: Vertex, to: Vertex, z: f32| {
            let fraction = (z - from.z) / (to.z - from.z);
            RowPoint {
                x: from.x + (to.x - from.x) * fraction,
                y: from.y + (to.y - from.y) * fraction,
            }
        };
        // Where the line at `z` meets the long edge, and where it meets one of the short edges.
        let section = |z: f32| {
            if z <= a.z {
                [flat(a); 2]
            } else if z > c.z {
                [flat(c); 2]
            } else {
                [on_edge(a, c, z), if z <= b.z { on_edge(a, b, z) } else { on_edge(b, c, z) }]
            }
        };
        let first_row = floor(a.z).max(self.window.min[1]);
        let last_row = floor(c.z).min(self.window.end[1] - 1);
        let middle_row = floor(b.z);
        let mut near = section(first_row as f32);
        for z in first_row..=last_row {
            let far = section((z + 1) as f32);
            let middle = if z == middle_row { flat(b) } else { near[1] };
            let outline = [near[0], far[0], far[1], middle, near[1]];
            near = far;

            let [left, right] = range(outline.map(|point| point.x));
            let [low, high] = range(outline.map(|point| point.y));
            let first = floor(left).max(self.window.min[0]);
            let last = floor(right).min(self.window.end[0] - 1);
            if first > last {
                continue;
            }
            let column = self.window.index([first, z]);
            match sampling {
                Sampling::Centre(gradient) => {
                    let row_height = a.y + gradient.z * (z as f32 + 0.5 - a.z);
                    for (column, x) in (column..).zip(first..last + 1) {
                        let y = row_height + gradient.x * (x as f32 + 0.5 - a.x);
                        let y = min(max(y, low), high);
                        let mut span = Span::wall(y, y);
                        if agents != 0 {
                            span = Span { floor: y, area: triangle.area, agents, ..span };
                        }
                        self.insert(column, span);
                    }
                }
                Sampling::Range if floor(left) == floor(right) => {
                    self.insert(column, Span::wall(low, high));
                }
                Sampling::Range => self.add_wall_row(&outline, first, last, column),
            }
        }
    }

    /// Adds the cells from `first` to `last` of a steep triangle's row, with their exact ranges.
    fn add_wall_row(&mut self, outline: &[RowPoint; 5], first: i32, last: i32, column: usize) {
        let count = (last - first + 1) as usize;
        let row = &mut self.row[..count];
        row.fill([f32::MAX, f32::MIN]);
        let mut include = |x: i32, y: f32| {
            if let Some([low, high]) = row.get_mut((x - first) as usize) {
                *low = min(*low, y);
                *high = max(*high, y);
            }
        };
        for (p, q) in crate::convex::cyclic_pairs(outline) {
            include(floor(p.x), p.y);
            let (left, right) = if p.x < q.x { (p, q) } else { (q, p) };
            let boundaries = (floor(left.x) + 1).max(first)..floor(right.x).min(last + 1) + 1;
            for x in boundaries {
                let y = left.y + (right.y - left.y) * ((x as f32 - left.x) / (right.x - left.x));
                include(x - 1, y);
                include(x, y);
            }
        }
        for offset in 0..count {
            let [low, high] = self.row[offset];
            self.insert(column + offset, Span::wall(low, high));
        }
    }

    #[inline(always)]
    fn insert(&mut self, column: usize, new: Span) {
        let mut index = column;
        loop {
            let count = self.spans.len() as u32;
            let span = &mut self.spans[index];
            if new.top + self.min_gap <= span.bottom {
                let above = std::mem::replace(span, new);
                if above.bottom < f32::INFINITY {
                    span.next = count;
                    self.spans.push(above);
                }
                return;
            }
            if new.bottom < span.top + self.min_gap {
                span.absorb(new, self.same_level);
                break;
            }
            if span.next == NO_SPAN {
                span.next = count;
                self.spans.push(new);
                return;
            }
            index = span.next as usize;
        }
        // The span has grown, and may now reach those above it.
        while self.ceiling(&self.spans[index]) < self.spans[index].top + self.min_gap {
            let above = self.spans[self.spans[index].next as usize];
            self.spans[index].absorb(above, self.same_level);
            self.spans[index].next = above.next;
        }
    }
}

#[inline]
fn range([a, b, c, d, e]: [f32; 5]) -> [f32; 2] {
    [min(min(min(a, b), min(c, d)), e), max(max(max(a, b), max(c, d)), e)]
}
