//! Reads AgentSpeak, by recursive descent.

mod body;
mod clauses;
mod lexer;
mod terms;

use lexer::{Kind, Token};

use crate::program::Code;
use crate::{ParseError, Term};

const MAX_BYTES: usize = 4 << 20;
/// How deeply brackets and blocks can nest in a file.
const MAX_NESTING: u32 = 100;

/// A mistake at a byte offset.
type Mistake = (usize, String);
type Parsed<T> = Result<T, Mistake>;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    /// The host's internal actions.
    internal: &'a [&'a str],
    /// The variables of the clause being read, by slot.
    names: Vec<String>,
    nesting: u32,
    /// The token at which the step being read begins.
    step: Option<usize>,
}

pub(crate) fn program(file: &str, text: &str, internal: &[&str]) -> Result<Code, ParseError> {
    let mut code = Code::new(file, text, internal);
    read(file, text, internal, |parser| {
        while parser.peek().kind != Kind::End {
            parser.clause(&mut code)?;
        }
        Ok(())
    })?;
    Ok(code)
}

pub(crate) fn term(text: &str) -> Result<Term, ParseError> {
    read("the term", text, &[], |parser| {
        let term = parser.formula()?;
        if parser.peek().kind == Kind::End { Ok(term) } else { parser.expected("the end") }
    })
}

fn read<T>(
    file: &str,
    text: &str,
    internal: &[&str],
    whole: impl FnOnce(&mut Parser<'_>) -> Parsed<T>,
) -> Result<T, ParseError> {
    let tokens = match text.len() {
        0..=MAX_BYTES => lexer::tokens(text),
        _ => Err((0, "a program can have up to 4 MiB".into())),
    };
    let parse = |tokens| {
        whole(&mut Parser { tokens, next: 0, internal, names: Vec::new(), nesting: 0, step: None })
    };
    tokens.and_then(parse).map_err(|(at, cause)| {
        let before =
            text[..at].chars().rev().take_while(|letter| !"\n\r\u{feff}".contains(*letter));
        let (line, column) = (1 + lexer::line_ends(text, 0, at), 1 + before.count());
        ParseError { file: file.into(), line, column, cause }
    })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    fn sees(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        self.next += usize::from(seen);
        seen
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        self.mistake(match self.peek() {
            Token { kind: Kind::End, .. } => format!("expected {what}, but the text ends"),
            Token { text, .. } => format!("expected {what}, but found `{text:.40}`"),
        })
    }

    fn mistake<T>(&self, cause: impl Into<String>) -> Parsed<T> {
        Err((self.peek().at, cause.into()))
    }

    /// The bytes from a token to the last that was taken.
    fn since(&self, start: Token<'_>) -> std::ops::Range<usize> {
        let last = self.tokens[self.next.saturating_sub(1)];
        start.at..start.at.max(last.at + last.text.len())
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return self.mistake(format!("this nests deeper than the limit of {MAX_NESTING}"));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    /// The slot of a variable. Each `_` has its own.
    fn variable(&mut self, name: &str) -> Parsed<Term> {
        let known = self.names.iter().position(|known| known == name && name != "_");
        if known.is_none() && self.names.len() == 1000 {
            return self.mistake("a plan or a rule can have up to 1,000 variables");
        }
        let slot = known.unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        });
        Ok(Term::var(slot as u32))
    }
}
