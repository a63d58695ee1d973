//! A term is saved flat, each part after its own parts, as formats limit how deeply data nests.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Op, Repr, Term};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Part<S> {
    Atom(S),
    Text(S),
    Whole(i32),
    /// Any other number, as text formats have no infinity and may round.
    Bits(u64),
    Var(u32),
    /// A list of so many items.
    List(u32),
    /// So many items and then a tail.
    Open(u32),
    /// A name with so many arguments.
    Of(S, u32),
    /// The same, for an operator, a function or an internal action.
    Op(S, u32),
    /// A `~` before the last term.
    Not,
    /// The last term annotates the one before it.
    Notes,
}

fn flatten<'a>(term: &'a Term, parts: &mut Vec<Part<&'a str>>) {
    match &term.0 {
        Repr::Short(_) | Repr::Long(_) => parts.push(Part::Atom(term.name())),
        Repr::Text(text) => parts.push(Part::Text(&text.text)),
        Repr::Number(bits) => {
            let whole = f64::from_bits(*bits) as i32;
            parts.push(if Term::from(whole) == *term {
                Part::Whole(whole)
            } else {
                Part::Bits(*bits)
            });
        }
        Repr::Var(slot) => parts.push(Part::Var(*slot as u32)),
        Repr::Nil | Repr::Cons(_) => {
            let length = term.items().map(|item| flatten(item, parts)).fold(0, |n, ()| n + 1);
            if term.end().is_nil() {
                parts.push(Part::List(length));
            } else {
                flatten(term.end(), parts);
                parts.push(Part::Open(length));
            }
        }
        Repr::Node(node) => {
            for arg in &node.args {
                flatten(arg, parts);
            }
            let part = if node.op == Op::Plain { Part::Of } else { Part::Op };
            parts.push(part(node.name.name(), node.args.len() as u32));
            parts.extend(node.negated.then_some(Part::Not));
            if !node.annots.is_nil() {
                flatten(&node.annots, parts);
                parts.push(Part::Notes);
            }
        }
    }
}

fn build(parts: Vec<Part<String>>) -> Option<Term> {
    let mut stack: Vec<Term> = Vec::new();
    let last = |stack: &mut Vec<Term>, count: u32| {
        Some(stack.split_off(stack.len().checked_sub(count as usize)?).into_iter())
    };
    for part in parts {
        let term = match part {
            Part::Atom(name) => Term::atom(&name),
            Part::Text(text) => Term::string(&text),
            Part::Whole(value) => value.into(),
            Part::Bits(bits) => f64::from_bits(bits).into(),
            Part::Var(slot) => (slot < super::MAX_SIZE).then(|| Term::var(slot))?,
            Part::List(length) => Term::list(last(&mut stack, length)?),
            Part::Open(length) => {
                let tail = stack.pop()?;
                Term::list_onto(last(&mut stack, length)?, tail)
            }
            Part::Of(name, arity) => Term::structure(&name, last(&mut stack, arity)?),
            Part::Op(name, arity) => {
                let op = crate::stdlib::op(&name, arity as usize).unwrap_or(Op::Host);
                let args = last(&mut stack, arity)?.collect();
                Term::node(Term::atom(&name), op, false, args, Term::NIL)
            }
            Part::Not => stack.pop()?.negated(),
            Part::Notes => {
                let annots = stack.pop()?;
                stack.pop()?.with_annots(annots)
            }
        };
        stack.push(term.extent().fits().then_some(term)?);
    }
    stack.pop().filter(|_| stack.is_empty())
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.extent().fits() {
            return Err(serde::ser::Error::custom("a term is too large to save"));
        }
        let mut parts = Vec::new();
        flatten(self, &mut parts);
        parts.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        build(Vec::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("a term is damaged"))
    }
}
