//! Reading and writing definitions as text.

mod parameters;
mod read;
mod syntax;

pub use self::parameters::Parameter;
pub(crate) use self::parameters::{parameters, with_parameter, with_parameters};
pub(crate) use self::read::{Record, write_reading, write_readings};
pub(crate) use self::syntax::{Expr, Form, MAX_NESTING};
use crate::ParseError;

/// The longest file, in bytes.
const MAX_BYTES: usize = 1 << 20;

/// An error at a byte offset. [`locate`] turns it into a line and a column.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    pub at: usize,
    pub cause: String,
}

impl Mistake {
    pub fn new(at: usize, cause: impl ToString) -> Self {
        Self { at, cause: cause.to_string() }
    }
}

pub(crate) type Result<T, E = Mistake> = std::result::Result<T, E>;

/// A definition that has a text form. Serde and the parameters for optimisers are built on it.
pub(crate) trait Text: Sized {
    /// Builds the definition from the top-level `items` of the file `text`. There is at least one.
    fn read(text: &str, items: &[Expr<'_>]) -> Result<Self>;

    /// The text that [`read`](Self::read) turns back into this definition.
    fn write(&self) -> String;
}

/// The single top-level expression of a file.
pub(crate) fn only<'e, 'a>(items: &'e [Expr<'a>]) -> Result<&'e Expr<'a>> {
    match items {
        [only] => Ok(only),
        [_, extra, ..] => Err(extra.error("expected the end of the file")),
        [] => Err(Mistake::new(0, "the file is empty")),
    }
}

/// Reads a designer's file.
pub(crate) fn read_file<T: Text>(file: &str, text: &str) -> Result<T, ParseError> {
    check_size(file, text)?;
    read(text).map_err(|mistake| locate(file, text, mistake))
}

/// Checks the size and the syntax of one of several files that are then read together.
pub(crate) fn check_file(file: &str, text: &str) -> Result<(), ParseError> {
    check_size(file, text)?;
    syntax::parse(text).map(drop).map_err(|mistake| locate(file, text, mistake))
}

fn check_size(file: &str, text: &str) -> Result<(), ParseError> {
    if text.len() <= MAX_BYTES {
        return Ok(());
    }
    Err(locate(file, text, Mistake::new(0, format!("the file is over {MAX_BYTES} bytes"))))
}

/// Reads text of any length: a written definition can be longer than the file that it came from.
pub(crate) fn read<T: Text>(text: &str) -> Result<T> {
    T::read(text, &syntax::parse(text)?)
}

pub(crate) fn locate(file: &str, text: &str, mistake: Mistake) -> ParseError {
    let before = text.get(..mistake.at).unwrap_or(text).trim_start_matches('\u{feff}');
    ParseError {
        file: file.into(),
        line: before.matches('\n').count() + 1,
        column: before.chars().rev().take_while(|&c| c != '\n').count() + 1,
        cause: mistake.cause,
    }
}

/// Writes items in square brackets.
pub(crate) fn write_list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

/// Writes `label: [items]`, or nothing if there are no items.
pub(crate) fn write_field(
    label: &str,
    items: impl IntoIterator<Item = impl ToString>,
) -> Option<String> {
    let list = write_list(items);
    (list != "[]").then(|| format!("{label}: {list}"))
}

/// Writes the fields that are present in round brackets.
pub(crate) fn write_record(fields: impl IntoIterator<Item = Option<String>>) -> String {
    format!("({})", Vec::from_iter(fields.into_iter().flatten()).join(", "))
}

/// Gives a type that implements [`Text`] its public text methods and its serde implementations.
macro_rules! text_methods {
    ([$($generics:tt)*] $definition:ty) => {
        impl<$($generics)*> $definition {
            /// The text that [`from_ron`](Self::from_ron) reads back as this definition. Serde
            /// saves the definition as this string.
            pub fn to_ron(&self) -> String {
                $crate::text::Text::write(self)
            }

            /// Every finite number in the definition, by name, for an optimiser or an editor.
            /// [`Parameter`](crate::Parameter) describes the names and has an example.
            pub fn parameters(&self) -> Vec<$crate::Parameter> {
                $crate::text::parameters(self)
            }

            /// A copy with new values for all [`parameters`](Self::parameters), in the same order.
            /// Values of integer parameters are rounded.
            ///
            /// # Errors
            ///
            /// [`Error::WeightCount`](crate::Error::WeightCount) if the slice has the wrong length,
            /// and [`Error::Parameter`](crate::Error::Parameter) if a value is out of range.
            pub fn with_parameters(&self, values: &[f32]) -> Result<Self, $crate::Error> {
                $crate::text::with_parameters(self, values)
            }

            /// A copy with a new value for one of its [`parameters`](Self::parameters).
            ///
            /// # Errors
            ///
            /// [`Error::UnknownName`](crate::Error::UnknownName) if there is no such parameter, and
            /// [`Error::Parameter`](crate::Error::Parameter) if the value is out of range.
            pub fn with_parameter(&self, name: &str, value: f32) -> Result<Self, $crate::Error> {
                $crate::text::with_parameter(self, name, value)
            }
        }

        impl<$($generics)*> serde::Serialize for $definition {
            fn serialize<W: serde::Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
                serializer.serialize_str(&self.to_ron())
            }
        }

        impl<'de, $($generics)*> serde::Deserialize<'de> for $definition {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(deserializer)?;
                $crate::text::read(&text)
                    .map_err(|mistake| $crate::text::locate("the saved definition", &text, mistake))
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use text_methods;
