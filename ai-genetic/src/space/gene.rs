//! A named gene of a [`Mixed`](crate::Mixed) space, and its values.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use super::domain::{Domain, Kind};
use crate::Error;
use crate::error::{require, within};

/// The maximum number of options of a categorical gene.
const MAX_OPTIONS: usize = 4096;
/// The largest integer bound. Values up to this survive a round trip through a logarithm in `f64`.
const MAX_INTEGER: i64 = 1_000_000_000_000;

/// One parameter of a [`Mixed`](crate::Mixed) space: its name, type and bounds.
/// [`Mixed::new`](crate::Mixed::new) validates it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gene {
    name: String,
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    values: Values,
    log: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Values {
    Real([f64; 2]),
    Integer([i64; 2]),
    Choice(Vec<String>),
}

/// A gene's value in one genome. It prints as the bare number or option.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// The value of a [`Gene::real`].
    Real(f64),
    /// The value of a [`Gene::integer`].
    Integer(i64),
    /// The value of a [`Gene::choice`].
    Choice(&'a str),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Real(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Choice(option) => option.fmt(f),
        }
    }
}

impl Gene {
    /// A real number, with bounds within ±1e100. Equal bounds hold it fixed.
    pub fn real(name: impl Into<String>, range: RangeInclusive<f64>) -> Self {
        Self { name: name.into(), values: Values::Real(range.into_inner().into()), log: false }
    }

    /// An integer, with inclusive bounds within ±1e12.
    pub fn integer(name: impl Into<String>, range: RangeInclusive<i64>) -> Self {
        Self { name: name.into(), values: Values::Integer(range.into_inner().into()), log: false }
    }

    /// A categorical gene: one of up to 4,096 distinct, unordered options. A genome holds the
    /// option's index.
    #[doc(alias = "categorical")]
    pub fn choice(name: impl Into<String>, options: impl IntoIterator<Item: Into<String>>) -> Self {
        let options = options.into_iter().take(MAX_OPTIONS + 1).map(Into::into).collect();
        Self { name: name.into(), values: Values::Choice(options), log: false }
    }

    /// Searches the gene on a logarithmic scale, so that 0.01 to 0.1 is sampled as much as 10 to
    /// 100. The lower bound must be above 0.
    pub fn log_scale(self) -> Self {
        Self { log: true, ..self }
    }

    /// The gene's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Converts a genome's number for this gene to its value.
    pub(super) fn read(&self, number: f64) -> Option<Value<'_>> {
        Some(match &self.values {
            Values::Real(_) => Value::Real(number),
            Values::Integer(_) => Value::Integer(number as i64),
            Values::Choice(options) => Value::Choice(options.get(number as usize)?),
        })
    }

    pub(super) fn domain(&self) -> Domain {
        let (kind, bounds) = match &self.values {
            Values::Real(bounds) => (Kind::Real, *bounds),
            Values::Integer(bounds) => (Kind::Integer, bounds.map(|bound| bound as f64)),
            Values::Choice(options) => (Kind::Choice, [0.0, options.len() as f64 - 1.0]),
        };
        Domain::new(kind, bounds, self.log)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        require(!self.name.is_empty(), "name of a gene", "must not be empty")?;
        let item = format!("gene `{}`", self.name);
        match &self.values {
            &Values::Real([low, high]) => {
                within(&format!("lower bound of {item}"), low, -1e100..=1e100)?;
                within(&format!("upper bound of {item}"), high, low..=1e100)?;
            }
            &Values::Integer([low, high]) => {
                within(&format!("lower bound of {item}"), low, -MAX_INTEGER..=MAX_INTEGER)?;
                within(&format!("upper bound of {item}"), high, low..=MAX_INTEGER)?;
            }
            Values::Choice(options) => {
                within(&format!("number of options of {item}"), options.len(), 1..=MAX_OPTIONS)?;
                let distinct = BTreeSet::from_iter(options).len() == options.len();
                require(distinct, &item, "has the same option twice")?;
                require(!self.log, &item, "is a choice, which cannot have a log scale")?;
            }
        }
        let positive = self.domain().bounds[0] > 0.0;
        require(!self.log || positive, &item, "has a log scale, so its bounds must be above 0")
    }
}
