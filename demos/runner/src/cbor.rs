//! A serde deserialiser for the CBOR that `ciborium` writes.
//!
//! `ciborium`'s own deserialiser copies its parsing and error handling into every type that it reads.
//! With the hundreds of types in our saves, that is a quarter of the web download and of the build
//! time. Here the parsing is in a few non-generic methods, and each type adds only a call to them.

use std::fmt::{self, Display};

use ciborium_ll::{Decoder, Header, simple, tag};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Visitor};

/// The deepest nesting of arrays and maps, which is also `ciborium`'s limit.
const MAX_DEPTH: u32 = 256;

/// Why the data cannot be read. It is one pointer wide, which keeps every `Result` small.
#[derive(Debug)]
pub(crate) struct Error(Box<Box<str>>);

type Result<T> = std::result::Result<T, Error>;

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    #[cold]
    #[inline(never)]
    fn custom<T: Display>(message: T) -> Self {
        Self(Box::new(message.to_string().into()))
    }
}

/// Reads one value, which must fill `bytes`.
pub(crate) fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut reader = Reader { rest: bytes, depth: 0, raw_bytes: 0 };
    let value = T::deserialize(&mut reader)?;
    if reader.rest.is_empty() { Ok(value) } else { Err(expected("the end of the data")) }
}

fn expected(what: &str) -> Error {
    Error::custom(format_args!("expected {what}"))
}

#[derive(Clone, Copy)]
struct Reader<'de> {
    rest: &'de [u8],
    depth: u32,
    /// The bytes left in a byte string that is being read as a sequence of numbers.
    raw_bytes: usize,
}

impl<'de> Reader<'de> {
    fn header(&mut self) -> Result<Header> {
        if self.raw_bytes > 0 {
            self.raw_bytes -= 1;
            return Ok(Header::Positive(self.take(1)?[0].into()));
        }
        Decoder::from(&mut self.rest).pull().map_err(|_| expected("a CBOR item"))
    }

    fn peek(mut self) -> Result<Header> {
        self.header()
    }

    /// Consumes the next header if it is `wanted`, and says whether it was.
    #[inline(never)]
    fn accept(&mut self, wanted: Header) -> Result<bool> {
        let mut ahead = *self;
        let found = ahead.header()? == wanted;
        if found {
            *self = ahead;
        }
        Ok(found)
    }

    fn take(&mut self, length: usize) -> Result<&'de [u8]> {
        self.rest.split_off(..length).ok_or_else(|| expected("more data"))
    }

    #[inline(never)]
    fn bytes(&mut self) -> Result<&'de [u8]> {
        let Header::Bytes(Some(length)) = self.header()? else { return Err(expected("bytes")) };
        self.take(length)
    }

    #[inline(never)]
    fn text(&mut self) -> Result<&'de str> {
        let Header::Text(Some(length)) = self.header()? else { return Err(expected("a string")) };
        str::from_utf8(self.take(length)?).map_err(|_| expected("UTF-8"))
    }

    /// The magnitude of an integer too large for a header: up to 16 big-endian bytes.
    fn big_magnitude(&mut self) -> Result<u128> {
        let bytes = self.bytes()?;
        if bytes.len() > 16 {
            return Err(expected("an integer of at most 128 bits"));
        }
        Ok(bytes.iter().fold(0, |value, &byte| value << 8 | u128::from(byte)))
    }

    #[inline(never)]
    fn integer<T: TryFrom<u128> + TryFrom<i128>>(&mut self) -> Result<T> {
        // CBOR stores a negative number n as −1 − n, which is its bitwise complement.
        let negative = |stored: u128| T::try_from(!i128::try_from(stored).ok()?).ok();
        let value = match self.header()? {
            Header::Positive(value) => T::try_from(u128::from(value)).ok(),
            Header::Negative(stored) => negative(stored.into()),
            Header::Tag(tag::BIGPOS) => T::try_from(self.big_magnitude()?).ok(),
            Header::Tag(tag::BIGNEG) => negative(self.big_magnitude()?),
            _ => None,
        };
        value.ok_or_else(|| expected("an integer in range"))
    }

    fn nested<'a>(&'a mut self, remaining: Option<usize>) -> Result<Items<'a, 'de>> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom(format_args!("it nests more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        Ok(Items { reader: self, remaining })
    }

    #[inline(never)]
    fn array<'a>(&'a mut self) -> Result<Items<'a, 'de>> {
        match self.header()? {
            Header::Array(length) => self.nested(length),
            Header::Bytes(Some(length)) => {
                self.raw_bytes = length;
                self.nested(Some(length))
            }
            _ => Err(expected("an array")),
        }
    }

    #[inline(never)]
    fn map<'a>(&'a mut self) -> Result<Items<'a, 'de>> {
        let Header::Map(length) = self.header()? else { return Err(expected("a map")) };
        self.nested(length)
    }

    /// A unit variant is its name. Any other is a map of one entry, from the name to the contents.
    #[inline(never)]
    fn variant<'a>(&'a mut self) -> Result<Items<'a, 'de>> {
        let has_contents = self.accept(Header::Map(Some(1)))?;
        self.nested(Some(has_contents.into()))
    }
}

/// The elements of an array, the entries of a map, or the contents of an enum's variant.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    /// `None` if the length is indefinite, in which case a break ends the items.
    remaining: Option<usize>,
}

impl Items<'_, '_> {
    /// Whether there is another item, which the caller must then read.
    #[inline(never)]
    fn advance(&mut self) -> Result<bool> {
        if self.remaining.is_none() && self.reader.accept(Header::Break)? {
            self.remaining = Some(0);
        }
        let more = self.remaining != Some(0);
        self.remaining = self.remaining.map(|count| count.saturating_sub(1));
        Ok(more)
    }

    #[inline(never)]
    fn finish(&mut self) -> Result<()> {
        self.reader.depth -= 1;
        if self.advance()? { Err(expected("fewer items")) } else { Ok(()) }
    }

    #[inline(never)]
    fn begin_contents(&mut self) -> Result<()> {
        if self.advance()? { Ok(()) } else { Err(expected("the contents of a variant")) }
    }
}

/// Implements each `deserialize_*` method on the left as a call of the method on the right.
macro_rules! forward {
    ($($($method:ident($($argument:ty),*))|+ => $target:ident;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )+)*};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    forward! {
        deserialize_u8() | deserialize_u16() | deserialize_u32() => deserialize_u64;
        deserialize_i8() | deserialize_i16() | deserialize_i32() => deserialize_i64;
        deserialize_f32() => deserialize_f64;
        deserialize_char() | deserialize_string() | deserialize_identifier() => deserialize_str;
        deserialize_byte_buf() => deserialize_bytes;
        deserialize_unit_struct(&'static str) => deserialize_unit;
        deserialize_tuple(usize) | deserialize_tuple_struct(&'static str, usize) => deserialize_seq;
        deserialize_struct(&'static str, &'static [&'static str]) => deserialize_map;
        deserialize_ignored_any() => deserialize_any;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            Header::Positive(_) => self.deserialize_u64(visitor),
            Header::Negative(stored) if i64::try_from(stored).is_ok() => {
                self.deserialize_i64(visitor)
            }
            Header::Negative(_) | Header::Tag(tag::BIGNEG) => self.deserialize_i128(visitor),
            Header::Tag(tag::BIGPOS) => self.deserialize_u128(visitor),
            Header::Float(_) => self.deserialize_f64(visitor),
            Header::Simple(simple::FALSE | simple::TRUE) => self.deserialize_bool(visitor),
            Header::Simple(simple::NULL) => self.deserialize_option(visitor),
            Header::Bytes(_) => self.deserialize_bytes(visitor),
            Header::Text(_) => self.deserialize_str(visitor),
            Header::Array(_) => self.deserialize_seq(visitor),
            Header::Map(_) => self.deserialize_map(visitor),
            Header::Tag(_) | Header::Simple(_) | Header::Break => Err(expected("a value")),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.header()? {
            Header::Simple(simple::FALSE) => visitor.visit_bool(false),
            Header::Simple(simple::TRUE) => visitor.visit_bool(true),
            _ => Err(expected("true or false")),
        }
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(self.integer()?)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i64(self.integer()?)
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u128(self.integer()?)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i128(self.integer()?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Header::Float(value) = self.header()? else { return Err(expected("a float")) };
        visitor.visit_f64(value)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            Header::Array(_) => self.deserialize_seq(visitor),
            _ => visitor.visit_bytes(self.bytes()?),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.accept(Header::Simple(simple::NULL))? {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.accept(Header::Simple(simple::NULL))? {
            visitor.visit_unit()
        } else {
            Err(expected("null"))
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut items = self.array()?;
        let value = visitor.visit_seq(&mut items)?;
        items.finish().map(|()| value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut items = self.map()?;
        let value = visitor.visit_map(&mut items)?;
        items.finish().map(|()| value)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let mut items = self.variant()?;
        let value = visitor.visit_enum(&mut items)?;
        items.finish().map(|()| value)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.advance()? { seed.deserialize(&mut *self.reader).map(Some) } else { Ok(None) }
    }

    fn size_hint(&self) -> Option<usize> {
        self.remaining
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(&mut *self.reader)
    }

    fn size_hint(&self) -> Option<usize> {
        self.remaining
    }
}

impl<'de> de::EnumAccess<'de> for &mut Items<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self)> {
        Ok((seed.deserialize(&mut *self.reader)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Items<'_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        self.begin_contents()?;
        seed.deserialize(&mut *self.reader)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.begin_contents()?;
        de::Deserializer::deserialize_seq(&mut *self.reader, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.begin_contents()?;
        de::Deserializer::deserialize_map(&mut *self.reader, visitor)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use ciborium::Value;
    use serde::{Deserialize, Serialize};

    use super::from_bytes;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        Unit,
        Newtype(Option<char>),
        Tuple(i8, ()),
        Struct { floats: [f64; 4], flag: bool },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Sample {
        shapes: Vec<Shape>,
        unsigned: Vec<u128>,
        signed: Vec<i128>,
        /// Flattening makes the enclosing map's length indefinite.
        #[serde(flatten)]
        names: BTreeMap<String, f32>,
    }

    fn written(value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        ciborium::into_writer(value, &mut bytes).unwrap();
        bytes
    }

    fn sample() -> Sample {
        let floats = [1.5, 0.1_f32.into(), 0.1, f64::INFINITY];
        Sample {
            shapes: vec![
                Shape::Unit,
                Shape::Newtype(None),
                Shape::Newtype(Some('μ')),
                Shape::Tuple(-128, ()),
                Shape::Struct { floats, flag: true },
            ],
            unsigned: vec![0, 23, 24, u64::MAX.into(), 1 << 64, u128::MAX],
            signed: vec![-1, i64::MIN.into(), -(1 << 64), i128::MIN, i128::MAX],
            names: [("a".into(), 0.3), ("b".into(), -2.0)].into(),
        }
    }

    #[test]
    fn every_kind_of_value_reads_as_ciborium_reads_it() {
        let bytes = written(&sample());
        assert_eq!(from_bytes::<Sample>(&bytes).unwrap(), sample());
        let expected: Value = ciborium::from_reader(&bytes[..]).unwrap();
        assert_eq!(from_bytes::<Value>(&bytes).unwrap(), expected);
        let byte_string = written(&(Value::Bytes(vec![0, 200, 255]), 7));
        assert_eq!(from_bytes::<(Vec<u8>, u8)>(&byte_string).unwrap(), (vec![0, 200, 255], 7));
    }

    #[test]
    fn damaged_data_is_refused_or_read_as_ciborium_reads_it() {
        let bytes = written(&sample());
        let mut accepted = 0;
        for index in 0..bytes.len() {
            assert!(from_bytes::<Sample>(&bytes[..index]).is_err());
            for byte in 0..=u8::MAX {
                let mut damaged = bytes.clone();
                damaged[index] = byte;
                if let Ok(ours) = from_bytes::<Sample>(&damaged) {
                    let theirs: Sample = ciborium::from_reader(&damaged[..]).unwrap();
                    // Compared as bytes, since NaN does not equal itself.
                    assert_eq!(written(&ours), written(&theirs));
                    accepted += 1;
                }
            }
        }
        assert!(accepted > 10 * bytes.len());
    }

    #[test]
    fn deep_nesting_and_surplus_items_are_refused() {
        let nested = |depth| [vec![0x81; depth], vec![0]].concat();
        assert!(from_bytes::<Value>(&nested(256)).is_ok());
        assert!(from_bytes::<Value>(&nested(257)).unwrap_err().to_string().contains("256 deep"));
        assert!(from_bytes::<[u8; 2]>(&written(&[1, 2, 3])).is_err());
    }
}
