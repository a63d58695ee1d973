//! Comparisons of blackboard keys, such as `Morale < 0.3`.

use std::fmt;

use crate::{Blackboard, Error, Key, Operand, Type};

/// A comparison operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Relation {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

impl Relation {
    /// The relation that is written as `symbol`, such as `">="`.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        [Self::Equal, Self::NotEqual, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast]
            .into_iter()
            .find(|relation| relation.symbol() == symbol)
    }

    /// The operator as a file writes it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }

    /// Whether `left` is in this relation to `right`. With a NaN, only `!=` holds.
    #[inline]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }

    /// Refuses to order values that are not numbers.
    pub(crate) fn check(self, name: &str, ty: Type) -> Result<(), Error> {
        if ty.is_number() || matches!(self, Self::Equal | Self::NotEqual) {
            return Ok(());
        }
        Err(Error::WrongType { item: name.into(), expected: Type::Float })
    }
}

/// A type-checked comparison of a blackboard key with a constant or another key.
///
/// ```
/// use ai_fsm::{Comparison, Relation};
///
/// ai_fsm::blackboard! { struct Soldier { morale: f32, under_fire: bool } }
/// let shaken = Comparison::new("morale", Relation::Less, 0.3)?;
/// assert!(shaken.holds(&Soldier { morale: 0.1, under_fire: true }));
/// assert!(Comparison::<Soldier>::new("under_fire", Relation::Less, 0.3).is_err());
/// # Ok::<(), ai_fsm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison<B> {
    pub(crate) key: Key<B>,
    pub(crate) relation: Relation,
    pub(crate) operand: Operand<B>,
}

impl<B: Blackboard> Comparison<B> {
    /// Compares the key named `key` with `operand`.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if there is no such key. [`Error::WrongType`] if the two sides have
    /// different types, or if `relation` orders values that are not numbers.
    pub fn new(
        key: &str,
        relation: Relation,
        operand: impl Into<Operand<B>>,
    ) -> Result<Self, Error> {
        let key = B::key(key)?;
        relation.check(key.name(), key.ty())?;
        let operand = operand.into();
        let operand = operand.typed(Self::operand_type(key, matches!(operand, Operand::Key(_))))?;
        Ok(Self { key, relation, operand })
    }

    /// Any two numeric keys can be compared, but a constant has the type of the key.
    pub(crate) fn operand_type(key: Key<B>, operand_is_key: bool) -> Type {
        if operand_is_key && key.ty().is_number() { Type::Float } else { key.ty() }
    }

    /// Whether the comparison is true on `blackboard`.
    #[inline]
    pub fn holds(&self, blackboard: &B) -> bool {
        let left = blackboard.get(self.key).number();
        self.relation.holds(left, self.operand.value(blackboard).number())
    }
}

impl<B: Blackboard> fmt::Display for Comparison<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operand = self.operand.write(self.key.ty());
        write!(f, "{} {} {operand}", self.key.name(), self.relation.symbol())
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Blackboard, Comparison, Error, Operand, Relation};

    /// Both sides are saved as text, so that the blackboard's fields can be reordered.
    #[derive(Serialize, Deserialize)]
    struct Saved {
        key: String,
        relation: Relation,
        operand: String,
    }

    impl<B: Blackboard> Serialize for Comparison<B> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let operand = self.operand.write(self.key.ty());
            Saved { key: self.key.name().into(), relation: self.relation, operand }
                .serialize(serializer)
        }
    }

    impl<'de, B: Blackboard> Deserialize<'de> for Comparison<B> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            load(&Saved::deserialize(deserializer)?).map_err(D::Error::custom)
        }
    }

    fn load<B: Blackboard>(saved: &Saved) -> Result<Comparison<B>, Error> {
        let operand = Operand::parse(&saved.operand, B::key(&saved.key)?.ty())?;
        Comparison::new(&saved.key, saved.relation, operand)
    }
}
