//! The arithmetic functions, except those of a single number, which are in `term::UNARY`.

use std::ops::RangeInclusive;

use super::lists::length_of;
use crate::Term;
use crate::agent::Agent;
use crate::error::Fault;
use crate::term::{Node, Op};

#[derive(Clone, Copy)]
enum Kind {
    /// A statistic of a list or of two numbers. As in Jason, list items that are not numbers are
    /// skipped.
    Summary(fn(&[f64]) -> Option<f64>),
    Other(fn(&mut Agent<'_>, &[Term]) -> Option<Term>),
}

pub(super) struct Function {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    kind: Kind,
}

const fn row(name: &'static str, arity: RangeInclusive<usize>, kind: Kind) -> Function {
    Function { name, arity, kind }
}

/// `Op::Function` holds an index into this table. A function that returns `None` raises
/// `arithmetic_error`. For an empty list `math.average` is NaN, while `math.mean` is an error.
pub(super) static FUNCTIONS: &[Function] = {
    use Kind::{Other, Summary};
    &[
        row("math.pi", 0..=0, Other(|_, _| Some(std::f64::consts::PI.into()))),
        row("math.e", 0..=0, Other(|_, _| Some(std::f64::consts::E.into()))),
        row("math.min", 1..=2, Summary(|values| values.iter().copied().reduce(f64::min))),
        row("math.max", 1..=2, Summary(|values| values.iter().copied().reduce(f64::max))),
        row("math.sum", 1..=1, Summary(|values| Some(values.iter().sum()))),
        row("math.average", 1..=1, Summary(|values| Some(mean(values)))),
        row("math.mean", 1..=1, Summary(|values| (!values.is_empty()).then(|| mean(values)))),
        row("math.std_dev", 1..=1, Summary(standard_deviation)),
        row("math.median", 1..=1, Other(median)),
        row("math.random", 0..=1, Other(random)),
        row("math.randomlist", 1..=1, Other(|agent, args| random_item(agent, &args[0]))),
        row("system.time", 0..=0, Other(|agent, _| Some((agent.shared.now as f64).into()))),
        row(".length", 1..=1, Other(|agent, args| length_of(agent, &args[0]))),
    ]
};

/// Evaluates a function. If it has no value, stops execution with a fault and returns `None`.
pub(super) fn evaluate(agent: &mut Agent<'_>, call: &Node, args: &[Term]) -> Option<Term> {
    let Op::Function(row) = call.op else { return None };
    agent.env.spend(args.iter().map(Term::size).sum::<u64>() / 4);
    let value = match (FUNCTIONS[usize::from(row)].kind, args) {
        (Kind::Summary(function), [list]) if list.is_list() => {
            function(&Vec::from_iter(list.items().filter_map(Term::as_number))).map(Term::from)
        }
        (Kind::Summary(function), [a, b]) => {
            a.as_number().zip(b.as_number()).and_then(|(a, b)| function(&[a, b])).map(Term::from)
        }
        (Kind::Other(function), _) => function(agent, args),
        _ => None,
    };
    if value.is_none() {
        let call = Term::structure(call.name.name(), args.iter().cloned()).brief();
        agent.env.stop(Fault::new("arithmetic_error", format!("`{call}` has no value")));
    }
    value
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation, which divides by n − 1.
fn standard_deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values);
    let squares = values.iter().map(|value| (value - mean) * (value - mean));
    Some((squares.sum::<f64>() / (values.len() as f64 - 1.0)).sqrt())
}

fn median(_: &mut Agent<'_>, args: &[Term]) -> Option<Term> {
    let mut values: Vec<f64> = args[0].items().map(Term::as_number).collect::<Option<_>>()?;
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(((values[(values.len() - 1) / 2] + upper) / 2.0).into())
}

/// `math.random[(Max)]`: a uniform number from 0 up to `Max`, which is 1 by default.
fn random(agent: &mut Agent<'_>, args: &[Term]) -> Option<Term> {
    Some((args.first().and_then(Term::as_number).unwrap_or(1.0) * agent.random()).into())
}

/// Returns a uniformly chosen item, or `None` for an empty list.
pub(super) fn random_item(agent: &mut Agent<'_>, list: &Term) -> Option<Term> {
    let fraction = agent.random();
    let count = list.items().count();
    agent.env.spend(count as u64 / 4);
    list.items().nth((fraction * count as f64) as usize).cloned()
}
