//! Parses formulas, expressions, lists and literals into terms.
//!
//! Each precedence level has one method. From lowest to highest they are `formula` (`|` and `&`),
//! `negation` (`not` and the relations), `sum` (the arithmetic operators) and `primary`.

use super::lexer::{Kind, Token, unquote};
use super::{Parsed, Parser};
use crate::term::{Args, DEFAULT_NAMESPACE, MAX_DEPTH, Op, Relation};
use crate::{Term, stdlib};

/// Reserved words, which cannot name a literal.
const KEYWORDS: [&str; 8] = ["not", "div", "mod", "if", "elif", "else", "for", "while"];

impl Parser<'_> {
    /// Returns the term, or an error if it is too deep or too large.
    pub(super) fn within_limits(&self, term: Term) -> Parsed<Term> {
        if term.extent().fits() {
            Ok(term)
        } else {
            self.error(format!(
                "this term nests deeper than {MAX_DEPTH} or has more than 1,000,000 parts"
            ))
        }
    }

    /// Builds an operator term. Arithmetic on an operand that can never be a number is an error.
    pub(super) fn operator<const N: usize>(&self, name: &str, args: [Term; N]) -> Parsed<Term> {
        let op = Op::of(name, N).unwrap_or(Op::Plain);
        if op.is_expression()
            && let Some(arg) = (args.iter()).find(|arg| {
                !(arg.is_var() || arg.as_number().is_some() || arg.op().is_expression())
            })
        {
            let arg = arg.brief_with(&self.names);
            let at = self.tokens[self.next - 1].at;
            return Err((at, format!("`{name}` needs numbers, and `{arg}` is not one")));
        }
        self.within_limits(Term::node(
            Term::atom(name),
            op,
            false,
            args.into_iter().collect(),
            Term::NIL,
        ))
    }

    /// Parses operands joined by a right-associative operator. It loops instead of recursing, so a
    /// long chain cannot overflow the stack.
    fn right_associative(
        &mut self,
        symbol: &str,
        operand: fn(&mut Self) -> Parsed<Term>,
    ) -> Parsed<Term> {
        let mut earlier = Vec::new();
        let mut last = operand(self)?;
        while self.eat(symbol) {
            earlier.push(std::mem::replace(&mut last, operand(self)?));
        }
        earlier.into_iter().try_rfold(last, |right, left| self.operator(symbol, [left, right]))
    }

    pub(super) fn formula(&mut self) -> Parsed<Term> {
        self.right_associative("|", |parser| parser.right_associative("&", Self::negation))
    }

    fn negation(&mut self) -> Parsed<Term> {
        if self.eat("not") {
            let inner = self.nested(Self::negation)?;
            return self.operator("not", [inner]);
        }
        let left = self.sum()?;
        if Relation::of(self.peek().text).is_none() {
            return Ok(left);
        }
        let symbol = self.take().text;
        let right = self.sum()?;
        // Operands are data, so they do not take the namespace of the code around them.
        let operands = [left, right].map(|operand| {
            if operand.namespace() == self.namespace {
                operand.in_namespace(DEFAULT_NAMESPACE)
            } else {
                operand
            }
        });
        self.operator(symbol, operands)
    }

    /// Parses operands joined by left-associative operators of equal precedence.
    fn left_associative(
        &mut self,
        symbols: &[&str],
        operand: fn(&mut Self) -> Parsed<Term>,
    ) -> Parsed<Term> {
        let mut left = operand(self)?;
        while symbols.contains(&self.peek().text) {
            let symbol = self.take().text;
            let right = operand(self)?;
            left = self.operator(symbol, [left, right])?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Parsed<Term> {
        self.left_associative(&["+", "-"], |parser| {
            parser.left_associative(&["*", "/", "div", "mod"], |parser| {
                parser.right_associative("**", Self::primary)
            })
        })
    }

    fn primary(&mut self) -> Parsed<Term> {
        let token = self.peek();
        match (token.kind, token.text) {
            (Kind::Number, _) => Ok(self.take().text.parse().unwrap_or(f64::NAN).into()),
            (Kind::String, _) => {
                let text = Term::string(&unquote(self.take().text));
                self.within_limits(text)
            }
            (_, "+" | "-") => {
                self.take();
                let operand = self.nested(Self::primary)?;
                match operand.as_number() {
                    _ if token.text == "+" => Ok(operand),
                    Some(value) => Ok(Term::number(-value)),
                    None => self.operator("-", [operand]),
                }
            }
            (_, "(") => {
                self.take();
                let inner = self.nested(Self::formula)?;
                self.expect(")")?;
                Ok(inner)
            }
            (_, "[") => self.as_data(|parser| parser.list(false)),
            (_, "{") => self.nested(Self::quotation),
            (Kind::Word | Kind::Variable, _) | (_, "~" | "::") => self.literal(),
            _ => self.expected("a term"),
        }
    }

    /// Runs `inner` in the default namespace. Arguments and list items are data, so they do not
    /// inherit the namespace of the surrounding code.
    pub(super) fn as_data<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.namespace, DEFAULT_NAMESPACE.into());
        let result = self.nested(inner);
        self.namespace = outer;
        result
    }

    /// Parses `[a, b | Tail]`. Annotations pass `sorted`, because they are stored as a sorted set.
    pub(super) fn list(&mut self, sorted: bool) -> Parsed<Term> {
        self.expect("[")?;
        let mut items = Vec::new();
        let mut tail = Term::NIL;
        while !self.next_is("]") && !self.next_is("|") && (items.is_empty() || self.eat(",")) {
            items.push(self.right_associative("&", Self::negation)?);
        }
        if self.eat("|") {
            if self.peek().kind != Kind::Variable && !self.next_is("[") {
                return self.expected("a variable or a list");
            }
            tail = self.primary()?;
        }
        if !self.eat("]") {
            return self.expected("`,` or `]`");
        }
        self.within_limits(if sorted {
            Term::set_onto(items.into_iter(), tail)
        } else {
            Term::list_onto(items.into_iter(), tail)
        })
    }

    /// Parses an optional `ns::` prefix. A bare `::` means the file's own namespace.
    fn namespace_prefix(&mut self) -> Parsed<Option<Term>> {
        if self.eat("::") {
            return Ok(Some(Term::atom(&self.module)));
        }
        if self.peek_ahead(1).text != "::" {
            return Ok(None);
        }
        let token = self.take();
        self.take();
        Ok(Some(match token.kind {
            Kind::Variable => self.variable(token.text)?,
            Kind::Word if !token.text.contains(['.', '\'']) => {
                Term::atom(self.resolve_namespace(token.text))
            }
            _ => return Err((token.at, format!("`{:.40}` cannot name a namespace", token.text))),
        }))
    }

    /// Parses the arguments after an opening parenthesis, and the closing parenthesis.
    fn arguments(&mut self) -> Parsed<Args> {
        let mut args = Args::new();
        while args.is_empty() || self.eat(",") {
            args.push(self.formula()?);
        }
        if self.eat(")") { Ok(args) } else { self.expected("`,` or `)`") }
    }

    /// Parses `ns::~name(arguments)[annotations]`, in which everything but the name is optional.
    pub(super) fn literal(&mut self) -> Parsed<Term> {
        let begins_step = self.step == Some(self.next);
        let namespace_prefix = self.namespace_prefix()?;
        let negated = self.eat("~");
        let token = self.peek();
        if !matches!(token.kind, Kind::Word | Kind::Variable) || KEYWORDS.contains(&token.text) {
            return self.expected("a name");
        }
        self.take();
        let has_arguments = token.kind == Kind::Word && self.eat("(");
        let args = if has_arguments { self.as_data(Self::arguments)? } else { Args::new() };
        let annots =
            if self.next_is("[") { self.as_data(|parser| parser.list(true))? } else { Term::NIL };
        let term = self.build_literal(token, negated, args, annots, begins_step)?;
        self.within_limits(match namespace_prefix {
            Some(namespace) => Term::scoped(namespace, term),
            None if ["true", "false", "self", "this_ns"].contains(&token.text) => term,
            None => term.in_namespace(&self.namespace),
        })
    }

    /// Builds a variable or a plain literal or, if the name contains a dot, a call of a function or
    /// internal action.
    fn build_literal(
        &mut self,
        token: Token<'_>,
        negated: bool,
        mut args: Args,
        annots: Term,
        begins_step: bool,
    ) -> Parsed<Term> {
        let is_marked = negated || !annots.is_nil();
        let name = token.text;
        if token.kind == Kind::Variable {
            let variable = self.variable(name)?;
            if !is_marked {
                return Ok(variable);
            }
            args.push(variable);
            return Ok(Term::node(Term::atom(""), Op::Marked, negated, args, annots));
        }
        if !name.contains('.') || name.starts_with('\'') {
            let name = if name == "this_ns" { &self.module } else { name };
            return Ok(Term::node(Term::atom(name), Op::Plain, negated, args, annots));
        }
        if is_marked {
            return Err((token.at, format!("`{name}` cannot have annotations or a `~`")));
        }
        if let Some(function) =
            self.functions.iter().find(|known| known.name == name && known.arity == args.len())
        {
            return Ok(Term::operator(Op::RuleValue, [Term::structure(&function.rule, args)]));
        }
        let host_op = self.internal.contains(&name).then_some(Op::Host);
        match stdlib::op(name, args.len()).or(host_op) {
            Some(op) if stdlib::is_step_only(op) && !begins_step => {
                Err((token.at, format!("`{name}` must be a step of its own")))
            }
            Some(op) => Ok(Term::node(Term::atom(name), op, false, args, Term::NIL)),
            None => Err((token.at, self.unknown_action_message(name, args.len()))),
        }
    }

    /// Explains why no internal action matches: either the arity is wrong, or the name is unknown.
    #[cold]
    fn unknown_action_message(&self, name: &str, arity: usize) -> String {
        let arities = || stdlib::signatures().filter(|known| known.0 == name).map(|known| known.1);
        let min = arities().map(|arities| *arities.start()).min();
        let max = arities().map(|arities| *arities.end()).max();
        if let Some((min, max)) = min.zip(max) {
            let count = match max {
                usize::MAX => format!("{min} or more"),
                _ if min == max => min.to_string(),
                _ => format!("{min} to {max}"),
            };
            return format!("`{name}` takes {count} arguments, not {arity}");
        }
        let known = self.internal.iter().copied().chain(stdlib::signatures().map(|known| known.0));
        let nearest = known.map(|known| (strsim::osa_distance(name, known), known)).min();
        let hint = match nearest {
            Some((distance, known)) if distance <= 2 => format!("; did you mean `{known}`?"),
            // Names that start with a dot belong to the standard library.
            _ if name.starts_with('.') => String::new(),
            _ => "; if the host provides it, declare it with `Program::parse_with`".into(),
        };
        format!("the internal action `{name}` is not supported{hint}")
    }
}
