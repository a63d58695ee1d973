//! Terms as Jason prints them.

use std::fmt::{self, Display, Formatter, Write};

use super::{Function, Node, Op, Repr, Term};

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
    fn write_all<'t>(
        &self,
        f: &mut Formatter<'_>,
        terms: impl Iterator<Item = &'t Term>,
    ) -> fmt::Result {
        for (index, term) in terms.enumerate() {
            f.write_str(if index > 0 { "," } else { "" })?;
            Named(term, self.1).fmt(f)?;
        }
        Ok(())
    }

    fn write_node(&self, f: &mut Formatter<'_>, node: &Node) -> fmt::Result {
        let (name, arg) = (node.name.name(), |index: usize| Named(&node.args[index], self.1));
        f.write_str(if node.negated { "~" } else { "" })?;
        match node.op {
            Op::Marked => arg(0).fmt(f),
            Op::Not => write!(f, "not ({})", arg(0)),
            Op::Event(trigger) => write!(f, "{{ {}{} }}", trigger.sign(), arg(0)),
            Op::Function(Function::Minus) => write!(f, "(-{})", arg(0)),
            Op::Arithmetic(_) if name.len() < 3 => write!(f, "({}{name}{})", arg(0), arg(1)),
            Op::Arithmetic(_) | Op::And | Op::Or | Op::Relation(_) => {
                write!(f, "({} {name} {})", arg(0), arg(1))
            }
            _ if node.args.is_empty() => f.write_str(name),
            _ => {
                write!(f, "{name}(")?;
                self.write_all(f, node.args.iter())?;
                f.write_char(')')
            }
        }?;
        match &node.notes.0 {
            Repr::Nil => Ok(()),
            Repr::Cons(_) => Named(&node.notes, self.1).fmt(f),
            _ => write!(f, "[|{}]", Named(&node.notes, self.1)),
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
                self.write_all(f, self.0.items())?;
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
