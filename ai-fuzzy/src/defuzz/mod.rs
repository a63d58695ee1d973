//! Defuzzification of Mamdani outputs.
//!
//! A *layer* is an output set with an implication operator, and its *level* is the strength to which
//! the rules activate it. The *aggregate* combines the implied layers with the output's s-norm, and a
//! defuzzifier measures that. A *spike* is a point of the aggregate that has height but no area.
//!
//! [`adaptive`] follows the definition, and can measure any shape. The other methods are faster,
//! and [`Integrator::new`] chooses the first that applies:
//!
//! | Method | For |
//! |---|---|
//! | [`alpha_cut`] | the maxima, when the aggregation is the maximum |
//! | [`closed_form`] | the centroid of straight-edged sets under the usual norms |
//! | [`outline`] | other measures of straight-edged sets |
//! | [`discontinuous`] | curves under the drastic and nilpotent norms |
//! | [`quadrature`] | the centroid and bisector of curves |
//! | [`peak_search`] | the maxima of a sum of curves |

mod adaptive;
mod alpha_cut;
mod closed_form;
mod discontinuous;
pub(crate) mod karnik_mendel;
mod knots;
mod measure;
mod outline;
mod peak_search;
mod quadrature;
mod table;

use std::collections::BTreeSet;

use fearless_simd::Level;

use self::alpha_cut::AlphaCuts;
use self::closed_form::ClosedForm;
use self::discontinuous::Discontinuous;
use self::measure::Piece;
use self::outline::Outline;
use self::peak_search::PeakSearch;
use self::quadrature::Quadrature;
use crate::membership::{Membership, NO_VALUES, Values};
use crate::{Defuzzifier, Output, SNorm, Shape, TNorm};

/// The most numbers that the tables of one engine may hold. An output that would need more is
/// integrated adaptively.
pub(crate) const MAX_TABLE: usize = 1 << 23;

/// A set as one or more rules conclude it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub set: usize,
    pub implication: TNorm,
}

/// An output's shape, as a function of a level for each layer.
#[derive(Clone, Debug)]
pub(crate) struct Aggregate {
    pub sets: Vec<Membership>,
    pub layers: Vec<Layer>,
    pub aggregation: SNorm,
    /// It is infinite if it follows sets that move.
    pub range: [f64; 2],
}

/// Scratch space, which keeps its memory.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    pub simd: Level,
    lines: Vec<outline::Active>,
    curves: Vec<discontinuous::ActiveCurve>,
    cuts: Vec<f64>,
    /// The shape, in order of `x`.
    pieces: Vec<Piece>,
    /// Points of the shape that stand above their sides, as `[x, height]`.
    spikes: Vec<[f64; 2]>,
    /// The intervals on which the shape is highest.
    tops: Vec<[f64; 2]>,
    fired: Vec<(Layer, f64)>,
    heights: [Vec<table::Block>; 2],
    /// Cells that may hold the top, with samples across each.
    candidates: Vec<(usize, table::Block)>,
    integrals: [karnik_mendel::Integral; 2],
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            simd: Level::new(),
            lines: Vec::new(),
            curves: Vec::new(),
            cuts: Vec::new(),
            pieces: Vec::new(),
            spikes: Vec::new(),
            tops: Vec::new(),
            fired: Vec::new(),
            heights: Default::default(),
            candidates: Vec::new(),
            integrals: Default::default(),
        }
    }
}

#[derive(Debug)]
enum Method {
    AlphaCuts(AlphaCuts),
    Outline(Outline, Option<ClosedForm>),
    Discontinuous(Discontinuous),
    Quadrature(Quadrature),
    PeakSearch(PeakSearch),
    Adaptive,
}

/// An aggregate, prepared for one defuzzifier.
#[derive(Debug)]
pub(crate) struct Integrator {
    aggregate: Aggregate,
    defuzzifier: Defuzzifier,
    method: Method,
}

impl Method {
    /// `None` if no fast method applies, or if its tables would not fit in `capacity`.
    fn choose(
        aggregate: &Aggregate,
        defuzzifier: Defuzzifier,
        capacity: &mut usize,
    ) -> Option<Self> {
        let moves = aggregate.used_sets().any(|(_, set)| !set.variables().is_empty());
        if moves || aggregate.range.iter().any(|end| end.is_infinite()) {
            return None;
        }
        let by_area = defuzzifier.measures_area();
        if !by_area && aggregate.aggregation == SNorm::Maximum {
            return AlphaCuts::new(aggregate, capacity).map(Self::AlphaCuts);
        }
        let has_jumps = aggregate.aggregation.is_discontinuous()
            || aggregate.layers.iter().any(|layer| layer.implication.is_discontinuous());
        let is_centroid = defuzzifier == Defuzzifier::Centroid;
        // Where lines are bent, an outline still gives the centroid, unless the curves then jump.
        let fits_centroid = is_centroid && !aggregate.aggregation.is_discontinuous();
        if aggregate.used_sets().all(|(_, set)| set.is_straight())
            && (fits_centroid || aggregate.keeps_lines_straight())
        {
            let outline = Outline::new(aggregate, capacity)?;
            let closed_form = is_centroid.then(|| ClosedForm::new(aggregate, &outline)).flatten();
            return Some(Self::Outline(outline, closed_form));
        }
        if has_jumps {
            Discontinuous::new(aggregate, defuzzifier, capacity).map(Self::Discontinuous)
        } else if by_area {
            Quadrature::new(aggregate, capacity).map(Self::Quadrature)
        } else {
            PeakSearch::new(aggregate, capacity).map(Self::PeakSearch)
        }
    }
}

impl Integrator {
    /// For type reduction, which also needs the area on each side of any value. An outline that
    /// the norms bend does not give that.
    pub fn for_type_reduction(aggregate: Aggregate, capacity: &mut usize) -> Self {
        Self::new(aggregate, Defuzzifier::Bisector, capacity)
    }

    /// Takes the size of its tables from `capacity`.
    pub fn new(aggregate: Aggregate, defuzzifier: Defuzzifier, capacity: &mut usize) -> Self {
        let method = Method::choose(&aggregate, defuzzifier, capacity).unwrap_or(Method::Adaptive);
        Self { aggregate, defuzzifier, method }
    }

    /// The form that takes many agents at once, if there is one.
    #[inline]
    pub fn closed_form(&self) -> Option<&ClosedForm> {
        match &self.method {
            Method::Outline(_, closed_form) => closed_form.as_ref(),
            _ => None,
        }
    }

    /// The output's value when its layers have these levels, or NaN if it has no shape.
    pub fn value(&self, levels: &[f64], values: Values<'_>, workspace: &mut Workspace) -> f64 {
        let Self { aggregate, defuzzifier, method } = self;
        let fast = match method {
            Method::AlphaCuts(cuts) => {
                Some(cuts.measure(aggregate, *defuzzifier, levels, workspace))
            }
            Method::Outline(outline, _) => {
                outline.trace(levels, workspace);
                Some(measure::measure(*defuzzifier, workspace))
            }
            Method::Discontinuous(table) => {
                table.measure(aggregate, *defuzzifier, levels, workspace)
            }
            Method::Quadrature(rule) => rule.measure(aggregate, *defuzzifier, levels, workspace),
            Method::PeakSearch(search) => {
                search.measure(aggregate, *defuzzifier, levels, workspace)
            }
            Method::Adaptive => None,
        };
        fast.unwrap_or_else(|| {
            adaptive::trace(aggregate, defuzzifier.measures_area(), levels, values, workspace);
            measure::measure(*defuzzifier, workspace)
        })
    }

    /// Leaves pieces with the area and the moment of the shape in the workspace.
    fn trace(&self, levels: &[f64], values: Values<'_>, workspace: &mut Workspace) {
        match &self.method {
            Method::Outline(outline, _) => outline.trace(levels, workspace),
            Method::Discontinuous(table) if table.trace(&self.aggregate, levels, workspace) => {}
            Method::Quadrature(rule) if rule.trace(&self.aggregate, levels, workspace) => {}
            _ => adaptive::trace(&self.aggregate, true, levels, values, workspace),
        }
    }
}

impl Aggregate {
    pub fn new(output: &Output, sets: &[Membership], layers: Vec<Layer>) -> Self {
        let variable = &output.variable;
        let moves = variable.sets.iter().any(|set| matches!(set.shape, Shape::Parametric(..)));
        let range = if moves { variable.range } else { variable.extent() };
        Self {
            sets: sets.into(),
            layers,
            aggregation: output.aggregation_norm(),
            range: range.map(f64::from),
        }
    }

    /// The same with the lower function of each type-2 set.
    pub fn lower(&self) -> Self {
        let sets = self.sets.iter().map(|set| set.lower().unwrap_or_else(|| set.clone())).collect();
        Self { sets, ..self.clone() }
    }

    /// The sets that some layer uses, after their indices.
    fn used_sets(&self) -> impl Iterator<Item = (usize, &Membership)> {
        let used: BTreeSet<usize> = self.layers.iter().map(|layer| layer.set).collect();
        used.into_iter().map(|set| (set, &self.sets[set]))
    }

    fn implies_by(&self, norms: &[TNorm]) -> bool {
        self.layers.iter().any(|layer| norms.contains(&layer.implication))
    }

    fn implies_only_by(&self, norms: &[TNorm]) -> bool {
        self.layers.iter().all(|layer| norms.contains(&layer.implication))
    }

    /// Whether the norms make a shape of straight lines from sets of straight lines.
    fn keeps_lines_straight(&self) -> bool {
        use SNorm::{AlgebraicSum, EinsteinSum, HamacherSum};
        !matches!(self.aggregation, AlgebraicSum | EinsteinSum | HamacherSum)
            && !self.implies_by(&[TNorm::EinsteinProduct, TNorm::HamacherProduct])
    }

    /// One set by itself, unchanged at level 1.
    fn alone(&self, set: usize) -> Self {
        Self {
            sets: vec![self.sets[set].clone()],
            layers: vec![Layer { set: 0, implication: TNorm::AlgebraicProduct }],
            aggregation: SNorm::Maximum,
            range: self.range,
        }
    }

    /// The mean of maximum of one set, or NaN if the set is 0 throughout the range.
    pub fn middle_of_top(&self, set: usize, capacity: &mut usize) -> f64 {
        let integrator = Integrator::new(self.alone(set), Defuzzifier::MeanOfMaximum, capacity);
        integrator.value(&[1.0], NO_VALUES, &mut Workspace::default())
    }

    /// The area and the centroid of each layer's set, if the output is just the mean of those
    /// centroids weighted by area and level. That holds for the centroid of a sum of scaled sets.
    pub fn as_masses(
        &self,
        defuzzifier: Defuzzifier,
        capacity: &mut usize,
    ) -> Option<Vec<(f64, f64)>> {
        let applies = defuzzifier == Defuzzifier::Centroid
            && self.aggregation == SNorm::UnboundedSum
            && self.implies_only_by(&[TNorm::AlgebraicProduct])
            && self.sets.iter().all(|set| set.variables().is_empty());
        if !applies {
            return None;
        }
        let mut workspace = Workspace::default();
        let mut masses = Vec::new();
        for layer in &self.layers {
            Integrator::new(self.alone(layer.set), defuzzifier, capacity).trace(
                &[1.0],
                NO_VALUES,
                &mut workspace,
            );
            let [area, moment] = measure::moments(&workspace.pieces);
            if area == 0.0 && !workspace.spikes.is_empty() {
                // It has height but no area, which only an outline can weigh.
                return None;
            }
            masses.push((area, moment / area));
        }
        Some(masses)
    }
}
