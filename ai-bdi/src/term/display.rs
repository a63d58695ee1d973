//! Terms as Jason prints them.

use std::fmt::{self, Display, Formatter, Write};

use super::{CollectionKind, Node, Op, Repr, StepKind, Term};

/// A term with the names of its variables.
pub(crate) struct Named<'a>(&'a Term, &'a [String]);

/// Whole numbers have no point. The rest follow Java's `Double.toString`.
fn write_number(f: &mut Formatter<'_>, value: f64) -> fmt::Result {
    if value == value as i64 as f64 {
        write!(f, "{}", value as i64)
    } else if value.is_infinite() {
        f.write_str(if value < 0.0 { "-Infinity" } else { "Infinity" })
    } else if value.is_nan() || (1e-3..1e7).contains(&value.abs()) {
        write!(f, "{value}")
    } else {
        let text = format!("{value:E}");
        f.write_str(&if text.contains('.') { text } else { text.replace('E', ".0E") })
    }
}

impl Named<'_> {
    fn part<'t>(&'t self, term: &'t Term) -> Named<'t> {
        Named(term, self.1)
    }

    fn write_all<'t>(
        &self,
        f: &mut Formatter<'_>,
        terms: impl IntoIterator<Item = &'t Term>,
        separator: &str,
    ) -> fmt::Result {
        for (index, term) in terms.into_iter().enumerate() {
            f.write_str(if index > 0 { separator } else { "" })?;
            self.part(term).fmt(f)?;
        }
        Ok(())
    }

    /// The steps of a body without its braces, or a variable that stands for them.
    fn write_steps(&self, f: &mut Formatter<'_>, body: &Term) -> fmt::Result {
        match body.op() {
            Op::Body => self.write_all(f, body.args(), "; "),
            _ => self.part(body).fmt(f),
        }
    }

    fn write_step(&self, f: &mut Formatter<'_>, kind: StepKind, args: &[Term]) -> fmt::Result {
        match kind {
            StepKind::If | StepKind::For | StepKind::While => {
                for (index, branch) in args.chunks(2).enumerate() {
                    let keyword = if index == 0 { kind.name() } else { " elif" };
                    match branch {
                        [test, body] => {
                            write!(f, "{keyword} ({}) {}", self.part(test), self.part(body))?;
                        }
                        _ => write!(f, " else {}", self.part(&branch[0]))?,
                    }
                }
                Ok(())
            }
            StepKind::ForkAll | StepKind::ForkAny => {
                for (index, branch) in args.iter().enumerate() {
                    if index > 0 {
                        write!(f, " {} ", kind.name())?;
                    }
                    f.write_char('(')?;
                    self.write_steps(f, branch)?;
                    f.write_char(')')?;
                }
                Ok(())
            }
            _ => write!(f, "{}{}", kind.name(), self.part(&args[0])),
        }
    }

    fn write_plan(&self, f: &mut Formatter<'_>, parts: &[Term]) -> fmt::Result {
        let [label, event, context, body] = parts else { return Ok(()) };
        f.write_str("{ ")?;
        if label.is_var() || !label.name().is_empty() || !label.annots().is_nil() {
            write!(f, "@{} ", self.part(label))?;
        }
        match event.op() {
            Op::Event(trigger) => write!(f, "{}{}", trigger.sign(), self.part(&event.args()[0]))?,
            _ => self.part(event).fmt(f)?,
        }
        if *context != Term::TRUE {
            write!(f, " : {}", self.part(context))?;
        }
        if body.op() != Op::Body || !body.args().is_empty() {
            f.write_str(" <- ")?;
            self.write_steps(f, body)?;
        }
        f.write_str(" }")
    }

    fn write_contents(
        &self,
        f: &mut Formatter<'_>,
        kind: CollectionKind,
        items: &Term,
    ) -> fmt::Result {
        let is_queue = matches!(kind, CollectionKind::Queue | CollectionKind::PriorityQueue);
        f.write_char(if is_queue { '[' } else { '{' })?;
        for (index, item) in items.items().enumerate() {
            if index > 0 {
                f.write_str(if is_queue { ", " } else { "," })?;
            }
            match kind {
                CollectionKind::Map => self.write_all(f, item.args(), "->")?,
                _ => self.part(item).fmt(f)?,
            }
        }
        f.write_char(if is_queue { ']' } else { '}' })
    }

    fn write_node(&self, f: &mut Formatter<'_>, node: &Node) -> fmt::Result {
        let mut name = node.name.name();
        let arg = |index: usize| self.part(&node.args[index]);
        if node.negated {
            let functor = node.name.functor();
            write!(f, "{}~", &name[..name.len() - functor.len()])?;
            name = functor;
        }
        match node.op {
            Op::Marked | Op::RuleValue => arg(0).fmt(f),
            Op::Scoped => write!(f, "{}::{}", arg(0), arg(1)),
            Op::Not => write!(f, "not ({})", arg(0)),
            Op::Event(trigger) => write!(f, "{{ {}{} }}", trigger.sign(), arg(0)),
            Op::Unary(_) if name == "-" => write!(f, "(-{})", arg(0)),
            Op::Arithmetic(_) if name.len() < 3 => write!(f, "({}{name}{})", arg(0), arg(1)),
            Op::Arithmetic(_) | Op::And | Op::Or | Op::Relation(_) => {
                write!(f, "({} {name} {})", arg(0), arg(1))
            }
            Op::Body if node.args.is_empty() => f.write_str("{ }"),
            Op::Body => {
                f.write_str("{ ")?;
                self.write_all(f, &node.args, "; ")?;
                f.write_str(" }")
            }
            Op::Step(kind) => self.write_step(f, kind, &node.args),
            Op::Plan => self.write_plan(f, &node.args),
            Op::Rule => write!(f, "{{ {} :- {} }}", arg(0), arg(1)),
            Op::Handle => write!(f, "<collection {}>", arg(0)),
            Op::Contents(kind) => self.write_contents(f, kind, &node.args[0]),
            _ if node.args.is_empty() => f.write_str(name),
            _ => {
                write!(f, "{name}(")?;
                self.write_all(f, &node.args, ",")?;
                f.write_char(')')
            }
        }?;
        match &node.annots.0 {
            Repr::Nil => Ok(()),
            Repr::Cons(_) => Named(&node.annots, self.1).fmt(f),
            _ => write!(f, "[|{}]", Named(&node.annots, self.1)),
        }
    }
}

impl Display for Named<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.0.0 {
            Repr::Short(_) | Repr::Long(_) => f.write_str(self.0.name()),
            Repr::Number(bits) => write_number(f, f64::from_bits(*bits)),
            Repr::Text(text) => write!(f, "\"{}\"", text.text),
            Repr::Var(slot) => match self.1.get(*slot as usize) {
                Some(name) => f.write_str(name),
                None => write!(f, "_{slot}"),
            },
            Repr::Node(node) => self.write_node(f, node),
            Repr::Nil | Repr::Cons(_) => {
                f.write_char('[')?;
                self.write_all(f, self.0.items(), ",")?;
                if !self.0.end().is_nil() {
                    write!(f, "|{}", Named(self.0.end(), self.1))?;
                }
                f.write_char(']')
            }
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Named(self, &[]).fmt(f)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Text that takes no more than a number of bytes.
struct Clipped(String, usize);

impl Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for letter in text.chars() {
            if self.0.len() >= self.1 {
                return Err(fmt::Error);
            }
            self.0.push(letter);
        }
        Ok(())
    }
}

impl Term {
    /// The printed form, or its start as an error if it is longer than `bytes`.
    pub(crate) fn printed(&self, names: &[String], bytes: usize) -> Result<String, String> {
        let mut text = Clipped(String::new(), bytes);
        match write!(text, "{}", Named(self, names)) {
            Ok(()) => Ok(text.0),
            Err(_) => Err(text.0),
        }
    }

    /// Enough of the term for a message.
    pub(crate) fn brief(&self) -> String {
        self.brief_with(&[])
    }

    pub(crate) fn brief_with(&self, names: &[String]) -> String {
        self.printed(names, 120).unwrap_or_else(|start| start + "…")
    }
}
