//! Relations, and the functions of `math`.

use std::borrow::Cow;
use std::cmp::Ordering;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Machine;
use crate::Term;
use crate::error::Fault;
use crate::term::{Args, Function, Node, Op, Relation, Repr, mix};

#[cfg_attr(not(debug_assertions), inline(always))]
fn accepts(relation: Relation, order: Ordering) -> bool {
    match relation {
        Relation::Less => order.is_lt(),
        Relation::AtMost => order.is_le(),
        Relation::Greater => order.is_gt(),
        Relation::AtLeast => order.is_ge(),
        Relation::Unequal => order.is_ne(),
        _ => order.is_eq(),
    }
}

/// A function of a list of numbers, or of two numbers.
fn summary(function: Function, mut values: Vec<f64>) -> Option<f64> {
    let (count, sum) = (values.len(), values.iter().sum::<f64>());
    let mean = (count > 0).then(|| sum / count as f64);
    match function {
        Function::Sum => Some(sum),
        Function::Min => values.into_iter().reduce(f64::min),
        Function::Max => values.into_iter().reduce(f64::max),
        Function::Median => {
            values.sort_by(f64::total_cmp);
            mean.map(|_| (values[(count - 1) / 2] + values[count / 2]) / 2.0)
        }
        Function::Deviation => mean.map(|mean| {
            let squares = values.iter().map(|value| (value - mean) * (value - mean));
            (squares.sum::<f64>() / (count as f64 - 1.0)).sqrt()
        }),
        _ => mean,
    }
}

/// The length of a list or a string.
pub(super) fn length(term: &Term) -> Option<f64> {
    let count = term.as_string().map(|text| text.chars().count());
    count.or_else(|| term.is_list().then(|| term.items().count())).map(|count| count as f64)
}

impl<'a> Machine<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn relates(&mut self, relation: Relation, formula: &Term, base: u32) -> bool {
        let [left, right] = formula.args() else { return false };
        self.env.spend(formula.size() / 4);
        if !matches!(relation, Relation::Unify | Relation::Parts)
            && let Some(order) =
                self.env.number(left, base).partial_cmp(&self.env.number(right, base))
        {
            return accepts(relation, order);
        }
        self.relates_terms(relation, left, right, base)
    }

    #[inline(never)]
    fn relates_terms(&mut self, relation: Relation, left: &Term, right: &Term, base: u32) -> bool {
        let mark = self.env.mark();
        let holds = if relation == Relation::Unify && !left.extent().calls && !right.extent().calls
        {
            self.env.unify(left, base, right, base)
        } else {
            let (left, right) = (self.resolve(left, base), self.resolve(right, base));
            self.env.spend((left.size() + right.size()) / 4);
            match relation {
                Relation::Unify => self.env.unify(&left, 0, &right, 0),
                Relation::Parts => self.relates_parts(&left, &right),
                _ if left.op().is_expression() || right.op().is_expression() => {
                    let message = "a variable in the arithmetic has no value";
                    self.env.stop(Fault::new("arithmetic_error", message));
                    false
                }
                _ => accepts(relation, left.cmp(&right)),
            }
        };
        if !holds {
            self.env.undo(mark);
        }
        holds && self.env.is_sound()
    }

    /// `Literal =.. [Namespace, Name, Arguments, Annotations]`, where the namespace can be left
    /// out.
    fn relates_parts(&mut self, literal: &Term, parts: &Term) -> bool {
        let given: Vec<&Term> = parts.items().collect();
        let signed =
            |term: Term, like: &Term| if like.is_negated() { term.negated() } else { term };
        let (left, right) = if literal.key().is_some() {
            let name = signed(Term::atom(literal.name()), literal);
            let args = Term::list(literal.args().iter().cloned());
            let all = [Term::atom("default"), name, args, literal.notes().clone()];
            (Term::list(all.into_iter().skip(usize::from(given.len() == 3))), parts)
        } else if let [name, rest @ ..] = &given[usize::from(given.len() == 4)..]
            && let Some(text) = name.as_string().or(name.key().map(|_| name.name()))
            && text.len() < 256
            && rest.iter().all(|list| list.end().is_nil())
        {
            let items =
                |place: usize| rest.get(place).into_iter().flat_map(|list| list.items().cloned());
            let built = Term::structure(text, items(0));
            let built = self.env.fitting(built).with_notes(Term::set_onto(items(1), Term::NIL));
            (signed(self.env.fitting(built), name), literal)
        } else {
            return false;
        };
        let left = self.env.fitting(left);
        match right.is_var() || literal.key().is_some() {
            true => self.env.unify(&left, 0, right, 0),
            false => self.env.unify(right, 0, &left, 0),
        }
    }

    /// Replaces the functions in a term that has had its values put in.
    pub(super) fn work_out(&mut self, term: &Term) -> Term {
        if !term.extent().calls || !self.env.enter(2) {
            return term.clone();
        }
        let result = match &term.0 {
            Repr::Node(node) if node.op == Op::Function(Function::Count) => {
                self.count(Cow::Owned(node.args[0].clone()), 0).into()
            }
            // A formula is worked out when it is proved.
            Repr::Node(node) if matches!(node.op, Op::And | Op::Or | Op::Not) => term.clone(),
            Repr::Node(node) => {
                let args: Args = node.args.iter().map(|arg| self.work_out(arg)).collect();
                self.env.spend(args.len() as u64);
                self.call(node, &args).unwrap_or_else(|| {
                    let notes = self.work_out(&node.notes);
                    self.env.rebuild(node, args, notes)
                })
            }
            _ => {
                let items: Args = term.items().map(|item| self.work_out(item)).collect();
                self.env.spend(items.len() as u64);
                Term::list_onto(items.into_iter(), term.end().clone())
            }
        };
        self.env.leave(2);
        self.env.fitting(result)
    }

    pub(super) fn count(&mut self, goal: Cow<'a, Term>, base: u32) -> u32 {
        let mut count = 0;
        self.solve(goal, base, &mut |_| {
            count += 1;
            true
        });
        count
    }

    /// The value of a function, or none while an argument has none.
    fn call(&mut self, node: &Node, args: &[Term]) -> Option<Term> {
        let Op::Function(function) = node.op else { return None };
        if args.iter().any(|arg| arg.is_var() || arg.op().is_expression()) {
            return None;
        }
        self.env.spend(args.iter().map(Term::size).sum::<u64>() / 4);
        let value = match function {
            Function::RandomItem => self.draw_from(args.first()),
            _ => self.calculate(function, args).map(Term::number),
        };
        if value.is_none() {
            let call = Term::structure(node.name.name(), args.iter().cloned()).brief();
            self.env.stop(Fault::new("arithmetic_error", format!("`{call}` has no value")));
        }
        value
    }

    fn calculate(&mut self, function: Function, args: &[Term]) -> Option<f64> {
        let x = args.first().and_then(Term::as_number);
        Some(match function {
            Function::Minus => -x?,
            Function::Abs => x?.abs(),
            Function::Sqrt => x?.sqrt(),
            Function::Log => libm::log(x?),
            Function::Floor => x?.floor(),
            Function::Ceil => x?.ceil(),
            Function::Round => x?.floor() + f64::from(x? - x?.floor() >= 0.5),
            Function::Signum => f64::from(x? > 0.0) - f64::from(x? < 0.0),
            Function::Sin => libm::sin(x?),
            Function::Cos => libm::cos(x?),
            Function::Tan => libm::tan(x?),
            Function::Asin => libm::asin(x?),
            Function::Acos => libm::acos(x?),
            Function::Atan => libm::atan(x?),
            Function::Pi => std::f64::consts::PI,
            Function::E => std::f64::consts::E,
            Function::Time => self.shared.now as f64,
            Function::Random if args.is_empty() => self.draw(),
            Function::Random => x? * self.draw(),
            Function::Length => length(&args[0])?,
            _ => {
                let values = match args {
                    [list] if list.is_list() => list.items().map(Term::as_number).collect(),
                    [a, b] => a.as_number().zip(b.as_number()).map(|(a, b)| vec![a, b]),
                    _ => None,
                };
                summary(function, values?)?
            }
        })
    }

    /// From 0 to 1. Each agent has its own stream, which the others cannot disturb.
    fn draw(&mut self) -> f64 {
        self.mind.draws = self.mind.draws.wrapping_add(1);
        Pcg64Mcg::seed_from_u64(mix(self.mind.stream, self.mind.draws)).random()
    }

    /// An item of a list, or a number from 0 to 1.
    pub(super) fn draw_from(&mut self, options: Option<&Term>) -> Option<Term> {
        let share = self.draw();
        let Some(options) = options else { return Some(share.into()) };
        let count = options.items().count();
        self.env.spend(count as u64 / 4);
        options.items().nth((share * count as f64) as usize).cloned()
    }
}
