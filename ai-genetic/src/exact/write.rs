//! A serializer that writes floats as strings, and passes everything else to another serializer.

use serde::ser::{self, Serialize, Serializer};

use super::SUFFIX;

/// Wraps a serializer, or its state within a sequence, map or struct.
pub(super) struct Writer<S>(pub S);

/// A part of a value, which must go through a [`Writer`] too.
struct Part<'a, T: ?Sized>(&'a T);

impl<T: Serialize + ?Sized> Serialize for Part<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Writer(serializer))
    }
}

/// Whether an `f32` is safe as a bare number. It is read as an `f64` and rounded a second time.
/// With a correctly rounding parser, that is known to change one magnitude, whose shortest digits
/// lie almost midway between two `f32`.
fn survives_as_number(value: f32) -> bool {
    value.is_finite() && value.abs() != 7.038_531e-26
}

macro_rules! forward_plain {
    ($($method:ident($($argument:ident: $kind:ty),*);)+) => {$(
        fn $method(self, $($argument: $kind),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument),*)
        }
    )+};
}

macro_rules! forward_wrapper {
    ($($method:ident($($argument:ident: $kind:ty),*);)+) => {$(
        fn $method<T>(self, $($argument: $kind,)* value: &T) -> Result<S::Ok, S::Error>
        where
            T: Serialize + ?Sized,
        {
            self.0.$method($($argument,)* &Part(value))
        }
    )+};
}

macro_rules! forward_compound {
    ($($method:ident($($argument:ident: $kind:ty),*) -> $state:ident;)+) => {$(
        type $state = Writer<S::$state>;

        fn $method(self, $($argument: $kind),*) -> Result<Self::$state, S::Error> {
            self.0.$method($($argument),*).map(Writer)
        }
    )+};
}

impl<S: Serializer> Serializer for Writer<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        // `Debug` gives the shortest digits that parse back to the same bits.
        self.0.collect_str(&format_args!("{value:?}{SUFFIX}"))
    }

    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        if survives_as_number(value) {
            self.0.serialize_f32(value)
        } else {
            self.serialize_f64(value.into())
        }
    }

    forward_plain! {
        serialize_bool(value: bool);
        serialize_i8(value: i8);
        serialize_i16(value: i16);
        serialize_i32(value: i32);
        serialize_i64(value: i64);
        serialize_i128(value: i128);
        serialize_u8(value: u8);
        serialize_u16(value: u16);
        serialize_u32(value: u32);
        serialize_u64(value: u64);
        serialize_u128(value: u128);
        serialize_char(value: char);
        serialize_str(value: &str);
        serialize_bytes(value: &[u8]);
        serialize_none();
        serialize_unit();
        serialize_unit_struct(name: &'static str);
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str);
    }

    forward_wrapper! {
        serialize_some();
        serialize_newtype_struct(name: &'static str);
        serialize_newtype_variant(name: &'static str, index: u32, variant: &'static str);
    }

    forward_compound! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: &'static str, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
            -> SerializeTupleVariant;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_struct(name: &'static str, len: usize) -> SerializeStruct;
        serialize_struct_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
            -> SerializeStructVariant;
    }
}

macro_rules! forward_parts {
    ($($state:ident { $($method:ident($($key:ident)?)),+ })+) => {$(
        impl<S: ser::$state> ser::$state for Writer<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<T>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), S::Error>
            where
                T: Serialize + ?Sized,
            {
                self.0.$method($($key,)? &Part(value))
            })+

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )+};
}

forward_parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}
