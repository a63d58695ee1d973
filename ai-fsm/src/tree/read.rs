//! Reading a tree from text.

use super::subtrees::Library;
use super::{Duration, Kind, Label, Score, Slot, Tree};
use crate::leaf::variant_names;
use crate::name::{find, resolve};
use crate::text::{self, Expr, Form, Mistake, Record, Result, Text};
use crate::{Blackboard, Leaf, Name, Operand, ParseError, Type, Value};

crate::names! {
    enum Keyword {
        Do, Check, Wait, Set, Add, ResetCooldown, Subtree,
        Sequence, Selector, ReactiveSequence, ReactiveSelector, ResumingSequence, UtilitySelector,
        Parallel, Random, Score,
        Invert, Succeed, Fail, Repeat, Retry, UntilSuccess, UntilFailure, Forever, Timeout, Cooldown,
    }
}

impl Keyword {
    /// The number of positional items in the node's brackets, its labelled items, and an example of
    /// them for errors.
    fn syntax(self) -> (usize, &'static [&'static str], &'static str) {
        use Keyword::*;
        match self {
            Do => (1, &[], "Action"),
            Check => (1, &[], "condition"),
            Wait => (1, &[], "seconds"),
            Set | Add => (2, &[], "Key, value"),
            ResetCooldown => (1, &[], "\"name\""),
            Subtree => (1, &["body"], "\"name\""),
            Sequence | Selector | ReactiveSequence | ReactiveSelector | ResumingSequence => {
                (1, &[], "[nodes]")
            }
            UtilitySelector => (1, &["margin"], "[Score(Key, node), …]"),
            Parallel => (2, &[], "count, [nodes]"),
            Random => (1, &[], "[(weight, node), …]"),
            Score => (2, &["from", "to", "curve", "weight"], "Key, node"),
            Invert | Succeed | Fail | UntilSuccess | UntilFailure | Forever => (1, &[], "node"),
            Repeat | Retry => (2, &[], "count, node"),
            Timeout => (2, &[], "seconds, node"),
            Cooldown => (2, &["name"], "seconds, node"),
        }
    }
}

impl<A: Leaf, G: Leaf, B: Blackboard> Tree<A, G, B> {
    /// Reads a tree. `file` is only used in errors. The [module's page](super) has an example.
    ///
    /// A node is its [`Kind`], with its children last in the brackets:
    ///
    /// | Nodes | Are written |
    /// |---|---|
    /// | Actions | `Do(Flee)`, `Do(MoveTo(Cover, speed: 4))`, `Do(MoveTo(Cover, speed: RunSpeed))` |
    /// | Conditions | `Check(Armed)`, `Check(Near(range: 5))`, `Check(Morale < 0.3)` |
    /// | Assignments | `Set(Alert, true)`, `Add(Ammo, -1)` |
    /// | Times | `Wait(2)`, `Wait(1..3)`, `Timeout(Patience, …)` |
    /// | Cooldowns | `Cooldown(8, name: "grenade", …)`, `ResetCooldown("grenade")` |
    /// | Composites | `Sequence([…])`, `Parallel(1, […])`, `Random([(0.3, …), …])` |
    /// | Utility | `UtilitySelector(margin: 0.1, [Score(Hunger, to: 100, …), Score(0.2, …)])` |
    /// | Subtrees | `Subtree("search", Cover, speed: 4)` |
    ///
    /// Subtrees are defined beside the root node, and use their parameters with a `$`:
    /// `DefineSubtree("search", parameters: [place, speed: 2], Do(MoveTo($place, $speed)))`.
    ///
    /// # Errors
    ///
    /// A [`ParseError`] for a syntax error, an unknown name, a wrong type, a subtree that contains
    /// itself, a text over 1 MiB, or anything that [`with_blackboard`](Self::with_blackboard) refuses.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        text::read_file(file, text)
    }

    /// Reads a tree from several files, each given as its name and its text. One holds the root
    /// node, and the others hold subtrees that several trees can share.
    ///
    /// ```
    /// ai_fsm::names! { enum Act { Look } }
    /// let shared = ("shared.ron", r#"DefineSubtree("search", Do(Look))"#);
    /// let guard = ("guard.ron", r#"Forever(Subtree("serch"))"#);
    /// let error = ai_fsm::tree::Tree::<Act>::from_ron_files(&[shared, guard]).unwrap_err();
    /// assert!(error.to_string().starts_with("guard.ron:1:17: `serch` is unknown"));
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`from_ron`](Self::from_ron), with the name of the file at fault.
    pub fn from_ron_files(files: &[(&str, &str)]) -> Result<Self, ParseError> {
        for (file, text) in files {
            text::check_file(file, text)?;
        }
        let joined = Vec::from_iter(files.iter().map(|file| file.1)).join("\n");
        text::read(&joined).map_err(|mut mistake| {
            for (file, text) in files {
                if mistake.at <= text.len() {
                    return text::locate(file, text, mistake);
                }
                mistake.at -= text.len() + 1;
            }
            text::locate("", "", mistake)
        })
    }
}

text::text_methods!([A: Leaf, G: Leaf, B: Blackboard] Tree<A, G, B>);

impl<A: Leaf, G: Leaf, B: Blackboard> Text for Tree<A, G, B> {
    fn read(text: &str, items: &[Expr<'_>]) -> Result<Self> {
        let (library, root) = Library::split(items)?;
        let (root, unused) = library.expand(root)?;
        for subtree in &unused {
            Reader::<A, G, B>::read(subtree)?;
        }
        let Reader { slots, positions } = Reader::read(&root)?;
        let mut tree = Self::compile(slots)
            .map_err(|fault| Mistake::new(positions[fault.item.unwrap_or(0)], fault.error))?;
        tree.source = (!library.is_empty()).then(|| text.into());
        Ok(tree)
    }

    fn write(&self) -> String {
        self.source.as_deref().map_or_else(|| super::write::write(&self.slots), Into::into)
    }
}

/// The nodes read so far, in pre-order, and the offset at which to report an error in each.
struct Reader<A, G, B> {
    slots: Vec<Slot<A, G, B>>,
    positions: Vec<usize>,
}

impl<A: Leaf, G: Leaf, B: Blackboard> Reader<A, G, B> {
    fn read(root: &Expr<'_>) -> Result<Self> {
        let mut reader = Self { slots: Vec::new(), positions: Vec::new() };
        reader.node(root, None, 0)?;
        Ok(reader)
    }

    fn node(&mut self, expr: &Expr<'_>, weight: Option<f32>, depth: usize) -> Result<()> {
        use Keyword::*;
        let (head, items) =
            expr.call().map_err(|_| expr.error("expected a node, such as `Do(Action)`"))?;
        let keyword: Keyword = resolve(head).map_err(|error| {
            if find(variant_names::<A>(), head).is_some() {
                expr.error(format!("`{head}` is an action, not a node; put it in `Do(…)`"))
            } else if find(variant_names::<G>(), head).is_some() {
                expr.error(format!("`{head}` is a guard, not a node; put it in `Check(…)`"))
            } else {
                expr.error(error)
            }
        })?;
        let (count, labels, example) = keyword.syntax();
        let record = Record::new(expr.at, items, labels)?;
        let positional = Vec::from_iter(record.positional());
        if positional.len() != count {
            return Err(expr.error(format!("expected `{}({example})`", keyword.name())));
        }
        let first = positional[0];
        let last = positional[count - 1];
        self.slots.push(Slot::new(read_kind(keyword, record, first, last)?, weight, depth));
        self.positions.push(if matches!(keyword, Do | Check) { first.at } else { expr.at });
        match keyword {
            Do | Check | Wait | Set | Add | ResetCooldown => {}
            Subtree => self.node(record.require("body")?, None, depth + 1)?,
            Sequence | Selector | ReactiveSequence | ReactiveSelector | ResumingSequence
            | UtilitySelector | Parallel => {
                for child in last.list()? {
                    self.node(child, None, depth + 1)?;
                }
            }
            Random => {
                for pair in last.list()? {
                    let (weight, child) = match &pair.form {
                        Form::Group(None, items) if items.len() == 2 => {
                            (items[0].float()?, &items[1])
                        }
                        _ => return Err(pair.error("expected `(weight, node)`")),
                    };
                    self.node(child, Some(weight), depth + 1)?;
                }
            }
            _ => self.node(last, None, depth + 1)?,
        }
        Ok(())
    }
}

/// Reads a node without its children. `first` and `last` are its positional items.
fn read_kind<A: Leaf, G: Leaf, B: Blackboard>(
    keyword: Keyword,
    record: Record<'_, '_>,
    first: &Expr<'_>,
    last: &Expr<'_>,
) -> Result<Kind<A, G, B>> {
    let count = || first.integer("from 1 to 65535");
    let assignment = || {
        let key = first.key::<B>()?;
        Ok((key, last.operand(key.ty(), key.ty())?))
    };
    Ok(match keyword {
        Keyword::Do => first.leaf().map(|(action, bindings)| Kind::DoWith(action, bindings))?,
        Keyword::Check => match first.comparison::<G, B>()? {
            Some(comparison) => Kind::Compare(comparison),
            None => first.leaf().map(|(guard, bindings)| Kind::CheckWith(guard, bindings))?,
        },
        Keyword::Set => assignment().map(|(key, value)| Kind::Set(key, value))?,
        Keyword::Add => assignment().map(|(key, value)| Kind::Add(key, value))?,
        Keyword::Wait => Kind::WaitFor(read_duration(first)?),
        Keyword::Timeout => Kind::TimeoutAfter(read_duration(first)?),
        Keyword::Cooldown => Kind::CooldownFor(
            read_duration(first)?,
            record.get("name").map(read_label).transpose()?,
        ),
        Keyword::ResetCooldown => Kind::ResetCooldown(read_label(first)?),
        Keyword::Subtree => Kind::Subtree(read_label(first)?),
        Keyword::Sequence => Kind::Sequence,
        Keyword::Selector => Kind::Selector,
        Keyword::ReactiveSequence => Kind::ReactiveSequence,
        Keyword::ReactiveSelector => Kind::ReactiveSelector,
        Keyword::ResumingSequence => Kind::ResumingSequence,
        Keyword::UtilitySelector => Kind::UtilitySelector(record.float("margin", 0.1)?),
        Keyword::Score => Kind::Score(read_score(record, first)?),
        Keyword::Parallel => Kind::Parallel(count()?),
        Keyword::Random => Kind::Random,
        Keyword::Invert => Kind::Invert,
        Keyword::Succeed => Kind::Succeed,
        Keyword::Fail => Kind::Fail,
        Keyword::Repeat => Kind::Repeat(count()?),
        Keyword::Retry => Kind::Retry(count()?),
        Keyword::UntilSuccess => Kind::UntilSuccess,
        Keyword::UntilFailure => Kind::UntilFailure,
        Keyword::Forever => Kind::Forever,
    })
}

fn read_label(expr: &Expr<'_>) -> Result<Label> {
    Label::new(expr.text()?).map_err(|error| expr.error(error))
}

fn read_duration<B: Blackboard>(expr: &Expr<'_>) -> Result<Duration<B>> {
    if let Form::Operation("..", sides) = &expr.form {
        return Ok(Duration::Between(sides[0].float()?, sides[1].float()?));
    }
    Ok(match expr.operand(Type::Float, Type::Float)? {
        Operand::Key(key) => Duration::Key(key),
        Operand::Constant(seconds) => Duration::Fixed(Value::number(seconds) as f32),
    })
}

fn read_score<B: Blackboard>(record: Record<'_, '_>, input: &Expr<'_>) -> Result<Score<B>> {
    let weight = record.float("weight", 1.0)?;
    let curve_field = ["from", "to", "curve"].into_iter().find_map(|field| record.get(field));
    match (input.float(), curve_field) {
        (Ok(score), None) => Ok(Score::Fixed(weight * score)),
        (Ok(_), Some(field)) => Err(field.error("only a key can have `from`, `to` or `curve`")),
        (Err(_), None) => Ok(Score::Key(input.key()?, weight)),
        (Err(_), Some(_)) => Ok(Score::Reading(record.reading(input.key()?)?, weight)),
    }
}
