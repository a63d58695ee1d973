//! Reading and writing an HTN planner as text.

use super::{Method, Planner, Task};
use crate::planning::read::{FILE_FIELDS, Reader, write_name};
use crate::text::{self, Expr, Mistake, Result, Text, write_field, write_record};
use crate::{Blackboard, Error, Leaf, ParseError};

const METHOD_FIELDS: &[&str] = &["name", "when", "unless", "subtasks"];

impl<A: Leaf, G: Leaf, B: Blackboard> Planner<A, G, B> {
    /// Reads `(actions: […], tasks: […])`. Actions and settings are as for GOAP. `file` is only used
    /// in errors. [`htn`](crate::htn) has an example.
    ///
    /// | Record | Fields |
    /// |---|---|
    /// | A task | `name`; `methods`, with the preferred one first |
    /// | A method | `name`, by default its number; `when` and `unless`, lists of conditions and guards; `subtasks` |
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
        let file = text::only(items)?.record(&[&FILE_FIELDS[..], &["tasks"]].concat())?;
        let reader = Reader::<G, B>::new(file)?;
        let mut positions = Vec::new();
        let actions = reader.actions(file, &mut positions)?;
        let action_count = actions.len();
        let records = file.records("tasks", &["name", "methods"])?;
        let mut tasks = Vec::new();
        for record in &records {
            let mut methods = Vec::new();
            for (number, method) in (1..).zip(record.records("methods", METHOD_FIELDS)?) {
                let name = method.get("name").map(Expr::text).transpose()?;
                methods.push(Method {
                    name: name.map_or_else(|| format!("{number}"), Into::into),
                    preconditions: reader.preconditions(method)?,
                    subtasks: method
                        .list("subtasks")?
                        .iter()
                        .map(|expr| Ok(expr.text()?.into()))
                        .collect::<Result<_>>()?,
                });
            }
            tasks.push(Task { name: record.require("name")?.text()?.into(), methods });
            positions.push(record.position("name"));
        }
        Self::compile(reader.compiler, actions, tasks).or_else(|fault| {
            let (Some(item), Some(part)) = (fault.item, fault.part) else {
                return Err(Mistake::new(fault.item.map_or(file.at, |item| positions[item]), fault.error));
            };
            let method = records[item - action_count].records("methods", METHOD_FIELDS)?[part];
            let is_culprit = |subtask: &&Expr<'_>| {
                matches!(&fault.error, Error::UnknownName { name, .. } if subtask.text().is_ok_and(|text| text == name))
            };
            let at = method.list("subtasks")?.iter().find(is_culprit).map_or(method.at, |subtask| subtask.at);
            Err(Mistake::new(at, fault.error))
        })
    }

    fn write(&self) -> String {
        let write_method = |method: &Method<G>| {
            let [when, unless] = self.write_preconditions(&method.preconditions);
            let subtasks =
                write_field("subtasks", method.subtasks.iter().map(|name| write_name(name)));
            let record = write_record([
                Some(format!("name: {}", write_name(&method.name))),
                when,
                unless,
                subtasks,
            ]);
            format!("            {record},\n")
        };
        let tasks = self.tasks.iter().map(|task| {
            let methods = String::from_iter(task.methods.iter().map(write_method));
            format!("(name: {}, methods: [\n{methods}        ])", write_name(&task.name))
        });
        self.write_file("tasks", tasks)
    }
}
