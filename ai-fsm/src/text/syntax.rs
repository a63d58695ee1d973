//! The parser that turns a file into expressions.
//!
//! The syntax is [RON](https://github.com/ron-rs/ron) with four additions that a RON parser cannot
//! read: operators (`Morale < 0.3`, `wood += 1`), ranges (`1..3`), positional and named arguments
//! in one pair of brackets, and `$parameter`. Every expression remembers its position, so that
//! errors of meaning can be reported at their line.

use std::cell::Cell;
use std::rc::Rc;

use super::{Mistake, Result};

/// The deepest that brackets can nest. A tree of the greatest depth needs about 100.
pub const MAX_NESTING: usize = 128;

/// Longer operators come first, so that `<=` is not read as `<`.
const OPERATORS: [&str; 10] = ["==", "!=", "<=", ">=", "+=", "-=", "..", "<", ">", "="];
/// The type suffixes that RON allows on a number.
const SUFFIXES: [&str; 12] =
    ["f32", "f64", "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];

const NEGATION_ADVICE: &str =
    "there is no `not`: put the condition under `unless`, or in a tree use `Invert(Check(…))`";

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr<'a> {
    /// The byte offset of its start.
    pub at: usize,
    /// The `label:` before it, with that label's offset.
    pub label: Option<(&'a str, usize)>,
    pub form: Form<'a>,
}

#[derive(Clone, Debug)]
pub enum Form<'a> {
    /// `Patrol`
    Name(&'a str),
    /// `"search"`
    Quoted(&'a str),
    /// `$speed`
    Parameter(&'a str),
    Number(Number<'a>),
    /// `[a, b]`
    List(Vec<Expr<'a>>),
    /// `(a, b)`, or `Head(a, b)`
    Group(Option<&'a str>, Vec<Expr<'a>>),
    /// `a < b`: the operator and its two operands.
    Operation(&'a str, Vec<Expr<'a>>),
}

#[derive(Clone, Debug)]
pub struct Number<'a> {
    pub text: &'a str,
    /// Set when a reader takes it as an integer, which tells an optimiser to round it. The copies
    /// that expanding a subtree makes share the flag.
    pub is_integer: Rc<Cell<bool>>,
}

impl Number<'_> {
    /// Parses the literal. It is parsed straight to `T`, so that an `f32` is rounded only once.
    pub fn parse<T: std::str::FromStr>(&self) -> Option<T> {
        let text = self.text.replace('_', "");
        let digits = text.trim_start_matches(['+', '-']);
        let sign = &text[..text.len() - digits.len()];
        for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
            if let Some(digits) = digits.strip_prefix(prefix) {
                return format!("{sign}{}", u64::from_str_radix(digits, radix).ok()?).parse().ok();
            }
        }
        let bare = SUFFIXES.iter().find_map(|suffix| text.strip_suffix(suffix));
        bare.unwrap_or(&text).parse().ok()
    }
}

/// Parses a whole file: one or more expressions, with optional commas between them.
pub fn parse(text: &str) -> Result<Vec<Expr<'_>>> {
    let mut parser = Parser { text, at: 0 };
    let mut items = Vec::new();
    parser.skip_space()?;
    while !parser.rest().is_empty() {
        items.push(parser.expression(0)?);
        parser.eat(",")?;
    }
    if items.is_empty() {
        return Err(Mistake::new(0, "the file is empty"));
    }
    Ok(items)
}

/// A recursive-descent parser. After each token it skips space and comments.
struct Parser<'a> {
    text: &'a str,
    at: usize,
}

/// Letters outside ASCII include the combining marks that Rust allows in identifiers.
fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || ('\u{300}'..='\u{1dff}').contains(&c)
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !accept(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Consumes `token` if it comes next.
    fn eat(&mut self, token: &str) -> Result<bool> {
        let found = self.rest().starts_with(token);
        if found {
            self.at += token.len();
            self.skip_space()?;
        }
        Ok(found)
    }

    fn skip_space(&mut self) -> Result<()> {
        loop {
            // Byte-order marks and direction marks are invisible in an editor.
            self.take_while(|c| c.is_whitespace() || "\u{feff}\u{200e}\u{200f}".contains(c));
            let start = self.at;
            if self.rest().starts_with("//") {
                // Only a line feed ends a comment, so this one would swallow the lines after it.
                if self.take_while(|c| c != '\n').trim_end().contains('\r') {
                    let cause = "this comment ends in a bare carriage return; save with LF or CRLF line ends";
                    return Err(Mistake::new(start, cause));
                }
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment()?;
            } else if self.rest().starts_with('#') && self.rest()[1..].trim_start().starts_with('!')
            {
                // RON's `#![enable(…)]` switches on nothing that is not on already.
                let length = self.rest().find(']');
                self.at +=
                    1 + length.ok_or(Mistake::new(start, "this attribute is never closed"))?;
            } else {
                return Ok(());
            }
        }
    }

    fn skip_block_comment(&mut self) -> Result<()> {
        let bytes = self.text.as_bytes();
        let mut depth = 0;
        let mut next = self.at;
        while let Some(pair) = bytes.get(next..next + 2) {
            match pair {
                b"/*" => depth += 1,
                b"*/" => depth -= 1,
                _ => {
                    next += 1;
                    continue;
                }
            }
            next += 2;
            if depth == 0 {
                self.at = next;
                return Ok(());
            }
        }
        Err(Mistake::new(self.at, "this comment is never closed"))
    }

    /// A term, or two terms with an operator between them.
    fn expression(&mut self, depth: usize) -> Result<Expr<'a>> {
        let left = self.term(depth)?;
        for operator in OPERATORS {
            if self.eat(operator)? {
                let at = left.at;
                let form = Form::Operation(operator, vec![left, self.term(depth)?]);
                return Ok(Expr { at, label: None, form });
            }
        }
        Ok(left)
    }

    fn term(&mut self, depth: usize) -> Result<Expr<'a>> {
        let at = self.at;
        if depth > MAX_NESTING {
            return Err(Mistake::new(at, "the brackets nest too deeply"));
        }
        let form = if self.eat("[")? {
            Form::List(self.items(at, "]", depth)?)
        } else if self.eat("(")? {
            Form::Group(None, self.items(at, ")", depth)?)
        } else {
            let form = self.token()?;
            self.skip_space()?;
            match form {
                Form::Name(head) if self.eat("(")? => {
                    Form::Group(Some(head), self.items(at, ")", depth)?)
                }
                form => form,
            }
        };
        Ok(Expr { at, label: None, form })
    }

    fn token(&mut self) -> Result<Form<'a>> {
        let start = self.at;
        match self.rest().chars().next() {
            Some('"') => {
                self.at += 1;
                let text = self.take_while(|c| c != '"' && c != '\n');
                if !self.rest().starts_with('"') {
                    return Err(Mistake::new(start, "this quote is never closed"));
                }
                self.at += 1;
                Ok(Form::Quoted(text))
            }
            Some('$') => {
                self.at += 1;
                Ok(Form::Parameter(self.take_while(is_name_character)))
            }
            Some('0'..='9' | '+' | '-' | '.') => self.number(),
            Some(first) if is_name_character(first) => {
                if self.rest().starts_with("r#") {
                    self.at += 2;
                }
                Ok(Form::Name(self.take_while(is_name_character)))
            }
            Some(other) => {
                Err(self.unexpected(&format!("a name, a number or a bracket, not `{other}`")))
            }
            None => Err(Mistake::new(start, "the file ends too early")),
        }
    }

    fn number(&mut self) -> Result<Form<'a>> {
        let start = self.at;
        let bytes = self.text.as_bytes();
        self.at += 1;
        while let Some(&byte) = bytes.get(self.at) {
            let continues = match byte {
                b'.' => bytes.get(self.at + 1) != Some(&b'.'),
                b'+' | b'-' => matches!(bytes[self.at - 1], b'e' | b'E'),
                _ => byte.is_ascii_alphanumeric() || byte == b'_',
            };
            if !continues {
                break;
            }
            self.at += 1;
        }
        let number = Number { text: &self.text[start..self.at], is_integer: Rc::default() };
        if number.parse::<f64>().is_none() {
            return Err(Mistake::new(start, format!("`{:.60}` is not a number", number.text)));
        }
        Ok(Form::Number(number))
    }

    /// The comma-separated items up to `close`. Their bracket opened at `open`.
    fn items(&mut self, open: usize, close: &str, depth: usize) -> Result<Vec<Expr<'a>>> {
        let mut items = Vec::new();
        while !self.eat(close)? {
            if self.rest().is_empty() {
                return Err(Mistake::new(open, "this bracket is never closed"));
            }
            let mut item = self.expression(depth + 1)?;
            if let Form::Name(label) = item.form
                && self.eat(":")?
            {
                item = Expr { label: Some((label, item.at)), ..self.expression(depth + 1)? };
            }
            if !self.eat(",")? && !self.rest().starts_with(close) && !self.rest().is_empty() {
                let is_negation =
                    matches!(item.form, Form::Name(word) if word.eq_ignore_ascii_case("not"));
                return Err(if is_negation {
                    Mistake::new(item.at, NEGATION_ADVICE)
                } else {
                    self.unexpected(&format!("a comma or `{close}`"))
                });
            }
            items.push(item);
        }
        Ok(items)
    }

    /// The error for text that is not what was `expected`. Where the text is another language's
    /// syntax, the error says what to write here.
    fn unexpected(&self, expected: &str) -> Mistake {
        let rest = self.rest();
        let word = rest.split(|c| !is_name_character(c)).next().unwrap_or_default();
        let advice = if rest.starts_with('!') && !rest.starts_with("!=") {
            NEGATION_ADVICE
        } else if rest.starts_with('&') || word.eq_ignore_ascii_case("and") {
            "there is no `and`: separate conditions with commas, or in a tree use a `Sequence`"
        } else if rest.starts_with('|') || word.eq_ignore_ascii_case("or") {
            "there is no `or`: repeat the entry for each condition, or in a tree use a `Selector`"
        } else if rest.starts_with('#') {
            "a comment starts with `//`"
        } else {
            return Mistake::new(self.at, format!("expected {expected}"));
        };
        Mistake::new(self.at, advice)
    }
}
