//! The arithmetic operators.

use super::Bindings;
use crate::Term;
use crate::error::Fault;
use crate::term::{Arithmetic, Node, Op, Repr, UNARY};

/// Whether the operator would divide by zero.
#[inline]
fn is_undefined(op: Arithmetic, right: f64) -> bool {
    match op {
        Arithmetic::Divide | Arithmetic::Remainder => right == 0.0,
        Arithmetic::Quotient => right.abs() < 1.0,
        _ => false,
    }
}

#[inline(never)]
fn calculate(op: Arithmetic, left: f64, right: f64) -> f64 {
    match op {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        // `pow` would turn a NaN, which stands for no value, into 1.
        _ if is_undefined(op, right) || left.is_nan() || right.is_nan() => f64::NAN,
        Arithmetic::Divide => left / right,
        Arithmetic::Quotient => (left.trunc() / right.trunc()).trunc(),
        Arithmetic::Remainder => libm::fmod(left, right),
        Arithmetic::Power => libm::pow(left + 0.0, right),
    }
}

/// [`calculate`], without a call for the most common operators.
#[inline(always)]
fn combine(op: Arithmetic, left: f64, right: f64) -> f64 {
    match op {
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Add => left + right,
        _ => calculate(op, left, right),
    }
}

impl Bindings {
    /// The value of operators over numbers, without building a term. NaN for anything else, which
    /// [`Self::apply`] then evaluates or refuses.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn number(&self, term: &Term, base: u32) -> f64 {
        let Repr::Node(node) = &term.0 else { return self.leaf(term, base) };
        // Most operators have plain operands, as in `X - 1`, and so need no call.
        match (node.op, &node.args[..]) {
            (Op::Arithmetic(op), [left, right]) if node.extent.depth == 1 => {
                combine(op, self.leaf(left, base), self.leaf(right, base))
            }
            _ => self.number_of(node, base),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf(&self, term: &Term, base: u32) -> f64 {
        match &term.0 {
            Repr::Number(bits) => f64::from_bits(*bits),
            Repr::Var(slot) => match self.dereference(base, *slot) {
                Ok(Term(Repr::Number(bits))) => f64::from_bits(*bits),
                _ => f64::NAN,
            },
            _ => f64::NAN,
        }
    }

    fn number_of(&self, node: &Node, base: u32) -> f64 {
        match (node.op, &node.args[..]) {
            (Op::Arithmetic(op), [left, right]) => {
                combine(op, self.number(left, base), self.number(right, base))
            }
            (Op::Unary(row), [operand]) => {
                (UNARY[usize::from(row)].function)(self.number(operand, base))
            }
            _ => f64::NAN,
        }
    }

    /// The value of an operator, or none while an operand has none.
    pub(super) fn operate(&mut self, node: &Node, args: &[Term]) -> Option<f64> {
        let is_wrong =
            |arg: &&Term| !(arg.as_number().is_some() || arg.is_var() || arg.op().is_expression());
        if let Some(arg) = args.iter().find(is_wrong) {
            let message = Fault::wrong(node.name.name(), "numbers", arg).message;
            self.stop(Fault::new("arithmetic_error", message));
        }
        let left = args.first()?.as_number()?;
        let op = match node.op {
            Op::Arithmetic(op) => op,
            Op::Unary(row) => return Some((UNARY[usize::from(row)].function)(left)),
            _ => return None,
        };
        let right = args.get(1)?.as_number()?;
        if is_undefined(op, right) {
            self.stop(Fault::new("arithmetic_error", "this divides by zero"));
        }
        Some(calculate(op, left, right))
    }
}
