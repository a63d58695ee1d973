//! Reading and writing a GOAP planner as text.

use super::{Goal, Planner};
use crate::planning::read::{FILE_FIELDS, Reader, write_name};
use crate::text::{self, Expr, Mistake, Result, Text, write_field, write_record};
use crate::{Blackboard, Leaf, ParseError};

impl<A: Leaf, G: Leaf, B: Blackboard> Planner<A, G, B> {
    /// Reads `(actions: […], goals: […])`. The fields of [`Settings`](crate::planning::Settings) go
    /// beside them. `file` is only used in errors. [`goap`](crate::goap) has an example.
    ///
    /// | Record | Fields |
    /// |---|---|
    /// | An action | `name`; `do`, its leaf, by default the one of the same name; `cost`; `when` and `unless`, lists of conditions and guards; `effects` |
    /// | A goal | `name`; `priority`; `wants`, a list of conditions; `when` and `unless`, which make it active |
    ///
    /// # Errors
    ///
    /// A [`ParseError`] for a syntax error, a text over 1 MiB, or anything that `new` refuses.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        text::read_file(file, text)
    }
}

text::text_methods!([A: Leaf, G: Leaf, B: Blackboard] Planner<A, G, B>);

impl<A: Leaf, G: Leaf, B: Blackboard> Text for Planner<A, G, B> {
    fn read(_: &str, items: &[Expr<'_>]) -> Result<Self> {
        let file = text::only(items)?.record(&[&FILE_FIELDS[..], &["goals"]].concat())?;
        let reader = Reader::<G, B>::new(file)?;
        let mut positions = Vec::new();
        let actions = reader.actions(file, &mut positions)?;
        let mut goals = Vec::new();
        for record in file.records("goals", &["name", "priority", "wants", "when", "unless"])? {
            goals.push(Goal {
                name: record.require("name")?.text()?.into(),
                priority: record.float("priority", 1.0)?,
                wants: record
                    .list("wants")?
                    .iter()
                    .map(|expr| reader.condition(expr))
                    .collect::<Result<_>>()?,
                active: reader.preconditions(record)?,
            });
            positions.push(record.position("name"));
        }
        Self::compile(reader.compiler, actions, goals).map_err(|fault| {
            Mistake::new(fault.item.map_or(file.at, |item| positions[item]), fault.error)
        })
    }

    fn write(&self) -> String {
        let goals = self.goals.iter().map(|goal| {
            let [when, unless] = self.write_preconditions(&goal.active);
            write_record([
                Some(format!("name: {}, priority: {:?}", write_name(&goal.name), goal.priority)),
                write_field(
                    "wants",
                    goal.wants.iter().map(|condition| self.write_condition(condition)),
                ),
                when,
                unless,
            ])
        });
        self.write_file("goals", goals)
    }
}
