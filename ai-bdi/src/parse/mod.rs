//! The AgentSpeak parser: a recursive-descent parser for the grammar of Jason 3.3.
//!
//! The lexer first splits a whole file into tokens, so the parser can look ahead any distance. Each
//! grammar rule is a method of [`Parser`]. There is no separate syntax tree: formulas and plan
//! bodies are parsed straight into [`Term`]s, because scripts can inspect and build code as terms.
//! Variables are numbered within each clause, and the number is the variable's slot at run time.
//!
//! Parsing stops at the first error. An error carries only a byte offset until [`locate`] converts
//! it to a line and column.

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

/// The maximum number of variables in one clause.
const MAX_VARIABLES: usize = 1000;
/// The maximum size of a program, with all the files that it includes.
const MAX_BYTES: usize = 4 << 20;
/// The maximum nesting depth of brackets and blocks. It bounds the parser's recursion.
const MAX_NESTING: u32 = 100;

/// The byte offset of an error, and its message.
type SyntaxError = (usize, String);
type Parsed<T> = Result<T, SyntaxError>;

/// A function declared by `register_function`, whose value is computed by a rule.
#[derive(Clone)]
struct RuleFunction {
    name: String,
    arity: usize,
    rule: String,
}

/// A namespace that is private to one file.
struct LocalNamespace {
    /// The name as the file writes it.
    name: String,
    /// The generated name, which no other file can write.
    mangled: String,
}

/// The parser's state for one file.
struct Parser<'a> {
    source: &'a Arc<Source>,
    tokens: Vec<Token<'a>>,
    /// The index of the next token.
    next: usize,
    /// The names of the host's internal actions.
    internal: &'a [&'a str],
    functions: Vec<RuleFunction>,
    /// The namespace into which the file is loaded: `this_ns`.
    module: String,
    /// The namespace given to a literal that has no `ns::` prefix.
    namespace: String,
    /// The namespaces that have been declared `local`.
    local_namespaces: Vec<LocalNamespace>,
    /// The variable names of the current clause, indexed by slot.
    names: Vec<String>,
    /// The source location of each step of the current plan, in pre-order.
    spans: Vec<Span>,
    nesting: u32,
    /// The index of the current step's first token, if the step is an action or a formula.
    step: Option<usize>,
}

/// Parses a text that holds exactly one term.
pub(crate) fn term(text: &str, internal: &[&str]) -> Result<Term, ParseError> {
    fragment(text, internal, |parser| parser.formula())
}

/// Parses a plan or a trigger into a term. The braces and the final period are optional.
pub(crate) fn plan_term(text: &str, internal: &[&str]) -> Result<Term, ParseError> {
    fragment(text, internal, |parser| {
        let term = if parser.next_is("{") { parser.quotation() } else { parser.plan_or_event() }?;
        parser.eat(".");
        Ok(term)
    })
}

/// Applies the grammar rule `read`, which must consume the whole text.
fn fragment(
    text: &str,
    internal: &[&str],
    read: fn(&mut Parser<'_>) -> Parsed<Term>,
) -> Result<Term, ParseError> {
    let source = Arc::new(Source { file: "the term".into(), text: text.into() });
    let mut parser = Parser::new(&source, internal, DEFAULT_NAMESPACE)?;
    let term = read(&mut parser).and_then(|term| match parser.peek().kind {
        Kind::End => Ok(term),
        _ => parser.expected("the end of the text"),
    });
    term.map_err(|error| locate(&source, error))
}

/// Converts an error's byte offset to a line and column. A byte-order mark is not a column.
fn locate(source: &Source, (at, cause): SyntaxError) -> ParseError {
    let before = source.text[..at].chars().rev();
    let column = 1 + before.take_while(|character| !"\n\r\u{feff}".contains(*character)).count();
    let line = 1 + lexer::count_line_breaks(&source.text, 0, at);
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
            _ => Err((0, "the program exceeds the limit of 4 MiB".into())),
        };
        Ok(Self {
            source,
            tokens: tokens.map_err(|error| locate(source, error))?,
            next: 0,
            internal,
            functions: Vec::new(),
            module: module.into(),
            namespace: module.into(),
            local_namespaces: Vec::new(),
            names: Vec::new(),
            spans: Vec::new(),
            nesting: 0,
            step: None,
        })
    }

    /// Returns the full name of a namespace, resolving `this_ns` and local namespaces.
    fn resolve_namespace<'n>(&'n self, written: &'n str) -> &'n str {
        match self.local_namespaces.iter().find(|local| local.name == written) {
            Some(local) => &local.mangled,
            None if written == "this_ns" => &self.module,
            None => written,
        }
    }

    /// Returns the token `count` positions after the next one, or the end token.
    fn peek_ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    /// Iterates from token `from` to the first unmatched closing bracket, skipping the contents of
    /// nested brackets.
    fn top_level_tokens(&self, from: usize) -> impl Iterator<Item = &'a str> {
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

    /// Consumes the next token. The end token is never consumed, so `peek` stays in bounds.
    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    fn next_is(&self, text: &str) -> bool {
        self.peek().text == text
    }

    /// Consumes the next token if it is `text`, and returns whether it did.
    fn eat(&mut self, text: &str) -> bool {
        let seen = self.next_is(text);
        self.next += usize::from(seen);
        seen
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    /// Returns an "expected …, but found …" error at the next token.
    fn expected<T>(&self, what: &str) -> Parsed<T> {
        self.error(match self.peek() {
            Token { kind: Kind::End, .. } => format!("expected {what}, but the text ends"),
            Token { text, .. } => format!("expected {what}, but found `{text:.40}`"),
        })
    }

    fn error<T>(&self, cause: impl Into<String>) -> Parsed<T> {
        Err((self.peek().at, cause.into()))
    }

    /// Returns the byte range from `start` to the end of the last consumed token.
    fn range_from(&self, start: Token<'_>) -> std::ops::Range<usize> {
        let last = self.tokens[self.next.saturating_sub(1)];
        start.at..start.at.max(last.at + last.text.len())
    }

    /// Runs `inner` one nesting level deeper. Every recursive grammar rule goes through here.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return self.error(format!("this nests deeper than the limit of {MAX_NESTING}"));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    /// Returns the variable called `name`, allocating a slot on first use. Each `_` gets a new
    /// slot.
    fn variable(&mut self, name: &str) -> Parsed<Term> {
        let known = self.names.iter().position(|known| known == name && name != "_");
        if known.is_none() && self.names.len() == MAX_VARIABLES {
            return self.error("the plan or rule exceeds the limit of 1,000 variables");
        }
        let slot = known.unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        });
        Ok(Term::var(slot as u32))
    }
}
