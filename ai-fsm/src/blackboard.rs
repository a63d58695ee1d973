//! Typed blackboards: the variables of one agent that definitions can read and write by name.

use std::fmt;
use std::marker::PhantomData;

use crate::name::find;
use crate::{Error, Field, Scalar, Type, Value};

/// The variables of one agent, as a plain struct. Declare one with
/// [`blackboard!`](crate::blackboard). `()` is the blackboard with no keys.
///
/// Trees and state machines compare its fields, and planners use it as their world state. Names and
/// types are checked when a definition is loaded.
pub trait Blackboard: Copy + Default + PartialEq + fmt::Debug + Send + Sync + 'static {
    /// The fields, in order of declaration.
    const FIELDS: &'static [Field];

    /// Reads a field.
    fn get(&self, key: Key<Self>) -> Value;

    /// Writes a field. The value is converted by [`Scalar::from_value`].
    fn set(&mut self, key: Key<Self>, value: Value);

    /// Finds a key by name, ignoring letter case and underscores.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if there is no such field.
    fn key(name: &str) -> Result<Key<Self>, Error> {
        let names = Self::FIELDS.iter().map(|field| field.name);
        find(names.clone(), name).map(Key::new).ok_or_else(|| Error::unknown(name, names))
    }

    /// Every key, in order of declaration, as an inspector would list them.
    fn keys() -> impl Iterator<Item = Key<Self>> {
        (0..Self::FIELDS.len()).map(Key::new)
    }
}

impl Blackboard for () {
    const FIELDS: &'static [Field] = &[];

    fn get(&self, _: Key<Self>) -> Value {
        Value::Bool(false)
    }

    fn set(&mut self, _: Key<Self>, _: Value) {}
}

/// Lends an agent's blackboard to a definition. Implement it for your handler.
///
/// A blackboard lends itself, so it can also be the handler. Every type lends `()`.
#[diagnostic::on_unimplemented(note = "implement `HasBlackboard<{B}>` for the handler")]
pub trait HasBlackboard<B> {
    /// The blackboard of the agent that is being ticked.
    fn blackboard(&mut self) -> &mut B;
}

impl<T> HasBlackboard<()> for T {
    #[inline]
    fn blackboard(&mut self) -> &mut () {
        // A box of a zero-sized value does not allocate, so nothing is leaked.
        Box::leak(Box::new(()))
    }
}

/// Declares a struct that implements [`Blackboard`], and derives `Clone`, `Copy`, `Debug`,
/// `PartialEq` and `Default`.
///
/// A field is a `bool`, an `i32`, an `f32` or a [`names!`](crate::names) enum, with an optional
/// default. To save the struct, put `#[derive(Serialize, Deserialize)]` before it.
///
/// ```
/// use ai_fsm::{Blackboard, Value};
///
/// ai_fsm::names! { enum Stance { Standing, Prone } }
/// ai_fsm::blackboard! {
///     struct Soldier { morale: f32 = 1.0, ammo: i32, under_fire: bool, stance: Stance }
/// }
/// let mut soldier = Soldier::default();
/// soldier.ammo += 30;
/// assert_eq!(soldier.get(Soldier::key("Ammo")?), Value::Int(30));
/// # Ok::<(), ai_fsm::Error>(())
/// ```
#[macro_export]
macro_rules! blackboard {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $ty:ty $(= $default:expr)?),+ $(,)?
    })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $ty),+
        }

        const _: () = {
            // Numbers the fields, which a macro cannot do by itself.
            #[allow(non_camel_case_types)]
            enum __Index { $($field),+ }

            impl $crate::Blackboard for $name {
                const FIELDS: &'static [$crate::Field] =
                    &[$($crate::__field!($field: $ty $(= $default)?)),+];

                #[inline]
                fn get(&self, key: $crate::Key<Self>) -> $crate::Value {
                    $(if key.index() == __Index::$field as usize {
                        return $crate::Scalar::to_value(self.$field);
                    })+
                    $crate::Value::Bool(false)
                }

                #[inline]
                fn set(&mut self, key: $crate::Key<Self>, value: $crate::Value) {
                    $(if key.index() == __Index::$field as usize {
                        self.$field = $crate::Scalar::from_value(value);
                    })+
                }
            }

            impl Default for $name {
                fn default() -> Self {
                    let fields = <Self as $crate::Blackboard>::FIELDS;
                    Self {
                        $($field: $crate::Scalar::from_value(fields[__Index::$field as usize].initial())),+
                    }
                }
            }

            impl $crate::HasBlackboard<$name> for $name {
                #[inline]
                fn blackboard(&mut self) -> &mut Self {
                    self
                }
            }
        };
    )+};
}

/// One field of the blackboard `B`. Get one from [`Blackboard::key`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key<B>(u16, PhantomData<B>);

impl<B: Blackboard> Key<B> {
    fn new(index: usize) -> Self {
        const { assert!(B::FIELDS.len() <= 1 << 16, "a blackboard has at most 65,536 fields") };
        Self(index as u16, PhantomData)
    }

    /// The field's position in [`Blackboard::FIELDS`].
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The field's name.
    pub fn name(self) -> &'static str {
        B::FIELDS[self.index()].name
    }

    /// The field's type.
    pub fn ty(self) -> Type {
        B::FIELDS[self.index()].ty
    }

    /// The field's value on `blackboard`, as a file would write it.
    pub fn value_text(self, blackboard: &B) -> String {
        self.ty().write(blackboard.get(self))
    }

    /// Checks that this key can be used where `expected` is needed.
    pub(crate) fn check(self, expected: Type) -> Result<(), Error> {
        if expected.accepts(self.ty()) {
            return Ok(());
        }
        Err(Error::WrongType { item: self.name().into(), expected })
    }
}

/// A constant or a blackboard key: the right side of a comparison or an assignment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand<B> {
    /// A constant.
    Constant(Value),
    /// The current value of a key.
    Key(Key<B>),
}

impl<B: Blackboard> Operand<B> {
    /// The operand's value for one agent.
    #[inline]
    pub fn value(self, blackboard: &B) -> Value {
        match self {
            Self::Constant(value) => value,
            Self::Key(key) => blackboard.get(key),
        }
    }

    /// Converts a constant to the type `expected`, or checks that a key has that type.
    pub(crate) fn typed(self, expected: Type) -> Result<Self, Error> {
        match self {
            Self::Key(key) => key.check(expected).map(|()| self),
            Self::Constant(value) => expected
                .convert(value)
                .map(Self::Constant)
                .ok_or_else(|| Error::WrongType { item: expected.write(value), expected }),
        }
    }

    /// The operand as a file would write it where the type `ty` is expected.
    pub(crate) fn write(self, ty: Type) -> String {
        match self {
            Self::Constant(value) => ty.write(value),
            Self::Key(key) => key.name().into(),
        }
    }

    /// The inverse of [`write`](Self::write). A name that is both a variant and a key means the
    /// variant, unless it is spelled exactly like the key.
    pub(crate) fn parse(text: &str, ty: Type) -> Result<Self, Error> {
        match (ty.parse(text), B::key(text)) {
            (Some(_), Ok(key)) if key.name() == text && ty.accepts(key.ty()) => Ok(Self::Key(key)),
            (Some(value), _) => Ok(Self::Constant(value)),
            (None, key) => key.map(Self::Key),
        }
    }
}

impl<B, T: Scalar> From<T> for Operand<B> {
    fn from(constant: T) -> Self {
        Self::Constant(constant.to_value())
    }
}

impl<B> From<Key<B>> for Operand<B> {
    fn from(key: Key<B>) -> Self {
        Self::Key(key)
    }
}
