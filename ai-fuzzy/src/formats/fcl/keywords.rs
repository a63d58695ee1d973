//! The Fuzzy Control Language's names for norms, defuzzifiers and shapes.

use crate::formats::{ShapeMapping, maps_to};
use crate::{Defuzzifier, SNorm, TNorm};

/// The t-norms, for `AND` and `ACT`. jFuzzyLogic and fuzzylite extend the standard with different
/// names, so some norms appear twice.
pub(super) const ANDS: &[(&str, TNorm)] = &[
    ("MIN", TNorm::Minimum),
    ("PROD", TNorm::AlgebraicProduct),
    ("BDIF", TNorm::BoundedDifference),
    ("DMIN", TNorm::DrasticProduct),
    ("DPROD", TNorm::DrasticProduct),
    ("EPROD", TNorm::EinsteinProduct),
    ("HAMACHER", TNorm::HamacherProduct),
    ("HPROD", TNorm::HamacherProduct),
    ("NIPMIN", TNorm::NilpotentMinimum),
    ("NMIN", TNorm::NilpotentMinimum),
];
/// The s-norms, for `OR` and `ACCU`. `NSUM` divides the whole sum by its maximum, which does not
/// change any defuzzified value, so it is read as the plain sum.
pub(super) const ORS: &[(&str, SNorm)] = &[
    ("MAX", SNorm::Maximum),
    ("ASUM", SNorm::AlgebraicSum),
    ("PROBOR", SNorm::AlgebraicSum),
    ("BSUM", SNorm::BoundedSum),
    ("NSUM", SNorm::UnboundedSum),
    ("SUM", SNorm::UnboundedSum),
    ("DMAX", SNorm::DrasticSum),
    ("DSUM", SNorm::DrasticSum),
    ("EINSTEIN", SNorm::EinsteinSum),
    ("ESUM", SNorm::EinsteinSum),
    ("HSUM", SNorm::HamacherSum),
    ("NIPMAX", SNorm::NilpotentMaximum),
    ("NMAX", SNorm::NilpotentMaximum),
];
/// The defuzzifiers. `finish_output` adjusts `COGS` and `COGF` once the output's sets are known.
pub(super) const METHODS: &[(&str, Defuzzifier)] = &[
    ("COG", Defuzzifier::Centroid),
    ("COGS", Defuzzifier::AverageOfMaxima),
    ("COGF", Defuzzifier::AverageOfMaxima),
    ("COGSS", Defuzzifier::WeightedSum),
    ("COA", Defuzzifier::Bisector),
    ("LM", Defuzzifier::SmallestOfMaximum),
    ("MM", Defuzzifier::MeanOfMaximum),
    ("RM", Defuzzifier::LargestOfMaximum),
];
/// jFuzzyLogic's membership functions.
pub(super) const SHAPES: &[(&str, ShapeMapping)] = &[
    ("TRIAN", maps_to("Triangle", &[0, 1, 2])),
    ("TRAPE", maps_to("Trapezoid", &[0, 1, 2, 3])),
    ("GAUSS", maps_to("Gaussian", &[0, 1])),
    ("GAUSS2", maps_to("GaussianProduct", &[0, 1, 2, 3])),
    ("GBELL", maps_to("Bell", &[2, 0, 1])),
    ("SIGM", maps_to("Sigmoid", &[1, 0])),
    ("COSINE", maps_to("Cosine", &[1, 0])),
    ("DSIGM", maps_to("SigmoidDifference", &[1, 0, 2, 3])),
];
