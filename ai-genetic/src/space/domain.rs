//! One gene's values, laid out on a scale from 0 to 1.

use crate::Space;
use crate::mutation::confine;

/// A space whose genomes are lists of numbers with bounds: [`Reals`](crate::Reals) or
/// [`Mixed`](crate::Mixed). [`Cmaes`](crate::Cmaes) searches these. It cannot be implemented
/// elsewhere.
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
    /// The position of an option in a list, where no two are nearer than any others.
    Choice,
}

/// One gene's values. A *share* is a position among them, from 0 to 1.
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
        // Half a step beyond each bound gives the end values as wide a cell as the others.
        let reach = if kind == Kind::Real { 0.0 } else { 0.5 };
        let ends = [bounds[0] - reach, bounds[1] + reach];
        Self { kind, bounds, log, ends: if log { ends.map(libm::log) } else { ends } }
    }

    /// Whether the gene has more than one value.
    pub(crate) fn is_free(&self) -> bool {
        self.bounds[0] < self.bounds[1]
    }

    /// The value at a share, or the nearer bound if the share is outside 0 to 1.
    #[inline]
    pub(crate) fn value(&self, share: f64) -> f64 {
        let along = self.ends[0] + (self.ends[1] - self.ends[0]) * share;
        let value = if self.log { libm::exp(along) } else { along };
        // Adding zero turns a negative zero, which would be printed as `-0`, into a plain one.
        confine(if self.kind == Kind::Real { value } else { libm::round(value) + 0.0 }, self.bounds)
    }

    /// The share at which a value lies.
    #[inline]
    pub(crate) fn share(&self, value: f64) -> f64 {
        let [low, high] = self.ends;
        let along = if self.log { libm::log(value) } else { value };
        if low < high { (along - low) / (high - low) } else { 0.5 }
    }

    pub(crate) fn contains(&self, value: f64) -> bool {
        (self.bounds[0]..=self.bounds[1]).contains(&value)
            && (self.kind == Kind::Real || value == libm::round(value))
    }
}
