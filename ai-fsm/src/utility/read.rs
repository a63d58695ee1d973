//! Reading and writing a utility selector as text.

use super::{Action, Chooser, Factor, Outcome, Settings, check_magnitude};
use crate::text::{
    self, Expr, Mistake, Record, Result, Text, write_list, write_reading, write_readings,
};
use crate::{Name, ParseError};

impl<A: Name, I: Name, G: Name> Chooser<A, I, G> {
    /// Reads `(actions: […])`, with the fields of [`Action`] and [`Outcome`]. A factor is a
    /// [`Reading`](crate::Reading) with a `weight`. The fields of [`Settings`] go beside `actions`.
    /// `file` is only used in errors.
    ///
    /// ```
    /// ai_fsm::names! { enum Act { Eat, Rest } enum Input { Hunger } }
    /// let text = "(hold: 2, actions: [
    ///     (name: Eat, factors: [(input: Hunger, curve: Power(2), weight: 0.9)]),
    ///     (name: Rest, base: 0.2),
    /// ])";
    /// let chooser = ai_fsm::utility::Chooser::<Act, Input>::from_ron("needs.ron", text)?;
    /// assert_eq!(chooser.weights(), [0.0, 0.9, 0.2]);
    /// # Ok::<(), ai_fsm::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`ParseError`] for a syntax error, an unknown name, a text over 1 MiB, or anything that
    /// [`new`](Self::new) refuses.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        text::read_file(file, text)
    }
}

text::text_methods!([A: Name, I: Name, G: Name] Chooser<A, I, G>);

impl<A: Name, I: Name, G: Name> Text for Chooser<A, I, G> {
    fn read(_: &str, items: &[Expr<'_>]) -> Result<Self> {
        let file = text::only(items)?.record(&["pick", "margin", "hold", "actions"])?;
        let defaults = Settings::default();
        let settings = Settings {
            pick: file.name("pick")?.unwrap_or(defaults.pick),
            margin: file.float("margin", defaults.margin)?,
            hold: file.float("hold", defaults.hold)?,
        };
        let records =
            file.records("actions", &["name", "base", "factors", "outcomes", "when", "unless"])?;
        let actions = records.iter().copied().map(read_action).collect::<Result<_>>()?;
        Self::compile(actions, settings).map_err(|fault| match fault.item {
            Some(action) => Mistake::new(records[action].position("name"), fault.error),
            None => file.setting_error(fault.error),
        })
    }

    fn write(&self) -> String {
        let Settings { pick, margin, hold } = self.settings;
        let mut text = format!("(pick: {pick:?}, margin: {margin:?}, hold: {hold:?}, actions: [\n");
        for Action { name, when, unless, base, factors, outcomes } in &self.actions {
            let name = name.name();
            let when = write_list(when.iter().map(Name::name));
            let unless = write_list(unless.iter().map(Name::name));
            let factors = write_factors(factors);
            let outcomes = write_list(outcomes.iter().map(write_outcome));
            text += &format!("    (name: {name}, when: {when}, unless: {unless}, base: {base:?}, ");
            text += &format!("factors: {factors}, outcomes: {outcomes}),\n");
        }
        text + "])\n"
    }
}

fn read_action<A: Name, I: Name, G: Name>(record: Record<'_, '_>) -> Result<Action<A, I, G>> {
    let mut outcomes = Vec::new();
    for outcome in record.records("outcomes", &["chance", "given", "value", "factors"])? {
        outcomes.push(Outcome {
            chance: outcome.float("chance", 1.0)?,
            given: outcome.readings("given")?,
            value: outcome.float("value", 0.0)?,
            factors: read_factors(outcome)?,
        });
    }
    Ok(Action {
        name: record.require("name")?.name()?,
        when: record.set("when")?,
        unless: record.set("unless")?,
        base: record.float("base", 0.0)?,
        factors: read_factors(record)?,
        outcomes,
    })
}

fn read_factors<I: Name>(owner: Record<'_, '_>) -> Result<Vec<Factor<I>>> {
    let mut factors = Vec::new();
    for item in owner.list("factors")? {
        let (reading, record) = item.reading::<I>()?;
        let weight = record.float("weight", 1.0)?;
        check_magnitude(reading.input.name(), "weight", weight)
            .map_err(|error| Mistake::new(record.position("input"), error))?;
        factors.push(Factor { weight, reading });
    }
    Ok(factors)
}

fn write_factors<I: Name>(factors: &[Factor<I>]) -> String {
    let write = |factor: &Factor<I>| {
        format!("({}, weight: {:?})", write_reading(&factor.reading), factor.weight)
    };
    write_list(factors.iter().map(write))
}

fn write_outcome<I: Name>(outcome: &Outcome<I>) -> String {
    let Outcome { chance, given, value, factors } = outcome;
    let given = write_readings(given);
    let factors = write_factors(factors);
    format!("(chance: {chance:?}, given: {given}, value: {value:?}, factors: {factors})")
}
