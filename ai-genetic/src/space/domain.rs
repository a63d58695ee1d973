//! The values of one gene, and their mapping to the unit interval.

use crate::Space;
use crate::mutation::clamp_to_bounds;

/// A space whose genomes are lists of bounded numbers: [`Reals`](crate::Reals) or
/// [`Mixed`](crate::Mixed). [`Cmaes`](crate::Cmaes) searches these. It cannot be implemented
/// outside this crate.
pub trait Numeric: Space<Genome = Vec<f64>> {
    /// Each gene's values.
    #[doc(hidden)]
    fn domains(&self) -> impl ExactSizeIterator<Item = Domain> + Clone;
}

/// What a gene's number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Real,
    Integer,
    /// The index of an option in an unordered list.
    Choice,
}

/// The values of one gene. A *normalised* value is a position among them, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domain {
    pub(crate) kind: Kind,
    pub(crate) bounds: [f64; 2],
    log: bool,
    /// The ends of the scale, as logarithms if `log` is set.
    ends: [f64; 2],
}

impl Domain {
    #[inline]
    pub(crate) fn new(kind: Kind, bounds: [f64; 2], log: bool) -> Self {
        // Extending an integer's bounds by ½ makes its end values as likely as the others.
        let padding = if kind == Kind::Real { 0.0 } else { 0.5 };
        let ends = [bounds[0] - padding, bounds[1] + padding];
        Self { kind, bounds, log, ends: if log { ends.map(libm::log) } else { ends } }
    }

    /// Whether the gene has more than one value.
    pub(crate) fn is_free(&self) -> bool {
        self.bounds[0] < self.bounds[1]
    }

    /// The value for a normalised position, clamped to the bounds.
    #[inline]
    pub(crate) fn value(&self, normalised: f64) -> f64 {
        let along = self.ends[0] + (self.ends[1] - self.ends[0]) * normalised;
        let value = if self.log { libm::exp(along) } else { along };
        // Adding zero turns a negative zero, which would be printed as `-0`, into a plain one.
        clamp_to_bounds(
            if self.kind == Kind::Real { value } else { libm::round(value) + 0.0 },
            self.bounds,
        )
    }

    /// The normalised position of a value.
    #[inline]
    pub(crate) fn normalise(&self, value: f64) -> f64 {
        let [low, high] = self.ends;
        let along = if self.log { libm::log(value) } else { value };
        if low < high { (along - low) / (high - low) } else { 0.5 }
    }

    pub(crate) fn contains(&self, value: f64) -> bool {
        (self.bounds[0]..=self.bounds[1]).contains(&value)
            && (self.kind == Kind::Real || value == libm::round(value))
    }
}
