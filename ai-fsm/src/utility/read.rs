//! A chooser as RON text.

use serde::Deserialize;

use super::{Action, Chooser, Factor, Outcome, Settings, check_size};
use crate::reading::read::{ReadingText, list};
use crate::text::{Source, Word, one};
use crate::{Name, ParseError, Reading};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Chooser")]
struct ChooserText<'a> {
    #[serde(borrow)]
    pick: Option<Word<'a>>,
    margin: Option<f32>,
    hold: Option<f32>,
    actions: Vec<ActionText<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Action")]
struct ActionText<'a> {
    #[serde(borrow)]
    name: Word<'a>,
    #[serde(default)]
    base: f32,
    #[serde(default)]
    factors: Vec<ReadingText<'a>>,
    #[serde(default)]
    outcomes: Vec<OutcomeText<'a>>,
    #[serde(default)]
    when: Vec<Word<'a>>,
    #[serde(default)]
    unless: Vec<Word<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Outcome")]
struct OutcomeText<'a> {
    #[serde(default = "one")]
    chance: f32,
    #[serde(default, borrow)]
    given: Vec<ReadingText<'a>>,
    #[serde(default)]
    value: f32,
    #[serde(default)]
    factors: Vec<ReadingText<'a>>,
}

fn factors<I: Name>(
    texts: &[ReadingText<'_>],
    source: Source<'_>,
) -> Result<Vec<Factor<I>>, ParseError> {
    let factor = |text: &ReadingText<'_>| {
        let factor =
            Factor::<I> { weight: text.weight.unwrap_or(1.0), reading: text.resolve(source)? };
        check_size(factor.reading.input.name(), "weight", factor.weight)
            .map_err(|error| source.error(text.input, error))?;
        Ok(factor)
    };
    texts.iter().map(factor).collect()
}

impl<A: Name, I: Name, G: Name> Chooser<A, I, G> {
    /// Reads `(actions: […])`, with the fields of [`Action`] and [`Outcome`]. A factor is a
    /// [`Reading`] with a `weight`. Any field of [`Settings`] may stand beside
    /// `actions`. `file` is only the name that an error gives. The text may be up to 1 MiB long.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        let (source, usual) = (Source::new(file, text), Settings::default());
        let text: ChooserText<'_> = source.parse()?;
        let settings = Settings {
            pick: source.optional(text.pick)?.unwrap_or(usual.pick),
            margin: text.margin.unwrap_or(usual.margin),
            hold: text.hold.unwrap_or(usual.hold),
        };
        let outcome = |text: &OutcomeText<'_>| {
            let (given, factors) =
                (ReadingText::unweighted(&text.given, source)?, factors(&text.factors, source)?);
            Ok(Outcome { chance: text.chance, given, value: text.value, factors })
        };
        let actions = text.actions.iter().map(|text| {
            Ok(Action {
                name: source.name(text.name)?,
                when: source.set(&text.when)?,
                unless: source.set(&text.unless)?,
                base: text.base,
                factors: factors(&text.factors, source)?,
                outcomes: text.outcomes.iter().map(outcome).collect::<Result<_, _>>()?,
            })
        });
        Self::compile(actions.collect::<Result<_, _>>()?, settings).map_err(|(error, at)| {
            source.error(at.map_or(source.setting(&error), |at| text.actions[at].name), error)
        })
    }

    /// The text that [`from_ron`](Self::from_ron) reads back as this chooser.
    pub fn to_ron(&self) -> String {
        let weighed = |factors: &[Factor<I>]| {
            list(factors, |f| format!("({}, weight: {:?})", f.reading.fields(), f.weight))
        };
        let Settings { pick, margin, hold } = self.settings;
        let mut text = format!("(pick: {pick:?}, margin: {margin:?}, hold: {hold:?}, actions: [\n");
        for Action { name, when, unless, base, factors, outcomes } in &self.actions {
            let [when, unless] = [when, unless].map(|set| list(set.iter(), |g| g.name().into()));
            let outcomes = list(outcomes, |Outcome { chance, given, value, factors }| {
                let (given, factors) = (Reading::list(given), weighed(factors));
                format!(
                    "(chance: {chance:?}, given: {given}, value: {value:?}, factors: {factors})"
                )
            });
            let (name, factors) = (name.name(), weighed(factors));
            text += &format!("    (name: {name}, when: {when}, unless: {unless}, base: {base:?}, ");
            text += &format!("factors: {factors}, outcomes: {outcomes}),\n");
        }
        text + "])\n"
    }
}
