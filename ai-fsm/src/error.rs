//! What can be wrong with a definition.

/// A definition that was refused, with the name of the item at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something is declared twice.
    #[error("`{0}` is declared twice")]
    Duplicate(&'static str),
    /// Something is used that this definition does not declare.
    #[error("`{0}` is used, but not declared")]
    Undeclared(&'static str),
    /// A state or a task is its own ancestor.
    #[error("`{0}` is inside itself: its parents form a cycle")]
    Cycle(&'static str),
    /// A number that cannot be used.
    #[error("the {name} of `{item}` is {value}, but must be {rule}")]
    Number {
        /// Whose number it is.
        item: &'static str,
        /// Which of its numbers.
        name: &'static str,
        /// What it was given.
        value: f32,
        /// What it may be.
        rule: &'static str,
    },
    /// More of something than is allowed.
    #[error("`{item}` passes the limit of {limit} {what}")]
    Limit {
        /// Where the limit was passed.
        item: &'static str,
        /// What there is too much of.
        what: &'static str,
        /// How much there may be.
        limit: usize,
    },
    /// A definition, or a part of one, with nothing in it.
    #[error("{item} needs at least one {what}")]
    Empty {
        /// What is empty.
        item: &'static str,
        /// What it lacks.
        what: &'static str,
    },
    /// A slice of weights of the wrong length.
    #[error("the definition has {expected} weights, but {found} were given")]
    WeightCount {
        /// How many the definition has.
        expected: usize,
        /// The slice's length.
        found: usize,
    },
}

impl Error {
    /// Refuses a number unless it is `fine`, which `rule` puts in words.
    pub(crate) fn check(
        fine: bool,
        item: &'static str,
        what: &'static str,
        value: f32,
        rule: &'static str,
    ) -> Result<(), Self> {
        fine.then_some(()).ok_or(Self::Number { item, name: what, value, rule })
    }

    /// Copies `weights` into `slots`, unless their lengths differ.
    pub(crate) fn fill<'a>(
        slots: impl Iterator<Item = &'a mut f32>,
        weights: &[f32],
    ) -> Result<(), Self> {
        let slots: Vec<&mut f32> = slots.collect();
        if slots.len() != weights.len() {
            return Err(Self::WeightCount { expected: slots.len(), found: weights.len() });
        }
        slots.into_iter().zip(weights).for_each(|(slot, &weight)| *slot = weight);
        Ok(())
    }

    /// Refuses a weight that is not from 0 to 1.
    pub(crate) fn check_weight(item: &'static str, value: f32) -> Result<(), Self> {
        Self::check_share(item, "weight", value)
    }

    /// Refuses a number that is not from 0 to 1.
    pub(crate) fn check_share(
        item: &'static str,
        what: &'static str,
        value: f32,
    ) -> Result<(), Self> {
        Self::check((0.0..=1.0).contains(&value), item, what, value, "from 0 to 1")
    }

    /// Refuses a number that is negative or not finite.
    pub(crate) fn check_amount(
        item: &'static str,
        what: &'static str,
        value: f32,
    ) -> Result<(), Self> {
        Self::check((0.0..=f32::MAX).contains(&value), item, what, value, "0 or more, and finite")
    }

    /// Refuses a count that is over its limit.
    pub(crate) fn check_limit(
        item: &'static str,
        what: &'static str,
        count: usize,
        limit: usize,
    ) -> Result<(), Self> {
        (count <= limit).then_some(()).ok_or(Self::Limit { item, what, limit })
    }
}

/// A mistake in a text file. Prints as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct ParseError {
    /// The name that the reader was given.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}
