//! Terms: the values of the language, as in logic programming.

mod display;
mod layout;
mod name;
mod namespace;
mod op;
mod order;
mod parts;
#[cfg(feature = "serde")]
mod saved;

pub(crate) use layout::{Args, Extent, MAX_DEPTH, MAX_SIZE, Node, Repr};
use name::Text;
pub(crate) use name::{FALSE, TRUE, mix, word};
pub(crate) use namespace::DEFAULT_NAMESPACE;
pub(crate) use op::{
    Aggregate, Arithmetic, CollectionKind, Op, Relation, StepKind, Trigger, UNARY,
};

use crate::{Error, ParseError};

/// A number, a string, an atom such as `food`, a list, or a structure such as `pos(3,4)`.
///
/// A term never changes, and a clone shares its parts. It prints as Jason prints it, and sorts in
/// Jason's order: numbers, strings, lists, then atoms and structures by name. Lists and arguments
/// compare item by item.
///
/// ```
/// # use ai_bdi::Term;
/// let seen = Term::structure("enemy", [Term::atom("wasp"), 2.5.into()]);
/// assert_eq!(seen.to_string(), "enemy(wasp,2.5)");
/// assert_eq!(seen.args()[1].as_number(), Some(2.5));
/// ```
#[derive(Clone)]
pub struct Term(pub(crate) Repr);

impl Term {
    /// An atom: a name without arguments. An atom of up to eight bytes needs no allocation.
    #[inline]
    pub fn atom(name: &str) -> Self {
        Self(name::pack(name).map_or_else(|| Repr::Long(Text::new(name)), Repr::Short))
    }

    /// A number. All numbers are `f64`, and a whole number prints without a decimal point.
    #[inline]
    pub fn number(value: f64) -> Self {
        // Equal numbers must have equal bits, so every NaN becomes this one, and −0 becomes 0.
        Self(Repr::Number(if value.is_nan() { 0x7ff8 << 48 } else { (value + 0.0).to_bits() }))
    }

    /// A string.
    pub fn string(text: &str) -> Self {
        Self(Repr::Text(Text::new(text)))
    }

    /// `name(args…)`, or an atom if there are no arguments.
    #[inline]
    pub fn structure(name: &str, args: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let mut all = Args::new();
        for arg in args {
            all.push(arg.into());
        }
        Self::node(Self::atom(name), Op::Plain, false, all, Self::NIL)
    }

    /// `[items…]`.
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let items: Args = items.into_iter().map(Into::into).collect();
        Self::list_onto(items.into_iter(), Self::NIL)
    }

    /// `~p`, the strong negation of an atom or a structure. Other terms stay as they are.
    #[must_use]
    pub fn negated(self) -> Self {
        match &self.0 {
            Repr::Short(_) | Repr::Long(_) => {
                Self::node(self, Op::Plain, true, Args::new(), Self::NIL)
            }
            Repr::Node(node) if self.extent().fits() => node.with(true, node.annots.clone()),
            _ => self,
        }
    }

    /// `p[annotation]`, for an atom or a structure. Other terms stay as they are.
    #[must_use]
    pub fn annotated(self, annotation: Self) -> Self {
        if !(self.extent().fits() && annotation.extent().fits()) {
            return if self.extent().fits() { annotation } else { self };
        }
        let annots = self.annotations().cloned().chain([annotation]);
        self.with_annots(Self::set_onto(annots, self.annots().end().clone()))
    }

    /// Parses one term. Arithmetic in it is not evaluated.
    ///
    /// ```
    /// let term = ai_bdi::Term::parse("pos(3,4)[source(scout)]")?;
    /// assert_eq!((term.name(), term.args().len(), term.annotations().count()), ("pos", 2, 1));
    /// # Ok::<(), ai_bdi::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`ParseError`] if the text is not exactly one term.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        crate::parse::term(text, &[])
    }

    /// The name of an atom or a structure, with its namespace if it has one, as in `shop::price`;
    /// otherwise empty.
    #[inline]
    pub fn name(&self) -> &str {
        match &self.0 {
            Repr::Short(word) => name::unpack(word),
            Repr::Long(long) => &long.text,
            Repr::Node(node) => node.name.name(),
            _ => "",
        }
    }

    /// The arguments of a structure; otherwise none.
    #[inline]
    pub fn args(&self) -> &[Self] {
        self.as_node().map_or(&[], |node| &node.args)
    }

    /// The annotations, in order.
    pub fn annotations(&self) -> impl Iterator<Item = &Self> {
        self.annots().items()
    }

    /// Whether the term has strong negation, written `~`.
    pub fn is_negated(&self) -> bool {
        self.as_node().is_some_and(|node| node.negated)
    }

    /// Whether the term is ground, which means that it contains no variable.
    #[inline]
    pub fn is_ground(&self) -> bool {
        !self.extent().open
    }

    /// The value of a number.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        if let Repr::Number(bits) = self.0 { Some(f64::from_bits(bits)) } else { None }
    }

    /// The name of an atom or the text of a string.
    pub fn as_text(&self) -> Option<&str> {
        if self.is_atom() { Some(self.name()) } else { self.as_string() }
    }

    /// The items of a list.
    pub fn as_list(&self) -> Option<Vec<Self>> {
        self.end().is_nil().then(|| self.items().cloned().collect())
    }

    pub(crate) fn refuse(&self, cause: &'static str) -> Error {
        Error::Invalid { item: self.brief(), cause }
    }

    /// Checks a term that the host gives as a belief, a percept or a message.
    #[inline]
    pub(crate) fn check_literal(&self) -> Result<(), Error> {
        if !self.extent().fits() {
            Err(self.refuse("nests more than 250 deep or has more than 1,000,000 parts"))
        } else if self.key().is_none() {
            Err(self.refuse("is not an atom or a structure"))
        } else if self.extent().lazy {
            Err(self.refuse("contains arithmetic that has not been evaluated"))
        } else {
            Ok(())
        }
    }
}

macro_rules! from_numbers {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Term {
            #[inline]
            fn from(value: $kind) -> Self {
                Self::number(value.into())
            }
        }
    )*};
}

from_numbers!(f64, f32, i32, u32);
