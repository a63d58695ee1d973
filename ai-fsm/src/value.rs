//! The types and values of blackboard keys and leaf arguments.

use std::fmt;

use crate::Name;
use crate::name::find;

/// The value of a blackboard key or a leaf argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `i32`.
    Int(i32),
    /// An `f32`.
    Float(f32),
    /// A variant of a [`Name`] enum, by its [index](Name::index).
    Variant(u32),
}

impl Value {
    /// The value as a number: `false` is 0, `true` is 1, and a variant is its index.
    #[inline]
    pub fn number(self) -> f64 {
        match self {
            Self::Bool(value) => u8::from(value).into(),
            Self::Int(value) => value.into(),
            Self::Float(value) => value.into(),
            Self::Variant(index) => index.into(),
        }
    }
}

/// The type of a blackboard key or a leaf argument.
#[derive(Clone, Copy)]
pub enum Type {
    /// `bool`.
    Bool,
    /// `i32`.
    Int,
    /// `f32`.
    Float,
    /// A [`Name`] enum. The function gives a variant's name by index, and `None` past the last.
    Enum(fn(usize) -> Option<&'static str>),
}

impl Type {
    /// The names of an enum's variants. Other types have none.
    pub(crate) fn variants(self) -> impl Iterator<Item = &'static str> + Clone {
        (0..).map_while(move |index| if let Self::Enum(name) = self { name(index) } else { None })
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    /// Whether a key of type `source` can be used where this type is expected.
    pub(crate) fn accepts(self, source: Self) -> bool {
        self == source || matches!((self, source), (Self::Float, Self::Int))
    }

    /// Converts a constant to this type, if that keeps its meaning.
    pub(crate) fn convert(self, value: Value) -> Option<Value> {
        match (self, value) {
            (Self::Bool, Value::Bool(_)) | (Self::Int, Value::Int(_)) => Some(value),
            (Self::Float, Value::Int(number)) => Some(Value::Float(number as f32)),
            (Self::Float, Value::Float(number)) if number.is_finite() => Some(value),
            (Self::Enum(name), Value::Variant(index)) => name(index as usize).map(|_| value),
            _ => None,
        }
    }

    /// Writes a value of this type as it appears in a file.
    pub(crate) fn write(self, value: Value) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::Int(value) => value.to_string(),
            Value::Float(value) => format!("{value:?}"),
            Value::Variant(index) => self.variants().nth(index as usize).unwrap_or("?").into(),
        }
    }

    /// The inverse of [`write`](Self::write).
    pub(crate) fn parse(self, text: &str) -> Option<Value> {
        match self {
            Self::Bool => find(["false", "true"], text).map(|index| Value::Bool(index == 1)),
            Self::Int => text.parse().ok().map(Value::Int),
            Self::Float => text.parse().ok().map(Value::Float),
            Self::Enum(_) => find(self.variants(), text).map(|index| Value::Variant(index as u32)),
        }
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && self.variants().eq(other.variants())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("true or false"),
            Self::Int => f.write_str("a whole number"),
            Self::Float => f.write_str("a number"),
            Self::Enum(_) => write!(f, "one of {}", Vec::from_iter(self.variants()).join(", ")),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A Rust type that a blackboard key or a leaf argument can have: `bool`, `i32`, `f32`, or any enum
/// declared with [`names!`](crate::names).
pub trait Scalar: Copy {
    /// The type against which files are checked.
    const TYPE: Type;

    /// Wraps the value.
    fn to_value(self) -> Value;

    /// Unwraps a value. A value of another type is converted through [`Value::number`].
    fn from_value(value: Value) -> Self;
}

impl Scalar for bool {
    const TYPE: Type = Type::Bool;

    #[inline]
    fn to_value(self) -> Value {
        Value::Bool(self)
    }

    #[inline]
    fn from_value(value: Value) -> Self {
        value.number() != 0.0
    }
}

impl Scalar for i32 {
    const TYPE: Type = Type::Int;

    #[inline]
    fn to_value(self) -> Value {
        Value::Int(self)
    }

    #[inline]
    fn from_value(value: Value) -> Self {
        value.number() as Self
    }
}

impl Scalar for f32 {
    const TYPE: Type = Type::Float;

    #[inline]
    fn to_value(self) -> Value {
        Value::Float(self)
    }

    #[inline]
    fn from_value(value: Value) -> Self {
        value.number() as Self
    }
}

impl<N: Name> Scalar for N {
    const TYPE: Type = Type::Enum(|index| N::ALL.get(index).map(|variant| variant.name()));

    #[inline]
    fn to_value(self) -> Value {
        Value::Variant(self.index() as u32)
    }

    #[inline]
    fn from_value(value: Value) -> Self {
        N::ALL[(value.number() as usize).min(N::ALL.len() - 1)]
    }
}

/// The declaration of a blackboard key or a leaf argument.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// The name in Rust. Files may write it in any letter case, with or without underscores.
    pub name: &'static str,
    /// The type.
    pub ty: Type,
    /// Returns the default value, if the declaration has one.
    pub default: Option<fn() -> Value>,
}

impl Field {
    /// The declared default, or else 0, `false` or the first variant.
    pub fn initial(&self) -> Value {
        match (self.default, self.ty) {
            (Some(default), _) => default(),
            (None, Type::Bool) => Value::Bool(false),
            (None, Type::Int) => Value::Int(0),
            (None, Type::Float) => Value::Float(0.0),
            (None, Type::Enum(_)) => Value::Variant(0),
        }
    }
}

/// Builds a [`Field`] for the other macros.
#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    ($name:ident: $ty:ty) => {
        $crate::Field { name: stringify!($name), ty: <$ty as $crate::Scalar>::TYPE, default: None }
    };
    ($name:ident: $ty:ty = $default:expr) => {
        $crate::Field {
            default: Some(|| <$ty as $crate::Scalar>::to_value($default)),
            ..$crate::__field!($name: $ty)
        }
    };
}
