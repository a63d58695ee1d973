//! Named subtrees with parameters. They are expanded like macros, before any name is resolved, so
//! a parameter can stand for a number, a key, an action or a whole node.

use super::{Label, MAX_NODES};
use crate::Error;
use crate::name::find;
use crate::text::{Expr, Form, MAX_NESTING, Record, Result};

/// The most expressions that expansion can produce: far more than the largest tree has, but few
/// enough to refuse subtrees that multiply exponentially within milliseconds.
const MAX_EXPRESSIONS: usize = 64 * MAX_NODES;

struct Subtree<'e, 'a> {
    name: &'a str,
    parameters: Vec<&'a str>,
    defaults: Vec<Option<&'e Expr<'a>>>,
    body: &'e Expr<'a>,
}

/// The parameters of the subtree that is being expanded, with their expanded values.
type Scope<'a> = [(&'a str, Expr<'a>)];

/// The subtrees of a file.
#[derive(Default)]
pub(super) struct Library<'e, 'a> {
    subtrees: Vec<Subtree<'e, 'a>>,
}

fn has_head(expr: &Expr<'_>, keyword: &str) -> bool {
    matches!(expr.form, Form::Group(Some(head), _) if find([keyword], head).is_some())
}

impl<'e, 'a> Library<'e, 'a> {
    /// Separates the `DefineSubtree` items of a file from its root node.
    pub fn split(items: &'e [Expr<'a>]) -> Result<(Self, &'e Expr<'a>)> {
        let mut library = Self::default();
        let mut root = None;
        for item in items {
            if has_head(item, "DefineSubtree") {
                library.define(item)?;
            } else if root.replace(item).is_some() {
                return Err(item
                    .error("a file has one root node; put these in a `Sequence` or a `Selector`"));
            }
        }
        let root =
            root.ok_or_else(|| items[0].error("the file defines subtrees, but has no root node"))?;
        Ok((library, root))
    }

    pub fn is_empty(&self) -> bool {
        self.subtrees.is_empty()
    }

    fn names(&self) -> impl Iterator<Item = &'a str> + Clone + '_ {
        self.subtrees.iter().map(|subtree| subtree.name)
    }

    fn define(&mut self, item: &'e Expr<'a>) -> Result<()> {
        let record = Record::new(item.at, item.call()?.1, &["parameters"])?;
        let [name, body] = Vec::from_iter(record.positional())[..] else {
            return Err(item.error("expected `DefineSubtree(\"name\", parameters: […], node)`"));
        };
        let mut subtree =
            Subtree { name: name.text()?, parameters: Vec::new(), defaults: Vec::new(), body };
        Label::new(subtree.name)
            .and(Error::check_limit("the file", "subtrees", self.subtrees.len() + 1, MAX_NODES))
            .map_err(|error| name.error(error))?;
        if find(self.names(), subtree.name).is_some() {
            return Err(name.error(Error::DuplicateName(subtree.name.into())));
        }
        if let Some(list) = record.get("parameters") {
            let Form::List(parameters) = &list.form else {
                return Err(list.error("expected a list such as `[place, speed: 2]`"));
            };
            Error::check_limit("a subtree", "parameters", parameters.len(), 64)
                .map_err(|error| list.error(error))?;
            for parameter in parameters {
                let name =
                    parameter.label.map_or_else(|| parameter.word(), |(label, _)| Ok(label))?;
                if subtree.parameters.contains(&name) {
                    return Err(parameter.error(Error::DuplicateName(name.into())));
                }
                subtree.parameters.push(name);
                subtree.defaults.push(parameter.label.map(|_| parameter));
            }
        }
        self.subtrees.push(subtree);
        Ok(())
    }

    /// Expands `root`. Each `Subtree("name", …)` becomes `Subtree("name", body: …)`.
    ///
    /// The second result holds the expansions of unused subtrees that need no arguments, so that the
    /// caller can report their errors too.
    pub fn expand(&self, root: &Expr<'a>) -> Result<(Expr<'a>, Vec<Expr<'a>>)> {
        let mut expansion = Expansion {
            library: self,
            active: Vec::new(),
            used: vec![false; self.subtrees.len()],
            produced: 0,
        };
        let root = expansion.expand(root, &[], 0)?;
        let mut unused = Vec::new();
        for (index, subtree) in self.subtrees.iter().enumerate() {
            if !expansion.used[index] && subtree.defaults.iter().all(Option::is_some) {
                unused.push(expansion.instantiate(index, subtree.body, &[], &[], 0)?);
            }
        }
        Ok((root, unused))
    }
}

struct Expansion<'l, 'e, 'a> {
    library: &'l Library<'e, 'a>,
    /// The subtrees that are being expanded, outermost first.
    active: Vec<usize>,
    used: Vec<bool>,
    produced: usize,
}

impl<'a> Expansion<'_, '_, 'a> {
    /// Counts one more expression against the limits.
    fn count(&mut self, expr: &Expr<'a>, depth: usize) -> Result<()> {
        self.produced += 1;
        if self.produced > MAX_EXPRESSIONS {
            return Err(
                expr.error(format!("the expanded tree passes the limit of {MAX_NODES} nodes"))
            );
        }
        if depth > 2 * MAX_NESTING {
            return Err(expr.error("the subtrees nest too deeply"));
        }
        Ok(())
    }

    /// Counts a copy of an expression that is already expanded.
    fn count_copy(&mut self, expr: &Expr<'a>, depth: usize) -> Result<()> {
        self.count(expr, depth)?;
        if let Form::List(items) | Form::Group(_, items) | Form::Operation(_, items) = &expr.form {
            for item in items {
                self.count_copy(item, depth + 1)?;
            }
        }
        Ok(())
    }

    fn expand(&mut self, expr: &Expr<'a>, scope: &Scope<'a>, depth: usize) -> Result<Expr<'a>> {
        self.count(expr, depth)?;
        let mut expand_all = |items: &[Expr<'a>]| -> Result<Vec<Expr<'a>>> {
            items.iter().map(|item| self.expand(item, scope, depth + 1)).collect()
        };
        let form = match &expr.form {
            Form::Parameter(name) => {
                let names = scope.iter().map(|entry| entry.0);
                let Some(index) = find(names.clone(), name) else {
                    let known = Vec::from_iter(names).join(", ");
                    return Err(expr.error(format!(
                        "`${name:.60}` is unknown; the parameters here are: [{known}]"
                    )));
                };
                // The value keeps its own position, so a wrong type is reported at the argument.
                self.count_copy(&scope[index].1, depth)?;
                return Ok(Expr { label: expr.label, ..scope[index].1.clone() });
            }
            Form::Group(head, items) if has_head(expr, "Subtree") => {
                Form::Group(*head, self.expand_call(expr, items, scope, depth)?)
            }
            Form::Group(head, items) => Form::Group(*head, expand_all(items)?),
            Form::List(items) => Form::List(expand_all(items)?),
            Form::Operation(operator, sides) => Form::Operation(operator, expand_all(sides)?),
            token => token.clone(),
        };
        Ok(Expr { at: expr.at, label: expr.label, form })
    }

    /// Returns the name and the labelled body of a `Subtree` node.
    fn expand_call(
        &mut self,
        call: &Expr<'a>,
        items: &[Expr<'a>],
        scope: &Scope<'a>,
        depth: usize,
    ) -> Result<Vec<Expr<'a>>> {
        let Some((name, arguments)) = items.split_first() else {
            return Err(call.error("expected `Subtree(\"name\", arguments…)`"));
        };
        let name = self.expand(name, scope, depth + 1)?;
        let text = name.text()?;
        let body = match (find(self.library.names(), text), arguments) {
            (Some(index), _) => self.instantiate(index, call, arguments, scope, depth)?,
            // A tree that was built in code is written with each subtree's body in place.
            (None, [body @ Expr { label: Some(("body", _)), .. }]) => {
                self.expand(body, scope, depth + 1)?
            }
            (None, _) if self.library.is_empty() => {
                return Err(
                    name.error(format!("`{text:.60}` is unknown; the file has no `DefineSubtree`"))
                );
            }
            (None, _) => return Err(name.error(Error::unknown(text, self.library.names()))),
        };
        Ok(vec![name, Expr { label: Some(("body", body.at)), ..body }])
    }

    fn instantiate(
        &mut self,
        index: usize,
        call: &Expr<'a>,
        arguments: &[Expr<'a>],
        scope: &Scope<'a>,
        depth: usize,
    ) -> Result<Expr<'a>> {
        let subtree = &self.library.subtrees[index];
        if self.active.contains(&index) {
            return Err(call.error(format!("the subtree `{}` contains itself", subtree.name)));
        }
        self.used[index] = true;
        let given = call.arguments(subtree.name, arguments, &subtree.parameters)?;
        let mut inner_scope = Vec::new();
        for (position, &parameter) in subtree.parameters.iter().enumerate() {
            let value = match (given[position], subtree.defaults[position]) {
                (Some(given), _) => self.expand(given, scope, depth + 1)?,
                (None, Some(default)) => self.expand(default, &[], depth + 1)?,
                (None, None) => {
                    return Err(
                        call.error(format!("`{}` needs the argument `{parameter}`", subtree.name))
                    );
                }
            };
            inner_scope.push((parameter, value));
        }
        self.active.push(index);
        let body = self.expand(subtree.body, &inner_scope, depth + 1)?;
        self.active.pop();
        Ok(body)
    }
}
