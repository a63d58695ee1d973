//! Reading and writing a playbook as text.

use super::{Otherwise, Playbook, Task};
use crate::text::{self, Expr, Mistake, Record, Result, Text, write_field, write_record};
use crate::{Name, ParseError, Set};

const FIELDS: &[&str] =
    &["name", "steps", "when", "unless", "otherwise", "until", "abort", "repeat", "restart"];

impl<K: Name, G: Name> Playbook<K, G> {
    /// Reads a list of tasks, with the fields of [`Task`]. `file` is only used in errors.
    ///
    /// ```
    /// ai_fsm::names! { enum Job { Harvest, GoTo, Reap } }
    /// let text = "[(name: Harvest, steps: [GoTo, Reap]), (name: GoTo), (name: Reap)]";
    /// let playbook = ai_fsm::tasks::Playbook::<Job>::from_ron("jobs.ron", text)?;
    /// assert_eq!(playbook.tasks()[0].steps, [Job::GoTo, Job::Reap]);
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

text::text_methods!([K: Name, G: Name] Playbook<K, G>);

impl<K: Name, G: Name> Text for Playbook<K, G> {
    fn read(_: &str, items: &[Expr<'_>]) -> Result<Self> {
        let list = text::only(items)?.list()?;
        let records = list.iter().map(|item| item.record(FIELDS)).collect::<Result<Vec<_>>>()?;
        let tasks = records.iter().copied().map(read_task).collect::<Result<_>>()?;
        Self::compile(tasks).or_else(|fault| {
            let at = match (fault.item, fault.part) {
                (Some(task), Some(step)) => records[task].list("steps")?[step].at,
                (Some(task), None) => records[task].position("name"),
                (None, _) => items[0].at,
            };
            Err(Mistake::new(at, fault.error))
        })
    }

    fn write(&self) -> String {
        let tasks = self.tasks.iter().map(|task| format!("    {},\n", write_task(task)));
        format!("[\n{}]\n", String::from_iter(tasks))
    }
}

fn read_task<K: Name, G: Name>(record: Record<'_, '_>) -> Result<Task<K, G>> {
    Ok(Task {
        name: record.require("name")?.name()?,
        steps: record.list("steps")?.iter().map(Expr::name).collect::<Result<_>>()?,
        when: record.set("when")?,
        unless: record.set("unless")?,
        otherwise: record.name("otherwise")?.unwrap_or(Otherwise::Fail),
        until: record.set("until")?,
        abort: record.set("abort")?,
        repeat: record.flag("repeat")?,
        restart: record.flag("restart")?,
    })
}

fn write_task<K: Name, G: Name>(task: &Task<K, G>) -> String {
    let guards = |label: &str, set: Set<G>| write_field(label, set.iter().map(Name::name));
    write_record([
        Some(format!("name: {}", task.name.name())),
        write_field("steps", task.steps.iter().map(|step| step.name())),
        guards("when", task.when),
        guards("unless", task.unless),
        (task.otherwise != Otherwise::Fail)
            .then(|| format!("otherwise: {}", task.otherwise.name())),
        guards("until", task.until),
        guards("abort", task.abort),
        task.repeat.then(|| "repeat: true".into()),
        task.restart.then(|| "restart: true".into()),
    ])
}
