//! Defuzzifiers that measure the shape which the rules give to an output.
//!
//! Straight-edged sets are cut and joined exactly, as line segments. Curved sets are tabulated when
//! the engine is built, at points that crowd wherever a set bends, so a narrow one is never missed.

mod knots;
mod measure;
mod outline;
mod sampled;

use self::outline::Outline;
use self::sampled::Sampled;
use crate::{Defuzzifier, Output, SNorm, TNorm};

/// The most numbers that the tables of one engine may hold.
pub(crate) const MAX_TABLE: usize = 1 << 23;

/// A set as one or more rules conclude it. An output's shape is the aggregate of its layers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub set: usize,
    pub implication: TNorm,
}

/// Scratch space, which keeps its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workspace {
    lines: Vec<outline::Active>,
    cuts: Vec<f64>,
    pieces: Vec<measure::Piece>,
    spikes: Vec<[f64; 2]>,
    heights: Vec<f64>,
}

#[derive(Debug)]
pub(crate) enum Integrator {
    Outline(Outline, Defuzzifier),
    /// The centroid of curved sets.
    Sampled(Sampled),
}

impl Integrator {
    /// `None` if its tables would take more than the `room` that is left.
    pub fn new(output: &Output, layers: &[Layer], room: &mut usize) -> Option<Self> {
        let shapes = || layers.iter().map(|layer| &output.variable.sets[layer.set].shape);
        let curved = shapes().any(|shape| !shape.is_straight())
            && shapes().all(|shape| shape.point().is_none());
        if curved && output.defuzzifier == Defuzzifier::Centroid {
            return Sampled::new(output, layers, room).map(Self::Sampled);
        }
        Some(Self::Outline(Outline::new(output, layers, room)?, output.defuzzifier))
    }

    /// The output's value when its layers have these levels, or NaN if it has no shape.
    pub fn value(&self, levels: &[f64], workspace: &mut Workspace) -> f64 {
        match self {
            Self::Outline(outline, defuzzifier) => outline.measure(*defuzzifier, levels, workspace),
            Self::Sampled(sampled) => sampled.centroid(levels, &mut workspace.heights),
        }
    }
}

/// A mass and a value for each layer, if the output is just their mean weighted by level. That holds
/// for the average of maxima, and for the centroid of a sum of scaled sets. The outer `None` is for
/// lack of `room`.
pub(crate) fn as_masses(
    output: &Output,
    layers: &[Layer],
    room: &mut usize,
) -> Option<Option<Vec<(f64, f64)>>> {
    let sets = &output.variable.sets;
    let scaled = |layer: &Layer| {
        layer.implication == TNorm::AlgebraicProduct && sets[layer.set].shape.point().is_none()
    };
    let summed = output.aggregator() == SNorm::UnboundedSum && layers.iter().all(scaled);
    let by_maxima = output.defuzzifier == Defuzzifier::AverageOfMaxima;
    if !(by_maxima || summed && output.defuzzifier == Defuzzifier::Centroid) {
        return Some(None);
    }
    let (mut masses, workspace) = (Vec::new(), &mut Workspace::default());
    for layer in layers {
        if let Some(point) = sets[layer.set].shape.point() {
            masses.push((1.0, point.into()));
            continue;
        }
        let alone = Outline::new(
            output,
            &[Layer { implication: TNorm::AlgebraicProduct, ..*layer }],
            room,
        )?;
        let how = if by_maxima { Defuzzifier::MeanOfMaximum } else { Defuzzifier::Centroid };
        let value = alone.measure(how, &[1.0], workspace);
        let mass = if by_maxima {
            f64::from(!value.is_nan())
        } else {
            measure::moments(&workspace.pieces)[0]
        };
        if mass == 0.0 && !value.is_nan() {
            // It has height but no area, which only an outline can weigh.
            return Some(None);
        }
        masses.push((mass, value));
    }
    Some(Some(masses))
}
