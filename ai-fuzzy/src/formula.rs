//! The arithmetic of [`Shape::Function`](crate::Shape::Function), compiled to steps on a stack.

use crate::error::{SyntaxError, offset_in};
use crate::rule::MAX_NESTING;
use crate::{Model, names};

/// Whose grammar a formula is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    /// fuzzylite's, in which `~` and `!` bind more tightly than `^`, with a minus sign added.
    Fuzzylite,
    /// `LOG` is to base 10, `^` and `%` rank together from left to right, and a sign is part of
    /// its number.
    JFuzzyLogic,
    /// That of version 1 of a saved engine, in which `~` and `!` bind as a minus sign does.
    #[cfg(feature = "serde")]
    Version1,
}

#[derive(Clone, Copy, Debug)]
enum Function {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Number(f64),
    Variable(usize),
    /// The `x` of a membership function.
    Argument,
    /// A function or an operator, after its name.
    Call(&'static str, Function),
}

const FUNCTIONS: &[(&str, Function)] = &[
    ("abs", Function::Unary(f64::abs)),
    ("fabs", Function::Unary(f64::abs)),
    ("sqrt", Function::Unary(f64::sqrt)),
    ("ceil", Function::Unary(libm::ceil)),
    ("floor", Function::Unary(libm::floor)),
    ("round", Function::Unary(libm::round)),
    ("exp", Function::Unary(libm::exp)),
    ("log", Function::Unary(libm::log)),
    ("ln", Function::Unary(libm::log)),
    ("log10", Function::Unary(libm::log10)),
    ("log1p", Function::Unary(libm::log1p)),
    ("sin", Function::Unary(libm::sin)),
    ("cos", Function::Unary(libm::cos)),
    ("tan", Function::Unary(libm::tan)),
    ("asin", Function::Unary(libm::asin)),
    ("acos", Function::Unary(libm::acos)),
    ("atan", Function::Unary(libm::atan)),
    ("sinh", Function::Unary(libm::sinh)),
    ("cosh", Function::Unary(libm::cosh)),
    ("tanh", Function::Unary(libm::tanh)),
    ("asinh", Function::Unary(libm::asinh)),
    ("acosh", Function::Unary(libm::acosh)),
    ("atanh", Function::Unary(libm::atanh)),
    ("min", Function::Binary(libm::fmin)),
    ("max", Function::Binary(libm::fmax)),
    ("pow", Function::Binary(libm::pow)),
    ("atan2", Function::Binary(libm::atan2)),
    ("fmod", Function::Binary(libm::fmod)),
    ("gt", Function::Binary(|a, b| (a > b).into())),
    ("ge", Function::Binary(|a, b| (a >= b).into())),
    ("lt", Function::Binary(|a, b| (a < b).into())),
    ("le", Function::Binary(|a, b| (a <= b).into())),
    ("eq", Function::Binary(|a, b| (a == b).into())),
    ("neq", Function::Binary(|a, b| (a != b).into())),
];

#[derive(Clone, Copy)]
struct Operator {
    symbol: &'static str,
    /// Its precedence. Operators of one precedence group from the left, except for `^`.
    precedence: u8,
    apply: fn(f64, f64) -> f64,
}

const OPERATORS: [Operator; 8] = [
    Operator { symbol: "or", precedence: 1, apply: |a, b| (a != 0.0 || b != 0.0).into() },
    Operator { symbol: "and", precedence: 2, apply: |a, b| (a != 0.0 && b != 0.0).into() },
    Operator { symbol: "+", precedence: 3, apply: |a, b| a + b },
    Operator { symbol: "-", precedence: 3, apply: |a, b| a - b },
    Operator { symbol: "*", precedence: 4, apply: |a, b| a * b },
    Operator { symbol: "/", precedence: 4, apply: |a, b| a / b },
    Operator { symbol: "%", precedence: 4, apply: libm::fmod },
    Operator { symbol: "^", precedence: POWER, apply: libm::pow },
];
/// The precedence of a minus sign: above a product, and below a power.
const SIGN: u8 = 5;
const POWER: u8 = 6;
/// The precedence of what never needs brackets.
const ATOM: u8 = 7;
const NEGATE: Step = Step::Call("~", Function::Unary(|a| -a));
const NOT: Step = Step::Call("!", Function::Unary(|a| (a == 0.0).into()));

/// Whether fuzzylite would take a variable or set of this name for a function or an operator.
pub(crate) fn is_reserved(name: &str) -> bool {
    FUNCTIONS.iter().any(|function| function.0 == name)
        || OPERATORS.iter().any(|operator| operator.symbol == name)
}

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// In postfix order.
    steps: Vec<Step>,
    has_argument: bool,
}

impl Formula {
    /// With `has_argument`, it is a membership function of `x`.
    pub fn parse(
        text: &str,
        model: &Model,
        has_argument: bool,
        dialect: Dialect,
    ) -> Result<Self, SyntaxError> {
        let mut parser =
            Parser { text, rest: text, model, has_argument, dialect, steps: Vec::new() };
        parser.expression(0, 0)?;
        parser.expect("").map(|()| Self { steps: parser.steps, has_argument })
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> + '_ {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Variable(index) = step { Some(*index) } else { None })
    }

    pub fn uses_argument(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Argument))
    }

    /// Whether it has the form `min(1, max(0, …))`.
    pub fn is_clamped(&self) -> bool {
        let [
            Step::Number(1.0),
            Step::Number(0.0),
            inner @ ..,
            Step::Call("max", _),
            Step::Call("min", _),
        ] = &self.steps[..]
        else {
            return false;
        };
        // The steps between must make one value by themselves, without taking the 0 or the 1.
        let depth = inner.iter().try_fold(0, |depth: usize, step| match step {
            Step::Call(_, Function::Unary(_)) => (depth > 0).then_some(depth),
            Step::Call(_, Function::Binary(_)) => (depth > 1).then(|| depth - 1),
            _ => Some(depth + 1),
        });
        depth == Some(1)
    }

    /// The numbers that it mentions, and the values of the variables.
    pub fn operands(&self, variable: impl Fn(usize) -> f64) -> impl Iterator<Item = f64> {
        self.steps.iter().filter_map(move |step| match *step {
            Step::Number(number) => Some(number),
            Step::Variable(index) => Some(variable(index)),
            _ => None,
        })
    }

    pub fn value(&self, argument: f64, variable: impl Fn(usize) -> f64) -> f64 {
        // Each level of nesting leaves at most one value waiting.
        let mut waiting = [0.0; MAX_NESTING + 2];
        let mut depth = 0;
        let mut top = 0.0;
        for step in &self.steps {
            if !matches!(step, Step::Call(..)) {
                waiting[depth] = top;
                depth += 1;
            }
            top = match *step {
                Step::Number(number) => number,
                Step::Variable(index) => variable(index),
                Step::Argument => argument,
                Step::Call(_, Function::Unary(function)) => function(top),
                Step::Call(_, Function::Binary(function)) => {
                    depth -= 1;
                    function(waiting[depth], top)
                }
            };
        }
        top
    }

    /// Its text, with the variables named as in `model` and `minus` for a negation. With `~` for
    /// that, the text means the same to fuzzylite.
    pub fn text(&self, model: &Model, minus: &str) -> String {
        // Each entry is the text of a subexpression, and the precedence of its outermost operator.
        let mut stack: Vec<(String, u8)> = Vec::new();
        for step in &self.steps {
            let mut operand = |precedence: u8| match stack.pop().unwrap_or_default() {
                (text, own) if own < precedence => format!("({text})"),
                (text, _) => text,
            };
            let entry = match *step {
                Step::Number(number) => (number.to_string(), ATOM),
                // Names match in any letter case, and only `x` is the argument.
                Step::Variable(index) if self.has_argument && model.variable(index).name == "x" => {
                    ("X".into(), ATOM)
                }
                Step::Variable(index) => (model.variable(index).name.replace('-', "_"), ATOM),
                Step::Argument => ("x".into(), ATOM),
                Step::Call("~", _) => (format!("{minus}{}", operand(ATOM)), SIGN),
                Step::Call("!", _) => (format!("!{}", operand(ATOM)), SIGN),
                Step::Call("ln", _) => (format!("log({})", operand(0)), ATOM),
                Step::Call(name, Function::Unary(_)) => (format!("{name}({})", operand(0)), ATOM),
                Step::Call("^", _) => {
                    let exponent = operand(ATOM);
                    (format!("{}^{exponent}", operand(ATOM)), POWER)
                }
                Step::Call(name, Function::Binary(_)) => {
                    match OPERATORS.iter().find(|operator| operator.symbol == name) {
                        Some(&Operator { precedence, .. }) => {
                            let right = operand(precedence + 1);
                            (operand(precedence) + &format!(" {name} {right}"), precedence)
                        }
                        None => {
                            let second = operand(0);
                            (format!("{name}({}, {second})", operand(0)), ATOM)
                        }
                    }
                }
            };
            stack.push(entry);
        }
        stack.pop().unwrap_or_default().0
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    model: &'a Model,
    has_argument: bool,
    dialect: Dialect,
    steps: Vec<Step>,
}

impl<'a> Parser<'a> {
    /// A name, a number or one other character. At the end it is empty.
    fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let numeric = rest.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let in_exponent =
            |at: usize, c: char| numeric && "+-".contains(c) && rest[..at].ends_with(['e', 'E']);
        let ends = |&(at, c): &(usize, char)| {
            !(c.is_alphanumeric() || "_.".contains(c) || in_exponent(at, c))
        };
        let end = rest
            .char_indices()
            .find(ends)
            .map_or(rest.len(), |(at, c)| if at == 0 { c.len_utf8() } else { at });
        &rest[..end]
    }

    fn next(&mut self) -> &'a str {
        let word = self.peek();
        self.rest = &self.rest.trim_start()[word.len()..];
        word
    }

    fn expect(&mut self, wanted: &str) -> Result<(), SyntaxError> {
        let show =
            |word: &str| if word.is_empty() { "the end".into() } else { format!("`{word:.40}`") };
        match self.next() {
            word if word == wanted => Ok(()),
            "," if self.rest.starts_with(|c: char| c.is_ascii_digit()) => {
                Err((offset_in(self.text, self.rest) - 1, crate::error::DECIMAL_COMMA.into()))
            }
            word => Err((
                offset_in(self.text, word),
                format!("expected {}, not {}", show(wanted), show(word)),
            )),
        }
    }

    /// Takes operators of at least the precedence `lowest`.
    fn expression(&mut self, lowest: u8, depth: usize) -> Result<(), SyntaxError> {
        self.operand(depth)?;
        while let Some(operator) =
            OPERATORS.iter().find(|operator| operator.symbol.eq_ignore_ascii_case(self.peek()))
        {
            let (left, right) = match (operator.symbol, self.dialect) {
                ("^" | "%", Dialect::JFuzzyLogic) => (POWER, ATOM),
                ("^", _) => (POWER, POWER),
                _ => (operator.precedence, operator.precedence + 1),
            };
            if left < lowest {
                break;
            }
            self.next();
            self.expression(right, depth + 1)?;
            self.steps.push(Step::Call(operator.symbol, Function::Binary(operator.apply)));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<(), SyntaxError> {
        let word = self.next();
        let at = offset_in(self.text, word);
        let step = match word {
            _ if depth > MAX_NESTING => {
                return Err((at, format!("the function nests more than {MAX_NESTING} deep")));
            }
            "" => return Err((at, "the function ends where a value is expected".into())),
            "(" => return self.expression(0, depth + 1).and_then(|()| self.expect(")")),
            "+" => return self.expression(SIGN, depth + 1),
            "-" | "~" | "!" => {
                let binds_first = match self.dialect {
                    Dialect::Fuzzylite => word != "-",
                    Dialect::JFuzzyLogic => self.rest.starts_with(|c: char| c.is_ascii_digit()),
                    #[cfg(feature = "serde")]
                    Dialect::Version1 => false,
                };
                self.expression(if binds_first { ATOM } else { SIGN }, depth + 1)?;
                if word == "!" { NOT } else { NEGATE }
            }
            _ if self.peek() == "(" => {
                let common =
                    self.dialect == Dialect::JFuzzyLogic && word.eq_ignore_ascii_case("log");
                let known = FUNCTIONS.iter().map(|function| function.0);
                let index = names::find(if common { "log10" } else { word }, "a function", known);
                let (name, function) = FUNCTIONS[index.map_err(|cause| (at, cause))?];
                let arguments = if let Function::Binary(_) = function { 2 } else { 1 };
                for before in &["(", ","][..arguments] {
                    self.expect(before)?;
                    self.expression(0, depth + 1)?;
                }
                self.expect(")")?;
                Step::Call(name, function)
            }
            _ => self.value(word).map_err(|cause| (at, cause))?,
        };
        self.steps.push(step);
        Ok(())
    }

    fn value(&self, word: &str) -> Result<Step, String> {
        if let Some(number) = word.parse().ok().filter(|number: &f64| number.is_finite()) {
            return Ok(Step::Number(number));
        }
        match names::find(word, "a variable", self.model.names()) {
            _ if self.has_argument && word == "x" => Ok(Step::Argument),
            Ok(index) => Ok(Step::Variable(index)),
            _ if word.eq_ignore_ascii_case("pi") => Ok(Step::Number(std::f64::consts::PI)),
            Err(cause) => Err(cause),
        }
    }
}
