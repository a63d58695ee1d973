//! Curved sets under the drastic and nilpotent norms, which are discontinuous.
//!
//! The aggregate jumps at places that depend on the activation levels, so no fixed quadrature rule
//! fits it. It is subdivided as in [`adaptive`](super::adaptive), but in cells that are chosen once,
//! and with each set tabulated as a parabola in each cell, so that no shape is evaluated.

use super::adaptive::{Tracer, list_fired};
use super::alpha_cut::AlphaCuts;
use super::knots::{Cell, for_parabolas, is_spike};
use super::measure::{Piece, measure};
use super::{Aggregate, Layer, Workspace};
use crate::membership::{Membership, NO_VALUES};
use crate::norm::{max, min};
use crate::{Defuzzifier, SNorm, TNorm};

/// If no level reaches this, the sets are cut in their far tails, where the cells are too wide.
const FAINTEST_LEVEL: f64 = 1e-3;
/// A layer that is below this share of the highest level throughout a cell is left out there.
const NEGLIGIBLE: f64 = 1e-7;
/// A cell's ends are sampled this share of its width inside it, so that a value which the aggregate
/// takes only at a knot adds no area.
const INSET: f64 = 1e-4;
/// The cells are about as narrow as those of the adaptive method after this many halvings.
const INITIAL_DEPTH: u32 = 3;
/// How far a set of height 1 may deviate from its parabola.
const MAX_ERROR: f64 = 5e-5;
/// How far it may deviate from its chord. A jump can hide between samples only where two sets add
/// up to within about this of 1.
const MAX_BEND: f64 = 2e-3;

/// A set in one cell, as the control points of a quadratic Bézier curve. They are all from 0 to 1,
/// so the curve is 0 or 1 inside the cell only if it is that throughout, as the drastic norms need.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parabola([f64; 3]);

impl Parabola {
    fn new(cell: &Cell) -> Self {
        let [left, middle, right] = cell.degrees;
        Self([left, (2.0 * middle - left.midpoint(right)).clamp(0.0, 1.0), right])
    }

    /// The degree at `t`, which runs from 0 to 1 across the cell.
    #[inline]
    fn at(self, t: f64) -> f64 {
        let [left, control, right] = self.0;
        let first = left + (control - left) * t;
        let second = control + (right - control) * t;
        first + (second - first) * t
    }

    fn upper_bound(self) -> f64 {
        max(self.0[0], max(self.0[1], self.0[2]))
    }
}

/// Whether a cell must be halved for its parabola to stand for `set`.
fn is_too_coarse(aggregate: &Aggregate, set: &Membership, cell: &Cell) -> bool {
    let parabola = Parabola::new(cell);
    let degree_at = |t: f64| set.degree(cell.start + t * cell.width, NO_VALUES);
    // A weak rule cuts a set near its foot, so the tolerances tighten there.
    let scale = cell.top().max(1e-6).sqrt();
    let deviates = |t: f64| (degree_at(t) - parabola.at(t)).abs() > MAX_ERROR * scale;
    // The drastic sum jumps where a set ends, which for a tail is where its degree underflows.
    let ends_inside = || (degree_at(INSET) == 0.0) != (degree_at(1.0 - INSET) == 0.0);
    let is_narrow = cell.width < 1e-5 * (aggregate.range[1] - aggregate.range[0]);
    let must_find_end = aggregate.aggregation == SNorm::DrasticSum && !is_narrow;
    cell.bend() > MAX_BEND * scale
        || [0.25, 0.75].into_iter().any(deviates)
        || (must_find_end && ends_inside())
}

/// A fired layer that matters in the current cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveCurve {
    parabola: Parabola,
    implication: TNorm,
    level: f64,
}

#[derive(Debug)]
pub(super) struct Discontinuous {
    knots: Vec<f64>,
    /// By cell, and then by set.
    parabolas: Vec<Parabola>,
    /// The knots at which the aggregate can be higher than on both sides, each with every set's degree.
    spikes: Vec<(f64, Vec<f64>)>,
    /// For the maxima. A discontinuous aggregation is the maximum wherever it is not 1.
    alpha_cuts: Option<AlphaCuts>,
}

impl Discontinuous {
    pub fn new(
        aggregate: &Aggregate,
        defuzzifier: Defuzzifier,
        capacity: &mut usize,
    ) -> Option<Self> {
        let mut alpha_cuts = None;
        if !defuzzifier.measures_area() {
            if !aggregate.aggregation.is_discontinuous() {
                return None;
            }
            alpha_cuts = Some(AlphaCuts::new(aggregate, capacity)?);
        }
        let too_coarse = |set: &Membership, cell: &Cell| is_too_coarse(aggregate, set, cell);
        let knots = for_parabolas(aggregate, capacity, too_coarse)?;
        let set_count = aggregate.sets.len();
        let used: Vec<_> = aggregate.used_sets().collect();
        let mut parabolas = vec![Parabola::default(); (knots.len() - 1) * set_count];
        for (cell, x) in knots.windows(2).enumerate() {
            for &(index, set) in &used {
                parabolas[cell * set_count + index] = Parabola::new(&Cell::new(set, [x[0], x[1]]));
            }
        }
        let mut spikes = Vec::new();
        for &x in &knots {
            let is_special = used.iter().any(|(_, set)| {
                set.degree(x, NO_VALUES) >= 1.0 || is_spike(set, x, aggregate.range)
            });
            if is_special {
                spikes
                    .push((x, aggregate.sets.iter().map(|set| set.degree(x, NO_VALUES)).collect()));
            }
        }
        Some(Self { knots, parabolas, spikes, alpha_cuts })
    }

    /// `None` if the aggregate is too faint for the tables.
    pub fn measure(
        &self,
        aggregate: &Aggregate,
        defuzzifier: Defuzzifier,
        levels: &[f64],
        workspace: &mut Workspace,
    ) -> Option<f64> {
        if !self.trace(aggregate, levels, workspace) {
            return None;
        }
        if let Some(alpha_cuts) = &self.alpha_cuts
            && workspace.pieces.iter().all(|piece| piece.y != [1.0; 2])
            && workspace.spikes.iter().all(|spike| spike[1] != 1.0)
        {
            return Some(alpha_cuts.measure(aggregate, defuzzifier, levels, workspace));
        }
        Some(measure(defuzzifier, workspace))
    }

    /// Leaves the pieces and spikes of the aggregate in the workspace. Returns false if it is too
    /// faint for the tables.
    pub fn trace(&self, aggregate: &Aggregate, levels: &[f64], workspace: &mut Workspace) -> bool {
        let Workspace { fired, curves, pieces, spikes, .. } = workspace;
        let aggregation = aggregate.aggregation;
        list_fired(aggregate, levels, fired);
        let highest_level = min(1.0, fired.iter().fold(0.0, |top, layer| max(top, layer.1)));
        if highest_level < FAINTEST_LEVEL {
            return false;
        }
        // Under the drastic sum, even the lowest layer raises another to 1.
        let floor = if aggregation == SNorm::DrasticSum { 0.0 } else { NEGLIGIBLE * highest_level };
        let for_area = self.alpha_cuts.is_none();
        pieces.clear();
        let cells = self.knots.windows(2).zip(self.parabolas.chunks(aggregate.sets.len()));
        for (x, parabolas) in cells {
            curves.clear();
            for &(Layer { set, implication }, level) in fired.iter() {
                let parabola = parabolas[set];
                if implication.apply(level, parabola.upper_bound()) > floor {
                    curves.push(ActiveCurve { parabola, implication, level });
                }
            }
            if curves.is_empty() {
                continue;
            }
            let height_at = |t: f64| {
                let mut height = 0.0;
                for curve in curves.iter() {
                    let implied = curve.implication.apply(curve.level, curve.parabola.at(t));
                    height = aggregation.apply(height, implied);
                }
                height
            };
            let cell = Piece { x: [x[0], x[1]], y: [height_at(INSET), height_at(1.0 - INSET)] };
            // The maxima only need to know where the aggregate is 1.
            let scale = if for_area { highest_level } else { 1.0 };
            let height = |at: f64| height_at((at - x[0]) / (x[1] - x[0]));
            Tracer { height, scale, for_area, pieces }.follow(cell, INITIAL_DEPTH);
        }
        spikes.clear();
        for (x, degrees) in &self.spikes {
            let mut height = 0.0;
            for (layer, level) in fired.iter() {
                height =
                    aggregation.apply(height, layer.implication.apply(*level, degrees[layer.set]));
            }
            if height > 0.0 {
                spikes.push([*x, height]);
            }
        }
        true
    }
}
