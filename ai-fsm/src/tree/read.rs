//! A tree as RON text.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Kind, Slot, Tree};
use crate::text::{Form, Source, Word, form};
use crate::{Name, ParseError};

crate::names! {
    enum Keyword {
        Do, Check, Wait, Sequence, Selector, ReactiveSequence, ReactiveSelector, Parallel, Random,
        Invert, Succeed, Fail, Repeat, Retry, UntilSuccess, UntilFailure, Forever, Timeout, Cooldown,
    }
}

struct NodeText<'a> {
    keyword: Keyword,
    /// Its action or guard if it has one, or else its keyword.
    word: Word<'a>,
    seconds: f32,
    count: u16,
    weight: Option<f32>,
    children: Vec<Self>,
}

impl<'de> Deserialize<'de> for NodeText<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        form(deserializer)
    }
}

/// Reads the two things in a keyword's brackets.
struct Pair<X, Y>(PhantomData<(X, Y)>);

impl<'de, X: Deserialize<'de>, Y: Deserialize<'de>> Visitor<'de> for Pair<X, Y> {
    type Value = (X, Y);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, and then what it applies to")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<(X, Y), S::Error> {
        let first = items.next_element()?.ok_or_else(|| S::Error::invalid_length(0, &self))?;
        Ok((first, items.next_element()?.ok_or_else(|| S::Error::invalid_length(1, &self))?))
    }
}

impl<'de> Form<'de> for NodeText<'de> {
    type Keyword = Keyword;

    fn read<V: VariantAccess<'de>>(
        keyword: Keyword,
        word: Word<'de>,
        rest: V,
    ) -> Result<Self, V::Error> {
        use Keyword::*;
        let mut node =
            Self { keyword, word, seconds: 0.0, count: 0, weight: None, children: vec![] };
        let mut only = None;
        match keyword {
            Do | Check => node.word = rest.newtype_variant()?,
            Wait => node.seconds = rest.newtype_variant()?,
            Sequence | Selector | ReactiveSequence | ReactiveSelector => {
                node.children = rest.newtype_variant()?;
            }
            Parallel => (node.count, node.children) = rest.tuple_variant(2, Pair(PhantomData))?,
            Random => {
                let weighted =
                    |(weight, child): (f32, Self)| Self { weight: Some(weight), ..child };
                node.children =
                    rest.newtype_variant::<Vec<_>>()?.into_iter().map(weighted).collect();
            }
            Invert | Succeed | Fail | UntilSuccess | UntilFailure | Forever => {
                only = Some(rest.newtype_variant()?);
            }
            Repeat | Retry => (node.count, only) = rest.tuple_variant(2, Pair(PhantomData))?,
            Timeout | Cooldown => {
                (node.seconds, only) = rest.tuple_variant(2, Pair(PhantomData))?
            }
        }
        node.children.extend(only);
        Ok(node)
    }
}

impl NodeText<'_> {
    fn kind<A: Name, G: Name>(&self, source: Source<'_>) -> Result<Kind<A, G>, ParseError> {
        Ok(match self.keyword {
            Keyword::Do => Kind::Do(source.name(self.word)?),
            Keyword::Check => Kind::Check(source.name(self.word)?),
            Keyword::Wait => Kind::Wait(self.seconds),
            Keyword::Sequence => Kind::Sequence,
            Keyword::Selector => Kind::Selector,
            Keyword::ReactiveSequence => Kind::ReactiveSequence,
            Keyword::ReactiveSelector => Kind::ReactiveSelector,
            Keyword::Parallel => Kind::Parallel(self.count),
            Keyword::Random => Kind::Random,
            Keyword::Invert => Kind::Invert,
            Keyword::Succeed => Kind::Succeed,
            Keyword::Fail => Kind::Fail,
            Keyword::Repeat => Kind::Repeat(self.count),
            Keyword::Retry => Kind::Retry(self.count),
            Keyword::UntilSuccess => Kind::UntilSuccess,
            Keyword::UntilFailure => Kind::UntilFailure,
            Keyword::Forever => Kind::Forever,
            Keyword::Timeout => Kind::Timeout(self.seconds),
            Keyword::Cooldown => Kind::Cooldown(self.seconds),
        })
    }
}

impl<A: Name, G: Name> Tree<A, G> {
    /// Reads one node, written as its [`Kind`] with its children last in the brackets: `Do(Flee)`,
    /// `Sequence([…])`, `Timeout(2, …)`, `Parallel(1, […])` or `Random([(0.3, …), …])`. `file` is
    /// only the name that an error gives. The text may be up to 1 MiB long.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        let source = Source::new(file, text);
        let root: NodeText<'_> = source.parse()?;
        let (mut slots, mut places, mut waiting) = (Vec::new(), Vec::new(), vec![(&root, 0)]);
        while let Some((node, depth)) = waiting.pop() {
            slots.push(Slot::new(node.kind(source)?, node.weight, depth));
            places.push(node.word);
            waiting.extend(node.children.iter().rev().map(|child| (child, depth + 1)));
        }
        Self::compile(slots).map_err(|(error, at)| source.error(places[at], error))
    }
}
