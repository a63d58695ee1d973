//! Formulas, expressions, lists and literals. All of them become terms.

use super::lexer::{Kind, Token, unquote};
use super::{Parsed, Parser};
use crate::term::{Args, DEFAULT_NAMESPACE, MAX_DEPTH, Op, Relation};
use crate::{Term, stdlib};

const KEYWORDS: [&str; 8] = ["not", "div", "mod", "if", "elif", "else", "for", "while"];

impl Parser<'_> {
    pub(super) fn within_limits(&self, term: Term) -> Parsed<Term> {
        if term.extent().fits() {
            Ok(term)
        } else {
            self.mistake(format!(
                "this term nests deeper than {MAX_DEPTH} or has more than 1,000,000 parts"
            ))
        }
    }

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

    /// Operands joined by a sign that groups to the right.
    fn chain(&mut self, sign: &str, operand: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        let mut earlier = Vec::new();
        let mut last = operand(self)?;
        while self.eat(sign) {
            earlier.push(std::mem::replace(&mut last, operand(self)?));
        }
        earlier.into_iter().try_rfold(last, |right, left| self.operator(sign, [left, right]))
    }

    pub(super) fn formula(&mut self) -> Parsed<Term> {
        self.chain("|", |parser| parser.chain("&", Self::negation))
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
        let sign = self.take().text;
        let right = self.sum()?;
        // Operands are data, so they do not take the namespace of the code around them.
        let operands = [left, right].map(|operand| {
            if operand.namespace() == self.namespace {
                operand.in_namespace(DEFAULT_NAMESPACE)
            } else {
                operand
            }
        });
        self.operator(sign, operands)
    }

    /// Operands joined by signs that group to the left.
    fn fold(&mut self, signs: &[&str], operand: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        let mut left = operand(self)?;
        while signs.contains(&self.peek().text) {
            let sign = self.take().text;
            let right = operand(self)?;
            left = self.operator(sign, [left, right])?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Parsed<Term> {
        self.fold(&["+", "-"], |parser| {
            parser.fold(&["*", "/", "div", "mod"], |parser| parser.chain("**", Self::simple))
        })
    }

    fn simple(&mut self) -> Parsed<Term> {
        let token = self.peek();
        match (token.kind, token.text) {
            (Kind::Number, _) => Ok(self.take().text.parse().unwrap_or(f64::NAN).into()),
            (Kind::String, _) => {
                let text = Term::string(&unquote(self.take().text));
                self.within_limits(text)
            }
            (_, "+" | "-") => {
                self.take();
                let operand = self.nested(Self::simple)?;
                match operand.as_number() {
                    _ if token.text == "+" => Ok(operand),
                    Some(value) => Ok(Term::number(-value)),
                    None => self.operator("-", [operand]),
                }
            }
            (_, "(") => {
                self.take();
                let inner = self.nested(Self::formula)?;
                self.expect(")").map(|()| inner)
            }
            (_, "[") => self.as_data(|parser| parser.list(false)),
            (_, "{") => self.nested(Self::quotation),
            (Kind::Word | Kind::Variable, _) | (_, "~" | "::") => self.literal(),
            _ => self.expected("a term"),
        }
    }

    /// Reads arguments or a list, whose literals are in the default namespace unless they name one.
    pub(super) fn as_data<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.namespace, DEFAULT_NAMESPACE.into());
        let result = self.nested(inner);
        self.namespace = outer;
        result
    }

    pub(super) fn list(&mut self, sorted: bool) -> Parsed<Term> {
        self.expect("[")?;
        let mut items = Vec::new();
        let mut tail = Term::NIL;
        while !self.sees("]") && !self.sees("|") && (items.is_empty() || self.eat(",")) {
            items.push(self.chain("&", Self::negation)?);
        }
        if self.eat("|") {
            if self.peek().kind != Kind::Variable && !self.sees("[") {
                return self.expected("a variable or a list");
            }
            tail = self.simple()?;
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

    /// The namespace before `::`, if one is written.
    fn prefix(&mut self) -> Parsed<Option<Term>> {
        if self.eat("::") {
            return Ok(Some(Term::atom(&self.module)));
        }
        if self.ahead(1).text != "::" {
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

    fn arguments(&mut self) -> Parsed<Args> {
        let mut args = Args::new();
        while args.is_empty() || self.eat(",") {
            args.push(self.formula()?);
        }
        if self.eat(")") { Ok(args) } else { self.expected("`,` or `)`") }
    }

    pub(super) fn literal(&mut self) -> Parsed<Term> {
        let begins_step = self.step == Some(self.next);
        let prefix = self.prefix()?;
        let negated = self.eat("~");
        let token = self.peek();
        if !matches!(token.kind, Kind::Word | Kind::Variable) || KEYWORDS.contains(&token.text) {
            return self.expected("a name");
        }
        self.take();
        let has_arguments = token.kind == Kind::Word && self.eat("(");
        let args = if has_arguments { self.as_data(Self::arguments)? } else { Args::new() };
        let annots =
            if self.sees("[") { self.as_data(|parser| parser.list(true))? } else { Term::NIL };
        let term = self.assemble(token, negated, args, annots, begins_step)?;
        self.within_limits(match prefix {
            Some(namespace) => Term::scoped(namespace, term),
            None if ["true", "false", "self", "this_ns"].contains(&token.text) => term,
            None => term.in_namespace(&self.namespace),
        })
    }

    fn assemble(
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
        let hosted = self.internal.contains(&name).then_some(Op::Host);
        match stdlib::op(name, args.len()).or(hosted) {
            Some(op) if stdlib::is_step_only(op) && !begins_step => {
                Err((token.at, format!("`{name}` must be a step of its own")))
            }
            Some(op) => Ok(Term::node(Term::atom(name), op, false, args, Term::NIL)),
            None => Err((token.at, self.why_unknown(name, args.len()))),
        }
    }

    /// Why no internal action has this name and arity.
    #[cold]
    fn why_unknown(&self, name: &str, arity: usize) -> String {
        let arities = || stdlib::signatures().filter(|known| known.0 == name).map(|known| known.1);
        let least = arities().map(|arities| *arities.start()).min();
        let most = arities().map(|arities| *arities.end()).max();
        if let Some((least, most)) = least.zip(most) {
            let count = match most {
                usize::MAX => format!("{least} or more"),
                _ if least == most => least.to_string(),
                _ => format!("{least} to {most}"),
            };
            return format!("`{name}` takes {count} arguments, not {arity}");
        }
        let known = self.internal.iter().copied().chain(stdlib::signatures().map(|known| known.0));
        let nearest = known.map(|known| (strsim::osa_distance(name, known), known)).min();
        let hint = nearest.filter(|nearest| nearest.0 <= 2);
        let hint = hint.map(|(_, known)| format!("; did you mean `{known}`?"));
        format!("the internal action `{name}` is not supported{}", hint.unwrap_or_default())
    }
}
