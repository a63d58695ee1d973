//! The centroid of straight-edged sets as a formula without branches, for many agents at once.
//!
//! The sets divide the plane into regions, each covered by one group of them. Under the minimum and
//! the maximum, a region is filled up to the highest level in its group, and its area and moment
//! are cubics in that height. Under a sum, each layer is a region of its own. Under the product and
//! the maximum, where at most two sets overlap, the shape is two lines that cross once.

use std::collections::BTreeMap;

use super::Aggregate;
use super::measure::{Piece, between};
use super::outline::{Line, Outline};
use crate::lanes::{is_zero, zip};
use crate::norm::{max, min};
use crate::{SNorm, TNorm};

/// With more sets than this over one value, the regions are so many that an outline is faster.
const MAX_OVERLAP: usize = 6;

/// An edge of a region. The area under it is added, or for a negative `width` taken away.
#[derive(Clone, Copy, Debug)]
struct Edge {
    width: f64,
    /// The height of its lower end, and how much higher the other end is.
    base: f64,
    rise: f64,
    /// 1 ÷ `rise`, or 0 for a level edge.
    inverse_rise: f64,
    /// The position of its lower end, and the signed distance to the other end.
    start: f64,
    run: f64,
}

#[derive(Debug)]
pub(crate) struct Region {
    layers: Vec<usize>,
    edges: Vec<Edge>,
}

/// An interval with two lines, which may be the same one.
#[derive(Debug)]
pub(crate) struct Pair {
    x: [f64; 2],
    lines: [Line; 2],
}

#[derive(Debug)]
pub(crate) enum ClosedForm {
    Clipped(Vec<Region>),
    Scaled(Vec<Pair>),
}

impl Edge {
    fn new(x: [f64; 2], y: [f64; 2], sign: f64) -> Self {
        let [low, high] = if y[0] <= y[1] { [0, 1] } else { [1, 0] };
        let rise = y[high] - y[low];
        Self {
            width: sign * (x[1] - x[0]),
            base: y[low],
            rise,
            inverse_rise: if rise > f64::MIN_POSITIVE { 1.0 / rise } else { 0.0 },
            start: x[low],
            run: x[high] - x[low],
        }
    }

    /// The area that is under both the edge and `level`, and its moment.
    #[inline(always)]
    fn moments(&self, level: f64) -> [f64; 2] {
        let base = min(level, self.base);
        let risen = min(level - base, self.rise);
        let t = risen * self.inverse_rise;
        let area = self.width * (base + risen * (1.0 - 0.5 * t));
        let lean = self.width * (0.5 * base + risen * (0.5 - t * t * (1.0 / 6.0)));
        [area, area * self.start + lean * self.run]
    }
}

impl Pair {
    #[inline(always)]
    fn moments(&self, levels: [f64; 2]) -> [f64; 2] {
        let a = [self.lines[0].y[0] * levels[0], self.lines[0].y[1] * levels[0]];
        let b = [self.lines[1].y[0] * levels[1], self.lines[1].y[1] * levels[1]];
        let gaps = [(a[0] - b[0]).abs(), (a[1] - b[1]).abs()];
        // Where the lines do not cross, any point will do to split the interval.
        let t = gaps[0] / max(f64::MIN_POSITIVE, gaps[0] + gaps[1]);
        let x = self.x[0] + (self.x[1] - self.x[0]) * t;
        let y = max(a[0] + (a[1] - a[0]) * t, b[0] + (b[1] - b[0]) * t);
        let left = Piece { x: [self.x[0], x], y: [max(a[0], b[0]), y] }.moments();
        let right = Piece { x: [x, self.x[1]], y: [y, max(a[1], b[1])] }.moments();
        [left[0] + right[0], left[1] + right[1]]
    }
}

/// Adds the regions between lines that share the interval `x`, by the group that covers each.
fn add_regions(x: [f64; 2], lines: &[Line], regions: &mut BTreeMap<Vec<usize>, Vec<Edge>>) {
    let mut crossings = vec![0.0, 1.0];
    for (index, a) in lines.iter().enumerate() {
        for b in &lines[..index] {
            let gaps = [a.y[0] - b.y[0], a.y[1] - b.y[1]];
            crossings.extend((gaps[0] * gaps[1] < 0.0).then(|| gaps[0] / (gaps[0] - gaps[1])));
        }
    }
    crossings.sort_by(f64::total_cmp);
    crossings.dedup();
    for pair in crossings.windows(2) {
        let t = [pair[0], pair[1]];
        let x = t.map(|t| between(x, t));
        let mut stack: Vec<Line> =
            lines.iter().map(|line| Line { y: t.map(|t| between(line.y, t)), ..*line }).collect();
        stack.sort_by(|a, b| (b.y[0] + b.y[1]).total_cmp(&(a.y[0] + a.y[1])));
        for (depth, top) in stack.iter().enumerate() {
            let mut group: Vec<usize> = stack[..=depth].iter().map(|line| line.layer).collect();
            group.sort_unstable();
            let edges = regions.entry(group).or_default();
            edges.push(Edge::new(x, top.y, 1.0));
            edges.extend(stack.get(depth + 1).map(|bottom| Edge::new(x, bottom.y, -1.0)));
        }
    }
}

impl ClosedForm {
    pub(super) fn new(aggregate: &Aggregate, outline: &Outline) -> Option<Self> {
        if outline.has_spikes() {
            return None;
        }
        let overlap = outline.spans().map(|(_, lines)| lines.len()).max()?;
        let clipped = aggregate.implies_only_by(&[TNorm::Minimum]);
        let mut regions = BTreeMap::new();
        match aggregate.aggregation {
            SNorm::Maximum if clipped && overlap <= MAX_OVERLAP => {
                for (x, lines) in outline.spans() {
                    add_regions(x, lines, &mut regions);
                }
            }
            SNorm::UnboundedSum if clipped => {
                for (x, lines) in outline.spans() {
                    for line in lines {
                        add_regions(x, &[*line], &mut regions);
                    }
                }
            }
            SNorm::Maximum
                if aggregate.implies_only_by(&[TNorm::AlgebraicProduct]) && overlap <= 2 =>
            {
                let pair = |(x, lines): (_, &[Line])| Pair {
                    x,
                    lines: [lines[0], lines[lines.len() - 1]],
                };
                return Some(Self::Scaled(outline.spans().map(pair).collect()));
            }
            _ => return None,
        }
        Some(Self::Clipped(
            regions.into_iter().map(|(layers, edges)| Region { layers, edges }).collect(),
        ))
    }

    /// Each agent's centroid, or NaN, from each layer's levels. A part at level 0 adds exactly 0,
    /// so skipping it for some agents and not for others changes no bit.
    #[inline(always)]
    pub fn centroid<const N: usize>(&self, levels: &[[f64; N]]) -> [f64; N] {
        let mut area = [0.0; N];
        let mut moment = [0.0; N];
        match self {
            Self::Clipped(regions) => {
                for region in regions {
                    let mut level = levels[region.layers[0]];
                    for &layer in &region.layers[1..] {
                        level = zip(level, &levels[layer], max);
                    }
                    if is_zero(&level) {
                        continue;
                    }
                    for edge in &region.edges {
                        for lane in 0..N {
                            let own = edge.moments(level[lane]);
                            area[lane] += own[0];
                            moment[lane] += own[1];
                        }
                    }
                }
            }
            Self::Scaled(pairs) => {
                for pair in pairs {
                    let first = &levels[pair.lines[0].layer];
                    let second = &levels[pair.lines[1].layer];
                    if is_zero(first) && is_zero(second) {
                        continue;
                    }
                    for lane in 0..N {
                        let own = pair.moments([first[lane], second[lane]]);
                        area[lane] += own[0];
                        moment[lane] += own[1];
                    }
                }
            }
        }
        zip(moment, &area, |moment, area| if area > 0.0 { moment / area } else { f64::NAN })
    }
}
