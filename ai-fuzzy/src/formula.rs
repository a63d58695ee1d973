//! The arithmetic of [`Shape::Function`](crate::Shape::Function), compiled to steps on a stack.

use crate::error::{Mistake, offset_in};
use crate::rule::MAX_NESTING;
use crate::{Model, names};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

#[derive(Clone, Copy, Debug)]
enum Step {
    Number(f64),
    Variable(usize),
    Unary(Unary),
    Binary(Binary),
}

const FUNCTIONS: &[(&str, Step)] = &[
    ("abs", Step::Unary(f64::abs)),
    ("fabs", Step::Unary(f64::abs)),
    ("sqrt", Step::Unary(f64::sqrt)),
    ("ceil", Step::Unary(libm::ceil)),
    ("floor", Step::Unary(libm::floor)),
    ("round", Step::Unary(libm::round)),
    ("exp", Step::Unary(libm::exp)),
    ("log", Step::Unary(libm::log)),
    ("ln", Step::Unary(libm::log)),
    ("log10", Step::Unary(libm::log10)),
    ("log1p", Step::Unary(libm::log1p)),
    ("sin", Step::Unary(libm::sin)),
    ("cos", Step::Unary(libm::cos)),
    ("tan", Step::Unary(libm::tan)),
    ("asin", Step::Unary(libm::asin)),
    ("acos", Step::Unary(libm::acos)),
    ("atan", Step::Unary(libm::atan)),
    ("sinh", Step::Unary(libm::sinh)),
    ("cosh", Step::Unary(libm::cosh)),
    ("tanh", Step::Unary(libm::tanh)),
    ("asinh", Step::Unary(libm::asinh)),
    ("acosh", Step::Unary(libm::acosh)),
    ("atanh", Step::Unary(libm::atanh)),
    ("min", Step::Binary(libm::fmin)),
    ("max", Step::Binary(libm::fmax)),
    ("pow", Step::Binary(libm::pow)),
    ("atan2", Step::Binary(libm::atan2)),
    ("fmod", Step::Binary(libm::fmod)),
    ("gt", Step::Binary(|a, b| (a > b).into())),
    ("ge", Step::Binary(|a, b| (a >= b).into())),
    ("lt", Step::Binary(|a, b| (a < b).into())),
    ("le", Step::Binary(|a, b| (a <= b).into())),
    ("eq", Step::Binary(|a, b| (a == b).into())),
    ("neq", Step::Binary(|a, b| (a != b).into())),
];

/// Each operator, how tightly it binds on its left and on its right, and what it does.
const OPERATORS: [(&str, u8, u8, Binary); 8] = [
    ("or", 1, 2, |a, b| (a != 0.0 || b != 0.0).into()),
    ("and", 2, 3, |a, b| (a != 0.0 && b != 0.0).into()),
    ("+", 3, 4, |a, b| a + b),
    ("-", 3, 4, |a, b| a - b),
    ("*", 4, 5, |a, b| a * b),
    ("/", 4, 5, |a, b| a / b),
    ("%", 4, 5, libm::fmod),
    ("^", 6, 6, libm::pow),
];
/// How tightly a sign binds: more than a product, and less than a power.
const SIGN: u8 = 5;

#[derive(Clone, Debug)]
pub(crate) struct Formula(Vec<Step>);

impl Formula {
    /// `own` is the variable that `x` stands for, if any.
    pub fn parse(text: &str, model: &Model, own: Option<usize>) -> Result<Self, Mistake> {
        let mut parser = Parser { text, rest: text, model, own, steps: Vec::new() };
        parser.expression(0, 0)?;
        parser.expect("").map(|()| Self(parser.steps))
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> + '_ {
        self.0
            .iter()
            .filter_map(|step| if let Step::Variable(index) = step { Some(*index) } else { None })
    }

    pub fn value(&self, variable: impl Fn(usize) -> f64) -> f64 {
        // Each level of nesting leaves at most one value waiting.
        let (mut waiting, mut depth, mut top) = ([0.0; MAX_NESTING + 2], 0, 0.0);
        for step in &self.0 {
            if let Step::Number(_) | Step::Variable(_) = step {
                (waiting[depth], depth) = (top, depth + 1);
            }
            top = match *step {
                Step::Number(number) => number,
                Step::Variable(index) => variable(index),
                Step::Unary(function) => function(top),
                Step::Binary(function) => {
                    depth -= 1;
                    function(waiting[depth], top)
                }
            };
        }
        top
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    model: &'a Model,
    own: Option<usize>,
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

    fn expect(&mut self, wanted: &str) -> Result<(), Mistake> {
        let show =
            |word: &str| if word.is_empty() { "the end".into() } else { format!("`{word:.40}`") };
        match self.next() {
            word if word == wanted => Ok(()),
            word => Err((
                offset_in(self.text, word),
                format!("expected {}, not {}", show(wanted), show(word)),
            )),
        }
    }

    fn expression(&mut self, tightness: u8, depth: usize) -> Result<(), Mistake> {
        self.operand(depth)?;
        while let Some(&(_, left, right, operator)) =
            OPERATORS.iter().find(|o| o.0.eq_ignore_ascii_case(self.peek()))
            && left >= tightness
        {
            self.next();
            self.expression(right, depth + 1)?;
            self.steps.push(Step::Binary(operator));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<(), Mistake> {
        let word = self.next();
        let at = offset_in(self.text, word);
        let step = match word {
            _ if depth > MAX_NESTING => {
                return Err((at, format!("the function nests more than {MAX_NESTING} deep")));
            }
            "" => return Err((at, "the function ends where a value is expected".into())),
            "(" => return self.expression(0, depth + 1).and_then(|()| self.expect(")")),
            "+" => return self.expression(SIGN, depth + 1),
            "-" | "~" => self.expression(SIGN, depth + 1).map(|()| Step::Unary(|a| -a))?,
            "!" => self.expression(SIGN, depth + 1).map(|()| Step::Unary(|a| (a == 0.0).into()))?,
            _ if self.peek() == "(" => {
                let function =
                    names::look_up(word, "a function", FUNCTIONS).map_err(|cause| (at, cause))?;
                for before in &["(", ","][..if let Step::Binary(_) = function { 2 } else { 1 }] {
                    self.expect(before)?;
                    self.expression(0, depth + 1)?;
                }
                self.expect(")").map(|()| function)?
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
        match (
            self.own.filter(|_| word == "x"),
            names::find(word, "a variable", self.model.names()),
        ) {
            (Some(index), _) | (None, Ok(index)) => Ok(Step::Variable(index)),
            _ if word.eq_ignore_ascii_case("pi") => Ok(Step::Number(std::f64::consts::PI)),
            (None, Err(cause)) => Err(cause),
        }
    }
}
