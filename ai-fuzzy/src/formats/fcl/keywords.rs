//! The Fuzzy Control Language's names for norms, defuzzifiers and shapes.

use crate::{Defuzzifier as D, SNorm as S, TNorm as T};

pub(super) const ANDS: &[(&str, T)] = &[
    ("MIN", T::Minimum),
    ("PROD", T::AlgebraicProduct),
    ("BDIF", T::BoundedDifference),
    ("DMIN", T::DrasticProduct),
    ("DPROD", T::DrasticProduct),
    ("EPROD", T::EinsteinProduct),
    ("HAMACHER", T::HamacherProduct),
    ("HPROD", T::HamacherProduct),
    ("NIPMIN", T::NilpotentMinimum),
    ("NMIN", T::NilpotentMinimum),
];
/// NSUM divides the whole shape by its highest point, which moves no defuzzifier.
pub(super) const ORS: &[(&str, S)] = &[
    ("MAX", S::Maximum),
    ("ASUM", S::AlgebraicSum),
    ("PROBOR", S::AlgebraicSum),
    ("BSUM", S::BoundedSum),
    ("NSUM", S::UnboundedSum),
    ("SUM", S::UnboundedSum),
    ("DMAX", S::DrasticSum),
    ("DSUM", S::DrasticSum),
    ("EINSTEIN", S::EinsteinSum),
    ("ESUM", S::EinsteinSum),
    ("HSUM", S::HamacherSum),
    ("NIPMAX", S::NilpotentMaximum),
    ("NMAX", S::NilpotentMaximum),
];
pub(super) const METHODS: &[(&str, D)] = &[
    ("COG", D::Centroid),
    ("COGS", D::AverageOfMaxima),
    ("COGF", D::AverageOfMaxima),
    ("COGSS", D::WeightedSum),
    ("COA", D::Bisector),
    ("LM", D::SmallestOfMaximum),
    ("MM", D::MeanOfMaximum),
    ("RM", D::LargestOfMaximum),
];
/// jFuzzyLogic's shapes: the name in FLL, and the order in which FLL takes the numbers.
pub(super) const SHAPES: &[(&str, (&str, &[usize]))] = &[
    ("TRIAN", ("Triangle", &[0, 1, 2])),
    ("TRAPE", ("Trapezoid", &[0, 1, 2, 3])),
    ("GAUSS", ("Gaussian", &[0, 1])),
    ("GAUSS2", ("GaussianProduct", &[0, 1, 2, 3])),
    ("GBELL", ("Bell", &[2, 0, 1])),
    ("SIGM", ("Sigmoid", &[1, 0])),
    ("COSINE", ("Cosine", &[1, 0])),
    ("DSIGM", ("SigmoidDifference", &[1, 0, 2, 3])),
];
