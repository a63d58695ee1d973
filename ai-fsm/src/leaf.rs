//! Actions and guards that take arguments, such as `MoveTo(Cover, speed: 4)`.

use std::fmt;

use crate::fingerprint::fnv64;
use crate::name::find;
use crate::{Blackboard, Error, Field, Key, Name, Operand, Value};

/// The most arguments that one action or guard can take.
pub const MAX_ARGUMENTS: usize = 8;

/// The arguments of a leaf, in order of declaration. Entries past the last argument are ignored.
pub type Arguments = [Value; MAX_ARGUMENTS];

const NO_ARGUMENTS: Arguments = [Value::Bool(false); MAX_ARGUMENTS];

/// The name and the arguments of one variant of a [`Leaf`].
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// The variant's name.
    pub name: &'static str,
    /// Its arguments.
    pub fields: &'static [Field],
}

/// An enum of actions or guards, whose variants may take arguments. Declare one with
/// [`leaves!`](crate::leaves). Every [`Name`] is a leaf without arguments.
pub trait Leaf: Copy + PartialEq + fmt::Debug + Send + Sync + 'static {
    /// The number of variants.
    const VARIANTS: usize;

    /// Describes a variant, which must be below [`VARIANTS`](Self::VARIANTS).
    fn signature(variant: usize) -> Signature;

    /// This value's variant. Its arguments are written to `arguments`.
    fn to_arguments(self, arguments: &mut Arguments) -> usize;

    /// Builds a variant, which must be below [`VARIANTS`](Self::VARIANTS).
    fn from_arguments(variant: usize, arguments: &Arguments) -> Self;
}

impl<N: Name> Leaf for N {
    const VARIANTS: usize = N::ALL.len();

    fn signature(variant: usize) -> Signature {
        Signature { name: N::ALL[variant].name(), fields: &[] }
    }

    #[inline]
    fn to_arguments(self, _: &mut Arguments) -> usize {
        self.index()
    }

    #[inline]
    fn from_arguments(variant: usize, _: &Arguments) -> Self {
        N::ALL[variant]
    }
}

/// The action of a planning problem that is only solved, and never executed.
impl Leaf for () {
    const VARIANTS: usize = 1;

    fn signature(_: usize) -> Signature {
        Signature { name: "Nothing", fields: &[] }
    }

    fn to_arguments(self, _: &mut Arguments) -> usize {
        0
    }

    fn from_arguments(_: usize, _: &Arguments) {}
}

/// Declares enums of actions or guards that take arguments. They implement [`Leaf`], and derive
/// `Clone`, `Copy`, `Debug` and `PartialEq`.
///
/// An argument is a `bool`, an `i32`, an `f32` or a [`names!`](crate::names) enum. A file gives
/// arguments in order or by name, and may leave out those that have a default. The handler receives
/// the variant with its fields filled in.
///
/// ```
/// ai_fsm::names! { enum Place { Cover, Home } }
/// ai_fsm::leaves! {
///     enum Act { Reload, MoveTo { place: Place, speed: f32 = 2.0 } }
/// }
/// # #[cfg(feature = "ron")] {
/// use ai_fsm::tree::{Node, Tree};
///
/// let tree: Tree<Act> = Tree::from_ron("tree.ron", "Do(MoveTo(Home))")?;
/// assert_eq!(tree, Tree::new(Node::action(Act::MoveTo { place: Place::Home, speed: 2.0 }))?);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! leaves {
    ($($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident $({
            $($(#[$field_meta:meta])* $field:ident: $ty:ty $(= $default:expr)?),+ $(,)?
        })?),+ $(,)?
    })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant $({ $($(#[$field_meta])* $field: $ty),+ })?),+
        }

        const _: () = {
            // Numbers the variants, which a macro cannot do by itself.
            enum __Index { $($variant),+ }

            const __SIGNATURES: &[$crate::Signature] = &[$($crate::Signature {
                name: stringify!($variant),
                fields: &[$($($crate::__field!($field: $ty $(= $default)?)),+)?],
            }),+];

            $(assert!(
                __SIGNATURES[__Index::$variant as usize].fields.len() <= $crate::MAX_ARGUMENTS,
                "a leaf takes at most 8 arguments",
            );)+

            #[allow(unused_mut, unused_variables, unused_assignments)]
            impl $crate::Leaf for $name {
                const VARIANTS: usize = __SIGNATURES.len();

                fn signature(variant: usize) -> $crate::Signature {
                    __SIGNATURES[variant]
                }

                fn to_arguments(self, arguments: &mut $crate::Arguments) -> usize {
                    let mut next = 0;
                    match self {
                        $(Self::$variant $({ $($field),+ })? => {
                            $($(
                                arguments[next] = $crate::Scalar::to_value($field);
                                next += 1;
                            )+)?
                            __Index::$variant as usize
                        })+
                    }
                }

                fn from_arguments(variant: usize, arguments: &$crate::Arguments) -> Self {
                    let mut next = 0;
                    $(if variant == __Index::$variant as usize {
                        return Self::$variant $({ $($field: {
                            next += 1;
                            $crate::Scalar::from_value(arguments[next - 1])
                        }),+ })?;
                    })+
                    Self::from_arguments(0, arguments)
                }
            }
        };
    )+};
}

/// The signature and the arguments of a leaf.
pub(crate) fn describe<L: Leaf>(leaf: L) -> (Signature, Arguments) {
    let mut arguments = NO_ARGUMENTS;
    let variant = leaf.to_arguments(&mut arguments);
    (L::signature(variant), arguments)
}

/// The names of the variants of `L`.
pub(crate) fn variant_names<L: Leaf>() -> impl Iterator<Item = &'static str> + Clone {
    (0..L::VARIANTS).map(|variant| L::signature(variant).name)
}

/// The arguments of a leaf that come from the blackboard. They are read on every call of the handler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bindings<B>(pub(crate) [Option<Key<B>>; MAX_ARGUMENTS]);

impl<B: Blackboard> Bindings<B> {
    /// No argument comes from the blackboard.
    pub const NONE: Self = Self([None; MAX_ARGUMENTS]);

    /// Binds arguments of `leaf` to keys. Each pair holds the name of an argument and of a key.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if an argument or a key does not exist, and [`Error::WrongType`] if
    /// their types differ.
    pub fn new<L: Leaf>(leaf: L, pairs: &[(&str, &str)]) -> Result<Self, Error> {
        let fields = describe(leaf).0.fields;
        let names = fields.iter().map(|field| field.name);
        let mut bindings = Self::NONE;
        for &(argument, key) in pairs {
            let index = find(names.clone(), argument)
                .ok_or_else(|| Error::unknown(argument, names.clone()))?;
            bindings.0[index] = Some(B::key(key)?);
        }
        bindings.check(leaf).map(|()| bindings)
    }

    /// Checks the types of the bound keys, and that the constant arguments are finite.
    pub(crate) fn check<L: Leaf>(self, leaf: L) -> Result<(), Error> {
        for (field, operand) in self.operands(leaf) {
            operand.typed(field.ty)?;
        }
        Ok(())
    }

    /// Each argument of `leaf`, and where its value comes from.
    fn operands<L: Leaf>(self, leaf: L) -> impl Iterator<Item = (&'static Field, Operand<B>)> {
        let (signature, arguments) = describe(leaf);
        signature.fields.iter().enumerate().map(move |(index, field)| {
            (field, self.0[index].map_or(Operand::Constant(arguments[index]), Operand::Key))
        })
    }

    /// `leaf` with the current values of the bound keys.
    pub(crate) fn apply<L: Leaf>(&self, leaf: L, blackboard: &B) -> L {
        let mut arguments = NO_ARGUMENTS;
        let variant = leaf.to_arguments(&mut arguments);
        for (argument, key) in arguments.iter_mut().zip(self.0) {
            if let Some(key) = key {
                *argument = blackboard.get(key);
            }
        }
        L::from_arguments(variant, &arguments)
    }

    /// Builds a leaf from an operand for each of its arguments.
    pub(crate) fn build<L: Leaf>(
        variant: usize,
        operands: impl IntoIterator<Item = Operand<B>>,
    ) -> (L, Self) {
        let mut arguments = NO_ARGUMENTS;
        let mut bindings = Self::NONE;
        for (index, operand) in operands.into_iter().enumerate() {
            match operand {
                Operand::Constant(value) => arguments[index] = value,
                Operand::Key(key) => bindings.0[index] = Some(key),
            }
        }
        (L::from_arguments(variant, &arguments), bindings)
    }

    /// A hash of the leaf without its numbers: tuning a speed leaves an action the same action.
    pub(crate) fn identity<L: Leaf>(self, leaf: L) -> u64 {
        let mut text = describe(leaf).0.name.to_owned();
        for (field, operand) in self.operands(leaf) {
            if !field.ty.is_number() {
                text += &format!(" {}", operand.write(field.ty));
            }
        }
        fnv64(text.as_bytes())
    }
}

/// A leaf by name, independent of the Rust enum. An agent keeps the calls of its running actions,
/// so that they can be halted after a reload or in a patched game.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Call {
    pub name: String,
    /// Each argument's name, and its constant or key as text.
    arguments: Vec<(String, String)>,
}

impl Call {
    pub fn new<L: Leaf, B: Blackboard>(leaf: L, bindings: Bindings<B>) -> Self {
        let write =
            |(field, operand): (&Field, Operand<B>)| (field.name.into(), operand.write(field.ty));
        Self {
            name: describe(leaf).0.name.into(),
            arguments: bindings.operands(leaf).map(write).collect(),
        }
    }

    /// The call of a leaf whose arguments are all constants.
    pub fn constant<L: Leaf>(leaf: L) -> Self {
        Self::new(leaf, Bindings::<()>::NONE)
    }

    /// The leaf of the same name, if the enum still has one. An argument that is new, or whose type
    /// has changed, takes its default.
    pub fn resolve<L: Leaf, B: Blackboard>(&self, blackboard: &B) -> Option<L> {
        let variant = find(variant_names::<L>(), &self.name)?;
        let operands = L::signature(variant).fields.iter().map(|field| {
            let saved = self.arguments.iter().find(|(name, _)| name == field.name);
            saved
                .and_then(|(_, text)| Operand::parse(text, field.ty).ok()?.typed(field.ty).ok())
                .unwrap_or(Operand::Constant(field.initial()))
        });
        let (leaf, bindings) = Bindings::<B>::build(variant, operands);
        Some(bindings.apply(leaf, blackboard))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.arguments.is_empty() {
            return Ok(());
        }
        let arguments = self.arguments.iter().map(|(name, value)| format!("{name}: {value}"));
        write!(f, "({})", Vec::from_iter(arguments).join(", "))
    }
}
