//! Reads AgentSpeak, by recursive descent.

mod body;
mod clauses;
mod directives;
mod lexer;
mod patterns;
mod quotations;
mod terms;

use std::sync::Arc;

pub(crate) use directives::program;
use lexer::{Kind, Token};

use crate::plan::Span;
use crate::term::DEFAULT_NAMESPACE;
use crate::{ParseError, Source, Term};

const MAX_BYTES: usize = 4 << 20;
/// How deeply brackets and blocks can nest in a file.
const MAX_NESTING: u32 = 100;

/// A mistake at a byte offset.
type Mistake = (usize, String);
type Parsed<T> = Result<T, Mistake>;

/// A rule that `register_function` has made a function.
#[derive(Clone)]
struct RuleFunction {
    name: String,
    arity: usize,
    rule: String,
}

/// Reads one file.
struct Parser<'a> {
    source: &'a Arc<Source>,
    tokens: Vec<Token<'a>>,
    next: usize,
    /// The host's internal actions.
    internal: &'a [&'a str],
    functions: Vec<RuleFunction>,
    /// The namespace into which the file is loaded: `this_ns`.
    module: String,
    /// The namespace of a literal that names none.
    namespace: String,
    /// Each local namespace, and the name that no other file can write.
    locals: Vec<(String, String)>,
    /// The variables of the clause being read, by slot.
    names: Vec<String>,
    /// Where the steps of the plan being read are, each before the steps inside it.
    spans: Vec<Span>,
    nesting: u32,
    /// The token at which the step being read begins.
    step: Option<usize>,
}

/// Reads one term.
pub(crate) fn term(text: &str, internal: &[&str]) -> Result<Term, ParseError> {
    fragment(text, internal, |parser| parser.formula())
}

/// Reads a plan or a trigger, with or without braces or a full stop, as a term.
pub(crate) fn plan_term(text: &str, internal: &[&str]) -> Result<Term, ParseError> {
    fragment(text, internal, |parser| {
        let term = if parser.sees("{") { parser.quotation() } else { parser.plan_or_event() }?;
        parser.eat(".");
        Ok(term)
    })
}

fn fragment(
    text: &str,
    internal: &[&str],
    read: fn(&mut Parser<'_>) -> Parsed<Term>,
) -> Result<Term, ParseError> {
    let source = Arc::new(Source { file: "the term".into(), text: text.into() });
    let mut parser = Parser::new(&source, internal, DEFAULT_NAMESPACE)?;
    let term = read(&mut parser).and_then(|term| match parser.peek().kind {
        Kind::End => Ok(term),
        _ => parser.expected("the end"),
    });
    term.map_err(|mistake| locate(&source, mistake))
}

fn locate(source: &Source, (at, cause): Mistake) -> ParseError {
    let before = source.text[..at].chars().rev();
    let column = 1 + before.take_while(|letter| !"\n\r\u{feff}".contains(*letter)).count();
    let line = 1 + lexer::line_ends(&source.text, 0, at);
    ParseError { file: source.file.clone(), line, column, cause }
}

impl<'a> Parser<'a> {
    fn new(
        source: &'a Arc<Source>,
        internal: &'a [&'a str],
        module: &str,
    ) -> Result<Self, ParseError> {
        let tokens = match source.text.len() {
            0..=MAX_BYTES => lexer::tokens(&source.text),
            _ => Err((0, "a program can have up to 4 MiB".into())),
        };
        Ok(Self {
            source,
            tokens: tokens.map_err(|mistake| locate(source, mistake))?,
            next: 0,
            internal,
            functions: Vec::new(),
            module: module.into(),
            namespace: module.into(),
            locals: Vec::new(),
            names: Vec::new(),
            spans: Vec::new(),
            nesting: 0,
            step: None,
        })
    }

    fn resolve_namespace<'n>(&'n self, written: &'n str) -> &'n str {
        match self.locals.iter().find(|local| local.0 == written) {
            Some(local) => &local.1,
            None if written == "this_ns" => &self.module,
            None => written,
        }
    }

    /// The token that is `count` after the next.
    fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    /// The text of the tokens up to the bracket that closes an open one, leaving out what is
    /// inside further brackets.
    fn until_closed(&self, from: usize) -> impl Iterator<Item = &'a str> {
        let depths = self.tokens.iter().skip(from).scan(0_u32, |depth, token| {
            match token.text {
                "(" | "[" | "{" => *depth += 1,
                ")" | "]" | "}" => *depth = depth.checked_sub(1)?,
                _ => {}
            }
            Some((*depth, token.text))
        });
        depths.filter(|(depth, _)| *depth == 0).map(|(_, text)| text)
    }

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
