//! Formulas, expressions, lists and literals. All of them become terms.

use super::lexer::{Kind, Token, unquote};
use super::{Parsed, Parser};
use crate::Term;
use crate::term::{Args, MAX_DEPTH, Op, Relation};

const KEYWORDS: [&str; 8] = ["not", "div", "mod", "if", "elif", "else", "for", "while"];

impl Parser<'_> {
    pub(super) fn fitting(&self, term: Term) -> Parsed<Term> {
        match term.extent().fits() {
            true => Ok(term),
            false => self.mistake(format!(
                "this term nests deeper than {MAX_DEPTH} or has more than 1,000,000 parts"
            )),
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
        self.fitting(Term::node(Term::atom(name), op, false, args.into_iter().collect(), Term::NIL))
    }

    /// Operands joined by a sign that groups to the right.
    fn chain(&mut self, sign: &str, operand: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        let (mut earlier, mut last) = (Vec::new(), operand(self)?);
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
        if Relation::of(self.peek().text, 2).is_none() {
            return Ok(left);
        }
        let (sign, right) = (self.take().text, self.sum()?);
        self.operator(sign, [left, right])
    }

    /// Operands joined by signs that group to the left.
    fn fold(&mut self, signs: &[&str], operand: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        let mut left = operand(self)?;
        while signs.contains(&self.peek().text) {
            let (sign, right) = (self.take().text, operand(self)?);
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
                self.fitting(text)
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
            (_, "[") => self.nested(|parser| parser.list(false)),
            (_, "{") => self.event(),
            (Kind::Word | Kind::Variable, _) | (_, "~") => self.literal(),
            _ => self.expected("a term"),
        }
    }

    /// `{+b}`, which only `.wait` takes.
    fn event(&mut self) -> Parsed<Term> {
        let refused = self.mistake("plan terms (`{ … }`) are not supported");
        if self.next < 2 || self.tokens[self.next - 2].text != ".wait" {
            return refused;
        }
        self.take();
        if !self.sees("+") && !self.sees("-") {
            return refused;
        }
        let (trigger, literal) = self.trigger()?;
        if self.eat("}") {
            self.operator(&format!("{{{}", trigger.sign()), [literal])
        } else {
            refused
        }
    }

    pub(super) fn list(&mut self, sorted: bool) -> Parsed<Term> {
        self.expect("[")?;
        let (mut items, mut tail) = (Vec::new(), Term::NIL);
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
        self.fitting(match sorted {
            true => Term::set_onto(items.into_iter(), tail),
            false => Term::list_onto(items.into_iter(), tail),
        })
    }

    pub(super) fn literal(&mut self) -> Parsed<Term> {
        let begins_step = self.step == Some(self.next);
        let negated = self.eat("~");
        let (token, mut args) = (self.peek(), Args::new());
        if !matches!(token.kind, Kind::Word | Kind::Variable) || KEYWORDS.contains(&token.text) {
            return self.expected("a name");
        }
        self.take();
        if token.kind == Kind::Word && self.eat("(") {
            while args.is_empty() || self.eat(",") {
                args.push(self.nested(Self::formula)?);
            }
            if !self.eat(")") {
                return self.expected("`,` or `)`");
            }
        }
        let notes =
            if self.sees("[") { self.nested(|parser| parser.list(true))? } else { Term::NIL };
        let marked = negated || !notes.is_nil();
        let (name, op) = if token.kind == Kind::Variable {
            let variable = self.variable(token.text)?;
            if !marked {
                return Ok(variable);
            }
            args.push(variable);
            ("", Op::Marked)
        } else if token.text.contains('.') && !token.text.starts_with('\'') {
            (token.text, self.internal(token, args.len(), begins_step, marked)?)
        } else {
            (token.text, Op::Plain)
        };
        self.fitting(Term::node(Term::atom(name), op, negated, args, notes))
    }

    /// What a name with a point in it stands for.
    fn internal(&self, token: Token<'_>, arity: usize, alone: bool, marked: bool) -> Parsed<Op> {
        let name = token.text;
        let hosted = self.internal.contains(&name).then_some(Op::Host);
        let takes = || Op::names().filter(|known| known.0 == name).map(|known| known.1);
        let cause = match Op::of(name, arity).or(hosted) {
            Some(_) if marked => format!("`{name}` cannot have annotations or a `~`"),
            Some(Op::Control(_)) if !alone => format!("`{name}` must be a step of its own"),
            Some(op) => return Ok(op),
            None => match (takes().map(|n| *n.start()).min(), takes().map(|n| *n.end()).max()) {
                (Some(least), Some(most)) => {
                    let count = match most {
                        usize::MAX => format!("{least} or more"),
                        _ if least == most => least.to_string(),
                        _ => format!("{least} to {most}"),
                    };
                    format!("`{name}` takes {count} arguments, not {arity}")
                }
                _ => {
                    let known = self.internal.iter().copied().chain(Op::names().map(|op| op.0));
                    let nearest = known.map(|known| (strsim::osa_distance(name, known), known));
                    let hint = nearest.min().filter(|nearest| nearest.0 <= 2);
                    let hint = hint.map(|(_, known)| format!("; did you mean `{known}`?"));
                    format!(
                        "the internal action `{name}` is not supported{}",
                        hint.unwrap_or_default()
                    )
                }
            },
        };
        Err((token.at, cause))
    }
}
